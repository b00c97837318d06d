-- The tiles, and what each character of assets/maze.txt stands for.

local function wall(sprite: string): TileDefinition
	return { solid = true, view = { sprite = sprite, frame = { 12, 12 }, autotile = true } }
end

tile("hedge", wall("hedge.png"))
tile("pond", wall("pond.png"))
tile("stone", wall("stone.png"))
tile("gate", { solid = true, view = { sprite = "gate.png" } })

-- Two signposts that only ghosts can read: each step away is 1 less, from anywhere in the maze.
scent("home", { model = "distance", through = { "gate" } })
scent("outside", { model = "distance", through = { "gate" } })
tile("grave", { emits = { home = 100 }, view = { sprite = "grave.png" } })
tile("doorstep", { emits = { outside = 100 } })

-- Where apples fall.
tile("orchard")

return {
	file = "maze.txt",
	tile_size = 12,
	wrap = true, -- so the gaps in the outer hedge make a tunnel
	legend = {
		["#"] = "hedge",
		["~"] = "pond",
		["="] = "stone",
		["-"] = "gate",
		["+"] = "grave",
		["^"] = "doorstep",
		["*"] = "orchard",
		["."] = "truffle",
		o = "glowcap",
		L = { tile = "hedge", spawn = "lantern" },
		P = "pig",
		C = "cook",
		H = "hound",
		W = "witch",
		F = "farmer",
	},
}
