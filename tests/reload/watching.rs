//! A system that won't watch any more files.

use std::path::Path;

use notify::{Config, Error, ErrorKind, EventHandler, RecursiveMode, Result, WatcherKind};
use snout::watcher::Watcher;
use snout_script::Game;
use snout_tools::session::Session;

use crate::common::Folder;
use crate::{Live, MAIN};

/// It has room for this many watches, which never tell of anything.
struct Limited<const WATCHES: usize>(usize);

impl<const WATCHES: usize> notify::Watcher for Limited<WATCHES> {
    fn new<F: EventHandler>(_: F, _: Config) -> Result<Self> {
        Ok(Self(WATCHES))
    }

    fn watch(&mut self, _: &Path, _: RecursiveMode) -> Result<()> {
        self.0 = self.0.checked_sub(1).ok_or_else(|| Error::new(ErrorKind::MaxFilesWatch))?;
        Ok(())
    }

    fn unwatch(&mut self, _: &Path) -> Result<()> {
        Ok(())
    }

    fn kind() -> WatcherKind {
        WatcherKind::NullWatcher
    }
}

fn reports_and_reloads<const WATCHES: usize>() {
    let folder = Folder::new(&[(MAIN, "version = 1")]);
    let game = Game::start(vec![snout::folder::open(folder.path()).unwrap()], snout::options());
    let watcher = Box::new(Watcher::<Limited<WATCHES>>::new(game.packs()));
    let mut live = Live { session: Session::new(game, |_| (), Some(watcher)), folder };
    let (lines, _) = live.ticks(0).session.notice.take().unwrap();
    assert!(lines.len() == 1 && lines[0].contains("limit"), "{lines:?}");
    assert_eq!(live.edit("1", "22"), "reloaded scripts/main.lua");
    assert_eq!(live.eval("version"), "22");
}

#[test]
fn the_limit_on_watches_is_reported_once_and_saves_still_reload() {
    reports_and_reloads::<0>();
    reports_and_reloads::<1>();
}
