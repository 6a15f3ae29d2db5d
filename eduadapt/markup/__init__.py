"""Markdown, maths and imported HTML to safe HTML."""

from eduadapt.markup.escaping import from_plain
from eduadapt.markup.exporting import to_html
from eduadapt.markup.importing import from_html
from eduadapt.markup.losses import losses_of
from eduadapt.markup.rendering import plain_text, render_inline, render_markdown

__all__ = ["from_html", "from_plain", "losses_of", "plain_text", "render_inline", "render_markdown", "to_html"]
