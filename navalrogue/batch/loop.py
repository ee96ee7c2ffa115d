"""The game loop: lookouts report, trees decide, the rules tick."""

from typing import NamedTuple

from navalrogue.ai.interpreter import decide
from navalrogue.ai.table import IDLE, SHOWN_PLANE, STATUS_PLANE, Brain
from navalrogue.batch import fetching
from navalrogue.batch.waters import Waters, chart_of
from navalrogue.kernels.bits import bit, members
from navalrogue.kernels.hints import apart, rarely
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import assign, clear, clear_sparingly, flat
from navalrogue.rules.expedition.clock import set_out
from navalrogue.rules.start import commission_ships, work_out_scales
from navalrogue.rules.tick import tick
from navalrogue.senses.lookout import look_around
from navalrogue.senses.survey import brief
from navalrogue.state import DECISION_TICKS, NOBODY, PLAYER, Chart, Outcome, Rules
from navalrogue.world.generate import Fault, draw_level
from navalrogue.world.workshop import Workshop


class Launch(NamedTuple):
    """What sets one run apart from others under the same rules."""

    level: int
    play_key: int
    swap: bool
    run: int
    kept_wares: int
    player_root: int  # the tree that sails or advises the player's ship, or NOBODY
    player_in_command: bool
    enemy_root: int
    ally_root: int  # NOBODY for the captain's tree if there is a captain, and otherwise the enemies'


@kernel
@apart
def _rewind_tree(waters: Waters, index: int, seat: int) -> None:
    marks, statuses = waters.marks[index][seat], flat(waters.statuses[index][seat])
    for node in range(len(marks)):
        clear(marks[node])
    for place in range(len(statuses)):
        statuses[place] = IDLE
    waters.worlds[index].ships[seat].mind.is_new = False


@kernel
def start_run(waters: Waters, index: int, workshop: Workshop, rules: Rules, launch: Launch) -> Fault:
    world, desk = waters.worlds[index], waters.desk[0]
    assign(desk.rules, rules)  # they may be the world's own
    clear_sparingly(world)
    assign(world.rules, desk.rules)
    world.level, world.run, world.play.key = launch.level, launch.run, launch.play_key
    work_out_scales(world)
    fault = draw_level(world, chart_of(waters, index), workshop, launch.swap)
    commission_ships(world, chart_of(waters, index), launch.kept_wares)
    set_out(world)
    brief(world, world.ships[PLAYER])
    for seat in range(world.rules.ship_count):
        mind = world.ships[seat].mind
        captained = seat == PLAYER or (launch.player_in_command and world.ships[seat].team == PLAYER)
        mind.root = launch.player_root if captained else launch.enemy_root
        if launch.ally_root != NOBODY and seat != PLAYER and world.ships[seat].team == PLAYER:
            mind.root = launch.ally_root
        mind.in_command = launch.player_in_command or seat != PLAYER
        mind.target = mind.waiting_at = NOBODY
        _rewind_tree(waters, index, seat)
    return fault


@kernel
@apart
def _decide(waters: Waters, index: int, chart: Chart, seat: int) -> bool:
    world, marks, planes = waters.worlds[index], waters.marks[index][seat], waters.statuses[index][seat]
    if rarely(world.ships[seat].mind.is_new):
        _rewind_tree(waters, index, seat)
    nodes = waters.nodes[world.ships[seat].mind.root :]
    brain = Brain(nodes, marks, planes[STATUS_PLANE], planes[SHOWN_PLANE], waters.desk[0])
    return decide(world, chart, world.ships[seat], brain)


@kernel
def decide_all(waters: Waters, index: int, chart: Chart) -> bool:
    """Tick the trees that have yet to decide. False while any waits for Python."""
    world = waters.worlds[index]
    for seat in members(world.undecided):
        ship = world.ships[seat]
        if ship.mind.root != NOBODY and not _decide(waters, index, chart, seat):
            continue
        world.undecided &= ~bit(seat)
    return not world.undecided


@kernel
def play(waters: Waters, index: int, chart: Chart, decide_only: bool) -> bool:
    """Run the ticks that are due, or until the run ends. False if a tree waits for Python: call again."""
    world, is_first = waters.worlds[index], True
    while True:
        if world.must_look:
            look_around(world, chart)
            world.must_look, world.undecided = False, world.awake
        if not (world.ticks_due or decide_only):
            return True
        if world.undecided and not decide_all(waters, index, chart):
            return False
        if decide_only:
            return True
        if is_first:
            fetching.fetch_player(waters, index + 1)
        to_decision = 1 if world.restless else DECISION_TICKS - world.tick % DECISION_TICKS
        played = tick(world, chart, min(world.ticks_due, to_decision))
        if is_first:
            fetching.fetch_soundings(waters, index + 1)
        is_first, ended = False, world.outcome != Outcome.NONE
        world.ticks_due = 0 if ended else world.ticks_due - played
        world.must_look = ended or world.tick % DECISION_TICKS == 0
        world.undecided = world.restless & world.awake
