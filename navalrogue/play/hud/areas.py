"""The round things of an expedition's chart: clouds, the storm, the barrier and the beacons' zones."""

from collections.abc import Callable
from typing import Any

import pygame
from pygame import Surface

from navalrogue.expedition_state import ALL_KEYS
from navalrogue.kernels.bits import members
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Point
from navalrogue.rules.expedition.storm import closed_share

FOG, SQUALL, STORM = (226, 232, 238), (92, 104, 176), (96, 30, 74)


def paint_areas(picture: Surface, world: Any, spot: Callable[[complex], Point], per_m: float) -> None:
    """`spot` and `per_m` are in the picture's pixels."""
    systems, expedition = world.rules.expedition, world.expedition
    weather, layer = systems.weather, Surface(picture.size, pygame.SRCALPHA)
    line = max(2, round(picture.width / 300))
    for centres_m, count, radius_m, colour in (
        (expedition.fogs_m, weather.fogs, weather.fog_m, FOG),
        (expedition.squalls_m, weather.squalls, weather.squall_m, SQUALL),
    ):
        for centre_m in centres_m[:count].tolist():
            pygame.draw.circle(layer, (*colour, 105), spot(centre_m), radius_m * per_m)
    picture.blit(layer, (0, 0))
    if systems.storm.on and closed_share(world):
        eye, radius = spot(expedition.eye_m), expedition.eye_radius_m * per_m
        layer.fill((*STORM, 165))
        pygame.draw.circle(layer, theme.CLEAR, eye, radius)
        picture.blit(layer, (0, 0))
    if expedition.barred:
        pygame.draw.aacircle(picture, theme.RED, spot(expedition.lagoon_m), systems.keys.lagoon_m * per_m, line)
        for number in members(ALL_KEYS & ~expedition.keys):
            centre = spot(expedition.beacons[number].position_m)
            pygame.draw.aacircle(picture, theme.BEACON_COLOURS[number], centre, systems.keys.zone_m * per_m, 1)
