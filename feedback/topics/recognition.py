"""Which language some texts are in, by their share of its most common words."""

from collections.abc import Iterable
from functools import cache
from itertools import chain, islice

import wordfreq

from feedback.topics.languages import LANGUAGES
from feedback.topics.lemmas import WORDFREQ_CODES, words

COMMON_WORDS, SAMPLE_CHARACTERS, FEWEST_WORDS = 100, 2000, 10
# Those words are a fifth to a half of prose in their own language, and a few per cent in another.
FOREIGN, NATIVE = 0.12, 0.15


def language_of(texts: Iterable[str], assumed: str) -> str:
    """`assumed`, unless the texts are clearly not in it, and clearly in another."""
    # The letters of algebra are common words in some languages.
    sample = [word for text in texts for word in words(text[:SAMPLE_CHARACTERS].casefold()) if len(word) > 1]

    def share(language: str) -> float:
        return sum(map(_common_words(language).__contains__, sample)) / len(sample)

    if len(sample) < FEWEST_WORDS or share(assumed) > FOREIGN:
        return assumed
    best = max(LANGUAGES, key=share)
    return best if share(best) > NATIVE else assumed


@cache
def _common_words(language: str) -> frozenset[str]:
    # `top_n_list` would keep every language's whole list in memory.
    bands = wordfreq.read_cBpack(wordfreq.available_languages("small")[WORDFREQ_CODES.get(language, language)])
    return frozenset(islice(chain.from_iterable(bands), COMMON_WORDS))
