-- The tiles, and what each character of assets/ruins.txt stands for.

local function ground(index: number): TileDefinition
	return { view = { sprite = "ground.png", frame = { 16, 16 }, index = index } }
end

tile("grass", ground(0))
tile("flowers", ground(1))
tile("paving", ground(2))
tile("burrow", ground(3))
tile("wall", { solid = true, view = { sprite = "wall.png", frame = { 16, 16 }, autotile = true } })

return {
	file = "ruins.txt",
	tile_size = 16,
	legend = {
		["."] = "grass",
		[","] = "flowers",
		[":"] = "paving",
		["#"] = "wall",
		o = "burrow",
		["@"] = { tile = "paving", spawn = "cat" },
	},
}
