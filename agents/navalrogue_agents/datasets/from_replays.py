"""A dataset from replays. A replay holds no observations, so each is played again from its orders."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from navalrogue.errors import NavalRogueError, whole_number
from navalrogue.play.match import Setup
from navalrogue.play.stored.frames import SUFFIX
from navalrogue.play.stored.replays import load_replay
from navalrogue.state import DECISION_TICKS
from navalrogue_agents.datasets.episodes import Episode, play_wave
from navalrogue_agents.datasets.writer import Folder, dataset_folder, write_dataset
from navalrogue_agents.matches import ONCE
from navalrogue_agents.results import Fixtures
from navalrogue_envs.episodes import Observations
from navalrogue_envs.simulation import Simulation


class _Log(NamedTuple):
    path: Path
    setup: Setup
    orders: NDArray[np.int64]  # for each tick
    ending: NDArray[np.complex64]
    finished: bool


def _ending(worlds: Any) -> NDArray[np.complex64]:
    """Where a run stands, to a replay's precision."""
    ships = worlds["ships"][0, : worlds["rules"]["ship_count"][0]]
    return np.concatenate([worlds["tick"], ships["position_m"], ships["durability"]]).astype(np.complex64)


def _read(path: Path) -> _Log:
    replay = load_replay(path)
    world, orders = replay.frame["world"], []
    if world["tick"][0]:
        raise NavalRogueError(f"{path} starts in a saved game, not at a reset")
    for position in range(1, replay.header.frames):
        replay.seek(position)
        orders.append(replay.frame["action"][0].astype(np.int64))
    if replay.header.rules()["run"]["count"][0] > 1:
        raise NavalRogueError(f"{path} is one run of a campaign, not a whole episode")
    if not (ticks := int(world["tick"][0])):
        raise NavalRogueError(f"{path} holds no step")
    sailed = np.array(orders[:ticks])  # without a victory's choice, which no episode of one run has
    setup = replay.header.setup.model_copy(update={"config": replay.header.settings().model_dump()})
    return _Log(path, setup, sailed, _ending(world), bool(world["outcome"][0]))


def _fits(log: _Log, frame_skip: int) -> bool:
    return _keeps_step(log.orders, frame_skip) and (log.finished or len(log.orders) % frame_skip == 0)


def _keeps_step(orders: NDArray[np.int64], frame_skip: int) -> bool:
    """Whether steps of this length would give the same orders. A trade is carried out on a step's first tick."""
    held = np.repeat(orders[::frame_skip], frame_skip, axis=0)[: len(orders)]
    held[np.arange(len(held)) % frame_skip > 0, ONCE] = 0
    return np.array_equal(held, orders)


def _play_again(simulation: Simulation, log: _Log, frame_skip: int) -> Episode | None:
    """None if it ends otherwise than the replay does."""
    actions, setup = log.orders[::frame_skip], log.setup

    def choose(observations: Observations, step: int) -> None:
        simulation.actions[0] = actions[step, : simulation.actions.shape[1]]

    fixtures = Fixtures(np.array([setup.level]), np.array([setup.swap]), np.array([setup.seed]))
    (episode,) = play_wave(simulation, fixtures, choose, len(actions))
    return episode if np.array_equal(_ending(simulation.batch.worlds), log.ending) else None


def _list_files(replays: Iterable[str | os.PathLike[str]]) -> list[Path]:
    files = []
    for path in map(Path, replays):
        inside = (file for file in path.glob("*") if file.suffix.lower() == SUFFIX)
        files += sorted(inside) if path.is_dir() else [path]
    if not files:
        raise NavalRogueError(f"no {SUFFIX} files were found")
    return files


def dataset_from_replays(
    replays: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    dataset_id: str,
    *,
    root: Folder = None,
    frame_skip: int | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    **keywords: Any,
) -> Any:
    """From files and folders of them. Returns the `MinariDataset`.

    A step is 4 ticks if the orders allow it, or else 1. Other keywords, such as `reward`, go to the environment.
    """
    folder = dataset_folder(dataset_id, root)
    logs = list(map(_read, _list_files([replays] if isinstance(replays, str | os.PathLike) else replays)))
    if frame_skip is None:
        frame_skip = DECISION_TICKS if all(_fits(log, DECISION_TICKS) for log in logs) else 1
    skip, first = whole_number("frame_skip", frame_skip, 1, 1200), logs[0]
    for log in logs:
        for part in ("env", "opponent", "ally", "config"):
            if getattr(log.setup, part) != getattr(first.setup, part):
                raise NavalRogueError(f"a dataset has one {part}, but {first.path} and {log.path} differ in it")
        if not _fits(log, skip):
            raise NavalRogueError(f"the orders in {log.path} do not divide into steps of {skip} ticks")
    keywords = {"opponent": first.setup.opponent, "config": first.setup.config, "frame_skip": skip, **keywords}
    if first.setup.ally:
        keywords.setdefault("ally", first.setup.ally)
    simulation = Simulation(first.setup.env, **keywords)

    def episodes() -> Iterator[Episode]:
        for done, log in enumerate(logs, 1):
            if not (episode := _play_again(simulation, log, skip)):
                raise NavalRogueError(f"{log.path} does not play out as recorded: the rules or its opponent differ")
            yield episode
            if on_progress:
                on_progress(done, len(logs))

    players = ", ".join(dict.fromkeys(log.setup.agent or "a person" for log in logs))
    return write_dataset(folder, dataset_id, simulation, keywords, episodes(), f"replays of {players}")
