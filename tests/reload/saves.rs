//! Files as editors save them, and packs as people name them.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use crate::common::{Folder, snout};
use crate::{Live, MAIN};

/// A game whose `count` play has changed.
fn counting() -> Live {
    let mut live = Live::new(&version(0));
    live.eval("count = 7");
    live
}

fn version(number: u32) -> String {
    format!("count = 0 version = {number} entity('game', {{}})")
}

/// Waits until the game has seen what has been done to its files so far.
fn notice(live: &mut Live) {
    live.wait(|session| !session.game.changed_files().is_empty() || session.reloads > 0);
}

#[test]
fn rename_away_and_recreate() {
    let mut live = counting();
    let main = live.folder.path().join(MAIN);
    fs::rename(&main, main.with_extension("lua~")).unwrap();
    notice(&mut live);
    live.save(|folder| folder.write(MAIN, version(1)));
    assert_eq!(live.eval("version, count"), "1 7");
}

#[test]
fn truncate_then_write() {
    let mut live = counting();
    live.folder.write(MAIN, "");
    notice(&mut live);
    assert_eq!(live.session.reloads, 0, "an empty file is a save in progress");
    live.save(|folder| folder.write(MAIN, version(1)));
    assert_eq!(live.eval("version, count"), "1 7");
}

#[test]
fn write_then_rename_over_again_and_again() {
    let mut live = counting();
    for number in 1..4 {
        live.save(|folder| {
            folder.write("scripts/.main.lua.tmp", version(number));
            fs::rename(folder.path().join("scripts/.main.lua.tmp"), folder.path().join(MAIN)).unwrap();
        });
        assert_eq!(live.eval("version, count"), format!("{number} 7"));
    }
}

#[test]
fn several_files_make_one_reload() {
    let mut live = Live::of(&[
        (MAIN, "sum = require('a') + require('b')"),
        ("scripts/a.lua", "return 1"),
        ("scripts/b.lua", "return 2"),
    ]);
    let notes =
        live.save(|folder| ["scripts/a.lua", "scripts/b.lua"].iter().for_each(|path| folder.write(path, "return 10")));
    assert_eq!(notes, "reloaded scripts/a.lua, scripts/b.lua");
    assert_eq!((live.eval("sum").as_str(), live.session.reloads), ("20", 1));
}

#[test]
fn a_new_file_in_a_new_folder() {
    let mut live = counting();
    let error =
        live.try_save(|folder| folder.edit(MAIN, "version = 0", "version = require('ai.deep.plan')")).unwrap_err();
    assert!(error.message.contains("unknown module"), "{error}");
    for number in ["1", "2"] {
        live.save(|folder| folder.write("scripts/ai/deep/plan.lua", format!("return {number}")));
        assert_eq!(live.eval("version"), number);
    }
}

#[test]
fn a_file_or_its_whole_folder_is_deleted_and_restored() {
    let mut live = counting();
    live.try_save(|folder| fs::remove_file(folder.path().join(MAIN)).unwrap()).unwrap_err();
    live.ticks(1).save(|folder| folder.write(MAIN, version(0)));
    live.try_save(|folder| fs::remove_dir_all(folder.path().join("scripts")).unwrap()).unwrap_err();
    for number in [1, 2] {
        live.ticks(1).save(|folder| folder.write(MAIN, version(number)));
        assert_eq!(live.eval("version, count"), format!("{number} 7"));
    }
}

#[test]
fn a_file_that_is_read_in_the_middle_of_a_save_is_read_again() {
    let mut live = Live::of(&[(MAIN, "n = require('a')"), ("scripts/a.lua", "return 1")]);
    let pack = &live.session.game.packs()[0];
    live.folder.write("scripts/a.lua", "");
    assert_eq!(pack.read("scripts/a.lua").unwrap(), b"");
    assert_eq!(live.save(|folder| folder.write("scripts/a.lua", "return 1")), "reloaded scripts/a.lua");
}

#[test]
fn reading_saving_unchanged_and_other_files_reload_nothing() {
    let mut live = counting();
    fs::read(live.folder.path().join(MAIN)).unwrap();
    live.folder.write(MAIN, version(0));
    ["scripts/.main.lua.swp", "scripts/unused.lua", "notes.txt"].iter().for_each(|path| live.folder.write(path, "x"));
    assert!(!live.session.game.has_changed());
    assert_eq!(live.save(|folder| folder.write("pack.toml", "title = 'New'")), "reloaded pack.toml");
    assert_eq!((live.session.reloads, live.session.game.manifest().title.as_deref()), (1, Some("New")));
}

#[test]
fn only_the_games_own_folders_are_watched() {
    let mut live = Live::of(&[(MAIN, ""), ("assets/a.txt", ""), ("target/debug/x", ""), (".git/HEAD", "")]);
    live.touch();
    let names: Vec<_> =
        live.session.watched_folders().iter().map(|path| path.file_name().unwrap().to_owned()).collect();
    assert_eq!(names, ["assets", "scripts"]);
}

#[cfg(unix)]
#[test]
fn a_script_that_is_a_link_within_the_pack() {
    let folder = Folder::new(&[("source/game.lua", &version(0)), ("scripts/other.lua", "")]);
    std::os::unix::fs::symlink("../source/game.lua", folder.path().join(MAIN)).unwrap();
    let mut live = Live::start(folder);
    for number in [1, 2] {
        live.save(|folder| folder.write("source/game.lua", version(number)));
        assert_eq!(live.eval("version"), number.to_string());
    }
}

/// Runs the binary in `from`, and saves `folder`'s game once it has started.
fn reloads_when_named(folder: &Folder, from: &Path, name: &Path) {
    const SCRIPT: &str = "my game/scripts/main.lua";
    folder.write(SCRIPT, "entity('game', { on = { { after = 0, run = function() print('started') end } } })");
    let mut command = snout();
    command.current_dir(from).arg(name).args(["--headless", "--watch", "--ticks", "3600"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().as_deref(), Some("started"), "{name:?}");
    folder.write(SCRIPT, "entity('game', { update = function() print('reloaded') world.quit() end })");
    assert_eq!(lines.next().as_deref(), Some("reloaded"), "{name:?}");
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_pack_may_be_named_in_any_way() {
    let folder = Folder::new(&[]);
    let (outside, inside) = (folder.path(), folder.path().join("my game"));
    reloads_when_named(&folder, &inside, Path::new("."));
    reloads_when_named(&folder, outside, Path::new("my game"));
    reloads_when_named(&folder, outside, &inside);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&inside, outside.join("link")).unwrap();
        reloads_when_named(&folder, outside, Path::new("link"));
    }
}
