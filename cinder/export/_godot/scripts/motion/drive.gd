class_name CinderDrive
extends RefCounted
## What is asked of the motor for one tick: first by the stick and buttons, and then by the moves.

## The velocity over the ground that is wanted.
var velocity := Vector3.ZERO
## Take that velocity at once, without accelerating.
var is_exact := false
var jump := false
var crouch := false
## The heading to turn to. With NAN it faces the way that it goes.
var facing := NAN

## Replaces its own level velocity before that is steered, unless it is infinite.
var run := Vector3.INF
## Replaces its upward speed, measured from its ground or carrier, unless it is NAN.
var vertical := NAN
## Replaces its fastest fall, unless it is negative.
var fall_speed := -1.0
## Multiplies its acceleration, braking and turning.
var control := 1.0
## Multiplies its gravity.
var gravity := 1.0
## A wall or ledge with which it moves in the air, as it would with a platform.
var carrier: CinderContact
## It may not jump, though a press still waits in the buffer.
var blocks_jump := false
## A move has used the press of jump.
var takes_jump := false
