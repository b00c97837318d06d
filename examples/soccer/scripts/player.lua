-- All that a footballer knows: run at the ball if it smells close, and kick it on touching it.

local function init(self: Entity)
	self.post = spawn("post", { x = self.x, y = self.y, home_x = self.x, home_y = self.y, roam = self.roam })
	self.speed += math.random(-5, 5)
	self:send("tune")
end

local function copy_masks(self: Entity)
	self.attack, self.defence, self.shade = game.attack, game.defence, game.shade
end

local function line_up(self: Entity)
	self.x, self.y = self.post.home_x, self.post.home_y
end

local function stop_ball()
	game.ball:go("held")
end

local function shoot(self: Entity)
	game.ball:send("kick", self.goal)
end

local function is_my_team(self: Entity, team: string): boolean
	return team == self.team
end

entity("player", {
	size = { 8, 8 },
	model = {
		team = "",
		goal = "", -- the scent that it kicks towards
		speed = 42,
		nose = 60, -- how strong the ball must smell to be worth chasing
		roam = 0.3, -- how far its post follows the play
		post = none,
		-- The masks, which the keys change in play.
		attack = 1,
		defence = 1,
		shade = 1,
	},
	-- Whoever is behind a player smells less of the ball, and stays out of the scrum.
	masks = { ball = "shade" },
	view = {
		frame = { 12, 18 },
		origin = { 6, 13 },
		y_sort = true,
		face = "flip",
		animations = {
			jog = { 0, 2, fps = 5 },
			run = { 1, 2, 3, 2, fps = 12 },
			aim = { 4 },
			kick = { 5, 5, 0, loop = false },
			cheer = { 6, 7, fps = 6 },
		},
	},
	init = init,
	initial = "cover",
	on = {
		{ message = "tune", run = copy_masks },
		{ message = "trap", run = stop_ball, go = "aim" },
		{ message = "reset", run = line_up, go = "cover" },
		{ message = "goal", when = is_my_team, go = "cheer" },
	},
	states = {
		cover = {
			tags = { "ready" },
			view = { animation = "jog" },
			steer = { seek = "post", speed = "speed" },
			on = { { smell = "ball", above = "nose", go = "chase" } },
		},
		chase = {
			tags = { "ready" },
			view = { animation = "run" },
			steer = { follow = "ball", speed = "speed" },
			on = { { after = 0.4, go = "cover" } },
		},
		-- The kicker stops masking the goals, or the ball would find its own boot the best place to be.
		aim = {
			view = { animation = "aim" },
			steer = { speed = 0 },
			masks = { west = 1, east = 1 },
			on = { { after = 0.2, run = shoot, go = "kick" } },
		},
		kick = {
			view = { animation = "kick" },
			masks = { west = 1, east = 1 },
			on = { { after = 0.5, go = "cover" } },
		},
		cheer = { view = { animation = "cheer" }, steer = { wander = true, speed = 30 } },
	},
})

collide("ready", "free", function(player: Entity)
	game:send("touch", player)
	player:send("trap")
end)

collide("player", "player", { response = "separate" })
