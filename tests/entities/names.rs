//! A game's own names hide the built-in ones that came after the first release.

use super::{Folder, Play, error_of, play};

#[test]
fn a_global_hides_a_later_built_in_one_in_every_script() {
    let files = [
        (
            "scripts/main.lua",
            "wait = nil require('other') entity('game', { init = function() show() wait = { 5 } show() end })",
        ),
        ("scripts/other.lua", "function show() print(wait and wait[1]) end"),
    ];
    assert_eq!(Play::start(Folder::new(&files), snout::options()).checked().printed(), ["nil", "5"]);
    assert!(error_of("world = 1").message.contains("part of Snout's API"));
    assert!(error_of("entity('game', { init = function() wait = 1 end })").message.contains("part of Snout's API"));
}

#[test]
fn a_field_hides_a_later_method_in_its_own_kind_only() {
    let mut play = play(
        "a, b = nil, nil entity('old', { model = { blocked = 5, map_id = function(self) return self.blocked end } }) entity('new', {})",
    );
    play.eval("a, b = spawn('old'), spawn('new') a.blocked += 1");
    assert_eq!(play.eval("a.blocked, a:map_id(), b:map_id()"), "6 6 nil");
}
