-- The bee is never told where the pig is: it follows its nose. Try changing `speed` while you play.

entity("bee", {
	size = { 6, 6 },
	model = { speed = 40 },
	view = {
		sprite = "sprites.png",
		frame = { 12, 12 },
		layer = 2,
		face = "flip",
		animations = { fly = { 2, 3, fps = 12 } },
		animation = "fly",
	},
	initial = "roam",
	states = {
		roam = {
			steer = { wander = true, speed = 15 },
			on = { { after = { 1, 2 }, go = "chase" } },
		},
		chase = {
			steer = { follow = "pig", speed = "speed" },
			on = { { after = 5, go = "roam" } },
		},
	},
})

collide("bee", "pig", function()
	camera.shake(2, 0.3)
	game:send("stung")
end)
