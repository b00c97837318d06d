-- What the level-up menu can offer. An upgrade raises one field of the cat.

export type Upgrade = { name: string, hint: string, field: string, add: number?, times: number? }

-- In the order of the pictures in icons.png.
local upgrades: { Upgrade } = {
	{ name = "VOLLEY", hint = "Two more bolts in each shot", field = "bolts", add = 2 },
	{ name = "HASTE", hint = "Shoot sooner", field = "reload", times = 0.7 },
	{ name = "SKEWER", hint = "Bolts go through four more rats", field = "pierce", add = 4 },
	{ name = "WISP", hint = "Another flame circles you", field = "wisps", add = 1 },
	{ name = "THUNDER", hint = "Your blast reaches further", field = "blast", add = 12 },
	{ name = "BOOTS", hint = "Walk faster", field = "speed", add = 14 },
	{ name = "MAGNET", hint = "Gems come from further away", field = "magnet", add = 3 },
}

return upgrades
