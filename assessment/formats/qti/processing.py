"""Run the response processing of a QTI 2.1 item."""

import math
import operator
from decimal import ROUND_HALF_UP, Decimal
from typing import Any
from xml.etree.ElementTree import Element

from assessment.formats.qti.scoring import (
    LARGEST_EXPONENT,
    Outcome,
    Program,
    Responses,
    number,
    required_number,
    unfollowable,
)

# Every value is a list: empty for NULL, and with one entry unless it is a container.
Value = list[Any]
NUMERIC = ("float", "integer")
FEEDBACK_TAGS = ("modalFeedback", "feedbackBlock", "feedbackInline")
OF_TWO_NUMBERS = {
    **{"lt": operator.lt, "lte": operator.le, "gt": operator.gt, "gte": operator.ge},
    **{"subtract": operator.sub, "divide": operator.truediv},
}
OF_NUMBERS: dict[str, Any] = {"sum": sum, "product": math.prod, "min": min, "max": max, "integerToFloat": sum}


class Processing(Program):
    def __init__(self, item: Element) -> None:
        self.declared = {each.get("identifier", ""): each for each in item.findall("responseDeclaration")}
        self.correct = {name: _values(each, "correctResponse") for name, each in self.declared.items()}
        outcomes = item.findall("outcomeDeclaration")
        self.defaults = {
            each.get("identifier", ""): _values(each, "defaultValue")
            or [Decimal(0)] * (each.get("baseType") in NUMERIC)
            for each in outcomes
        }
        self.feedback = [each for each in item.iter() if each.tag in FEEDBACK_TAGS]
        processing = item.find("responseProcessing")
        self.rules = Element("none") if processing is None else processing
        self.variables: dict[str, Value] = {}
        if len(self.declared) == 1 and (mapping := item.find("responseDeclaration/mapping")) is not None:
            self.ceiling = float(max(number(mapping.get("upperBound")) or 0, 0)) or None

    def outcome(self, responses: Responses) -> Outcome:
        self.variables = {name: [] for name in self.declared} | self.defaults | responses
        try:
            if len(self.rules):
                self._follow(self.rules)
                score = float(sum(self.variables.get("SCORE", [])))
            else:
                score = float(sum(map(self._by_template, self.declared)))
        except (ArithmeticError, TypeError, ValueError) as error:
            raise unfollowable() from error
        return Outcome(score, frozenset(feedback_name(each) for each in self.feedback if self._shows(each)))

    def _shows(self, feedback: Element) -> bool:
        self.step()
        is_named = feedback.get("identifier") in self.variables.get(feedback.get("outcomeIdentifier", ""), [])
        return is_named != (feedback.get("showHide") == "hide")

    def _by_template(self, name: str) -> Decimal:
        """The standard templates, and what an item without processing plainly means."""
        self.step()
        template = self.rules.get("template") or self.rules.get("templateLocation") or ""
        template = template.rpartition("/")[2].removesuffix(".xml").lower()
        if template and not template.startswith(("match_correct", "map_response", "cc2_match", "cc2_map_response")):
            raise unfollowable()
        if "match" not in template and self.declared[name].find("mapping") is not None:
            return self._mapped(name)
        return Decimal(bool(self.correct[name]) and set(self.variables[name]) == set(self.correct[name]))

    def _mapped(self, name: str) -> Decimal:
        mapping = self.declared[name].find("mapping") if name in self.declared else None
        if mapping is None:
            raise unfollowable()
        total = Decimal(0)
        for value in self.variables[name]:
            entry = next((each for each in mapping if self._is_entry(each, value)), None)
            total += required_number(mapping.get("defaultValue", 0) if entry is None else entry.get("mappedValue"))
        if self.variables[name] and self.declared[name].get("cardinality") == "single":
            total = max(total, required_number(mapping.get("lowerBound", total)))
            total = min(total, required_number(mapping.get("upperBound", total)))
        return total

    def _is_entry(self, entry: Element, value: str | Decimal) -> bool:
        self.step()
        key = _tidy(entry.get("mapKey"))
        if isinstance(value, Decimal):
            return value == number(key)
        return value == key or (entry.get("caseSensitive") == "false" and value.casefold() == key.casefold())

    def _follow(self, rules: Element | list[Element]) -> bool:
        """Return False once processing has ended."""
        for rule in rules:
            self.step()
            match rule.tag, list(rule):
                case "setOutcomeValue", [expression]:
                    self.variables[rule.get("identifier", "")] = self._value(expression)
                case "responseCondition", branches:
                    if not self._follow(self._chosen(branches)):
                        return False
                case "exitResponse", _:
                    return False
                case _:
                    raise unfollowable()
        return True

    def _chosen(self, branches: list[Element]) -> list[Element]:
        for branch in branches:
            if branch.tag == "responseElse":
                return list(branch)
            if len(branch) and self._value(branch[0]) == [True]:
                return branch[1:]
        return []

    def _value(self, expression: Element) -> Value:
        self.step()
        name = expression.get("identifier", "")
        match expression.tag, [self._value(each) for each in expression]:
            case "variable", []:
                return self.variables.get(name, [])
            case "correct", []:
                return self.correct.get(name, [])
            case "default", []:
                return self.defaults.get(name, [])
            case "baseValue", []:
                return [_typed(expression.text, expression.get("baseType"))]
            case "mapResponse", []:
                return [self._mapped(name)]
            case "isNull", [value]:
                return [not value]
            case "multiple" | "null", values:
                return list(dict.fromkeys(each for value in values for each in value))
            case "and", values:
                return [False] if [False] in values else [True] * all(values)
            case "or", values:
                return [True] if [True] in values else [False] * all(values)
            case _, values:
                return [_operate(expression, values)] if all(values) else []

    def intended(self, response: str) -> list[str]:
        entries = self._entries(response)
        earning = sorted((key for key in entries if entries[key] > 0), key=lambda key: -entries[key])
        return list(map(str, self.correct.get(response) or earning))

    def _entries(self, response: str) -> dict[str, Decimal]:
        entries = self.declared[response].iter("mapEntry") if response in self.declared else ()
        return {_tidy(each.get("mapKey")): required_number(each.get("mappedValue")) for each in entries}

    def mentioned(self, response: str) -> list[str]:
        written = [_tidy(each.text) for each in self.rules.iter("baseValue") if each.get("baseType") != "identifier"]
        return list(dict.fromkeys(filter(None, [*self.intended(response), *self._entries(response), *written])))

    def boundaries(self, response: str) -> set[Decimal]:
        values = {value for value in map(number, self.mentioned(response)) if value is not None}
        tests = [each for each in self.rules.iter() if each.tag in ("equal", "equalRounded")]
        for test in tests:
            operands = [each for each in test if each.tag != "variable" or each.get("identifier") != response]
            if len(operands) == 1:
                values.update(end for value in self._value(operands[0]) for end in _span(test, required_number(value)))
        return values


