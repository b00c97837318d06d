-- The ball. Its bounces are all pair rules, so it needs only a speed limit and a way to be lost.

local TOP_SPEED = 640
local TRAIL: Particles = { count = 1, speed = 0, life = 0.25, size = { 4, 1 }, colors = { "#60e0d060" }, layer = 1 }

local function roll(self: Entity)
	local speed = math.sqrt(self.vx ^ 2 + self.vy ^ 2)
	if speed > TOP_SPEED then
		self.vx *= TOP_SPEED / speed
		self.vy *= TOP_SPEED / speed
	end
	if speed > 150 then
		world.particles(self.x, self.y, TRAIL)
	end
end

local function drain(self: Entity)
	self:despawn()
	audio.play("drain.wav")
end

entity("ball", {
	radius = 4,
	mass = 1,
	model = { gravity = 360, drag = 0.1 },
	view = { sprite = "ball.png", layer = 3 },
	update = roll,
	on = { { field = "y", above = 280, run = drain } },
})

collide("ball", "ball", { response = "bounce", restitution = 0.9 })
