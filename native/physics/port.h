// The calls on one world that another native module may make, without linking this one. Each takes the
// world's mutex and refuses a closed world, as a call from Python does.
#pragma once

#include "physics/api.h"

#include <functional>

namespace cinder::physics {

struct News {
    bool has_impacts, has_visits; // among the step's events
};

struct Port {
    static constexpr const char* kName = "cinder.physics.Port";

    std::function<void(Handles, Floats, Floats)> move_bodies;
    std::function<Records<CharacterState>(Handles)> character_states;
    std::function<void(Handles, const Records<Steering>&)> steer_characters;
    std::function<News(float)> step;
    std::function<Hits(Floats, Floats, Handles, uint32_t)> cast_down;
    std::function<Records<Course>(Handles)> character_courses;
};

News step_with_news(World&, float dt);

} // namespace cinder::physics
