-- Notes the contents of every Lua object that a game can reach, and puts them back.
--
-- It is the walk that a reload starts from. Objects are put back in place, so whatever refers to one stays
-- right, and one that was made since simply drops out of reach. A table's copy keeps its layout, because the
-- order in which `pairs` visits it, now and after more keys are added, is part of the game.

type Table = { [any]: any }
type Function = (...any) -> ...any

type Natives = {
	metatable_of: (Table) -> Table?,
	set_metatable: (Table, Table?) -> (),
	set_frozen: (Table, boolean) -> (),
	-- With the same layout and no metatable. It also returns the bytes that the copy takes.
	copy_table: (Table) -> (Table, number),
	-- Gives the first table the contents and the layout of the second.
	fill_table: (Table, Table) -> (),
	environment_of: (Function) -> Table?,
	set_environment: (Function, Table) -> (),
	upvalue: (Function, number) -> (string?, any),
	set_upvalue: (Function, number, any) -> (),
}

type Load = { scopes: { any }, generation: any }

type Heap = {
	load: Load,
	-- The values in fields.
	held: { any },
	records: { [any]: Table },
	metatables: { [Table]: Table },
	frozen: { [Table]: boolean },
	bytes: number,
	-- Where a coroutine that is suspended starts, if there is one. Luau has no way to copy it.
	suspended: string?,
}

local natives: Natives, objects: any, provided_by: Table = ...
local info: Function = debug.info :: any

-- About what an object takes in `records`, and what the slots of a function take.
local ENTRY_BYTES, SLOTS_BYTES = 64, 256
-- A longer one is counted once, however often it is met.
local SHORT_STRING = 64
-- The upvalue in which what `string.gmatch` returns keeps its place.
local PLACE_IN_TEXT = 3

-- A string isn't copied, but it may come to be kept alive by the copies alone.
local function bytes_of_strings(heap: Heap): number
	local bytes, counted = 0, {}
	local function count(slots: any)
		for key, value in slots do
			if type(key) == "string" and #key > SHORT_STRING then
				counted[key] = true
			end
			if type(value) == "string" and #value > SHORT_STRING then
				counted[value] = true
			elseif type(value) == "string" then
				bytes += #value
			end
		end
	end
	count(heap.held)
	for object, slots in heap.records do
		if type(object) ~= "buffer" then
			count(slots)
		end
	end
	for text in counted do
		bytes += #text
	end
	return bytes
end

-- Returns nil if the copies would take more than `most_bytes`.
local function capture(load: Load, held: { any }, most_bytes: number): Heap?
	local heap: Heap = { load = load, held = held, records = {}, metatables = {}, frozen = {}, bytes = 16 * #held }
	local generation, roots = load.generation, table.clone(held)

	local function copy_table(object: Table): Table
		local copy, bytes = natives.copy_table(object)
		heap.bytes += bytes
		heap.frozen[object] = table.isfrozen(object) or nil :: any
		return copy
	end

	local function look_up(object: any): Table?
		heap.bytes += ENTRY_BYTES + if type(object) == "buffer" then buffer.len(object) else 0
		if heap.bytes > most_bytes then
			return nil
		elseif type(object) == "table" then
			local metatable = not provided_by[object] and natives.metatable_of(object)
			if metatable then
				heap.metatables[object] = metatable
				table.insert(roots, metatable)
			end
			return copy_table(object)
		end
		local slots = objects.slots_of(object)
		heap.bytes += SLOTS_BYTES
		if type(object) == "thread" and coroutine.status(object) == "suspended" then
			heap.suspended = table.concat({ info(slots[1], "sl") }, ":")
		elseif type(object) == "function" and objects.is_native(object) then
			slots.place = select(2, natives.upvalue(object, PLACE_IN_TEXT))
		end
		return slots
	end

	-- A reload works from these, and changes them. Of the records in `initial`, only those of the roots change.
	heap.records[generation.initial] = copy_table(generation.initial)
	for _, root in generation.roots do
		heap.records[generation.initial[root]] = copy_table(generation.initial[root])
	end
	for object in generation.initial do
		table.insert(roots, object)
	end
	table.insert(roots, generation.shelves)
	for _, scope in load.scopes do
		table.insert(roots, scope.late)
		table.insert(roots, scope.declared)
	end

	for _, root in roots do
		objects.record(heap.records, root, look_up)
	end
	heap.bytes += bytes_of_strings(heap)
	return if heap.bytes <= most_bytes then heap else nil
end

local function restore_function(object: Function, slots: Table)
	if slots.place and objects.is_native(object) then
		natives.set_upvalue(object, PLACE_IN_TEXT, slots.place)
	elseif not rawequal(natives.environment_of(object), slots[objects.CONTEXT]) then
		natives.set_environment(object, slots[objects.CONTEXT])
	end
	objects.each_upvalue(object, function(number: number, name: string)
		objects.set_upvalue(object, number, slots[name])
	end)
end

-- The collector must be stopped.
local function restore(heap: Heap)
	for object, slots in heap.records do
		if type(object) == "table" then
			natives.set_frozen(object, false)
			natives.fill_table(object, slots)
			natives.set_metatable(object, heap.metatables[object])
			natives.set_frozen(object, heap.frozen[object] == true)
		elseif type(object) == "function" then
			restore_function(object :: any, slots)
		elseif type(object) == "buffer" then
			buffer.writestring(object, 0, slots.contents)
		end
	end
	for _, scope in heap.load.scopes do
		scope.inhabit(scope.environment)
	end
end

local function has_all_of(first: Table, second: Table): boolean
	for key, value in first do
		local other = second[key]
		if not rawequal(value, other) and not (type(value) == "number" and value ~= value and other ~= other) then
			return false
		end
	end
	return true
end

-- Whether nothing changed between two captures. Nobody can tell that of a suspended coroutine.
local function are_alike(before: Heap, after: Heap): boolean
	local function match(first: any, second: any): boolean
		return second ~= nil and has_all_of(first, second) and has_all_of(second, first)
	end
	local alike = not before.suspended and match(before.held, after.held)
	for object, slots in before.records do
		alike = alike and match(slots, after.records[object])
	end
	return alike and match(before.metatables, after.metatables) and match(before.frozen, after.frozen)
end

return { capture = capture, restore = restore, are_alike = are_alike }
