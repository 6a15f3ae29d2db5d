"""Markdown and maths to safe HTML."""

from eduadapt.markup.rendering import plain_text, render_inline, render_markdown

__all__ = ["plain_text", "render_inline", "render_markdown"]
