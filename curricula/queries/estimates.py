"""What the board shows beside a plan."""

from typing import Any

from curricula.rules import Plan, Record, RuleBook


def estimate_context(student: Any, record: Record, rules: RuleBook, plan: Plan) -> dict[str, Any]:
    """For `curricula/forecasts/_estimate.html`, under the one key `outlook`. It holds only what a student may see.

    Each of `outlook.suggestions` has a `change` (a `rules.Change`), which the partial posts to the planner's route.
    """
    return {"outlook": None}
