// The world's insides, shared by the files that implement api.h.
#pragma once

#include "physics/contacts.h"
#include "physics/controller.h"
#include "physics/layers.h"
#include "physics/shapes.h"

#include <Jolt/Core/JobSystem.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Constraints/TwoBodyConstraint.h>

namespace cinder::physics {

struct World {
    World(int workers, uint32_t body_limit, uint32_t character_limit, uint32_t event_limit);
    ~World();

    // The owner's mutex already keeps other threads out, so Jolt's locks are skipped throughout.
    JPH::BodyInterface& bodies() { return system.GetBodyInterfaceNoLock(); }
    const JPH::NarrowPhaseQuery& queries() const { return system.GetNarrowPhaseQueryNoLock(); }
    JPH::Body* find(BodyID id) const { return system.GetBodyLockInterfaceNoLock().TryGetBody(id); }
    JPH::Body& body(Handle handle) { return *find(scene.bodies[handle].id); }
    // In no fixed order, and good only until a body wakes or sleeps.
    std::span<const BodyID> awake_bodies() const {
        return {system.GetActiveBodiesUnsafe(JPH::EBodyType::RigidBody),
                system.GetNumActiveBodies(JPH::EBodyType::RigidBody)};
    }
    uint32_t mask_of(const JPH::Body& body) const { return scene.running.masks[body.GetObjectLayer() / 2]; }

    // Characters' inner bodies take the first Jolt indices, and bodies the rest.
    BodyID fresh_id(Kind kind, uint32_t index);
    BodyID id_of(Handle thing);
    Handle thing_at(BodyID id) const { return find(id) ? thing_of(*find(id)) : 0; }
    Handle thing_of(const JPH::Body& body) const {
        const uint32_t index = body.GetID().GetIndex();
        return index < max_characters ? scene.characters.handle_at(index)
                                      : scene.bodies.handle_at(index - max_characters);
    }

    const uint32_t max_bodies, max_characters, max_events;
    Scene scene;
    BroadPhases broad_phases;
    StaticSkipsStatic broad_phase_filter;
    LayerPairs layer_pairs{scene.running.masks};
    ShapeCache shapes;
    ContactCollector contacts{*this};
    JPH::TempAllocatorImplWithMallocFallback scratch;
    std::unique_ptr<JPH::JobSystem> jobs;
    JPH::PhysicsSystem system;

    // The Jolt objects behind the scene's records, by index.
    std::vector<JPH::Ref<JPH::TwoBodyConstraint>> constraints;
    std::vector<std::unique_ptr<Controller>> controllers;
    std::multiset<std::pair<Handle, Handle>> uncolliding; // jointed pairs, the lower handle first
    std::set<std::pair<Handle, uint32_t>> jointed;        // each body with the index of each of its joints

    uint32_t added_since_rebuild = 0;
    uint32_t sensors = 0;
    uint32_t moving_layers = 0; // a bit for each layer that has ever held something that can move
    bool capacity_is_fixed = false;
    Events last_events;
    uint64_t dropped_events = 0, crowded_steps = 0, rescued_bodies = 0;
};

// Once for the process, and never undone: worlds may outlive any shutdown hook.
void start_jolt();

// These make and destroy the Jolt object behind a record, and leave the record alone.
void build_body(World&, const BodyRecord&, const Label&, const Pose&);
void destroy_body(World&, const BodyRecord&);
void build_joint(World&, Handle);
void destroy_joint(World&, Handle);
void build_controller(World&, Handle, Vec3 position);

void remove_body(World&, Handle);
void remove_joint(World&, Handle);
std::vector<Handle> joints_of(World&, Handle body);
bool has_joints(const World&, Handle body);
void steer_kinematic_bodies(World&, float dt);
// Puts any body whose motion is no longer a number back where it last was, at rest.
void rescue_unstable_bodies(World&);
void wake_around(World&, const JPH::Body&);
// For a new static body, which is never awake itself, and so would not meet them.
void wake_sleepers_around(World&, const JPH::Body&);
void wake_all(World&);
// Jolt stops whatever moves by under 3 cm a second, even if a motor or the game is moving it.
void keep_driven_bodies_awake(World&, float dt);
// Whether its motor is on, and has not reached the joint's limit.
bool is_driving(World&, Handle joint);
// The error for one more than `limit` of these things, which `setting` chose.
Error world_is_full(const World&, uint32_t limit, const char* things, const char* setting);
// Queries are slow on a broad phase that many single additions have unbalanced.
void balance_broad_phase(World&);
// The trees of the broad phase that may hold something in these layers.
const JPH::BroadPhaseLayerFilter& trees_for(const World&, uint32_t mask);

} // namespace cinder::physics
