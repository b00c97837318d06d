-- All the teamwork there is. A player multiplies the scent of the goal that it attacks by `attack`
-- (1.08), and of the goal that it defends by `defence` (0.8). So each goal's scent rises towards an
-- attacker and dips around a defender, and a ball that climbs it looks like a pass.

entity("red", {
	extends = "player",
	model = { team = "red", goal = "east" },
	masks = { east = "attack", west = "defence" },
	view = { sprite = "red.png" },
})

entity("blue", {
	extends = "player",
	model = { team = "blue", goal = "west" },
	masks = { west = "attack", east = "defence" },
	view = { sprite = "blue.png", flip_x = true },
})

-- A keeper is a player who stays at home, and is none too quick.
local KEEPER = { roam = 0, speed = 30 }
entity("red_keeper", { extends = "red", model = KEEPER, view = { sprite = "red_keeper.png" } })
entity("blue_keeper", { extends = "blue", model = KEEPER, view = { sprite = "blue_keeper.png" } })
