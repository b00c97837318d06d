-- A capsule that swings when its angle changes. The ball takes the speed of the point that hits it.

local function is_held(self: Entity): boolean
	return input.down(self.key)
end

local function is_let_go(self: Entity): boolean
	return not is_held(self)
end

local function swing_up(self: Entity)
	self:tween({ angle = self.raised }, 0.05, { ease = "linear" })
	audio.play("flip.wav")
end

local function swing_down(self: Entity)
	self:tween({ angle = self.lowered }, 0.1, { ease = "linear" })
end

entity("flipper", {
	extends = "rail",
	radius = 3,
	model = { length = 25, key = "left", lowered = 0, raised = 0 },
	view = { color = "#ff6888" },
	init = function(self: Entity)
		self.angle = self.lowered
	end,
	initial = "down",
	states = {
		down = { enter = swing_down, on = { { when = is_held, go = "up" } } },
		up = { view = { color = "#ffb0b0" }, enter = swing_up, on = { { when = is_let_go, go = "down" } } },
	},
})

collide("ball", "flipper", { response = "bounce", restitution = 0.2 })
