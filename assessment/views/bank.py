"""The question bank and the question editor."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from assessment.forms.questions import QuestionForm
from assessment.models import Question, Quiz
from assessment.queries.access import question_for_teacher, quiz_for_teacher
from assessment.queries.bank import bank_of, listed_from_bank, next_name
from assessment.queries.items import Item
from assessment.queries.sheets import sheet_of
from assessment.question_types import QUESTION_TYPES
from assessment.question_types.editors import EDITORS
from assessment.services import questions, quizzes
from assessment.views.pages import PAGE_SIZE, as_id, quiz_page, refusals_shown
from eduadapt.courses.models import Course
from eduadapt.courses.queries.access import course_for_teacher

ONLY_DETAILS = "none"


def _matching(request: HttpRequest, course: Course) -> QuerySet[Question]:
    return bank_of(course, search=request.GET.get("search", ""), topic=request.GET.get("topic", ""))


def _listing(request: HttpRequest, found: QuerySet[Question]) -> dict[str, object]:
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    return {"page": page, "lines": [listed_from_bank(question) for question in page]}


def bank(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    context = {"course": course, "tab": "bank", **_listing(request, _matching(request, course))}
    return render(request, "assessment/bank.html", context)


def pick_questions(request: HttpRequest, quiz_id: UUID) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    offered = _matching(request, quiz.activity.course).exclude(items__version=quiz.version_id)
    if request.method == "POST":
        if picked := list(offered.filter(pk__in=[as_id(each) for each in request.POST.getlist("questions")])):
            with refusals_shown(request):
                quizzes.add_questions(quiz, picked)
            return redirect(quiz)
        messages.error(request, _("Tick the questions to add."))
    return quiz_page(request, quiz, "pick", tab="questions", **_listing(request, offered))


def _quiz_in_hand(request: HttpRequest, course: Course) -> Quiz | None:
    """The quiz that the teacher came from, and goes back to."""
    if "quiz" not in request.GET:
        return None
    quiz = quiz_for_teacher(request.user, as_id(request.GET["quiz"]))
    if quiz.activity.course_id != course.pk:
        raise Http404
    return quiz


def _chosen_kind(request: HttpRequest, default: str) -> str:
    """A type's button sends the form, so that what was typed survives the switch."""
    kind = request.POST.get("switch") or request.POST.get("kind") or request.GET.get("kind")
    return kind if kind in QUESTION_TYPES or kind == ONLY_DETAILS else default


def _form(request: HttpRequest, course: Course, kind: str, initial: dict[str, object]) -> QuestionForm:
    is_switching = "switch" in request.POST
    if is_switching:
        typed = {name: request.POST[name] for name in QuestionForm.base_fields if name in request.POST}
        initial = initial | typed | {"topics": request.POST.getlist("topics")}
    data = request.POST if request.method == "POST" and not is_switching else None
    return QuestionForm(data, course=course, kind="" if kind == ONLY_DETAILS else kind, initial=initial)


def _editor(request: HttpRequest, form: QuestionForm, course: Course, **context: object) -> HttpResponse:
    draft = form.draft() if form.kind and form.is_valid() else None
    preview = Item(questions.unsaved_key(draft), draft.points) if draft else None
    shared = {"form": form, "course": course, "types": QUESTION_TYPES.values(), "preview": preview}
    return render(request, "assessment/question_editor.html", shared | context)


def _way_back(course: Course, quiz: Quiz | None) -> str:
    return quiz.get_absolute_url() if quiz else reverse("assessment:bank", args=[course.pk])


def new_question(request: HttpRequest, course_id: UUID) -> HttpResponse:
    course = course_for_teacher(request.user, course_id)
    quiz, kind = _quiz_in_hand(request, course), _chosen_kind(request, "choice")
    form = _form(request, course, kind if kind in QUESTION_TYPES else "choice", {"name": next_name(course, quiz)})
    if "preview" not in request.POST and form.is_valid():
        try:
            with transaction.atomic():
                question = questions.create_question(course, form.draft())
                if quiz:
                    quizzes.add_questions(quiz, [question])
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            messages.success(request, _("“%(name)s” is saved.") % {"name": question.name})
            another = f"{request.path}?kind={form.kind}" + (f"&quiz={quiz.pk}" if quiz else "")
            return redirect(another if "next" in request.POST else _way_back(course, quiz))
    return _editor(request, form, course, quiz=quiz, back=_way_back(course, quiz))


def edit_question(request: HttpRequest, question_id: UUID) -> HttpResponse:
    question = question_for_teacher(request.user, question_id)
    course, key, version = question.course, question.key, question.key.version
    quiz, kind = _quiz_in_hand(request, course), _chosen_kind(request, version.kind or "choice")
    kind = version.kind if version.kind and kind == ONLY_DETAILS else kind
    initial: dict[str, object] = {
        "name": question.name,
        "points": f"{question.points:g}",
        "topics": list(question.topics.all()),
    }
    initial |= {"stem": version.stem, "feedback": key.feedback}
    if kind == version.kind:
        initial |= EDITORS[kind].initial_from(version.content, key.data)
    form = _form(request, course, kind, initial)
    untyped = [item for item in sheet_of(quiz.version_id).untyped if item.question_id != question.pk] if quiz else []

    in_doubt = form.is_valid() and questions.puts_results_in_doubt(question, form.draft())
    if "preview" not in request.POST and form.is_valid() and (form.cleaned_data["results"] or not in_doubt):
        keep_results = not in_doubt or form.cleaned_data["results"] == "keep"
        questions.update_question(question, form.draft(), keep_results=keep_results)
        messages.success(request, _("“%(name)s” is saved.") % {"name": question.name})
        if quiz and untyped and "next" in request.POST:
            following = reverse("assessment:edit_question", args=[untyped[0].question_id])
            return redirect(f"{following}?quiz={quiz.pk}&kind={form.kind}")
        return redirect(_way_back(course, quiz))
    back = _way_back(course, quiz)
    return _editor(request, form, course, quiz=quiz, back=back, question=question, in_doubt=in_doubt, untyped=untyped)


@require_POST
def delete_question(request: HttpRequest, question_id: UUID) -> HttpResponse:
    question = question_for_teacher(request.user, question_id)
    with refusals_shown(request):
        questions.delete_question(question)
        messages.success(request, _("“%(name)s” is deleted.") % {"name": question.name})
    return redirect("assessment:bank", question.course_id)
