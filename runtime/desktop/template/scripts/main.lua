-- Eat every apple before the bee finds you. Save any file while you play, and the game changes at once.

require("./pig")
require("./bee")
local garden = require("./garden")
local menus = require("./menus")

local function start(self: Entity)
	self.score = 0
	map.load(garden)
end

local function all_eaten(): boolean
	return world.count("apple") == 0
end

local function draw_score(self: Entity)
	draw.text(`Apples: {self.score}`, 4, 1, "#fff4d6")
end

-- Makes a function that draws the score, and a message across the screen.
local function banner(headline: string, hint: string): (Entity) -> ()
	return function(self: Entity)
		draw_score(self)
		draw.rect(0, 54, draw.width, 42, "#20182ee0")
		draw.text(headline, draw.width / 2, 58, { align = "center", color = "#ffd166", scale = 2 })
		draw.text(hint, draw.width / 2, 82, { align = "center", color = "#fff4d6" })
	end
end

-- The game is an entity too: its states are the scenes, and its view is drawn over everything else.
entity("game", {
	model = { score = 0 },
	view = { background = "#4a8452" },
	init = start,
	initial = "ready",
	states = {
		ready = menus.title,
		paused = menus.paused,
		play = {
			view = { draw = draw_score },
			on = {
				{ when = all_eaten, go = "won" },
				{ message = "stung", go = "lost" },
				{ pressed = "pause", push = "paused" },
			},
		},
		won = {
			pause = true,
			view = { draw = banner("Delicious!", "Press Enter to play again") },
			on = { { pressed = "start", run = start, go = "play" } },
		},
		lost = {
			pause = true,
			view = { draw = banner("Ouch!", "Press Enter to try again") },
			on = { { pressed = "start", run = start, go = "play" } },
		},
	},
})
