local actor = require("actor")
local sight = require("sight")

local function finish_turn(t: Test)
	t:step(2)
	t:wait(function()
		return game.state ~= "play" or game.mole.state == "ready" and #game.mole.route == 0
	end)
end

local function click(t: Test, cell: Cell | Entity)
	t:mouse(camera.to_screen(map.center(cell.col, cell.row)))
	t:tap("mouse_left")
	finish_turn(t)
end

local function cell_of(thing: Entity): Cell
	local col, row = map.cell(thing.x, thing.y)
	return { col = col, row = row }
end

local function path_to(cell: Cell | Entity): { Cell }
	local path = map.path(game.mole.col, game.mole.row, cell.col, cell.row, { through = { "door" } })
	return (assert(path, "every floor should be connected"))
end

local function is_marked(cell: Cell | Entity): boolean
	for _, monster in world.all("monster:aim") do
		if monster.mark.col == cell.col and monster.mark.row == cell.row then
			return true
		end
	end
	return false
end

-- Plays one move with the mouse: dodge, fight, gather, and then go down.
local function play_move(t: Test)
	local mole = game.mole
	local foes, foe = 0, nil
	for _, monster in world.all("monster:awake") do
		if sight.sees(monster) then
			foes += 1
			foe = if foe and #path_to(foe) <= #path_to(monster) then foe else monster
		end
	end
	if foes > 1 and mole.oil > 0 then
		t:tap("mouse_right")
		return finish_turn(t)
	end
	local refuges = {}
	for _, cell in map.visible(mole.col, mole.row, 1) do
		if not (map.solid(cell.col, cell.row) or actor.at(cell) or is_marked(cell)) then
			table.insert(refuges, cell)
		end
	end
	if is_marked(mole) and #refuges > 0 then
		return click(t, refuges[math.random(#refuges)])
	end
	if foe and #path_to(foe) == 2 and not foe.winds_up then
		t:tap("space")
		return finish_turn(t)
	end
	local prize = world.first("pick") or world.first("oil") or mole.hp < 8 and world.first("mushroom")
	prize = prize or world.first("sunstone")
	local path = path_to(foe or if prize then cell_of(prize) else map.find("stairs")[1])
	local known = 1
	while path[known + 1] and sight.remembers(path[known + 1]) do
		known += 1
	end
	click(t, path[known])
end

local function play_until(t: Test, is_done: () -> boolean)
	for _ = 1, 1000 do
		if is_done() or game.state ~= "play" then
			return
		end
		play_move(t)
	end
end

local function describe(): { any }
	local things: { any } = { game.depth, game.seen, map.count("door") }
	for _, thing in world.all("thing") do
		local health = if thing:is("actor") then thing.hp else 0
		things[#things + 1] = `{thing.kind} at {thing.x}, {thing.y}: {thing.state}, {health}`
	end
	return things
end

test("a careful mole brings the sunstone up", function(t: Test)
	t:frame("title")
	t:tap("mouse_left")
	play_until(t, function()
		return game.depth >= 3 and #sight.unexplored() < 300 and world.count("monster:aim") > 0
	end)
	t:step(30)
	t:equal(game.state, "play")
	t:frame("fight")
	play_until(t, function()
		return false
	end)
	t:equal({ game.state, game.depth, game.mole.power, save.get("run") == nil }, { "won", 5, 3, true })
end, { seed = 2 })

test("the save resumes in the middle of a fight", function(t: Test)
	t:tap("enter")
	play_until(t, function()
		return game.depth == 2 and world.count("monster:aim") > 0
	end)
	local before = describe()
	game:go("title")
	map.clear()
	game.depth, game.seen = 0, {}
	t:tap("enter")
	t:equal(describe(), before)
	local monster = assert(world.first("monster:aim"))
	local hp = game.mole.hp
	t:tap("space")
	finish_turn(t)
	assert(game.mole.hp <= hp - monster.power, "the blow that was coming should land")
end)

test("nothing moves between turns, and a click in the dark does nothing", function(t: Test)
	t:tap("enter")
	for _, monster in world.all("monster") do
		monster:go("hunt")
		assert(not monster.view.visible, "the first room should be safe")
	end
	local before = describe()
	click(t, map.find("stairs")[1])
	t:step(120)
	t:equal(describe(), before)
end)

test("a mole that only waits is eaten, and the save goes with it", function(t: Test)
	t:tap("enter")
	for _, door in map.find("door") do
		map.set(door.col, door.row, "doorway")
	end
	for _, monster in world.all("monster") do
		monster:go("hunt")
	end
	for _ = 1, 80 do
		t:tap("space")
		finish_turn(t)
	end
	t:equal({ game.state, save.get("run") == nil }, { "lost", true })
end)
