"""What makes two results comparable: the version, and a hash of the rules and settings that they were played by."""

import ast
import contextlib
import functools
import hashlib
import importlib.metadata
import importlib.resources
import json
from fnmatch import fnmatch
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import canonicalize

import navalrogue
from navalrogue.errors import NavalRogueError
from navalrogue.files import write_atomically
from navalrogue.kernels.cache import cache_folder
from navalrogue_envs.simulation import Simulation

VERSION = importlib.metadata.version("navalrogue")
PACKAGES = ("navalrogue", "navalrogue_envs", "navalrogue_agents")

_GAME = Path(navalrogue.__file__).parent
_DECIDES_NO_PLAY = (  # the rest of the game does, and so does any new file; settings count by their values
    *("render/*", "play/*", "settings/*", "__init__.py", "config.py", "errors.py", "files.py", "layouts.py"),
    *(f"kernels/{name}.py" for name in ("cache", "hints", "jit", "linking", "lowering", "meanwhile", "memory")),
    *(f"kernels/{name}.py" for name in ("parcels", "records", "sharing")),
    *(f"batch/{name}.py" for name in ("arrays", "fetching", "paging", "threads", "waters")),
    *(f"ai/{name}.py" for name in ("diagrams", "dispatch", "palette", "plugins", "reader")),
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


def deciding_files(suffix: str) -> list[Path]:
    names = sorted(path.relative_to(_GAME).as_posix() for path in _GAME.rglob(f"*{suffix}"))
    return [_GAME / name for name in names if not any(fnmatch(name, pattern) for pattern in _DECIDES_NO_PLAY)]


def _digest(suffix: str) -> str:
    return hashlib.sha256("\n".join(map(essence, deciding_files(suffix))).encode()).hexdigest()


@functools.cache
def _source_digest() -> str:
    """Parsing the code takes as long as a thousand duels, so its digest is kept where compiled code is."""
    kept = cache_folder(Path(__file__).parent) / "rules-digest"
    try:
        code = kept.read_text("ascii")
    except (OSError, ValueError):
        code = _digest(".py")
        with contextlib.suppress(NavalRogueError):
            write_atomically(kept, code)
    return code + _digest(".xml")


def _short_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@functools.cache
def file_digests() -> dict[str, str]:
    """Of all the source, whatever its line ends. Unlike the rules hash, it covers rewards and statistics."""
    folders = [Path(str(importlib.resources.files(package))) for package in PACKAGES]
    return {
        path.relative_to(folder.parent).as_posix(): _short_digest(path.read_text("utf-8"))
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
        "layout": simulation.layout.name,
        "max_steps": int(simulation.task["max_steps"][0]),
    }
    return hashlib.sha256(json.dumps(played).encode()).hexdigest()[:12]  # the order of a table's rows counts
