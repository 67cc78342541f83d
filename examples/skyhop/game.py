"""The game's main loop, which joins the simulation, the rules, the options, the sound and the drawing."""

from pathlib import Path

import cinder
import screen
from cinder.audio import AudioEngine, AudioSource
from cinder.input import InputState
from cinder.platform import Window
from cinder.render import Renderer
from cinder.sim import FollowCamera, Soundscape, TickClock, build_render_scene
from cinder.takes import Playback, Take
from options import Options
from preferences import Preferences
from rules import Rules

PROJECT = Path(__file__).parent / "project"
_GEM_SOUND = AudioSource(path="assets/sounds/chime.wav", bus="effects", loop=False, spatial=False)


def play(window: Window, preferences_folder: Path, take: Take | None = None) -> Rules:
    """Runs the game until the player quits. Given a take, it replays that to its end instead."""
    project = cinder.load_project(PROJECT)
    with (
        cinder.Simulation(project) as sim,
        Renderer(window.gl_function) as renderer,
        AudioEngine(headless=window.offscreen) as audio,
        Soundscape(audio, project) as sounds,
    ):
        playback = take and Playback(project, take)
        if playback:
            playback.begin(sim)
        rules, follow, clock = Rules(sim), FollowCamera(sim), TickClock()
        controls, quitting = InputState(project.document.bindings), False

        def restart() -> None:
            rules.restart()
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
                        return rules
                    actions = {**controls.tick(), "heading": follow.heading}
                    result = playback.step(sim) if playback else sim.step(actions)
                    sounds.play(result.cues)
                    if rules.follow(result):
                        sounds.play_source(_GEM_SOUND)
            if quitting:
                break
            scene = build_render_scene(sim, clock.alpha)
            camera = follow.follow(scene.player_position, dt)
            sounds.update(camera, sim)
            renderer.render(scene, camera, window.size)
            renderer.show(window.size, screen.overlay(window.size, rules, options))
            window.capture_mouse(not options.is_open and not playback)
        return rules
