// The physics world as Python sees it. Nothing here may include Jolt (see CMakeLists.txt).
// Python checks ranges and finiteness; this side checks handles, indices and what only Jolt can judge.
#pragma once

#include "common/column.h"
#include "common/pool.h"

#include <optional>
#include <span>
#include <tuple>

namespace cinder::physics {

struct World;
struct SavedWorld;

enum Kind : uint32_t { kBody = 1, kCharacter, kJoint, kRagdoll };
using LayerMasks = std::array<uint32_t, 32>; // for each layer, the layers that it collides with

std::shared_ptr<World> make_world(int workers, uint32_t max_bodies, uint32_t max_characters,
                                  uint32_t max_events);
std::vector<Tally> tally(World&, bool with_labels);
// From now on, the error for a full world does not advise raising a limit.
void fix_capacity(World&);
void set_layers(World&, LayerMasks);
void set_gravity(World&, Float3);
Float3 gravity(World&);
void step(World&, float dt);
bool contains(World&, Handle);
void remove(World&, Handle);
std::string name_of(World&, Handle);

// Shapes

enum class ShapeKind { Box, Sphere, Capsule, Cylinder, Hull, Mesh, HeightField, Compound };

struct BuiltShapes;

struct ShapeData {
    ShapeKind kind;
    // Half extents; radius and half height; rows, columns and spacing; or whether a mesh is double-sided.
    Float3 size;
    std::vector<float> numbers;    // points, heights, or a position and a rotation for each child
    std::vector<uint32_t> indices; // of triangles
    std::vector<std::shared_ptr<const ShapeData>> children;
    std::string key; // equal for equal shapes, which then share one Jolt shape
    // Jolt's forms of it, kept for as long as it is described anywhere, since a big mesh takes seconds to
    // build.
    std::shared_ptr<BuiltShapes> built;
};

struct Shape {
    Shape() = default;
    Shape(ShapeKind, Float3 size, std::span<const float> numbers, std::span<const uint32_t> indices,
          const std::vector<Shape>& children);
    std::shared_ptr<const ShapeData> data;
};

// The corners of the triangles that Jolt collides with, three rows to a triangle.
Column<float, 3> shape_triangles(const Shape&);

// Bodies

enum class Motion { Static, Kinematic, Dynamic };

struct BodyDesc {
    Shape shape;
    Motion motion = Motion::Dynamic;
    uint32_t layer = 0;
    float mass = 0; // zero: from the volume
    float friction = 0;
    float restitution = 0;
    float linear_damping = 0;
    float angular_damping = 0;
    float gravity_scale = 1;
    float inertia_scale = 1;
    bool ccd = false;
    bool sensor = false;
    bool can_sleep = true;
    uint64_t user_data = 0;
};

struct BodyState {
    Float3 position;
    Float4 rotation;
    Float3 velocity;
    Float3 angular_velocity;
    float mass;
    bool awake;
};

enum class Push { Force, Impulse, Torque, AngularImpulse, Velocity, AngularVelocity };

using Handles = std::span<const Handle>;
using Floats = std::span<const float>;

Column<Handle> add_bodies(World&, const BodyDesc&, Floats positions, Floats rotations, const Label&);
BodyDesc body_desc(World&, Handle);
void check_body(World&, const BodyDesc&, const Label&);
void configure_body(World&, Handle, const BodyDesc&);
BodyState body_state(World&, Handle);
std::tuple<Column<float, 3>, Column<float, 4>> read_poses(World&, Handles);
std::tuple<Column<float, 3>, Column<float, 3>> read_velocities(World&, Handles);
void teleport_body(World&, Handle, Float3 position, Float4 rotation);
void move_bodies(World&, Handles, Floats positions, Floats rotations);
void push_body(World&, Handle, Push, Float3 amount, std::optional<Float3> point);

// Joints

enum class JointKind { Weld, Ball, Distance, Hinge, Slider, Cone, SwingTwist };

struct JointDesc {
    JointKind kind = JointKind::Weld;
    Float3 anchor{};       // on the body, in world space
    Float3 other_anchor{}; // on the other body
    Float3 axis{0, 1, 0};
    std::optional<std::array<float, 2>> limits; // metres or radians
    float swing = 0;                            // half angle of the cone
    float friction = 0;
    float motor_speed = 0;
    float motor_strength = 0; // zero: no motor
    bool collide = false;
};

struct JointState {
    JointKind kind;
    Handle body;
    Handle other;
    Float3 anchor;
    Float3 other_anchor;
    Float3 axis;
    float value;
};

Handle add_joint(World&, const JointDesc&, Handle body, Handle other, const Label&);
std::vector<Handle> all_joints(World&);
JointState joint_state(World&, Handle);
void set_motor(World&, Handle, float speed, float strength);
Handle add_ragdoll(World&, const std::vector<Handle>& bodies, const Label&);
std::vector<Handle> ragdoll_bodies(World&, Handle);

// Characters

struct CharacterDesc {
    float height, radius, crouch_height, step_height, max_slope_degrees, mass, strength;
    float walk_speed, run_speed, sprint_speed, crouch_speed;
    float acceleration, braking, turn_rate_degrees, air_control;
    float jump_height, time_to_apex, fall_multiplier, release_multiplier, max_fall_speed;
    float coyote_time, jump_buffer, climb_kept;
    bool stick_to_lifts;
};

enum class Ground { Walkable, Steep, Air };

struct CharacterState {
    Float3 position;
    Float3 velocity;
    float heading;
    Ground ground;
    Float3 ground_normal;
    Float3 ground_velocity;
    Handle ground_body;
    uint32_t ground_part;
    bool crouched;
    bool jumped;
    float landing_speed;
    float step_offset;
    float ground_spin; // of its ground body, about +Y
};
static_assert(sizeof(CharacterState) == 88, "cinder/physics/_characters.py reads it by its layout");

struct Steering {
    Float3 velocity;
    bool jump, crouch, has_facing;
    float facing;
    bool exact;
};

// What a controller will do in the steps to come, if its steering stays as it is.
struct Course {
    Float3 run, wanted;
    float acceleration;    // from one to the other
    float turn, turn_rate; // what it has left to turn, and how fast it does
    bool exact;
};

Records<Course> character_courses(World&, Handles);

// What a move asks of a controller beyond its steering. It lasts for one step.
struct Drive {
    std::optional<Float3> run{};       // replaces its own horizontal velocity, before it is steered
    std::optional<float> vertical{};   // measured from its ground or carrier; upward, it leaves the ground
    std::optional<float> fall_speed{}; // in place of its own limit
    float control = 1;                 // multiplies its acceleration, braking and turning
    float gravity = 1;
    Handle carrier = 0;       // in the air it moves with this body, as it would on a platform
    bool blocks_jump = false; // a press still waits in the buffer
    bool takes_jump = false;  // and with this it does not
};

// What to look for around a character.
struct Probe {
    Float3 way;  // horizontal, of unit length
    float reach; // of a ledge above its feet; zero: look for none
    bool for_wall;
    bool jump;      // the button is down in the coming step
    Handle carrier; // a body to report on
};

struct Wall {
    Handle body; // zero: there is none
    Float3 normal;
    float rise_speed;
};

// A top that a character can get onto: `lift` up, `gap` and `across` against the normal, and `drop` down.
struct Ledge {
    Wall face;
    float height, lift, gap, across, drop;
};

struct Surroundings {
    Float3 travel; // its own horizontal velocity in the last step, less what was blocked
    float vertical, gravity;
    bool can_push_off; // it is on the ground, or was within its coyote time
    bool would_jump;
    bool has_carrier;
    float carrier_spin; // about +Y
    Wall wall;
    Ledge ledge;
};

// A ball that sends the dynamic bodies and the characters in it away from its attacker.
struct Strike {
    Handle attacker;
    uint32_t slot; // tells one attacker's strikes apart
    bool is_new;   // it has struck nothing yet, whatever the last one in its slot did
    Float3 centre;
    float radius, push, lift;
};

struct Struck {
    Handle attacker, thing;
    uint32_t slot, strike; // and its place in the list of strikes
    Float3 point;
};

Handle add_character(World&, const CharacterDesc&, uint32_t layer, Float3 position, float heading,
                     const Label&);
CharacterDesc character_desc(World&, Handle);
void configure_character(World&, Handle, const CharacterDesc&);
void steer_character(World&, Handle, const Steering&);
void steer_characters(World&, Handles, const Records<Steering>&);
void drive_characters(World&, Handles, const Records<Drive>&);
Records<Surroundings> sense(World&, Handles, const Records<Probe>&, float dt);
// Returns what they struck now, and all that they have struck. They pass over what they struck `earlier`.
std::tuple<Records<Struck>, Records<Struck>> strike(World&, const Records<Strike>&,
                                                    const Records<Struck>& earlier);
// The dynamic bodies that struck these characters in the last step: for each blow its victim's place among
// them, the velocity that it would give, and where it landed.
std::tuple<Column<uint32_t>, Column<float, 6>> blows(World&, Handles);
// Multiplies the `control` of their drives for the next step.
void weaken_characters(World&, Handles, Floats shares);
void teleport_character(World&, Handle, Float3 position, float heading);
// Sets its velocity in the world, or adds to it.
void launch_character(World&, Handle, Float3 velocity, bool adds);
CharacterState character_state(World&, Handle);
Records<CharacterState> character_states(World&, Handles);

// Queries

struct Hits {
    Column<Handle> things; // zero for a miss
    Column<uint32_t> parts;
    Column<float> distances;
    Column<float, 3> points;
    Column<float, 3> normals;
};

struct Filter {
    uint32_t mask;
    bool sensors;
    bool dynamic;
    Handle ignore;
};

Hits cast_rays(World&, Floats origins, Floats directions, float distance, Filter);
// Rays straight down, each with its own length and its own thing to ignore.
Hits cast_down(World&, Floats origins, Floats distances, Handles ignored, uint32_t mask);
Hits cast_shape(World&, const Shape&, Float3 position, Float4 rotation, Float3 direction, float distance,
                Filter);
std::vector<Handle> overlap_point(World&, Float3 point, Filter);
std::vector<Handle> overlap_shape(World&, const Shape&, Float3 position, Float4 rotation, Filter);

// Where bodies touch now, and the normal at each point. It collides them again, so it is for display.
std::tuple<Column<float, 3>, Column<float, 3>> contact_points(World&);

// Events of the last step, each list in the order of its bodies' indices

struct Events {
    Column<Handle, 2> begun;
    Column<uint32_t, 2> parts;
    Column<float, 3> points;
    Column<float, 3> normals; // from the first body to the second
    Column<float> speeds;
    Column<float> impulses;
    Column<Handle, 2> ended;
    Column<Handle, 2> entered; // the sensor, then its visitor
    Column<Handle, 2> left;
    Column<Handle> slept;
    Column<Handle> woke;
};

Events events(World&);
// Events dropped past max_events, steps in which Jolt ran out of room for contacts, and bodies rescued.
std::array<uint64_t, 3> overflows(World&);

// Snapshots

struct Snapshot {
    std::shared_ptr<const SavedWorld> saved;
};

Snapshot snapshot(World&);
void restore(World&, const Snapshot&);
// Everything that changes as the world runs, in a form that is equal for equal states.
std::string state_bytes(World&);

} // namespace cinder::physics
