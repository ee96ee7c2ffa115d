"""A software renderer that only reads the world. `docs/rendering.md` describes it."""

from navalrogue.render.camera import Camera, chase, orbit, ship_pose
from navalrogue.render.expedition.places import BIOME_COLOURS
from navalrogue.render.fields import DRAWN_FIELDS
from navalrogue.render.renderer import BRIGHTNESS, Renderer, chart_picture, to_rgb

__all__ = [
    "BIOME_COLOURS",
    "BRIGHTNESS",
    "DRAWN_FIELDS",
    "Camera",
    "Renderer",
    "chart_picture",
    "chase",
    "orbit",
    "ship_pose",
    "to_rgb",
]
