"""Waits for what the fit's panels do on other threads."""

import time


def settle(ui, *, slide=False):
    """Returns the player's settings."""
    panels = ui.sandbox.host.panels
    jobs = [
        panels["Fit"].jobs,
        panels["Assets"].library.jobs,
        panels["Bone map"].sources.jobs,
        panels["Clip tools"].preview.jobs,
        *[panels["Fit"].slide.jobs] * slide,
    ]
    quiet = 0
    while quiet < 3:  # one job's end may start another, a frame or two later
        ui.frames()
        is_busy = any(each.queue for each in jobs) or ui.editor.fitting.requests
        quiet = 0 if is_busy else quiet + 1
        time.sleep(0.1 * bool(is_busy))
    return ui.editor.doc.current.player


def corrections(ui):
    return {each.guess: each.value for each in settle(ui).fit.corrections}
