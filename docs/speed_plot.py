"""Draws the figure of docs/performance.md from a run of the benchmark.

navalrogue bench steps --json --peer-python PATH | python docs/speed_plot.py
"""

import json
import sys
from pathlib import Path

from navalrogue_agents.plots import COLOURS, Interval, interval_plot

bars = [
    Interval(row["work"], row["value"], 0, row["value"], COLOURS[row["work"].startswith(("PufferLib", "CartPole"))])
    for row in json.load(sys.stdin)
    if row["unit"] == "steps/s"
]
figure = interval_plot(sorted(bars, key=lambda bar: -bar.value), "Steps a second on one core, all in one run")
(Path(__file__).parent / "images" / "speed.svg").write_text(figure, "utf-8")
