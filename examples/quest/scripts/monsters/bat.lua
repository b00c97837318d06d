-- Flutters about, and swoops in a straight line.

local monster = require("./monster")

local function swoop(self: Entity)
	local angle = monster.angle_to_hero(self)
	self.vx, self.vy = math.cos(angle), math.sin(angle) -- only the heading: `steer` gives the speed
end

entity("bat", {
	extends = "monster",
	model = { hp = 1 },
	view = {
		sprite = "art/bat.png",
		animations = { flap = { 0, 1, 2, 3, fps = 12 } },
		light = { radius = 22, color = "#c8f8" },
	},
	states = {
		idle = {
			steer = { wander = true, speed = 28 },
			on = { { every = { 0.8, 1.6 }, when = monster.sees_hero(90), go = "aiming" } },
		},
		aiming = { view = { palette = { ["#6f41a0"] = "#ff78c8" } }, on = { { after = 0.4, go = "swooping" } } },
		swooping = {
			tags = { "harmful" },
			steer = { speed = 125 },
			enter = swoop,
			on = { { after = 0.7, go = "idle" } },
		},
	},
})
