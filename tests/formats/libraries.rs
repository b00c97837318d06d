//! Other people's modules, under `scripts/lib/`.

use crate::*;

fn with_library(main: &str, modules: &[(&str, &str)]) -> Folder {
    let folder = Folder::new(&[("scripts/main.lua", main)]);
    modules.iter().for_each(|(name, text)| folder.write(&format!("scripts/lib/{name}.lua"), text));
    folder
}

#[test]
fn a_library_has_lenient_globals_and_the_game_does_not() {
    let text = "return { absent = absent or io, leak = function() counter = (counter or 0) + 1 return counter end,
        template = function() return loadstring('return unset')() end, call = function(f) return f() end }";
    let mut play = start(with_library("old = require('lib.old')", &[("old", text)])).checked();
    assert_eq!(play.eval("old.absent, old.leak(), old.leak(), old.template()"), "nil 1 2 nil");
    for code in ["absent", "old.call(function() return absent end)", "absent = 1"] {
        let error = play.game.eval(code).unwrap_err();
        assert!(
            error.message.contains("unknown global \"absent\"") && error.message.contains("scripts/lib/"),
            "{error}"
        );
    }
    assert!(play.game.eval("package.loaded").is_err());
}

#[test]
fn libraries_find_one_another_through_package() {
    let modules = [
        ("kit/init", "local kit = { size = 3 } package.loaded[...] = kit kit.part = require('kit.part')"),
        ("kit/part", "return require('kit').size + #package.config:sub(1, 1) + #package.loaded.string.rep('a', 2)"),
        ("bundle", "package.preload.inner = function(name) return name end return require('inner') .. package.path"),
    ];
    let mut play = start(with_library("kit = require('lib.kit')", &modules)).checked();
    assert_eq!(play.eval("kit.part, require('kit') == kit, require('bundle'):sub(1, 18)"), "6 true innerscripts/?.lua");
    play.folder.edit("scripts/lib/kit/init.lua", "size = 3", "size = 4");
    play.game.reload().unwrap();
    assert_eq!(play.eval("kit.part, require('kit') == kit"), "7 true");
}

#[test]
fn check_reads_only_the_libraries_that_are_required() {
    let modules = [
        ("used", "if ngx then require('cjson') io.write(table.getn2) end return require('helper')"),
        ("helper", "return 1"),
        ("spec", "goto continue"),
    ];
    let folder = with_library("function later() return require('used') end", &modules);
    assert_eq!(check(&folder), [[""; 0]; 2]);
    folder.write("scripts/lib/helper.lua", "return 1 +");
    assert!(check(&folder)[0][0].starts_with("scripts/lib/helper.lua:1: "));
}

#[test]
fn an_unknown_standard_module_is_named() {
    assert!(common::error_of("require('@snout/none')").message.starts_with("unknown module \"@snout/none\""));
}
