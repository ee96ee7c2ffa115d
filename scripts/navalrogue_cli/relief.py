"""Paints a grid of heights as a sea chart: depth bands, a coastline, and land lit from the north-west."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from navalrogue.settings.content import Biome

# Colours by share of the greatest depth, and of the greatest height.
SEA = {0: (176, 224, 222), 0.1: (122, 194, 208), 0.3: (72, 146, 184), 0.6: (44, 104, 152), 1: (28, 72, 120)}
LAND = {
    0: (236, 222, 170),
    0.06: (228, 214, 160),
    0.13: (146, 184, 106),
    0.45: (78, 132, 80),
    0.75: (138, 126, 100),
    1: (236, 232, 222),
}
BIOMES = {
    Biome.ASHLAND: (122, 112, 118),
    Biome.FOREST: (134, 178, 92),
    Biome.RAINFOREST: (44, 128, 84),
    Biome.DESERT: (222, 168, 96),
    Biome.BEACH: LAND[0],
}
_COAST = (52, 74, 84)
_DEPTH_BANDS = 12


def _ramp(stops: dict[float, tuple[int, int, int]], shares: NDArray[Any]) -> NDArray[np.float32]:
    steps = np.linspace(0, 1, 256)
    table = np.stack([np.interp(steps, list(stops), channel) for channel in zip(*stops.values(), strict=True)], 1)
    return np.asarray(table.astype(np.float32)[(np.clip(shares, 0, 1) * 255).astype(np.uint8)])


def _tinted(biomes: NDArray[Any], smooth_m: NDArray[Any]) -> NDArray[Any]:
    """Each biome's colour, paler towards the summits."""
    palette = np.array([BIOMES.get(biome, LAND[0]) for biome in Biome], np.uint8)
    tints = Image.fromarray(palette[biomes]).resize((len(smooth_m),) * 2, Image.Resampling.BILINEAR)
    summit = 0.5 * np.clip(smooth_m / max(30.0, smooth_m.max()), 0, 1)[..., None] ** 2
    return np.asarray(np.asarray(tints) * (1 - summit) + summit * np.array(LAND[1]))


def paint_relief(
    heights_m: NDArray[Any], cell_m: float, size_px: int, biomes: NDArray[Any] | None = None
) -> Image.Image:
    """`heights_m` has its rows from the north, and is positive on land. So has `biomes`, if there are any."""
    grid = Image.fromarray(heights_m.astype(np.float32))
    smooth_m = np.asarray(grid.resize((size_px, size_px), Image.Resampling.BICUBIC))
    land = smooth_m > 0
    depth = -smooth_m / max(1.0, -heights_m.min())
    sea = _ramp(SEA, (depth + np.floor(depth * _DEPTH_BANDS) / _DEPTH_BANDS) / 2)
    to_south, to_east = np.gradient(smooth_m, cell_m * len(heights_m) / size_px)
    light = 1 + 0.22 * np.tanh(to_south + to_east)[..., None]
    ground = _ramp(LAND, smooth_m / max(30.0, heights_m.max())) if biomes is None else _tinted(biomes, smooth_m)
    image = Image.fromarray(np.where(land[..., None], ground * light, sea).clip(0, 255).astype(np.uint8))
    coast = Image.fromarray(land).convert("L").filter(ImageFilter.FIND_EDGES).filter(ImageFilter.BoxBlur(1))
    image.paste(_COAST, mask=coast.point(lambda value: min(255, 2 * value)))
    return image
