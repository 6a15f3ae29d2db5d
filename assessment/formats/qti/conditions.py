"""Run the response processing of a QTI 1.2 item."""

import operator
from collections.abc import Iterator
from decimal import Decimal
from xml.etree.ElementTree import Element

from assessment.formats.qti.scoring import (
    Outcome,
    Program,
    Responses,
    number,
    required_number,
    unfollowable,
)

COMPARISONS = {"vargt": operator.gt, "vargte": operator.ge, "varlt": operator.lt, "varlte": operator.le}
ACTIONS = {"set": lambda old, new: new, "add": operator.add, "subtract": operator.sub, "multiply": operator.mul}


class Conditions(Program):
    def __init__(self, item: Element, *, several: set[str]) -> None:
        """`several` names the responses that take more than one value."""
        self.several = several
        processing = item.find("resprocessing")
        self.rules = [] if processing is None else processing.findall("respcondition")
        declared = {each.get("varname", "SCORE").upper(): each for each in item.iter("decvar")}
        assigned = [each.get("varname", "SCORE").upper() for each in item.iter("setvar")]
        # The score has no fixed name, and some tools keep a count of wrong answers beside it.
        known = [name for name in ("SCORE", "QUE_SCORE", "RESPONDUS_CORRECT") if name in assigned]
        self.variable = next(iter(known + assigned), "SCORE")
        ceiling = number(declared[self.variable].get("maxvalue")) if self.variable in declared else None
        self.ceiling = float(ceiling) if ceiling and ceiling > 0 else None
        self.changes = [list(self._changes(rule)) for rule in self.rules]

    def _changes(self, rule: Element) -> Iterator[tuple[str, float]]:
        for change in rule.findall("setvar"):
            if change.get("varname", "SCORE").upper() == self.variable:
                action = change.get("action", "Set").lower()
                if action not in ACTIONS:
                    raise unfollowable()
                yield action, float(required_number(change.text))

    def outcome(self, responses: Responses) -> Outcome:
        score, shown, is_scored = 0.0, set[str](), False
        for rule, changes in zip(self.rules, self.changes, strict=True):
            self.step()
            if not all(self._all_hold(tests, responses, is_scored) for tests in rule.findall("conditionvar")):
                continue
            for action, amount in changes:
                score, is_scored = ACTIONS[action](score, amount), True
            shown.update(each.get("linkrefid", "") for each in rule.findall("displayfeedback"))
            # By the specification a rule is the last unless it says otherwise, but no tool says so when it adds.
            is_final = any(action == "set" and amount > 0 for action, amount in changes)
            if rule.get("continue", "no" if is_final else "yes").lower() == "no":
                break
        return Outcome(score, frozenset(shown))

    def _all_hold(self, tests: Element, responses: Responses, is_scored: bool) -> bool:
        held = [self._holds(test, responses, is_scored) for test in tests]
        # Canvas lists a box's accepted answers side by side. One answer cannot equal them all, so any will do.
        names = {test.get("respident") if test.tag in ("varequal", "varsubstring") else None for test in tests}
        if len(held) > 1 and len(names) == 1 and (name := names.pop()) and name not in self.several:
            return any(held)
        return all(held)

    def _holds(self, test: Element, responses: Responses, is_scored: bool) -> bool:
        self.step()
        given = responses.get(test.get("respident", ""), ())
        match test.tag:
            case "varequal" | "varsubstring":
                return any(_equals(value, test) for value in given)
            case "other":
                return not is_scored
            case "and":
                return all(self._holds(each, responses, is_scored) for each in test)
            case "or":
                return any(self._holds(each, responses, is_scored) for each in test)
            case "not":
                return not any(self._holds(each, responses, is_scored) for each in test)
            case "unanswered":
                return not given
            case tag if tag in COMPARISONS:
                bound = required_number(test.text)
                return any(isinstance(value, Decimal) and COMPARISONS[tag](value, bound) for value in given)
        raise unfollowable()

    def intended(self, response: str) -> list[str]:
        def gain(place: int) -> float:
            return sum(-amount if action == "subtract" else amount for action, amount in self.changes[place])

        for place in sorted(range(len(self.rules)), key=gain, reverse=True):
            self.step()
            if gain(place) > 0 and (values := list(_wanted(self.rules[place], response))):
                return values
        return []

    def mentioned(self, response: str) -> list[str]:
        tests = (test for rule in self.rules for test in rule.iter() if test.get("respident") == response)
        return list(dict.fromkeys(filter(None, map(_text, tests))))

    def boundaries(self, response: str) -> set[Decimal]:
        return {value for value in map(number, self.mentioned(response)) if value is not None}


def _text(test: Element) -> str:
    return (test.text or "").strip()


def _equals(value: str | Decimal, test: Element) -> bool:
    wanted = _text(test)
    if isinstance(value, Decimal):
        return value == number(wanted)
    if test.get("case", "no").lower() != "yes":
        value, wanted = value.casefold(), wanted.casefold()
    return value == wanted or (test.tag == "varsubstring" and bool(wanted) and wanted in value)


def _wanted(element: Element, response: str) -> Iterator[str]:
    for test in element:
        if test.get("respident") == response:
            yield _text(test)
        elif test.tag != "not":
            yield from _wanted(test, response)
