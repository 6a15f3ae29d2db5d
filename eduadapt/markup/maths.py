"""LaTeX to MathML Core, the part of MathML that every browser draws."""

import html
import re
import unicodedata
from itertools import accumulate
from xml.etree.ElementTree import Element, tostring

from eduadapt import limits

# A few macros that use one another expand without practical end.
DEFINITIONS = re.compile(r"\\(?:[egx]?def|let|(?:re)?new(?:command|environment)|DeclareMathOperator)(?![A-Za-z])")
# latex2mathml lays these out only under another name.
ENVIRONMENTS = {"aligned": "align*", "gathered": "matrix", "gather": "matrix", "gather*": "matrix"}
CHILDREN = {
    **dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2),
    **dict.fromkeys(("msubsup", "munderover"), 3),
}
# MathML Core has no bold or italic attribute; Unicode has letters for them.
LETTER_STYLES = {
    "bold": "BOLD",
    "italic": "ITALIC",
    "bold-italic": "BOLD ITALIC",
    "double-struck": "DOUBLE-STRUCK",
    "script": "SCRIPT",
    "fraktur": "FRAKTUR",
    "sans-serif": "SANS-SERIF",
    "monospace": "MONOSPACE",
}
THIN_SPACE = "0.167em"
BARS = ("―", "¯", "‾")
# Drawn by static/markup/maths.css.
CLASSES = {
    "math-overline",
    "math-underline",
    "math-left",
    "math-right",
    "math-box",
    "math-cancel",
    "math-rule-above",
    "math-rule-before",
}


def to_mathml(latex: str, *, display: bool = False) -> Element | None:
    """A formula's `<math>` element, or None if it is broken or uses what we cannot draw."""
    if len(latex) > limits.MAX_FORMULA_LENGTH or DEFINITIONS.search(latex) or not _is_balanced(latex):
        return None
    from latex2mathml.converter import convert_to_element

    try:
        math = convert_to_element(_as_meant(latex), display="block" if display else "inline")
        for element in math.iter():
            element.text = re.sub(r"&#x[0-9A-Fa-f]+;", lambda code: html.unescape(code[0]), element.text or "")
        if any(map(_is_broken, math.iter())) or not "".join(math.itertext()).strip():
            return None
        for element in list(math.iter()):
            _adapt(element)
    # Its errors share no base class, and bad input also reaches it as IndexError, StopIteration and RecursionError.
    except Exception:
        return None
    return math


def formula_html(latex: str, typed: str, *, display: bool) -> str:
    """MathML or, where that fails, the formula as it was `typed`."""
    math = to_mathml(latex, display=display)
    if math is None:
        return f"<code>{html.escape(typed)}</code>"
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _is_balanced(latex: str) -> bool:
    steps = [{"{": 1, "}": -1}.get(token, 0) for token in re.findall(r"\\.|[{}]", latex)]
    depths = list(accumulate(steps, initial=0))
    return min(depths) == 0 == depths[-1] and max(depths) < 30 and latex.count(r"\begin") == latex.count(r"\end")


def _as_meant(latex: str) -> str:
    """Respell what teachers type and LaTeX would drop or refuse."""
    latex = re.sub(r"(?<!\\)%", r"\\%", latex)
    # latex2mathml leaves a lone upright letter, such as the unit m, in italics.
    latex = re.sub(r"\\mathrm\s*\{([A-Za-z])\}", r"\\text{\1}", latex)
    latex = re.sub(r"(?<=\d)\{,\}(?=\d)", r"\\text{,}", latex)
    latex = re.sub(r"\\text\{[^{}]*\}|(_{3,})", lambda run: rf"\text{{{run[1]}}}" if run[1] else run[0], latex)
    latex = re.sub(r"\\(?:begin|end)\{(?:equation|displaymath)\*?\}", "", latex)
    latex = re.sub(r"(\\(?:begin|end))\{([a-z*]+)\}", lambda at: f"{at[1]}{{{ENVIRONMENTS.get(at[2], at[2])}}}", latex)
    if r"\\" in latex and r"\begin" not in latex and r"\substack" not in latex:
        environment = "align*" if "&" in latex else "matrix"
        return rf"\begin{{{environment}}}{latex}\end{{{environment}}}"
    return latex


