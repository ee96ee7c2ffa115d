"""Turns the events of keyboard, mouse and gamepad into commands. Keys are known by position."""

import functools
from typing import Any, NamedTuple

import pygame
from pygame._sdl2 import controller

from navalrogue.actions import Actions
from navalrogue.kernels.bits import members
from navalrogue.play.keys import ABILITY_COMMANDS, COMMANDS, Deal, action_of
from navalrogue.play.stored.profile import Preferences
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.rules.expedition.munitions import has_shot
from navalrogue.state import PLAYER

RESERVED = (pygame.KSCAN_ESCAPE, pygame.KSCAN_F11)

_PRESSED, _RELEASED = 0.5, 0.3  # of a stick's or a trigger's travel
_WHEEL_TICKS = 5  # for which a notch of the wheel hauls the sails
_MOUSE_DEAD_ZONE = 0.1  # of the window's width, either side of its middle

_MENU_KEYS = {
    **dict.fromkeys((pygame.KSCAN_UP, pygame.KSCAN_W), "up"),
    **dict.fromkeys((pygame.KSCAN_DOWN, pygame.KSCAN_S), "down"),
    **dict.fromkeys((pygame.KSCAN_LEFT, pygame.KSCAN_A), "left"),
    **dict.fromkeys((pygame.KSCAN_RIGHT, pygame.KSCAN_D), "right"),
    **dict.fromkeys((pygame.KSCAN_RETURN, pygame.KSCAN_KP_ENTER, pygame.KSCAN_SPACE), "accept"),
    pygame.KSCAN_ESCAPE: "back",
}
_SPARE_KEYS = {
    pygame.KSCAN_LEFT: "steer_port",
    pygame.KSCAN_RIGHT: "steer_starboard",
    pygame.KSCAN_UP: "lower_sails",
    pygame.KSCAN_DOWN: "furl_sails",
    pygame.KSCAN_RETURN: "trade",
    pygame.KSCAN_ESCAPE: "pause",
}
_REPEATING = (
    *(pygame.KSCAN_LEFT, pygame.KSCAN_RIGHT, pygame.KSCAN_UP, pygame.KSCAN_DOWN),
    *(pygame.KSCAN_BACKSPACE, pygame.KSCAN_PERIOD, pygame.KSCAN_COMMA),
)
_MOUSE_BUTTONS = {
    pygame.BUTTON_LEFT: "guns_port",
    pygame.BUTTON_RIGHT: "guns_starboard",
    pygame.BUTTON_MIDDLE: "anchor",
}
_PAD_BUTTONS = {
    pygame.CONTROLLER_BUTTON_A: "A",
    pygame.CONTROLLER_BUTTON_B: "B",
    pygame.CONTROLLER_BUTTON_X: "X",
    pygame.CONTROLLER_BUTTON_Y: "Y",
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: "LB",
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: "RB",
    pygame.CONTROLLER_BUTTON_START: "Start",
    pygame.CONTROLLER_BUTTON_BACK: "Back",
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: "Left",
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: "Right",
    pygame.CONTROLLER_BUTTON_DPAD_UP: "Up",
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: "Down",
}
_PAD_AXES = {  # the names of each end
    pygame.CONTROLLER_AXIS_LEFTX: {-1: "Left", 1: "Right"},
    pygame.CONTROLLER_AXIS_LEFTY: {-1: "Up", 1: "Down"},
    pygame.CONTROLLER_AXIS_TRIGGERLEFT: {1: "LT"},
    pygame.CONTROLLER_AXIS_TRIGGERRIGHT: {1: "RT"},
}
_PAD = {  # the command at sea, and in a menu
    "Left": ("steer_port", "left"),
    "Right": ("steer_starboard", "right"),
    "Up": ("lower_sails", "up"),
    "Down": ("furl_sails", "down"),
    "LT": ("guns_port", ""),
    "RT": ("guns_starboard", ""),
    "LB": ("next_shot", ""),
    "RB": ("next_ability", ""),
    "A": ("trade", "accept"),
    "B": ("use_ability", "back"),
    "X": ("anchor", ""),
    "Y": ("chart", ""),
    "Start": ("pause", "back"),
    "Back": ("", ""),
}


class Input(NamedTuple):
    """Something pressed or moved, in each of its meanings."""

    command: str = ""
    menu: str = ""
    scancode: int = 0
    button: str = ""  # of a gamepad
    pointer: tuple[float, float] | None = None  # in the canvas's units
    click: bool = False
    dragging: bool = False
    wheel: int = 0


@functools.cache
def key_label(scancode: int) -> str:
    """What is printed on the key at that position, under the layout in use."""
    position_of = pygame.key.ScancodeWrapper(range(512))  # type: ignore[arg-type]
    named_keys = [code for name, code in vars(pygame.constants).items() if name.startswith("K_")]
    for code in (*named_keys, *range(0xA1, 0x500)):
        if position_of[code] == scancode:
            return pygame.key.name(code, use_compat=False).title().replace("`", "Grave")
    return f"Key {scancode}"


