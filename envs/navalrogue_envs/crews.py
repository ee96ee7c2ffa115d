"""Many ships of each world taking orders from outside, each with an episode and a reward of its own."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.actions import BRANCH_COUNT, MASK_SIZE, check_actions, give_orders, write_mask
from navalrogue.batch.arrays import raw
from navalrogue.batch.helms import keep_station
from navalrogue.batch.loop import Waters, chart_of
from navalrogue.batch.threads import run_shares
from navalrogue.errors import NavalRogueError
from navalrogue.kernels.jit import entry, kernel
from navalrogue.kernels.records import Array, assign, clear, zeros
from navalrogue.senses.features import FEATURE_COUNT, Outlook
from navalrogue.senses.outlook import EVERYTHING, normalise, sense
from navalrogue.state import NOBODY, Outcome, Ship, World
from navalrogue_envs.episodes import ENDED, TERMINATED, TRUNCATED, Episode, Phase, Task
from navalrogue_envs.options import Start
from navalrogue_envs.reports import reports
from navalrogue_envs.rewards import outcome_for, take_stock
from navalrogue_envs.simulation import Observations, Simulation
from navalrogue_envs.stepping import price


class Berths(NamedTuple):
    """A row for each of `ships` ships of each world, starting at the ship `first`."""

    first: int
    ships: int
    episodes: Array[Episode]
    rewards: NDArray[np.float64]
    flags: NDArray[np.uint8]
    masks: NDArray[np.bool_]


@entry
def _order(worlds: Array[World], berths: Berths, actions: NDArray[np.int64]) -> None:
    for row in range(len(actions)):
        world = worlds[row // berths.ships]
        ship = world.ships[berths.first + row % berths.ships]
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
    assign(episode.summary.career, ship.tally)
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
def _report(waters: Waters, berths: Berths, task: Array[Task], observations: NDArray[np.float32]) -> int:
    """Observe and reward the ships that have just started or stepped."""
    flags, outlook = 0, waters.desk[0].outlook
    for row in range(waters.first * berths.ships, waters.end * berths.ships):
        index, phase = row // berths.ships, berths.episodes[row].phase
        if phase == Phase.FRESH or phase == Phase.STEPPING:
            world = waters.worlds[index]
            ship = world.ships[berths.first + row % berths.ships]
            sense(world, chart_of(waters, index), ship, outlook, EVERYTHING)
            normalise(outlook, observations[row])
            write_mask(world, ship, berths.masks[row])
            flags |= _close(berths, row, world, ship, outlook, task[0])
    return flags


class Crews:
    """The enemy ships of a simulation, whose opponents then sail the player's side; or else every ship.

    A ship's episode ends when it sinks or the run does. Its observations are then blank, and its rewards zero.
    """

    def __init__(self, simulation: Simulation, enemies_only: bool) -> None:
        rules, name = simulation.plans["rules"][0], simulation.scenario.name
        self.simulation, self.first = simulation, int(enemies_only)
        self.ships = int(rules["ship_count"] - enemies_only * (1 + rules["ally_count"]))
        if rules["ship_count"] == 1:
            raise NavalRogueError(f"{name} has no enemies to sail")
        if rules["run"]["count"] > 1:
            raise NavalRogueError(f"an enemy lasts for one run, and {name} has {rules['run']['count']}: use Voyage")
        simulation.task["pool_sails_player"] = simulation.task["player_in_command"] = True
        if not enemies_only:
            simulation.plans["opponent_roots"] = NOBODY
        self.rows = simulation.count * self.ships
        self.episodes, self.masks = zeros(Episode, self.rows), np.ones((self.rows, MASK_SIZE), np.bool_)
        self.rewards, self.flags = np.zeros(self.rows), np.zeros(self.rows, np.uint8)
        self._berths = Berths(self.first, self.ships, self.episodes, self.rewards, self.flags, self.masks)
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
        return np.zeros((self.rows, FEATURE_COUNT), np.float32)

    def _report(self, observations: Observations) -> int:
        shares = [(waters,) for waters in self.simulation.batch.waters]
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
        _order(self.simulation.batch.worlds, self._berths, check_actions(actions, (self.rows, BRANCH_COUNT)).copy())
        self.simulation.play(self._players)
        return bool(self._report(observations) & ENDED)

    def reports(self, rows: NDArray[np.int64]) -> list[dict[str, Any]]:
        """The last `info` of each of these ships' episodes."""
        summaries = raw(self.episodes["summary"])[rows].view(np.float64).reshape(len(rows), -1)
        return reports(summaries, self.episodes["outcome"][rows])
