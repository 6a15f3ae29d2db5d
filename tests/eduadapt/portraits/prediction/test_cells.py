import pytest

from eduadapt.portraits.prediction import ColumnKind, OutcomeError, column_kind, error_rates, read_cell, read_outcome


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ([12, 14.5, None, "absent"], ColumnKind.NUMBERS),
        ([3, 5, 8, *["absent"] * 9], ColumnKind.NUMBERS),
        ([40 + 3 * at for at in range(20)], ColumnKind.NUMBERS),
        (["A", "a ", "B", 1], ColumnKind.CATEGORIES),
        (["x", None, None, "x"], ColumnKind.CATEGORIES),
        ([f"pupil {at}" for at in range(10)], ColumnKind.ID_LIKE),
        (list(range(1, 31)), ColumnKind.ID_LIKE),
        ([20_240_000 + 37 * at for at in range(30)], ColumnKind.ID_LIKE),
        (["Yes", "yes", "YES."], ColumnKind.CONSTANT),
        ([None, "NA", float("nan")], ColumnKind.CONSTANT),
    ],
)
def test_a_column_is_judged_by_its_cells(cells, kind):
    assert column_kind(cells) == kind


def test_cells_become_numbers_words_or_nothing():
    assert [read_cell(text) for text in ("7.5", "64 %", "absent", "N/A", "")] == [7.5, 64, "absent", None, None]


@pytest.mark.parametrize("cells", [("yes", "No"), ("PASS", "failed"), (1.0, 0.0), ("1", "0"), (True, "FALSE")])
def test_outcomes_are_read_however_they_are_typed(cells):
    assert read_outcome([*cells, None, "-"]) == [True, False, None, None]


def test_an_unclear_outcome_is_named_and_never_guessed():
    with pytest.raises(OutcomeError) as raised:
        read_outcome(["yes", "no", "withdrawn"])
    assert (raised.value.place, raised.value.cell) == (2, "withdrawn")


def test_error_rates_single_out_a_group_whose_failures_are_missed():
    students = [(0.9, False, "evening")] * 12 + [(0.2, False, "day")] * 12 + [(0.9, True, "evening")] * 9
    students += [(0.9, True, "day")] * 8 + [(0.1, True, "day"), (0.1, True, None), (None, None, "day")]
    day, evening = error_rates(*zip(*students, strict=True))
    assert (day.students, day.missed, day.false_alarms, day.missed_more, day.alarmed_more) == (21, 0, 1, False, False)
    assert (evening.failed, evening.missed, evening.missed_more) == (12, 12, True)
