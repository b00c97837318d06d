-- The three scents, and what each character of assets/pitch.txt stands for.

scent("ball", { spread = 0.24, decay = 0.02, passes = 8 })
-- A goal's scent fades slowly, so its slope is gentle enough for a player to bend.
scent("west", { spread = 0.24, decay = 0.0005, passes = 16 })
scent("east", { spread = 0.24, decay = 0.0005, passes = 16 })

-- The tiles are invisible: the stadium is one picture, under everything.
tile("boards", { solid = true })
tile("west_net", { emits = { west = 1000 } })
tile("east_net", { emits = { east = 1000 } })
entity("stadium", { view = { sprite = "stadium.png", origin = { 0, 0 }, layer = -1 } })

return {
	file = "pitch.txt",
	legend = {
		["#"] = "boards",
		["<"] = "west_net",
		[">"] = "east_net",
		r = "red",
		R = "red_keeper",
		C = "captain",
		b = "blue",
		B = "blue_keeper",
	},
}
