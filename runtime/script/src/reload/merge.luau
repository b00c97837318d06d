-- Carries what play has done to the scripts' own data over to a new load of them.
--
-- After each load, every table and function that the scripts made is noted with its slots: a table's
-- keys, a function's upvalues. A reload pairs the old objects with the new, then settles each slot
-- three ways: if the script's initial value is the same, play's value stays, and if not, the edit wins.
--
-- Old tables live on, with new contents, so whatever refers to one stays right: a field, a coroutine,
-- an instance's class. New functions replace the old. Nothing is written until the new scripts have
-- loaded and their definitions have passed, and nothing after that point can fail.

type Table = { [any]: any }
type Function = (...any) -> ...any
type Slots = { [any]: any }

type Natives = {
	metatable_of: (Table) -> Table?,
	set_metatable: (Table, Table?) -> (),
	environment_of: (Function) -> Table?,
	set_environment: (Function, Table) -> (),
	-- The name and value of an upvalue, counting from 1.
	upvalue: (Function, number) -> (string?, any),
	set_upvalue: (Function, number, any) -> (),
	set_frozen: (Table, boolean) -> (),
}

-- One load of the scripts. `initial` has each object's slots as they were when it had finished.
export type Generation = { roots: Table, initial: { [any]: Slots } }

-- `provided_by` has every pack's environment as a key. `chained` is a function that `chain` made.
local natives: Natives, provided_by: Table, chained: Function = ...
local info = debug.info

local METATABLE, NIL = table.freeze({}), table.freeze({})
local CHAINED = table.concat({ info(chained, "sl") }, ":")
local OBJECTS = { table = true, ["function"] = true, thread = true, buffer = true }

local function is_object(value: any): boolean
	return OBJECTS[type(value)] ~= nil and not rawequal(value, NIL)
end

local function is_native(value: any): boolean
	return info(value, "s") == "[C]"
end

-- Whether a function's upvalues are a pack's business.
local function is_scripted(value: Function): boolean
	return natives.environment_of(value) ~= nil or table.concat({ info(value, "sl") }, ":") == CHAINED
end

local function each_upvalue(value: Function, visit: (number: number, name: string, value: any) -> ())
	for number = 1, if is_scripted(value) then 255 else 0 do
		local name, held = natives.upvalue(value, number)
		if not name then
			break
		end
		visit(number, name, held)
	end
end

local function slots_of(object: any): Slots
	local slots: Slots = {}
	if type(object) == "table" then
		for key, value in next, object do
			slots[key] = value
		end
		slots[METATABLE] = if provided_by[object] then nil else natives.metatable_of(object)
	elseif type(object) == "function" then
		each_upvalue(object, function(_: number, name: string, value: any)
			slots[name] = if value == nil then NIL else value
		end)
	elseif type(object) == "buffer" then
		slots.contents = buffer.tostring(object)
	end
	return slots
end

local function write(object: any, key: any, value: any)
	if type(object) == "function" then
		each_upvalue(object, function(number: number, name: string)
			if name == key then
				natives.set_upvalue(object, number, if rawequal(value, NIL) then nil else value)
			end
		end)
		return
	end
	local frozen = table.isfrozen(object)
	natives.set_frozen(object, false)
	if rawequal(key, METATABLE) then
		natives.set_metatable(object, value)
	else
		rawset(object, key, value)
	end
	natives.set_frozen(object, frozen)
end

-- Notes the initial slots of all that `root` leads to.
local function remember(generation: Generation, root: any)
	local initial, pending = generation.initial, {}
	local function reach(value: any)
		if is_object(value) and not rawequal(value, METATABLE) and not initial[value] then
			initial[value] = slots_of(value)
			table.insert(pending, value)
		end
	end
	reach(root)
	for _, object in pending do
		for key, value in initial[object] do
			reach(key)
			reach(value)
		end
	end
end

-- Finds the functions, and the variables, whose file and name say which they are. A variable is found
-- as one of the functions that use it, and counts as one variable if they all agree on its value.
local function index_names(generation: Generation): ({ [string]: any }, { [string]: any })
	local functions, variables = {}, {}
	for object, slots in generation.initial do
		if type(object) ~= "function" or not natives.environment_of(object) then
			continue
		end
		local file, name = info(object, "sn")
		if name ~= "" then
			functions[`{file}:{name}`] = functions[`{file}:{name}`] == nil and object
		end
		local live = slots_of(object)
		for variable, value in slots do
			local found = variables[`{file}:{variable}`]
			local agrees = found and rawequal(found.initial, value) and rawequal(found.live, live[variable])
			variables[`{file}:{variable}`] = (found == nil or agrees) and { initial = value, live = live[variable] }
		end
	end
	return functions, variables
end

local function sorted_keys(slots: Slots): { any }
	local keys = {}
	for key in slots do
		table.insert(keys, key)
	end
	local function rank(key: any): string
		return if type(key) == "string" or type(key) == "number" then tostring(key) else ""
	end
	table.sort(keys, function(a: any, b: any): boolean
		return rank(a) < rank(b)
	end)
	return keys
end

