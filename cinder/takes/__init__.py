"""Rewinding, recording, and playing the same input against other values."""

from cinder.project._internal import Change
from cinder.takes._changes import changes_between
from cinder.takes._episodes import Episode
from cinder.takes._figures import Metrics
from cinder.takes._file import load_take, save_take
from cinder.takes._folder import copy_takes, take_files
from cinder.takes._goals import Goal
from cinder.takes._path import OffPath
from cinder.takes._playback import Playback
from cinder.takes._replay import Replay, replay
from cinder.takes._replayer import Replayer
from cinder.takes._solve import GoalResult, Solution, solve, suggest_settings
from cinder.takes._take import Take
from cinder.takes._timeline import Moment, Timeline
from cinder.takes._tolerance import TimingWindow, timing_windows
from cinder.takes._trace import Trace
from cinder.takes._trials import GridSweep, Sweep, Trial

__all__ = [
    "Change",
    "Episode",
    "Goal",
    "GoalResult",
    "GridSweep",
    "Metrics",
    "Moment",
    "OffPath",
    "Playback",
    "Replay",
    "Replayer",
    "Solution",
    "Sweep",
    "Take",
    "Timeline",
    "TimingWindow",
    "Trace",
    "Trial",
    "changes_between",
    "copy_takes",
    "load_take",
    "replay",
    "save_take",
    "solve",
    "suggest_settings",
    "take_files",
    "timing_windows",
]
