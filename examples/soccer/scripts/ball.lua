-- A kick sends the ball up the scent of a goal. It knows nothing of who is standing where.

local RANGE = 56 -- pixels
local FAN = 1.4 -- radians to each side: nobody kicks backwards
local WOBBLE = 0.4 -- radians

local function to_center_spot(self: Entity)
	self.x, self.y, self.vx, self.vy = 192, 112, 0, 0
	self.owner = nil
end

-- The way to the spot, within a kick's range, where a scent is strongest.
local function uphill(self: Entity, scent: string): number
	local ahead = if scent == "east" then 0 else math.pi
	local best, best_angle = 0, ahead
	for angle = ahead - FAN, ahead + FAN, 0.1 do
		for distance = 16, RANGE, 8 do
			local level = world.smell(scent, self.x + math.cos(angle) * distance, self.y + math.sin(angle) * distance)
			if level > best then
				best, best_angle = level, angle
			end
		end
	end
	return best_angle
end

local function fly(self: Entity, goal: string)
	local angle = uphill(self, goal) + (math.random() - 0.5) * WOBBLE
	local speed = math.random(150, 210)
	self.vx, self.vy = math.cos(angle) * speed, math.sin(angle) * speed
	audio.play("kick.wav", { pitch = speed / 180, pan = self.x / 192 - 1 })
end

entity("ball", {
	size = { 4, 4 },
	-- `owner` is whoever touched it last, at `from_x, from_y`.
	model = { drag = 2, owner = none, from_x = 0, from_y = 0 },
	emits = { ball = 1000 },
	view = {
		sprite = "ball.png",
		frame = { 8, 10 },
		y_sort = true,
		animations = { still = { 0 }, spin = { 0, 1, 2, 3, fps = 16 } },
	},
	init = to_center_spot,
	initial = "loose",
	on = {
		{ message = "kick", run = fly, go = "flying" },
		{ message = "reset", run = to_center_spot, go = "loose" },
	},
	states = {
		-- For a moment it is over everyone's heads.
		flying = { view = { animation = "spin" }, on = { { after = 0.15, go = "rolling" } } },
		rolling = { tags = { "free" }, on = { { after = 1, go = "loose" } } },
		loose = { tags = { "free" }, view = { animation = "still" } },
		held = { view = { animation = "still" }, steer = { speed = 0 } },
	},
})

collide("ball", "boards", { response = "bounce" })

collide("ball", "east_net", function()
	game:send("goal", "red")
end)

collide("ball", "west_net", function()
	game:send("goal", "blue")
end)
