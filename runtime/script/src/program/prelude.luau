-- Ties the runtime's Luau together: loads the packs, and hands a game over from one load to the next.

type Table = { [any]: any }
type Function = (...any) -> ...any

type Natives = { has_file: (pack: number, path: string) -> boolean }

type Load = {
	scopes: { any },
	-- The callbacks and defaults that the definitions use, by their labels.
	definitions: Table,
	generation: any,
	-- Takes note of everything, once the definitions have been read.
	finish: () -> (),
}

local natives: Natives, api: Table, scope_chunk: Function, values_chunk: Function, merge_chunk: Function = ...
local scoping = scope_chunk(natives, api)
local values = values_chunk(natives)
local merging = merge_chunk(natives, scoping.provided_by, values.chain(print, print))

local function load(packs: number, entry: string, previous: Load?): Load
	local scopes, definitions = {}, {}
	local generation = { roots = { definitions = definitions, scopes = {} }, initial = {} }
	for pack = 1, packs do
		local scope = scoping.new_scope(pack)
		scopes[pack], generation.roots.scopes[pack] = scope, { environment = scope.environment, modules = scope.modules }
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

	local function finish()
		merging.remember(generation, generation.roots)
		for _, scope in scopes do
			function scope.on_late_module(path: string, name: string)
				table.insert(scope.late, { path = path, name = name })
				merging.remember(generation, scope.modules[path])
				generation.initial[scope.modules][path] = scope.modules[path]
			end
		end
	end

	return { scopes = scopes, definitions = definitions, generation = generation, finish = finish }
end

-- Returns what `merge` does.
local function take_over(old: Load, new: Load): Table
	local update, count_stale = merging.merge(old.generation, new.generation)
	for _, scope in new.scopes do
		scope.inhabit(update(scope.environment))
		scope.modules = update(scope.modules)
	end
	return { update = update, count_stale = count_stale }
end

return { load = load, take_over = take_over, copy = values.copy, equal = values.equal, chain = values.chain }
