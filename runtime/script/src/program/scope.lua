-- Gives each pack an environment of its own, with strict globals and its own `require`.

type Table = { [any]: any }
type Function = (...any) -> ...any

type Natives = {
	has_file: (pack: number, path: string) -> boolean,
	-- The path of a module, which may be relative to the script that asks for it.
	find_module: (pack: number, name: string) -> string,
	compile_text: (text: string, name: string, environment: Table) -> (Function?, string?),
	-- Runs a file as top-level code, unless it is running already.
	run_file: (pack: number, path: string, environment: Table, name: string) -> any,
	is_top_level: () -> boolean,
	-- Nil for a function that isn't a pack's. Unlike `getfenv`, this doesn't switch native code off.
	environment_of: (Function) -> Table?,
	metatable_of: (Table) -> Table?,
	set_metatable: (Table, Table?) -> (),
	reachable_bytes: () -> number,
	save: { get: (pack: number, key: any) -> any, set: (pack: number, key: any, value: any) -> () },
	-- These raise an error at the line of the script that led here.
	fail: (message: string) -> never,
	fail_unknown: (what: string, name: string, known: { string }) -> never,
}

export type Scope = {
	environment: Table,
	-- What the pack can read but not assign: the API, `require`, `game`.
	provided: Table,
	-- The globals that top-level code has assigned to.
	declared: { [any]: boolean },
	-- Each module's result, by its path.
	modules: { [string]: any },
	-- The modules that were first required during play.
	late: { { path: string, name: string } },
	run: (path: string, name: string) -> any,
	-- Makes a table the pack's environment.
	use_environment: (environment: Table) -> (),
	-- Told of a module that is first required during play, and of the globals that it declared.
	on_late_module: ((path: string, name: string, globals: { any }) -> ())?,
}

-- `additions` are the globals that came after the first release. A pack's own global of the same name hides one.
local natives: Natives, api: Table, additions: Table = ...

-- The VM's globals will soon lose these.
local setfenv, rawget, info = setfenv, rawget, debug.info

-- A key of the metatable of each pack's environment, which no script can reach or forge.
local PROVIDED = newproxy()

-- What a table is provided with, if it is a pack's environment.
local function provided_to(environment: Table): Table?
	local metatable = natives.metatable_of(environment)
	return metatable and rawget(metatable, PROVIDED)
end

-- Libraries read these to find out which Lua they are in, so they are nil and not errors.
local OTHER_LUAS = { _ENV = true, bit = true, jit = true }
local OUTSIDE = { dofile = true, io = true, loadfile = true, package = true }
local LIBRARIES = { bit32 = true, coroutine = true, debug = true, math = true, os = true, string = true, table = true, utf8 = true }

-- The function that `getfenv` or `setfenv` means: one given as it is, or by its level in the stack.
local function function_at(target: any): Function?
	local found = if type(target) == "number" and target >= 1 then (info :: any)(target + 2, "f") else target
	return if type(found) == "function" then found else nil
end

-- Whether the nearest script on the stack is someone else's library. Text that one has loaded counts as part of it.
local function is_in_library(): boolean
	for level = 2, 16 do
		local source: string = info(level, "s") or ""
		if string.sub(source, 1, 1) ~= "[" then
			return string.find(`/{source}`, "/scripts/lib/", 1, true) ~= nil
		end
	end
	return false
end

