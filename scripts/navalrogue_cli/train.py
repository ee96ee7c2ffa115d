"""`navalrogue train`."""

import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Exit, Option

from navalrogue_cli.options import (
    LEVELS,
    OPPONENT,
    SEED,
    Config,
    EnvArgument,
    Threads,
    parse_levels,
    parse_opponent,
)

if TYPE_CHECKING:
    from navalrogue_agents.training.trainer import Progress

_SEAT_HELP = "player, or enemy: then --opponent sails the player's ship.  [default: player]"
_INTERRUPTED = 130
_REWARD_HELP = "shaped, sparse, aggressive or cautious; weights such as outcome=1,time=-0.5; or shaped,gold=0."
_IMITATE_HELP = "A tree to learn from before PPO, and outside fights after it; or none.  [default: set by ENV]"
_CURRICULUM_HELP = "Shares of the worlds that practise other environments; or none.  [default: set by ENV]"


def _pairs(option: str, items: Iterable[str]) -> dict[str, str]:
    from navalrogue.errors import NavalRogueError

    pairs = {}
    for item in items:
        name, equals, value = map(str.strip, item.partition("="))
        if not equals:
            raise NavalRogueError(f"{option} takes NAME=VALUE, not {item!r}")
        pairs[name] = value
    return pairs


def parse_reward(text: str) -> dict[str, float]:
    from navalrogue.errors import NavalRogueError
    from navalrogue_envs.rewards import TERMS, weights_of

    items = text.split(",")
    weights = {} if "=" in items[0] else dict(zip(TERMS, weights_of(items.pop(0).strip()), strict=True))
    for term, value in _pairs("--reward", items).items():
        try:
            weights[term] = float(value)
        except ValueError:
            raise NavalRogueError(f"the weight of {term} must be a number, not {value!r}") from None
    return weights


def _parse_curriculum(text: str) -> dict[str, str]:
    return {} if text == "none" else _pairs("--curriculum", text.split(","))


def _note(progress: "Progress") -> str:
    wins = "" if progress.win_rate is None else f", winning {progress.win_rate:.0%}"
    return f"{progress.steps / 1e6:.2f} M steps, {progress.steps_per_s / 1e3:.0f} k/s{wins}"


def train(
    context: Context,
    env: EnvArgument = None,
    steps: Annotated[int | None, Option(metavar="N", help="Steps to train for.  [default: set by ENV]")] = None,
    seconds: Annotated[float | None, Option(metavar="S", help="Time to train for, after start-up.")] = None,
    seed: Annotated[int | None, SEED] = None,
    seat: Annotated[str | None, Option("--seat", metavar="SIDE", help=_SEAT_HELP)] = None,
    self_play: Annotated[bool | None, Option(help="Play half the episodes against past checkpoints.")] = None,
    out: Annotated[Path | None, Option(metavar="FOLDER", help="A new folder.  [default: under runs/]")] = None,
    resume: Annotated[Path | None, Option(metavar="FOLDER", help="Go on with this run, and its options.")] = None,
    reward: Annotated[str | None, Option(metavar="PRESET", help=_REWARD_HELP)] = None,
    opponent: Annotated[str | None, OPPONENT] = None,
    imitate: Annotated[str | None, Option(metavar="TREE", help=_IMITATE_HELP)] = None,
    start_from: Annotated[
        str | None, Option(metavar="POLICY", help="A run or policy to take weights from.")
    ] = None,
    curriculum: Annotated[str | None, Option(metavar="ENV=SHARE,...", help=_CURRICULUM_HELP)] = None,
    config: Config = None,
    levels: Annotated[str | None, LEVELS] = None,
    changes: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="A learner setting, such as gamma=0.995.")
    ] = None,
    device: Annotated[str, Option(metavar="NAME", help="The torch device.")] = "cpu",
    threads: Threads = 1,
) -> None:
    """Train a policy with PPO. Ctrl-C saves and stops.

    By default it plays corsair on training levels, with seed 0 and the recipe for ENV.
    """
    from navalrogue.errors import require
    from navalrogue_cli import terminal

    with terminal.err.status("Getting ready. The first run compiles the game."):
        trainer = require("navalrogue_agents.training.trainer", "train").Trainer(
            env,
            steps=steps,
            seconds=seconds,
            seed=seed,
            seat=seat,
            self_play=self_play,
            out=out,
            resume=resume,
            reward=None if reward is None else parse_reward(reward),
            opponent=None if opponent is None else parse_opponent(opponent),
            imitate=imitate,
            start_from=start_from,
            curriculum=None if curriculum is None else _parse_curriculum(curriculum),
            config=config,
            levels=None if levels is None else parse_levels(levels),
            recipe=_pairs("--set", changes or ()),
            device=device,
            threads=threads,
            command=context.obj,
        )
    folder = shlex.quote(trainer.folder.as_posix())  # which needs no quotes on Windows either
    try:
        with terminal.progress_bar(trainer.run.env, logged=True) as show:
            trainer.learn(lambda progress: show(progress.share, _note(progress)))
    except KeyboardInterrupt:
        print(f"Saved after {trainer.run.steps:,} steps. To go on: navalrogue train --resume {folder}")
        raise Exit(_INTERRUPTED) from None
    agents = folder if trainer.run.seat == "player" else f"corsair --env {trainer.run.env} --opponent {folder}"
    print(f"Saved after {trainer.run.steps:,} steps. To test it: navalrogue evaluate {agents}")
