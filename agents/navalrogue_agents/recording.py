"""Replays of an evaluation's episodes. Each is played again alone, tick by tick, with the actions that it had."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.actions import Actions
from navalrogue.ai import Tree
from navalrogue.errors import NavalRogueError, unknown, whole_number
from navalrogue.play.match import Match, Setup
from navalrogue.play.stored.recorder import Recorder
from navalrogue.state import Outcome
from navalrogue_agents.agents import Agent
from navalrogue_agents.matches import AgentMatch
from navalrogue_agents.results import Evaluation
from navalrogue_envs.simulation import Simulation

SELECTIONS = {
    "losses": (Outcome.SUNK, Outcome.DRAW),
    "timeouts": (Outcome.TIMEOUT,),
    "wins": (Outcome.VICTORY,),
    "all": tuple(Outcome),
}
DEFAULT_LIMIT = 20


class _Script:
    """An actor that gives a list of actions in turn."""

    def __init__(self, actions: NDArray[Any], frame_skip: int) -> None:
        self.frame_skip = frame_skip
        self._left = iter(actions)

    def act(self, *_: Any) -> Actions:
        return np.asarray(next(self._left))[None]


def record_runs(match: Match, most_steps: int, frame_skip: int) -> Iterator[Recorder]:
    """Let the agent play the episode out, and give a recording of each of its runs."""
    worlds, recorder, steps = match.batch.worlds, Recorder(match.setup, match.batch), 0
    while not match.over:
        steps += bool(worlds["tick"][0] % frame_skip == 0 or worlds["outcome"][0])
        if steps > most_steps:
            break
        if not recorder.add(match.step(None)):
            yield recorder
            recorder = Recorder(match.setup, match.batch)
    yield recorder


class Recordings:
    """Give one to `evaluate`, which writes the first `limit` episodes to end in the chosen way into `folder`."""

    def __init__(self, selection: str, folder: str | Path, limit: int = DEFAULT_LIMIT, name: str = "") -> None:
        """`name` is what the replays call the agent, if not what the evaluation does."""
        if selection not in SELECTIONS:
            raise NavalRogueError(unknown("kind of episode to record", selection, SELECTIONS))
        self._outcomes, self.folder = SELECTIONS[selection], Path(folder)
        self._wanted = whole_number("the number of episodes to record", limit, 1)
        self._chosen: list[tuple[int, NDArray[np.uint8]]] = []  # each fixture, and its actions
        self._steps: list[NDArray[np.uint8]] = []  # the actions of every world, as far back as any episode goes
        self._name = name
        self.paths: list[Path] = []

    def note_step(self, simulation: Simulation) -> None:
        if len(self._chosen) < self._wanted:
            self._steps.append(simulation.actions.astype(np.uint8))

    def note_ends(self, simulation: Simulation, worlds: NDArray[np.int64], fixtures: NDArray[np.int64]) -> None:
        lengths = simulation.episodes["summary"]["steps"].astype(np.int64)
        for world, fixture in zip(worlds.tolist(), fixtures.tolist(), strict=True):
            if len(self._chosen) < self._wanted and simulation.episodes["outcome"][world] in self._outcomes:
                self._chosen.append((fixture, np.array([step[world] for step in self._steps[-lengths[world] :]])))
        del self._steps[: -lengths.max()]

    def write(self, result: Evaluation, agent: Agent, alike: dict[str, Any]) -> None:
        """`alike` has the opponent, ally, settings and levels that the environment had."""
        name, frame_skip = self._name or result.agent, result.frame_skip
        sailors: dict[str, Any] = {"agent": name, "opponent": result.opponent, "ally": result.ally or ""}
        for fixture, actions in sorted(self._chosen, key=lambda chosen: chosen[0]):
            level, swap, seed = (part[fixture].item() for part in result.fixtures)
            setup = Setup(env=result.env, level=level, seed=seed, swap=swap, **sailors)
            match = AgentMatch(setup, agent if isinstance(agent, Tree) else _Script(actions, frame_skip), **alike)
            stem = re.sub(r"[^\w-]", "_", f"{Path(name).stem:.60}-{setup.env}-{level}{'-swapped' * swap}".lower())
            self.paths += [
                recorder.save(self.folder / stem) for recorder in record_runs(match, len(actions), frame_skip)
            ]
        self._chosen, self._steps = [], []
