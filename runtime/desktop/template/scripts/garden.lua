-- The tiles, and what each character of assets/garden.txt stands for.

tile("bush", { solid = true, view = { sprite = "sprites.png", frame = { 12, 12 }, index = 5 } })
tile("flowers", { view = { sprite = "sprites.png", frame = { 12, 12 }, index = 6 } })

return {
	file = "garden.txt",
	tile_size = 12,
	legend = { ["#"] = "bush", [","] = "flowers", a = "apple", P = "pig", B = "bee" },
}
