"""`navalrogue map`."""

import io
from pathlib import Path
from typing import Annotated

from typer import Option

from navalrogue_cli.options import Config, Env, Level


def map_level(
    env: Env = "Voyage",
    level: Level = 0,
    config: Config = None,
    terrain: Annotated[
        str | None, Option(metavar="NAME", help="perlin, cellular, voronoi, clusters, tutorial, or a chart file.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="A PNG file.  [default: ENV-LEVEL.png]")] = None,
) -> None:
    """Draw a level's chart as a PNG."""
    from navalrogue.config import read_config
    from navalrogue.errors import NavalRogueError
    from navalrogue.files import write_atomically
    from navalrogue_cli.chart import draw_chart
    from navalrogue_envs.options import check_start
    from navalrogue_envs.simulation import Simulation

    if out is not None and out.suffix.lower() != ".png":
        raise NavalRogueError(f"--out must end in .png, not {str(out)!r}")
    if terrain is None:
        simulation = Simulation(env, config=config)
    else:
        changes = {key: value for key, value in read_config(config).items() if key.lower() != "terrain"}
        simulation = Simulation(env, config=changes | {"terrain": terrain})
    simulation.reset(check_start(0, {"level": level}, 1), simulation.new_observations())
    name, contents = simulation.scenario.name, io.BytesIO()
    draw_chart(simulation.batch, 0, f"{name}, level {level}").save(contents, "PNG")
    out = out or Path(f"{name.lower()}-{level}.png")
    write_atomically(out, contents.getvalue())
    print(out)
