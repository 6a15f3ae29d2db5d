"""Students and a teacher act in a random order, through the real pages. Whatever they do, the records agree."""

from contextlib import suppress
from random import Random

import pytest
from django.core.exceptions import ValidationError
from django.test import Client

from assessment.drafts import Draft
from assessment.models import Attempt, Quiz
from assessment.queries.attempts import attempts_in, counting
from assessment.queries.sheets import sheet_of
from assessment.question_types.choice import single_key
from assessment.services.attempts import record_answer, submit
from assessment.services.deadlines import close_overdue
from assessment.services.questions import create_question, update_question
from assessment.services.quizzes import Bands, add_questions, set_bands, set_draw
from eduadapt.courses.models import Result
from tests.assessment.test_exams import pass_minutes
from tests.cast import enrol
from tests.quizzes import RIGHT, WRONG, choice, learn, make_adaptive_quiz, make_quiz, save, start, upload, url

STEPS = 60


class Classroom:
    def __init__(self, course, teacher, kind, seed):
        self.course, self.teacher, self.chance = course, teacher, Random(seed)
        options = {"time_limit": 30, "attempts_allowed": 3, "counted": self.chance.choice(Quiz.Counted.values)}
        options |= {"trial_percent": 80, "check_percent": 25, "purpose": "practice" if kind == "practice" else "check"}
        if kind == "full":
            self.quiz = make_quiz(course, 3, mode="full", shuffles_questions=True, **options)
            add_questions(self.quiz, [create_question(course, Draft("Essay", 2, "essay", "Why?", {}, {"rubric": []}))])
            for number in (21, 22, 23):
                create_question(course, choice(number, topics=["Extra"]))
            set_draw(self.quiz, course.topics.get(name="Extra"), count=2, points=2)
        else:
            self.quiz = make_adaptive_quiz(course, 9, method="adaptive" if kind == "practice" else kind, **options)
        add_questions(self.quiz, [create_question(course, choice(30))], on_trial=True)
        self.students = {enrol(course, f"pupil{number}"): Client() for number in range(3)}
        for user, client in self.students.items():
            client.force_login(user)

    def act(self):
        self.quiz.refresh_from_db()
        self.user = self.chance.choice(list(self.students))
        theirs = list(self.user.learner.attempts.standing().order_by("started_at"))
        live = next((each for each in theirs if each.is_live), None)
        actions = [self.answer] * 6 if live else [self.start] * 3
        if theirs:
            actions += [self.fix_key, self.drop, self.reopen, self.go_on, self.override, self.mark_essays]
            actions += [self.run_out, self.change_bands, self.upload]
        attempt = live or (self.chance.choice(theirs) if theirs else None)
        with suppress(ValidationError):
            self.chance.choice(actions)(attempt)

    def question_of(self, attempt):
        items = sheet_of(attempt.version_id).askable
        near = [*attempt.asked, *attempt.skips, *[attempt.current] * 2 * attempt.is_live] or range(len(items))
        return self.course.questions.get(pk=items[self.chance.choice(near)].question_id)

    def start(self, attempt):
        start(self.quiz, self.user, self.chance.randrange(1000))

    def answer(self, attempt):
        items = sheet_of(attempt.version_id).askable
        for _ in range(self.chance.randint(1, 6)):
            response = self.chance.choice([RIGHT, RIGHT, WRONG, None])
            if attempt.is_navigable:
                index = self.chance.choice(attempt.order)
                attempt = save(attempt, {index: f"Because {response}" if items[index].is_essay else response})
            else:
                is_skip = self.chance.random() < 0.15
                attempt = record_answer(attempt, position=attempt.steps, response=response, skip=is_skip)
        if self.chance.random() < 0.5:
            submit(attempt)

    def fix_key(self, attempt):
        question = self.question_of(attempt)
        if question.name != "Essay":
            topics, key = [topic.name for topic in question.topics.all()], single_key(self.chance.randrange(2), 2)
            update_question(question, choice(int(question.name[1:]), key=key, topics=topics))
            self.teacher.post(url("regrade", question))

    def drop(self, attempt):
        self.teacher.post(url("drop", self.quiz, self.question_of(attempt)))

    def reopen(self, attempt):
        self.teacher.post(url("reopen", attempt), {"minutes": self.chance.choice(["", 10])})

    def go_on(self, attempt):
        self.students[self.user].post(url("go_on", attempt), self.chance.choice([{}, {"until_sure": ""}]))

    def override(self, attempt):
        self.teacher.post(url("override", attempt, self.question_of(attempt)), {"points_0": 0.5})

    def mark_essays(self, attempt):
        for essay in self.course.questions.filter(name="Essay"):
            self.teacher.post(url("essay", self.quiz, essay), {"attempt": attempt.pk, "points_0": 1})
        self.teacher.post(url("release", self.quiz))

    def run_out(self, attempt):
        pass_minutes(31)
        close_overdue()

    def change_bands(self, attempt):
        cuts = self.chance.choice([[50], [30, 60, 90]])
        set_bands(self.quiz, Bands(list("DCBA")[: len(cuts) + 1], cuts, "percent"))
        if self.chance.random() < 0.5:
            learn(self.quiz)
        self.teacher.post(url("apply_bands", self.quiz))

    def upload(self, attempt):
        sheet = sheet_of(self.quiz.version_id)
        names = [sheet.items[index].key.version.question.name for index in sheet.fixed]
        points = [str(self.chance.randrange(2)) for _ in names]
        if len(names) > 1:
            upload(self.quiz, f"student,{','.join(names)}\n{self.user.name},{','.join(points)}")

    def check_records(self):
        attempts = list(attempts_in(self.quiz).filter(learner__user__in=self.students))
        for attempt in attempts:
            sheet = sheet_of(attempt.version_id)
            assert attempt.is_live or attempt.finished_at
            assert attempt.is_live or attempt.upload_id or (attempt.band is None) == bool(attempt.unmarked)
            assert len(attempt.asked) == len(set(attempt.asked))
            marks = dict(attempt.marks.order_by("pk").values_list("key__version__question", "points"))
            for index, (item, points) in enumerate(zip(sheet.askable, attempt.earned, strict=True)):
                if points is not None and not attempt.upload_id:
                    assert points == marks[item.question_id]
                    assert index in attempt.by_hand or points == item.points_for(attempt.given[index])
            if attempt.band is not None:
                assert attempt.band < len(sheet.bands)
                assert 0 <= attempt.score <= sheet.total + 1e-6
            if attempt.is_exact:
                assert attempt.band == sheet.scale.band_of(attempt.score)
                assert sheet.draws or attempt.score == sum(attempt.points)
        latest = {result.learner_id: result for result in Result.objects.order_by("known_at", "pk")}
        for learner, attempt in counting(attempts, self.quiz.counted).items():
            told = (latest[learner].score, latest[learner].band_number) if learner in latest else (None, None)
            assert told == (attempt.score, attempt.band)

    def check_pages(self):
        for name in ("quiz", "report", "live", "marking", "export_csv"):
            page = self.teacher.get(url(name, self.quiz))
            assert (page.status_code, bool(page.getvalue())) == (200, True)
        for attempt in Attempt.objects.standing().filter(learner__user__in=self.students):
            assert self.teacher.get(url("review_attempt", attempt)).status_code == 200
            assert self.students[attempt.learner.user].get(url("attempt", attempt)).status_code == 200


@pytest.mark.parametrize(("kind", "seed"), [("full", 0), ("adaptive", 1), ("c45", 2), ("practice", 3)])
def test_points_follow_the_marks_and_results_follow_the_attempt_that_counts(as_teacher, course, kind, seed):
    room = Classroom(course, as_teacher, kind, seed)
    for step in range(1, STEPS + 1):
        room.act()
        room.check_records()
        if step % 20 == 0:
            room.check_pages()
