//! Recordings: all that a run took from outside, and hashes that tell whether a replay matches.
//!
//! The file is lines of JSON: a [`Header`], then `[tick, event]` in the order of the ticks. It only ever grows
//! by whole lines, so a file cut short by a crash is still a valid recording.

mod input;
mod playback;
mod recorder;
mod saves;
mod sink;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::Game;
use input::InputChange;
pub use playback::Playback;
pub use recorder::Recorder;
pub use sink::{RecordingSink, SIGNATURE};

const FORMAT: u64 = 1;
pub const EXTENSION: &str = "replay";
pub const MOST_BYTES: usize = 128 << 20;
/// A day of play.
pub const MOST_TICKS: u32 = 5_184_000;

#[derive(Serialize, Deserialize)]
struct Header {
    format: u64,
    seed: u64,
    args: Vec<(String, String)>,
    #[serde(flatten)]
    environment: Environment,
}

/// What a recording was made with. A replay needs none of it, but it can explain a difference.
#[derive(Serialize, Deserialize)]
struct Environment {
    game: String,
    mods: Vec<String>,
    snout: String,
    system: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Event<'a> {
    /// Written before its tick runs, so that a tick that crashes can be played again.
    Input(InputChange),
    /// A pack's saved data as it was when a script first asked for it: a list of `[key, value]`.
    Saved {
        of: String,
        #[serde(borrow)]
        data: &'a RawValue,
    },
    /// The observable hash after the tick, in hexadecimal.
    Hash(String),
    /// What stopped the game.
    Error(String),
    /// Why nothing follows.
    End(String),
}

impl Environment {
    fn of(game: &Game) -> Self {
        let describe = |pack: &crate::Pack| {
            let version = pack.manifest().ok().and_then(|manifest| manifest.version);
            let name = pack.name().unwrap_or_default();
            version.map_or(name.clone(), |version| format!("{name} {version}"))
        };
        Self {
            game: describe(&game.packs()[0]),
            mods: game.packs()[1..].iter().filter(|pack| !pack.is_off()).map(describe).collect(),
            snout: env!("CARGO_PKG_VERSION").to_owned(),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
        }
    }

    /// A sentence for each way in which a replay's environment differs.
    fn differences(&self, now: &Self) -> impl Iterator<Item = String> {
        let mods = |it: &Self| if it.mods.is_empty() { "none".to_owned() } else { it.mods.join(", ") };
        let parts = [
            ("game", self.game.clone(), now.game.clone()),
            ("mods", mods(self), mods(now)),
            ("Snout", self.snout.clone(), now.snout.clone()),
            ("system", self.system.clone(), now.system.clone()),
        ];
        let differing = parts.into_iter().filter(|(_, then, now)| then != now);
        differing.map(|(what, then, now)| {
            format!("{what}: recorded with {:?}, replayed with {now:?}", format!("{then:.200}"))
        })
    }
}
