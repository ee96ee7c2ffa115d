"""The tutorial's settings and its lessons, each of which waits until it has been done."""

from collections.abc import Callable
from typing import Any, NamedTuple

from navalrogue.kernels.bits import has
from navalrogue.play.hud.hints import Test
from navalrogue.play.match import Setup
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.rules.trade import in_port

SETUP = Setup(
    level=15,  # its wind blows across the sound, and its lagoon is out of the way
    config={
        "terrain": "tutorial",
        **{system: {"on": True} for system in ("roster", "biomes")},
        "keys": {"on": True, "guards": 0, "take_s": 8.0, "lagoon_m": 150.0},
        "business": {"refits": True},
        "ships": {"enemy": {"ball_damage": 0.3, "reload_s": 7.0, "durability": 25.0}},
        "run": {"time_limit_s": 86_400.0, "start_gold": 100},
    },
)

_ENEMY = 1
_SOUND_M = 620 + 830j  # where the channel opens out


class Lesson(NamedTuple):
    title: str
    text: str  # with commands in braces
    done: Test
    goal_m: Callable[[Any], complex] | None = None  # of the world: where an arrow leads meanwhile, by sea
    on_a_pad: str = ""  # the text there, if it differs


def _has_bought(world: Any, ship: Any) -> bool:
    deeds = kit_of(world, ship).deeds
    return bool(ship.tally.upgrades_bought or ship.tally.repairs or deeds.restocks or deeds.refits)


def _beacon_m(world: Any) -> complex:
    """That by the port."""
    places_m = [complex(beacon.position_m) for beacon in world.expedition.beacons]
    return min(places_m, key=lambda place_m: abs(place_m - world.ports[0].berth_m))


LESSONS = (
    Lesson(
        "Take the helm", "Steer with {steer_port} and {steer_starboard}", lambda world, ship: ship.turning_radps
    ),
    Lesson(
        "Catch the wind",
        "Hold {lower_sails} to lower the sails. They help while the compass's arrow is green",
        lambda world, ship: ship.sail > 0.8,
    ),
    Lesson(
        "Furl",
        "Hold {furl_sails} to furl them. Furled, you turn faster and a headwind cannot slow you",
        lambda world, ship: ship.sail < 0.2,
    ),
    Lesson(
        "Get under way", "{anchor} weighs the anchor, and drops it again", lambda world, ship: not ship.anchored
    ),
    Lesson(
        "Leave the cove",
        "The arrow above leads through the channel. If you run aground, just steer off",
        lambda world, ship: ship.position_m.imag > _SOUND_M.imag - 80 or ship.lookout.foe_seen,
        lambda world: _SOUND_M,
    ),
    Lesson(
        "Fire a broadside",
        "Hold {guns_port} or {guns_starboard} and let go. The longer you hold, the farther the shot",
        lambda world, ship: ship.tally.volleys,
    ),
    Lesson(
        "Change your shot",
        "{next_shot} loads the next kind. Only round shot never runs out",
        lambda world, ship: kit_of(world, ship).shot,
    ),
    Lesson(
        "Use an ability",
        "{ability_1} is a burst of oars. Abilities cost energy, which comes back",
        lambda world, ship: kit_of(world, ship).deeds.abilities_used,
        on_a_pad="{use_ability} uses an ability and {next_ability} chooses one. They cost energy, which comes back",
    ),
    Lesson(
        "Sink the enemy",
        "Sail up to her, turn side-on and fire",
        lambda world, ship: not has(world.afloat, _ENEMY),
        lambda world: world.ships[_ENEMY].position_m,
    ),
    Lesson(
        "Take her gold",
        "Sail over the crate",
        lambda world, ship: not has(world.floating, _ENEMY),
        lambda world: world.crates[_ENEMY].position_m,
    ),
    Lesson("Make for port", "{chart} opens the chart", in_port, lambda world: world.ports[0].berth_m),
    Lesson(
        "Spend it",
        "{trade} enters the port. Buy anything, then set sail",
        _has_bought,
        lambda world: world.ports[0].berth_m,
    ),
    Lesson(
        "Take a key",
        "Stay by the beacon until the bar is full. The anchor helps",
        lambda world, ship: world.expedition.keys,
        _beacon_m,
    ),
)
