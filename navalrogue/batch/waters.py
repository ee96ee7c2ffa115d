"""A batch's arrays, as kernels take them."""

from typing import NamedTuple

from navalrogue.ai.table import Desk, Mark, Node
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import Array
from navalrogue.state import Cell, Chart, Field, World


class Waters(NamedTuple):
    """The last two are one thread's own."""

    worlds: Array[World]
    cells: Array[Array[Cell]]
    shores: Array[Array[int]]
    lanes: Array[Array[int]]
    routes: Array[Array[int]]
    fields: Array[Array[Field]]
    probed: Array[Array[int]]
    marks: Array[Array[Array[Mark]]]  # [world, ship, node]
    statuses: Array[Array[Array[Array[int]]]]  # [world, ship, plane, node]: a `Brain`'s `statuses` and `shown`
    nodes: Array[Node]  # every tree in use, end to end
    scratch: Array[int]
    desk: Array[Desk]


@kernel
def chart_of(waters: Waters, index: int) -> Chart:
    return Chart(
        waters.cells[index],
        waters.shores[index],
        waters.lanes[index],
        waters.routes[index],
        waters.fields[index],
        waters.probed[index],
        waters.scratch,
    )
