-- The player. A key or a click sets a route, and each step of it is a turn.

local actor = require("actor")
local sight = require("sight")

local STEPS: { [string]: { number } } = { left = { -1, 0 }, right = { 1, 0 }, up = { 0, -1 }, down = { 0, 1 } }

local mole = {}

input.bind("click", { "mouse_left" })
input.bind("flare", { "x", "mouse_right", "pad_east" })

-- The way to the cell under the pointer, over known ground.
function mole.route_to_pointer(self: Entity): { Cell }
	local col, row = map.cell(camera.to_world(input.mouse()))
	if not sight.remembers({ col = col, row = row }) then
		return {}
	end
	local options: PathOptions = { through = { "door" }, costs = { water = 2 }, avoid = sight.unexplored() }
	return map.path(self.col, self.row, col, row, options) or {}
end

local function follow_pointer(self: Entity)
	self.route = mole.route_to_pointer(self)
end

local function rest(self: Entity)
	self.route = { { col = self.col, row = self.row } }
end

-- A press is one step, and holding the key goes on after a moment.
local function read_keys(self: Entity)
	local is_held = false
	for action, step in STEPS do
		is_held = is_held or input.down(action)
		if input.pressed(action) or input.down(action) and self.held > 15 and self.state == "ready" then
			self.route = { { col = self.col + step[1], row = self.row + step[2] } }
		end
	end
	self.held = if is_held then self.held + 1 else 0
end

local function has_route(self: Entity): boolean
	return #self.route > 0
end

local function take_step(self: Entity)
	local cell = table.remove(self.route, 1) :: Cell
	local other = actor.at(cell)
	if other and other ~= self then
		actor.strike(self, other)
		self.route = {}
	elseif map.get(cell.col, cell.row) == "door" then
		map.set(cell.col, cell.row, "doorway")
		table.insert(self.route, 1, cell)
	elseif map.solid(cell.col, cell.row) then
		return
	else
		self.is_wading = not other and map.get(cell.col, cell.row) == "water"
		actor.move(self, cell)
	end
	sight.look(self)
	self:go("busy")
end

local function has_oil(self: Entity): boolean
	return self.oil > 0
end

local function flare(self: Entity)
	self.oil -= 1
	audio.play("flare.wav")
	world.particles(self.x, self.y, { count = 90, speed = { 90, 200 }, colors = { "#fff", "#ffd860" }, glow = true })
	for _, monster in world.all("monster") do
		if sight.sees(monster) then
			monster:send("dazzled")
			monster:send("hurt", 2)
		end
	end
end

local function end_turn(self: Entity)
	for _, loot in world.near("loot", self.x, self.y, 1) do
		loot:send("taken", self)
	end
	for _ = 1, if self.is_wading then 2 else 1 do
		world.send("monster", "turn", self)
	end
	self.is_wading = false
	sight.look(self)
	for _, monster in world.all("monster:awake") do
		if sight.sees(monster) then
			self.route = {}
		end
	end
	self:go("ready")
	game:send("turn_ended")
end

local function wince()
	camera.shake(2)
	audio.play("hurt.wav")
end

local view = actor.view("mole.png")
view.light = { radius = 110, color = "#ffc880" }

entity("mole", {
	extends = "actor",
	model = { hp = 10, most_hp = 10, oil = 1, gold = 0, route = {}, held = 0, is_wading = false },
	view = view,
	update = read_keys,
	on = {
		{ pressed = "click", run = follow_pointer },
		{ pressed = "a", run = rest },
		{ message = "hurt", run = wince },
	},
	initial = "ready",
	states = {
		ready = {
			on = {
				{ pressed = "flare", when = has_oil, run = flare, go = "busy" },
				{ when = has_route, run = take_step },
			},
		},
		busy = { on = { { arrived = true, run = end_turn } } },
	},
})

return mole
