"""One version of a file of rules, for programs that follow the file as it is edited."""

from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from cinder._files import PathLike
from cinder.sim._rules_module import RulesModule, RulesText
from cinder.sim._rules_part import RulesPart


class Rules:
    """A file of rules as it was when this read and ran it, whatever is saved there later.

    It can be given wherever `rules` are taken. Unless it is `strict`, a value in a document's `rules` that
    its `Settings` lacks or refuses is passed over, and is no error. Two are equal if their code is the same.
    """

    def __init__(self, path: PathLike, *, strict: bool = True) -> None:
        self._module = RulesModule(RulesText.read(path, strict=strict))
        RulesPart().use(self._module)  # a State that cannot be made is refused here, and not in some tick

    @property
    def files(self) -> tuple[Path, ...]:
        """The file of rules, and then those that it imports from its own folder."""
        return (self._module.file, *sorted(self._module.imports))

    def settings(self, values: Mapping[str, object]) -> tuple[Any, dict[str, str]]:
        """Returns its `Settings` with those of the values that fit, and why each of the others does not.

        The settings are None if it has no `Settings`.
        """
        return self._module.fitting_settings(values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._module.hash)

    def _identity(self) -> object:
        return self._module.text, self._module.imports


RulesSource: TypeAlias = PathLike | ModuleType | Rules


def module_of(source: RulesSource | None) -> RulesModule | None:
    if source is None or isinstance(source, Rules):
        return source._module if source else None
    return RulesModule(source if isinstance(source, ModuleType) else RulesText.read(source))


def text_of(source: PathLike | Rules) -> RulesText:
    """What another process needs to run the same rules. A path is read, and not run."""
    return source._module.text if isinstance(source, Rules) else RulesText.read(source)


def rules_from(text: RulesText) -> Rules:
    rules = Rules.__new__(Rules)
    rules._module = RulesModule(text)
    return rules
