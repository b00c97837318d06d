-- One state machine serves them all. Those that wind up mark a cell, and hit it on their next turn.

local actor = require("actor")
local sight = require("sight")

local function steps_to(self: Entity, mole: Entity): number
	return math.abs(mole.col - self.col) + math.abs(mole.row - self.row)
end

local function notices(self: Entity, mole: Entity): boolean
	return sight.sees(self) and steps_to(self, mole) <= 6
end

-- It goes round the others, so a pack surrounds the mole. With no way round, it queues.
local function approach(self: Entity, mole: Entity)
	local crowd: { Cell } = {}
	for _, other in world.all("monster") do
		crowd[#crowd + 1] = { col = other.col, row = other.row }
	end
	local path = map.path(self.col, self.row, mole.col, mole.row, { avoid = crowd })
	if not path or #path > steps_to(self, mole) + 6 then
		path = map.path(self.col, self.row, mole.col, mole.row)
	end
	if path and not actor.at(path[1]) then
		actor.move(self, path[1])
	end
end

local function hunt(self: Entity, mole: Entity)
	if steps_to(self, mole) > self.range or not sight.sees(self) then
		for _ = 1, self.pace do
			approach(self, mole)
		end
	elseif self.winds_up then
		self.mark = { col = mole.col, row = mole.row }
		actor.face(self, mole)
		self:go("aim")
	else
		actor.strike(self, mole)
	end
end

local function smash(self: Entity)
	local x, y = map.center(self.mark.col, self.mark.row)
	world.particles(x, y, { count = 20, radius = 4, life = 0.25, colors = { "#ffd860", "#d83c48" }, glow = true })
	local victim = actor.at(self.mark)
	if victim then
		actor.strike(self, victim)
	end
end

local function suffer(self: Entity)
	audio.play("hit.wav")
	if self.hp == 0 then
		self:despawn()
	elseif self.state == "asleep" then
		self:go("hunt")
	end
end

local function draw_health(self: Entity)
	if self.hp < self.most_hp then
		draw.rect(self.x - 5, self.y - 8, 10, 1, "#1a1420")
		draw.rect(self.x - 5, self.y - 8, 10 * self.hp / self.most_hp, 1, "#ff5060")
	end
end

local function draw_mark(self: Entity)
	local x, y = map.center(self.mark.col, self.mark.row)
	draw.line(self.x, self.y, x, y, "#ff405080")
	draw.rect(x - 7, y - 7, 14, 14, if world.tick() % 30 < 20 then "#ff4050" else "#ffd860", "line")
	draw_health(self)
end

local function thinking(text: string): ViewDefinition
	return {
		draw = function(self: Entity)
			draw.text(text, self.x + 4, self.y - 14 + world.tick() // 30 % 2, "#c8d0e0")
			draw_health(self)
		end,
	}
end

entity("monster", {
	extends = "actor",
	model = { pace = 1, range = 1, winds_up = false, mark = none },
	view = { draw = draw_health },
	on = { { message = "hurt", run = suffer }, { message = "dazzled", go = "dazed" } },
	initial = "asleep",
	states = {
		asleep = { view = thinking("z"), on = { { message = "turn", when = notices, go = "hunt" } } },
		awake = {
			initial = "hunt",
			states = {
				hunt = { on = { { message = "turn", run = hunt } } },
				aim = { view = { draw = draw_mark }, on = { { message = "turn", run = smash, go = "dazed" } } },
				dazed = { view = thinking("?"), on = { { message = "turn", go = "hunt" } } },
			},
		},
	},
})

local function monster(name: string, model: { [string]: any })
	model.most_hp = model.hp
	entity(name, { extends = "monster", model = model, view = actor.view(`{name}.png`) })
end

monster("rat", { hp = 2 })
monster("bat", { hp = 1, pace = 2 })
monster("eye", { hp = 3, power = 2, range = 5, winds_up = true })
monster("troll", { hp = 7, power = 4, winds_up = true })
