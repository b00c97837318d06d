-- The player. You only walk: the spells cast themselves.

-- Each tile of the shortest way to the cat, round the walls, is 1 less than its 1000.
scent("cat", { model = "distance", diagonal = true })

local function init(self: Entity)
	game.cat = self
	camera.follow(self, { deadzone = { 32, 24 } })
end

local function animate(self: Entity)
	self.view.animation = if self.vx == 0 and self.vy == 0 then "stand" else "walk"
end

local function fire(self: Entity)
	local rat = world.nearest("rat:chase", self.x, self.y, 160)
	if rat then
		local aim = math.atan2(rat.y - self.y, rat.x - self.x)
		for i = 1, self.bolts do
			local angle = aim + (i - (self.bolts + 1) / 2) * 0.2
			spawn("bolt", { x = self.x, y = self.y, angle = angle, pierce = self.pierce })
		end
		audio.play("zap.wav", { pitch = 0.9 + math.random() * 0.2 })
	end
end

local function blast(self: Entity)
	spawn("nova", { x = self.x, y = self.y, reach = self.blast })
end

-- Lights the wisps afresh, so that they are evenly spaced.
local function light_wisps(self: Entity)
	world.send("wisp", "snuff")
	for i = 1, self.wisps do
		spawn("wisp", { x = self.x, y = self.y, angle = i / self.wisps * 2 * math.pi })
	end
end

local function wince(self: Entity)
	blast(self) -- room to get away
	game:send("bitten")
end

entity("cat", {
	size = { 8, 8 },
	-- Everything here has an upgrade in upgrades.lua.
	model = { speed = 62, reload = 0.4, bolts = 2, pierce = 4, wisps = 0, blast = 40, magnet = 3 },
	emits = { cat = 1000 },
	view = {
		sprite = "cat.png",
		frame = { 20, 20 },
		origin = { 10, 13 },
		layer = 2,
		face = "flip",
		animations = { stand = { 0 }, walk = { 1, 2, fps = 8 } },
	},
	steer = { input = true, speed = "speed" },
	init = init,
	update = animate,
	initial = "well",
	on = {
		{ every = "reload", run = fire },
		{ every = 4, run = blast },
		{ message = "upgraded", run = light_wisps },
	},
	states = {
		well = { view = { tint = "#ffffff" } },
		hurt = { view = { tint = "#ff6070" }, enter = wince, on = { { after = 1.5, go = "well" } } },
	},
})

collide("cat:well", "rat", function(cat: Entity)
	cat:go("hurt")
end)
