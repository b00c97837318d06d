-- The player. It is `persistent`, so it takes its hearts and acorns from one level to the next.

local JUMP = 320 -- pixels a second, as are the next two
local KICK = 110 -- away from a wall
local SLIDE = 30 -- down a wall
local COYOTE_TIME = 0.1 -- seconds after running off a ledge in which a jump still works
local EARLY_TICKS = 6 -- a jump pressed this long before landing still works
local DUST: Particles = { count = 5, angle = { math.pi, 2 * math.pi }, speed = { 10, 30 }, colors = { "#fff6e0" } }

local function held_side(): number
	return (if input.down("right") then 1 else 0) - (if input.down("left") then 1 else 0)
end

local function stand_or_run(self: Entity)
	self.view.animation = if self.vx == 0 then "stand" else "run"
end

local function crouch_or_crawl(self: Entity)
	self.view.animation = if self.vx == 0 then "crouch" else "crawl"
end

local function wants_to_duck(): boolean
	return input.down("down")
end

local function can_stand_up(self: Entity): boolean
	return not wants_to_duck() and not self:blocked(0, -8)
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
	self.last_wall = 0
	world.particles(self.x, self.y + 7, DUST)
	self:go(if world.tick() <= self.jump_until then "jump" else "ground")
end

-- It can't take the same side twice running, so it needs two walls to climb.
local function can_cling(self: Entity): boolean
	local side = held_side()
	return self.vy > 0 and side ~= 0 and side ~= self.last_wall and self:blocked(side, 0)
end

local function slide(self: Entity)
	self.vy = SLIDE
end

local function has_let_go(self: Entity): boolean
	return not self:blocked(-1, 0) and not self:blocked(1, 0)
end

local function kick_off(self: Entity)
	self.last_wall = if self:blocked(1, 0) then 1 else -1
	self.vx = -self.last_wall * KICK
	world.particles(self.x + self.last_wall * 5, self.y, DUST)
	jump(self)
end

local function bounce(self: Entity, speed: number)
	self.vy = -speed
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

local GROUND: State = {
	on = { { when = is_in_the_air, go = "coyote" } },
	initial = "upright",
	states = {
		upright = {
			update = stand_or_run,
			on = { { pressed = "a", go = "jump" }, { when = wants_to_duck, go = "duck" } },
		},
		duck = {
			size = { 10, 6 },
			view = { origin = { 9, 14 } },
			steer = { input = true, speed = 45 },
			update = crouch_or_crawl,
			on = { { when = can_stand_up, go = "upright" } },
		},
	},
}

local AIR: State = {
	on = { { when = has_landed, run = land } },
	initial = "fall",
	states = {
		coyote = { on = { { pressed = "a", go = "jump" }, { after = COYOTE_TIME, go = "fall" } } },
		jump = {
			view = { animation = "rise" },
			enter = jump,
			on = { { released = "a", run = cut_jump_short, go = "fall" }, { field = "vy", above = -1, go = "fall" } },
		},
		fall = {
			view = { animation = "fall" },
			on = { { pressed = "a", run = remember_press }, { when = can_cling, go = "cling" } },
		},
		cling = {
			view = { animation = "cling" },
			update = slide,
			on = { { pressed = "a", go = "kick" }, { when = has_let_go, go = "fall" } },
		},
		kick = {
			view = { animation = "rise" },
			steer = { speed = KICK }, -- the keys can't turn it back at once
			enter = kick_off,
			on = { { after = 0.15, go = "fall" } },
		},
	},
}

entity("fox", {
	persistent = true,
	size = { 10, 14 },
	model = { gravity = 900, speed = 100, hearts = 3, acorns = 0, flag = none, jump_until = 0, last_wall = 0 },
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
			crouch = { 9 },
			crawl = { 9, 10, fps = 8 },
			cling = { 11 },
		},
	},
	on = { { message = "return", run = return_to_flag, go = "fall" } },
	initial = "well",
	states = {
		-- What a state sets holds in all the states inside it.
		well = {
			steer = { input = true, speed = "speed" }, -- only sideways, as it has gravity
			on = {
				{ message = "bounce", run = bounce, go = "fall" },
				{ message = "hurt", go = "hurt" },
				{ field = "y", above = 240, go = "hurt" }, -- under the water
			},
			initial = "air",
			states = { ground = GROUND, air = AIR },
		},
		hurt = {
			view = { animation = "hurt" },
			enter = wince,
			on = { { after = 0.7, run = return_to_flag, go = "fall" } },
		},
	},
})

collide("fox", "plank", { response = "one_way" })
