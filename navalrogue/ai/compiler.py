"""Compiles a tree file to a node table. That is data, so no kernel is compiled again."""

import os
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import navalrogue.ai.leaves  # noqa: F401  (registers them)
from navalrogue.ai.catalogue import GENERIC_TAGS, LEAVES, MANY, NODE_TYPES, REQUIRED, SUBTREE, NodeType, PortType
from navalrogue.ai.links import link
from navalrogue.ai.reader import MAX_DEPTH, SHIPPED, Element, Library
from navalrogue.ai.table import Key, Kind, Node, Quick, Source
from navalrogue.ai.values import TRUTHS, Value, key_in, parse_value
from navalrogue.errors import NavalRogueError, unknown
from navalrogue.kernels.records import Records, zeros
from navalrogue.senses.features import ALL_FEATURES
from navalrogue.senses.outlook import part_of
from navalrogue.state import BOARD_KEYS, NOBODY

MAX_NODES = 1024

_LADDER = ("corsair", "privateer", "admiral")
_LABELS = ("name", "ID", "_description", "_uid", "_fullpath", "_fullPath")
_SCRIPTED = (
    "_skipIf",
    "_while",
    "_successIf",
    "_failureIf",
    "_onSuccess",
    "_onFailure",
    "_onHalted",
    "_post",
)
_SCRIPTING = "there is no scripting language, so use Check, Is and SetBlackboard"
_UNSUPPORTED = {
    **dict.fromkeys(("Script", "ScriptCondition", "Precondition"), _SCRIPTING),
    **dict.fromkeys(("LoopInt", "LoopDouble", "LoopBool", "LoopString"), "the blackboard holds no queues"),
    **dict.fromkeys(
        ("UnsetBlackboard", "WasEntryUpdated", "SkipUnlessUpdated", "WaitValueUpdate"),
        "an entry always has a value and no history, so keep a flag with SetBlackboard and Is",
    ),
    "ManualSelector": "a tree cannot ask for input",
    "TryCatch": "use a Fallback whose second child is a ForceFailure",
    "SequenceStar": "version 4 calls it SequenceWithMemory",
    "SubTreePlus": "version 4 calls it SubTree",
}


class NodeInfo(NamedTuple):
    """A node as people see it."""

    type: NodeType
    label: str
    ports: dict[str, str]  # as written
    depth: int
    path: Path
    line: int


@dataclass(frozen=True, eq=False)
class Tree:
    name: str
    table: Records
    nodes: tuple[NodeInfo, ...]
    keys: tuple[str, ...]  # of the blackboard, by slot
    files: tuple[Path, ...]


@dataclass
class _Scope:
    """The blackboard of one use of a subtree."""

    prefix: str = ""
    parent: "_Scope | None" = None
    remapped: dict[str, str] = field(default_factory=dict)  # to the parent's key
    constants: dict[str, str] = field(default_factory=dict)
    autoremap: bool = False
    callers: tuple[str, ...] = ()

    def resolve(self, key: str) -> tuple["_Scope", str]:
        """The scope that owns a key, and its name there."""
        if self.parent is None:
            return self, key.removeprefix("@")
        if key in self.remapped:
            return self.parent.resolve(self.remapped[key])
        inherited = self.autoremap and key not in self.constants and not key.startswith("_")
        return self.parent.resolve(key) if inherited or key.startswith("@") else (self, key)


