"""The settings that a sweep or a solve may vary."""

import contextlib
from dataclasses import dataclass

from cinder import CinderError, printable
from cinder.physics import CharacterSettings
from cinder.project import Document, FieldInfo, Move, describe_fields, get_value
from cinder.takes import Change
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.state.rule_fields import RuleField
from cinder_panels.state.rules import ProjectRules
from cinder_panels.widgets import fields

_TOO_WIDE, _AROUND = 50, 3  # times its value: a mass may be up to 10,000 tonnes, which no one wants swept
_CHARACTER = [
    ("player", "character", each.name) for each in describe_fields(CharacterSettings) if each.slider
]
_OF_A_MOVE = [each for each in describe_fields(Move) if each.slider and each.name not in ("priority", "uses")]


@dataclass(frozen=True)
class Setting:
    """One number of the document or of the rules."""

    path: KeyPath
    field: FieldInfo
    rule: RuleField | None
    """What the rules say of it, if it is one of theirs."""

    @property
    def title(self) -> str:
        """Its name in words."""
        move = self.path[2] if self.path[:2] == ("player", "moves") else ""
        return fields.title(f"{move} {self.field.name}".strip())

    def value_in(self, document: Document) -> float:
        """Returns its value in a document. It raises a `CinderError` if the document has no such setting."""
        value = document.rules.get(self.field.name) if self.rule else get_value(document, self.path)
        default = self.field.default if self.rule and isinstance(self.field.default, int | float) else 0
        return value if isinstance(value, int | float) else default

    def usual_range(self, document: Document) -> tuple[float, float]:
        """Returns its slider's range, or the part near its value if the slider's is far too wide."""
        value = self.value_in(document)
        reach = max(abs(value) / 2, 1)
        low, high = self.field.slider or (value - reach, value + reach)
        if self.path not in _CHARACTER and 0 < _TOO_WIDE * abs(value) < high - low:
            return max(low, value - _AROUND * abs(value)), min(high, value + _AROUND * abs(value))
        return low, high

    def within_limits(self, value: float) -> float:
        """Returns the nearest value that the setting may have."""
        low, high = self.field.limits or (value, value)
        return min(max(value, low), high)


def find_setting(doc: OpenDocument, rules: ProjectRules, path: KeyPath) -> Setting | None:
    """Returns the setting at a path, or None if there is none there now."""
    if path[0] == "rules":
        rule = rules.fields.get(str(path[1]))
        return Setting(path, rule.info, rule) if rule else None
    try:
        return Setting(path, fields.field_info(doc, path), None)
    except CinderError:
        return None


def offered_settings(
    doc: OpenDocument, rules: ProjectRules, changes: tuple[Change, ...]
) -> dict[KeyPath, str]:
    """Returns a label by path for the settings of rules, moves and the character, and any that changed."""
    found: dict[KeyPath, str] = {
        ("rules", name): f"{fields.title(name)} (rules)"
        for name, each in rules.fields.items()
        if each.info.slider
    }
    for change in (each for each in changes if each.path[0] != "rules"):
        *parents, name = change.path
        if isinstance(change.value, float) and isinstance(name, str) and change.path not in _CHARACTER:
            with contextlib.suppress(CinderError):  # an undo in this very frame may have taken it away
                if fields.field_info(doc, change.path).slider:
                    owner = printable(".".join(map(str, parents[-2:])))
                    found[change.path] = f"{fields.title(name)} ({owner})"
    for move in doc.current.player.moves:
        own = (each for each in _OF_A_MOVE if getattr(move, each.name) not in (each.default, None))
        found |= {
            ("player", "moves", move.id, each.name): fields.title(f"{move.id} {each.name}") for each in own
        }
    return found | {path: fields.title(path[-1]) for path in _CHARACTER}
