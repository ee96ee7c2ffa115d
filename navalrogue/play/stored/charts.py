"""A chart's cells in a file."""

import numpy as np

from navalrogue.errors import NavalRogueError
from navalrogue.kernels.records import Records, zeros
from navalrogue.play.stored.archive import Arrays
from navalrogue.play.stored.limits import check_span
from navalrogue.state import Cell


def chart_arrays(world: Records, cells: Records) -> Arrays:
    size = int(world["rules"]["terrain"]["size_cells"][0])
    return {f"cells.{name}": np.array(cells[name][:size, :size]) for name in cells.dtype.names or ()}


def read_chart(arrays: Arrays, rules: Records) -> Records:
    size = int(rules["terrain"]["size_cells"][0])
    cells = zeros(Cell, (size, size))
    for field in cells.dtype.names or ():
        values = arrays[name := f"cells.{field}"]
        if values.shape != cells.shape:
            raise NavalRogueError(f"{name} has shape {values.shape} on a map of {size} cells")
        check_span(name, values, 0, np.iinfo(cells[field].dtype).max)
        cells[field] = values
    return cells
