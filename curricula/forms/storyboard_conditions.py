"""Choose a condition from lists, with the language itself kept for what they cannot say."""

from typing import Any

from django import forms
from django.utils.html import escape
from django.utils.translation import gettext_lazy as _

from curricula.graphs.conditions import (
    FLAGS,
    MEASURES,
    OTHERWISE,
    VISITS,
    Check,
    Joined,
    parse,
    quote,
    rename_in,
)
from curricula.graphs.verification import condition_faults
from curricula.queries.storyboard_owners import Owner
from curricula.queries.storyboard_wording import fault_words, syntax_words
from eduadapt import limits

# Each key is a measure and its sign, or "not" and a flag.
TESTS = {
    "score >=": _("If they scored at least … % in"),
    "score <": _("If they scored under … % in"),
    "band >=": _("If their band is at least … in"),
    "band <": _("If their band is under … in"),
    "done": _("If they have finished"),
    "not done": _("If they have not finished"),
    "passed": _("If they have passed"),
    "not passed": _("If they have not passed"),
    "grade >=": _("If their grade is at least … in"),
    "grade <": _("If their grade is under … in"),
    "visits >=": _("If they have been here at least … times"),
    "visits <": _("If they have been here under … times"),
    OTHERWISE: _("Otherwise: if no other way's condition is met"),
}
EXAMPLES_OF_LEVELS = 3


class ConditionFields(forms.Form):
    """Leaves the whole condition in `cleaned_data["condition"]`."""

    test = forms.ChoiceField(label=_("When is it open?"), required=False)
    about = forms.ChoiceField(label=_("Activity or subject"), required=False)
    value = forms.CharField(label=_("Number, band or grade"), required=False, max_length=60)
    written = forms.CharField(
        label=_("A written condition"),
        required=False,
        max_length=limits.MAX_CONDITION_LENGTH,
        widget=forms.Textarea({"rows": 2, "spellcheck": "false"}),
    )

    def offer_conditions(self, owner: Owner, condition: str) -> list[str]:
        """Fill in the lists and the present condition. Returns the names of the fields."""
        self.owner, things = owner, owner.things
        measures = {VISITS, OTHERWISE}.union(*(MEASURES[thing.kind] for thing in things.values()))
        tests = {test: label for test, label in TESTS.items() if _measure(test) in measures}
        self.fields["test"].choices = [("", _("Always, or as written below")), *tests.items()]  # type: ignore[attr-defined]
        self.fields["about"].choices = [("", "—"), *((key, each.title) for key, each in things.items())]  # type: ignore[attr-defined]
        levels = list(dict.fromkeys(", ".join(each.levels) for each in things.values() if each.levels))
        self.fields["value"].help_text = escape(" · ".join([str(_("Such as 60")), *levels[:EXAMPLES_OF_LEVELS]]))
        picked = _picked(condition)
        if picked and picked["test"] in tests and picked["about"] in ("", *things):
            self.initial.update(picked)
        else:
            self.initial["written"] = rename_in(condition, owner.title_of)
        return ["test", "about", "value", "written"]

    @property
    def examples(self) -> list[str]:
        """Written with the owner's own things."""
        examples = []
        for kind, thing in {each.kind: each for each in reversed(list(self.owner.things.values()))}.items():
            name, level = quote(thing.title), quote(max(thing.levels, key=thing.levels.__getitem__, default=""))
            examples += {
                "quiz": [f"score({name}) >= 50 and score({name}) < 80", f"band({name}) = {level} or visits >= 3"],
                "activity": [f"not done({name})"],
                "subject": [f"passed({name}) and grade({name}) < {level}"],
            }[kind]
        return examples or ["visits >= 2 and visits < 4"]

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        test, about, value, written = (given.get(name, "") for name in ("test", "about", "value", "written"))
        measure, sign = _measure(test), "" if test.startswith("not") else test.partition(" ")[2]
        if not test and not written and (about or value):
            self.add_error("test", _("Choose when it is open, or empty the two fields below."))
        if measure not in ("", VISITS, OTHERWISE) and not about:
            self.add_error("about", _("Choose what the condition is about."))
        if sign and not value:
            self.add_error("value", _("Give the number, band or grade to compare with."))
        if test == OTHERWISE and written:
            self.add_error("written", _("“Otherwise” stands alone. Empty this field, or choose something else."))
        if self.errors:
            return given
        picked = test if measure in ("", VISITS, OTHERWISE) else test.replace(measure, f"{measure}({quote(about)})")
        if sign:
            picked += f" {value if value.isdecimal() else quote(value)}"
        written = rename_in(written, self.owner.key_of)
        self._check("value" if sign else "about", picked)
        self._check("written", written)
        given["condition"] = f"{picked} and ({written})" if picked and written else picked or written
        if not self.errors:
            self._check("written", given["condition"])
        return given

    def _check(self, field: str, text: str) -> None:
        for code, detail in condition_faults(text, self.owner.things) if text else ():
            self.add_error(field, syntax_words(text) or fault_words(code, detail, str(_("It")), self.owner.things))


def _measure(test: str) -> str:
    return test.removeprefix("not ").partition(" ")[0]


def _picked(text: str) -> dict[str, str] | None:
    """The choices that would give a condition, if it is as simple as that."""
    match None if syntax_words(text) else parse(text):
        case Check(measure, name, sign, value):
            return {"test": f"{measure} {sign}".strip(), "about": name, "value": value}
        case Joined("not", [Check(measure, name)]) if measure in FLAGS:
            return {"test": f"not {measure}", "about": name}
    return None
