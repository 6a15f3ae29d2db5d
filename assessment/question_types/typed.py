"""Questions answered by typing a word or a short phrase."""

import re
import unicodedata
from abc import abstractmethod
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import partial

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from assessment.drafts import Json
from assessment.question_types.interface import QuestionType, feedback_of, share
from eduadapt import limits

# Soft hyphens, zero-width spaces and direction marks come along with pasted text.
INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
# What phones and word processors put in place of the plain keys.
PLAIN_SIGNS = str.maketrans("‘’ʼ´“”−–", "''''\"\"--", INVISIBLE)
WILDCARD = re.compile(r"(?<!\\)\*")
# A rare letter holds a wildcard's place while spacing is tidied, so that the spaces beside it stay.
ANY_WORD = "\U0002a6d6"
UNIT = rf"(?:[%°$€£]|[^\W\d{ANY_WORD}])[^,\d]*+(?:(?<! )\d)?$"
# In a lone number, with or without a unit. Before exactly three digits it may group thousands, unless it follows a 0.
DECIMAL_COMMA = re.compile(rf"^((?:[$€£] ?)?[-+]?(?:0(?=,)|\d++(?!,\d{{3}}(?!\d)))),(\d++)(?=$| ?{UNIT})")
SPACE_BEFORE_UNIT = re.compile(rf"^([-+]?[\d.,]*\d) (?={UNIT})")
AS_GLOB = str.maketrans({"*": "[*]", "?": "[?]", "[": "[[]", ANY_WORD: "*"})


def comparable(text: str, *, case_matters: bool) -> str:
    """Remove the differences that no teacher would mark wrong."""
    text = unicodedata.normalize("NFC", text if case_matters else text.casefold()).translate(PLAIN_SIGNS)
    text = " ".join(text.split())
    text = SPACE_BEFORE_UNIT.sub(r"\1", DECIMAL_COMMA.sub(r"\1.\2", text))
    # Spaces round a sign mean nothing; between digits or letters they do: 1 1/2 is not 11/2.
    return re.sub(r" ?([^\w ]) ?", r"\1", text)


def typed_key(accepted: list[str], *, case_matters: bool = False) -> Json:
    answers = [{"text": text, "credit": 1.0, "feedback": ""} for text in accepted]
    return {"answers": answers, "case_matters": case_matters, "exact": False, "wildcards": False}


class TextBox(QuestionType):
    """One box. The key lists answers, and the first that matches decides."""

    is_typed = True

    @abstractmethod
    def match(self, key: Json, response: str) -> Json | None: ...

    @abstractmethod
    def is_catch_all(self, key: Json, answer: Json) -> bool:
        """Tell whether the answer stands for anything else, which is there only to give feedback."""

    @abstractmethod
    def answer_for(self, key: Json, text: str) -> Json:
        """Return the fields by which an answer matches this text alone."""

    @abstractmethod
    def answer_text(self, content: Json, key: Json, answer: Json) -> str: ...

    def read(self, content: Json, submitted: QueryDict, seed: int | None) -> str | None:
        # PostgreSQL cannot store a NUL.
        return submitted.get("answer", "").replace("\0", "").strip()[: limits.MAX_TYPED_ANSWER_LENGTH] or None

    def mark(self, key: Json, response: str) -> float:
        answer = self.match(key, response)
        return share(answer["credit"]) if answer else 0.0

    def is_all_or_nothing(self, key: Json) -> bool:
        return all(share(answer["credit"]) in (0, 1) for answer in key["answers"])

    def show_response(self, content: Json, response: str) -> SafeString:
        return escape(self.response_text(content, response))

    def show_key(self, content: Json, key: Json) -> SafeString:
        return escape(self.key_text(content, key))

    def explain(self, key: Json, response: str) -> SafeString:
        answer = self.match(key, response)
        return feedback_of([answer["feedback"]] if answer else [])

    def response_text(self, content: Json, response: str) -> str:
        return response

    def key_text(self, content: Json, key: Json) -> str:
        best = max((answer["credit"] for answer in key["answers"]), default=0)
        right = (self.answer_text(content, key, answer) for answer in key["answers"] if answer["credit"] == best)
        return f" {gettext('or')} ".join(right)

    def unmatched(self, key: Json, response: str) -> list[tuple[int, str]]:
        answer = self.match(key, response)
        is_known = answer is not None and (share(answer["credit"]) == 1 or not self.is_catch_all(key, answer))
        return [] if is_known else [(0, response)]

    def accepting(self, key: Json, gap: int, text: str) -> Json:
        answers, matched = list(key["answers"]), self.match(key, text)
        accepted = self.answer_for(key, text) | {"credit": 1.0, "feedback": ""}
        answers.insert(answers.index(matched) if matched else len(answers), accepted)
        return key | {"answers": answers}


class Typed(TextBox):
    name = "typed"
    label = _("Typed answer")

    def show_inputs(self, content: Json, response: str | None, seed: int | None) -> SafeString:
        context = {"longest": limits.MAX_TYPED_ANSWER_LENGTH, "response": response}
        return render_to_string("assessment/question_types/typed.html", context)

    def match(self, key: Json, response: str) -> Json | None:
        forms: list[Callable[[str], str]] = [str if key["case_matters"] else str.casefold]
        if not key["exact"]:
            forms.append(partial(comparable, case_matters=key["case_matters"]))
        given = [(form, form(response)) for form in forms]
        answers: list[Json] = key["answers"]
        for answer in answers:
            if key["wildcards"]:
                pattern = WILDCARD.sub(ANY_WORD, answer["text"]).replace("\\*", "*")
                if any(fnmatchcase(text, form(pattern).translate(AS_GLOB)) for form, text in given):
                    return answer
            elif any(text == form(answer["text"]) for form, text in given):
                return answer
        return None

    def is_catch_all(self, key: Json, answer: Json) -> bool:
        return bool(key["wildcards"]) and not answer["text"].strip("*")

    def answer_for(self, key: Json, text: str) -> Json:
        return {"text": text.replace("*", "\\*") if key["wildcards"] else text}

    def answer_text(self, content: Json, key: Json, answer: Json) -> str:
        text: str = answer["text"]
        return WILDCARD.sub("…", text).replace("\\*", "*") if key["wildcards"] else text
