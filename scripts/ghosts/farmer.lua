-- The farmer has a poor nose. He chases only a pig that comes close, and loses one that gets away.

entity("farmer", {
	extends = "ghost",
	model = { nap = 9 },
	view = { sprite = "farmer.png" },
	states = {
		-- The gap between the two levels keeps him from dithering at the edge of the scent.
		roam = { on = { { smell = "pig", above = 40, go = "chase" } } },
		chase = { on = { { smell = "pig", below = 5, go = "roam" } } },
	},
})
