local function start(t: Test): Entity
	t:tap("enter")
	return game.cat
end

test("ten thousand rats run at the cat, and the slain are replaced", function(t: Test)
	local before = #world.near("rat", game.cat.x, game.cat.y, 150)
	t:step(30)
	t:frame("title") -- early, before the jostling has magnified any rounding
	t:step(120)
	assert(#world.near("rat", game.cat.x, game.cat.y, 150) > before * 1.5, "the rats should close in")
	assert(game.kills > 0, "the cat should shoot by itself")
	t:equal(world.count("rat"), 10000)
	for _, rat in world.all("rat") do
		assert(not map.solid(map.cell(rat.x, rat.y)), "no rat should be pushed into a wall")
	end
end)

test("a heap of rats spreads out, and finds its way round a wall", function(t: Test)
	local cat = start(t)
	cat.reload = 100
	for _ = 1, 20 do
		spawn("rat", { x = cat.x + 250, y = cat.y })
	end
	assert(world.raycast(cat.x, cat.y, cat.x + 250, cat.y), "a wall should be in the way")
	t:step(60)
	for _, rat in world.all("rat") do
		t:equal(world.near("rat", rat.x, rat.y, 2), { rat })
	end
	t:wait(function()
		return world.nearest("rat", cat.x, cat.y, 100)
	end)
end, { args = { rats = "0" } })

test("gems open a menu that stops the world until an upgrade is taken", function(t: Test)
	local cat = start(t)
	for _ = 1, game.needed do
		spawn("gem", { x = cat.x + 24, y = cat.y })
	end
	local rat = spawn("rat", { x = cat.x, y = cat.y + 300 })
	t:wait(function()
		return game.state == "menu"
	end, 60)
	local before = { rat.x, rat.y, game.clock }
	t:step(120)
	t:equal({ rat.x, rat.y, game.clock }, before)
	t:tap("right")
	t:frame("menu")

	local field = require("upgrades")[game.offer[3]].field
	local old = cat[field]
	t:tap("enter")
	t:step(10)
	t:equal({ game.state, game.level }, { "play", 2 })
	assert(cat[field] ~= old, `{field} should have changed`)
	assert(rat.y < before[2], "the rat should run on")
end, { args = { rats = "300" } })

test("a cat that gathers gems sees a quiet night through", function(t: Test)
	local cat = start(t)
	while game.state == "play" or game.state == "menu" do
		-- It walks towards the nearest gem.
		local gem = world.nearest("gem", cat.x, cat.y, 120) or cat
		local across, along = if gem.x < cat.x then "left" else "right", if gem.y < cat.y then "up" else "down"
		t:press(across)
		t:press(along)
		t:step(10)
		t:release(across)
		t:release(along)
		if game.state == "menu" then
			t:tap("enter")
		end
	end
	t:equal({ game.state, game.clock }, { "won", 0 })
	assert(game.level > 1, "it should have levelled up")
	t:equal(save.get("best"), game.kills)
end, { args = { rats = "150" } })

test("six bites end the night", function(t: Test)
	local cat = start(t)
	for hearts = 5, 0, -1 do
		spawn("rat", { x = cat.x, y = cat.y })
		t:step(2)
		t:equal(game.hearts, hearts)
		t:step(95)
	end
	t:equal(game.state, "lost")
end, { args = { rats = "0" } })
