-- A slow, glowing shot. Roll through it, or cut it down.

local function burst(self: Entity)
	world.particles(self.x, self.y - 4, { count = 6, colors = { "#fff", "#f7c" }, glow = true })
	self:despawn()
end

entity("spore", {
	tags = { "harmful", "target" },
	radius = 2.5,
	lifetime = 5,
	model = { angle = 0, speed = 68 },
	view = {
		sprite = "art/spore.png",
		frame = { 12, 12 },
		origin = { 6, 10 },
		layer = 1,
		animations = { pulse = { 0, 1 } },
		light = { radius = 26, color = "#f9d" },
	},
	init = function(self: Entity)
		self.vx, self.vy = self.speed * math.cos(self.angle), self.speed * math.sin(self.angle)
		audio.play("sounds/spit.wav")
	end,
	on = { { message = "hit", run = burst } },
})

collide("spore", "wall", burst)
