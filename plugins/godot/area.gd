extends Area2D
## The markers of one name. Written by Spritewright.

## The markers overlap an area on a layer of `collision_mask`, for the first time in this swing. A swing is a
## run of frames that have such a marker. `values` are those of the marker that hit.
signal hit(other: Area2D, values: Dictionary)

var _struck := {}
var _begun := []
var _known_pieces := {}

@onready var _player := $"../AnimationPlayer"
@onready var _sprite := $"../Sprite"


func _ready() -> void:
	# Before anything moves in a tick, the physics space is as the last tick left it.
	process_physics_priority = -1000
	_player.frame_began.connect(func(animation, frame, follows): _begun.append([animation, frame, follows]))


# `area_entered` fires again when a shape changes, and misses a frame that lies between two ticks.
func _physics_process(_delta: float) -> void:
	if not hit.get_connections().is_empty():
		if _begun.is_empty() and not (_player.is_starting and _player.is_playing()):
			_strike(_sprite.animation, _sprite.frame, true)
		for frame in _begun.duplicate():
			_strike(frame[0], frame[1], frame[2])
	_begun.clear()


func _strike(animation: StringName, frame: int, follows: bool) -> void:
	if not _known_pieces.has([animation, frame]):
		_known_pieces[[animation, frame]] = _pieces(_player.get_animation(animation), frame)
	var pieces: Array = _known_pieces[[animation, frame]]
	if pieces.is_empty() or not follows:
		_struck.clear()
	for piece in pieces if monitoring else []:
		var query := PhysicsShapeQueryParameters2D.new()
		query.shape = piece.shape
		query.transform = global_transform.translated_local(piece.position)
		query.collision_mask = collision_mask
		query.collide_with_areas = true
		query.collide_with_bodies = false
		for contact in get_world_2d().direct_space_state.intersect_shape(query, 1024):
			var other := contact.collider as Area2D
			if other and other.monitorable and other.get_parent() != get_parent() and not _struck.has(other):
				_struck[other] = true
				hit.emit(other, piece.values)


# The convex shapes of a frame, read from the animation's tracks.
func _pieces(animation: Animation, frame: int) -> Array:
	var frames := animation.find_track(^"Sprite:frame", Animation.TYPE_VALUE)
	var time := (animation.track_get_key_time(frames, 2 * frame) + animation.track_get_key_time(frames, 2 * frame + 1)) / 2
	var pieces := []
	for child in get_children():
		var keyed := func(property: String, default: Variant) -> Variant:
			var track := animation.find_track("%s/%s:%s" % [name, child.name, property], Animation.TYPE_VALUE)
			return default if track < 0 else animation.track_get_key_value(track, animation.track_find_key(track, time))
		if keyed.call("disabled", true):
			continue
		var values: Dictionary = keyed.call("metadata/values", {})
		if child is CollisionShape2D:
			pieces.append({shape = keyed.call("shape", null), position = keyed.call("position", null), values = values})
			continue
		for points in Geometry2D.decompose_polygon_in_convex(keyed.call("polygon", null)):
			var shape := ConvexPolygonShape2D.new()
			shape.points = points
			pieces.append({shape = shape, position = Vector2.ZERO, values = values})
	return pieces
