"""A step reads much the same cells as the one before, so they are noted, and fetched from memory ahead of it.

The trail holds the cells under the probes of the land, then a ring of those that rays sampled, then their count.
"""

from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import prefetch
from navalrogue.state import TRAIL_CELLS, Chart

_RING = 32
_COUNT = TRAIL_CELLS - 1
PROBE_SLOTS = _COUNT - _RING


@kernel
def note_cell(chart: Chart, row: int, column: int) -> None:
    chart.trail[PROBE_SLOTS + (chart.trail[_COUNT] & _RING - 1)] = row * chart.cells.shape[1] + column
    chart.trail[_COUNT] = chart.trail[_COUNT] + 1 & 0xFFFFFF


@kernel
def fetch_cells(chart: Chart, first: int, end: int) -> None:
    for slot in range(first, end):
        prefetch(chart.cells.flat[chart.trail[slot]], 1)


@kernel
def fetch_sampled_cells(chart: Chart) -> None:
    fetch_cells(chart, PROBE_SLOTS, PROBE_SLOTS + min(chart.trail[_COUNT], _RING))
    chart.trail[_COUNT] = 0
