"""A batch's arrays, as kernels take them."""

from typing import NamedTuple

from navalrogue.ai.table import Desk, Mark, Node
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import Array
from navalrogue.state import Cell, Chart, World


class Waters(NamedTuple):
    """The last two are one thread's own, and `first` up to `end` are the worlds that it works on by default."""

    first: int
    end: int
    worlds: Array[World]
    cells: Array[Array[Cell]]
    lanes: Array[Array[int]]
    routes: Array[Array[int]]
    trails: Array[Array[int]]
    marks: Array[Array[Array[Mark]]]  # [world, ship, node]
    nodes: Array[Node]  # every tree in use, end to end
    scratch: Array[int]
    desk: Array[Desk]


@kernel
def chart_of(waters: Waters, index: int) -> Chart:
    return Chart(
        waters.cells[index], waters.lanes[index], waters.routes[index], waters.scratch, waters.trails[index]
    )
