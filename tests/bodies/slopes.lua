-- Walkers of random sizes and speeds cross random hills, and come back. None may snag or leave the ground.
local COLS, BASE = 120, 40
local function between(low, high)
	return low + math.random() * (high - low)
end

tile("wall", { solid = true })
for left = 0, 4 do
	for right = 0, 4 do
		if left + right > 0 then
			tile(`slope {left} {right}`, { solid = true, slope = { left / 4, right / 4 } })
		end
	end
end

-- How many ticks a walker has gone up or down in.
-- selene: allow(unscoped_variables)
tally = 0

local function walk(self)
	if world.tick() > 2 then
		assert(self.on_ground, `tick {world.tick()}: {self} is in the air at {self.x}`)
		assert(math.abs(self.x - self.last_x - self.speed / 60) < 1e-6, `{self} snagged at {self.x}`)
		tally += if self.y ~= self.last_y then 1 else 0
		-- A dash turns gravity off.
		self.gravity = if self.dashes and math.random() < 0.3 then 0 else 900
	end
	self.speed *= if math.random() < 0.01 then -1 else 1
	local ahead = self.x + self.speed / 60
	self.speed *= if ahead < 16 or ahead > (COLS - 2) * 8 then -1 else 1
	self.vx, self.last_x, self.last_y = self.speed, self.x, self.y
end

local MODEL = { w = 1, h = 1, speed = 0, last_x = 0, last_y = 0, gravity = 900, dashes = false }
entity("box", { size = { "w", "h" }, model = MODEL, update = walk })
entity("ball", { radius = "w", model = MODEL, update = walk })

local function start()
	map.load({ size = { COLS, 2 * BASE } })
	local height = 4 * BASE -- in quarters of a tile
	for col = 0, COLS - 1 do
		local low = math.ceil(height / 4) - 1
		low += if height % 4 == 0 then math.random(0, 1) else 0
		local left = height - 4 * low
		local right = if col < 8 then left else math.random(0, 4)
		if left + right > 0 then
			map.set(col, 2 * BASE - 1 - low, if left + right == 8 then "wall" else `slope {left} {right}`)
		end
		for row = 2 * BASE - low, 2 * BASE - 1 do
			map.set(col, row, "wall")
		end
		height = 4 * low + right
	end
	for i = 1, 24 do
		local w, h, is_ball = between(1, 12), between(1, 20), i % 4 == 0
		local speed = ({ 40, 300, 2000 })[math.random(3)] * between(0.5, 1)
		local y = BASE * 8 - (if is_ball then w else h / 2)
		spawn(if is_ball then "ball" else "box", { x = 24, y = y, w = w, h = h, speed = speed, dashes = i % 3 == 0 })
	end
end

entity("game", { init = start })
