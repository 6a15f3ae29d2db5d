"""Compare what students were told with what the database holds. In SQL, so that no product code vouches for itself."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import groupby
from pathlib import Path
from typing import Any
from uuid import UUID

import psycopg

from benchmarks.site.students import Ledger

# An attempt, a question and the option chosen.
Choice = tuple[UUID, UUID, int]

RESPONSES = "SELECT attempt_id, question_id, CAST(data AS text) FROM assessment_response"
# A full test's answers are in the attempt until it is submitted.
AUTOSAVED = """
    SELECT attempt.id, item.question_id, item."index", CAST(attempt.given AS text)
    FROM assessment_attempt attempt JOIN assessment_quizitem item ON item.version_id = attempt.version_id
    WHERE attempt.taken_as = 'pilot' AND attempt.finished_at IS NULL
"""
FINISHED = """
    SELECT learner_id, quiz_id, score, band, is_exact, confidence FROM assessment_attempt
    WHERE finished_at IS NOT NULL AND upload_id IS NULL ORDER BY finished_at
"""
RESULTS = "SELECT learner_id, activity_id, score, band_number, is_exact, confidence FROM courses_result ORDER BY id"
# A periodic job, which has no subject, always has its next turn waiting.
UNFINISHED_JOBS = """
    SELECT id, kind, state FROM jobs_job
    WHERE state <> 'done' AND NOT (state = 'waiting' AND subject = '' AND tries = 0)
"""


class Database:
    """The database of the site that has this environment."""

    def __init__(self, env: dict[str, str]) -> None:
        self._env = env
        self._connection: sqlite3.Connection | psycopg.Connection | None = None

    def run(self, statement: str) -> list[Any]:
        if self._connection is None:
            if url := self._env.get("DATABASE_URL"):
                self._connection = psycopg.connect(url, autocommit=True)
            else:
                file = Path(self._env["EDUADAPT_HOME"], "eduadapt.sqlite3")
                self._connection = sqlite3.connect(file, timeout=60, isolation_level=None)
        cursor = self._connection.execute(statement)
        return cursor.fetchall() if cursor.description else []

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None


def problems(database: Database, ledger: Ledger, jobs: Collection[object]) -> list[str]:
    """`jobs` are the ids of those that must have finished by now."""
    return [*_answer_problems(database, ledger), *_result_problems(database, ledger), *_job_problems(database, jobs)]


def _id(value: object) -> UUID:
    return UUID(str(value))


def _acknowledged(ledger: Ledger) -> Counter[Choice]:
    final = [each for each in ledger.answers if each.is_final]
    standing = {(each.attempt, each.question): each for each in ledger.answers if not each.is_final}
    return Counter((_id(each.attempt), _id(each.question), each.option) for each in [*final, *standing.values()])


def _stored(database: Database) -> Counter[Choice]:
    rows = [(attempt, question, data and json.loads(data)) for attempt, question, data in database.run(RESPONSES)]
    rows += [(attempt, question, json.loads(given)[at]) for attempt, question, at, given in database.run(AUTOSAVED)]
    return Counter((_id(attempt), _id(question), option) for attempt, question, option in rows if option is not None)


def _answer_problems(database: Database, ledger: Ledger) -> list[str]:
    acknowledged, stored = _acknowledged(ledger), _stored(database)
    return [
        *(f"Acknowledged, but not stored: {choice}" for choice in acknowledged - stored),
        *(f"Stored more often than acknowledged: {choice}" for choice in stored - acknowledged),
    ]


def _histories(database: Database, statement: str) -> defaultdict[object, list[object]]:
    histories = defaultdict[object, list[object]](list)
    for learner, quiz, *outcome in database.run(statement):
        histories[learner, quiz].append(outcome)
    return histories


def _result_problems(database: Database, ledger: Ledger) -> list[str]:
    ended = {_id(row[0]) for row in database.run("SELECT id FROM assessment_attempt WHERE finished_at IS NOT NULL")}
    found = [f"Shown as finished, but is not: {each}" for each in ledger.finished_attempts if _id(each) not in ended]
    attempts, results = _histories(database, FINISHED), _histories(database, RESULTS)
    for key in {*attempts, *results}:
        # A second attempt with the very same outcome is not news, and adds no result.
        if results[key] != [outcome for outcome, _ in groupby(attempts[key])]:
            found.append(f"Not one result for each attempt: {results[key]} for {attempts[key]}")
    return found


def _job_problems(database: Database, jobs: Collection[object]) -> list[str]:
    unfinished = database.run(UNFINISHED_JOBS)
    return [f"A job is {state}: {kind}" for job, kind, state in unfinished if job in jobs or state == "failed"]
