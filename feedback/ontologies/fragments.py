"""The few concepts and relations that are drawn together. They fall into two columns, to suit a phone."""

from collections import Counter

from feedback.ontologies.links import Links
from feedback.ontologies.ontology import HIERARCHY, NARROWER, RELATED, SUBCLASS, Relation

DRAWN = 6
# Relations that no ontology states. TOPIC stands where a concept's key would.
BROADER, SUPERCLASS, COMPANION, KEY_TERM, TOPIC = ":broader", ":superclass", ":companion", ":term", ":topic"
REVERSED = {NARROWER: BROADER, SUBCLASS: SUPERCLASS, RELATED: RELATED}


def of_topic(links: Links, topic: int) -> list[Relation]:
    """Its most salient concepts, each joined to another of them, or else to a wider one, or else to the topic."""
    salient = links.topics[topic]
    # After the first few, those that have a neighbour in common with them make a more connected picture.
    near = {end for key in salient[: DRAWN // 2] for end in _ends(links, key)}
    chosen = sorted(salient, key=lambda key: not near & _ends(links, key))[:DRAWN]
    touching = [each for key in chosen for each in links.relations[key]]
    wider = [each for each in touching if each.name in HIERARCHY and each.target in chosen]
    children = Counter(each.source for each in wider)
    fragment: list[Relation] = []
    left: set[str] = set()
    right: set[str] = set()
    among = dict.fromkeys(each for each in touching if each.source in chosen and each.target in chosen)
    hanging = [Relation(TOPIC, KEY_TERM, key) for key in chosen]
    for each in [*among, *sorted(wider, key=lambda each: -children[each.source]), *hanging]:
        if each.source not in right and each.target not in left and (each in among or each.target not in right):
            fragment.append(each)
            left.add(each.source)
            right.add(each.target)
    return list(dict.fromkeys(fragment))


def _ends(links: Links, key: str) -> set[str]:
    """The concept and its neighbours."""
    return {key, *(end for each in links.relations[key] for end in (each.source, each.target))}


def around(links: Links, key: str) -> list[Relation]:
    """All of a concept's relations, as seen from it: wider concepts first, then those with most to read.

    Where it has few, they are followed by concepts that the same documents are about.
    """
    stated = [
        Relation(key, REVERSED[each.name], each.source) if each.target == key and each.name in REVERSED else each
        for each in links.relations[key]
    ]
    stated.sort(key=lambda each: (each.name not in (BROADER, SUPERCLASS), -len(links.documents(each.target)[0])))
    if len(stated) >= DRAWN:
        return stated
    others = [Relation(key, COMPANION, each) for each in links.companions(key, DRAWN) if each not in _ends(links, key)]
    return [*stated, *others][:DRAWN]
