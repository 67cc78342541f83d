"""What moves did, in words, for the Moves panel and the Timeline alike."""

from cinder.sim import MoveHit, MoveReport


def report_text(report: MoveReport) -> str:
    """Returns a report in a few words, such as "dash: 0.12 s of cooldown left"."""
    if report.outcome == "refused":
        return f"{report.move}: {report.reason}"
    return f"{report.move}: {report.outcome}" + (f", {report.reason}" if report.reason else "")


def hit_text(hit: MoveHit) -> str:
    """Returns a hit in a few words, such as "attack struck crate"."""
    attacker = f"{hit.attacker}'s " if hit.attacker else ""
    return f"{attacker}{hit.move} struck {hit.target or 'the player'}"
