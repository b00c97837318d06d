-- Each case does one thing `size` times a tick.   --arg case=NAME --arg size=N
-- With no case, it prints their names. Those that begin with "draw:" or "frame:" need --render.
local N = tonumber(args.size) or 1000
local SIDE = math.sqrt(N) * 16 -- one body to four cells, at every size
local CELLS = math.ceil(math.sqrt(N))

local function anywhere(kind, side, speed)
	local e = spawn(kind, { x = math.random() * side, y = math.random() * side })
	e.vx, e.vy = math.random(-speed, speed), math.random(-speed, speed)
	return e
end

local function scatter(kind, side, speed, count)
	for _ = 1, count or N do
		anywhere(kind, side, speed)
	end
end

local function arena()
	map.load({ size = { 2 * CELLS, 2 * CELLS }, wrap = true })
end

local function pillars(side)
	map.load({ size = { side, side } })
	for row = 3, side - 1, 5 do
		for col = 3, side - 1, 5 do
			map.set(col, row, "wall")
		end
	end
end

local function nothing() end

local SPEECH = "Take the [item]rusty key[/] to the cave beyond the river, and don't come back until the fire has gone out."
local outlined, spoken = { outline = "#000" }, { width = 228, markup = { item = "#fc0" } }

-- A crowd that calls `update` each tick.
local function each(update, extra)
	return function()
		local kind = { size = { 4, 4 }, model = { n = 0 }, update = update, on = { { message = "hi", run = nothing } } }
		for key, value in extra or {} do
			kind[key] = value
		end
		entity("e", kind)
		return function()
			pillars(2 * CELLS)
			scatter("e", SIDE, 20)
		end
	end
end

local function view(look, update)
	return function()
		entity("e", { view = look, update = update })
		return function()
			map.load({ size = { 80, 45 }, wrap = true })
			scatter("e", 640, 60)
		end
	end
end

local function drawing(paint)
	return function()
		return nothing, nil, function()
			for i = 1, N do
				paint(i * 37 % 640, i * 17 % 360)
			end
		end
	end
end

local function pairs_of(define, populate)
	return function()
		define()
		return populate
	end
end

local function two_kinds(rule)
	return function()
		entity("a", { size = { 4, 4 } })
		entity("b", { size = { 4, 4 } })
		collide("a", "b", rule)
	end
end

local function field(settings)
	return function()
		scent("s", settings)
		entity("e", { emits = { s = 10000 } })
		local source
		return function()
			pillars(CELLS)
			source = spawn("e")
		end, function()
			source.x = world.tick() % 3 * 8
		end
	end
end

local turned = { rotation = 0.5, scale = 1.5 }

