"""Owns the arrays of a batch of worlds, and the table of the trees that sail in them."""

import math
import mmap
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from navalrogue.ai.compiler import Tree
from navalrogue.ai.links import fill_in_statuses
from navalrogue.ai.table import FAILURE, IDLE, RUNNING, SHOWN_PLANE, SUCCESS, Desk, Mark, Node
from navalrogue.batch.pilots import Pilot, are_alike
from navalrogue.batch.waters import Waters
from navalrogue.errors import NavalRogueError
from navalrogue.kernels.jit import COMPILED
from navalrogue.kernels.records import (
    LINE_BYTES,
    PAGE_BYTES,
    Records,
    dtype_of,
    for_kernels,
    offset_of,
    without,
    zeros,
)
from navalrogue.layouts import STANDARD, Layout
from navalrogue.packing import pack_rules
from navalrogue.senses.outlook import PROBE_COUNT
from navalrogue.settings import Settings
from navalrogue.settings.hand_made import HandMade
from navalrogue.state import NOBODY, SCRATCH_ROWS, Cell, Chart, Field, Mission, Rules, World
from navalrogue.world.lanes import lanes_across
from navalrogue.world.routes import KEPT_FIELDS
from navalrogue.world.shore import lay_chart
from navalrogue.world.sources.survey import survey
from navalrogue.world.tiles import shore_squared, tiles_shape
from navalrogue.world.workshop import Workshop, make_workshops

MAX_BYTES = 1 << 36
_HUGE_PAGE_BYTES = 1 << 21
_SPARSE_BYTES = 1 << 27  # below this, the speed of huge pages is worth their memory
# Of a world, before its main page. That takes in the wares, and the ships start at the start of a line.
_COLD_BYTES = offset_of(Rules, "wares") - (offset_of(Rules, "wares") - offset_of(World, "ships")) % LINE_BYTES

PLAIN_WORLD = without(dtype_of(World), "expedition")  # entries compile without the expedition's kernels for it
_STATUS_NAMES = {RUNNING: "running", SUCCESS: "success", FAILURE: "failure"}


class Capacity(NamedTuple):
    """What the arrays have room for in each world."""

    size_cells: int = 0
    lanes: int = 0
    route_fields: int = 0
    ships: int = 0
    extended: int = 0  # 1 for the expedition's kernels
    nodes: int = 0


class Saved(NamedTuple):
    """One world, whole. It shares nothing that changes."""

    world: Records
    cells: Records
    shore: Records
    lanes: Records
    marks: Records
    statuses: Records
    trees: dict[int, Tree]  # by the root that the ships' minds hold
    hand_made: Records | None = None  # the heights of such a chart, for the later runs of a campaign


def raw(records: Records) -> Records:
    """The same memory as opaque items, which numpy copies whole rather than field by field."""
    return records.view(np.ndarray).view(np.dtype((np.void, records.dtype.itemsize)))


def copy_of(records: Records) -> Records:
    return raw(records).copy().view(records.dtype)


def _paged_zeros(
    shape: tuple[int, ...], dtype: np.dtype[Any], first_bytes: int = 0, sparse: bool = False
) -> Records:
    """A page starts after its first so many bytes.

    `sparse` is for an array that is mostly never written. Numpy asks for huge pages, which one write would fill.
    """
    size_bytes = math.prod(shape) * dtype.itemsize
    if sparse and size_bytes >= _SPARSE_BYTES:
        space = np.frombuffer(mmap.mmap(-1, size_bytes + PAGE_BYTES, access=mmap.ACCESS_COPY), np.uint8)
    else:
        space = np.zeros(size_bytes + PAGE_BYTES, np.uint8)
        if sparse:  # or the first write to each huge page would hold up a step for milliseconds
            space[:size_bytes:_HUGE_PAGE_BYTES] = 0
    return np.ndarray(shape, dtype, space, -(space.ctypes.data + first_bytes) % PAGE_BYTES)


def _grown(array: Records, shape: tuple[int, ...], blank: Callable[..., Records] = np.zeros) -> Records:
    if array.shape == shape:
        return array
    larger = blank(shape, array.dtype)
    raw(larger)[tuple(map(slice, array.shape))] = raw(array)
    return for_kernels(larger) if larger.dtype.names else larger


