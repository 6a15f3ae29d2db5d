"""A formula as one line of plain text: (a + b)/2, x², √(x + 1)."""

import re
from xml.etree.ElementTree import Element

RAISED = dict(zip("0123456789+−n′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ′", strict=True))
LOWERED = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))
ACCENTS = {"^": "\u0302", "→": "\u20d7", "˙": "\u0307", "~": "\u0303"}
SPACED = set("=≠≈≡<>≤≥+−±×÷→⇒⇔∈∪∩")


def linear(element: Element) -> str:
    parts = [linear(child).strip() for child in element] if element.tag not in ("mrow", "math", "mtd") else []
    match element.tag:
        case "mrow" if element.get("class") == "math-overline":
            return "".join(letter + "\u0305" for letter in _joined(element))
        case "mfrac" if element.get("linethickness") == "0":
            return " choose ".join(parts)
        case "mfrac":
            return "/".join(map(_grouped, parts))
        case "msqrt":
            return "√" + _grouped("".join(parts))
        case "mroot":
            return script(parts[1], RAISED, "") + "√" + _grouped(parts[0])
        case "mover" if parts[1] in ACCENTS:
            return "".join(letter + ACCENTS[parts[1]] for letter in parts[0])
        case "msup" | "mover":
            return parts[0] + script(parts[1], RAISED, "^")
        case "msub" | "munder":
            return parts[0] + script(parts[1], LOWERED, "_")
        case "msubsup" | "munderover":
            return parts[0] + script(parts[1], LOWERED, "_") + script(parts[2], RAISED, "^") + " "
        case "mtable":
            return "; ".join(parts)
        case "mtr":
            return " ".join(parts)
        case "mspace":
            return " "
        case "mphantom":
            return ""
    return (element.text or "") + _joined(element)


def _joined(row: Element) -> str:
    text = ""
    for place, child in enumerate(row):
        part = linear(child)
        follows_value = bool(text) and not text.endswith((" ", "(", "["))
        if part == "=" or (child.tag == "mo" and part in SPACED and follows_value and child.get("lspace") != "0"):
            part = f" {part} "
        elif child.tag == "mfrac":
            # Without these, 2½ would read 21/2, and ½x would read 1/2x.
            before_value = place + 1 < len(row) and row[place + 1].tag not in ("mo", "mspace", "mtext")
            part = f"({part})" if before_value else f" {part}" if follows_value else part
        text += part
    return text


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\d.]+|√?.[⁰¹²³⁴⁵⁶⁷⁸⁹₀-₉]*|\([^()]*\)|[A-Za-z]*\([^()]*\)", text) else f"({text})"


def script(text: str, forms: dict[str, str], sign: str) -> str:
    compact = text.replace(" ", "")
    if all(letter in forms for letter in compact):
        return "".join(forms[letter] for letter in compact)
    return sign + _grouped(text)
