"""A tree drawn from left to right. Each node is level with its first child, so the root shows before any scrolling."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from math import ceil

from django.utils.safestring import SafeString

from eduadapt.drawing.lettering import LINE_HEIGHT, width_of, wrap
from eduadapt.drawing.svg import element, picture, text, tone_class, tooltip, web_link

LABEL_WIDTH, LABEL_LINES, DETAIL_LINES = 168, 3, 2
EDGE_WIDTH, EDGE_LINES = 84, 2
PADDING = 7
ROW_GAP = 10
# From a node to the line that its branches leave.
STEM = 12
# Room for the mark that a link carries, and round the drawing for a focus ring.
CHEVRON, MARGIN = 12, 4
# Branches meet a node this far below its top.
JOINT = PADDING + LINE_HEIGHT // 2


@dataclass(frozen=True)
class TreeNode:
    """`edge` labels the branch into the node, `link` is where it leads, and `tone` is the band that colours it."""

    label: str
    detail: str = ""
    edge: str = ""
    link: str = ""
    tone: int | None = None
    children: list["TreeNode"] = field(default_factory=list)


class _Box:
    """A node with its text wrapped, and its place."""

    def __init__(self, node: TreeNode, parent: "_Box | None") -> None:
        self.node, self.parent = node, parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.label = wrap(node.label, LABEL_WIDTH, LABEL_LINES)
        self.detail = wrap(node.detail, LABEL_WIDTH, DETAIL_LINES)
        self.edge = wrap(node.edge, EDGE_WIDTH, EDGE_LINES) if parent else []
        self.width = _widest(self.label + self.detail) + 2 * PADDING + (CHEVRON if node.link else 0)
        self.height = max(len(self.label + self.detail), 1) * LINE_HEIGHT + 2 * PADDING
        self.left = self.top = 0


def tree_drawing(root: TreeNode, *, title: str) -> SafeString:
    """The tree at its natural size, for a box that scrolls."""
    rows = list(_rows(root))
    boxes = [box for row in rows for box in row]
    width, height = _place_columns(boxes), _place_rows(rows)
    return picture(
        title,
        element("g", *(part for box in boxes for part in _branch(box)), aria_hidden="true"),
        # Nodes are read in outline order, and their levels tell a screen reader what hangs from what.
        element("g", *map(_node, boxes), role="list"),
        role="group",
        class_="drawing tree-drawing",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
    )


def _rows(root: TreeNode) -> Iterator[list[_Box]]:
    """Each row is a node, its first child, that one's first child, and so on to a leaf."""
    waiting, row = [_Box(root, None)], []
    while waiting:
        box = waiting.pop()
        row.append(box)
        waiting.extend(_Box(child, box) for child in reversed(box.node.children))
        if not box.node.children:
            yield row
            row = []


def _place_columns(boxes: list[_Box]) -> int:
    """Give each level one width and one left side. Returns the drawing's width."""
    columns: dict[int, list[_Box]] = {}
    for box in boxes:
        columns.setdefault(box.depth, []).append(box)
    right = MARGIN
    for depth, column in columns.items():
        edges = _widest([line for box in column for line in box.edge])
        left = right + (STEM + edges + 2 * PADDING if depth else 0)
        width = max(box.width for box in column)
        for box in column:
            box.left, box.width = left, width
        right = left + width
    return right + MARGIN


def _place_rows(rows: list[list[_Box]]) -> int:
    """Stack the rows. Returns the drawing's height."""
    heights = [max(box.height for box in row) + ROW_GAP for row in rows]
    tops = list(accumulate(heights, initial=MARGIN))
    for row, top in zip(rows, tops, strict=False):
        for box in row:
            box.top = top
    return tops[-1] - ROW_GAP + MARGIN


def _branch(box: _Box) -> Iterator[SafeString]:
    if box.parent is None:
        return
    start, level = box.parent.left + box.parent.width, box.top + JOINT
    yield element("path", d=f"M{start} {box.parent.top + JOINT}h{STEM}V{level}H{box.left}", class_="branch")
    # A label's first line sits on the branch, and its second hangs under it.
    for line, baseline in zip(box.edge, (level - 5, level + 14), strict=False):
        yield text(line, x=start + STEM + PADDING, y=baseline, class_="muted")


def _node(box: _Box) -> SafeString:
    node = box.node
    in_full = " — ".join(str(part) for part in (node.edge, node.label, node.detail) if part)
    lines = [(line, "label") for line in box.label] + [(line, "detail") for line in box.detail]
    parts = [
        tooltip(in_full),
        element("rect", width=box.width, height=box.height, rx=6),
        *(text(line, x=PADDING, y=JOINT + 5 + n * LINE_HEIGHT, class_=kind) for n, (line, kind) in enumerate(lines)),
    ]
    if node.link:
        chevron = element("path", d=f"M{box.width - CHEVRON} {box.height // 2 - 5}l5 5l-5 5", class_="chevron")
        content = element("a", *parts, chevron, href=web_link(node.link), aria_label=in_full)
    else:
        content = element("g", *parts, role="img", aria_label=in_full)
    return element(
        "g",
        content,
        role="listitem",
        aria_level=box.depth + 1,
        class_="node" if node.tone is None else f"node {tone_class(node.tone)}",
        transform=f"translate({box.left} {box.top})",
    )


def _widest(lines: list[str]) -> int:
    return ceil(max(map(width_of, lines), default=0))
