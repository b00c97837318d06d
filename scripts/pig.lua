-- The player. The ghosts are never told where the pig is: these two scents are all they have.

scent("pig") -- spreads along the paths, and fades with distance
scent("tracks", { model = "trail", decay = 1 }) -- stays where the pig trod, and fades with time

local function remember_start(self: Entity)
	self.start_x, self.start_y = self.x, self.y
end

local function return_to_start(self: Entity)
	self.x, self.y, self.vx, self.vy = self.start_x, self.start_y, 0, 0
end

local function idle_or_walk(self: Entity)
	self:go(if self.vx == 0 and self.vy == 0 then "idle" else "walk")
end

local function lose_life()
	game:send("life_lost")
end

entity("pig", {
	size = { 6, 6 }, -- smaller than the picture, so that a near miss is a miss
	move = "grid",
	model = { speed = 62, start_x = 0, start_y = 0 },
	emits = { pig = 1000, tracks = 300 },
	view = {
		sprite = "pig.png",
		frame = { 16, 16 },
		layer = 2,
		face = "flip",
		animations = {
			idle = { 0, 1, 0, 1, 0, 0, 0, 2, fps = 6 },
			walk = { 3, 4, 5, 6, fps = 12 },
			hurt = { 7, 8, 7, 8, 8, 9, 10, 10, 11, 12, 13, 14, 15, 15, 15, fps = 10, loop = false },
		},
	},
	init = remember_start,
	initial = "idle",
	on = { { message = "reset", run = return_to_start, go = "idle" } },
	states = {
		idle = {
			view = { animation = "idle" },
			steer = { input = true, speed = "speed" },
			update = idle_or_walk,
		},
		walk = {
			view = { animation = "walk" },
			steer = { input = true, speed = "speed" },
			update = idle_or_walk,
		},
		hurt = {
			view = { animation = "hurt" },
			steer = { speed = 0 },
			on = { { animation_end = true, run = lose_life } },
		},
	},
})
