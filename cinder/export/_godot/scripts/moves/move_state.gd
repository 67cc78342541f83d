class_name CinderMoveState
extends RefCounted
## What a character remembers of one of its moves, and whether it is where the move needs it.
##
## All times are whole ticks, so that a move lasts as long on every run.

enum Phase { IDLE, WINDUP, ACTIVE, RECOVERY }

const LEAST_PUSH := 0.3
## Radians from straight at a wall, within which the stick pushes against it.
const WIDEST_PUSH := 1.2
## Radians between walls that count as facing the same way.
const SAME_WALL := 1.047

var move: CinderMove
var phase := Phase.IDLE
var ticks := 0
var ticks_in_phase := 0

var is_requested := false
var is_by_request := false
var buffer_left := 0
var cooldown_left := 0
var held_for := 0
var used := 0
## The running move behind which it is lined up.
var waits_for := &""
## The animator's state that it is holding.
var shown := &""
## What its hit has struck in this use.
var struck: Array[RID] = []

## Where it started: "ground", "air", "wall" or "ledge".
var place := ""
## The wall or ledge at which it started.
var face: CinderContact
var heading := 0.0
var last_speed := 0.0
var wall_heading := 0.0
var wall_height := 0.0

## A climb starts this many ticks into its curve.
var skipped := 0
## How far a climb has got toward and over its ledge. The rest is as in [CinderSenses].
var forward := 0.0
var lift := 0.0
var gap := 0.0
var across := 0.0
var drop := 0.0


## The nearest whole number of ticks, but at least one for any time at all.
static func to_ticks(seconds: float) -> int:
	var exact := seconds / (1.0 / Engine.physics_ticks_per_second)
	# A tie goes to the even number, as it does in Cinder.
	var nearest := 2 * roundi(exact / 2.0) if fmod(exact, 1.0) == 0.5 else roundi(exact)
	return maxi(nearest, 1 if seconds > 0.0 else 0)


static func heading_toward(normal: Vector3) -> float:
	return atan2(normal.x, normal.z)


func is_running() -> bool:
	return phase != Phase.IDLE


func is_let_go() -> bool:
	var is_button := move.action != &"" and move.trigger in ["press", "hold"]
	return move.ends == "on_release" and is_button and not is_by_request and held_for == 0


## Where the character is, if the move's conditions hold there, and otherwise "".
func judge_conditions(character: CinderCharacter, senses: CinderSenses, goes_on: bool) -> String:
	var motor := character.motor
	var at := _find_place(character, senses, goes_on)
	var is_at_face := at == "wall" or at == "ledge"
	var near := senses.ledge if at == "ledge" else senses.wall
	if move.falling and not goes_on:
		var sinking := near.velocity_at(near.point).y if is_at_face and near else 0.0
		if motor.is_grounded or motor.vertical > sinking:
			return ""
	if move.pushing and character.actions.tilt() < LEAST_PUSH:
		return ""
	if move.pushing and is_at_face:
		var toward := heading_toward(near.normal if near else senses.last_wall.normal)
		if absf(angle_difference(character.actions.stick_heading(), toward)) > WIDEST_PUSH:
			return ""
	# The slack is so that a limit may be just the run's speed.
	var speed := CinderCapsule.flat(motor.velocity - motor.ground_velocity).length()
	var is_too_fast := move.max_speed >= 0.0 and speed > move.max_speed + 0.005
	return "" if is_too_fast or speed < move.min_speed - 0.005 else at


## Whether it would start further up the wall of its last use, or one that faces much the same way.
func climbs_same_wall(feet: Vector3, wall: CinderContact) -> bool:
	var turn := angle_difference(wall_heading, heading_toward(wall.normal))
	return used > 0 and place == "wall" and feet.y > wall_height and absf(turn) < SAME_WALL


# The most particular of the places that the move names and the character is at.
func _find_place(character: CinderCharacter, senses: CinderSenses, goes_on: bool) -> String:
	if "ledge" in move.places and senses.ledge and senses.ledge_height <= move.reach + 0.002:
		return "ledge"
	# As at the edge of a drop, a press that comes a little late still counts.
	var was_at_wall := senses.wall_ticks_left > 0 and move.direction == "away" and not goes_on
	if "wall" in move.places and (senses.wall or was_at_wall):
		return "wall"
	var plain := "ground" if character.motor.can_push_off(character.tick_length) else "air"
	return plain if move.places.is_empty() or plain in move.places else ""
