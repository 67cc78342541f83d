// An FBX file as ufbx reads it, in metres with Y up. This copies it into arrays; Python decides what it
// means.
#pragma once

#include "common/column.h"

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct ufbx_scene;

namespace cinder::fbx {

struct Node {
    std::string name;
    int parent; // -1 for the first node, the root that ufbx adds
    std::array<double, 10> rest;
    int mesh; // or -1
    std::vector<uint32_t> materials;
    bool visible;
    bool is_scale_helper; // added by ufbx, to hold a scale that some of a bone's children do not inherit
    bool is_lod_group;
};

// The triangles of one material. A point of the mesh becomes a vertex for each normal, UV and colour it has.
struct Part {
    uint32_t material_slot;
    Column<uint32_t> points;
    Column<float, 3> normals;
    Column<float, 4> colors;
    std::vector<Column<float, 2>> uvs;
    Column<uint32_t, 3> triangles;
};

// One shape of a blend channel. A channel with in-betweens has several, each full at another weight.
struct Shape {
    std::string name, channel_name;
    uint32_t channel;
    double channel_weight, full_at;
    Column<uint32_t> points;
    Column<float, 3> offsets, normal_offsets;
};

struct Mesh {
    Column<float, 3> points;
    std::vector<Part> parts;
    std::vector<std::string> uv_sets;
    std::vector<Shape> shapes;
    std::vector<uint32_t> joint_nodes;
    Column<double, 12> inverse_binds; // by columns
    Column<uint32_t, 4> joints;       // the four largest weights of each point, not normalised
    Column<float, 4> weights;
    size_t most_weights = 0;
    bool dual_quaternions = false, has_lines = false, made_normals = false;
};

struct Texture {
    std::string name, relative_path, absolute_path, uv_set;
    std::array<double, 6> transform; // two rows, which act on (u, v, 1)
    std::array<bool, 2> clamps;
    size_t embedded_size;
};

struct Property {
    std::optional<std::array<double, 3>> value;
    int texture; // or -1
};

struct Material {
    std::string name;
    bool is_pbr, double_sided;
    std::map<std::string, Property> properties;
};

enum Path : uint32_t { translation, rotation, scale, blend_weight };

// Linear keys from time zero, all on one timeline, which is how the pose kernel wants them. Each curve is a
// row: its node or blend channel, its Path, its number of keys, and its first row in `vectors` or `turns`.
// A curve that never changes has one key.
struct Take {
    Column<float> times;
    Column<uint32_t, 4> curves;
    Column<float, 3> vectors;
    Column<float, 4> turns;
};

struct Summary {
    size_t nodes;
    double frames_per_second;
    std::vector<std::string> takes, warnings;
    std::map<std::string, size_t> unused; // how many it has of each kind of thing that is not read
};

// How far reading got, and why it stopped. `too_large` tells a file that is over the limit from a damaged
// one.
struct Failure {
    std::string reason;
    uint64_t offset = 0;
    bool too_large = false;
};

// It never changes once made, so any thread may use it.
class Scene {
public:
    Scene(std::span<const uint8_t> data, size_t memory_limit, uint32_t depth_limit);

    std::optional<Failure> failure;

    Summary summary() const;
    std::vector<Node> nodes() const;
    size_t mesh_bytes(size_t index) const; // about what `mesh` will take
    Mesh mesh(size_t index) const;
    Material material(size_t index) const;
    Texture texture(size_t index) const;
    Column<uint8_t> embedded(size_t texture) const;
    std::optional<Take> take(size_t index, size_t memory_limit) const; // nothing if it is over the limit

private:
    const ufbx_scene& loaded() const;
    std::shared_ptr<const ufbx_scene> scene_;
};

} // namespace cinder::fbx
