"""Physics on its own: a character walks up a step, and a ray finds what it stands on."""

from cinder.physics import Box, CharacterSettings, Motion, PhysicsWorld

with PhysicsWorld() as world:
    world.add_body(Box((20, 0.5, 20)), position=(0, -0.5, 0), motion=Motion.STATIC)
    step = world.add_body(Box((3, 0.15, 3)), position=(5, 0.15, 0), motion=Motion.STATIC)
    hero = world.add_character(CharacterSettings(step_height=0.4), position=(0, 0, 0))
    for _ in range(120):
        hero.move((2, 0, 0))
        world.step(1 / 60)
    x, y, z = hero.position
    below = world.cast_ray((x, y + 1, z), (0, -1, 0), 5, ignore=hero)
    print(f"At a height of {y:.1f} m, on the step: {below is not None and below.body == step}")
