"""The ships of one world as agents, behind PettingZoo's parallel interface."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from navalrogue.actions import as_integers
from navalrogue.config import Config, load_settings
from navalrogue.errors import NavalRogueError, unknown
from navalrogue_envs.crews import Crews
from navalrogue_envs.episodes import TERMINATED, TRUNCATED, Observations
from navalrogue_envs.observation import action_space, observation_space
from navalrogue_envs.options import check_start
from navalrogue_envs.scenarios import bare_name, default_settings
from navalrogue_envs.screens import RENDER_SIZE, Frame, Screen
from navalrogue_envs.simulation import Simulation

Info = dict[str, Any]

# Only the player's side can collect crates, so in an even battle they are empty.
_TEAM_BATTLE = {"world": {"size_cells": 96}, "enemies": {"duel_ships": 3}, "loot": {"min_gold": 0, "max_gold": 0}}
_BATTLES: dict[str, tuple[str, dict[str, Any]]] = {
    "Duel": ("Duel", {}),
    "Skirmish": ("Skirmish", {}),
    "BossFleet": ("BossFleet", {}),
    "TeamBattle": ("Duel", _TEAM_BATTLE | {"run": {"time_limit_s": 180}}),
    "Expedition": ("Expedition", {"allies": {"count": 2, "carry_on": True}}),
}


def _find_battle(env_id: str) -> str:
    for name in _BATTLES:
        if name.lower() == bare_name(env_id):
            return name
    raise NavalRogueError(unknown("multi-agent environment", env_id, _BATTLES))


class NavalRogueParallelEnv(ParallelEnv):  # type: ignore[misc]
    """The agents are `player_0`, its allies `player_1` and so on, and outside Expedition `enemy_0` and so on."""

    def __init__(
        self,
        env_id: str,
        config: Config = None,
        render_mode: str | None = None,
        render_size: Any = RENDER_SIZE,
        **keywords: Any,
    ) -> None:
        name = _find_battle(env_id)
        scenario, changes = _BATTLES[name]
        settings = load_settings(config, load_settings(changes, default_settings(scenario)))
        co_operative = name == "Expedition"
        refused = ("ally",) if co_operative else ("ally", "opponent")
        self.simulation = Simulation(scenario, config=settings, **Crews.check_keywords(keywords, refused))
        layout = self.simulation.layout
        self._branch_columns = [
            slice(*ends) for ends in itertools.pairwise(np.cumsum([0, *layout.choices]).tolist())
        ]
        self.metadata: dict[str, Any] = {
            "name": f"navalrogue_{name.lower()}_v0",
            "render_modes": ["human", "rgb_array"],
            "render_fps": self.simulation.steps_per_s,
        }
        self.render_mode = render_mode
        self._screen = Screen(self.simulation, render_mode, self.metadata["render_modes"], render_size)
        self._crews = Crews(self.simulation, "player" if co_operative else "both")
        allies = int(self.simulation.plans["rules"]["ally_count"][0])
        enemies = [f"enemy_{number}" for number in range(self._crews.ships - 1 - allies)]
        self.possible_agents = ["player_0", *enemies, *(f"player_{1 + number}" for number in range(allies))]
        self.agents: list[str] = []
        self._ships = {agent: ship for ship, agent in enumerate(self.possible_agents)}
        self.observation_spaces = {agent: observation_space("vector", layout) for agent in self.possible_agents}
        self.action_spaces = {agent: action_space(layout) for agent in self.possible_agents}
        self._state = self._crews.new_observations()
        lowest: Any = self.observation_spaces["player_0"]
        self.state_space = spaces.Box(np.tile(lowest.low, len(self._ships)), np.float32(1))

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.MultiDiscrete:
        return self.action_spaces[agent]

    def _observe(self, observations: Observations) -> tuple[dict[str, Observations], dict[str, Info]]:
        self._state, masks = observations.copy(), self._crews.masks.astype(np.int8)
        level, seen, infos = self.simulation.levels.item(), {}, {}
        for agent in self.agents:
            ship = self._ships[agent]
            seen[agent] = observations[ship]
            infos[agent] = {
                "level": level,
                "action_mask": tuple(masks[ship, part] for part in self._branch_columns),
            }
        return seen, infos

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Observations], dict[str, Info]]:
        """PettingZoo requires that unknown options be ignored."""
        if isinstance(options, Mapping):
            options = {name: options[name] for name in ("level", "swap") if name in options}
        observations = self._crews.new_observations()
        self._crews.reset(check_start(seed, options, 1), observations)
        self.agents = list(self.possible_agents)
        if self.render_mode == "human":
            self._screen.show(0)
        return self._observe(observations)

    def _rows_of(self, actions: Mapping[str, Any]) -> NDArray[np.int64]:
        """Actions for agents that have finished are ignored."""
        if not isinstance(actions, Mapping):
            raise NavalRogueError(f"actions must map each agent to its action, not {actions!r:.80}")
        for agent in actions.keys() - self._ships.keys():
            raise NavalRogueError(unknown("agent", agent, self._ships))
        rows = np.zeros((len(self._ships), len(self._branch_columns)), np.int64)
        for agent in self.agents:
            try:
                rows[self._ships[agent]] = as_integers(actions.get(agent), rows.shape[1:])
            except NavalRogueError as error:
                raise NavalRogueError(f"{agent}: {error}") from None
        return rows

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observations], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        if not self.agents:
            raise ResetNeeded("there is no episode in progress: call reset")
        crews, observations = self._crews, self._crews.new_observations()
        any_ended = crews.step(self._rows_of(actions), observations)
        seen, infos = self._observe(observations)
        all_rewards, all_flags = crews.rewards.tolist(), crews.flags.tolist()
        rewards = {agent: all_rewards[self._ships[agent]] for agent in self.agents}
        terminated = {agent: all_flags[self._ships[agent]] == TERMINATED for agent in self.agents}
        truncated = {agent: all_flags[self._ships[agent]] == TRUNCATED for agent in self.agents}
        if any_ended:
            ended = np.flatnonzero(crews.flags)
            for ship, report in zip(ended.tolist(), crews.reports(ended), strict=True):
                infos[self.possible_agents[ship]] |= report
            self.agents = [agent for agent in self.agents if not all_flags[self._ships[agent]]]
        if self.render_mode == "human":
            self._screen.show(1)
        return seen, rewards, terminated, truncated, infos

    def state(self) -> Observations:
        """The observations of all possible agents end to end, blank for those that finished on an earlier step."""
        return self._state.flatten()

    def render(self) -> Frame | None:
        return self._screen.frame(0) if self.render_mode == "rgb_array" else None

    def close(self) -> None:
        self._screen.close()
