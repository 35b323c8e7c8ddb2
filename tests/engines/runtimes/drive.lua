-- Answers the commands that cases.py describes.
local sheet, actors, states, commands = require("spritewright_runtime").load("hero.lua"), {}, {}, {}

function commands.actor(id, name, speed, x, y, scale_x, scale_y, angle, flip_x, flip_y)
  local actor = sheet:actor(name, x, y)
  actor.speed, actor.scale_x, actor.scale_y, actor.angle = speed, scale_x, scale_y, angle
  actor.flip_x, actor.flip_y = flip_x == 1, flip_y == 1
  actor:play(name, true)
  actors[id] = actor
end

function commands.play(id, name, restart)
  actors[id]:play(name, restart == 1)
end

function commands.speed(id, speed)
  actors[id].speed = speed
end

function commands.stand(id, other, x)
  for _, key in ipairs({"y", "scale_x", "scale_y", "angle", "flip_x", "flip_y"}) do actors[id][key] = actors[other][key] end
  actors[id].x = actors[other].x + x
end

function commands.wait(id, seconds)
  actors[id]:update(seconds)
end

function commands.seek(id, seconds)
  actors[id]:seek(seconds)
end

function commands.rearm(id, name)
  actors[id]:rearm(name ~= "all" and name or nil)
end

-- Fails on anything but plain data.
local function source(value)
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) == "boolean" then return tostring(value) end
  if type(value) == "number" then return ("%.17g"):format(value) end
  assert(not getmetatable(value))
  local entries = {}
  for key, it in pairs(value) do table.insert(entries, "[" .. source(key) .. "] = " .. source(it)) end
  return "{" .. table.concat(entries, ", ") .. "}"
end

function commands.save(id)
  states[id] = source(actors[id]:save())
end

function commands.restore(id)
  actors[id] = sheet:actor("point0")
  actors[id]:restore(loadstring("return " .. states[id])())
end

function commands.travel(id)
  local actor = actors[id]
  local x, y = actor:take_travel()
  actor.x, actor.y = actor.x + x, actor.y + y
  return {actor.x, actor.y}
end

function commands.clock(id)
  local a = actors[id]
  return {a.frame - 1, a.finished and 1 or 0, a:time(), a:values().n or 0, a:values(a.animation).m or 0}
end

function commands.held(id, name)
  local s = actors[id]:marker(name)
  local turn = math.rad(s.angle)
  return {math.cos(turn), math.sin(turn), s.flip_x and 1 or 0, s.flip_y and 1 or 0, s.behind and 1 or 0}
end

function commands.fight(id, name, other, other_name, seconds, times)
  local hits = 0
  for _ = 1, times do
    actors[id]:update(seconds)
    commands.travel(id)
    if actors[id]:hit(name, actors[other], other_name) then hits = hits + 1 end
  end
  return {hits}
end

function commands.update(id, seconds)
  local events = actors[id]:update(seconds)
  local answer = {actors[id].frame - 1, actors[id].finished and 1 or 0}
  for _, values in ipairs(events) do table.insert(answer, values.n) end
  return answer
end

function commands.markers(id)
  local answer = {}
  for _, s in ipairs(actors[id]:markers()) do
    table.insert(answer, table.concat({s.values.n, s.left, s.top, s.right, s.bottom}, " "))
    for _, point in ipairs(s.points) do table.insert(answer, table.concat(point, " ")) end
  end
  return answer
end

function commands.overlaps(id, name, other, other_name)
  return {actors[id]:overlaps(name, actors[other], other_name) and 1 or 0}
end

function commands.hit(id, name, other, other_name)
  local shape = actors[id]:hit(name, actors[other], other_name)
  return shape and {shape.values.n, shape.left, shape.top} or {}
end

for line in io.lines("commands.txt") do
  local words = {}
  for word in line:gmatch("%S+") do table.insert(words, tonumber(word) or word) end
  local answer = commands[words[1]](unpack(words, 2))
  if answer then print(table.concat(answer, " ")) end
end
