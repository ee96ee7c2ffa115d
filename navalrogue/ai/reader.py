"""Reads BehaviorTree.CPP version 4 XML, with its includes, into elements that know their file and line."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.parsers import expat

from navalrogue.errors import NavalRogueError, read_limited, unknown

SHIPPED = Path(__file__).parent / "trees"

MAX_BYTES = 1 << 20  # of a file and all that it includes
MAX_FILES = 32
MAX_DEPTH = 64

_SECTIONS = ("BehaviorTree", "include", "TreeNodesModel")


@dataclass
class Element:
    tag: str
    attributes: dict[str, str]
    path: Path
    line: int
    children: list["Element"] = field(default_factory=list)

    def error(self, complaint: str) -> NavalRogueError:
        return NavalRogueError(f"{self.path}, line {self.line}: {complaint}")


@dataclass
class Library:
    """The trees of one file and of those that it includes."""

    main: Element
    trees: dict[str, Element]
    files: list[Path]


def _parse(path: Path, contents: bytes) -> Element:
    parser = expat.ParserCreate()
    open_elements = [Element("", {}, path, 1)]

    def here() -> Element:
        return Element("", {}, path, parser.CurrentLineNumber)

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > MAX_DEPTH + 2:
            raise here().error(f"the tree is more than {MAX_DEPTH} nodes deep")
        element = Element(tag, attributes, path, parser.CurrentLineNumber)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def refuse_doctype(*_: Any) -> None:
        raise here().error("DOCTYPE and entity declarations are not allowed in a tree")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: open_elements.pop()
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        parser.Parse(contents, True)
    except expat.ExpatError as error:
        raise Element("", {}, path, error.lineno).error(f"not valid XML: {expat.ErrorString(error.code)}") from None
    except LookupError as error:
        raise here().error(f"not valid XML: {error}") from None
    return open_elements[0].children[0]


class _Reader:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.trees: dict[str, Element] = {}
        self.files: list[Path] = []
        self.bytes_left = MAX_BYTES

    def read(self, path: Path, including: tuple[Path, ...]) -> Element:
        contents = read_limited(path, "tree", MAX_BYTES)
        self.bytes_left -= len(contents)
        self.files.append(path.resolve())
        if self.bytes_left < 0 or len(self.files) > MAX_FILES:
            raise NavalRogueError(
                f"{path}: a tree with its includes is limited to {MAX_FILES} files and {MAX_BYTES:,} bytes"
            )
        root = _parse(path, contents)
        if root.tag != "root" or root.attributes.get("BTCPP_format", "4") != "4":
            raise root.error('a tree file must start with <root BTCPP_format="4">')
        for section in root.children:
            if section.tag not in _SECTIONS:
                raise section.error(unknown("element", section.tag, _SECTIONS))
            if section.tag == "include":
                self._include(section, (*including, path.resolve()))
            elif section.tag == "BehaviorTree":
                self._add(section)
        return root

    def _add(self, tree: Element) -> None:
        name = tree.attributes.get("ID", "")
        if name in self.trees:
            raise tree.error(
                f"the tree {name!r} is already defined in {self.trees[name].path}, line {self.trees[name].line}"
            )
        if len(tree.children) != 1:
            raise tree.error(f"a BehaviorTree needs exactly one child, not {len(tree.children)}")
        self.trees[name] = tree

    def _include(self, element: Element, including: tuple[Path, ...]) -> None:
        if set(element.attributes) != {"path"}:
            raise element.error("an include takes one attribute, path")
        name = element.attributes["path"]
        path = (element.path.parent / name).resolve()
        if not path.is_relative_to(self.folder) and element.path.parent != SHIPPED:
            raise element.error(f"the include {name!r} is outside the tree's folder")
        if not path.is_file():
            path = next((shipped for shipped in SHIPPED.glob("*.xml") if shipped.name == name), path)
        if not path.is_file():
            raise element.error(f"the include {name!r} is neither a file beside this one nor a shipped one")
        if path.resolve() in including:
            raise element.error(f"the include {name!r} makes a cycle")
        if path.resolve() not in self.files:
            self.read(path, including)


def read_library(path: Path) -> Library:
    reader = _Reader(path.resolve().parent)
    root = reader.read(path, ())
    own = [name for name, tree in reader.trees.items() if tree.path == path]
    main = root.attributes.get("main_tree_to_execute", own[0] if len(own) == 1 else None)
    if main is None:
        raise root.error(f"main_tree_to_execute must say which of the file's {len(own)} trees to run")
    if main not in reader.trees:
        raise root.error(unknown("tree", main, reader.trees))
    return Library(reader.trees[main], reader.trees, reader.files)
