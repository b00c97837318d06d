-- Opens once every brazier in its room is lit, and the camera goes to look.

local effects = require("../effects")
local rooms = require("../rooms")

local function are_all_lit(): boolean
	return world.count("brazier:cold") == 0
end

local function open(self: Entity)
	game.hero:go("watching")
	wait(0.5)
	camera.move(self.x, 90, 0.8)
	wait(1)
	audio.play("sounds/thud.ogg")
	effects.shake(2, 0.8)
	effects.smoke(self.x, self.y, 16)
	self:tween({ y = self.y - 24, view = { alpha = 0 } }, 0.8, { ease = "in_quad" })
	wait(1.1)
	rooms.follow_hero()
	game.hero:go("walking")
	self:despawn()
end

entity("gate", {
	tags = { "resident", "obstacle" },
	size = { 32, 12 },
	view = { sprite = "art/gate.png", origin = { 16, 32 }, y_sort = true },
	initial = "shut",
	states = {
		shut = { on = { { message = "kindled", when = are_all_lit, go = "opening" } } },
		opening = { script = open },
	},
})
