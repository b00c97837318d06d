//! The log, and under it a line that runs Lua in the game.

use std::collections::VecDeque;

use egui::text::{CCursor, CCursorRange};
use egui::{Align, Key, Layout, Modifiers, ScrollArea, TextEdit, Ui, vec2};
use snout_script::Result;
use snout_sim::EntityId;

use super::{snippets, theme};
use crate::journal::{Journal, LogLine, Tone};
use crate::session::Session;

const MOST_REMEMBERED: usize = 100;
/// For the scroll bar, and a count of repeats.
const MARGIN: f32 = 64.0;
const LONGEST_COMMAND: usize = 2000;

#[derive(Default)]
pub struct Console {
    line: String,
    /// Newest first.
    history: VecDeque<String>,
    /// Which of those the line was taken from, and what had been typed before that.
    recalled: Option<(usize, String)>,
    /// Whether to scroll to the end of the log, where an answer is.
    has_answered: bool,
}

/// Runs Lua in the game, and logs what goes wrong.
pub fn run(session: &mut Session, code: Result<String>) -> Option<String> {
    let result = code.and_then(|code| session.eval(&code));
    // A one-line command needs no line number.
    let message = |error: &snout_script::Error| match &error.place {
        Some(place) if &*place.file == "eval" => error.message.clone(),
        _ => error.to_string(),
    };
    result.inspect_err(|error| session.journal.keep(Tone::Error, &message(error))).ok()
}

impl Console {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, selected: Option<EntityId>) {
        let ui = &mut theme::fill(ui, "console");
        let height = (ui.available_height() - 24.0).max(0.0);
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| self.log(ui, &session.journal));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Clear").clicked() {
                session.journal.clear();
            }
            if self.prompt(ui) && !self.line.trim().is_empty() {
                self.submit(session, selected);
            }
        });
    }

    /// Long lines wrap as a terminal's do, so that every row has one height and those out of view can be skipped.
    fn log(&mut self, ui: &mut Ui, journal: &Journal) {
        let Some(lines) = journal.lines() else { return };
        let letters = ((ui.available_width() - MARGIN) / theme::letter_width(ui)).max(8.0) as usize;
        let rows_of = |line: &LogLine| line.text.chars().count().div_ceil(letters).max(1);
        let count: usize = lines.iter().map(rows_of).sum();
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).stick_to_bottom(true);
        if std::mem::take(&mut self.has_answered) {
            area = area.vertical_scroll_offset((count as f32 * theme::ROW_HEIGHT - ui.available_height()).max(0.0));
        }
        area.show_rows(ui, theme::ROW_HEIGHT, count, |ui, in_view| {
            let rows = lines.iter().flat_map(|line| (0..rows_of(line)).map(move |part| (line, part)));
            for (line, part) in rows.skip(in_view.start).take(in_view.len()) {
                let color = match line.tone {
                    Tone::Print => theme::TEXT,
                    Tone::News => theme::GOOD,
                    Tone::Error => theme::BAD,
                    Tone::Command => theme::DIM,
                    Tone::Answer => theme::LINK,
                };
                let text: String = line.text.chars().skip(part * letters).take(letters).collect();
                let repeats = if line.count > 1 && part == 0 { format!("×{}", line.count) } else { String::new() };
                theme::row(ui, (&text, color), (&repeats, theme::DIM));
            }
        });
    }

    /// Says whether Enter was pressed.
    fn prompt(&mut self, ui: &mut Ui) -> bool {
        let id = ui.id().with("prompt");
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let pressed = |key| has_focus && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let (older, newer, enter) = (pressed(Key::ArrowUp), pressed(Key::ArrowDown), pressed(Key::Enter));
        if older || newer {
            self.recall(older);
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.line.chars().count()))));
            state.store(ui.ctx(), id);
        }
        let hint =
            if has_focus { "Esc gives the keys back to the game" } else { "Lua, with the chosen entity as self" };
        ui.add(
            TextEdit::singleline(&mut self.line)
                .id(id)
                .hint_text(theme::placeholder(hint))
                .char_limit(LONGEST_COMMAND)
                .desired_width(f32::INFINITY),
        );
        enter
    }

    fn recall(&mut self, older: bool) {
        let (index, typed) =
            self.recalled.take().map_or((None, self.line.clone()), |(index, typed)| (Some(index), typed));
        let index = match index {
            _ if self.history.is_empty() => None,
            None => older.then_some(0),
            Some(index) if older => Some((index + 1).min(self.history.len() - 1)),
            Some(index) => index.checked_sub(1),
        };
        self.line = index.map_or(&typed, |index| &self.history[index]).clone();
        self.recalled = index.map(|index| (index, typed));
    }

    fn submit(&mut self, session: &mut Session, selected: Option<EntityId>) {
        let command = std::mem::take(&mut self.line);
        session.journal.keep(Tone::Command, &format!("> {command}"));
        let mut words = command.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let code = match selected.filter(|_| words.any(|word| word == "self")) {
            Some(entity) => snippets::with_self(&session.game, entity, &command),
            None => Ok(command.clone()),
        };
        if let Some(answer) = run(session, code).filter(|answer| !answer.is_empty()) {
            session.journal.keep(Tone::Answer, &answer);
        }
        self.history.retain(|earlier| *earlier != command);
        self.history.push_front(command);
        self.history.truncate(MOST_REMEMBERED);
        (self.recalled, self.has_answered) = (None, true);
    }
}
