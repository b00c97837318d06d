-- The referee: keeps the clock, and counts goals and passes.

local pitch = require("pitch")
local screens = require("screens")

local SHORTEST_PASS = 24 -- pixels

local function new_match(self: Entity)
	self.clock, self.goals, self.passes = 90, { red = 0, blue = 0 }, { red = 0, blue = 0 }
	map.load(pitch)
end

local function dress_pitch(self: Entity)
	spawn("stadium")
	self.ball = spawn("ball")
end

-- A rule by which a key turns one of the masks up or down.
local function dial(key: string, mask: string, step: number): Rule
	input.bind(key, { key })
	local function turn(self: Entity)
		self[mask] = math.clamp(math.round((self[mask] + step) * 100) / 100, 0, 2)
		world.send("player", "tune")
	end
	return { pressed = key, run = turn }
end

-- A pass is complete when the next to touch the ball is a team-mate. A tap in a scrum doesn't count.
local function count_pass(self: Entity, player: Entity)
	local ball, last = self.ball, self.ball.owner
	local length = math.sqrt((ball.x - ball.from_x) ^ 2 + (ball.y - ball.from_y) ^ 2)
	if last and last ~= player and last.team == player.team and length >= SHORTEST_PASS then
		self.passes[player.team] += 1
	end
	ball.owner, ball.from_x, ball.from_y = player, ball.x, ball.y
end

local function score(self: Entity, team: string)
	self.goals[team] += 1
	self.ball:go("held")
	world.send("player", "goal", team)
	camera.shake(2, 0.4)
	audio.play("goal.wav")
end

local function count_down(self: Entity)
	self.clock -= 1
end

local function line_up()
	world.send("*", "reset")
end

local function whistle()
	audio.play("whistle.wav")
end

local function report(self: Entity)
	whistle()
	print(`Full time: {self.goals.red}-{self.goals.blue}, {self.passes.red + self.passes.blue} passes`)
end

entity("game", {
	model = {
		attack = tonumber(args.attack or "") or 1.08,
		defence = 0.8,
		shade = 0.2,
		clock = 0,
		goals = none,
		passes = none,
		ball = none,
	},
	init = new_match,
	initial = "kickoff",
	on = {
		{ message = "map_loaded", run = dress_pitch },
		dial("1", "attack", -0.02),
		dial("2", "attack", 0.02),
		dial("3", "defence", -0.05),
		dial("4", "defence", 0.05),
		dial("5", "shade", -0.1),
		dial("6", "shade", 0.1),
	},
	states = {
		kickoff = {
			pause = true,
			view = { draw = screens.kickoff },
			on = { { after = 1.5, run = whistle, go = "play" } },
		},
		play = {
			view = { draw = screens.hud },
			on = {
				{ message = "touch", run = count_pass },
				{ message = "goal", run = score, go = "goal" },
				{ every = 1, run = count_down },
				{ field = "clock", below = 1, go = "over" },
			},
		},
		goal = {
			view = { draw = screens.goal },
			on = { { after = 2, run = line_up, go = "kickoff" } },
		},
		over = {
			pause = true,
			enter = report,
			view = { draw = screens.over },
			on = { { pressed = "start", run = new_match, go = "kickoff" } },
		},
	},
})
