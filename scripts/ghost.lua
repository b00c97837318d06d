-- What all four ghosts share. Each file in ghosts/ adds a picture, and a reason to start chasing.
-- Try changing `speed` below, and saving, while you play.

local function init(self: Entity)
	self.start_x, self.start_y = self.x, self.y
	-- Each level is harder than the last, up to the eighth.
	local difficulty = math.min(game.level - 1, 7)
	self.speed += 2.5 * difficulty
	self.stamina += 0.5 * difficulty
	self.fright -= 0.6 * difficulty
end

local function return_to_start(self: Entity)
	self.x, self.y = self.start_x, self.start_y
end

local function can_be_scared(self: Entity): boolean
	return not self:is("fearless")
end

entity("ghost", {
	size = { 8, 8 },
	move = "grid",
	model = {
		speed = 44, -- pixels a second
		nap = 1, -- seconds in the pen
		stamina = 7, -- seconds until it gives up a chase
		fright = 5, -- seconds that a glowcap scares it
		start_x = 0,
		start_y = 0,
	},
	view = {
		frame = { 16, 20 },
		origin = { 8, 12 },
		layer = 3,
		face = "flip",
		animations = {
			float = { 0, 1, fps = 4 },
			chase = { 2, 3, fps = 8 },
			scared = { 4, 5, fps = 8 },
			recover = { 6, 7, 4, 5, fps = 10 },
			eaten = { 8, 9, fps = 8 },
		},
	},
	init = init,
	initial = "rest",
	on = {
		{ message = "scare", when = can_be_scared, go = "scared", restart = true },
		{ message = "vanish", go = "gone" },
		{ message = "reset", run = return_to_start, go = "rest" },
	},
	states = {
		rest = {
			tags = { "fearless" },
			view = { animation = "float", visible = true },
			steer = { speed = 0 },
			on = { { after = "nap", go = "leave" } },
		},
		leave = {
			tags = { "fearless" },
			steer = { follow = "outside", speed = 30 },
			on = { { smell = "outside", above = 99.5, go = "roam" } },
		},
		roam = {
			view = { animation = "float" },
			steer = { wander = true, speed = "speed", reverse = false },
		},
		chase = {
			view = { animation = "chase" },
			steer = { follow = "pig", speed = "speed", reverse = false },
			-- No scent gets past a chaser, so the next ghost smells the pig by another way round.
			masks = { pig = 0 },
			on = { { after = "stamina", go = "roam" } },
		},
		scared = {
			view = { animation = "scared" },
			steer = { flee = "pig", speed = 30 },
			on = { { after = "fright", go = "recover" } },
		},
		recover = {
			view = { animation = "recover" },
			steer = { flee = "pig", speed = 30 },
			on = { { after = 2, go = "roam" } },
		},
		eaten = {
			tags = { "fearless" },
			view = { animation = "eaten" },
			steer = { follow = "home", speed = 110 },
			on = { { smell = "home", above = 99.5, go = "rest" } },
		},
		gone = { tags = { "fearless" }, view = { visible = false }, steer = { speed = 0 } },
	},
})

local function catch(pig: Entity)
	pig:go("hurt")
	audio.play("sounds/squeal.ogg")
	game:send("caught")
end

local function eat(_: Entity, ghost: Entity)
	ghost:go("eaten")
	game:send("bonus", game.bounty, ghost)
	game.bounty *= 2
	camera.shake(1, 0.15)
	world.particles(ghost.x, ghost.y, { count = 24, size = { 3, 1 }, colors = { "#ffffff", "#7f93ff", "#4456d9" } })
	audio.play("sounds/gulp.wav")
end

-- A rule that names a state overrides one that doesn't.
collide("pig", "ghost", catch)
collide("pig", "ghost:scared", eat)
collide("pig", "ghost:recover", eat)
collide("pig", "ghost:eaten", { response = "pass" })
collide("pig", "ghost:gone", { response = "pass" })

collide("ghost:leave", "gate", { response = "pass" })
collide("ghost:eaten", "gate", { response = "pass" })
