-- The scenes. `game.progress` holds all that a saved game needs.

local dialogue = require("@snout/dialogue")
local menu = require("@snout/menu")
local cutscenes = require("./cutscenes")
local hud = require("./hud")
local menus = require("./menus")
local progress = require("./progress")
local rooms = require("./rooms")

local function show_village(self: Entity)
	self.progress = progress.new()
	rooms.load()
	cutscenes.light_beacon()
	camera.move(232, 108)
end

local function count_time(self: Entity, dt: number)
	self.progress.seconds += dt
end

local function is_in_control(self: Entity): boolean
	return self.hero.state ~= "fainted" and self.hero.state ~= "watching"
end

-- Fades out, and in again at the room and the entrance that `progress` names.
local function travel(self: Entity)
	camera.fade("#120f24", 0.25)
	wait(0.25)
	rooms.load()
	camera.fade(nil, 0.35)
	self:send("announce", self.progress.room)
	self:go("play")
end

local function announce(self: Entity, text: string)
	self.banner, self.banner_seconds = text, 2.5
	self:tween({ banner_seconds = 0 }, 2.5, { ease = "linear" })
end

entity("game", {
	model = { progress = none, hero = none, letterbox = 0, banner = "", banner_seconds = 0 },
	view = { draw = hud.play },
	initial = "title",
	on = { { message = "dialogue", push = "talk" }, { message = "announce", run = announce } },
	states = {
		title = menu.state(menus.title, { pause = false, enter = show_village, view = { draw = hud.title } }),
		intro = { script = cutscenes.intro },
		play = { update = count_time, on = { { pressed = "pause", when = is_in_control, push = "paused" } } },
		paused = menu.state(menus.paused, { view = { draw = hud.play } }),
		talk = dialogue.state({ view = { draw = hud.play } }),
		travel = { pause = true, script = travel },
		ending = { script = cutscenes.ending },
		the_end = { view = { draw = hud.the_end }, on = { { pressed = "menu_confirm", go = "title" } } },
	},
})
