"""A file holds a set of wares as bits, in the order of the upgrades in its own settings."""

import numpy as np

from navalrogue.play.stored.archive import Arrays, Header
from navalrogue.play.stored.limits import check_span
from navalrogue.upgrades import WARES

_SETS = [f"world.{field}{part}" for field in ("ships.wares", "offers") for part in ("", "/values")]
_BITS = 62


def with_present_wares(header: Header, arrays: Arrays) -> Arrays:
    """The same wares by this release's order, which differs once an upgrade has been added."""
    upgrades = header.setup.config.get("upgrades")
    if not isinstance(upgrades, dict):
        return arrays
    theirs = [f"{tier}_{key}" for tier in ("standard", "permanent") for key in upgrades][:_BITS]
    arrays = dict(arrays)
    for name in filter(arrays.__contains__, _SETS):
        check_span(name, arrays[name], 0, 2 ** len(theirs) - 1)
        sets, arrays[name] = arrays[name].astype(np.int64), np.zeros(arrays[name].shape, np.int64)
        for place, ware in enumerate(theirs):
            arrays[name] |= (sets >> place & 1) << WARES.index(ware) if ware in WARES else 0
    return arrays
