import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from eduadapt.jobs.models import Job
from eduadapt.tables import TableError
from sequences.queries.participants import participants_of
from sequences.score_files import ScoreFile
from sequences.services.allocating import hand_out
from sequences.services.analysing import ANALYSE
from tests.quizzes import text_of
from tests.studies import make_study, url


def read(text):
    file = ScoreFile(text.encode(), "scores.csv")
    column = file.likely_column("pretest")
    return [score.percent for score in file.scores(column, file.stated_maximum(column))]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Score /20\nAna,12.5\nBo,0\nCy,\n",
        "Autumn marks\n\nNAME;Class;Pre-test (out of 20);Post-test\nAna;8A;12,5;3\nBo;8A;0;4\nCy;8A;absent;5\n",
        "Name,Score\nOut of,20\nAna,12.5\nBo,0\nCy,-\nAverage,6.25\n",
        "Name,Score\nAna,62.5 %\nBo,0%\nCy,n/a\n",
    ],
)
def test_scores_read_alike_however_they_are_written_and_absent_is_not_zero(text):
    assert read(text) == [62.5, 0, None]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("Ana,21", "row 2: “21” is above the maximum of 20"),
        ("Ana,5\nBo,five", "row 3: “five” is not a number"),
        ("Ana,5\nBo,-1", "below zero"),
        ("Ana,5\nana,6", "Duplicate student"),
        ("Ana,good", "No column holds scores"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(rows, cause):
    with pytest.raises(TableError, match=cause):
        read(f"Name,Score /20\n{rows}\n")


def test_an_import_is_previewed_then_finishes_its_students_once(client, teacher, course, student, classmate):
    study = make_study(course)
    hand_out(study)
    client.force_login(teacher)
    file = SimpleUploadedFile("marks.csv", b"Username,Pretest,Posttest\nstudent,4,30\nclassmate,5,\nstranger,6,7\n")
    preview = client.post(url("upload_scores", study, "posttest"), {"file": file}).url
    assert "Import 1 score" not in text_of(client.get(preview))
    assert "above the maximum" in text_of(client.post(preview, {"column": 2, "out_of": 20}))
    text = text_of(client.get(preview, {"column": 2, "out_of": 40}))
    assert "Import 1 score" in text and "stranger Left out" in text and not study.scores.exists()
    for _ in range(2):
        client.post(preview, {"column": 2, "out_of": 40})
    assert [each.posttest for each in participants_of(study)] == [None, 75]
    assert study.scores.get().learner == study.activity.results.get().learner == student.learner
    assert Job.objects.filter(kind=ANALYSE).count() == 1
    client.post(url("upload_scores", study, "posttest"), {"withdraw": ""})
    assert [each.posttest for each in participants_of(study)] == [None, None]
    assert study.activity.results.latest("pk").status == "reopened"


def test_a_posttest_from_before_the_handouts_is_left_out(client, teacher, course, student):
    study = make_study(course)
    client.force_login(teacher)
    file = SimpleUploadedFile("marks.csv", b"Username,Score /10\nstudent,4\n")
    preview = client.post(url("upload_scores", study, "posttest"), {"file": file}).url
    assert "only for a student who holds a handout" in text_of(client.post(preview, {"column": 1, "out_of": 10}))
    assert not study.scores.exists()
