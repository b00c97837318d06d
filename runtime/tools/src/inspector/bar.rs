//! The timeline bar: the history as a track to scrub along, and buttons for what the rewind keys do.

use egui::{Align, Align2, Button, Layout, PointerButton, Rect, Sense, Stroke, Ui, pos2, vec2};
use snout_sim::DT;

use super::controls::{Control, SPEEDS};
use super::theme;
use crate::session::Session;
use crate::timeline::Timeline;

/// The width of the status text beside the buttons.
const STATUS_WIDTH: f32 = 250.0;
/// The width of the history's length and size, beside the track.
const EXTENT_WIDTH: f32 = 124.0;

#[derive(Default)]
pub struct Bar {
    /// The tick where the drag that is marking a range began.
    marking_from: Option<u32>,
}

impl Bar {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        self.track(ui, session);
        let Some(timeline) = session.timeline() else { return };
        let pressed = ui.horizontal_wrapped(|ui| {
            let pressed = buttons(ui, timeline);
            if ui.available_size_before_wrap().x >= STATUS_WIDTH {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    status(ui, timeline, session.game.error().is_some())
                });
            }
            pressed
        });
        pressed.inner.into_iter().for_each(|control| control.apply(session));
    }

    fn track(&mut self, ui: &mut Ui, session: &mut Session) {
        let (id, row) = ui.allocate_space(vec2(ui.available_width().max(1.0), 18.0));
        let rect = row.with_max_x(row.right() - EXTENT_WIDTH.min(row.width() / 2.0));
        let response = ui.interact(rect, id, Sense::drag());
        let Some((start, end)) = session.timeline().map(|timeline| timeline.span().into_inner()) else { return };
        let tick_at =
            |x: f32| start + (((x - rect.left()) / rect.width()).clamp(0.0, 1.0) * (end - start) as f32).round() as u32;
        let x_of = |tick: u32| {
            rect.right() - rect.width() * (end - tick.clamp(start, end)) as f32 / (end - start).max(1) as f32
        };

        if let Some(tick) = response.interact_pointer_pos().map(|pointer| tick_at(pointer.x)) {
            if ui.input(|input| input.pointer.button_pressed(PointerButton::Secondary)) {
                self.marking_from = Some(tick);
                session.pause();
            }
            match self.marking_from {
                Some(from) => session.set_mark(Some(from.min(tick)..=from.max(tick))),
                None if session.timeline().is_some_and(|timeline| timeline.position() == tick) => session.pause(),
                None => session.seek(tick),
            }
        }
        self.marking_from.take_if(|_| !response.is_pointer_button_down_on());
        response.on_hover_text(
            "Drag to go back and forth. Drag with the right button to mark a range.\nA green line is a reload.",
        );

        let (Some(timeline), painter) = (session.timeline(), ui.painter()) else { return };
        let between =
            |from: u32, to: u32, inset: f32| Rect::from_x_y_ranges(x_of(from)..=x_of(to), rect.y_range().shrink(inset));
        painter.rect_filled(rect.shrink2(vec2(0.0, 5.0)), 2.0, theme::RAISED);
        painter.rect_filled(between(start, timeline.position(), 5.0), 2.0, theme::LINE);
        if let Some(mark) = timeline.mark() {
            painter.rect_filled(between(*mark.start(), *mark.end(), 1.0), 2.0, theme::LINK.gamma_multiply(0.45));
        }
        for reload in timeline.reloads() {
            painter.vline(x_of(reload).round(), rect.y_range(), Stroke::new(2.0, theme::GOOD));
        }
        let extent = format!("{:.0} s in {:.1} MB", f64::from(end - start) * DT, timeline.bytes() as f64 / 1e6);
        painter.text(row.right_center(), Align2::RIGHT_CENTER, extent, theme::FONT, theme::DIM);
        let head = pos2(x_of(timeline.position()).round(), rect.center().y);
        painter.rect_filled(Rect::from_center_size(head, vec2(6.0, 16.0)), 2.0, theme::HIGHLIGHT);
    }
}

fn buttons(ui: &mut Ui, timeline: &Timeline) -> Option<Control> {
    let (is_paused, is_past) = (timeline.is_paused(), timeline.position() < *timeline.span().end());
    let (play, play_help) = match (is_paused, is_past) {
        (false, _) => ("Pause", "F8"),
        (true, false) => ("Play", "F8"),
        (true, true) => ("Play", "F8: play on live from here, and forget what came after"),
    };
    let speed = SPEEDS.into_iter().find(|(speed, _)| *speed <= timeline.speed()).map_or("slow", |(_, name)| name);
    let (is_marked, is_replaying) = (timeline.mark().is_some(), timeline.is_replaying());
    let mark_help = "Shift+F10: mark from here to the end. Each save then replays that range";
    // What it does, its name, its help, whether it is enabled, and whether it is selected.
    let buttons = [
        (Control::Rewind, "◀◀", "F6: back one second", true, false),
        (Control::StepBack, "◀", "F7: back one tick", true, false),
        (Control::Play, play, play_help, true, false),
        (Control::StepOn, "▶", "F9: forward one tick", true, false),
        (Control::Replay, "Replay", "F10: play the recorded input against the newest code", true, is_replaying),
        (Control::Slower, speed, "F4: slow motion", true, timeline.speed() != 1.0),
        (Control::Mark, "Mark", mark_help, is_past || is_marked, is_marked),
    ];
    let mut pressed = None;
    for (control, name, help, is_enabled, is_selected) in buttons {
        let width = if control == Control::Play { 52.0 } else { 36.0 };
        let response = ui.add_enabled(
            is_enabled,
            Button::new(name).wrap_mode(egui::TextWrapMode::Extend).selected(is_selected).min_size(vec2(width, 0.0)),
        );
        if response.on_hover_text(help).on_disabled_hover_text(help).clicked() {
            pressed = Some(control);
        }
    }
    pressed
}

/// From right to left.
fn status(ui: &mut Ui, timeline: &Timeline, has_failed: bool) {
    let (end, position) = (*timeline.span().end(), timeline.position());
    ui.weak(format!("tick {position}"));
    ui.separator();
    if position < end {
        ui.label(format!("-{}", theme::seconds(end - position)));
    }
    match (timeline.is_paused(), timeline.is_replaying()) {
        _ if has_failed => ui.colored_label(theme::BAD, "error"),
        (true, _) => ui.colored_label(theme::HIGHLIGHT, "paused"),
        (false, true) => ui.colored_label(theme::LINK, "replaying"),
        (false, false) => ui.colored_label(theme::GOOD, "live"),
    };
}
