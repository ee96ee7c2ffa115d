"""Keeps compiled entries on disk, under a hash of all the source that they can reach.

Numba's own cache watches one file, and its index can pair a signature with another's code when two processes
compile at once. Here each compiled function is a file of its own, named by everything that decides its contents.
"""

import contextlib
import functools
import hashlib
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching, compiler, serialize

from navalrogue.errors import NavalRogueError
from navalrogue.files import write_atomically
from navalrogue.kernels.linking import engine

_GAME = Path(__file__).parent.parent
_VIEWERS = (_GAME / "render", _GAME / "play")
_PATIENCE_S = 120


@functools.cache
def cache_folder(home: Path) -> Path:
    """For the entries whose modules are in the folder `home`."""
    game = [path for path in _GAME.rglob("*.py") if not any(map(path.is_relative_to, _VIEWERS))]
    digest = hashlib.sha256(
        f"{sys.implementation.cache_tag} {numba.__version__} {numba.config.BOUNDSCHECK}".encode()
    )
    for path in dict.fromkeys([*sorted(game), *sorted(home.rglob("*.py"))]):
        digest.update(path.read_bytes())
    root = numba.config.CACHE_DIR or platformdirs.user_cache_dir("navalrogue")
    return Path(root) / digest.hexdigest()[:16]


class EntryCache(caching.NullCache):  # type: ignore[misc]
    """Where nothing can be read or written, every process compiles."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__name__}"
        self._home = Path(function.__code__.co_filename).parent

    def path(self, signature: Any, context: Any) -> Path:
        names = [argument.name for argument in signature]
        variant = hashlib.sha256(f"{names} {context.codegen().magic_tuple()}".encode()).hexdigest()[:16]
        return cache_folder(self._home) / f"{self._name}-{variant}"

    def compile_once(self, compile_or_load: Callable[[Any], Any], context: Any, signature: Any) -> Any:
        """Processes that start together wait for one of them to compile, unless it takes far too long."""
        path = self.path(signature, context)
        with contextlib.ExitStack() as held:
            with contextlib.suppress(OSError):  # which a timeout is too
                if not path.exists():
                    import filelock  # slow to import, and not needed once the cache is full

                    held.enter_context(filelock.FileLock(f"{path}.lock", timeout=_PATIENCE_S))
            return compile_or_load(signature)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            stored = pickle.loads(self.path(signature, context).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        return compiler.CompileResult._rebuild(context.subtarget(_internal_codegen=engine()), *stored)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:
            # The last part lists the modules of numba's helpers, which would be imported for nothing.
            stored = *compiled._replace(type_annotation="")._reduce()[:-1], ()
            with contextlib.suppress(NavalRogueError):
                write_atomically(self.path(signature, compiled.target_context), serialize.dumps(stored))