local function new_scope(pack: number): Scope
	local declared: { [any]: boolean } = {}
	local declared_in_order: { any } = {}
	local provided: Table = table.clone(api)
	for name, value in additions do
		provided[name] = value
	end
	local scope: Scope

	local function fail_undeclared(name: any): never
		local known = {}
		for _, names in { provided, scope.environment } do
			for other in next, names do
				table.insert(known, tostring(other))
			end
		end
		return natives.fail_unknown("global", tostring(name), known)
	end

	-- A module has one result, by whichever name it is asked for.
	local function module_key(name: any): any
		local exists, path = pcall(natives.find_module, pack, name)
		return if exists then path else name
	end

	local package = {
		config = "/\n;\n?\n!\n-\n",
		cpath = "",
		path = "scripts/?.lua;scripts/?/init.lua;scripts/lib/?.lua;scripts/lib/?/init.lua",
		preload = {} :: Table,
		loaded = setmetatable({}, {
			__index = function(_, name: any): any
				return scope.modules[module_key(name)] or (LIBRARIES[name] and api[name])
			end,
			__newindex = function(_, name: any, result: any)
				scope.modules[module_key(name)] = result
			end,
		}),
	}

	local function read(_: Table, name: any): any
		if declared[name] or OTHER_LUAS[name] then
			return nil
		elseif is_in_library() then
			return if name == "package" then package else nil
		elseif name == "game" then
			natives.fail("game is not there at top level, which only defines things; use it in a callback")
		elseif name == "package" then
			natives.fail(`there is no "package", as a pack can't reach outside itself; a library that needs it goes in scripts/lib/`)
		elseif OUTSIDE[name] then
			natives.fail(`there is no "{name}", as a pack can't reach outside itself; use require for code, and save for data`)
		end
		return fail_undeclared(name)
	end

	local function write(environment: Table, name: any, value: any)
		if additions[name] ~= nil and natives.is_top_level() then
			rawset(provided, name, nil)
		end
		if name == "game" or rawget(provided, name) ~= nil then
			-- Libraries do write `unpack = unpack or table.unpack`.
			if not rawequal(rawget(provided, name), value) then
				natives.fail(`"{name}" is part of Snout's API; use another name, or make yours local`)
			end
		elseif not declared[name] and natives.is_top_level() then
			declared[name] = true
			table.insert(declared_in_order, name)
			rawset(environment, name, value)
		elseif declared[name] or is_in_library() then
			rawset(environment, name, value)
		else
			fail_undeclared(name)
		end
	end

	local function run(path: string, name: string): any
		if scope.modules[path] == nil then
			local known = #declared_in_order
			local result = natives.run_file(pack, path, scope.environment, name)
			scope.modules[path] = if result == nil then scope.modules[path] or true else result
			if scope.on_late_module then
				local tell: Function = scope.on_late_module :: any
				tell(path, name, table.move(declared_in_order, known + 1, #declared_in_order, 1, {}))
			end
		end
		return scope.modules[path]
	end

	function provided.require(name: string): any
		-- In other Luas these are modules too.
		if LIBRARIES[name] and not natives.has_file(pack, `scripts/{name}.lua`) then
			return api[name]
		end
		-- A library may make up modules that have no file.
		if scope.modules[name] == nil and package.preload[name] then
			scope.modules[name] = package.preload[name](name) or scope.modules[name] or true
		end
		return scope.modules[name] or run(natives.find_module(pack, name), name)
	end

	provided.save = table.freeze({
		get = function(key: any): any
			return natives.save.get(pack, key)
		end,
		set = function(key: any, value: any)
			natives.save.set(pack, key, value)
		end,
	})

	function provided.load(chunk: any, name: string?, _mode: string?, environment: Table?): (Function?, string?)
		if type(chunk) == "function" then
			local pieces: { any } = {}
			for piece in chunk do
				if piece == "" then
					break
				end
				table.insert(pieces, piece)
			end
			chunk = table.concat(pieces)
		end
		return natives.compile_text(chunk, name or "loaded text", environment or scope.environment)
	end

	function provided.loadstring(text: string, name: string?): (Function?, string?)
		return natives.compile_text(text, name or "loaded text", scope.environment)
	end

	-- These two never reach the runtime's environment, or another pack's.
	function provided.getfenv(target: any): Table
		local found = function_at(target or 1)
		local environment = found and natives.environment_of(found)
		return if environment and not provided_to(environment) then environment else scope.environment
	end

	function provided.setfenv(target: any, environment: Table): Function
		local found = function_at(target)
		local current = found and natives.environment_of(found)
		if not current or (provided_to(current) and current ~= scope.environment) then
			natives.fail("setfenv can only change one of this pack's own functions")
		end
		return setfenv(found :: any, environment) :: any
	end

	-- So that `rawget(_G, name)` finds the API too.
	function provided.rawget(target: Table, key: any): any
		local value = rawget(target, key)
		local fallback = value == nil and provided_to(target)
		return if fallback then rawget(fallback, key) else value
	end

	-- Collection is automatic, so only the count is of use. It leaves garbage out, which differs from run to run.
	function provided.collectgarbage(option: string?): number
		return if option == "count" then natives.reachable_bytes() // 1024 else 0
	end

	local function use_environment(environment: Table)
		natives.set_metatable(environment, { __index = provided, __newindex = write, __metatable = false, [PROVIDED] = provided })
		scope.environment = environment
		rawset(provided, "_G", environment)
	end

	setmetatable(provided, { __index = read })
	scope = { environment = {}, provided = provided, declared = declared, modules = {}, late = {} } :: any
	scope.run, scope.use_environment = run, use_environment
	use_environment(scope.environment)
	return scope
end

return { new_scope = new_scope, provided_to = provided_to }
