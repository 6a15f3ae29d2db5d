"""Facts that lie in attempts rather than in results: topics, question types and ways of working."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from uuid import UUID

import numpy as np
from django.utils.translation import gettext as _

from assessment.models import Attempt
from assessment.queries.labels import topics_of
from assessment.queries.sheets import Sheet, sheet_of, trained_of
from assessment.routing.estimates import expected_points
from eduadapt.courses.names import key
from eduadapt.portraits.facts import QUESTION_TYPE, TOPIC, Kind, Measure, Said, score_measure
from eduadapt.portraits.queries.course_facts import days_inactive


def question_facts(marked: Sequence[tuple[Attempt, datetime]]) -> Iterator[tuple[Measure, list[Said]]]:
    """The points on each topic and type of question, for attempts whose marks became known at these times.

    An adaptive quiz asks each student what they get right about half the time, so the share of right answers
    compares nobody. Its unasked questions count as the model predicts them, and that makes the fact an estimate.
    """
    alike: dict[tuple[UUID, UUID | None], list[tuple[Attempt, datetime]]] = defaultdict(list)
    for attempt, known_at in marked:
        if attempt.band is not None:
            alike[attempt.version_id, attempt.model_id].append((attempt, known_at))
    for (version_id, model_id), sittings in alike.items():
        sheet = sheet_of(version_id)
        # Both are students × questions. NaN is not asked, and then not predicted either.
        earned = points = np.array([attempt.points for attempt, _known_at in sittings], dtype=float)
        if model_id and (trained := trained_of(model_id)).knows_questions_of(sheet):
            points = expected_points(trained.items, earned)
        on_offer, asked = ~np.isnan(points) * np.array(sheet.scale.maxima), ~np.isnan(earned)
        for measure, questions in _parts(sheet):
            totals, out_of = np.nansum(points[:, questions], axis=1), on_offer[:, questions].sum(axis=1)
            answers, predicted = asked[:, questions].any(axis=1), (on_offer * ~asked)[:, questions].any(axis=1)
            rows = zip(sittings, totals.tolist(), out_of.tolist(), answers.tolist(), predicted.tolist(), strict=True)
            # With no answer of their own on it, the estimate would only repeat the student's overall level.
            yield (
                measure,
                [
                    Said(attempt.learner_id, total, known_at, most, is_estimate)
                    for (attempt, known_at), total, most, has_answers, is_estimate in rows
                    if has_answers
                ],
            )


def _parts(sheet: Sheet) -> Iterator[tuple[Measure, list[int]]]:
    for topic, questions in topics_of(sheet).items():
        yield score_measure(f"{TOPIC}{key(topic.name)}", topic.name, _("Topics")), questions
    types = defaultdict(list)
    for index, item in enumerate(sheet.items):
        if item.has_type:
            types[item.type].append(index)
    for kind, questions in types.items():
        yield score_measure(f"{QUESTION_TYPE}{kind.name}", str(kind.label), _("Question types")), questions


def habit_facts(attempts: Sequence[Attempt], moment: datetime) -> Iterator[tuple[Measure, list[Said]]]:
    """`attempts` are those at one quiz, oldest first."""
    by_learner: dict[UUID, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        by_learner[attempt.learner_id].append(attempt)
    devices = {value: str(label) for value, label in Attempt.Device.choices}
    active, practice, pace, replays, device = [], [], [], [], []
    for learner, theirs in by_learner.items():
        last = max(attempt.finished_at or moment for attempt in theirs)
        active.append(Said(learner, 1, last))
        online = [attempt for attempt in theirs if attempt.upload_id is None]
        if not online:
            continue
        practice.append(Said(learner, sum(attempt.is_practice for attempt in online), last))
        if answers := sum(len(attempt.asked) for attempt in online):
            pace.append(Said(learner, sum(attempt.seconds for attempt in online), last, answers))
        plays = (sum(at <= moment.timestamp() for at in times) for each in online for times in each.plays.values())
        if heard := [count for count in plays if count]:
            replays.append(Said(learner, sum(heard) - len(heard), last))
        if online[-1].device:
            device.append(Said(learner, devices[online[-1].device], last))
    yield days_inactive(), active
    for name, label, kind, said in (
        ("practice", _("Practice rounds"), Kind.COUNT, practice),
        ("pace", _("Time per answer"), Kind.SECONDS, pace),
        ("replays", _("Replays of recordings"), Kind.COUNT, replays),
        ("device", _("Usual device"), Kind.HABIT, device),
    ):
        yield Measure(f"habit:{name}", label, _("Habits"), kind, is_shown_to_students=True), said
