"""Choose a student's next question, within what the quiz asks for besides a sure band."""

from dataclasses import dataclass, replace

from assessment.routing.interface import Answers, Router, Step


@dataclass(frozen=True)
class Steering:
    seed: int = 0
    # The questions of each topic that must be touched.
    topics: tuple[tuple[int, ...], ...] = ()
    # The questions of each shared passage.
    passages: tuple[tuple[int, ...], ...] = ()
    # Put off with "give me another". Each comes back before the end.
    skipped: tuple[int, ...] = ()


def next_step(router: Router, answers: Answers, steering: Steering) -> Step:
    """`answers` are in the order given."""
    step = router.step(answers)
    if step.question is None:
        return replace(step, question=next((each for each in steering.skipped if each not in answers), None))
    return step
