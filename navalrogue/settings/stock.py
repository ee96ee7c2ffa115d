"""The rows that the expedition's tables start with. Settings amend them, and add others, by name."""

from navalrogue.settings.content import Ability, Contract, Effect, ShotType, Vessel

_vessel, _shot, _effect = Vessel.model_construct, ShotType.model_construct, Effect.model_construct
_ability, _contract = Ability.model_construct, Contract.model_construct

EFFECTS = {
    "raked": _effect(raking=True, bonus=1.0),
    "point_blank": _effect(within_m=130.0, bonus=0.6),
    "kindling": _effect(needs=["torn_sails"], bonus=0.8),
    "torn_sails": _effect(chance=0.6, duration_s=14.0, speed=-0.45, turning=-0.35),
    "short_handed": _effect(chance=0.6, duration_s=10.0, reload=0.6),
    "burning": _effect(chance=0.5, duration_s=8.0, damage_per_s=0.55, doused=True),
    "second_wind": _effect(duration_s=40.0, speed=0.3, turning=0.2),
    "keen_gunners": _effect(duration_s=60.0, reload=-0.3),
    "carpenter": _effect(duration_s=20.0, damage_per_s=-0.3),
}

SHOTS = {
    "round": _shot(effects=["raked"]),
    "chain": _shot(damage_type="rigging", damage=2.0, stock=6, gold=3, effects=["torn_sails"]),
    "grape": _shot(
        damage_type="crew", damage=1.3, reach=0.9, stock=4, gold=3, effects=["short_handed", "point_blank"]
    ),
    "fire": _shot(damage_type="fire", damage=1.2, stock=5, gold=3, effects=["burning", "kindling"]),
}

ABILITIES = {
    "oar_burst": _ability(energy=20.0, charges=2, cooldown_s=32.0, duration_s=1.6, speed=0.8, evades=True),
    "brace": _ability(
        energy=10.0, charges=4, cooldown_s=12.0, calm_recovery=True, duration_s=1.4, speed=-1.0, absorbs=0.2
    ),
    "field_repair": _ability(energy=40.0, cooldown_s=36.0, duration_s=5.0, repairs=0.3, silences=True),
    "all_round_volley": _ability(energy=20.0, cooldown_s=10.0, directions=8, balls=5),
    "mortar": _ability(energy=25.0, cooldown_s=14.0, balls=4, blast_m=22.0, reach=1.5),
}

CLASSES = {
    "frigate": _vessel(
        min_damage=0.7, max_damage=1.1, shots=list(SHOTS), abilities=list(ABILITIES), resists={"crew": -0.2}
    ),
    "sloop": _vessel(
        home="beach",
        hull=0.95,
        speed=1.25,
        turning=1.3,
        reload=0.55,
        min_damage=0.8,
        max_damage=1.2,
        shots=["round", "chain", "grape"],
        abilities=["oar_burst", "field_repair", "all_round_volley"],
        resists={"iron": 0.15, "rigging": -0.6},
    ),
    "brig": _vessel(
        home="forest",
        hull=1.45,
        speed=0.95,
        reload=0.9,
        min_damage=1.1,
        max_damage=1.5,
        shots=["round", "chain", "grape"],
        abilities=["brace", "field_repair", "all_round_volley"],
        resists={"iron": 0.15, "fire": -0.5},
    ),
    "junk": _vessel(
        home="rainforest",
        hull=1.4,
        turning=1.15,
        reload=0.8,
        min_damage=0.6,
        max_damage=1.8,
        shots=["round", "grape", "fire"],
        abilities=["brace", "field_repair", "all_round_volley"],
        resists={"fire": 0.5, "rigging": 0.4, "crew": -0.6},
    ),
    "xebec": _vessel(
        home="desert",
        hull=1.1,
        speed=1.15,
        turning=1.1,
        reload=0.85,
        reach=1.2,
        min_damage=1.0,
        max_damage=1.4,
        shots=["round", "chain", "fire"],
        abilities=["oar_burst", "field_repair", "mortar"],
        resists={"fire": 0.3, "rigging": -0.6},
    ),
    "bombard": _vessel(
        home="ashland",
        hull=1.4,
        speed=0.9,
        turning=0.85,
        reload=1.3,
        reach=1.15,
        min_damage=1.3,
        max_damage=1.9,
        shots=["round", "grape", "fire"],
        abilities=["brace", "field_repair", "mortar"],
        resists={"iron": 0.3, "rigging": 0.3, "crew": -0.4},
    ),
}

CONTRACTS = {
    "bounty": _contract(errand="bounty", gold=100, gold_per_km=40, time_s=300.0),
    "delivery": _contract(errand="delivery", gold=40, gold_per_km=90, time_s=300.0),
    "salvage": _contract(errand="salvage", gold=40, gold_per_km=80, time_s=240.0),
}