class _Compiler:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.table = zeros(Node, MAX_NODES)
        self.nodes: list[NodeInfo] = []
        self.slots: dict[str, int] = {}
        self.written: set[str] = set()
        self.readers: dict[str, tuple[Element, _Scope, str]] = {}

    def add(self, element: Element, scope: _Scope, parent: int, depth: int) -> int:
        index = len(self.nodes)
        if index == MAX_NODES or depth == MAX_DEPTH:
            raise element.error(
                f"with its subtrees in place, a tree is limited to {MAX_NODES} nodes and {MAX_DEPTH} deep"
            )
        node_type = _type_of(element)
        given = {
            name: text.strip()
            for name, text in element.attributes.items()
            if name not in _LABELS and text.strip()  # editors write the ports that were left blank
        }
        label = element.attributes.get("name", element.attributes.get("ID", "") if node_type is SUBTREE else "")
        self.nodes.append(NodeInfo(node_type, label, given, depth, element.path, element.line))
        self._check_family(element, node_type, parent)
        if node_type is SUBTREE:
            children, scope = self._enter_subtree(element, given, scope, index)
        else:
            children = element.children
            self._write_ports(element, node_type, given, scope, index)
        added = [self.add(child, scope, index, depth + 1) for child in children]
        node = self.table[index]
        node["kind"], node["parent"], node["end"] = node_type.kind, parent, len(self.nodes)
        node["children"], node["last_child"] = len(added), max(added, default=0)
        node["leaf"] = LEAVES.index(node_type) if node_type.kind == Kind.LEAF else 0
        node["quick"], node["first_port"] = _quick_way(node_type, node), node["ports"][0]
        if node_type.kind in (Kind.CONSIDER, Kind.OPTION):  # the Utility reads their ports as it scores
            self.table[parent]["parts"] |= node["parts"]
            node["per_target"] |= (node["ports"]["source"] == Source.TARGET_SENSE).any()
            self.table[parent]["per_target"] |= node["per_target"]
        return index

    def _check_family(self, element: Element, node_type: NodeType, parent: int) -> None:
        (least, most), count = node_type.children, len(element.children)
        if not least <= count <= most:
            wanted = f"{least} or more" if most == MANY else f"{least} or {most}" if most > least else least or "no"
            raise element.error(
                f"{node_type.name} takes {wanted} {'child' if most == 1 else 'children'}, not {count}"
            )
        parent_kind = self.nodes[parent].type.kind if parent != NOBODY else None
        if (node_type.kind == Kind.OPTION) != (parent_kind == Kind.UTILITY):
            raise element.error("the children of a Utility, and no other nodes, are Option")
        considers = [_type_of(child).kind == Kind.CONSIDER for child in element.children]
        wanted_considers = [node_type.kind == Kind.OPTION and place < count - 1 for place in range(count)]
        if considers != wanted_considers or (node_type.kind == Kind.CONSIDER and parent_kind != Kind.OPTION):
            raise element.error(
                "an Option holds any number of Consider and then one node; no other node holds Consider"
            )

    def _enter_subtree(
        self, element: Element, given: dict[str, str], scope: _Scope, index: int
    ) -> tuple[list[Element], _Scope]:
        name = element.attributes.get("ID", "")
        body, ports = self.library.body(name, element), dict(given)
        if name in scope.callers:
            raise element.error(f"the subtree {name!r} contains itself")
        if (autoremap := ports.pop("_autoremap", "false").lower()) not in TRUTHS:
            raise element.error(f"_autoremap must be true or false, not {autoremap!r}")
        inner = _Scope(f"{name}#{index}/", scope, autoremap=bool(TRUTHS[autoremap]), callers=(*scope.callers, name))
        defaults = {} if inner.autoremap else self.library.port_defaults.get(name, {})
        for port, text in (defaults | ports).items():
            if port.startswith("_"):
                raise element.error(unknown("attribute", port, ["_autoremap"]))
            if key := key_in(text):
                inner.remapped[port] = port if key == "=" else key
            elif text.strip():
                inner.constants[port] = text
        return [body], inner

    def _write_ports(
        self, element: Element, node_type: NodeType, given: dict[str, str], scope: _Scope, index: int
    ) -> None:
        names = [port.name for port in node_type.ports]
        for name in given:
            if name not in names:
                raise element.error(f"{node_type.name} has an {unknown('port', name, names)}")
        node = self.table[index]
        node["port_count"] = len(names)
        for number, port in enumerate(node_type.ports):
            try:
                value = self._value(element, port, given.get(port.name, ""), scope)
            except NavalRogueError as error:
                raise element.error(f"{node_type.name}, port {port.name}: {error}") from None
            node["literals"][number], node["ports"][number] = value.literal, (value.source, value.slot)
            node["live_ports"] |= (value.source != Source.LITERAL) << number
            if value.source in (Source.SENSE, Source.TARGET_SENSE):
                node["parts"] |= part_of(ALL_FEATURES[value.slot].name)
            if node_type.kind in (Kind.PARALLEL, Kind.PARALLEL_ALL) and value.literal.real > len(element.children):
                raise element.error(f"{port.name} is more than the {len(element.children)} children")

    def _value(self, element: Element, port: PortType, text: str, scope: _Scope) -> Value:
        if not text:
            if port.default is REQUIRED:
                raise NavalRogueError("a value is required")
            return Value(port.default)
        if (key := key_in(text)) == "=":
            text, key = f"{{{port.name}}}", port.name
        if key and port.kind is not Key:
            owner, name = scope.resolve(key)
            text = owner.constants.get(name, text)
        return parse_value(port, text, partial(self._slot, element, scope, port.kind is Key))

    def _slot(self, element: Element, scope: _Scope, writes: bool, key: str) -> int:
        owner, name = scope.resolve(key)
        if name in owner.constants:
            raise NavalRogueError(f"{key!r} is given to this subtree as a constant, so it cannot be written")
        if writes:
            self.written.add(owner.prefix + name)
        self.readers.setdefault(owner.prefix + name, (element, owner, name))
        slot = self.slots.setdefault(owner.prefix + name, len(self.slots))
        if slot == BOARD_KEYS:
            raise NavalRogueError(f"a tree is limited to {BOARD_KEYS} blackboard keys")
        return slot

    def refuse_unwritten_keys(self) -> None:
        for key, (element, scope, name) in self.readers.items():
            if key not in self.written:
                known = dict.fromkeys([*scope.constants, *(self.readers[key][2] for key in sorted(self.written))])
                hint = "pass it to the subtree, or set _autoremap" if name in known else unknown("key", name, known)
                raise element.error(f"no node writes {{{name}}} on this blackboard: {hint}")


