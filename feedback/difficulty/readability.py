"""How hard a text's wording is, whatever it is about."""

import math
import re
from collections import Counter
from functools import lru_cache

import numpy as np
import regex
import wordfreq
from langcodes import Language
from wordfreq.preprocess import preprocess_text

from feedback.difficulty.records import MEASURES

SAMPLE_CHARACTERS = 30_000
# On the Zipf scale, 5 is once in ten thousand words, which every reader knows, and 2 is once in ten million.
FAMILIAR, RAREST = 5.0, 2.0
WINDOW_WORDS = 50
ORDINARY_SENTENCE_WORDS, LONGEST_SENTENCE_WORDS = 18, 60
ORDINARY_VARIETY = 0.78
# Roughly the step in each measure from a newspaper to a textbook. The second and third are logarithms.
STEPS = np.array([0.15, 0.35, 0.1, 0.05])
FURTHEST_STEPS = 4
# A text of this many words is taken half at its word, and half as ordinary.
DOUBTFUL_WORDS = 10

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# Scripts that put no spaces between words have about two characters to a word.
_WORD = regex.compile(rf"[{_UNSPACED}]{{1,2}}|\p{{L}}[\p{{L}}\p{{M}}]*")
_SENTENCE_END = re.compile(r"[.!?…]+[\"'”’»)\]]*(?:\s|$)|[。！？।؟۔]|\n\s*\n")
_UNLISTED_LANGUAGES = {"zh", "ja", "ko"}  # their lists hold words that only a dictionary can cut out of a text


def measure(text: str, language: str = "en") -> list[float]:
    """A number for each of `MEASURES`, ready for JSON. Paragraphs are parted by empty lines.

    `language` is a code such as "de" or "pt-br". Words are compared with ordinary text in that language. Where
    wordfreq has no list for it, only the length of sentences and the variety of words count.
    """
    code = language.lower().replace("_", "-").split("-")[0]
    code = {"hbs": "sh", "tl": "fil"}.get(code, code)
    known = _word_list(code)
    sample = text[:SAMPLE_CHARACTERS]
    sample = preprocess_text(sample, Language.get(code)) if known else sample.casefold()
    sentences = [found for part in _SENTENCE_END.split(sample) if (found := _WORD.findall(part))]
    words = [word for sentence in sentences for word in sentence]
    if not words:
        return [0.0] * len(MEASURES)

    rarity = length = 0.0
    if known:
        rarities, ordinary_rarity, ordinary_length = known
        total = sum(count * rarities.get(word, FAMILIAR - RAREST) for word, count in Counter(words).items())
        rarity = total / len(words) - ordinary_rarity
        length = math.log(sum(map(len, words)) / len(words) / ordinary_length)
    # The sentence that an average word stands in, so that headings and abbreviations hardly count.
    sizes = np.array([len(sentence) for sentence in sentences])
    sentence = np.average(np.log(sizes.clip(max=LONGEST_SENTENCE_WORDS) / ORDINARY_SENTENCE_WORDS), weights=sizes)
    windows = [words[start : start + WINDOW_WORDS] for start in range(0, len(words) - WINDOW_WORDS + 1, 25)]
    variety = np.mean([len(set(window)) for window in windows]) / WINDOW_WORDS - ORDINARY_VARIETY if windows else 0

    steps = (np.array([rarity, sentence, length, variety]) / STEPS).clip(-FURTHEST_STEPS, FURTHEST_STEPS)
    return [round(float(step), 3) for step in steps * len(words) / (len(words) + DOUBTFUL_WORDS)]


@lru_cache(maxsize=4)
def _word_list(code: str) -> tuple[dict[str, float], float, float] | None:
    """Each word's rarity, then the mean rarity and length of the words in ordinary text."""
    if code in _UNLISTED_LANGUAGES or code not in wordfreq.available_languages():
        return None
    rarities: dict[str, float] = {}
    share = rarity = letters = 0.0
    for band, words in enumerate(wordfreq.get_frequency_list(code)):
        zipf, frequency = wordfreq.cB_to_zipf(-band), wordfreq.cB_to_freq(-band)
        if zipf < RAREST:
            break
        rarities.update(dict.fromkeys(words, max(FAMILIAR - zipf, 0)))
        share += frequency * len(words)
        rarity += frequency * len(words) * max(FAMILIAR - zipf, 0)
        letters += frequency * sum(map(len, words))
    return rarities, rarity + (1 - share) * (FAMILIAR - RAREST), letters / share
