"""Describes the catalogue: its ports in words, and as the `TreeNodesModel` that visual editors import."""

import math
from enum import IntEnum
from typing import Any
from xml.etree import ElementTree

import navalrogue.ai.leaves  # noqa: F401  (registers them)
from navalrogue.ai.catalogue import NODE_TYPES, REQUIRED, PortType
from navalrogue.ai.table import Key
from navalrogue.ai.values import PLACES

HEADING = "<!-- The nodes of navalrogue's behaviour trees, for an editor to import. -->"

_ACCEPTED: dict[Any, str] = {
    float: "a number, a sense or a {key}",
    int: "a whole number, a sense or a {key}",
    bool: "true, false, a sense or a {key}",
    complex: f"a place ({', '.join(PLACES)}), east;north in metres, or a {{key}}",
    Any: "a number, a sense, a place or a {key}",
    Key: "the {key} to write",
}


def accepted_text(port: PortType) -> str:
    return _ACCEPTED.get(port.kind) or f"one of {', '.join(choice.name.lower() for choice in port.kind)}"


def default_text(port: PortType) -> str | None:
    """As a file would give it. None for a port that is required, or that is unbounded when left out."""
    if port.default is REQUIRED or math.isinf(port.default):
        return None
    if isinstance(port.default, IntEnum):
        return port.default.name.lower()
    return str(port.default).lower().removesuffix(".0")


def palette_xml() -> str:
    """Every node that editors do not have already, Python leaves included.

    Ports carry no type, since an editor would then refuse the name of a sense where it expects a number.
    """
    root = ElementTree.Element("root", BTCPP_format="4")
    model = ElementTree.SubElement(root, "TreeNodesModel")
    for node_type in NODE_TYPES.values():
        if node_type.standard:
            continue
        entry = ElementTree.SubElement(model, node_type.category, ID=node_type.name)
        for port in node_type.ports:
            element = ElementTree.SubElement(
                entry, "inout_port" if port.kind is Key else "input_port", name=port.name
            )
            element.text = f"{'Required' if port.default is REQUIRED else 'Optional'}: {accepted_text(port)}"
            if (default := default_text(port)) is not None:
                element.set("default", default)
        fields = ElementTree.SubElement(entry, "MetadataFields")
        ElementTree.SubElement(fields, "Metadata", description=node_type.description)
    ElementTree.indent(root)
    return f"{HEADING}\n{ElementTree.tostring(root, 'unicode')}"
