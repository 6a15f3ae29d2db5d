"""The questions of the demo's homework and tests, which differ only in their numbers."""

from collections.abc import Callable
from random import Random

from assessment.demo.papers import number
from assessment.demo.questions import EQUATIONS, EXPRESSIONS, FRACTIONS, NEGATIVES, PERCENTAGES, Written, choice

# Each takes a difficulty and three different numbers from 2 to 9, smallest first.
Drill = Callable[[float, int, int, int], Written]


def fraction_of(difficulty: float, a: int, b: int, c: int) -> Written:
    stem, feedback = rf"What is $\frac{{{a}}}{{{c}}}$ of {b * c}?", f"Divide by {c}, then multiply by {a}."
    return number(FRACTIONS, difficulty, stem, a * b, [str(b), str(a * b * c)], feedback)


def price_cut(difficulty: float, a: int, b: int, c: int) -> Written:
    price, percent, cut = 20 * c, 5 * a, a * c
    stem = f"A coat costs £{price}. In a sale it is {percent}% off. How many pounds is it then?"
    mistakes = [str(cut), str(price + cut)]
    return number(PERCENTAGES, difficulty, stem, price - cut, mistakes, f"{percent}% of £{price} is £{cut}.")


def two_signs(difficulty: float, a: int, b: int, c: int) -> Written:
    stem, feedback = rf"What is ${a} - {b} \times (-{c})$?", f"Multiply first. Taking away −{b * c} adds {b * c}."
    return number(NEGATIVES, difficulty, stem, a + b * c, [str(a - b * c), str((b - a) * c)], feedback)


def brackets(difficulty: float, a: int, b: int, c: int) -> Written:
    options = [f"${a * b}x - {c}$", f"${a * b}x + {a * c}$", f"${b}x - {a * c}$"]
    options.insert(c % 4, f"${a * b}x - {a * c}$")
    stem, feedback = f"Expand ${a}({b}x - {c})$.", f"Multiply both terms in the bracket by {a}."
    return choice(EXPRESSIONS, difficulty, stem, options, c % 4, feedback)


def two_steps(difficulty: float, a: int, b: int, c: int) -> Written:
    stem, feedback = f"Solve ${a}x + {c} = {a * b + c}$. What is $x$?", f"Take away {c}, then divide by {a}."
    return number(EQUATIONS, difficulty, stem, b, [str(a * b), str(a * b - a + 2 * c)], feedback)


DRILLS: dict[str, Drill] = {
    FRACTIONS: fraction_of,
    PERCENTAGES: price_cut,
    NEGATIVES: two_signs,
    EXPRESSIONS: brackets,
    EQUATIONS: two_steps,
}


def drills(title: str, topics: list[str], *, difficulty: float) -> list[Written]:
    """A question for each of `topics`, the same whenever the title is."""
    chance = Random(title)
    written: dict[str, Written] = {}
    while len(written) < len(topics):
        question = DRILLS[topics[len(written)]](chance.gauss(difficulty, 0.5), *sorted(chance.sample(range(2, 10), 3)))
        written.setdefault(question.stem, question)
    return list(written.values())
