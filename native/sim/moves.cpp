// Starts, advances and ends each character's moves.
#include "sim/moves.h"

namespace cinder::sim {
namespace {

// A move gives way to a teleport or a launch, but not to a breeze.
constexpr double kLeastTeleport = 1e-4, kLeastLaunch = 1;
constexpr uint32_t kLongestCount = 1u << 30;

double distance(const Float3& a, const Float3& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}
void count_up(uint32_t& ticks) { ticks += ticks < kLongestCount; }
void count_down(uint32_t& ticks) { ticks -= ticks > 0; }

// One character's moves in one tick.
class Turn {
public:
    Turn(const MoveBatch& batch, uint32_t row, const Situation& now, MoveStep& step)
        : row_(row), now_(now), step_(step), moves_(batch.sets[now.performer.set]),
          states_(std::span(step.moves).subspan(batch.firsts[row], moves_.size())),
          memory_(step.performers[row]), steering_(step.steerings[row]), drive_(step.drives[row]) {}

    // `helpless` is why it can start nothing, if there is such a reason.
    void run(Reason helpless, bool is_committed) {
        notice_wall();
        if (helpless == Reason::none && memory_.stagger_left)
            helpless = Reason::staggered;
        const bool is_disturbed = distance(now_.state.position, memory_.position) > kLeastTeleport ||
                                  distance(now_.state.velocity, memory_.velocity) > kLeastLaunch;
        const MoveMask fresh = read_triggers();
        for (uint32_t i = 0; i < moves_.size(); ++i)
            if (states_[i].phase != Phase::idle)
                carry_on(i, helpless, is_disturbed);
        start_moves(fresh, helpless, is_committed);
        let_jump(helpless);

        if (helpless == Reason::staggered)
            steering_ = {.velocity = {},
                         .jump = steering_.jump,
                         .crouch = steering_.crouch,
                         .has_facing = false,
                         .facing = 0,
                         .exact = false};
        for (const bool overlay : {true, false})
            if (const auto i = running(overlay)) {
                count_up(states_[*i].ticks);
                count_up(states_[*i].ticks_in_phase);
                drive(moves_[*i], states_[*i], now_, steering_, drive_);
                show(*i);
            }
        count_down(memory_.stagger_left);
        memory_.was_struck = false;
    }

private:
    bool is_grounded() const { return now_.state.ground == physics::Ground::Walkable; }

    std::optional<uint32_t> running(bool overlay) const {
        for (uint32_t i = 0; i < moves_.size(); ++i)
            if (states_[i].phase != Phase::idle && moves_[i].overlay == overlay)
                return i;
        return {};
    }

    void tell(uint32_t i, Outcome outcome, const Verdict& why = {}) {
        step_.events.push_back({row_, i, outcome, why.reason, why.other, float(why.value)});
    }

    void notice_wall() {
        count_down(memory_.wall_left);
        if (const physics::Wall& wall = now_.around.wall; wall.body) {
            memory_.wall = wall.body;
            memory_.wall_normal = wall.normal;
            memory_.wall_left = now_.performer.coyote_time + 1;
        } else if (is_grounded()) {
            memory_.wall_left = 0;
        }
    }

    // Runs the timers, and returns the moves that were asked for in this very tick.
    MoveMask read_triggers() {
        MoveMask fresh = 0;
        for (uint32_t i = 0; i < moves_.size(); ++i) {
            const Move& move = moves_[i];
            MoveState& state = states_[i];
            count_down(state.buffer_left);
            count_down(state.cooldown_left);
            if (is_grounded() && state.phase == Phase::idle)
                state.used = 0;
            const ActionState action = move.column ? now_.actions.cells[*move.column] : ActionState{};
            const uint32_t held_before = state.held_for;
            state.held_for = action.value != 0 ? std::min(held_before + 1, kLongestCount) : 0;
            const bool lets_go = move.trigger == Trigger::release && action.released;
            if (lets_go && held_before < move.hold_time)
                tell(i, Outcome::refused, {Reason::held_too_briefly, held_before * now_.tick});
            const bool fires = (move.trigger == Trigger::press && action.pressed) ||
                               (move.trigger == Trigger::hold && state.held_for == move.hold_time + 1) ||
                               (lets_go && held_before >= move.hold_time) ||
                               (move.trigger == Trigger::struck && memory_.was_struck);
            if (fires || state.requested) {
                state.buffer_left = move.buffer + 1;
                state.by_request = std::exchange(state.requested, 0);
                fresh |= MoveMask(1) << i;
            }
        }
        return fresh;
    }

    bool is_let_go(uint32_t i) const {
        const Move& move = moves_[i];
        const bool is_button =
            move.column && (move.trigger == Trigger::press || move.trigger == Trigger::hold);
        return move.ends == Ending::on_release && is_button && !states_[i].by_request && !states_[i].held_for;
    }

