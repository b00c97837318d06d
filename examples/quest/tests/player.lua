-- Plays as a person would, by the keys alone. It reads the world, and never writes to it.

local menu = require("@snout/menu")

local player = {}

local function hold(t, x, y)
	for key, is_down in { left = x < -2, right = x > 2, up = y < -2, down = y > 2 } do
		if is_down then
			t:press(key)
		else
			t:release(key)
		end
	end
end

local function distance(to)
	return math.sqrt((to.x - game.hero.x) ^ 2 + (to.y - game.hero.y) ^ 2)
end

-- Moves the selection down to an item, and leaves it there.
function player.select(t, label, down)
	t:step(2)
	for _ = 1, 12 do
		if menu.selected().label == label then
			return
		end
		t:tap(down or "down")
		t:step()
	end
	error(`the menu has no "{label}"`)
end

function player.choose(t, ...)
	for _, label in { ... } do
		player.select(t, label)
		t:tap("enter")
	end
	t:step()
end

-- Dismisses each line, and takes each first choice, until the game is in a state.
function player.read_until(t, state)
	for _ = 1, 600 do
		if game.state == state then
			return
		elseif game.state == "talk" then
			t:tap("z")
		end
		t:step(4)
	end
	error(`the game is in "{game.state}", and not in "{state}"`)
end

function player.begin(t)
	player.choose(t, "New game")
	player.read_until(t, "play")
	t:step(10)
end

-- Faces something, and presses the button.
function player.act_on(t, thing)
	local x, y = thing.x - game.hero.x, thing.y - game.hero.y
	local is_sideways = math.abs(x) > math.abs(y)
	hold(t, if is_sideways then x else 0, if is_sideways then 0 else y)
	t:step()
	t:tap("z")
	hold(t, 0, 0)
	t:step()
end

local function cells_in_the_way()
	local cells = {}
	for _, thing in world.all("scenery") do
		for _, corner in { { -6, -6 }, { 6, -6 }, { -6, 6 }, { 6, 6 } } do
			local col, row = map.cell(thing.x + corner[1], thing.y + corner[2])
			table.insert(cells, { col = col, row = row })
		end
	end
	return cells
end

local function step_towards(t, goal, avoid)
	local hero = game.hero
	local col, row = map.cell(hero.x, hero.y)
	local to_col, to_row = map.cell(goal.x, goal.y)
	local path = map.path(col, row, to_col, to_row, { diagonal = true, costs = { water = math.huge }, avoid = avoid })
	local x, y = goal.x, goal.y
	if path and path[1] then
		x, y = map.center(path[1].col, path[1].row)
	end
	hold(t, x - hero.x, y - hero.y)
	t:step()
end

-- Walks up to something, and strikes whatever comes near. It stops early if play does.
function player.walk_to(t, goal, reach)
	local avoid = cells_in_the_way()
	for _ = 1, 3000 do
		if game.state ~= "play" or distance(goal) <= (reach or 5) then
			hold(t, 0, 0)
			return
		end
		local foe = world.nearest("target", game.hero.x, game.hero.y, 23)
		if foe and game.hero.state == "walking" then
			player.act_on(t, foe)
		else
			step_towards(t, goal, avoid)
		end
	end
	error(`stuck at {game.hero.x}, {game.hero.y} in the {game.progress.room}`)
end

function player.use(t, thing)
	player.walk_to(t, thing, 17)
	player.act_on(t, thing)
end

function player.go_through(t, room)
	for _, door in world.all("door") do
		if door.to == room then
			player.walk_to(t, { x = door.x, y = door.y }, 0)
			break
		end
	end
	player.read_until(t, "play")
end

function player.eat(t)
	t:tap("escape")
	player.choose(t, "Bag", "berry", "Back", "Resume")
end

-- One moment of the fight: strikes her if she is down, or lights a brazier, or else keeps out of her way.
function player.fight(t, moth)
	local hero, mark = game.hero, world.first("landing_mark")
	local goal = if moth:is("target")
		then moth
		elseif moth.state == "prowling" then world.nearest("brazier", hero.x, hero.y)
		else nil
	local spore = world.nearest("spore", hero.x, hero.y, 20)
	if game.progress.hearts == 1 and (game.progress.bag.berry or 0) > 0 then
		hold(t, 0, 0)
		player.eat(t)
	elseif spore or goal and distance(goal) < 20 + (if goal == moth then 10 else 0) then
		player.act_on(t, spore or goal)
	elseif goal then
		step_towards(t, goal, cells_in_the_way())
	elseif mark and distance(mark) < 26 then
		step_towards(t, { x = if mark.x < 176 then 300 else 50, y = 120 })
	else
		hold(t, 0, 0)
		t:step()
	end
end

return player
