-- The witch stops to cackle, then swoops faster than the pig can run. The cackle is your warning.

local function cackle()
	audio.play("sounds/cackle.ogg")
end

local function sparkle(self: Entity)
	world.particles(self.x, self.y, { count = 2, speed = 8, radius = 4, colors = { "#ecd0ff", "#8d5ad6" } })
end

entity("witch", {
	extends = "ghost",
	model = { nap = 6 },
	view = { sprite = "witch.png", animations = { cackle = { 2, 7, fps = 12 } } },
	states = {
		roam = { on = { { after = { 3, 5 }, go = "cackle" } } },
		cackle = {
			enter = cackle,
			view = { animation = "cackle" },
			steer = { speed = 0 },
			on = { { after = 0.8, go = "swoop" } },
		},
		swoop = {
			view = { animation = "chase" },
			steer = { follow = "pig", speed = 80, reverse = false },
			masks = { pig = 0 },
			on = { { after = 1.8, go = "roam" }, { every = 0.05, run = sparkle } },
		},
	},
})
