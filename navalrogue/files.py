"""Writes files so that a crash or a full disk leaves either the old contents or the new."""

import os
import secrets
import time
from pathlib import Path

from navalrogue.errors import NavalRogueError

_RETRIES, _RETRY_S = 20, 0.05


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        reason = "a file has that name" if isinstance(error, FileExistsError) else error.strerror
        raise NavalRogueError(f"cannot write in the folder {folder}: {reason}") from None


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while another process has the target open, which a reader does only for a moment."""
    for _ in range(_RETRIES):
        try:
            draft.replace(target)
            return
        except PermissionError:
            time.sleep(_RETRY_S)
    draft.replace(target)


def write_atomically(path: str | os.PathLike[str], contents: bytes | str) -> None:
    """Replace the file in one step, making its folder if need be. Text is written as UTF-8."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        if target.is_symlink() or (target.exists() and not target.is_file()):
            raise NavalRogueError(f"cannot write {path}: it is a folder, device, pipe or loop of links, not a file")
        make_folder(target.parent)
        try:
            with draft.open("xb") as file:
                file.write(contents.encode() if isinstance(contents, str) else contents)
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise NavalRogueError(f"cannot write {path}: {error.strerror}") from None
