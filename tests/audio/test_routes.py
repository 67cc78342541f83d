import itertools

import pytest

import cinder
from cinder.audio import Material, Route, RouteMap, Tier

WOOD, STONE = Material("wood_prop", family="wood"), Material("stone_ground", family="stone")
BY_TIER = {
    Tier.EXACT: Route(source="wood_prop", target="stone_ground", output="exact"),
    Tier.REVERSE: Route(source="stone_ground", target="wood_prop", symmetric=True, output="reverse"),
    Tier.TARGET_FAMILY: Route(target_family="stone", output="target_family"),
    Tier.SOURCE_FAMILY: Route(source_family="wood", output="source_family"),
    Tier.DEFAULT: Route(output="default"),
}


@pytest.mark.parametrize("first", range(5))
def test_the_first_tier_with_a_match_decides_in_any_order_of_routes(first):
    tier = list(BY_TIER)[first]
    for routes in itertools.permutations(list(BY_TIER.values())[first:]):
        found = RouteMap(routes).resolve(WOOD, STONE)
        assert (found.tier, found.output) == (tier, tier.value)


@pytest.mark.parametrize(
    ("routes", "why"),
    [
        ([], "no route matches"),
        ([Route(source="stone_ground", target="wood_prop", output="one way")], "no route matches"),
        ([Route(target_family="stone", output=n) for n in "ab"] + [Route(output="c")], "2 routes match"),
        ([Route(source_family="wood"), Route(output="c")], "has no output"),
    ],
)
def test_no_match_an_ambiguous_one_and_an_empty_one_are_drops(routes, why):
    found = RouteMap(routes).resolve(WOOD, STONE)
    assert (found.tier, found.output) == (Tier.DROP, None)
    assert why in found.why_dropped


def test_a_material_with_no_family_matches_no_family_route():
    assert RouteMap([BY_TIER[Tier.TARGET_FAMILY]]).resolve(WOOD, Material("other")).tier is Tier.DROP


def test_half_a_pair_is_refused():
    with pytest.raises(cinder.BadValueError, match="just one of these"):
        Route(source="wood_prop", output="x")
