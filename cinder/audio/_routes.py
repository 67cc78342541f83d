"""Which sound one material makes when it strikes another."""

import enum
from collections.abc import Callable, Iterable
from typing import Annotated

from msgspec import Struct

from cinder._errors import BadValueError
from cinder._schema import AssetPath, Name, Settings, about, checked, number


class Variant(Settings, frozen=True, omit_defaults=True):
    path: AssetPath
    weight: Annotated[float, number(0.001, 1000, "How often it is picked, against the others")] = 1.0


class Material(Settings, frozen=True, omit_defaults=True):
    """What something is made of. One that a route gives as its output also holds the sounds."""

    id: Name
    family: Annotated[Name, about("A group, such as wood, for routes to fall back on")] | None = None
    variants: tuple[Variant, ...] = ()
    bus: Name = "master"
    volume_db: Annotated[float, number(-80, 24, "Of its sounds at full strength", "dB", slider=(-40, 6))] = (
        0.0
    )


class Route(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """Matches a source and a target, or one family, or with none of these, anything."""

    source: Name | None = None
    target: Name | None = None
    symmetric: Annotated[bool, about("Also match the target striking the source")] = False
    source_family: Name | None = None
    target_family: Name | None = None
    output: Annotated[Name, about("The material whose sounds are played")] | None = None

    def __post_init__(self) -> None:
        kinds = [self.source or self.target, self.source_family, self.target_family]
        if (self.source is None) != (self.target is None) or sum(kind is not None for kind in kinds) > 1:
            raise BadValueError(
                "a route matches a source and a target, or a source_family, or a target_family, or with none "
                "of them everything; give it just one of these."
            )


class Tier(enum.StrEnum):
    """The step of the search that decided, in the order in which they are tried."""

    EXACT = "exact"
    REVERSE = "reverse"
    TARGET_FAMILY = "target_family"
    SOURCE_FAMILY = "source_family"
    DEFAULT = "default"
    DROP = "drop"


class Resolution(Struct, frozen=True):
    tier: Tier
    output: str | None
    """None for a drop."""
    why_dropped: str = ""


class RouteMap:
    def __init__(self, routes: Iterable[Route]) -> None:
        self.routes = tuple(checked(route, Route) for route in routes)

    def resolve(self, source: Material, target: Material) -> Resolution:
        """The first tier with a match decides. Two matches there, or one with no output, give a drop."""
        tests: dict[Tier, Callable[[Route], bool]] = {
            Tier.EXACT: lambda r: (r.source, r.target) == (source.id, target.id),
            Tier.REVERSE: lambda r: r.symmetric and (r.target, r.source) == (source.id, target.id),
            Tier.TARGET_FAMILY: lambda r: r.target_family is not None and r.target_family == target.family,
            Tier.SOURCE_FAMILY: lambda r: r.source_family is not None and r.source_family == source.family,
            Tier.DEFAULT: lambda r: not (r.source or r.source_family or r.target_family),
        }
        for tier, test in tests.items():
            matches = [route for route in self.routes if test(route)]
            if len(matches) > 1:
                return Resolution(Tier.DROP, None, f"{len(matches)} routes match at the tier {tier}")
            if matches and matches[0].output is None:
                return Resolution(Tier.DROP, None, f"the route at the tier {tier} has no output")
            if matches:
                return Resolution(tier, matches[0].output)
        return Resolution(Tier.DROP, None, "no route matches")
