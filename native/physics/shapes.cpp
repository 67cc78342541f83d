#include "physics/double_sided.h"
#include "physics/world.h"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>

#include <mutex>

namespace cinder::physics {

struct BuiltShapes {
    std::mutex mutex; // worlds on different threads may share a description
    JPH::ShapeRefC as_scenery, as_prop;
};

namespace {

constexpr const char* kNames[] = {"box",         "sphere",        "capsule",      "cylinder",
                                  "convex hull", "triangle mesh", "height field", "compound"};

template <class T>
void append_bytes(std::string& key, std::span<const T> values) {
    key += std::to_string(values.size()) + ':';
    key.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

JPH::ShapeRefC create(const JPH::ShapeSettings& settings, const ShapeData& data) {
    const auto result = settings.Create();
    if (result.HasError())
        throw bad_value(std::string("cannot make this ") + kNames[int(data.kind)] +
                        "; check that its points are spread out. Jolt says: " + result.GetError().c_str());
    return result.Get();
}

JPH::ShapeRefC build_hull(const ShapeData& data, float edge_radius) {
    JPH::Array<Vec3> points;
    for (size_t i = 0; i + 3 <= data.numbers.size(); i += 3)
        points.push_back(vec3_at(&data.numbers[i]));
    const JPH::ShapeRefC hull = create(JPH::ConvexHullShapeSettings(points, edge_radius), data);
    require(hull->GetVolume() > 1e-9f, "this convex hull is flat; its points must enclose a volume");
    return hull;
}

JPH::ShapeRefC build_mesh(const ShapeData& data) {
    JPH::VertexList vertices;
    for (size_t i = 0; i + 3 <= data.numbers.size(); i += 3)
        vertices.emplace_back(data.numbers[i], data.numbers[i + 1], data.numbers[i + 2]);
    for (const uint32_t index : data.indices)
        if (index >= vertices.size())
            throw bad_value("a triangle uses vertex " + std::to_string(index) + ", but the mesh has only " +
                            std::to_string(vertices.size()) + ", counted from 0");
    JPH::IndexedTriangleList triangles;
    for (size_t i = 0; i + 3 <= data.indices.size(); i += 3)
        triangles.emplace_back(data.indices[i], data.indices[i + 1], data.indices[i + 2], 0, uint32_t(i / 3));
    JPH::MeshShapeSettings settings(std::move(vertices), std::move(triangles));
    settings.mPerTriangleUserData = true;
    require(!settings.mIndexedTriangles.empty(), "every triangle of this mesh has zero area");
    return create(settings, data);
}

JPH::ShapeRefC build_height_field(const ShapeData& data) {
    const auto rows = size_t(data.size[0]), columns = size_t(data.size[1]);
    const float spacing = data.size[2];
    require(rows >= 2 && columns >= 2 && rows * columns == data.numbers.size(),
            "a height field needs at least two rows and two columns, with all rows equally long");
    // Jolt takes only squares of four samples or more; the rest of the square is a hole.
    const size_t side = std::max({rows, columns, size_t(4)});
    std::vector<float> square(side * side, JPH::HeightFieldShapeConstants::cNoCollisionValue);
    for (size_t row = 0; row < rows; ++row)
        std::copy_n(&data.numbers[row * columns], columns, &square[row * side]);
    const Vec3 corner = Vec3(float(columns - 1), 0, float(rows - 1)) * (-0.5f * spacing);
    return create(
        JPH::HeightFieldShapeSettings(square.data(), corner, Vec3(spacing, 1, spacing), uint32_t(side)),
        data);
}

JPH::ShapeRefC build_compound(const ShapeData& data, float edge_radius) {
    require(data.numbers.size() == 7 * data.children.size(), "each part of a compound needs a pose");
    JPH::StaticCompoundShapeSettings settings;
    const float* pose = data.numbers.data();
    for (const auto& child : data.children) {
        settings.AddShape(vec3_at(pose), quat_at(pose + 3), build_shape(*child, edge_radius).GetPtr(),
                          uint32_t(settings.mSubShapes.size()));
        pose += 7;
    }
    return create(settings, data);
}

} // namespace

Shape::Shape(ShapeKind kind, Float3 size, std::span<const float> numbers, std::span<const uint32_t> indices,
             const std::vector<Shape>& children) {
    ShapeData made{kind, size, {numbers.begin(), numbers.end()}, {indices.begin(), indices.end()}, {},
                   {},   {}};
    if (kind >= ShapeKind::Hull)
        made.built = std::make_shared<BuiltShapes>();
    made.key = kNames[int(kind)];
    append_bytes<float>(made.key, size);
    append_bytes(made.key, numbers);
    append_bytes(made.key, indices);
    for (const Shape& child : children) {
        made.children.push_back(child.data);
        append_bytes<char>(made.key, child.data->key);
    }
    data = std::make_shared<const ShapeData>(std::move(made));
}

JPH::ShapeRefC build_shape(const ShapeData& data, float edge_radius) {
    const float radius = data.size[0], half_height = data.size[1];
    switch (data.kind) {
    case ShapeKind::Box: {
        const Vec3 half = to_jolt(data.size);
        return create(JPH::BoxShapeSettings(half, std::min(edge_radius, half.ReduceMin() / 4)), data);
    }
    case ShapeKind::Sphere:
        return create(JPH::SphereShapeSettings(radius), data);
    case ShapeKind::Capsule:
        return create(JPH::CapsuleShapeSettings(half_height, radius), data);
    case ShapeKind::Cylinder: {
        const float edge = std::min({edge_radius, radius / 4, half_height / 4});
        return create(JPH::CylinderShapeSettings(half_height, radius, edge), data);
    }
    case ShapeKind::Hull:
        return build_hull(data, edge_radius);
    case ShapeKind::Mesh:
        return data.size[0] != 0 ? double_sided(*build_mesh(data)) : build_mesh(data);
    case ShapeKind::HeightField:
        return build_height_field(data);
    default:
        return build_compound(data, edge_radius);
    }
}

Column<float, 3> shape_triangles(const Shape& of) {
    require(of.data->kind != ShapeKind::Compound, "ask for the triangles of a compound's parts one by one");
    start_jolt();
    const JPH::ShapeRefC shape = build_shape(*of.data, 0);
    JPH::Shape::GetTrianglesContext context;
    shape->GetTrianglesStart(context, JPH::AABox::sBiggest(), shape->GetCenterOfMass(), Quat::sIdentity(),
                             Vec3::sOne());
    constexpr int kBatch = 256;
    JPH::Float3 corners[3 * kBatch];
    Column<float, 3> out;
    while (const int count = shape->GetTrianglesNext(context, kBatch, corners))
        for (int i = 0; i < 3 * count; ++i)
            out.push({corners[i].x, corners[i].y, corners[i].z});
    return out;
}

uint32_t part_of(const JPH::Body& body, JPH::SubShapeID id) {
    const JPH::Shape* shape = &one_sided(*body.GetShape());
    if (shape->GetSubType() == JPH::EShapeSubType::Mesh)
        return static_cast<const JPH::MeshShape*>(shape)->GetTriangleUserData(id);
    if (shape->GetType() != JPH::EShapeType::Compound)
        return 0;
    const auto* compound = static_cast<const JPH::CompoundShape*>(shape);
    JPH::SubShapeID rest;
    return compound->GetCompoundUserData(compound->GetSubShapeIndexFromID(id, rest));
}

bool is_solid(const ShapeData& data) {
    return data.kind != ShapeKind::Mesh && data.kind != ShapeKind::HeightField &&
           std::ranges::all_of(data.children, [](const auto& child) { return is_solid(*child); });
}

JPH::ShapeRefC ShapeCache::build_once(const ShapeData& data, bool is_prop) {
    const float edge_radius = is_prop ? kPropEdgeRadius : kSceneryEdgeRadius;
    if (!data.built)
        return build_shape(data, edge_radius);
    const std::lock_guard lock(data.built->mutex);
    JPH::ShapeRefC& shape = is_prop ? data.built->as_prop : data.built->as_scenery;
    if (!shape)
        shape = build_shape(data, edge_radius);
    return shape;
}

JPH::ShapeRefC ShapeCache::acquire(const BodyDesc& desc, const Label& user) {
    const Key key = key_of(desc);
    auto found = entries_.find(key);
    if (found == entries_.end()) {
        const ShapeData& data = *desc.shape.data;
        const JPH::ShapeRefC shape = build_once(data, key.second);
        const Label label{std::string(kNames[int(data.kind)]) + " of " + user.first, user.second};
        found = entries_.emplace(key, Entry{desc.shape.data, shape, label, 0}).first;
        ++made_;
    }
    ++found->second.users;
    return found->second.shape;
}

void ShapeCache::release(const BodyDesc& desc) {
    const auto found = entries_.find(key_of(desc));
    if (--found->second.users == 0)
        entries_.erase(found);
}

Tally ShapeCache::tally(bool with_labels) const {
    Tally result{"shapes", made_, made_ - entries_.size(), {}};
    if (with_labels)
        for (const auto& [key, entry] : entries_)
            result.live.push_back(entry.label);
    return result;
}

} // namespace cinder::physics
