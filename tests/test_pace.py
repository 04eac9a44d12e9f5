import pytest

from terrarium.live.pace import Pace, Speed, Step


def ticks_in(pace, seconds, start=0.0):
    """Run a made-up clock in uneven steps."""
    ran, now = 0, start
    while now < start + seconds:
        now += 0.003 + 0.004 * (ran % 3)
        due = int(pace.due(now))
        pace.ran(due, now)
        ran += due
    return ran


@pytest.mark.parametrize("speed", [0.1, 1, 40])
def test_speed_times_sixty_ticks_a_second(speed):
    pace = Pace()
    Speed(speed=speed).apply(pace)
    assert ticks_in(pace, 100) == pytest.approx(6000 * speed, rel=0.002)
    assert pace.measured_rate() == pytest.approx(60 * speed, abs=1)


def test_a_long_stall_is_not_made_up():
    pace = Pace()
    ticks_in(pace, 1)
    assert pace.due(1000) <= 16


def test_a_step_pauses_and_runs_exactly_its_ticks():
    pace = Pace()
    Step(ticks=3).apply(pace)
    assert (pace.paused, ticks_in(pace, 5)) == (True, 3)


def test_choosing_a_speed_overrules_slow_motion_and_the_opening():
    pace = Pace()
    pace.opening = 5
    assert pace.wanted_rate == 300
    pace.lingering = True
    assert pace.wanted_rate == 12
    Speed(speed=2).apply(pace)
    assert pace.wanted_rate == 120
