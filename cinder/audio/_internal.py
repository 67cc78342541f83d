"""What the other packages of `cinder` may use of this one, beyond its public names. Games must not."""

from collections import Counter, deque

from cinder.audio._impacts import Cue, ImpactLog, ImpactRouter, ImpactSnapshot, PickState, unrouted
from cinder.audio._player import ImpactPlayer
from cinder.audio._routes import Drop, Tier
from cinder.audio._sound import writing_wav

__all__ = [
    "ImpactRouter",
    "PickState",
    "continue_picks",
    "log_cue",
    "log_totals",
    "log_unexamined",
    "restore_log",
    "unrouted",
    "writing_wav",
]


def log_cue(log: ImpactLog, cue: Cue) -> None:
    """Counts a cue, and keeps it among the recent ones."""
    log._note(cue)


def log_unexamined(log: ImpactLog, drop: Drop, count: int) -> None:
    """Counts contacts that were dropped in bulk, without finding their materials."""
    log._note_unexamined(drop, count)


def restore_log(log: ImpactLog, snapshot: ImpactSnapshot) -> None:
    """Puts a log back as it was when `snapshot` was taken."""
    log._tiers, log._drops = dict(snapshot.tiers), dict(snapshot.drops)
    log._pairs, log._recent = Counter(snapshot.pairs), deque(snapshot.recent, log._recent.maxlen)


def log_totals(log: ImpactLog) -> tuple[int, int, int]:
    """The footsteps, and the other impacts that were played and dropped, in a log that was never restored."""
    dropped = log._tiers[Tier.DROP] - log._dropped_footsteps
    return log._footsteps, sum(log._tiers.values()) - log._footsteps - dropped, dropped


def continue_picks(player: ImpactPlayer, previous: ImpactPlayer) -> None:
    """Has a new player go on with the random stream of the one that it replaces."""
    player._router.state = previous._router.state
