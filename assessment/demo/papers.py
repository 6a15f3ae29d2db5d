"""The demo's exam, which shows most types of question, a picture and a shared passage."""

from assessment.demo.questions import ANGLES, EQUATIONS, FRACTIONS, NEGATIVES, PERCENTAGES, Written, choice, typed
from assessment.drafts import SharedText
from assessment.media_names import media_name
from assessment.question_types.choice import single_key
from assessment.question_types.typed import typed_key

TRIANGLE = b"""<svg xmlns="http://www.w3.org/2000/svg" width="280" height="170" font-family="sans-serif" font-size="17">
<path d="M20 150H260L112 19Z" fill="#e9f3f8" stroke="#14587a" stroke-width="2"/>
<text x="42" y="142">55\xc2\xb0</text><text x="196" y="142">41\xc2\xb0</text><text x="109" y="52">x</text></svg>"""
FILES = {str(media_name(TRIANGLE)): TRIANGLE}

TRIP = SharedText(
    "The class trip",
    "A class of 30 pupils is going to a science museum. The coach costs £180, however many go.\n\n"
    "| Ticket | Price |\n|---|---|\n| One pupil | £8 |\n| A group of 20 or more | 25% off each ticket |",
)


def number(topic: str, difficulty: float, stem: str, value: float, mistakes: list[str], feedback: str) -> Written:
    key = {"answers": [{"value": value, "tolerance": 0.0, "credit": 1.0, "feedback": ""}]}
    return Written(topic, difficulty, "numerical", stem, {"unit": ""}, key, feedback, f"{value:g}", mistakes)


ESSAYS = [
    "No. The 20% off is taken from a bigger price. £100 goes up to £120, and 20% of £120 is £24, so it ends at £96.",
    "It is cheaper, because 1.2 times 0.8 is 0.96. So it is 4% less than at the start.",
    "No because the second 20% is of a different amount.",
    "Yes, because adding 20 and taking away 20 gets you back to the start.",
]

# fmt: off
EXAM = [
    number(ANGLES, -0.8, f"![A triangle with angles of 55°, 41° and x](media:{media_name(TRIANGLE)})\n\n"
           "Find $x$, in degrees.", 84, ["96", "264"], "The three angles add up to 180°."),
    Written(FRACTIONS, 0.2, "multiple", r"Which of these are equal to $\frac{3}{4}$?",
            {"options": ["0.75", "34%", r"$\frac{9}{12}$", r"$\frac{4}{3}$"], "shuffle": True},
            {"credits": [0.5, -0.5, 0.5, -0.5], "feedback": [""] * 4, "all_or_nothing": False},
            "Three quarters is 75 hundredths, or 9 twelfths.", [0, 2], [[0], [0, 1], [2]], points=2),
    Written(PERCENTAGES, -0.3, "matching", "Match each fraction to its percentage.",
            {"prompts": [r"$\frac{1}{5}$", r"$\frac{1}{8}$", r"$\frac{2}{5}$"],
             "choices": ["12.5%", "15%", "20%", "40%"]},
            {"matches": [2, 0, 3]}, "Divide the top by the bottom, then multiply by 100.",
            [2, 0, 3], [[1, 0, 3], [2, 1, 3]], points=3),
    Written(NEGATIVES, 0, "gaps", "Two negative numbers multiply to a [[1]] number, so $(-3) \\times (-4)$ is [[2]].",
            {"gaps": [{"kind": "choice", "options": ["negative", "positive"], "shuffle": False}, {"kind": "typed"}]},
            {"gaps": [{"weight": 1.0, **single_key(1, 2)}, {"weight": 1.0, **typed_key(["12", "+12"])}]},
            "Each minus sign turns the sign over once.", [1, "12"], [[0, "-12"], [1, "-7"]], points=2),
    # Pupils also write "x = 6", which the key lacks, so that the marking page has a variant to accept.
    typed(EQUATIONS, 0.6, "Solve $5x - 7 = 23$.", ["6"], ["x = 6", "x=6", "3.2"], "Add 7, then divide by 5."),
    number(PERCENTAGES, -0.2, "How many pounds does one pupil's ticket cost on this trip?", 6, ["2", "8"],
           "25% off £8 is £2 off.").about(TRIP),
    choice(EQUATIONS, 0.5, "What is the cost of the trip in pounds, if $n$ pupils go and $n$ is at least 20?",
           ["$186n$", "$6n + 180$", "$180n + 6$", "$8n + 155$"], 1,
           "The coach is paid for once, and a ticket for each pupil.").about(TRIP),
    Written(PERCENTAGES, 0.3, "essay",
            "A price goes up by 20%, and later down by 20%. Is it back where it began? Explain your answer.", {},
            {"rubric": [{"criterion": "Right conclusion", "points": 1}, {"criterion": "Clear reason", "points": 2}],
             "notes": "The second percentage is of a larger amount. An example with numbers is a good reason."},
            "It ends 4% lower: $1.2 \\times 0.8 = 0.96$.", ESSAYS[0], ESSAYS[1:], points=3),
]
# fmt: on
