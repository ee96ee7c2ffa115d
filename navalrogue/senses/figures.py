"""The kinds of number that an outlook is made of."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np


@dataclass(frozen=True)
class Upto:
    """A figure from zero up. An observation divides it by `scale`, and clips it at 1."""

    scale: float
    meaning: str
    low = 0.0
    dtype = np.dtype(np.float32)


class Signed(Upto):
    low = -1.0


class Bearing:
    known: Annotated[float, Upto(1, "1 if there is one (0.5 if only rumoured); otherwise the rest is zero")]
    ahead: Annotated[float, Signed(1, "Cosine of its bearing from the bow")]
    port: Annotated[float, Signed(1, "Sine of its bearing, positive to port")]


class Near(Bearing):
    distance_m: Annotated[float, Upto(500, "Straight distance")]


class Far(Bearing):
    distance_m: Annotated[float, Upto(3500, "Distance: along the sea route for ports and the boss")]
