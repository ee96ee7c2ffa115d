"""Hands seats to Python: their masks, and the calls of the Python leaves at which their trees wait."""

import numpy as np
from numpy.typing import NDArray

from navalrogue.actions import write_mask
from navalrogue.ai.compiler import Tree
from navalrogue.ai.plugins import Reply, Seats
from navalrogue.ai.ports import read_ports
from navalrogue.ai.table import MAX_NODE_PORTS, RUNNING, STATUS_PLANE, Key
from navalrogue.batch.arrays import Batch
from navalrogue.batch.waters import Waters, chart_of
from navalrogue.kernels.jit import entry
from navalrogue.kernels.records import as_floats
from navalrogue.senses.features import ALL_FEATURE_COUNT
from navalrogue.senses.outlook import EVERYTHING, normalise, sense
from navalrogue.state import NOBODY, PLAYER

Indices = NDArray[np.int64]
Floats = NDArray[np.float32]


@entry
def write_player_masks(waters: Waters, masks: NDArray[np.bool_]) -> None:
    for index in range(len(masks)):
        write_mask(waters.worlds[index], waters.worlds[index].ships[PLAYER], masks[index])


@entry
def _describe(
    waters: Waters,
    worlds: Indices,
    ships: Indices,
    outlooks: Floats,
    observations: Floats,
    masks: NDArray[np.bool_],
    values: Floats,
) -> None:
    desk = waters.desk[0]
    for row in range(len(worlds)):
        world = waters.worlds[worlds[row]]
        ship = world.ships[ships[row]]
        sense(world, chart_of(waters, worlds[row]), ship, desk.outlook, EVERYTHING)
        normalise(desk.outlook, observations[row])
        for feature in range(ALL_FEATURE_COUNT):
            outlooks[row, feature] = as_floats(desk.outlook)[feature]
        write_mask(world, ship, masks[row])
        if ship.mind.waiting_at != NOBODY:
            read_ports(world, ship, waters.nodes[ship.mind.root + ship.mind.waiting_at], desk)
        for port in range(MAX_NODE_PORTS):
            values[row, port] = desk.values[port].real


def describe_seats(
    batch: Batch, worlds: Indices, ships: Indices
) -> tuple[Floats, Floats, NDArray[np.bool_], Floats]:
    """The outlook, observation and mask of each seat, and the port values of the node at which it waits."""
    rows, layout = len(worlds), batch.layout
    outlooks = np.empty((rows, ALL_FEATURE_COUNT), np.float32)
    observations = np.empty((rows, len(layout.features)), np.float32)
    masks, values = np.empty((rows, layout.mask_size), np.bool_), np.empty((rows, MAX_NODE_PORTS), np.float32)
    worlds, ships = np.ascontiguousarray(worlds), np.ascontiguousarray(ships)
    _describe(batch.waters[0], worlds, ships, outlooks, observations, masks, values)
    return outlooks, observations, masks, values


def _answer(batch: Batch, tree: Tree, node: int, worlds: Indices, ships: Indices) -> None:
    node_type, minds = tree.nodes[node].type, batch.worlds["ships"]["mind"]
    assert node_type.function is not None
    outlooks, observations, masks, values = describe_seats(batch, worlds, ships)
    inputs = {port.name: values[:, number] for number, port in enumerate(node_type.ports) if port.kind is not Key}
    starting = batch.statuses[worlds, ships, STATUS_PLANE, node] != RUNNING
    position_m, heading = (batch.worlds["ships"][field][worlds, ships] for field in ("position_m", "heading"))
    known = starting, observations, masks, inputs, outlooks, position_m, heading
    reply: Reply = node_type.function(Seats(worlds.copy(), ships.copy(), *known, batch.layout))
    for number, port in enumerate(node_type.ports):
        if port.kind is Key:
            minds["board"][worlds, ships, int(values[0, number])] = reply.outputs[port.name]
    if reply.actions is not None:
        for branch, choices in zip(batch.layout.branches, reply.actions.T, strict=True):
            minds["orders"][branch][worlds, ships] = choices
    minds["answer"][worlds, ships] = reply.status


def answer_python_leaves(batch: Batch) -> None:
    """Call each Python leaf once, for all the ships that wait at it."""
    minds, seats = batch.worlds["ships"]["mind"], np.arange(batch.capacity.ships)
    worlds, ships = np.nonzero(batch.worlds["undecided"][:, None] >> seats & 1)
    roots, nodes = minds["root"][worlds, ships], minds["waiting_at"][worlds, ships]
    places = np.where((nodes != NOBODY) & (roots != NOBODY), roots + nodes, NOBODY)
    for place in np.unique(places[places != NOBODY]):
        rows = np.flatnonzero(places == place)
        _answer(batch, batch.trees[int(roots[rows[0]])], int(nodes[rows[0]]), worlds[rows], ships[rows])
