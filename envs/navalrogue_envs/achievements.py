"""Milestones of an episode, and the score over them that the Crafter benchmark defines."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from navalrogue.errors import NavalRogueError, is_number


class Achievement(NamedTuple):
    statistic: str  # a field of the player's tally or deeds, or runs_won
    least: float
    description: str


ACHIEVEMENTS = {
    "set_sail": Achievement("sailed_m", 1000, "Sail a kilometre"),
    "long_haul": Achievement("sailed_m", 10_000, "Sail ten kilometres"),
    "explorer": Achievement("explored", 0.5, "Explore half of the sea"),
    "sight_port": Achievement("ports_sighted", 1, "Sight a port"),
    "pilot": Achievement("ports_sighted", 4, "Sight four ports"),
    "make_port": Achievement("port_s", 1, "Enter a port's zone"),
    "first_hit": Achievement("balls_hit", 1, "Hit a ship"),
    "long_shot": Achievement("long_hits", 1, "Hit with a ball that flew for 2.3 s"),
    "full_broadside": Achievement("best_volley", 6, "Hit with six balls of one volley"),
    "sink_ship": Achievement("sinkings", 1, "Sink a ship"),
    "scourge": Achievement("sinkings", 8, "Sink eight ships"),
    "collect_crate": Achievement("crates", 1, "Collect a crate"),
    "fortune": Achievement("gold_collected", 500, "Collect 500 gold"),
    "repair": Achievement("repairs", 1, "Repair in port"),
    "upgrade": Achievement("upgrades_bought", 1, "Get an upgrade"),
    "refit": Achievement("upgrades_bought", 4, "Get four upgrades"),
    "legacy": Achievement("permanents_bought", 1, "Buy a permanent upgrade"),
    "sight_boss": Achievement("bosses_sighted", 1, "Sight the boss fleet"),
    "sink_escort": Achievement("escorts_sunk", 1, "Sink an escort"),
    "sink_flagship": Achievement("flagships_sunk", 1, "Sink the flagship"),
    "victory": Achievement("runs_won", 1, "Win a run"),
}

EXPEDITION_ACHIEVEMENTS = ACHIEVEMENTS | {
    "take_key": Achievement("keys", 1, "Take a key"),
    "open_lagoon": Achievement("keys", 4, "Take all four keys"),
    "special_shot": Achievement("special_hits", 1, "Hit with shot of a limited stock"),
    "cripple": Achievement("effects_caused", 5, "Cause five lasting effects"),
    "evade": Achievement("balls_evaded", 1, "Evade a ball with an ability"),
    "brace": Achievement("damage_absorbed", 10, "Absorb 10 damage"),
    "mend": Achievement("damage_mended", 20, "Mend 20 damage at sea"),
    "bombard": Achievement("shell_hits", 1, "Catch a ship with a shell"),
    "restock": Achievement("restocks", 1, "Restock in port"),
    "fit_out": Achievement("refits", 1, "Buy a refit"),
    "fulfil_contract": Achievement("contracts", 1, "Fulfil a contract"),
    "salvage_wreck": Achievement("wrecks", 1, "Salvage a wreck"),
    "hail_guide": Achievement("guides", 1, "Hail a pilot"),
    "ride_whirlpool": Achievement("whirlpools", 1, "Ride a whirlpool"),
    "power_up": Achievement("power_ups", 1, "Find a power-up"),
    "spring_ambush": Achievement("ambushes", 1, "Spring an ambush"),
    "ride_squall": Achievement("squall_s", 30, "Spend 30 s in squalls"),
}


def crafter_score(rates: Iterable[float]) -> float:
    """From each achievement's rate (0 to 1), the geometric mean of 1 + the percentages, less 1: 0 to 100."""
    listed = [rate.item() if isinstance(rate, np.generic) else rate for rate in rates]
    if not listed or not all(is_number(rate, 0, 1) for rate in listed):
        raise NavalRogueError(f"crafter_score takes a rate from 0 to 1 for each achievement, not {listed!r:.80}")
    return float(np.expm1(np.mean(np.log1p(100 * np.array(listed, float)))))
