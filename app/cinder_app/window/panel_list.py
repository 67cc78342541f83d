"""Makes every panel, hands it the parts of the editor's state that it uses, and says where it docks."""

from dataclasses import dataclass, field

from imgui_bundle import imgui

from cinder_app.editor import Editor
from cinder_app.files.preferences import Preferences
from cinder_app.window.panel_host import PanelEntry
from cinder_panels.animator import AnimatorPanel
from cinder_panels.assets import AssetsPanel
from cinder_panels.assets.design_form import DesignForm
from cinder_panels.assets.designs import DesignFitter
from cinder_panels.assets.library import AssetLibrary
from cinder_panels.assets.opened import OpenedModels
from cinder_panels.assets.placing import Placer
from cinder_panels.character.panel import CharacterPanel
from cinder_panels.fit.bone_map import BoneMapPanel
from cinder_panels.fit.clip_tools import ClipToolsPanel
from cinder_panels.fit.fitter import Fitter
from cinder_panels.fit.meshes import MeshesPage
from cinder_panels.fit.overlay import BoneOverlay
from cinder_panels.fit.panel import FitPanel
from cinder_panels.fit.slide import SlideView
from cinder_panels.graph import GraphPanel
from cinder_panels.graph.slide_map import SlideMap
from cinder_panels.impacts import ImpactsPanel
from cinder_panels.input import InputPanel
from cinder_panels.log import LogPanel
from cinder_panels.manual import ManualPanel
from cinder_panels.mixer import MixerPanel
from cinder_panels.moves import MovesPanel
from cinder_panels.preview import PreviewPanel
from cinder_panels.resources import ResourcesPanel
from cinder_panels.rules.panel import RulesPanel
from cinder_panels.scene import InspectorPanel, LayersPanel, OutlinerPanel, SceneTools
from cinder_panels.scene.actions import SceneActions
from cinder_panels.scene.menu import SceneMenu
from cinder_panels.scene.palette import PiecePalette
from cinder_panels.scene.paths import PathHandles
from cinder_panels.scene.placement import Placement
from cinder_panels.scene.possession import Possession
from cinder_panels.scene.prefab_actions import PrefabActions
from cinder_panels.state.connections import Connections
from cinder_panels.timeline import TimelinePanel
from cinder_panels.timing import TimingPanel
from cinder_panels.viewport.grabbing import Grabber
from cinder_panels.viewport.panel import ViewportPanel
from cinder_panels.viewport.toolbar import Toolbar
from cinder_panels.whatif import WhatIfPanel
from cinder_panels.whatif.pool import ReplayPool
from cinder_panels.widgets.clip_picker import ClipList
from cinder_panels.widgets.file_chooser import FileChooser
from cinder_panels.widgets.file_slots import FileSlots

_NO_BAR = imgui.WindowFlags_.no_scrollbar
_NO_SCROLLING = _NO_BAR | imgui.WindowFlags_.no_scroll_with_mouse
_NO_DOCKING = imgui.WindowFlags_.no_collapse | imgui.WindowFlags_.no_docking


@dataclass
class PanelServices:
    """What panels use that outlives a project, and so outlives the panels themselves."""

    preferences: Preferences
    chooser: FileChooser = field(default_factory=FileChooser)
    opened_models: OpenedModels = field(default_factory=OpenedModels)
    replay_pool: ReplayPool = field(default_factory=ReplayPool)


