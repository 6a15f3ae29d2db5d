"""The demo's questions. Each wrong option is a mistake that pupils commonly make."""

from dataclasses import dataclass, replace
from typing import Any

from assessment.drafts import Draft, SharedText
from assessment.question_types.choice import single_key
from assessment.question_types.typed import typed_key

FRACTIONS, PERCENTAGES, NEGATIVES = "Fractions", "Percentages", "Negative numbers"
EXPRESSIONS, EQUATIONS, ANGLES = "Expressions", "Equations", "Angles"


@dataclass(frozen=True)
class Written:
    """A question, with how hard the simulation makes it (in standard deviations) and the mistakes that it makes."""

    topic: str
    difficulty: float
    kind: str
    stem: str
    content: dict[str, Any]
    key: dict[str, Any]
    feedback: str
    right: Any
    mistakes: list[Any]
    points: float = 1
    passage: SharedText | None = None

    def about(self, passage: SharedText) -> "Written":
        return replace(self, passage=passage)

    def draft(self, name: str) -> Draft:
        written = (self.kind, self.stem, self.content, self.key, self.feedback)
        return Draft(name, self.points, *written, [self.topic], self.passage)


def choice(topic: str, difficulty: float, stem: str, options: list[str], right: int, feedback: str) -> Written:
    others = [place for place in range(len(options)) if place != right]
    content, key = {"options": options, "shuffle": True}, single_key(right, len(options))
    return Written(topic, difficulty, "choice", stem, content, key, feedback, right, others)


def claim(topic: str, difficulty: float, stem: str, is_true: bool, feedback: str) -> Written:
    right = int(not is_true)
    return Written(topic, difficulty, "truefalse", stem, {}, single_key(right, 2), feedback, right, [1 - right])


def typed(topic: str, difficulty: float, stem: str, accepted: list[str], mistakes: list[str], feedback: str) -> Written:
    key = typed_key(accepted)
    return Written(topic, difficulty, "typed", stem, {}, key, feedback, accepted[0], mistakes)


