"""The settings of the chart."""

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
