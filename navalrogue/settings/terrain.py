"""The settings of the chart, and of each source of terrain."""

from enum import IntEnum
from typing import Annotated, Any

from pydantic import BeforeValidator

from navalrogue.errors import unknown
from navalrogue.settings.hand_made import HandMade
from navalrogue.settings.sections import Section, figure


class Terrain(Section):
    size_cells: int = figure(256, 64, 1024, "Cells along each side of the square map")
    cell_m: float = figure(10.0, 5, 40, "Width of a cell")
    octaves: int = figure(3, 1, 8, "Layers of Perlin noise")
    frequency: float = figure(0.032, 0.002, 0.25, "Noise cycles per cell in the first octave")
    lacunarity: float = figure(2.0, 1, 4, "Ratio of each octave's frequency to the one before")
    persistence: float = figure(0.4, 0, 1, "Ratio of each octave's amplitude to the one before")
    falloff_a: float = figure(3.0, 0.5, 10, "Steepness of the fall into the sea at the map's edge")
    falloff_b: float = figure(6.0, 0.5, 50, "How near to the edge that fall begins")
    max_height_cubes: int = figure(64, 4, 250, "Cubes in a column of height 1, less one")
    water_height_cubes: int = figure(35, 2, 252, "Columns with fewer cubes than this are sea")
    layer_m: float = figure(3.0, 0.5, 20, "Height of one cube")
    channel_cells: int = figure(3, 3, 9, "Width of the narrowest channel that counts as a way through")
    attempts: int = figure(40, 1, 200, "Charts drawn for a level before giving up")


class Relief(Section):
    """How land rises from a coastline."""

    roughness_cells: float = figure(2.0, 0, 8, "About the farthest that noise moves the coast")
    detail_cells: float = figure(15.0, 8, 100, "Wavelength of that noise; hills are three times as long")
    beach_cells: float = figure(1.0, 0, 20, "Width of the flat shore")
    slope_cubes: float = figure(1.5, 0, 10, "Rise for each cell inland of it")
    peak_cubes: float = figure(24.0, 1, 100, "Height above the sea that slopes level off towards")
    hilliness: float = figure(1.0, 0, 2, "How much the slope varies from place to place")
    shelf_cubes: float = figure(1.0, 0.1, 10, "Fall of the seabed for each cell offshore")


class Reliefs(Section):
    cellular: Relief = Relief.model_construct(
        beach_cells=0.5, slope_cubes=3.0, peak_cubes=12.0, hilliness=0.7, shelf_cubes=1.5
    )
    voronoi: Relief = Relief.model_construct(beach_cells=1.5, peak_cubes=36.0, shelf_cubes=0.8)
    clusters: Relief = Relief.model_construct(
        roughness_cells=1.5, beach_cells=0.7, slope_cubes=2.0, peak_cubes=22.0, shelf_cubes=1.6
    )
    chart: Relief = Relief.model_construct(roughness_cells=1.3, beach_cells=1.8, slope_cubes=1.8, peak_cubes=36.0)


class Cellular(Section):
    tile_cells: float = figure(3.0, 2, 16, "Width of one of the automaton's tiles")
    water_share: float = figure(0.45, 0, 1, "Chance that a tile starts as water")
    min_passes: int = figure(6, 0, 30, "Fewest smoothing passes of a level")
    max_passes: int = figure(10, 0, 30, "Most smoothing passes of a level")
    threshold: int = figure(4, 1, 8, "A tile becomes water if more of its eight neighbours are, and land if fewer")
    erosion_passes: int = figure(2, 0, 8, "Further passes that each wear the coast back by a tile")


class Region(Section):
    """A kind of Voronoi cell. There is land where `level` and the two noises add up to more than zero."""

    weight: float = figure(1.0, 0, 100, "How often an inner cell is of this kind")
    level: float = figure(0.0, -2, 2, "Above zero the cell is mostly land, and below it mostly sea")
    broad_noise: float = figure(1.0, 0, 4, "Amplitude of noise as long as a cell is wide")
    fine_noise: float = figure(0.3, 0, 4, "Amplitude of noise two fifths as long")
    steepness: float = figure(1.0, 0, 4, "Multiplies the slope of its land")


class Regions(Section):
    sea: Region = Region.model_construct(weight=2.0, level=-0.6, broad_noise=0.5, fine_noise=0.2)
    skerries: Region = Region.model_construct(
        weight=2.0, level=-0.2, broad_noise=0.2, fine_noise=1.6, steepness=1.2
    )
    lowland: Region = Region.model_construct(weight=1.5, level=0.4, broad_noise=1.0, fine_noise=0.3, steepness=0.4)
    highland: Region = Region.model_construct(weight=2.5, level=0.8, broad_noise=0.7, fine_noise=0.2, steepness=1.6)


class Voronoi(Section):
    region_cells: float = figure(34.0, 20, 256, "Mean width of a Voronoi cell; a map has at least five across")
    relaxations: int = figure(2, 0, 10, "Rounds of Lloyd's relaxation")
    blend_passes: int = figure(2, 0, 10, "Smoothing passes that blend the cells' settings at their seams")
    strait_share: float = figure(0.65, 0, 1, "Chance that a strait runs along a seam")
    strait_cells: float = figure(11.0, 4, 30, "Width of a strait")


class Clusters(Section):
    coverage: float = figure(
        0.4, 0.05, 0.95, "Share of the mainland that is dug out before clusters stop being added"
    )
    min_width_cells: float = figure(8.5, 5, 40, "Width of the narrowest pool of a cluster")
    max_width_cells: float = figure(12.0, 5, 40, "Width of the widest")
    length_cells: float = figure(70.0, 0, 400, "Farthest that a cluster runs on, away from the water that it joins")
    winding_rad: float = figure(0.55, 0, 1, "Most that a cluster's bend changes from one pool to the next")
    basin_share: float = figure(0.12, 0, 1, "Share of clusters that have a basin; the first always does")
    basin_cells: float = figure(36.0, 5, 100, "Width of a basin")


class Generator(IntEnum):
    PERLIN = 0
    CELLULAR = 1
    VORONOI = 2
    CLUSTERS = 3


GENERATORS = tuple(generator.name.lower() for generator in Generator)


def _choice(given: Any) -> list[str] | HandMade:
    if isinstance(given, dict | HandMade):
        return HandMade.model_validate(given if isinstance(given, dict) else vars(given))
    names = [given] if isinstance(given, str) else given
    if not isinstance(names, list | tuple | set | frozenset) or not names:
        raise ValueError(f"must be a generator, a list of generators or a chart file, not {given!r:.80}")
    for name in names:
        if not isinstance(name, str) or name.lower() not in GENERATORS:
            raise ValueError(f"{unknown('generator', name, GENERATORS)} A chart cannot be part of a list.")
    return [generator for generator in GENERATORS if generator in map(str.lower, names)]


Choice = Annotated[list[str] | HandMade, BeforeValidator(_choice)]
