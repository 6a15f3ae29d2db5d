"""What documents are about: latent Dirichlet allocation on lemmas. It knows no Django.

    model, mixtures = training.fit(texts, "en")      # in a worker
    stored = model.to_bytes()
    model = TopicModel.from_bytes(stored)            # anywhere
    mixtures = inference.infer(model, new_texts)     # in a worker

What is exported here needs NumPy only, so pages may import it. `lemmas`, `training` and `inference` are slow to import.
"""

from feedback.topics.languages import LANGUAGES, language_code
from feedback.topics.model import Floats, TopicError, TopicModel, match_topics

__all__ = ["LANGUAGES", "Floats", "TopicError", "TopicModel", "language_code", "match_topics"]
