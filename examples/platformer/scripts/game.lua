-- The scenes, and the way from one level to the next.

local screens = require("screens")

local function load_level(self: Entity)
	map.load({ file = self.level })
	self.fox.flag = world.first("start")
	self.fox:send("return")
	self:tween({ dark = 0 }, 0.4)
end

local function new_game(self: Entity)
	if self.fox then
		self.fox:despawn()
	end
	self.fox, self.level = spawn("fox"), args.level or "meadow.tmx"
	camera.follow(self.fox, { deadzone = { 32, 48 } })
	load_level(self)
	audio.music("stroll.ogg", { volume = 0.5 })
end

local function fade_out(self: Entity)
	self:tween({ dark = 1 }, 0.5, { message = "faded" })
end

local function is_out_of_hearts(self: Entity): boolean
	return self.fox.hearts == 0
end

local AGAIN: Rule = { pressed = "start", run = new_game, go = "play" }

entity("game", {
	model = { fox = none, level = none, hint = none, dark = 0 },
	init = new_game,
	initial = "title",
	states = {
		title = { pause = true, view = { draw = screens.title }, on = { { pressed = "start", go = "play" } } },
		play = { view = { draw = screens.hud }, on = { { when = is_out_of_hearts, go = "lost" } } },
		leaving = {
			pause = true,
			view = { draw = screens.hud },
			enter = fade_out,
			on = { { message = "faded", run = load_level, go = "play" } },
		},
		won = { pause = true, view = { draw = screens.won }, on = { AGAIN } },
		lost = { pause = true, view = { draw = screens.lost }, on = { AGAIN } },
	},
})
