"""Sky, shadows, the grid, smoothed edges and signs, read back from the picture."""

import math

import numpy as np
import pytest
from msgspec.structs import replace

from cinder import BadValueError
from cinder.physics import Box
from cinder.project import Entity
from cinder.render._shadows import SUN
from cinder.sim import Camera, RenderScene, Sign, build_render_scene
from tests.support.scenes import FLOOR, STATIC, scene

SIZE = (320, 240)
# Straight down from 12 m, with 20 pixels to a metre of the ground.
ABOVE = Camera(position=(0, 12, 0), pitch=math.pi / 2, field_of_view_degrees=math.degrees(2 * math.atan(0.5)))


def picture(renderer, drawn, camera):
    renderer.render(drawn, camera, SIZE)
    renderer.show(SIZE)
    return renderer.read_window(SIZE).astype(int)


def from_above(renderer, make_sim, *entities, finish="plain", camera=ABOVE):
    sim = make_sim(scene(*entities, floor=replace(FLOOR, finish=finish), player__position=(40, 0, 0)))
    return picture(renderer, build_render_scene(sim), camera).mean(axis=2)


def test_the_sky_is_deeper_blue_overhead_than_at_the_horizon(renderer):
    sky = picture(renderer, RenderScene(), Camera(position=(0, 1, 0)))
    (top_red, _, top_blue), (low_red, _, low_blue) = sky[0, 160], sky[119, 160]
    assert top_blue - top_red > low_blue - low_red + 30


def test_a_shadow_falls_away_from_the_sun(renderer, make_sim):
    roof = Entity(id="roof", position=(0, 3, 0), shape=Box((0.5, 0.02, 0.5)), body=STATIC)
    grey = from_above(renderer, make_sim, roof)
    x, _, z = np.rint(SUN * 3 / SUN[1] * 20).astype(int)
    assert grey[120 - z, 160 - x] < 0.7 * grey[120 + z, 160 + x]
    assert grey[120 + z, 160 - x] == pytest.approx(grey[120 + z, 160 + x], abs=6)


def test_the_grid_has_a_line_to_each_metre(renderer, make_sim):
    closer = replace(ABOVE, position=(0.5 / 80, 3, 0.4))
    row = from_above(renderer, make_sim, finish="grid", camera=closer)[120]
    assert np.flatnonzero(row > np.median(row) + 15).tolist() == [79, 159, 239, 319]


def test_edges_are_smoothed(renderer, make_sim):
    mat = Entity(
        id="mat", angles=(0, 10, 0), shape=Box((3, 0.002, 3)), body=STATIC, color="#000000", finish="plain"
    )
    edge = from_above(renderer, make_sim, mat)[90:150, 200:240]
    dark, light = edge[30, 0], edge[30, -1]
    assert ((edge > dark + 15) & (edge < light - 15)).sum() > 30


def test_a_sign_is_drawn_unless_a_nearer_one_covers_it(renderer):
    def with_signs(*signs):
        return picture(renderer, RenderScene(signs=signs), Camera(position=(0, 0, 0)))

    near, behind, beside = (
        Sign("Near", (0, 0, -5)),
        Sign("A long way behind", (0, 0, -9)),
        Sign("Beside", (3, 0, -9)),
    )
    assert (with_signs(near) != with_signs()).any()
    assert (with_signs(near, behind) == with_signs(near)).all()
    assert (with_signs(near, beside) != with_signs(near)).any()


def test_an_overlay_is_blended_over_the_picture_the_right_way_up(renderer):
    sky = picture(renderer, RenderScene(), ABOVE)
    overlay = np.zeros((240, 320, 4), np.uint8)
    overlay[:10, :10], overlay[-10:, :10] = (255, 0, 0, 255), (0, 0, 0, 128)
    renderer.show(SIZE, overlay)
    shown = renderer.read_window(SIZE).astype(int)
    assert shown[0, 0].tolist() == [255, 0, 0]
    assert shown[-1, 0] == pytest.approx(sky[-1, 0] / 2, abs=2)
    assert np.array_equal(shown[:, 12:], sky[:, 12:])
    with pytest.raises(BadValueError, match="RGBA"):
        renderer.show(SIZE, overlay[..., :3])