class Controls:
    def __init__(self, preferences: Preferences) -> None:
        controller.init()
        self.preferences = preferences
        self.using_pad = False
        self._pads: list[controller.Controller] = []
        self._held: dict[object, str] = {}  # the command of each thing that is down, in order of pressing
        self._pending: dict[str, int] = {}  # ticks still due to a command, however briefly it was pressed
        self._pointer_side = ""
        self._ordered: dict[str, int] = {}  # choices by branch, for the next tick alone
        self.chosen_ability = 0  # its place among the ship's

    def bindings(self) -> dict[str, int]:
        return {name: self.preferences.keys.get(name, command.scancode) for name, command in COMMANDS.items()}

    def label(self, command: str) -> str:
        """The key or button for a command, at sea or in a menu, on the device that was last used, if it has one."""
        if self.using_pad:
            return next((name for name, meanings in _PAD.items() if command in meanings), "")
        fixed = {"accept": "Enter", "back": "Esc", "pause": "Esc"}
        return fixed.get(command) or key_label(self.bindings()[command])

    def read(self, event: pygame.Event, scale: float, width: float) -> Input | None:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            return self._key(event)
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL):
            x, y = pygame.mouse.get_pos() if event.type == pygame.MOUSEWHEEL else event.pos
            return self._mouse(event, (x / scale, y / scale), width)
        if event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP) and event.button in _PAD_BUTTONS:
            return self._pad(
                ("button", event.button), _PAD_BUTTONS[event.button], event.type == pygame.CONTROLLERBUTTONDOWN
            )
        if event.type == pygame.CONTROLLERAXISMOTION:
            return self._axis(event.axis, event.value / 32768)
        if event.type == pygame.CONTROLLERDEVICEADDED:
            self._pads.append(controller.Controller(event.device_index))
        elif event.type in (pygame.CONTROLLERDEVICEREMOVED, pygame.WINDOWFOCUSLOST):
            self._held.clear()
        elif event.type == pygame.KEYMAPCHANGED:
            key_label.cache_clear()
        return None

    def _press(self, source: object, command: str, down: bool) -> bool:
        """Whether this is a fresh press."""
        if not down:
            self._held.pop(source, None)
        if not down or source in self._held:
            return False
        self._held[source], self._pending[command] = command, 1
        return True

    def _key(self, event: pygame.Event) -> Input | None:
        scancode, down = event.scancode, event.type == pygame.KEYDOWN
        command = (_SPARE_KEYS | {code: name for name, code in self.bindings().items()}).get(scancode, "")
        if not self._press(scancode, command, down) and not (down and scancode in _REPEATING):
            return None
        self.using_pad = False
        return Input(command, _MENU_KEYS.get(scancode, ""), scancode)

    def _mouse(self, event: pygame.Event, pointer: tuple[float, float], width: float) -> Input | None:
        if event.type == pygame.MOUSEMOTION:
            offset = pointer[0] / width - 0.5
            side = "steer_port" if offset < 0 else "steer_starboard"
            self._pointer_side = side if abs(offset) > _MOUSE_DEAD_ZONE else ""
            return Input(pointer=pointer, dragging=bool(event.buttons[0]))
        if event.type == pygame.MOUSEWHEEL:
            if event.y:  # a touchpad also scrolls sideways
                self._pending["lower_sails" if event.y > 0 else "furl_sails"] = _WHEEL_TICKS * min(abs(event.y), 4)
            return Input(pointer=pointer, wheel=(event.y > 0) - (event.y < 0))
        command = _MOUSE_BUTTONS.get(event.button, "")
        if not self._press(("mouse", event.button), command, event.type == pygame.MOUSEBUTTONDOWN):
            return None
        return Input(command, pointer=pointer, click=event.button == pygame.BUTTON_LEFT)

    def _pad(self, source: object, name: str, down: bool) -> Input | None:
        command, menu = _PAD[name]
        if not self._press(source, command, down):
            return None
        self.using_pad = True
        return Input(command, menu, button=name)

    def _axis(self, axis: int, travel: float) -> Input | None:
        pressed = None
        for end, name in _PAD_AXES.get(axis, {}).items():
            source = ("axis", axis, end)
            pressed = (
                self._pad(source, name, travel * end > (_RELEASED if source in self._held else _PRESSED)) or pressed
            )
        return pressed

    def forget(self) -> None:
        """Drop presses that were meant for a menu or a button, so that they give the ship no orders."""
        self._pending.clear()
        self._ordered.clear()
        self._held.pop(("mouse", pygame.BUTTON_LEFT), None)

    def order(self, branch: str, choice: int) -> None:
        self._ordered[branch] = choice

    def _order_kit(self, world: Any, ship: Any) -> None:
        """Commands go by the ship's own shot and abilities; orders go by the rows of their tables."""
        kit, pending = kit_of(world, ship), self._pending
        shots = [row for row in members(kit.shots) if has_shot(world, ship, row)]
        abilities = [*members(kit.abilities)]
        if shots and "next_shot" in pending:
            self.order("shot", 1 + next((row for row in shots if row > kit.shot), shots[0]))
        self.chosen_ability = (self.chosen_ability + ("next_ability" in pending)) % max(len(abilities), 1)
        for place, command in (*enumerate(ABILITY_COMMANDS), (self.chosen_ability, "use_ability")):
            if command in pending and place < len(abilities):
                self.order("ability", 1 + abilities[place])

    def take_action(self, world: Any, deal: Deal) -> Actions:
        """The player's orders for the next tick, in every branch. A press reverses the anchor's standing order."""
        ship = world.ships[PLAYER]
        self._order_kit(world, ship)
        held = [*[self._pointer_side] * self.preferences.mouse_steering, *self._pending, *self._held.values()]
        anchor = bool(ship.orders.anchor) != ("anchor" in self._pending)
        action = action_of(held, anchor, **deal._asdict(), **self._ordered)
        self._pending = {command: ticks - 1 for command, ticks in self._pending.items() if ticks > 1}
        self._ordered.clear()
        return action
