local function hold(t: Test, key: string, is_down: boolean)
	if is_down then
		t:press(key)
	else
		t:release(key)
	end
end

local function launch(t: Test, ticks: number)
	t:press("space")
	t:step(ticks)
	t:release("space")
	t:step(20)
end

local function is_in_reach(x: number): boolean
	for _, ball in world.near("ball", x, 232, 11) do
		if ball.vy > -20 then
			return true
		end
	end
	return false
end

-- Plays with the keys alone, and checks that no ball leaves the table but by the drain.
local function play_until(t: Test, is_done: () -> boolean)
	for _ = 1, 60 * 600 do
		local waiting = world.nearest("ball", 177, 240, 1)
		if is_done() then
			return
		elseif waiting and waiting.on_ground then
			launch(t, math.random(20, 50))
		end
		hold(t, "left", is_in_reach(72))
		hold(t, "right", is_in_reach(106))
		t:step()
		for _, ball in world.all("ball") do
			assert(math.sqrt((ball.x - 96) ^ 2 + math.min(ball.y - 112, 0) ^ 2) < 82.1, "a ball is off the table")
		end
	end
	error("ten minutes have passed")
end

test("a game reaches multiball, and ends with the best score", function(t: Test)
	t:frame("title")
	t:tap("enter")
	play_until(t, function()
		return world.count("ball") == 3
	end)
	t:step(40)
	t:frame("multiball")
	play_until(t, function()
		return game.state == "over"
	end)
	assert(game.score > 2000, "it should have scored")
	t:equal({ game.best, game.spare }, { game.score, 0 })
end)

test("a raised flipper cradles the ball, and a flip sends it up the table", function(t: Test)
	t:press("left")
	local ball = spawn("ball", { x = 29, y = 200 })
	t:step(300)
	assert(ball.x < 70 and math.abs(ball.vx) + math.abs(ball.vy) < 1, "it should rest in the crook")
	t:release("left")
	t:wait(function()
		return ball.x > 74
	end)
	t:press("left")
	t:wait(function()
		return ball.y < 140
	end, 30)
end)

test("a full pull clears the gate, and a tap falls back", function(t: Test)
	t:tap("enter")
	t:step(60)
	local ball = world.first("ball") :: Entity
	launch(t, 1)
	t:step(150)
	t:near(ball.y, 240)
	launch(t, 50)
	t:step(30)
	assert(ball.x < 160, "it should be in play")
end)
