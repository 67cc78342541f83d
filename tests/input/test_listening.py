import pytest

from cinder import BadValueError
from cinder.input import Binding, Conflict, Device, InputEvent, InputState, Listener
from tests.support.input_events import MAP, button, key, move, set_button, set_key, stick, tap, trigger

PAD = (Device.PAD_BUTTON, Device.PAD_AXIS)


@pytest.fixture
def state():
    return InputState(MAP)


def listen(state, control, **options):
    listener = Listener(control, **options)
    state.listen(listener)
    return listener


def test_it_replaces_an_actions_bindings_and_adds_to_an_axis(state):
    listener = listen(state, "jump")
    tap(state, "J")
    assert listener.apply(MAP) == MAP.with_bindings("jump", [key("J")])
    listener = listen(state, "move_y", direction=-1)
    tap(state, "Down")
    assert listener.apply(MAP)["move_y"].bindings == (*MAP["move_y"].bindings, key("Down", -1))


def test_narrowed_to_a_device_it_hears_and_replaces_only_that(state):
    listener = listen(state, "jump", devices=PAD)
    set_key(state, "W", 1)
    assert not listener.done
    assert state.axis("move_y") == 0
    set_button(state, "North", 1)
    assert listener.apply(MAP)["jump"].bindings == (key("Space"), button("North"))


@pytest.mark.parametrize(
    ("control", "slot", "bindings"),
    [
        ("crouch", 1, (key("C"), key("J"), button("East"))),
        ("jump", 2, (key("Space"), button("South"), key("J"))),
        ("move_y", 1, (key("W"), key("J", -1), stick("LeftY", -1))),
    ],
)
def test_narrowed_to_a_slot_it_changes_only_that(state, control, slot, bindings):
    listener = listen(state, control, slot=slot)
    tap(state, "J")
    assert listener.apply(MAP) == MAP.with_bindings(control, bindings)


def test_a_rebound_slot_keeps_its_tuning():
    tuned = MAP.with_bindings("move_x", [stick("LeftX", 2, 0.35, radial=False)])
    state = InputState(tuned)
    listener = listen(state, "move_x", slot=0, direction=-1)
    move(state, RightX=-0.9)
    assert listener.apply(tuned)["move_x"].bindings == (stick("RightX", 2, 0.35, radial=False),)


@pytest.mark.parametrize(
    ("device", "code", "wobble"),
    [
        (Device.KEY, "J", [1]),
        (Device.KEY, "Space", [1]),
        (Device.MOUSE_BUTTON, "Back", [1]),
        (Device.PAD_BUTTON, "North", [1]),
        (Device.PAD_AXIS, "LeftTrigger", [0.7, 0.45, 0.3, 1]),
        (Device.PAD_AXIS, "RightX", [0.7, 0.45, 0.3, 1]),
    ],
)
def test_the_capturing_press_fires_neither_then_nor_while_held(state, device, code, wobble):
    listener = listen(state, "jump")
    state.handle(InputEvent(device, code, 1))
    assert not state.tick()["jump"]
    state.map = listener.apply(MAP)
    for level in [*wobble, 0]:
        state.begin_frame(0.1)
        state.handle(InputEvent(device, code, level))
        assert not state.tick()["jump"]
    state.handle(InputEvent(device, code, 1))
    assert state.tick().pressed("jump")


def test_what_was_held_when_it_began_is_not_heard_until_pressed_again(state):
    set_key(state, "Enter", 1)
    move(state, LeftX=1)
    listener = listen(state, "jump")
    set_key(state, "Enter", 1)
    for level in (0.95, 0.6, 0):
        move(state, LeftX=level)
    set_key(state, "Enter", 0)
    assert not listener.done
    move(state, LeftX=1)
    assert listener.binding == stick("LeftX")


@pytest.mark.parametrize(
    ("last", "heard"),
    [
        (InputEvent(Device.PAD_BUTTON, "West", 1), button("West")),
        (InputEvent(Device.PAD_AXIS, "LeftTrigger", 0.8), trigger("LeftTrigger")),
    ],
)
def test_drift_and_resting_axes_are_ignored(state, last, heard):
    listener = listen(state, "jump")
    move(state, initial=True, RightX=-1, RightTrigger=0.6)
    for jitter in (0, 0.03, 0, 0.05):
        move(
            state, LeftTrigger=-1 + jitter, RightX=-1 + jitter, RightTrigger=0.6 + jitter, LeftY=0.15 - jitter
        )
    assert not listener.done
    state.handle(last)
    assert listener.binding == heard


def test_a_slanted_push_binds_the_axis_that_went_further(state):
    listener = listen(state, "jump")
    move(state, RightX=0.55, RightY=-0.83)
    assert listener.binding == stick("RightY", -1)
    assert state.stick("Right") == (0, 0)
    state.begin_frame(0.01)
    move(state, RightX=1)
    assert listener.binding == stick("RightY", -1), "a later frame changes nothing"


def test_pointer_jitter_and_creep_are_ignored_but_a_sweep_binds(state):
    listener = listen(state, "move_x", devices=[Device.MOUSE_MOTION])
    for frame in range(200):
        state.begin_frame(1 / 60)
        state.handle(InputEvent(Device.MOUSE_MOTION, "X", 12 if frame % 2 else -12))
        state.handle(InputEvent(Device.MOUSE_MOTION, "Y", 2))
    assert not listener.done
    for _ in range(4):
        state.begin_frame(1 / 60)
        state.handle(InputEvent(Device.MOUSE_MOTION, "X", -30))
    assert listener.binding == Binding(Device.MOUSE_MOTION, "X", -0.005)


