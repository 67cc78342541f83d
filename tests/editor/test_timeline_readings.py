"""What the Timeline keeps between frames must be what it would read afresh."""

import random
from types import SimpleNamespace

from cinder_panels.timeline.stretch import Readings, Stretch


def value(moment):
    return moment.value


def marks(moment):
    return (moment.value,) if moment.value > 1 else ()


def stretch(history, start, span, readings):
    return Stretch(start, start + span, 0, 500, history[start : start + span], readings, (), ())


def test_kept_readings_follow_playing_scrubbing_zooming_and_replacing_the_future():
    choose, readings, history, start, span = random.Random(4), Readings(), [], 0, 600
    for _ in range(600):
        match choose.choice(["play"] * 6 + ["scrub", "zoom", "replace"]):
            case "play":
                history += [SimpleNamespace(value=choose.randrange(3)) for _ in range(choose.randrange(30))]
                start = max(len(history) - span, 0)
            case "scrub":
                start = max(start + choose.randint(-50, 50), 0)
            case "zoom":
                span = choose.choice([60, 600, 610, 2000])
            case "replace":
                history[-20:] = [SimpleNamespace(value=choose.randrange(3)) for _ in history[-20:]]
        kept, fresh = (stretch(history, start, span, each) for each in (readings, Readings()))
        assert list(kept.runs(value)) == list(fresh.runs(value))
        assert list(kept.marks(marks)) == list(fresh.marks(marks))


def test_runs_lie_where_their_ticks_are_and_a_frame_reads_only_the_new_moment():
    history, readings, read = [SimpleNamespace(value=n >= 40) for n in range(101)], Readings(), []

    def counted(moment):
        read.append(moment)
        return moment.value

    assert list(stretch(history, 0, 100, readings).runs(counted)) == [(0, 200, False), (200, 500, True)]
    assert list(stretch(history, 1, 100, readings).runs(counted)) == [(0, 195, False), (195, 500, True)]
    assert len(read) == 101