-- Each returns what to do at the start, each tick, and when drawing.
local cases = {
	["still entity"] = pairs_of(two_kinds(nothing), function()
		scatter("a", SIDE, 0)
		spawn("b", { x = -50, vx = -1 })
	end),
	["moving entity"] = pairs_of(two_kinds(nothing), function()
		arena()
		scatter("a", SIDE, 60)
	end),
	["empty update"] = each(nothing),
	["field read and write"] = each(function(self)
		self.n += 1
	end),
	["go"] = each(function(self)
		self:go(if self.state == "a" then "b" else "a")
	end, { initial = "a", states = { a = {}, b = {} } }),
	["go, between nested states"] = each(function(self)
		self:go(if self.state == "rise" then "stand" else "rise")
	end, { initial = "ground", states = { air = { states = { rise = {} } }, ground = { states = { stand = {} } } } }),
	["script, waiting a tick"] = each(nil, {
		states = {
			acting = {
				script = function()
					while true do
						wait(1 / 60)
					end
				end,
			},
		},
	}),
	["world.speed and freeze"] = each(function()
		world.speed(0.5)
		world.freeze(0)
	end),
	["world.store and restore"] = function()
		entity("e", { model = { hp = 3 }, states = { idle = { on = { { every = 2, run = nothing } } } } })
		return function()
			scatter("e", SIDE, 20, math.min(N, 10000))
		end, function()
			for _ = 1, math.max(N // 10000, 1) do
				local room = world.store("e")
				map.clear()
				world.restore(room)
			end
		end
	end,
	["send"] = each(function(self)
		self:send("hi", 1)
	end),
	["world.near"] = each(function(self)
		world.near("e", self.x, self.y, 16)
	end),
	["world.nearest"] = each(function(self)
		world.nearest("e", self.x + 9, self.y)
	end),
	["world.raycast"] = each(function(self)
		world.raycast(self.x, self.y, self.x + 70, self.y + 40, "e")
	end),
	["world.within"] = each(function(self)
		world.within("e", self.x - 16, self.y - 16, 32, 32)
	end),
	["blocked"] = each(function(self)
		self:blocked(9, 5)
	end),
	["map.path, 12 steps"] = each(function(self)
		local col, row = map.cell(self.x, self.y)
		map.path(col, row, col + 7, row + 5)
	end),
	["map.visible, radius 4"] = each(function(self)
		local col, row = map.cell(self.x, self.y)
		map.visible(col, row, 4)
	end),
	["steer to one of 50 goals"] = function()
		entity("e", { size = { 4, 4 }, model = { goal = none }, steer = { to = "goal", speed = 10 } })
		entity("goal", {})
		return function()
			pillars(2 * CELLS)
			scatter("goal", SIDE, 0, 50)
			local goals = world.all("goal")
			for i = 1, N do
				anywhere("e", SIDE, 0).goal = goals[i % 50 + 1]
			end
		end
	end,
	["input.down, for a player"] = each(function()
		return input.down("a", 2)
	end),
	["input.keys and label"] = each(function()
		return input.label(input.keys("a")[1])
	end),
	["input.last_key, device and wheel"] = each(function()
		return input.last_key(), input.device(), input.wheel()
	end),
	["input.aim and trigger"] = each(function()
		return input.aim(1), input.trigger("left", 1)
	end),
	["input.touches"] = each(function()
		return input.touches()
	end),
	["input.rumble"] = each(function()
		input.rumble(0.5, 0.1)
	end),
	["window.scale and focused"] = each(function()
		return window.scale(), window.focused()
	end),
	["draw: item of a menu"] = function()
		local items = {}
		for index = 1, N do
			items[index] = { label = `Item {index}`, run = nothing }
		end
		local state = require("@snout/menu").state({ items = items })
		return state.enter, state.update, state.view.draw
	end,
	["world.count and first"] = each(function()
		return world.count("e"), world.first("e")
	end),
	["tween"] = each(function(self)
		if (world.tick() + math.floor(self.y)) % 30 == 0 then
			self:tween({ n = 100 }, 0.5)
		end
	end),
	["spawn and despawn"] = function()
		entity("e", { size = { 4, 4 }, model = { hp = 3 } })
		return nothing, function()
			for i = 1, N do
				spawn("e", { x = i, y = i }):despawn()
			end
		end
	end,
	["world.all and send"] = function()
		return each(nil)(), function()
			world.all("e")
			world.send("e", "hi")
		end
	end,
	["seek, between two far armies"] = pairs_of(function()
		entity("a", { steer = { seek = "b", speed = 1 } })
		entity("b", { steer = { seek = "a", speed = 1 } })
	end, function()
		for _ = 1, N / 2 do
			anywhere("a", SIDE, 0)
			anywhere("b", SIDE, 0).x += 3 * SIDE
		end
	end),
	["grid mover"] = each(nil, { move = "grid", steer = { wander = true, speed = 60 } }),
	["200 kinds, 2,000 pair rules"] = pairs_of(function()
		for i = 0, 199 do
			entity(`k{i}`, { size = { 4, 4 } })
			for j = 1, 10 do
				collide(`k{i}`, `k{(i + j * 7) % 200}`, nothing)
			end
		end
	end, function()
		arena()
		for i = 1, N do
			anywhere(`k{i % 200}`, SIDE, 60)
		end
	end),
	["bodies of 1 to 200 pixels"] = pairs_of(function()
		for _, side in { 1, 8, 200 } do
			entity(`s{side}`, { size = { side, side } })
		end
		collide("*", "*", nothing)
	end, function()
		scatter("s1", 2 * SIDE, 20, N * 0.8)
		scatter("s8", 2 * SIDE, 20, N * 0.2)
		scatter("s200", 2 * SIDE, 20, N * 0.001)
	end),
	["everyone in one corner"] = pairs_of(two_kinds(nothing), function()
		scatter("a", 8, 1, N * 0.9)
		scatter("b", 100000, 1, N * 0.1)
	end),
	["huge sparse world"] = pairs_of(two_kinds(nothing), function()
		scatter("a", 1e8, 60, N / 2)
		scatter("b", 1e8, 60, N / 2)
	end),
	["block"] = pairs_of(two_kinds({ response = "block" }), function()
		arena()
		scatter("a", SIDE, 60, N / 2)
		scatter("b", SIDE, 0, N / 2)
	end),
	["circle among tiles"] = pairs_of(function()
		entity("a", { radius = 2 })
		collide("a", "wall", { response = "bounce" })
	end, function()
		pillars(2 * CELLS)
		scatter("a", SIDE, 60)
	end),
	["circle, bouncing off others by mass"] = pairs_of(function()
		entity("a", { radius = 2, mass = 1 })
		collide("a", "a", { response = "bounce" })
	end, function()
		arena()
		scatter("a", SIDE, 60)
	end),
	["circle, touching others"] = pairs_of(function()
		entity("a", { radius = 2 })
		collide("a", "a", nothing)
	end, function()
		arena()
		scatter("a", SIDE, 60)
	end),
	["capsule, swinging"] = pairs_of(function()
		entity("a", { radius = 2 })
		entity("b", { radius = 1, length = 6, angle = "angle", model = { angle = 0 } })
		collide("a", "b", { response = "bounce", restitution = 0.5 })
	end, function()
		arena()
		scatter("a", SIDE, 60, N / 2)
		scatter("b", SIDE, 0, N / 2)
		for _, b in world.all("b") do
			b:tween({ angle = 5000 }, 1000, { ease = "linear" })
		end
	end),
	["size by field"] = each(function(self)
		self.n = 3 + world.tick() % 2
	end, { size = { "n", "n" } }),
	["walker on slopes"] = pairs_of(function()
		tile("up", { solid = true, slope = { 0, 1 } })
		tile("down", { solid = true, slope = { 1, 0 } })
		entity("a", { size = { 4, 4 }, model = { gravity = 600, vx = 60 } })
	end, function()
		local rows = { "", string.rep("ud", CELLS), string.rep("#", 2 * CELLS) }
		map.load({ rows = rows, legend = { u = "up", d = "down", ["#"] = "wall" }, wrap = true })
		for _ = 1, N do
			spawn("a", { x = math.random() * SIDE, y = 6 })
		end
	end),
	["stack on a lift, 10 high"] = pairs_of(function()
		entity("a", { size = { 4, 4 }, model = { gravity = 600 } })
		entity("b", { size = { 4, 4 }, model = { vy = -10 } })
		collide("a", "*", { response = "block" })
	end, function()
		for i = 0, N - 1 do
			spawn(if i % 10 == 0 then "b" else "a", { x = i // 10 * 8, y = i % 10 * -4 })
		end
	end),
	["crush"] = pairs_of(two_kinds({ response = "block", crush = nothing }), function()
		for i = 1, N / 3 do
			spawn("b", { x = i * 8, y = -4, vy = 60 })
			spawn("a", { x = i * 8 })
			spawn("b", { x = i * 8, y = 4 })
		end
	end),
	["attached entity"] = pairs_of(two_kinds(nothing), function()
		arena()
		for _ = 1, N / 2 do
			spawn("a"):attach(anywhere("a", SIDE, 60), 6, 0)
		end
	end),
	["attach and detach"] = each(function(self)
		self:attach(game):detach()
	end),
	["separate, from one spot"] = pairs_of(function()
		entity("a", { size = { 4, 4 } })
		collide("a", "a", { response = "separate" })
	end, function()
		scatter("a", 0, 0)
	end),
	["diffuse cell"] = field({}),
	["trail cell"] = field({ model = "trail" }),
	["distance cell"] = field({ model = "distance", diagonal = true }),
	["draw: sprite"] = view({ sprite = "ball.png" }),
	["draw: y-sorted sprite"] = view({ sprite = "ball.png", y_sort = true }),
	["draw: flipped sprite"] = view({ sprite = "ball.png", flip_x = true }),
	["draw: translucent sprite"] = view({ sprite = "ball.png", alpha = 0.5 }),
	["draw: rotated sprite"] = view({ sprite = "ball.png", rotation = 0.5 }),
	["draw: spinning sprite"] = view({ sprite = "ball.png" }, function(self)
		self.view.rotation = self.x
	end),
	["draw: scaled sprite"] = view({ sprite = "ball.png", scale = 1.5 }),
	["draw: additive sprite"] = view({ sprite = "ball.png", blend = "add" }),
	["draw: turned, scaled, additive sprite"] = view({ sprite = "ball.png", rotation = 0.5, scale = 1.5, blend = "add" }),
	["draw: filled sprite"] = view({ sprite = "ball.png", fill = "#fff" }),
	["draw: outlined sprite"] = view({ sprite = "ball.png", outline = "#fff" }),
	["draw: sprite with a palette"] = view({ sprite = "ball.png", palette = { ["#fff"] = "#f00", ["#000"] = "#00f" } }),
	["draw: draw.sprite"] = drawing(function(x, y)
		draw.sprite("ball.png", x, y)
	end),
	["draw: draw.sprite, turned"] = drawing(function(x, y)
		draw.sprite("ball.png", x, y, turned)
	end),
	["draw: draw.rect"] = drawing(function(x, y)
		draw.rect(x, y, 12, 12, "#ff8800")
	end),
	["draw: draw.circle"] = drawing(function(x, y)
		draw.circle(x, y, 6, "#ff8800")
	end),
	["draw: draw.line"] = drawing(function(x, y)
		draw.line(x, y, x + 30, y + 11, "#ff8800")
	end),
	["draw: draw.line, wide"] = drawing(function(x, y)
		draw.line(x, y, x + 30, y + 11, "#ff8800", 3)
	end),
	["draw: draw.arc"] = drawing(function(x, y)
		draw.arc(x, y, 6, 0, 2, "#ff8800")
	end),
	["draw: draw.polygon"] = drawing(function(x, y)
		draw.polygon({ x, y, x + 12, y + 3, x + 5, y + 6, x + 2, y + 12 }, "#ff8800")
	end),
	["draw: draw.panel"] = drawing(function(x, y)
		draw.panel("ball.png", x, y, 32, 24)
	end),
	["draw: draw.with"] = drawing(function()
		draw.with(turned, nothing)
	end),
	["draw: draw.cells, a cell"] = function()
		local cells = buffer.create(N)
		return nothing, nil, function()
			draw.cells(cells, CELLS, { "#ff8800" }, 0, 0)
		end
	end,
	["draw: draw.text"] = drawing(function(x, y)
		draw.text("Score 1200", x, y, "#ff8800")
	end),
	["draw: draw.text, outlined"] = drawing(function(x, y)
		draw.text("Score 1200", x, y, outlined)
	end),
	["draw: draw.text, 100 characters wrapped and coloured"] = drawing(function(x, y)
		draw.text(SPEECH, x, y, spoken)
	end),
	["draw.text_size, 100 characters wrapped"] = each(function()
		draw.text_size(SPEECH, spoken)
	end),
	["draw: particle"] = function()
		return nothing, function()
			world.particles(320, 180, { count = N / 30, life = 0.5, speed = { 0, 300 }, size = 2 })
		end
	end,
	["draw: tile, up to a screenful"] = function()
		return function()
			map.load({ size = { CELLS, CELLS }, tile_size = 16, legend = { [" "] = "wall" } })
		end
	end,
}

-- These draw one whole picture, whatever the size.
cases["frame: empty"] = function()
	return nothing
end

cases["frame: full-screen layer"] = function()
	return nothing, nil, function()
		draw.layer({ color = "#000e" }, nothing)
	end
end

cases["frame: 50 shadowed lights"] = function()
	entity("lamp", { view = { light = { radius = 64, color = "#fc8", shadows = true } } })
	return function()
		pillars(80)
		camera.move(0, 0)
		game.view.ambient = "#223"
		for i = 1, 50 do
			spawn("lamp", { x = 48 + i * 137 % 544, y = 48 + i * 71 % 264 })
		end
	end
end

cases["frame: two views, zoomed"] = function()
	return function()
		pillars(80)
		camera.split({ { rect = { 0, 0, 320, 360 }, zoom = 2 }, { rect = { 320, 0, 320, 360 }, zoom = 2 } })
	end
end

tile("wall", { solid = true, view = { sprite = "ball.png" } })

if args.case then
	local start, update, paint = cases[args.case]()
	entity("game", { init = start, update = update, view = { draw = paint } })
else
	for name in cases do
		print(name)
	end
end
