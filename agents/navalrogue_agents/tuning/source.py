"""A tree's files as text, edited in place so that comments, layout and line ends survive."""

import codecs
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from navalrogue.ai import Tree
from navalrogue.ai.reader import Library

_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
_MARKUP = re.compile(
    r"""<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|<(?P<tag>/?[^\s/>]+)(?P<attributes>(?:"[^"]*"|'[^']*'|[^>"'])*)>""",
    re.DOTALL,
)
_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")

Span = tuple[int, int]


class Tag(NamedTuple):
    name: str  # with its slash, if it closes an element
    span: Span
    values: dict[str, Span]  # of the attributes, inside their quotes


class Edit(NamedTuple):
    path: Path
    span: Span
    text: str


def _encoding_of(contents: bytes) -> str:
    """Under each of these, a byte-order mark stays in the text as a character."""
    if contents.startswith((codecs.BOM_UTF16_LE, b"<\0")):
        return "utf-16-le"
    if contents.startswith((codecs.BOM_UTF16_BE, b"\0<")):
        return "utf-16-be"
    return declared[1].decode() if (declared := _ENCODING.match(contents)) else "utf-8"


def tags_in(text: str) -> Iterator[Tag]:
    """Of a document that is known to be well formed."""
    for match in _MARKUP.finditer(text):
        if match["tag"]:
            attributes = _ATTRIBUTE.finditer(text, *match.span("attributes"))
            yield Tag(match["tag"], match.span(), {attribute[1]: attribute.span(3) for attribute in attributes})


def _edited(text: str, edits: Mapping[Span, str]) -> str:
    for (start, end), new in sorted(edits.items(), reverse=True):
        text = text[:start] + new + text[end:]
    return text


class Source:
    def __init__(self, tree: Tree) -> None:
        contents = {path: path.read_bytes() for path in tree.files}
        self.texts = {path: data.decode(_encoding_of(data)) for path, data in contents.items()}
        self.main, self._main_tree = tree.files[0], Library(tree.files[0]).main
        self._encoding = _encoding_of(contents[self.main])

    def write(self, edits: list[Edit], merged: bool, remark: str = "") -> bytes:
        """The main file with the edits made. If `merged`, it holds what it included, and so loads anywhere."""
        changes: dict[Path, dict[Span, str]] = {path: {} for path in self.texts}
        for path, span, text in edits:
            changes[path][span] = changes[path].get(span, "") + text
        texts = [_edited(text, changes[path]) for path, text in self.texts.items()]
        text = self._merge(texts) if merged else texts[0]
        if remark:
            start, line_end = next(tags_in(text)).span[0], "\r\n" if "\r\n" in text else "\n"
            remark = re.sub("-(?=-)", "- ", "".join(c if c.isprintable() else "?" for c in remark))
            text = f"{text[:start]}<!-- {remark} -->{line_end}{text[start:]}"
        return text.encode(self._encoding, "xmlcharrefreplace")

    def _merge(self, texts: list[str]) -> str:
        main, *included = (
            _edited(text, {tag.span: "" for tag in tags_in(text) if tag.name in ("include", "/include")})
            for text in texts
        )
        bodies = ""
        for text in included:
            tags = list(tags_in(text))
            bodies += text[tags[0].span[1] : tags[-1].span[0]]
        root, *_, end = tags_in(main)
        edits = {(end.span[0], end.span[0]): bodies}
        if "main_tree_to_execute" not in root.values:
            edits[root.span[1] - 1, root.span[1] - 1] = f" main_tree_to_execute={quoteattr(self._main_tree)}"
        return _edited(main, edits)
