"""One student's stored portrait, as lines, tags and a trend."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from eduadapt.courses.models import Enrolment
from eduadapt.drawing import Series, line_chart, spread_bar
from eduadapt.portraits import facts
from eduadapt.portraits.facts import Kind, Measure, Value
from eduadapt.portraits.figures import FEWEST_OTHERS, Figures
from eduadapt.portraits.models import Portrait
from eduadapt.portraits.queries.course_facts import ALWAYS
from eduadapt.portraits.wording import word_value

MOST_TAGS = 4
# A smaller gap between two shares is a question or two, and no reason for a tag.
NOTICEABLE_SHARE = 0.1
# A family with more lines than this starts folded.
MOST_LINES_SHOWN = 12


@dataclass(frozen=True)
class Line:
    measure: Measure
    value: Value
    out_of: float | None
    is_estimate: bool
    known_at: datetime
    figures: Figures

    @property
    def words(self) -> str:
        return word_value(self.measure, self.value, self.out_of, estimated=self.is_estimate)

    @property
    def is_dated(self) -> bool:
        return self.known_at > ALWAYS

    @property
    def in_class(self) -> str:
        if counts := self.figures.get("counts"):
            alike = {"count": counts[str(self.value)], "known": self.figures["known"]}
            return _("%(count)d of %(known)d have this") % alike
        return _("median %(value)s") % {"value": self.figures["typical"]} if "median" in self.figures else ""

    @property
    def bar(self) -> SafeString | None:
        if (middle := self.figures.get("median")) is None:
            return None
        low, high = self.figures.get("ends", (0, 1))
        title = f"{self.measure.name}: {self.words}; {self.in_class}"
        return spread_bar(float(self.value), self.figures.get("quartiles", [middle] * 3), title=title, ends=(low, high))

    @property
    def lead(self) -> float:
        """How far it is better than the median, as a share of its scale; 0 unless it stands out from the class."""
        figures, is_better = self.figures, self.measure.more_is_better
        if is_better is None or "quartiles" not in figures or figures["known"] <= FEWEST_OTHERS:
            return 0
        (low, middle, high), (least, most), value = figures["quartiles"], figures["ends"], float(self.value)
        gap = (value - middle) / (1 if self.measure.kind == Kind.CHANGE else most - least or 1)
        return 0 if low <= value <= high or abs(gap) < NOTICEABLE_SHARE else gap if is_better else -gap

    def is_of(self, *prefixes: str) -> bool:
        return self.measure.key.startswith(prefixes)


@dataclass(frozen=True)
class Family:
    name: str
    lines: list[Line]

    @property
    def is_long(self) -> bool:
        return len(self.lines) > MOST_LINES_SHOWN


@dataclass(frozen=True)
class StudentPortrait:
    moment: datetime
    lines: list[Line]

    @property
    def has_estimates(self) -> bool:
        return any(line.is_estimate for line in self.lines)

    @cached_property
    def families(self) -> list[Family]:
        """Quizzes have their own table, beside the trend, and the group is in the heading."""
        by_name: dict[str, list[Line]] = {}
        for line in self.lines:
            if not line.is_of(facts.QUIZ_SCORE, facts.QUIZ_BAND, facts.GROUP):
                by_name.setdefault(line.measure.family, []).append(line)
        return [Family(name, lines) for name, lines in by_name.items()]

    @cached_property
    def quizzes(self) -> list[tuple[Line, Line | None]]:
        """Each score with its band, oldest first."""
        bands = {line.measure.key: line for line in self.lines}
        scores = sorted((line for line in self.lines if line.is_of(facts.QUIZ_SCORE)), key=lambda line: line.known_at)
        return [(line, bands.get(line.measure.key.replace(facts.QUIZ_SCORE, facts.QUIZ_BAND, 1))) for line in scores]

    @cached_property
    def trend(self) -> SafeString | None:
        scores = list(enumerate((score for score, _band in self.quizzes), 1))
        series = [
            Series(_("Score"), [(number, float(line.value)) for number, line in scores]),
            Series(
                _("Class median"), [(at, line.figures["median"]) for at, line in scores if "median" in line.figures]
            ),
        ]
        title = _("The score in each quiz, in the order of the table")
        return line_chart(series, title=title, x_label=_("Quiz"), y_label=_("Score")) if len(scores) > 1 else None

    @cached_property
    def tags(self) -> list[str]:
        """What they are like, with no comparison to anyone else."""
        return self.topic_tags + self.trait_tags

    @cached_property
    def topic_tags(self) -> list[str]:
        tags = []
        topics = sorted((line for line in self.lines if line.is_of(facts.TOPIC)), key=lambda line: float(line.value))
        if topics and float(topics[-1].value) - float(topics[0].value) >= NOTICEABLE_SHARE:
            tags.append(_("Strongest topic: %(topic)s") % {"topic": topics[-1].measure.name})
            tags.append(_("Most room to grow: %(topic)s") % {"topic": topics[0].measure.name})
        return tags

    @cached_property
    def trait_tags(self) -> list[str]:
        described = (line for line in self.lines if line.measure.kind == Kind.HABIT or line.is_of(facts.TRAIT))
        return [f"{line.measure.name}: {line.words}" for line in described if not line.measure.is_sensitive]

    @cached_property
    def _standing_out(self) -> list[Line]:
        """Missed homework would only repeat homework done."""
        lines = (line for line in self.lines if not line.is_of(facts.QUIZ_SCORE, facts.HOMEWORK_MISSED))
        return sorted(lines, key=lambda line: line.lead)

    @property
    def behind(self) -> list[Line]:
        return [line for line in self._standing_out[:MOST_TAGS] if line.lead < 0]

    @property
    def ahead(self) -> list[Line]:
        return [line for line in self._standing_out[::-1][:MOST_TAGS] if line.lead > 0]


def portrait_of(enrolment: Enrolment, *, for_student: bool) -> StudentPortrait | None:
    """None until the worker has made one."""
    stored = Portrait.objects.filter(
        whole_class__course=enrolment.course_id, whole_class__is_for_students=for_student, learner=enrolment.learner_id
    )
    if (own := stored.select_related("whole_class").first()) is None:
        return None
    whole_class = own.whole_class
    places = zip(whole_class.measures, own.cells, own.out_of, own.known_at, whole_class.figures, strict=True)
    lines = [
        Line(measure, value, out_of, at in own.estimated, datetime.fromtimestamp(seconds, UTC), figures)
        for at, (measure, value, out_of, seconds, figures) in enumerate(places)
        if value is not None
    ]
    return StudentPortrait(whole_class.moment, lines)
