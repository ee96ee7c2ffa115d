"""A dataset of an agent's episodes."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from navalrogue.ai import Tree
from navalrogue.batch.threads import limit_blas
from navalrogue.errors import NavalRogueError
from navalrogue.state import DECISION_TICKS, TICKS_PER_S
from navalrogue_agents.agents import Agent, agent_name, load_agent
from navalrogue_agents.conditions import DEFAULT_ALLY, load_conditions
from navalrogue_agents.datasets.episodes import Episode, play_wave
from navalrogue_agents.datasets.writer import Folder, dataset_folder, write_dataset
from navalrogue_agents.evaluation import give_actions, list_fixtures, seat_keywords
from navalrogue_agents.results import Fixtures
from navalrogue_envs.episodes import Observations
from navalrogue_envs.levels import Levels
from navalrogue_envs.scenarios import find_scenario
from navalrogue_envs.simulation import Simulation

_MOST_WORLDS = 256
_WAVE_BYTES = 1 << 28  # of observations, if every episode of a wave ran to its time limit


def _wave_size(one: Simulation) -> int:
    one.restart(np.arange(1), observations := one.new_observations())
    steps = one.settings.run.count * one.settings.run.time_limit_s * TICKS_PER_S / int(one.task["frame_skip"][0])
    return int(np.clip(_WAVE_BYTES / (steps * one.present(observations).nbytes), 1, _MOST_WORLDS))


def _episodes(
    simulation: Simulation, agent: Agent, fixtures: Fixtures, on_progress: Callable[[int, int], None] | None
) -> Iterator[Episode]:
    def choose(observations: Observations, step: int) -> None:
        if isinstance(agent, Tree):
            simulation.actions[:] = simulation.expert_actions()
        else:
            give_actions(simulation, agent, observations, np.full(simulation.count, step == 0))

    total, captained = len(fixtures.levels), simulation.task["player_in_command"][0]
    for first in range(0, total, simulation.count):
        end = min(first + simulation.count, total)
        yield from play_wave(simulation, fixtures.stretch(first, end), None if captained else choose)
        if on_progress:
            on_progress(end, total)


def dataset_from_agent(
    agent: Any,
    dataset_id: str,
    env: str = "Duel",
    episodes: int = 100,
    *,
    root: Folder = None,
    opponent: Any = "corsair",
    ally: Any = None,
    levels: Levels = "train",
    seed: int = 0,
    name: str = "",
    on_progress: Callable[[int, int], None] | None = None,
    **keywords: Any,
) -> Any:
    """Returns the `MinariDataset`. `root` stands in for Minari's folder. Other keywords go to the environment."""
    scenario, folder, player = find_scenario(env), dataset_folder(dataset_id, root), load_agent(agent, seed)
    fixtures = list_fixtures(scenario, levels, episodes, seed)
    keywords = seat_keywords(player, keywords | {"opponent": opponent, "levels": levels})
    if (tree := keywords.pop("captain", None)) and keywords.get("frame_skip", DECISION_TICKS) != DECISION_TICKS:
        raise NavalRogueError(f"a tree decides every {DECISION_TICKS} ticks, so its dataset has that frame_skip")
    conditions = load_conditions(scenario.name, keywords.get("config"), opponent, ally)
    if conditions.ally:
        keywords["ally"] = DEFAULT_ALLY if ally is None else ally
    loaded = keywords | conditions.keywords()
    # Asking an expert costs a second decision, but a captain's last orders of a run are lost when the next begins.
    seat = {"captain" if conditions.settings.run.count == 1 else "expert": tree}
    simulation = Simulation(
        scenario.name, min(episodes, _wave_size(Simulation(scenario.name, **loaded))), **loaded | seat
    )
    with limit_blas():
        played = _episodes(simulation, player, fixtures, on_progress)
        return write_dataset(folder, dataset_id, simulation, keywords, played, name or agent_name(agent))
