import csv
import io

import numpy as np
import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assessment.models import Attempt
from assessment.queries.report import Report
from assessment.services.attempts import record_answer
from assessment.services.questions import create_question
from assessment.services.quizzes import Bands, add_questions, set_bands
from eduadapt.accounts.models import Learner
from eduadapt.courses.models import Group, Result
from tests.cast import enrol
from tests.quizzes import SETTINGS, choice, learn, send_file, simulated_points, sit, start, text_of, upload, url

PASS_AT_ONE = Bands(["fail", "pass"], [1], "points")


def exported(client, quiz):
    return list(csv.DictReader(io.StringIO(client.get(url("export_csv", quiz)).content.decode("utf-8-sig"))))


def test_bands_are_counted_by_group_and_the_unfinished_are_named(as_teacher, course, student, classmate, quiz):
    other = Group.objects.create(course=course, name="8B")
    sit(quiz, student)
    sit(quiz, enrol(course, "weak", other), knows=lambda index: False)
    start(quiz, classmate)
    Result.objects.create(learner=enrol(course, "ill", other).learner, activity=quiz.activity, status="excused")
    enrol(course, "idle", other)
    enrol(course, "gone", other, status="withdrawn")

    tallies = [(each.name, [count for _, count in each.counts], each.unplaced) for each in Report(quiz).groups]
    assert tallies == [("8A", [0, 0, 1], 1), ("8B", [1, 0, 0], 2), ("All", [1, 0, 1], 3)]
    page = text_of(as_teacher.get(url("report", quiz)))
    assert "Classmate 8A · In progress Idle 8B · Not started Ill 8B · Excused" in page
    assert "Gone" not in page
    assert "Classmate" not in text_of(as_teacher.get(url("report", quiz), {"group": other.pk}))


def test_students_who_were_not_given_the_quiz_are_not_chased(course, group, student, quiz):
    enrol(course, "elsewhere")
    quiz.activity.assignments.update(group=group)
    assert [entry.name for entry in Report(quiz).entries] == ["Student"]


def test_topics_are_held_against_the_teachers_targets(course, student, classmate, quiz):
    sit(quiz, student)
    sit(quiz, classmate, knows=lambda index: index != 0)
    assert Report(quiz).to_teach_again == []
    course.topics.update(target=80)
    assert [(line.topic.name, line.share.value) for line in Report(quiz).to_teach_again] == [("Odd", 0.75)]


def test_difficulty_is_estimated_for_the_whole_class_and_beats_raw_shares(course, adaptive_quiz):
    truth = simulated_points(80, 14, seed=5)
    asked = [sit(adaptive_quiz, enrol(course, f"s{at}"), row.__getitem__).points for at, row in enumerate(truth)]
    estimated = {line.label: line.share.value for line in Report(adaptive_quiz).questions}
    raw = np.ma.masked_invalid(np.array(asked, dtype=float)).mean(axis=0)
    error = np.abs([estimated[f"Q{index + 1}"] for index in range(14)] - truth.mean(axis=0)).mean()
    assert error < 0.06
    assert error < np.abs(raw - truth.mean(axis=0)).mean() / 1.5


def test_adaptive_results_are_still_estimated_after_the_quiz_gains_a_question(course, student, adaptive_quiz):
    sit(adaptive_quiz, student)
    before = {line.label: line.share.value for line in Report(adaptive_quiz).questions}
    add_questions(adaptive_quiz, [create_question(course, choice(15))])
    learn(adaptive_quiz)
    after = {line.label: line.share.value for line in Report(adaptive_quiz).questions}
    assert np.isnan(after.pop("Q15"))
    assert after == pytest.approx(before)


def test_time_saved_values_unasked_questions_at_the_students_own_pace(student, adaptive_quiz):
    attempt = sit(adaptive_quiz, student)
    Attempt.objects.filter(pk=attempt.pk).update(timings=[30] * len(attempt.asked))
    assert Report(adaptive_quiz).time_saved.minutes == pytest.approx((14 - len(attempt.asked)) / 2)


