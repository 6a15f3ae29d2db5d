import html
import re

import pytest
from django.utils.html import strip_tags
from django.utils.safestring import SafeString
from hypothesis import given
from hypothesis import strategies as st

from eduadapt import limits
from eduadapt.markup import plain_text, render_inline, render_markdown


def visible(markup):
    return html.unescape(strip_tags(markup)).strip()


@pytest.mark.parametrize(
    "text",
    [
        *("$5 and $10", "from $5-$10", "5$, 10$", "$ 5 or $ 6", "$HOME/$USER", "=$A$1+$B$2"),
        *("a < b > c", "<div>x</div>", "<script>alert(1)</script>", "[1]: see"),
        *("2*3*4", "a*b*c", "x**2 + y**2", "(a+b)*(c+d)*e", "2 * 3 * 4"),
        *("____", "a ____ b ____ c", "__init__", "c__t and d__g"),
        *(r"$\frac{1}$", r"$\frac{1}{2$", "$x^$", r"$\unknown x$", r"\(x", r"$\left(x$", r"$\def\a{b}\a$"),
    ],
)
def test_what_is_not_markup_shows_as_typed(text):
    assert visible(render_markdown(text)) == visible(render_inline(text)) == plain_text(text) == text
    assert "<math" not in render_markdown(text)


def test_markdown_gives_emphasis_lists_code_and_tables():
    page = render_markdown("**a** *b* un**believ**able `$x$`\n\n- c\n\n```\n<d>\n```\n\n|e|\n|--:|\n|1|")
    assert isinstance(page, SafeString)
    assert "<strong>a</strong> <em>b</em> un<strong>believ</strong>able <code>$x$</code>" in page
    for part in ("<li>c</li>", "<code>&lt;d&gt;\n</code>", '<td class="text-end">1</td>'):
        assert part in page


@pytest.mark.parametrize(
    ("text", "display"),
    [("$x^2$", "inline"), ("$ x^2 $", "inline"), (r"\(x^2\)", "inline"), ("$$x^2$$", "block"), (r"\[x^2\]", "block")],
)
def test_each_delimiter_gives_mathml(text, display):
    formula = "<mrow><msup><mi>x</mi><mn>2</mn></msup></mrow></math>"
    focus = ' tabindex="0"' if display == "block" else ""
    assert f'<math display="{display}"{focus}>{formula}' in render_markdown(f"For $5, find {text}.")
    assert render_inline(text) == f'<math display="inline">{formula}'


def test_a_line_of_a_displayed_formula_does_not_start_a_list():
    page = render_markdown("Add:\n$$\na\n+ b\n$$\nThen stop.")
    assert "<mi>a</mi><mo>+</mo><mi>b</mi>" in page
    assert page.endswith("<p>Then stop.</p>\n")


@pytest.mark.parametrize(
    ("latex", "part"),
    [
        (r"\mathbf{AB}", "<mi>𝐀</mi><mi>𝐁</mi>"),
        (r"\sin x", '<mi>sin</mi><mspace width="0.167em">'),
        (r"\begin{aligned}a&=b\\c&=d\end{aligned}", '<mtd class="math-right"><mi>c</mi>'),
        (r"\cancel{x}", 'class="math-cancel"'),
        (r"\overline{AB}", 'class="math-overline"'),
        (r"50% + x", "<mi>x</mi>"),
        (r"3 + ____", "<mtext>____</mtext>"),
        (r"\text{<b>5%}", "<mtext>&lt;b&gt;5%</mtext>"),
        (r"a\hspace{999em}b", "<mspace></mspace>"),
    ],
)
def test_formulas_use_only_what_chromium_draws(latex, part):
    assert part in render_inline(f"${latex}$")


def test_headings_stay_out_of_the_pages_outline():
    assert render_markdown("# Part A") == "<p><strong>Part A</strong></p>\n"


def test_an_option_holds_no_blocks():
    assert render_inline("> 5\n- 3") == "&gt; 5<br>\n- 3"
    assert plain_text("> 5") == "> 5"


def test_a_remote_image_becomes_a_link_and_an_embedded_one_shows():
    link = '<a href="https://example.org/a.png" rel="noopener noreferrer">a cell</a>'
    assert render_inline("![a cell](https://example.org/a.png)") == link
    assert 'src="data:image/png;base64,AAAA"' in render_inline("![a cell](data:image/png;base64,AAAA)")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("# Title\n\n**Find** [it](https://example.org)\n- a\n- b", "Title Find it a b"),
        (r"$\frac{a+b}{2} \le \sqrt{x^2-1}$", "(a + b)/2 ≤ √(x² − 1)"),
        (r"$2\frac12$ and $\frac12x$", "2 1/2 and (1/2)x"),
        (r"$H_2O$, $e^{x+1}$, $-3\times-4$, $90^\circ$", "H₂O, e^(x + 1), −3 × −4, 90°"),
    ],
)
def test_plain_text_is_one_readable_line(text, line):
    assert plain_text(text) == line


def test_text_past_the_limit_shows_as_typed():
    text = "**<b>** " * limits.MAX_TEXT_LENGTH
    assert render_markdown(text).startswith("<p>**&lt;b&gt;** ")
    assert render_inline(text).startswith("**&lt;b&gt;** ")


PIECES = [
    *"$*_{}^&|`#>\n x2\0\ud800",
    *("$$", r"\(", r"\)", r"\[", r"\]", r"\\", r"\frac", r"\sqrt", r"\text{", r"\begin{cases}", r"\end{cases}"),
    *("<img src=x onerror=a>", "[a](javascript:a)", r"\href{javascript:a}{b}", r"\style{color:red}{a}", "![a](//a)"),
]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from(["", "$"]))
def test_any_text_renders_without_script_style_or_remote_content(text, fence):
    text = fence + text + fence
    for page in (render_markdown(text), render_inline(text)):
        for tag in re.findall("<[^>]*>", page):
            assert not re.search(r'<(script|style|h\d)| (style|on\w+|src)=|href="javascript', tag)
    assert not re.search(r"<(p|div|ul|pre)\b", render_inline(text))
    assert "\n" not in plain_text(text)
