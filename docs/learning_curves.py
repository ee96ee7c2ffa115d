"""Trains on Duel with three seeds in each of three ways, and draws the figure of docs/results.md.

python docs/learning_curves.py
"""

from pathlib import Path

import numpy as np

from navalrogue_agents import evaluate, train
from navalrogue_agents.plots import Series, line_plot, percent
from navalrogue_envs.policies import load_policy

STEPS, SEEDS = 1_500_000, (0, 1, 2)
WAYS = {
    "shaped": {"reward": "shaped"},
    "sparse": {"reward": "sparse"},
    "step count only": {"reward": "shaped", "recipe": {"features": ["own.time_left"]}},
}

curves = []
for name, keywords in WAYS.items():
    runs = [train("Duel", steps=STEPS, seed=seed, **keywords) for seed in SEEDS]
    policies = [[load_policy(path) for path in sorted(run.glob("checkpoints/*"))] for run in runs]
    wins = np.array([[evaluate(policy, "Duel", 100).win_rate for policy in seed] for seed in policies])
    steps = [policy.description.steps for policy in policies[0]]
    curves.append(Series(name, steps, wins.mean(axis=0), wins.min(axis=0), wins.max(axis=0)))
    print(name, *(f"{evaluate(run, 'Duel', 2000).win_rate:.1%}" for run in runs), flush=True)

title = "Duels won against corsair: the mean of three seeds, and their range"
figure = line_plot(curves, title, "training steps", y_format=percent, y_range=(0, 1))
(Path(__file__).parent / "images" / "learning-curves.svg").write_text(figure, "utf-8")
