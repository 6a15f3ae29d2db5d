"""A quiz's item analysis, for its page and its export."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from assessment.analysis import analyse
from assessment.analysis.answers import FEWEST_STUDENTS
from assessment.analysis.flags import FEWEST_QUESTIONS, Flag, Kind, students_needed
from assessment.analysis.questions import Estimate, Figures, Option
from assessment.analysis_wording import USES, advice, headline, letter
from assessment.models import Attempt, Quiz
from assessment.queries.fair_answers import Use, fair_answers, options_of
from assessment.queries.items import Item
from assessment.queries.labels import labels_by_question
from assessment.queries.report import PAST_STUDENTS
from assessment.queries.sheets import sheet_of
from eduadapt.admission.numbers import whole_number
from eduadapt.courses.models import Enrolment
from eduadapt.markup import plain_text, render_inline
from eduadapt.tables.writing import Rows

CURRENT_STUDENTS = "current"
USED = (Use.FULL, Use.UPLOADED, Use.TRIALS_ONLY)


@dataclass(frozen=True)
class OptionLine:
    letter: str
    # Empty where the option is known only by its letter.
    text: str
    figures: Option
    is_flagged: bool

    @property
    def html(self) -> SafeString:
        return render_inline(self.text)


@dataclass(frozen=True)
class Line:
    number: int
    label: str
    item: Item
    figures: Figures
    flag: Flag | None

    @cached_property
    def options(self) -> list[OptionLine]:
        texts, flagged = options_of(self.item), self.flag.option if self.flag else None
        return [
            OptionLine(letter(place), texts[place] if self.item.is_typed_in else "", each, place == flagged)
            for place, each in enumerate(self.figures.options)
        ]

    @property
    def flagged_option(self) -> OptionLine | None:
        return next((each for each in self.options if each.is_flagged), None)

    @property
    def has_key(self) -> bool:
        return self.item.has_type and not self.item.is_essay

    @property
    def has_only_points(self) -> bool:
        return not self.item.has_type or (bool(options_of(self.item)) and not self.options)

    @property
    def headline(self) -> str:
        return headline(self.flag, self.figures, has_key=not self.item.is_essay) if self.flag else ""

    @property
    def advice(self) -> str:
        return advice(self.flag, self.figures) if self.flag else ""


class QuizAnalysis:
    """Covers everyone with a result, since more students show more; or the current or past students; or one group."""

    fewest_students, fewest_questions = FEWEST_STUDENTS, FEWEST_QUESTIONS

    def __init__(self, quiz: Quiz, selection: str = "") -> None:
        self.sheet, course = sheet_of(quiz.version_id), quiz.activity.course
        attempts = Attempt.objects.standing().filter(quiz=quiz)
        past = attempts.exclude(learner__enrolments__course=course)
        self.has_past_students, self.selection = past.exists(), selection
        enrolments = Enrolment.objects.filter(course=course, status=Enrolment.Status.ACTIVE)
        if selection == PAST_STUDENTS:
            attempts = past
        elif selection == CURRENT_STUDENTS:
            attempts = attempts.filter(learner__in=enrolments.values("learner"))
        elif (group := whole_number(selection)) is not None:
            attempts = attempts.filter(learner__in=enrolments.filter(group=group).values("learner"))
        else:
            self.selection = ""

        answers, self._uses = fair_answers(attempts, self.sheet)
        found, labels = analyse(answers), labels_by_question(self.sheet)
        self.reliability = found.reliability
        self.lines = [
            Line(index + 1, labels[item.question_id], item, found.figures[index], found.flags[index])
            for index, item in enumerate(self.sheet.askable)
        ]

    @property
    def students(self) -> int:
        return sum(self._uses[use] for use in USED)

    @property
    def used(self) -> list[tuple[str, int]]:
        return [(str(USES[use.name]), self._uses[use]) for use in USED if self._uses[use]]

    @property
    def left_out(self) -> list[tuple[str, int]]:
        return [(str(USES[use.name]), self._uses[use]) for use in Use if use not in USED and self._uses[use]]

    @property
    def has_adaptive_attempts(self) -> bool:
        return bool(self._uses[Use.ADAPTIVE] + self._uses[Use.TRIALS_ONLY])

    @cached_property
    def judged(self) -> list[Line]:
        """The questions that enough students answered."""
        return [line for line in self.lines if line.figures.students >= FEWEST_STUDENTS]

    @property
    def unjudged(self) -> int:
        return len(self.lines) - len(self.judged)

    @property
    def students_needed(self) -> int:
        return students_needed(len(self.judged) or len(self.lines))

    @property
    def usual_answers(self) -> int:
        counts = sorted(line.figures.students for line in self.judged)
        return counts[len(counts) // 2] if counts else 0

    @cached_property
    def _flagged(self) -> list[tuple[Line, Flag]]:
        """The most urgent kind first, and the hardest first within each."""
        flagged = [(line, line.flag, line.figures.difficulty) for line in self.lines]
        ranked = [(list(Kind).index(flag.kind), at.value, line, flag) for line, flag, at in flagged if flag and at]
        return [(line, flag) for *_order, line, flag in sorted(ranked, key=lambda each: each[:2])]

    @property
    def faulty(self) -> list[Line]:
        return [line for line, flag in self._flagged if flag.is_fault]

    @property
    def unexplained(self) -> list[Line]:
        return [line for line, flag in self._flagged if flag.kind == Kind.UNEXPLAINED]

    @property
    def not_learned(self) -> list[Line]:
        return [line for line, flag in self._flagged if flag.kind == Kind.NOT_LEARNED]


def analysis_sheets(analysis: QuizAnalysis) -> dict[str, Rows]:
    """A CSV file holds only the first sheet, so that one has the options too."""
    return {_("Questions"): _question_rows(analysis), _("Quiz"): _quiz_rows(analysis)}


def _rounded(*values: float | None) -> list[float | None]:
    return [None if value is None else round(value, 3) for value in values]


def _with_range(estimate: Estimate | None) -> list[float | None]:
    return _rounded(estimate.value, estimate.low, estimate.high) if estimate else [None] * 3


def _question_rows(analysis: QuizAnalysis) -> Iterator[list[object]]:
    yield [
        *(_("Question"), _("Option"), _("Text"), _("Credit"), _("On trial"), _("Students")),
        *(_("Share"), _("Share low"), _("Share high"), _("Strong third"), _("Weak third")),
        *(_("Discrimination"), _("Discrimination low"), _("Discrimination high"), _("Flag"), _("Advice")),
    ]
    for line in analysis.lines:
        figures = line.figures
        yield [
            *(line.label, None, line.item.summary, None, line.item.is_trial, figures.students),
            *_with_range(figures.difficulty),
            *_rounded(figures.strong, figures.weak),
            *_with_range(figures.discrimination),
            *(line.headline, line.advice),
        ]
        options = [(each.letter, plain_text(each.text), each.figures) for each in line.options]
        for name, text, option in options + ([(_("Blank"), "", figures.blank)] if figures.blank else []):
            shares = _rounded(option.share, None, None, option.strong, option.weak)
            yield [line.label, name, text, option.credit, None, option.students, *shares, *[None] * 5]


def _quiz_rows(analysis: QuizAnalysis) -> Iterator[list[object]]:
    yield [_("Figure"), _("Value"), _("Low"), _("High")]
    if reliability := analysis.reliability:
        yield [_("Reliability (alpha)"), *_with_range(reliability.alpha)]
        yield [_("Standard error of a score, in points"), *_rounded(reliability.error)]
    for name, count in analysis.used:
        yield [_("Used: %(attempts)s") % {"attempts": name}, count]
    for name, count in analysis.left_out:
        yield [_("Left out: %(attempts)s") % {"attempts": name}, count]
