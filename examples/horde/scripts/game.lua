-- The scenes and the score, and the burrows that replace every rat slain.

local menu = require("menu")
local ruins = require("ruins")
local screens = require("screens")

local RATS = tonumber(args.rats or "") or 10000

-- Fills the ruins with rats, each of which sleeps for up to `nap` seconds.
local function infest(self: Entity, nap: number)
	map.load(ruins)
	self.burrows = map.find("burrow")
	local cols, rows = map.size()
	while world.count("rat") < RATS do
		local col, row = math.random(0, cols - 1), math.random(0, rows - 1)
		local x, y = map.center(col, row)
		local is_far = (x - self.cat.x) ^ 2 + (y - self.cat.y) ^ 2 > 110 ^ 2
		if is_far and not map.solid(col, row) then
			spawn("rat", { x = x + math.random(-5, 5), y = y + math.random(-5, 5), nap = nap })
		end
	end
end

local function replace_rat(self: Entity)
	local burrow = self.burrows[math.random(#self.burrows)]
	local x, y = map.center(burrow.col, burrow.row)
	spawn("rat", { x = x, y = y })
	self.kills += 1
end

-- Behind the title every rat is awake, and nothing counts the bites.
local function show_off(self: Entity)
	infest(self, 0)
	audio.music("night.ogg", { volume = 0.6, fade = 1 })
end

local function new_game(self: Entity)
	self.hearts, self.clock, self.fury = self.most_hearts, 120, 0
	self.kills, self.level, self.gems, self.needed = 0, 1, 0, 3
	infest(self, 130)
end

local function lose_heart(self: Entity)
	self.hearts -= 1
	camera.shake(4, 0.3)
	audio.play("hurt.wav")
end

local function gain_heart(self: Entity)
	self.hearts = math.min(self.hearts + 1, self.most_hearts)
end

local function gain_gem(self: Entity)
	self.gems += 1
end

local function has_enough(self: Entity): boolean
	return self.gems >= self.needed
end

local function count_down(self: Entity)
	self.clock -= 1
	self.fury += 0.35
end

local function keep_best(self: Entity)
	self.best = math.max(self.kills, save.get("best") or 0)
	save.set("best", self.best)
end

local function ending(screen: (Entity) -> ()): State
	return {
		pause = true,
		enter = keep_best,
		view = { draw = screen },
		on = { { pressed = "start", run = new_game, go = "play" } },
	}
end

entity("game", {
	model = {
		most_hearts = 6,
		hearts = 0,
		clock = 0, -- seconds until dawn
		fury = 0, -- how much faster a new rat is
		kills = 0,
		best = 0,
		level = 1,
		gems = 0,
		needed = 1, -- gems for the next level
		offer = none, -- the menu's three upgrades
		choice = 0,
		cat = none,
		burrows = none,
	},
	initial = "title",
	on = { { message = "rat_died", run = replace_rat } },
	states = {
		title = {
			enter = show_off,
			view = { draw = screens.title },
			on = { { pressed = "start", run = new_game, go = "play" } },
		},
		play = {
			view = { draw = screens.hud },
			on = {
				{ message = "bitten", run = lose_heart },
				{ message = "heart", run = gain_heart },
				{ message = "gem", run = gain_gem },
				{ every = 1, run = count_down },
				{ field = "hearts", below = 1, go = "lost" },
				{ field = "clock", below = 1, go = "won" },
				{ when = has_enough, push = "menu" },
			},
		},
		menu = menu,
		lost = ending(screens.lost),
		won = ending(screens.won),
	},
})
