-- The scenes, the stocking of each floor, and the save.

local floor = require("floor")
local screens = require("screens")
local sight = require("sight")

-- Each floor's monsters, and the loot that it has beside the usual.
local FLOORS = {
	{ monsters = { "rat", "rat", "bat", "rat", "bat" }, loot = "oil" },
	{ monsters = { "rat", "bat", "eye", "rat", "bat", "troll" }, loot = "pick" },
	{ monsters = { "bat", "rat", "eye", "troll", "rat", "bat", "eye", "rat", "rat" }, loot = "oil" },
	{ monsters = { "eye", "bat", "troll", "rat", "bat", "eye", "troll", "bat", "bat", "eye", "rat" }, loot = "pick" },
	{ monsters = { "bat", "eye", "troll", "eye", "bat", "troll", "eye", "troll", "bat", "troll" }, loot = "oil" },
}

local function drop(kind: string, cell: Cell)
	local x, y = map.center(cell.col, cell.row)
	spawn(kind, { x = x, y = y })
end

local function save_run(self: Entity)
	save.set("run", { depth = self.depth, tiles = floor.tiles(), seen = self.seen, things = world.store("thing") })
end

-- `hero` holds the mole's fields that last from floor to floor.
local function descend(self: Entity, hero: { [string]: any })
	self.depth += 1
	local plan, rooms = FLOORS[self.depth], floor.dig(self.depth % 2 == 1)
	local start, exit = floor.spot(rooms[1]), floor.spot(rooms[8])
	hero.col, hero.row = start.col, start.row
	self.mole = spawn("mole", hero)
	if self.depth == #FLOORS then
		drop("sunstone", exit)
	else
		map.set(exit.col, exit.row, "stairs")
	end
	for index, kind in plan.monsters do
		spawn(kind, floor.spot(rooms[8 - (#plan.monsters - index) % 7]))
	end
	for _, kind in { "coins", "coins", "coins", "mushroom", "mushroom", plan.loot } do
		drop(kind, floor.spot(rooms[math.random(2, 8)]))
	end
	sight.forget()
	sight.look(self.mole)
	save_run(self)
end

local function new_run(self: Entity)
	self.depth, self.news = 0, "Click to move. Space waits."
	descend(self, {})
end

local function begin(self: Entity)
	local run = save.get("run")
	if not run then
		return new_run(self)
	end
	floor.lay(run.tiles)
	world.restore(run.things)
	self.depth, self.seen, self.mole, self.news = run.depth, run.seen, world.first("mole"), "Welcome back."
	sight.look(self.mole)
end

local function after_turn(self: Entity)
	local mole: Entity = self.mole
	if mole.hp == 0 then
		self:go("lost")
	elseif map.get(mole.col, mole.row) == "stairs" then
		audio.play("stairs.wav")
		self.news = "It is darker here."
		descend(self, { hp = mole.hp, power = mole.power, oil = mole.oil, gold = mole.gold })
	elseif #mole.route == 0 then
		save_run(self)
	end
end

local function end_run()
	save.set("run", nil)
end

local function ending(screen: (Entity) -> ()): State
	return { pause = true, enter = end_run, view = { draw = screen }, on = { { pressed = "go_on", go = "play" } } }
end

local function open(self: Entity)
	spawn("fog")
	self.has_save = save.get("run") ~= nil
end

input.bind("go_on", { "enter", "mouse_left", "pad_start" })

entity("game", {
	model = { depth = 0, mole = none, seen = {}, lit = {}, news = "", has_save = false },
	view = { background = "#0c0a14", ambient = "#98a0c8" },
	init = open,
	initial = "title",
	states = {
		title = { pause = true, view = { draw = screens.title }, on = { { pressed = "go_on", go = "play" } } },
		play = { enter = begin, view = { draw = screens.play }, on = { { message = "turn_ended", run = after_turn } } },
		lost = ending(screens.lost),
		won = ending(screens.won),
	},
})
