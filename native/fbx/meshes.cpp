// Turns polygons into indexed triangles, with their skin weights and blend shapes.
#include "fbx/api.h"
#include "fbx/values.h"

#include <algorithm>
#include <new>

namespace cinder::fbx {

namespace {

constexpr size_t most_uv_sets = 8, influences = 4;

std::vector<uint32_t> triangle_corners(const ufbx_mesh& mesh, const ufbx_mesh_part& part) {
    std::vector<uint32_t> corners, scratch(3 * mesh.max_face_triangles);
    corners.reserve(3 * part.num_triangles);
    for (const uint32_t face : part.face_indices) {
        const size_t count = ufbx_triangulate_face(scratch.data(), scratch.size(), &mesh, mesh.faces[face]);
        corners.insert(corners.end(), scratch.begin(), scratch.begin() + std::ptrdiff_t(3 * count));
    }
    return corners;
}

Part read_part(const ufbx_mesh& mesh, const ufbx_mesh_part& source) {
    const std::vector<uint32_t> corners = triangle_corners(mesh, source);
    Part part{source.index, {}, {}, {}, {}, {}};
    if (corners.empty())
        return part;
    for (const uint32_t corner : corners)
        part.points.values.push_back(mesh.vertex_indices[corner]);
    std::vector<ufbx_vertex_stream> streams{{part.points.values.data(), corners.size(), sizeof(uint32_t)}};
    std::vector<std::vector<float>*> filled;
    const auto gather = [&](const auto& attribute, std::vector<float>& floats) {
        if (!attribute.exists)
            return;
        floats.reserve(corners.size() * attribute.value_reals);
        for (const uint32_t corner : corners)
            append(floats, attribute[corner].v);
        streams.push_back({floats.data(), corners.size(), floats.size() / corners.size() * sizeof(float)});
        filled.push_back(&floats);
    };
    gather(mesh.vertex_normal, part.normals.values);
    gather(mesh.vertex_color, part.colors.values);
    part.uvs.resize(std::min(mesh.uv_sets.count, most_uv_sets));
    for (size_t set = 0; set < part.uvs.size(); ++set)
        gather(mesh.uv_sets[set].vertex_uv, part.uvs[set].values);

    part.triangles.values.resize(corners.size());
    ufbx_error error{};
    const size_t vertices = ufbx_generate_indices(
        streams.data(), streams.size(), part.triangles.values.data(), corners.size(), nullptr, &error);
    if (error.type != UFBX_ERROR_NONE)
        throw std::bad_alloc();
    part.points.values.resize(vertices);
    for (std::vector<float>* floats : filled)
        floats->resize(floats->size() / corners.size() * vertices);
    return part;
}

// Some exporters give a mesh several skins, each for some of its points. They are read as one.
void read_skins(const ufbx_mesh& source, Mesh& mesh) {
    std::vector<uint32_t> first_joints;
    for (const ufbx_skin_deformer* skin : source.skin_deformers) {
        first_joints.push_back(uint32_t(mesh.joint_nodes.size()));
        mesh.dual_quaternions |= skin->skinning_method == UFBX_SKINNING_METHOD_DUAL_QUATERNION;
        for (const ufbx_skin_cluster* cluster : skin->clusters) {
            mesh.joint_nodes.push_back(cluster->bone_node->typed_id);
            for (const ufbx_real value : cluster->geometry_to_bone.v)
                mesh.inverse_binds.values.push_back(value);
        }
    }
    if (mesh.joint_nodes.empty())
        return;
    std::vector<std::pair<float, uint32_t>> shares;
    for (size_t point = 0; point < source.num_vertices; ++point) {
        shares.clear();
        for (size_t number = 0; number < source.skin_deformers.count; ++number) {
            const ufbx_skin_deformer& skin = *source.skin_deformers[number];
            if (point >= skin.vertices.count)
                continue;
            for (size_t i = 0; i < skin.vertices[point].num_weights; ++i) {
                const ufbx_skin_weight& share = skin.weights[skin.vertices[point].weight_begin + i];
                if (const float weight = single(share.weight); weight > 0 && weight < 1e18f)
                    shares.emplace_back(-weight, first_joints[number] + share.cluster_index);
            }
        }
        mesh.most_weights = std::max(mesh.most_weights, shares.size());
        std::sort(shares.begin(), shares.end());
        shares.resize(influences);
        for (const auto& [negated, joint] : shares) {
            mesh.joints.values.push_back(joint);
            mesh.weights.values.push_back(std::abs(negated));
        }
    }
}

Shape read_shape(const ufbx_blend_channel& channel, const ufbx_blend_keyframe& key, size_t points) {
    const ufbx_blend_shape& source = *key.shape;
    Shape shape{text(source.name),
                text(channel.name),
                channel.typed_id,
                channel.weight,
                key.target_weight,
                {},
                {},
                {}};
    for (size_t i = 0; i < source.num_offsets; ++i) {
        if (source.offset_vertices[i] >= points)
            continue;
        shape.points.values.push_back(source.offset_vertices[i]);
        const double share = i < source.offset_weights.count ? source.offset_weights[i] : 1;
        for (const ufbx_real value : source.position_offsets[i].v)
            shape.offsets.values.push_back(single(share * value));
        if (source.normal_offsets.count >= source.num_offsets)
            append(shape.normal_offsets.values, source.normal_offsets[i].v);
    }
    return shape;
}

} // namespace

size_t Scene::mesh_bytes(size_t index) const {
    const ufbx_mesh& mesh = item(loaded().meshes, index);
    const size_t per_corner = 40 + 8 * std::min(mesh.uv_sets.count, most_uv_sets);
    size_t bytes = 3 * mesh.num_triangles * per_corner + mesh.num_vertices * (44 + mesh.skin_deformers.count);
    // A small file can use one shape or skin any number of times.
    for (const ufbx_skin_deformer* skin : mesh.skin_deformers)
        bytes += 100 * skin->clusters.count + 8 * skin->weights.count;
    for (const ufbx_blend_deformer* deformer : mesh.blend_deformers)
        for (const ufbx_blend_channel* channel : deformer->channels)
            for (const ufbx_blend_keyframe& key : channel->keyframes)
                if ((bytes += 1024 + 28 * key.shape->num_offsets) >> 34)
                    return bytes;
    return bytes;
}

Mesh Scene::mesh(size_t index) const {
    const ufbx_mesh& source = item(loaded().meshes, index);
    Mesh mesh;
    mesh.has_lines = source.num_point_faces + source.num_line_faces > 0;
    mesh.made_normals = source.generated_normals;
    for (const ufbx_vec3& point : source.vertices)
        append(mesh.points.values, point.v);
    for (size_t set = 0; set < std::min(source.uv_sets.count, most_uv_sets); ++set)
        mesh.uv_sets.push_back(text(source.uv_sets[set].name));
    for (const ufbx_mesh_part& part : source.material_parts)
        if (part.num_triangles)
            mesh.parts.push_back(read_part(source, part));
    read_skins(source, mesh);
    for (const ufbx_blend_deformer* deformer : source.blend_deformers)
        for (const ufbx_blend_channel* channel : deformer->channels)
            for (const ufbx_blend_keyframe& key : channel->keyframes)
                mesh.shapes.push_back(read_shape(*channel, key, source.num_vertices));
    return mesh;
}

} // namespace cinder::fbx
