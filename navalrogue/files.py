"""Writes files so that a crash or a full disk leaves either the old contents or the new."""

import os
import secrets
from pathlib import Path

from navalrogue.errors import NavalRogueError


def write_atomically(path: str | os.PathLike[str], contents: bytes | str) -> None:
    """Replace the file in one step, making its folder if need be. Text is written as UTF-8."""
    target = Path(path).resolve()
    draft = target.parent / f".{secrets.token_hex(8)}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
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
