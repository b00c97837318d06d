-- Puts a merge's conflicts into words, naming each value as its script does.

type Table = { [any]: any }
type Generation = { roots: { Table }, initial: { [any]: Table } }
type Conflict = { holder: any, key: any, live: any }

local objects: any = ...
local info: (...any) -> ...any = debug.info :: any

local MOST_NOTES, MOST_STEPS, LONGEST_TEXT = 5, 8, 40

-- For each object, the holder and the key of the slot by which it is nearest to a root.
local function find_ways(generation: Generation): (Table, Table)
	local holders: Table, keys: Table, pending: { any } = {}, {}, table.clone(generation.roots)
	for _, root in pending do
		holders[root] = false
	end
	for _, holder in pending do
		for key, value in generation.initial[holder] or {} do
			if generation.initial[value] and holders[value] == nil then
				holders[value], keys[value] = holder, key
				table.insert(pending, value)
			end
		end
	end
	return holders, keys
end

-- Nil for a value that has no short form.
local function literal(value: any): string?
	if type(value) == "string" then
		return if #value <= LONGEST_TEXT and not string.find(value, "%c") then `"{value}"` else nil
	elseif value == nil or rawequal(value, objects.NIL) then
		return "nil"
	end
	return if type(value) == "number" or type(value) == "boolean" then tostring(value) else nil
end

local function step(key: any): string
	if rawequal(key, objects.CONTEXT) then
		return "'s metatable"
	end
	return if type(key) == "string" and string.find(key, "^[%a_][%w_]*$") then `.{key}` else `[{literal(key) or "..."}]`
end

return function(generation: Generation, conflicts: { Conflict }): { string }
	if #conflicts == 0 then
		return {}
	end
	local holders, keys = find_ways(generation)
	-- It starts from a local, a global or a module.
	local function name_of(holder: any, key: any): string
		local steps = ""
		for _ = 1, MOST_STEPS do
			if type(holder) == "function" then
				return `{key}{steps} of {info(holder, "s")}`
			elseif holders[holder] == false and type(key) == "string" then
				return key .. steps
			elseif not holders[holder] then
				break
			end
			steps, holder, key = step(key) .. steps, holders[holder], keys[holder]
		end
		return `(...){step(key)}{steps}`
	end

	-- A variable has a conflict for each function that uses it.
	local notes, is_noted = {}, {}
	for _, conflict in conflicts do
		local name, value = name_of(conflict.holder, conflict.key), literal(conflict.live)
		local outcome = if value == "nil" then "has removed it" elseif value then `has made it {value}` else "has changed it"
		if not is_noted[name] then
			is_noted[name] = true
			table.insert(notes, `the edit of {name} waits for a restart: play {outcome}`)
		end
	end
	table.sort(notes)
	local shown = table.move(notes, 1, MOST_NOTES, 1, {})
	shown[#shown + 1] = if #notes > MOST_NOTES then `so do {#notes - MOST_NOTES} more edits` else nil
	return shown
end
