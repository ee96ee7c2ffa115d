"""The chart's derived grids, worked out with scipy rather than with the engine."""

import numpy as np
from scipy import ndimage


def shore_squared(land):
    """Squared cells to the nearest land, up to 121."""
    far_shore = np.pad(np.pad(land, 11), 1, constant_values=True)  # scipy needs some land to measure from
    distances = ndimage.distance_transform_edt(~far_shore)[12:-12, 12:-12]
    return np.minimum(np.rint(distances**2), 121).astype(np.uint8)


def open_lanes(land, width):
    """For each block of `width` cells squared, whether it is in the largest body of blocks that are all sea."""
    end = len(land) // width * width
    rows = np.logical_or.reduce([land[offset:end:width, :end] for offset in range(width)])
    bodies, _ = ndimage.label(~np.logical_or.reduce([rows[:, offset::width] for offset in range(width)]))
    return bodies == 1 + np.bincount(bodies.ravel())[1:].argmax()
