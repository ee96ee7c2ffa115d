"""The sea from behind one ship, with the HUD and the sounds of what happens there."""

import cmath
import math
from collections.abc import Callable
from typing import Any

from pygame import FRect

from navalrogue.kernels.bits import has, members
from navalrogue.kernels.records import Records
from navalrogue.kernels.vectors import TO_PORT, clamp
from navalrogue.play.controls import Controls, Input
from navalrogue.play.glossary import Glossary
from navalrogue.play.hud import gauges, markers, quest
from navalrogue.play.hud.chart import ChartView
from navalrogue.play.hud.kit import KIT_HEIGHT, Helm, draw_kit
from navalrogue.play.hud.log import Log, is_noticed
from navalrogue.play.reader import reader_of
from navalrogue.play.stage import Stage
from navalrogue.play.ui.canvas import Canvas
from navalrogue.render import chase, ship_pose
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.rules.sailing import port_sign
from navalrogue.settings import Settings
from navalrogue.state import PLAYER, TICK_S, EventKind, Outcome

_TURN_S, _SWING_S, _SPECTATOR_SWING_S = 0.22, 0.3, 0.7  # time constants of the camera
_LINGER_S = 2.2  # it keeps looking to the side until the shot has fallen
_FIGHT_M = 260.0  # a spectator's camera turns to a foe this near
_SINKING_TICKS = 80  # and stays on it as it goes down
_ASIDE_M = 17.0
_DEBUGGER_RIGHT = 470
_HALF_LOUD_M = 160.0
_GUNFIRE = (EventKind.VOLLEY, EventKind.HIT, EventKind.SPLASH, EventKind.LAND_HIT)  # heard whether seen or not
_PLACED_SOUNDS = (
    *(*_GUNFIRE, EventKind.SINKING, EventKind.SHELL_BURST, EventKind.MINE),
    *(EventKind.ABILITY, EventKind.EFFECT, EventKind.PARRY, EventKind.NERVE),
)

Player = Callable[[str, float, float], None]  # takes a sound's name, loudness and pan


def _eased(seconds: float, constant_s: float) -> float:
    return 1 - math.exp(-seconds / constant_s)


