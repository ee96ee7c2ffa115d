"""The container of saved games and replays: gzip, whose checksum shows damage, round safetensors arrays."""

import contextlib
import gzip
import io
import json
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar, TypeVar, get_args, get_origin

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, ValidationError

from navalrogue.config import load_settings
from navalrogue.errors import NavalRogueError, read_limited, unknown
from navalrogue.files import write_atomically
from navalrogue.kernels.records import Records
from navalrogue.packing import pack_rules
from navalrogue.play.match import Setup
from navalrogue.settings import Settings
from navalrogue.state import Mission

Arrays = dict[str, NDArray[Any]]

VERSION = 1
MAX_HEADER_BYTES = 1 << 23


class NewerFileError(NavalRogueError):
    """A later release wrote the file."""


class Header(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, defer_build=True)
    KIND: ClassVar[str]
    MAX_BYTES: ClassVar[int]  # both packed and unpacked

    setup: Setup
    mission: str

    def settings(self) -> Settings:
        """Those that this release has. Those that the file lacks keep their defaults."""
        known = _known(self.setup.config, Settings)
        if isinstance(known.get("terrain"), str):  # a file holds its chart, and sends nobody to read another
            known["terrain"] = [known["terrain"]]
        return load_settings(known)

    def rules(self) -> Records:
        if self.mission not in Mission.__members__:
            raise NavalRogueError(unknown("mission", self.mission, Mission.__members__))
        return pack_rules(Mission[self.mission], self.settings())


H = TypeVar("H", bound=Header)


def _known(given: Any, kind: Any) -> Any:
    """`given` less the settings that its type lacks. A table keeps every row, whoever added it."""
    if not isinstance(given, Mapping):
        return given
    if get_origin(kind) is dict:
        return {name: _known(row, get_args(kind)[1]) for name, row in given.items()}
    if fields := getattr(kind, "model_fields", None):
        return {key: _known(value, fields[key].annotation) for key, value in given.items() if key in fields}
    return given


@contextlib.contextmanager
def reading(kind: str, path: Path) -> Iterator[None]:
    """Turns whatever is found wrong with a file's contents into one message that names it."""
    try:
        yield
    except NewerFileError:
        raise NewerFileError(f"{kind} {path} is from a newer release of navalrogue") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise NavalRogueError(f"{kind} {path} is damaged: {place:.80}: {fault['msg'].lower()}") from None
    except KeyError as error:
        raise NavalRogueError(f"{kind} {path} is damaged: {error} is missing") from None
    except (
        ValueError,
        EOFError,
        RecursionError,
        gzip.BadGzipFile,
        zlib.error,
        safetensors.SafetensorError,
    ) as error:
        raise NavalRogueError(f"{kind} {path} is damaged: {error!s:.300}") from None


def stamped(kind: str, fields: dict[str, Any]) -> dict[str, Any]:
    return {"format": f"navalrogue {kind}", "version": VERSION, **fields}


def unstamped(kind: str, text: bytes) -> dict[str, Any]:
    """The fields of a JSON document that `stamped` made."""
    fields = json.loads(text)
    if not isinstance(fields, dict) or fields.pop("format", None) != f"navalrogue {kind}":
        raise NavalRogueError(f"it is not a navalrogue {kind}")
    version = fields.pop("version")
    if type(version) is not int or version < 1:
        raise NavalRogueError("its version is not a positive integer")
    if version > VERSION:
        raise NewerFileError
    return fields


def write_archive(path: Path, header: Header, arrays: Arrays) -> None:
    text = json.dumps(stamped(header.KIND, header.model_dump(mode="json"))).encode()
    tensors = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    contents = safetensors.numpy.save(tensors | {"header": np.frombuffer(text, np.uint8)})
    write_atomically(path, gzip.compress(contents, compresslevel=2, mtime=0))


def read_archive(path: Path, model: type[H]) -> tuple[H, Arrays]:
    packed = read_limited(path, model.KIND, model.MAX_BYTES)
    with reading(model.KIND, path):
        contents = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(model.MAX_BYTES + 1)
        if len(contents) > model.MAX_BYTES:
            raise NavalRogueError(f"it unpacks to more than the limit of {model.MAX_BYTES:,} bytes")
        arrays = safetensors.numpy.load(contents)
        text = arrays.pop("header").tobytes()
        if len(text) > MAX_HEADER_BYTES:
            raise NavalRogueError(f"its header is larger than the limit of {MAX_HEADER_BYTES:,} bytes")
        return model.model_validate(unstamped(model.KIND, text)), arrays
