"""The game's main loop, which joins the simulation, the rules, the options, the sound and the drawing."""

from pathlib import Path

import cinder
import rules
import screen
from cinder.audio import AudioEngine
from cinder.input import InputState
from cinder.platform import Window
from cinder.render import Renderer
from cinder.sim import FollowCamera, Reset, Soundscape, TickClock, build_render_scene
from cinder.takes import Playback, Take
from options import Options
from preferences import Preferences

PROJECT = Path(__file__).parent / "project"


def play(window: Window, preferences_folder: Path, take: Take | None = None) -> rules.State:
    """Runs the game until the player quits. Given a take, it replays that to its end instead."""
    project = cinder.load_project(PROJECT)
    with (
        cinder.Simulation(project, rules=rules) as sim,
        Renderer(window.gl_function) as renderer,
        AudioEngine(headless=window.offscreen) as audio,
        Soundscape(audio, project) as sounds,
    ):
        playback = take and Playback(project, take)
        if playback:
            playback.begin(sim)
        follow, clock = FollowCamera(sim), TickClock()
        controls, quitting = InputState(project.document.bindings), False

        def restart() -> None:
            sim.submit(Reset())
            sim.apply()
            follow.face_start()
            options.is_open = False

        def quit() -> None:
            nonlocal quitting
            quitting = True

        preferences, buttons = (
            Preferences(project, preferences_folder),
            {"Start again": restart, "Quit": quit},
        )
        options = Options(controls, sounds.mixer, preferences, window.key_character, buttons)

        for dt in window.frames(controls):
            options.update()
            if options.is_open:
                controls.tick()  # discard presses made in the menu, so that the game never sees them
            else:
                follow.look(controls, dt)
                for _ in range(clock.advance(dt)):
                    if playback and sim.ticks == playback.take.ticks:
                        quit()
                        break
                    actions = {**controls.tick(), "heading": follow.heading}
                    result = playback.step(sim) if playback else sim.step(actions)
                    sounds.play(result.cues)
            if quitting:
                break
            scene = build_render_scene(sim, clock.alpha)
            camera = follow.follow(scene.player_position, dt)
            sounds.update(camera, sim)
            renderer.render(scene, camera, window.size)
            renderer.show(window.size, screen.overlay(window.size, sim.rules_state, options))
            window.capture_mouse(not options.is_open and not playback)
        state: rules.State = sim.rules_state
        return state
