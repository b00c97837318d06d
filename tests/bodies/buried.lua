-- Boxes and balls start anywhere in a random cave, walls included, and wander. None may jump or go deeper once its
-- centre is in the open, and each must come out.
local function between(low, high)
	return low + math.random() * (high - low)
end

-- How many began in a wall.
-- selene: allow(unscoped_variables)
tally = 0

local function depth(e)
	local most, col, row = 0, map.cell(e.x, e.y)
	for c = col - 1, col + 1 do
		for r = row - 1, row + 1 do
			local x, y = math.abs(e.x - c * 8 - 4) - 4 - e.w / 2, math.abs(e.y - r * 8 - 4) - 4 - e.h / 2
			local gap = (if x > 0 and y > 0 then math.sqrt(x * x + y * y) else math.max(x, y)) - e.r
			most = math.max(most, if map.solid(c, r) then -gap else 0)
		end
	end
	return most
end

local function check(self)
	local last, now = self.last, depth(self)
	if last then
		assert(math.abs(self.x - last.x) + math.abs(self.y - last.y) < 24, `{self} has jumped`)
		assert(last.is_buried or now < last.depth + 0.01, `{self} has gone deeper`)
		assert(world.tick() < 8 or now < 0.01, `{self} is still {now} deep at {self.x}, {self.y}`)
	else
		tally += if now > 0 then 1 else 0
	end
	self.last = { x = self.x, y = self.y, depth = now, is_buried = map.solid(map.cell(self.x, self.y)) }
	self.vx, self.vy = between(-90, 90), between(-90, 90)
end

tile("wall", { solid = true })
entity("box", { size = { "w", "h" }, model = { w = 0, h = 0, r = 0, last = none }, update = check })
entity("ball", { radius = "r", model = { w = 0, h = 0, r = 0, last = none }, update = check })
entity("plain", { size = { 7, 7 }, model = { w = 7, h = 7, r = 0, last = none }, update = check })

local function start()
	map.load({ size = { 20, 20 }, wrap = math.random() < 0.5 })
	for _ = 1, 400 do
		map.set(math.random(0, 19), math.random(0, 19), "wall")
	end
	for _ = 1, 50 do
		spawn("box", { x = between(40, 120), y = between(40, 120), w = between(1, 8), h = between(1, 8) })
		spawn("ball", { x = between(40, 120), y = between(40, 120), r = between(0.5, 4) })
		spawn("plain", { x = between(40, 120), y = between(40, 120) })
	end
end

entity("game", { init = start })
