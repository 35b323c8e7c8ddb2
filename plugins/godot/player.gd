@tool
extends AnimationPlayer
## Tells the game, and the areas beside it, which frames begin. Written by Spritewright.

## A frame with values has begun. It may be over already, if it is shorter than a physics tick.
signal frame_values(values: Dictionary)
## A frame that moves the actor has begun. `by` is in the coordinates of the scene's parent.
signal travelled(by: Vector2)
## Any frame has begun. `follows` is false where an animation starts, or jumps to this frame.
signal frame_began(animation: StringName, frame: int, follows: bool)

# Godot takes times that are this close for the same.
const _EARLY := 0.00001
# The shortest that Godot lets an animation be.
const _SHORTEST_PASS := 0.001
const _SAVED := ["speed_scale", "is_starting", "_is_new", "_has_time", "_is_finished", "_speed", "_animation", "_frame", "_is_at_end", "_unannounced"]

## An animation has been started, and its first frame has not begun yet.
var is_starting := false

# As with any AnimationPlayer, no time passes in the first tick after `play`.
var _is_new := false
# Godot has no position to tell before `play` or after `stop`.
var _has_time := false
var _is_finished := false
# The speed that `play` was given, which Godot no longer tells once the animation has finished.
var _speed := 1.0
var _is_asked_for_hits := false
var _animation: StringName
var _frame := 0
var _is_at_end := false
var _unannounced := []
var _areas := []

@onready var _actor: Node2D = get_parent()
@onready var _sprite: AnimatedSprite2D = $"../Sprite"


func _ready() -> void:
	_sprite.animation_changed.connect(_turn_nodes)
	_sprite.frame_changed.connect(_turn_nodes)
	# Turning the nodes is all that Godot's editor needs.
	if Engine.is_editor_hint():
		set_physics_process(false)
		return
	callback_mode_method = ANIMATION_CALLBACK_MODE_METHOD_IMMEDIATE
	animation_started.connect(_on_started)
	animation_finished.connect(func(_name): _is_finished = not is_playing())
	current_animation_changed.connect(func(animation): _has_time = animation != "")


# This takes the place of Godot's own tick, which knows no `loop_from` and loses the passes of a short loop.
func _physics_process(delta: float) -> void:
	if is_physics_processing_internal():
		# Setting `active` has turned Godot's tick on again.
		set_physics_process_internal(false)
		_is_new = false
	elif callback_mode_process == ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS:
		_pass(0.0 if _is_new else delta)


## The values of an animation, by default the current one.
func get_values(animation: StringName = assigned_animation) -> Dictionary:
	return get_animation(animation).get_meta("values", {}) if animation else {}


## Lets time pass, and emits the signals of each frame that begins. It is for the callback mode Manual.
func update(seconds: float) -> void:
	_pass(seconds)
	for area in _areas:
		area._update_physics()


## Emits `hit` on the areas now. In the callback mode Manual, they no longer do so by themselves afterwards.
func emit_hits() -> void:
	_is_asked_for_hits = true
	for area in _areas:
		area._emit_hits()


## Lets the area with this name, or every area, hit again what it has hit in this swing.
func rearm(area_name := "") -> void:
	for area in _areas:
		if area_name == "" or area_name == area.name:
			area._rearm()


## Goes to a time after the animation's start, with new swings. Unlike `seek`, it signals no values or travel.
func seek_to(seconds: float) -> void:
	if assigned_animation == "":
		return
	var animation := get_animation(assigned_animation)
	var start := _loop_start(animation)
	if animation.loop_mode == Animation.LOOP_LINEAR and (seconds < 0 or seconds > animation.length - _EARLY):
		seconds = start + maxf(fposmod(seconds - start + _EARLY, animation.length - start) - _EARLY, 0)
	if _is_finished:
		_is_finished = false
		set_block_signals(true)
		play(assigned_animation, 0, _speed, _speed < 0)
		set_block_signals(false)
		set_physics_process_internal(false)
	_jump(clampf(seconds, 0, animation.length))
	_has_time = true
	_unannounced.clear()
	for area in _areas:
		area._restore({begun = [], struck = []})


## The actor's whole state, with whom its swings have hit, as plain data.
func save() -> Dictionary:
	var state := {animation = assigned_animation, is_playing = is_playing(), queue = Array(get_queue())}
	for property in _SAVED:
		state[property] = get(property)
	speed_scale = 1
	state.speed = get_playing_speed()
	speed_scale = state.speed_scale
	state.time = current_animation_position if _has_time else 0.0
	state.placement = [_actor.position, _actor.rotation, _actor.scale]
	state.shown = [_sprite.animation, _sprite.frame]
	state.areas = _areas.map(func(area): return area._save())
	return state.duplicate(true)


