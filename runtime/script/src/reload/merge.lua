-- Carries what play has done to the scripts' own data over to a new load of them.
--
-- After each load, every object that the scripts made is noted with its slots. A reload pairs the old
-- objects with the new, then settles each slot three ways: if the script's initial value is the same,
-- play's value stays, and if not, the edit wins.
--
-- Old tables and variables live on, with new contents, so whatever refers to one stays right: a field,
-- a closure, an instance's class. New functions replace the old. Nothing is written until the new
-- scripts have loaded and their definitions have passed, and nothing after that point can fail.

type Table = { [any]: any }
type Function = (...any) -> ...any
type Records = { [any]: Table }

type Natives = {
	environment_of: (Function) -> Table?,
	-- Makes an upvalue of the first function the same variable as one of the second.
	share_upvalue: (Function, number, Function, number) -> (),
}

-- One load of the scripts.
export type Generation = {
	-- The definitions' callbacks and defaults, then each pack's globals and modules.
	roots: { Table },
	-- Each object's slots as they were when the load had finished.
	initial: Records,
	-- What edits have taken out of each root, kept in case it comes back, so that a half-made save loses nothing.
	shelves: { { [any]: { initial: any, live: any, records: Records } } },
}

local natives: Natives, objects: any, pair_up: (Generation, Generation) -> (Table, Table, Table) = ...
local info: Function, CONTEXT = debug.info :: any, objects.CONTEXT
local is_object, slots_of, write = objects.is_object, objects.slots_of, objects.write

local function unshelve(old: Generation, new: Generation)
	for number, shelf in old.shelves do
		local root = old.roots[number]
		for key, kept in shelf do
			if new.initial[new.roots[number]][key] == nil then
				continue
			elseif rawget(root, key) == nil then
				old.initial[root][key] = kept.initial
				write(root, key, kept.live)
				for object, slots in kept.records do
					old.initial[object] = old.initial[object] or slots
				end
			end
			shelf[key] = nil
		end
	end
end

local function shelve(old: Generation, new: Generation, successor: Table)
	local function if_unpaired(object: any): Table?
		return if successor[object] then nil else old.initial[object]
	end
	for number, root in old.roots do
		local shelf = old.shelves[number] or {}
		-- They are shared, as each key may lead to all of them.
		local records: Records = {}
		for key, initial in old.initial[root] do
			if type(key) == "string" and new.initial[new.roots[number]][key] == nil then
				shelf[key] = { initial = initial, live = rawget(root, key), records = records }
				objects.record(records, initial, if_unpaired)
			end
		end
		new.shelves[number] = shelf
	end
end

-- A field's default is a private copy that play never touches, so the new one stands as it is. The old
-- one is left as it was, to tell which entities still have it.
local function unpair_defaults(definitions: Table, successor: Table, predecessor: Table)
	local pending = { definitions }
	for _, outer in pending do
		for _, value in next, outer do
			if type(value) == "table" and successor[value] then
				predecessor[successor[value]], successor[value] = nil, nil
				table.insert(pending, value)
			end
		end
	end
end

-- Gives each table that lives on, and each new function, what its slots should hold now.
local function settle_all(old: Generation, new: Generation, successor: Table, predecessor: Table, origins: Table)
	local function is_same(before: any, after: any): boolean
		local is_nan = type(before) == "number" and before ~= before and after ~= after
		return rawequal(before, after) or is_nan or (after ~= nil and rawequal(successor[before], after))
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
				elseif type(value) == "table" and successor[value] and not seen[value] and key ~= CONTEXT then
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

	local function settle_table(before: Table, fresh: Table)
		local initial, live = old.initial[before], slots_of(before)
		local function settle_key(key: any, value: any)
			local settled = settle(initial[key], live[key], value)
			if not rawequal(settled, live[key]) then
				write(before, key, settled)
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

	for use, origin in origins do
		if use.cell and origin.cell then
			natives.share_upvalue(use.holder, use.number, origin.holder, origin.number)
		end
		objects.set_upvalue(use.holder, use.number, settle(origin.initial, origin.live, use.initial))
	end
	for before, after in successor do
		if type(before) == "table" then
			settle_table(before, new.initial[after])
		end
	end
end

-- Merges, and turns `new` into the generation in play. Returns a function that brings any other value
-- up to date, and a table in which that notes the first line, by file, of code that it couldn't replace.
return function(old: Generation, new: Generation): ((any) -> any, { [string]: number })
	unshelve(old, new)
	local successor, predecessor, origins = pair_up(old, new)
	unpair_defaults(old.roots[1], successor, predecessor)
	shelve(old, new, successor)
	settle_all(old, new, successor, predecessor, origins)

	-- What stands for each object from now on, if it is another.
	local replacements: Table = {}
	for before, after in successor do
		if type(before) == "function" and not objects.is_native(before) then
			replacements[before] = after
		else
			replacements[after] = before
		end
	end

	local visited: Table, pending: { any }, outdated: { [string]: number } = {}, {}, {}
	local function visit(value: any): any
		if is_object(value) and type(value) ~= "buffer" and not visited[value] then
			visited[value] = true
			table.insert(pending, value)
		end
		return value
	end

	local function update_slots(object: any)
		if type(object) == "function" and not new.initial[object] and natives.environment_of(object) then
			local file, line = info(object, "sl")
			outdated[file] = math.min(outdated[file] or line, line)
		end
		-- A coroutine stays in the functions that it is in.
		local is_fixed = type(object) == "thread" or type(object) == "function" and objects.is_native(object)
		for key, value in slots_of(object) do
			local new_key = visit(replacements[key] or key)
			local new_value = visit(not is_fixed and replacements[value] or value)
			if not rawequal(new_key, key) then
				write(object, key, nil)
				write(object, new_key, new_value)
			elseif is_object(value) and not rawequal(new_value, value) then
				write(object, key, new_value)
			end
		end
	end

	local function update(value: any): any
		local current = visit(replacements[value] or value)
		while #pending > 0 do
			update_slots(table.remove(pending))
		end
		return current
	end

	local initial: Records = {}
	for object, slots in new.initial do
		local carried = {}
		for key, value in slots do
			carried[replacements[key] or key] = replacements[value] or value
		end
		initial[update(object)] = carried
	end
	new.roots, new.initial = old.roots, initial
	return update, outdated
end
