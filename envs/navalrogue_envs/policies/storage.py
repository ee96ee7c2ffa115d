"""Files of float32 arrays under a versioned JSON header. They are safetensors, so opening one runs no code."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from navalrogue.errors import NavalRogueError
from navalrogue.files import write_atomically

Arrays = Mapping[str, NDArray[Any]]
Header = TypeVar("Header", bound=BaseModel)

FORMAT_VERSION = "1"
MAX_FILE_BYTES = 1 << 28
MAX_ARRAYS = 256


def complaints(error: ValidationError) -> str:
    faults = error.errors()[:3]
    return "; ".join(f"{'.'.join(map(str, fault['loc'])):.200}: {fault['msg']}".lstrip(": ") for fault in faults)


def write_arrays(path: Path, kind: str, header: BaseModel, arrays: Arrays) -> None:
    metadata = {"format": f"navalrogue {kind}", "version": FORMAT_VERSION, "header": header.model_dump_json()}
    packed = {name: np.asarray(array, np.float32, order="C") for name, array in arrays.items()}
    write_atomically(path, safetensors.numpy.save(packed, metadata))


def read_arrays(path: Path, kind: str, header_class: type[Header]) -> tuple[Header, Arrays]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise NavalRogueError(f"{kind} {path} is larger than the limit of {MAX_FILE_BYTES:,} bytes")
        with safetensors.safe_open(path, "numpy") as file:
            metadata, names = file.metadata() or {}, file.keys()
            if len(names) > MAX_ARRAYS:
                raise NavalRogueError(f"{kind} {path} has more than the limit of {MAX_ARRAYS} arrays")
            arrays = {name: file.get_tensor(name) for name in names if file.get_slice(name).get_dtype() == "F32"}
    except OSError as error:
        raise NavalRogueError(f"cannot read {kind} {path}: {error.strerror or error}") from None
    except NavalRogueError:
        raise
    except (safetensors.SafetensorError, ValueError) as error:
        raise NavalRogueError(f"{kind} {path} is not a whole safetensors file: {error!s:.200}") from None
    if metadata.get("format") != f"navalrogue {kind}":
        raise NavalRogueError(f"{path} is not a navalrogue {kind}")
    if metadata.get("version") != FORMAT_VERSION:
        raise NavalRogueError(
            f"{kind} {path} has format version {metadata.get('version')!r:.20}, and this release reads "
            f"version {FORMAT_VERSION}: upgrade navalrogue"
        )
    for name in names:
        if name not in arrays or not np.isfinite(arrays[name]).all():
            raise NavalRogueError(f"{kind} {path} is damaged: {name!r:.80} must hold finite float32 numbers")
    try:
        return header_class.model_validate_json(metadata.get("header", "")), arrays
    except ValidationError as error:
        raise NavalRogueError(f"{kind} {path} is damaged: {complaints(error)}") from None
