-- Works out which of the new scripts' objects and variables are the old scripts' over again.
--
-- A name is trusted where its file has only one of it. The rest are paired by the way to them from
-- the roots: key by key, upvalue by upvalue, and in a list by what each item holds.

type Table = { [any]: any }
type Function = (...any) -> ...any
type Generation = { roots: { Table }, initial: { [any]: Table } }

type Natives = {
	environment_of: (Function) -> Table?,
	-- The same for all the functions that share a variable. Nil if it is never assigned to.
	upvalue_cell: (Function, number) -> number?,
}

-- One function's use of a variable. `key` is the variable's name, and `name` has the file before that.
export type Use = { holder: Function, number: number, key: string, name: string, cell: number?, initial: any, live: any }

export type Pairing = {
	-- For each old object its new one, and the reverse.
	successor: Table,
	predecessor: Table,
	-- For each new use of a variable that the old scripts had too, an old use of it.
	origins: { [Use]: Use },
	likeness: any,
}

type Index = {
	uses: { [Function]: { [string]: Use } },
	-- By name, with false for a name that more than one has.
	functions: { [string]: any },
	variables: { [string]: any },
}

local natives: Natives, objects: any, lists: any, likeness_of: Function = ...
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
		objects.each_upvalue(holder, function(number: number, key: string, live: any)
			local name, cell, initial = `{file}:{key}`, natives.upvalue_cell(holder, number), slots[key]
			local use: any = { holder = holder, number = number, key = key, name = name, cell = cell, initial = initial, live = live }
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

local function has_objects(items: { any }): boolean
	for _, item in items do
		if is_object(item) then
			return true
		end
	end
	return false
end

local function pair_objects(old: Generation, new: Generation, old_index: Index, new_index: Index, likeness: any): (Table, Table)
	local successor, predecessor, pending = {}, {}, {}
	-- Steps that wait until all the surer pairs are known.
	local postponed: { () -> () } = {}
	local function may_pair(before: any, after: any): boolean
		if not (is_object(before) and old.initial[before] and is_object(after) and new.initial[after]) then
			return false
		elseif type(before) ~= type(after) or rawequal(before, after) or successor[before] or predecessor[after] then
			return false
		elseif type(before) == "function" then
			return table.concat({ info(before, "sn") }) == table.concat({ info(after, "sn") })
		elseif type(before) == "table" then
			return not objects.is_built_in(before) and not objects.is_built_in(after)
		end
		return type(before) ~= "buffer" or old.initial[before].contents == new.initial[after].contents
	end

	local function pair(before: any, after: any)
		if may_pair(before, after) then
			successor[before], predecessor[after] = after, before
			table.insert(pending, before)
		end
	end

	-- When `level = LEVELS[1]` comes to mean another table, the old one hasn't become that. So it waits for `LEVELS`.
	local function propose(before: any, after: any)
		if type(before) == "table" and may_pair(before, after) and likeness.is_doubtful(before, after) then
			table.insert(postponed, function()
				pair(before, after)
			end)
		else
			pair(before, after)
		end
	end

	local function in_old(item: any): any
		return predecessor[item]
	end

	local function pair_items(old_items: { any }, new_items: { any })
		for index, to in likeness.align(old_items, new_items, in_old) do
			pair(old_items[index], new_items[math.abs(to)])
		end
	end

	-- Keys that are objects, as in a set of listeners, and then their values.
	local function pair_keys(initial: Table, fresh: Table)
		pair_items(likeness.sorted_keys(initial, successor), likeness.sorted_keys(fresh, predecessor))
		for key, value in initial do
			if is_object(key) then
				propose(value, fresh[successor[key] or key])
			end
		end
	end

	local function pair_slots(initial: Table, fresh: Table)
		local old_items = initial[1] ~= nil and has_objects(initial) and lists.items_of(initial)
		local new_items = old_items and lists.items_of(fresh)
		if new_items then
			pair_items(old_items, new_items)
		end
		local has_object_keys = false
		for key, value in initial do
			if is_object(key) then
				has_object_keys = true
			elseif is_object(value) and not (new_items and type(key) == "number") then
				propose(value, fresh[key])
			end
		end
		if has_object_keys then
			table.insert(postponed, function()
				pair_keys(initial, fresh)
			end)
		end
	end

	local done = 0
	local function pair_pending()
		while done < #pending do
			done += 1
			pair_slots(old.initial[pending[done]], new.initial[successor[pending[done]]])
		end
	end

	for number, root in old.roots do
		pair(root, new.roots[number])
	end
	for _, name in sorted_keys(new_index.functions) do
		pair(old_index.functions[name], new_index.functions[name])
	end
	for _, name in sorted_keys(new_index.variables) do
		if old_index.variables[name] and new_index.variables[name] then
			propose(old_index.variables[name].initial, new_index.variables[name].initial)
		end
	end
	pair_pending()
	for _, step in postponed do
		step()
		pair_pending()
	end
	return successor, predecessor
end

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

return function(old: Generation, new: Generation): Pairing
	local old_index, new_index, likeness = index_of(old), index_of(new), likeness_of(old.initial, new.initial)
	local successor, predecessor = pair_objects(old, new, old_index, new_index, likeness)
	local origins = pair_variables(old_index, new_index, predecessor)
	return { successor = successor, predecessor = predecessor, origins = origins, likeness = likeness }
end
