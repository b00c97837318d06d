-- A second person joins the blue team by pressing U, or a second pad's A.

local KEYS: { [string]: string } = { left = "j", right = "l", up = "i", down = "k" }
for action, key in KEYS do
	input.bind(action, { key, `pad_{action}` }, { player = 2 })
end
input.bind("a", { "u", "pad_south" }, { player = 2 })

local function has_room(): boolean
	return world.count("rival") == 0
end

-- The rival takes the place of the blue forward.
local function join()
	local forward = world.first("blue") :: Entity
	for _, other in world.all("blue") do
		if other.post.home_x < forward.post.home_x then
			forward = other
		end
	end
	local rival = spawn("rival", { x = forward.post.home_x, y = forward.post.home_y })
	rival.x, rival.y = forward.x, forward.y
	if game.ball.owner == forward then
		game.ball.owner = rival
	end
	if forward.state == "aim" then
		rival:go("aim")
	end
	forward.post:despawn()
	forward:despawn()
end

extend("game", { on = { { pressed = "a", player = 2, when = has_room, run = join } } })
