"""The Outliner panel: the entities as a tree. Only the rows that can be seen are drawn."""

from collections.abc import Sequence

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder import printable
from cinder.physics import Motion
from cinder.project import Document, Entity
from cinder_panels import widgets
from cinder_panels.panel import Panel
from cinder_panels.scene.actions import SceneActions
from cinder_panels.scene.menu import SceneMenu
from cinder_panels.scene.palette import POPUP, PiecePalette
from cinder_panels.scene.prefabs import root_of
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.selection import PLAYER, Selection
from cinder_panels.text.keys import local
from cinder_panels.widgets import theme

_DRAGGED = "entities"
_DEEPEST_INDENT = 8


def icon_of(entity: Entity) -> str:
    """Returns the icon for an entity's most telling component."""
    kinds = (
        (entity.prefab, icons.ICON_FA_CUBES),
        (entity.character, icons.ICON_FA_PERSON_WALKING),
        (entity.ragdoll, icons.ICON_FA_PERSON_FALLING),
        (entity.has_body and entity.body.sensor, icons.ICON_FA_BELL),
        (entity.mover, icons.ICON_FA_ELEVATOR),
        (entity.attachments, icons.ICON_FA_LINK),
        (entity.has_body and entity.body.motion is Motion.DYNAMIC, icons.ICON_FA_CUBE),
        (entity.has_body, icons.ICON_FA_SQUARE),
        (entity.audio_source, icons.ICON_FA_VOLUME_HIGH),
        (entity.audio_listener, icons.ICON_FA_HEADPHONES),
        (entity.sign, icons.ICON_FA_FONT),
    )
    return next((icon for has, icon in kinds if has), icons.ICON_FA_FOLDER)


