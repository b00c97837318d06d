-- The runtime's own Luau: loads the packs, and hands a game over from one load to the next.

type Table = { [any]: any }
type Function = (...any) -> ...any

type Natives = {
	has_file: (pack: number, path: string) -> boolean,
	fail: (message: string) -> (),
	-- Keeps a table that will never change, and all that only it leads to, out of snapshots.
	mark_constant: (Table) -> (),
}

type Load = {
	scopes: { any },
	-- The callbacks and defaults that the definitions use, by their labels.
	definitions: Table,
	generation: any,
	-- Takes note of everything, once the definitions have been read.
	finish: () -> (),
}

local natives: Natives, api: Table, parts: { [string]: Function } = ...
local scripts = parts.wait(natives)
local additions: Table = { wait = scripts.wait }
local scoping = parts.scope(natives, api, additions)
local values = parts.values(natives)
local storing = parts.store(natives, values)
local objects = parts.objects(natives, { api, additions }, scoping.provided_to)
local lists = parts.lists(natives)
local merge = parts.merge(natives, objects, {
	pair_up = parts.pairing(natives, objects, lists, parts.likeness(natives, objects, lists)),
	settle = parts.settle(natives, objects, lists),
	explain = parts.conflicts(objects),
})

-- Luau can't interrupt a plain search, whose time can be the product of its two lengths.
local MOST_SEARCH_STEPS, SHORT_NEEDLE = 2 ^ 36, 64
for _, name in { "find", "split" } do
	local search: Function = api.string[name]
	api.string[name] = function(text: any, needle: any, ...: any): ...any
		local is_long = type(needle) == "string" and #needle > SHORT_NEEDLE
		if is_long and type(text) == "string" and (#text - #needle) * #needle > MOST_SEARCH_STEPS then
			natives.fail(`string.{name} would take too long: the limit is 2^36 for its two lengths multiplied`)
		end
		return search(text, needle, ...)
	end
end

-- Most of a generation is what each object held at first. Only the records of its roots ever change.
local function mark_constants(generation: any)
	for object, slots in generation.initial do
		if not table.find(generation.roots, object) then
			natives.mark_constant(slots)
		end
	end
end

local function load(packs: number, entry: string, previous: Load?): Load
	local scopes, definitions = {}, {}
	local generation: any = { roots = { definitions }, initial = {}, shelves = {} }
	for pack = 1, packs do
		local scope = scoping.new_scope(pack)
		scopes[pack] = scope
		table.insert(generation.roots, scope.environment)
		table.insert(generation.roots, scope.modules)
		-- A mod may be nothing but assets.
		if natives.has_file(pack, `scripts/{entry}.lua`) or natives.has_file(pack, `scripts/{entry}.luau`) then
			scope.provided.require(entry)
		end
		-- Modules that play had asked for get their new code now.
		for _, module in if previous then previous.scopes[pack].late else {} do
			if natives.has_file(pack, module.path) then
				scope.run(module.path, module.name)
				table.insert(scope.late, module)
			end
		end
	end

	local function note(root: Table, key: any)
		generation.initial[root][key] = rawget(root, key)
		objects.record(generation.initial, rawget(root, key), objects.slots_of)
	end

	local function finish()
		for _, root in generation.roots do
			objects.record(generation.initial, root, objects.slots_of)
		end
		mark_constants(generation)
		for _, scope in scopes do
			function scope.on_late_module(path: string, name: string, globals: { any })
				table.insert(scope.late, { path = path, name = name })
				note(scope.modules, path)
				for _, global in globals do
					note(scope.environment, global)
				end
			end
		end
	end

	return { scopes = scopes, definitions = definitions, generation = generation, finish = finish }
end

-- Returns what `merge` does.
local function take_over(old: Load, new: Load): (Function, Function, Table, Table)
	local update, update_inside, outdated, notes = merge(old.generation, new.generation)
	mark_constants(new.generation)
	for _, scope in new.scopes do
		scope.use_environment(update(scope.environment))
		scope.modules = update(scope.modules)
	end
	return update, update_inside, outdated, notes
end

return {
	load = load,
	take_over = take_over,
	additions = additions,
	start_script = scripts.start,
	script_digest = scripts.digest,
	store = storing.store,
	restore = storing.restore,
	copy = values.copy,
	equal = values.equal,
	chain = values.chain,
}
