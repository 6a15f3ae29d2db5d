"""How early and how late each subject can come, leaving credit limits aside."""

from collections.abc import Collection, Mapping

from curricula.rules.book import AND, Joined, Requisite
from curricula.rules.plans import LAST_TERM
from curricula.rules.situation import NEVER, Situation, met_in


def earliest_terms(situation: Situation, codes: Collection[str], fixed: Mapping[str, int]) -> dict[str, float]:
    """If only `codes` are taken. Terms rise from the first until all agree, so mutual corequisites settle together."""
    terms: dict[str, float] = {code: fixed.get(code, situation.record.next_term) for code in codes}
    waiting = dict.fromkeys(codes)
    while waiting:
        code, _ = waiting.popitem()
        if code in fixed:
            continue
        partners = (terms.get(each, NEVER) for each in situation.beside[code])
        term = max(terms[code], met_in(situation.before[code], terms) + 1, met_in(situation.by[code], terms), *partners)
        while term <= LAST_TERM and not all(
            situation.is_offered(each, int(term)) for each in (code, *situation.beside[code])
        ):
            term += 1
        term = term if term <= LAST_TERM else NEVER
        if term > terms[code]:
            terms[code] = term
            waiting |= {each: None for each in situation.dependants[code] if each in terms}
    return terms


def latest_terms(situation: Situation, earliest: Mapping[str, float], due: Mapping[str, int]) -> dict[str, int]:
    """The last term in which each subject keeps itself, and all that wait for it, within what is `due`."""
    latest = dict(due)
    order = sorted(latest, key=earliest.__getitem__, reverse=True)
    # Twice, since corequisites of one term come in no set order.
    for code in order + order:
        while latest[code] > earliest[code] and not situation.is_offered(code, latest[code]):
            latest[code] -= 1
        for gap, needed in (
            (1, _soonest(situation.before[code], earliest)),
            (0, _soonest(situation.by[code], earliest) + situation.beside[code]),
        ):
            for each in filter(latest.__contains__, needed):
                latest[each] = min(latest[each], latest[code] - gap)
    return latest


def _soonest(requisite: Requisite | None, earliest: Mapping[str, float]) -> list[str]:
    """The subjects that meet a requisite first."""
    if not isinstance(requisite, Joined):
        return [requisite.subject] if requisite else []
    parts = (
        requisite.parts if requisite.word == AND else [min(requisite.parts, key=lambda part: met_in(part, earliest))]
    )
    return [code for part in parts for code in _soonest(part, earliest)]
