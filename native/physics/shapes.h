#pragma once

#include "physics/jolt.h"

#include <map>
#include <string_view>

namespace cinder::physics {

// Scenery gets sharper edges than props, so that flush pieces leave no groove.
constexpr float kSceneryEdgeRadius = 0.005f;
constexpr float kPropEdgeRadius = 0.03f;

JPH::ShapeRefC build_shape(const ShapeData&, float edge_radius);
// Meshes and height fields have no inside, so they have no mass and cannot be swept.
bool is_solid(const ShapeData&);

// The index of the compound's part or the mesh's triangle that a sub-shape ID leads to; otherwise zero.
uint32_t part_of(const JPH::Body&, JPH::SubShapeID);

// One Jolt shape for all the bodies that look alike, released with the last of them.
class ShapeCache {
public:
    JPH::ShapeRefC acquire(const BodyDesc&, const Label& user);
    void release(const BodyDesc&);
    Tally tally(bool with_labels) const;

private:
    struct Entry {
        std::shared_ptr<const ShapeData> data; // owns the text of the key
        JPH::ShapeRefC shape;
        Label label;
        size_t users;
    };
    using Key = std::pair<std::string_view, bool>;
    static Key key_of(const BodyDesc& desc) { return {desc.shape.data->key, desc.motion == Motion::Dynamic}; }
    static JPH::ShapeRefC build_once(const ShapeData&, bool is_prop);
    // A mesh's key is as long as the mesh, so one that is compared with itself must not be read.
    struct ByKey {
        bool operator()(const Key& a, const Key& b) const {
            return a.first.data() == b.first.data() ? a.second < b.second : a < b;
        }
    };

    std::map<Key, Entry, ByKey> entries_;
    uint64_t made_ = 0;
};

} // namespace cinder::physics
