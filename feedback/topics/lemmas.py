"""Words to their dictionary forms, and which of those can tell what a text is about."""

import unicodedata
from collections import Counter
from functools import lru_cache

import regex
import simplemma
from wordfreq import zipf_frequency

# Marks are the vowels of Hindi, which the standard library's \w would cut a word at.
WORD = regex.compile(r"\p{L}[\p{L}\p{M}\u200c]*(?:'[\p{L}\p{M}]+)*")
ADDRESS = regex.compile(r"(?:https?://|www\.)\S+")
# On the Zipf scale 5.6 is one word in 2,500: "because" lies above it, and "water" below.
COMMON = 5.6
SHORTEST, LONGEST = 3, 40
WORDFREQ_CODES = {"hbs": "sh", "tl": "fil"}


def words(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).replace("\N{SOFT HYPHEN}", "").replace("’", "'")
    return list(WORD.findall(ADDRESS.sub(" ", text)))


@lru_cache(maxsize=300_000)
def lemma(word: str, language: str) -> str:
    """One word's dictionary form, in lower case. `language` is a key of LANGUAGES."""
    return simplemma.lemmatize(word, language).lower().removesuffix("'s")


def lemmas(text: str, language: str) -> list[str]:
    """Every word of a text as its lemma, in order, common words included."""
    return [lemma(word, language) for word in words(text)]


def zipf(word: str, language: str) -> float:
    """How common a word is in the language at large: 7 for "the", 3 for one in a million, 0 if unknown."""
    return zipf_frequency(word, WORDFREQ_CODES.get(language, language))


@lru_cache(maxsize=300_000)
def _term(word: str, language: str) -> str | None:
    if not SHORTEST <= len(word) <= LONGEST or zipf(word, language) >= COMMON:
        return None
    term = lemma(word, language)
    return term if zipf(term, language) < COMMON else None


def count_terms(text: str, language: str) -> Counter[str]:
    """The lemmas of a text, less the language's most common words."""
    terms: Counter[str] = Counter()
    for word, count in Counter(words(text)).items():
        if term := _term(word, language):
            terms[term] += count
    return terms
