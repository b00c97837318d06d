//! The panels' style: the error screen's colours, one font, and shared widgets and formatting.

use std::sync::Arc;

use egui::{
    Align2, Color32, Context, FontData, FontDefinitions, FontFamily, FontId, Response, RichText, Sense, Stroke,
    TextStyle, Theme, Ui, UiBuilder, vec2,
};
use snout_sim::DT;

pub const BACKGROUND: Color32 = Color32::from_rgb(0x1a, 0x16, 0x24);
pub const INSET: Color32 = Color32::from_rgb(0x0e, 0x0c, 0x14);
pub const RAISED: Color32 = Color32::from_rgb(0x2e, 0x28, 0x40);
pub const LINE: Color32 = Color32::from_rgb(0x5c, 0x54, 0x78);
pub const DIM: Color32 = Color32::from_rgb(0x9a, 0x93, 0xb0);
pub const TEXT: Color32 = Color32::from_rgb(0xe4, 0xe0, 0xf0);
pub const HIGHLIGHT: Color32 = Color32::from_rgb(0xff, 0xd1, 0x66);
pub const LINK: Color32 = Color32::from_rgb(0x8f, 0xc1, 0xff);
pub const GOOD: Color32 = Color32::from_rgb(0x5f, 0xd6, 0x9a);
pub const BAD: Color32 = Color32::from_rgb(0xff, 0x7d, 0x92);
const HOVERED: Color32 = Color32::from_rgb(0x3d, 0x35, 0x56);
const SELECTED: Color32 = Color32::from_rgb(0x54, 0x46, 0x8c);

pub const FONT: FontId = FontId::monospace(12.0);
pub const ROW_HEIGHT: f32 = 16.0;

/// Hack, subset to Latin, Greek, Cyrillic and some arrows. Its licence is beside it.
const HACK: &[u8] = include_bytes!("../../assets/hack.ttf");

pub fn new_context() -> Context {
    let (context, mut fonts) = (Context::default(), FontDefinitions::empty());
    fonts.font_data.insert("hack".to_owned(), Arc::new(FontData::from_static(HACK)));
    fonts.families = [FontFamily::Monospace, FontFamily::Proportional].map(|it| (it, vec!["hack".to_owned()])).into();
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // These need bilinear texture sampling, which the painter doesn't do.
        options.tessellation_options.prerasterized_discs = false;
    });
    context.style_mut(|style| {
        style.text_styles.values_mut().for_each(|font| *font = FONT);
        style.drag_value_text_style = TextStyle::Monospace;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (BACKGROUND, INSET, INSET);
        (visuals.hyperlink_color, visuals.weak_text_color) = (LINK, Some(DIM));
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (SELECTED, Color32::WHITE);
        (visuals.popup_shadow, visuals.window_stroke) = (egui::Shadow::NONE, Stroke::new(1.0, LINE));
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        (widgets.noninteractive.fg_stroke.color, widgets.noninteractive.bg_stroke.color) = (TEXT, RAISED);
        let states = [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open];
        for (widget, fill) in states.into_iter().zip([RAISED, HOVERED, SELECTED, RAISED]) {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, TEXT);
        }
    });
    context
}

/// A child that fills the remaining space, and doesn't grow with its contents.
pub fn fill(ui: &mut Ui, name: impl std::hash::Hash) -> Ui {
    let (_, rect) = ui.allocate_space(ui.available_size().max(vec2(0.0, 0.0)));
    ui.new_child(UiBuilder::new().max_rect(rect).id_salt(name))
}

pub fn letter_width(ui: &Ui) -> f32 {
    ui.fonts_mut(|fonts| fonts.glyph_width(&FONT, '0'))
}

/// The hint text of an empty text box.
pub fn placeholder(text: &str) -> RichText {
    RichText::new(text).color(Color32::from_rgb(0x77, 0x70, 0x92))
}

/// Reads a typed number only at Enter. Leaving its box would otherwise set a value to its rounded, stale text.
pub fn on_enter(ui: &Ui) -> impl Fn(&str) -> Option<f64> + Copy + use<> {
    let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
    move |text| text.trim().parse().ok().filter(|number: &f64| is_entered && number.is_finite())
}

/// For the names in a rule's description.
pub fn name(name: &str) -> String {
    shorten(name, 60)
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).color(DIM).extra_letter_spacing(1.0));
}

/// Advice, which wraps.
pub fn hint(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(RichText::new(text).weak()).wrap());
}

/// One line of a table. The left side is truncated to leave room for the right.
pub fn row(ui: &mut Ui, (left, left_color): (&str, Color32), (right, right_color): (&str, Color32)) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width().max(0.0), ROW_HEIGHT), Sense::click());
    if !ui.is_rect_visible(rect) {
        return response;
    }
    let taken = ui.painter().text(rect.right_center(), Align2::RIGHT_CENTER, right, FONT, right_color).width();
    let shown = shorten(left, ((rect.width() - taken) / letter_width(ui) - 1.0) as usize);
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, &shown, FONT, left_color);
    if !shown.ends_with('…') { response } else { response.on_hover_text(shorten(left, 400)) }
}

/// One line of at most so many letters. A game's names may be long, and hold anything.
pub fn shorten(text: &str, most: usize) -> String {
    let letters = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    match text.chars().nth(most) {
        Some(_) => letters.take(most.saturating_sub(1)).chain(['…']).collect(),
        None => letters.collect(),
    }
}

pub fn seconds(ticks: u32) -> String {
    format!("{:.2} s", f64::from(ticks) * DT)
}

/// About four significant figures, at any magnitude.
pub fn number(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        size @ 1e-3..1e6 => {
            let text = format!("{value:.*}", (3.0 - size.log10().floor()).max(1.0) as usize);
            text.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
        _ => format!("{value:.2e}"),
    }
}
