"""The colours and type styles of every screen. Sizes are in units of a 1280 by 720 window."""

from typing import NamedTuple

from font_caladea import font_files as serif
from font_source_sans_pro import font_files_ttf as sans

from navalrogue.render import BIOME_COLOURS
from navalrogue.state import Outcome

Colour = tuple[int, ...]

INK = (9, 22, 38)
CREAM = (248, 240, 221)
MUTED = (170, 187, 200)
FAINT = (108, 127, 145)
BRASS = (236, 193, 108)
RED = (240, 98, 80)
DIM_RED = (176, 112, 106)
GREEN = (118, 214, 146)
SKY = (126, 200, 244)
AMBER = (250, 164, 84)
VIOLET = (206, 164, 250)
BEACON_COLOURS = tuple(tuple(int(colour).to_bytes(3)) for colour in BIOME_COLOURS)  # by Biome

GLASS = (*INK, 200)  # over the sea
SLATE = (13, 30, 50, 246)  # under a menu
TILE = (255, 255, 255, 16)
LIT_TILE = (*BRASS, 46)
EDGE = (255, 255, 255, 40)
BRASS_EDGE = (*BRASS, 130)
TROUGH = (2, 9, 18, 170)
CLEAR = (0, 0, 0, 0)

OUTCOMES = {
    Outcome.VICTORY: ("Victory", BRASS),
    Outcome.SUNK: ("Sunk", RED),
    Outcome.DRAW: ("Both sunk", RED),
    Outcome.TIMEOUT: ("Out of time", MUTED),
}


class Style(NamedTuple):
    file: str
    size: float
    tracking: float = 0.0  # extra room between letters, which are then capitals


LOGO = Style(serif["CaladeaBold"], 57, 2)
BANNER = Style(serif["CaladeaBold"], 54, 5)
TITLE = Style(serif["CaladeaBold"], 36)
HEADING = Style(serif["CaladeaBold"], 24)
PROSE = Style(serif["CaladeaItalic"], 20)
BUTTON = Style(sans["SourceSansProSemibold"], 20)
FIGURE = Style(sans["SourceSansProBold"], 22)
NUMBER = Style(sans["SourceSansProBlack"], 30)
BODY = Style(sans["SourceSansPro"], 17)
STRONG = Style(sans["SourceSansProSemibold"], 17)
SMALL = Style(sans["SourceSansPro"], 14)
SMALL_STRONG = Style(sans["SourceSansProSemibold"], 14)
TINY = Style(sans["SourceSansProSemibold"], 12)
CAPTION = Style(sans["SourceSansProBold"], 12, 1.4)


def clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}"


def distance(metres: float) -> str:
    return f"{metres / 1000:.1f} km" if metres >= 995 else f"{round(metres, -1):.0f} m"
