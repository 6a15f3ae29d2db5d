"""Moodle's importers stop at any credit that is not on this list."""

from assessment.drafts import Json

GRADES = (0, 1 / 20, 1 / 9, 1 / 8, 1 / 7, 1 / 6, 1 / 4, 1 / 3, 2 / 3, 3 / 4, 5 / 6, *(n / 10 for n in range(1, 11)))


def nearest_grade(credit: float) -> float:
    nearest = min(GRADES, key=lambda grade: abs(grade - abs(credit)))
    return -nearest if credit < 0 else nearest


def percent(credit: float) -> str:
    return f"{100 * nearest_grade(credit):.5f}".rstrip("0").removesuffix(".")


def option_credits(key: Json) -> list[float]:
    """Moodle has no all-or-nothing marking. The nearest is that any wrong tick costs everything."""
    credits: list[float] = key["credits"]
    if not key.get("all_or_nothing"):
        return credits
    right = sum(credit > 0 for credit in credits)
    return [1 / right if credit > 0 else -1 for credit in credits]


def typed_pattern(key: Json, answer: Json) -> str:
    """In Moodle a star always stands for anything."""
    text: str = answer["text"]
    return text if key["wildcards"] else text.replace("*", r"\*")
