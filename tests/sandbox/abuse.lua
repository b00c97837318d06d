-- A small game that uses most of the API, and the means to abuse it. See abuse.rs.

local api, case, globals = require("api"), require("case"), getfenv()

-- The game's own generator is among the things abused.
local state = os.time() * 7919 + case * 104729 + 1
local function random(most)
	state = state * 48271 % 2147483647
	return state // 16 % most + 1
end

local function pick(list)
	return list[random(#list)]
end

local function nothing() end

local NAN = math.huge - math.huge
local NUMBERS = { 0, 1, 1, 2, 3, 8, 8, 20, -1, 0.5, 1e-300, 255, 2 ^ 31, 2 ^ 32, -2 ^ 31, 1e12, -1e12, 1e300 }
local ODD_NUMBERS = { NAN, math.huge, -math.huge, 2 ^ 53, -2 ^ 63 }
local WORDS = ("pig pig ghost ghost:walk * game wall door food steps home idle walk hp friend oink left a music"
	.. " pig.png pig.png map.txt #f80 #ff880080 line center grid linear x"):split(" ")
local STRINGS = { "", " ", ":", "pig:", "\0", "\255\254", "é", "../x", ("long"):rep(300) }

local TYPES = {}
for _, keys in api.types do
	if #keys > 0 then
		table.insert(TYPES, keys)
	end
end

-- Living, despawned in this tick, and long gone.
local entities = {}

local function any_value(depth)
	local choice = random(if depth > 2 then 14 else 20)
	if choice <= 5 then
		return pick(NUMBERS)
	elseif choice == 6 then
		return pick(ODD_NUMBERS)
	elseif choice <= 10 then
		return pick(WORDS)
	elseif choice == 11 then
		return pick(STRINGS)
	elseif choice == 12 then
		return entities[random(#entities + 1)]
	elseif choice <= 14 then
		local loop = {}
		loop.view = loop
		return ({ true, false, none, nothing, error, loop, {}, buffer.create(1), coroutine.create(nothing) })[random(11)]
	elseif choice <= 16 then
		return { any_value(3), any_value(3) }
	end
	local keys, options = pick(TYPES), {}
	for _ = 1, random(2) do
		options[pick(keys)] = any_value(depth + 1)
	end
	return options
end

-- Every function that a pack is given, apart from Lua's own that could wreck this script.
local SKIPPED = " _G buffer coroutine game rawset setfenv setmetatable string table "
-- Chance alone would never make these.
local EXAMPLES = { ["map.load"] = { { size = { 3, 3 }, legend = { ["#"] = "wall", p = "pig" } } } }
local targets = {}
for _, name in api.globals do
	local value = if SKIPPED:find(` {name} `) then nil else rawget(globals, name)
	for key, member in if type(value) == "table" then value else { value } do
		if type(member) == "function" then
			table.insert(targets, { name = `{name}.{key}`, run = member, example = EXAMPLES[`{name}.{key}`] })
		end
	end
end
for _, key in api.types.Entity do
	for _, code in { `e:{key}(...)`, `e.{key}(...)`, `e.{key} = ...` } do
		table.insert(targets, { name = code, run = loadstring(`return function(e, ...) {code} end`)(), method = true })
	end
end
for _, key in api.types.View do
	local code = `e.view.{key} = ... return e.view.{key}`
	table.insert(targets, { name = code, run = loadstring(`return function(e, ...) {code} end`)(), method = true })
end
for _, code in { "e.hp = ...", "e[...] = select(2, ...)", "return e.view[...]" } do
	table.insert(targets, { name = code, run = loadstring(`return function(e, ...) {code} end`)(), method = true })
end

local tally = { [true] = 0, [false] = 0 }

-- Arguments that were accepted are kept, and changed one at a time, to get past the first checks.
local function call(target)
	local arguments = table.clone(target.accepted or {})
	local position = if target.example then 1 else random(6)
	for _ = 1, 8 do
		local options = target.example and target.example[position]
		if type(options) == "table" then
			arguments[position] = table.clone(options)
			arguments[position][pick(api.types.MapSource)] = any_value(1)
		else
			arguments[position] = any_value(1)
		end
		arguments[1] = if target.method then entities[random(#entities + 1)] else arguments[1]
		local ok, problem = pcall(target.run, unpack(arguments, 1, 7))
		tally[ok] += 1
		if ok then
			target.accepted = arguments
			return
		end
		local blamed = type(problem) == "string" and tonumber(problem:match("argument #?([1-6])"))
		position = if blamed then blamed + (if target.method then 1 else 0) else random(4)
	end
end

local function populate()
	map.load({ file = "map.txt", wrap = random(2) == 1, legend = { ["#"] = "wall", p = "pig" } })
	entities = { game, entities[2], world.first("pig") }
	for _, kind in { "pig", "ghost", "ghost", "ghost" } do
		table.insert(entities, spawn(kind, { x = random(30), y = random(20), vx = 40, friend = entities[3] }))
	end
	entities[2] = entities[2] or game
	entities[#entities]:despawn()
end

local function call_all()
	for _ = 1, #targets * 2 do
		call(pick(targets))
	end
end

local function abuse()
	call_all()
	populate()
	for _, target in targets do
		-- These would leave the others nothing to work on.
		if not (target.name:find("despawn") or target.name:find("map.[lc]")) then
			call(target)
			call(target)
		end
	end
end

local function paint()
	for _, target in if case == 0 then targets else {} do
		for _ = 1, if target.name:find("draw") then 10 else random(8) // 8 do
			call(target)
		end
	end
end

local view = {
	sprite = "pig.png",
	frame = { 8, 8 },
	origin = { 4, 4 },
	animations = { walk = { 0, 1, fps = 30, loop = false } },
	animation = "walk",
	layer = 1,
	scale = 2,
	rotation = 1,
	alpha = 0.5,
}
local definitions = {
	{ tile, "wall", { solid = true, view = { color = "#123" }, emits = { home = 9 } } },
	{ tile, "door", { tags = { "way" }, view = { sprite = "pig.png", frame = { 4, 4 }, autotile = true } } },
	{ scent, "food", { spread = 0.2, decay = 0.1, passes = 2, walls = "absorb" } },
	{ scent, "steps", { model = "trail", decay = 1 } },
	{ scent, "home", { model = "distance", diagonal = true, through = { "wall" } } },
	{
		entity,
		"pig",
		{
			size = { 6, 6 },
			model = { hp = 3, friend = none, gravity = 90, drag = 1, vy = 5 },
			emits = { food = "hp", steps = 5, home = 9 },
			view = view,
			lifetime = { 1, "hp" },
			initial = "idle",
			on = { { message = "oink", push = "walk" }, { every = { 0.01, 0.03 }, run = nothing } },
			states = {
				idle = { steer = { seek = "friend", speed = 50 }, on = { { after = 0.02, go = "walk" } } },
				walk = { steer = { flee = "food", speed = "hp" }, on = { { field = "hp", below = 0, pop = true } } },
			},
		},
	},
	{
		entity,
		"ghost",
		{ extends = "pig", move = "grid", masks = { food = 0.5 }, steer = { wander = true, speed = 70 } },
	},
	{ collide, "pig", "ghost:walk", { response = "bounce", enter = nothing, exit = nothing, priority = 1 } },
	{ collide, "ghost", "ghost", { response = "separate" } },
	{ collide, "pig", "wall", { response = "one_way", stay = nothing } },
}

-- Each case but the first puts nonsense in one place.
if case > 0 then
	local places, pending = {}, table.clone(definitions)
	for _, outer in pending do
		for key, value in outer do
			if type(value) ~= "function" then
				table.insert(places, { outer, key })
				table.insert(pending, if type(value) == "table" then value else {})
			end
		end
	end
	local outer, key = unpack(pick(places))
	outer[key] = if type(outer[key]) == "number" and random(4) > 1 then pick(NUMBERS) else any_value(1)
end

for _, definition in definitions do
	definition[1](unpack(definition, 2, 4))
end
entity("game", { view = { draw = paint } })

return { abuse = abuse, populate = populate, tally = tally }
