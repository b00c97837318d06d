-- A flame that circles the cat, and burns every rat that it touches.

local function orbit(self: Entity, dt: number)
	self.angle += 3.5 * dt
	self.x = game.cat.x + math.cos(self.angle) * 30
	self.y = game.cat.y + math.sin(self.angle) * 30
end

local function snuff(self: Entity)
	self:despawn()
end

entity("wisp", {
	size = { 10, 10 },
	move = "through",
	model = { angle = 0 },
	view = {
		sprite = "wisp.png",
		frame = { 20, 20 },
		layer = 3,
		animations = { burn = { 0, 1 } },
		animation = "burn",
	},
	update = orbit,
	on = { { message = "snuff", run = snuff } },
})

collide("wisp", "rat", function(_: Entity, rat: Entity)
	rat:send("hit")
end)
