"""One world played a tick at a time, by an agent or a person: what the window and the recorder run on."""

from typing import Any

import numpy as np

from navalrogue.actions import BRANCHES, Actions, check_actions
from navalrogue.ai import Tree
from navalrogue.ai.table import Kind
from navalrogue.play.match import Setup
from navalrogue.state import DECISION_TICKS, PLAYER, Outcome
from navalrogue_agents.agents import Agent, load_agent
from navalrogue_envs.episodes import Phase
from navalrogue_envs.opponents import lasting_name
from navalrogue_envs.options import check_start
from navalrogue_envs.simulation import Simulation

ONCE = slice(list(BRANCHES).index("trade"), None)  # the branches that are carried out once, and then are 0


def captains_orders(simulation: Simulation) -> Actions:
    """What the tree in each world's player's seat last decided."""
    orders = simulation.batch.worlds["ships"]["mind"]["orders"][:, PLAYER]
    return np.stack([orders[branch] for branch in simulation.layout.branches], axis=1, dtype=np.int64)


class AgentMatch:
    """A `navalrogue.play.match.Match`. An actor decides once in its own frame skip, as it did in training.

    `agent` and the keywords of `Simulation` stand in for what `setup` names.
    """

    def __init__(self, setup: Setup, agent: Agent | None = None, **keywords: Any) -> None:
        self.agent = agent or (load_agent(setup.agent, setup.seed) if setup.agent else None)
        captain = self.agent if isinstance(self.agent, Tree) else None
        named: dict[str, Any] = {"opponent": setup.opponent, "config": setup.config, "ally": setup.ally or None}
        self.simulation = simulation = Simulation(setup.env, frame_skip=1, captain=captain, **named | keywords)
        self.batch, self._observations = simulation.batch, simulation.new_observations()
        settled = {"env": simulation.scenario.name, "config": simulation.settings.model_dump()}
        if "opponent" not in keywords:
            settled["opponent"] = lasting_name(setup.opponent)  # a saved game may be opened anywhere
        settled["ally"] = setup.ally and lasting_name(setup.ally)
        self.setup = setup.model_copy(update=settled)
        self.restart(setup.level)
        # Whatever has yet to compile does so now, while a window can show progress.
        if self.agent and not captain:
            simulation.action_masks()
        if any(node.type.kind == Kind.PYTHON for tree in self.batch.trees.values() for node in tree.nodes):
            simulation.observe()
            self.step(self._standing)
            self.restart(setup.level)

    @property
    def over(self) -> bool:
        return bool(self.simulation.idle()[0])

    def restart(self, level: int) -> None:
        start = check_start(self.setup.seed, {"level": level, "swap": self.setup.swap}, 1)
        self.simulation.reset(start, self._observations)
        self.setup = self.setup.model_copy(update={"level": level})
        self._standing: Actions = np.zeros_like(self.simulation.actions[0])
        self._starting = True

    def _decide(self) -> Actions:
        world, agent = self.batch.worlds[0], self.agent
        self._standing[ONCE] = 0
        if agent is None or isinstance(agent, Tree):
            return self._standing
        if world["tick"] % (getattr(agent, "frame_skip", None) or DECISION_TICKS) == 0 or world["outcome"]:
            starts, self._starting = np.array([self._starting]), False
            actions = agent.act(self._observations.copy(), self.simulation.action_masks(), starts)
            self._standing = check_actions(actions, self.simulation.actions.shape)[0]
        return self._standing

    def step(self, action: Actions | None) -> Actions:
        simulation, ship = self.simulation, self.batch.worlds["ships"][0, PLAYER]
        ship["mind"]["in_command"] = by_tree = action is None and isinstance(self.agent, Tree)
        if self.batch.worlds["outcome"][0] == Outcome.VICTORY:
            simulation.episodes["phase"] = Phase.READY  # for the choice, which an episode's last run lacks
        simulation.actions[0] = self._decide() if action is None else action
        decides = self.batch.worlds["tick"][0] % DECISION_TICKS == 0
        simulation.play(self._observations)
        if by_tree:
            simulation.actions[:] = captains_orders(simulation)
            simulation.actions[0, ONCE] *= decides
        given: Actions = simulation.actions[0].copy()
        return given

    def replace_tree(self, root: int, tree: Tree) -> int:
        batch, simulation = self.batch, self.simulation
        planted, minds = batch.plant(tree), batch.worlds["ships"]["mind"][0]
        for ship in np.flatnonzero(minds["root"][: batch.capacity.ships] == root).tolist():
            batch.seat(0, ship, planted, minds["in_command"][ship])
        world = batch.worlds[0]
        world["awake"] |= world["afloat"] & ~world["fleet"]  # the new tree may have work for a dozing ship
        for roots in (
            simulation.task["player_root"],
            simulation.task["ally_root"],
            simulation.plans["opponent_roots"],
        ):
            roots[roots == root] = planted
        return planted
