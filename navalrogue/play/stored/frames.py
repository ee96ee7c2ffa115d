"""One tick of a replay, and which of its fields a file keeps."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from navalrogue.actions import ALL_BRANCHES
from navalrogue.ai.compiler import MAX_NODES, Tree
from navalrogue.ai.reader import MAX_DEPTH
from navalrogue.kernels.records import Array, Byte, Records
from navalrogue.play.stored.archive import Header
from navalrogue.play.stored.fields import columns, is_under
from navalrogue.render import DRAWN_FIELDS
from navalrogue.settings import MAX_SHIPS
from navalrogue.state import BOARD_KEYS, TICKS_PER_S, World

SUFFIX = ".nrreplay"
MAX_FRAMES = 4 * 3600 * TICKS_PER_S
STATUSES = ("inactive", "running", "success", "failure")

_SHOWN_FIELDS = (
    *("last_tick", "run", "offers", "teams", "fleet", "roused", "sea_sectors", "expedition"),
    *(
        "ships.index",
        "ships.gold",
        "ships.wares",
        "ships.orders",
        "ships.aground",
        "ships.base_speed_mps",
        "ships.home_m",
    ),
    *("ships.mind.root", "ships.mind.in_command", "ships.mind.board", "ships.tally.explored"),
    *(
        f"ships.lookout.{name}"
        for name in (
            "ships",
            "crates",
            "ports",
            "boss_seen",
            "rumoured",
            "boss_m",
            "explored",
            "contacts",
            "foe_count",
        )
    ),
)
_KEPT = (
    *(f"world.{name}" for name in (*DRAWN_FIELDS, *_SHOWN_FIELDS) if not name.startswith("rules")),
    *("statuses", "action"),
)
_UNSHOWN = tuple(f"world.expedition.kits.{name}" for name in ("deeds", "near_sites", "nearest_sites", "boldness"))


class Frame:
    world: World
    statuses: Annotated[Array[Annotated[Array[Byte], MAX_NODES]], MAX_SHIPS]  # indices in STATUSES
    action: Annotated[Array[Byte], len(ALL_BRANCHES)]  # the player's, which led to this frame


def kept_columns(frame: Records) -> dict[str, NDArray[Any]]:
    return {
        name: column
        for name, column in columns(frame).items()
        if is_under(name, _KEPT) and not is_under(name, _UNSHOWN)
    }


class OutlineNode(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    depth: int = Field(ge=0, le=MAX_DEPTH)
    type: str
    label: str
    ports: str


class Outline(BaseModel):
    """A tree as the debugger shows it."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    name: str
    nodes: list[OutlineNode] = Field(min_length=1, max_length=MAX_NODES)
    keys: list[str] = Field(max_length=BOARD_KEYS)


def outline_of(tree: Tree) -> Outline:
    nodes = [
        OutlineNode(
            depth=node.depth,
            type=node.type.name,
            label=node.label,
            ports="  ".join(f"{name}={text}" for name, text in node.ports.items()),
        )
        for node in tree.nodes
    ]
    return Outline(name=tree.name, nodes=nodes, keys=list(tree.keys))


class ReplayHeader(Header):
    KIND = "replay"
    MAX_BYTES = 1 << 28

    frames: int = Field(ge=1, le=MAX_FRAMES)
    trees: dict[str, Outline]  # by the `root` that ships' minds hold


def status_codes(names: list[str]) -> NDArray[np.uint8]:
    return np.array(list(map(STATUSES.index, names)), np.uint8)
