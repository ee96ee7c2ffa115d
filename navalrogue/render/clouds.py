"""The panorama of clouds, painted once: rows rise from the horizon, and columns go round it."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from navalrogue.render.canvas import Colours

WIDTH, HEIGHT = 4096, 256
TEXELS_PER_RAD = WIDTH / math.tau

_LIGHT, _SHADE, _HAZE = np.array([(255, 252, 243), (196, 196, 222), (226, 224, 232)], np.float32)

Image = NDArray[np.float32]


def _blurred(image: Image, passes: int) -> Image:
    for axis in (0, 1) * passes:
        image = (np.roll(image, 1, axis) + image + np.roll(image, -1, axis)) / 3
    return image


def _billows(rng: np.random.Generator, width: int, height: int) -> tuple[Image, Image]:
    """The depth and the coverage of a heap of spheres, each with smaller ones on its shoulders."""
    depth, cover = np.zeros((2, height + 12, width), np.float32)
    summit = rng.uniform(0.35, 0.65)
    for along in np.linspace(0.1, 0.9, 15):
        heap = math.exp(-(((along - summit) / 0.2) ** 2)) * rng.uniform(0.65, 1.0) + 0.14
        radius = height * (0.07 + 0.22 * heap)
        centres = [
            complex(along * width, up) for up in np.linspace(0.5 * radius, 0.72 * height * heap - 0.6 * radius, 3)
        ]
        for centre in centres:
            for turn, share in [
                (0j, 1.0),
                *zip(np.exp(1j * rng.uniform(0, 3.1, 4)), rng.uniform(0.3, 0.55, 4), strict=True),
            ]:
                spot, size = centre + 0.75 * radius * turn + 4j, radius * share
                box = np.s_[
                    max(int(spot.imag - size), 0) : int(spot.imag + size) + 2,
                    max(int(spot.real - 1.3 * size), 0) : int(spot.real + 1.3 * size) + 2,
                ]
                rows, columns = np.arange(len(depth))[box[0], None], np.arange(width)[box[1]]
                apart = np.hypot((columns - spot.real) / 1.25, rows - spot.imag)
                bulge = np.sqrt(np.maximum(size**2 - apart**2, 0))
                depth[box] = np.maximum(depth[box], (bulge + 0.45 * radius * abs(turn)) * (bulge > 0))
                cover[box] = np.maximum(cover[box], np.clip(0.7 * (size - apart), 0, 1))
    return depth, cover


def _cumulus(rng: np.random.Generator, width: int, height: int, haze: float) -> Image:
    depth, cover = _billows(rng, width, height)
    rise, run = np.gradient(_blurred(depth, 3))
    up = np.arange(len(depth), dtype=np.float32)[:, None]
    sunward = (0.45 * run - 0.8 * rise) / np.sqrt(1 + run**2 + rise**2)
    light = np.clip(0.2 + 0.95 * (up / height) ** 0.7 + 0.42 * sunward, 0, 1)[..., None]
    colour = _SHADE + (_LIGHT - _SHADE) * light
    alpha = (cover * np.clip((up - 3) / 4, 0, 1) * (1 - 0.5 * haze))[..., None]
    return np.concatenate([(colour + (_HAZE - colour) * haze) * alpha, 255 * alpha], axis=2, dtype=np.float32)


def _cirrus() -> Image:
    """The opacity of thin streaks, high up."""
    turn, up = (
        np.linspace(0, math.tau, WIDTH, endpoint=False, dtype=np.float32),
        np.arange(HEIGHT, dtype=np.float32)[:, None],
    )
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
    for count, base, width, haze in ((13, 8, 170, 0.55), (9, 34, 220, 0.25), (6, 72, 330, 0.0)):
        for slot in range(count):
            size = int(width * rng.uniform(0.6, 1.15))
            cloud = _cumulus(rng, size, int(size * rng.uniform(0.22, 0.32)), haze)[..., [2, 1, 0, 3]]
            low, left = int(base * rng.uniform(0.7, 1.35)), int((slot + rng.uniform(0, 0.6)) * WIDTH / count)
            place = np.s_[low : low + len(cloud), (left + np.arange(size)) % WIDTH]
            sky[place] = cloud + sky[place] * (1 - cloud[..., 3:] / 255)
    return sky.view(np.uint32).reshape(-1)
