"""What an edit to the player changed besides what was asked for, in words."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from cinder import printable
from cinder.anim import AnimatorGraph, Layer
from cinder.project import Document, Player, describe_fields
from cinder.sim import GAME_PARAMETERS
from cinder_panels.text.settings import title

_MOST_NAMES = 4


def of_graph_edit(old: Document, new: Document) -> list[str]:
    """Returns what an edit to the player's graph took with it, or left without a use."""
    before, after = old.player.animator, new.player.animator
    if len(old.player.moves) != len(new.player.moves):
        return []  # the Moves panel says what comes and goes with a move
    lines = []
    was, now = _state_ids(before), _state_ids(after)
    if len(now) < len(was) and (lost := _count(before) - _count(after)) > 0:
        lines.append(f"Removed {lost} transition{'s' * (lost != 1)}.")
    for earlier, layer in zip(before.all_layers, after.all_layers, strict=False):
        if earlier.name == layer.name:
            lines += _of_layer(earlier, layer)
    played = {move.id for move in old.player.moves if {move.state, move.recovery_state} & (was - now)}
    if played and len(now) < len(was):
        lines.append(f"These moves have lost their animation: {_names(sorted(played))}.")
    names = [[each.name for each in graph.parameters] for graph in (before, after)]
    driven = {*GAME_PARAMETERS, *(control.name for control in new.bindings.controls)}
    if gone := [name for name in names[0] if name not in names[1] and name in driven]:
        lines.append(f"The game sets parameters by name, and the graph no longer has {_names(gone)}.")
    if len(names[1]) > len(names[0]) and before.all_layers != after.all_layers:
        lines.append(f"Added parameters: {_names(name for name in names[1] if name not in names[0])}.")
    known = {each.id for each in old.audio.materials}
    if sounds := [each.id for each in new.audio.materials if each.id not in known]:
        lines.append(f"Added sounds: {_names(sounds)}.")
    return lines


def of_fit(old: Document, new: Document, corrected: Iterable[str]) -> list[str]:
    """Returns what fitting the player changed, apart from the guesses that were corrected."""
    before, after, asked = old.player, new.player, set(corrected)
    lines = [*_numbers(before.character, after.character, ""), *_numbers(old.camera, new.camera, "camera ")]
    lines += [
        f"{title(name)}: {getattr(before, name):g} to {getattr(after, name):g}."
        for name in ("scale", "facing_degrees")
        if getattr(before, name) != getattr(after, name) and name not in asked
    ]
    if before.model != after.model:
        kinds = {"clips": "clip files", "clip_edits": "edited clips", "attachments": "attachments"}
        lost = [noun for name, noun in kinds.items() if getattr(before, name) and not getattr(after, name)]
        removed = [f"Removed the old model's {' and '.join(lost)}."] * bool(lost)
        return [*["Replaced the graph."] * (before.animator != after.animator), *removed, *lines]
    bones = [{each.slot: each.bone for each in p.fit.bone_map} if p.fit else {} for p in (before, after)]
    if slots := [s for s in bones[0] if bones[0][s] != bones[1].get(s) and s not in asked]:
        lines.append(f"Chose other bones for {_names(slots)}.")
    roles = _roles(before), _roles(after)
    lines += [
        f"{title(role)} clip: {roles[0].get(role, 'none')} to {roles[1].get(role, 'none')}."
        for role in roles[0] | roles[1]
        if roles[0].get(role) != roles[1].get(role) and role not in asked
    ]
    played = {leaf.clip for layer in after.animator.all_layers for s in layer.states for leaf in s.leaves()}
    chosen = {each.clip for each in after.fit.clips} if after.fit else set()
    known = {each.clip for each in before.fit.clips} if before.fit else set()
    if unused := sorted(chosen - known - played):
        cure = "Your own edits to the graph are kept, so add it in the Graph panel."
        lines.insert(0, f"No state plays {_names(unused)}. {cure}")
    states = [
        {s.id: s for layer in each.animator.all_layers for s in layer.states} for each in (before, after)
    ]
    for verb, ids in (
        ("Added", [id for id in states[1] if id not in states[0]]),
        ("Removed", [id for id in states[0] if id not in states[1]]),
        ("Changed", [id for id, state in states[1].items() if states[0].get(id, state) != state]),
    ):
        lines += [f"{verb} the state{'s' * (len(ids) > 1)} {_names(ids)}."] * bool(ids)
    return lines


def _of_layer(old: Layer, new: Layer) -> Iterator[str]:
    states = {state.id: state for state in new.states}
    if old.states[0].id not in states and len(new.states) < len(old.states):
        yield f"The default state is now {_names([new.states[0].id])}."
    for state in old.states:
        if (now := states.get(state.id)) and type(now.tree) is not type(state.tree):
            kept = {leaf.clip for leaf in now.leaves()}
            if lost := dict.fromkeys(leaf.clip for leaf in state.leaves() if leaf.clip not in kept):
                yield f"The state {_names([state.id])} no longer plays {_names(lost)}."
        elif now and now.tree != state.tree:
            pairs = (
                zip(state.leaves(), now.leaves(), strict=False)
                if len(state.leaves()) == len(now.leaves())
                else ()
            )
            if any(a.hold is not None and b.hold is None and a.clip != b.clip for a, b in pairs):
                yield f"The state {_names([state.id])} plays the whole clip, where it held one pose."
    if len(old.transitions) == len(new.transitions):
        for was, each in zip(old.transitions, new.transitions, strict=True):
            if len(was.conditions) != len(each.conditions) and was.exit_phase and not each.exit_phase:
                yield "The transition no longer waits for its exit time."
            if len(was.conditions) != len(each.conditions) and was.mute and not each.mute:
                yield "The transition is no longer muted."


def _numbers(old: Struct, new: Struct, prefix: str) -> Iterator[str]:
    for field in describe_fields(type(new)):
        was, now = getattr(old, field.name), getattr(new, field.name)
        if was != now and isinstance(now, int | float):
            yield f"{title(prefix + field.name)}: {was:g} to {f'{now:g} {field.unit}'.strip()}."


def _roles(player: Player) -> dict[str, str]:
    return {
        each.role: printable(each.clip)
        for each in (player.fit.clips if player.fit else ())
        if each.role != "strafe"
    }


def _state_ids(graph: AnimatorGraph) -> set[str]:
    return {state.id for layer in graph.all_layers for state in layer.states}


def _count(graph: AnimatorGraph) -> int:
    return sum(len(layer.transitions) for layer in graph.all_layers)


def _names(names: Iterable[str]) -> str:
    listed = [f'"{printable(name)}"' for name in names]
    more = len(listed) - _MOST_NAMES
    return ", ".join(listed[:_MOST_NAMES]) + f" and {more} more" * (more > 0)
