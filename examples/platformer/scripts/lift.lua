-- A platform that shuttles between where it is placed and the point that its `to` property names.

local function set_off(self: Entity)
	self.vx = (self.to.x - self.x) / self.seconds
	self.vy = (self.to.y - self.y) / self.seconds
end

local function turn_back(self: Entity)
	self.vx, self.vy = -self.vx, -self.vy
end

entity("lift", {
	size = { 48, 8 },
	move = "through",
	model = { to = none, seconds = 3 },
	view = { sprite = "lift.png", layer = 1 },
	init = set_off,
	on = { { every = "seconds", run = turn_back } },
})

-- Whatever stops the fox from below also carries it.
collide("fox", "lift", { response = "one_way" })
