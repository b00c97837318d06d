-- Sees every Lua object in one way: as slots that hold values. No metamethod runs.
--
-- A table's slots are its keys and its metatable, a function's are its upvalues and its environment,
-- and a coroutine's are the functions that it is in the middle of.

type Table = { [any]: any }
type Function = (...any) -> ...any
type Slots = { [any]: any }

type Natives = {
	metatable_of: (Table) -> Table?,
	set_metatable: (Table, Table?) -> (),
	-- Nil for a function that isn't a pack's.
	environment_of: (Function) -> Table?,
	set_environment: (Function, Table) -> (),
	-- The name and value of an upvalue, counting from 1.
	upvalue: (Function, number) -> (string?, any),
	set_upvalue: (Function, number, any) -> (),
	set_frozen: (Table, boolean) -> (),
	-- What a coroutine that has not started will run.
	body_of: (thread) -> Function?,
	-- The coroutine inside what `coroutine.wrap` returns.
	coroutine_of: (Function) -> thread?,
}

-- `apis` hold the globals that packs are given. `provided_to` gives nil for any table but a pack's environment.
local natives: Natives, apis: { Table }, provided_to: (Table) -> Table? = ...
local info = debug.info

-- The key of a metatable or an environment, and the value of an upvalue that is nil.
local CONTEXT, NIL = newproxy(true), newproxy(true)
local OBJECTS = { table = true, ["function"] = true, thread = true, buffer = true }

-- A bare `newproxy()` is one too, as scripts use it for its identity.
local function is_object(value: any): boolean
	return OBJECTS[type(value)] ~= nil or type(value) == "userdata" and getmetatable(value) == nil
end

-- Whether a table is one of the API's, such as `math`. Every pack and every load shares those.
local function is_built_in(value: Table): boolean
	if table.isfrozen(value) then
		for _, globals in apis do
			for _, library in next, globals do
				if rawequal(library, value) then
					return true
				end
			end
		end
	end
	return false
end

local function is_native(value: Function): boolean
	return info(value, "s") == "[C]"
end

-- Of the runtime's own functions, only those that `extend` makes hold a pack's values.
local function each_upvalue(holder: Function, visit: (number: number, name: string, value: any) -> ())
	for number = 1, if natives.environment_of(holder) or info(holder, "n") == "chained" then 255 else 0 do
		local name, value = natives.upvalue(holder, number)
		if not name then
			break
		end
		visit(number, name, if value == nil then NIL else value)
	end
end

local function set_upvalue(holder: Function, number: number, value: any)
	natives.set_upvalue(holder, number, if rawequal(value, NIL) then nil else value)
end

-- Outermost first.
local function functions_running(thread: thread): Slots
	local running: Table = {}
	while info(thread, #running, "f") do
		table.insert(running, 1, (info(thread, #running, "f")))
	end
	running[1] = running[1] or natives.body_of(thread)
	return running
end

-- An environment's metatable is the runtime's, and no slot.
local function context_of(object: Table): Table?
	local metatable = natives.metatable_of(object)
	return if metatable and not provided_to(object) then metatable else nil
end

local function read(object: Table, key: any): any
	return if rawequal(key, CONTEXT) then context_of(object) else rawget(object, key)
end

local function slots_of(object: any): Slots
	local slots: Slots = {}
	if type(object) == "table" and not natives.metatable_of(object) then
		slots = table.clone(object)
	elseif type(object) == "table" then
		for key, value in next, object do
			slots[key] = value
		end
		slots[CONTEXT] = context_of(object)
	elseif type(object) == "thread" then
		slots = functions_running(object)
	elseif type(object) == "buffer" then
		slots.contents = buffer.tostring(object)
	elseif type(object) == "function" and is_native(object) then
		slots.coroutine = natives.coroutine_of(object)
	elseif type(object) == "function" then
		each_upvalue(object, function(_: number, name: string, value: any)
			slots[name] = value
		end)
		slots[CONTEXT] = natives.environment_of(object)
	end
	return slots
end

-- Sets a slot of a function, or of a table even if it is frozen.
local function write(object: any, key: any, value: any)
	if type(object) == "table" then
		local frozen = table.isfrozen(object)
		natives.set_frozen(object, false)
		if rawequal(key, CONTEXT) then
			natives.set_metatable(object, value)
		else
			rawset(object, key, value)
		end
		natives.set_frozen(object, frozen)
	elseif rawequal(key, CONTEXT) then
		natives.set_environment(object, value)
	else
		each_upvalue(object, function(number: number, name: string)
			if name == key then
				set_upvalue(object, number, value)
			end
		end)
	end
end

-- Adds to `records` each object that `root` leads to, with the slots that `look_up` gives for it.
-- It stops at an object that is there already, or for which `look_up` gives none.
local function record(records: { [any]: Slots }, root: any, look_up: (object: any) -> Slots?)
	if not is_object(root) or records[root] then
		return
	end
	local pending = {}
	local function reach(value: any)
		local slots = is_object(value) and not records[value] and look_up(value)
		if slots then
			records[value] = slots
			table.insert(pending, slots)
		end
	end
	reach(root)
	for _, slots in pending do
		for key, value in slots do
			reach(key)
			reach(value)
		end
	end
end

return {
	CONTEXT = CONTEXT,
	NIL = NIL,
	is_object = is_object,
	is_built_in = is_built_in,
	is_native = is_native,
	each_upvalue = each_upvalue,
	set_upvalue = set_upvalue,
	slots_of = slots_of,
	read = read,
	write = write,
	record = record,
}
