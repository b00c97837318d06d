-- Run these with `snout test`. Each gets a new game of its own.

test("the pig eats an apple", function(t: Test)
	t:tap("enter")
	t:press("left")
	t:step(30)
	t:equal(game.score, 1)
end)

test("eating the last apple wins", function(t: Test)
	t:tap("enter")
	for _, apple in world.all("apple") do
		apple:despawn()
	end
	t:step()
	t:equal(game.state, "won")
end)

test("the bee finds a pig that stands still", function(t: Test)
	t:tap("enter")
	t:wait(function()
		return game.state == "lost"
	end, 1200)
end)

test("the pause menu stops the game until it is closed", function(t: Test)
	t:tap("enter")
	t:tap("escape")
	t:step(1200)
	t:equal(game.state, "paused")
	t:tap("escape")
	t:equal(game.state, "play")
end)
