-- What the mole and the monsters share. The rules go by `col` and `row`, and steering brings the picture along.

local actor = {}

function actor.at(cell: Cell): Entity?
	for _, other in world.all("actor") do
		if other.col == cell.col and other.row == cell.row then
			return other
		end
	end
	return nil
end

function actor.face(self: Entity, cell: Cell | Entity)
	if cell.col ~= self.col then
		self.view.flip_x = cell.col < self.col
	end
end

function actor.move(self: Entity, cell: Cell)
	actor.face(self, cell)
	local x, y = map.center(cell.col, cell.row)
	self.col, self.row, self.goal = cell.col, cell.row, { x = x, y = y }
end

-- The lunge is a jump towards the victim, from which steering brings it back.
function actor.strike(self: Entity, victim: Entity)
	actor.face(self, victim)
	self.x += 5 * math.sign(victim.col - self.col)
	self.y += 5 * math.sign(victim.row - self.row)
	victim:send("hurt", self.power)
end

local function settle(self: Entity)
	actor.move(self, { col = self.col, row = self.row })
	self.x, self.y = self.goal.x, self.goal.y
end

local function bleed(self: Entity, damage: number)
	self.hp = math.max(self.hp - damage, 0)
	self.view.scale = 1.4
	self:tween({ view = { scale = 1 } }, 0.2)
	world.particles(self.x, self.y, { count = 5 * damage, life = 0.3, colors = { "#fff", "#d83c48" }, glow = true })
end

entity("actor", {
	tags = { "thing" },
	model = { col = 0, row = 0, goal = none, hp = 1, most_hp = 1, power = 1 },
	steer = { to = "goal", speed = 130 },
	init = settle,
	on = { { message = "hurt", run = bleed } },
})

function actor.view(sprite: string): ViewDefinition
	local animations = { idle = { 0, 1, fps = 3 } }
	return { sprite = sprite, frame = { 12, 12 }, animations = animations, outline = "#1a1420", layer = 2 }
end

return actor
