"""Hints for a first voyage. Each appears when it is of use, and goes for good once it has been followed."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from navalrogue.kernels.bits import count
from navalrogue.kernels.vectors import dot
from navalrogue.play.controls import Controls
from navalrogue.play.keys import COMMANDS
from navalrogue.play.ui.canvas import Canvas
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.rules.trade import in_port

Test = Callable[[Any, Any], Any]  # of the world and the player's ship

_LEAST_S, _MOST_S = 3.0, 14.0


class Hint(NamedTuple):
    text: str  # with commands in braces
    due: Test
    followed: Test


def _always(world: Any, ship: Any) -> bool:
    return True


def _never(world: Any, ship: Any) -> bool:
    return False


def _wind_astern_mps(world: Any, ship: Any) -> float:
    return dot(ship.heading, world.wind_mps)


def with_keys(text: str, controls: Controls) -> str:
    return text.format(**{command: f"`{controls.label(command)}`" for command in COMMANDS})


HINTS = {  # the most pressing first
    "boss": Hint(
        "The boss fleet sleeps until you fire on it. Buy upgrades first",
        lambda world, ship: ship.lookout.boss_seen and not world.roused,
        _never,
    ),
    "guns": Hint(
        "Hold {guns_port} or {guns_starboard} to raise a broadside, and let go to fire",
        lambda world, ship: ship.lookout.foe_count or ship.tally.sailed_m > 350,
        lambda world, ship: ship.tally.volleys,
    ),
    "aim": Hint(
        "Turn side-on to the enemy. The longer you hold, the farther the shot",
        lambda world, ship: ship.lookout.foe_count,
        lambda world, ship: ship.tally.balls_hit,
    ),
    "steer": Hint("Steer with {steer_port} and {steer_starboard}", _always, lambda world, ship: ship.turning_radps),
    "lower": Hint(
        "The wind is with you: lower the sails with {lower_sails}",
        lambda world, ship: _wind_astern_mps(world, ship) > 1,
        lambda world, ship: ship.sail > 0.8,
    ),
    "furl": Hint(
        "A headwind pushes lowered sails back: furl them with {furl_sails}",
        lambda world, ship: _wind_astern_mps(world, ship) < -1 and ship.sail > 0.4,
        lambda world, ship: ship.sail < 0.2,
    ),
    "keys": Hint(
        "Follow the arrows at the top left, and stay by each beacon to take its key",
        lambda world, ship: world.expedition.barred,
        lambda world, ship: world.expedition.keys,
    ),
    "shot": Hint(
        "{next_shot} changes your shot. Try the kind that an enemy is weak to",
        lambda world, ship: ship.lookout.foe_count and count(kit_of(world, ship).shots) > 1,
        lambda world, ship: kit_of(world, ship).deeds.special_hits,
    ),
    "abilities": Hint(
        "Abilities cost energy. The pause menu tells what each one does",
        lambda world, ship: ship.lookout.foe_count and kit_of(world, ship).abilities,
        lambda world, ship: kit_of(world, ship).deeds.abilities_used,
    ),
    "loot": Hint(
        "Sail over the crate to take its gold",
        lambda world, ship: ship.lookout.crates & world.floating,
        lambda world, ship: ship.tally.crates,
    ),
    "port": Hint(
        "Ports sell repairs and upgrades. Follow the anchor on the minimap",
        lambda world, ship: ship.lookout.ports and ship.gold,
        in_port,
    ),
    "chart": Hint(
        "{chart} opens the chart, and {anchor} drops or weighs the anchor",
        lambda world, ship: ship.tally.sailed_m > 800 and not ship.lookout.foe_count,
        _never,
    ),
}


class Hints:
    def __init__(self) -> None:
        self.current = ""
        self._shown_s = 0.0

    def update(self, world: Any, ship: Any, learned: Collection[str], seconds: float) -> str:
        """Returns the name of a hint that has just been learned, if there is one."""
        self._shown_s += seconds
        if self.current and self._shown_s < _LEAST_S:
            return ""
        if self.current and (self._shown_s > _MOST_S or HINTS[self.current].followed(world, ship)):
            done, self.current = self.current, ""
            return done
        due = (
            name
            for name, hint in HINTS.items()
            if name == self.current or (name not in learned and hint.due(world, ship))
        )
        if (pressing := next(due, "")) != self.current:
            self.current, self._shown_s = pressing, 0.0
        return ""

    def draw(self, canvas: Canvas, controls: Controls) -> None:
        if self.current:
            canvas.opacity = min(self._shown_s * 2 - 1, (_MOST_S - self._shown_s) * 2)
            canvas.pill(with_keys(HINTS[self.current].text, controls), (canvas.rect.centerx, 108))
            canvas.opacity = 1
