-- The player. It is `persistent`, so it takes its hearts and acorns from one level to the next.

local JUMP = 320 -- pixels a second
local COYOTE_TIME = 0.1 -- seconds after running off a ledge in which a jump still works
local EARLY_TICKS = 6 -- a jump pressed this long before landing still works
local DUST: Particles = { count = 5, angle = { math.pi, 2 * math.pi }, speed = { 10, 30 }, colors = { "#fff6e0" } }

local function stand_or_run(self: Entity)
	self.view.animation = if self.vx == 0 then "stand" else "run"
end

local function is_in_the_air(self: Entity): boolean
	return not self.on_ground
end

local function has_landed(self: Entity): boolean
	return self.on_ground and self.vy >= 0
end

local function jump(self: Entity)
	self.vy = -JUMP
	audio.play("jump.wav")
end

local function cut_jump_short(self: Entity)
	self.vy /= 2
end

local function remember_press(self: Entity)
	self.jump_until = world.tick() + EARLY_TICKS
end

local function land(self: Entity)
	world.particles(self.x, self.y + 7, DUST)
	self:go(if world.tick() <= self.jump_until then "jump" else "ground")
end

local function bounce(self: Entity, speed: number)
	self.vy = -speed
end

local function is_unhurt(self: Entity): boolean
	return self.state ~= "hurt"
end

local function wince(self: Entity)
	self.hearts -= 1
	self.vx, self.vy = 0, -200
	camera.shake(3, 0.25)
	audio.play("hurt.wav")
end

local function return_to_flag(self: Entity)
	self.x, self.y, self.vx, self.vy = self.flag.x, self.flag.y, 0, 0
end

-- Something that has gravity is steered only sideways.
local RUN: Steer = { input = true, speed = "speed" }

entity("fox", {
	persistent = true,
	size = { 10, 14 },
	model = { gravity = 900, speed = 100, hearts = 3, acorns = 0, flag = none, jump_until = 0 },
	view = {
		sprite = "fox.png",
		frame = { 18, 18 },
		origin = { 9, 10 },
		layer = 2,
		face = "flip",
		animations = {
			stand = { 0, 1, fps = 2 },
			run = { 2, 3, 4, 5, fps = 12 },
			rise = { 6 },
			fall = { 7 },
			hurt = { 8 },
		},
	},
	initial = "fall",
	on = {
		{ message = "bounce", when = is_unhurt, run = bounce, go = "fall" },
		{ message = "hurt", go = "hurt" },
		{ message = "return", run = return_to_flag, go = "fall" },
		{ field = "y", above = 240, go = "hurt" }, -- under the water
	},
	states = {
		ground = {
			steer = RUN,
			update = stand_or_run,
			on = { { pressed = "a", go = "jump" }, { when = is_in_the_air, go = "coyote" } },
		},
		coyote = {
			steer = RUN,
			on = {
				{ pressed = "a", go = "jump" },
				{ when = has_landed, go = "ground" },
				{ after = COYOTE_TIME, go = "fall" },
			},
		},
		jump = {
			view = { animation = "rise" },
			steer = RUN,
			enter = jump,
			on = { { released = "a", run = cut_jump_short, go = "fall" }, { field = "vy", above = -1, go = "fall" } },
		},
		fall = {
			view = { animation = "fall" },
			steer = RUN,
			on = { { pressed = "a", run = remember_press }, { when = has_landed, run = land } },
		},
		hurt = {
			view = { animation = "hurt" },
			enter = wince,
			on = { { after = 0.7, run = return_to_flag, go = "fall" } },
		},
	},
})

collide("fox", "plank", { response = "one_way" })
