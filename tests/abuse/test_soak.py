"""A minute of the hour that `launch.py bench soak_growth_mib` plays."""

import gc

from benchmarks.soak import soak


def objects():
    gc.collect()
    return len(gc.get_objects())


def test_objects_level_off_and_nothing_leaks():
    (_, early, late), report = soak(3, 15, history_seconds=2, measure=objects)
    assert report.clean, str(report)
    assert all(count.made for count in report.counts), "it makes some of everything"
    assert late - early < 15 * 60, "less than one for each tick"
