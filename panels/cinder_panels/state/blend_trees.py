"""Blend trees as the editor sees them: a clip over a range is one child, and a gait's speed is its place."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from cinder import printable
from cinder.anim import Blend1D, Blend2D, Leaf, State
from cinder.fit import MeasuredClip

Tree = Leaf | Blend1D | Blend2D
Blend = Blend1D | Blend2D
NodePath = tuple[int, ...]
"""The child indices that lead from the top of a state's tree to one of its nodes."""

_TOO_CLOSE, _STEP_ASIDE = 0.015, 1.04
_AHEAD_DEGREES = 25


def nodes_of(tree: Tree | None, path: NodePath = ()) -> Iterator[tuple[NodePath, Tree]]:
    """Yields every node of a tree with its path, parents first."""
    if tree is not None:
        yield path, tree
        for index, child in enumerate(() if isinstance(tree, Leaf) else tree.children):
            yield from nodes_of(child, (*path, index))


def parameters_of(tree: Blend) -> tuple[str, ...]:
    """Returns the one or two parameters that a blend reads."""
    return (tree.parameter,) if isinstance(tree, Blend1D) else (tree.x, tree.y)


def place_in(tree: Blend, child: Tree) -> tuple[float, ...]:
    """Returns the values of a blend's parameters at which a child plays alone."""
    return (child.threshold,) if isinstance(tree, Blend1D) else child.point


def name_of(tree: Tree) -> str:
    """Returns a clip's name, or for a blend what it blends by."""
    return printable(tree.clip if isinstance(tree, Leaf) else f"Blend by {' and '.join(parameters_of(tree))}")


def rows_of(tree: Blend) -> list[list[int]]:
    """Returns a blend's child indices, grouped as they are shown.

    A 1D blend's are in order of threshold, and neighbours that differ in nothing else are one row: a clip
    that plays alone over a range.
    """
    children = tree.children
    if isinstance(tree, Blend2D):
        return [[index] for index in range(len(children))]
    order = sorted(range(len(children)), key=lambda index: children[index].threshold)
    return [list(row) for _, row in itertools.groupby(order, lambda i: replace(children[i], threshold=0.0))]


def keeping_ranges(old: Tree | None, new: Tree) -> Tree:
    """Returns an edited tree with a change to one end of a range made at its other end too."""
    if isinstance(old, Leaf | None) or isinstance(new, Leaf) or len(old.children) != len(new.children):
        return new
    children = list(map(keeping_ranges, old.children, new.children))
    for row in rows_of(old) if isinstance(new, Blend1D) else ():
        changed = [
            i for i in row if replace(children[i], threshold=old.children[i].threshold) != old.children[i]
        ]
        for index in row if len(changed) == 1 else ():
            children[index] = replace(children[changed[0]], threshold=children[index].threshold)
    return replace(new, children=tuple(children))


def speed_along(parameter: str, state: State, clip: MeasuredClip) -> float | None:
    """Returns what a parameter is while the player goes as a clip does, or None if it is not a speed."""
    bearing = math.radians(clip.bearing_degrees)
    if part := {"right_speed": math.sin, "forward_speed": math.cos}.get(parameter):
        return round(clip.ground_speed * part(bearing), 2) + 0.0
    return clip.ground_speed if parameter in ("speed", "wanted_speed", state.match_ground_speed) else None


def is_speed(parameter: str, state: State) -> bool:
    """Returns whether a parameter is a speed over the ground, in m/s."""
    return speed_along(parameter, state, MeasuredClip()) is not None


def measured(leaf: Leaf, state: State, clip: MeasuredClip) -> Leaf:
    """Returns a leaf with its clip's measurements."""
    in_place = clip.travels and not state.root_motion
    return replace(leaf, ground_speed=clip.ground_speed, plants=clip.plants, in_place=in_place)


