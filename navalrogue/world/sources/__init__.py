"""The sources of terrain besides Perlin noise. Each sketches land on coarse tiles, and `relief` raises it."""
