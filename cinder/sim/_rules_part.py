"""The state of a user's rules: their `State`, their random stream, and what they are yet to see or do."""

import contextlib
import copy
from functools import partial

import msgspec
from msgspec import Struct, msgpack

from cinder._errors import CinderError, printable
from cinder._schema import plain_leaf
from cinder.project import Document
from cinder.sim._actions import Actions
from cinder.sim._commands import LoggedCommand
from cinder.sim._results import MoveHit, RulesError, Trigger
from cinder.sim._rules_module import RulesModule
from cinder.sim._state import DocumentChange, Plan, StatePart

_ENCODER = msgpack.Encoder(enc_hook=plain_leaf)


class RulesMemory(Struct):
    """What the tick keeps on the rules' behalf."""

    draws: int = 0
    """How many random numbers they have taken."""
    actions: Actions = Actions()
    """The last tick's actions, from which presses and releases are told."""
    triggers: tuple[Trigger, ...] = ()
    events: tuple[str, ...] = ()
    hits: tuple[MoveHit, ...] = ()
    commands: tuple[LoggedCommand, ...] = ()
    """What they asked for, to be carried out as the next tick starts.

    Takes leave it out: it happens again.
    """


class _Saved(Struct, frozen=True):
    state: bytes | None
    memory: RulesMemory
    values: dict[str, object]


class RulesPart(StatePart[_Saved]):
    """The rules that the world runs under. With no `module` it does nothing, and stays out of the hash."""

    name = "rules"

    def __init__(self) -> None:
        self.module: RulesModule | None = None
        self.wanted: RulesModule | None = None
        """What the next tick runs under. A rewind leaves it, and puts the rules of the time in `module`."""
        self.checks = False
        """Whether each tick is run twice, to catch rules that keep state outside their `State`."""
        self.settings: Struct | None = None
        self.state: Struct | None = None
        self.memory = RulesMemory()
        self.settled = b""
        """The state as the last hook left it, encoded."""
        self._values: dict[str, object] = {}

    def use(self, module: RulesModule | None) -> None:
        """Takes other rules, which get what fits of the present state.

        An edit must follow, for their settings.
        """
        state = self.encoded_state() if self.module else None
        self.module, self.wanted, self.settings = module, module, None
        self._load(state)

    def take_up_wanted(self) -> None:
        self.use(self.wanted)
        if self.module:
            self.settings = self.module.fitting_settings(self._values)[0]
        else:
            self.memory = RulesMemory()

    def figures(self) -> dict[str, float | None]:
        """They are given a copy of the state, since they may be asked for at any tick."""
        if self.module is None:
            return {}
        return self.module.figures(self._decoded(self.encoded_state()) if self.module.state_type else None)

    def encoded_state(self) -> bytes:
        try:
            return _ENCODER.encode(self.state)
        except (TypeError, ValueError, OverflowError, RecursionError) as error:
            assert self.module
            cure = "Keep only numbers, text, lists, dicts and Structs in it."
            raise self.module.error(f"State cannot be saved: {printable(error)}. {cure}") from None

    def settle(self) -> None:
        """Makes the state just what a rewind would make of it, so that the two cannot differ later.

        If the rules have put something in it that does not fit its types, it goes back to what it last was.
        """
        if not (self.module and self.module.state_type):
            return
        try:
            self.state = self._decoded(self.encoded_state())
            self.settled = self.encoded_state()
        except RulesError:
            self._load(self.settled)
            raise

    def save(self) -> _Saved:
        state = self.encoded_state() if self.module else None
        return _Saved(state, copy.copy(self.memory), self._values)

    def restore(self, saved: _Saved) -> None:
        self._load(saved.state)
        self.memory = copy.copy(saved.memory)
        if self.module and (saved.values is not self._values or self.settings is None):
            # A snapshot from before the rules were reloaded may name settings that have gone.
            with contextlib.suppress(CinderError):
                self.settings = self.module.settings(saved.values)
        self._values = saved.values

    def hashed(self) -> object:
        # A set's order differs from process to process, so sets and dicts are sorted.
        return (
            (msgspec.to_builtins(self.state, order="deterministic", enc_hook=plain_leaf), self.memory)
            if self.module
            else None
        )

    def reset(self, document: Document) -> None:
        self._load(None)
        self.memory = RulesMemory(actions=self.memory.actions)

    def plan(self, change: DocumentChange) -> Plan | None:
        values = change.new.rules
        if change.old and change.old.rules == values and not change.is_reload:
            return None
        return Plan(
            partial(self._configure, dict(values), self.module.settings(values) if self.module else None)
        )

    def _configure(self, values: dict[str, object], settings: Struct | None) -> None:
        self._values, self.settings = values, settings

    def _decoded(self, data: bytes) -> Struct | None:
        assert self.module
        try:
            state: Struct | None = msgpack.decode(data, type=self.module.state_type)
        except msgspec.ValidationError as error:
            problem = printable(error).replace("`$.", "`state.")
            raise self.module.error(
                f"State no longer fits its types: {problem}. Mend one or the other."
            ) from None
        except TypeError as error:
            raise self.module.error(f"State has a type that cannot be saved: {printable(error)}.") from None
        return state

    def _load(self, data: bytes | None) -> None:
        """Sets the state from its encoding, or afresh if there is none or it was of other rules."""
        self.state = None
        if self.module and data is not None:
            with contextlib.suppress(RulesError):
                self.state = self._decoded(data)
        if self.module and self.state is None:
            self.state = self.module.new_state()
            self.state = self._decoded(self.encoded_state())
        self.settled = self.encoded_state()
