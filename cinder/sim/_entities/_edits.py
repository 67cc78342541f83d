"""Which entities an edit ends, builds again, or gives new settings."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct

from cinder.project import Document, SceneIndex
from cinder.project._internal import differing_rows
from cinder.sim._entities._instance import Instance, bare_instance, inherited


class Revision(Struct, frozen=True):
    """What is to happen to the live entities. One that starts again is both `ended` and `built`."""

    ended: Sequence[Instance] = ()
    built: Sequence[Instance] = ()
    changed: Sequence[Instance] = ()
    """These keep running, with new settings."""


def revise(
    live: Mapping[str, Instance],
    old: Document,
    new: Document,
    stale: Collection[str],
    affected: Iterable[str],
) -> Revision:
    """An entity starts again if it was moved or rejoined, or is `stale`. Any other keeps running.

    `affected` are those that take settings from elsewhere in the document, where something has changed.
    """
    before, after = old.scene, new.scene
    gone, come = differing_rows(old.entities, new.entities)
    touched = set()
    for entity in (new.entities[row] for row in come):
        if entity.id not in before or inherited(before[entity.id]) != inherited(entity):
            touched.update(after.family(entity.id))
        elif before[entity.id] != entity:
            touched.add(entity.id)
    wanted = {id: bare_instance(after[id], new) for id in touched}
    restarted = {id for id in touched if id not in live or _placement(live[id]) != _placement(wanted[id])}
    if old.ragdolls != new.ragdolls:
        restarted.update(entity.id for entity in new.entities if entity.ragdoll)
    # A joint is made where its bodies are placed, so everything joined to one of these goes back too.
    order = sorted(_with_joined(restarted.union(stale), after), key=after.row)
    deleted = [id for id in (old.entities[row].id for row in gone) if id not in after]
    ended = [live[id] for id in (*deleted, *order) if id in live]
    built = [wanted.pop(id) if id in wanted else bare_instance(after[id], new) for id in order]
    changed = [wanted[id] for id in sorted(wanted, key=after.row)]
    settled = {*deleted, *order, *wanted}
    return Revision(ended, built, changed + [live[id] for id in affected if id not in settled])


def _placement(instance: Instance) -> object:
    """All that cannot be changed in an entity while it runs."""
    entity = instance.entity
    return (
        entity.position,
        entity.angles,
        entity.attachments,
        entity.ragdoll,
        entity.model,
        entity.shape is None,
        entity.character is None,
        entity.mover is None and instance.carrier is None,
        entity.body.motion if entity.has_body else entity.body,
    )


def _with_joined(ids: Iterable[str], scene: SceneIndex) -> set[str]:
    found, waiting = set(), list(ids)
    while waiting:
        if (id := waiting.pop()) not in found:
            found.add(id)
            waiting += scene.joined_to(id)
            waiting += (each.to for each in scene[id].attachments if each.to is not None)
    return found
