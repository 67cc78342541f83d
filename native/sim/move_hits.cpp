// Where the hit volumes are, and what becomes of the characters that they strike.
#include "sim/moves.h"

namespace cinder::sim {
namespace {

struct Volume {
    uint32_t row, index;
    size_t state;
    const Move& move;
};

std::vector<Volume> volumes_of(const MoveBatch& batch, const MoveStates& states) {
    require(states.size() == batch.firsts.back(), "give one state for each move of each character");
    std::vector<Volume> volumes;
    for (uint32_t row = 0; row < batch.characters.size(); ++row) {
        const std::vector<Move>& moves = batch.sets[batch.characters[row].set];
        for (uint32_t i = 0; i < moves.size(); ++i)
            if (const size_t at = batch.firsts[row] + i;
                moves[i].hit && states[at].phase == moves[i].hit->phase)
                volumes.push_back({row, i, at, moves[i]});
    }
    return volumes;
}

} // namespace

std::tuple<Column<Handle>, Column<int32_t>, Records<anim::Stance>>
striking(const MoveBatch& batch, const MoveStates& states, const Records<anim::Stance>& stances) {
    Column<Handle> animators;
    Column<int32_t> bones;
    Records<anim::Stance> own;
    for (const Volume& volume : volumes_of(batch, states)) {
        animators.push(batch.characters[volume.row].animator);
        bones.push(volume.move.hit->bone);
        own.push_back(stances.at(volume.row));
    }
    return {std::move(animators), std::move(bones), std::move(own)};
}

std::tuple<Records<physics::Strike>, Column<float, 4>> strikes(const MoveBatch& batch,
                                                               const States& characters,
                                                               const MoveStates& states,
                                                               std::span<const float> places) {
    const std::vector<Volume> volumes = volumes_of(batch, states);
    require(places.size() == 3 * volumes.size(), "give one place for each hit volume");
    Records<physics::Strike> all;
    Column<float, 4> balls;
    for (const Volume& volume : volumes) {
        const HitVolume& hit = *volume.move.hit;
        const auto [right, above, back] = hit.offset;
        const Float3 ahead = along(characters.at(volume.row).heading, 1);
        const float* bone = &places[3 * all.size()];
        const Float3 centre{bone[0] - right * ahead[2] - back * ahead[0], bone[1] + above,
                            bone[2] + right * ahead[0] - back * ahead[2]};
        all.push_back({batch.characters[volume.row].controller, volume.move.overlay,
                       !states[volume.state].is_striking, centre, hit.radius, hit.push, hit.lift});
        balls.push(Float4{centre[0], centre[1], centre[2], hit.radius});
    }
    return {std::move(all), std::move(balls)};
}

std::tuple<Records<MoveHit>, MoveStates, PerformerStates> land_hits(const MoveBatch& batch, MoveStates states,
                                                                    PerformerStates performers,
                                                                    const Records<physics::Struck>& struck) {
    const std::vector<Volume> volumes = volumes_of(batch, states);
    for (const Volume& volume : volumes)
        states[volume.state].is_striking = true;
    Records<MoveHit> hits;
    for (const physics::Struck& each : struck) {
        const Volume& volume = volumes.at(each.strike);
        hits.push_back({each.thing, volume.row, volume.index, each.point});
        const auto victim = std::ranges::find(batch.characters, each.thing, &Performer::controller);
        if (victim == batch.characters.end())
            continue;
        PerformerState& state = performers.at(size_t(victim - batch.characters.begin()));
        state.stagger_left = std::max(state.stagger_left, volume.move.hit->stagger);
        state.was_struck = true;
    }
    return {std::move(hits), std::move(states), std::move(performers)};
}

} // namespace cinder::sim
