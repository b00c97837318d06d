//! Snapshots, and the timeline that is built on them.

#[path = "../common/mod.rs"]
mod common;
#[path = "../live/mod.rs"]
mod live;

mod budget;
mod code;
mod games;
mod lua;
mod outside;
mod scripts;
mod timeline;

use live::{Live, MAIN};
use snout_tools::timeline::Timeline;

/// The game's `x` counts the ticks in which "right" was down.
const WALKER: &str = r#"
local step = 1
entity("game", {
	model = { presses = 0, releases = 0 },
	update = function(self)
		if input.down("right") then self.x += step end
		if input.pressed("right") then self.presses += 1 end
		if input.released("right") then self.releases += 1 end
	end,
})"#;

impl Live {
    /// The walker after 100 ticks, with the key down from tick 21 to tick 60.
    fn walked() -> Self {
        let mut live = Self::new(WALKER);
        live.ticks(20).key("right", true).ticks(40).key("right", false).ticks(40);
        live
    }

    fn timeline(&self) -> &Timeline {
        self.session.timeline().unwrap()
    }

    #[track_caller]
    fn seek(&mut self, tick: u32) -> &mut Self {
        self.session.seek(tick);
        assert_eq!((self.timeline().position(), self.session.game.world().tick), (tick, tick));
        self
    }

    #[track_caller]
    fn replay(&mut self, ticks: u64) -> &mut Self {
        self.session.play_recorded();
        self.ticks(ticks)
    }

    #[track_caller]
    fn play_on(&mut self, ticks: u64) -> &mut Self {
        self.session.play_live();
        self.ticks(ticks)
    }

    fn hash(&self) -> u64 {
        self.session.game.hash().unwrap()
    }

    fn notice(&mut self) -> String {
        self.session.advance(0);
        self.session.notice.take().map(|(lines, _)| lines.join("\n")).unwrap_or_default()
    }
}