-- Pairs objects by name where a name is enough, and otherwise by the way to them from the roots.
-- Returns each old object's successor, each new one's predecessor, and the old variables by name.
local function pair_up(old: Generation, new: Generation): (Table, Table, { [string]: any })
	local successor, predecessor, pending = {}, {}, {}
	local function pair(before: any, after: any)
		if not (is_object(before) and old.initial[before] and is_object(after) and new.initial[after]) then
			return
		elseif type(before) ~= type(after) or rawequal(before, after) or successor[before] or predecessor[after] then
			return
		elseif type(before) == "function" and table.concat({ info(before, "sn") }) ~= table.concat({ info(after, "sn") }) then
			return
		elseif type(before) == "buffer" and old.initial[before].contents ~= new.initial[after].contents then
			return
		end
		successor[before], predecessor[after] = after, before
		table.insert(pending, before)
	end

	local old_functions, old_variables = index_names(old)
	local new_functions, new_variables = index_names(new)
	pair(old.roots, new.roots)
	for pack, scope in new.roots.scopes do
		pair(old.roots.scopes[pack].environment, scope.environment)
	end
	for _, name in sorted_keys(new_functions) do
		pair(old_functions[name], new_functions[name])
	end
	for _, name in sorted_keys(new_variables) do
		if old_variables[name] and new_variables[name] then
			pair(old_variables[name].initial, new_variables[name].initial)
		end
	end
	for _, before in pending do
		local after = new.initial[successor[before]]
		for key, value in old.initial[before] do
			pair(value, after[successor[key] or key])
		end
	end
	return successor, predecessor, old_variables
end

-- Merges, and turns `new` into the generation in play. Returns a function that brings any other value
-- up to date, and one that counts the functions and coroutines which that found with no new code.
local function merge(old: Generation, new: Generation): ((any) -> any, () -> number)
	local successor, predecessor, old_variables = pair_up(old, new)

	-- What stands for a value from now on.
	local function current(value: any): any
		if not is_object(value) then
			return value
		end
		local is_code = type(value) == "function" and not is_native(value)
		return (if is_code then successor[value] else predecessor[value]) or value
	end

	local function is_same(before: any, after: any): boolean
		local is_nan = type(before) == "number" and before ~= before and after ~= after
		return rawequal(before, after) or is_nan or (is_object(before) and rawequal(successor[before] or false, after))
	end

	local function was_edited(root: Table): boolean
		local seen, pending = { [root] = true }, { root }
		for _, before in pending do
			local old_slots, new_slots = old.initial[before], new.initial[successor[before]]
			for key, value in new_slots do
				if not is_same(old_slots[predecessor[key] or key], value) then
					return true
				end
			end
			for key, value in old_slots do
				if new_slots[successor[key] or key] == nil then
					return true
				elseif type(value) == "table" and successor[value] and not seen[value] and key ~= METATABLE then
					seen[value] = true
					table.insert(pending, value)
				end
			end
		end
		return false
	end

	local function settle(initial: any, live: any, fresh: any): any
		-- A table that play has put aside for another can't take an edit key by key.
		local replaced = type(initial) == "table" and successor[initial] and not rawequal(initial, live)
		return if is_same(initial, fresh) and not (replaced and was_edited(initial)) then live else fresh
	end

	-- Every decision is made before the first write, as functions share their variables.
	local writes = {}
	for after, fresh in new.initial do
		local before = predecessor[after]
		local initial: Slots, live: Slots = before and old.initial[before] or {}, before and slots_of(before) or {}
		if type(after) == "function" then
			for name, value in fresh do
				local variable = if initial[name] ~= nil
					then { initial = initial[name], live = live[name] }
					else old_variables[`{info(after, "s")}:{name}`]
				if variable then
					table.insert(writes, { object = after, key = name, value = settle(variable.initial, variable.live, value) })
				end
			end
		elseif type(after) == "table" and before then
			local function settle_key(key: any, value: any)
				local settled = settle(initial[key], live[key], value)
				if not rawequal(settled, live[key]) then
					table.insert(writes, { object = before, key = key, value = settled })
				end
			end
			for key, value in fresh do
				settle_key(predecessor[key] or key, value)
			end
			for key in initial do
				if fresh[successor[key] or key] == nil then
					settle_key(key, nil)
				end
			end
		end
	end
	for _, change in writes do
		write(change.object, change.key, change.value)
	end

	local visited, stale = {}, 0
	local function update(root: any): any
		local pending = {}
		local function reach(value: any): any
			local now = current(value)
			if is_object(now) and not visited[now] then
				visited[now] = true
				table.insert(pending, now)
			end
			return now
		end
		local result = reach(root)
		for _, object in pending do
			local environment = type(object) == "function" and natives.environment_of(object)
			if environment and predecessor[environment] then
				natives.set_environment(object, predecessor[environment])
			end
			if type(object) == "thread" or environment and not new.initial[object] then
				stale += 1
			end
			for key, value in if type(object) == "buffer" then {} else slots_of(object) do
				local new_key, new_value = if rawequal(key, METATABLE) then key else reach(key), reach(value)
				if not rawequal(new_key, key) then
					write(object, key, nil)
					write(object, new_key, new_value)
				elseif is_object(value) and not rawequal(new_value, value) then
					write(object, key, new_value)
				end
			end
		end
		return result
	end

	local initial = {}
	for object, slots in new.initial do
		update(object)
		local carried = {}
		for key, value in slots do
			carried[current(key)] = current(value)
		end
		initial[current(object)] = carried
	end
	new.roots, new.initial = current(new.roots), initial
	return update, function(): number
		return stale
	end
end

return { remember = remember, merge = merge }