def placed(tree: Blend, leaf: Leaf, state: State, clip: MeasuredClip) -> tuple[Blend, list[str]]:
    """Moves a child, which is given by identity, to its clip's speed and direction.

    It also returns what was done, in words.
    """
    index = next((i for i, child in enumerate(tree.children) if child is leaf), None)
    wanted = [speed_along(parameter, state, clip) for parameter in parameters_of(tree)]
    if index is None or all(each is None for each in wanted):
        return tree, []
    name, row = name_of(leaf), next(row for row in rows_of(tree) if index in row)
    others = [place_in(tree, child) for i, child in enumerate(tree.children) if i not in row]
    place = tuple(was if now is None else now for was, now in zip(place_in(tree, leaf), wanted, strict=True))
    if not clip.ground_speed:
        if _is_taken(place, others) or len(row) > 1:
            return tree, [
                f"{name} is no walk or run, so it has no speed to be placed by. Drag it into place."
            ]
        if place == place_in(tree, leaf):
            return tree, []
    if isinstance(tree, Blend1D):
        rest = replace(tree, children=tuple(child for i, child in enumerate(tree.children) if i not in row))
        for first, *_, last in (each for each in rows_of(rest) if each[1:]):
            low, high = rest.children[first], rest.children[last]
            if replace(leaf, threshold=low.threshold) == low and low.threshold <= place[0] <= high.threshold:
                return rest, [f"{name} already plays at its speed, so it was not added again."]
    notes = []
    if _is_taken(place, others):
        notes.append(f"Another clip has the same speed, so {name} is just beyond it.")
    while _is_taken(place, others):
        place = tuple(round(each * _STEP_ASIDE + math.copysign(0.01, each) * bool(each), 2) for each in place)
        place = place if any(place) else (0.1, *place[1:])
    if isinstance(tree, Blend2D):
        children = [replace(leaf, point=place) if child is leaf else child for child in tree.children]
        where = f"{tree.x} {place[0]:g}, {tree.y} {place[1]:g}"
        return replace(tree, children=tuple(children)), [f"Placed {name} at {printable(where)}.", *notes]
    if tree.parameter not in ("right_speed", "forward_speed") and abs(clip.bearing_degrees) > _AHEAD_DEGREES:
        notes.append(f"It goes {direction_text(clip)}, so it suits a 2D blend better.")
    tree, more = _on_line(tree, index, row, place[0])
    return tree, [f"Placed {name} at {printable(tree.parameter)} {place[0]:g}.", *more, *notes]


def all_placed(tree: Blend, state: State, measure: Callable[[str], MeasuredClip | None]) -> Blend:
    """Returns a blend with each gait once, at its own ground speed and its clip's direction."""
    if not any(is_speed(each, state) for each in parameters_of(tree)):
        return tree
    children = [tree.children[row[0]] for row in rows_of(tree)]
    gaits = [each for each in children if isinstance(each, Leaf) and each.ground_speed]
    tree = replace(tree, children=tuple(each for each in children if each not in gaits))
    for leaf in gaits:
        clip = replace(measure(leaf.clip) or MeasuredClip(), ground_speed=leaf.ground_speed)
        tree = placed(replace(tree, children=(*tree.children, leaf)), leaf, state, clip)[0]
    return tree


def direction_text(clip: MeasuredClip) -> str:
    """Returns the way that a clip goes, such as "forward" or "60° left"."""
    degrees = abs(clip.bearing_degrees)
    side = "left" if clip.bearing_degrees < 0 else "right"
    return "forward" if degrees < 5 else "backward" if degrees > 175 else f"{degrees:.0f}° {side}"


def _is_taken(place: Sequence[float], others: Sequence[Sequence[float]]) -> bool:
    return any(math.dist(place, other) < _TOO_CLOSE for other in others)


def _on_line(tree: Blend1D, index: int, row: list[int], threshold: float) -> tuple[Blend1D, list[str]]:
    """Puts a child at one threshold. In another clip's range, it takes over a part of that range."""
    leaf, notes = replace(tree.children[index], threshold=threshold), []
    children = {i: child for i, child in enumerate(tree.children) if i not in row}
    rest, kept = replace(tree, children=tuple(children.values())), list(children)
    if len(row) > 1:
        notes.append("It no longer plays alone over a range.")
    for members in rows_of(rest):
        low, high = rest.children[members[0]], rest.children[members[-1]]
        if low.threshold < threshold < high.threshold:
            own = low.ground_speed if isinstance(low, Leaf) else low.threshold
            beyond = [
                kept[i] for i in members if (rest.children[i].threshold < threshold) == (threshold < own)
            ]
            end = low.threshold if threshold < own else high.threshold
            children = {i: child for i, child in children.items() if i not in beyond}
            children[beyond[0]] = replace(leaf, threshold=end)
            start, stop = sorted((end, threshold))
            notes.append(f"It takes over the range from {start:g} to {stop:g} from {name_of(low)}.")
    children[index] = leaf
    return replace(tree, children=tuple(children[i] for i in sorted(children))), notes
