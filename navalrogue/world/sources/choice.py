"""Raises a level's terrain from the source that its settings and its number choose."""

from navalrogue.kernels.bits import count, nth_member
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.random import draw_word, mix
from navalrogue.settings.terrain import Generator, Relief
from navalrogue.state import Chart, World
from navalrogue.world.sources.cellular import cellular_tiles, sketch_cellular
from navalrogue.world.sources.clusters import cluster_tiles, sketch_clusters
from navalrogue.world.sources.relief import sculpt
from navalrogue.world.sources.sketch import Sketch, lay_out
from navalrogue.world.sources.voronoi import sketch_voronoi, voronoi_tiles
from navalrogue.world.terrain import CHUNK_ROWS, TABLE_ROWS
from navalrogue.world.tiles import Bytes
from navalrogue.world.workshop import Workshop


@kernel
def generator_of(world: World) -> int:
    """It takes no draw from the level's stream, so the list has no other effect on a level."""
    generators = world.rules.source.generators
    if not generators:
        return Generator.PERLIN.value
    return nth_member(generators, mix(mix(world.level) + 1) % count(generators))


@kernel
def raise_sketch(
    world: World, chart: Chart, workshop: Workshop, heights: Bytes, sketch: Sketch, relief: Relief
) -> None:
    size, rows = len(heights), CHUNK_ROWS + TABLE_ROWS
    floats, space = workshop.floats[: rows * size].reshape((rows, size)), workshop.bytes[size * size :]
    seed, water = draw_word(world.layout), world.rules.terrain.water_height_cubes
    sculpt(heights, sketch, chart, space, floats, seed, relief, water)


@kernel
def _take_from_shelf(workshop: Workshop, heights: Bytes, key: int) -> None:
    for place in range(len(workshop.shelf)):
        if workshop.shelf[place, 0] == key:
            target, source = heights.reshape(heights.size), workshop.shelved[workshop.shelf[place, 1] :]
            for cell in range(len(target)):
                target[cell] = source[cell]


@expedition_kernel
def raise_other_terrain(world: World, chart: Chart, workshop: Workshop, heights: Bytes) -> bool:
    """False, with nothing done, if the level is one of Perlin noise."""
    source, generator, size = world.rules.source, generator_of(world), len(heights)
    bytes_, floats = workshop.sketch_bytes, workshop.sketch_floats
    if source.chart_key:
        _take_from_shelf(workshop, heights, source.chart_key)
    elif generator == Generator.CELLULAR:
        sketch = lay_out(bytes_, floats, cellular_tiles(size, source.cellular))
        sketch_cellular(sketch, world.layout, source.cellular)
        raise_sketch(world, chart, workshop, heights, sketch, source.relief.cellular)
    elif generator == Generator.VORONOI:
        sketch = lay_out(bytes_, floats, voronoi_tiles(size, source.voronoi))
        sketch_voronoi(sketch, world.layout, source.voronoi, source.regions, size)
        raise_sketch(world, chart, workshop, heights, sketch, source.relief.voronoi)
    elif generator == Generator.CLUSTERS:
        sketch = lay_out(bytes_, floats, cluster_tiles(size))
        sketch_clusters(sketch, world.layout, source.clusters, size)
        raise_sketch(world, chart, workshop, heights, sketch, source.relief.clusters)
    else:
        return False
    return True
