"""The model page: what each method learned, and how well it does on this quiz's own results."""

from dataclasses import dataclass
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from assessment.models.quizzes import Method
from assessment.queries.access import quiz_for_teacher
from assessment.queries.outlines import Outline
from assessment.queries.readiness import readiness_of
from assessment.queries.sheets import sheet_of, trained_of
from assessment.routing.comparison import MINIMUM_TO_COMPARE, Comparison, MethodScore
from assessment.services import learning, quizzes
from assessment.views.pages import quiz_page
from eduadapt.drawing import Series, line_chart, tree_drawing


@dataclass(frozen=True)
class MethodLine:
    method: Method
    score: MethodScore | None


def model(request: HttpRequest, quiz_id: UUID) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    readiness, sheet = readiness_of(quiz), sheet_of(quiz.version_id)
    if readiness.model is None:
        return quiz_page(request, quiz, "model", tab="model", readiness=readiness)
    shown = Method(request.GET["method"] if request.GET.get("method") in Method.values else quiz.method)
    comparison, outline = readiness.comparison, Outline(sheet, trained_of(readiness.model.pk), shown)
    context: dict[str, object] = {
        "shown": shown,
        "methods": [MethodLine(method, comparison.methods[method] if comparison else None) for method in Method],
        "minimum_to_compare": MINIMUM_TO_COMPARE,
    }
    if rules := outline.rules():
        context["rules"] = rules
    else:
        crumbs, tree = outline.tree(request.GET.get("at", ""))
        context |= {"crumbs": crumbs, "tree": tree, "drawing": tree_drawing(tree, title=_("The next questions"))}
    if comparison:
        confusion = list(zip(sheet.bands, comparison.methods[shown].confusion, strict=True))
        context |= {"chart": _chart(comparison), "confusion": confusion}
        context["empty_bands"] = [band.name for band, row in confusion if not sum(row)]
    return quiz_page(request, quiz, "model", tab="model", readiness=readiness, **context)


def _chart(comparison: Comparison) -> SafeString:
    scores = {method: comparison.methods[method] for method in Method}
    return line_chart(
        [
            Series(_("Adaptive, at any length"), comparison.curve),
            *(
                Series(str(method.label), [(each.questions, each.agreement)], joined=False)
                for method, each in scores.items()
            ),
        ],
        title=_("Agreement with the full test, against the number of questions"),
        x_label=_("Questions asked, on average"),
        y_label=_("Agreement"),
    )


@require_POST
def choose_method(request: HttpRequest, quiz_id: UUID) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    if request.POST.get("method") not in Method.values:
        return redirect("assessment:model", quiz.pk)
    method = Method(request.POST["method"])
    quizzes.choose_method(quiz, method)
    messages.success(
        request, _("Students who start from now on get this method: %(method)s.") % {"method": method.label}
    )
    return redirect("assessment:model", quiz.pk)


@require_POST
def learn_again(request: HttpRequest, quiz_id: UUID) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    learning.relearn(quiz)
    return redirect("assessment:model", quiz.pk)
