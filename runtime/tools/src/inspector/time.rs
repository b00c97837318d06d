//! The Time tab: the table of `--stats`, live. Timing slows a game, so it is on only while this tab shows.

use std::time::Duration;

use egui::{Rect, ScrollArea, Shape, Ui};
use snout_script::Game;
use snout_sim::stats::Phase;

use super::theme;
use crate::stats::{self, Section};

/// The seconds that each reading is an average over.
const PERIOD: f64 = 0.5;

#[derive(Default)]
pub struct TimeTab {
    /// Whether this tab turned timing on. If `--stats` did, its totals are left alone.
    is_timing: bool,
    sections: Vec<Section>,
    read_at: f64,
    /// What the inspector itself has taken since then, and over how many frames.
    inspector_time: (Duration, u32),
    inspector_per_frame: Duration,
}

impl TimeTab {
    pub fn stop(&mut self, game: &mut Game) {
        self.inspector_time = Default::default();
        if std::mem::take(&mut self.is_timing) {
            game.stop_stats();
        }
    }

    pub fn add_inspector_time(&mut self, time: Duration) {
        self.inspector_time = (self.inspector_time.0 + time, self.inspector_time.1.saturating_add(1));
    }

    pub fn show(&mut self, ui: &mut Ui, game: &mut Game) {
        if game.world().stats.clock.is_none() {
            self.is_timing = true;
            game.start_stats(crate::stats::now);
        }
        let now = ui.input(|input| input.time);
        if now >= self.read_at + PERIOD {
            self.read(game);
            self.read_at = now;
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if self.sections.is_empty() {
                theme::hint(ui, "Play or step the game to time it.");
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            self.sections
                .iter()
                .filter(|section| !section.rows.is_empty())
                .for_each(|section| show_section(ui, section));
            let own = format!("{:.3}", self.inspector_per_frame.as_secs_f64() * 1000.0);
            theme::row(ui, ("these panels, ms a frame", theme::DIM), (&own, theme::DIM));
        });
    }

    /// A paused game keeps its last reading.
    fn read(&mut self, game: &mut Game) {
        if game.world().stats.runs[Phase::Input as usize] > 0 {
            self.sections = stats::sections(&game.world());
        }
        if self.is_timing {
            game.start_stats(crate::stats::now);
        }
        let (time, frames) = std::mem::take(&mut self.inspector_time);
        self.inspector_per_frame = time / frames.max(1);
    }
}

fn show_section(ui: &mut Ui, section: &Section) {
    theme::row(ui, (section.title, theme::HIGHLIGHT), ("ms a tick", theme::DIM));
    let longest = section.rows.iter().map(|row| row.milliseconds).fold(f64::MIN_POSITIVE, f64::max);
    for row in &section.rows {
        let behind = ui.painter().add(Shape::Noop);
        let detail = if row.detail.is_empty() { String::new() } else { format!(" ×{}", row.detail) };
        let time = format!("{:.3}", row.milliseconds);
        let rect = theme::row(ui, (&format!("{}{detail}", row.name), theme::TEXT), (&time, theme::TEXT)).rect;
        let bar = Rect::from_min_size(rect.min, rect.size() * egui::vec2((row.milliseconds / longest) as f32, 1.0));
        ui.painter().set(behind, Shape::rect_filled(bar.shrink2(egui::vec2(0.0, 1.0)), 0.0, theme::RAISED));
    }
    ui.add_space(10.0);
}
