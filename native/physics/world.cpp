#include "physics/world.h"

#include "physics/double_sided.h"
#include "physics/port.h"
#include "physics/small_bodies.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/RegisterTypes.h>

namespace cinder::physics {
namespace {

constexpr uint32_t kScratchBytes = 64 << 20; // address space only, until a step touches it

// Jolt's own default is a breakpoint.
void ignore_trace(const char*, ...) {}

void remove_ragdoll(World& world, Handle handle) {
    for (const Handle part : world.scene.ragdolls[handle].bodies)
        remove_body(world, part);
    world.scene.ragdolls.remove(handle);
}

void remove_character(World& world, Handle handle) {
    wake_around(world, *world.find(world.scene.characters[handle].id));
    world.controllers[index_of(handle)].reset();
    world.scene.characters.remove(handle);
}

void step_bodies(World& world, float dt) {
    keep_driven_bodies_awake(world, dt);
    const SinkGuard guard(world);
    // Jolt is stable down to 60 Hz; a longer step is cut up.
    const int substeps = std::max(1, int(std::ceil(dt * 60 - 0.05f)));
    const auto error = world.system.Update(dt, substeps, &world.scratch, world.jobs.get());
    world.crowded_steps += error != JPH::EPhysicsUpdateError::None;
    rescue_unstable_bodies(world);
    guard.pull_back(dt);
}

template <class Visit>
auto with_pool(World& world, Handle handle, Visit visit) {
    switch (kind_of(handle)) {
    case kCharacter:
        return visit(world.scene.characters);
    case kJoint:
        return visit(world.scene.joints);
    case kRagdoll:
        return visit(world.scene.ragdolls);
    default:
        return visit(world.scene.bodies);
    }
}

} // namespace

void start_jolt() {
    static const bool matches = [] {
        if (!JPH::VerifyJoltVersionID())
            return false;
        JPH::RegisterDefaultAllocator();
        JPH::Trace = ignore_trace;
        JPH::Factory::sInstance = new JPH::Factory();
        JPH::RegisterTypes();
        register_double_sided_shapes();
        return true;
    }();
    if (!matches)
        throw Error("PlatformError", "the Jolt library is not the one that Cinder was built against; "
                                     "reinstall Cinder");
}

World::World(int workers, uint32_t body_limit, uint32_t character_limit, uint32_t event_limit)
    : max_bodies(body_limit), max_characters(character_limit), max_events(event_limit),
      scratch(kScratchBytes) {
    if (workers == 0)
        jobs = std::make_unique<JPH::JobSystemSingleThreaded>(JPH::cMaxPhysicsJobs);
    else
        jobs = std::make_unique<JPH::JobSystemThreadPool>(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers,
                                                          workers);
    const uint32_t capacity = max_bodies + max_characters;
    const uint32_t manifolds = std::max(2 * capacity, 16384u);
    system.Init(capacity, 0, 4 * manifolds, manifolds, broad_phases, broad_phase_filter, layer_pairs);
    system.SetContactListener(&contacts);
}

World::~World() {
    // Both refer to bodies, which the system frees.
    controllers.clear();
    scene.joints.for_each([&](Handle handle, JointRecord&) { destroy_joint(*this, handle); });
}

BodyID World::fresh_id(Kind kind, uint32_t index) {
    const uint32_t jolt_index = kind == kBody ? max_characters + index : index;
    auto& sequences = scene.running.sequences;
    if (jolt_index >= sequences.size())
        sequences.resize(jolt_index + 1);
    return BodyID(jolt_index, ++sequences[jolt_index]);
}

BodyID World::id_of(Handle thing) {
    if (!thing)
        return {};
    return kind_of(thing) == kCharacter ? scene.characters[thing].id : scene.bodies[thing].id;
}

std::shared_ptr<World> make_world(int workers, uint32_t max_bodies, uint32_t max_characters,
                                  uint32_t max_events) {
    start_jolt();
    return std::make_shared<World>(workers, max_bodies, max_characters, max_events);
}

std::vector<Tally> tally(World& world, bool with_labels) {
    const Scene& scene = world.scene;
    return {world.shapes.tally(with_labels), scene.bodies.tally(with_labels), scene.joints.tally(with_labels),
            scene.characters.tally(with_labels), scene.ragdolls.tally(with_labels)};
}

void fix_capacity(World& world) { world.capacity_is_fixed = true; }

Error world_is_full(const World& world, uint32_t limit, const char* things, const char* setting) {
    return over_capacity(
        "the world is full: it holds " + std::to_string(limit) + " " + things + " at most. Remove some" +
        (world.capacity_is_fixed ? " before adding more" : std::string(", or raise ") + setting));
}

void balance_broad_phase(World& world) {
    if (world.added_since_rebuild < 256)
        return;
    world.system.OptimizeBroadPhase();
    world.added_since_rebuild = 0;
}

// A crowd whose members ignore each other would spend a fifth of its time finding them.
const JPH::BroadPhaseLayerFilter& trees_for(const World& world, uint32_t mask) {
    static const JPH::BroadPhaseLayerFilter both;
    static const JPH::SpecifiedBroadPhaseLayerFilter only_static(JPH::BroadPhaseLayer(0));
    return mask & world.moving_layers ? both : only_static;
}

void set_layers(World& world, LayerMasks masks) {
    world.scene.running.masks = masks;
    wake_all(world);
}

void set_gravity(World& world, Float3 gravity) {
    world.system.SetGravity(to_jolt(gravity));
    wake_all(world);
}

Float3 gravity(World& world) { return from_jolt(world.system.GetGravity()); }

News step_with_news(World& world, float dt) {
    step(world, dt);
    const Events& events = world.last_events;
    return {!events.begun.values.empty(), !events.entered.values.empty() || !events.left.values.empty()};
}

void step(World& world, float dt) {
    balance_broad_phase(world);
    steer_kinematic_bodies(world, dt);
    const Crossings crossings(world);
    auto& characters = world.scene.characters;
    const std::vector<Mover> fast = characters.size() ? fast_movers(world, dt) : std::vector<Mover>();
    characters.for_each([&](Handle handle, CharacterRecord& record) {
        world.controllers[index_of(handle)]->move(record, dt);
    });
    step_bodies(world, dt);
    characters.for_each([&](Handle handle, CharacterRecord& record) {
        world.controllers[index_of(handle)]->follow(record, fast, dt);
    });
    world.contacts.publish(crossings);
}

bool contains(World& world, Handle handle) {
    return with_pool(world, handle, [&](auto& pool) { return pool.contains(handle); });
}

std::string name_of(World& world, Handle handle) {
    return with_pool(world, handle, [&](auto& pool) { return pool.slot(handle).label->first; });
}

void remove(World& world, Handle handle) {
    switch (kind_of(handle)) {
    case kCharacter:
        return remove_character(world, handle);
    case kJoint:
        return remove_joint(world, handle);
    case kRagdoll:
        return remove_ragdoll(world, handle);
    default:
        require(!world.scene.bodies[handle].ragdoll, "this body is part of a ragdoll; remove the ragdoll");
        return remove_body(world, handle);
    }
}

Events events(World& world) { return world.last_events; }

std::array<uint64_t, 3> overflows(World& world) {
    return {world.dropped_events, world.crowded_steps, world.rescued_bodies};
}

} // namespace cinder::physics
