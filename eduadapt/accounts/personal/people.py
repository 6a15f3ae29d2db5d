from dataclasses import dataclass

from eduadapt.accounts.models import Learner, User


@dataclass(frozen=True)
class Person:
    user: User | None
    learner: Learner | None
