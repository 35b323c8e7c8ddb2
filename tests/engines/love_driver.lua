-- Runs script.lua, with functions that print tab-separated facts and save pictures of `SIDE` pixels.
love.graphics.setDefaultFilter("nearest")
local sheet, engine = require("spritewright_runtime").load("hero.lua"), {}

-- Draws what the animation shows after so many seconds, and prints which sprite that is, and its hitbox.
function engine.show(name, seconds, marker, number)
  local actor, canvas = sheet:actor(name, SIDE / 2, SIDE / 2), love.graphics.newCanvas(SIDE, SIDE)
  actor:update(seconds)
  canvas:renderTo(function()
    love.graphics.setBlendMode("replace", "premultiplied")
    actor:draw()
  end)
  local file = assert(io.open(number .. ".rgba", "wb"))
  file:write(canvas:newImageData():getString())
  file:close()
  local box = actor:marker(marker)
  local is_box = box and box.type == "rectangle"
  print(actor.sprite.path, unpack(is_box and {box.left, box.top, box.right - box.left, box.bottom - box.top} or {}))
end

function engine.text(text)
  print((text:gsub(".", function(c) return ("%02x"):format(c:byte()) end)))
end

assert(love.filesystem.load("script.lua"))(require("hero"), engine)
os.exit(0)
