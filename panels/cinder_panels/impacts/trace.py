"""The pages that tell what was routed: each impact in turn, and the counts."""

from pathlib import PurePosixPath

from imgui_bundle import imgui

from cinder import Simulation
from cinder.audio import Cue, Drop, ImpactSnapshot, Tier
from cinder_panels import widgets
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.naming import bus_names
from cinder_panels.widgets import theme

TIER_COLORS = {
    Tier.EXACT: theme.GREEN,
    Tier.REVERSE: theme.rgb("#4fd1cb"),
    Tier.TARGET_FAMILY: theme.BLUE,
    Tier.SOURCE_FAMILY: theme.rgb("#c48bf0"),
    Tier.DEFAULT: theme.AMBER,
    Tier.DROP: theme.RED,
}
_MOST_SHOWN = 40
_WORDS: dict[Tier | Drop, str] = {
    Tier.EXACT: "exact pair",
    Tier.REVERSE: "reversed pair",
    Tier.TARGET_FAMILY: "target's family",
    Tier.SOURCE_FAMILY: "source's family",
    Tier.DEFAULT: "default route",
    Tier.DROP: "silent",
    Drop.AMBIGUOUS: "routes conflict",
    Drop.NO_OUTPUT: "set to silence",
    Drop.NO_VARIANTS: "no sound files",
    Drop.NO_MAP: "no route map",
    Drop.CROWDED: "too many at once",
}


def words(name: Tier | Drop) -> str:
    """Returns how a route matched, or why an impact was silent, in plain words."""
    return _WORDS.get(name) or name.value.replace("_", " ")


class TracePage:
    """Lists the latest impacts, with the sound that each played or why it played none."""

    def __init__(self, doc: OpenDocument) -> None:
        self._doc = doc
        self._show_soft = False
        self._held: tuple[Cue, ...] | None = None

    def draw(self, snapshot: ImpactSnapshot) -> None:
        """Draws the list, newest first."""
        with widgets.small_font():
            if widgets.button(
                "Freeze",
                "hold trace",
                on=self._held is not None,
                tip="Stop the list from moving, so that it can be read.",
            ):
                self._held = snapshot.recent if self._held is None else None
            imgui.same_line()
            if widgets.button(
                "Soft contacts",
                "soft",
                on=self._show_soft,
                tip="Also list the contacts that were too soft to make a sound.",
            ):
                self._show_soft = not self._show_soft
            recent = snapshot.recent if self._held is None else self._held
            cues = [cue for cue in reversed(recent) if self._show_soft or cue.drop is not Drop.TOO_SOFT]
            buses = bus_names(self._doc.current)
            for index, cue in enumerate(cues[:_MOST_SHOWN]):
                _draw_cue(cue, index, buses.get(cue.bus, cue.bus))
        if not cues:
            widgets.note("No impact has made a sound yet. Walk, or throw something.")


def _draw_cue(cue: Cue, index: int, bus: str) -> None:
    width, low, em = imgui.get_content_region_avail().x, imgui.get_cursor_screen_pos(), widgets.em()
    imgui.dummy((width, 2.1 * em))
    if not imgui.is_item_visible():
        return
    widgets.mark(f"cue {index}")
    pair, verdict = f"{cue.source or 'nothing'} on {cue.target or 'nothing'}", words(cue.drop or cue.tier)
    variant = PurePosixPath(cue.sound.replace("\\", "/")).stem
    outcome = cue.why_dropped or f"{variant}, {cue.volume_db:.1f} dB, {bus}"
    widgets.draw_text(verdict, low.x + width, low.y, TIER_COLORS[cue.tier], 1)
    room = width - imgui.calc_text_size(verdict).x - em / 2
    widgets.draw_text(widgets.elided(pair, room), low.x, low.y, theme.TEXT)
    widgets.draw_text(widgets.elided(outcome, width), low.x, low.y + em, theme.DIM)
    origin = f"Reported by {cue.emitter}." if cue.emitter else "Played from this panel, or by code."
    widgets.tooltip(
        f"{pair}: {outcome}",
        origin + " Physics cannot tell which body hit which, so that is a guess." * cue.estimated,
    )


def draw_counts(sim: Simulation, snapshot: ImpactSnapshot) -> None:
    """Draws how many impacts took each tier, and how many were dropped for each reason."""
    width = imgui.get_content_region_avail().x / 2 - imgui.get_style().item_spacing.x
    with widgets.small_font():
        imgui.begin_group()
        widgets.colored("Played by", theme.DIM)
        for tier, count in snapshot.tiers.items():
            widgets.cells((words(tier), str(count)), (0.78, 0.22), width, TIER_COLORS[tier])
        if widgets.button("Clear", "clear counts", tip="Reset these counts, and empty the Trace page."):
            sim.impact_log.clear()
        imgui.end_group()
        imgui.same_line()
        imgui.begin_group()
        imgui.push_style_var_y(imgui.StyleVar_.item_spacing, 1)
        widgets.colored("Silent because", theme.DIM)
        for drop, count in snapshot.drops.items():
            widgets.cells((words(drop), str(count)), (0.78, 0.22), width, theme.TEXT if count else theme.DIM)
        imgui.pop_style_var()
        imgui.end_group()
