-- Copies, compares and combines the values of definitions. No metamethod runs.

type Table = { [any]: any }
type Function = (...any) -> ...any

type Natives = {
	metatable_of: (Table) -> Table?,
	set_metatable: (Table, Table?) -> (),
}

local natives: Natives = ...

-- Tables are copied all the way down, and share their metatables with the originals.
local function copy(original: any): any
	local copies: { [Table]: Table }, pending: { Table } = {}, {}
	local function copy_of(value: any): any
		if type(value) == "table" and not copies[value] then
			copies[value] = {}
			table.insert(pending, value)
		end
		return if type(value) == "table" then copies[value] else value
	end

	local result = copy_of(original)
	for _, from in pending do
		local into = copies[from]
		for key, value in next, from do
			into[key] = copy_of(value)
		end
		natives.set_metatable(into, natives.metatable_of(from))
	end
	return result
end

local function equal(first: any, second: any): boolean
	local matched: { [Table]: Table }, pending: { Table } = {}, {}
	local function may_match(a: any, b: any): boolean
		if type(a) ~= "table" or type(b) ~= "table" then
			return rawequal(a, b) or (type(a) == "number" and a ~= a and b ~= b)
		elseif not matched[a] then
			matched[a] = b
			table.insert(pending, a)
		end
		return rawequal(matched[a], b)
	end

	local alike = may_match(first, second)
	for _, a in pending do
		alike = alike and rawequal(natives.metatable_of(a), natives.metatable_of(matched[a]))
		for key, value in next, a do
			alike = alike and may_match(value, rawget(matched[a], key))
		end
		for key in next, matched[a] do
			alike = alike and rawget(a, key) ~= nil
		end
	end
	return alike
end

-- For `extend`: the result is the second's, unless it gives none.
local function chain(first: Function, second: Function): Function
	-- A reload knows it by this name.
	local function chained(...: any): any
		local earlier = first(...)
		local later = second(...)
		return if later == nil then earlier else later
	end
	return chained
end

return { copy = copy, equal = equal, chain = chain }
