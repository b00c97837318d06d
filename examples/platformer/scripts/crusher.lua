-- A stone that dozes in the roof, and slams down. It is safe to touch, but not to be caught under.

local GRIT: Particles = { count = 14, radius = 14, angle = { -math.pi, 0 }, colors = { "#e0e0f0" }, gravity = 200 }

local function pound(self: Entity)
	local top = self.y
	wait(self.delay)
	while true do
		self.view.frame = 0
		wait(1)
		self.view.frame = 1
		wait(0.4)
		self:tween({ y = top + self.drop }, 0.2, { ease = "in_quad" })
		wait(0.2)
		world.particles(self.x, self.y + 16, GRIT)
		if math.abs(game.fox.x - self.x) < 160 then
			camera.shake(2, 0.15)
			audio.play("stomp.wav", { pitch = 0.5 })
		end
		wait(0.3)
		self:tween({ y = top }, 0.6, { ease = "linear" })
		wait(0.6)
	end
end

entity("crusher", {
	size = { 32, 32 },
	move = "through",
	model = { drop = 40, delay = 0 },
	view = { sprite = "crusher.png", frame = { 32, 32 }, layer = 1 },
	states = { pounding = { script = pound } },
})

collide("fox:well", "crusher", {
	response = "block",
	crush = function(fox: Entity)
		fox:send("hurt")
	end,
})
