"""What makes a step quick must not change it: threads that share it out, ticks played together, and caches."""

import gymnasium
import numpy as np
import pytest

from scenes import CENTRE, Scene


def play(envs, steps, before_step=lambda: None):
    """Every observation, reward and flag, under actions that depend on nothing but the step."""
    seen, chance = [envs.reset(seed=3)[0]], np.random.default_rng(3)
    for _ in range(steps):
        before_step()
        seen += envs.step(chance.integers(envs.action_space.high + 1))[:4]
    return [part.tobytes() for part in seen]


@pytest.mark.parametrize("threads", [2, 5])
@pytest.mark.parametrize(("name", "opponent"), [("Duel", "duelist"), ("Campaign", "admiral")])
def test_threads_that_take_each_others_worlds_play_as_one_does(name, opponent, threads):
    keywords = {"opponent": opponent, "config": {"run": {"time_limit_s": 7}}}
    one, many = (gymnasium.make_vec(f"NavalRogue/{name}-v0", 101, threads=n, **keywords) for n in (1, threads))
    assert play(one, 200) == play(many, 200)


@pytest.mark.parametrize("name", ["Skirmish", "Voyage", "Expedition"])
def test_a_step_of_four_ticks_ends_where_four_steps_of_one_do(name):
    slow, fast = (
        gymnasium.make_vec(f"NavalRogue/{name}-v0", 12, captain="admiral", frame_skip=ticks) for ticks in (1, 4)
    )
    slow.reset(seed=1), fast.reset(seed=1)
    idle, playing, compared = slow.action_space.low, np.ones(12, bool), 0
    for _ in range(900):
        for _ in range(4):
            expected = slow.step(idle)[0]
        observations, _, terminated, truncated, _ = fast.step(idle)
        playing &= ~(terminated | truncated)
        assert (observations[playing] == expected[playing]).all()
        compared += playing.sum()
    assert compared > 1500


@pytest.mark.parametrize("name", ["Voyage", "Expedition"])
@pytest.mark.parametrize("captain", [None, "admiral"])
def test_blanking_every_cache_at_every_step_changes_nothing(name, captain):
    kept, blanked = (gymnasium.make_vec(f"NavalRogue/{name}-v0", 8, captain=captain) for _ in range(2))
    batch = blanked.simulation.batch

    def blank():
        ships, balls = batch.worlds["ships"], batch.worlds["balls"]
        ships["memo"], ships["sea_room_m"] = np.zeros((), ships["memo"].dtype), 0
        balls["free_ticks"] = balls["clear_ticks"] = batch.fields["extent"] = 0
        batch.worlds["plot"] = np.zeros((), batch.worlds["plot"].dtype)

    assert play(kept, 1000) == play(blanked, 1000, blank)


def test_a_power_up_acts_from_the_tick_after_its_crate_however_long_the_step():
    def heading(frame_skip):
        config = {"surprises": {"power_up": 1, "power_ups": ["second_wind"]}}
        scene = Scene(config=config, frame_skip=frame_skip).order(0, rudder=1)
        scene.world.crates[1].position_m, scene.world.floating = CENTRE + scene.settings.loot.pickup_m + 0.7, 0b10
        assert scene.run(4 // frame_skip).player.tally.crates == 1
        return scene.player.heading, scene.player.position_m

    assert heading(4) == heading(1)
