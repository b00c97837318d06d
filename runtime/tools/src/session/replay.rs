//! Plays a recording in a session. Its input goes into the history, so the replay can be rewound, inspected and
//! taken over like live play.

use snout_script::recording::Playback;

use super::Session;

impl Session {
    /// The game must have just started, with the recording's options.
    pub fn replay(&mut self, mut playback: Playback) {
        playback.start_over();
        (self.playback, self.difference) = (Some(playback), None);
        self.play_recorded();
        self.compare_with_file();
    }

    /// Pauses at the first difference, and says when the recording is over.
    pub(super) fn compare_with_file(&mut self) {
        let Some(playback) = self.playback.as_mut().filter(|_| self.difference.is_none()) else { return };
        match playback.verify(&self.game) {
            Err(difference) => {
                self.announce(vec![difference.to_string()]);
                self.difference = Some(difference);
                self.pause();
            }
            Ok(()) if playback.is_over() => {
                // An error has a screen of its own.
                let summary = playback.conclude(&mut self.game);
                summary.into_iter().for_each(|lines| self.announce(lines));
            }
            Ok(()) => {}
        }
    }
}
