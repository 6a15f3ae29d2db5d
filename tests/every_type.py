"""One question of each type, and small files to put in them."""

import io
import wave

from assessment.drafts import Draft
from assessment.question_types.choice import single_key
from assessment.question_types.typed import typed_key

PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" width="120" height="80"><path d="M5 75H115L60 5Z"/></svg>'


def recording(frames=800):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(number % 256 for number in range(frames)))
    return file.getvalue()


def number_key(value, tolerance=0.0):
    return {"answers": [{"value": value, "tolerance": tolerance, "credit": 1.0, "feedback": ""}]}


def _draft(kind, stem, content, key, points=2):
    return Draft(kind.title(), points, kind, stem, content, key, topics=["Mixed"])


_GAPS = [
    {"kind": "typed"},
    {"kind": "choice", "options": ["south", "north", "east"], "shuffle": True},
    {"kind": "numerical", "unit": "km"},
]
_GAP_KEYS = [{"weight": 1.0} | key for key in (typed_key(["Nile"]), single_key(1, 3), number_key(6650.0, 100.0))]
EVERY_TYPE = {
    draft.kind: draft
    for draft in (
        _draft("description", "Answer **every** question.", {}, {}, points=0),
        _draft("choice", "Which is prime?", {"options": ["4", "$\\sqrt{25}$", "6"], "shuffle": True}, single_key(1, 3)),
        _draft(
            "multiple",
            "Which are metals?",
            {"options": ["Iron", "Neon", "Zinc"], "shuffle": True},
            {"credits": [0.5, -1.0, 0.5], "feedback": ["", "Neon is a gas.", ""], "all_or_nothing": False},
        ),
        _draft("truefalse", "The Moon is a planet.", {}, single_key(1, 2)),
        _draft("typed", "The capital of Peru?", {}, typed_key(["Lima"])),
        _draft("numerical", "How fast does a stone gain speed?", {"unit": "m/s²"}, number_key(9.8, 0.1)),
        _draft(
            "matching",
            "Match each animal with its young.",
            {"prompts": ["Sheep", "Cow"], "choices": ["calf", "foal", "lamb"]},
            {"matches": [2, 0]},
        ),
        _draft("gaps", "The [[1]] flows [[2]] for about [[3]].", {"gaps": _GAPS}, {"gaps": _GAP_KEYS}),
        _draft(
            "essay", "Why do cities grow?", {}, {"rubric": [{"criterion": "Ideas", "points": 2.0}], "notes": "Jobs"}
        ),
    )
}
# For each type that a key marks: a right response, and another with the share that it earns.
RESPONSES = {
    "choice": (1, 0, 0),
    "multiple": ([0, 2], [2], 0.5),
    "truefalse": (1, 0, 0),
    "typed": ("lima", "Cusco", 0),
    "numerical": ("9,75", "12", 0),
    "matching": ([2, 0], [2, None], 0.5),
    "gaps": (["nile", 1, "6700"], [None, 1, "5"], 1 / 3),
}
