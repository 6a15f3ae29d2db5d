"""What a study found, by either method."""

from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from eduadapt.drawing import tree_drawing
from eduadapt.jobs.queries import latest_job
from eduadapt.tables import download
from sequences.experiments import Evidence, Findings, GainRatio
from sequences.models import PublishedRule
from sequences.queries import findings as queries
from sequences.queries.access import study_for_teacher
from sequences.services.analysing import ANALYSE, request_analysis

Method = PublishedRule.Method
MOST_ROWS = 300


@require_safe
def findings(request: HttpRequest, study_id: UUID) -> HttpResponse:
    study = study_for_teacher(request.user, study_id)
    job, analysis = latest_job(ANALYSE, str(study.series)), queries.analysis_of(study)
    context: dict[str, object] = {"study": study, "tab": "findings", "job": job, "analysis": analysis}
    if analysis:
        method = Method.GAIN_RATIO if request.GET.get("method") == Method.GAIN_RATIO else Method.EVIDENCE
        # A large study's tree takes long to rebuild.
        found = Findings.from_json(analysis.findings | ({"gain_ratio": None} if method == Method.EVIDENCE else {}))
        own = queries.not_randomised_in(study)
        context |= {
            "method": method,
            "findings": found,
            "orders": queries.orders_of(study),
            "not_randomised": own,
            "not_randomised_elsewhere": max(found.not_randomised - len(own), 0),
            **_evidence(found.evidence),
        }
        if found.gain_ratio:
            context |= _gain_ratio(found.gain_ratio, queries.smallest_group_for(request.user, study))
    return render(request, "sequences/findings/findings.html", context)


def _evidence(evidence: Evidence) -> dict[str, object]:
    gains = [*evidence.gains, *(gain for group in evidence.groups for gain in group.gains)]
    return {
        "evidence": evidence,
        "groups": [([group.levels[trait] for trait in evidence.traits], group) for group in evidence.groups],
        "support": sorted(evidence.support.items(), key=lambda pair: -pair[1]),
        # One scale for every bar on the page.
        "reach": max(1.0, *(max(-gain.low, gain.high) for gain in gains)),
    }


def _gain_ratio(result: GainRatio, smallest: int) -> dict[str, object]:
    (tree, is_whole), (traits, rows) = queries.tree_of(result, smallest), queries.decision_table(result, smallest)
    shuffled = result.shuffle.shuffled_gains
    return {
        "paper": result,
        "drawing": tree and tree_drawing(tree, title=_("The gain-ratio tree")),
        "is_drawn_whole": is_whole,
        "table_traits": traits,
        "table_rows": rows[:MOST_ROWS],
        "rows_left_out": len(rows[MOST_ROWS:]),
        "rows_hidden": len(result.table) - len(rows),
        "shuffled_gain": sum(shuffled) / len(shuffled),
        "shuffles_as_good": round(result.shuffle.chance * (len(shuffled) + 1)) - 1,
    }


@require_safe
def decision_table(request: HttpRequest, study_id: UUID) -> HttpResponse:
    study = study_for_teacher(request.user, study_id)
    found = queries.findings_of(study)
    if found is None or found.gain_ratio is None:
        raise Http404
    traits, rows = queries.decision_table(found.gain_ratio, queries.smallest_group_for(request.user, study))
    lines: list[list[object]] = [[*levels, " ".join(leaf.handouts), leaf.students] for levels, leaf in rows]
    sheets: dict[str, list[list[object]]] = {_("Decision table"): [[*traits, _("Handouts"), _("Students")], *lines]}
    return download(sheets, filename=_("%(study)s decision table") % {"study": study}, format="csv")


@require_POST
def analyse_again(request: HttpRequest, study_id: UUID) -> HttpResponse:
    request_analysis(study_for_teacher(request.user, study_id), delay=0)
    return redirect("sequences:findings", study_id)
