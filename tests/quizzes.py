"""Small quizzes and simulated results for tests. In every question the first option is the right one."""

import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils.html import strip_tags

from assessment.importing.points_table import read_points_table
from assessment.services.attempts import record_answer, start_attempt
from assessment.services.questions import Draft, create_question
from assessment.services.quizzes import add_questions, create_quiz
from assessment.services.uploads import import_table
from eduadapt.courses.models import Assignment
from eduadapt.jobs.running import run_waiting_jobs

RIGHT, WRONG = 0, 1


def choice(number, **fields):
    """Later questions are harder in `simulated_points`, and the halves have different topics."""
    defaults = {
        "name": f"Q{number}",
        "kind": "choice",
        "stem": f"Stem number {number}?",
        "content": {"options": [f"first {number}", f"second {number}"]},
        "key": {"right": RIGHT},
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


def make_adaptive_quiz(course, length=14, **options):
    quiz = make_quiz(course, length, **options)
    upload(quiz, results_csv(simulated_points(60, length)))
    learn(quiz)
    return quiz


def start(quiz, user):
    return start_attempt(quiz, user.learner.enrolments.get(course=quiz.activity.course))


def answer_all(attempt, knows=lambda index: True):
    while attempt.current is not None:
        response = RIGHT if knows(attempt.current) else WRONG
        attempt = record_answer(attempt, position=len(attempt.asked), response=response)
    return attempt


def sit(quiz, user, knows=lambda index: True):
    return answer_all(start(quiz, user), knows)


def url(name, *things):
    return reverse(f"assessment:{name}", args=[getattr(thing, "pk", thing) for thing in things])


def text_of(response):
    assert response.status_code == 200
    return " ".join(strip_tags(response.content.decode()).split())


def send_file(client, quiz, content, name="results.csv"):
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    return client.post(url("upload", quiz), {"file": file}, follow=True)
