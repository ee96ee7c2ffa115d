"""The ship's log: a few words for each event that matters, and that the player's ship can know of."""

from collections import deque
from typing import Any, NamedTuple

from navalrogue.expedition_state import Business, Nerve, SiteKind
from navalrogue.kernels.bits import count, has
from navalrogue.play.glossary import REFIT_LOOKS, Glossary, title_of
from navalrogue.play.hud.gauges import GAUGES_HEIGHT, MARGIN
from navalrogue.play.hud.quest import beacon_name
from navalrogue.play.rumours import compass_point, whereabouts
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.senses.sightings import is_in_range
from navalrogue.state import PLAYER, TICK_S, EventKind, Role
from navalrogue.upgrades import UPGRADES, WARE_COUNT

Words = tuple[str, theme.Colour, str]  # icon, colour and text

_SHOWN_S, _SHOWN_LINES = 8.0, 5
_SUNK = {
    Role.PLAYER: "Your rival is sunk",
    Role.ENEMY: "An enemy is sunk. Its gold is afloat",
    Role.ESCORT: "An escort is sunk",
    Role.FLAGSHIP: "The flagship is sunk",
}
_MARKED = {SiteKind.WRECK: "a wreck", SiteKind.WHIRLPOOL: "a whirlpool"}
_NERVES = {Nerve.FLEEING: "turns to flee", Nerve.PRESSING: "presses the attack"}
_KNOWN_TO_ALL = (
    *(EventKind.BOSS_ROUSED, EventKind.KEY_TAKEN, EventKind.LAGOON_OPEN, EventKind.REINFORCEMENT),
    *(EventKind.WIND_SHIFT, EventKind.STORM_CLOSING),
)
_IN_EARSHOT = (EventKind.SINKING, EventKind.SHELL_BURST, EventKind.MINE, EventKind.AMBUSH, EventKind.GUARD_RETURNED)
_IN_SIGHT = (EventKind.ABILITY, EventKind.EFFECT, EventKind.PARRY, EventKind.NERVE)


class Line(NamedTuple):
    time_s: float
    icon: str
    colour: theme.Colour
    text: str


def ware_title(ware: int) -> str:
    permanent, row = divmod(ware % WARE_COUNT, len(UPGRADES))
    return UPGRADES[row].title + " (permanent)" * permanent


def is_noticed(world: Any, ship: Any, event: Any) -> bool:
    """Whether a ship learns of an event. Another ship's trade and finds are its own affair."""
    if event.ship == ship.index or event.kind in _KNOWN_TO_ALL:
        return True
    if event.kind in _IN_EARSHOT:
        is_ally_lost = event.kind == EventKind.SINKING and world.ships[event.ship].team == ship.team
        return bool(is_ally_lost or is_in_range(world, ship, complex(event.position_m)))
    return event.kind in _IN_SIGHT and has(ship.lookout.ships, event.ship)


def _of_the_voyage(world: Any, event: Any) -> Words | None:
    way = compass_point(event.position_m - world.ships[PLAYER].position_m)
    match event.kind:
        case EventKind.SINKING if event.ship == PLAYER:
            return "skull", theme.RED, "Your ship is lost"
        case EventKind.SINKING if world.ships[event.ship].team == PLAYER:
            return "skull", theme.AMBER, "An ally is sunk"
        case EventKind.SINKING:
            return "cannon", theme.CREAM, _SUNK[world.ships[event.ship].role]
        case EventKind.LOOT:
            return "coin", theme.BRASS, f"Hauled in {event.amount:.0f} gold"
        case EventKind.REPAIR:
            return "hammer", theme.GREEN, f"Hull repaired for {event.amount:.0f} gold"
        case EventKind.UPGRADE:
            return "check", theme.GREEN, f"Fitted {ware_title(int(event.amount))}"
        case EventKind.PORT_SIGHTED:
            return "anchor", theme.SKY, f"Port sighted to the {way}"
        case EventKind.BOSS_SIGHTED:
            return "skull", theme.RED, f"Black sails to the {way}: the boss fleet"
        case EventKind.RUMOUR:
            return "skull", theme.BRASS, f"The port talks of black sails to the {way}"
        case EventKind.BOSS_ROUSED:
            return "skull", theme.RED, "The boss fleet weighs anchor"
    return None


