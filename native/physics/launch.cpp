// Gives a character a velocity that is not of its own making.
#include "physics/locomotion.h"
#include "physics/world.h"

namespace cinder::physics {
namespace {

constexpr float kFastest = 500; // m/s, however much is added

Vec3 limited(Vec3 velocity) {
    return Vec3::sClamp(velocity, Vec3::sReplicate(-kFastest), Vec3::sReplicate(kFastest));
}

} // namespace

void launch_character(World& world, Handle handle, Float3 given, bool adds) {
    CharacterMotion& motion = world.scene.characters[handle].motion;
    const Vec3 asked = to_jolt(given),
               ground = motion.grounded ? to_jolt(motion.ground_velocity) : Vec3::sZero();
    Vec3 run = to_jolt(motion.run);
    // On the ground it is carried by that. In the air it keeps what it left with until it lands.
    Vec3 carried = motion.grounded ? ground : to_jolt(motion.inherited) + Vec3(0, motion.vertical, 0);
    const bool rises = adds ? asked.GetY() > 0 : asked.GetY() > ground.GetY();
    if (motion.grounded && !rises) {
        run = adds ? run + horizontal(asked) : horizontal(asked - ground);
    } else if (adds) {
        carried += asked;
    } else {
        // What it was running at already stays its own, or a held stick would add its run a second time.
        const Vec3 across = horizontal(asked), way = across.NormalizedOr(Vec3::sZero());
        run = way * JPH::Clamp(run.Dot(way), 0.0f, across.Length());
        carried = asked - run;
    }
    run = limited(run);
    carried = limited(carried);
    motion.run = from_jolt(run);
    motion.velocity = from_jolt(run + carried);
    if (!adds)
        motion.blocked = {};
    if (motion.grounded && !rises)
        return;
    motion.inherited = from_jolt(horizontal(carried));
    motion.vertical = carried.GetY();
    if (rises || !adds) { // no longer a jump that letting go cuts short, nor a fall that a late jump may save
        motion.grounded = motion.in_jump = false;
        motion.ground_velocity = {};
        motion.coyote_left = 0;
    }
}

} // namespace cinder::physics
