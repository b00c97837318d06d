-- A door leads to the room `to`, at the entrance there that is named after the room that the hero has left.

local dialogue = require("@snout/dialogue")
local bag = require("../bag")
local rooms = require("../rooms")
local words = require("../words")

entity("entrance", { model = { name = "" } })
entity("door", { size = { "width", "height" }, model = { width = 8, height = 8, to = "", needs = none } })

collide("hero", "door", function(hero: Entity, door: Entity, contact: Contact)
	if door.needs and bag.count(door.needs) == 0 then
		hero:impulse(120 * contact.nx, 120 * contact.ny)
		dialogue.show(`needs.{door.needs}`, words.spoken_by("pip"))
	elseif hero.state ~= "fainted" then
		rooms.leave_for(door.to, game.progress.room)
		game:go("travel")
	end
end)
