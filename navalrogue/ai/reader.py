"""Reads BehaviorTree.CPP version 4 XML, with its includes, into elements that know their file and line."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.parsers import expat

from navalrogue.errors import NavalRogueError, read_limited, unknown

SHIPPED = Path(__file__).resolve().parent / "trees"

MAX_BYTES = 1 << 20  # of a file and all that it includes
MAX_FILES = 32
MAX_SECTIONS = 256  # trees and includes, in all the files
MAX_ELEMENTS = 20_000  # in one file
MAX_DEPTH = 64
MAX_ATTRIBUTES = 100
MAX_WORD = 100  # characters in a name or a port's value

_MODEL = "TreeNodesModel"
_SECTIONS = ("BehaviorTree", "include", _MODEL)
_PROSE = ("name", "_description", "description", "path")  # attributes of any length


@dataclass
class Element:
    tag: str
    attributes: dict[str, str]
    path: Path
    line: int
    children: list["Element"] = field(default_factory=list)

    def error(self, complaint: str) -> NavalRogueError:
        return NavalRogueError(f"{self.path}, line {self.line}: {complaint}")

    def descendants(self) -> Iterator["Element"]:
        waiting = list(self.children)
        while waiting:
            yield (element := waiting.pop())
            waiting += element.children


class _Parser:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.open = [Element("", {}, path, 1)]
        self.elements = self.blank_lines = 0
        self.expat = expat.ParserCreate()
        self.expat.StartElementHandler = self._start
        self.expat.EndElementHandler = lambda tag: self.open.pop()
        self.expat.CharacterDataHandler = self._text
        self.expat.StartDoctypeDeclHandler = self._doctype

    def parse(self, contents: bytes) -> Element:
        contents = contents.removeprefix(codecs.BOM_UTF8)
        document = contents.lstrip()  # XML allows nothing before its declaration
        self.blank_lines = contents.count(b"\n", 0, len(contents) - len(document))
        try:
            self.expat.Parse(document, True)
        except NavalRogueError:
            raise
        except expat.ExpatError as error:
            raise self._here().error(f"not valid XML: {expat.ErrorString(error.code)}") from None
        except (LookupError, ValueError):
            raise self._here().error("the declared encoding is not supported: save the file as UTF-8") from None
        return self.open[0].children[0]

    def _here(self) -> Element:
        return Element("", {}, self.path, self.blank_lines + self.expat.CurrentLineNumber)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        element = self._here()
        element.tag, element.attributes = tag, attributes
        self.elements += 1
        if len(self.open) > MAX_DEPTH + 2:
            raise element.error(f"the tree is more than {MAX_DEPTH} nodes deep")
        if self.elements > MAX_ELEMENTS or len(attributes) > MAX_ATTRIBUTES:
            raise element.error(f"a file is limited to {MAX_ELEMENTS:,} elements of {MAX_ATTRIBUTES} attributes")
        for word in (tag, *attributes, *(text for name, text in attributes.items() if name not in _PROSE)):
            if len(word) > MAX_WORD:
                raise element.error(f"{word[:20]!r}... is longer than the limit of {MAX_WORD} characters")
        self.open[-1].children.append(element)
        self.open.append(element)

    def _text(self, text: str) -> None:
        if text.strip() and not (len(self.open) > 2 and self.open[2].tag == _MODEL):
            raise self._here().error(f'stray text {text.strip()[:40]!r}: give a value as port="value" in its tag')

    def _doctype(self, *_: Any) -> None:
        raise self._here().error("DOCTYPE and entity declarations are not allowed in a tree")


class Library:
    """The trees of one file and of those that it includes."""

    def __init__(self, path: Path) -> None:
        self.trees: dict[str, Element] = {}
        self.port_defaults: dict[str, dict[str, str]] = {}  # of subtrees, from an editor's model
        self.files: list[Path] = []
        self._bytes_left, self._sections_left = MAX_BYTES, MAX_SECTIONS
        root = self._read(path, ())
        self.main = self._find_main(root)

    def body(self, name: str, user: Element) -> Element:
        """The top node of a tree."""
        if name not in self.trees:
            raise user.error(unknown("tree", name, self.trees))
        tree = self.trees[name]
        if len(tree.children) != 1:
            raise tree.error(f"a BehaviorTree needs exactly one child, not {len(tree.children)}")
        return tree.children[0]

    def _find_main(self, root: Element) -> str:
        """Unless the file names it, the main tree is the one that no other uses."""
        name = root.attributes.get("main_tree_to_execute")
        if not name:
            used = {node.attributes.get("ID") for tree in self.trees.values() for node in tree.descendants()}
            own = [name for name, tree in self.trees.items() if tree.path == root.path] or list(self.trees)
            tops = (
                own if len(own) == 1 else [name for name in own if name not in used and self.trees[name].children]
            )
            if not own:
                raise root.error("the file holds no BehaviorTree")
            if len(tops) != 1:
                raise root.error(f"main_tree_to_execute must say which to run of {', '.join(tops or own):.200}")
            name = tops[0]
        self.body(name, root)
        return name

    def _read(self, path: Path, including: tuple[Path, ...]) -> Element:
        contents = read_limited(path, "tree", MAX_BYTES)
        self._bytes_left -= len(contents)
        self.files.append(real_path := path.resolve())
        if self._bytes_left < 0 or len(self.files) > MAX_FILES:
            raise NavalRogueError(
                f"{path}: a tree with its includes is limited to {MAX_FILES} files and {MAX_BYTES:,} bytes"
            )
        root = _Parser(path).parse(contents)
        if root.tag != "root" or root.attributes.get("BTCPP_format", "4") != "4":
            raise root.error('a tree file must start with <root BTCPP_format="4">')
        for section in root.children:
            self._sections_left -= 1
            if self._sections_left < 0:
                raise section.error(f"the files are limited to {MAX_SECTIONS} trees and includes in all")
            if section.tag == "include":
                self._include(section, (*including, real_path))
            elif section.tag == "BehaviorTree":
                self._add(section)
            elif section.tag == _MODEL:
                self._note_defaults(section)
            else:
                raise section.error(unknown("element", section.tag, _SECTIONS))
        return root

    def _add(self, tree: Element) -> None:
        name = tree.attributes.get("ID", "")
        if earlier := self.trees.get(name):
            raise tree.error(f"the tree {name!r} is already defined in {earlier.path}, line {earlier.line}")
        self.trees[name] = tree

    def _note_defaults(self, model: Element) -> None:
        for entry in model.children:
            if entry.tag == "SubTree":
                ports = [port.attributes for port in entry.children[:MAX_ATTRIBUTES]]
                defaults = {port.get("name", ""): port["default"] for port in ports if "default" in port}
                self.port_defaults[entry.attributes.get("ID", "")] = defaults

    def _include(self, element: Element, including: tuple[Path, ...]) -> None:
        if set(element.attributes) != {"path"}:
            raise element.error("an include takes one attribute, path")
        path = self._locate(element, including[-1].parent)
        if path in including:
            raise element.error(f"the include {element.attributes['path']!r} makes a cycle")
        if path not in self.files:
            self._read(path, including)

    def _locate(self, element: Element, folder: Path) -> Path:
        """Links are followed before the folder is judged, so that none leads out of it."""
        name = element.attributes["path"].replace("\\", "/")
        shipped = {path.name: path for path in SHIPPED.glob("*.xml")}
        if folder == SHIPPED and name in shipped:
            return shipped[name]
        try:
            path = (folder / name[:1000]).resolve()
            if not path.is_relative_to(self.files[0].parent):
                raise element.error(f"the include {name[:200]!r} is outside the tree's folder")
            if path.is_file():
                return path
        except (OSError, RuntimeError):  # too long a name, or a loop of links
            raise element.error(f"the include {name[:200]!r} is not a usable path") from None
        if name not in shipped:
            beside = sorted(path.name for path in folder.glob("*.xml"))
            raise element.error(unknown("include", name[:MAX_WORD], dict.fromkeys([*beside, *shipped])))
        return shipped[name]
