"""The Layers panel: which collision layers there are, and a matrix of the pairs that collide."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec.structs import replace

from cinder import printable
from cinder.physics import LayerConfig
from cinder_panels import widgets
from cinder_panels.panel import Panel
from cinder_panels.scene import edits
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.naming import free_name
from cinder_panels.widgets import theme

_PATH = ("physics", "collision")
_MOST = 32
_DEFAULTS = ("static", "moving", "character")


class LayersPanel(Panel):
    """Edits the collision layers, and which pairs of them collide."""

    title = "Layers"

    def __init__(self, doc: OpenDocument) -> None:
        self._doc = doc

    def draw(self) -> None:
        config = self._doc.current.physics.collision
        imgui.begin_disabled(len(config.layers) >= _MOST)
        if widgets.button(
            f"{icons.ICON_FA_PLUS} Add a layer",
            "add layer",
            tip="A new layer collides with every layer, until you untick some.",
        ):
            name = free_name("layer", config.layers)
            layers = (*config.layers, name)
            pairs = (*config.pairs, *((each, name) for each in layers))
            self._doc.edit(_PATH, LayerConfig(layers, pairs), "Add a layer")
        imgui.end_disabled()
        imgui.same_line()
        imgui.align_text_to_frame_padding()
        widgets.note("Ticked pairs collide. Choose a body's layer in the Inspector.")
        flags = imgui.TableFlags_.scroll_x | imgui.TableFlags_.scroll_y | imgui.TableFlags_.sizing_fixed_fit
        if imgui.begin_table("matrix", len(config.layers) + 1, flags):
            imgui.table_setup_scroll_freeze(1, 1)
            imgui.table_next_column()
            for name in config.layers:
                if imgui.table_next_column():
                    widgets.colored(widgets.elided(printable(name), widgets.em(4.5)), theme.DIM)
                    widgets.tooltip(printable(name))
            for row in range(len(config.layers)):
                _draw_row(self._doc, config, row)
            imgui.end_table()


def _draw_row(doc: OpenDocument, config: LayerConfig, row: int) -> None:
    name, document = config.layers[row], doc.current
    imgui.table_next_column()
    # The engine finds these by name, for whatever names no layer.
    if name in _DEFAULTS or len(config.layers) == 1:
        imgui.dummy((widgets.em(1.6), 0))
    elif widgets.button(
        icons.ICON_FA_XMARK,
        f"remove layer {row}",
        width=widgets.em(1.6),
        tip="Remove it. This restarts the scene.",
    ):
        doc.try_edit(f"Remove the layer {name}", lambda: edits.with_layer_renamed(document, name, None))
    imgui.same_line()
    imgui.begin_disabled(name in _DEFAULTS)
    if new := widgets.finished_text(f"layer {row}", name, widgets.em(8)):
        doc.try_edit(f"Rename the layer {name}", lambda: edits.with_layer_renamed(document, name, new))
    imgui.end_disabled()
    if name in _DEFAULTS:
        widgets.tooltip("The default for bodies and characters that name no layer, so it keeps its name.")
    for column, other in enumerate(config.layers):
        if not imgui.table_next_column() or not imgui.is_rect_visible((widgets.em(), widgets.em())):
            imgui.dummy((imgui.get_frame_height(), 0))
            continue
        pair = ((name, other), (other, name))
        changed, collide = imgui.checkbox(
            f"##{row} {column}", pair[0] in config.pairs or pair[1] in config.pairs
        )
        widgets.mark(f"layers {row} {column}")
        widgets.tooltip(printable(f"Whether {name} collides with {other}."))
        if changed:
            pairs = (
                (*config.pairs, pair[0])
                if collide
                else tuple(each for each in config.pairs if each not in pair)
            )
            doc.edit(_PATH, replace(config, pairs=pairs), f"Collisions of {name} with {other}")