def _quick_way(node_type: NodeType, node: Any) -> Quick:
    if node["live_ports"] == 1 and node["ports"]["source"][0] in (Source.BOARD, Source.SENSE):
        return {"Is": Quick.IS, "Check": Quick.CHECK}.get(node_type.name, Quick.NO)
    return Quick.EXPEDITION if node_type.expedition else Quick.NO


def _type_of(element: Element) -> NodeType:
    name = element.attributes.get("ID", element.tag) if element.tag in GENERIC_TAGS else element.tag
    for word in _SCRIPTED:
        if element.attributes.get(word, "").strip():
            raise element.error(f"{word} is not supported: {_SCRIPTING}")
    if name in GENERIC_TAGS:
        raise element.error(f"{name} needs an ID that names the node")
    if name == SUBTREE.name:
        return SUBTREE
    if name not in NODE_TYPES and name in _UNSUPPORTED:
        raise element.error(f"{name} is not supported: {_UNSUPPORTED[name]}")
    if name not in NODE_TYPES:
        raise element.error(unknown("node", name, [*NODE_TYPES, SUBTREE.name]))
    return NODE_TYPES[name]


def shipped_trees() -> dict[str, Path]:
    """The ladder, weakest first."""
    return {name: SHIPPED / f"{name}.xml" for name in _LADDER}


def load_tree(tree: Any) -> Tree:
    """Compile a shipped tree by name, or an XML file by path. A `Tree` is returned as it is."""
    if isinstance(tree, Tree):
        return tree
    if not isinstance(tree, str | os.PathLike):
        raise NavalRogueError(f"a tree is a shipped name or the path of an XML file, not {tree!r:.80}")
    path = shipped_trees().get(str(tree), Path(tree))
    if path.suffix.lower() != ".xml" and not os.path.isfile(path):  # noqa: PTH113 (Path's raises on a long name)
        raise NavalRogueError(f"{unknown('tree', str(tree), _LADDER)} Or give the path of an XML file.")
    library = Library(path)
    compiler = _Compiler(library)
    compiler.add(library.trees[library.main].children[0], _Scope(callers=(library.main,)), NOBODY, 0)
    compiler.refuse_unwritten_keys()
    table = compiler.table[: len(compiler.nodes)].copy()
    link(table, [node.type.instant for node in compiler.nodes])
    return Tree(path.stem, table, tuple(compiler.nodes), tuple(compiler.slots), tuple(library.files))