# fmt: off
NUMBER_AND_ALGEBRA = [
    choice(FRACTIONS, -1.8, r"Which fraction is equal to $\frac{2}{3}$?",
           [r"$\frac{3}{4}$", r"$\frac{8}{12}$", r"$\frac{4}{9}$", r"$\frac{3}{2}$"], 1,
           "Multiply the top and the bottom by the same number, here 4."),
    typed(FRACTIONS, -1.2, r"A class has 28 pupils, and $\frac{3}{4}$ of them walk to school. How many walk?",
          ["21", "21 pupils"], ["7", "24"], "A quarter of 28 is 7, so three quarters is 21."),
    choice(FRACTIONS, -0.5, r"What is $\frac{1}{2} + \frac{1}{3}$?",
           [r"$\frac{2}{5}$", r"$\frac{1}{6}$", r"$\frac{5}{6}$", r"$\frac{1}{5}$"], 2,
           r"Write both in sixths: $\frac{3}{6} + \frac{2}{6}$."),
    claim(FRACTIONS, -0.4, r"$\frac{5}{8}$ is greater than $\frac{2}{3}$.", False,
          r"In twenty-fourths they are $\frac{15}{24}$ and $\frac{16}{24}$."),
    typed(FRACTIONS, 0.3, r"How many $\frac{3}{4}$-litre bottles can you fill from 6 litres of juice?",
          ["8", "8 bottles"], ["4.5", "4"], r"Divide: $6 \div \frac{3}{4} = 6 \times \frac{4}{3} = 8$."),
    choice(FRACTIONS, 0.8, r"What is $2\frac{1}{4} - \frac{2}{3}$?",
           [r"$1\frac{7}{12}$", r"$2\frac{5}{12}$", r"$1\frac{5}{12}$", r"$1\frac{1}{2}$"], 0,
           r"In twelfths: $\frac{27}{12} - \frac{8}{12} = \frac{19}{12}$."),
    typed(PERCENTAGES, -1.7, "What is 10% of 350?", ["35"], ["3.5", "340"], "10% is one tenth, so divide by 10."),
    choice(PERCENTAGES, -0.9, "What is 0.07 as a percentage?", ["0.07%", "0.7%", "70%", "7%"], 3,
           "0.07 is seven hundredths, and per cent means hundredths."),
    choice(PERCENTAGES, -0.3, "A jacket costs £60. In a sale it is 15% off. What is the sale price?",
           ["£9", "£45", "£51", "£69"], 2, "15% of £60 is £9. Take that from £60."),
    typed(PERCENTAGES, 0.2, "A club grows from 40 members to 50. By what percentage has it grown?",
          ["25", "25%", "25 per cent"], ["10", "20"], "Compare the rise with the start: 10 out of 40 is 25%."),
    claim(PERCENTAGES, 0.5, "If a price rises by 20% and then falls by 20%, it ends where it started.", False,
          "Try £100. It rises to £120, and 20% of that is £24, so it falls to £96."),
    choice(PERCENTAGES, 1.2, "After a 20% discount, a bicycle costs £240. What did it cost before?",
           ["£288", "£300", "£260", "£192"], 1, "£240 is 80% of the old price, so 10% is £30 and 100% is £300."),
    choice(NEGATIVES, -2.0, "Which temperature is the coldest?", ["−2 °C", "0 °C", "−9 °C", "5 °C"], 2,
           "The further a number is below zero, the lower it is."),
    typed(NEGATIVES, -1.3, "What is $-7 + 12$?", ["5", "+5"], ["-5", "-19"], "Start at −7, and go 12 steps up."),
    typed(NEGATIVES, -0.6, "What is $4 - (-9)$?", ["13", "+13"], ["-5", "5"],
          "Taking away −9 is the same as adding 9."),
    claim(NEGATIVES, -0.7, "The product of three negative numbers is always negative.", True,
          "Two of them make a positive number, and the third makes it negative again."),
    choice(NEGATIVES, 0.1, r"What is $5 - 3 \times (-2)$?", ["−4", "−1", "4", "11"], 3,
           r"Multiply first: $3 \times (-2) = -6$. Then $5 - (-6) = 11$."),
    choice(NEGATIVES, 0.7, "What is $(-3)^2 - 2^3$?", ["1", "−17", "3", "−12"], 0, "$(-3)^2 = 9$ and $2^3 = 8$."),
    choice(EXPRESSIONS, -1.5, "Simplify $5a + 2b - 3a$.", ["$4ab$", "$2a + 2b$", "$8a + 2b$", "$2a - 2b$"], 1,
           "Only like terms combine: $5a - 3a = 2a$."),
    typed(EXPRESSIONS, -1.0, "What is the value of $3n + 4$ when $n = 5$?", ["19"], ["39", "12"],
          r"$3n$ means $3 \times n$, so this is $15 + 4$."),
    choice(EXPRESSIONS, -0.4, "Expand $4(x - 3)$.", ["$4x - 3$", "$4x - 7$", "$4x + 12$", "$4x - 12$"], 3,
           "Multiply both terms in the bracket by 4."),
    claim(EXPRESSIONS, -0.1, "$2x^2$ means the same as $(2x)^2$.", False,
          "In $2x^2$ only the $x$ is squared, but $(2x)^2 = 4x^2$."),
    choice(EXPRESSIONS, 0.4, "Factorise $12x + 18$ **fully**.",
           ["$6(2x + 3)$", "$2(6x + 9)$", "$3(4x + 6)$", "$6(2x + 18)$"], 0,
           "Take out the highest common factor of 12 and 18, which is 6."),
    choice(EXPRESSIONS, 1.1, "Simplify $3(x + 2) - 2(x - 4)$.", ["$x - 2$", "$5x + 14$", "$x + 14$", "$x + 6$"], 2,
           r"Mind the signs: $-2 \times (-4) = 8$, so this is $3x + 6 - 2x + 8$."),
    typed(EQUATIONS, -1.6, "Solve $x + 9 = 23$.", ["14", "x = 14"], ["32", "16"], "Take 9 from both sides."),
    typed(EQUATIONS, -0.8, "Solve $3x - 5 = 16$.", ["7", "x = 7"], ["21", "11"],
          "Add 5 to both sides, and then divide by 3."),
    choice(EQUATIONS, -0.2,
           "A taxi charges £3, plus £2 for each mile. A ride costs £17. Which equation gives its length, $m$ miles?",
           ["$3m + 2 = 17$", "$2m + 3 = 17$", "$5m = 17$", "$2(m + 3) = 17$"], 1,
           "The £2 is paid $m$ times, and the £3 only once."),
    claim(EQUATIONS, -0.3, "$x = -2$ is a solution of $5 - 3x = 11$.", True, r"Put it in: $5 - 3 \times (-2) = 11$."),
    typed(EQUATIONS, 0.5, "Solve $7x - 4 = 3x + 20$.", ["6", "x = 6"], ["4", "2.4"],
          "Take $3x$ from both sides and add 4, to get $4x = 24$."),
    typed(EQUATIONS, 1.0, r"Solve $\frac{2x + 1}{3} = 4$.", ["5.5", "11/2", "5 1/2", "x = 5.5", "x = 11/2"],
          ["4.5", "6.5"], "Multiply both sides by 3, to get $2x + 1 = 12$."),
]

ANGLES_CHECK = [
    typed(ANGLES, -1.2, "Two angles make a straight line. One is 115°. How many degrees is the other?",
          ["65", "65°"], ["75", "245"], "Angles on a straight line add up to 180°."),
    choice(ANGLES, -0.8, "What kind of angle is 200°?", ["Acute", "Right", "Obtuse", "Reflex"], 3,
           "A reflex angle is more than 180°."),
    claim(ANGLES, -0.5, "A triangle can have two obtuse angles.", False,
          "Two obtuse angles already add up to more than 180°."),
    typed(ANGLES, 0.0, "The angle between the equal sides of an isosceles triangle is 40°. What is each other angle?",
          ["70", "70°"], ["140", "40"], "The two equal angles share the 140° that is left."),
    choice(ANGLES, 0.5, "What do the interior angles of a hexagon add up to?", ["360°", "540°", "720°", "1080°"], 2,
           "A hexagon splits into four triangles."),
    typed(ANGLES, 1.0, "Each exterior angle of a regular polygon is 40°. How many sides does it have?",
          ["9", "9 sides"], ["4.5", "8"], "The exterior angles of any polygon add up to 360°."),
]
# fmt: on
