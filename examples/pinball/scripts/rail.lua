-- A straight piece of wall: a capsule whose length and angle are fields.

local function shine(self: Entity)
	local x, y = self.x + self.length * math.cos(self.angle), self.y + self.length * math.sin(self.angle)
	draw.line(self.x - 0.5, self.y - 0.5, x - 0.5, y - 0.5, "#ffffff70")
end

entity("rail", {
	radius = 2,
	length = "length",
	angle = "angle",
	model = { length = 0, angle = 0 },
	view = { color = "#5878e8", draw = shine, layer = 2 },
})

-- It lets the ball out of the plunger's lane, and not back in.
entity("gate", { extends = "rail", radius = 1, view = { color = "#ffd050" } })

collide("ball", "rail", { response = "bounce", restitution = 0.5 })
collide("ball", "gate", { response = "one_way" })
