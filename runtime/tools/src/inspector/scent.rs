//! The Scent tab: which layer is shaded, each one's value under the cursor, and sliders for its settings.

use egui::{Align, Layout, ScrollArea, Slider, SliderClamping, Ui};
use snout_sim::defs::{ScentDef, ScentModel};
use snout_sim::{DVec2, ScentId, limits};

use super::theme;
use crate::journal::Tone;
use crate::session::Session;

/// The seconds between changes while a slider is dragged, since each one adds a keyframe.
const THROTTLE: f64 = 0.2;

#[derive(Default)]
pub struct ScentTab {
    /// Settings that have not been applied yet.
    draft: Option<(ScentId, ScentModel)>,
    last_applied: f64,
}

impl ScentTab {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, cursor: Option<DVec2>) {
        let defs = session.game.world().defs.clone();
        let scents = defs.scents.iter().enumerate().filter(|(_, scent)| !scent.dormant);
        if scents.clone().next().is_none() {
            return theme::hint(ui, "This game has no scents.");
        }
        let cell = cursor.map(|point| session.game.world().map.cell(point));
        let place = cell.map_or("point at the game".to_owned(), |cell| format!("at cell {}, {}", cell.x, cell.y));
        theme::row(ui, ("Choose one to shade it", theme::DIM), (&place, theme::DIM));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (index, scent) in scents {
                ui.push_id(index, |ui| self.scent(ui, session, ScentId::new(index), scent, cursor));
            }
            ui.separator();
            theme::hint(ui, "These settings last until the next save. Copy the ones that you like into the script.");
        });

        let (now, is_dragging) = ui.input(|input| (input.time, input.pointer.any_down()));
        if let Some((id, model)) = self.draft.take_if(|_| !is_dragging || now >= self.last_applied + THROTTLE) {
            self.last_applied = now;
            if let Err(error) = session.edit(|game| game.world_mut().tune_scent(id, model)) {
                session.journal.keep(Tone::Error, &error.to_string());
            }
        }
    }

    fn scent(&mut self, ui: &mut Ui, session: &mut Session, id: ScentId, scent: &ScentDef, cursor: Option<DVec2>) {
        let before = self.draft.filter(|(drafted, _)| *drafted == id).map_or(scent.model, |(_, model)| model);
        let mut model = before;
        ui.separator();
        ui.horizontal(|ui| {
            let is_shaded = session.overlay.scent == Some(id);
            if ui.radio(is_shaded, theme::shorten(&scent.name, 20)).clicked() {
                session.overlay.scent = (!is_shaded).then_some(id);
            }
            ui.weak(match model {
                ScentModel::Diffuse(_) => "diffuse",
                ScentModel::Trail { .. } => "trail",
                ScentModel::Distance { .. } => "distance",
            });
            let world = session.game.world();
            if let Some(level) = cursor.map(|point| world.scents.field(id).smell(&world.map, point, false)) {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.colored_label(theme::GOOD, theme::number(level.into()))
                });
            }
        });
        settings(ui, &mut model);
        if model != before {
            self.draft = Some((id, model));
        }
    }
}

fn settings(ui: &mut Ui, model: &mut ScentModel) {
    ui.spacing_mut().slider_width = (ui.available_width() - 150.0).max(40.0);
    // By default, a slider rounds and clamps a value that it is only showing.
    let mut add = |name: &str, slider: Slider| {
        ui.add(
            slider
                .clamping(SliderClamping::Edits)
                .update_while_editing(false)
                .custom_parser(theme::on_enter(ui))
                .text(name),
        );
    };
    match model {
        ScentModel::Diffuse(model) => {
            add("spread", Slider::new(&mut model.spread, 0.0..=limits::SCENT_SPREAD as f32));
            add("decay", Slider::new(&mut model.decay, 0.0..=1.0).logarithmic(true).smallest_positive(1e-4));
            add("passes", Slider::new(&mut model.passes, 1..=limits::SCENT_PASSES).logarithmic(true));
            ui.checkbox(&mut model.absorb, "walls absorb");
        }
        ScentModel::Trail { decay } => {
            let most = decay.max(1000.0);
            add("decay", Slider::new(decay, 0.0..=most).logarithmic(true).smallest_positive(0.01));
        }
        ScentModel::Distance { diagonal } => _ = ui.checkbox(diagonal, "diagonal"),
    }
}
