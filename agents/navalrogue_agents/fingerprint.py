"""What makes two results comparable: the version, and a hash of the rules and settings that they were played by."""

import ast
import functools
import hashlib
import importlib.metadata
import importlib.resources
import json
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import canonicalize

import navalrogue
from navalrogue_envs.simulation import Simulation

VERSION = importlib.metadata.version("navalrogue")
PACKAGES = ("navalrogue", "navalrogue_envs", "navalrogue_agents")

_GAME = Path(navalrogue.__file__).parent
_DECIDES_PLAY = (
    *("state.py", "upgrades.py", "actions.py", "batch/loop.py", "world/*.py", "rules/*.py", "senses/*.py"),
    *(f"kernels/{name}.py" for name in ("bits", "random", "vectors")),
    *(f"ai/{name}.py" for name in ("aiming", "controls", "decorators", "interpreter", "pathfinding", "ports")),
    *("ai/steering.py", "ai/utility.py", "ai/leaves/*.py", "ai/trees/*.xml"),
)


def _is_prose(node: Any) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, ast.Import | ast.ImportFrom | ast.JoinedStr)


def _outline(node: Any) -> str:
    """Unlike `ast.dump`, it is the same on every Python: later versions add only fields that are empty here."""
    if isinstance(node, list):
        return ",".join(_outline(item) for item in node if not _is_prose(item))
    if not isinstance(node, ast.AST):
        return "" if node is None else ascii(node)
    fields = ((name, "" if _is_prose(value) else _outline(value)) for name, value in ast.iter_fields(node))
    return f"{type(node).__name__}({';'.join(f'{name}={text}' for name, text in fields if text)})"


def essence(path: Path) -> str:
    """A source file or tree without its layout, comments, docstrings, imports and formatted messages."""
    if path.suffix == ".xml":
        return canonicalize(path.read_text("utf-8"), strip_text=True)
    return _outline(ast.parse(path.read_bytes()))


@functools.cache
def _source_digest() -> str:
    paths = [path for pattern in _DECIDES_PLAY for path in sorted(_GAME.glob(pattern), key=Path.as_posix)]
    return hashlib.sha256("\n".join(map(essence, paths)).encode()).hexdigest()


@functools.cache
def file_digests() -> dict[str, str]:
    """Of all the source, whatever its line ends. Unlike the rules hash, it covers rewards and statistics."""
    folders = [Path(str(importlib.resources.files(package))) for package in PACKAGES]
    return {
        path.relative_to(folder.parent).as_posix(): hashlib.sha256(path.read_text("utf-8").encode()).hexdigest()[
            :16
        ]
        for folder in folders
        for pattern in ("*.py", "*.xml")
        for path in folder.rglob(pattern)
    }


def rules_hash(simulation: Simulation) -> str:
    """Twelve hexadecimal digits, which change with the code that decides play, the mission or any setting."""
    played = {
        "source": _source_digest(),
        "mission": simulation.scenario.mission.name,
        "settings": simulation.settings.model_dump(mode="json"),
        "max_steps": int(simulation.task["max_steps"][0]),
    }
    return hashlib.sha256(json.dumps(played, sort_keys=True).encode()).hexdigest()[:12]
