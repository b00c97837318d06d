local function start_at(t: Test, x: number, y: number): Entity
	t:tap("enter")
	game.fox.x, game.fox.y = x, y
	t:wait(function()
		return game.fox:is("fox:ground")
	end)
	return game.fox
end

-- Runs off the first ledge, and presses jump some ticks too late.
local function jump_late(t: Test, ticks: number): Entity
	local fox = start_at(t, 320, 130)
	t:press("right")
	t:wait(function()
		return not fox.on_ground
	end)
	t:step(ticks)
	t:press("z")
	t:step()
	return fox
end

test("a jump just after the ledge still works", function(t: Test)
	assert(jump_late(t, 4).vy < 0, "the fox should rise")
end)

test("a jump well after the ledge doesn't", function(t: Test)
	assert(jump_late(t, 10).vy > 0, "the fox should fall")
end)

test("the fox jumps up through a plank, and stands on it", function(t: Test)
	local fox = start_at(t, 920, 160)
	t:press("z")
	t:step(60)
	t:equal({ fox.y, fox.on_ground }, { 8 * 16 - 7, true })
end)

test("a lift carries the fox", function(t: Test)
	local lift = world.first("lift") :: Entity
	local fox = start_at(t, lift.x, lift.y - 12)
	local from, offset = fox.x, fox.x - lift.x
	t:step(120)
	assert(fox.x > from + 60, "the fox should have moved")
	t:near(fox.x - lift.x, offset)
end)

test("landing on a beetle squashes it", function(t: Test)
	local beetle = world.first("beetle") :: Entity
	local fox = start_at(t, beetle.x - 4, beetle.y - 30)
	t:step(30)
	t:equal({ beetle.alive, fox.hearts }, { false, 3 })
end)

test("walking into a beetle costs a heart", function(t: Test)
	local beetle = world.first("beetle") :: Entity
	local fox = start_at(t, beetle.x - 40, 165)
	t:step(150)
	t:equal({ beetle.state, fox.hearts, fox.x }, { "walk", 2, fox.flag.x })
end)

test("three falls in the water end the game", function(t: Test)
	local fox = start_at(t, 56, 165)
	for _ = 1, 3 do
		fox.x = 360
		t:step(90)
	end
	t:equal(game.state, "lost")
	t:tap("enter")
	t:equal({ game.fox.hearts, world.count("fox") }, { 3, 1 })
end)

local CRAGS: any = { args = { level = "crags.tmx" } }

test("the fox keeps its speed and its footing over the hills", function(t: Test)
	local fox = start_at(t, 100, 165)
	t:press("right")
	t:step()
	for _ = 1, 170 do
		local x = fox.x
		t:step()
		t:near(fox.x - x, 100 / 60)
		t:equal(fox.state, "upright")
	end
end, CRAGS)

test("the fox must duck into the tunnel, and can't stand up in it", function(t: Test)
	local fox = start_at(t, 410, 160)
	t:press("right")
	t:step(30)
	t:equal(fox.x, 427)
	t:press("down")
	t:step(30)
	t:release("down")
	t:step(5)
	t:equal({ fox.state, fox.x > 445 }, { "duck", true })
	t:frame("tunnel")
	t:wait(function()
		return fox.state == "upright"
	end)
	assert(fox.x >= 501, "it should be out of the tunnel")
end, CRAGS)

test("a crusher costs a heart", function(t: Test)
	local fox = start_at(t, 688, 168)
	t:step(120)
	t:equal({ fox.state, fox.hearts }, { "hurt", 2 })
end, CRAGS)
