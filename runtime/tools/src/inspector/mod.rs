//! The inspector and the timeline bar: egui panels around the game, drawn in software at the window's own resolution.
//!
//! It has no window. [`Inspector::update`] takes egui's input and acts on the session, and [`Inspector::paint`]
//! gives the picture. Viewing never changes the game; every edit goes through the session, into its history.

mod bar;
mod breakpoints;
mod changes;
mod console;
mod controls;
mod diagram;
mod entity;
mod fields;
mod painter;
mod pairs;
mod scent;
mod scripts;
mod snippets;
mod theme;
mod time;
mod viewport;

use std::rc::{Rc, Weak};
use std::time::{Duration, Instant};

use egui::epaint::ClippedShape;
use egui::{CentralPanel, Context, PlatformOutput, RawInput, SidePanel, TopBottomPanel, Ui};
use snout_gfx::Canvas;
use snout_sim::UVec2;
use snout_sim::defs::Defs;

use crate::picture::{Fit, Picture, Pixel};
use crate::session::Session;
pub use controls::Control;
pub use painter::Painter;
pub use theme::new_context;

/// In points. A smaller window grows to this when the inspector opens.
pub const PREFERRED_SIZE: [f64; 2] = [1024.0, 600.0];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Entity,
    Pairs,
    Scent,
    Time,
}

pub struct Inspector {
    context: Context,
    is_open: bool,
    tab: Tab,
    viewport: viewport::Viewport,
    bar: bar::Bar,
    console: console::Console,
    entity: entity::EntityTab,
    pairs: pairs::PairsTab,
    scent: scent::ScentTab,
    time: time::TimeTab,
    shapes: Vec<ClippedShape>,
    painter: Painter,
    pixels: Vec<Pixel>,
    /// Spent on updates since the last frame was painted.
    updating: Duration,
}

impl Default for Inspector {
    fn default() -> Self {
        let (viewport, bar, console, entity, pairs, scent, time) = Default::default();
        let (is_open, tab, shapes, painter, pixels, updating) = Default::default();
        let context = new_context();
        Self {
            context,
            is_open,
            tab,
            viewport,
            bar,
            console,
            entity,
            pairs,
            scent,
            time,
            shapes,
            painter,
            pixels,
            updating,
        }
    }
}

impl Inspector {
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Turns tracing on. Call it before each tick, even while closed, so that earlier state changes can be shown.
    pub fn watch(&self, session: &mut Session) {
        session.game.world_mut().trace.get_or_insert_default();
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn toggle(&mut self, session: &mut Session) {
        self.is_open ^= true;
        self.time.stop(&mut session.game);
        self.context.memory_mut(|memory| memory.stop_text_input());
        self.pixels = Vec::new();
    }

    /// The bar also shows by itself while the game is paused, slowed or replaying.
    pub fn is_showing(&self, session: &Session) -> bool {
        let needs_bar = session.timeline().is_some_and(|it| it.is_paused() || it.is_replaying() || it.speed() != 1.0);
        // egui must see the end of a drag.
        self.is_open || needs_bar || self.context.is_using_pointer()
    }

    pub fn is_typing(&self) -> bool {
        self.context.wants_keyboard_input()
    }

    /// Whether a click, where the pointer is, is meant for the game.
    pub fn lets_clicks_through(&self) -> bool {
        self.viewport.is_hovered && !self.picks()
    }

    fn picks(&self) -> bool {
        self.is_open && self.tab == Tab::Entity && self.entity.picks
    }

    /// The canvas's rectangle between the panels.
    pub fn fit(&self, canvas: UVec2) -> Fit {
        self.viewport.fit(canvas)
    }

    /// What the last update left to paint.
    pub fn shapes(&self) -> &[ClippedShape] {
        &self.shapes
    }

    pub fn update(&mut self, input: RawInput, session: &mut Session) -> PlatformOutput {
        let start = Instant::now();
        let output = self.context.clone().run(input, |context| self.lay_out(context, session));
        self.painter.update_textures(output.textures_delta);
        self.shapes = output.shapes;
        self.updating += start.elapsed();
        output.platform_output
    }

    /// The whole window: the canvas, and the panels of the last update.
    pub fn paint(&mut self, canvas: &Canvas, size: UVec2) -> Picture<'_> {
        let (start, size) = (Instant::now(), size.max(UVec2::ONE));
        self.pixels.resize(size.element_product() as usize, Pixel::default());
        self.viewport.keep_within(size);
        self.fit(canvas.size()).enlarge(canvas.into(), size.x as usize, &mut self.pixels, |pixel| pixel);
        self.painter.paint(&self.context, std::mem::take(&mut self.shapes), size, &mut self.pixels);
        self.time.add_inspector_time(std::mem::take(&mut self.updating) + start.elapsed());
        Picture { size, pixels: &self.pixels }
    }

    fn lay_out(&mut self, context: &Context, session: &mut Session) {
        let screen = context.content_rect().size();
        let framed = egui::Frame::side_top_panel(&context.style()).inner_margin(egui::Margin::symmetric(8, 6));
        if self.is_open {
            let side = SidePanel::right("side").frame(framed).default_width(380.0);
            side.width_range(screen.x.min(520.0) / 2.0..=screen.x * 0.7).show(context, |ui| self.side(ui, session));
            let console = TopBottomPanel::bottom("console").frame(framed).resizable(true).default_height(132.0);
            console.height_range(56.0..=(screen.y * 0.6).max(56.0)).show(context, |ui| {
                self.console.show(ui, session, self.entity.selected());
            });
        }
        TopBottomPanel::bottom("bar").frame(framed).show(context, |ui| self.bar.show(ui, session));
        CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| {
            let picks = self.picks();
            self.viewport.show(ui, session, self.is_open.then_some(&mut self.entity), picks);
        });
    }

    fn side(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| {
            for (tab, name) in
                [(Tab::Entity, "Entity"), (Tab::Pairs, "Pairs"), (Tab::Scent, "Scent"), (Tab::Time, "Time")]
            {
                ui.selectable_value(&mut self.tab, tab, name);
            }
        });
        ui.separator();
        if self.tab != Tab::Time {
            self.time.stop(&mut session.game);
        }
        breakpoints::show(ui, session);
        // What is too wide is cut off, and doesn't widen the panel.
        let ui = &mut theme::fill(ui, self.tab as usize);
        match self.tab {
            Tab::Entity => self.entity.show(ui, session),
            Tab::Pairs => self.pairs.show(ui, session),
            Tab::Scent => self.scent.show(ui, session, self.viewport.cursor),
            Tab::Time => self.time.show(ui, &mut session.game),
        }
    }
}

/// A value computed from the definitions, and cached until they or its key change.
struct Cached<K, T>(Option<(Weak<Defs>, K, T)>);

impl<K, T> Default for Cached<K, T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, T> Cached<K, T> {
    fn get(&mut self, defs: &Rc<Defs>, key: K, derive: impl FnOnce() -> T) -> &T {
        self.0.take_if(|(known, known_key, _)| known.as_ptr() != Rc::as_ptr(defs) || *known_key != key);
        &self.0.get_or_insert_with(|| (Rc::downgrade(defs), key, derive())).2
    }
}
