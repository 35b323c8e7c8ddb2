-- Plays a Spritewright sheet in LÖVE 11: animations, hitboxes, frame events and live reload.
-- Written by Spritewright. Exporting again replaces this file.
-- Times are in seconds, angles in degrees clockwise, and y points down.

local POLL_SECONDS, SETTLE_SECONDS = 0.2, 0.05
local EARLY = 1e-9 -- A frame ends this much early, so that five ticks of 1/60 make one of 1/12.
local TOUCHING, FLAT = 1 + 1e-9, 1e-12

local abs, max, min, sqrt = math.abs, math.max, math.min, math.sqrt

local function class()
  local methods = {}
  methods.__index = methods
  return methods
end

-- A matrix maps x, y to a*x + b*y + tx, c*x + d*y + ty.
local function apply(m, x, y)
  return m.a * x + m.b * y + m.tx, m.c * x + m.d * y + m.ty
end

local function unturn(m, x, y)
  local determinant = m.a * m.d - m.b * m.c
  return (m.d * x - m.b * y) / determinant, (m.a * y - m.c * x) / determinant
end

local function hypot(x, y)
  return sqrt(x * x + y * y)
end

local function side(p, q, point)
  return (q[1] - p[1]) * (point[2] - p[2]) - (q[2] - p[2]) * (point[1] - p[1])
end