## Goes back to what `save` returned, without any signal.
func restore(state: Dictionary) -> void:
	state = state.duplicate(true)
	set_block_signals(true)
	if state.is_starting or not state._has_time:
		# What shows is not what a time in the animation gives.
		stop(true)
		if has_animation(state.shown[0]):
			assigned_animation = state.shown[0]
			_jump(_frame_start(get_animation(state.shown[0]), state.shown[1]))
			stop(true)
	if state._has_time:
		speed_scale = state.speed_scale
		play(state.animation, 0, state.speed, state.speed < 0)
		clear_queue()
		if not state.is_starting:
			_jump(state.time)
		if not state.is_playing:
			pause()
		for next in state.queue:
			queue(next)
	set_block_signals(false)
	set_physics_process_internal(false)
	for property in _SAVED:
		set(property, state[property])
	_actor.position = state.placement[0]
	_actor.rotation = state.placement[1]
	_actor.scale = state.placement[2]
	for index in _areas.size():
		_areas[index]._restore(state.areas[index])


# Advances up to each end of a loop, and goes on from its other end.
func _pass(seconds: float) -> void:
	if not active or not is_playing() or not is_finite(seconds):
		return
	if _is_new:
		_is_new = false
		advance(0)
		_announce()
	# A handler may stop the animation, or start another.
	while seconds >= 0 and is_playing() and not _is_new:
		var animation := get_animation(assigned_animation)
		var speed := get_playing_speed()
		var start := _loop_start(animation)
		var time := current_animation_position
		var left := animation.length - time if speed > 0 else time - (start if time > start - _EARLY else 0.0)
		var beyond := seconds * absf(speed) - left
		if animation.loop_mode != Animation.LOOP_LINEAR or speed == 0 or beyond < -_EARLY:
			advance(seconds)
			beyond = 0
		else:
			advance(maxf(left - _EARLY / 2, 0) / absf(speed))
			# A seek to the very end of a loop would land on its beginning.
			var inset := 0.0 if speed > 0 else 2 * _EARLY
			seek(start if speed > 0 else animation.length - inset, true)
			beyond -= maxf(_SHORTEST_PASS - (animation.length - start), inset)
		seconds = beyond / absf(speed) if beyond > _EARLY else -1.0
		_announce()


# A seek to an earlier time would take the keys after it, so this comes from the beginning.
func _jump(seconds: float) -> void:
	seek(0)
	seek(seconds, true)


func _frame_start(animation: Animation, frame: int) -> float:
	return animation.track_get_key_time(animation.find_track(^"Sprite:frame", Animation.TYPE_VALUE), 2 * frame)


func _loop_start(animation: Animation) -> float:
	return _frame_start(animation, animation.get_meta("loop_from")) if animation.has_meta("loop_from") else 0.0


# Godot also reports a start when a paused animation resumes, and that is no new swing.
func _on_started(_name: StringName) -> void:
	set_physics_process_internal(false)
	_is_new = true
	_has_time = true
	_is_finished = false
	_speed = get_playing_speed() / speed_scale if speed_scale else 1.0
	var start := current_animation_length if get_playing_speed() < 0 else 0.0
	if is_equal_approx(current_animation_position, start):
		is_starting = true
		_animation = &""


# Each animation calls this at both ends of every frame, so that playing in either direction enters it.
func _reach(animation: StringName, frame: int, is_end: bool, values: Dictionary) -> void:
	var resource := get_animation(animation)
	var is_same := animation == _animation
	var is_backwards := get_playing_speed() < 0
	var loops := resource.loop_mode != Animation.LOOP_NONE
	var wraps := loops and is_end != _is_at_end and is_end == is_backwards
	var moves: Dictionary = resource.get_meta("moves", {})
	if _unannounced.is_empty():
		_announce.call_deferred()
	if not is_same or frame != _frame or wraps:
		var follows := is_same and (loops or absi(frame - _frame) == 1)
		# A move or a new swing lies at its frame's start, which playing backwards passes on the way out.
		var passed := frame if not is_backwards else _frame if follows else -1
		var move: Vector2 = moves.get(passed, Vector2.ZERO)
		_unannounced.append({
			animation = animation,
			frame = frame,
			follows = follows,
			is_new_swing = not follows or resource.get_meta("new_swings", {}).has(passed),
			move = -move if is_backwards else move,
			values = values,
		})
	# Playing back to the very start undoes the first frame's move too.
	if is_backwards and not loops and moves.has(0) and is_zero_approx(current_animation_position) and frame == 0 and not is_end:
		_unannounced.append({move = -moves[0]})
	is_starting = false
	_is_new = false
	_animation = animation
	_frame = frame
	_is_at_end = is_end


# Signals wait for this, since a handler must not play another animation while Godot is applying one.
func _announce() -> void:
	while not _unannounced.is_empty():
		var begun: Dictionary = _unannounced.pop_front()
		var before := _actor.global_position
		if begun.move:
			travelled.emit(_actor.transform.basis_xform(begun.move))
			for area in _areas:
				area._leave_behind(_actor.global_position - before)
		if not begun.has("frame"):
			continue
		for area in _areas:
			area._begin(begun.animation, begun.frame, begun.is_new_swing)
		frame_began.emit(begun.animation, begun.frame, begun.follows)
		if begun.values:
			frame_values.emit(begun.values)


func _turn_nodes() -> void:
	if has_animation(_sprite.animation):
		var nodes: Dictionary = get_animation(_sprite.animation).get_meta("turns", {}).get(_sprite.frame, {})
		for path in nodes:
			for property in nodes[path]:
				_actor.get_node(path).set(property, nodes[path][property])
