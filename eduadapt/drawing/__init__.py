"""Charts, trees and graphs as inline SVG, with all text escaped. Pages with them link eduadapt/drawing.css."""

from eduadapt.drawing.bars import range_bar, spread_bar, stacked_bar
from eduadapt.drawing.graph import GraphEdge, GraphNode, graph_drawing, stroke_sample
from eduadapt.drawing.lines import Series, line_chart
from eduadapt.drawing.qr import qr_code
from eduadapt.drawing.tree import TreeNode, tree_drawing

__all__ = [
    "GraphEdge",
    "GraphNode",
    "Series",
    "TreeNode",
    "graph_drawing",
    "line_chart",
    "qr_code",
    "range_bar",
    "spread_bar",
    "stacked_bar",
    "stroke_sample",
    "tree_drawing",
]
