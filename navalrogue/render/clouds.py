"""Pictures of clouds, painted once. In the panorama, rows rise from the horizon and columns go round it."""

import functools
import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from navalrogue.render.canvas import Colours

WIDTH, HEIGHT, STORM_WIDTH = 4096, 256, 1024
TEXELS_PER_RAD = WIDTH / math.tau

_LIGHT, _SHADE, _HAZE = np.array([(255, 252, 243), (196, 196, 222), (226, 224, 232)], np.float32)

Image = NDArray[np.float32]


def _blurred(image: Image, passes: int) -> Image:
    for axis in (0, 1) * passes:
        image = np.roll(image, 1, axis) + image + np.roll(image, -1, axis)
        image /= 3
    return image


def _heap(rng: np.random.Generator, width: int, height: int) -> Iterator[tuple[complex, float]]:
    """The centres and radii of a heap of spheres, each with smaller ones on its shoulders."""
    summits = rng.uniform(0.3, 0.7), rng.uniform(0.2, 0.8)
    for along in np.linspace(0.13, 0.87, 15) + rng.uniform(-0.02, 0.02, 15):
        heap = (
            max(
                share * math.exp(-(((along - at) / 0.17) ** 2))
                for at, share in zip(summits, (0.85, 0.5), strict=True)
            )
            + 0.15
        )
        radius = height * (0.085 + 0.17 * heap) * rng.uniform(0.7, 1.15)
        for up in (
            0.5 * radius,
            max(height * heap * rng.uniform(0.45, 0.95) - 1.2 * radius, 0.0),
            0.3 * height * heap,
        ):
            centre = complex(along * width, up + 4)
            yield centre, radius
            for turn in np.exp(1j * rng.uniform(0, math.pi, 2)):
                yield centre + 0.8 * radius * turn, radius * rng.uniform(0.3, 0.55)


def _billows(rng: np.random.Generator, width: int, height: int) -> tuple[Image, Image]:
    """The depth and the coverage of a heap."""
    depth, cover = np.zeros((2, height + 12, width), np.float32)
    rows, columns = np.arange(len(depth), dtype=np.float32)[:, None], np.arange(width, dtype=np.float32)
    for centre, radius in _heap(rng, width, height):
        up, along = (
            slice(max(int(at - 1.3 * radius), 0), int(at + 1.3 * radius) + 2) for at in (centre.imag, centre.real)
        )
        apart = np.hypot((columns[along] - centre.real) / 1.25, rows[up] - centre.imag)
        bulge = np.sqrt(np.maximum(radius**2 - apart**2, 0))
        np.maximum(depth[up, along], (bulge + 0.12 * height * rng.random()) * (bulge > 0), out=depth[up, along])
        np.maximum(cover[up, along], np.minimum(0.6 * (radius - apart), 1), out=cover[up, along])
    return depth, cover


def _cumulus(rng: np.random.Generator, width: int, height: int, haze: float) -> Image:
    depth, cover = _billows(rng, width, height)
    rise, run = np.gradient(_blurred(depth, 3))
    up = np.arange(len(depth), dtype=np.float32)[:, None]
    sunward = (0.45 * run - 0.8 * rise) / np.sqrt(1 + run**2 + rise**2)
    light = np.clip(0.2 + 0.95 * (up / height) ** 0.7 + 0.5 * sunward, 0, 1)[..., None]
    colour = _SHADE + (_LIGHT - _SHADE) * light
    alpha = (cover * np.clip((up - 3) / 4, 0, 1) * (1 - 0.5 * haze))[..., None]
    return np.concatenate([(colour + (_HAZE - colour) * haze) * alpha, 255 * alpha], axis=2, dtype=np.float32)


def _cirrus() -> Image:
    """The opacity of thin streaks, high up."""
    turn = np.linspace(0, math.tau, WIDTH, endpoint=False, dtype=np.float32)
    up = np.arange(HEIGHT, dtype=np.float32)[:, None]
    slant = up + 22 * np.sin(4 * turn) + 7 * np.sin(11 * turn)
    streaks = (
        np.sin(slant / 9 + 5 * turn) + 0.5 * np.sin(slant / 3.7 - 9 * turn) + 0.2 * np.sin(slant / 1.5 + 17 * turn)
    )
    patches = np.clip(streaks + np.sin(7 * turn + up / 40) - 0.5, 0, 2) ** 1.5
    opacity: Image = 30 * patches * np.clip((up - 95) / 50, 0, 1) * np.clip((HEIGHT - 4 - up) / 50, 0, 1)
    return opacity


@functools.cache
def cloud_panorama() -> Colours:
    rng = np.random.default_rng(5)
    sky = np.repeat(_cirrus().astype(np.uint8)[..., None], 4, axis=2)
    for count, base, width, haze in ((15, 7, 190, 0.5), (10, 34, 200, 0.22), (7, 74, 290, 0.0)):
        for slot in range(count):
            size = int(width * rng.uniform(0.5, 1.2))
            cloud = _cumulus(rng, size, int(size * rng.uniform(0.24, 0.36)), haze)[..., [2, 1, 0, 3]]
            low, left = int(base * rng.uniform(0.7, 1.35)), int((slot + rng.uniform(0, 0.6)) * WIDTH / count)
            place = np.s_[low : low + len(cloud), (left + np.arange(size)) % WIDTH]
            sky[place] = cloud + sky[place] * (1 - cloud[..., 3:] / 255)
    return sky.view(np.uint32).reshape(-1)


def _pile_up(sheet: Image, rng: np.random.Generator, low: int, middles: NDArray[np.floating], size: int) -> None:
    """A tier of heaps, in front of what is there. The lower a tier, the darker."""
    for middle in rng.permutation(middles):
        width = int(size * rng.uniform(0.85, 1.15))
        cloud = _cumulus(rng, width, int(0.34 * width), 0.0)
        cover, bottom = cloud[..., 3:] / 255, low + int(rng.uniform(0, 14))
        light = (cloud[..., :1] - _SHADE[0] * cover) / (_LIGHT[0] - _SHADE[0]) * (0.45 + 0.55 * bottom / 125)
        place = np.s_[bottom : bottom + len(cloud), (int(middle - width / 2) + np.arange(width)) % STORM_WIDTH]
        rows = len(sheet[place])
        sheet[place] = np.dstack([light, cover])[:rows] + sheet[place] * (1 - cover[:rows])


@functools.cache
def storm_clouds() -> Colours:
    """Two pictures of `HEIGHT` rows: a wall of cloud that wraps round, and a thunderhead. Red is their light."""
    rng, sheets = np.random.default_rng(2), np.zeros((2, HEIGHT, STORM_WIDTH, 2), np.float32)
    sheets[0, ..., 1] = np.interp(np.arange(HEIGHT), (6, 34, 140, 160), (0, 1, 1, 0))[:, None]
    sheets[0, ..., 0] = 0.15 * sheets[0, ..., 1]
    for low, size, heaps in ((112, 360, 2), (72, 380, 3), (34, 350, 5), (2, 250, 6)):
        _pile_up(sheets[0], rng, low, (np.arange(7) + rng.uniform(0, 0.8, 7)) * STORM_WIDTH / 7, size)
        _pile_up(sheets[1], rng, low, STORM_WIDTH / 2 + 135.0 * (np.arange(heaps) - (heaps - 1) / 2), size)
    light, cover = np.moveaxis((255 * sheets.clip(0, 1)).astype(np.uint32), 3, 0)
    packed: Colours = (cover << 24 | light << 16).reshape(-1)
    return packed
