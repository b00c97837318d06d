-- What only stands about, or shines. Each has its foot on `x, y`, so that `y_sort` can put the hero behind it.

local effects = require("../effects")

entity("scenery", {
	tags = { "obstacle" },
	radius = 6,
	model = { look = none }, -- another frame of the sheet, which the map may choose
	view = { sprite = "art/props.png", frame = { 32, 40 }, origin = { 16, 33 }, y_sort = true },
	init = function(self: Entity)
		self.view.frame = self.look or self.view.frame
	end,
})

local function glowing(index: number, color: Color, height: number): ViewDefinition
	return {
		index = index,
		light = { radius = 62, color = color },
		draw = function(self: Entity)
			effects.halo(self.x, self.y - height, color, 0.5)
		end,
	}
end

entity("lamp", { extends = "scenery", radius = 3, view = glowing(0, "#ff9030", 24) })
entity("crystal", { extends = "scenery", view = glowing(2, "#60d0ffb0", 8) })
entity("amethyst", { extends = "scenery", view = glowing(3, "#ff80d0b0", 8) })
entity("mushrooms", { extends = "scenery", view = glowing(4, "#60f0e080", 6) })
entity("rock", { extends = "scenery", view = { index = 1 } })
entity("fence", { extends = "scenery", radius = 7, view = { index = 5 } })
entity("barrel", { extends = "scenery", view = { index = 6 } })
entity("stalagmite", { extends = "scenery", view = { index = 7 } })
entity("pillar", { extends = "scenery", view = { index = 14 } })

entity("tree", { extends = "scenery", view = { sprite = "art/trees.png", frame = { 64, 72 }, origin = { 32, 62 } } })
entity(
	"beacon",
	{ extends = "scenery", radius = 14, view = { sprite = "art/beacon.png", frame = { 48, 56 }, origin = { 24, 44 } } }
)
entity("house", {
	extends = "scenery",
	radius = 21,
	view = {
		sprite = "art/houses.png",
		frame = { 80, 80 },
		origin = { 40, 56 },
		light = { radius = 64, color = "#ff9830d0" },
	},
})

entity("firefly", {
	move = "through",
	pausable = false,
	steer = { wander = true, speed = 7 },
	view = {
		layer = 2,
		light = { radius = 16, color = "#df8b" },
		draw = function(self: Entity)
			effects.halo(self.x, self.y, "#cf6", 0.14 + 0.06 * math.sin(world.tick() / 20 + self.x / 9))
			draw.pixel(self.x, self.y, "#ffc")
		end,
	},
})

-- The foot of a waterfall.
local FOAM: Particles =
	{ count = 1, radius = 6, speed = 10, sprite = "art/puff.png", frame = { 12, 12 }, colors = { "#dff" }, layer = -1 }

local function foam(self: Entity)
	world.particles(self.x, self.y - 6, FOAM)
end

entity("spray", { view = { light = { radius = 50, color = "#8cf4" } }, on = { { every = 0.06, run = foam } } })
