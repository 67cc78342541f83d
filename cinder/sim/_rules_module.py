"""A user's module of rules: running its file, finding its names, and blaming its lines."""

import contextlib
import hashlib
import inspect
import math
import numbers
import os
import sys
import traceback
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from msgspec import Struct
from msgspec.inspect import type_info
from msgspec.structs import fields

from cinder._errors import BadValueError, CinderError, located, printable, quoted, suggest
from cinder._files import LARGEST_TEXT, PathLike, as_path, read_bytes
from cinder._schema import from_plain
from cinder.sim._results import RulesError
from cinder.sim._rules_imports import Stamp, importing_from
from cinder.sim._rules_watchdog import Overrun, watched_call

_ARGUMENTS = {
    "before_move": ("game", "settings", "state"),
    "after_physics": ("game", "settings", "state"),
    "figures": ("state",),
}


class RulesText(Struct, frozen=True):
    """A file of rules that has been read and not run. It can go between processes."""

    file: bytes
    code: bytes
    strict: bool = True

    @staticmethod
    def read(path: PathLike, *, strict: bool = True) -> "RulesText":
        file = as_path(path).absolute()
        return RulesText(bytes(file), read_bytes(file, LARGEST_TEXT), strict)


class RulesModule:
    """The parts of a module of rules. Each is optional."""

    def __init__(self, source: RulesText | ModuleType) -> None:
        self.imports: dict[Path, Stamp] = {}
        if isinstance(source, ModuleType):
            self.file = Path(getattr(source, "__file__", None) or source.__name__)
            code = read_bytes(self.file, LARGEST_TEXT) if self.file.is_file() else b""
            self.text, self.module = RulesText(bytes(self.file), code), source
        else:
            self.text, self.file, code = source, Path(os.fsdecode(source.file)), source.code
            self.module = self._run(code)
        # Git may give the same file other line endings on another machine.
        self.hash = hashlib.blake2b(code.replace(b"\r\n", b"\n"), digest_size=16).hexdigest()
        self.settings_type, self.state_type = self._struct("Settings"), self._struct("State")
        self.functions = {name: found for name in _ARGUMENTS if (found := self._function(name))}
        if not (self.functions or self.settings_type or self.state_type):
            raise self.error(f"it has no rules in it. Define one of {', '.join(_ARGUMENTS)}.")
        if not self.text.strict:
            self._settings({})  # the defaults are what a value that is passed over falls back on

    def settings(self, values: Mapping[str, object]) -> Struct | None:
        """Builds the module's `Settings` from a document's `rules`."""
        return self._settings(values) if self.text.strict else self.fitting_settings(values)[0]

    def fitting_settings(self, values: Mapping[str, object]) -> tuple[Struct | None, dict[str, str]]:
        """Builds `Settings` from those of the values that fit, and says why each other one does not."""
        with contextlib.suppress(CinderError):
            return self._settings(values), {}
        settings, kept, problems = self._settings({}), dict[str, object](), {}
        for name, value in sorted(values.items()):
            try:
                settings = self._settings(kept | {name: value})
                kept[name] = value
            except CinderError as error:
                problems[name] = str(error).strip()
        return settings, problems

    def _settings(self, values: Mapping[str, object]) -> Struct | None:
        kind = self.settings_type
        known = kind.__struct_encode_fields__ if kind else ()
        with located("rules"):
            for name in values:
                if name not in known:
                    problem = (
                        f"{printable(self.file.name)} has no setting {quoted(name)}. {suggest(name, known)}"
                    )
                    raise BadValueError(problem, place=(name,))
            try:
                return from_plain(dict(values), kind) if kind else None
            except CinderError:
                raise
            except Exception as error:  # from the user's own __post_init__
                raise self._blamed(error) from error

    def new_state(self) -> Struct | None:
        state: Struct | None = self.call(self.state_type) if self.state_type else None
        return state

    def figures(self, state: Struct | None) -> dict[str, float | None]:
        found = self.call(self.functions["figures"], state) if "figures" in self.functions else {}
        if not isinstance(found, Mapping):
            raise self.error(
                f'figures returned a {type(found).__name__}; return a dict such as {{"score": 3}}.'
            )
        for name, value in found.items():
            if not (isinstance(name, str) and name.isascii() and name.isidentifier() and name[0] != "_"):
                raise self.error(f"figures: {quoted(name)} will not do as a name; use one such as fuel_left.")
            if value is not None and not (isinstance(value, numbers.Real) and math.isfinite(value)):
                raise self.error(f"figures: {name} is {printable(repr(value))[:60]}; give a number, or None.")
        return {
            name: None
            if value is None
            else int(value)
            if isinstance(value, numbers.Integral)
            else float(value)
            for name, value in found.items()
        }

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Calls the user's code, and turns whatever it raises into a `RulesError` that names their line."""
        try:
            return watched_call(function, arguments)
        except (Exception, SystemExit, Overrun) as error:
            raise self._blamed(error) from error

    def error(self, problem: str, line: int | None = None, file: Path | None = None) -> RulesError:
        file = file or self.file
        error = RulesError(f"{printable(file)}{f', line {line}' if line else ''}: {problem}")
        error.file, error.line = file, line
        with contextlib.suppress(CinderError, IndexError):
            code = self.text.code if file == self.file else read_bytes(file, LARGEST_TEXT)
            error.line_text = code.splitlines()[line - 1].decode(errors="replace").strip() if line else ""
        return error

    def global_values(self) -> dict[str, str]:
        """The text of each of the module's variables that holds data, for telling which have changed."""
        data = (int, float, str, bytes, list, tuple, dict, set, Struct)
        found = vars(self.module).items()
        return {name: repr(value) for name, value in found if isinstance(value, data) and name[:2] != "__"}

    def _run(self, code: bytes) -> ModuleType:
        """Runs the file afresh.

        Importing it would reuse stale bytecode, and share its globals between runs.
        """
        # msgspec looks the module up by name, to read annotations that are strings.
        # Each version has its own, since an older one may still be running.
        name = f"_cinder_rules_{hashlib.blake2b(bytes(self.file) + code, digest_size=8).hexdigest()}"
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(self.file)
        with importing_from(self.file.parent) as self.imports:
            compiled = self.call(partial(compile, dont_inherit=True), code, str(self.file), "exec")
            self.call(exec, compiled, vars(module))
        return module

    def _struct(self, name: str) -> type[Struct] | None:
        kind = getattr(self.module, name, None)
        if kind is None:
            return None
        if not (isinstance(kind, type) and issubclass(kind, Struct)):
            raise self.error(f"{name} must be a msgspec Struct; write `class {name}(msgspec.Struct):`.")
        if needed := [each.name for each in self.call(fields, kind) if each.required]:
            raise self.error(f"{name}.{needed[0]} has no default; give it one.")
        self.call(type_info, kind)
        if name == "State" and kind.__struct_config__.frozen:
            raise self.error("State is frozen, so the rules could not change it; take out `frozen=True`.")
        return kind

    def _function(self, name: str) -> Callable[..., Any] | None:
        function: Callable[..., Any] | None = getattr(self.module, name, None)
        if function is not None:
            try:
                inspect.signature(function).bind(*_ARGUMENTS[name])
            except (TypeError, ValueError):
                raise self.error(f"write {name} as `def {name}({', '.join(_ARGUMENTS[name])}):`.") from None
        return function

    def _blamed(self, error: BaseException) -> RulesError:
        if isinstance(error, SyntaxError) and error.filename:
            return self.error(f"SyntaxError: {printable(error.msg)}", error.lineno, Path(error.filename))
        text = str(error) if isinstance(error, CinderError | Overrun) else f"{type(error).__name__}: {error}"
        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if Path(each.filename).parent == self.file.parent]
        if not own:
            return self.error(printable(text))
        inside = "" if own[-1].name == "<module>" else f"in {own[-1].name}: "
        return self.error(printable(inside + text), own[-1].lineno, Path(own[-1].filename))
