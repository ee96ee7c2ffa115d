"""The search: CMA-ES on training levels, and then a choice among its last means on validation levels."""

import itertools
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from navalrogue.ai import Tree, load_tree
from navalrogue.config import Config
from navalrogue.errors import NavalRogueError, require, whole_number
from navalrogue.files import write_atomically
from navalrogue_agents.agents import agent_name
from navalrogue_agents.conditions import Conditions, load_conditions
from navalrogue_agents.evaluation import MAX_EPISODES, MAX_SEED, list_fixtures, play
from navalrogue_agents.jobs import Runner, open_runner
from navalrogue_agents.results import Evaluation
from navalrogue_agents.tuning.candidates import Candidates, Values
from navalrogue_agents.tuning.knobs import Choice, Knob, choose_knobs, find_knobs
from navalrogue_agents.tuning.source import Source
from navalrogue_envs.levels import SPLITS
from navalrogue_envs.rewards import Reward
from navalrogue_envs.scenarios import find_scenario

_FIRST_SPREAD = 0.2  # of each port's range
_FINALISTS = 5
_VALIDATION_FACTOR = 8  # a finalist plays this many times a candidate's episodes


class Tuning(NamedTuple):
    path: Path
    summary: dict[str, Any]  # in plain values, as `navalrogue tune --json` prints it


class _Trials:
    def __init__(self, run: Runner, env: str, conditions: Conditions, keywords: dict[str, Any]) -> None:
        self._run, self._scenario, self._conditions, self._keywords = run, find_scenario(env), conditions, keywords
        self.episodes = self.steps = 0

    def play(self, trees: Iterable[Tree], levels: str | range, episodes: int) -> Iterator[Evaluation]:
        """All on the same episodes."""
        fixtures = list_fixtures(self._scenario, levels, episodes, self._keywords["seed"])
        shared = self._scenario.name, self._conditions, fixtures
        for result in self._run(partial(play, tree, *shared, levels=levels, **self._keywords) for tree in trees):
            self.episodes, self.steps = self.episodes + episodes, self.steps + int(result.totals()["steps"].sum())
            yield result

    def that_matter(self, candidates: Candidates, episodes: int) -> list[Knob]:
        """A port that changes nothing here would only drift, and might spoil the tree elsewhere."""
        results = self.play(itertools.chain(*candidates.ends.values()), SPLITS["train"][:episodes], episodes)
        ends = zip(candidates.ends, results, results, strict=True)
        return [knob for knob, low, high in ends if not np.array_equal(low.summaries, high.summaries)]


def _reward(result: Evaluation) -> float:
    return float(result.totals()["reward"].mean())


def _training_levels(seed: int, count: int) -> Iterator[range]:
    generator, train = np.random.default_rng(seed), SPLITS["train"]
    while True:
        yield train[generator.integers(len(train) - count) :][:count]


def _evolve(
    trials: _Trials, candidates: Candidates, knobs: Sequence[Knob], episodes: int, population: int | None, seed: int
) -> Iterator[tuple[Values, float]]:
    """The new centre and the mean reward of each generation, whose candidates all play the same episodes."""
    start = np.clip([(knob.value - knob.low) / (knob.high - knob.low) for knob in knobs], 0, 1)
    start = np.append(start, 0.5) if len(knobs) == 1 else start  # the library needs two dimensions
    optimiser = require("cmaes", "tune").CMA(
        start, _FIRST_SPREAD, bounds=np.tile([0.0, 1.0], (len(start), 1)), seed=seed, population_size=population
    )

    def values_at(point: Any) -> Values:
        return {knob: knob.at(float(share)) for knob, share in zip(knobs, point, strict=False)}

    for levels in _training_levels(seed, episodes):
        points = [optimiser.ask() for _ in range(optimiser.population_size)]
        trees = (candidates.patched(values_at(point)) for point in points)
        rewards = list(map(_reward, trials.play(trees, levels, episodes)))
        optimiser.tell([(point, -reward) for point, reward in zip(points, rewards, strict=True)])
        yield values_at(np.clip(optimiser.mean, 0, 1)), float(np.mean(rewards))


def _keeps_its_includes(tree: Tree, source: Source, path: Path) -> bool:
    """Whether a copy of the tree's file at `path` would include the same files. It also tries the folder."""
    with tempfile.TemporaryDirectory() as unique:
        probe = path.with_name(f".{Path(unique).name}.xml")
    write_atomically(probe, source.write([], merged=False))
    try:
        return load_tree(probe).files[1:] == tree.files[1:] and all(
            path.name != file.name for file in tree.files[1:]
        )
    except NavalRogueError:
        return False
    finally:
        probe.unlink()


