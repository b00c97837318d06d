-- Each way in which a script can use up the native stack must end in an error, and not in a crash.

type Recursion = () -> ()

local function through_coroutines()
	coroutine.wrap(through_coroutines)()
end

local function through_gsub()
	local _ = string.gsub("a", "a", through_gsub :: any)
end

local function through_sort()
	table.sort({ 1, 2 }, through_sort :: any)
end

local function through_print()
	print(setmetatable({}, { __tostring = through_print }))
end

local function through_messages()
	game:send("again")
end

local function compiling(source: string): Recursion
	return function()
		assert(loadstring(source))
	end
end

local RECURSIONS: { Recursion } = {
	through_coroutines,
	through_gsub,
	through_sort,
	through_print,
	through_messages,
	compiling("return " .. string.rep("(", 1e5)),
	compiling("return " .. string.rep("{", 1e5)),
	compiling("return " .. string.rep("function() return ", 1e5)),
	compiling(string.rep("if x then ", 1e5)),
}

-- Runs one from as deep in the native stack as a script can get.
local function at_depth(depth: number, recursion: Recursion)
	if depth == 0 then
		recursion()
	else
		coroutine.wrap(at_depth)(depth - 1, recursion)
	end
end

entity("game", {
	on = { { message = "again", run = through_messages } },
	update = function()
		for _, recursion in RECURSIONS do
			assert(not pcall(recursion), "it ended")
			assert(not pcall(at_depth, 180, recursion), "it ended")
		end
		print("every recursion was stopped")
	end,
})
