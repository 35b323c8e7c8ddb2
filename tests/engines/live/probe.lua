-- Follows the manual's game, in one file with it, and reports as studio.py describes.
local say, hits, complaints, draw = print, 0, 0, love.draw
io.stdout:setvbuf("line")
sheet:watch(function() complaints = complaints + 1 end)
function print(text) hits = hits + (text:find("^hit") and 1 or 0) end

local canvas = love.graphics.newCanvas(240, 160)
function love.draw()
  canvas:renderTo(function() love.graphics.clear() draw() end)
  local pixels, box = canvas:newImageData(), hero:marker("hurtbox")
  local red, green = pixels:getPixel(125, 92)
  local is_outlined = select(3, pixels:getPixel(box.left - 1, box.y)) + select(3, pixels:getPixel(box.left, box.y)) > 0.4
  say(("love %d %d %d %d %d %d"):format(slime:marker("hurtbox").left, red * 255 + 0.5, green * 255 + 0.5, is_outlined and 1 or 0, hits, complaints))
  love.timer.sleep(0.05)
end
