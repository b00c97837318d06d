//! Libraries in the styles in which pure Lua 5.1 is written.

use crate::common::{Folder, Play, error_of};

/// Runs `check` against a library, then again after a reload.
#[track_caller]
fn works(library: &[(&str, &str)], check: &str, expected: &str) {
    let main = [("scripts/main.lua", "lib = require('lib')")];
    let mut play = Play::start(Folder::new(&[&main, library].concat()), snout::options()).checked();
    assert_eq!(play.eval(check), expected);
    play.game.reload().unwrap();
    assert_eq!(play.eval(check), expected, "after a reload");
}

#[test]
fn one_that_probes_for_other_luas() {
    let library = r#"
        local unpack = unpack or table.unpack
        local loadstring = loadstring or load
        local has_bit, bitlib = pcall(require, "bit")
        bitlib = has_bit and bitlib or rawget(_G, "bit") or bit or bit32
        local math, globals = require("math"), _ENV or _G
        local is_51 = not jit and rawget(globals, "setfenv") ~= nil
        return { has_bit, bitlib.band(6, 3), is_51, math.pow(2, 3), math.fmod(7, 4), table.getn({ 1, 2 }), unpack({ 9 }) }"#;
    works(&[("scripts/lib.lua", library)], "unpack(lib)", "false 2 true 8 3 2 9");
}

#[test]
fn a_class_library() {
    let library = r#"
        local function class(name, parent)
            local methods = {}
            methods.__index = methods
            methods.__tostring = function(self) return name .. "(" .. self.n .. ")" end
            methods.__add = function(a, b) return a.class(a.n + b.n) end
            local new = { methods = methods, subclasses = setmetatable({}, { __mode = "k" }) }
            if parent then
                setmetatable(methods, parent.methods)
                parent.subclasses[new] = true
            end
            return setmetatable(new, {
                __index = methods,
                __newindex = methods,
                __call = function(self, ...) local it = setmetatable({ class = self }, methods) it:init(...) return it end,
            })
        end
        local Base = class("Base")
        function Base:init(n) self.n = n end
        return { Base = Base, Child = class("Child", Base) }"#;
    works(
        &[("scripts/lib.lua", library)],
        "lib.Child(1) + lib.Child(2), next(lib.Base.subclasses) == lib.Child",
        "Child(3) true",
    );
}

#[test]
fn a_serialiser_that_loads_text_in_an_empty_environment() {
    let library = r#"
        local M = {}
        function M.dump(value)
            if type(value) ~= "table" then return type(value) == "string" and ("%q"):format(value) or tostring(value) end
            local parts = {}
            for k, v in pairs(value) do parts[#parts + 1] = "[" .. M.dump(k) .. "]=" .. M.dump(v) end
            return "{" .. table.concat(parts, ",") .. "}"
        end
        function M.read(text)
            local chunk, problem = loadstring("return " .. text, "=data")
            if not chunk then return nil, problem end
            return select(2, pcall(setfenv(chunk, {})))
        end
        return M"#;
    let check = r#"lib.read(lib.dump({ a = { "x\n\"" } })).a[1] == "x\n\"", lib.read("math"), (lib.read("{"))"#;
    works(&[("scripts/lib.lua", library)], check, "true nil nil");
}

#[test]
fn load_takes_text_or_a_reader_and_sees_the_packs_globals() {
    let library = r#"
        level = 4
        local pieces = { "return ", "level", " + 1" }
        return { load("return level")(), load(function() return table.remove(pieces, 1) end)(),
                 load("return level", "x", "t", { level = 6 })(), loadstring("return ...")(7) }"#;
    works(&[("scripts/lib.lua", library)], "unpack(lib)", "4 5 6 7");
}

#[test]
fn a_module_that_sets_its_own_environment() {
    let library = r#"
        local M = setmetatable({}, { __index = getfenv(1) })
        setfenv(1, M)
        function twice(n) return math.max(n, 0) * 2 end
        return M"#;
    works(&[("scripts/lib.lua", library)], "lib.twice(4), rawget(_G, 'twice')", "8 nil");
}

#[test]
fn a_folder_that_finds_its_parts_by_its_own_name() {
    let library = [
        (
            "scripts/lib/init.lua",
            "local path = (...):gsub('%.init$', '') return { require(path .. '.core.heap'), require('./core/util') }",
        ),
        ("scripts/lib/core/heap.lua", "return require((...):match('(.-)[^%.]+$') .. 'util') + 1"),
        ("scripts/lib/core/util.lua", "runs = (rawget(_G, 'runs') or 0) + 1 return 1"),
    ];
    works(&library, "runs, unpack(lib)", "1 2 1");
}

#[test]
fn a_scheduler_of_coroutines_that_yield_through_pcall() {
    let library = r#"
        return function(task)
            local thread, seen = coroutine.create(function() return xpcall(task, debug.traceback) end), {}
            repeat
                local _, value, trace = coroutine.resume(thread)
                seen[#seen + 1] = trace or value
            until coroutine.status(thread) == "dead"
            return seen
        end"#;
    let check = "local seen = lib(function() coroutine.yield(world.tick()) error('oops') end)
        return seen[1], seen[2]:match('oops') , seen[2]:match('scripts/lib.lua:3')";
    works(&[("scripts/lib.lua", library)], check, "0 oops scripts/lib.lua:3");
}

#[test]
fn the_clock_is_the_games() {
    let mut play = Play::new("math.randomseed(os.time())");
    assert_eq!(play.ticks(90).eval("os.clock(), os.time(), collectgarbage('count') > 0"), "1.5 1 true");
}

#[test]
fn an_error_in_a_coroutine_or_in_loaded_text_has_the_line_of_a_script() {
    let in_coroutine = error_of("local run = coroutine.wrap(function()\nerror('oops')\nend)\nrun()");
    assert_eq!(in_coroutine.to_string(), "scripts/main.lua:2: oops");
    let in_text = error_of("\nloadstring('error(\"oops\")', 'data')()");
    assert_eq!(in_text.to_string(), "scripts/main.lua:2: [string \"data\"]:1: oops");
}
