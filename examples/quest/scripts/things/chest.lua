-- Holds the item that its `item` property names.

local bag = require("../bag")

local function open(self: Entity)
	bag.give(self.item)
end

entity("chest", {
	extends = "scenery",
	tags = { "resident" },
	model = { item = "berry" },
	initial = "shut",
	states = {
		shut = {
			tags = { "usable" },
			view = { index = 11, light = { radius = 40, color = "#fd8a" } },
			on = { { message = "use", run = open, go = "open" } },
		},
		open = { view = { index = 12 } },
	},
})
