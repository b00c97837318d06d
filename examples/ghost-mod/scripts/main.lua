-- A fifth ghost for Truffle Hunt, added without touching the game's files.
-- From the repository's root: snout --mod examples/ghost-mod

-- The game's glowcaps gain a scent, so that the gardener can find the nearest.
scent("spores", { model = "distance" })
extend("glowcap", { emits = { spores = 100 } })

-- Extending "ghost" brings its states and pairs: he catches, flees and goes home like the rest.
entity("gardener", {
	extends = "ghost",
	model = { nap = 4 },
	view = { sprite = "gardener.png" },
	states = {
		roam = { on = { { after = 2, go = "tend" } } },
		-- He stands guard over a glowcap, and has to be lured away from it.
		tend = {
			steer = { follow = "spores", speed = "speed" },
			on = {
				{ smell = "pig", above = 150, go = "chase" },
				{ smell = "spores", below = 1, go = "chase" }, -- none left to guard
			},
		},
	},
})

local function add_gardener()
	for _, grave in map.find("grave") do
		local x, y = map.center(grave.col, grave.row)
		spawn("gardener", { x = x, y = y })
	end
end

-- `on` grows, so the game keeps its own rules.
extend("game", { on = { { message = "map_loaded", run = add_gardener } } })