    // Takes a running move to its next phase, or ends it, if the time for that has come.
    void carry_on(uint32_t i, Reason helpless, bool is_disturbed) {
        const Move& move = moves_[i];
        MoveState& state = states_[i];
        if (helpless == Reason::limp || (helpless == Reason::staggered && move.trigger != Trigger::struck))
            return end(i, {helpless});
        // An edit may have left two moves in one slot, and the ledge may be gone.
        if ((is_disturbed && !move.overlay) || running(move.overlay) != i ||
            (move.climb && state.phase != Phase::recovery && !now_.around.has_carrier))
            return end(i, {Reason::disturbed});
        if (state.phase == Phase::windup) {
            if (state.ticks_in_phase >= move.windup)
                enter(i, Phase::active);
        } else if (state.phase == Phase::recovery) {
            if (state.ticks_in_phase >= move.recovery)
                finish(i, {});
        } else if (const auto why = why_active_ends(i)) {
            hand_back(move, state, move.recovery ? Float3{} : steering_.velocity, drive_);
            move.recovery ? enter(i, Phase::recovery) : finish(i, *why);
        }
    }

    std::optional<Verdict> why_active_ends(uint32_t i) const {
        const Move& move = moves_[i];
        if (move.ends == Ending::on_landing && is_grounded())
            return Verdict{Reason::landed};
        if (is_let_go(i))
            return Verdict{Reason::let_go};
        if (move.ends == Ending::on_release)
            if (const Verdict verdict = judge_conditions(move, now_, memory_, true); !verdict.passes())
                return verdict;
        const bool is_timed = move.duration || move.ends == Ending::on_time;
        if (is_timed && states_[i].skipped + states_[i].ticks_in_phase >= move.duration)
            return Verdict{};
        return {};
    }

    void enter(uint32_t i, Phase phase) {
        states_[i].phase = phase;
        states_[i].ticks_in_phase = states_[i].is_striking = 0;
        if (phase != Phase::windup)
            tell(i, phase == Phase::active ? Outcome::activated : Outcome::recovering);
    }

    // It has run its course, so what was lined up behind it may start.
    void finish(uint32_t i, const Verdict& why) {
        for (uint32_t next = 0; next < moves_.size(); ++next)
            if (states_[next].queued == 1u + moves_[i].overlay)
                follows_ |= MoveMask(1) << next;
        end(i, why);
    }

    void end(uint32_t i, const Verdict& why) {
        for (MoveState& other : states_)
            if (other.queued == 1u + moves_[i].overlay)
                other.queued = 0;
        states_[i].phase = Phase::idle;
        states_[i].cooldown_left = moves_[i].cooldown;
        show(i);
        tell(i, Outcome::ended, why);
    }

    void cancel(uint32_t i, uint32_t by) {
        if (states_[i].phase == Phase::active)
            hand_back(moves_[i], states_[i], steering_.velocity, drive_);
        end(i, {Reason::cancelled, 0, by});
    }

    // Whether what is running lets it in.
    Verdict judge_turn(uint32_t i, bool is_pressed) const {
        const Move& move = moves_[i];
        for (const bool overlay : {false, true}) {
            const auto other = running(overlay);
            if (!other || (overlay && !move.overlay) || move.trigger == Trigger::struck)
                continue;
            // Two moves that are both held would take turns for ever.
            const bool is_held = *other == i || (moves_[*other].ends == Ending::on_release &&
                                                 moves_[*other].overlay == move.overlay &&
                                                 moves_[*other].priority >= move.priority);
            if (!is_pressed && is_held)
                return {Reason::busy, -1, *other};
            if (const Verdict verdict =
                    judge_windows(moves_[*other], *other, states_[*other].ticks, i, &move, now_.tick);
                !verdict.passes())
                return verdict;
        }
        return {};
    }

    Verdict judge(uint32_t i, Reason helpless, bool is_committed) const {
        const Move& move = moves_[i];
        const MoveState& state = states_[i];
        const bool reacts = move.trigger == Trigger::struck;
        if (helpless == Reason::limp || (helpless == Reason::staggered && !reacts))
            return {helpless, memory_.stagger_left * now_.tick};
        const auto is_during = [&](bool overlay) {
            const auto other = running(overlay);
            return other && move.during >> *other & 1;
        };
        if (move.during && !(follows_ >> i & 1) && !is_during(false) && !is_during(true))
            return {Reason::not_during};
        const Verdict conditions = judge_conditions(move, now_, memory_, false);
        if (!conditions.passes())
            return conditions;
        const bool is_spent = move.uses && state.used >= move.uses;
        // A move that cuts itself short would otherwise never have to cool down.
        if (state.phase != Phase::idle && (is_spent || move.cooldown))
            return {Reason::busy, -1, i};
        if (is_spent)
            return {Reason::no_uses};
        if (move.alternate_walls && conditions.at == Place::wall && climbs_same_wall(state, now_, memory_))
            return {Reason::same_wall};
        if (state.cooldown_left)
            return {Reason::cooldown, state.cooldown_left * now_.tick};
        if (is_committed && !reacts && !running(false))
            return {Reason::root_motion};
        const Verdict turn = judge_turn(i, state.buffer_left);
        return turn.passes() ? conditions : turn;
    }

