-- States' scripts: the coroutines that run them, and `wait`. A script yields what it waits for, and returns false.

type Function = (...any) -> ...any

type Natives = {
	-- The function that resumes the script in progress.
	running_script: () -> Function?,
	coroutine_of: (wrapped: Function) -> thread?,
	code_digest: (Function) -> number,
	environment_of: (Function) -> { [any]: any }?,
	upvalue: (Function, number) -> (string?, any),
	fail: (message: string) -> never,
}

local natives: Natives = ...

local function start(script: Function): Function
	return coroutine.wrap(function(entity: any): boolean
		script(entity)
		return false
	end)
end

local function wait(awaited: any): ...any
	local script = natives.running_script()
	if not (script and natives.coroutine_of(script) == coroutine.running()) then
		natives.fail("wait can only be used in a state's `script`, and the functions that it calls")
	elseif not coroutine.isyieldable() then
		natives.fail("wait can't be used in a callback or a metamethod, even one that a script sets off")
	elseif type(awaited) == "function" then
		local poll: Function = awaited :: any
		local result = poll()
		while not result do
			coroutine.yield()
			result = poll()
		end
		return result
	elseif not (awaited == nil or type(awaited) == "string" or type(awaited) == "number" and awaited >= 0) then
		natives.fail(`wait takes seconds from 0 up, a function or the name of a message, not {awaited}`)
	end
	return coroutine.yield(awaited)
end

-- `extend` makes one script of two, which are its upvalues.
local function digest(script: Function): number
	local result = natives.code_digest(script)
	for number = 1, if natives.environment_of(script) then 0 else 2 do
		local _, inner = natives.upvalue(script, number)
		result = if type(inner) == "function" then bit32.bxor(bit32.lrotate(result, 7), digest(inner)) else result
	end
	return result
end

return { start = start, wait = wait, digest = digest }
