"""A batch of episodes. The Gymnasium and stable-baselines3 environments are thin adapters over this."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from navalrogue.actions import Actions, as_integers, check_actions
from navalrogue.ai import load_tree
from navalrogue.batch.arrays import Batch, raw
from navalrogue.batch.helms import answer_waiting_ships
from navalrogue.batch.pilots import MAX_FRAME_SKIP
from navalrogue.batch.seats import describe_seats, write_player_masks
from navalrogue.batch.threads import MAX_THREADS
from navalrogue.config import Config, load_settings
from navalrogue.errors import NavalRogueError, is_number, unknown, whole_number
from navalrogue.kernels.records import Records, zeros
from navalrogue.kernels.sharing import RAISED
from navalrogue.layouts import EXPEDITION, STANDARD
from navalrogue.state import NOBODY, PLAYER, TICKS_PER_S, Mission, Orders
from navalrogue.world.generate import unplayable
from navalrogue_envs.episodes import (
    BAD_ACTION,
    RUN_DUE,
    UNPLAYABLE,
    WAITING,
    Episode,
    Observations,
    Phase,
    Plan,
    Step,
    Task,
)
from navalrogue_envs.levels import Levels, level_range, range_around
from navalrogue_envs.observation import OBSERVATIONS
from navalrogue_envs.opponents import load_opponent
from navalrogue_envs.options import Start, check_worlds
from navalrogue_envs.plans import load_pool, range_of, require_in_step, span_of, write_pool
from navalrogue_envs.reports import REPORTERS, summaries_of
from navalrogue_envs.rewards import TERMS, Reward, weights_of
from navalrogue_envs.scenarios import default_settings, find_scenario
from navalrogue_envs.shifts import BEGIN, PLAY, STEP, Shifts
from navalrogue_envs.snapshots import Snapshot, Stamp, settle_command

MAX_WORLDS = 1 << 17
DEFAULT_EXPERT = "admiral"
_WHOLE_STEP, _PRICED_STEP = STEP | PLAY | BEGIN, STEP | PLAY  # a reward function sees a run before the next begins
_NO_LIMIT = 1 << 62
_FLOAT32 = np.dtype(np.float32)
_KEYWORDS = (
    *("opponent", "reward", "shaping_gamma", "levels", "config", "frame_skip", "max_episode_steps"),
    *("expert", "captain", "ally", "threads", "render_mode", "render_size", "observation"),
)


class Simulation:
    """`docs/environments.md` describes the keywords. A world whose episode has ended idles until restarted."""

    def __init__(
        self,
        scenario: str,
        count: int = 1,
        /,
        *,
        opponent: Any = "corsair",
        reward: Reward = "shaped",
        shaping_gamma: float = 0.99,
        levels: Levels = "train",
        config: Config = None,
        frame_skip: int = 4,
        max_episode_steps: int | None = None,
        expert: Any = None,
        captain: Any = None,
        ally: Any = None,
        threads: int = 1,
        observation: str = "vector",
        **others: Any,
    ) -> None:
        for keyword in others:
            raise NavalRogueError(unknown("keyword", keyword, _KEYWORDS))
        if opponent is None or levels is None:  # which `configure` would take to mean "as before"
            raise NavalRogueError(f"{'levels' if levels is None else 'opponent'} cannot be None")
        if observation not in OBSERVATIONS:
            raise NavalRogueError(unknown("observation", observation, OBSERVATIONS))
        if not is_number(shaping_gamma, 0, 1) or not shaping_gamma:
            raise NavalRogueError(f"shaping_gamma must be above 0 and at most 1, not {shaping_gamma!r}")
        self._stamp, self.scenario = Stamp(), find_scenario(scenario)
        self.count = count = whole_number("num_envs", count, 1, MAX_WORLDS)
        self.settings = load_settings(config, default_settings(self.scenario.name))
        self.layout = EXPEDITION if self.settings.is_expedition or self.scenario.name == "Expedition" else STANDARD
        self.reporter, self._observation_shape = REPORTERS[self.layout], (count, len(self.layout.features))
        self.batch = Batch(count, whole_number("threads", threads, 1, MAX_THREADS), self.layout)
        self.episodes, self.plans, self.task = zeros(Episode, count), zeros(Plan, count), zeros(Task, 1)
        self._action_shape = (count, len(self.layout.branches))
        self.actions = np.zeros(self._action_shape, np.int64)
        self.rewards, self.flags = np.zeros(count), np.zeros(count, np.uint8)
        self.levels = np.zeros(count, np.int64)  # that each world is on
        self._step = Step(self.episodes, self.task, zeros(Orders, count), self.rewards, self.flags, self.levels)
        self._reward_function = reward if callable(reward) else None
        self._shifts: Shifts | None = None
        self._interrupted = True  # until every world has been reset
        self.task["frame_skip"] = whole_number("frame_skip", frame_skip, 1, MAX_FRAME_SKIP)
        rate = TICKS_PER_S / int(frame_skip)
        self.steps_per_s = int(rate) if rate.is_integer() else rate  # gymnasium.utils.play takes only an int
        self.task["max_steps"] = (
            _NO_LIMIT
            if max_episode_steps is None
            else whole_number("max_episode_steps", max_episode_steps, 1, _NO_LIMIT)
        )
        self.task["gamma"], self.task["weights"] = shaping_gamma, weights_of(reward)
        self.observation, self._pixels = observation, None
        if observation != "vector":
            from navalrogue_envs.pixels import Pixels  # so that the vector observation never loads the renderer

            self._pixels = Pixels(observation, self.batch.threads)
        self._seat_tree(expert, captain)
        self._seat_ally(ally)
        self.configure(levels=levels, config={}, opponent=opponent)
        self.episodes["stream"]["key"] = np.random.default_rng().integers(_NO_LIMIT, size=count)

    def _seat_tree(self, expert: Any, captain: Any) -> None:
        if expert is not None and captain is not None:
            raise NavalRogueError("give expert or captain, not both: a captain is its own expert")
        tree = captain if captain is not None else expert
        self.task["player_root"] = NOBODY if tree is None else self.batch.plant(load_tree(tree))
        self.task["player_in_command"], self.task["advises"] = captain is not None, expert is not None

    def _seat_ally(self, ally: Any) -> None:
        tree = None if ally is None else load_opponent(ally)
        if tree is not None and self.count > 1:
            require_in_step([tree], int(self.task["frame_skip"][0]))
        self.task["ally_root"] = NOBODY if tree is None else self.batch.plant(tree)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_shifts": None}

    def configure(
        self, *, levels: Levels | None = None, config: Config = None, opponent: Any = None, worlds: Any = None
    ) -> None:
        """Change what some worlds, or all, play from their next episode. `config` amends `self.settings`."""
        chosen = check_worlds(worlds, self.count)
        span = None if levels is None else span_of(level_range(levels))
        settings = None
        if config is not None:
            settings = self.settings if config == {} else load_settings(config, self.settings)
        pool = None if opponent is None else load_pool(opponent)
        if pool is not None and self.count > 1:
            require_in_step(pool.trees, int(self.task["frame_skip"][0]))
        if settings is not None:
            raw(self.plans["rules"])[chosen] = raw(self.batch.adopt(self.scenario.mission, settings))[0]
        if span is not None:
            self.plans["levels"][chosen] = span
        if pool is not None:
            write_pool(self.plans, chosen, pool, self.batch)

    def new_observations(self) -> Observations:
        return np.empty(self._observation_shape, _FLOAT32)

    def present(self, observations: Observations, worlds: NDArray[np.int64] | None = None) -> NDArray[Any]:
        """What an agent is given for every world, or a copy of it for some. The worlds must not have moved on."""
        if self._pixels is None:
            return observations if worlds is None else observations[worlds]
        return self._pixels.draw(self.batch, observations, np.arange(self.count) if worlds is None else worlds)

    def _run(self, job: int, observations: Observations) -> int:
        """Do a job of `navalrogue_envs.shifts`, answering any trees that wait for Python."""
        if self._shifts is None or self._shifts.waters is not self.batch.waters:
            self._shifts = Shifts(self.batch, self._step, self.plans, self.actions)
        flags = self._shifts.run(observations, job)
        while flags & WAITING:
            self._interrupted = True  # stays so if a leaf or a pilot raises, which leaves steps half played
            answer_waiting_ships(self.batch)
            flags = flags & ~WAITING | self._shifts.run(observations, job & ~STEP)
            self._interrupted = False
        if flags & RAISED:
            raise IndexError("an index left its array in compiled code")
        if flags & UNPLAYABLE:
            self._interrupted, index = True, int(np.argmax(self.episodes["fault"]))
            raise unplayable(int(self.levels[index]), int(self.episodes["fault"][index]))
        return flags

    def reset(self, start: Start, observations: Observations) -> None:
        """Start new episodes, and write their rows of `observations`."""
        if any(start.swaps) and self.scenario.mission != Mission.DUEL:
            raise NavalRogueError(f"the option swap is for Duel, not {self.scenario.name}")
        if len(start.worlds) < self.count:
            self.require_whole()
        for index, seed, level in zip(start.worlds.tolist(), start.seeds, start.levels, strict=True):
            if seed is not None:
                key = int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]) >> 1
                self.episodes["stream"][index] = key, 0
            if level != NOBODY:
                self.episodes["levels"][index] = span_of(range_around(level, range_of(self.plans["levels"][index])))
        self._interrupted = False
        self.restart(start.worlds, observations, start.levels, start.swaps)

    def restart(
        self, worlds: NDArray[Any], observations: Observations, levels: Any = NOBODY, swaps: Any = False
    ) -> None:
        """`reset` without the checks, continuing each world's stream."""
        self.episodes["phase"][worlds] = Phase.DUE
        self.episodes["first_level"][worlds], self.episodes["swap"][worlds] = levels, swaps
        self._run(BEGIN, observations)

    def step(self, actions: Any, observations: Observations) -> int:
        """Fill `rewards`, `flags` and the observations of the worlds that are not idle. Returns all flags."""
        self.actions[...] = as_integers(actions, self._action_shape)
        return self.play(observations)

    def play(self, observations: Observations) -> int:
        """`step` with the integers that are in `actions`."""
        if self._interrupted:
            self.require_whole()
        if self._reward_function:
            stepped = self.episodes["phase"] == Phase.READY
        flags = self._run(_PRICED_STEP if self._reward_function else _WHOLE_STEP, observations)
        if flags & BAD_ACTION:
            check_actions(self.actions.squeeze(), self.actions.squeeze().shape)
        if self._reward_function:
            self._price_by_function(stepped)
        if flags & RUN_DUE:
            self._run(BEGIN, observations)
        return flags

    def _price_by_function(self, stepped: NDArray[np.bool_]) -> None:
        assert self._reward_function is not None
        self._interrupted = True
        terms = {term: self.episodes["terms"][term] * stepped for term in TERMS}
        rewards = np.asarray(self._reward_function(terms, self.state()))
        if rewards.dtype.kind not in "biuf" or rewards.shape != (self.count,) or not np.isfinite(rewards).all():
            raise NavalRogueError(
                f"the reward function must return {self.count} finite numbers, not {rewards!r:.80}"
            )
        self.episodes["summary"]["reward"] += rewards * stepped - self.rewards
        self.rewards[:] = rewards * stepped
        self._interrupted = False

    def require_whole(self) -> None:
        if self._interrupted:
            raise ResetNeeded(
                "reset every world first: there has been no reset, or an error interrupted one or a step"
            )

    def idle(self) -> NDArray[np.bool_]:
        """Which worlds have no episode in progress."""
        return np.asarray(self.episodes["phase"] == Phase.IDLE.value)

    def state(self) -> Records:
        """Every world's record, read-only. It changes as they play."""
        view = self.batch.worlds.view(np.ndarray)
        view.flags.writeable = False
        return view

    def summaries(self, worlds: NDArray[np.int64] | Sequence[int]) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        return summaries_of(self.episodes, worlds)

    def action_masks(self) -> NDArray[np.bool_]:
        self.require_whole()
        masks = np.empty((self.count, self.layout.mask_size), np.bool_)
        write_player_masks(self.batch.waters[0], masks)
        return masks

    def expert_actions(self) -> Actions:
        """The player's tree decides, and is then put back as it was. From the first asking it keeps a memory."""
        self.require_whole()
        worlds, minds = self.batch.worlds, self.batch.worlds["ships"]["mind"][:, PLAYER]
        if self.task["player_root"][0] == NOBODY:
            self._seat_tree(DEFAULT_EXPERT, None)
        minds["root"][minds["root"] == NOBODY] = self.task["player_root"][0]
        ready = self.episodes["phase"] == Phase.READY
        changing = (
            raw(minds),
            raw(worlds["ships"]["orders"][:, PLAYER]),
            raw(self.batch.marks[:, PLAYER]),
            self.batch.statuses[:, PLAYER],
            worlds["undecided"],
        )
        before = [array.copy() for array in changing]
        worlds["undecided"], self.episodes["phase"][ready] = 1 << PLAYER, Phase.ADVISING
        worlds["undecided"][~ready] = 0
        self._run(PLAY, self.new_observations())
        actions = np.stack(
            [minds["orders"][branch] * ready for branch in self.layout.branches], axis=1, dtype=np.int64
        )
        for array, saved in zip(changing, before, strict=True):
            array[...] = saved
        return actions

    def snapshot(self, index: int) -> Snapshot:
        self.require_whole()
        return Snapshot(self.scenario.name, self.batch, self.episodes, index)

    def restore(self, worlds: Sequence[int], snapshots: Sequence[Snapshot]) -> None:
        for snapshot in snapshots:
            if not isinstance(snapshot, Snapshot) or snapshot.scenario != self.scenario.name:
                what = f"one of {snapshot.scenario}" if isinstance(snapshot, Snapshot) else type(snapshot).__name__
                raise NavalRogueError(f"restore takes a snapshot of {self.scenario.name}, not {what}")
        if len(set(worlds)) < self.count:
            self.require_whole()
        self._interrupted = True  # stays so if the batch cannot grow to hold one of them
        for index, snapshot in zip(worlds, snapshots, strict=True):
            snapshot.write(self.batch, self.episodes, index)
            settle_command(self.batch, index, self.task[0])
            self.levels[index] = snapshot.level
        self._interrupted = False

    def observe(self) -> Observations:
        """Every world's observation as it stands."""
        self.require_whole()
        everyone = np.arange(self.count)
        return describe_seats(self.batch, everyone, np.full_like(everyone, PLAYER))[1]
