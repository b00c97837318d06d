-- The level-up menu: a state of the game that pauses the world.

local screens = require("screens")
local upgrades = require("upgrades")

local function deal(self: Entity)
	self.offer, self.choice = {}, 2
	while #self.offer < 3 do
		local card = math.random(#upgrades)
		if not table.find(self.offer, card) then
			table.insert(self.offer, card)
		end
	end
	audio.play("level.wav")
end

local function left(self: Entity)
	self.choice = math.max(self.choice - 1, 1)
end

local function right(self: Entity)
	self.choice = math.min(self.choice + 1, 3)
end

local function take(self: Entity)
	local upgrade, cat = upgrades[self.offer[self.choice]], self.cat
	cat[upgrade.field] = cat[upgrade.field] * (upgrade.times or 1) + (upgrade.add or 0)
	cat:send("upgraded")
	self.gems -= self.needed
	self.level += 1
	self.needed = math.ceil(self.needed * 1.3) + 2
end

local menu: State = {
	pause = true,
	view = { draw = screens.menu },
	enter = deal,
	on = {
		{ pressed = "left", run = left },
		{ pressed = "right", run = right },
		{ pressed = "a", run = take, pop = true },
		{ pressed = "start", run = take, pop = true },
	},
}

return menu
