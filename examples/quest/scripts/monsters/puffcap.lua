-- Rooted to the spot, it spits spores.

local monster = require("./monster")

local function spit(self: Entity)
	spawn("spore", { x = self.x, y = self.y, angle = monster.angle_to_hero(self) })
end

entity("puffcap", {
	extends = "monster",
	model = { hp = 3, knockback = 0 },
	view = {
		sprite = "art/puffcap.png",
		animations = { sway = { 0, 1, fps = 3 }, spit = { 2, 2, 2, 3 } },
		animation = "sway",
		light = { radius = 30, color = "#c8f9" },
	},
	states = {
		idle = { on = { { every = { 1.2, 1.8 }, when = monster.sees_hero(120), go = "spitting" } } },
		spitting = { view = { animation = "spit" }, on = { { animation_end = true, run = spit, go = "idle" } } },
	},
})
