"""Publish a rule, and give out handouts by it."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from sequences.experiments import Findings, Rule
from sequences.models import Allocation, PublishedRule, Study
from sequences.queries.participants import Participant
from sequences.queries.rules import published_rule, rule_in

Method = PublishedRule.Method


@transaction.atomic
def publish_rule(study: Study, findings: Findings, method: str, handouts: Sequence[str], *, explores: bool) -> None:
    """It replaces the rule of the whole series."""
    rule, now = _rule_from(findings, method, handouts), timezone.now()
    if rule is None:
        raise ValueError(f"The findings hold no {method} rule for {handouts}.")
    fields = {"method": method, "handouts": rule.handouts, "explores": explores, "rule": rule.to_json()}
    PublishedRule.objects.update_or_create(
        series=study.series, defaults=fields | {"published_at": now, "updated_at": now}
    )


def withdraw_rule(study: Study) -> None:
    PublishedRule.objects.filter(series=study.series).delete()


@transaction.atomic
def improve_rule(series: UUID, findings: Findings) -> None:
    """A rule that explores follows the newest findings, within the handouts that the teacher chose."""
    published = PublishedRule.objects.select_for_update().filter(series=series, explores=True).first()
    if published and (rule := _rule_from(findings, published.method, published.handouts)):
        published.rule, published.updated_at = rule.to_json(), timezone.now()
        published.save()


def replace_rule(series: UUID, findings: Findings | None) -> None:
    """Learn the published rule afresh, or withdraw it if the findings hold none."""
    for published in PublishedRule.objects.select_for_update().filter(series=series):
        if findings and (rule := _rule_from(findings, published.method, published.handouts)):
            published.rule, published.updated_at = rule.to_json(), timezone.now()
            published.save()
        else:
            published.delete()


def _rule_from(findings: Findings, method: str, handouts: Sequence[str]) -> Rule | None:
    found = findings.evidence if method == Method.EVIDENCE else findings.gain_ratio
    return found.rule.limited_to(handouts) if found and set(handouts) & set(found.rule.handouts) else None


def chances_by_rule(
    study: Study, participants: Sequence[Participant]
) -> tuple[list[dict[str, float]], Allocation.How] | None:
    """Return each participant's chances by handout code, in order, and how to record them. None without a rule."""
    published = published_rule(study)
    if published is None or (rule := rule_in(study, published)) is None:
        return None
    if published.explores and len(rule.handouts) > 1:
        return [rule.chances_for(each.levels) for each in participants], Allocation.How.EXPLORING
    return [{rule.handout_for(each.levels): 1.0} for each in participants], Allocation.How.RULE
