// Lists the properties of materials that Cinder can draw, and their textures.
#include "fbx/api.h"
#include "fbx/values.h"

namespace cinder::fbx {

namespace {

Property read_property(const ufbx_material_map& map) {
    Property property{std::nullopt, -1};
    if (map.has_value) {
        const auto& [x, y, z] = map.value_vec3.v;
        property.value = map.value_components == 1 ? std::array{x, x, x} : std::array{x, y, z};
    }
    // A layered texture or a shader graph is drawn as the first image that it uses.
    if (map.texture && map.texture_enabled && map.texture->file_textures.count)
        property.texture = int(map.texture->file_textures[0]->typed_id);
    return property;
}

// A file that two textures use is embedded with only one of them.
ufbx_blob content_of(const ufbx_scene& scene, const ufbx_texture& texture) {
    return texture.content.size || !texture.has_file ? texture.content
                                                     : scene.texture_files[texture.file_index].content;
}

} // namespace

Material Scene::material(size_t index) const {
    const ufbx_material& source = item(loaded().materials, index);
    const auto& pbr = source.pbr;
    Material material{
        text(source.name), source.features.pbr.enabled, source.features.double_sided.enabled, {}};
    material.is_pbr |= source.shader_type == UFBX_SHADER_BLENDER_PHONG;
    const std::pair<const char*, const ufbx_material_map*> maps[] = {
        {"color", &pbr.base_color},
        {"diffuse", &source.fbx.diffuse_color},
        {"roughness", &pbr.roughness},
        {"glossiness", &pbr.glossiness},
        {"metalness", &pbr.metalness},
        {"emission", &pbr.emission_color},
        {"emission_factor", &pbr.emission_factor},
        {"normal", &pbr.normal_map},
        {"bump", &source.fbx.bump},
        {"occlusion", &pbr.ambient_occlusion},
        {"opacity", &pbr.opacity},
        {"transparency", &source.fbx.transparency_color},
        {"transparency_factor", &source.fbx.transparency_factor},
    };
    for (const auto& [name, map] : maps)
        material.properties[name] = read_property(*map);
    // Autodesk's exporters also write what the two transparencies come to.
    const ufbx_prop* opacity = ufbx_find_prop(&source.props, "Opacity");
    if (Property& property = material.properties["opacity"]; opacity && !property.value)
        property.value = {opacity->value_real, opacity->value_real, opacity->value_real};
    return material;
}

Texture Scene::texture(size_t index) const {
    const ufbx_texture& source = item(loaded().textures, index);
    const ufbx_matrix& m = source.has_uv_transform ? source.texture_to_uv : ufbx_identity_matrix;
    return {
        .name = text(source.name),
        .relative_path = text(source.relative_filename),
        .absolute_path = text(source.absolute_filename),
        .uv_set = text(source.uv_set),
        .transform = {m.m00, m.m01, m.m03, m.m10, m.m11, m.m13},
        .clamps = {source.wrap_u == UFBX_WRAP_CLAMP, source.wrap_v == UFBX_WRAP_CLAMP},
        .embedded_size = content_of(loaded(), source).size,
    };
}

Column<uint8_t> Scene::embedded(size_t texture) const {
    const ufbx_blob content = content_of(loaded(), item(loaded().textures, texture));
    const auto* bytes = static_cast<const uint8_t*>(content.data);
    Column<uint8_t> copy;
    copy.values.assign(bytes, bytes + content.size);
    return copy;
}

} // namespace cinder::fbx
