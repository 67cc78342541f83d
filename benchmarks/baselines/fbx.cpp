// Bare ufbx loads a file and bakes its takes, with Cinder's options. Prints seconds, triangles and clip
// seconds.
#include "fbx/options.h"

#include <algorithm>
#include <chrono>
#include <cstdio>

int main(int count, char** words) {
    if (count != 2)
        return 2;
    const ufbx_load_opts load = cinder::fbx::load_options();
    double best = 1e9, seconds = 0;
    size_t triangles = 0;
    for (int round = 0; round < 3; ++round) {
        const auto began = std::chrono::steady_clock::now();
        ufbx_scene* scene = ufbx_load_file(words[1], &load, nullptr);
        if (!scene)
            return 1;
        const ufbx_bake_opts bake = cinder::fbx::bake_options(*scene);
        seconds = 0;
        triangles = 0;
        for (const ufbx_node* node : scene->nodes)
            triangles += node->mesh ? node->mesh->num_triangles : 0;
        for (const ufbx_anim_stack* take : scene->anim_stacks) {
            ufbx_baked_anim* baked = ufbx_bake_anim(scene, take->anim, &bake, nullptr);
            if (!baked)
                return 1;
            seconds += baked->playback_duration;
            ufbx_free_baked_anim(baked);
        }
        ufbx_free_scene(scene);
        best =
            std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
    }
    std::printf("%.9f %zu %.6f\n", best, triangles, seconds);
}
