"""Every source against every target, and the page that explains and edits one such cell."""

import functools

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons
from msgspec.structs import replace

from cinder.audio import Drop, ImpactSnapshot, Material, Resolution, Route, RouteMap, Tier
from cinder.project import get_value
from cinder.sim import Soundscape
from cinder_panels import widgets
from cinder_panels.impacts.trace import TIER_COLORS, words
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.widgets import theme

_route_map = functools.lru_cache(4)(RouteMap)
_NO_ROUTE, _SILENCE = 0, 1  # among the IDs of outputs, which are text
_MEANINGS = {
    Tier.EXACT: "A route is set for exactly this source hitting this target.",
    Tier.REVERSE: "The route for the target hitting the source goes both ways.",
    Tier.TARGET_FAMILY: "The route for anything hitting the target's family is used.",
    Tier.SOURCE_FAMILY: "The route for the source's family hitting anything is used.",
    Tier.DEFAULT: "No other route matches, so the default route plays.",
    Tier.DROP: "A dot: no route matches. A !: two routes conflict. An x: the route has no sound.",
}


class RouteMatrix:
    """The grid of every material against every other, coloured by the route that each pair takes."""

    def __init__(self, doc: OpenDocument, soundscape: Soundscape) -> None:
        self._doc = doc
        self._soundscape = soundscape
        self._map: str | None = None
        self._cell: tuple[str, str] | None = None

    def draw(self, snapshot: ImpactSnapshot) -> bool:
        """Draws the grid, and returns whether a cell was clicked."""
        audio, chosen = self._doc.current.audio, False
        maps = {None: "The project's routes"} | {each.id: each.id for each in audio.route_maps}
        self._map = self._map if self._map in maps else None
        if audio.route_maps:
            self._map = widgets.choice("route map", self._map, maps, widgets.row_label("Route map"))
        routes: tuple[Route, ...] = get_value(self._doc.current, self._path())
        surfaces = _surfaces(self._doc, routes)
        if not surfaces:
            widgets.note("There are no materials yet. Add some under Sounds.")
            return False
        with widgets.small_font():
            _legend()
            em, room, corner = widgets.em(), imgui.get_content_region_avail(), imgui.get_cursor_screen_pos()
            first = corner + ImVec2(6.2 * em, 2.1 * em)
            size = ImVec2(
                min(max((room.x - 6.2 * em) // len(surfaces), 2.4 * em), 6 * em),
                min(max((room.y - 2.1 * em) // len(surfaces), 1.05 * em), 2 * em),
            )
            widgets.draw_text("target (is hit)", first.x - em / 2, corner.y, theme.faded(theme.DIM, 0.6), 1)
            widgets.draw_text("source (hits)", corner.x, corner.y + em, theme.faded(theme.DIM, 0.6))
            for row, source in enumerate(surfaces):
                for line, text in enumerate(source.id.split("_", 1)):
                    x = first.x + (row + 0.5) * size.x
                    widgets.draw_text(widgets.elided(text, size.x), x, corner.y + line * em, theme.DIM, 0.5)
                y = first.y + row * size.y
                widgets.draw_text(
                    widgets.elided(source.id, 6.1 * em), corner.x, y + (size.y - em) / 2, theme.DIM
                )
                for column, target in enumerate(surfaces):
                    imgui.set_cursor_screen_pos((first.x + column * size.x, y))
                    if not imgui.is_rect_visible(size):
                        imgui.dummy(size)
                        continue
                    found = _route_map(routes).resolve(source, target)
                    pair = source.id, target.id
                    imgui.push_id(row * len(surfaces) + column)
                    chosen |= self._draw_square(pair, found, snapshot.pairs.get(pair, 0), size)
                    imgui.pop_id()
        return chosen

    def draw_cell(self) -> None:
        """Draws the chosen cell's page: what it plays, why, and its own route."""
        materials = {each.id: each for each in self._doc.current.audio.materials}
        if not (self._cell and materials.keys() >= set(self._cell)):
            widgets.note(
                "Click a cell of the matrix to hear it, see which route chose its sound, and change it."
            )
            return
        source, target = self._cell
        path = self._path()
        routes: tuple[Route, ...] = get_value(self._doc.current, path)
        found = _route_map(routes).resolve(materials[source], materials[target])
        square, gap = imgui.get_frame_height(), imgui.get_style().item_spacing.x
        if widgets.button(icons.ICON_FA_PLAY, "audition", width=square, tip="Hear it"):
            self._audition()
        imgui.same_line()
        imgui.text_unformatted(widgets.elided(f"{source} on {target}", imgui.get_content_region_avail().x))
        widgets.note(_verdict(self._doc, found), TIER_COLORS[found.tier])

        own = next((route for route in routes if (route.source, route.target) == self._cell), None)
        others = tuple(route for route in routes if (route.source, route.target) != self._cell)
        outputs: dict[str | int, str] = {_NO_ROUTE: "Not set (use a fallback)", _SILENCE: "Silence"}
        present = _NO_ROUTE if own is None else own.output or _SILENCE
        outputs |= {id: id for id, each in materials.items() if each.variants or id == present}
        wanted = own
        if (output := widgets.choice("output", present, outputs, widgets.row_label("Sound"))) != present:
            base = own or Route(source=source, target=target)
            wanted = (
                None if output == _NO_ROUTE else replace(base, output=None if output == _SILENCE else output)
            )
        if own:
            tip = f"Also use it for {target} on {source}"
            if widgets.button(
                "Both ways", "symmetric", on=own.symmetric, width=widgets.row_label(""), tip=tip
            ):
                wanted = replace(own, symmetric=not own.symmetric)
        if wanted != own:
            at = routes.index(own) if own else len(others)
            edited = (*others[:at], *filter(None, [wanted]), *others[at:])
            self._doc.edit(path, edited, f"Route {source} on {target}")

        for index, route in enumerate(found.matches):
            if widgets.button(
                icons.ICON_FA_XMARK, f"remove route {index}", width=square, tip="Remove this route"
            ):
                at = routes.index(route)
                self._doc.edit(path, routes[:at] + routes[at + 1 :], "Remove a route")
            imgui.same_line(0, gap)
            widgets.note(_described(route), theme.TEXT)

    def _path(self) -> KeyPath:
        ids = [each.id for each in self._doc.current.audio.route_maps]
        return (
            ("audio", "route_maps", ids.index(self._map), "routes")
            if self._map in ids
            else ("audio", "routes")
        )

    def _audition(self) -> None:
        if self._cell:
            self._soundscape.play_impact(*self._cell, route_map=self._map)

    def _draw_square(self, pair: tuple[str, str], found: Resolution, hits: int, size: ImVec2) -> bool:
        low, canvas = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
        high = low + size - ImVec2(1, 1)
        if clicked := imgui.invisible_button("cell", size):
            self._cell = pair
            self._audition()
        widgets.mark(f"cell {pair[0]} {pair[1]}")
        if hovered := imgui.is_item_hovered():
            widgets.tooltip(
                f"{pair[0]} on {pair[1]}. {_verdict(self._doc, found)}", f"Hits: {hits}. Click to hear it."
            )
        is_hole = found.drop is Drop.NO_ROUTE
        sign = (
            "·"
            if is_hole
            else "!"
            if found.drop is Drop.AMBIGUOUS
            else ""
            if _sounds(self._doc, found)
            else "x"
        )
        fill = theme.packed(TIER_COLORS[found.tier], 0.07 if is_hole else 0.42)
        canvas.add_rect_filled(low, high, fill)
        if hovered or pair == self._cell:
            canvas.add_rect(low, high, theme.packed(theme.TEXT))
        if text := sign + (f" {hits}" if hits < 1000 else f" {hits // 1000}k") * (hits > 0):
            x, y = low.x + size.x / 2, low.y + (size.y - widgets.em()) / 2
            widgets.draw_text(text.strip(), x, y, theme.RED if is_hole else theme.TEXT, 0.5)
        return clicked


def _surfaces(doc: OpenDocument, routes: tuple[Route, ...]) -> list[Material]:
    """Returns the materials that can strike or be struck, without those that only hold a route's sounds."""
    document = doc.current
    used = {document.player.material, *(id for route in routes for id in (route.source, route.target))}
    used |= {entity.material for entity in document.entities}
    used |= {part.material for entity in document.entities for part in entity.part_materials}
    return [each for each in document.audio.materials if each.id in used or each.family or not each.variants]


def _sounds(doc: OpenDocument, found: Resolution) -> bool:
    return any(each.id == found.output and each.variants for each in doc.current.audio.materials)


def _verdict(doc: OpenDocument, found: Resolution) -> str:
    if found.drop is Drop.AMBIGUOUS:
        return "Silent: two routes match this pair equally well. Remove one of them."
    if found.drop is Drop.NO_OUTPUT:
        return "Silent: its route is set to silence."
    if found.drop:
        return f"Silent: {found.why_dropped}."
    if not _sounds(doc, found):
        return f"Silent: the material {found.output} has no sound files."
    return f"Plays {found.output}. {_MEANINGS[found.tier]}"


def _described(route: Route) -> str:
    source = route.source or (f"any {route.source_family}" if route.source_family else "anything")
    target = route.target or (f"any {route.target_family}" if route.target_family else "anything")
    return f"{source} on {target}{', both ways' * route.symmetric}: {route.output or 'silence'}"


def _legend() -> None:
    right = imgui.get_cursor_screen_pos().x + imgui.get_content_region_avail().x
    for index, (tier, color) in enumerate(TIER_COLORS.items()):
        text = words(tier)
        if index and imgui.get_item_rect_max().x + imgui.calc_text_size(text).x + widgets.em() < right:
            imgui.same_line()
        widgets.colored(text, color)
        widgets.tooltip(_MEANINGS[tier])
