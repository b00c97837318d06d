//! A game's own names hide the built-in ones that came after the first release.

use super::{Folder, Play, error_of};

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
