#include "sim/stepper.h"

namespace cinder::sim {

Stepper::Stepper(Batch batch, std::vector<Handle> controllers, physics::Port physics, anim::Port animation)
    : batch_(std::move(batch)), controllers_(std::move(controllers)), physics_(std::move(physics)),
      animation_(std::move(animation)) {
    require(count_of(batch_, controllers_) > 0, "a batch begins with the player");
    for (const CharacterConfig& each : batch_.characters)
        animators_.push_back(each.animator);
}

std::tuple<ActionTable, Records<Locomotion>, Records<physics::Steering>>
Stepper::steer(Records<Locomotion> before, ActionTable previous, const std::vector<Given>& given,
               const std::vector<double>& mirrored, std::optional<Double3> leader) const {
    const States now = states();
    const auto [x, y, z] = now[0].position;
    auto [actions, locomotions] = choose_actions(batch_, now, std::move(before), std::move(previous), given,
                                                 mirrored, leader.value_or(Double3{x, y, z}));
    auto steerings = sim::steer(batch_, now, locomotions, actions);
    physics_.steer_characters(controllers_, steerings);
    return {std::move(actions), std::move(locomotions), std::move(steerings)};
}

std::tuple<bool, bool, float> Stepper::step_physics() const {
    const physics::News news = physics_.step(float(batch_.tick));
    const States player = physics_.character_states(std::span(controllers_).first(1));
    return {news.has_impacts, news.has_visits, player[0].landing_speed};
}

std::tuple<Records<Locomotion>, std::optional<anim::Fired>>
Stepper::animate(Records<Locomotion> before, const ActionTable& actions,
                 const std::vector<Ragdolled>& ragdolled, const Records<anim::Hold>& holds, bool pose,
                 uint32_t ground_mask) const {
    const States now = states();
    const Courses courses = physics_.character_courses(controllers_);
    auto [assignments, locomotions] =
        set_parameters(batch_, now, courses, std::move(before), actions, ragdolled);
    animation_.set_parameters(assignments);
    animation_.set_progress(progresses(batch_, now, courses));
    animation_.hold_states(holds, float(batch_.tick));
    anim::Fired fired = animation_.update(float(batch_.tick), pose);
    locomotions =
        take_root_motion(batch_, now, std::move(locomotions), actions, animation_.root_statuses(animators_));
    plant_feet(now, courses, ragdolled, ground_mask);
    const bool any = !std::get<0>(fired).values.empty();
    return {std::move(locomotions), any ? std::optional(std::move(fired)) : std::nullopt};
}

void Stepper::plant_feet(const States& now, const Courses& courses, const std::vector<Ragdolled>& ragdolled,
                         uint32_t ground_mask) const {
    auto [all, depths] = sim::stances(batch_, now, ragdolled);
    for (size_t i = 0; i < all.size(); ++i)
        all[i].intent = intent_of(courses[i]);
    const auto [probes, rows] = animation_.probes(animators_, all);
    std::vector<float> lengths;
    std::vector<Handle> ignored;
    for (const uint32_t row : rows.values) {
        // A probe that starts high, for ground that may rise, looks as far down for ground that may fall.
        const double above =
            probes.values[3 * lengths.size() + 1] - all[row].origin[1] - all[row].step_height;
        lengths.push_back(depths.values[row] + float(2 * std::max(above, 0.0)));
        ignored.push_back(controllers_[row]);
    }
    const physics::Hits hits = physics_.cast_down(probes.values, lengths, ignored, ground_mask);
    animation_.plant_feet(animators_, all, hits.points.values, hits.normals.values);
}

std::tuple<States, Handle, Records<double>> Stepper::read_player() const {
    States player = physics_.character_states(std::span(controllers_).first(1));
    const Handle ground = player[0].ground_body;
    const std::vector<double> feet = animation_.foot_joints(animators_[0]).values;
    return {std::move(player), ground, Records<double>(feet.begin(), feet.end())};
}

} // namespace cinder::sim