class Batch:
    """The arrays grow when a world is to play larger rules or trees, so take `waters` afresh after that."""

    def __init__(self, count: int, threads: int = 1, layout: Layout = STANDARD) -> None:
        self.count, self.layout = count, layout
        self.threads = min(threads, count)
        self.capacity = Capacity()
        self.worlds = for_kernels(_paged_zeros((count,), dtype_of(World), _COLD_BYTES, sparse=True))
        self.worlds["tick"] = 0  # so that the pages which every step reads are given out side by side
        self.cells = zeros(Cell, (count, 0, 0))
        self.shores = np.zeros((count, 0, 0), np.uint8)
        self.lanes = np.zeros((count, 0), np.uint8)
        self.routes = np.zeros((count, 0, 0), np.uint16)
        self.fields = zeros(Field, (count, KEPT_FIELDS))
        self.probed = np.zeros((count, PROBE_COUNT), np.int32)
        self.marks = zeros(Mark, (count, 0, 0))
        self.statuses = np.zeros((count, 0, 2, 0), np.int8)
        self.nodes = zeros(Node, 0)
        self.trees: dict[int, Tree] = {}
        self.frame_skips = np.zeros(0, np.int64)  # for each node: its pilot's, or 0 in any other tree
        self.has_pilots = False
        self.waters: list[Waters] = []
        self.workshops: list[Workshop] = []
        self.hand_made: dict[int, Records] = {}  # the heights of each such chart, by key

    def adopt(self, mission: Mission, settings: Settings) -> Records:
        """Pack settings as a `Rules` record, in an array of one, and make room for worlds to play by it."""
        rules = pack_rules(mission, settings)
        self.make_room(rules[0])
        if isinstance(settings.terrain, HandMade):
            self._shelve(rules[0], survey(settings).heights)
        return rules

    def _shelve(self, rules: Any, heights: Records) -> None:
        if (key := int(rules["source"]["chart_key"])) not in self.hand_made:
            self.hand_made[key] = heights
            self._share_out()

    def make_room(self, rules: Any) -> None:
        """For a `Rules` record."""
        size = int(rules["terrain"]["size_cells"])
        lanes = lanes_across(size, int(rules["terrain"]["channel_cells"])) ** 2
        fields = min(int(rules["ports"]["count"]) + 1, KEPT_FIELDS)
        extended = bool(rules["extended"]) or self.layout is not STANDARD
        self._grow(Capacity(size, lanes, fields, int(rules["ship_count"]), extended))

    def plant(self, tree: Tree) -> int:
        """The root of `tree` in the node table, where it is added unless its equal is there."""
        for root, planted in self.trees.items():
            if planted is tree or are_alike(planted, tree):
                return root
        root = len(self.nodes)
        self.trees[root] = tree
        frame_skip = tree.frame_skip if isinstance(tree, Pilot) else 0
        self.frame_skips = np.append(self.frame_skips, [frame_skip] * len(tree.table))
        self.has_pilots |= frame_skip > 0
        self.nodes = _grown(self.nodes, (root + len(tree.table),), _paged_zeros)
        raw(self.nodes)[root:] = raw(tree.table)
        self._grow(Capacity(nodes=len(tree.table)))
        return root

    def _grow(self, needed: Capacity) -> None:
        capacity, count = Capacity(*map(max, self.capacity, needed)), self.count
        if capacity == self.capacity and not needed.nodes:
            return
        size, lanes, fields, ships, _, nodes = capacity
        bytes_needed = count * (self.worlds.itemsize + 2 * size * size + lanes * fields * 2)
        if bytes_needed > MAX_BYTES:
            raise NavalRogueError(
                f"{count} worlds of {size} cells need {bytes_needed >> 30} GiB; the limit is {MAX_BYTES >> 30}"
            )
        self.capacity = capacity
        self.cells = _grown(self.cells, (count, size, size))
        self.shores = _grown(self.shores, (count, *tiles_shape(size)), _paged_zeros)
        self.lanes = _grown(self.lanes, (count, lanes))
        self.routes = _grown(self.routes, (count, fields, lanes), partial(_paged_zeros, sparse=True))
        self.marks = _grown(self.marks, (count, ships, nodes))
        self.statuses = _grown(self.statuses, (count, ships, 2, nodes))
        self._share_out()

    def _share_out(self) -> None:
        lanes = self.capacity.lanes
        worlds = self.worlds if self.capacity.extended or not COMPILED else self.worlds.view(PLAIN_WORLD)
        shared: tuple[Any, ...] = (
            worlds,
            self.cells,
            self.shores,
            self.lanes,
            self.routes,
            self.fields,
            self.probed,
            self.marks,
            self.statuses,
            self.nodes,
        )
        self.waters = [
            Waters(*shared, np.zeros((SCRATCH_ROWS, lanes), np.int64), zeros(Desk, 1))  # type: ignore[call-arg]
            for _ in range(self.threads)
        ]
        self.workshops = make_workshops(self.threads, self.capacity.size_cells, self.hand_made)

    def __getstate__(self) -> dict[str, Any]:
        """A copy of a view would not follow the copy of its array."""
        return vars(self) | {"waters": [], "workshops": []}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._share_out()

    def chart(self, index: int) -> Chart:
        return Chart(
            self.cells[index],
            self.shores[index],
            self.lanes[index],
            self.routes[index],
            self.fields[index],
            self.probed[index],
            self.waters[0].scratch,
        )

    def forget_routes(self, index: int) -> None:
        self.fields["extent"][index] = 0

    def lay_chart(self, index: int, cubes: Records) -> None:
        """Give a world these heights, and the soundings that follow from them."""
        water_height = int(self.worlds["rules"]["terrain"]["water_height_cubes"][index])
        lay_chart(self.chart(index), np.array(cubes, np.uint8, order="C"), self.workshops[0].bytes, water_height)

    def shore_squared(self, index: int) -> Records:
        """The squared distance in cells from each [row, column] of a world to land, up to 121."""
        return shore_squared(self.shores[index], int(self.worlds["rules"]["terrain"]["size_cells"][index]))

    def save(self, index: int) -> Saved:
        world = self.worlds[index : index + 1]
        rules = world["rules"][0]
        size, ships = int(rules["terrain"]["size_cells"]), int(rules["ship_count"])
        lanes = lanes_across(size, int(rules["terrain"]["channel_cells"])) ** 2
        trees = {
            root: self.trees[root] for root in world["ships"]["mind"]["root"][0, :ships].tolist() if root != NOBODY
        }
        marks = self.marks[index, :ships, : max((len(tree.table) for tree in trees.values()), default=0)]
        return Saved(
            copy_of(world),
            copy_of(self.cells[index, :size, :size]),
            self.shores[index][tuple(map(slice, tiles_shape(size)))].copy(),
            self.lanes[index, :lanes].copy(),
            copy_of(marks),
            self.statuses[index, :ships, :, : marks.shape[1]].copy(),
            trees,
            self.hand_made.get(int(rules["source"]["chart_key"])),
        )

    def load(self, index: int, saved: Saved) -> None:
        self.make_room(saved.world["rules"][0])
        if saved.hand_made is not None:
            self._shelve(saved.world["rules"][0], saved.hand_made)
        roots = {old: self.plant(tree) for old, tree in saved.trees.items()}
        raw(self.worlds)[index] = raw(saved.world)[0]
        self.marks[index], self.statuses[index] = np.zeros((), self.marks.dtype), IDLE
        self.forget_routes(index)
        parts = saved.cells, saved.shore, saved.lanes, saved.marks, saved.statuses
        for array, part in zip(
            (self.cells, self.shores, self.lanes, self.marks, self.statuses), parts, strict=True
        ):
            raw(array)[index][tuple(map(slice, part.shape))] = raw(part)
        seated = self.worlds["ships"]["mind"]["root"][index, : len(saved.marks)]
        seated[:] = [roots.get(root, NOBODY) for root in seated.tolist()]

    def seat(self, index: int, ship: int, root: int, in_command: bool) -> None:
        """Give a ship the tree at `root`, with no memory."""
        minds = self.worlds["ships"]["mind"][index]
        minds[ship], self.marks[index, ship] = np.zeros((), minds.dtype), np.zeros((), self.marks.dtype)
        self.statuses[index, ship] = IDLE
        minds["root"][ship], minds["in_command"][ship] = root, in_command
        minds["target"][ship] = minds["waiting_at"][ship] = NOBODY

    def tree_of(self, index: int, ship: int) -> Tree | None:
        return self.trees.get(int(self.worlds["ships"]["mind"]["root"][index, ship]))

    def node_statuses(self, index: int, ship: int) -> list[str]:
        """What each node of a ship's tree returned in its last decision; "inactive" if it was not ticked."""
        tree = self.tree_of(index, ship)
        shown = self.statuses[index, ship, SHOWN_PLANE, : len(tree.nodes) if tree else 0]
        statuses = fill_in_statuses(tree.table, shown.tolist()) if tree else []
        return [_STATUS_NAMES.get(status, "inactive") for status in statuses]

    def blackboard(self, index: int, ship: int) -> dict[str, float | complex]:
        """A ship's blackboard, with points as complex numbers."""
        tree, board = self.tree_of(index, ship), self.worlds["ships"]["mind"]["board"][index, ship].tolist()
        return {
            key: value if value.imag else value.real
            for key, value in zip(tree.keys if tree else (), board, strict=False)
        }
