"""From a pair of materials to a variant that is heard, or to a counted drop."""

import itertools
from collections import Counter

import pytest

from cinder.audio import (
    BusSettings,
    Drop,
    ImpactEvent,
    ImpactPlayer,
    Material,
    Mixer,
    MixerSettings,
    Route,
    RouteMap,
    Tier,
    Variant,
)
from cinder.audio._impacts import ImpactRouter
from tests.support.tones import TONE_RMS, rms

EVERYTHING = RouteMap([Route(output="knock")])


def picks(weights, count, seed=1):
    variants = tuple(Variant(str(n), weight) for n, weight in enumerate(weights))
    router = ImpactRouter([Material("knock", variants=variants)], seed=seed)
    return [router.route(EVERYTHING, "knock", "knock", ImpactEvent()).sound for _ in range(count)]


def test_variants_follow_their_weights_and_the_seed_and_never_repeat():
    picked = picks((1, 1, 6), 4000)
    assert all(a != b for a, b in itertools.pairwise(picked))
    # With repeats barred, a variant's share goes as its weight times the sum of the others': 7, 7 and 12.
    assert Counter(picked)["2"] / 4000 == pytest.approx(12 / 26, abs=0.015)
    assert picked[:50] == picks((1, 1, 6), 50) != picks((1, 1, 6), 50, seed=2)
    assert picks((1,), 3) == ["0"] * 3


@pytest.fixture
def player(audio, tone):
    mixer = Mixer(audio, MixerSettings(buses=(BusSettings("hits", max_voices=1),)))
    materials = [
        Material("knock", variants=(Variant(str(tone)),), bus="hits"),
        Material("broken", variants=(Variant("gone.wav"),)),
        *map(Material, ("floor", "plain", "twice", "empty", "hole")),
    ]
    outputs = {"knock": "knock", "broken": "broken", "plain": "plain", "twice": "knock", "empty": None}
    routes = [Route(source=source, target="floor", output=output) for source, output in outputs.items()]
    yield ImpactPlayer(mixer, materials, RouteMap([*routes, routes[3]]))
    mixer.close()


def test_an_authored_impact_is_as_loud_as_it_is_strong(audio, player):
    voice = player.play_impact("knock", "floor", ImpactEvent(strength=0.25))
    assert rms(audio.render(4000))[0] == pytest.approx(TONE_RMS / 4, rel=0.02)
    (cue,) = player.log.snapshot().recent
    assert (voice.bus.name, cue.tier, cue.estimated) == ("hits", Tier.EXACT, False)


def test_every_drop_is_silent_and_counted(audio, player, tone):
    for source in ("broken", "plain", "twice", "empty", "hole", "unknown"):
        assert player.play_impact(source, "floor") is None
    assert player.play_impact("knock", "floor", ImpactEvent(strength=0)) is None
    audio.master.max_voices = 1
    audio.play(tone, priority=1, volume_db=-80)
    assert player.play_impact("knock", "floor") is None
    player.routes = None
    assert player.play_impact("knock", "floor") is None, "a missing map never falls back to the source"
    assert not audio.render(2000).any()
    snapshot = player.log.snapshot()
    assert snapshot.drops == dict.fromkeys(Drop, 1) | {Drop.CROWDED: 0}
    assert snapshot.tiers == dict.fromkeys(Tier, 0) | {Tier.DROP: 9}
    assert snapshot.pairs["knock", "floor"] == 3
    assert "gone.wav: there is no such file" in snapshot.recent[0].why_dropped
