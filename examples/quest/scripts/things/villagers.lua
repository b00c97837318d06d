-- Whatever has something to say. A conversation is a `script`, so it reads from top to bottom.

local dialogue = require("@snout/dialogue")
local bag = require("../bag")
local words = require("../words")

local function villager(first_frame: number, converse: (self: Entity) -> ()): Kind
	local function talk(self: Entity)
		converse(self)
		self:go("idle")
	end
	return {
		tags = { "resident", "obstacle", "usable" },
		radius = 7,
		model = { has_given = false },
		view = {
			sprite = "art/villagers.png",
			frame = { 24, 24 },
			origin = { 12, 18 },
			y_sort = true,
			animations = { breathe = { first_frame, first_frame + 1, fps = 2 } },
			light = { radius = 36, color = "#fff4" },
		},
		initial = "idle",
		states = { idle = { on = { { message = "use", go = "talking" } } }, talking = { script = talk } },
	}
end

local function advise()
	words.say("elder", if bag.count("lantern") == 0 then "elder.lantern" else "elder.moth")
end

local function share_supper(self: Entity)
	if self.has_given or words.say("hedgehog", "hedgehog.ask", { "hedgehog.yes", "hedgehog.no" }) == "hedgehog.no" then
		words.say("hedgehog", "hedgehog.secret")
	else
		self.has_given = true
		bag.give("berry")
	end
end

entity("elder", villager(0, advise))
entity("hedgehog", villager(2, share_supper))

local function read(self: Entity)
	dialogue.show(self.text)
end

entity("sign", {
	extends = "scenery",
	tags = { "usable" },
	model = { text = "" },
	view = { index = 8, light = { radius = 28, color = "#fff4" } },
	on = { { message = "use", run = read } },
})
