"""Questions whose response is a list, with one input for each part."""

from django.http import QueryDict


def part_name(number: int) -> str:
    return f"answer_{number}"


def part_of(submitted: QueryDict, number: int) -> QueryDict:
    """One part's input, as if it were a question of its own."""
    part = QueryDict(mutable=True)
    part["answer"] = submitted.get(part_name(number), "")
    return part
