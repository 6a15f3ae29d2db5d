"""Which columns a model may learn from."""

import numpy as np

from eduadapt.portraits.prediction.cells import ColumnKind, column_kind
from eduadapt.portraits.prediction.inputs import UNKNOWN, Encoding, Flags, Inputs, Matrix, Term, learn_terms
from eduadapt.portraits.prediction.options import FEWEST_OF_EACH, Why
from eduadapt.portraits.prediction.quality import auc, auc_range
from eduadapt.portraits.prediction.report import LeftOut, Ranked

# A column gives the outcome away if its own AUC is all but perfect, or is very high and surely above what a good
# earlier mark reaches. In a small class such a mark can seem very high by luck.
PERFECT = 0.997
VERY_HIGH = 0.98
GOOD_MARK = 0.95


def screen(inputs: Inputs, passed: Flags, *, keep_giveaways: bool) -> tuple[Encoding, list[LeftOut], list[Ranked]]:
    """The encoding of the usable columns, those left out, and the give-aways."""
    terms, left_out, giveaways = [], [], []
    for name in sorted(inputs.columns, key=str.casefold):
        cells = inputs.columns[name]
        if (kind := column_kind(cells)) in (ColumnKind.ID_LIKE, ColumnKind.CONSTANT):
            left_out.append(LeftOut(name, Why(kind.value)))
            continue
        own = learn_terms(name, cells, has_numbers=kind == ColumnKind.NUMBERS)
        if not own or not np.ptp(matrix := Encoding(own).encode_column(name, cells), axis=0).any():
            left_out.append(LeftOut(name, Why.CONSTANT))
            continue
        if found := _giveaway_auc(own, matrix, passed):
            giveaways.append(Ranked(name, found))
        if found and not keep_giveaways:
            left_out.append(LeftOut(name, Why.GIVEAWAY))
        else:
            terms += own
    return Encoding(terms), left_out, giveaways


def _giveaway_auc(terms: list[Term], matrix: Matrix, passed: Flags) -> float | None:
    """Judge a column's levels, where an empty cell may itself be telling, and then its filled cells alone."""
    is_level = np.array([term.level is not None for term in terms])
    levels = matrix[:, is_level] == 1
    _, groups = np.unique(levels @ np.arange(1, levels.shape[1] + 1), return_inverse=True)
    rates = (np.bincount(groups, passed) / np.bincount(groups))[groups]
    if is_level[0]:
        scores, filled = rates, (matrix[:, [term.level != UNKNOWN for term in terms]] == 1).any(axis=1)
    else:
        scores, filled = matrix[:, 0].astype(np.float64), ~levels.any(axis=1)
    views = [(rates, passed)]
    if filled.mean() >= 0.5 and min(passed[filled].sum(), (~passed[filled]).sum()) >= FEWEST_OF_EACH:
        views.append((scores[filled], passed[filled]))
    for values, outcomes in views:
        found = 0.5 + abs(auc(values, outcomes) - 0.5)
        if found >= PERFECT or (found >= VERY_HIGH and auc_range(found, outcomes)[0] >= GOOD_MARK):
            return found
    return None
