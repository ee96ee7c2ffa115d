"""The fields of a `World` that a frame depends on. A record that is blank but for these draws the same."""

_FIELDS = {
    "": "tick outcome level afloat awake floating ball_count event_count wind_mps",
    "rules.": "ship_count extended expedition",
    "rules.terrain.": "size_cells cell_m layer_m water_height_cubes",
    "rules.sailing.": "hull_length_m hull_beam_m sight_m",
    "rules.guns.": "balls muzzle_mps muzzle_height_m gravity_mps2 min_range_m max_range_m charge_s range_spread",
    "rules.ports.": "count zone_m",
    "ports.": "position_m facing berth_m",
    "ships.": "position_m heading speed_mps turning_radps sail step_m team role anchored gun_side held_tick "
    "loaded_tick durability max_durability range_factor hit_tick",
    "ships.lookout.": "ships crates",
    "balls.": "position_m velocity_mps height_m climb_mps flown_s shot",
    "crates.": "position_m",
    "events.": "tick kind ship position_m height_m amount",
    "expedition.": "barred lagoon_m keys shell_count shells sites_left sites_known darkness eye_m eye_radius_m "
    "climate_key squalls_m fogs_m beacons rock_count rocks_m",
    "expedition.sites.": "position_m kind",
    "expedition.kits.": "vessel ability acting nerve effects",
    "expedition.kits.charter.": "goal_m gold contract mark",
}

DRAWN_FIELDS = tuple(path + name for path, names in _FIELDS.items() for name in names.split())
