-- The rules of the maze game. Run with `snout test .`

local function the(kind: string): Entity
	return world.all(kind)[1]
end

local function wait_for(t: Test, thing: Entity, state: string, ticks: number?)
	t:wait(function()
		return thing.state == state
	end, ticks)
end

local function start(t: Test): Entity
	t:tap("enter")
	wait_for(t, game, "play")
	return the("pig")
end

local function place(thing: Entity, col: number, row: number)
	thing.x, thing.y = map.center(col, row)
end

local function keep_only(...: string)
	for _, ghost in world.all("ghost") do
		if not table.find({ ... }, ghost.kind) then
			ghost:despawn()
		end
	end
end

local function snapshot(): { any }
	local facts: { any } = { game.score, the("cook"):smell("pig") }
	for _, thing in world.all("*") do
		table.insert(facts, `{thing.kind} {thing.state} {thing.x} {thing.y}`)
	end
	return facts
end

test("the first round looks right", function(t: Test)
	t:tap("enter")
	t:equal(game.state, "ready")
	t:frame("ready")
end)

test("the pig walks, eats, and idles at a hedge", function(t: Test)
	local pig = start(t)
	t:equal(pig.state, "idle")
	t:tap("left")
	wait_for(t, pig, "walk", 5)
	wait_for(t, pig, "idle")
	t:equal({ map.cell(pig.x, pig.y) }, { 13, 11 })
	t:equal(game.score, 10)
end)

test("the tunnel comes out on the other side", function(t: Test)
	local pig = start(t)
	place(pig, 1, 7)
	t:press("left")
	t:step(36)
	t:equal({ map.cell(pig.x, pig.y) }, { 29, 7 })
end)

test("the gate keeps the pig out of the pen", function(t: Test)
	local pig = start(t)
	place(pig, 15, 5)
	t:press("down")
	t:step(30)
	t:equal({ map.cell(pig.x, pig.y) }, { 15, 5 })
end)

test("a player who stands still is caught until the game is over", function(t: Test)
	local pig = start(t)
	for lives = 2, 0, -1 do
		wait_for(t, pig, "hurt", 1800)
		wait_for(t, game, if lives > 0 then "ready" else "over")
		t:equal(game.lives, lives)
	end
	t:tap("enter")
	t:equal(game.state, "title")
end)

test("a new life starts at rest, and the best score is saved", function(t: Test)
	local pig = start(t)
	local x, y = pig.x, pig.y
	t:tap("left")
	wait_for(t, game, "caught", 1800)
	wait_for(t, game, "play")
	t:step(30)
	t:equal({ pig.x, pig.y }, { x, y })
	t:equal(save.get("best"), 10)
end)

test("pause freezes the world", function(t: Test)
	start(t)
	t:step(300)
	t:tap("left")
	t:tap("p")
	t:equal(game.state, "paused")
	local before = snapshot()
	t:step(600)
	t:equal(snapshot(), before)
	t:tap("p")
	t:step(5)
	t:equal(game.state, "play")
	assert(table.concat(snapshot()) ~= table.concat(before), "the world should move again")
end)

test("a glowcap lets the pig eat a ghost, which goes home and comes out again", function(t: Test)
	local pig, cook = start(t), the("cook")
	keep_only("cook")
	wait_for(t, cook, "roam")
	place(pig, 2, 13)
	t:tap("left")
	wait_for(t, cook, "scared", 30)

	local score = game.score
	place(cook, 1, 13)
	wait_for(t, cook, "eaten", 5)
	t:equal({ game.score, game.bounty, game.lives }, { score + 200, 400, 3 })
	wait_for(t, cook, "rest")
	t:equal(map.get(map.cell(cook.x, cook.y)), "grave")
	wait_for(t, cook, "roam")
	t:equal(map.get(map.cell(cook.x, cook.y)), "doorstep")
end)

test("a scared ghost recovers", function(t: Test)
	start(t)
	keep_only("cook")
	wait_for(t, the("cook"), "roam")
	world.send("ghost", "scare")
	wait_for(t, the("cook"), "recover")
	wait_for(t, the("cook"), "roam")
end)

test("two chasers go opposite ways round a pond", function(t: Test)
	local pig, cook, farmer = start(t), the("cook"), the("farmer")
	keep_only("cook", "farmer")
	place(pig, 1, 2)
	t:step(50)
	-- The top path is the shorter for both, but the cook is in the farmer's way.
	place(cook, 5, 2)
	place(farmer, 5, 3)
	cook:go("chase")
	farmer:go("chase")
	t:step(45)
	t:equal(select(2, map.cell(cook.x, cook.y)), 1)
	t:equal(select(2, map.cell(farmer.x, farmer.y)), 5)
end)

test("the hound follows tracks, and not the air", function(t: Test)
	local pig, hound = start(t), the("hound")
	keep_only("hound")
	place(pig, 7, 1)
	t:tap("right")
	t:step(100)
	place(hound, 15, 3)
	hound:go("roam")
	t:step(2)
	t:equal(hound.state, "roam")
	place(hound, 8, 1)
	wait_for(t, hound, "track", 5)
	wait_for(t, pig, "hurt", 300)
end)
