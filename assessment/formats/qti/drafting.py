"""Make a question from a QTI item of either version."""

import math
import re
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from assessment.drafts import Draft, Json
from assessment.formats.answer_lists import QuestionError
from assessment.formats.checking import check_part_count
from assessment.formats.qti.keys import Answer, answers_of, ticks_of
from assessment.formats.qti.scoring import Pick, Program, Slot, number
from assessment.formats.qti.texts import Texts, words

# Stands for a slot in the stem. Unlike brackets, it comes through conversion from HTML unchanged.
PLACE = re.compile("\uf8f0([0-9]{1,3})\uf8f1")
PERCENT = 100


def place_of(index: int) -> str:
    return f"\uf8f0{index}\uf8f1"


@dataclass
class Item:
    """`kind` is the kind of question. All text here is HTML. Without `points`, it is worth its best score."""

    name: str
    kind: str
    stem: str
    slots: list[Slot]
    program: Program
    points: float | None = None
    feedback: dict[str, str] = field(default_factory=dict)
    notes: str = ""
    # Canvas gives 1/n for each of n right ticks and takes as much for a wrong one, whatever its program says.
    shares_ticks: bool = False


class Drafter:
    def __init__(self, item: Item, texts: Texts) -> None:
        self.item, self.texts, self.warn = item, texts, texts.warnings.append
        self.always_shown = item.program.run([]).feedback
        self.placed: set[str] = set()
        self.full_score = item.program.ceiling or 1.0

    def draft(self) -> Draft:
        item = self.item
        for count in (len(item.slots), *(len(slot.options) for slot in item.slots)):
            check_part_count(count)
        stem, kind = self.texts.convert(item.stem), item.kind
        if kind == "gaps":
            stem = self._number_gaps(stem)
        content, key = self._content_and_key()
        if kind == "truefalse":
            kind, content, key = self._true_or_false(content, key)
        points = item.points
        if points is None:
            points = 1 if self.full_score == PERCENT else round(self.full_score, 6)
        return Draft(item.name, points, kind, PLACE.sub("", stem).strip(), content, key, self._general_feedback())

    def _content_and_key(self) -> tuple[Json, Json]:
        match self.item.kind:
            case "description":
                return {}, {}
            case "essay":
                return {}, {"rubric": [], "notes": self.texts.convert(self.item.notes)}
            case "multiple":
                return self._multiple(self.item.slots[0])
            case "matching":
                return self._matching(self._answers())
            case "gaps":
                return self._gaps(self._answers())
        return self._part(self.item.slots[0], self._answers()[0])

    def _answers(self) -> list[list[Answer]]:
        slots, program = self.item.slots, self.item.program
        found = [answers_of(slot, program) for slot in slots]
        if len(slots) > 1 and not all(map(_best_score, found)):
            # Some part earns nothing alone, so try it beside the intended answers to the rest.
            wanted = list(map(self._intended, slots))
            for at, slot in enumerate(slots):
                others = [pick for picks in wanted[:at] + wanted[at + 1 :] for pick in picks]
                found[at] = answers_of(slot, program, others)
        if not slots or not all(map(_best_score, found)):
            raise QuestionError(_("No answer is marked as right."))
        for answers in found:
            self.always_shown = self.always_shown.intersection(*(answer.feedback for answer in answers))
        best = [(slot.response, _best(answers).value) for slot, answers in zip(slots, found, strict=True)]
        self.full_score = program.run(best).score - program.run([]).score
        if not math.isclose(sum(map(_best_score, found)), self.full_score, rel_tol=0.01):
            self.warn(_("In the file its parts are marked together. Here each right part earns its share."))
        return found

    def _intended(self, slot: Slot) -> list[Pick]:
        values = self.item.program.intended(slot.response)
        if slot.kind == "numerical":
            return [(slot.response, value) for value in map(number, values[:1]) if value is not None]
        picks: list[Pick] = [(slot.response, each) for each in values if slot.kind == "typed" or each in slot.options]
        return picks[:1]

    def _part(self, slot: Slot, answers: list[Answer], *, is_gap: bool = False) -> tuple[Json, Json]:
        best = _best_score(answers)
        if slot.kind == "listed":
            # Canvas accepts every answer that it lists for a blank, though it exports a score for the first alone.
            answers = [
                replace(
                    each,
                    value=words(slot.options[str(each.value)]),
                    score=best,
                    is_contained=each.value in slot.contained,
                )
                for each in answers
            ]
        marks = [{"credit": _share(each.score, best), "feedback": self._feedback(each)} for each in answers]
        if slot.kind == "choice":
            convert = self.texts.plain if is_gap else self.texts.convert
            content = {"options": list(map(convert, slot.options.values())), "shuffle": slot.shuffle}
            return content, {"credits": [m["credit"] for m in marks], "feedback": [m["feedback"] for m in marks]}
        if slot.kind == "numerical":
            numbers = [{"value": float(each.value), "tolerance": float(each.tolerance)} for each in answers]
            return {"unit": ""}, {"answers": [each | mark for each, mark in zip(numbers, marks, strict=True)]}
        wildcards = any(each.is_contained for each in answers)
        return {}, {
            "answers": [{"text": _pattern(each, wildcards)} | mark for each, mark in zip(answers, marks, strict=True)],
            "case_matters": any(each.case_matters for each in answers),
            "exact": False,
            "wildcards": wildcards,
        }

    def _true_or_false(self, content: Json, key: Json) -> tuple[str, Json, Json]:
        labels = [words(option).casefold() for option in self.item.slots[0].options.values()]
        if sorted(labels) != ["false", "true"]:
            self.warn(_("Its options are not “True” and “False”, so it arrives as a single choice with its own."))
            return "choice", content, key
        return "truefalse", {}, {name: each if labels[0] == "true" else each[::-1] for name, each in key.items()}

    def _multiple(self, slot: Slot) -> tuple[Json, Json]:
        answers, full, all_or_nothing, is_faithful = ticks_of(slot, self.item.program)
        if not full > 0:
            raise QuestionError(_("No answer is marked as right."))
        best, ceiling = _best_score(answers), self.item.program.ceiling
        self.full_score = min(full, ceiling or full)
        # Some programs write ticks as percentages, under a ceiling in points.
        whole = self.full_score if best <= self.full_score else full
        credits = [_share(each.score, whole) for each in answers]
        if all_or_nothing and self.item.shares_ticks:
            credits, all_or_nothing = [credit or -max(credits) for credit in credits], False
        if not is_faithful:
            self.warn(_("The file gives points for certain combinations of ticks. Check the credit of each option."))
        if 0 < slot.most_ticks < len(answers) and not all_or_nothing:
            message = _("The file allows at most %(count)d ticks. Here students can tick every option.")
            self.warn(message % {"count": slot.most_ticks})
        self.always_shown = self.always_shown.intersection(*(answer.feedback for answer in answers))
        # A tick has feedback of its own only if no other tick brings the same.
        own = [each.feedback.difference(*(o.feedback for o in answers if o is not each)) for each in answers]
        feedback = [self._feedback(replace(each, feedback=shown)) for each, shown in zip(answers, own, strict=True)]
        content = {"options": list(map(self.texts.convert, slot.options.values())), "shuffle": slot.shuffle}
        return content, {"credits": credits, "feedback": feedback, "all_or_nothing": all_or_nothing}

    def _matching(self, found: list[list[Answer]]) -> tuple[Json, Json]:
        slots, right = self.item.slots, []
        plain = {html: self.texts.plain(html) for html in {html for slot in slots for html in slot.options.values()}}
        for slot, answers in zip(slots, found, strict=True):
            earning = {plain[slot.options[str(each.value)]] for each in answers if each.score > 0}
            if len(earning) > 1:
                raise QuestionError(_("One of its prompts has several right matches."))
            right.append(earning.pop())
        scores = list(map(_best_score, found))
        if max(scores) > min(scores) * 1.01 or any(each.score < 0 for answers in found for each in answers):
            self.warn(_("In the file its pairs carry different points or penalties. Here each earns an equal share."))
        choices = sorted(set(plain.values()), key=lambda choice: (choice.casefold(), choice))
        content = {"prompts": [self.texts.convert(slot.prompt) for slot in slots], "choices": choices}
        return content, {"matches": list(map(choices.index, right))}

    def _number_gaps(self, stem: str) -> str:
        """Also put the slots in the order in which the text shows them."""
        order = [int(index) for index in PLACE.findall(stem)]
        if sorted(order) != list(range(len(self.item.slots))):
            raise QuestionError(_("Its text does not show each gap exactly once."))
        self.item.slots = [self.item.slots[index] for index in order]
        return PLACE.sub(lambda place: f"[[{order.index(int(place[1])) + 1}]]", stem)

    def _gaps(self, found: list[list[Answer]]) -> tuple[Json, Json]:
        if len(found) > 1 and any(each.score < 0 for answers in found for each in answers):
            self.warn(_("In the file a wrong gap costs points. Here it earns none, and takes none from the others."))
        least, contents, keys = min(map(_best_score, found)), [], []
        for slot, answers in zip(self.item.slots, found, strict=True):
            content, key = self._part(slot, answers, is_gap=True)
            contents.append({"kind": "typed" if slot.kind == "listed" else slot.kind, **content})
            keys.append({"weight": round(_best_score(answers) / least, 2), **key})
        return {"gaps": contents}, {"gaps": keys}

    def _feedback(self, answer: Answer) -> str:
        shown = answer.feedback - self.always_shown
        if len(self.item.slots) > 1 or self.item.kind == "multiple":
            shown -= {"correct_fb", "general_incorrect_fb"}
        self.placed |= shown
        return self.texts.convert("".join(html for name, html in self.item.feedback.items() if name in shown))

    def _general_feedback(self) -> str:
        """Feedback that belongs to no one answer is kept here, so that none is lost."""
        labels = {"correct_fb": _("If you were right:"), "general_incorrect_fb": _("If you were wrong:")}
        parts = []
        for name, html in self.item.feedback.items():
            if name in self.placed or not html.strip():
                continue
            if name in labels:
                parts.append(f"<p>{labels[name]}</p>")
            elif name not in self.always_shown:
                self.warn(_("Some feedback that was meant for certain answers is shown after every answer."))
            parts.append(html)
        return self.texts.convert("".join(dict.fromkeys(parts)))


def _best(answers: list[Answer]) -> Answer:
    return max(answers, key=lambda answer: answer.score)


def _best_score(answers: list[Answer]) -> float:
    return max([0, *(answer.score for answer in answers)])


def _share(score: float, whole: float) -> float:
    return round(min(max(score / whole, -1.0), 1.0), 12)


def _pattern(answer: Answer, wildcards: bool) -> str:
    text = str(answer.value).strip().replace("*", r"\*" if wildcards else "*")
    return f"*{text}*" if answer.is_contained and text else text
