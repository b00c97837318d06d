-- Plays all the levels with the keys alone.

local function run_to(t: Test, x: number)
	t:press("right")
	t:wait(function()
		return game.fox.x >= x or game.state ~= "play"
	end)
	t:release("right")
end

local function land(t: Test)
	t:wait(function()
		return game.fox:is("fox:ground")
	end)
end

-- Runs up to one place, and jumps to another.
local function leap(t: Test, from: number, to: number)
	run_to(t, from)
	t:press("z")
	t:step()
	run_to(t, to)
	land(t)
	t:release("z")
	t:step()
end

-- Waits for the next beetle to come close, then jumps straight up and lands on it.
local function stomp(t: Test)
	local beetle = world.nearest("beetle:walk", game.fox.x, game.fox.y) :: Entity
	t:wait(function()
		local seconds_away = (game.fox.x - beetle.x) / beetle.vx
		return seconds_away > 0 and seconds_away < 0.8
	end, 1200)
	leap(t, 0, 0)
	assert(not beetle.alive or beetle.state == "flat", "the beetle should be squashed")
end

local function wait_for_lift(t: Test, x: number, y: number)
	t:wait(function()
		return world.nearest("lift", x, y, 3)
	end)
end

local function pass_crusher(t: Test, x: number)
	run_to(t, x - 26)
	local crusher = world.nearest("crusher", x, 0) :: Entity
	for _, y in { 160, 120 } do
		t:wait(function()
			return crusher.y == y
		end)
	end
	run_to(t, x + 26)
end

-- Holds a key until the fox clings to the wall on that side, and kicks off.
local function kick(t: Test, key: string)
	t:press(key)
	t:wait(function()
		return game.fox.state == "cling"
	end)
	t:release("z")
	t:step()
	t:release(key)
	t:press("z")
	t:step()
end

local function cross_the_crags(t: Test)
	run_to(t, 420)
	t:press("down")
	run_to(t, 505)
	t:release("down")
	pass_crusher(t, 688)
	t:frame("crushers")
	pass_crusher(t, 768)
	leap(t, 842, 905)
	run_to(t, 1045)
	t:press("z")
	kick(t, "right")
	t:frame("chimney")
	kick(t, "left")
	run_to(t, 1310)
	t:equal({ game.state, game.fox.hearts }, { "leaving", 3 })
	t:release("z")
	t:step(60)
end

test("the fox gets home, and keeps its acorns from level to level", function(t: Test)
	local fox = game.fox
	t:tap("enter")
	land(t)
	leap(t, 225, 280)
	leap(t, 330, 404)
	t:frame("meadow")
	stomp(t)
	run_to(t, 565)
	wait_for_lift(t, 600, 180)
	run_to(t, 605)
	wait_for_lift(t, 728, 180)
	leap(t, 0, 775)
	stomp(t)
	run_to(t, 920)
	leap(t, 0, 0)
	leap(t, 0, 0)
	run_to(t, 965)
	stomp(t)
	run_to(t, 1230)
	t:equal(game.state, "leaving")

	local acorns = fox.acorns
	t:step(60)
	t:equal({ game.level, world.first("fox"), fox.acorns, fox.x }, { "crags.tmx", fox, acorns, 56 })
	assert(acorns > 0, "it should have found some acorns")
	cross_the_crags(t)

	run_to(t, 222)
	land(t)
	stomp(t)
	leap(t, 315, 400)
	leap(t, 420, 490)
	stomp(t)
	leap(t, 585, 640)
	leap(t, 655, 715)
	leap(t, 730, 785)
	leap(t, 795, 860)
	run_to(t, 925)
	wait_for_lift(t, 968, 180)
	leap(t, 0, 968)
	wait_for_lift(t, 968, 84)
	leap(t, 0, 1005)
	leap(t, 1015, 1080)
	leap(t, 1100, 1175)
	stomp(t)
	run_to(t, 1310)
	t:equal({ game.state, fox.hearts }, { "won", 3 })
end)
