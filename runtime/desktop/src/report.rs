//! A shipped game's crash report: the error and a recording, for the player to send to the game's maker.

use std::fs;
use std::path::{Path, PathBuf};

use snout_script::recording::{EXTENSION, Recorder};
use snout_script::{Error, Game};
use snout_tools::session::SaveReport;

/// For a session to [`leave`] its report with.
pub fn saver(folder: PathBuf) -> SaveReport {
    Box::new(move |game, error, recorder| leave(&folder, game, error, recorder))
}

/// Overwrites any earlier report in `folder`. Returns what to tell the player.
pub fn leave(folder: &Path, game: &Game, error: &Error, recorder: &Recorder) -> String {
    let recording = Path::new("error").with_extension(EXTENSION);
    let (recording, tick) = (recording.display(), game.world().tick);
    let advice = if recorder.has_ended() {
        format!("{recording} ends before the error. Its last line says why.")
    } else {
        format!("To see it happen: snout replay {recording} GAME")
    };
    let text = format!("error: {error:#}\n\nAt tick {tick}, with Snout {}.\n{advice}\n", env!("CARGO_PKG_VERSION"));
    let written = fs::create_dir_all(folder)
        .and_then(|()| fs::write(folder.join("error.txt"), text))
        .and_then(|()| fs::write(folder.join(recording.to_string()), recorder.text()));
    match written {
        Ok(()) => format!("To report this, send error.txt and {recording} from {}", folder.display()),
        Err(error) => format!("A report can't be written to {}: {error}", folder.display()),
    }
}
