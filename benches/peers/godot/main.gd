# Bouncing sprites in Godot 3: one MultiMesh, moved by one loop. ../README.md has the rules.
extends MultiMeshInstance2D

const VIEW := Vector2(160, 120)
const DT := 1.0 / 60.0

var _positions := []
var _strides := []
var _state := 0
var _began := -1
var _times := []
var _warmup := _setting("WARMUP", 20)
var _frames := _setting("FRAMES", 100)


func _ready() -> void:
	for _index in _setting("COUNT", 10000):
		var heading := (_unit() - 0.5) * TAU
		var x := _unit()
		_positions.append(Vector2(x, _unit()) * VIEW)
		_strides.append(polar2cartesian(10.0 + _unit() * 50.0, heading) * DT)

	var pixel := Image.new()
	pixel.create_from_data(1, 1, false, Image.FORMAT_RGBA8, PoolByteArray([255, 255, 255, 255]))
	var white := ImageTexture.new()
	white.create_from_image(pixel, 0)
	texture = white
	modulate = Color8(0x3f, 0xd4, 0xe0, 0x60)
	multimesh = MultiMesh.new()
	multimesh.mesh = QuadMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_2D
	multimesh.instance_count = _positions.size()


func _process(_delta: float) -> void:
	if _lap():
		return
	var positions := _positions
	var strides := _strides
	var target := multimesh.get_rid()
	var view := Rect2(Vector2.ZERO, VIEW)
	var placed := Transform2D.IDENTITY
	for index in positions.size():
		var at: Vector2 = positions[index] + strides[index]
		if not view.has_point(at):
			var inside := Vector2(clamp(at.x, 0.0, VIEW.x), clamp(at.y, 0.0, VIEW.y))
			strides[index] *= Vector2(1 if inside.x == at.x else -1, 1 if inside.y == at.y else -1)
			at = inside
		positions[index] = at
		placed.origin = at
		VisualServer.multimesh_instance_set_transform_2d(target, index, placed)


# Times from one frame's start to the next's. After the last, prints the result and returns true.
func _lap() -> bool:
	var now := _thread_time()
	if _began >= 0:
		_times.append(now - _began)
	_began = now
	if _times.size() < _warmup + _frames:
		return false
	var measured := _times.slice(_warmup, _times.size() - 1)
	measured.sort()
	print(to_json({"ms": measured[(_frames - 1) >> 1] / 1e6, "sprites": _positions.size()}))
	OS.delay_msec(1000 * _setting("HOLD", 0))
	get_tree().quit()
	return true


# In nanoseconds. GDScript has no CPU clock, but Linux updates this file when the thread sleeps.
func _thread_time() -> int:
	OS.delay_usec(1)
	var file := File.new()
	if file.open("/proc/thread-self/schedstat", File.READ) != OK:
		push_error("This kernel does not report a thread's CPU time.")
		get_tree().quit(1)
	return int(file.get_line().split(" ")[0])


# SplitMix64 in signed integers, from 0 up to 1: the numbers that Tickloft draws.
func _unit() -> float:
	_state -= 7046029254386353131
	var mixed := (_state ^ ((_state >> 30) & 0x3ffffffff)) * -4658895280553007687
	mixed = (mixed ^ ((mixed >> 27) & 0x1fffffffff)) * -7723592293110705685
	return ((mixed >> 40) & 0xffffff) / 16777216.0


func _setting(key: String, default: int) -> int:
	return int(OS.get_environment(key)) if OS.has_environment(key) else default
