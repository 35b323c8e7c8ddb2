extends AnimationPlayer
## Tells the game, and the areas beside it, which frames begin. Written by Spritewright.

## A frame with values has begun. It may be over already, if it is shorter than a physics tick.
signal frame_values(values: Dictionary)
## Any frame has begun. `follows` is false where an animation starts, or jumps to this frame.
signal frame_began(animation: StringName, frame: int, follows: bool)

## An animation has been started, and its first frame has not begun yet.
var is_starting := false

var _animation: StringName
var _frame := 0
var _is_at_end := false


func _ready() -> void:
	animation_started.connect(_on_started)


# Godot also reports a start when a paused animation resumes, and that is no new swing.
func _on_started(_name: StringName) -> void:
	var start := current_animation_length if get_playing_speed() < 0 else 0.0
	if is_equal_approx(current_animation_position, start):
		is_starting = true
		set_deferred("_animation", &"")


# Each animation calls this at both ends of every frame, so that playing in either direction enters it.
func _reach(animation: StringName, frame: int, is_end: bool, values: Dictionary) -> void:
	var is_same := animation == _animation
	var loops := get_animation(animation).loop_mode != Animation.LOOP_NONE
	var wraps := loops and is_end != _is_at_end and is_end == (get_playing_speed() < 0)
	var begins := not is_same or frame != _frame or wraps
	var follows := is_same and (loops or absi(frame - _frame) == 1)
	is_starting = is_starting and is_same
	_animation = animation
	_frame = frame
	_is_at_end = is_end
	if begins:
		frame_began.emit(animation, frame, follows)
		if not values.is_empty():
			frame_values.emit(values)
