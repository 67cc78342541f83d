// What throws a character off its balance, and what that does to its controller.
#include "physics/world.h"

namespace cinder::physics {

std::tuple<Column<uint32_t>, Column<float, 6>> blows(World& world, Handles characters) {
    constexpr float kSlowest = 2, kGentlest = 0.2f; // m/s: of the body, and what it gives the character
    const Events& events = world.last_events;
    Column<uint32_t> places;
    Column<float, 6> found;
    for (size_t i = 0; i < events.speeds.values.size(); ++i) {
        const Handle first = events.begun.values[2 * i], second = events.begun.values[2 * i + 1];
        const float speed = events.speeds.values[i];
        // Characters come first among Jolt's bodies, and so in a pair.
        if (speed < kSlowest || kind_of(first) != kCharacter || kind_of(second) != kBody ||
            !world.scene.bodies.contains(second) || !world.body(second).IsDynamic())
            continue;
        const auto victim = std::ranges::find(characters, first);
        const float *normal = &events.normals.values[3 * i], *point = &events.points.values[3 * i];
        if (victim == characters.end() || normal[1] < -0.7f) // it is underfoot
            continue;
        // As if the two stuck together.
        const float inverse_mass = world.body(second).GetMotionProperties()->GetInverseMass();
        const float gain = -speed / (1 + world.scene.characters[first].desc->mass * inverse_mass);
        if (-gain < kGentlest)
            continue;
        places.push(uint32_t(victim - characters.begin()));
        found.push(
            std::array{normal[0] * gain, normal[1] * gain, normal[2] * gain, point[0], point[1], point[2]});
    }
    return {std::move(places), std::move(found)};
}

void weaken_characters(World& world, Handles handles, Floats shares) {
    require(shares.size() == handles.size(), "give one share for each character");
    for (size_t i = 0; i < handles.size(); ++i) {
        world.scene.characters[handles[i]]; // refuses a stale handle
        world.controllers[index_of(handles[i])]->drive.control *= shares[i];
    }
}

} // namespace cinder::physics
