"""The guess at which meshes are spares."""

import pytest

from cinder.fit._spares import spare_meshes
from cinder.models import load_model
from tests.fit.rigs import KNIGHT
from tests.gltf.building import Gltf, block

BLADE, PLATE = (0.1, 1, 0.05), (0.6, 0.6, 0.1)


def spares(tmp_path, skinned=True, **bones):
    """Each bone has its meshes' sizes, by name."""
    gltf = Gltf()
    root = gltf.node(name="root")
    if skinned:
        corners = [(-1, 0, -1), (1, 0, 1), (0, 2, 0)]
        body = gltf.mesh(corners, JOINTS_0=[(0, 0, 0, 0)] * 3, WEIGHTS_0=[(1, 0, 0, 0)] * 3)
        gltf.node(name="Body", mesh=body, skin=gltf.skin([root]))
    for name, meshes in bones.items():
        bone = gltf.node(root, name=name, translation=[0, 1, 0])
        for mesh, size in meshes.items():
            block(gltf, size, parent=bone, name=mesh)
    return set(spare_meshes(load_model(gltf.save(tmp_path / "hero.glb"))))


def test_each_hand_keeps_a_shield_or_a_weapon_for_one_hand(tmp_path):
    left = {"1H_Axe_Offhand": BLADE, "Round_Shield": PLATE, "Glove": (0.2, 0.2, 0.2)}
    right = {"Mug": (0.2, 0.2, 0.2), "2H_Axe": BLADE, "1H_Axe": BLADE}
    assert spares(tmp_path, hand_l=left, RightHand=right) == {"1H_Axe_Offhand", "Mug", "2H_Axe"}


def test_meshes_with_no_telling_names_are_spares_only_if_they_clash_in_the_hand_of_a_skinned_body(tmp_path):
    held = {"Cube": BLADE, "Cube.001": (0.1, 1.2, 0.06), "Cube.002": (0.3, 0.1, 0.1)}
    assert len(spares(tmp_path, hand_r={"Cube": BLADE, "Cube.001": (0.1, 1.2, 0.06)})) == 1
    assert not spares(tmp_path, skinned=False, hand_r=held)
    assert not spares(tmp_path, chest=held)


def test_what_is_worn_and_the_pieces_of_one_weapon_are_kept(tmp_path):
    assert not spares(
        tmp_path,
        head={"Helmet": PLATE, "Hair": PLATE},
        chest={"Sword": BLADE, "Shield": PLATE, "Cape": PLATE},
        hand_r={"Sword_Blade": BLADE, "Sword_Hilt": BLADE},
    )


def test_the_knight_keeps_one_sword_and_one_shield(corpus):
    hidden = spare_meshes(load_model(corpus / KNIGHT))
    assert {"2H_Sword", "1H_Sword_Offhand"} < set(hidden)
    assert (len(hidden), sum("Shield" in name for name in hidden)) == (5, 3)


@pytest.mark.parametrize(
    "file",
    ["characters/RobotExpressive.glb", "characters/kenney_platformer/character.glb", "cast/Astronaut.glb"],
)
def test_other_characters_lose_nothing(corpus, file):
    assert spare_meshes(load_model(corpus / file)) == ()