-- By the even-odd rule.
local function contains(ring, point)
  local inside = false
  for i, p in ipairs(ring) do
    local q = ring[i % #ring + 1]
    if (p[2] > point[2]) ~= (q[2] > point[2]) and (side(p, q, point) > 0) == (q[2] > p[2]) then
      inside = not inside
    end
  end
  return inside
end

local function edges_meet(p, q, r, s)
  for i = 1, 2 do
    if min(p[i], q[i]) > max(r[i], s[i]) or min(r[i], s[i]) > max(p[i], q[i]) then return false end
  end
  return side(p, q, r) * side(p, q, s) <= 0 and side(r, s, p) * side(r, s, q) <= 0
end

local function rings_meet(ours, theirs)
  for i, p in ipairs(ours) do
    for j, r in ipairs(theirs) do
      if edges_meet(p, ours[i % #ours + 1], r, theirs[j % #theirs + 1]) then return true end
    end
  end
  return contains(ours, theirs[1]) or contains(theirs, ours[1])
end

local function disc_meets_ring(disc, points)
  local ring = {}
  for i, point in ipairs(points) do ring[i] = {unturn(disc, point[1] - disc.tx, point[2] - disc.ty)} end
  for i, p in ipairs(ring) do
    local q = ring[i % #ring + 1]
    local dx, dy = q[1] - p[1], q[2] - p[2]
    local along = min(max(-(p[1] * dx + p[2] * dy) / max(dx * dx + dy * dy, 1e-200), 0), 1)
    if (p[1] + along * dx) ^ 2 + (p[2] + along * dy) ^ 2 <= TOUCHING then return true end
  end
  return contains(ring, {0, 0})
end

-- Where `first` is the unit disc, Newton's method finds the point of `second` nearest to its centre.
local function discs_meet(first, second)
  local x, y = unturn(first, second.tx - first.tx, second.ty - first.ty)
  local a, c = unturn(first, second.a, second.c)
  local b, d = unturn(first, second.b, second.d)
  local major = (hypot(a + d, b - c) + hypot(a - d, b + c)) / 2
  local turn = math.atan2(2 * (a * c + b * d), a * a + b * b - c * c - d * d) / 2
  local u, v = x * math.cos(turn) + y * math.sin(turn), y * math.cos(turn) - x * math.sin(turn)
  local long, short, t = major ^ 2, ((a * d - b * c) / major) ^ 2, 0
  for _ = 1, 64 do
    local p, q = long * (u / (long + t)) ^ 2, short * (v / (short + t)) ^ 2
    local excess = sqrt(p + q) - 1
    if excess < 1e-13 then break end
    t = t + excess * (p + q) / (p / (long + t) + q / (short + t))
  end
  return (u * t / (long + t)) ^ 2 + (v * t / (short + t)) ^ 2 <= TOUCHING
end

-- A marker in the world: `name`, `type`, `values`, the bounds `left`, `top`, `right` and `bottom`, their
-- middle `x`, `y`, and the outline `points`, as {{x, y}, ...}.
local Shape = class()

local function place_circle(shape, marker, m)
  local x, y = apply(m, marker.x, marker.y)
  local a, b, c, d = m.a * marker.radius, m.b * marker.radius, m.c * marker.radius, m.d * marker.radius
  local width, height = hypot(a, b), hypot(c, d)
  shape.left, shape.top, shape.right, shape.bottom = x - width, y - height, x + width, y + height
  if abs(a * d - b * c) > FLAT * (width * width + height * height) then
    shape.disc = {a = a, b = b, c = c, d = d, tx = x, ty = y} -- An ellipse is the unit disc under this matrix.
    for n = 1, 32 do shape.points[n] = {apply(shape.disc, math.cos(n * math.pi / 16), math.sin(n * math.pi / 16))} end
  else -- A scale of 0 leaves a diagonal of the bounds.
    local rise = a * c + b * d < 0 and -height or height
    shape.points = {{x - width, y - rise}, {x + width, y + rise}}
  end
end

local function place_corners(shape, marker, m)
  local x, y = marker.x, marker.y
  local corners = marker.vertices or {{x, y}}
  if marker.type == "rectangle" then
    corners = {{x, y}, {x + marker.w, y}, {x + marker.w, y + marker.h}, {x, y + marker.h}}
  end
  shape.left, shape.top, shape.right, shape.bottom = math.huge, math.huge, -math.huge, -math.huge
  for i, corner in ipairs(corners) do
    x, y = apply(m, corner[1], corner[2])
    shape.points[i] = {x, y}
    shape.left, shape.top = min(shape.left, x), min(shape.top, y)
    shape.right, shape.bottom = max(shape.right, x), max(shape.bottom, y)
  end
end

local function new_shape(marker, matrix)
  local shape = {name = marker.name, type = marker.type, values = marker.values or {}, points = {}}
  local place = marker.type == "circle" and place_circle or place_corners
  place(shape, marker, matrix)
  shape.x, shape.y = (shape.left + shape.right) / 2, (shape.top + shape.bottom) / 2
  return setmetatable(shape, Shape)
end

-- Shapes are filled, and touching counts.
function Shape:overlaps(other)
  local gap = max(self.left - other.right, other.left - self.right, self.top - other.bottom, other.top - self.bottom)
  if gap > 1e-6 then return false end
  if self.disc and other.disc then return discs_meet(self.disc, other.disc) end
  if self.disc then return disc_meets_ring(self.disc, other.points) end
  if other.disc then return disc_meets_ring(other.disc, self.points) end
  return rings_meet(self.points, other.points)
end

local function first_overlap(ours, theirs)
  for _, shape in ipairs(ours) do
    for _, target in ipairs(theirs) do
      if shape:overlaps(target) then return shape end
    end
  end
end

-- An export and its images. `data` is the exported table, and `images` has one for each page.
local Sheet = class()

-- A clip is one pass of an animation, which for ping-pong goes there and back.
local function clips_of(data, images)
  local clips = {}
  for path, sprite in pairs(data.sprites) do
    sprite.path = path
    for _, part in ipairs(sprite.parts) do
      local q = part.quad
      part.image = images[part.page]
      part.cut = love.graphics.newQuad(q[1], q[2], q[3], q[4], part.image)
    end
    -- A damaged marker fails the load, and not the game.
    local about_pivot = {a = 1, b = 0, c = 0, d = 1, tx = -sprite.pivot.x, ty = -sprite.pivot.y}
    for _, marker in ipairs(sprite.markers) do new_shape(marker, about_pivot) end
    clips[path] = {steps = {{sprite = sprite, position = 1, seconds = 1}}, seconds = 1, scale_x = 1, scale_y = 1}
  end
  for name, animation in pairs(data.animations) do
    local clip = {steps = {}, seconds = animation.duration, repeats = animation.repeats}
    clip.scale_x, clip.scale_y = animation.scale_x, animation.scale_y
    for i, position in ipairs(animation.steps) do
      local frame = animation.frames[position]
      local sprite = assert(data.sprites[frame.sprite], "a frame shows a sprite that the sheet lacks")
      clip.steps[i] = {sprite = sprite, position = position, seconds = frame.duration, values = frame.values}
    end
    clips[name] = clip.steps[1] and clip
  end
  return clips
end

local function load_sheet(sheet)
  local chunk = assert(loadstring(assert(love.filesystem.read(sheet.path)), "@" .. sheet.path))
  local data = setfenv(chunk, {pairs = pairs, ipairs = ipairs})()
  assert(type(data) == "table" and data.version == 1, sheet.path .. " is not a Spritewright table of version 1")
  local files, images = {sheet.path}, {}
  for i, page in ipairs(data.pages) do
    local file = sheet.path:gsub("[^/]*$", "") .. page.image
    files[i + 1], images[i] = file, love.graphics.newImage(file, {dpiscale = 1})
    assert(images[i]:getWidth() == page.w and images[i]:getHeight() == page.h, file .. " is not of the stated size")
    if sheet.images[1] then images[i]:setFilter(sheet.images[1]:getFilter()) end
  end
  sheet.clips, sheet.data, sheet.images, sheet.files = clips_of(data, images), data, images, files
end

-- LÖVE gives modification times in whole seconds, so the files are told apart by their content.
local function fingerprint(files)
  local contents = {}
  for i, file in ipairs(files) do contents[i] = love.filesystem.read(file) or "" end
  return table.concat(contents)
end

-- From now on, actors follow changes to the files. A broken export leaves the last good one in use.
function Sheet:watch(on_error)
  self.on_error, self.next_poll = on_error or print, 0
  self.loaded = fingerprint(self.files)
end

-- Loads the files once they have changed and then stayed the same for a moment.
local function poll(sheet)
  if not sheet.on_error or love.timer.getTime() < sheet.next_poll then return end
  local before = sheet.seen
  sheet.seen = fingerprint(sheet.files)
  sheet.next_poll = love.timer.getTime() + (sheet.seen == before and POLL_SECONDS or SETTLE_SECONDS)
  if sheet.seen ~= before or sheet.seen == sheet.loaded then return end
  local is_loaded, complaint = pcall(load_sheet, sheet)
  if is_loaded then
    sheet.loaded = sheet.seen
  elseif complaint ~= sheet.complaint then
    sheet.on_error(complaint)
  end
  sheet.complaint = complaint
end

-- An animated sprite whose pivot is at `x`, `y`. Set those, `scale_x`, `scale_y`, `angle`, `flip_x`, `flip_y`
-- and `speed`, which is negative to play backwards. Read `animation`, `frame` (from 1), `sprite` and `finished`.
local Actor = class()

function Sheet:actor(animation, x, y)
  local actor = {sheet = self, x = x or 0, y = y or 0, scale_x = 1, scale_y = 1, angle = 0, speed = 1}
  actor.shown = {} -- Every frame since the last update began.
  setmetatable(actor, Actor):play(animation)
  return actor
end

-- `struck` holds, by marker name, the set of those whom the swing has hit so far.
local function enter(actor, clip, index, struck)
  local step = clip.steps[index]
  local moment = {step = step, clip = clip, struck = {}}
  for _, marker in ipairs(step.sprite.markers) do moment.struck[marker.name] = struck[marker.name] or {} end
  actor.now, actor.index, actor.frame, actor.sprite = moment, index, step.position, step.sprite
  table.insert(actor.shown, moment)
end

-- Starts an animation, or shows the sprite with that path. One that is under way goes on.
function Actor:play(name, restart)
  if name == self.animation and not (restart or self.finished) then return end
  local clip = self.sheet.clips[name] or error("the sheet has no animation or sprite " .. tostring(name), 2)
  if self.is_new then table.remove(self.shown) end
  self.animation, self.finished, self.is_new = name, false, true
  enter(self, clip, self.speed < 0 and #clip.steps or 1, {})
  self.elapsed = self.speed < 0 and self.now.step.seconds or 0
end

local function advance(actor, clip, seconds)
  if seconds == 0 then return end
  local way, length = seconds > 0 and 1 or -1, clip.seconds
  -- After a long pause, one pass is enough to catch up on.
  actor.elapsed = actor.elapsed + (abs(seconds) < 2 * length and seconds or way * (length + abs(seconds) % length))
  actor.finished = false
  while (way > 0 and actor.now.step.seconds - actor.elapsed or actor.elapsed) <= EARLY do
    local left, index = actor.now.step, actor.index + way
    if not (clip.repeats or clip.steps[index]) then
      actor.elapsed, actor.finished = way > 0 and left.seconds or 0, true
      return
    end
    enter(actor, clip, (index - 1) % #clip.steps + 1, actor.now.struck)
    actor.elapsed = actor.elapsed + (way > 0 and -left.seconds or actor.now.step.seconds)
  end
end

-- Lets time pass. Returns the values of each frame that began, even if it is already over.
function Actor:update(seconds)
  poll(self.sheet)
  local clip = self.sheet.clips[self.animation] or self.now.clip
  if clip ~= self.now.clip then enter(self, clip, min(self.index, #clip.steps), self.now.struck) end
  self.shown = {self.is_new and self.now or nil}
  self.is_new = false
  advance(self, clip, seconds * self.speed)
  local events = {}
  for _, moment in ipairs(self.shown) do events[#events + 1] = moment.step.values end
  self.shown[1] = self.shown[1] or self.now
  return events
end

local function scales(actor, moment)
  return actor.scale_x * moment.clip.scale_x * (actor.flip_x and -1 or 1),
    actor.scale_y * moment.clip.scale_y * (actor.flip_y and -1 or 1)
end

local function shapes(actor, moment, name)
  local sprite, scale_x, scale_y = moment.step.sprite, scales(actor, moment)
  local cos, sin = math.cos(math.rad(actor.angle)), math.sin(math.rad(actor.angle))
  if actor.angle % 90 == 0 then cos, sin = math.floor(cos + 0.5), math.floor(sin + 0.5) end
  local m = {a = cos * scale_x, b = -sin * scale_y, c = sin * scale_x, d = cos * scale_y, tx = actor.x, ty = actor.y}
  m.tx, m.ty = apply(m, -sprite.pivot.x, -sprite.pivot.y)
  local found = {}
  for _, marker in ipairs(sprite.markers) do
    if name == nil or marker.name == name then found[#found + 1] = new_shape(marker, m) end
  end
  return found
end

-- The current frame's markers in the world: all, or those of one name.
function Actor:markers(name)
  return shapes(self, self.now, name)
end

function Actor:marker(name)
  return self:markers(name)[1]
end

function Actor:overlaps(name, other, other_name)
  return first_overlap(self:markers(name), other:markers(other_name)) ~= nil
end

-- The marker that hits `other`, once for each swing: a run of frames that have a marker `name`.
-- Frames that the last update passed over count too.
function Actor:hit(name, other, other_name)
  for _, moment in ipairs(self.shown) do
    local struck = moment.struck[name]
    if struck and not struck[other] and other ~= self then
      struck[other] = first_overlap(shapes(self, moment, name), other:markers(other_name))
      if struck[other] then return struck[other] end
    end
  end
  return nil
end

function Actor:draw()
  local pivot = self.sprite.pivot
  love.graphics.push()
  love.graphics.translate(self.x, self.y)
  love.graphics.rotate(math.rad(self.angle))
  love.graphics.scale(scales(self, self.now))
  for _, part in ipairs(self.sprite.parts) do
    love.graphics.draw(part.image, part.cut, part.x - pivot.x, part.y - pivot.y, part.angle)
  end
  love.graphics.pop()
end

-- `colour` is {red, green, blue}, and by default magenta.
function Actor:draw_markers(colour)
  love.graphics.push("all")
  love.graphics.setColor(colour or {1, 0, 1})
  for _, shape in ipairs(self:markers()) do
    for i, p in ipairs(shape.points) do
      local q = shape.points[i % #shape.points + 1]
      if p == q then love.graphics.circle("line", p[1], p[2], 2) else love.graphics.line(p[1], p[2], q[1], q[2]) end
    end
  end
  love.graphics.pop()
end

return {
  -- Loads an export, such as "art/hero.lua", with its images.
  load = function(path)
    local sheet = setmetatable({path = path, images = {}}, Sheet)
    load_sheet(sheet)
    return sheet
  end,
}