    bool is_asked_for(uint32_t i) const {
        const Move& move = moves_[i];
        const MoveState& state = states_[i];
        return ((state.buffer_left || follows_ >> i & 1) && !is_let_go(i)) ||
               move.trigger == Trigger::automatic ||
               (move.trigger == Trigger::hold && state.held_for > move.hold_time);
    }

    void start_moves(MoveMask fresh, Reason helpless, bool is_committed) {
        std::optional<uint32_t> started[2]; // in each slot
        for (uint32_t i = 0; i < moves_.size(); ++i) {
            const Move& move = moves_[i];
            if (!is_asked_for(i))
                continue;
            Verdict verdict = judge(i, helpless, is_committed);
            const bool is_possible =
                verdict.passes() || verdict.reason == Reason::busy || verdict.reason == Reason::queued;
            for (const auto& other : started)
                if (other && is_possible &&
                    (shares_action(i, *other) || moves_[*other].overlay == move.overlay))
                    verdict = {shares_action(i, *other) ? Reason::taken : Reason::busy, -1, *other};
            if (verdict.passes()) {
                start(i, verdict.at);
                started[move.overlay] = i;
            } else if (verdict.reason == Reason::queued && states_[i].buffer_left) {
                states_[i].queued = 1u + moves_[verdict.other].overlay;
                use_press(i);
                tell(i, Outcome::refused, verdict);
            } else if (fresh >> i & 1) {
                tell(i, Outcome::refused, verdict);
            }
        }
        for (const auto& i : started)
            if (i)
                use_press(*i);
    }

    bool shares_action(uint32_t a, uint32_t b) const {
        return moves_[a].column && moves_[a].column == moves_[b].column;
    }

    void use_press(uint32_t i) {
        for (uint32_t other = 0; other < moves_.size(); ++other)
            if (other == i || shares_action(i, other))
                states_[other].buffer_left = 0;
        drive_.takes_jump |= moves_[i].column == uint32_t(Action::jump);
    }

    void start(uint32_t i, Place at) {
        const Move& move = moves_[i];
        MoveState& state = states_[i];
        if (const auto other = running(move.overlay))
            cancel(*other, i);
        if (const auto over = running(true);
            over && !judge_windows(move, i, 0, *over, &moves_[*over], 0).passes())
            cancel(*over, i);
        if (move.refills)
            for (MoveState& other : states_)
                other.used = &other == &state ? other.used : 0;
        count_up(state.used);
        state.ticks = state.queued = 0;
        state.at = at;
        aim(move, state, now_, memory_);
        if (move.direction == Direction::away)
            memory_.wall_left = 0;
        const uint32_t waited =
            state.buffer_left ? move.buffer + 1 - std::min(state.buffer_left, move.buffer + 1) : 0;
        tell(i, Outcome::started, {Reason::none, waited * now_.tick});
        enter(i, move.windup ? Phase::windup : Phase::active);
    }

    void let_jump(Reason helpless) {
        const auto base = running(false);
        // A move that has only just started has the tick to itself.
        drive_.blocks_jump =
            helpless != Reason::none ||
            (base &&
             (states_[*base].ticks == 0 ||
              !judge_windows(moves_[*base], *base, states_[*base].ticks, kJump, nullptr, 0).passes()));
        if (drive_.blocks_jump || drive_.takes_jump || !now_.around.would_jump)
            return;
        if (base)
            cancel(*base, kJump);
        for (uint32_t i = 0; i < moves_.size(); ++i)
            if (moves_[i].column == uint32_t(Action::jump))
                states_[i].buffer_left = 0;
    }

