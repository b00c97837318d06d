-- The cook smells bacon from anywhere, and hardly stops for breath.

entity("cook", {
	extends = "ghost",
	model = { stamina = 12 },
	view = { sprite = "cook.png" },
	states = {
		roam = { on = { { after = 3, go = "chase" } } },
	},
})
