-- One rat. They all climb the same scent, so finding the way costs the same for ten as for ten thousand.

local FUR: Particles = { count = 3, colors = { "#fff4dc", "#e8909c", "#5e4a4c" }, size = { 2, 1 } }

local function init(self: Entity)
	self.speed = math.random(18, 30) + game.fury
	self.view.flip_x = math.random() < 0.5
end

local function die(self: Entity)
	world.particles(self.x, self.y, FUR)
	local luck = math.random(1200)
	if luck <= 130 then
		spawn(if luck == 1 then "heart" else "gem", { x = self.x, y = self.y })
	end
	self:despawn()
	game:send("rat_died")
end

entity("rat", {
	size = { 6, 6 },
	model = { speed = 0, nap = 0 },
	view = {
		sprite = "rat.png",
		frame = { 11, 7 },
		layer = 1,
		face = "flip",
		animations = { run = { 0, 1, fps = 10 }, sleep = { 2, 3, fps = 2 } },
	},
	init = init,
	initial = "sleep",
	on = { { message = "hit", run = die } },
	states = {
		sleep = {
			view = { animation = "sleep" },
			on = {
				{ after = { 0, "nap" }, go = "chase" },
				{ smell = "cat", above = 995, go = "chase" }, -- within five tiles
			},
		},
		chase = {
			view = { animation = "run" },
			steer = { follow = "cat", speed = "speed" },
		},
	},
})

collide("rat", "rat", { response = "separate" })
