"""The Utility node: scores each Option for each possible target, and runs the best."""

import math

from navalrogue.ai.controls import halt, tick_after
from navalrogue.ai.ports import read_ports
from navalrogue.ai.table import ENTERING, FAILURE, RUNNING, SUCCESS, Brain, Curve, Status
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.vectors import clamp
from navalrogue.state import NOBODY, Ship, World


@kernel
def respond(value: float, zero_at: float, one_at: float, curve: int, shape: float, midpoint: float) -> float:
    """A consideration's response, from 0 to 1."""
    span = one_at - zero_at
    share = clamp((value - zero_at) / span, 0.0, 1.0) if one_at != zero_at else 1.0 * (value >= one_at)
    if curve == Curve.POLYNOMIAL:
        return math.pow(share, shape) if shape > 0 else 1.0
    if curve == Curve.LOGISTIC:
        return 1 / (1 + math.exp(clamp(shape * (midpoint - share), -50.0, 50.0)))
    return share


@kernel
def compensate(response: float, considerations: int) -> float:
    """Gives back part of what a response takes, so that an option is not punished for having many."""
    return response + (1 - response) * (1 - 1 / considerations) * response


@kernel
def _score(world: World, ship: Ship, brain: Brain, option: int) -> float:
    """The option's base score times its compensated considerations, which precede its last child."""
    node, values, score = brain.nodes[option], brain.desk.values, 0.0
    for index in range(option, node.last_child):
        read_ports(world, ship, brain.nodes[index], brain.desk)
        if index == option:
            score = values[0].real
        elif score > 0:
            curve, shape, midpoint = int(values[3].real), values[4].real, values[5].real
            response = respond(values[0].real, values[1].real, values[2].real, curve, shape, midpoint)
            brain.marks[index].score = response
            score *= compensate(response, node.children - 1)
    return score


@kernel
def _choose(world: World, ship: Ship, brain: Brain, index: int, inertia: float) -> int:
    """The best option that has not failed on this tick, with its target set; NOBODY if none scores."""
    running, held_target = brain.marks[index].cursor, ship.mind.target
    best, best_target, best_score = NOBODY, held_target, 0.0
    option = index + 1
    while option < brain.nodes[index].end:
        node, mark = brain.nodes[option], brain.marks[option]
        mark.score = 0.0
        for rank in range(0 if mark.kept == world.tick + 1 else ship.lookout.foe_count if node.per_target else 1):
            target = int(ship.lookout.contacts[rank]) if node.per_target else held_target
            ship.mind.target = target
            score = _score(world, ship, brain, option)
            mark.score = score if score > mark.score else mark.score
            score *= 1 + inertia if option == running and target == held_target else 1.0
            if score > best_score:
                best, best_target, best_score = option, target, score
        option = node.end
    ship.mind.target = best_target
    return best


@kernel
def utility(world: World, ship: Ship, brain: Brain, index: int, child: int, status: Status) -> int:
    """An option that fails gives way to the next best at once. Fails when none is left with a score."""
    mark, interval_s, inertia = brain.marks[index], brain.desk.values[0].real, brain.desk.values[1].real
    if child == ENTERING and world.tick < mark.timer:
        return mark.cursor
    if child != ENTERING:
        if status == RUNNING or status == SUCCESS:
            return status
        brain.marks[child].kept = world.tick + 1
    chosen = _choose(world, ship, brain, index, inertia)
    if chosen == NOBODY:
        return FAILURE
    if chosen != mark.cursor:
        halt(brain, index + 1, brain.nodes[index].end)
    mark.cursor, mark.timer = chosen, tick_after(world.tick, interval_s)
    return chosen
