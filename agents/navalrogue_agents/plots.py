"""Plots as SVG text, which stands alone as a file or goes inline in a page. Labels always stay text."""

import html
import itertools
import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

COLOURS = ("#1d6fb8", "#e0682b", "#2a9d75", "#b5449c", "#c49a12", "#6a5acd", "#d13b4b", "#5b6b79")
INK, FAINT_INK, GRID = "#1c2b39", "#667787", "#e3e8ed"

_CHARACTER_PX = 7  # a generous mean width, at the plots' 12 px
_LONGEST_LABEL = 28
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Format = Callable[[float], str]


class Series(NamedTuple):
    """A line, with a band from `low` to `high` if they are given."""

    label: str
    x: ArrayLike
    y: ArrayLike
    low: ArrayLike | None = None
    high: ArrayLike | None = None
    dashed: bool = False


class Interval(NamedTuple):
    label: str
    value: float
    low: float
    high: float
    colour: str = COLOURS[0]


def escape(text: object) -> str:
    return html.escape(_NOT_XML.sub("\ufffd", str(text)))


def element(tag: str, *children: str, **attributes: Any) -> str:
    """`children` are markup, and attributes' values are text. In a name, `stroke_width` is `stroke-width`."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escape(round(value, 2) if isinstance(value, float) else value)}"'
        for name, value in attributes.items()
    )
    return f"<{tag}{written}>{''.join(children)}</{tag}>"


def svg(width: float, height: float, title: str, *children: str) -> str:
    frame = {"viewBox": f"0 0 {width:g} {height:g}", "width": width, "height": height, "role": "img"}
    font = {"font_family": "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif", "font_size": 12, "fill": INK}
    paper = element("rect", width=width, height=height, fill="#fff")
    return element(
        "svg",
        element("title", escape(title)),
        paper,
        *children,
        xmlns="http://www.w3.org/2000/svg",
        **frame,
        **font,
    )


def label(x: float, y: float, text: str, anchor: str = "start", **attributes: Any) -> str:
    return element("text", escape(text), x=x, y=y, text_anchor=anchor, **attributes)


def points(x: Iterable[float], y: Iterable[float]) -> str:
    return " ".join(f"{east:.1f},{down:.1f}" for east, down in zip(x, y, strict=True))


def compact(number: float) -> str:
    """1,500,000 as `1.5M`."""
    size, suffix = (1e6, "M") if abs(number) >= 1e6 else (1e3, "k") if abs(number) >= 1e4 else (1, "")
    return f"{number / size:zg}{suffix}"


def percent(share: float) -> str:
    return f"{100 * share:zg}%"


def _shortened(text: str) -> str:
    """Paths differ at their ends."""
    return text if len(text) <= _LONGEST_LABEL else f"…{text[1 - _LONGEST_LABEL :]}"


class _Axis:
    """Covers `values` with round ticks, from the pixel `start` to the pixel `end`."""

    def __init__(self, values: ArrayLike, start: float, end: float, ticks: int) -> None:
        low, high = float(np.min(values)), float(np.max(values))
        rough = (high - low or abs(high) or 1) / ticks
        step = next(s for m in (1, 2, 2.5, 5, 10) if (s := m * 10 ** math.floor(math.log10(rough))) >= rough)
        first = math.floor(low / step + 1e-9)
        self.ticks = [step * n for n in range(first, max(first + 1, math.ceil(high / step - 1e-9)) + 1)]
        self.start, self.end = start, end

    def __call__(self, value: Any) -> Any:
        return np.interp(value, (self.ticks[0], self.ticks[-1]), (self.start, self.end))


def _rule(x1: float, y1: float, x2: float, y2: float, stroke: str = GRID, **attributes: Any) -> str:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **attributes)


def line_plot(
    series: Sequence[Series],
    title: str,
    x_label: str = "",
    y_label: str = "",
    *,
    x_format: Format = compact,
    y_format: Format = compact,
    y_range: tuple[float, float] | None = None,
    width: int = 760,
    height: int = 380,
) -> str:
    """Several lines with their bands, and a legend on the right."""
    right, top, bottom = width - 52 - _CHARACTER_PX * max(len(_shortened(s.label)) for s in series), 40, height - 48
    heights = [np.ravel(part) for one in series for part in (one.y, one.low, one.high) if part is not None]
    across = _Axis(np.concatenate([np.ravel(one.x) for one in series]), 64, right, 6)
    up = _Axis(y_range or np.concatenate(heights), bottom, top, 5)
    parts = [
        label(64, 22, title, font_size=14, font_weight=600),
        label((64 + right) / 2, height - 10, x_label, "middle", fill=FAINT_INK),
        label(-(top + bottom) / 2, 16, y_label, "middle", fill=FAINT_INK, transform="rotate(-90)"),
        *(_rule(64, up(tick), right, up(tick)) for tick in up.ticks),
        *(label(56, up(tick) + 4, y_format(tick), "end", fill=FAINT_INK) for tick in up.ticks),
        *(label(across(tick), bottom + 18, x_format(tick), "middle", fill=FAINT_INK) for tick in across.ticks),
    ]
    for row, (one, colour) in enumerate(zip(series, itertools.cycle(COLOURS))):
        x, legend_y = across(one.x), top + 10 + 22 * row
        pen = {"stroke": colour, "stroke_width": 2, "stroke_dasharray": "6 4" if one.dashed else "none"}
        if one.low is not None and one.high is not None:
            outline = f"{points(x, up(one.low))} {points(x[::-1], up(one.high)[::-1])}"
            parts.append(element("polygon", points=outline, fill=colour, opacity=0.16))
        parts += [
            element("polyline", points=points(x, up(one.y)), fill="none", stroke_linejoin="round", **pen),
            element("line", x1=right + 14, y1=legend_y, x2=right + 36, y2=legend_y, **pen),
            label(right + 42, legend_y + 4, _shortened(one.label)),
        ]
    return svg(width, height, title, *parts)


def interval_plot(rows: Sequence[Interval], title: str, x_format: Format = compact, width: int = 760) -> str:
    """A dot and a bar for each row."""
    left, bottom = 20 + _CHARACTER_PX * max(len(_shortened(row.label)) for row in rows), 36 + 26 * len(rows)
    across = _Axis([(row.low, row.value, row.high) for row in rows], left, width - 24, max(2, (width - left) // 80))
    parts = [
        label(left, 18, title, font_size=13, font_weight=600),
        *(_rule(across(tick), 30, across(tick), bottom) for tick in across.ticks),
        *(label(across(tick), bottom + 16, x_format(tick), "middle", fill=FAINT_INK) for tick in across.ticks),
    ]
    for y, row in zip(itertools.count(46, 26), rows):
        parts += [
            label(left - 12, y + 4, _shortened(row.label), "end"),
            _rule(across(row.low), y, across(row.high), y, row.colour, stroke_width=9, opacity=0.35),
            element("circle", cx=across(row.value), cy=y, r=3.5, fill=row.colour),
        ]
    return svg(width, bottom + 24, title, *parts)
