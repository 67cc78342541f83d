import math
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cinder import BadValueError
from cinder.input import Binding, Control, Device, InputEvent, InputMap, InputState
from tests.support.input_events import MAP, key, move, set_button, set_key, stick, tap, trigger


@pytest.fixture
def state():
    return InputState(MAP)


def edges(state, action, ticks):
    taken = [state.tick() for _ in range(ticks)]
    return "".join(
        "P" if t.pressed(action) else "R" if t.released(action) else ".h"[t[action]] for t in taken
    )


def test_it_works_without_sdl():
    program = "import sys, cinder.input; sys.exit('sdl3' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_a_key_gives_its_scale_while_held_and_opposite_keys_cancel():
    state = InputState(MAP.with_bindings("move_y", [key("W", 0.75), key("S", -0.25)]))
    set_key(state, "W", 1)
    assert state.tick()["move_y"] == state.tick()["move_y"] == 0.75
    set_key(state, "S", 1)
    assert state.axis("move_y") == 0.5
    set_key(state, "W", 0)
    assert state.axis("move_y") == -0.25


def test_a_key_and_a_stick_together_are_no_faster(state):
    set_key(state, "W", 1)
    move(state, LeftY=-1)
    assert state.axis("move_y") == 1


@pytest.mark.parametrize(("level", "value"), [(0.1, 0), (0.2, 0), (0.3, 0.25), (0.6, 1), (-1, -2), (7, 2)])
def test_a_dead_zone_is_rescaled(level, value):
    state = InputState(MAP.with_bindings("move_x", [stick("LeftX", 2, radial=False)]))
    move(state, LeftX=level, LeftY=0.9)
    assert state.axis("move_x") == pytest.approx(value)


def test_a_radial_dead_zone_keeps_the_direction(state):
    move(state, LeftX=0.12, LeftY=-0.12)
    assert state.vector("move_x", "move_y") == (0, 0)
    move(state, LeftX=0.168, LeftY=-0.576)  # 0.6 long, along (7, 24) / 25: half way from 0.2 to 1
    assert state.vector("move_x", "move_y") == pytest.approx((0.14, 0.48))


@given(st.floats(-1, 1), st.floats(-1, 1))
def test_no_place_of_a_radial_stick_is_faster_than_straight_ahead(x, y):
    state = InputState(MAP)
    move(state, LeftX=x, LeftY=y)
    assert math.hypot(state.axis("move_x"), state.axis("move_y")) <= 1 + 1e-12


@pytest.mark.parametrize("scale", [1, 0.5, 3])
def test_two_keys_are_no_faster_than_one(scale):
    bindings = MAP.with_bindings("move_x", [key("D", scale)]).with_bindings("move_y", [key("W", scale)])
    state = InputState(bindings)
    set_key(state, "W", 1)
    assert state.vector("move_x", "move_y") == (0, scale)
    set_key(state, "D", 1)
    assert state.vector("move_x", "move_y") == pytest.approx((scale * math.sqrt(0.5),) * 2)


def test_mouse_movement_adds_up_in_a_frame_and_reaches_one_tick(state):
    for frame in ([3, 4, -2], [10]):
        state.begin_frame(0.004)
        for amount in frame:
            state.handle(InputEvent(Device.MOUSE_MOTION, "Y", amount))
        assert state.motion("look_y") == pytest.approx(sum(frame) / 100)
    assert [state.tick()["look_y"], state.tick()["look_y"]] == pytest.approx([0.15, 0])


def test_held_pressed_and_released(state):
    set_key(state, "Space", 1)
    assert (state.pressed("jump"), state.held("jump"), state.released("jump")) == (True, True, False)
    assert edges(state, "jump", 2) == "Ph"
    state.begin_frame(0.01)
    set_key(state, "Space", 1)  # a repeat
    assert not state.pressed("jump")
    assert state.tick().held("jump")
    set_key(state, "Space", 0)
    assert (state.pressed("jump"), state.held("jump"), state.released("jump")) == (False, False, True)
    assert edges(state, "jump", 2) == "R."


def test_edges_wait_through_frames_that_run_no_tick(state):
    tap(state, "Space")
    tap(state, "Space")
    for _ in range(5):
        state.begin_frame(0.001)
    assert not state.pressed("jump")
    assert edges(state, "jump", 5) == "PRPR."


