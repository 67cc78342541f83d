"""The bindings file: a header, then one binding a line."""

import re

from cinder._errors import BadValueError, quoted, suggest
from cinder._files import PathLike, file_error, read_text, write_atomically
from cinder._schema import checked, from_plain
from cinder.input._codes import Device, code_name, code_number
from cinder.input._map import Binding, Control, InputMap

_MAGIC = "cinder-input"
_VERSION = 1
_OPTIONS = {"scale": 1.0, "dead_zone": 0.0}
_KINDS = ("action", "axis")


def write_map(input_map: InputMap, path: PathLike) -> None:
    lines = [f"{_MAGIC} {_VERSION}"]
    for control in checked(input_map, InputMap).controls:
        head = f"{control.kind} {control.name}"
        lines += [f"{head} {_binding_text(binding)}" for binding in control.bindings] or [head]
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode())


def _binding_text(binding: Binding) -> str:
    words = [binding.device.value, binding.code]
    for option, default in _OPTIONS.items():
        if (value := getattr(binding, option)) != default:
            words += [option, repr(value).removesuffix(".0")]
    return " ".join(words)


def read_map(path: PathLike) -> InputMap:
    numbered = enumerate(read_text(path).split("\n"), 1)
    # Editors and chat programs slip in zero-width marks and typographic minus signs.
    tidy = str.maketrans({"\ufeff": None, "\u200b": None, "\u2212": "-", "=": " "})
    lines = [(n, words) for n, line in numbered if (words := line.partition("#")[0].translate(tidy).split())]
    if not lines:
        raise file_error(path, f'it is empty. A bindings file begins with "{_MAGIC} {_VERSION}".')
    controls: dict[str, tuple[Control, list[Binding]]] = {}
    for number, words in lines:
        try:
            if number == lines[0][0]:
                _check_header(words)
                continue
            control = _control(words)
            first, bindings = controls.setdefault(control.name, (control, []))
            if first.kind != control.kind:
                raise BadValueError(f"{quoted(first.name)} is an {first.kind} further up; it cannot be both.")
            if len(words) > 2:
                bindings.append(_binding(words[2:]))
        except BadValueError as error:
            raise file_error(path, f"line {number}: {error}") from None
    return InputMap(tuple(Control(c.name, c.kind, tuple(bindings)) for c, bindings in controls.values()))


def _check_header(words: list[str]) -> None:
    if len(words) != 2 or words[0].lower() != _MAGIC or not re.fullmatch(r"[1-9]\d{0,8}", words[1]):
        raise BadValueError(f'a bindings file begins with "{_MAGIC} {_VERSION}"; add that line.')
    if int(words[1]) > _VERSION:
        raise BadValueError(f"this is {_MAGIC} {words[1]}, from a newer Cinder. Upgrade Cinder to open it.")


def _control(words: list[str]) -> Control:
    kind = words[0].lower()
    if kind not in _KINDS:
        raise BadValueError(f"a line cannot begin with {quoted(words[0])}. {suggest(kind, _KINDS)}")
    try:
        return from_plain({"kind": kind, "name": words[1].lower()}, Control)
    except (IndexError, BadValueError):
        raise BadValueError(
            f"give the {kind} a name of letters, digits, dots, dashes and underscores."
        ) from None


def _binding(words: list[str]) -> Binding:
    if words[0].lower() not in list(Device):
        raise BadValueError(f"there is no device {quoted(words[0])}. {suggest(words[0], Device)}")
    device = Device(words[0].lower())
    if len(words) == 1:
        example = code_name(device, 4 if device is Device.KEY else 1)
        raise BadValueError(f'say which {device}, as in "{device} {example}".')
    values: dict[str, object] = {"device": device, "code": code_name(device, code_number(device, words[1]))}
    for option, text in zip(words[2::2], [*words[3::2], ""], strict=False):
        if option.lower() not in _OPTIONS:
            raise BadValueError(f"there is no option {quoted(option)}. {suggest(option, _OPTIONS)}")
        if option.lower() in values:
            raise BadValueError(f"{option} is given twice; remove one.")
        try:
            values[option.lower()] = float(text)
        except ValueError:
            raise BadValueError(f"{option} needs a number such as 0.5, not {quoted(text)}.") from None
    return from_plain(values, Binding)
