//! An entity's fields, live. Numbers, booleans and strings can be edited in place.

use egui::{Align, Align2, DragValue, Layout, Rect, Sense, TextEdit, Ui, UiBuilder, vec2};
use snout_script::Game;
use snout_script::tooling::{Peeked, quote};
use snout_sim::defs::Builtin;
use snout_sim::entities::Row;
use snout_sim::{EntityId, FieldId, Value};

use super::theme;

/// The minimum width of a name and its value.
const CELL_WIDTH: f32 = 170.0;
const HEIGHT: f32 = 18.0;
const GUTTER: f32 = 16.0;
const NAME_LETTERS: usize = 11;

pub enum Edit {
    /// A field, and its new value as Lua.
    Set(String, String),
    /// Look at the entity that a field holds.
    Follow(EntityId),
}

pub fn show(ui: &mut Ui, game: &Game, row: Row) -> Option<Edit> {
    theme::heading(ui, "FIELDS");
    let fields: Vec<(String, Value)> = {
        let world = game.world();
        let table = world.table(row);
        let builtins = Builtin::ALL.map(|it| (it.name().to_owned(), Value::Number(table.builtin(row.index(), it))));
        let own = world.kind(row).fields.iter().enumerate();
        let own = own.map(|(index, it)| (it.name.to_string(), table.field(row.index(), FieldId::new(index)).clone()));
        builtins.into_iter().chain(own).collect()
    };
    // A value that Lua holds needs a line to itself.
    let (wide, narrow): (Vec<_>, Vec<_>) =
        fields.iter().partition(|(_, it)| matches!(it, Value::Held(_) | Value::Entity(_)));
    let columns = if ui.available_width() >= 2.0 * CELL_WIDTH { 2 } else { 1 };
    let mut edit = None;
    for (fields, columns) in [(narrow, columns), (wide, 1)] {
        for line in fields.chunks(columns) {
            let (_, rect) = ui.allocate_space(vec2(ui.available_width().max(0.0), HEIGHT));
            let pitch = (rect.width() + GUTTER) / columns as f32;
            let in_view = if ui.is_rect_visible(rect) { line } else { &[] };
            for (column, (name, value)) in in_view.iter().enumerate() {
                let cell =
                    Rect::from_min_size(rect.min + vec2(column as f32 * pitch, 0.0), vec2(pitch - GUTTER, HEIGHT));
                // Its own id keeps what is being typed from landing in another field, or another entity.
                let id = ui.id().with((game.world().entities.id(row), name));
                let builder = UiBuilder::new().id(id).max_rect(cell).layout(Layout::left_to_right(Align::Center));
                edit = field(&mut ui.new_child(builder), game, name, value).or(edit);
            }
        }
    }
    edit
}

fn field(ui: &mut Ui, game: &Game, name: &str, value: &Value) -> Option<Edit> {
    let (rect, label) =
        ui.allocate_exact_size(vec2(NAME_LETTERS as f32 * theme::letter_width(ui), HEIGHT), Sense::hover());
    let short = theme::shorten(name, NAME_LETTERS);
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, &short, theme::FONT, theme::DIM);
    if short != name {
        label.on_hover_text(theme::shorten(name, 100));
    }
    let set = |lua: String| Edit::Set(name.to_owned(), lua);
    let plain = |ui: &mut Ui, text: &str| {
        theme::row(ui, (text, theme::TEXT), ("", theme::TEXT));
        None
    };
    match *value {
        Value::Nil => plain(ui, "nil"),
        Value::Bool(mut flag) => ui.checkbox(&mut flag, "").changed().then(|| set(flag.to_string())),
        Value::Number(number) if !number.is_finite() => plain(ui, &number.to_string()),
        Value::Number(mut number) => {
            let speed = if number.fract() == 0.0 && number.abs() >= 2.0 { 0.25 } else { 0.02 };
            let drag =
                DragValue::new(&mut number).speed(speed).update_while_editing(false).custom_parser(theme::on_enter(ui));
            let changed =
                ui.add_sized(ui.available_size(), drag.custom_formatter(|number, _| digits(number))).changed();
            changed.then(|| set(format!("{number:?}")))
        }
        Value::Entity(id) => {
            ui.link(theme::shorten(&game.world().describe(id), 36)).clicked().then_some(Edit::Follow(id))
        }
        Value::Held(_) => match game.peek(value) {
            Peeked::Preview(text) => plain(ui, &text),
            Peeked::Text(mut text) => {
                let changed = ui.add(TextEdit::singleline(&mut text).desired_width(f32::INFINITY)).changed();
                changed.then(|| set(quote(&text)))
            }
        },
    }
}

/// Whole numbers in full, since a score is no use rounded.
fn digits(number: f64) -> String {
    if number.fract() == 0.0 && number.abs() < 1e10 { number.to_string() } else { theme::number(number) }
}
