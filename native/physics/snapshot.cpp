// Jolt saves how its objects are moving, but not which exist or what they are like. So a restore first makes
// the world hold the same objects, under the same IDs and in the same order, and then lets Jolt do the rest.
#include "physics/world.h"

#include <Jolt/Physics/StateRecorder.h>

#include <cstring>

namespace cinder::physics {

struct SavedWorld {
    Scene scene;
    uint32_t max_bodies, max_characters;
    std::vector<Handle> joint_order;
    std::string jolt;
};

namespace {

// Jolt's own recorder goes through a string stream, which is a few times slower.
class Writer final : public JPH::StateRecorder {
public:
    void WriteBytes(const void* data, size_t size) override {
        bytes.append(static_cast<const char*>(data), size);
    }
    void ReadBytes(void*, size_t) override {}
    bool IsEOF() const override { return false; }
    bool IsFailed() const override { return false; }
    std::string bytes;
};

class Reader final : public JPH::StateRecorder {
public:
    explicit Reader(std::string_view bytes) : rest_(bytes) {}
    void WriteBytes(const void*, size_t) override {}
    void ReadBytes(void* data, size_t size) override {
        failed_ |= size > rest_.size();
        if (failed_) {
            std::memset(data, 0, size);
            return;
        }
        std::memcpy(data, rest_.data(), size);
        rest_.remove_prefix(size);
    }
    bool IsEOF() const override { return rest_.empty(); }
    bool IsFailed() const override { return failed_; }

private:
    std::string_view rest_;
    bool failed_ = false;
};

void save_jolt(World& world, Writer& out) {
    world.system.SaveState(out);
    for (const auto& controller : world.controllers)
        if (controller)
            controller->jolt().SaveState(out);
}

std::vector<Handle> joint_order(const World& world) {
    std::vector<Handle> order;
    for (const auto& constraint : world.system.GetConstraints())
        order.push_back(constraint->GetUserData());
    return order;
}

bool built_alike(const BodyRecord& a, const BodyRecord& b) { return a.desc == b.desc && a.id == b.id; }
bool built_alike(const JointRecord& a, const JointRecord& b) { return a.spec == b.spec; }
bool built_alike(const CharacterRecord& a, const CharacterRecord& b) {
    return a.desc == b.desc && a.id == b.id && a.motion.crouched == b.motion.crouched;
}

// What `pool` holds that `other` does not hold in the same form.
template <class Record>
std::vector<Handle> only_in(const Pool<Record>& pool, const Pool<Record>& other) {
    std::vector<Handle> handles;
    pool.for_each([&](Handle handle, const Record& record) {
        if (!other.contains(handle) || !built_alike(record, other.slot_at(index_of(handle)).item))
            handles.push_back(handle);
    });
    return handles;
}

} // namespace

Snapshot snapshot(World& world) {
    Writer out;
    save_jolt(world, out);
    out.bytes.shrink_to_fit();
    return {std::make_shared<const SavedWorld>(SavedWorld{world.scene, world.max_bodies, world.max_characters,
                                                          joint_order(world), std::move(out.bytes)})};
}

void restore(World& world, const Snapshot& from) {
    const SavedWorld& saved = *from.saved;
    require(saved.max_bodies == world.max_bodies && saved.max_characters == world.max_characters,
            "this snapshot is of a world with another max_bodies or max_characters; make the two alike");
    Scene& scene = world.scene;
    const auto old_bodies = only_in(scene.bodies, saved.scene.bodies);
    const auto new_bodies = only_in(saved.scene.bodies, scene.bodies);
    const auto new_characters = only_in(saved.scene.characters, scene.characters);
    // Constraints point at bodies, and Jolt restores them by their place in its list.
    const bool redo_joints = !old_bodies.empty() || joint_order(world) != saved.joint_order ||
                             !only_in(scene.joints, saved.scene.joints).empty();

    if (redo_joints)
        scene.joints.for_each([&](Handle handle, JointRecord&) { destroy_joint(world, handle); });
    for (const Handle handle : only_in(scene.characters, saved.scene.characters))
        world.controllers[index_of(handle)].reset();
    for (const Handle handle : old_bodies)
        destroy_body(world, scene.bodies[handle]);

    scene.bodies.restore(saved.scene.bodies);
    scene.joints.restore(saved.scene.joints);
    scene.characters.restore(saved.scene.characters);
    scene.ragdolls.restore(saved.scene.ragdolls);
    scene.running = saved.scene.running;

    for (const Handle handle : new_characters)
        build_controller(world, handle, Vec3::sZero());
    for (const Handle handle : new_bodies) {
        const auto& slot = scene.bodies.slot(handle);
        build_body(world, slot.item, *slot.label, {Vec3::sZero(), Quat::sIdentity()});
    }
    if (redo_joints)
        for (const Handle handle : saved.joint_order)
            build_joint(world, handle);

    Reader in(saved.jolt);
    const bool restored = world.system.RestoreState(in);
    for (const auto& controller : world.controllers)
        if (controller)
            controller->jolt().RestoreState(in);
    // Jolt only widens the broad phase's box of a body that it moves. A character's sweep that ends just at
    // a wall is turned away by a tight box and not by a wide one, and the two differ in the last bit.
    world.system.OptimizeBroadPhase();
    world.added_since_rebuild = 0;
    world.last_events = {};
    require(restored && !in.IsFailed() && in.IsEOF(), "Jolt refused the snapshot, which is a bug in Cinder");
}

std::string state_bytes(World& world) {
    Writer out;
    save_jolt(world, out);
    world.scene.characters.for_each([&](Handle, const CharacterRecord& record) { out.Write(record.motion); });
    for (const auto& [index, target] : world.scene.running.targets) {
        out.Write(index);
        out.Write(from_jolt(target.position));
        out.Write(from_jolt(target.rotation));
    }
    return std::move(out.bytes);
}

} // namespace cinder::physics
