"""Writes a Minari dataset beside its final place, and moves it there whole."""

import dataclasses
import errno
import json
import os
import secrets
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from navalrogue.errors import NavalRogueError, require
from navalrogue_agents.datasets.episodes import Episode
from navalrogue_agents.fingerprint import VERSION, rules_hash
from navalrogue_envs.opponents import find_stored, lasting_name
from navalrogue_envs.simulation import Simulation

FORMAT = 1
_SPARE_BYTES = 1 << 23  # for what HDF5 has yet to flush

Folder = str | os.PathLike[str] | None


def _lasting(opponent: Any) -> Any:
    """With files by their full paths, so that the environment can be recovered from any folder."""
    if isinstance(opponent, Mapping):
        return {_lasting(member): weight for member, weight in opponent.items()}
    if isinstance(opponent, list | tuple):
        return list(map(_lasting, opponent))
    if not isinstance(opponent, str | os.PathLike):
        raise NavalRogueError("a dataset must be able to make its opponent and ally again: give a name or a file")
    if find_stored(opponent) is None:
        raise NavalRogueError(f"opening a dataset imports nothing, so {opponent} cannot sail in it: give a file")
    return lasting_name(opponent)


def _spec(simulation: Simulation, keywords: Mapping[str, Any]) -> Any:
    """What makes the same environment again. Every setting is spelt out."""
    kwargs = dict(keywords) | {"scenario": simulation.scenario.name, "config": simulation.settings.model_dump()}
    kwargs |= {seat: _lasting(kwargs[seat]) for seat in ("opponent", "ally") if seat in kwargs}
    if isinstance(kwargs.get("levels"), range):
        if simulation.settings.run.count > 1:
            raise NavalRogueError("a dataset of campaigns takes a split of levels, not a range")
        del kwargs["levels"]  # each episode names its own
    try:
        json.dumps(kwargs)
    except TypeError as error:
        raise NavalRogueError(f"a dataset can store only plain values for the environment: {error}") from None
    return dataclasses.replace(gymnasium.spec(simulation.scenario.env_id), kwargs=kwargs)


def dataset_folder(dataset_id: str, root: Folder) -> Path:
    """Where the dataset will go, which must be free."""
    minari, _ = require("minari", "dataset"), require("h5py", "dataset")
    try:
        minari.dataset.minari_dataset.parse_dataset_id(dataset_id)
    except (TypeError, ValueError):
        raise NavalRogueError(
            f"a dataset's id is NAME-vN or GROUP/NAME-vN, such as duel/admiral-v0, not {dataset_id!r}"
        ) from None
    folder = Path(minari.storage.get_dataset_path() if root is None else root).absolute() / dataset_id
    if os.path.lexists(folder):
        raise NavalRogueError(f"{folder} exists, and a dataset is never overwritten: choose another id")
    return folder


def _require_room(folder: Path, size_bytes: int) -> None:
    """HDF5 crashes the process if it meets a full disk, so it is stopped short of that."""
    if shutil.disk_usage(folder).free < _SPARE_BYTES + 2 * size_bytes:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def _buffer(episode: Episode, folder: Path) -> Any:
    _require_room(folder, episode.observations.nbytes + episode.masks.nbytes)
    last = np.arange(len(episode.rewards)) == len(episode.rewards) - 1
    return require("minari.data_collector", "dataset").EpisodeBuffer(
        seed=episode.seed,
        options=episode.options,
        observations=episode.observations,
        actions=episode.actions,
        rewards=episode.rewards,
        terminations=last & episode.terminated,
        truncations=last & (not episode.terminated),
        infos={"action_mask": episode.masks},
    )


def write_dataset(
    folder: Path,
    dataset_id: str,
    simulation: Simulation,
    keywords: Mapping[str, Any],
    episodes: Iterable[Episode],
    made_by: str,
) -> Any:
    """`keywords` are those of `gym.make`. Returns the `MinariDataset`."""
    minari, spec = require("minari", "dataset"), _spec(simulation, keywords)
    draft = folder.with_name(f".{secrets.token_hex(8)}.tmp")
    metadata = {
        "dataset_id": dataset_id,
        "minari_version": minari.__version__,
        "algorithm_name": made_by,
        "description": f"{made_by} in {spec.id}",
        "requirements": [f"navalrogue=={VERSION}"],
        "navalrogue": {"format": FORMAT, "version": VERSION, "rules_hash": rules_hash(simulation)},
    }
    try:
        draft.mkdir(parents=True)
        _require_room(draft, 0)
        storage = minari.dataset.minari_storage.MinariStorage.new(
            draft / "data", env_spec=spec, jpeg_encoding=False
        )
        storage.update_metadata(metadata)
        storage.update_episodes(_buffer(episode, draft) for episode in episodes)
        draft.rename(folder)  # which fails rather than replace a folder that holds anything
    except OSError as error:
        raise NavalRogueError(f"cannot write {folder}: {error.strerror or error}") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return minari.MinariDataset(folder / "data")
