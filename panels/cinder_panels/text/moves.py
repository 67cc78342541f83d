"""What moves did, and what is amiss with one, in words for the panels and the command line alike."""

from collections.abc import Iterator

from cinder.project import Move
from cinder.sim import TICK, MoveHit, MoveReport


def report_text(report: MoveReport) -> str:
    """Returns a report in a few words, such as "dash: 0.12 s of cooldown left"."""
    if report.outcome == "refused":
        return f"{report.move}: {report.reason}"
    return f"{report.move}: {report.outcome}" + (f", {report.reason}" if report.reason else "")


def hit_text(hit: MoveHit) -> str:
    """Returns a hit in a few words, such as "attack struck crate"."""
    attacker = f"{hit.attacker}'s " if hit.attacker else ""
    return f"{attacker}{hit.move} struck {hit.target or 'the player'}"


def slips_in(move: Move) -> Iterator[str]:
    """Yields a sentence, with its cure, for each setting of a move that is valid but cannot do its job."""
    if move.falling and set(move.when) == {"ground"}:
        yield "It needs to be falling and on the ground, so it will hardly ever start. Turn falling off."
    if set(move.during) == {move.id}:
        yield "It starts only during itself, so it never starts. Name another move in during."
    if move.ends != "on_time":
        return
    lasts = move.windup + max(move.duration, TICK) + move.recovery
    for window in move.windows:
        if window.start > lasts + TICK:
            yield f"A window opens at {window.start:g} s, after it has ended at {lasts:.2f} s. Lower that."
    lasting = {
        "speed": move.speed is not None,
        "fall_speed": move.fall_speed is not None,
        "crouch": move.crouch,
    }
    # A held or automatic move starts again in each tick.
    if not move.duration and move.trigger not in ("hold", "automatic") and any(lasting.values()):
        names = " and ".join(name for name, is_set in lasting.items() if is_set)
        yield f"It is active for one tick, too short for its {names} to show. Give it a duration."
