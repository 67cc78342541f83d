// A Jolt object layer is one of our 32 layers, doubled, plus one if the body can move. So the broad phase
// follows from the body's motion, and any layer can hold both kinds.
#pragma once

#include "physics/jolt.h"

namespace cinder::physics {

inline JPH::ObjectLayer object_layer(uint32_t layer, bool moving) {
    require(layer < 32, "a world has at most 32 layers");
    return JPH::ObjectLayer(layer * 2 + moving);
}

class BroadPhases final : public JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(layer & 1);
    }
#if defined(JPH_PROFILE_ENABLED) || defined(JPH_EXTERNAL_PROFILE)
    const char* GetBroadPhaseLayerName(JPH::BroadPhaseLayer phase) const override {
        return phase.GetValue() ? "moving" : "static";
    }
#endif
};

class StaticSkipsStatic final : public JPH::ObjectVsBroadPhaseLayerFilter {
    bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer phase) const override {
        return (layer & 1) || phase.GetValue();
    }
};

class LayerPairs final : public JPH::ObjectLayerPairFilter {
public:
    explicit LayerPairs(const LayerMasks& masks) : masks_(masks) {}
    bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override {
        return masks_[a / 2] >> (b / 2) & 1;
    }

private:
    const LayerMasks& masks_;
};

class InMask final : public JPH::ObjectLayerFilter {
public:
    explicit InMask(uint32_t mask) : mask_(mask) {}
    bool ShouldCollide(JPH::ObjectLayer layer) const override { return mask_ >> (layer / 2) & 1; }

private:
    uint32_t mask_;
};

class OtherBodies final : public JPH::BodyFilter {
public:
    OtherBodies(BodyID ignored, bool sensors, bool dynamic = true)
        : ignored_(ignored), sensors_(sensors), dynamic_(dynamic) {}
    bool ShouldCollide(const BodyID& id) const override { return id != ignored_; }
    bool ShouldCollideLocked(const JPH::Body& body) const override {
        return (sensors_ || !body.IsSensor()) && (dynamic_ || !body.IsDynamic());
    }

private:
    BodyID ignored_;
    bool sensors_, dynamic_;
};

// Static and kinematic bodies that are solid. Characters' inner bodies, which come first, are left out.
class Scenery final : public JPH::BodyFilter {
public:
    explicit Scenery(uint32_t first_body) : first_body_(first_body) {}
    bool ShouldCollide(const BodyID& id) const override { return id.GetIndex() >= first_body_; }
    bool ShouldCollideLocked(const JPH::Body& body) const override {
        return !body.IsSensor() && !body.IsDynamic();
    }

private:
    uint32_t first_body_;
};

} // namespace cinder::physics
