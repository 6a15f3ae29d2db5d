"""Whether a quiz runs adaptively yet, and what it is waiting for."""

from dataclasses import dataclass, field
from uuid import UUID

from django.utils import timezone

from assessment.models import Quiz, RoutingModel
from assessment.queries.labels import labels_of
from assessment.queries.pilot import results_lacking_for
from assessment.queries.routes import Routes, routes_of
from assessment.queries.sheets import current_model, sheet_of
from assessment.routing.comparison import Comparison, MethodScore
from assessment.routing.interface import MINIMUM_RESULTS
from eduadapt.jobs.models import Job
from eduadapt.jobs.queries import latest_job

LEARN = "assessment.learn"
FORGET = "assessment.forget"


@dataclass(frozen=True)
class Readiness:
    model: RoutingModel | None = None
    comparison: Comparison | None = None
    # The learning that is under way, or that failed.
    job: Job | None = None
    results_needed: int = 0
    # Named only when some questions have enough results and these hold the quiz back.
    short_questions: dict[UUID, str] = field(default_factory=dict)
    # How the quiz's chosen method does.
    score: MethodScore | None = None
    asks_nothing: bool = False
    # What that method has really asked.
    routes: Routes | None = None


def readiness_of(quiz: Quiz) -> Readiness:
    sheet, job = sheet_of(quiz.version_id), latest_job(LEARN, str(quiz.pk))
    if sheet.needs_full_test:
        return Readiness()
    # The job is read first: if it has ended by now, its model is found below.
    quiz.refresh_from_db(fields=["model"])
    job = job if job and (job.is_pending or job.has_failed) else None
    if trained := current_model(quiz):
        model = RoutingModel.objects.defer("items", "routers").get(pk=trained.id)
        comparison = Comparison.from_json(model.comparison) if model.comparison else None
        score = comparison.methods[quiz.method] if comparison else None
        asks_nothing = trained.routers[quiz.method].step({}).question is None
        # Each attempt books a round of learning for later, which is nothing for the teacher to wait for.
        job = None if job and job.is_pending and job.start_at > timezone.now() else job
        routes = routes_of(quiz, sheet, quiz.method)
        return Readiness(model, comparison, job, score=score, asks_nothing=asks_nothing, routes=routes)
    lacking = results_lacking_for(sheet)
    if needed := max(lacking, default=MINIMUM_RESULTS):
        questions = zip(sheet.items, labels_of(sheet), lacking, strict=True)
        short = {item.question_id: label for item, label, count in questions if count}
        return Readiness(results_needed=needed, short_questions=short if 0 in lacking else {})
    return Readiness(job=job)
