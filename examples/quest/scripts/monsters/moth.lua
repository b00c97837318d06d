-- The boss. Each phase is a state with its moves inside it, so one rule on the phase ends it from any of them.

local effects = require("../effects")
local monster = require("./monster")
local rooms = require("../rooms")
local words = require("../words")

local HP = 18
local HITS_PER_LANDING = 3

local function fly_to(self: Entity, x: number, y: number, seconds: number, ease: string?)
	self:tween({ x = x, y = y }, seconds, { ease = ease or "in_out_sine" })
	wait(seconds)
end

local function drift(self: Entity)
	fly_to(self, math.random(100, 250), math.random(105, 140), 0.9)
end

-- A fan of spores, centred on the hero.
local function spray(self: Entity, count: number, gap: number)
	for i = 1, count do
		spawn("spore", { x = self.x, y = self.y, angle = monster.angle_to_hero(self) + (i - (count + 1) / 2) * gap })
	end
end

local function land(self: Entity)
	self.hits = 0
	effects.smoke(self.x, self.y, 14)
	effects.shake(4, 0.3)
	audio.play("sounds/thud.ogg")
end

local function wake(self: Entity)
	game.hero:go("watching")
	camera.move(self.x, 96, 0.8)
	wait(1)
	words.say("moth", "moth.wakes")
	rooms.follow_hero()
	game.hero:go("walking")
	audio.play("sounds/screech.ogg")
	audio.music("sounds/boss.ogg", { volume = 0.6 })
	self:go("fighting")
end

local function circle(self: Entity)
	for _ = 1, 3 do
		drift(self)
		spray(self, 3, 0.45)
	end
	self:go("diving")
end

local function dive(self: Entity)
	local x, y = game.hero.x, game.hero.y
	spawn("landing_mark", { x = x, y = y })
	audio.play("sounds/screech.ogg", { pitch = 1.6, volume = 0.5 })
	fly_to(self, x, y, 0.9, "in_back")
	if world.nearest("hero", x, y, 18) then
		game.hero:send("hurt", self)
	end
	self:go("grounded")
end

local function rage(self: Entity)
	words.say("moth", "moth.rages")
	game.view.ambient = "#282048"
	self:go("gusting")
end

local function gust(self: Entity)
	fly_to(self, 176, 116, 0.7)
	audio.play("sounds/screech.ogg")
	effects.shake(3, 0.8)
	world.particles(
		self.x,
		self.y - 30,
		{ count = 120, speed = { 120, 260 }, colors = { "#fff", "#a6c" }, glow = true }
	)
	world.send("brazier", "gust")
	self:go("prowling")
end

local function prowl(self: Entity)
	while true do
		spray(self, 9, 2 * math.pi / 9)
		drift(self)
		wait(0.4)
	end
end

local function notice(self: Entity, brazier: Entity)
	self.lure = brazier
end

local function approach_flame(self: Entity)
	fly_to(self, self.lure.x + math.sign(176 - self.lure.x) * 30, self.lure.y, 0.7)
	self:go("dazzled")
end

local function yield(self: Entity)
	for _, spore in world.all("spore") do
		spore:despawn()
	end
	game.hero:go("watching")
	audio.music(nil)
	world.speed(0.3)
	for _ = 1, 6 do
		effects.sparks(self.x + math.random(-30, 30), self.y - math.random(0, 24), 30)
		audio.play("sounds/pop.wav")
		wait(0.1)
	end
	world.speed(1)
	game.progress.is_moth_invited = words.say("moth", "moth.yields", { "moth.invite", "moth.banish" }) == "moth.invite"
	game:go("ending")
end

local function take_hit(self: Entity)
	self.hp -= 1
	self.hits += 1
	effects.blow(self, 0.09)
	audio.play("sounds/hit.wav", { pitch = 0.7 })
end

-- She can be hit only on the ground, and soon takes off again.
local function on_the_ground(next_move: string): State
	return {
		tags = { "target" },
		view = { animation = "rest", layer = 0 },
		enter = land,
		on = {
			{ message = "hit", run = take_hit, push = "flinching" },
			{ field = "hits", above = HITS_PER_LANDING - 1, go = next_move },
			{ after = 2, go = next_move },
		},
	}
end

entity("moth", {
	radius = 15,
	move = "through",
	model = { hp = HP, most_hp = HP, hits = 0, lure = none, role = "asleep" },
	view = {
		sprite = "art/moth.png",
		frame = { 96, 88 },
		origin = { 48, 66 },
		layer = 1,
		y_sort = true,
		animations = { fly = { 0, 1, 2, 3, fps = 12 }, rest = { 4, 5, fps = 3 } },
		animation = "fly",
		light = { radius = 80, color = "#dbf9" },
	},
	init = function(self: Entity)
		self:go(self.role) -- in a cutscene she is only "flying"
	end,
	initial = "asleep",
	states = {
		flying = {},
		asleep = { view = { animation = "rest" }, on = { { when = monster.sees_hero(52), go = "waking" } } },
		waking = { script = wake },
		fighting = {
			initial = "proud",
			states = {
				proud = {
					on = { { field = "hp", below = HP / 2 + 1, go = "furious" } },
					initial = "circling",
					states = {
						circling = { script = circle },
						diving = { script = dive },
						grounded = on_the_ground("circling"),
					},
				},
				furious = {
					view = { palette = { ["#553a94"] = "#85253f", ["#8a6cc8"] = "#c43c48", ["#c0a4ec"] = "#ffa070" } },
					on = { { field = "hp", below = 1, go = "beaten" } },
					initial = "raging",
					states = {
						raging = { script = rage },
						gusting = { script = gust },
						prowling = { script = prowl, on = { { message = "kindled", run = notice, go = "lured" } } },
						lured = { script = approach_flame },
						dazzled = on_the_ground("gusting"),
					},
				},
				flinching = {
					view = { animation = "rest", layer = 0, fill = "#fff" },
					on = { { after = 0.18, pop = true } },
				},
			},
		},
		beaten = { view = { animation = "rest", layer = 0 }, script = yield },
	},
})

entity("landing_mark", {
	lifetime = 0.9,
	view = {
		layer = -1,
		draw = function(self: Entity)
			draw.ellipse(self.x, self.y, 18, 12, if world.tick() % 8 < 4 then "#ff78c8" else "#fff", "line", 2)
		end,
	},
})
