//! An open inspector without a window.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, ViewportId, pos2, vec2};
use snout_sim::{DVec2, UVec2};
use snout_tools::inspector::Inspector;
use snout_tools::journal::Journal;
use snout_tools::session::Session;

use crate::common::{Folder, Play};

pub struct Panels {
    pub inspector: Inspector,
    pub session: Session,
    /// In points.
    pub size: UVec2,
    scale: f32,
    time: f64,
    pub folder: Folder,
}

impl Panels {
    pub const SIZE: [u32; 2] = [1200, 800];

    pub fn new(main: &str, scale: f32) -> Self {
        let Play { game, folder, .. } = Play::start(Folder::new(&[("scripts/main.lua", main)]), snout::options());
        let (mut inspector, mut session) =
            (Inspector::default(), snout::session::watched(game).with_journal(Journal::keeping()));
        inspector.watch(&mut session);
        inspector.toggle(&mut session);
        let mut panels = Self { inspector, session, size: Self::SIZE.into(), scale, time: 0.0, folder };
        panels.frame();
        panels
    }

    fn update(&mut self, event: Option<Event>) {
        self.time += 0.01;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(self.size.x as f32, self.size.y as f32)));
        let mut input =
            RawInput { screen_rect, time: Some(self.time), events: Vec::from_iter(event), ..RawInput::default() };
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(self.scale);
        self.inspector.update(input, &mut self.session);
    }

    /// Long enough after the last that two clicks aren't a double one. A panel shows a change an update later.
    pub fn frame(&mut self) -> &mut Self {
        self.time += 1.0;
        (0..3).for_each(|_| self.update(None));
        self
    }

    pub fn paint(&mut self) {
        self.inspector.paint(self.session.frame(), (self.size.as_vec2() * self.scale).as_uvec2());
        self.frame();
    }

    pub fn ticks(&mut self, count: u64) -> &mut Self {
        self.session.advance(count);
        self.frame()
    }

    #[track_caller]
    pub fn eval(&mut self, code: &str) -> String {
        self.session.eval(code).unwrap()
    }

    pub fn log(&self) -> Vec<String> {
        self.session.journal.lines().unwrap().iter().map(|line| line.text.clone()).collect()
    }

    /// In the order that they are painted.
    pub fn texts(&self) -> Vec<(&str, Rect)> {
        let shapes = self.inspector.shapes().iter();
        let texts = shapes.filter_map(|it| if let Shape::Text(text) = &it.shape { Some(text) } else { None });
        texts.map(|text| (text.galley.text(), text.galley.rect.translate(text.pos.to_vec2()))).collect()
    }

    #[track_caller]
    pub fn find(&self, words: &str) -> Rect {
        let texts = self.texts();
        let found = texts.iter().find(|(text, _)| *text == words);
        found.unwrap_or_else(|| panic!("no {words:?} in {:?}", texts.iter().map(|it| it.0).collect::<Vec<_>>())).1
    }

    fn press_and_release(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        for (pos, pressed) in [(from, true), (to, false)] {
            self.update(Some(Event::PointerMoved(pos)));
            self.update(Some(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }));
        }
    }

    pub fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) -> &mut Self {
        self.press_and_release(button, from, to);
        self.frame()
    }

    pub fn click_at(&mut self, point: Pos2) -> &mut Self {
        self.drag(PointerButton::Primary, point, point)
    }

    pub fn double_click_at(&mut self, point: Pos2) -> &mut Self {
        self.press_and_release(PointerButton::Primary, point, point);
        self.click_at(point)
    }

    #[track_caller]
    pub fn click(&mut self, words: &str) -> &mut Self {
        self.click_at(self.find(words).center())
    }

    #[track_caller]
    pub fn right_click(&mut self, words: &str) -> &mut Self {
        let point = self.find(words).center();
        self.drag(PointerButton::Secondary, point, point)
    }

    pub fn click_world(&mut self, x: f64, y: f64) -> &mut Self {
        let (game, size) = (&self.session.game, self.session.game.canvas().size());
        let projection = snout_gfx::Projection::new(&game.world(), &game.gallery(), 0);
        let on_canvas = projection.to_screen(&game.world().map, DVec2::new(x, y));
        let point = self.inspector.fit(size).to_window(on_canvas).as_vec2() / self.scale;
        self.click_at(pos2(point.x, point.y))
    }

    pub fn write(&mut self, text: &str) -> &mut Self {
        self.update(Some(Event::Text(text.to_owned())));
        self.frame()
    }

    pub fn press(&mut self, key: Key) -> &mut Self {
        for pressed in [true, false] {
            self.update(Some(Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Modifiers::NONE,
            }));
        }
        self.frame()
    }
}
