-- Three save slots, as the items of a menu.

local progress = require("./progress")
local rooms = require("./rooms")
local words = require("./words")

local KEYS = { "slot1", "slot2", "slot3" }

local function write(key: string)
	rooms.remember()
	save.set(key, game.progress)
	game:pop()
	game:send("announce", "Saved")
end

local function read(key: string)
	game.progress = save.get(key)
	game:go("travel")
end

local function list(use: (key: string) -> (), allows_empty: boolean): { MenuItem }
	local items: { MenuItem } = {}
	for number, key in KEYS do
		local saved = save.get(key)
		items[number] = {
			label = `{number}. {words.translate(if saved then saved.room else "Empty")}`,
			value = if saved then `[red]♥[/] {saved.hearts}   {progress.clock(saved)}` else "",
			enabled = allows_empty or saved ~= nil,
			run = function()
				use(key)
			end,
		}
	end
	items[#items + 1] = { label = "Back", back = true }
	return items
end

local slots = {}

function slots.to_save(): { MenuItem }
	return list(write, true)
end

function slots.to_load(): { MenuItem }
	return list(read, false)
end

return slots
