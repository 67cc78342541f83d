#pragma once

#include "physics/crossings.h"

#include <mutex>

namespace cinder::physics {

// Jolt calls this from its workers, in no fixed order, for each pair of sub-shapes. publish() turns that into
// sorted events for each pair of bodies, with sleeping and waking told apart from parting and meeting.
class ContactCollector final : public JPH::ContactListener {
public:
    explicit ContactCollector(World& world) : world_(world) {}
    // A character meets a body at its padding, where Jolt's own contacts may never reach it.
    void add_touch(BodyID character, const JPH::Body&, JPH::SubShapeID part, Vec3 point, Vec3 normal,
                   float speed, float impulse);
    // If the two are touching, they go on doing so. Otherwise a light prop would strike again and again.
    void keep_touch(BodyID character, BodyID body);
    void publish(const Crossings&);

private:
    struct Added {
        BodyPair pair;
        std::array<uint32_t, 2> parts;
        Float3 point, normal;
        float speed, impulse;
    };

    JPH::ValidateResult OnContactValidate(const JPH::Body&, const JPH::Body&, JPH::RVec3Arg base,
                                          const JPH::CollideShapeResult&) override;
    void OnContactAdded(const JPH::Body&, const JPH::Body&, const JPH::ContactManifold&,
                        JPH::ContactSettings&) override;
    void OnContactRemoved(const JPH::SubShapeIDPair&) override;

    void add(BodyID first, Added);
    void add_passing(BodyPair);
    void publish_begun();
    void publish_ended();
    void publish_sleep();
    bool has_room();

    World& world_;
    std::mutex mutex_;
    std::vector<Added> added_;
    std::vector<BodyPair> removed_, passing_;
    uint32_t published_ = 0;
};

} // namespace cinder::physics
