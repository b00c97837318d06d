-- Four rooms, parted by thin entities, with random tiles, ramps, lifts, pushers, crates, balls and crowds in random order.
-- No body may overlap what blocks it, or leave its room.
local SIDE, TOLERANCE = 160, 0.01
local function between(low, high)
	return low + math.random() * (high - low)
end

local SIZED = { w = 8, h = 8, r = 0, room = 0 }
tile("wall", { solid = true })
tile("ramp", { solid = true, slope = { 0, 1 } })
entity("pane", { size = { "w", "h" }, model = SIZED, move = "through", tags = { "firm" } })
entity("lift", { extends = "pane" })
entity("crate", { size = { 8, 8 }, model = SIZED, tags = { "body" } })
entity("plank", { size = { "w", "h" }, model = SIZED, tags = { "body" } })
entity("ball", { radius = "r", mass = "r", model = SIZED, tags = { "body" } })
entity("rat", { size = { 8, 8 }, model = SIZED })
collide("body", "firm", { response = "block" })
collide("body", "body", { response = "block" })
collide("ball", "firm", { response = "bounce", restitution = 0.8 })
collide("ball", "ball", { response = "bounce", restitution = 0.8 })
collide("ball", "wall", { response = "bounce", restitution = 1.2 })
collide("rat", "firm", { response = "block" })
collide("rat", "rat", { response = "separate" })

local function gap(a, b)
	local x, y = math.abs(a.x - b.x) - (a.w + b.w) / 2, math.abs(a.y - b.y) - (a.h + b.h) / 2
	return (if x > 0 and y > 0 then math.sqrt(x * x + y * y) else math.max(x, y)) - a.r - b.r
end

local function room(e)
	return (if e.x < SIDE / 2 then 1 else 2) + (if e.y < SIDE / 2 then 0 else 2)
end

-- For a ball it may be too large, by less than the radius.
local function gap_to_ramp(e, left, top, square)
	local slope = (left + top + 8 - e.x - e.w / 2 - e.y - e.h / 2) / math.sqrt(2)
	return math.max(square, slope - e.r) + (if world.tick() > 0 then 0.7 * e.r else 0)
end

local function gap_to_walls(e)
	local least, col, row = math.huge, map.cell(e.x, e.y)
	for c = col - 2, col + 2 do
		for r = row - 2, row + 2 do
			if map.solid(c, r) then
				local square = gap(e, { x = c * 8 + 4, y = r * 8 + 4, w = 8, h = 8, r = 0 })
				least = math.min(least, if map.get(c, r) == "ramp" then gap_to_ramp(e, c * 8, r * 8, square) else square)
			end
		end
	end
	return least
end

local function add(kind, it, gravity)
	it.x, it.y, it.gravity = between(12, SIDE - 12), between(12, SIDE - 12), gravity
	for _, other in world.all("*") do
		if gap(it, other) < 0 and not (kind == "rat" and other.kind == "rat") then
			return
		end
	end
	if gap_to_walls(it) >= 0 then
		it.room = room(it)
		spawn(kind, it)
	end
end

local function start()
	map.load({ size = { 20, 20 } })
	for i = 0, 19 do
		map.set(i, 0, "wall")
		map.set(i, 19, "wall")
		map.set(0, i, "wall")
		map.set(19, i, "wall")
		map.set(math.random(0, 19), math.random(0, 19), "wall")
	end
	for _ = 1, 20 * math.random(0, 1) do
		map.set(math.random(1, 18), 9 * math.random(2), "ramp")
	end
	spawn("pane", { x = SIDE / 2, y = SIDE / 2, w = 0.1, h = 2 * SIDE })
	spawn("pane", { x = SIDE / 2, y = SIDE / 2, w = 2 * SIDE, h = 0.1 })
	local gravity = if math.random() < 0.7 then 600 else 0
	for _ = 1, 110 do
		local kind = ({ "lift", "crate", "crate", "crate", "plank", "ball", "rat", "rat" })[math.random(8)]
		if kind == "ball" then
			add(kind, { w = 0, h = 0, r = between(1, 5) }, gravity)
		elseif kind == "lift" or kind == "plank" then
			add(kind, { w = between(1, 20), h = between(1, 8), r = 0 }, if kind == "lift" then 0 else gravity)
		else
			add(kind, { w = 8, h = 8, r = 0 }, gravity)
		end
	end
end

local function stir(e)
	local speed = ({ 30, 200, 5000 })[math.random(3)]
	local vx, vy = between(-speed, speed) * math.random(0, 1), between(-speed, speed) * math.random(0, 1)
	if e.kind ~= "lift" then
		if math.random() < 0.3 then
			e:impulse(vx, vy)
		else
			e.vx, e.vy = vx, vy
		end
	elseif e.room % 2 == 0 then
		e.vx, e.vy = (between(0, SIDE) - e.x) * 2, (between(0, SIDE) - e.y) * 2 * math.random(0, 1)
	else
		e:tween({ x = between(0, SIDE), y = between(0, SIDE) }, between(0.05, 1))
	end
end

-- How often a body has touched what blocks it.
-- selene: allow(unscoped_variables)
tally = 0

local function check()
	for _, e in world.all("*") do
		if not e:is("firm") then
			assert(room(e) == e.room, `tick {world.tick()}: {e} has changed rooms`)
			assert(gap_to_walls(e) > -TOLERANCE, `tick {world.tick()}: {e} is in a wall`)
			for _, other in world.all("firm") do
				if gap(e, other) < -TOLERANCE then
					error(`tick {world.tick()}: {e} is {-gap(e, other)} into {other}`)
				end
			end
		end
		for _, other in if e:is("body") then world.near("body", e.x, e.y, 22) else {} do
			if other ~= e and gap(e, other) < -TOLERANCE then
				error(`tick {world.tick()}: {e} is {-gap(e, other)} into {other}`)
			end
			tally += if other ~= e and gap(e, other) < TOLERANCE then 1 else 0
		end
		if e.kind ~= "pane" and math.random() < 0.04 then
			stir(e)
		end
	end
end

-- Rules run before tweens do, so this sees each tick as it ended.
entity("game", { init = start, on = { { every = 1 / 60, run = check } } })
