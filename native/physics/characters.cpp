#include "physics/locomotion.h"
#include "physics/world.h"

namespace cinder::physics {
namespace {

Controller& controller_of(World& world, Handle handle) { return *world.controllers[index_of(handle)]; }

} // namespace

void build_controller(World& world, Handle handle, Vec3 position) {
    const uint32_t index = index_of(handle);
    if (index >= world.controllers.size())
        world.controllers.resize(index + 1);
    world.controllers[index].reset(); // first, since the new one may take over its body ID
    if (++world.added_since_rebuild > 1024)
        balance_broad_phase(world);
    world.controllers[index] = std::make_unique<Controller>(world, world.scene.characters[handle], position);
}

Handle add_character(World& world, const CharacterDesc& desc, uint32_t layer, Float3 position, float heading,
                     const Label& label) {
    auto& characters = world.scene.characters;
    require(layer < 32, "a world has at most 32 layers");
    if (characters.size() == world.max_characters)
        throw world_is_full(world, world.max_characters, "characters", "max_characters");
    const BodyID id = world.fresh_id(kCharacter, characters.next_index());
    const Handle handle =
        characters.add({std::make_shared<const CharacterDesc>(desc), id, layer, {}}, share(label));
    build_controller(world, handle, to_jolt(position));
    teleport_character(world, handle, position, heading);
    return handle;
}

CharacterDesc character_desc(World& world, Handle handle) { return *world.scene.characters[handle].desc; }

void configure_character(World& world, Handle handle, const CharacterDesc& desc) {
    CharacterRecord& record = world.scene.characters[handle];
    const auto build_of = [](const CharacterDesc& d) {
        return std::tie(d.height, d.radius, d.crouch_height, d.max_slope_degrees, d.mass, d.strength);
    };
    const bool same_build = build_of(desc) == build_of(*record.desc);
    record.desc = std::make_shared<const CharacterDesc>(desc);
    if (same_build)
        return;
    record.id = world.fresh_id(kCharacter, index_of(handle));
    const Vec3 feet = controller_of(world, handle).jolt().GetPosition();
    build_controller(world, handle, feet);
    record.motion.grounded &= controller_of(world, handle).place(record, feet);
}

void steer_character(World& world, Handle handle, const Steering& steering) {
    CharacterMotion& motion = world.scene.characters[handle].motion;
    motion.wanted = steering.velocity;
    motion.jump_held = steering.jump;
    motion.crouch_held = steering.crouch;
    motion.has_facing = steering.has_facing;
    motion.facing = steering.facing;
    motion.exact = steering.exact;
}

void steer_characters(World& world, Handles handles, const Records<Steering>& steerings) {
    require(steerings.size() == handles.size(), "give one steering for each character");
    for (size_t i = 0; i < handles.size(); ++i)
        steer_character(world, handles[i], steerings[i]);
}

void drive_characters(World& world, Handles handles, const Records<Drive>& drives) {
    require(drives.size() == handles.size(), "give one drive for each character");
    for (size_t i = 0; i < handles.size(); ++i) {
        world.scene.characters[handles[i]]; // refuses a stale handle
        controller_of(world, handles[i]).drive = drives[i];
    }
}

void teleport_character(World& world, Handle handle, Float3 position, float heading) {
    CharacterRecord& record = world.scene.characters[handle];
    const CharacterMotion old = record.motion;
    record.motion = {old.wanted, old.jump_held,  old.jump_was_held, old.crouch_held,
                     old.exact,  old.has_facing, old.facing};
    record.motion.crouched = old.crouched;
    record.motion.heading = wrap_angle(heading);
    wake_around(world, *world.find(record.id));
    record.motion.grounded = controller_of(world, handle).place(record, to_jolt(position));
}

CharacterState character_state(World& world, Handle handle) {
    const CharacterMotion& motion = world.scene.characters[handle].motion;
    const JPH::CharacterVirtual& jolt = controller_of(world, handle).jolt();
    const bool steep = jolt.GetGroundState() == JPH::CharacterBase::EGroundState::OnSteepGround;
    const Ground ground = motion.grounded ? Ground::Walkable : steep ? Ground::Steep : Ground::Air;
    const bool touching = ground != Ground::Air;
    const JPH::Body* underfoot = touching ? world.find(jolt.GetGroundBodyID()) : nullptr;
    return {from_jolt(jolt.GetPosition()),
            motion.velocity,
            motion.heading,
            ground,
            touching ? from_jolt(jolt.GetGroundNormal()) : Float3{},
            motion.ground_velocity,
            underfoot ? world.thing_at(underfoot->GetID()) : 0,
            underfoot ? part_of(*underfoot, jolt.GetGroundSubShapeID()) : 0,
            bool(motion.crouched),
            bool(motion.jumped),
            motion.landing_speed,
            motion.step_offset,
            underfoot ? underfoot->GetAngularVelocity().GetY() : 0};
}

Records<CharacterState> character_states(World& world, Handles handles) {
    Records<CharacterState> states;
    states.reserve(handles.size());
    for (const Handle handle : handles)
        states.push_back(character_state(world, handle));
    return states;
}

Records<Course> character_courses(World& world, Handles handles) {
    Records<Course> courses;
    courses.reserve(handles.size());
    for (const Handle handle : handles) {
        const CharacterRecord& record = world.scene.characters[handle];
        courses.push_back(course_of(*record.desc, record.motion));
    }
    return courses;
}

} // namespace cinder::physics
