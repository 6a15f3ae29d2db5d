"""The requisite graph, drawn."""

from collections.abc import Iterator, Mapping

from django.utils.translation import gettext as _

from curricula.rules import Joined, Requisite, RuleBook, SubjectRule
from curricula.rules.book import OR
from curricula.rules.bottlenecks import Factors
from eduadapt.drawing.graph import GraphEdge, GraphNode, graph_drawing, stroke_sample

BEFORE, OPTION, BY, BESIDE = range(4)
MOST_DRAWN = 150


def requisite_picture(rules: RuleBook, found: Mapping[str, Factors], links: Mapping[str, str]) -> dict[str, object]:
    """Subjects with no part in any requisite are left out, and in a very large book so are those that block least."""
    linked = [code for code in rules.subjects if found[code].delay > 1]
    drawn = set(sorted(linked, key=found.__getitem__, reverse=True)[:MOST_DRAWN])
    nodes = [GraphNode(code, code, rules.subjects[code].name, links[code]) for code in linked if code in drawn]
    edges = [edge for node in nodes for edge in dict.fromkeys(_edges(rules.subjects[node.key])) if edge.source in drawn]
    names = [_("Prerequisite"), _("One of several options"), _("Corequisite"), _("Strict corequisite")]
    return {
        "drawing": graph_drawing(nodes, edges, title=_("Subjects and their requisites"), sideways=True)
        if nodes
        else "",
        "legend": [(stroke_sample(stroke), names[stroke]) for stroke in sorted({edge.stroke for edge in edges})],
        "left_out": len(linked) - len(drawn),
    }


def _edges(rule: SubjectRule) -> Iterator[GraphEdge]:
    def within(requisite: Requisite | None, stroke: int) -> Iterator[GraphEdge]:
        if isinstance(requisite, Joined):
            for part in requisite.parts:
                yield from within(part, OPTION if requisite.word == OR else stroke)
        elif requisite:
            yield GraphEdge(requisite.subject, rule.code, stroke=stroke)

    for requisite, stroke in ((rule.prerequisites, BEFORE), (rule.corequisites, BY), (rule.together, BESIDE)):
        yield from within(requisite, stroke)
