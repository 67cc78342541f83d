"""What the menus and the Inspector do with prefabs."""

from functools import partial

from cinder import printable
from cinder.project import Document
from cinder_panels.scene import prefabs
from cinder_panels.scene.actions import SceneActions
from cinder_panels.scene.prefabs import Override
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Notices
from cinder_panels.state.selection import Selection


class PrefabActions:
    """Makes prefabs, and applies, reverts and unpacks their instances."""

    def __init__(
        self, doc: OpenDocument, selection: Selection, notices: Notices, actions: SceneActions
    ) -> None:
        self._doc, self._selection, self._notices, self._actions = doc, selection, notices, actions
        self._known: tuple[Document, str, list[Override]] | None = None
        doc.follow_up = self._applied_while_editing

    def overrides(self, root: str) -> list[Override]:
        """Returns how an instance differs from its prefab now."""
        document = self._doc.current
        if not (self._known and self._known[0] is document and self._known[1] == root):
            self._known = document, root, prefabs.overrides(document, root)
        return self._known[2]

    def update(self) -> None:
        """Stops editing a prefab once the selection has left its instance, or an undo has changed that."""
        if (root := self._selection.prefab_being_edited) is None:
            return
        scene = self._doc.current.scene
        family = scene.family(root) if root in scene and scene[root].prefab else []
        chosen = set(self._selection.ids)
        if not chosen or not chosen <= set(family) or self.overrides(root):
            self._selection.prefab_being_edited = None

    def commands(self) -> list[MenuCommand]:
        """Returns the Scene menu's commands for prefabs."""
        scene, ids = self._doc.current.scene, self._selection.entities
        root = prefabs.root_of(scene[ids[-1]]) if ids and ids[-1] in scene else None
        differs = bool(root and self.overrides(root))
        return [
            MenuCommand("Scene/Prefab", "Create prefab", self.create, enabled=bool(ids)),
            *(
                MenuCommand("Scene/Prefab", text, partial(action, root or ""), enabled=enabled)
                for text, action, enabled in (
                    ("Edit prefab", self.toggle_editing, bool(root)),
                    ("Apply overrides to the prefab", self.apply, differs),
                    ("Revert overrides", self.revert, differs),
                    ("Unpack prefab", self.unpack, bool(root)),
                )
            ),
        ]

    def create(self) -> None:
        """Makes a prefab of the selection, which becomes its first instance."""
        ids, before, root = self._selection.entities, self._doc.current, ""

        def made() -> Document:
            nonlocal root
            document, root = prefabs.made_of(before, ids)
            return document

        if self._doc.try_edit(f"Create a prefab of {self._actions.described()}", made):
            self._actions.select(root)
            told = f'Created the prefab "{self._name(root)}". The + button places more of it.'
            self._notices.tell(" ".join([told, *prefabs.left_out(before, ids)]))

    def toggle_editing(self, root: str) -> None:
        """Starts or stops passing every change of one instance on to its prefab."""
        if self._selection.prefab_being_edited == root:
            self._selection.prefab_being_edited = None
        elif self.overrides(root):
            self._notices.tell(
                "This instance has overrides. Apply or revert them first, or use another instance.",
                is_error=True,
            )
        else:
            family = self._doc.current.scene.family(root)
            self._actions.select(*([id for id in self._selection.ids if id in family] or [root]))
            self._selection.prefab_being_edited = root

    def apply(self, root: str, only: Override | None = None) -> None:
        """Gives one of an instance's overrides, or all, to its prefab and so to the other instances."""
        before, name = self._doc.current, self._name(root)
        changed = self._doc.try_edit(
            f"Apply to the prefab {name}", partial(prefabs.applied, before, root, only)
        )
        count = len(prefabs.instances_of(before, prefabs.prefab_of(before, root).id))
        told = [f'Changed the prefab "{name}", which has {count} instance{"s" * (count > 1)}.'] * changed
        if told := told + ([] if only else prefabs.left_out(before, [root], root)):
            self._notices.tell(" ".join(told))

    def revert(self, root: str, only: Override | None = None) -> None:
        """Puts one of an instance's overrides, or all, back as its prefab has it."""
        label = f"Revert to the prefab {self._name(root)}"
        self._doc.try_edit(label, partial(prefabs.reverted, self._doc.current, root, only))

    def unpack(self, root: str) -> None:
        """Makes ordinary entities of an instance, and of any others that are selected."""
        scene = self._doc.current.scene
        roots = {root, *filter(None, (prefabs.root_of(scene[id]) for id in self._selection.entities))}
        label = f"Unpack {scene[root].label if len(roots) == 1 else f'{len(roots)} instances'}"
        self._doc.try_edit(label, partial(prefabs.unpacked, self._doc.current, sorted(roots)))

    def _name(self, root: str) -> str:
        return printable(str(self._doc.current.scene[root].prefab))

    def _applied_while_editing(self, document: Document) -> Document:
        root, scene = self._selection.prefab_being_edited, document.scene
        if root and root in scene and scene[root].prefab and prefabs.overrides(document, root):
            return prefabs.applied(document, root)
        return document