def _is_broken(element: Element) -> bool:
    is_unknown_command = element.tag != "mtext" and re.match(r"\\.", element.text or "") is not None
    return is_unknown_command or len(element) != CHILDREN.get(element.tag, len(element))


def _adapt(element: Element) -> None:
    """Say in MathML Core, or in a class, what latex2mathml says in the older MathML that Chromium ignores."""
    if style := LETTER_STYLES.get(element.get("mathvariant", "")):
        del element.attrib["mathvariant"]
        for part in element.iter():
            part.text = "".join(_styled(letter, style) for letter in part.text or "")
    if element.tag == "menclose":
        element.tag = "mrow"
        element.set("class", "math-cancel" if "strike" in element.get("notation", "") else "math-box")
    elif element.tag == "mtable":
        _adapt_table(element)
    elif element.tag == "mtext":
        element.text = re.sub(r"\\([%$&#_{}])", r"\1", element.text or "")
    elif element.tag in ("mover", "munder") and element[1].text in BARS:
        # Fonts stretch a bar unevenly or not at all.
        element.set("class", "math-overline" if element.tag == "mover" else "math-underline")
        element.tag = "mrow"
        del element[1]
    elif element.tag in ("mover", "munder") and element[1].tag == "mo":
        element.set("accent" if element.tag == "mover" else "accentunder", "true")
    elif element.tag in ("mi", "mo") and element.text in ("±", "∓"):
        element.tag = "mo"
    elif element.tag == "msup" and element[1].text == "∘":
        element.tag, element[1].tag, element[1].text = "mrow", "mi", "°"
    elif element.tag in ("mrow", "mtd"):
        _tighten_signs(element)
        _space_functions(element)


def _adapt_table(table: Element) -> None:
    row_lines, column_lines = table.get("rowlines", "").split(), table.get("columnlines", "").split()
    for down, row in enumerate(table):
        for across, cell in enumerate(row):
            classes = {
                f"math-{cell.get('columnalign')}": True,
                "math-rule-above": down > 0 and row_lines[down - 1 : down] == ["solid"],
                "math-rule-before": across > 0 and column_lines[across - 1 : across] == ["solid"],
            }
            if names := [name for name, applies in classes.items() if applies and name in CLASSES]:
                cell.set("class", " ".join(names))


def _tighten_signs(row: Element) -> None:
    """Close the gaps that a browser would leave inside |x| and after the minus of "× −4"."""
    bars = [child for child in row if child.tag == "mo" and child.text == "|"]
    paired = bars if len(bars) % 2 == 0 else []
    for before, child in zip([None, *row], row, strict=False):
        follows_operator = before is not None and before.tag == "mo" and before.text not in (*")]}|!′",)
        is_sign = child.text in ("−", "+", "±") and (follows_operator or before in paired[::2])
        if child.tag == "mo" and (is_sign or child in paired):
            child.attrib.update(lspace="0", rspace="0")


def _space_functions(row: Element) -> None:
    """Set "2 sin x" apart, which would otherwise read "2sinx"."""
    spaced: list[Element] = []
    for before, child in zip([None, *row], row, strict=False):
        if before is not None and "mo" not in (before.tag, child.tag) and (_is_function(before) or _is_function(child)):
            spaced.append(Element("mspace", width=THIN_SPACE))
        spaced.append(child)
    row[:] = spaced


def _is_function(element: Element) -> bool:
    name = element[0] if element.tag in ("msub", "msup", "msubsup") else element
    return name.tag == "mi" and len(name.text or "") > 1 and (name.text or "").isalpha()


def _styled(letter: str, style: str) -> str:
    name = re.sub("^(LATIN|GREEK) | LETTER", "", unicodedata.name(letter, ""))
    # ℝ and a few more were in Unicode before the rest, under shorter names.
    for candidate in (f"MATHEMATICAL {style} {name}", f"{style} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return letter
