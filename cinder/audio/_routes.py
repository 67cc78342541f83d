"""Which sound one material makes when it strikes another."""

import enum
from collections.abc import Iterable
from typing import Annotated

from msgspec import Struct

from cinder._errors import BadValueError
from cinder._schema import Name, Settings, SoundPath, about, checked, number


class Variant(Settings, frozen=True, omit_defaults=True):
    """One of a material's sound files, from which each impact picks one at random."""

    path: SoundPath
    weight: Annotated[
        float, number(0.001, 1000, "How often this sound is picked, relative to the others")
    ] = 1.0


class Material(Settings, frozen=True, omit_defaults=True):
    """What something is made of, such as wood. A material that is a route's output also holds the sounds."""

    id: Name
    family: Annotated[Name, about("A group, such as wood, for routes to fall back on")] | None = None
    variants: tuple[Variant, ...] = ()
    bus: Name = "master"
    volume_db: Annotated[
        float, number(-80, 24, "The volume of the material's sounds at full strength", "dB", slider=(-40, 6))
    ] = 0.0
    priority: Annotated[
        int, number(-1000, 1000, "At a voice limit, the lowest priority is cut off first")
    ] = 0


class Route(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A rule that gives the material whose sounds to play for an impact.

    It matches a source and a target, or the family of one of them, or with none of these, any impact.
    """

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
    """The kind of match that decided an impact's route. They are tried in the order listed."""

    EXACT = "exact"
    REVERSE = "reverse"
    TARGET_FAMILY = "target_family"
    SOURCE_FAMILY = "source_family"
    DEFAULT = "default"
    DROP = "drop"


class Drop(enum.StrEnum):
    """Why an impact made no sound."""

    NO_ROUTE = "no_route"
    AMBIGUOUS = "ambiguous"
    NO_OUTPUT = "no_output"
    NO_MAP = "no_map"
    NO_MATERIAL = "no_material"
    NO_VARIANTS = "no_variants"
    TOO_SOFT = "too_soft"
    CROWDED = "crowded"
    BAD_FILE = "bad_file"
    VOICE_LIMIT = "voice_limit"


class Resolution(Struct, frozen=True):
    """The result of looking up a pair of materials in a route map."""

    tier: Tier
    output: str | None
    """The ID of the material whose sounds to play, or None for a drop."""
    why_dropped: str = ""
    drop: Drop | None = None
    matches: tuple[Route, ...] = ()
    """The routes that matched at the deciding tier. Their order does not depend on the map's."""


_Key = tuple[Tier, str | None, str | None]


class RouteMap:
    """A set of routes, indexed for finding the one that fits a pair of materials."""

    def __init__(self, routes: Iterable[Route]) -> None:
        self.routes = tuple(checked(route, Route) for route in routes)
        self._by_key: dict[_Key, list[Route]] = {}
        for route in sorted(self.routes, key=repr):
            keys: list[_Key]
            if route.source:
                keys = [(Tier.EXACT, route.source, route.target)]
                if route.symmetric:
                    keys.append((Tier.REVERSE, route.target, route.source))
            elif route.target_family:
                keys = [(Tier.TARGET_FAMILY, None, route.target_family)]
            elif route.source_family:
                keys = [(Tier.SOURCE_FAMILY, route.source_family, None)]
            else:
                keys = [(Tier.DEFAULT, None, None)]
            for key in keys:
                self._by_key.setdefault(key, []).append(route)

    def resolve(self, source: Material, target: Material) -> Resolution:
        """Finds the route for a source striking a target.

        The first tier with a match decides. Two matches there, or one with no output, give a drop.
        """
        if not (isinstance(source, Material) and isinstance(target, Material)):
            raise BadValueError('expected two materials, such as Material("wood_prop", family="wood")')
        for key in (
            (Tier.EXACT, source.id, target.id),
            (Tier.REVERSE, source.id, target.id),
            (Tier.TARGET_FAMILY, None, target.family),
            (Tier.SOURCE_FAMILY, source.family, None),
            (Tier.DEFAULT, None, None),
        ):
            tier, matches = key[0], tuple(self._by_key.get(key, ()))
            if len(matches) > 1:
                why = f"{len(matches)} routes match it equally well ({str(tier).replace('_', ' ')})"
                return Resolution(Tier.DROP, None, why, Drop.AMBIGUOUS, matches)
            if matches and matches[0].output is None:
                why = f"its route ({str(tier).replace('_', ' ')}) has no output"
                return Resolution(Tier.DROP, None, why, Drop.NO_OUTPUT, matches)
            if matches:
                return Resolution(tier, matches[0].output, matches=matches)
        return Resolution(Tier.DROP, None, "no route matches", Drop.NO_ROUTE)
