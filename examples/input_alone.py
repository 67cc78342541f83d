"""Input on its own: an action is rebound to the next key pressed. A window would supply the events."""

from cinder.input import Binding, Control, Device, InputEvent, InputMap, InputState, Listener, binding_label

controls = InputState(InputMap((Control("jump", "action", (Binding(Device.KEY, "Space"),)),)))


def tap(key: str) -> None:
    controls.begin_frame(1 / 60)
    for value in (1, 0):
        controls.handle(InputEvent(Device.KEY, key, value))


listener = Listener("jump")
controls.listen(listener)
tap("J")
controls.map = listener.apply(controls.map)
tap("J")
key = binding_label(controls.map["jump"].bindings[0])
print(f"Jump is now on {key}, and pressed: {controls.pressed('jump')}")