def create_panels(editor: Editor, services: PanelServices) -> list[PanelEntry]:
    """Returns one project's panels, in the order of their tabs. The first of each area starts in front."""
    doc, sim, transport, takes, view = editor.doc, editor.sim, editor.transport, editor.takes, editor.view
    selection, inputs, fitting, footprints = (
        editor.selection,
        editor.inputs,
        editor.fitting,
        editor.footprints,
    )
    soundscape, renderer, chooser = editor.soundscape, editor.renderer, services.chooser
    notices, window = editor.notices, editor.window
    files = FileSlots(doc, chooser, soundscape, notices)
    connections = Connections(doc, editor.rules, inputs, window)

    placement = Placement(doc, sim, view, notices)
    actions = SceneActions(doc, sim, view, selection, notices, window, placement)
    palette = PiecePalette(doc, placement, view, selection, actions)
    prefabs, possession = (
        PrefabActions(doc, selection, notices, actions),
        Possession(doc, selection, inputs, notices),
    )
    menu = SceneMenu(doc, view, selection, window, actions, palette, possession, prefabs)
    fitter = Fitter(doc, sim, fitting, notices, window)

    toolbar, grabber = Toolbar(doc, transport, view), Grabber(transport, view, notices)
    paths = PathHandles(doc, view, selection, placement)
    tools = SceneTools(doc, sim, transport, view, selection, inputs, notices, window, actions, palette, paths)
    bones = BoneOverlay(sim, view, fitting)
    viewport = ViewportPanel(
        doc, transport, view, inputs, renderer, editor.times, toolbar, grabber, tools, bones
    )

    library = AssetLibrary(doc, sim, view, fitting, notices, window, services.opened_models, fitter)
    placer = Placer(doc, sim, view, selection, notices, placement)
    designs = DesignFitter(doc, sim, notices, library.jobs, palette, actions)
    assets = AssetsPanel(doc, fitting, renderer, notices, window, chooser, library, placer, designs)

    preview = PreviewPanel(sim, view, editor.preview, renderer, window)
    clips = ClipList(sim, editor.clips, editor.preview, preview.draw_picture)
    slides = SlideMap(doc, sim, services.replay_pool, window)
    graph = GraphPanel(doc, sim, transport, view, clips, slides, fitting, notices, window, files, connections)

    slide = SlideView(doc, sim, view, editor.motion, footprints, notices, window)
    meshes = MeshesPage(doc, sim, view, fitting, notices, window, chooser, files)
    fit = FitPanel(
        doc, sim, view, clips, fitting, footprints, notices, window, chooser, fitter, slide, meshes
    )

    what_if = WhatIfPanel(
        doc, sim, transport, takes, editor.rules, view, selection, notices, window, services.replay_pool
    )
    mixer = MixerPanel(
        doc, soundscape, editor.meters, notices, lambda name: services.preferences.change(sound_device=name)
    )
    bone_map = BoneMapPanel(doc, view, fitting, notices, window)
    return [
        PanelEntry(viewport, "centre", _NO_SCROLLING),
        PanelEntry(assets, "centre"),
        PanelEntry(graph, "centre", _NO_BAR),
        PanelEntry(ClipToolsPanel(doc, view, fitting, renderer, notices, window), "centre", _NO_SCROLLING),
        PanelEntry(CharacterPanel(doc, sim, editor.motion), "left"),
        PanelEntry(MovesPanel(doc, transport, view, selection, inputs, notices, window, files), "left"),
        PanelEntry(
            InspectorPanel(
                doc, selection, window, files, actions, DesignForm(designs, chooser, library.play_as), prefabs
            ),
            "left",
        ),
        PanelEntry(fit, "left"),
        PanelEntry(RulesPanel(doc, sim, transport, editor.rules), "left"),
        PanelEntry(AnimatorPanel(doc, sim), "upper right"),
        PanelEntry(OutlinerPanel(doc, selection, actions, palette, menu), "upper right"),
        PanelEntry(preview, "upper right", _NO_SCROLLING),
        PanelEntry(what_if, "lower right"),
        PanelEntry(InputPanel(doc, inputs, connections, notices), "lower right"),
        PanelEntry(TimelinePanel(transport, takes, notices, window), "bottom", _NO_SCROLLING),
        PanelEntry(mixer, "bottom"),
        PanelEntry(ImpactsPanel(doc, sim, soundscape, notices, window, files), "bottom"),
        PanelEntry(LogPanel(notices.log), "bottom"),
        PanelEntry(ResourcesPanel(sim, editor.resources, notices), "bottom"),
        PanelEntry(TimingPanel(editor.times), "bottom"),
        PanelEntry(LayersPanel(doc), "bottom", shown=False),
        PanelEntry(bone_map, "floating", _NO_SCROLLING | _NO_DOCKING, shown=False),
        PanelEntry(ManualPanel(window), "floating", _NO_SCROLLING | _NO_DOCKING, shown=False),
    ]