    // Has the animator play the state that goes with the move's phase, and leave the one that went before.
    void show(uint32_t i) {
        const Move& move = moves_[i];
        MoveState& state = states_[i];
        const std::optional<uint32_t> choices[] = {{}, move.state, move.recovery_state};
        const uint32_t shown = state.phase == Phase::idle                              ? 0
                               : state.phase == Phase::recovery && move.recovery_state ? 2
                                                                                       : 1;
        using Kind = anim::Hold::Kind;
        const Handle animator = now_.performer.animator;
        if (const auto old = choices[std::min(state.shown, 2u)]; old && state.shown != shown)
            step_.holds.push_back({animator, Kind::leave, *old, move.fade, 0, 0});
        if (choices[shown]) {
            const auto [from, to] = clip_phases(move, state);
            step_.holds.push_back({animator, state.shown == shown ? Kind::keep : Kind::enter, *choices[shown],
                                   move.fade, from, to});
        }
        state.shown = shown;
    }

    const uint32_t row_;
    const Situation& now_;
    MoveStep& step_;
    const std::vector<Move>& moves_;
    const std::span<MoveState> states_;
    PerformerState& memory_;
    physics::Steering& steering_;
    physics::Drive& drive_;
    MoveMask follows_ = 0;
};

template <class... Each>
size_t count_of(const MoveBatch& batch, const Each&... records) {
    require(((records.size() == batch.characters.size()) && ...), "give one record for each character");
    return batch.characters.size();
}

ActionRow row_of(const MoveBatch& batch, const MoveStates& moves, const ActionTable& actions, size_t row) {
    require(moves.size() == batch.firsts.back() && actions.size() == batch.characters.size() * batch.columns,
            "give each character a state for each of its moves, and a whole row of actions");
    return {std::span(actions).subspan(row * batch.columns, batch.columns)};
}

} // namespace

MoveBatch::MoveBatch(double tick_length, uint32_t action_columns, std::vector<std::vector<Move>> move_sets,
                     std::vector<Performer> all_characters)
    : tick(tick_length), columns(action_columns), sets(std::move(move_sets)),
      characters(std::move(all_characters)), firsts{0} {
    require(columns >= uint32_t(Action::count), "the built-in actions need their columns");
    for (const std::vector<Move>& moves : sets) {
        require(moves.size() <= kJump, "a character has at most 64 moves");
        for (const Move& move : moves)
            require(move.column.value_or(0) < columns, "there is no such column of actions");
    }
    for (const Performer& each : characters)
        firsts.push_back(firsts.back() + sets.at(each.set).size());
}

Records<physics::Probe> probes(const MoveBatch& batch, const States& states, const MoveStates& move_states,
                               const ActionTable& actions, const Records<physics::Steering>& steerings) {
    Records<physics::Probe> all(count_of(batch, states, steerings));
    for (size_t row = 0; row < all.size(); ++row) {
        const Stick stick = stick_of(row_of(batch, move_states, actions, row));
        physics::Probe& probe = all[row];
        probe.way = along(stick.tilt > 0 ? stick.heading : states[row].heading, 1);
        probe.jump = steerings[row].jump;
        const MoveState* state = move_states.data() + batch.firsts[row];
        for (const Move& move : batch.sets[batch.characters[row].set]) {
            probe.for_wall |= move.may_be_at(Place::wall);
            if (move.may_be_at(Place::ledge))
                probe.reach = std::max(probe.reach, float(move.reach));
            if (state->phase != Phase::idle && !move.overlay)
                probe.carrier = state->body;
            ++state;
        }
    }
    return all;
}

MoveStep run_moves(const MoveBatch& batch, const States& states, MoveStates moves, PerformerStates performers,
                   const ActionTable& actions, const Records<Locomotion>& locomotions,
                   Records<physics::Steering> steerings, const Records<physics::Surroundings>& surroundings,
                   const std::vector<Ragdolled>& limp) {
    const size_t count = count_of(batch, states, performers, locomotions, steerings, surroundings);
    MoveStep step{std::move(moves),
                  std::move(performers),
                  std::move(steerings),
                  Records<physics::Drive>(count),
                  {},
                  {}};
    for (uint32_t row = 0; row < count; ++row) {
        const Situation now{batch.tick, batch.characters[row], states[row], surroundings[row],
                            row_of(batch, step.moves, actions, row)};
        const bool is_limp = std::ranges::count(limp, row, &Ragdolled::row);
        Turn(batch, row, now, step)
            .run(is_limp ? Reason::limp : Reason::none, locomotions[row].root_motion.committed);
    }
    return step;
}

PerformerStates note_motion(const MoveBatch& batch, const States& states, PerformerStates performers) {
    for (size_t row = 0, count = count_of(batch, states, performers); row < count; ++row) {
        performers[row].position = states[row].position;
        performers[row].velocity = states[row].velocity;
    }
    return performers;
}

std::tuple<MoveStates, PerformerStates> without_handles(MoveStates moves, PerformerStates performers) {
    for (MoveState& each : moves)
        each.body = 0;
    for (PerformerState& each : performers)
        each.wall = 0;
    return {std::move(moves), std::move(performers)};
}

} // namespace cinder::sim
