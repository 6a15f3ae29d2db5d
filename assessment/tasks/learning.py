"""Learn a quiz's routing."""

from uuid import UUID

from assessment.models import Quiz, RoutingModel
from assessment.queries.grouping import grouping_of
from assessment.queries.pilot import evidence_for
from assessment.queries.sheets import sheet_of
from assessment.routing.training import train_all
from eduadapt.jobs.running import Run


def learn_routing(run: Run) -> None:
    quiz = Quiz.objects.filter(pk=UUID(run.subject)).first()
    if quiz is None:
        return
    sheet = sheet_of(quiz.version_id)
    evidence = evidence_for(sheet) if sheet.items and not sheet.needs_full_test else None
    model = None
    if evidence and not any(evidence.results_lacking):
        grouping, routed = grouping_of(quiz, sheet), evidence.routed
        training = train_all(evidence.pilot, sheet.scale, quiz.agreement, run.report, grouping=grouping, routed=routed)
        model = RoutingModel(
            quiz=quiz,
            pools=sheet.pools,
            agreement=quiz.agreement,
            students=evidence.students,
            items=training.items.to_json(),
            routers={method: router.to_json() for method, router in training.routers.items()},
            comparison=training.comparison.to_json() if training.comparison else None,
        )
    with run.publishing():
        if not Quiz.objects.select_for_update(no_key=True).filter(pk=quiz.pk).first():
            return
        # The model being replaced stays one more round, for pages that are loading it just now.
        unused = quiz.routing_models.filter(attempts=None, earlier_states=None)
        unused.exclude(pk__in=[quiz.model_id] if quiz.model_id else []).delete()
        if model:
            model.save()
        Quiz.objects.filter(pk=quiz.pk).update(model=model)
