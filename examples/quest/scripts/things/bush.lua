-- In the way until it is cut.

local LEAVES: Particles =
	{ count = 22, radius = 6, speed = { 20, 70 }, gravity = 90, size = { 3, 1 }, colors = { "#9bc863", "#448a52" } }

local function scatter(self: Entity)
	world.particles(self.x, self.y - 4, LEAVES)
	audio.play("sounds/rustle.wav")
end

entity("bush", {
	tags = { "resident" },
	radius = 7,
	view = { sprite = "art/props.png", frame = { 32, 40 }, origin = { 16, 32 }, index = 9, y_sort = true },
	initial = "whole",
	states = {
		whole = { tags = { "obstacle", "target" }, on = { { message = "hit", run = scatter, go = "cut" } } },
		cut = { view = { index = 10, layer = -1 } },
	},
})
