"""`navalrogue map` on other terrain, and with an expedition's landmarks."""

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from navalrogue.kernels.bits import members
from navalrogue_cli.chart import BORDER_PX, MAP_PX, draw_chart
from navalrogue_cli.main import app
from navalrogue_cli.pen import BEACON, SITES
from navalrogue_cli.relief import BIOMES
from playing import make


def test_the_terrain_option_replaces_that_of_the_settings_file(tmp_path):
    (tmp_path / "game.toml").write_text('Terrain = "voronoi"')
    pictures = []
    for options in ([], ["--terrain", "voronoi"], ["--terrain", "tutorial"]):
        arguments = ["map", "--config", tmp_path / "game.toml", "--out", tmp_path / "map.png", *options]
        assert CliRunner().invoke(app, list(map(str, arguments))).exit_code == 0
        with Image.open(tmp_path / "map.png") as image:
            pictures.append(image.tobytes())
    assert pictures[0] == pictures[1] != pictures[2]


def test_an_expedition_shows_its_biomes_beacons_and_mines_where_they_are():
    (env := make("Expedition", config={"terrain": "clusters", "sites": {"mines": 8}})).reset(
        options={"level": 200_000}
    )
    expedition, world = env.simulation.state()["expedition"][0], env.settings.world
    pixels = np.asarray(draw_chart(env.simulation.batch, 0, "A title")).astype(int)

    def colour_at(point_m):
        place = point_m * MAP_PX / (world.size_cells * world.cell_m)
        return pixels[int(BORDER_PX + MAP_PX - place.imag), int(BORDER_PX + place.real)]

    for beacon_m in expedition["beacons"]["position_m"]:
        assert colour_at(beacon_m) == pytest.approx(BEACON, abs=10)
    for site in expedition["sites"][list(members(expedition["sites_left"]))]:
        if site["kind"] == 0:
            assert colour_at(site["position_m"]) == pytest.approx(SITES[0][2], abs=10)
    chart = pixels[BORDER_PX : BORDER_PX + MAP_PX, BORDER_PX : BORDER_PX + MAP_PX]
    assert all((abs(chart - colour).max(axis=-1) < 15).mean() > 0.002 for colour in BIOMES.values())
