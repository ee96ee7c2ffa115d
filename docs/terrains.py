"""Draws the generators side by side, and prints their figures: `python docs/terrains.py`."""

import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from navalrogue.render import Renderer, orbit, to_rgb
from navalrogue.settings.terrain import GENERATORS
from navalrogue.world.lanes import OPEN
from navalrogue_cli.relief import paint_relief
from navalrogue_envs.options import check_start
from navalrogue_envs.simulation import Simulation

LEVELS = range(200_000, 201_000)
SHOWN = 200_003
CHART_PX, VIEW_PX, TITLE_PX, GAP_PX = 320, 200, 30, 6


def start(simulation: Simulation, level: int) -> None:
    simulation.reset(check_start(0, {"level": level}, 1), simulation.new_observations())


def reset_us(name: str, terrain: str, size_cells: int, levels: range) -> float:
    simulation = Simulation(name, config={"terrain": terrain, "world": {"size_cells": size_cells}})
    start(simulation, levels[0])
    began_s = time.process_time()
    for level in levels:
        start(simulation, level)
    return (time.process_time() - began_s) / len(levels) * 1e6


def describe(terrain: str) -> str:
    simulation, land, joined, near = Simulation("Voyage", config={"terrain": terrain}), [], [], []
    for level in LEVELS:
        start(simulation, level)
        squares = simulation.batch.shore_squared(0)
        all_sea = (squares[:255, :255] > 0).reshape(85, 3, 85, 3).all(axis=(1, 3))
        land.append(np.mean(squares == 0))
        joined.append(np.sum(simulation.batch.lanes[0] == OPEN) / all_sea.sum())
        near.append(np.mean(squares[squares > 0] <= 25))
    resets = (
        reset_us("Voyage", terrain, 256, LEVELS),
        reset_us("Voyage", terrain, 1024, LEVELS[:50]),
        reset_us("Expedition", terrain, 256, LEVELS),
    )
    shares = f"{np.mean(land):.0%} | {np.mean(near):.0%} | {np.mean(joined):.1%}"
    return f"| `{terrain}` | {shares} | {' | '.join(f'{round(us, -1):,.0f}' for us in resets)} |"


def draw(terrains: list[str]) -> Image.Image:
    size = (len(terrains) * (CHART_PX + GAP_PX) - GAP_PX, TITLE_PX + CHART_PX + GAP_PX + VIEW_PX)
    image, renderer = Image.new("RGB", size, "white"), Renderer(2 * CHART_PX, 2 * VIEW_PX)
    for column, terrain in enumerate(terrains):
        start(simulation := Simulation("Voyage", config={"terrain": terrain}), SHOWN)
        left, world, cells = column * (CHART_PX + GAP_PX), simulation.settings.world, simulation.batch.cells[0]
        heights_m = np.flipud(cells["cubes"] + 0.5 - world.water_height_cubes) * world.layer_m
        image.paste(paint_relief(heights_m, world.cell_m, 2 * CHART_PX).reduce(2), (left, TITLE_PX))
        camera = orbit((0.4 + 0.4j) * world.size_cells * world.cell_m, 0.8, 400, 150)._replace(horizon=0.2)
        view = Image.fromarray(to_rgb(renderer.draw(simulation.batch.worlds[:1], cells, camera)))
        image.paste(view.reduce(2), (left, TITLE_PX + CHART_PX + GAP_PX))
        title_at = (left + CHART_PX / 2, TITLE_PX / 2)
        ImageDraw.Draw(image).text(title_at, terrain, "black", ImageFont.load_default(19), "mm")
    return image


if __name__ == "__main__":
    draw([*GENERATORS, "tutorial"]).save(
        Path(__file__).parent / "images" / "terrains.jpg", quality=90, subsampling=0
    )
    print(*map(describe, GENERATORS), sep="\n")