class SeaView:
    """Of one run. `world` is an array of one record, which others change."""

    def __init__(
        self, world: Records, cells: Records, settings: Settings, stage: Stage, play: Player | None = None
    ) -> None:
        self.records, self.cells, self.world = world, cells, reader_of(world)
        self.stage, self._play = stage, play
        self.glossary = Glossary(settings)
        self.chart, self.log = ChartView(world, cells), Log(self.glossary)
        self.controls: Controls | None = None  # while a person has the helm, when only their guns turn the camera
        self.aim = ""  # in place of the mission's
        self.lift = 0.0  # of the bar of shot and abilities, to make room under it
        self._slots: dict[tuple[str, int], FRect] = {}
        self.follow(PLAYER)

    @property
    def ship(self) -> Any:
        return self.world.ships[self.followed]

    @property
    def floor(self) -> float:
        """The height that the kit's bar and the effects take at the foot of the window."""
        return KIT_HEIGHT + 40 if self._slots else 0

    def follow(self, index: int) -> None:
        """Cut to a ship. Also call this after a jump in time."""
        self.followed = index
        self._heading, self._swing, self._side, self._linger_s = complex(self.ship.heading), 0.0, 0.0, 0.0
        self._events_read, self._state = int(self.world.event_count), self._audible_state()

    def _audible_state(self) -> tuple[bool, bool, int]:
        ship = self.ship
        return self.world.tick >= ship.loaded_tick, bool(ship.orders.anchor), kit_of(self.world, ship).shot

    def click_slot(self, event: Input) -> bool:
        """Whether this was a click on a shot or an ability, which is then ordered."""
        for (branch, choice), rect in self._slots.items():
            if self.controls and event.click and event.pointer and rect.collidepoint(event.pointer):
                self.controls.forget()
                self.controls.order(branch, choice)
                return True
        return False

    def _towards_the_fight(self) -> float:
        world, ship = self.world, self.ship
        foes = [world.ships[index] for index in members(world.teams[1 - ship.team])]
        offsets_m = [
            (foe.position_m - ship.position_m) * self._heading.conjugate()
            for foe in foes
            if has(ship.lookout.ships, foe.index)
            or (foe.durability <= 0 and world.tick < foe.hit_tick + _SINKING_TICKS)
        ]
        near_m = [offset for offset in offsets_m if abs(offset) < _FIGHT_M and offset.imag * self._side >= 0]
        return clamp(cmath.phase(min(near_m, key=abs)) / (math.pi / 2), -1, 1) if near_m else self._side

    def update(self, seconds: float, offset_s: float) -> None:
        """`seconds` of game time have been shown since the last call."""
        side = port_sign(self.ship.gun_side)
        self._linger_s = _LINGER_S if side else self._linger_s - seconds
        self._side = side or self._side * (self._linger_s > 0)
        if self.controls is None:
            self._swing += (self._towards_the_fight() - self._swing) * _eased(seconds, _SPECTATOR_SWING_S)
        else:
            self._swing += (self._side - self._swing) * _eased(seconds, _SWING_S)
        turn_rad = cmath.phase(ship_pose(self.records, self.followed, offset_s)[1] * self._heading.conjugate())
        self._heading = cmath.rect(1, cmath.phase(self._heading) + turn_rad * _eased(seconds, _TURN_S))
        for event in markers.events_since(self.world, self._events_read):
            self.log.note(self.world, event)
            self._sound(event)
        self._events_read, before, self._state = int(self.world.event_count), self._state, self._audible_state()
        if self._play and (self._state[0] > before[0] or self._state[2] != before[2]):
            self._play("loaded", 1, 0)
        if self._play and self._state[1] != before[1]:
            self._play("anchor", 1, 0)

    def _sound(self, event: Any) -> None:
        if self._play and event.kind and (event.kind in _GUNFIRE or is_noticed(self.world, self.ship, event)):
            offset_m = (event.position_m - self.ship.position_m) * self._heading.conjugate()
            offset_m *= (event.kind in _PLACED_SOUNDS) * cmath.rect(1, -self._swing)
            loudness, pan = 1 / (1 + abs(offset_m) / _HALF_LOUD_M), -offset_m.imag / (abs(offset_m) + 30)
            self._play(EventKind(event.kind).name.lower(), loudness, pan)

    def draw(self, canvas: Canvas, offset_s: float, hud: bool = True, crowded: bool = False) -> None:
        """`crowded` leaves the left of the picture to the debugger."""
        world, ship, stage = self.world, self.ship, self.stage
        camera = chase(self.records, self.followed, offset_s, self._swing, self._heading)
        if crowded:
            camera = camera._replace(position_m=camera.position_m + camera.facing * TO_PORT * _ASIDE_M)
        stage.draw(canvas, self.records, self.cells, camera, offset_s, self.followed)
        if not hud:
            return
        places_m = self._places_m(offset_s)
        if world.outcome == Outcome.NONE:
            markers.draw_places(canvas, stage, world, ship)
            markers.draw_ships(canvas, stage, camera, world, ship, places_m, self.glossary)
        markers.draw_numbers(canvas, stage, world, ship, places_m, offset_s)
        gauges.draw_gauges(canvas, world, ship)
        gauges.draw_purse(canvas, world, ship, self.aim or gauges.objective(world, ship))
        gauges.draw_fleet(canvas, world)
        gauges.draw_compass(canvas, world, self._heading)
        self.chart.draw_minimap(canvas, world, ship, places_m[self.followed], self._heading)
        if world.rules.expedition.on:
            self._draw_expedition(canvas, crowded)
        if not crowded:
            self.log.draw(canvas, world.tick * TICK_S + offset_s)

    def _draw_expedition(self, canvas: Canvas, crowded: bool) -> None:
        world, ship, controls = self.world, self.ship, self.controls
        helm = Helm(controls.label, controls.chosen_ability) if controls and self.followed == PLAYER else None
        left, right = _DEBUGGER_RIGHT if crowded else gauges.MARGIN + gauges.GAUGES_WIDTH + 12, canvas.rect.w - 140
        area = FRect(left, canvas.rect.h - gauges.MARGIN - self.lift - KIT_HEIGHT, right - left, KIT_HEIGHT)
        if self.lift and not helm:  # above an observer's controls it would hide the ship, so it goes in the sky
            area.y, area.w = 80, area.w - 70
        is_over = world.outcome != Outcome.NONE
        self._slots = {} if is_over else draw_kit(canvas, world, ship, self.glossary, helm, area)
        quest.draw_beacon_progress(canvas, world, ship)
        if not crowded:
            quest.draw_aims(canvas, world, ship, self.glossary, self._heading)
            quest.draw_warnings(canvas, world, ship)

    def _places_m(self, offset_s: float) -> list[complex]:
        ships = self.records["ships"][0]
        places_m: list[complex] = (ships["position_m"] + ships["step_m"] * (min(offset_s, 0) / TICK_S)).tolist()
        return places_m
