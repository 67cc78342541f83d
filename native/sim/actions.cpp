// From a character's behaviour to its actions.
#include "sim/api.h"

#include <algorithm>
#include <cmath>

namespace cinder::sim {
namespace {

constexpr double kArrived = 0.3, kFollowsWithin = 1.8, kRunsBeyond = 4;

void head_for_goal(const CharacterConfig& config, const Float3& here, const Double3& leader,
                   Locomotion& locomotion, std::vector<double>& values) {
    const bool patrols = config.behaviour == Behaviour::patrol;
    const Double3& goal = !patrols ? leader : locomotion.returning ? config.home : config.patrol_end;
    const double east = goal[0] - here[0], south = goal[2] - here[2], distance = std::hypot(east, south);
    if (distance < (patrols ? kArrived : kFollowsWithin)) {
        locomotion.returning = patrols && !locomotion.returning;
        return;
    }
    values[size_t(Action::move_y)] = 1;
    values[size_t(Action::heading)] = std::atan2(-east, -south);
    values[size_t(Action::walk)] = patrols || distance < kRunsBeyond;
}

} // namespace

std::tuple<ActionTable, Records<Locomotion>>
choose_actions(const Batch& batch, const States& states, Records<Locomotion> locomotions, ActionTable actions,
               const std::vector<Given>& given, const std::vector<double>& mirrored, Double3 leader) {
    require(mirrored.size() == batch.columns, "give a whole row of actions to mirror");
    std::vector<double> values;
    auto next = given.begin();
    for (size_t i = 0, count = count_of(batch, states, locomotions); i < count; ++i) {
        const CharacterConfig& config = batch.characters[i];
        const ActionRow previous = row_of(batch, actions, i);
        values.assign(batch.columns, 0);
        if (next != given.end() && next->first == i) {
            values = (next++)->second;
            require(values.size() == batch.columns, "give a whole row of actions for a character");
        } else if (config.behaviour == Behaviour::mirror) {
            values = mirrored;
        } else if (config.behaviour != Behaviour::stand) {
            head_for_goal(config, states[i].position, leader, locomotions[i], values);
        }
        for (size_t column = 0; column < values.size(); ++column) {
            const bool was_held = previous.cells[column].value != 0, is_held = values[column] != 0;
            actions[i * batch.columns + column] = {values[column], is_held && !was_held,
                                                   was_held && !is_held};
        }
    }
    return {std::move(actions), std::move(locomotions)};
}

} // namespace cinder::sim
