"""Measure how often a term in a sentence is linked to the right concept.

python -m benchmarks.senses ONTOLOGY SENTENCES [--language CODE]

Both files are gzipped. SENTENCES has a line of JSON for each case, with a `term`, the `text` that it stands in, and the
`gold` address of its concept, which serves only to mark the answer.
"""

import argparse
import gzip
import json
from pathlib import Path
from time import process_time

import numpy as np

from feedback.ontologies.ontology import key_of
from feedback.ontologies.rdf import read_rdf
from feedback.ontologies.senses import Senses
from feedback.topics.lemmas import count_terms


def measure(ontology_file: Path, sentences: Path, language: str = "en") -> dict[str, float]:
    start = process_time()
    ontology = read_rdf(gzip.decompress(ontology_file.read_bytes()), language)
    senses = Senses(ontology, language)
    cases = list(map(json.loads, gzip.decompress(sentences.read_bytes()).splitlines()))
    right, by_chance = 0, 0.0
    for case in cases:
        if (name := senses.name(case["term"])) in senses.meanings:
            support = senses.support(count_terms(case["text"], language))
            [chosen] = senses.choose(name, support[None], np.ones((1, 1)))
            right += ontology.concepts[chosen].key == key_of(case["gold"])
            by_chance += 1 / len(senses.meanings[name])
    shares = {"right": right / len(cases), "by_chance": by_chance / len(cases)}
    return {"cases": len(cases), **shares, "cpu_seconds": process_time() - start}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ontology", type=Path)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--language", default="en")
    options = parser.parse_args()
    print(json.dumps(measure(options.ontology, options.sentences, options.language)))
