-- Answers the commands that cases.py describes.
local sheet, actors, commands = require("spritewright_runtime").load("hero.lua"), {}, {}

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
    for _, point in ipairs(s.type == "circle" and {} or s.points) do table.insert(answer, table.concat(point, " ")) end
  end
  return answer
end

function commands.overlaps(id, name, other, other_name)
  return {actors[id]:overlaps(name, actors[other], other_name) and 1 or 0}
end

function commands.hit(id, name, other, other_name)
  local shape = actors[id]:hit(name, actors[other], other_name)
  return {shape and shape.values.n}
end

for line in io.lines("commands.txt") do
  local words = {}
  for word in line:gmatch("%S+") do table.insert(words, tonumber(word) or word) end
  local answer = commands[words[1]](unpack(words, 2))
  if answer then print(table.concat(answer, " ")) end
end
