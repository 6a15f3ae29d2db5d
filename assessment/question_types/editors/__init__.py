"""The teacher's form for each type of question."""

from assessment.question_types.editors.base import Editor
from assessment.question_types.editors.choice import ChoiceEditor, MultipleEditor, TrueFalseEditor
from assessment.question_types.editors.gaps import GapsEditor
from assessment.question_types.editors.matching import MatchingEditor
from assessment.question_types.editors.prose import DescriptionEditor, EssayEditor
from assessment.question_types.editors.typed import NumericalEditor, TypedEditor

EDITORS: dict[str, type[Editor]] = {
    "choice": ChoiceEditor,
    "multiple": MultipleEditor,
    "truefalse": TrueFalseEditor,
    "typed": TypedEditor,
    "numerical": NumericalEditor,
    "matching": MatchingEditor,
    "gaps": GapsEditor,
    "essay": EssayEditor,
    "description": DescriptionEditor,
}
