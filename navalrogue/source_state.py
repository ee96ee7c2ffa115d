"""What the choice of terrain adds to a world's rules."""

from typing import Annotated

from navalrogue.kernels.records import Array, Complex64
from navalrogue.settings import MAX_PORTS
from navalrogue.settings.hand_made import BEACON, ENEMY, SYMBOLS
from navalrogue.settings.terrain import Cellular, Clusters, Regions, Reliefs, Voronoi


class Marks:
    """Where a hand-made chart puts things. A point is zero if it is not marked."""

    player_m: complex
    heading: complex  # of the player: down the longest stretch of open water
    boss_m: complex
    port_count: int
    enemy_count: int
    beacon_count: int
    ports_m: Annotated[Array[complex], MAX_PORTS]
    facings: Annotated[Array[Complex64], MAX_PORTS]
    enemies_m: Annotated[Array[Complex64], SYMBOLS[ENEMY].most]
    beacons_m: Annotated[Array[Complex64], SYMBOLS[BEACON].most]


class Source:
    """Where a world's terrain comes from, as kernels read it."""

    generators: int  # a bit for each Generator that a level may pick
    chart_key: int  # of a hand-made chart's heights; zero for none
    cellular: Cellular
    voronoi: Voronoi
    regions: Regions
    clusters: Clusters
    relief: Reliefs
    marks: Marks