def feedback_name(feedback: Element) -> str:
    return " ".join(feedback.get(name, "") for name in ("outcomeIdentifier", "identifier", "showHide"))


def _tidy(text: str | None) -> str:
    return " ".join((text or "").split())


def _typed(text: str | None, base_type: str | None) -> Any:
    if base_type == "boolean":
        return _tidy(text) == "true"
    return required_number(text) if base_type in NUMERIC else _tidy(text)


def _values(declaration: Element, part: str) -> Value:
    values = declaration.findall(f"{part}/value")
    return [_typed(each.text, declaration.get("baseType")) for each in values if _tidy(each.text)]


def _operate(expression: Element, values: list[Value]) -> Any:
    """None of the values is NULL."""
    match expression.tag, values:
        case "not", [[truth]]:
            return not truth
        case "match", [first, second]:
            return set(first) == set(second)
        case "member", [first, second]:
            # Some tools put the container first.
            return not set(first).isdisjoint(second)
        case "contains", [whole, part]:
            return set(part) <= set(whole)
        case "containerSize", [container]:
            return Decimal(len(container))
        case "stringMatch" | "substring", [[str(first)], [str(second)]]:
            if expression.get("caseSensitive") == "false":
                first, second = first.casefold(), second.casefold()
            if expression.tag == "substring":
                return first in second
            return second in first if expression.get("substring") == "true" else first == second
        case "equal" | "equalRounded", [[Decimal() as first], [Decimal() as second]]:
            # Whichever comes first, authors mean a margin round the right answer.
            given, right = (first, second) if expression[0].tag == "variable" else (second, first)
            low, high = _span(expression, right)
            return low <= given <= high
        case tag, [[Decimal() as first], [Decimal() as second]] if tag in OF_TWO_NUMBERS:
            return OF_TWO_NUMBERS[tag](first, second)
        case tag, _ if tag in OF_NUMBERS:
            return OF_NUMBERS[tag]([required_number(each) for value in values for each in value])
    raise unfollowable()


def _span(test: Element, value: Decimal) -> tuple[Decimal, Decimal]:
    if test.tag == "equalRounded":
        places = int(required_number(test.get("figures")))
        if test.get("roundingMode") != "decimalPlaces":
            places -= value.adjusted() + 1
        if abs(places) > LARGEST_EXPONENT:
            raise unfollowable()
        step = Decimal(1).scaleb(-places)
        rounded = (value / step).to_integral_value(ROUND_HALF_UP) * step
        return rounded - step / 2, rounded + step / 2
    mode = test.get("toleranceMode", "exact")
    margins = [required_number(each) for each in test.get("tolerance", "").split() or ["0"]]
    unit = {"absolute": Decimal(1), "relative": abs(value) / 100}.get(mode, Decimal(0))
    return value - margins[0] * unit, value + margins[-1] * unit
