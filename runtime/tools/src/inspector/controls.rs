//! What the rewind keys and the bar's buttons do.

use snout_sim::TICKS_PER_SECOND;

use crate::session::Session;

pub const SPEEDS: [(f64, &str); 4] = [(1.0, "1x"), (0.5, "1/2"), (0.25, "1/4"), (0.125, "1/8")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Rewind,
    StepBack,
    /// Pauses, or plays on live.
    Play,
    StepOn,
    /// Plays the recorded input, or pauses it. At the end of a mark, it goes back to its start.
    Replay,
    Slower,
    /// Marks from here to the end, or clears the mark.
    Mark,
}

impl Control {
    /// Whether holding its key down repeats it.
    pub fn repeats(self) -> bool {
        matches!(self, Self::Rewind | Self::StepBack | Self::StepOn)
    }

    pub fn apply(self, session: &mut Session) {
        let Some(timeline) = session.timeline() else { return };
        let (position, end, mark) = (timeline.position(), *timeline.span().end(), timeline.mark());
        match self {
            Self::Rewind => session.step(-TICKS_PER_SECOND as i32),
            Self::StepBack => session.step(-1),
            Self::StepOn => session.step(1),
            Self::Play if timeline.is_paused() => session.play_live(),
            Self::Play => session.pause(),
            Self::Replay if timeline.is_replaying() => session.pause(),
            Self::Replay => {
                if let Some(finished) = mark.filter(|mark| position >= end.min(*mark.end())) {
                    session.seek(*finished.start());
                }
                session.play_recorded();
            }
            Self::Slower => {
                let slower = SPEEDS.into_iter().map(|(speed, _)| speed).find(|speed| *speed < timeline.speed());
                session.set_speed(slower.unwrap_or(1.0));
            }
            Self::Mark => session.set_mark(mark.is_none().then_some(position..=end)),
        }
    }
}
