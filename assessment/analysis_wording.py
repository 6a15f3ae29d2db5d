"""The item analysis in words that a teacher can repeat."""

from string import ascii_uppercase

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.analysis.flags import Flag, Kind
from assessment.analysis.questions import Figures
from assessment.wording import percent

USES = {
    "FULL": gettext_lazy("full tests"),
    "UPLOADED": gettext_lazy("uploaded results"),
    "TRIALS_ONLY": gettext_lazy("adaptive attempts, for their questions on trial only"),
    "ADAPTIVE": gettext_lazy("adaptive attempts"),
    "PRACTICE": gettext_lazy("practice attempts"),
    "REPEAT": gettext_lazy("second and later attempts"),
    "UNFINISHED": gettext_lazy("unfinished attempts"),
    "UNMARKED": gettext_lazy("attempts that await marks"),
    "OTHER_QUESTIONS": gettext_lazy("attempts with no answer to the present questions"),
}


def letter(place: int) -> str:
    return ascii_uppercase[place] if place < len(ascii_uppercase) else str(place + 1)


def headline(flag: Flag, figures: Figures, *, has_key: bool) -> str:
    match flag.kind:
        case Kind.WRONG_KEY if flag.option is not None:
            words = _("Probably keyed wrongly: %(option)s looks right")
        case Kind.WRONG_KEY:
            words = _("Probably keyed wrongly") if has_key else _("Strong students got lower marks")
        case Kind.SHUNNED_OPTION:
            words = _("%(option)s may not belong in the key")
        case Kind.SECOND_OPTION:
            words = _("%(option)s may be right too")
        case Kind.NO_SEPARATION:
            words = _("Does not separate students")
        case Kind.UNEXPLAINED if flag.option is not None:
            words = _("Check the key: %(option)s was the favourite")
        case Kind.UNEXPLAINED:
            words = _("Hard, and the cause is not clear")
        case Kind.NOT_LEARNED:
            words = _("Not learned yet")
    return words % _facts(flag, figures)


def advice(flag: Flag, figures: Figures) -> str:
    match flag.kind:
        case Kind.WRONG_KEY if flag.option is not None:
            words = _(
                "%(option)s drew %(chose_strong)s of the strong students and %(chose_weak)s of the weak, "
                "as a right answer would. With the present key, the strong earned %(strong)s and the weak %(weak)s."
            )
        case Kind.WRONG_KEY:
            words = _(
                "Strong students earned %(strong)s of its points and weak students %(weak)s, which is the wrong way "
                "round. Check how it was marked, and whether its wording misleads."
            )
        case Kind.SHUNNED_OPTION:
            words = _(
                "The key counts %(option)s as right, but %(chose_strong)s of the strong students ticked it, "
                "against %(chose_weak)s of the weak."
            )
        case Kind.SECOND_OPTION:
            words = _(
                "The key works, but %(option)s also drew more of the strong students (%(chose_strong)s) than of the "
                "weak (%(chose_weak)s). If it can be defended, give it credit or reword it."
            )
        case Kind.NO_SEPARATION:
            words = _(
                "Strong students earned %(strong)s of its points and weak students %(weak)s. It may be unclear or "
                "keyed wrongly, or ask about something that was not taught."
            )
        case Kind.UNEXPLAINED:
            words = _(
                "Students earned %(share)s of its points, and the results do not show why. "
                "Check the key and the wording. If they are right, teach it again."
            )
        case Kind.NOT_LEARNED:
            words = _("Students earned %(share)s of its points: the strong %(strong)s, the weak %(weak)s.")
    if flag.option is not None and flag.kind in (Kind.NO_SEPARATION, Kind.UNEXPLAINED, Kind.NOT_LEARNED):
        words += " " + _("%(chose)s chose %(option)s, which the key counts as wrong.")
    return words % _facts(flag, figures)


def _facts(flag: Flag, figures: Figures) -> dict[str, str]:
    shares = {"share": figures.difficulty.value if figures.difficulty else None}
    shares |= {"strong": figures.strong, "weak": figures.weak}
    if flag.option is not None:
        option = figures.options[flag.option]
        shares |= {"chose": option.share, "chose_strong": option.strong, "chose_weak": option.weak}
    facts = {name: percent(share) for name, share in shares.items() if share is not None}
    return facts if flag.option is None else facts | {"option": letter(flag.option)}
