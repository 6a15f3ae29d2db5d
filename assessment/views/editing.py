"""The question editor."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from assessment.drafts import Draft
from assessment.forms.media import MediaForm
from assessment.forms.questions import QuestionForm, ResultsForm
from assessment.models import Question, Quiz
from assessment.queries.access import question_for_teacher, quiz_for_teacher
from assessment.queries.bank import draft_of, next_name
from assessment.queries.changes import Change, change_between, have_results, scoring
from assessment.queries.items import Item
from assessment.queries.marking import quizzes_to_regrade
from assessment.queries.sheets import sheet_of
from assessment.question_types import QUESTION_TYPES
from assessment.services import questions, quizzes
from assessment.services.media import share_media
from assessment.views.media import with_upload
from assessment.views.pages import as_id
from eduadapt.courses.models import Course
from eduadapt.courses.queries.access import course_for_teacher

ONLY_DETAILS = "none"


def _quiz_in_hand(request: HttpRequest, course: Course) -> Quiz | None:
    """The quiz that the teacher came from, and goes back to."""
    if "quiz" not in request.GET:
        return None
    quiz = quiz_for_teacher(request.user, as_id(request.GET["quiz"]))
    if quiz.activity.course_id != course.pk:
        raise Http404
    return quiz


@dataclass
class Editing:
    """One request to the editor. Every button sends the whole form, so nothing typed is lost without JavaScript."""

    request: HttpRequest
    course: Course
    quiz: Quiz | None
    stored: Draft
    question: Question | None = None

    def __post_init__(self) -> None:
        sent: QueryDict = self.request.POST
        self.refused_upload = None
        self.back = self.quiz.get_absolute_url() if self.quiz else reverse("assessment:bank", args=[self.course.pk])
        kind = self._kind(sent.get("kind") or self.request.GET.get("kind"))
        self.form = self._form(None, kind)
        if self.request.method != "POST":
            return
        sent, self.refused_upload = with_upload(self.request, self.course, self._form(sent, kind).all_fields())
        self.form = self._form(sent, kind)
        is_unfinished = ("attach" in sent or self.refused_upload) and not self.form.is_valid()
        if "switch" in sent or "more" in sent or is_unfinished:
            kind = self._kind(sent.get("switch")) if "switch" in sent else kind
            self.form = self._form(None, kind, typed=self.form.values(), more="more" in sent)

    def _kind(self, asked: str | None) -> str:
        if asked == ONLY_DETAILS and self.question and not self.stored.stem:
            return ""
        return asked if asked in QUESTION_TYPES else self.stored.kind or "choice"

    def _form(self, data: Any, kind: str, **options: Any) -> QuestionForm:
        return QuestionForm(data, course=self.course, kind=kind, stored=self.stored, **options)

    def draft_to_save(self) -> Draft | None:
        only_looks = {"preview", "attach"} & set(self.request.POST) or self.refused_upload
        return self.form.draft() if not only_looks and self.form.is_valid() else None

    def page(self, **context: object) -> HttpResponse:
        form = self.form
        draft = form.draft() if form.kind and form.is_valid() else None
        context |= {
            **{name: getattr(self, name) for name in ("form", "course", "quiz", "back", "question")},
            "types": QUESTION_TYPES.values(),
            "preview": Item(questions.unsaved_key(draft), draft.points) if draft else None,
            "upload": self.refused_upload or MediaForm(None, None, beside=form.all_fields()),
        }
        return render(self.request, "assessment/question_editor.html", context)


def _say_saved(request: HttpRequest, question: Question) -> None:
    messages.success(request, _("“%(name)s” is saved.") % {"name": question.name})


def new_question(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    quiz = _quiz_in_hand(request, course)
    editing = Editing(request, course, quiz, Draft(next_name(course, quiz)))
    if not (draft := editing.draft_to_save()):
        return editing.page()
    try:
        with transaction.atomic():
            share_media(course, [draft], request.user.pk)
            question = questions.create_question(course, draft)
            if quiz:
                quizzes.add_questions(quiz, [question])
    except ValidationError as refusal:
        editing.form.add_error(None, refusal)
        return editing.page()
    _say_saved(request, question)
    another = f"{request.path}?kind={draft.kind}" + (f"&quiz={quiz.pk}" if quiz else "")
    return redirect(another if "next" in request.POST else editing.back)


def edit_question(request: HttpRequest, question_id: UUID) -> HttpResponse:
    question = question_for_teacher(request.user, question_id)
    quiz, stored = _quiz_in_hand(request, question.course), draft_of(question)
    editing = Editing(request, question.course, quiz, stored, question)
    untyped = [item for item in sheet_of(quiz.version_id).untyped if item.question_id != question.pk] if quiz else []
    has_results = have_results([question]) and Item(question.key, question.points).is_scored
    context = {"untyped": untyped, "has_results": has_results, "is_column": not stored.stem}
    if not (draft := editing.draft_to_save()):
        return editing.page(**context)
    change, answer = change_between(stored, draft), ResultsForm(request.POST)
    if has_results and change is Change.WORDING and not answer.is_valid():
        return editing.page(**context, is_in_doubt=True, results=ResultsForm())
    if has_results and change is Change.SUBSTANCE and (answer.keeps or not answer.is_valid()):
        return editing.page(**context, is_in_doubt=True)
    try:
        share_media(question.course, [draft], request.user.pk)
        questions.update_question(question, draft, keep_results=answer.keeps)
    except ValidationError as refusal:
        editing.form.add_error(None, refusal)
        return editing.page(**context)
    _say_saved(request, question)
    if scoring(draft.key) != scoring(stored.key) and quizzes_to_regrade(question):
        return redirect("assessment:regrade", question.pk)
    if quiz and untyped and "next" in request.POST:
        following = reverse("assessment:edit_question", args=[untyped[0].question_id])
        return redirect(f"{following}?quiz={quiz.pk}&kind={untyped[0].key.version.kind or draft.kind}")
    return redirect(editing.back)
