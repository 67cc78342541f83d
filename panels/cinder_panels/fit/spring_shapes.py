"""The player's spring chains and their colliders, drawn over the viewport's picture."""

import math

import numpy as np
from imgui_bundle import ImVec2, imgui

from cinder import Simulation
from cinder_panels import widgets
from cinder_panels.state.viewport import ViewportState
from cinder_panels.widgets import theme


def draw_spring_shapes(sim: Simulation, view: ViewportState, origin: ImVec2, size: tuple[int, int]) -> None:
    """Draws each bone that swings as a line, and the outline of each collider."""
    player, model, bones = sim.project.document.player, view.player.model, sim.player_pose()[1].bones
    own, skeleton = player.springs, model.rig.skeleton
    if not own.enabled or len(bones) != len(skeleton.parents):  # a panel may have rewound to another model
        return
    frames = view.player.transform[:3, :3] @ bones
    frames[:, :, 3] += view.player.transform[:3, 3]
    matrix, canvas = view.camera.view_projection(size[0] / size[1]), imgui.get_window_draw_list()

    stated = [(each, player.scale) for each in model.spring_colliders if own.from_file]
    for collider, scale in (*stated, *((each, 1.0) for each in own.colliders)):
        if (bone := skeleton.find(collider.bone)) is None:
            continue
        axes = frames[bone, :, :3] / np.maximum(np.linalg.norm(frames[bone, :, :3], axis=0), 1e-30)
        ends = (
            np.array([collider.position, collider.end or collider.position]) * scale @ axes.T
            + frames[bone, :, 3]
        )
        rims = ends + view.camera.axes[:, 0] * collider.radius * scale
        pixels = widgets.on_screen(matrix, np.vstack([ends, rims]), origin, size)
        if (np.abs(pixels) < 1e5).all():
            angle = math.atan2(*(pixels[1] - pixels[0])[::-1]) + math.pi / 2
            for end in (0, 1):
                start, radius = angle + end * math.pi, math.dist(pixels[end], pixels[end + 2])
                canvas.path_arc_to(ImVec2(*pixels[end]), radius, start, start + math.pi)
            canvas.path_stroke(
                theme.packed(theme.BLUE, 0.8), flags=imgui.ImDrawFlags_.closed.value, thickness=1.0
            )

    chains = (*(model.spring_chains if own.from_file else ()), *own.chains)
    swinging = {skeleton.find(chain.bone) for chain in chains if chain.toward is None}
    links = [
        (skeleton.find(each.bone), skeleton.find(each.toward)) for each in chains if each.toward is not None
    ]
    for bone, parent in enumerate(skeleton.parents):
        if parent in swinging:
            swinging.add(bone)
            links.append((parent, bone))
    pixels, color = widgets.on_screen(matrix, frames[:, :, 3], origin, size), theme.packed(theme.EMBER)
    seen = {
        bone: ImVec2(*pixel) for bone, pixel in enumerate(pixels.tolist()) if all(abs(x) < 1e5 for x in pixel)
    }
    for top, tip in links:
        if top in seen and tip in seen:
            canvas.add_line(seen[top], seen[tip], color, widgets.em(0.12))
    for bone in seen.keys() & swinging:
        canvas.add_circle_filled(seen[bone], widgets.em(0.17), color)
