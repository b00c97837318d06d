-- Pip, the player. Each room spawns a new one, as the hearts and the bag are in `game.progress`.

local bag = require("./bag")
local effects = require("./effects")
local progress = require("./progress")
local rooms = require("./rooms")

local ROLL_SPEED = 165

-- The sheet has a row for each way to face. Left is right, flipped.
local animations: { [string]: Animation } = { roll = { 24, 25, 26, 27, fps = 16 }, cheer = { 28 }, faint = { 29 } }
for row, way in { "down", "up", "side" } do
	local first = 8 * (row - 1)
	animations[`stand_{way}`] = { first, first + 1, fps = 2 }
	animations[`walk_{way}`] = { first + 2, first + 3, first + 4, first + 5, fps = 10 }
	animations[`swing_{way}`] = { first + 6, first + 7, fps = 20, loop = false }
end

local function pose(self: Entity, action: string)
	local way = if self.dx ~= 0 then "side" elseif self.dy < 0 then "up" else "down"
	self.view.animation, self.view.flip_x = `{action}_{way}`, self.dx < 0
end

local function turn(self: Entity)
	local x, y = input.vector()
	if y ~= 0 and math.abs(y) > math.abs(x) then
		self.dx, self.dy = 0, math.sign(y)
	elseif x ~= 0 then
		self.dx, self.dy = math.sign(x), 0
	end
end

local function walk(self: Entity)
	turn(self)
	pose(self, if self.vx == 0 and self.vy == 0 then "stand" else "walk")
end

local function stand(self: Entity)
	pose(self, "stand")
end

local function usable(self: Entity): Entity?
	return (world.nearest("usable", self.x + 8 * self.dx, self.y + 8 * self.dy, 15))
end

local function act(self: Entity)
	local thing = usable(self)
	if thing then
		thing:send("use")
	else
		self:go("swinging")
	end
end

local function draw_prompt(self: Entity)
	local thing = usable(self)
	if thing and game.state == "play" then
		draw.sprite(
			"art/icons.png",
			thing.x - 6,
			thing.y - 31 + world.tick() // 20 % 2,
			{ frame = { 12, 12 }, index = 6 }
		)
	end
end

local function swing(self: Entity)
	turn(self)
	pose(self, "swing")
	spawn("sword", { angle = math.atan2(self.dy, self.dx) }):attach(self, 10 * self.dx, 10 * self.dy - 3)
	self:impulse(40 * self.dx, 40 * self.dy)
end

local function roll(self: Entity)
	local x, y = input.vector()
	local angle = if x == 0 and y == 0 then math.atan2(self.dy, self.dx) else math.atan2(y, x)
	self.vx, self.vy = ROLL_SPEED * math.cos(angle), ROLL_SPEED * math.sin(angle)
	effects.smoke(self.x, self.y, 2)
	audio.play("sounds/roll.wav")
end

local function can_be_hurt(self: Entity): boolean
	return self.mercy == 0
end

local function wince(self: Entity, cause: Entity)
	game.progress.hearts -= 1
	self.mercy = 1
	self:tween({ mercy = 0 }, 1.2, { ease = "linear" })
	effects.knock(self, cause, 220)
	effects.blow(self, 0.12)
	audio.play("sounds/hurt.wav")
	self:go(if game.progress.hearts > 0 then "hurt" else "fainted")
end

local function wake_at_entrance()
	audio.music(nil, { fade = 1 })
	wait(1.5)
	progress.heal(math.huge)
	rooms.remember()
	game:go("travel")
end

local function hold_up(self: Entity, icon: number)
	self.prize = icon
end

local function draw_prize(self: Entity)
	effects.halo(self.x, self.y - 22, "#fd8", 0.6)
	draw.sprite("art/icons.png", self.x - 6, self.y - 28, { frame = { 12, 12 }, index = self.prize })
end

local function shine(self: Entity)
	self.view.alpha = if self.mercy * 12 % 2 > 1 then 0.4 else 1
	if bag.count("lantern") > 0 then
		self.view.light = { radius = 128 + 3 * math.sin(world.tick() / 7), color = "#ffb860d0" }
	end
end

entity("hero", {
	tags = { "walker" },
	radius = 4.5,
	model = { dx = 0, dy = 1, mercy = 0, prize = 0 }, -- it can't be hurt until `mercy` has run out
	view = {
		sprite = "art/hero.png",
		frame = { 24, 24 },
		origin = { 12, 18 },
		y_sort = true,
		animations = animations,
		light = { radius = 44, color = "#fff6", shadows = true },
	},
	steer = { speed = 0 },
	update = shine,
	on = { { message = "found", run = hold_up, go = "cheering" } },
	initial = "exposed",
	states = {
		exposed = {
			on = { { message = "hurt", when = can_be_hurt, run = wince } },
			initial = "walking",
			states = {
				walking = {
					view = { draw = draw_prompt },
					steer = { input = true, speed = 78 },
					update = walk,
					on = { { pressed = "a", run = act }, { pressed = "b", go = "rolling" } },
				},
				swinging = {
					enter = swing,
					on = { { after = 0.2, go = "walking" }, { pressed = "b", go = "rolling" } },
				},
			},
		},
		rolling = {
			view = { animation = "roll" },
			steer = { speed = ROLL_SPEED },
			enter = roll,
			on = { { after = 0.28, go = "walking" } },
		},
		hurt = { view = { fill = "#ff6050" }, on = { { after = 0.15, go = "walking" } } },
		fainted = { view = { animation = "faint" }, script = wake_at_entrance },
		cheering = { view = { animation = "cheer", draw = draw_prize }, on = { { after = 0.1, go = "walking" } } },
		watching = { enter = stand },
	},
})

local function hurt(hero: Entity, cause: Entity)
	hero:send("hurt", cause)
end

collide("hero", "harmful", { enter = hurt, stay = hurt })
