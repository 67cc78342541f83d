"""The properties of 2D blends."""

import numpy as np
import pytest

from cinder.anim import AnimatorGraph, Blend1D, Blend2D, Leaf, Parameter, State
from tests.anim.rigs import RIG, palette

RANDOM = np.random.default_rng(5)
LAYOUTS = {
    "one": [(1, 2)],
    "cross": [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)],
    "collinear": [(-2, -1), (0, 0), (1, 0.5), (4, 2)],
    "coincident": [(1, 1), (1, 1), (0, -2), (1, 1)],
    "all coincident": [(0, 0)] * 3,
    **{f"random {count}": RANDOM.uniform(-3, 3, (count, 2)).round(1).tolist() for count in (2, 3, 7, 20)},
}


def planar(animation, children):
    state = State("s", Blend2D("x", "y", children))
    return animation.add(RIG, AnimatorGraph(parameters=(Parameter("x"), Parameter("y")), states=(state,)))


def weigher(animation, points):
    animator = planar(animation, tuple(Leaf("walk", point=point) for point in points))

    def weights(x, y):
        animator.set("x", x)
        animator.set("y", y)
        found = animator.status.node_weights
        return np.array([found["s", (index,)] for index in range(len(points))])

    return weights


@pytest.mark.parametrize("points", LAYOUTS.values(), ids=LAYOUTS)
def test_weights_are_exact_at_the_points_and_continuous_and_sum_to_one(animation, points):
    weights = weigher(animation, points)
    for point in points:
        here = np.array([each == point for each in points])
        assert weights(*point) == pytest.approx(here / here.sum(), abs=1e-7)
    for x, y in [*np.random.default_rng(0).uniform(-5, 5, (60, 2)), (9e5, -9e5)]:
        assert weights(x, y).min() >= 0
        assert weights(x, y).sum() == pytest.approx(1, abs=1e-5)
        assert weights(x + 1e-4, y - 1e-4) == pytest.approx(weights(x, y), abs=5e-3)


def test_bands_worked_out_by_hand(animation):
    assert weigher(animation, [(0, 0), (1, 0), (4, 0)])(2, 7) == pytest.approx((0, 2 / 3, 1 / 3))
    # The bands are 1/2, 1/2 and 1/4.
    assert weigher(animation, [(0, 0), (1, 0), (0, 1)])(0.5, 0.25) == pytest.approx((0.4, 0.4, 0.2))


def test_a_line_nests_in_a_plane(animation):
    line = Blend1D("x", (Leaf("walk"), Leaf("run", threshold=2)), point=(0, 2))
    animator = planar(animation, (Leaf("idle"), line))
    animator.set("x", 1)
    animator.set("y", 0.5)
    assert palette(animation, animator)[0, 3] == pytest.approx(0.25 * (10 + 30) / 2)