def test_by_default_the_wheel_is_heard_and_the_pointer_is_not(state):
    listener = listen(state, "jump")
    state.handle(InputEvent(Device.MOUSE_MOTION, "Y", 500))
    state.handle(InputEvent(Device.MOUSE_WHEEL, "Y", -1))
    assert listener.binding == Binding(Device.MOUSE_WHEEL, "Y", -1)
    assert state.tick()["look_y"] == 0


def test_escape_ends_it_and_fires_nothing():
    bindings = MAP.with_bindings("fire", [key("Escape")])
    state = InputState(bindings)
    listener = listen(state, "jump", devices=PAD)
    set_key(state, "Escape", 1)
    assert listener.done
    assert listener.apply(bindings) is bindings
    assert not state.tick()["fire"]


def test_a_game_chooses_what_cancels_and_what_is_reserved(state):
    listener = listen(state, "jump", cancel_on=[button("Start")], exclude=[key("F1")])
    tap(state, "F1")
    assert not listener.done
    set_button(state, "Start", 1)
    assert (listener.done, listener.binding) == (True, None)


def test_it_counts_down_and_then_the_controls_work_again(state):
    listener = listen(state, "jump", timeout=3)
    state.begin_frame(1.25)
    assert (listener.remaining, listener.done) == (1.75, False)
    state.begin_frame(2)
    assert (listener.remaining, listener.done, state.listener) == (0, True, None)
    set_key(state, "Space", 1)
    assert state.held("jump")
    assert listener.binding is None


def test_a_second_listener_ends_the_first(state):
    first, second = listen(state, "jump"), listen(state, "crouch")
    tap(state, "J")
    assert (first.done, first.binding, second.binding) == (True, None, key("J"))


@pytest.mark.parametrize(
    ("choice", "crouch"),
    [
        ("swap", [key("Space"), key("LeftCtrl"), button("East")]),
        ("replace", [key("LeftCtrl"), button("East")]),
        ("keep", [key("C"), key("LeftCtrl"), button("East")]),
    ],
)
def test_a_conflict_is_swapped_replaced_or_kept(state, choice, crouch):
    listener = listen(state, "jump", slot=0)
    tap(state, "C")
    assert listener.conflicts(MAP) == (Conflict("crouch", 0, 1),)
    expected = MAP.with_bindings("jump", [key("C"), button("South")]).with_bindings("crouch", crouch)
    assert listener.apply(MAP, choice) == expected


def test_the_two_ends_of_one_axis_conflict_and_swap(state):
    listener = listen(state, "move_y", slot=0)
    tap(state, "S")
    assert listener.conflicts(MAP) == (Conflict("move_y", 1, -1),)
    assert listener.apply(MAP, "swap")["move_y"].bindings == (key("S"), key("W", -1), stick("LeftY", -1))
    assert listener.apply(MAP, "replace")["move_y"].bindings == (key("S"), stick("LeftY", -1))


def test_sticks_swap_without_becoming_inverted(state):
    listener = listen(state, "move_y", slot=2)
    move(state, RightY=-1)
    swapped = listener.apply(MAP, "swap")
    assert swapped["move_y"].bindings[2] == stick("RightY", -1)
    assert swapped["look_y"].bindings[1] == stick("LeftY")


def test_a_swap_hands_over_a_binding_of_the_same_kind_of_device(state):
    listener = listen(state, "jump")
    set_button(state, "East", 1)
    assert listener.apply(MAP, "swap")["crouch"].bindings[2] == button("South")
    listener = listen(state, "fire")
    tap(state, "Space")
    assert listener.displaced(MAP) is None
    assert listener.apply(MAP, "swap")["jump"].bindings == (button("South"),)


def test_its_own_key_is_no_conflict_and_is_not_doubled(state):
    listener = listen(state, "crouch", slot=0)
    tap(state, "C")
    assert (listener.conflicts(MAP), listener.apply(MAP)) == ((), MAP)
    listener = listen(state, "crouch", slot=0)
    tap(state, "LeftCtrl")
    assert listener.conflicts(MAP) == ()
    assert listener.apply(MAP)["crouch"].bindings == (key("LeftCtrl"), button("East"))


def test_two_actions_may_have_half_a_stick_each():
    bindings = MAP.with_bindings("jump", [stick("RightX")]).with_bindings("fire", [stick("RightX", -1)])
    assert bindings.conflicts("jump", 0) == ()
    bindings = bindings.with_bindings("move_x", [stick("RightX")])
    assert bindings.conflicts("fire", 0) == (Conflict("move_x", 0, -1),)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda state: listen(state, "jmup"),
        lambda _: Listener("jump", slot=-1),
        lambda _: Listener("jump", direction=0),
        lambda _: Listener("jump", devices=["keyboard"]),
        lambda _: Listener("jump", timeout=-1),
        lambda _: Listener("jump").apply(MAP, "both"),
    ],
)
def test_mistakes_are_refused(state, mistake):
    with pytest.raises(BadValueError):
        mistake(state)
