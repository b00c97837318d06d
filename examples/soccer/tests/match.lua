local function is_over(): boolean
	return game.state == "over"
end

local function kick_off(t: Test)
	t:wait(function()
		return game.state == "play"
	end)
end

test("eleven a side play to full time", function(t: Test)
	t:equal({ world.count("red"), world.count("blue") }, { 11, 11 })
	t:step(600)
	t:frame("match")
	game.clock = 10
	t:wait(is_over, 2000)
	t:equal(game.clock, 0)
	assert(game.passes.red + game.passes.blue > 0, "somebody should have passed")
	t:tap("enter")
	t:equal({ game.state, game.clock, game.passes.red }, { "kickoff", 90, 0 })
end)

test("the captain dribbles at an empty goal, shoots and scores", function(t: Test)
	kick_off(t)
	for _, player in world.all("player") do
		if player.kind ~= "captain" then
			player:despawn()
		end
	end
	local captain = world.first("captain") :: Entity
	captain.x, captain.y = 150, 112
	t:press("right")
	t:wait(function()
		return game.ball.x > 300
	end)
	t:press("z")
	t:wait(function()
		return captain.state == "kick"
	end)
	t:wait(function()
		return game.state == "goal"
	end)
	t:equal(game.goals, { red = 1, blue = 0 })
	kick_off(t)
	t:equal({ game.ball.x, game.ball.y }, { 192, 112 })
end)

test("a second player joins the blue team, and each steers only their own captain", function(t: Test)
	kick_off(t)
	t:tap("u")
	t:step()
	t:tap("u")
	t:equal({ world.count("rival"), world.count("blue"), world.count("post") }, { 1, 11, 22 })
	local captain, rival = world.first("captain") :: Entity, world.first("rival") :: Entity
	t:press("i")
	t:step(2)
	t:equal({ rival.state, rival.vy, captain.state == "steered" }, { "steered", -75, false })
	t:release("i")
	t:press("down")
	t:stick(1, 0, 2)
	t:step(2)
	t:equal({ rival.vx, rival.vy, captain.vx, captain.vy }, { 75, 0, 0, 75 })
end)

test("the keys tune every player's masks", function(t: Test)
	for _, key in { "2", "3", "6" } do
		t:tap(key)
	end
	for _, player in world.all("player") do
		t:equal({ player.attack, player.defence, player.shade }, { 1.1, 0.75, 0.3 })
	end
end)

test("attackers that multiply the scent by 1.08 complete more passes than with 1", function(t: Test)
	local function passes(attack: number): number
		local total = 0
		for seed = 1, 4 do
			game.attack = attack
			game:go("over")
			math.randomseed(seed)
			t:tap("enter")
			t:wait(is_over, 10000)
			total += game.passes.red + game.passes.blue
		end
		return total
	end
	local with, without = passes(1.08), passes(1)
	assert(with > without, `{with} passes with 1.08, and {without} with 1`)
end)
