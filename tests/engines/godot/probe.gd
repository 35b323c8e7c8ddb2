extends SceneTree
## Plays every job of a plan at once, each in a place of its own, and writes what happened.

var results := {}
var _places := 0
var _loaded := {}


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var plan: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(arguments[0]))
	Engine.physics_ticks_per_second = plan.ticks_per_second
	# This stands in for the editor's import of the images, which takes longer than all the rest.
	for path in plan.images:
		_loaded[path] = ImageTexture.create_from_image(Image.load_from_file(path))
		_loaded[path].take_over_path("res://" + path)
	await process_frame
	for key in plan.jobs:
		results[key] = {}
		call(plan.jobs[key].kind, plan.jobs[key], results[key])
	await wait(plan.seconds)
	FileAccess.open(arguments[1], FileAccess.WRITE).store_string(JSON.stringify(results))
	quit()


func wait(seconds: float) -> void:
	for tick in ceili(seconds * Engine.physics_ticks_per_second):
		await physics_frame


func new_place() -> Node2D:
	var place := Node2D.new()
	@warning_ignore("integer_division")
	place.position = Vector2(_places % 24, _places / 24) * 400
	_places += 1
	root.add_child(place)
	return place


func spawn(place: Node, scene: String) -> Node2D:
	_loaded[scene] = load(scene)
	var instance: Node2D = _loaded[scene].instantiate()
	place.add_child(instance)
	return instance


func start(player: AnimationPlayer, job: Dictionary) -> void:
	player.play(job.animation, -1, job.speed, job.speed < 0)


## The nodes' properties after every physics tick, and the frame events.
func trace(job: Dictionary, result: Dictionary) -> void:
	var actor := spawn(new_place(), job.scene)
	var player: AnimationPlayer = actor.get_node("AnimationPlayer")
	result.merge({ticks = [], events = [], nodes = actor.find_children("*").map(func(it): return str(actor.get_path_to(it)))})
	if player.has_signal("frame_values"):
		player.frame_values.connect(result.events.append)
	await physics_frame
	start(player, job)
	for tick in job.ticks:
		await physics_frame
		result.ticks.append({time = player.current_animation_position, nodes = actor.find_children("*").map(describe).filter(func(it): return it)})
	player.stop()


func describe(node: Node) -> Dictionary:
	var about := {name = node.name, values = node.get_meta("values", {})}
	if node is AnimatedSprite2D:
		var texture: AtlasTexture = node.sprite_frames.get_frame_texture(node.animation, node.frame)
		var corners := [node.transform * node.offset, node.transform * (node.offset + texture.get_size())]
		return about.merged({sprite = texture.resource_name, numbers = flat(corners)})
	if node is Marker2D and node.visible:
		return about.merged({numbers = flat([node.position])})
	about.name = node.get_parent().name
	if node is CollisionPolygon2D and not node.disabled:
		return about.merged({numbers = flat(node.polygon)})
	if node is CollisionShape2D and not node.disabled:
		var box: Rect2 = node.transform * node.shape.get_rect()
		return about.merged({numbers = flat([box.position, box.end])})
	return {}


func flat(points: Array) -> Array:
	return points.reduce(func(numbers, point): return numbers + [point.x, point.y], [])


## One actor swings at another. `then` lists methods to call on its player, each after some seconds.
func fight(job: Dictionary, result: Dictionary) -> void:
	var place := new_place()
	var attacker := spawn(place, job.scene)
	var target := spawn(place, job.scene)
	attacker.scale = Vector2(job.scale[0], job.scale[1])
	attacker.rotation_degrees = job.angle
	target.position = Vector2(job.offset, 0)
	var target_player: AnimationPlayer = target.get_node("AnimationPlayer")
	target_player.play(job.target)
	if job.held != null:
		target_player.seek(job.held, true)
		target_player.pause()
	await wait(0.1)
	result.merge({hits = [], entered = 0})
	var blade := attacker.get_node("blade")
	var hurtbox := target.get_node("hurtbox")
	if blade.has_signal("hit"):
		blade.hit.connect(func(other, values): result.hits.append([other == hurtbox, values]))
	blade.area_entered.connect(func(other): result.entered += int(other == hurtbox))
	var player: AnimationPlayer = attacker.get_node("AnimationPlayer")
	start(player, job)
	for step in job.then:
		await wait(step[0])
		player.callv(step[1], step.slice(2))


## The manual's script, on a node that holds the scene, beside a slime.
func manual(job: Dictionary, _result: Dictionary) -> void:
	var place := new_place()
	var slime := spawn(place, job.scene)
	slime.name = "slime"
	slime.position.x = 25
	slime.get_node("AnimationPlayer").play("slime_idle")
	var owner := Node2D.new()
	spawn(owner, job.scene)
	owner.set_script(load("manual.gd"))
	place.add_child(owner)
