"""The numeric ports of a tree that tuning may set, their names and their ranges."""

import collections
import fnmatch
import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from navalrogue.ai import load_tree
from navalrogue.ai.catalogue import GENERIC_TAGS, NODE_TYPES, PortType
from navalrogue.ai.values import LARGEST
from navalrogue.errors import NavalRogueError, unknown
from navalrogue_agents.tuning.source import Edit, Source, Span, Tag, tags_in

Range = tuple[float, float]
Choice = str | Iterable[str] | Mapping[str, Range | None] | None

_TOPS_BY_UNIT = {"_m": 100.0, "_s": 2.0, "msec": 2000.0}  # of the range of a port that stands at zero


class Knob(NamedTuple):
    name: str  # such as `Engage.distance_m`, or `voyage:Check#2.below` for an included file's second Check
    port: str
    value: float
    low: float
    high: float
    whole: bool
    usual: bool  # tuned when no ports are chosen
    path: Path
    span: Span  # of its value, which is empty where the port is left at its default

    def at(self, share: float) -> float:
        """The value that lies this far through the range, to as many digits as a file will hold."""
        value = self.low + share * (self.high - self.low)
        return round(value) if self.whole else min(max(float(f"{value:.4g}"), self.low), self.high)

    def edit(self, value: float) -> Edit:
        text = np.format_float_positional(value, trim="-")
        return Edit(self.path, self.span, text if self.span[0] < self.span[1] else f' {self.port}="{text}"')


def _default_range(port: str, value: float) -> Range:
    top = next((top for unit, top in _TOPS_BY_UNIT.items() if port.endswith(unit)), None)
    if value == 0 or (top is None and 0 < value < 1):
        return 0.0, top or 1.0
    return max(min(value / 2, value * 2), -LARGEST), min(max(value / 2, value * 2), LARGEST)


def _nodes(text: str) -> Iterator[tuple[str, Tag, Iterable[PortType]]]:
    """A subtree's ports are whatever it is given."""
    in_tree = False
    for tag in tags_in(text):
        in_tree = tag.name == "BehaviorTree" or (in_tree and tag.name not in ("/BehaviorTree", "TreeNodesModel"))
        is_generic = tag.name in (*GENERIC_TAGS, "SubTree") and "ID" in tag.values
        name = text[slice(*tag.values["ID"])] if is_generic else tag.name
        if in_tree and tag.name == "SubTree":
            ports = [port for port in tag.values if port not in ("ID", "name") and not port.startswith("_")]
            yield name, tag, [PortType(port, float) for port in ports]
        elif in_tree and name in NODE_TYPES:
            yield name, tag, [port for port in NODE_TYPES[name].ports if port.kind in (float, int)]


def _knobs_in(source: Source, path: Path) -> Iterator[Knob]:
    text, is_own = source.texts[path], path == source.main
    nodes = list(_nodes(text))
    counts, seen = collections.Counter(name for name, *_ in nodes), collections.Counter[str]()
    for name, tag, ports in nodes:
        seen[name] += 1
        node = f"{path.stem}:" * (not is_own) + name + f"#{seen[name]}" * (counts[name] > 1)
        for port in ports:
            written, after_name = port.name in tag.values, tag.span[0] + 1 + len(tag.name)
            span = tag.values.get(port.name, (after_name, after_name))
            try:
                value = float(text[slice(*span)] if written else port.default)
            except (TypeError, ValueError):
                continue  # a sense, a key or a blank
            if math.isfinite(value):
                usual = is_own and written and port.kind is float and tag.name != "SubTree"
                low, high = _default_range(port.name, value)
                usual &= not name.startswith("Switch")  # its cases are labels
                yield Knob(f"{node}.{port.name}", port.name, value, low, high, port.kind is int, usual, path, span)


def find_knobs(source: Source) -> list[Knob]:
    return [knob for path in source.texts for knob in _knobs_in(source, path)]


def list_knobs(tree: Any) -> list[Knob]:
    """Every numeric port of a tree and of the files that it includes."""
    return find_knobs(Source(load_tree(tree)))


def _checked_range(pattern: str, given: Any) -> Range:
    try:
        low, high = map(float, given)
    except (TypeError, ValueError):
        low = high = math.nan
    if not -LARGEST <= low < high <= LARGEST:
        raise NavalRogueError(f"the range of {pattern} must be a low number and a higher one, not {given!r}")
    return low, high


def _unnumbered(knob: Knob) -> str:
    return f"{knob.name.removesuffix(f'.{knob.port}').partition('#')[0]}.{knob.port}"


def choose_knobs(knobs: list[Knob], ports: Choice) -> list[Knob]:
    """`ports` holds names or patterns, each with a range or None. Without a number, a name fits all such nodes."""
    if not ports:
        if usual := [knob for knob in knobs if knob.usual]:
            return usual
        raise NavalRogueError("the tree's own file sets no port to a number: see --list, and choose with --port")
    ranges = ports if isinstance(ports, Mapping) else dict.fromkeys([ports] if isinstance(ports, str) else ports)
    chosen: dict[str, Knob] = {}
    for pattern, span in ranges.items():
        matched = [knob for knob in knobs if fnmatch.filter((knob.name, _unnumbered(knob)), pattern)]
        if not matched:
            raise NavalRogueError(unknown("port", pattern, [knob.name for knob in knobs]))
        for knob in matched:
            low, high = (knob.low, knob.high) if span is None else _checked_range(pattern, span)
            if span is not None or knob.name not in chosen:
                chosen[knob.name] = knob._replace(low=low, high=high)
    return list(chosen.values())
