-- Flames, which cast shadows, and the braziers that hold them.

local effects = require("../effects")

local SPARK: Particles = {
	count = 1,
	radius = 4,
	speed = 10,
	gravity = -45,
	life = { 0.6, 1.4 },
	colors = { "#fe8", "#f93", "#a32" },
	glow = true,
}

local function flicker(self: Entity)
	self.view.light = { radius = self.reach + math.random(-4, 4) }
	-- A flame burns on through a pause, but its sparks would pile up.
	if game.state ~= "talk" and game.state ~= "paused" then
		world.particles(self.x, self.y - self.height, SPARK)
	end
end

local function draw_halo(self: Entity)
	effects.halo(self.x, self.y - self.height, "#f83a", self.reach / 160)
end

entity("flame", {
	pausable = false,
	model = { reach = 104, height = 15 },
	view = {
		sprite = "art/flame.png",
		frame = { 12, 20 },
		origin = { 6, 27 },
		y_sort = true,
		animations = { burn = { 0, 1, 2, 3, 4, 5, fps = 11 } },
		light = { color = "#ffa038", shadows = true },
		draw = draw_halo,
	},
	on = { { every = 0.09, run = flicker } },
})

-- The Ember itself.
entity("blaze", {
	extends = "flame",
	model = { reach = 170, height = 38 },
	view = { sprite = "art/blaze.png", frame = { 24, 38 }, origin = { 12, 63 }, light = { shadows = false } },
})

local function kindle(self: Entity)
	self.flame = spawn("fire", { x = self.x, y = self.y + 1 })
end

local function put_out(self: Entity)
	self.flame:despawn()
	self.flame = nil
	effects.smoke(self.x, self.y - 12, 5)
end

local function strike(self: Entity)
	self:go("lit")
	effects.sparks(self.x, self.y - 12, 30)
	audio.play("sounds/ignite.ogg")
	world.send("*", "kindled", self)
end

-- A brazier's flame is stored with it, and comes back in its field.
entity("fire", { extends = "flame", tags = { "resident" } })

entity("brazier", {
	extends = "scenery",
	tags = { "resident" },
	model = { flame = none, starts_lit = false },
	view = { index = 13, light = { radius = 26, color = "#f84a" } },
	init = function(self: Entity)
		self:go(if self.starts_lit then "lit" else "cold")
	end,
	initial = "cold",
	states = {
		cold = { tags = { "target" }, on = { { message = "hit", run = strike } } },
		lit = { enter = kindle, on = { { message = "gust", run = put_out, go = "cold" } } },
	},
})
