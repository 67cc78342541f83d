"""SDL's own events and its virtual gamepad, through a real window into an InputState."""

import ctypes

import pytest

from cinder.input import Device, InputEvent, InputState, Listener, PadFamily, code_name, code_number
from cinder.platform import Pad, PadAdded, PadRemoved, Window
from cinder.platform._display import has_only_x11
from cinder.platform._sdl import sdl3
from tests.support.input_events import MAP, button, stick, trigger
from tests.support.pad import DUALSENSE, SWITCH_PRO, XBOX, VirtualPad


class Game:
    """The loop that a game would write."""

    def __init__(self, window):
        self.window, self.state, self.seen = window, InputState(MAP), []

    def frame(self):
        self.state.begin_frame(1 / 60)
        for event in self.window.poll():
            self.seen.append(event)
            if isinstance(event, InputEvent):
                self.state.handle(event)
            elif isinstance(event, PadRemoved):
                self.state.unplug(event.pad)

    def plug(self, **options):
        pad = VirtualPad(self.frame, **options)
        self.frame()
        return pad

    def listen(self):
        listener = Listener("jump")
        self.state.listen(listener)
        return listener


@pytest.fixture
def game():
    with Window("Input", (64, 64), offscreen=True) as window:
        yield Game(window)


def push(kind, member, **fields):
    event = sdl3.SDL_Event(type=kind)
    for name, value in fields.items():
        setattr(getattr(event, member), name, value)
    assert sdl3.SDL_PushEvent(ctypes.byref(event))


@pytest.mark.parametrize(
    ("device", "prefix", "pairs"),
    [
        (Device.KEY, "SCANCODE", "A Z 1 0 Enter:RETURN CapsLock F1 F12 F13 F24 Up Keypad1:KP_1 Keypad0:KP_0"),
        (
            Device.KEY,
            "SCANCODE",
            "NonUsBackslash VolumeDown International1 Lang9 LeftCtrl:LCTRL RightMeta:RGUI",
        ),
        (Device.MOUSE_BUTTON, "BUTTON", "Left Middle Right Back:X1 Forward:X2"),
        (Device.PAD_BUTTON, "GAMEPAD_BUTTON", "South North Start DpadRight:DPAD_RIGHT Misc1 Touchpad Misc6"),
        (Device.PAD_AXIS, "GAMEPAD_AXIS", "LeftX RightY RightTrigger:RIGHT_TRIGGER"),
    ],
)
def test_names_stand_for_sdls_numbers(device, prefix, pairs):
    for ours, _, theirs in (pair.partition(":") for pair in pairs.split()):
        number = getattr(sdl3, f"SDL_{prefix}_{theirs or ours.upper()}")
        assert (code_number(device, ours), code_name(device, number)) == (number, ours)


def test_keys_go_by_scancode_and_repeats_are_dropped(game):
    push(sdl3.SDL_EVENT_KEY_DOWN, "key", scancode=sdl3.SDL_SCANCODE_W, key=ord("z"))
    push(sdl3.SDL_EVENT_KEY_DOWN, "key", scancode=sdl3.SDL_SCANCODE_W, key=ord("z"), repeat=True)
    push(sdl3.SDL_EVENT_KEY_DOWN, "key", scancode=sdl3.SDL_SCANCODE_UNKNOWN)
    game.frame()
    assert [each for each in game.seen if isinstance(each, InputEvent)] == [InputEvent(Device.KEY, "W", 1)]


def test_mouse_movements_add_up(game):
    for amount in (3, 4.5):
        push(sdl3.SDL_EVENT_MOUSE_MOTION, "motion", yrel=amount)
    game.frame()
    assert game.state.motion("look_y") == pytest.approx(0.075)


def test_what_is_printed_on_a_key(game, monkeypatch):
    assert [game.window.key_character(code) for code in ("W", "Slash", "Space", "F1")] == [
        "W",
        "/",
        None,
        None,
    ]
    monkeypatch.setattr(sdl3, "SDL_GetKeyFromScancode", lambda *_: ord("ß"))
    assert game.window.key_character("Minus") == "ß"


@pytest.mark.parametrize(
    ("model", "family"),
    [(DUALSENSE, PadFamily.PLAYSTATION), (SWITCH_PRO, PadFamily.SWITCH), (XBOX, PadFamily.XBOX)],
)
def test_a_pad_comes_and_goes_with_its_name_and_family(game, model, family):
    pad = game.plug(**model)
    assert game.window.pads[pad.id] == Pad(model["name"], family)
    pad.unplug()
    assert pad.id not in game.window.pads
    assert game.seen.index(PadAdded(pad.id)) < game.seen.index(PadRemoved(pad.id))


@pytest.mark.parametrize(
    ("act", "heard"),
    [
        (lambda pad: pad.button("West", True), button("West")),
        (lambda pad: pad.move(LeftTrigger=0.9), trigger("LeftTrigger")),
        (lambda pad: pad.move(RightY=-1), stick("RightY", -1)),
    ],
)
@pytest.mark.parametrize("plugged_while_listening", [False, True])
def test_listening_past_an_axis_at_minus_one_and_a_drifting_stick(game, act, heard, plugged_while_listening):
    listener = game.listen() if plugged_while_listening else None
    pad = game.plug(resting={"RightX": -1})
    listener = listener or game.listen()
    for drift in (0.15, 0.1, -0.15):
        pad.move(LeftX=drift, LeftY=0.15, RightX=-1 + abs(drift) / 5)
    assert not listener.done
    act(pad)
    assert listener.binding == heard


def test_a_pad_whose_first_report_comes_late_is_not_heard_to_move(game, monkeypatch):
    monkeypatch.setattr(sdl3, "SDL_IsJoystickVirtual", lambda _: False)
    listener, pad = game.listen(), game.plug()
    for value in (-32768, -32000):
        push(sdl3.SDL_EVENT_GAMEPAD_AXIS_MOTION, "gaxis", which=pad.id, axis=2, value=value)
    game.frame()
    assert game.state.stick("Right")[0] == pytest.approx(-32000 / 32767)
    assert not listener.done


def test_unplugging_with_the_stick_over_and_plugging_in_again(game):
    for _ in range(2):
        pad = game.plug()
        pad.move(LeftY=-1)
        pad.button("South", True)
        tick = game.state.tick()
        assert (tick["move_y"], tick.pressed("jump")) == (1, True)
        pad.unplug()
        ticks = [game.state.tick() for _ in range(3)]
        assert [(each["move_y"], each.released("jump")) for each in ticks] == [
            (0, True),
            (0, False),
            (0, False),
        ]


def test_one_pad_drifts_while_another_is_in_use(game):
    drifting, used = game.plug(), game.plug()
    used.move(LeftY=-0.6)
    for drift in (0.3, 0.35, 0.28):
        drifting.move(LeftX=drift, LeftY=drift)
        assert game.state.vector("move_x", "move_y") == pytest.approx((0, 0.5), abs=1e-4)
    used.move(LeftY=0)
    drifting.move(LeftX=0.33)
    assert game.state.vector("move_x", "move_y") == (0, 0)
    assert game.state.pad_in_use == used.id


@pytest.mark.parametrize(("system", "chosen"), [("linux", True), ("darwin", False), ("win32", False)])
def test_a_display_variable_chooses_x11_only_on_linux(monkeypatch, system, chosen):
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.delenv("XDG_RUNTIME_DIR", raising=False)
    monkeypatch.setattr("sys.platform", system)
    assert has_only_x11() is chosen
