"""How early or late each jump of a take could have been pressed, and still have landed where it did."""

from collections.abc import Iterator
from concurrent.futures import Executor

from msgspec import Struct

from cinder._files import PathLike
from cinder._maths import whole
from cinder.project import Project
from cinder.sim import TICK, Rules
from cinder.takes._columns import TakeInput, spans
from cinder.takes._episodes import Episode
from cinder.takes._playback import Values
from cinder.takes._replay import Replay
from cinder.takes._shifting import Shift
from cinder.takes._take import Take
from cinder.takes._trials import JobTrial, job_of, own_executor

_LONGEST_BUFFER = 60  # ticks, which is the most that `jump_buffer` may be
_AFTERWARD = 90  # ticks for which a shifted run goes on after the jump had landed


class TimingWindow(Struct, frozen=True, kw_only=True):
    """How far one press can be moved, with the rest of the take left alone, while its jump still lands."""

    tick: int
    """The tick of the press."""
    jump: Episode
    """The jump that it starts or is part of, as the take has it. Its `ground` is where it must land."""
    early: int
    """How many ticks earlier it may come."""
    late: int
    """How many ticks later it may come."""
    is_open: tuple[bool, bool]
    """Whether it still landed at the earliest, and at the latest, of the ticks that were tried."""

    @property
    def seconds(self) -> float:
        """The width of the window: the time that a player has in which to press."""
        return (self.early + 1 + self.late) * TICK


def timing_windows(
    project: Project,
    take: Take,
    values: Values = (),
    *,
    action: str = "jump",
    ticks: int = 15,
    executor: Executor | None = None,
    rules: PathLike | Rules | None = None,
) -> Iterator[TimingWindow]:
    """Yields a window for each press of `action` that starts a jump that lands, or comes during one.

    It replays the take with that press shifted by up to `ticks` each way, until the jump is missing or lands
    on another entity. The replays run on `executor`, or with none in this thread.
    """
    ticks = whole(ticks, "ticks", 1, 600)
    presses = list(spans(TakeInput(take)[action] != 0))
    with own_executor(executor) as pool:

        def start(shift: Shift | None) -> JobTrial:
            return JobTrial(pool, job_of(project, take, values, rules, quick=True, shift=shift))

        jumps = [each for each in start(None).result().episodes if each.kind == "jump"]
        for index, (first, end) in enumerate(presses):
            after = presses[index + 1][0] if index + 1 < len(presses) else take.ticks + 1
            jump = _jump_of(jumps, first, after)
            if jump is None or jump.ground is None:
                continue
            # A press that ran into its neighbour would be no press at all.
            room = [
                first - (presses[index - 1][1] + 1 if index else 1),
                after - 1 - (end if after <= take.ticks else first),
            ]
            most, reached, is_open = [min(ticks, max(each, 0)) for each in room], [0, 0], [True, True]
            last = min(jump.last_tick + ticks + _AFTERWARD, take.ticks)
            for step in range(1, max(most) + 1):
                sides = [side for side in (0, 1) if is_open[side] and step <= most[side]]
                trials = [start(Shift(action, first, end, step if side else -step, last)) for side in sides]
                for side, trial in zip(sides, trials, strict=True):
                    is_open[side] = _lands(trial.result(), jump)
                    reached[side] += is_open[side]
            yield TimingWindow(
                tick=first, jump=jump, early=reached[0], late=reached[1], is_open=(is_open[0], is_open[1])
            )


def _jump_of(jumps: list[Episode], press: int, next_press: int) -> Episode | None:
    """A press just before landing is buffered, and so starts the next jump rather than joins the last."""
    started = (
        each for each in jumps if press <= each.first_tick < min(next_press, press + _LONGEST_BUFFER + 1)
    )
    joined = (each for each in jumps if each.first_tick <= press < each.last_tick)
    return next(started, None) or next(joined, None)


def _lands(replay: Replay, jump: Episode) -> bool:
    same = (each for each in replay.episodes if each.name == jump.name)
    return any(each.ground == jump.ground for each in same)