def test_past_students_are_reported_apart_from_the_class(course, adaptive_quiz):
    assert len(Report(adaptive_quiz).placed) == 60
    enrol(course, "new")
    assert (len(Report(adaptive_quiz).entries), len(Report(adaptive_quiz, "past").entries)) == (1, 60)


def test_the_export_tells_not_asked_from_blank_from_wrong_and_marks_estimates(
    as_teacher, student, classmate, adaptive_quiz
):
    attempt = record_answer(start(adaptive_quiz, student), position=0, response=None)
    attempt = sit(adaptive_quiz, student, knows=lambda index: False)
    idle, row = exported(as_teacher, adaptive_quiz)
    cells = [row[f"Q{index + 1}"] for index in (*attempt.asked[:2], attempt.points.index(None))]
    assert cells == ["blank", "0", "not asked"]
    assert (row["Band"], row["Exact"], row["Taken as"]) == ("not sufficient", "no", "Adaptive")
    assert (idle["Status"], idle["Score"], idle["Q1"]) == ("Not started", "", "")
    assert "1 row is here already" in text_of(
        send_file(as_teacher, adaptive_quiz, as_teacher.get(url("export_csv", adaptive_quiz)).content)
    )


def test_a_name_stays_text_on_the_page_and_in_the_workbook(as_teacher, student, quiz):
    Learner.objects.update(name="=<b>Žiga</b>")
    sit(quiz, student)
    assert b"=<b>" not in as_teacher.get(url("report", quiz)).content
    book = openpyxl.load_workbook(io.BytesIO(as_teacher.get(url("export_xlsx", quiz)).content))
    assert book.sheetnames == ["Attempts", "Topics", "Questions"]
    assert (book["Attempts"]["A2"].value, book["Attempts"]["A2"].data_type) == ("=<b>Žiga</b>", "s")


def test_the_teacher_reads_each_answer_of_an_attempt(as_teacher, student, quiz):
    page = text_of(as_teacher.get(url("review_attempt", sit(quiz, student, knows=lambda index: index))))
    assert "Stem number 1? Answer given: second 1 Right answer: first 1" in page


def test_results_keep_their_bands_until_the_teacher_applies_new_ones(as_teacher, student, quiz):
    sit(quiz, student, knows=lambda index: index == 0)
    set_bands(quiz, PASS_AT_ONE)
    assert Report(quiz).placed[0].band == "not sufficient"
    assert "Apply the current bands" in text_of(as_teacher.get(url("report", quiz)))
    assert "Apply the current bands" not in text_of(as_teacher.post(url("apply_bands", quiz), follow=True))
    assert list(student.learner.results.order_by("pk").values_list("band", flat=True)) == ["not sufficient", "pass"]


def test_an_estimate_is_placed_again_by_the_relearned_model(as_teacher, student, adaptive_quiz):
    sit(adaptive_quiz, student)
    set_bands(adaptive_quiz, PASS_AT_ONE)
    learn(adaptive_quiz)
    as_teacher.post(url("apply_bands", adaptive_quiz))
    result = student.learner.results.latest("pk")
    assert (result.band, result.is_exact, result.confidence) == ("pass", False, pytest.approx(1))


def test_past_students_follow_new_cuts_without_being_asked(as_teacher, quiz):
    upload(quiz, "student,Q1,Q2,Q3,Q4\npast,1,0,0,0")
    as_teacher.post(url("settings", quiz), SETTINGS | {"band_0": "fail", "band_1": "pass", "cut_1": 1})
    quiz.refresh_from_db()
    assert Report(quiz).placed[0].band == "pass"


@pytest.mark.parametrize("route", ["report", "export_csv", "quiz", "model"])
def test_queries_do_not_grow_with_the_class(as_teacher, course, group, adaptive_quiz, route):
    counts = []
    for size in (2, 12):
        for number in range(size):
            sit(adaptive_quiz, enrol(course, f"s{size}-{number}", group))
            enrol(course, f"idle{size}-{number}", group)
        with CaptureQueriesContext(connection) as statements:
            as_teacher.get(url(route, adaptive_quiz))
        counts.append(len(statements))
    assert counts[0] == counts[1]
