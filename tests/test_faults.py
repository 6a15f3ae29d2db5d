"""The short form of `python -m benchmarks.faults`. The full disk is in tests/browser/test_full_disk.py."""

from contextlib import contextmanager

import pytest

from benchmarks.faults.disks import private_folder
from benchmarks.faults.drills import drill_on_a_new_site
from tests.processes import skipped_if_not_installed


@contextmanager
def after_the_kills(*, scaled_out):
    with (
        skipped_if_not_installed(),
        private_folder(as_small_disk=False) as folder,
        drill_on_a_new_site(folder, scaled_out=scaled_out, students=12, is_short=True) as drill,
    ):
        drill.run(drill.kills())
        yield drill


@pytest.fixture(scope="module")
def embedded():
    with after_the_kills(scaled_out=False) as drill:
        yield drill


def test_kills_lose_nothing_on_postgresql_and_redis():
    with after_the_kills(scaled_out=True) as drill:
        assert drill.problems() == []


def test_kills_lose_nothing_on_the_embedded_default(embedded):
    assert embedded.problems() == []


FIRST_RESPONSE = "id = (SELECT min(id) FROM assessment_response)"
DAMAGE = {
    "a lost answer": (f"DELETE FROM assessment_response WHERE {FIRST_RESPONSE}", "not stored"),
    "a changed answer": (f"UPDATE assessment_response SET data = '7' WHERE {FIRST_RESPONSE}", "not stored"),
    "a doubled answer": (
        "INSERT INTO assessment_response (attempt_id, position, question_id, status, data, seconds, submitted_at) "
        f"SELECT attempt_id, 99, question_id, status, data, 0, 0 FROM assessment_response WHERE {FIRST_RESPONSE}",
        "more often",
    ),
    "an autosave never sent": (
        "UPDATE assessment_attempt SET given = '[7,7,7,7,7,7]', finished_at = NULL WHERE taken_as = 'pilot'",
        "more often",
    ),
    "a lost ending": ("UPDATE assessment_attempt SET finished_at = NULL", "Shown as finished"),
    "a lost result": ("DELETE FROM courses_result WHERE id = (SELECT min(id) FROM courses_result)", "one result"),
    "a doubled result": (
        "INSERT INTO courses_result (learner_id, activity_id, status, score, band, band_number, is_exact, confidence, "
        "known_at) SELECT learner_id, activity_id, status, score, band, band_number, is_exact, confidence, known_at "
        "FROM courses_result ORDER BY id DESC LIMIT 1",
        "one result",
    ),
    "a failed job": ("UPDATE jobs_job SET state = 'failed' WHERE state = 'done'", "A job is failed"),
    "a stuck job": ("UPDATE jobs_job SET state = 'running', subject = id, seat = id", "A job is running"),
}


@pytest.mark.parametrize(("damage", "complaint"), DAMAGE.values(), ids=DAMAGE)
def test_the_audit_notices(embedded, damage, complaint):
    embedded.database.run("BEGIN IMMEDIATE")
    try:
        embedded.database.run(damage)
        assert complaint in "\n".join(embedded.problems())
    finally:
        embedded.database.run("ROLLBACK")
