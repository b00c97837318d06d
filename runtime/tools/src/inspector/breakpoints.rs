//! The list of breakpoints, under every tab. Each leads back to the last time that it applied.

use egui::{CursorIcon, Painter, Pos2, ScrollArea, TopBottomPanel, Ui};

use super::theme;
use crate::session::Session;

const MOST_ROWS_IN_VIEW: f32 = 4.5;

pub fn show(ui: &mut Ui, session: &mut Session) {
    if session.breakpoints().is_empty() {
        return;
    }
    let (now, mut cleared, mut seek) = (session.game.world().tick, None, None);
    let row_height = ui.spacing().interact_size.y + ui.spacing().item_spacing.y;
    let height = (session.breakpoints().len() as f32).min(MOST_ROWS_IN_VIEW) * row_height + 30.0;
    TopBottomPanel::bottom("breakpoints").frame(egui::Frame::NONE).exact_height(height).show_inside(ui, |ui| {
        theme::heading(ui, "PAUSE WHEN");
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            for breakpoint in session.breakpoints() {
                let previous = session.previous_hit(breakpoint);
                ui.horizontal(|ui| {
                    if ui.small_button("×").on_hover_text("Clear this breakpoint").clicked() {
                        cleared = Some(breakpoint.clone());
                    }
                    let (age, color) = match previous {
                        Some(tick) => (format!("last {} ago", theme::seconds(now - tick)), theme::LINK),
                        None => ("none earlier".to_owned(), theme::DIM),
                    };
                    let response = theme::row(ui, (&breakpoint.to_string(), theme::BAD), (&age, color));
                    if previous.is_some()
                        && response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text("Go back to it").clicked()
                    {
                        seek = previous;
                    }
                });
            }
        });
    });
    cleared.into_iter().for_each(|breakpoint| session.toggle_breakpoint(breakpoint));
    seek.into_iter().for_each(|tick| session.seek(tick));
}

/// The dot on a state or a pair rule that has a breakpoint.
pub fn mark(painter: &Painter, at: Pos2) {
    painter.circle(at, 4.0, theme::BAD, (1.0, theme::INSET));
}
