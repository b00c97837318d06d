//! An entity's last changes of state, each with its cause.

use std::rc::Rc;

use egui::{CursorIcon, Response, ScrollArea, Ui};
use snout_script::Game;
use snout_sim::trace::{Change, Verb};
use snout_sim::{EntityId, KindId, Place, World};

use super::theme;
use crate::session::Session;

const MOST_LISTED: usize = 20;

/// Newest first, each with its tick.
pub type Changes = [(u32, Rc<Change>)];

pub fn latest(world: &World, kind: KindId, id: EntityId) -> Box<Changes> {
    let changes = world.trace.iter().flat_map(|trace| trace.changes(kind, id, world.tick));
    changes.take(MOST_LISTED).map(|(tick, change)| (tick, Rc::clone(change))).collect()
}

/// Returns the tick of one that was clicked.
pub fn show(ui: &mut Ui, session: &Session, changes: &Changes) -> Option<u32> {
    theme::heading(ui, "WHY");
    let (now, mut clicked) = (session.game.world().tick, None);
    // Its height is fixed, so that the fields below stay under the pointer as the game plays.
    let height = 7.5 * theme::ROW_HEIGHT;
    ScrollArea::vertical().id_salt("changes").min_scrolled_height(height).max_height(height).auto_shrink(false).show(
        ui,
        |ui| {
            if changes.is_empty() {
                theme::hint(ui, "No change of state is on record.");
            }
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, (tick, change)) in changes.iter().enumerate() {
                let verb = match change.verb {
                    Verb::Go => "",
                    Verb::Push => " (push)",
                    Verb::Pop => " (pop)",
                };
                let (title, age) =
                    (format!("{} → {}{verb}", change.from, change.to), theme::seconds(now - tick) + " ago");
                let can_go = session.timeline().is_some_and(|timeline| timeline.span().contains(tick));
                let color = if index == 0 { theme::HIGHLIGHT } else { theme::TEXT };
                let response = theme::row(ui, (&title, color), (&age, if can_go { theme::LINK } else { theme::DIM }));
                if can_go
                    && response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text("Go back to this").clicked()
                {
                    clicked = Some(*tick);
                }
                ui.indent(index, |ui| causes(ui, &session.game, change));
                ui.add_space(5.0);
            }
        },
    );
    clicked
}

fn causes(ui: &mut Ui, game: &Game, change: &Change) {
    if let Some((words, place)) = &change.rule {
        // Finding its line is slow, so it is done only once it scrolls into view.
        let is_visible = ui.clip_rect().bottom() > ui.cursor().top();
        cause(ui, game, words, is_visible.then(|| place.as_ref()).flatten());
    }
    match (&change.caller, change.rule.is_some()) {
        (Some(caller), is_message) => {
            let function = caller.function.as_deref().unwrap_or("code");
            cause(ui, game, &format!("{} {function}", if is_message { "sent by" } else { "by" }), Some(&caller.place));
        }
        (None, false) => cause(ui, game, "from outside", None),
        (None, true) => {}
    }
}

fn cause(ui: &mut Ui, game: &Game, words: &str, place: Option<&Place>) {
    let response = theme::row(ui, (words, theme::TEXT), (&place.map(short_place).unwrap_or_default(), theme::DIM));
    place.into_iter().for_each(|place| show_source(&response, game, place));
}

/// Without its folders.
pub fn short_place(place: &Place) -> String {
    format!("{}:{}", theme::shorten(place.file.rsplit('/').next().unwrap_or_default(), 20), place.line)
}

fn show_source(response: &Response, game: &Game, place: &Place) {
    response.clone().on_hover_ui(|ui| {
        ui.colored_label(theme::HIGHLIGHT, theme::shorten(&place.to_string(), 100));
        ui.label(theme::shorten(&source_line(game, place), 100));
    });
}

/// Without its indentation. It is empty if the file can't be read.
pub fn source_line(game: &Game, place: &Place) -> String {
    let source = game.source(&place.file).unwrap_or_default();
    source.lines().nth(place.line.saturating_sub(1) as usize).unwrap_or_default().trim().to_owned()
}
