"""Shared fixtures. Each owner that they hand out must end the test with nothing left alive."""

import contextlib
import secrets
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import cinder
from cinder.anim import AnimationSystem
from cinder.audio import AudioEngine
from cinder.physics import BodyGroup, PhysicsWorld
from cinder.project import save_project
from cinder_app.files.preferences import UserFolders

CORPUS = Path(__file__).parents[2] / "shared" / "corpus"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _apart_from_the_users_files(monkeypatch, tmp_path_factory):
    home = tmp_path_factory.getbasetemp() / "homes" / secrets.token_hex(8)
    for kind in ("CONFIG", "STATE", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home))


@pytest.fixture(autouse=True)
def _with_a_ctrl_key(monkeypatch):
    """The tests press Ctrl, on a Mac too."""
    monkeypatch.setattr("cinder_panels.text.keys._IS_MAC", False)


def assert_nothing_alive(owner):
    report = cinder.LeakReport(owner.resources(named=True))
    assert report.clean, str(report)


@contextlib.contextmanager
def tidied(owner, adders, remove):
    """Removes what the test itself added, then checks that the owner's own counts are back at zero.

    Whatever the owner made along the way, such as shapes and a ragdoll's joints, must have gone with it.
    """
    added = []

    def recording(add):
        def record(*args, **kwargs):
            made = add(*args, **kwargs)
            added.extend(made if isinstance(made, BodyGroup) else [made])
            return made

        return record

    for name in adders:
        setattr(owner, name, recording(getattr(owner, name)))
    with owner:
        yield owner
        for thing in reversed(added):
            with contextlib.suppress(cinder.HandleError):
                remove(thing)
        assert_nothing_alive(owner)


@pytest.fixture
def make_world():
    with contextlib.ExitStack() as stack:

        def make(**options):
            world = PhysicsWorld(**{"workers": 0, **options})
            adders = ("add_bodies", "add_character", "add_joint", "add_ragdoll")
            return stack.enter_context(tidied(world, adders, world.remove))

        yield make


@pytest.fixture
def world(make_world):
    return make_world()


@pytest.fixture
def animation():
    system = AnimationSystem()
    with tidied(system, ["add", "add_crowd"], system.remove):
        yield system


@pytest.fixture
def audio():
    engine = AudioEngine(headless=True)

    def remove(thing):
        (engine.release if hasattr(thing, "playing") else engine.remove_bus)(thing)

    with tidied(engine, ["add_bus", "play"], remove):
        yield engine


@pytest.fixture
def make_sim():
    made = []

    def make(project=None, workers=0):
        made.append(cinder.Simulation(project, workers=workers))
        return made[-1]

    yield make
    for report in [sim.close() for sim in made]:
        assert report.clean, str(report)


@pytest.fixture
def sim(make_sim):
    return make_sim()


@pytest.fixture
def open_sandbox(request, monkeypatch):
    """Opens the real window, offscreen, and returns a driver for it. Opening another closes the last."""
    import moderngl

    from tests.support.driver import Driver

    drivers, looks = [], request.node.get_closest_marker("pixels")
    if not looks:
        monkeypatch.setattr(
            "cinder.render._renderer._read", lambda *_: pytest.fail("mark this test `pixels`")
        )
        # OpenGL still checks each draw, but has no instance whose vertices it must shade.
        draw = moderngl.VertexArray.render
        monkeypatch.setattr(
            moderngl.VertexArray, "render", lambda *given, **named: draw(*given, **named | {"instances": 0})
        )

    def close_last():
        if drivers and not drivers[-1].closed:
            report = drivers[-1].close()
            assert report.clean, str(report)

    def open_one(project=None, **options):
        close_last()
        with monkeypatch.context() as patch:
            # Mesa still takes every call, but fills no pixels, which is four fifths of a frame's time.
            patch.setenv("LP_NO_RAST", "0" if looks else "1")
            if not looks:
                patch.setenv("LP_NUM_THREADS", "0")
            drivers.append(Driver(project or cinder.load_project(), **options))
        return drivers[-1]

    yield open_one
    close_last()


@pytest.fixture
def ui(open_sandbox):
    return open_sandbox()


@pytest.fixture
def folders(tmp_path):
    """For a sandbox that remembers."""
    return UserFolders(tmp_path / "config", tmp_path / "state")


@pytest.fixture
def game(tmp_path):
    """The playground, saved as a project of the user's."""
    return save_project(cinder.load_project(), tmp_path / "game")


@pytest.fixture
def at_the_keyboard(monkeypatch):
    """Takes the keys to hold in each frame of whatever window opens next."""
    from cinder.platform import Window
    from tests.support.keyboard import playing

    monkeypatch.setenv("SDL_VIDEO_DRIVER", "offscreen")
    return lambda frames: monkeypatch.setattr(Window, "present", playing(frames))


@pytest.fixture
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("the corpus of other people's files is not beside this checkout")
    return CORPUS
