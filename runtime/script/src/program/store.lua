-- The fields and views of stored entities, as plain data.
--
-- Booleans, numbers and strings stand for themselves. Anything else becomes a table with one key that says what it is.
-- The game's tables are listed apart, so that those which are shared, or contain themselves, come back that way.

type Table = { [any]: any }
type Field = { name: string, default: any, is_amount: boolean }

type Natives = {
	metatable_of: (Table) -> Table?,
	set_metatable: (Table, Table?) -> (),
	fields_of: (kind: string) -> { Field },
	-- The keys of an entity's view that differ from its state's, but for what it shows.
	changed_view_keys: (entity: any) -> { string },
	-- The one living entity of a kind, if there is just one, or else a despawned entity.
	only_one: (kind: string?) -> any,
	is_entity: (any) -> boolean,
	fail: (message: string) -> never,
}

local natives: Natives, values: any = ...

local function field_lists(): (kind: string) -> { Field }
	local lists: { [string]: { Field } } = {}
	return function(kind: string): { Field }
		lists[kind] = lists[kind] or natives.fields_of(kind)
		return lists[kind]
	end
end

local function metatable_of(value: any): Table?
	return if type(value) == "table" then natives.metatable_of(value) else nil
end

-- Adds `fields` and `view` to each of the data's entities, and `tables` to the data.
local function store(data: Table, entities: { any })
	local numbers: { [any]: number }, fields_of = {}, field_lists()
	local pending: { { source: Table, path: string } }, tables: { Table } = {}, {}
	for number, entity in entities do
		numbers[entity] = number
	end

	local function encode_entity(entity: any, path: string): Table
		if numbers[entity] then
			return { entity = numbers[entity] }
		elseif not entity.alive then
			return { despawned = true }
		elseif natives.only_one(entity.kind :: string) ~= entity then
			natives.fail(`can't store {path}: it is {entity}, which is neither being stored nor the only one of its kind`)
		end
		return { only = entity.kind }
	end

	-- `class` names the field whose default has the metatable that the value may have.
	local function encode(value: any, path: string, class: { any }?): any
		local sort = type(value)
		if sort == "boolean" or sort == "number" or sort == "string" then
			return value
		elseif value == nil then
			return { none = true }
		elseif sort == "vector" then
			return { vector = { value.x, value.y, value.z } }
		elseif sort == "buffer" then
			return { buffer = buffer.tostring(value) }
		elseif sort == "table" then
			if not numbers[value] then
				if metatable_of(value) and not class then
					natives.fail(`can't store {path}: it has a metatable, and not that of its field's default`)
				end
				local number = #tables + 1
				pending[number], tables[number], numbers[value] = { source = value :: any, path = path }, { class = class } :: any, number
			end
			return { table = numbers[value] }
		elseif not natives.is_entity(value) then
			natives.fail(`can't store {path}: it is a {sort}`)
		end
		return encode_entity(value, path)
	end

	for number, entity in entities do
		local stored, fields, view = data.entities[number], {}, {}
		for _, field in fields_of(entity.kind) do
			local value = entity[field.name]
			if not values.equal(value, field.default) then
				local is_of_class = metatable_of(value) and metatable_of(value) == metatable_of(field.default)
				local class = if is_of_class then { entity.kind, field.name } else nil
				fields[field.name] = encode(value, `{entity.kind}.{field.name}`, class)
			end
		end
		for _, key in natives.changed_view_keys(entity) do
			view[key] = encode(entity.view[key], `{entity.kind}.view.{key}`)
		end
		stored.fields, stored.view = next(fields) and fields, next(view) and view
	end
	for number, item in pending do
		for key, value in next, item.source do
			-- A path is cut short, so that a long chain of tables takes linear time.
			local step = if type(key) == "string" then `.{key}` elseif type(key) == "number" then `[{key}]` else "[...]"
			local path = if #item.path < 200 then item.path .. step else item.path
			table.insert(tables[number], encode(key, `a key of {item.path}`))
			table.insert(tables[number], encode(value, path))
		end
	end
	data.tables = tables
end

-- `entities` has a despawned one for each whose kind is gone. Call the result once their states are set, for their views.
local function restore(data: Table, entities: { any }): () -> ()
	local fields_of = field_lists()
	local tables: { Table } = {}
	for number in data.tables :: { Table } do
		tables[number] = {}
	end

	local function decode(stored: any): any
		local value: Table = stored
		if type(stored) ~= "table" then
			return stored
		elseif value.vector then
			return vector.create(value.vector[1], value.vector[2], value.vector[3])
		elseif value.only or value.despawned then
			return natives.only_one(value.only)
		end
		return if value.buffer then buffer.fromstring(value.buffer :: any) else tables[value.table] or entities[value.entity]
	end

	for number, items in data.tables :: { any } do
		for index = 1, #items, 2 do
			tables[number][decode(items[index])] = decode(items[index + 1])
		end
		local class: { string }? = items.class
		for _, field in if class then fields_of(class[1] :: any) else {} do
			if class and field.name == class[2] then
				natives.set_metatable(tables[number], metatable_of(field.default))
			end
		end
	end
	for number, entity in entities do
		local stored = data.entities[number].fields or {}
		for _, field in if entity.alive then fields_of(entity.kind) else {} do
			local value = decode(stored[field.name])
			local is_valid = not field.is_amount or type(value) == "number" and value == value
			entity[field.name] = if stored[field.name] ~= nil and is_valid then value else values.copy(field.default)
		end
	end

	return function()
		for number, entity in entities do
			for key, value in entity.alive and data.entities[number].view or {} do
				-- A key that names a picture which is gone keeps its default.
				pcall(function()
					entity.view[key] = decode(value)
				end)
			end
		end
	end
end

return { store = store, restore = restore }
