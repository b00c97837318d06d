local player = require("./player")

local function chest_of(item)
	for _, chest in world.all("chest") do
		if chest.item == item then
			return chest
		end
	end
	error(`no chest holds "{item}"`)
end

local function open(t, item)
	player.use(t, chest_of(item))
	player.read_until(t, "play")
end

local function reach_wood(t)
	player.begin(t)
	player.go_through(t, "wood")
end

test("Pip brings the Ember home", function(t)
	t:step(30)
	t:frame("title")
	player.begin(t)
	player.use(t, world.first("hedgehog"))
	t:step(2)
	player.read_until(t, "play")
	t:equal(game.progress.bag, { sword = 1, berry = 1 })

	player.go_through(t, "wood")
	open(t, "heart")
	open(t, "lantern")
	player.go_through(t, "cave")
	open(t, "berry")
	for _, brazier in world.all("brazier") do
		assert(world.first("gate:shut"), "the gate should wait for every brazier")
		player.use(t, brazier)
		t:wait(function()
			return brazier.state == "lit"
		end)
	end
	t:frame("cave")
	player.go_through(t, "lair")

	local moth, seen = world.first("moth"), {}
	player.walk_to(t, moth)
	for _ = 1, 10000 do
		seen[moth.state] = true
		if moth.state == "beaten" then
			break
		end
		player.read_until(t, "play")
		player.fight(t, moth)
	end
	assert(seen.diving and seen.grounded and seen.prowling and seen.dazzled, "she should have made all her moves")

	player.read_until(t, "the_end")
	t:equal({ game.progress.room, world.count("blaze"), world.count("moth") }, { "village", 1, 1 })
	t:tap("enter")
	t:equal({ game.state, game.progress.bag }, { "title", {} })
end)

test("the cave turns back a mouse with no lantern", function(t)
	reach_wood(t)
	player.go_through(t, "cave")
	t:equal(game.progress.room, "wood")
	assert(game.hero.y < 100, "Pip should be at its mouth")
end)

local function wood_as_it_is()
	return { world.count("bush:cut"), world.count("monster"), world.count("chest:open") }
end

test("a room remembers, and so does a save slot", function(t)
	reach_wood(t)
	local untouched = wood_as_it_is()
	open(t, "heart")
	open(t, "lantern")
	player.go_through(t, "village")
	player.go_through(t, "wood")
	local changed = wood_as_it_is()
	assert(changed[1] > untouched[1] and changed[2] < untouched[2], "bushes should stay cut, and slimes gone")
	t:equal({ untouched[3], changed[3] }, { 0, 2 })

	t:tap("escape")
	player.choose(t, "Save", "2. Empty")
	t:tap("escape")
	player.choose(t, "Quit")
	reach_wood(t)
	t:equal(wood_as_it_is(), untouched)

	t:tap("escape")
	player.choose(t, "Quit", "Continue", "2. Whisper Wood")
	player.read_until(t, "play")
	t:equal({ wood_as_it_is(), game.progress.bag }, { changed, { sword = 1, heart = 1, lantern = 1 } })
end)

test("a mouse who faints wakes at the entrance", function(t)
	reach_wood(t)
	local x = game.hero.x
	player.walk_to(t, { x = 130, y = 160 })
	t:wait(function()
		return game.hero.state == "fainted"
	end, 6000)
	t:step(150)
	t:equal({ game.state, game.progress.hearts, game.hero.x }, { "play", 4, x })
end)

test("blueberries fill the hearts, and aren't wasted on full ones", function(t)
	player.begin(t)
	player.use(t, world.first("hedgehog"))
	t:step(2)
	player.read_until(t, "play")
	t:step(10)
	player.eat(t)
	t:equal(game.progress.bag.berry, 1)

	player.go_through(t, "wood")
	player.walk_to(t, { x = 130, y = 160 })
	t:wait(function()
		return game.progress.hearts == 2
	end, 6000)
	t:step(20)
	player.eat(t)
	t:equal({ game.progress.hearts, game.progress.bag.berry }, { 4, 0 })
end)
