"""How many topics there are, and a first guess at them. LDA only refines its start, so this decides its quality."""

import warnings

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, vstack
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.utils import gen_batches
from sklearn.utils.extmath import randomized_svd

from feedback.topics.corpus import tf_idf

MOST_CHOSEN = 60
CLIFF = 1.4
NEIGHBOURS, OWN_SHARE = 10, 0.3
BATCH = 50


def first_mixtures(weights: csr_array, topics: int | None, most: int, seed: int) -> NDArray[np.float64]:
    """(documents, topics), from NMF. There are `topics`, or else up to `most`. Every document must have a term."""
    unit = tf_idf(weights)
    # Without this, a large subject is split before a small one is found (Xu, Liu and Gong, 2003).
    balanced = diags_array((unit @ unit.sum(axis=0)) ** -0.5) @ unit
    axes, values, _ = randomized_svd(balanced, (topics or most) + 1, n_iter=10, random_state=seed)
    strengths = values[values > 1e-6] ** 2
    count = min(topics or _above_noise(strengths, most), len(strengths))

    # A start need not converge. After an exact fit, NMF takes the root of a rounding error, which we never read.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), np.errstate(invalid="ignore"):
        # Clustering is cheap enough to try many times, which saves NMF from most poor local optima.
        places = normalize(axes[:, :count] * values[:count])
        groups = np.eye(count)[KMeans(count, n_init=20, random_state=seed).fit_predict(places)] + 0.01
        centres = np.ascontiguousarray(normalize(groups.T @ balanced))
        factors = NMF(count, init="custom", tol=1e-3, max_iter=60)
        loads = factors.fit_transform(balanced, W=np.ascontiguousarray(groups * (balanced @ centres.T)), H=centres)
    return _smoothed(normalize(loads * np.linalg.norm(factors.components_, axis=1) + 1e-9, "l1"), balanced)


def _smoothed(mixtures: NDArray[np.float64], rows: csr_array) -> NDArray[np.float64]:
    """Each mixture blended with its neighbours'. LDA seldom moves a document out of the topic that it starts in."""
    neighbours = min(NEIGHBOURS, len(mixtures) // 4)
    if not neighbours:
        return mixtures
    columns, blocks = rows.T.tocsr(), []
    for batch in gen_batches(len(mixtures), BATCH):
        likeness = (rows[batch] @ columns).toarray()
        np.fill_diagonal(likeness[:, batch], 0)
        np.put_along_axis(likeness, np.argpartition(likeness, -neighbours)[:, :-neighbours], 0, axis=1)
        blocks.append(csr_array(likeness))
    nearest = vstack(blocks)
    shares, blended = normalize(nearest + nearest.T, "l1"), mixtures
    # The second round reaches the neighbours' neighbours.
    for _ in range(2):
        blended = OWN_SHARE * mixtures + (1 - OWN_SHARE) * (shares @ blended)
    return np.asarray(normalize(blended, "l1"))


def most_topics(documents: int) -> int:
    """As many as a library of this size can fill, and a teacher can name: 3 for 3, 9 for 100, 54 for 20,000."""
    return min(round(2 * documents ** (1 / 3)), documents, MOST_CHOSEN)


def _above_noise(strengths: NDArray[np.float64], most: int) -> int:
    """Distinct subjects each give a strong axis, and then comes a drop to a level floor. Without one, `most`."""
    # The first axis is only what all documents share, so a drop nearly always follows it.
    above, below = strengths[1:-1], strengths[2:]
    drops = np.where(above / below >= np.maximum(CLIFF, below / strengths[-1]), above / below, 0)
    return int(drops.argmax()) + 2 if drops.any() else most
