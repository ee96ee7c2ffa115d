"""Draws a tree as text or SVG. Both give each node a row, so a tree of any size reads at one scale."""

import textwrap
from collections.abc import Iterator, Sequence
from xml.etree import ElementTree

from navalrogue.ai.compiler import NodeInfo, Tree
from navalrogue.ai.table import Kind
from navalrogue.errors import NavalRogueError

_LABEL_CHARACTERS = 60
_PORT_CHARACTERS = 70  # on one line of a picture
_CHARACTER_PX, _LINE_PX, _ROW_PX, _INDENT_PX, _MARGIN_PX = 7.9, 17, 26, 24, 16
_INK, _FAINT_INK, _BRANCH = "#1b2430", "#556170", "#9aa5b1"
_FILLS = {
    "Control": "#cfe0f5",
    "Decorator": "#e4d9f3",
    "Condition": "#fbeec1",
    "Action": "#d3ecdc",
    "SubTree": "#dfe3e8",
    "success": "#a8e0b5",
    "failure": "#f5b9b3",
    "running": "#ffd978",
    "inactive": "#f0f2f4",
}


def _plain(text: str) -> str:
    """Without line breaks, or anything that a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)


def _title(node: NodeInfo) -> str:
    label = _plain(node.label[: _LABEL_CHARACTERS + 1])
    label = label if len(label) <= _LABEL_CHARACTERS else f"{label[: _LABEL_CHARACTERS - 3]}..."
    return f'{node.type.name} "{label}"' if label else node.type.name


def _rows(tree: Tree, statuses: Sequence[str] | None) -> Iterator[tuple[int, NodeInfo, str, str]]:
    """Each node's index, its ports in words, and its status or "".

    A subtree is folded to one row if it was not ticked or, without statuses, if it has been drawn already.
    """
    if statuses is not None and len(statuses) != len(tree.nodes):
        raise NavalRogueError(f"there are {len(statuses)} statuses for the {len(tree.nodes)} nodes of {tree.name}")
    index, drawn = 0, set()
    while index < len(tree.nodes):
        node, status = tree.nodes[index], "" if statuses is None else statuses[index]
        words, following = [f"{name}={text}" for name, text in node.ports.items()], index + 1
        if node.type.kind == Kind.SUBTREE:
            body = tree.nodes[following].path, tree.nodes[following].line, node.label
            if status == "inactive" or (not status and body in drawn):
                words.append("(folded)" if status else "(as above)")
                following = int(tree.table["end"][index])
            drawn.add(body)
        yield index, node, _plain(" ".join(words)), status
        index = following


def as_text(tree: Tree, statuses: Sequence[str] | None = None) -> str:
    """`statuses` has one for each node, as an environment's `node_statuses` gives them."""
    parents, ends = tree.table["parent"].tolist(), tree.table["end"].tolist()
    stems, lines = [""] * len(tree.nodes), []
    for index, node, ports, status in _rows(tree, statuses):
        branch = ""
        if index:
            stem, is_last = stems[parents[index]], ends[index] == ends[parents[index]]
            branch, stems[index] = (f"{stem}`- ", f"{stem}   ") if is_last else (f"{stem}|- ", f"{stem}|  ")
        lines.append(f"{status and status.ljust(10)}{branch}{_title(node)} {ports}".rstrip())
    return "\n".join(lines)


def _add(parent: ElementTree.Element, tag: str, text: str | None = None, **attributes: object) -> None:
    rounded = {name: round(value, 1) if isinstance(value, float) else value for name, value in attributes.items()}
    ElementTree.SubElement(parent, tag, {name: str(value) for name, value in rounded.items()}).text = text


def _draw_node(
    svg: ElementTree.Element, node: NodeInfo, ports: str, status: str, x: float, y: int
) -> tuple[float, int]:
    """A box with its left edge's middle at the point, then the ports. Returns the right edge and the next row."""
    title = _title(node) + (f" [{status}]" if status not in ("", "inactive") else "")
    width = len(title) * _CHARACTER_PX + 14
    _add(svg, "rect", x=x, y=y - 10, width=width, height=20, rx=5, fill=_FILLS[status or node.type.category])
    _add(svg, "text", title, x=x + 7, y=y + 4, fill=_FAINT_INK if status == "inactive" else _INK)
    lines = textwrap.wrap(ports, _PORT_CHARACTERS, break_on_hyphens=False) or [""]
    for number, line in enumerate(filter(None, lines)):
        _add(svg, "text", line, x=x + width + 8, y=y + 4 + number * _LINE_PX, fill=_FAINT_INK)
    return x + width + 8 + max(map(len, lines)) * _CHARACTER_PX, y + _ROW_PX + (len(lines) - 1) * _LINE_PX


def as_svg(tree: Tree, statuses: Sequence[str] | None = None) -> str:
    """Nodes are coloured by their category, or by their status if those are given."""
    svg = ElementTree.Element("svg", {"font-family": "DejaVu Sans Mono, Menlo, Consolas, monospace"})
    _add(svg, "title", _plain(tree.name))
    _add(svg, "rect", width="100%", height="100%", fill="white")
    rows, right, y = {}, 0.0, _MARGIN_PX + 10
    for index, node, ports, status in _rows(tree, statuses):
        x = _MARGIN_PX + node.depth * _INDENT_PX
        rows[index] = y
        if index:
            elbow = f"M{x - _INDENT_PX + 10} {rows[tree.table['parent'][index]] + 10}V{y}H{x}"
            _add(svg, "path", d=elbow, fill="none", stroke=_BRANCH)
        edge, y = _draw_node(svg, node, ports, status, x, y)
        right = max(right, edge)
    width, height = round(right) + _MARGIN_PX, y
    svg.attrib |= {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {width} {height}", "font-size": "13"}
    svg.attrib |= {"width": str(width), "height": str(height)}
    ElementTree.indent(svg)
    return ElementTree.tostring(svg, "unicode")
