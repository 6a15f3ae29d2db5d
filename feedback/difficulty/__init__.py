"""How hard a learner will find a document. Nothing here knows Django.

Pages import from this package, which needs NumPy only:

    found = expect(model, documents, own_ratings)        # every document of a library, for one learner
    patterns = find_patterns(model, documents, own_ratings)

Workers and commands also import its heavy modules:

    readability.measure(text, language)                  # once for each document
    privacy.train_for_class(documents, ratings)          # the shared model
    network_training.train_networks(documents, ratings)  # only where the method is "network"; one for each learner
    comparison.compare(documents, ratings)               # for the model's page
"""

from feedback.difficulty.expectation import Expectation, expect
from feedback.difficulty.model import FEWEST_RATERS, METHODS, Model
from feedback.difficulty.network import Network
from feedback.difficulty.patterns import Pattern, find_patterns
from feedback.difficulty.records import MEASURES, Documents, Elsewhere, Ratings

__all__ = [
    "FEWEST_RATERS",
    "MEASURES",
    "METHODS",
    "Documents",
    "Elsewhere",
    "Expectation",
    "Model",
    "Network",
    "Pattern",
    "Ratings",
    "expect",
    "find_patterns",
]
