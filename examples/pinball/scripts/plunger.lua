-- Holding the key draws it down, and letting go throws it up. Only the bounce launches the ball.

local REST = 246

local function draw_back(self: Entity)
	self:tween({ y = REST + 16 }, 0.8)
end

-- The further back it is, the faster it goes.
local function fire(self: Entity)
	self:tween({ y = REST - 13 }, 0.05, { ease = "linear" })
	audio.play("launch.wav")
	wait(0.2)
	self:tween({ y = REST }, 0.2)
	self:go("ready")
end

local function spring(self: Entity)
	for coil = 1, 7 do
		draw.rect(self.x - 3, self.y + (272 - self.y) * coil / 7, 6, 1, "#98a4c8")
	end
end

entity("plunger", {
	size = { 10, 4 },
	model = { y = REST },
	view = { color = "#ff6888", draw = spring, layer = 2 },
	initial = "ready",
	states = {
		ready = { on = { { pressed = "a", go = "pulled" } } },
		pulled = { enter = draw_back, on = { { released = "a", go = "fired" } } },
		fired = { script = fire },
	},
})

collide("ball", "plunger", { response = "bounce", restitution = 0.2 })
