//! What a player sees on simulated displays: the pacer and the renderer together.

mod common;

use std::time::Duration;

use common::Play;
use snout_script::pacing::Pacer;

/// The camera follows a runner at 3,600 pixels a second, past a post that is 8 pixels wide.
const GAME: &str = "
entity('runner', {})
entity('post', { size = { 8, 8 }, view = { color = '#ffffff' } })
entity('game', { init = function()
    spawn('post', { x = 4000 })
    camera.follow(spawn('runner', { vx = 3600 }))
end })";

#[test]
fn scrolling_is_even_on_every_display() {
    for (hertz, pixels_a_frame) in [(59.94, 60), (60.0, 60), (75.0, 48), (144.0, 25)] {
        let (mut play, mut pacer, mut columns) = (Play::new(GAME), Pacer::default(), Vec::new());
        for frame in 0..(1.5 * hertz) as u32 {
            let step = pacer.frame(Duration::from_secs_f64(f64::from(frame) / hertz));
            play.ticks(step.ticks as u32).game.set_tick_share(step.share);
            play.game.draw();
            let canvas = play.game.canvas();
            let row = canvas.pixels().chunks(320).nth(90).unwrap();
            columns.extend(row.iter().position(|pixel| *pixel == snout_gfx::Color::WHITE).filter(|x| *x > 0));
        }
        let steps: Vec<_> = columns.windows(2).map(|pair| pair[0] - pair[1]).collect();
        assert!(steps.len() > 3 && steps.iter().all(|step| *step == pixels_a_frame), "{steps:?} at {hertz} Hz");
    }
}
