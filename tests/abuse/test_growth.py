"""Four times the input takes about four times the work, counted in lines of Python run and not in seconds."""

import sys

import pytest

from benchmarks._growing import GROWING


def lines_run(work):
    count = 0

    def note(frame, event, argument):
        nonlocal count
        count += 1
        return note

    before = sys.gettrace()
    sys.settrace(note)
    try:
        work()
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize("name", GROWING)
def test_work_grows_no_faster_than_the_input(tmp_path_factory, name):
    make = GROWING[name][0]
    _, small, large = (lines_run(make(tmp_path_factory.mktemp(name), size)) for size in (3, 60, 240))
    assert large < 4.6 * small
