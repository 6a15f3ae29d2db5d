"""Charts and trees as inline SVG, with all text escaped. Pages that show them link eduadapt/drawing.css."""

from eduadapt.drawing.bars import range_bar, spread_bar, stacked_bar
from eduadapt.drawing.lines import Series, line_chart
from eduadapt.drawing.qr import qr_code
from eduadapt.drawing.tree import TreeNode, tree_drawing

__all__ = ["Series", "TreeNode", "line_chart", "qr_code", "range_bar", "spread_bar", "stacked_bar", "tree_drawing"]
