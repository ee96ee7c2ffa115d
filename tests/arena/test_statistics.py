"""The estimates, against answers worked out by hand or by scipy."""

from xml.etree import ElementTree

import numpy as np
import pytest
import scipy.stats

from navalrogue_agents import statistics
from navalrogue_agents.plots import Series, line_plot
from navalrogue_agents.style import ratio_estimate


def test_odds_of_ten_to_one_are_four_hundred_points():
    """With the drawn game that each pair is given, 99.5 points to 9.5 are 100 to 10."""
    assert statistics.bradley_terry(np.array([[0, 99.5], [9.5, 0]])) == pytest.approx([1200, 800])


def test_ratings_recover_the_strengths_behind_the_games():
    true = np.array([1500.0, 1100, 900, 500])
    points = 1e7 / (1 + 10 ** ((true[None] - true[:, None]) / 400))
    assert statistics.bradley_terry(points) == pytest.approx(true, abs=0.1)


def test_a_ladder_of_clean_sweeps_has_finite_ratings_in_order():
    ratings = statistics.bradley_terry(np.triu(np.full((12, 12), 1e6), 1))
    assert np.isfinite(ratings).all() and (np.diff(ratings) < 0).all()


def test_games_on_one_level_are_resampled_together():
    won, levels = np.random.default_rng(0).random((400, 1)).round(), np.arange(400)
    once = statistics.resample_means(won, levels, 0)
    assert once[1:].std() == pytest.approx(0.5 / 20, rel=0.1)
    assert statistics.resample_means(np.tile(won, (4, 1)), np.tile(levels, 4), 0) == pytest.approx(once)


@pytest.mark.parametrize("count", [2, 3, 4, 5, 8, 11])
def test_the_interquartile_mean_is_the_quarter_trimmed_mean(count):
    runs = np.random.default_rng(count).exponential(size=count)
    assert statistics.interquartile_mean(runs) == pytest.approx(scipy.stats.trim_mean(runs, 0.25))


def test_runs_that_differ_widen_the_interval_even_if_levels_do_not():
    found = statistics.estimate("iqm", statistics.resample_runs(np.tile([0.0, 4, 6, 100], (1001, 1)), 0))
    assert found["iqm"] == 5 and found["iqm_ci"][0] < 4 and found["iqm_ci"][1] > 6


def test_a_style_interval_holds_the_truth_nineteen_times_in_twenty():
    random, levels, held = np.random.default_rng(0), np.arange(400) // 2, 0
    for _ in range(600):
        fired, skill = random.integers(6, 60, 400), random.uniform(0.2, 0.6, 200)[levels]
        low, high = ratio_estimate(random.binomial(fired, skill), fired, levels)[1]
        held += low <= 0.4 <= high
    assert 0.92 < held / 600 < 0.98


def test_a_line_plot_puts_its_points_in_place_and_its_labels_as_text():
    series = [
        Series("<a> & b", [0, 5e5, 1e6], [0, 0.5, 1], [0, 0.4, 1], [0, 0.6, 1]),
        Series("flat", [0, 1e6], [0, 0]),
    ]
    plot = ElementTree.fromstring(line_plot(series, "curves"))
    line = np.array([point.split(",") for point in plot.find("{*}polyline").get("points").split()], float)
    assert line[1] == pytest.approx(line[[0, 2]].mean(axis=0)) and line[2, 1] < line[0, 1]
    assert len(plot.findall("{*}polygon")) == 1
    assert {"<a> & b", "1M"} <= {text.text for text in plot.findall("{*}text")}
