import html
import re

import pytest
from django.utils.html import strip_tags
from hypothesis import given
from hypothesis import strategies as st

from eduadapt.markup import from_html, from_plain, plain_text, render_inline, render_markdown, to_html

PICTURE, SOUND, FILM = ("a" * 32 + ending for ending in (".png", ".mp3", ".webm"))
FILES = {"cell.png": f"media:{PICTURE}", "talk.mp3": f"media:{SOUND}"}


def imported(source):
    return from_html(source, FILES.get)


def shown(page):
    return "".join(html.unescape(strip_tags(page)).split())


@pytest.mark.parametrize("render", [render_markdown, render_inline])
@pytest.mark.parametrize("spelling", ['![a "cell"](media:{})', '[html]<img src="media:{}" alt="a &quot;cell&quot;">'])
def test_stored_media_show_by_their_extension(render, spelling):
    words = '"a &quot;cell&quot;"'
    assert f'<img class="img-fluid" src="/media/{PICTURE}" alt={words}>' in render(spelling.format(PICTURE))
    for tag, name in (("audio", SOUND), ("video", FILM)):
        player = f'<{tag} controls="" preload="none" src="/media/{name}" aria-label={words}></{tag}>'
        assert player in render(spelling.format(name))
    assert plain_text(spelling.format(PICTURE)) == 'a "cell"'


def test_html_text_has_formulas_outside_its_code():
    text = r"[html]<p>H<sub>2</sub>O, <u>m</u><sup>-1</sup>, \(a &lt;<br>b\)</p><p><code>\(c\)</code> $5 or $6</p>"
    assert "<mi>a</mi><mo>&lt;</mo><mi>b</mi>" in render_markdown(text)
    assert render_inline(text).endswith(r"</math><br><code>\(c\)</code> $5 or $6")
    assert plain_text(text) == r"H₂O, m⁻¹, a < b \(c\) $5 or $6"


def test_an_option_keeps_the_lines_of_its_code_and_tables():
    assert render_inline("```\nif a:\n  b\n```") == "<code>if a:<br>&nbsp;&nbsp;b</code>"
    assert render_inline("[html]<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>") == "a | b<br>c"


@pytest.mark.parametrize(
    ("source", "markdown"),
    [
        ('<p dir="ltr" style="text-align: left">One\n two<br></p><p>&nbsp;</p><div>a<br>b</div>', "One two\n\na\nb"),
        ('<h3>T</h3><b>a </b><span style="font-style: italic">b</span> <tt>c*</tt>', "**T**\n\n**a** *b* `c*`"),
        ("<ul><li>a<li>b</ul><ol start=3><li>c</ol>", "- a\n- b\n\n3. c"),
        ("<pre>if a &lt; b:<br>  c</pre>", "```\nif a < b:\n  c\n```"),
        ("<table><tr><th>a</th></tr><tr><td>1</td></tr></table>", "| a |\n| --- |\n| 1 |"),
        ('<img src="cell.png" alt="A cell">', f"![A cell](media:{PICTURE})"),
        ('<audio controls><source src="talk.mp3">talk.mp3</audio>.', f"![](media:{SOUND})."),
        ('<a href="talk.mp3">Listen</a>', f"Listen ![](media:{SOUND})"),
        ('<img src="x/lost%20map.png">', "[missing: lost map.png]"),
        ('<iframe src="https://example.org/v" title="Film"></iframe>', "[Film](https://example.org/v)"),
        (r"<p>\(a_1*b_2 &lt; c\) \[x<y\] $$\frac{a}{b}$$</p>", r"\(a_1*b_2 < c\) \[x<y\] $$\frac{a}{b}$$"),
        ('<img class="equation_image" src="//c/e" data-equation-content="x^2&lt;1">', r"\(x^2<1\)"),
        ('a<script>b</script><span style="display: none">c</span><!-- d -->', "a"),
        ("<p>$5 and [[1]] or <b>[[2]]</b></p>", "$5 and [[1]] or **[[2]]**"),
    ],
)
def test_simple_html_becomes_markdown(source, markdown):
    assert imported(source) == markdown


@pytest.mark.parametrize(
    "source",
    [
        "<p>H<sub>2</sub>O is <u>not</u></p>",
        '<table><tbody><tr><td colspan="2">a</td></tr></tbody></table>',
        "<table><tbody><tr><td>no heading</td></tr></tbody></table>",
        "<math><msqrt><mn>2</mn></msqrt></math>",
        '<ol type="a"><li>b</li></ol>',
        "walk<em>ed</em>",
    ],
)
def test_what_markdown_cannot_say_stays_html(source):
    assert imported(source) == "[html]" + source


def test_a_drawing_is_handed_over_as_a_picture():
    asked = []
    text = from_html("<svg><script>a</script></svg>", lambda source: asked.append(source) or f"media:{PICTURE}")
    assert text == f"![](media:{PICTURE})"
    assert asked[0].startswith("data:image/svg+xml;base64,")


@pytest.mark.parametrize("text", ["$5 and $10", "2*3 and a_b", "a ____ b", "x < y", r"\(a*b*c\) $x^2$", "[[1]] [[2]]"])
def test_harmless_plain_text_is_left_alone(text):
    assert from_plain(text) == text


def test_no_break_spaces_stay_only_where_they_have_a_purpose():
    assert from_plain("Is\xa0it\xa05\xa0kg\xa0?") == "Is it\xa05\xa0kg\xa0?"


PLAIN = [*"*_`~#>-+|<&![]():. \n1a", "**", "[html]", "&amp;", "[[1]]", "<a@b.c>", "---", "    ", "\\a", "\\*", "$one "]


@given(st.lists(st.sampled_from(PLAIN)).map("".join))
def test_plain_text_shows_as_it_was(text):
    for ours in (from_plain(text), imported(f"<p>{html.escape(text)}</p>"), imported(f"<b>{html.escape(text)}</b>")):
        assert shown(render_markdown(ours)) == shown(render_inline(ours)) == "".join(text.split())


HOSTILE = [
    *("<script>a</script>", "<img src=//e.org/a onerror=a>", '<a href="javascript:a">', "<svg onload=a>", "</svg>"),
    *("<style>", "<iframe src=//e.org>", "<video poster=//e.org src=//e.org>", "<math>", "<mtext>", "<table>", "<td>"),
    *("<u style='background:url(//e.org)'>", "<!--", "<![", "<", ">", '"', r"\(", r"\)", "<pre>", "<msup>", "x", "\0"),
]


@given(st.lists(st.sampled_from(HOSTILE)).map("".join))
def test_html_can_neither_run_script_nor_load_from_elsewhere(source):
    for text in (imported(source), "[html]" + source):
        for tag in re.findall("<[^>]*>", render_markdown(text) + render_inline(text)):
            assert not re.search(r'<(script|style|svg|iframe)| (style|on\w+|src|poster)=|href="javascript', tag)
        assert not re.search(r"<(p|div|table|pre)\b", render_inline(text))
        assert "\n" not in plain_text(text)


@pytest.mark.parametrize("spelling", ["$a<b$ ![talk](media:{})", '[html]$a&lt;b$ <img src="media:{}" alt="talk">'])
def test_exported_html_leaves_formulas_and_files_to_the_other_system(spelling):
    player = f'<audio controls="true" title="talk"><source src="files/{SOUND}"></audio>'
    assert to_html(spelling.format(SOUND), "files/{}".format, inline=True) == rf"\(a&lt;b\) {player}"
    assert to_html(spelling.format(SOUND), lambda name: None, inline=True) == r"\(a&lt;b\) [talk]"
