-- Works out which of the new scripts' objects and variables are the old scripts' over again.
--
-- A name is trusted where its file has only one of it. The rest are paired by the way to them from
-- the roots, key by key and upvalue by upvalue.

type Table = { [any]: any }
type Function = (...any) -> ...any
type Generation = { roots: { Table }, initial: { [any]: Table } }

type Natives = {
	environment_of: (Function) -> Table?,
	-- The same for all the functions that share a variable. Nil if it is never assigned to.
	upvalue_cell: (Function, number) -> number?,
}

-- One function's use of a variable. `name` has the file in it.
export type Use = { holder: Function, number: number, name: string, cell: number?, initial: any, live: any }

type Index = {
	uses: { [Function]: { [string]: Use } },
	-- By name, with false for a name that more than one has.
	functions: { [string]: any },
	variables: { [string]: any },
}

local natives: Natives, objects: any = ...
local info: Function, is_object = debug.info :: any, objects.is_object

local function index_of(generation: Generation): Index
	local index: Index = { uses = {}, functions = {}, variables = {} }
	for holder, slots in generation.initial do
		if type(holder) ~= "function" then
			continue
		end
		local file, own_name = info(holder, "sn")
		local is_scripted = natives.environment_of(holder) ~= nil
		if is_scripted and own_name ~= "" then
			index.functions[`{file}:{own_name}`] = index.functions[`{file}:{own_name}`] == nil and holder
		end
		index.uses[holder] = {}
		objects.each_upvalue(holder, function(number: number, short_name: string, live: any)
			local name, cell, initial = `{file}:{short_name}`, natives.upvalue_cell(holder, number), slots[short_name]
			local use: any = { holder = holder, number = number, name = name, cell = cell, initial = initial, live = live }
			index.uses[holder][name] = use
			local other = index.variables[name]
			local agrees = other == nil or other and other.cell == cell and rawequal(other.initial, initial)
			index.variables[name] = is_scripted and agrees and use
		end)
	end
	return index
end

local function sorted_keys(named: { [string]: any }): { string }
	local keys = {}
	for key in named do
		table.insert(keys, key)
	end
	table.sort(keys)
	return keys
end

-- Returns each old object's successor, and each new one's predecessor.
local function pair_objects(old: Generation, new: Generation, old_index: Index, new_index: Index): (Table, Table)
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

	for number, root in old.roots do
		pair(root, new.roots[number])
	end
	for _, name in sorted_keys(new_index.functions) do
		pair(old_index.functions[name], new_index.functions[name])
	end
	for _, name in sorted_keys(new_index.variables) do
		if old_index.variables[name] and new_index.variables[name] then
			pair(old_index.variables[name].initial, new_index.variables[name].initial)
		end
	end
	for _, before in pending do
		local after = new.initial[successor[before]]
		for key, value in old.initial[before] do
			pair(value, after[successor[key] or key])
		end
	end
	return successor, predecessor
end

-- Returns, for each new use of a variable that the old scripts had too, an old use of it.
local function pair_variables(old_index: Index, new_index: Index, predecessor: Table): { [Use]: Use }
	-- The uses of one cell go together, and an old cell goes to only one new one.
	local origins: { [any]: Use }, taken: { [number]: boolean } = {}, {}
	local function for_each_use(visit: (Use) -> ())
		for _, uses in new_index.uses do
			for _, use in uses do
				visit(use)
			end
		end
	end
	local function propose(use: Use, origin: any)
		local shared = origin and use.cell and origin.cell
		if origin and not origins[use.cell or use] and not taken[shared] then
			origins[use.cell or use] = origin
			if shared then
				taken[shared] = true
			end
		end
	end

	for_each_use(function(use: Use)
		local before = predecessor[use.holder]
		propose(use, before and old_index.uses[before][use.name])
	end)
	for_each_use(function(use: Use)
		propose(use, new_index.variables[use.name] and old_index.variables[use.name])
	end)
	local paired: { [Use]: Use } = {}
	for_each_use(function(use: Use)
		paired[use] = origins[use.cell or use]
	end)
	return paired
end

return function(old: Generation, new: Generation): (Table, Table, { [Use]: Use })
	local old_index, new_index = index_of(old), index_of(new)
	local successor, predecessor = pair_objects(old, new, old_index, new_index)
	return successor, predecessor, pair_variables(old_index, new_index, predecessor)
end
