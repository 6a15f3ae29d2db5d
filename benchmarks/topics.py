"""Time the topic model on simulated text, with lemmatising and the choice of the number of topics.

python -m benchmarks.topics [--documents N] [--words N] [--subjects N] [--background N]

Set OPENBLAS_NUM_THREADS=1, as the product does.
"""

import argparse
import json
from time import process_time

import numpy as np
from sklearn.metrics import normalized_mutual_info_score
from wordfreq import top_n_list

from benchmarks.measuring import peak_mb
from feedback.topics import TopicModel
from feedback.topics.inference import infer
from feedback.topics.training import fit

WORDS, OWN_WORDS = 150_000, 1_500


def simulate(documents: int, words: int, subjects: int) -> tuple[list[str], list[int]]:
    """Texts and their main subjects. English words fall by Zipf's law: 15% from one subject, and 5% from another."""
    random = np.random.default_rng(0)
    language = np.array(top_n_list("en", WORDS), dtype=object)
    own = [random.choice(language[500:30_000], OWN_WORDS, replace=False) for _ in range(subjects)]
    sizes = random.uniform(1, 4, subjects)
    mains = random.choice(subjects, documents, p=sizes / sizes.sum()).tolist()
    texts = []
    for main in mains:
        sources = ((language, 0.8), (own[main], 0.15), (own[random.integers(subjects)], 0.05))
        parts = [pool[(len(pool) ** random.random(int(words * share))).astype(int) - 1] for pool, share in sources]
        texts.append(" ".join(random.permutation(np.concatenate(parts))))
    return texts, mains


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("documents", 20_000), ("words", 800), ("subjects", 50), ("background", 0)):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    size = options.documents
    texts, subjects = simulate(size + options.background + 1, options.words, options.subjects)

    started = process_time()
    model, mixtures = fit(texts[:size], "en", background=texts[size:-1])
    trained = process_time()
    stored = model.to_bytes()
    saved = process_time()
    infer(TopicModel.from_bytes(stored), texts[-1:])
    figures = {
        "training, CPU s": round(trained - started, 1),
        "loading the model and placing a new document, CPU ms": round(1000 * (process_time() - saved)),
        "peak memory, MB": int(peak_mb()),
        "stored model, kB": len(stored) // 1024,
        "topics": model.topics,
        "normalised mutual information": round(normalized_mutual_info_score(subjects[:size], mixtures.argmax(1)), 3),
    }
    print(json.dumps(vars(options) | figures, indent=2))


if __name__ == "__main__":
    main()
