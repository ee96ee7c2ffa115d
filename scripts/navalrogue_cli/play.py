"""`navalrogue play`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from navalrogue_cli import windowed
from navalrogue_cli.options import OPPONENT, Config

if TYPE_CHECKING:
    from navalrogue.play.app import App


def open_game(set_sail: bool = False, **options: Any) -> "App":
    """The window, about to show the main menu. `options` are those of `navalrogue.play.screens.title.Options`."""
    from navalrogue.play.screens.title import Options, open_title
    from navalrogue_agents.matches import AgentMatch
    from navalrogue_envs.policies import load_policy, pretrained_policies

    enemies = [name for name in pretrained_policies() if load_policy(name).description.seat == "enemy"]
    return windowed.open_window(lambda app: open_title(app, Options(AgentMatch, enemies, **options), set_sail))


def _play_environment(name: str, level: int | None, record: Path | None, **keywords: Any) -> None:
    """The loop that a user would write. It takes the person's keys and volume, and writes no profile."""
    import secrets

    import gymnasium

    from navalrogue.play.match import Setup
    from navalrogue.play.stored.profile import ProfileStore, home_folder
    from navalrogue.play.stored.recorder import Recorder
    from navalrogue.play.viewer import KeyboardAgent
    from navalrogue_cli.terminal import err, out
    from navalrogue_envs.scenarios import find_scenario

    scenario = find_scenario(name)
    windowed.require_display()
    with gymnasium.make(scenario.env_id, render_mode="human", frame_skip=1, **keywords) as env:
        keyboard = KeyboardAgent(env, ProfileStore(home_folder(), err.print).profile.preferences)
        simulation = env.get_wrapper_attr("simulation")
        while True:
            with err.status("Compiling or loading the game"):
                _, info = env.reset(seed=(seed := secrets.randbits(31)), options={"level": level})
            config = simulation.settings.model_dump()
            setup = Setup(
                env=scenario.name, level=info["level"], seed=seed, opponent=keywords["opponent"], config=config
            )
            recorders, total, ended = [Recorder(setup, simulation.batch)], 0.0, False
            while keyboard.open and not ended:
                _, reward, terminated, truncated, info = env.step(action := keyboard.act())
                total, ended = total + float(reward), terminated or truncated
                if not recorders[-1].add(action):
                    recorders.append(Recorder(setup, simulation.batch))
            for recorder in recorders if record else ():
                out.print(f"Replay saved as {recorder.save(record or Path())}")
            if ended:
                out.print(f"Level {setup.level}: {info['outcome']}, reward {total:.2f}")
            if not keyboard.wait_for_next():
                return


def play(
    env: Annotated[
        str | None,
        Option("--env", metavar="NAME", help="Play an environment as agents do, with no menus or profile."),
    ] = None,
    level: Annotated[
        int | None, Option("--level", metavar="N", help="The level.  [default: as last chosen]")
    ] = None,
    opponent: Annotated[str | None, OPPONENT] = None,
    config: Config = None,
    new: Annotated[bool, Option("--new", help="Set sail at once, without the main menu.")] = False,
    record: windowed.Record = None,
) -> None:
    """Play the game."""
    from navalrogue.config import load_settings
    from navalrogue.errors import whole_number
    from navalrogue.play.match import LAST_LEVEL
    from navalrogue_envs.opponents import load_opponent

    windowed.require_window()
    if level is not None:
        whole_number("--level", level, 0, LAST_LEVEL)
    if env:
        _play_environment(env, level, record, opponent=opponent or "corsair", config=config)
    else:
        load_settings(config)
        if opponent:
            load_opponent(opponent)
        open_game(new, level=level, opponent=opponent, config=config, record_to=record).run()
    windowed.finish()
