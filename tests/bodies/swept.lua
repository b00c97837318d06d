-- On each tick a ball is thrown among tiles, boxes, circles and capsules. It must first touch one where tiny steps do.
local function between(low, high)
	return low + math.random() * (high - low)
end

tile("wall", { solid = true })
tile("ramp", { solid = true, slope = { 0.25, 1 } })
entity("ball", { radius = "r", model = { r = 1 } })
entity("box", { size = { "w", "h" }, model = { w = 1, h = 1 }, move = "through" })
entity("rod", { radius = "r", length = "length", angle = "angle", model = { r = 1, length = 0, angle = 0 } })

-- Each obstacle is some lines with a radius. A ball that starts inside one is not thrown.
local lines, insides, met = {}, {}, nil

local function outline(corners)
	for i = 1, 8, 2 do
		table.insert(lines, { corners[i], corners[i + 1], corners[(i + 1) % 8 + 1], corners[(i + 2) % 8 + 1], 0 })
	end
	table.insert(insides, { corners[1], math.min(corners[2], corners[4]), corners[5], corners[6] })
end

local function nearest(x, y)
	local least, nx, ny = math.huge, 0, 0
	for _, line in lines do
		local ax, ay, bx, by, r = unpack(line)
		local dx, dy = bx - ax, by - ay
		local share = math.clamp(((x - ax) * dx + (y - ay) * dy) / math.max(dx * dx + dy * dy, 1e-30), 0, 1)
		dx, dy = x - ax - dx * share, y - ay - dy * share
		local distance = math.sqrt(dx * dx + dy * dy)
		if distance - r < least then
			least, nx, ny = distance - r, dx / distance, dy / distance
		end
	end
	return least, nx, ny
end

-- No step is longer than the gap, so none can pass through anything.
local function step(x, y, dx, dy, r)
	local time, length = 0, math.sqrt(dx * dx + dy * dy)
	while time < 1 do
		local gap, nx, ny = nearest(x + dx * time, y + dy * time)
		if gap - r < 1e-7 then
			return { time = time, nx = nx, ny = ny, length = length }
		end
		time += (gap - r) / length
	end
	return nil
end

local function note(_, _, contact)
	met = met or contact
end
for _, other in { "*", "wall", "ramp" } do
	collide("ball", other, { response = "bounce", enter = note })
end

local function start()
	map.load({ size = { 25, 25 } })
	for i = 0, 7 do
		local col, row, is_ramp = 3 * i, math.random(0, 24), i % 2 == 0
		map.set(col, row, if is_ramp then "ramp" else "wall")
		local x, y = col * 8, row * 8
		outline({ x, y + (if is_ramp then 6 else 0), x + 8, y, x + 8, y + 8, x, y + 8 })
	end
	for i = 1, 4 do
		local x, y, w, h = between(0, 200), between(0, 200), between(0.1, 20), between(0.1, 20)
		spawn("box", { x = x + w / 2, y = y + h / 2, w = w, h = h })
		outline({ x, y, x + w, y, x + w, y + h, x, y + h })
		x, y = between(0, 200), between(0, 200)
		local r, length, angle = between(0.1, 9), between(1, 40) * (i % 2), between(0, 7)
		spawn("rod", { x = x, y = y, r = r, length = length, angle = angle })
		table.insert(lines, { x, y, x + length * math.cos(angle), y + length * math.sin(angle), r })
	end
end

local function is_clear(x, y, r)
	for _, box in insides do
		if x > box[1] and y > box[2] and x < box[3] and y < box[4] then
			return false
		end
	end
	return nearest(x, y) > r + 0.01
end

-- How many throws have hit something.
-- selene: allow(unscoped_variables)
tally = 0
local ball, expected

local function throw()
	if ball then
		assert((met == nil) == (expected == nil), `tick {world.tick()}: only one of {met} and {expected} hit`)
		if met then
			tally += 1
			assert(math.abs(met.time - expected.time) * expected.length < 1e-3, `{met.time} is not {expected.time}`)
			assert(math.abs(met.nx - expected.nx) + math.abs(met.ny - expected.ny) < 1e-3, "the normal differs")
		end
		ball:despawn()
	end
	local x, y, r, angle = 0, 0, between(0.1, 8), between(0, 7)
	repeat
		x, y = between(0, 200), between(0, 200)
	until is_clear(x, y, r)
	local speed = ({ 600, 9000, 1e6 })[math.random(3)]
	local vx, vy = speed * math.cos(angle), speed * math.sin(angle)
	ball, met = spawn("ball", { x = x, y = y, r = r, vx = vx, vy = vy }), nil
	expected = step(x, y, vx / 60, vy / 60, r)
end

-- An entity first moves in the tick after its spawn.
entity("game", { init = start, on = { { every = 2 / 60, run = throw } } })
