-- Loads one test file, and gives its tests their `t`.

type Table = { [any]: any }

type Natives = {
	-- The methods that stand in for a player.
	t: Table,
	read_options: (options: Table?) -> (number, Table),
	-- The line of a script that led here.
	place: () -> (string?, number?),
	report: (failing: () -> ()) -> (),
}

local WAIT_TICKS = 600
local TOLERANCE = 1e-6

local natives: Natives, scope: Table, path: string = ...
local rawget = scope.provided.rawget
local declared: { Table } = {}
local thread: thread?
-- What the test is waiting for.
local asked: Table?
local t = {}

local function show(value: any): string
	if type(value) == "table" then
		return "a table"
	end
	return if type(value) == "string" then string.format("%q", value) else tostring(value)
end

-- Level 0 leaves it to the runtime to find the line, which is then the test's.
local function fail(message: string)
	error(message, 0)
end

local function expect(value: any, wanted: string, what: string)
	if type(value) ~= wanted then
		fail(`{what} must be a {wanted}, not {show(value)}`)
	end
end

local function count_of(ticks: any, default: number): number
	local count = if ticks == nil then default else ticks
	if type(count) ~= "number" or count % 1 ~= 0 or count < 0 then
		fail(`ticks must be a whole number, 0 or more, not {show(ticks)}`)
	end
	return math.min(count, 2 ^ 32)
end

local function ask(request: Table)
	if coroutine.running() ~= thread or not coroutine.isyieldable() then
		fail("only the test itself can step or draw the game, not a callback or a coroutine inside it")
	end
	request.file, request.line = natives.place()
	asked = request
	coroutine.yield()
end

-- Says where two values first differ, if they do.
local function difference(actual: any, expected: any): string?
	local pending: { any }, compared: { [Table]: Table } = { { a = actual, b = expected } }, {}
	for _, pair in pending do
		local a, b = pair.a, pair.b
		if type(a) == "table" and type(b) == "table" then
			compared[a] = compared[a] or {}
			if not compared[a][b] then
				compared[a][b] = true
				for key, value in next, b do
					table.insert(pending, { a = rawget(a, key), b = value, key = key, within = pair })
				end
				for key, value in next, a do
					if rawget(b, key) == nil then
						table.insert(pending, { a = value, key = key, within = pair })
					end
				end
			end
		elseif a ~= b and (a == a or b == b) then
			local keys, step = "", pair
			while step.within do
				keys = (if type(step.key) == "string" then `.{step.key}` else `[{show(step.key)}]`) .. keys
				step = step.within
			end
			return `expected {show(b)}{if keys == "" then "" else ` at {keys}`}, got {show(a)}`
		end
	end
	return nil
end

local methods: Table = table.clone(natives.t)

function methods.step(ticks: number?)
	local count = count_of(ticks, 1)
	if count > 0 then
		ask({ ticks = count })
	end
end

function methods.wait(condition: () -> any, ticks: number?)
	expect(condition, "function", "what t:wait waits for")
	local most, waited = count_of(ticks, WAIT_TICKS), 0
	while not condition() do
		if waited == most then
			fail(`still waiting after {most} ticks`)
		end
		ask({ ticks = 1 })
		waited += 1
	end
end

function methods.tap(key: string, player: number?)
	methods.press(key, player)
	ask({ ticks = 1 })
	methods.release(key, player)
end

function methods.equal(actual: any, expected: any)
	local message = difference(actual, expected)
	if message then
		fail(message)
	end
end

function methods.near(actual: number, expected: number, tolerance: number?)
	local within = tolerance or TOLERANCE
	expect(expected, "number", "the expected value")
	expect(within, "number", "the tolerance")
	if type(actual) ~= "number" or not (actual == expected or math.abs(actual - expected) <= within) then
		fail(`expected {expected} give or take {within}, got {show(actual)}`)
	end
end

function methods.frame(name: string)
	expect(name, "string", "a frame's name")
	ask({ frame = name })
end

for name, method in methods do
	t[name] = function(self: any, ...: any)
		if self ~= t then
			fail(`write t:{name}(...), with a colon`)
		end
		method(...)
	end
end
table.freeze(t)

local function test(name: string, body: (Table) -> (), options: Table?)
	expect(name, "string", "a test's name")
	expect(body, "function", "a test's body")
	local entry: Table = { name = name, body = body }
	entry.seed, entry.args = natives.read_options(options)
	entry.file, entry.line = natives.place()
	table.insert(declared, entry)
end

local function run(body: (Table) -> ())
	local passed, problem = xpcall(body, function(raised: any): any
		natives.report(function()
			error(raised, 0)
		end)
		return raised
	end, t :: any)
	-- The handler has no room to report a stack overflow.
	if not passed then
		error(problem, 0)
	end
end

-- Returns what the test asks for, or nil at its end.
local function resume(index: number): Table?
	if not declared[index] then
		fail("the file defines other tests under this test's seed and arguments")
	end
	thread, asked = thread or coroutine.create(run), nil
	-- What the test holds must count as alive in weak tables.
	scope.test = thread
	local resumed, problem = coroutine.resume(thread :: thread, declared[index].body)
	if not resumed then
		error(problem, 0)
	elseif not asked and coroutine.status(thread :: thread) ~= "dead" then
		fail("a test can't yield; to let time pass, use t:step")
	end
	return asked
end

-- The game may have a global of that name.
local shadowed = rawget(scope.environment, "test")
rawset(scope.environment, "test", test)
scope.run(path, path)
rawset(scope.environment, "test", shadowed)

return { declared = declared, resume = resume }
