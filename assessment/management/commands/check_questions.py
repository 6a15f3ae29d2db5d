"""Print what importing a file of questions would give."""

import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandError

from assessment.drafts import Json
from assessment.formats.bank import FormatError, ReadQuestion
from assessment.formats.reading import read_questions
from eduadapt.management.file_commands import FileCommand, read_file
from eduadapt.tables import problem


class Command(FileCommand):
    help = "Print, as JSON, the questions that FILE would import, and what would be skipped and why."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="GIFT, Aiken, Moodle XML, QTI 1.2 or 2.1, or a spreadsheet")

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        try:
            bank = read_questions(read_file(path), path)
        except FormatError as error:
            # The reader of tables names the file itself.
            raise CommandError(str(error) if str(error).startswith(path) else problem(path, str(error))) from error
        found = {"questions": list(map(_described, bank.questions)), "skipped": list(map(asdict, bank.skipped))}
        self.stdout.write(json.dumps(found, ensure_ascii=False, indent=2))


def _described(question: ReadQuestion) -> Json:
    draft = question.draft
    return {
        "name": draft.name,
        "type": "choice" if draft.kind == "multiple" else draft.kind,
        "several": draft.kind == "multiple",
        "text": draft.stem,
        "points": draft.points,
        "answers": _answers(draft.kind, draft.content, draft.key),
        "feedback": draft.feedback,
        "topics": draft.topics,
        "passage": draft.passage and asdict(draft.passage),
        "warnings": question.warnings,
    }


def _answers(kind: str, content: Json, key: Json) -> list[Json]:
    match kind:
        case "choice" | "multiple" | "truefalse":
            options = zip(content.get("options", ["True", "False"]), key["credits"], strict=True)
            return [{"text": text, "credit": credit} for text, credit in options]
        case "typed":
            return [{"text": each["text"], "credit": each["credit"]} for each in key["answers"]]
        case "numerical":
            return [
                {
                    "text": "*" if each["value"] is None else f"{each['value']:.15g}",
                    "credit": each["credit"],
                    "tolerance": each["tolerance"],
                }
                for each in key["answers"]
            ]
        case "matching":
            return [
                {"text": f"{prompt} -> {content['choices'][place]}", "credit": 1 / len(key["matches"])}
                for prompt, place in zip(content["prompts"], key["matches"], strict=True)
            ]
        case "gaps":
            gaps = enumerate(zip(content["gaps"], key["gaps"], strict=True), start=1)
            return [each | {"gap": n} for n, (gap, gap_key) in gaps for each in _answers(gap["kind"], gap, gap_key)]
    return []
