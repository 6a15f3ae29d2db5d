import nh3
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

PARSER = MarkdownIt("js-default").disable("image")


def render_markdown(text: str) -> SafeString:
    return SafeString(nh3.clean(PARSER.render(text)))


def render_inline(text: str) -> SafeString:
    return SafeString(nh3.clean(PARSER.renderInline(text)))


def plain_text(text: str) -> str:
    return " ".join(text.split())
