"""Finds, among all the animation events that fired, those that play a sound."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cinder.anim import AnimationSystem, Event
from cinder.anim._internal import FiredColumns, distinct_events


class EventSounds:
    """A table of the events that have a sound, with a row for each character."""

    def __init__(self, animation: AnimationSystem, animators: Sequence[int]) -> None:
        self._animation, self._animators = animation, animators
        self._events = [distinct_events(animation, id) for id in animators]
        ids = np.array(animators, np.uint64)
        self._order = np.argsort(ids)
        self._sorted_ids = ids[self._order]
        self._has_sound = np.zeros((len(ids), max(map(len, self._events))), bool)
        self._is_footstep = self._has_sound.copy()
        for row, events in enumerate(self._events):
            for index, event in enumerate(events):
                if event.sound is not None:
                    self._has_sound[row, index] = True
                    self._is_footstep[row, index] = event.name == "footstep"

    def among(self, fired: FiredColumns) -> tuple[NDArray[np.intp], NDArray[np.uint32], NDArray[np.bool_]]:
        """Returns the row and index of each fired event that has a sound, and whether it is a footstep."""
        ids, events = fired
        places = np.minimum(np.searchsorted(self._sorted_ids, ids), len(self._order) - 1)
        ours = self._sorted_ids[places] == ids  # a game may add animators of its own
        rows, events = self._order[places[ours]], events[ours]
        sounding = self._has_sound[rows, events]
        rows, events = rows[sounding], events[sounding]
        return rows, events, self._is_footstep[rows, events]

    def event(self, row: int, index: int) -> tuple[Event, int]:
        """Returns an event, and the index of its bone, which is -1 for the feet."""
        event = self._events[row][index]
        skeleton = self._animation.lookup(self._animators[row]).rig.skeleton
        bone = None if event.bone is None else skeleton.find(event.bone)
        return event, -1 if bone is None else bone