def _free_names(path: Path) -> Iterator[Path]:
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return (name for name in itertools.chain([path], numbered) if not os.path.lexists(name))


def _destination(out: str | os.PathLike[str] | None, tree: Tree) -> Path:
    if out is None:
        return next(_free_names(Path(f"{tree.name}-tuned.xml")))
    if Path(out).suffix.lower() != ".xml":
        raise NavalRogueError(f"the new tree's file must end in .xml, not {out}")
    if os.path.lexists(out):
        raise NavalRogueError(f"{out} exists, and tuning never overwrites a file: choose another name")
    return Path(out)


def tune(
    tree: Any,
    env: str = "Duel",
    *,
    reward: Reward = "shaped",
    opponent: Any = "corsair",
    ally: Any = None,
    config: Config = None,
    ports: Choice = None,
    out: str | os.PathLike[str] | None = None,
    generations: int = 30,
    population: int | None = None,
    episodes: int = 100,
    seed: int = 0,
    threads: int = 1,
    ray: str | None = None,
    on_progress: Callable[[float, str], None] | None = None,
    **keywords: Any,
) -> Tuning:
    """Maximise an episode's undiscounted reward. `ray` is the address of a cluster to play on.

    Other keywords go to the environment.
    """
    require("cmaes", "tune")
    tree, seed, show = load_tree(tree), whole_number("seed", seed, 0, MAX_SEED), on_progress or (lambda *_: None)
    generations = whole_number("generations", generations, 1, 100_000)
    episodes = whole_number("episodes", episodes, 1, MAX_EPISODES // _VALIDATION_FACTOR)
    population = None if population is None else whole_number("population", population, 4, 10_000)
    for fixed in {"levels", "shaping_gamma"} & set(keywords):
        raise NavalRogueError(f"tune takes no {fixed}: it sums the rewards of training, then validation, levels")
    source, path = Source(tree), _destination(out, tree)
    chosen, portable = choose_knobs(find_knobs(source), ports), _keeps_its_includes(tree, source, path)
    conditions = load_conditions(find_scenario(env).name, config, opponent, ally)
    keywords |= {"reward": reward, "shaping_gamma": 1.0, "seed": seed, "threads": threads}
    with tempfile.TemporaryDirectory() as folder, open_runner(ray, threads) as run:
        trials = _Trials(run, env, conditions, keywords)
        candidates = Candidates(source, chosen, Path(folder) / "trial.xml")
        show(0, "finding the ports that matter")
        knobs = trials.that_matter(candidates, episodes)
        if not knobs:
            raise NavalRogueError(f"none of the chosen ports changes how the tree plays in {env}")
        history: list[tuple[Values, float]] = []
        search = _evolve(trials, candidates, knobs, episodes, population, seed)
        for values, mean in itertools.islice(search, generations):
            if not history:
                candidates.written(values)  # a port that takes no such number says so now, and not at the end
            history.append((values, mean))
            show(len(history) / generations, f"generation {len(history)}, reward {mean:.3f}")
        finalists = [{}, *(values for values, _ in history[:: -max(1, generations // 10)][:_FINALISTS])]
        results = list(trials.play(map(candidates.written, finalists), "validation", _VALIDATION_FACTOR * episodes))
    best = int(np.argmax(list(map(_reward, results))))
    before, after, values = results[0], results[best], finalists[best]
    priced = (
        ",".join(f"{k}={v:g}" for k, v in reward.items()) if isinstance(reward, Mapping) else agent_name(reward)
    )
    remark = (
        f"Tuned from {tree.name} for the reward {priced} in {after.env} against {after.opponent}: "
        f"{trials.episodes:,} episodes, seed {seed}, navalrogue {after.version}, rules {after.rules_hash}."
    )
    merged = not portable or any(knob.path != source.main for knob in values)
    path = next(_free_names(path))  # in case the name was taken meanwhile
    write_atomically(path, source.write([knob.edit(values[knob]) for knob in values], merged, remark))
    summary = {name: getattr(after, name) for name in ("env", "opponent", "seed", "version", "rules_hash")}
    summary |= {"tree": tree.name, "path": str(path), "reward": priced, "improved": best > 0}
    summary |= {"episodes": trials.episodes, "steps": trials.steps, "curve": [mean for _, mean in history]}
    summary["ports"] = {
        knob.name: {"before": knob.value, "after": values.get(knob, knob.value), "range": [knob.low, knob.high]}
        for knob in knobs
    }
    summary["without_effect"] = [knob.name for knob in chosen if knob not in knobs]
    summary["validation"] = {
        name: {key: result.summary[key] for key in ("episodes", "mean_reward", "win_rate", "win_rate_ci")}
        for name, result in (("before", before), ("after", after))
    }
    return Tuning(path, summary)
