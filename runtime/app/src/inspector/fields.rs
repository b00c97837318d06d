//! An entity's fields, live. Numbers, booleans and strings can be edited in place.

use egui::{Align2, DragValue, Sense, TextEdit, Ui, vec2};
use snout_core::defs::Builtin;
use snout_core::entities::Row;
use snout_core::{EntityId, FieldId, Value};
use snout_script::Game;
use snout_script::inspect::{Held, quote};

use super::theme;

/// The least width of a name and its value.
const CELL_WIDTH: f32 = 170.0;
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
    for (line, columns) in
        narrow.chunks(columns).map(|line| (line, columns)).chain(wide.chunks(1).map(|line| (line, 1)))
    {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width().max(0.0), 18.0));
        for (column, (name, value)) in line.iter().enumerate().filter(|_| ui.is_rect_visible(rect)).collect::<Vec<_>>()
        {
            let width = (rect.width() + GUTTER) / columns as f32;
            let cell =
                egui::Rect::from_min_size(rect.min + vec2(column as f32 * width, 0.0), vec2(width - GUTTER, 18.0));
            // Its own id keeps what is being typed from landing in another field, or another entity.
            let id = ui.id().with((game.world().entities.id(row), name));
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            let ui = &mut ui.new_child(egui::UiBuilder::new().id(id).max_rect(cell).layout(layout));
            edit = field(ui, game, name, value).or(edit);
        }
    }
    edit
}

fn field(ui: &mut Ui, game: &Game, name: &str, value: &Value) -> Option<Edit> {
    let (rect, label) =
        ui.allocate_exact_size(vec2(NAME_LETTERS as f32 * theme::letter_width(ui), 18.0), Sense::hover());
    let short = theme::shorten(name, NAME_LETTERS);
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, &short, theme::FONT, theme::FAINT);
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
            let drag = DragValue::new(&mut number).speed(speed).update_while_editing(false);
            let changed =
                ui.add_sized(ui.available_size(), drag.custom_formatter(|number, _| digits(number))).changed();
            (changed && number.is_finite()).then(|| set(format!("{number:?}")))
        }
        Value::Entity(id) => {
            ui.link(theme::shorten(&game.world().describe(id), 36)).clicked().then_some(Edit::Follow(id))
        }
        Value::Held(_) => match game.peek(value) {
            Held::Preview(text) => plain(ui, &text),
            Held::Text(mut text) => {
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
