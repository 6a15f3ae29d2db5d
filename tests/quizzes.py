"""Small quizzes and simulated results for tests. In every question the first option is the right one."""

import pickle
from unittest import mock

import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils.html import strip_tags

from assessment.drafts import Draft
from assessment.importing.points_table import read_points_table
from assessment.queries.sheets import sheet_of
from assessment.question_types.choice import single_key
from assessment.question_types.typed import typed_key
from assessment.routing.training import train_all
from assessment.services.attempts import record_answer, save_answers, start_attempt, submit
from assessment.services.questions import create_question
from assessment.services.quizzes import add_questions, create_quiz
from assessment.services.uploads import import_table
from eduadapt.courses.models import Assignment
from eduadapt.jobs.running import run_waiting_jobs

RIGHT, WRONG = 0, 1
# What the settings page sends for a new quiz, but for its bands.
SETTINGS = {"title": "Renamed", "purpose": "check", "mode": "adaptive", "agreement_percent": 90, "unit": "points"}
SETTINGS |= {"attempts_allowed": 1, "counted": "last", "shows_answers": "on", "allows_exact": "on"}
SETTINGS |= {"plays_allowed": 2, "skips_allowed": 2, "check_percent": 0, "trial_percent": 50}
_trained = {}


def choice(number, **fields):
    """Later questions are harder in `simulated_points`, and the halves have different topics."""
    defaults = {
        "name": f"Q{number}",
        "kind": "choice",
        "stem": f"Stem number {number}?",
        "content": {"options": [f"first {number}", f"second {number}"], "shuffle": True},
        "key": single_key(RIGHT, 2),
        "feedback": f"Secret feedback {number}",
        "topics": ["Odd" if number % 2 else "Even"],
    }
    return Draft(**defaults | fields)


def make_quiz(course, length=4, *, assigned=True, title="Check-up", **options):
    quiz = create_quiz(course, title=title, **options)
    add_questions(quiz, [create_question(course, choice(number)) for number in range(1, length + 1)])
    if assigned:
        Assignment.objects.create(activity=quiz.activity)
    return quiz


def simulated_points(students, length, seed=0):
    chance = np.random.default_rng(seed)
    logits = 2 * (chance.normal(size=(students, 1)) - np.linspace(-1.8, 1, length))
    return (chance.random((students, length)) < 1 / (1 + np.exp(-logits))).astype(int)


def results_csv(points, prefix="past"):
    header = ",".join(["student", *(f"Q{number + 1}" for number in range(len(points[0])))])
    return "\n".join([header, *(",".join([f"{prefix}{at}", *map(str, row)]) for at, row in enumerate(points))])


def upload(quiz, text, **options):
    return import_table(quiz, read_points_table(text.encode(), "results.csv"), user_id=None, **options)


def learn(*quizzes):
    run_waiting_jobs()
    for quiz in quizzes:
        quiz.refresh_from_db()


def _train_once(pilot, scale, agreement, progress, **options):
    """Training is deterministic, and a hundred tests start from the same pilot."""
    inputs = pickle.dumps((pilot, scale, agreement, options))
    if inputs not in _trained:
        _trained[inputs] = train_all(pilot, scale, agreement, progress, **options)
    return _trained[inputs]


def make_adaptive_quiz(course, length=14, **options):
    quiz = make_quiz(course, length, **options)
    upload(quiz, results_csv(simulated_points(60, length)))
    with mock.patch("assessment.tasks.learning.train_all", _train_once):
        learn(quiz)
    return quiz


def start(quiz, user, seed=0):
    return start_attempt(quiz, user.learner.enrolments.get(course=quiz.activity.course), seed=seed)


def save(attempt, responses):
    """Give answers, by the question's index, in a full test."""
    items = sheet_of(attempt.version_id).askable
    return save_answers(attempt, {items[index].question_id: response for index, response in responses.items()})


def answer_all(attempt, knows=lambda index: True):
    if attempt.is_navigable:
        return submit(save(attempt, {index: RIGHT if knows(index) else WRONG for index in attempt.order}))
    while attempt.current is not None:
        response = RIGHT if knows(attempt.current) else WRONG
        attempt = record_answer(attempt, position=attempt.steps, response=response)
    return attempt


def sit(quiz, user, knows=lambda index: True, seed=0):
    return answer_all(start(quiz, user, seed), knows)


def make_essay_quiz(course, **options):
    """A typed question for 1 point, then an essay for 4."""
    quiz = create_quiz(course, title="Writing", **options)
    rubric = [{"criterion": "Argument", "points": 3}, {"criterion": "Spelling", "points": 1}]
    drafts = [
        Draft("Capital", 1, "typed", "The capital of Peru?", {}, typed_key(["Lima"])),
        Draft("Essay", 4, "essay", "Why do cities grow?", {}, {"rubric": rubric, "notes": "Secret notes"}),
    ]
    add_questions(quiz, [create_question(course, draft) for draft in drafts])
    Assignment.objects.create(activity=quiz.activity)
    return quiz


def write_essay(quiz, user, capital="Lima", essay="People follow work."):
    return submit(save(start(quiz, user), {0: capital, 1: essay}))


def url(name, *things):
    return reverse(f"assessment:{name}", args=[getattr(thing, "pk", thing) for thing in things])


def text_of(response):
    assert response.status_code == 200
    return " ".join(strip_tags(response.content.decode()).split())


def send_file(client, quiz, content, name="results.csv"):
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    return client.post(url("upload", quiz), {"file": file}, follow=True)