def _of_the_fighting(world: Any, event: Any, glossary: Glossary) -> Words | None:
    ship, is_own = world.ships[event.ship], event.ship == PLAYER
    is_classed = world.rules.expedition.roster.on
    name = (
        f"The {glossary.entry('classes', kit_of(world, ship).vessel).title.lower()}" if is_classed else "An enemy"
    )
    match event.kind:
        case EventKind.ABILITY if is_own:
            ability = glossary.entry("abilities", event.amount)
            return ability.icon, theme.SKY, ability.title
        case EventKind.EFFECT | EventKind.POWER_UP if is_own:
            effect, source = glossary.entry("effects", event.amount), event.kind == EventKind.POWER_UP
            return effect.icon, effect.colour, f"{'In the crate' if source else 'Hit'}: {effect.title.lower()}"
        case EventKind.NERVE if event.amount in _NERVES:
            return "flag", theme.AMBER, f"{name} {_NERVES[event.amount]}"
        case EventKind.MINE:
            return "mine", theme.RED, "You have struck a mine" if is_own else "A mine goes off"
        case EventKind.AMBUSH:
            return "skull", theme.RED, "The crate was bait: an ambush"
        case EventKind.REINFORCEMENT:
            return "flag", theme.RED, "A hunter has put to sea after you"
        case EventKind.GUARD_RETURNED:
            return "flag", theme.AMBER, f"A guard is back at the {beacon_name(event.amount).lower()} beacon"
    return None


def _of_the_quest(world: Any, event: Any) -> Words | None:
    place = whereabouts(event.position_m - world.ships[PLAYER].position_m)
    match event.kind:
        case EventKind.KEY_TAKEN:
            colours, text = theme.BEACON_COLOURS, f"The {beacon_name(event.amount).lower()} key is yours"
            tally = f"{count(world.expedition.keys)} of {len(colours)}"
            return "key", colours[int(event.amount) % len(colours)], f"{text}: {tally}"
        case EventKind.LAGOON_OPEN:
            return "skull", theme.RED, f"The barrier falls. The boss fleet lies {place}"
        case EventKind.WHIRLPOOL if event.amount:
            return "whirlpool", theme.SKY, "A whirlpool has carried you to its twin"
        case EventKind.WRECK:
            return "wreck", theme.BRASS, f"Salvaged {event.amount:.0f} gold and a full hold of shot"
        case EventKind.GUIDE:
            return "flag", theme.SKY, f"Pilot: “There is {_MARKED.get(event.amount, 'a port')} {place}.”"
        case EventKind.BUSINESS if event.amount in REFIT_LOOKS:
            return "check", theme.GREEN, f"Fitted {title_of(Business(event.amount).name).lower()}"
        case EventKind.BUSINESS if event.amount == Business.CONTRACT:
            return "scroll", theme.VIOLET, "Contract signed"
        case EventKind.BUSINESS:
            return "grape", theme.GREEN, "Shot restocked"
        case EventKind.CONTRACT_ENDED:
            paid = f"Contract fulfilled: {event.amount:.0f} gold"
            return (
                ("scroll", theme.BRASS, paid) if event.amount else ("scroll", theme.RED, "The contract has lapsed")
            )
        case EventKind.WIND_SHIFT:
            return (
                "wind",
                theme.SKY,
                f"The wind turns towards the {compass_point(world.expedition.coming_wind_mps)}",
            )
        case EventKind.STORM_CLOSING:
            return "storm", theme.RED, "A storm is closing in from the edges of the chart"
    return None


class Log:
    def __init__(self, glossary: Glossary) -> None:
        self.lines: deque[Line] = deque(maxlen=50)
        self._glossary = glossary

    def note(self, world: Any, event: Any) -> None:
        if not is_noticed(world, world.ships[PLAYER], event):
            return
        words = (
            _of_the_voyage(world, event)
            or _of_the_fighting(world, event, self._glossary)
            or _of_the_quest(world, event)
        )
        if words and (line := Line(event.tick * TICK_S, *words)) not in self.lines:
            self.lines.append(line)

    def draw(self, canvas: Canvas, now_s: float) -> None:
        y = canvas.rect.h - MARGIN - GAUGES_HEIGHT - 22
        for line in list(self.lines)[: -_SHOWN_LINES - 1 : -1]:
            age_s = now_s - line.time_s
            if age_s < _SHOWN_S:
                canvas.opacity = min(0.3 + age_s * 4, _SHOWN_S - age_s)
                canvas.chip(line.icon, line.colour, line.text, (MARGIN, y))
                y -= 32
        canvas.opacity = 1
