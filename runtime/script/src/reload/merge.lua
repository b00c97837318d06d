-- Carries what play has done to the scripts' own data over to a new load of them.
--
-- After each load, every object that the scripts made is noted with its slots. A reload pairs the old
-- objects with the new, settles each slot three ways, and then replaces the references to what is gone.
--
-- Old tables and variables live on, with new contents, so whatever refers to one stays right: a field,
-- a closure, an instance's class. New functions replace the old. Nothing is written until the new
-- scripts have loaded and their definitions have passed, and nothing after that point can fail.

type Table = { [any]: any }
type Function = (...any) -> ...any
type Records = { [any]: Table }

type Natives = {
	environment_of: (Function) -> Table?,
	-- A hash of a Lua function's code. That, and those of the functions written inside it, become keys of `all`.
	code_digest: (Function, all: Table?) -> number,
	-- Moves each frame of a coroutine into the replacement of its function, if that has the same code.
	move_frames: (thread, replacements: Table) -> (),
	-- False for a value that leads to no object, and so needs no visit.
	may_hold_objects: (any) -> boolean,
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

type Steps = { pair_up: Function, settle: Function, explain: Function }

local natives: Natives, objects: any, steps: Steps = ...
local info: Function, CONTEXT = debug.info :: any, objects.CONTEXT
local is_object, slots_of, write = objects.is_object, objects.slots_of, objects.write
local may_hold_objects = natives.may_hold_objects
local EMPTY: { any } = {}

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

-- Merges, and turns `new` into the generation in play. Returns a function that brings another value up to date,
-- one that does so for what a list of values hold, a table in which those note the first line, by file, of
-- edited code that they couldn't replace, and a note for each conflict.
return function(old: Generation, new: Generation): (Function, Function, { [string]: number }, { string })
	unshelve(old, new)
	local pairing = steps.pair_up(old, new)
	local successor = pairing.successor
	unpair_defaults(old.roots[1], successor, pairing.predecessor)
	shelve(old, new, successor)
	local notes = steps.explain(old, steps.settle(old, new, pairing))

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
		if may_hold_objects(value) and not visited[value] then
			visited[value] = true
			table.insert(pending, value)
		end
		return value
	end

	local new_code: Table = {}
	for object in new.initial do
		if type(object) == "function" then
			natives.code_digest(object, new_code)
		end
	end
	local function note_if_outdated(closure: Function)
		if not new_code[natives.code_digest(closure)] then
			local file, line = info(closure, "sl")
			outdated[file] = math.min(outdated[file] or line, line)
		end
	end

	local function update_slots(object: any)
		if type(object) == "function" and natives.environment_of(object) then
			note_if_outdated(object)
		elseif type(object) == "thread" then
			-- Its errors then have the new line numbers.
			natives.move_frames(object, replacements)
		end
		-- A coroutine stays in any function that was edited.
		local is_fixed = type(object) == "thread" or type(object) == "function" and objects.is_native(object)
		local moved: Table?
		-- Most objects are tables, which need no copy: only keys that they have are written meanwhile.
		for key, value in next, if type(object) == "table" then object else slots_of(object) do
			if is_object(value) then
				local new_value = visit(not is_fixed and replacements[value] or value)
				if not rawequal(new_value, value) then
					write(object, key, new_value)
				end
			end
			if is_object(key) and not rawequal(visit(replacements[key] or key), key) then
				local keys: Table = moved or {}
				table.insert(keys, key)
				moved = keys
			end
		end
		for _, key in moved or EMPTY do
			write(object, replacements[key], rawget(object, key))
			write(object, key, nil)
		end
		local metatable = type(object) == "table" and objects.read(object, CONTEXT)
		if metatable and not rawequal(visit(replacements[metatable] or metatable), metatable) then
			write(object, CONTEXT, replacements[metatable])
		end
	end

	local function update_inside(values: { any })
		for _, value in values do
			visit(replacements[value] or value)
		end
		while #pending > 0 do
			update_slots(table.remove(pending))
		end
	end

	local function update(value: any): any
		update_inside({ value })
		return replacements[value] or value
	end

	local initial: Records = {}
	for object, slots in new.initial do
		local carried = table.clone(slots)
		for key, value in slots do
			if replacements[key] or replacements[value] then
				carried[key] = nil
				carried[replacements[key] or key] = replacements[value] or value
			end
		end
		initial[visit(replacements[object] or object)] = carried
	end
	update_inside(EMPTY)
	new.roots, new.initial = old.roots, initial
	return update, update_inside, outdated, notes
end
