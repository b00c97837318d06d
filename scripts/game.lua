-- The game is an entity too: its states are the scenes, and its model is the score.

local maze = require("maze")
local screens = require("screens")

local EXTRA_LIFE = 10000

input.bind("pause", { "p", "escape" })

local function load_best(self: Entity)
	self.best = save.get("best") or 0
end

local function show_title()
	map.clear()
	audio.music("sounds/title.ogg", { fade = 0.5 })
end

local function play_music()
	audio.music("sounds/maze.ogg")
end

local function jingle(path: string): (Entity) -> ()
	return function()
		audio.music(path, { loop = false })
	end
end

local function take_a_break(self: Entity)
	audio.music(nil)
	save.set("best", self.best)
end

local function new_game(self: Entity)
	self.score, self.lives, self.level = 0, 3, 1
	map.load(maze)
end

local function next_level(self: Entity)
	self.level += 1
	map.load(maze)
end

local function add_score(self: Entity, amount: number)
	if (self.score + amount) // EXTRA_LIFE > self.score // EXTRA_LIFE then
		self.lives += 1
		audio.play("sounds/life.ogg")
	end
	self.score += amount
	self.best = math.max(self.best, self.score)
end

local function add_bonus(self: Entity, amount: number, source: Entity)
	add_score(self, amount)
	spawn("points", { x = source.x, y = source.y, amount = amount })
end

local function all_eaten(): boolean
	return world.count("food") == 0
end

local function drop_apple()
	for _, spot in map.find("orchard") do
		local x, y = map.center(spot.col, spot.row)
		spawn("apple", { x = x, y = y })
	end
end

local function clear_ghosts()
	camera.shake(2, 0.3)
	world.send("ghost", "vanish")
end

local function lose_life(self: Entity)
	self.lives -= 1
	if self.lives == 0 then
		self:go("over")
	else
		world.send("*", "reset")
		self:go("ready")
	end
end

entity("game", {
	-- `bounty` is what the next ghost eaten is worth.
	model = { score = 0, best = 0, lives = 3, level = 1, bounty = 200 },
	view = { background = "#191428" },
	init = load_best,
	initial = "title",
	on = {
		{ message = "ate", run = add_score },
		{ message = "bonus", run = add_bonus },
	},
	states = {
		title = {
			enter = show_title,
			view = { draw = screens.title },
			on = { { pressed = "start", run = new_game, go = "ready" } },
		},
		ready = {
			enter = jingle("sounds/ready.ogg"),
			pause = true,
			view = { draw = screens.ready },
			on = { { after = 1.5, go = "play" } },
		},
		play = {
			enter = play_music,
			exit = take_a_break,
			view = { draw = screens.hud },
			on = {
				{ every = 0.1, when = all_eaten, go = "cleared" },
				{ every = 20, run = drop_apple },
				{ message = "caught", go = "caught" },
				-- Pushing a state, unlike going to one, keeps the timers of the state beneath.
				{ pressed = "pause", push = "paused" },
				{ pressed = "start", push = "paused" },
			},
		},
		paused = {
			enter = take_a_break,
			exit = play_music,
			pause = true,
			view = { draw = screens.paused },
			on = { { pressed = "pause", pop = true }, { pressed = "start", pop = true } },
		},
		caught = {
			enter = clear_ghosts,
			view = { draw = screens.hud },
			on = { { message = "life_lost", run = lose_life } },
		},
		cleared = {
			enter = jingle("sounds/cleared.ogg"),
			pause = true,
			view = { draw = screens.cleared },
			on = { { after = 2, run = next_level, go = "ready" } },
		},
		over = {
			enter = jingle("sounds/over.ogg"),
			pause = true,
			view = { draw = screens.over },
			on = { { pressed = "start", go = "title" } },
		},
	},
})
