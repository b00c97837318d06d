-- A scripted player. It looks at the world, but acts only by pressing keys.

type Step = { key: string, dx: number, dy: number }
type Visit = { cell: number, distance: number, first: Step? }

local STEPS: { Step } = {
	{ key = "left", dx = -1, dy = 0 },
	{ key = "right", dx = 1, dy = 0 },
	{ key = "up", dx = 0, dy = -1 },
	{ key = "down", dx = 0, dy = 1 },
}

local function cell_of(thing: Entity): number
	local cols = map.size()
	local col, row = map.cell(thing.x, thing.y)
	return row * cols + col
end

-- Visits the open cells that `allowed` accepts, nearest first.
local function flood(starts: { Entity }, allowed: (cell: number, distance: number) -> boolean): { Visit }
	local cols, rows = map.size()
	local visits: { Visit }, seen: { [number]: boolean } = {}, {}
	for _, start in starts do
		local visit: Visit = { cell = cell_of(start), distance = 0 }
		table.insert(visits, visit)
		seen[visit.cell] = true
	end
	for _, from in ipairs(visits) do
		for _, step in STEPS do
			local col, row = (from.cell + step.dx) % cols, (from.cell // cols + step.dy) % rows
			local cell = row * cols + col
			if not seen[cell] and not map.solid(col, row) and allowed(cell, from.distance + 1) then
				seen[cell] = true
				table.insert(visits, { cell = cell, distance = from.distance + 1, first = from.first or step })
			end
		end
	end
	return visits
end

local function anywhere(): boolean
	return true
end

-- Heads for the nearest goal that it can reach well before any ghost, or else as far as is safe.
local function choose(goals: { Entity }): Step?
	local hunters: { Entity }, danger: { [number]: number }, wanted: { [number]: boolean } = {}, {}, {}
	for _, ghost in world.all("ghost") do
		if ghost.state ~= "scared" and ghost.state ~= "eaten" then
			table.insert(hunters, ghost)
		end
	end
	for _, visit in flood(hunters, anywhere) do
		danger[visit.cell] = visit.distance
	end
	for _, goal in goals do
		wanted[cell_of(goal)] = true
	end
	local safe = flood(world.all("pig"), function(cell: number, distance: number): boolean
		return (danger[cell] or math.huge) > distance * 0.8 + 1
	end)
	for _, visit in safe do
		if visit.first and wanted[visit.cell] and (danger[visit.cell] or math.huge) > visit.distance + 3 then
			return visit.first
		end
	end
	return safe[#safe].first
end

-- Plays until the scene changes. It thinks every few ticks, as a person would.
local function play_round(t: Test)
	for _ = 1, 5000 do
		local step = choose(world.all("food"))
		if step then
			t:tap(step.key)
		end
		t:step(5)
		if game.state ~= "play" then
			return
		end
	end
	error("the round never ended")
end

test("a scripted player clears the first level", function(t: Test)
	-- Ghosts wander at random, so even a good player may need a second game.
	for _ = 1, 9 do
		while game.state == "title" or game.state == "over" do
			t:tap("enter")
			t:step()
		end
		t:wait(function()
			return game.state == "play"
		end)
		play_round(t)
		t:wait(function()
			return game.state ~= "caught"
		end)
		if game.state == "cleared" then
			break
		end
	end
	t:equal(game.state, "cleared")
	t:equal(world.count("food"), 0)

	local score, speed = game.score, world.all("cook")[1].speed
	t:wait(function()
		return game.state == "ready"
	end)
	t:equal({ game.level, game.score, world.count("glowcap") }, { 2, score, 4 })
	assert(world.all("cook")[1].speed > speed, "the ghosts should be faster on level 2")
end)
