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
from assessment.queries.grouping import grouping_of
from assessment.queries.outlines import Outline
from assessment.queries.readiness import readiness_of
from assessment.queries.routes import checks_of, expected_exposure, routes_of
from assessment.queries.sheets import sheet_of, trained_of
from assessment.routing.comparison import MINIMUM_TO_COMPARE, Comparison, MethodScore
from assessment.routing.exposure import Exposure
from assessment.services import learning, quizzes
from assessment.views.pages import quiz_page
from eduadapt.admission.numbers import whole_number
from eduadapt.drawing import Series, line_chart, tree_drawing

MOST_EXPOSED_SHOWN = 5


@dataclass(frozen=True)
class MethodLine:
    method: Method
    score: MethodScore | None


@dataclass(frozen=True)
class ExposureLine:
    label: str
    met: float
    first: float


def model(request: HttpRequest, quiz_id: UUID) -> HttpResponse:
    quiz = quiz_for_teacher(request.user, quiz_id)
    readiness, sheet = readiness_of(quiz), sheet_of(quiz.version_id)
    if readiness.model is None:
        return quiz_page(request, quiz, "model", tab="model", readiness=readiness)
    shown = Method(request.GET["method"] if request.GET.get("method") in Method.values else quiz.method)
    comparison, grouping = readiness.comparison, grouping_of(quiz, sheet)
    seed = whole_number(request.GET.get("seed", "")) or 0
    outline = Outline(sheet, trained_of(readiness.model.pk), shown, grouping, seed)
    routes = readiness.routes if shown == quiz.method else routes_of(quiz, sheet, shown)
    exposure = routes.exposure if routes else expected_exposure(readiness.model.pk, shown, grouping)
    context: dict[str, object] = {
        "shown": shown,
        "methods": [MethodLine(method, comparison.methods[method] if comparison else None) for method in Method],
        "minimum_to_compare": MINIMUM_TO_COMPARE,
        "checks": checks_of(quiz, sheet),
        "grouping": grouping,
        "next_seed": seed + 1,
        "is_exposure_real": routes is not None,
        **_exposure(exposure, outline.labels),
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


def _exposure(exposure: Exposure, labels: list[str]) -> dict[str, object]:
    lines = sorted(map(ExposureLine, labels, exposure.met, exposure.first), key=lambda line: -line.met)
    asked = [line for line in lines if line.met]
    return {
        "exposure": exposure,
        "most_exposed": asked[:MOST_EXPOSED_SHOWN],
        "less_exposed": asked[MOST_EXPOSED_SHOWN:],
        "never_asked": [line.label for line in lines if not line.met],
    }


def _chart(comparison: Comparison) -> SafeString:
    # The methods' full names leave no room for each other on a phone.
    names = {Method.ADAPTIVE: _("Adaptive"), Method.C45: _("Tree"), Method.RULES: _("Rules")}
    scores = {name: comparison.methods[method] for method, name in names.items()}
    return line_chart(
        [
            Series(_("Adaptive, at any length"), comparison.curve),
            *(Series(name, [(each.questions, each.agreement)], joined=False) for name, each in scores.items()),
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
