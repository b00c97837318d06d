-- The players under the arrows. Press a direction to take over, and let go to hand back.
-- Find some space, and the ball will come to you. Run into it to dribble, or hold Z to kick.

local function arrow(self: Entity)
	for row = 0, 2 do
		draw.rect(self.x - 3 + row, self.y - 16 + row, 6 - 2 * row, 1, "#ffe066")
	end
end

-- Defines a kind of footballer that one of the people playing can steer.
local function captain(kind: string, team: string, player: number)
	local function is_steered(): boolean
		local dx, dy = input.vector(player)
		return dx ~= 0 or dy ~= 0
	end

	local function is_let_go(): boolean
		return not is_steered()
	end

	local take_over: Rule = { when = is_steered, go = "steered" }

	entity(kind, {
		extends = team,
		view = { draw = arrow },
		states = {
			cover = { on = { take_over } },
			chase = { on = { take_over } },
			steered = {
				tags = { "ready" },
				view = { animation = "run" },
				steer = { input = player, speed = 75 },
				on = { { every = 2, when = is_let_go, go = "cover" } },
			},
		},
	})

	local function dribble(self: Entity, ball: Entity)
		game:send("touch", self)
		if input.down("a", player) then
			self:send("trap")
		else
			ball.vx, ball.vy = self.vx * 1.6, self.vy * 1.6
			ball:go("rolling")
		end
	end

	-- This is more specific than the rule in player.lua, and so overrides it.
	collide(`{kind}:steered`, "free", { enter = dribble, stay = dribble })
end

captain("captain", "red", 1)
captain("rival", "blue", 2)
