"""Every tunable figure of the game, with its limits."""

import math
from typing import Self

from pydantic import Field, model_validator

from navalrogue.settings import content, stock, systems
from navalrogue.settings.content import RowName
from navalrogue.settings.hand_made import HandMade
from navalrogue.settings.sections import MAX_PORTS, MAX_SHIPS, Section
from navalrogue.settings.terrain import Cellular, Choice, Clusters, Regions, Reliefs, Terrain, Voronoi
from navalrogue.settings.voyage import (
    Boss,
    Enemies,
    Guns,
    Loot,
    Ports,
    Prices,
    Run,
    Sailing,
    Ships,
    UpgradeKeys,
    Wind,
)

__all__ = ["MAX_PORTS", "MAX_SHIPS", "Section", "Settings", "Terrain"]


class Settings(Section):
    """A complete, consistent set of figures. `navalrogue.config.load_settings` makes one from user input."""

    world: Terrain = Terrain.model_construct()
    terrain: Choice = Field(
        default=["perlin"], description="A generator, a list of them for each level to pick from, or a chart file"
    )
    cellular: Cellular = Cellular.model_construct()
    voronoi: Voronoi = Voronoi.model_construct()
    regions: Regions = Regions.model_construct()
    clusters: Clusters = Clusters.model_construct()
    relief: Reliefs = Reliefs.model_construct()
    wind: Wind = Wind.model_construct()
    sailing: Sailing = Sailing.model_construct()
    guns: Guns = Guns.model_construct()
    ships: Ships = Ships.model_construct()
    ports: Ports = Ports.model_construct()
    enemies: Enemies = Enemies.model_construct()
    boss: Boss = Boss.model_construct()
    loot: Loot = Loot.model_construct()
    run: Run = Run.model_construct()
    upgrades: Prices = Prices.model_construct()
    standard_upgrades: UpgradeKeys = Field(
        default=[], description="Standard upgrades owned at the start of each run"
    )
    permanent_upgrades: UpgradeKeys = Field(default=[], description="Permanent upgrades owned at the start")
    roster: systems.Roster = systems.Roster.model_construct()
    biomes: systems.Biomes = systems.Biomes.model_construct()
    keys: systems.Keys = systems.Keys.model_construct()
    sites: systems.Sites = systems.Sites.model_construct()
    surprises: systems.Surprises = systems.Surprises.model_construct()
    morale: systems.Morale = systems.Morale.model_construct()
    director: systems.Director = systems.Director.model_construct()
    storm: systems.Storm = systems.Storm.model_construct()
    weather: systems.Weather = systems.Weather.model_construct()
    night: systems.Night = systems.Night.model_construct()
    business: systems.Business = systems.Business.model_construct()
    allies: systems.Allies = systems.Allies.model_construct()
    classes: dict[RowName, content.Vessel] = Field(default=stock.CLASSES, max_length=content.MAX_CLASSES)
    shots: dict[RowName, content.ShotType] = Field(default=stock.SHOTS, max_length=content.MAX_SHOTS)
    effects: dict[RowName, content.Effect] = Field(default=stock.EFFECTS, max_length=content.MAX_EFFECTS)
    abilities: dict[RowName, content.Ability] = Field(default=stock.ABILITIES, max_length=content.MAX_ABILITIES)
    contracts: dict[RowName, content.Contract] = Field(default=stock.CONTRACTS, max_length=content.MAX_CONTRACTS)

    @property
    def is_expedition(self) -> bool:
        """Whether any of the expedition's systems is on."""
        return any(section.in_use for _, section in self if isinstance(section, systems.System))

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        guns, world = self.guns, self.world
        turning_circle_m = math.hypot(self.sailing.hull_length_m, self.sailing.hull_beam_m)
        level_shot_m = guns.muzzle_mps**2 / guns.gravity_mps2
        side = self.terrain.side if isinstance(self.terrain, HandMade) else 0
        for holds, complaint in (
            (self.wind.min_mps <= self.wind.max_mps, "wind.min_mps is above wind.max_mps"),
            (self.loot.min_gold <= self.loot.max_gold, "loot.min_gold is above loot.max_gold"),
            (guns.min_range_m <= guns.max_range_m, "guns.min_range_m is above guns.max_range_m"),
            (
                guns.max_range_m * (1 + guns.range_spread) <= level_shot_m,
                f"guns.muzzle_mps carries a ball {level_shot_m:.0f} m at most, short of guns.max_range_m",
            ),
            (
                turning_circle_m < world.channel_cells * world.cell_m,
                f"a hull of sailing.hull_length_m and sailing.hull_beam_m needs {turning_circle_m:.1f} m "
                "to turn in, more than world.channel_cells of world.cell_m",
            ),
            (side <= world.size_cells, f"world.size_cells is less than the chart's {side} symbols a side"),
            (
                self.cellular.min_passes <= self.cellular.max_passes,
                "cellular.min_passes is above cellular.max_passes",
            ),
            (any(region.weight for _, region in self.regions), "the weights of the regions are all zero"),
            (
                self.clusters.min_width_cells <= self.clusters.max_width_cells,
                "clusters.min_width_cells is above clusters.max_width_cells",
            ),
            (self.biomes.on or not self.keys.on, "keys.on needs biomes.on, as each biome has a beacon"),
            (
                not self.keys.on or self.keys.lagoon_m >= 4 * turning_circle_m,
                f"keys.lagoon_m must be at least {4 * turning_circle_m:.0f} m to hold a fleet of such hulls",
            ),
            (self.storm.start_s < self.storm.end_s, "storm.start_s is not before storm.end_s"),
            (self.morale.flee_below < self.morale.press_above, "morale.flee_below is not below morale.press_above"),
        ):
            if not holds:
                raise ValueError(complaint)
        return self
