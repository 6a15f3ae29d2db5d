"""Choose a student's next question, within what the quiz asks for besides a sure band."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from assessment.routing.adaptive import AdaptiveRouter
from assessment.routing.choosing import leanings
from assessment.routing.interface import Answers, Router, Steering, Step
from assessment.routing.paper import RulesRouter, TreeRouter

__all__ = ["Steering", "next_step"]


def next_step(router: Router, answers: Answers, steering: Steering, unavailable: Collection[int] = ()) -> Step:
    """`answers` are in the order given. The adaptive method passes over `unavailable` questions."""
    passage = steering.grouping.passage_of(steering.last_shown(answers))
    if isinstance(router, AdaptiveRouter):
        step = router.step(answers, steering, unavailable)
    else:
        assert isinstance(router, TreeRouter | RulesRouter)
        step = _fixed_step(router, answers, steering, passage)

    # What was put off comes back before its passage is left, and otherwise at the stop, which is then judged again.
    put_off = steering.put_off(answers)
    in_passage = [] if steering.has_just_skipped else [question for question in put_off if question in passage]
    if in_passage and step.question not in passage:
        return replace(step, question=in_passage[0])
    return replace(step, question=put_off[0]) if put_off and step.question is None else step


def _fixed_step(
    router: TreeRouter | RulesRouter, answers: Answers, steering: Steering, passage: tuple[int, ...]
) -> Step:
    """Trees and rules cannot swap a question, so they add some: the fewest that keep to the passages and topics."""
    step = router.step(answers)
    if step.question in passage or not (passage or steering.topics):
        return step
    if passage and (ahead := router.may_ask(answers).intersection(passage)):
        return replace(step, question=min(ahead))

    left = {each for other in steering.passages if other != passage and answers.keys() & other for each in other}
    untouched = [set(topic) - left for topic in steering.topics if not answers.keys() & topic]
    # The method's own questions may yet touch a topic, so it waits for the stop unless this passage is its last chance.
    due = [topic for topic in untouched if topic and topic.issubset(passage)]
    if not due and step.question is None:
        due = untouched
    if candidates := set().union(*due):
        touches = Counter(question for topic in untouched for question in topic)
        leaning = leanings(np.array([steering.seed]), max(candidates) + 1)[0]
        return replace(
            step, question=max(candidates, key=lambda each: (touches[each], each in passage, -leaning[each]))
        )
    return step