@given(st.lists(st.sampled_from(["down", "up", "tick"]), max_size=60))
def test_presses_and_releases_take_turns_however_many_pile_up(steps):
    state, seen = InputState(MAP), ""
    for step in [*steps, "up", *["tick"] * 7]:
        if step == "tick":
            seen += edges(state, "jump", 1)
        else:
            set_key(state, "Space", step == "down")
    turns = seen.replace(".", "").replace("h", "")
    assert turns == "PR" * (len(turns) // 2)
    assert bool(turns) == ("down" in steps)
    assert seen.endswith(".")


def test_an_action_with_two_keys_is_held_until_both_are_up(state):
    set_key(state, "C", 1)
    set_key(state, "LeftCtrl", 1)
    set_key(state, "C", 0)
    assert edges(state, "crouch", 3) == "Phh"
    set_key(state, "LeftCtrl", 0)
    assert edges(state, "crouch", 2) == "R."


def test_a_trigger_that_trembles_at_the_threshold_fires_once(state):
    for level in (-1, 0.3, 0.51, 0.49, 0.52, 0.45, 0.55):
        move(state, RightTrigger=level)
    assert edges(state, "fire", 3) == "Phh"


def test_an_action_takes_half_a_stick_and_any_sign_of_key():
    bindings = MAP.with_bindings("jump", [stick("RightY", -1)]).with_bindings("fire", [key("F", -1)])
    state = InputState(bindings)
    move(state, RightY=1)
    assert not state.held("jump")
    move(state, RightY=-1)
    set_key(state, "F", 1)
    assert state.held("jump")
    assert state.held("fire")


def test_a_trigger_at_minus_one_does_not_drive_an_axis():
    state = InputState(MAP.with_bindings("move_y", [trigger("LeftTrigger")]))
    move(state, LeftTrigger=-1)
    assert state.axis("move_y") == 0


@pytest.mark.parametrize(("amounts", "seen"), [([1], "PR."), ([0.1] * 10, "PR."), ([-1, 0.4], "...")])
def test_a_notch_of_the_wheel_is_a_tap(amounts, seen):
    state = InputState(MAP.with_bindings("jump", [Binding(Device.MOUSE_WHEEL, "Y")]))
    for amount in amounts:
        state.handle(InputEvent(Device.MOUSE_WHEEL, "Y", amount))
    assert edges(state, "jump", 3) == seen


def test_release_all_can_be_narrowed_to_a_device(state):
    set_key(state, "W", 1)
    set_button(state, "South", 1)
    state.release_all(Device.KEY)
    assert (state.axis("move_y"), state.held("jump")) == (0, True)
    state.release_all()
    assert edges(state, "jump", 3) == "PR."


def test_unplugging_one_pad_leaves_the_other_and_the_keys(state):
    set_key(state, "D", 1)
    set_button(state, "East", 1, pad=1)
    set_button(state, "South", 1, pad=2)
    move(state, pad=2, LeftY=-1)
    state.tick()
    state.unplug(2)
    tick = state.tick()
    assert (tick["move_x"], tick["move_y"], tick["crouch"], tick.released("jump")) == (1, 0, True, True)
    assert edges(state, "jump", 2) == ".."


def test_the_pad_in_use_wins_over_one_that_drifts(state):
    move(state, pad=1, LeftX=0.35)
    move(state, pad=2, LeftY=-0.6)
    move(state, pad=1, LeftX=0.38)
    assert state.vector("move_x", "move_y") == pytest.approx((0, 0.5))
    move(state, pad=2, LeftY=0)
    move(state, pad=1, LeftX=0.33)
    assert state.vector("move_x", "move_y") == (0, 0), "it wins while it is centred too"
    move(state, pad=1, LeftX=1)
    assert (state.pad_in_use, state.axis("move_x")) == (1, 1)


def test_a_stuck_axis_never_takes_over(state):
    move(state, pad=1, initial=True, LeftY=-1)
    set_button(state, "South", 1, pad=2)
    state.release_all()
    move(state, pad=1, LeftY=-0.98)
    assert (state.pad_in_use, state.axis("move_y")) == (2, 0)


def test_a_bump_on_another_pad_does_not_stop_a_pushed_stick(state):
    move(state, pad=1, LeftY=-1)
    set_button(state, "North", 1, pad=2)
    assert state.axis("move_y") == 1


def test_a_new_map_applies_at_once(state):
    set_key(state, "Space", 1)
    state.tick()
    dash = Control("dash", "action", (key("Space"),))
    state.map = MAP.with_bindings("jump", []).with_control(dash).without_control("fire")
    tick = state.tick()
    assert tick.released("jump")
    assert tick.pressed("dash")
    assert "fire" not in tick


def test_a_tick_feeds_the_simulation(sim):
    state = InputState(sim.project.document.bindings)
    set_key(state, "w", 1)
    for _ in range(30):
        sim.step(state.tick())
    assert sim.player.velocity[2] < -1


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda state: state.held("jmup"), 'Did you mean "jump"'),
        (lambda state: state.tick().pressed("jmup"), 'Did you mean "jump"'),
        (lambda state: state.pressed("move_x"), "is an axis"),
        (lambda state: state.stick("left"), 'Did you mean "Left"'),
        (lambda state: state.handle("Space"), "expected an InputEvent"),
        (lambda state: set_key(state, "Spcae", 1), 'Did you mean "Space"'),
        (lambda state: move(state, LeftX=math.nan), "value"),
        (lambda state: state.begin_frame(-1), "dt"),
        (lambda _: InputState(MAP.with_bindings("jump", [stick("LeftX", dead_zone=1)])), "0 to 0.99"),
        (lambda _: Binding(Device.KEY, "W", radial=True), "not a stick"),
        (lambda _: Control("two words", "axis"), "will not do as a name"),
        (lambda _: InputMap((MAP["jump"], MAP["jump"])), "two controls"),
        (lambda _: MAP.conflicts("jump", 2), "no slot 2"),
    ],
)
def test_mistakes_are_explained(state, mistake, message):
    with pytest.raises(BadValueError, match=message):
        mistake(state)


def test_reset_puts_back_one_control_or_all_and_keeps_a_games_own():
    dash = Control("dash", "action", (key("Q"),))
    edited = MAP.with_bindings("jump", []).without_control("move_y").with_control(dash)
    assert edited.reset(MAP, "jump") == MAP.without_control("move_y").with_control(dash)
    assert edited.reset(MAP).controls == (*MAP.controls, dash)
