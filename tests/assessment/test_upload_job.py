import pytest
from django.utils import timezone

from assessment.models import Attempt, Question, Upload
from assessment.queries.uploads import SAVE_UPLOAD
from assessment.services import uploads
from assessment.services.questions import create_question
from assessment.services.quizzes import add_questions, create_quiz
from eduadapt.accounts.models import Learner
from eduadapt.jobs import leases
from eduadapt.jobs.models import Job
from eduadapt.jobs.running import run_job
from tests.quizzes import choice, results_csv, send_file, simulated_points, text_of, url
from tests.uploads import save

POINTS = simulated_points(12, 3)


class Killed(BaseException):
    """Like a kill, it passes every handler of errors."""


@pytest.fixture
def quiz(course, monkeypatch):
    monkeypatch.setattr(uploads, "BATCH", 5)
    return create_quiz(course, title="From a table")


def work():
    run_job(Job.objects.get(kind=SAVE_UPLOAD, state="waiting").pk, ["seat"])


def before_call(monkeypatch, name, number, action):
    real, calls = getattr(uploads, name), []

    def interrupted(*args, **kwargs):
        calls.append(name)
        if len(calls) == number:
            action()
        return real(*args, **kwargs)

    monkeypatch.setattr(uploads, name, interrupted)


def kill():
    raise Killed


def test_a_large_file_is_saved_once_by_the_worker_while_the_page_shows_progress(as_teacher, quiz):
    preview = send_file(as_teacher, quiz, results_csv(POINTS))
    save(as_teacher, preview)
    waiting = save(as_teacher, preview)
    assert "Waiting to start" in text_of(waiting)
    assert "Waiting to start" in text_of(as_teacher.get(url("upload", quiz)))
    assert (Upload.objects.count(), Attempt.objects.count()) == (1, 0)
    work()
    done = as_teacher.get(waiting.request["PATH_INFO"], follow=True)
    assert "The results of 12 students are saved" in text_of(done)
    assert done.request["PATH_INFO"] == url("model", quiz)
    assert "is here already" in text_of(save(as_teacher, send_file(as_teacher, quiz, results_csv(POINTS))))


@pytest.mark.parametrize(("step", "call"), [("_store_batch", 2), ("record_results", 1)])
def test_a_killed_worker_shows_nothing_and_its_successor_saves_everything(as_teacher, quiz, monkeypatch, step, call):
    save(as_teacher, send_file(as_teacher, quiz, results_csv(POINTS)))
    before_call(monkeypatch, step, call, kill)
    with pytest.raises(Killed):
        work()
    assert Attempt.objects.exists()
    assert not Attempt.objects.standing().exists()
    assert not Question.objects.exists()

    leases.try_again(Job.objects.get(kind=SAVE_UPLOAD), delay=0)
    work()
    quiz.refresh_from_db()
    saved = Attempt.objects.standing().filter(version=quiz.version_id)
    assert sorted(saved.values_list("points", flat=True)) == sorted(POINTS.tolist())
    assert (Attempt.objects.count(), Learner.objects.filter(user=None).count(), Question.objects.count()) == (12, 12, 3)


def test_what_a_job_that_was_given_up_left_goes_with_the_next_upload(as_teacher, quiz, monkeypatch):
    save(as_teacher, send_file(as_teacher, quiz, results_csv(POINTS, "lost")))
    before_call(monkeypatch, "_store_batch", 2, kill)
    with pytest.raises(Killed):
        work()
    Job.objects.update(state="failed", finished_at=timezone.now())
    save(as_teacher, send_file(as_teacher, quiz, results_csv(POINTS[:2])))
    assert (Upload.objects.count(), Attempt.objects.count(), Learner.objects.filter(user=None).count()) == (1, 2, 2)


@pytest.mark.parametrize("is_under_way", [False, True])
def test_a_quiz_that_changes_meanwhile_gets_nothing_and_the_page_says_why(
    as_teacher, course, quiz, monkeypatch, is_under_way
):
    def change():
        add_questions(type(quiz).objects.get(), [create_question(course, choice(1))])

    waiting = save(as_teacher, send_file(as_teacher, quiz, results_csv(POINTS)))
    before_call(monkeypatch, "_store_batch", 2, change) if is_under_way else change()
    work()
    assert "changed meanwhile" in text_of(as_teacher.get(waiting.request["PATH_INFO"]))
    assert (Attempt.objects.count(), Learner.objects.filter(user=None).count(), Question.objects.count()) == (0, 0, 1)
