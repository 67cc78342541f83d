"""A tuned character in a window: python examples/window.py [PROJECT]"""

import sys

import cinder
from cinder.input import InputState
from cinder.platform import Window
from cinder.render import Renderer
from cinder.sim import FollowCamera, TickClock, build_render_scene

project = cinder.load_project(*sys.argv[1:])
with (
    Window("My game", (1280, 720)) as window,
    Renderer(window.gl_function) as renderer,
    cinder.Simulation(project) as sim,
):
    controls, follow, clock = InputState(project.document.bindings), FollowCamera(sim), TickClock()
    for dt in window.frames(controls):
        follow.look(controls, dt)
        for _ in range(clock.advance(dt)):
            sim.step({**controls.tick(), "heading": follow.heading})
        scene = build_render_scene(sim, clock.alpha)
        renderer.render(scene, follow.follow(scene.player_position, dt), window.size)
        renderer.show(window.size)
    print("The player ended at ({:.1f}, {:.1f}, {:.1f})".format(*sim.player.position))
