"""`navalrogue dataset`."""

import contextlib
import json
import os
import re
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from navalrogue_cli.options import AGENT_HELP, Ally, Config, Json, TrainedEnv, parse_levels, parse_opponent
from navalrogue_cli.train import parse_reward

Sources = Annotated[
    list[str], Argument(metavar="AGENT | REPLAY...", help=f"{AGENT_HELP} Or replay files, or folders of them.")
]
Id = Annotated[
    str | None, Option("--id", metavar="ID", help="As Minari knows it.  [default: navalrogue/ENV/AGENT-v0]")
]
Root = Annotated[
    Path | None,
    Option("--out", metavar="FOLDER", help="Of datasets.  [default: MINARI_DATASETS_PATH, or ~/.minari/datasets]"),
]


def _holds_replays(path: Path) -> bool:
    from navalrogue.play.stored.frames import SUFFIX

    inside = path.glob("*") if os.path.isdir(path) else ()  # noqa: PTH112 (Path raises on a name that is too long)
    return any(file.suffix.lower() == SUFFIX for file in (path, *inside))


def _from_agent(name: str, dataset_id: str | None, keywords: dict[str, Any]) -> Any:
    from navalrogue_agents.datasets import dataset_from_agent
    from navalrogue_cli.agents import load_agents, trained_env
    from navalrogue_envs.scenarios import find_scenario

    (agent,) = load_agents([name], keywords.get("seed", 0))
    keywords["env"] = env = find_scenario(keywords.get("env") or trained_env([agent])).name
    stem = re.sub(r"\W", "_", Path(name).resolve().stem)
    return dataset_from_agent(agent, dataset_id or f"navalrogue/{env.lower()}/{stem}-v0", name=name, **keywords)


def dataset(
    sources: Sources,
    dataset_id: Id = None,
    root: Root = None,
    env: TrainedEnv = None,
    episodes: Annotated[int | None, Option(metavar="N", help="For an agent to play.  [default: 100]")] = None,
    opponent: Annotated[str | None, Option(metavar="AGENT", help="[default: corsair, or the replays' own]")] = None,
    ally: Ally = None,
    reward: Annotated[
        str, Option(metavar="PRESET", help="The reward to store: a preset or weights, as in train.")
    ] = "shaped",
    levels: Annotated[str | None, Option(metavar="SPLIT", help="Or START:STOP.  [default: train]")] = None,
    config: Config = None,
    seed: Annotated[int | None, Option(metavar="N", help="Fixes the randomness of play.  [default: 0]")] = None,
    as_json: Json = False,
) -> None:
    """Write a Minari dataset from an agent's play, or from replays."""
    from navalrogue.errors import NavalRogueError
    from navalrogue_agents.datasets import dataset_from_replays
    from navalrogue_cli.terminal import progress_bar

    given = {
        "env": env,
        "episodes": episodes,
        "levels": levels and parse_levels(levels),
        "ally": ally,
        "config": config,
        "seed": seed,
    }
    for_agent = {name: value for name, value in given.items() if value is not None}
    with (
        contextlib.redirect_stdout(sys.stderr),
        progress_bar("dataset", hidden=as_json) as show,
    ):  # an agent may print
        keywords: dict[str, Any] = {"opponent": parse_opponent(opponent)} if opponent else {}
        keywords |= {"root": root, "reward": reward if reward.isidentifier() else parse_reward(reward)}
        keywords["on_progress"] = lambda done, total: show(done / total, f"{done:,} of {total:,} episodes")
        if all(_holds_replays(Path(source)) for source in sources):
            for name in for_agent:
                raise NavalRogueError(f"--{name} is for an agent: replays bring their own")
            written = dataset_from_replays(sources, dataset_id or "navalrogue/replays-v0", **keywords)
        elif len(sources) == 1:
            written = _from_agent(sources[0], dataset_id, keywords | for_agent)
        else:
            raise NavalRogueError("give one agent, or any number of replay files and folders that hold them")
    summary = {"id": written.id, "path": str(written.storage.data_path.parent)}
    summary |= {"episodes": written.total_episodes, "steps": int(written.total_steps)}
    summary |= written.storage.metadata["navalrogue"]
    told = "Wrote {id} to {path}: {episodes:,} episodes, {steps:,} steps."
    print(json.dumps(summary, indent=2) if as_json else told.format_map(summary))
