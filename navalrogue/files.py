"""Writes files so that a crash or a full disk leaves either the old contents or the new."""

import os
import secrets
from pathlib import Path

from navalrogue.errors import NavalRogueError


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        reason = "a file has that name" if isinstance(error, FileExistsError) else error.strerror
        raise NavalRogueError(f"cannot write in the folder {folder}: {reason}") from None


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
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise NavalRogueError(f"cannot write {path}: {error.strerror}") from None
