from collections import Counter

from terrarium.sim.core.thread_tuner import ThreadTuner


def time_spent(tuner, cost_by_threads, seconds=20):
    """The share of a made-up stretch of work that the governor spends on each thread count."""
    spent = Counter()
    for _ in range(seconds * 100):
        threads = tuner.choose()
        tuner.report(0.01, 1000 / cost_by_threads[threads])
        spent[threads] += 1 / (seconds * 100)
    return spent


def test_it_finds_the_fastest_count():
    assert time_spent(ThreadTuner([1, 2, 4, 8]), {1: 1, 2: 0.6, 4: 0.4, 8: 0.5})[4] > 0.93


def test_it_stays_on_one_thread_when_a_second_gains_little():
    assert time_spent(ThreadTuner([1, 2]), {1: 1, 2: 0.97})[1] > 0.95


def test_it_backs_off_when_the_other_core_is_taken_and_returns_when_it_is_free():
    tuner = ThreadTuner([1, 2])
    assert time_spent(tuner, {1: 1, 2: 0.6})[2] > 0.95
    assert time_spent(tuner, {1: 1, 2: 1.5}, seconds=2)[1] > 0.85
    assert time_spent(tuner, {1: 1, 2: 0.6})[2] > 0.9
