import numba
import numpy as np
import pytest

from terrarium.native import maths
from terrarium.native.compiler import OPTIONS
from terrarium.native.lanes import lane, spread
from terrarium.sim.core import rng as chance


@numba.njit(**OPTIONS)
def tabulate(x, out):
    for i in range(len(x)):
        out[0, i] = lane(maths.tanh(spread(x[i])), 0)
        out[1, i] = lane(maths.sine(spread(x[i])), 1)
        out[2, i] = lane(maths.cosine(spread(x[i])), 2)
        out[3, i] = maths.log(x[i] * x[i] + 1e-300)
        out[4, i] = maths.wrap(x[i] * 1e-9, 800.0)
        out[5, i] = chance.uniform(np.uint64(7), i)
        out[6, i] = chance.normal(np.uint64(7), i)


X = np.linspace(-20, 20, 200_001)


@pytest.fixture(scope="module")
def table():
    out = np.zeros((7, len(X)))
    tabulate(X, out)
    return out


def test_functions_match_libm(table):
    assert abs(table[0] - np.tanh(X)).max() < 1e-5
    assert abs(table[0]).max() <= 1
    assert abs(table[1:3] - [np.sin(X), np.cos(X)]).max() < 5e-6
    assert table[3] == pytest.approx(np.log(X * X + 1e-300), rel=1e-8)


def test_a_hair_below_zero_never_wraps_onto_the_far_edge(table):
    assert 0 <= table[4].min() <= table[4].max() < 800


def test_draws_have_their_distributions(table):
    uniform, normal = table[5:]
    assert 0 < uniform.min() < uniform.max() < 1
    assert np.quantile(uniform, [0.1, 0.5, 0.9]) == pytest.approx([0.1, 0.5, 0.9], abs=0.005)
    assert np.quantile(normal, [0.02275, 0.5, 0.84134, 0.99865]) == pytest.approx([-2, 0, 1, 3], abs=0.05)
    assert abs(np.corrcoef(uniform[1:], uniform[:-1])[0, 1]) < 0.01


def test_exp_matches_libm_and_is_exactly_one_at_zero():
    @numba.njit
    def ours(x):
        return maths.exp(x)

    assert ours(0.0) == 1
    assert [ours(x) for x in np.linspace(-20, 20, 81)] == pytest.approx(np.exp(np.linspace(-20, 20, 81)), rel=1e-7)
