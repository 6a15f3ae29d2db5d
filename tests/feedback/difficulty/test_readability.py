import numpy as np
import pytest

from feedback.difficulty import MEASURES, Model
from feedback.difficulty.readability import measure

PLAIN = "The cat sat on the wall. It was a warm day. We gave it some milk. Then it went home to sleep."
DENSE = (
    "Notwithstanding considerable heterogeneity among lineages, oxidative phosphorylation constitutes the predominant "
    "mechanism whereby eukaryotic organisms replenish adenosine triphosphate under aerobic conditions."
)


def wording(text, language="en"):
    return Model.untrained(0).wording(np.array(measure(text, language)))[0]


@pytest.mark.parametrize(
    ("language", "plain", "dense"),
    [
        ("en", PLAIN, DENSE),
        (
            "hu",
            "A macska az ágyon van. Ma szép nap van. Adunk neki tejet. Aztán haza megy.",
            "Az oxidatív foszforiláció az eukarióta szervezetek adenozin-trifoszfát-termelésének meghatározó, "
            "mitokondriumokhoz kötött mechanizmusa aerob körülmények között.",
        ),
        (
            "zh",
            "我有一只猫。它很小。我很爱它。",
            "尽管不同谱系之间存在相当大的差异，氧化磷酸化仍然是真核生物在有氧条件下补充能量的主要机制。",
        ),
        ("sw", "Paka yuko hapa. Leo ni joto.", "Paka yuko hapa na leo ni joto kwa hiyo tunampa maziwa kisha anaenda."),
    ],
)
def test_plain_wording_measures_easier_than_dense_wording(language, plain, dense):
    assert wording(plain, language) < wording(dense, language) - 0.1


def test_words_are_rare_or_common_in_the_language_given():
    assert measure(PLAIN, "en-GB")[0] < 0 < measure(PLAIN, "hu")[0]


def test_headings_hardly_make_a_text_easier():
    body = " ".join([DENSE] * 5)
    assert measure(f"Cells\n\nEnergy\n\nSummary\n\n{body}")[1] == pytest.approx(measure(body)[1], abs=0.3)


@pytest.mark.parametrize("text", ["", " \n", "12 + 30 = 42"])
def test_a_text_without_words_is_ordinary(text):
    assert measure(text) == [0] * len(MEASURES)
