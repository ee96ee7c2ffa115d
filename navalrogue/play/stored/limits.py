"""What a file's numbers may be. Kernels check no index, so nothing reaches one without passing here."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.actions import ALL_BRANCHES
from navalrogue.errors import NavalRogueError
from navalrogue.expedition_state import ALL_KEYS, BEACONS, MAX_SHELLS, MAX_SITES, Business, Nerve, SiteKind
from navalrogue.settings.content import MAX_ABILITIES, MAX_CONTRACTS, MAX_EFFECTS
from navalrogue.settings.systems import MAX_ROCKS
from navalrogue.state import (
    ENEMY_TEAM,
    MAX_BALLS,
    MAX_CONTACTS,
    NOBODY,
    SECTORS,
    EventKind,
    Outcome,
    Role,
    Side,
)
from navalrogue.upgrades import WARE_COUNT

Limits = dict[str, tuple[float, float]]

_COUNT = (0, 2**31 - 1)
_TICK = (-(2**30), 2**30)
_FIGURE = (-1e9, 1e9)  # of any real number that has no limits of its own
_REAL_KINDS, _WHOLE_KINDS = "fiu", "iu"


def _by_name(groups: Iterable[tuple[tuple[float, float], str]], prefix: str = "") -> Limits:
    return {prefix + name: span for span, names in groups for name in names.split()}


def _expedition_limits(rules: Any, width_m: float) -> Limits:
    systems, ships, ports = rules["expedition"], int(rules["ship_count"]), int(rules["ports"]["count"])
    shots, classes = max(int(systems["shot_count"]), 1), max(int(systems["class_count"]), 1)
    groups = (
        ((0, 1), "darkness lull kits.acting kits.whirled"),
        ((0, int(systems["keys"]["on"])), "barred"),
        ((0, ALL_KEYS), "keys"),
        ((0, BEACONS - 1), "objective"),
        ((0, 2**ships - 1), "evading"),
        ((0, ships - 1), "shells.shooter"),
        ((0, max(ships, ports) - 1), "offers.mark kits.charter.mark"),
        ((0, MAX_SHELLS), "shell_count"),
        ((0, MAX_ROCKS), "rock_count"),
        ((0, 2**MAX_SITES - 1), "sites_left sites_known kits.near_sites"),
        ((0, MAX_SITES - 1), "sites.twin"),
        ((0, MAX_SITES), "kits.nearest_sites"),
        ((0, max(SiteKind)), "sites.kind"),
        ((0, max(Nerve)), "kits.nerve"),
        ((0, classes - 1), "kits.vessel"),
        ((0, shots - 1), "kits.shot"),
        ((0, 2**shots - 1), "kits.shots"),
        ((0, MAX_ABILITIES - 1), "kits.ability shells.ability"),
        ((0, 2**MAX_ABILITIES - 1), "kits.abilities kits.recharging"),
        ((0, 2**MAX_EFFECTS - 1), "kits.effects"),
        ((0, 2 ** len(Business) - 1), "kits.refits"),
        ((0, MAX_CONTRACTS - 1), "offers.contract kits.charter.contract"),
        ((0, 2**8 - 1), "kits.spent"),
        ((0, 2**15 - 1), "kits.stock"),
        ((0, 2**32 - 1), "climate_key"),
        (_COUNT, "offers.gold kits.charter.gold"),
        (_TICK, "kits.effect_ticks"),
        (
            (0, width_m),
            "lagoon_m eye_m ambush_m rocks_m beacons.position_m sites.position_m shells.start_m "
            "offers.goal_m kits.charter.goal_m",
        ),
        ((-1e5, 1e5), "squalls_m fogs_m shells.target_m"),
        ((0, 1e6), "eye_radius_m beacons.held_s kits.energy kits.recharged_s"),
        ((-100, 100), "coming_wind_mps"),
        ((-1, 1), "kits.speed_change kits.turn_change"),
        ((0, 2), "kits.gust"),
        ((-0.95, 10), "kits.reload_change"),
        ((-1000, 1000), "kits.damage_per_s"),
    )
    return _by_name(groups, "expedition.") | {"balls.shot": (0, shots - 1)}


def limits_under(rules: Any) -> Limits:
    """The least and greatest value of each field that is an index, a count or a set, or that bounds a loop."""
    ships, ports, terrain = int(rules["ship_count"]), int(rules["ports"]["count"]), rules["terrain"]
    width_m = float(terrain["size_cells"] * terrain["cell_m"])
    groups = (
        (
            (0, 1),
            "roused must_look ships.anchored ships.aground ships.sail ships.way ships.mind.in_command "
            "ships.lookout.foe_seen ships.lookout.boss_seen ships.lookout.rumoured",
        ),
        (
            (0, 2**ships - 1),
            "afloat holed awake teams fleet floating ships.neighbours ships.nearby "
            "ships.lookout.ships ships.lookout.crates balls.targets",
        ),
        ((0, ships - 1), "ships.index ships.lookout.contacts balls.shooter events.ship"),
        ((NOBODY, ships - 1), "ships.hit_by"),
        ((0, 2**ports - 1), "ships.lookout.ports"),
        ((0, max(ports - 1, 0)), "ships.lookout.nearest_ports"),
        ((0, 2**WARE_COUNT - 1), "offers ships.wares"),
        ((0, 2**SECTORS - 1), "sea_sectors ships.lookout.explored"),
        ((0, SECTORS**2), "ships.lookout.sector"),
        ((0, MAX_CONTACTS), "ships.lookout.contact_count ships.lookout.foe_count"),
        ((0, MAX_BALLS), "ball_count"),
        ((0, max(Outcome)), "outcome"),
        ((0, max(Role)), "ships.role"),
        ((0, max(Side)), "ships.gun_side"),
        ((0, max(EventKind)), "events.kind"),
        ((0, ENEMY_TEAM), "ships.team"),
        ((0, 2**30), "tick last_tick"),
        (_COUNT, "event_count level run ships.gold ships.volley_hits ships.anchor_ticks crates.gold"),
        ((NOBODY, _COUNT[1]), "ships.mind.root"),
        (_TICK, "events.tick"),
        ((0, 2**63 - 1), "play.key layout.key"),
        ((0, 2**62), "play.draws layout.draws"),
        ((-1.001, 1.001), "ships.heading ports.facing"),
        ((0, width_m), "ships.position_m ships.home_m ports.position_m ports.berth_m crates.position_m"),
        ((-1e5, 1e5), "balls.position_m events.position_m"),
        ((-100, 1e5), "balls.height_m balls.flown_s events.height_m"),
        ((-1, 1e6), "ships.durability ships.max_durability"),
        ((-10, 10), "ships.step_m ships.turning_radps"),
        ((-100, 100), "wind_mps ships.speed_mps"),
        ((0, 100), "ships.base_speed_mps ships.sail_per_s"),
        ((0, 12), "ships.turn_radps ships.range_factor"),
        ((-1200, 1200), "balls.velocity_mps balls.climb_mps"),
        ((-np.inf, np.inf), "ships.mind.board"),
    )
    orders: Limits = {f"ships.orders.{branch}": (0, len(choices) - 1) for branch, choices in ALL_BRANCHES.items()}
    return _by_name(groups) | orders | _expedition_limits(rules, width_m)


def check_span(name: str, values: NDArray[Any], low: float, high: float, whole: bool = True) -> None:
    if values.dtype.kind not in (_WHOLE_KINDS if whole else _REAL_KINDS):
        raise NavalRogueError(f"{name} holds {values.dtype} values")
    if values.size and not low <= values.min().item() <= values.max().item() <= high:
        raise NavalRogueError(f"{name} has a value that is not from {low:g} to {high:g}")


def check_field(name: str, values: NDArray[Any], column: NDArray[Any], limits: Limits) -> None:
    """Refuse `values` unless they can go in `column`. Every whole number but a tick must have limits of its own."""
    whole = column.dtype.kind in _WHOLE_KINDS
    if whole and not name.endswith("_tick"):
        check_span(name, values, *limits[name])
    else:
        check_span(name, values, *limits.get(name, _TICK if whole else _FIGURE), whole)