class OutlinerPanel(Panel):
    """Lists the entities as a tree, in which they are selected, renamed and given parents."""

    title = "Outliner"

    def __init__(
        self,
        doc: OpenDocument,
        selection: Selection,
        actions: SceneActions,
        palette: PiecePalette,
        menu: SceneMenu,
    ) -> None:
        self._doc = doc
        self._selection = selection
        self._actions = actions
        self._palette = palette
        self._menu = menu
        self._search = ""
        self._open: set[str] = set()
        self._rows: list[str | None] = []
        self._rows_are_of: object = None
        self._shown_selection: tuple[str | None, ...] = ()
        self._typing: str | None = None
        self._wants_menu = False

    def update(self) -> None:
        scene = self._doc.current.scene
        self._selection.ids = tuple(id for id in self._selection.ids if id is PLAYER or id in scene)
        self._menu.prefabs.update()

    def commands(self) -> list[MenuCommand]:
        return self._menu.scene_commands()

    def draw(self) -> None:
        if widgets.button(
            f"{icons.ICON_FA_PLUS} Add", "outliner add", tip="Add a shape, a joint, a character…"
        ):
            imgui.open_popup(POPUP)
        self._palette.draw_popup()
        imgui.same_line()
        count = len(self._doc.current.entities)
        hint = f"Search {count:,} entities" if count > 1 else "Search"
        if (typed := widgets.text_field("outliner search", self._search, -1, hint)) is not None:
            self._search = typed
        imgui.begin_child("rows")
        try:
            self._draw_rows()
        finally:
            imgui.end_child()

    def _draw_rows(self) -> None:
        document, height = self._doc.current, imgui.get_frame_height()
        wanted = self._selection.renaming if self._selection.renaming != self._typing else None
        if self._selection.ids != self._shown_selection:
            self._shown_selection = self._selection.ids
            wanted = next(reversed(self._selection.entities), None)
        if wanted is not None and wanted in document.scene:
            self._reveal(document, wanted, height)
        rows, chosen = self._current_rows(document), set(self._selection.ids)
        clipper = imgui.ListClipper()
        clipper.begin(len(rows), height)
        while clipper.step():
            for index in range(clipper.display_start, clipper.display_end):
                top = imgui.get_cursor_pos_y()
                imgui.push_id(repr(rows[index]).replace("#", "#."))
                self._draw_row(document, rows[index], rows[index] in chosen)
                imgui.pop_id()
                imgui.set_cursor_pos_y(top + height - imgui.get_style().item_spacing.y)
                imgui.dummy((0, 0))
        if not rows:
            widgets.note("No entity's name or ID has those words.")
        imgui.invisible_button("rest", (-1, max(imgui.get_content_region_avail().y, height)))
        widgets.mark("outliner rest")
        if imgui.is_item_clicked():
            self._selection.ids = ()
        _take_drop(self._actions, None)
        self._draw_menu()

    def _reveal(self, document: Document, id: str, height: float) -> None:
        if closed := {each.id for each in document.scene.ancestors(id)} - self._open:
            self._open, self._rows_are_of = self._open | closed, None
        if id not in self._current_rows(document):
            self._search = ""
        top = self._current_rows(document).index(id) * height
        if not 0 <= top - imgui.get_scroll_y() <= imgui.get_window_height() - height:
            imgui.set_scroll_y(top - imgui.get_window_height() / 2)

    def _current_rows(self, document: Document) -> list[str | None]:
        # The list of roots is the same object for as long as no entity comes, goes or changes parent.
        source = document.entities if self._search else document.scene.children(None)
        made = self._rows_are_of
        if not isinstance(made, tuple) or made[0] is not source or made[1] != self._search:
            self._rows_are_of = (source, self._search)
            self._rows = (
                _found(document, self._search) if self._search else [PLAYER, *self._tree(document, None)]
            )
        return self._rows

    def _tree(self, document: Document, parent: str | None) -> Sequence[str]:
        rows = []
        for id in document.scene.children(parent):
            rows.append(id)
            if id in self._open:
                rows += self._tree(document, id)
        return rows

    def _draw_row(self, document: Document, id: str | None, is_chosen: bool) -> None:
        scene, em = document.scene, widgets.em()
        low, width, height = (
            imgui.get_cursor_screen_pos(),
            imgui.get_content_region_avail().x,
            imgui.get_frame_height(),
        )
        depth = 0 if id is PLAYER or self._search else sum(1 for _ in scene.ancestors(id))
        x, y = (
            low.x + em * (1.1 + 0.9 * min(depth, _DEEPEST_INDENT)),
            low.y + imgui.get_style().frame_padding.y,
        )
        if id is not PLAYER and id == self._selection.renaming:
            imgui.set_cursor_screen_pos((x + em, low.y))
            self._draw_renaming(scene[id])
            return
        released = imgui.invisible_button("row", (width, height))
        widgets.mark("outliner player" if id is PLAYER else f"entity {id}")
        if is_chosen or imgui.is_item_hovered():
            color = theme.packed(theme.EMBER, 0.36) if is_chosen else theme.packed(theme.HOVER)
            imgui.get_window_draw_list().add_rect_filled(low, (low.x + width, low.y + height), color, em / 5)
        icon, label = (
            (icons.ICON_FA_GAMEPAD, "Player") if id is PLAYER else (icon_of(scene[id]), scene[id].label)
        )
        widgets.draw_text(icon, x + em * 0.5, y, theme.DIM, 0.5)
        ink = theme.BLUE if id is not PLAYER and root_of(scene[id]) else theme.TEXT
        widgets.draw_text(
            widgets.elided(printable(label), low.x + width - x - em * 1.4), x + em * 1.3, y, ink
        )
        if id is not PLAYER and scene.children(id) and not self._search:
            caret = icons.ICON_FA_CARET_DOWN if id in self._open else icons.ICON_FA_CARET_RIGHT
            widgets.draw_text(caret, x - em * 0.6, y, theme.DIM, 0.5)
            widgets.marks[f"unfold {id}"] = (x - em * 1.1, low.y, x, low.y + height)
            if imgui.is_item_hovered() and imgui.get_mouse_pos().x < x:
                if released:
                    self._open, self._rows_are_of = self._open ^ {id}, None
                return
        self._use_row(id, released, is_chosen)

    def _use_row(self, id: str | None, released: bool, is_chosen: bool) -> None:
        io = imgui.get_io()
        was_dragged = io.mouse_drag_max_distance_sqr[0] > io.mouse_drag_threshold**2 if released else False
        if released and not was_dragged:
            if io.key_shift and self._selection.ids and self._selection.ids[-1] in self._rows:
                start, end = self._rows.index(self._selection.ids[-1]), self._rows.index(id)
                between = self._rows[min(start, end) : max(start, end) + 1]
                self._selection.ids = tuple(between if start <= end else reversed(between))
            elif io.key_ctrl:
                self._selection.toggle(id)
            else:
                self._selection.ids = (id,)
            self._actions.show_inspector()
            if (
                io.mouse_clicked_last_count[0] == 2
                and self._selection.ids
                and not (io.key_ctrl or io.key_shift)
            ):
                self._actions.frame()
        if imgui.is_item_clicked(imgui.MouseButton_.right):
            self._selection.ids = self._selection.ids if is_chosen else (id,)
            self._wants_menu = True
        if id is PLAYER:
            return
        if imgui.begin_drag_drop_source():
            self._selection.ids = self._selection.ids if is_chosen else (id,)
            imgui.set_drag_drop_payload_py_id(_DRAGGED, 0)
            imgui.text_unformatted(
                f"Drop {printable(self._actions.described())} on a new parent, or below the list"
            )
            imgui.end_drag_drop_source()
        if _take_drop(self._actions, id):
            self._open, self._rows_are_of = self._open | {id}, None

    def _draw_renaming(self, entity: Entity) -> None:
        if self._typing != entity.id:
            imgui.set_keyboard_focus_here()
        if (name := widgets.finished_text("rename", entity.label, -1)) is not None:
            path = ("entities", entity.id, "name")
            self._doc.edit(path, "" if name == entity.id else name, f"Rename {entity.label}")
        if imgui.is_item_active():
            self._typing = entity.id
        elif self._typing == entity.id:
            self._selection.renaming = self._typing = None

    def _draw_menu(self) -> None:
        if self._wants_menu:
            imgui.open_popup("entity")
        self._wants_menu = False
        if imgui.begin_popup("entity"):
            for command in self._menu.selection_commands():
                if imgui.menu_item(command.text, local(command.shortcut), False, command.enabled)[0]:
                    command.action()
                widgets.mark(f"entity menu {command.text}")
            imgui.end_popup()


def _found(document: Document, search: str) -> list[str | None]:
    found = [(each.id, f"{each.name} {each.id}") for each in document.entities]
    rows: list[tuple[str | None, str]] = [(PLAYER, "player"), *found]
    for word in search.casefold().split():
        rows = [row for row in rows if word in row[1].casefold()]
    return [id for id, _ in rows]


def _take_drop(actions: SceneActions, parent: str | None) -> bool:
    if not imgui.begin_drag_drop_target():
        return False
    dropped = imgui.accept_drag_drop_payload_py_id(_DRAGGED) is not None
    imgui.end_drag_drop_target()
    if dropped:
        actions.reparent(parent)
    return dropped
