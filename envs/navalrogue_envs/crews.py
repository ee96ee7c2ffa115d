"""Many ships of each world taking orders from outside, each with an episode and a reward of its own."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.actions import check_actions, give_orders, write_mask
from navalrogue.batch.helms import keep_station
from navalrogue.batch.threads import parts_of, run_shares
from navalrogue.batch.waters import Waters, chart_of
from navalrogue.errors import NavalRogueError
from navalrogue.kernels.jit import entry, kernel
from navalrogue.kernels.records import Array, clear, zeros
from navalrogue.senses.features import Outlook
from navalrogue.senses.outlook import EVERYTHING, normalise, sense
from navalrogue.state import NOBODY, PLAYER, Outcome, Ship, World
from navalrogue_envs.episodes import ENDED, TERMINATED, TRUNCATED, Episode, Observations, Phase, Task
from navalrogue_envs.options import Start
from navalrogue_envs.reports import summaries_of
from navalrogue_envs.rewards import outcome_for, take_stock
from navalrogue_envs.simulation import Simulation
from navalrogue_envs.stepping import add_run, price


class Berths(NamedTuple):
    """A row for each of the `seats` of each world."""

    seats: NDArray[np.int64]
    episodes: Array[Episode]
    rewards: NDArray[np.float64]
    flags: NDArray[np.uint8]
    masks: NDArray[np.bool_]


@entry
def _order(worlds: Array[World], berths: Berths, actions: NDArray[np.int64]) -> None:
    for row in range(len(actions)):
        world = worlds[row // len(berths.seats)]
        ship = world.ships[berths.seats[row % len(berths.seats)]]
        berths.rewards[row], berths.flags[row] = 0.0, 0
        if berths.episodes[row].phase == Phase.READY:
            berths.episodes[row].phase = Phase.STEPPING
            if not keep_station(world, ship):
                give_orders(ship.orders, actions[row])


@kernel
def _judge(episode: Episode, world: World, ship: Ship, task: Task) -> int:
    episode.summary.steps += 1
    episode.outcome = outcome_for(world, ship)
    if episode.outcome == Outcome.NONE and episode.summary.steps >= task.max_steps:
        episode.outcome = Outcome.TIMEOUT
    if episode.outcome == Outcome.NONE:
        return 0
    add_run(world, ship, episode.summary)
    episode.summary.runs_won = episode.outcome == Outcome.VICTORY
    return TRUNCATED if episode.outcome == Outcome.TIMEOUT else TERMINATED


@kernel
def _close(berths: Berths, row: int, world: World, ship: Ship, outlook: Outlook, task: Task) -> int:
    episode, flags = berths.episodes[row], 0
    if episode.phase == Phase.FRESH:
        clear(episode.summary)
        take_stock(world, ship, outlook, episode.stock)
    else:
        flags = _judge(episode, world, ship, task)
        berths.rewards[row], berths.flags[row] = price(episode, world, ship, outlook, task, flags), flags
    episode.phase = Phase.IDLE if flags else Phase.READY
    return flags


@entry
def _report(
    waters: Waters, first: int, end: int, berths: Berths, task: Array[Task], observations: NDArray[np.float32]
) -> int:
    """Observe and reward the ships that have just started or stepped."""
    flags, outlook = 0, waters.desk[0].outlook
    for row in range(first * len(berths.seats), end * len(berths.seats)):
        index, phase = row // len(berths.seats), berths.episodes[row].phase
        if phase == Phase.FRESH or phase == Phase.STEPPING:
            world = waters.worlds[index]
            ship = world.ships[berths.seats[row % len(berths.seats)]]
            sense(world, chart_of(waters, index), ship, outlook, EVERYTHING)
            normalise(outlook, observations[row])
            write_mask(world, ship, berths.masks[row])
            flags |= _close(berths, row, world, ship, outlook, task[0])
    return flags


class Crews:
    """Every ship of a simulation; or one side's, and its opponents then sail the other side.

    A ship's episode ends when it sinks or the run does. Its observations are then blank, and its rewards zero.
    """

    def __init__(self, simulation: Simulation, side: Literal["both", "enemy", "player"]) -> None:
        rules, name = simulation.plans["rules"][0], simulation.scenario.name
        everyone, first_ally = range(rules["ship_count"]), int(rules["ship_count"] - rules["ally_count"])
        sides = {"both": everyone, "enemy": everyone[1:first_ally], "player": [PLAYER, *everyone[first_ally:]]}
        self.seats = list(sides[side])
        self.simulation, self.ships = simulation, len(self.seats)
        if side != "player" and first_ally == 1:
            raise NavalRogueError(f"{name} has no enemies to sail")
        if side != "player" and rules["expedition"]["guard_count"] + rules["expedition"]["reserve_count"]:
            raise NavalRogueError("guards and reinforcements come and go during a run, so they cannot be agents")
        if rules["run"]["count"] > 1:
            raise NavalRogueError(f"an enemy lasts for one run, and {name} has {rules['run']['count']}: use Voyage")
        simulation.task["player_in_command"], simulation.task["pool_sails_player"] = True, side != "player"
        if side == "both":
            simulation.plans["opponent_roots"] = NOBODY
        self.rows = simulation.count * self.ships
        self.episodes = zeros(Episode, self.rows)
        self.masks = np.ones((self.rows, simulation.layout.mask_size), np.bool_)
        self.rewards, self.flags = np.zeros(self.rows), np.zeros(self.rows, np.uint8)
        self._berths = Berths(np.array(self.seats), self.episodes, self.rewards, self.flags, self.masks)
        self._players = simulation.new_observations()

    @staticmethod
    def check_keywords(keywords: dict[str, Any], refused: tuple[str, ...]) -> dict[str, Any]:
        for keyword in ("captain", "expert", *refused):
            if keywords.get(keyword) is not None:
                raise NavalRogueError(f"where each ship is an agent, there can be no {keyword}")
        if callable(keywords.get("reward")):
            raise NavalRogueError("where each ship is an agent, reward is a preset or weights, not a function")
        if keywords.get("observation", "vector") != "vector":
            raise NavalRogueError('where each ship is an agent, observation must be "vector"')
        return keywords

    def new_observations(self) -> Observations:
        return np.zeros((self.rows, len(self.simulation.layout.features)), np.float32)

    def _report(self, observations: Observations) -> int:
        batch = self.simulation.batch
        edges = parts_of(batch.count, batch.threads)
        shares = list(zip(batch.waters, edges, edges[1:], strict=False))
        return run_shares(_report, shares, self._berths, self.simulation.task, observations)

    def _begin(self, worlds: NDArray[np.int64], observations: Observations) -> None:
        self.episodes["phase"].reshape(-1, self.ships)[worlds] = Phase.FRESH
        self._report(observations)

    def reset(self, start: Start, observations: Observations) -> None:
        self.simulation.reset(start, self._players)
        self._begin(start.worlds, observations)

    def restart(self, worlds: NDArray[np.int64], observations: Observations) -> None:
        self.simulation.restart(worlds, self._players)
        self._begin(worlds, observations)

    def step(self, actions: Any, observations: Observations) -> bool:
        """Fill `rewards`, `flags`, `masks` and the observations. Returns whether any ship's episode has ended."""
        checked = check_actions(actions, (self.rows, len(self.simulation.layout.branches)))
        _order(self.simulation.batch.worlds, self._berths, np.ascontiguousarray(checked))
        self.simulation.play(self._players)
        return bool(self._report(observations) & ENDED)

    def reports(self, rows: NDArray[np.int64]) -> list[dict[str, Any]]:
        """The last `info` of each of these ships' episodes."""
        return self.simulation.reporter.reports(*summaries_of(self.episodes, rows))
