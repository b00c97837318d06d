-- The inventory: a count for each item, and the page that lists them.

local dialogue = require("@snout/dialogue")
local progress = require("./progress")

local function eat()
	if game.progress.hearts < progress.most_hearts() then
		game.progress.bag.berry -= 1
		progress.heal(math.huge)
	end
end

type Item = { id: string, icon: number, use: (() -> ())? }

local ITEMS: { Item } = {
	{ id = "berry", icon = 4, use = eat },
	{ id = "sword", icon = 2 },
	{ id = "lantern", icon = 3 },
	{ id = "heart", icon = 0 },
}

local bag = {}

function bag.count(id: string): number
	return game.progress.bag[id] or 0
end

function bag.give(id: string)
	game.progress.bag[id] = bag.count(id) + 1
	for _, item in ITEMS do
		if item.id == id then
			game.hero:send("found", item.icon)
		end
	end
	audio.play("sounds/treasure.ogg")
	dialogue.show(`{id}.found`)
end

function bag.list(): { MenuItem }
	local list: { MenuItem } = {}
	for _, item in ITEMS do
		local count = bag.count(item.id)
		if count > 0 then
			list[#list + 1] = {
				label = item.id,
				hint = `{item.id}.hint`,
				icon = { sprite = "art/icons.png", frame = { 12, 12 }, index = item.icon },
				value = if item.use then `×{count}` else nil,
				run = item.use,
			}
		end
	end
	list[#list + 1] = { label = "Back", back = true }
	return list
end

return bag
