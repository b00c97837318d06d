-- The red player under the arrow. Press a direction to take over, and let go to hand back.
-- Find some space, and the ball will come to you. Run into it to dribble, or hold Z to kick.

local function is_steered(): boolean
	local dx, dy = input.vector()
	return dx ~= 0 or dy ~= 0
end

local function is_let_go(): boolean
	return not is_steered()
end

local function arrow(self: Entity)
	for row = 0, 2 do
		draw.rect(self.x - 3 + row, self.y - 16 + row, 6 - 2 * row, 1, "#ffe066")
	end
end

local TAKE_OVER: Rule = { when = is_steered, go = "steered" }

entity("captain", {
	extends = "red",
	view = { draw = arrow },
	states = {
		cover = { on = { TAKE_OVER } },
		chase = { on = { TAKE_OVER } },
		steered = {
			tags = { "ready" },
			view = { animation = "run" },
			steer = { input = true, speed = 75 },
			on = { { every = 2, when = is_let_go, go = "cover" } },
		},
	},
})

local function dribble(captain: Entity, ball: Entity)
	game:send("touch", captain)
	if input.down("a") then
		captain:send("trap")
	else
		ball.vx, ball.vy = captain.vx * 1.6, captain.vy * 1.6
		ball:go("rolling")
	end
end

-- This is more specific than the rule in player.lua, and so overrides it.
collide("captain:steered", "free", { enter = dribble, stay = dribble })
