"""Read a storyboard from a user's JSON. This checks its shape; whether it can be walked is for `verification`."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from curricula.graphs.boards import COLOURS, END, KINDS, LINK, START, Board, Edge, Graph, Node
from eduadapt import limits

ID = re.compile(r"[\w-]{1,80}")
WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)
UNWRITABLE = re.compile("[\0\ud800-\udfff]")
SPELLINGS = {"colors": "colours", "color": "colours", "colour": "colours", "gray": "grey"}
LONG_FIELDS = {
    "text": limits.MAX_TEXT_LENGTH,
    **dict.fromkeys(("condition", "rule", "refers_to", "attributes"), limits.MAX_CONDITION_LENGTH),
}


class BoardError(ValueError):
    """`where` is a path in the file, such as graphs[1].nodes[3].kind, counted from 1."""

    def __init__(self, code: str, where: str = "", detail: object = "") -> None:
        super().__init__(code, where, detail)
        self.code, self.where, self.detail = code, where, UNWRITABLE.sub("", str(detail))[:80]


def read_board(text: str) -> Board:
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise BoardError("not_json", detail=error.lineno) from None
    except BoardError:
        raise
    except (RecursionError, ValueError):
        raise BoardError("not_storyboard") from None
    if not isinstance(content, dict) or "graphs" not in map(_word, content):
        raise BoardError("not_storyboard")
    listed = _items(_record(content, "", ["graphs"]).get("graphs"), "graphs")
    if not listed:
        raise BoardError("not_storyboard")
    board = Board(tuple(_graph(*each) for each in listed))
    _check_unique(board.graphs, "graphs")
    check_size(board)
    return board


def check_size(board: Board) -> None:
    for code, size, limit in (
        ("many_graphs", len(board.graphs), limits.MAX_STORYBOARD_GRAPHS),
        ("many_nodes", max((len(graph.nodes) for graph in board.graphs), default=0), limits.MAX_GRAPH_NODES),
        ("many_edges", max((len(graph.edges) for graph in board.graphs), default=0), limits.MAX_GRAPH_EDGES),
        ("too_large", len(json.dumps(board.to_json())), limits.MAX_STORYBOARD_BYTES),
    ):
        if size > limit:
            raise BoardError(code, detail=limit // limits.MEGABYTE if code == "too_large" else limit)


def _graph(given: Any, where: str) -> Graph:
    record = _record(given, where, ["id", "title", "nodes", "edges"])
    nodes = tuple(_node(*each) for each in _items(record.get("nodes", []), f"{where}.nodes"))
    ids = {node.id for node in nodes}
    listed = _items(record.get("edges", []), f"{where}.edges")
    edges = tuple(_edge(edge, at, f"edge-{number}", ids) for number, (edge, at) in enumerate(listed, start=1))
    _check_unique(nodes, f"{where}.nodes")
    _check_unique(edges, f"{where}.edges")
    return Graph(_id(record.get("id", ""), where), _text(record.get("title", ""), f"{where}.title"), nodes, edges)


def _node(given: Any, where: str) -> Node:
    values = _values(Node, given, where)
    values["id"], values["kind"] = _id(values.get("id", ""), where), _word(values.get("kind", ""))
    if values["kind"] not in KINDS:
        raise BoardError("unknown_kind", where, values["kind"])
    if values["kind"] == LINK and not WEB_ADDRESS.fullmatch(values.get("refers_to", "")):
        raise BoardError("bad_link", where, values.get("refers_to", ""))
    if values["kind"] not in (START, END):
        values["title"] = values.get("title") or values["id"]
    return Node(**values)


def _edge(given: Any, where: str, default_id: str, node_ids: set[str]) -> Edge:
    values = _values(Edge, given, where)
    values["id"] = _id(values.get("id", default_id), where)
    for end in ("source", "target"):
        if values.get(end) not in node_ids:
            raise BoardError("unknown_node", f"{where}.{end}", values.get(end, ""))
    return Edge(**values)


def _values(part: type[Node] | type[Edge], given: Any, where: str) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in _record(given, where, [each.name for each in fields(part)]).items():
        at, longest = f"{where}.{name}", LONG_FIELDS.get(name, limits.MAX_STORYBOARD_NAME)
        if name == "attributes":
            if not isinstance(value, dict):
                raise BoardError("not_object", at)
            values[name] = {_text(key, at): _text(each, at, longest) for key, each in value.items()}
        elif name == "colours":
            colours = [_word(_text(each, at)) for each in (value if isinstance(value, list) else [value])]
            if len(colours) not in (1, 2) or not set(colours) <= set(COLOURS):
                raise BoardError("bad_colours", at, ", ".join(colours))
            values[name] = tuple(dict.fromkeys(colours))
        elif name != "generated":
            values[name] = _text(value, at, longest)
    return values


def _record(given: Any, where: str, names: list[str]) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise BoardError("not_object", where)
    record = _without_repeats([(_word(name), value) for name, value in given.items()])
    if unknown := [name for name in record if name not in names]:
        raise BoardError("unknown_field", where, unknown[0])
    return {name: value for name, value in record.items() if value is not None}


def _items(given: Any, where: str) -> list[tuple[Any, str]]:
    if not isinstance(given, list):
        raise BoardError("not_list", where)
    return [(each, f"{where}[{number}]") for number, each in enumerate(given, start=1)]


def _text(given: Any, where: str, longest: int = limits.MAX_STORYBOARD_NAME) -> str:
    if isinstance(given, list | dict | None) or UNWRITABLE.search(str(given)):
        raise BoardError("not_text", where)
    if len(str(given)) > longest:
        raise BoardError("too_long", where, longest)
    return str(given).strip()


def _id(given: Any, where: str) -> str:
    if not ID.fullmatch(text := _text(given, f"{where}.id")):
        raise BoardError("bad_id", where, text)
    return text


def _word(text: str) -> str:
    word = text.strip().lower()
    return SPELLINGS.get(word, word)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise BoardError("repeated_field", detail=Counter(name for name, _ in pairs).most_common(1)[0][0])
    return record


def _check_unique(parts: Iterable[Graph | Node | Edge], where: str) -> None:
    for part_id, count in Counter(part.id for part in parts).items():
        if count > 1:
            raise BoardError("repeated_id", where, part_id)
