//! Makes random operations, which hang over every edge of the canvas and of their clips.

use snout_gfx::{Color, Image, Transform};
use snout_sim::defs::{Blend, Look, Style};
use snout_sim::{DVec2, Rng, UVec2};

use crate::SIZE;
use crate::step::{FRAMES, Frame, Picture, Shape, Step};

pub struct Random {
    pub rng: Rng,
    /// A fifth of all numbers are taken from these, if there are any.
    pub extremes: &'static [f64],
    /// Pictures and palettes share these, so that swaps happen.
    common_colors: [Color; 3],
}

impl Random {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self { common_colors: std::array::from_fn(|_| Color(rng.u32(..)).opaque()), rng, extremes: &[] }
    }

    fn number(&mut self, least: f64, most: f64) -> f64 {
        let number = least + (most - least) * self.rng.f64();
        match self.rng.u8(..5) {
            0 => self.rng.choice(self.extremes).copied().unwrap_or(number),
            1 => number.round(),
            _ => number,
        }
    }

    pub fn pair(&mut self, least: f64, most: f64) -> DVec2 {
        DVec2::new(self.number(least, most), self.number(least, most))
    }

    fn point(&mut self) -> DVec2 {
        DVec2::new(self.number(-12.0, f64::from(SIZE.x) + 6.0), self.number(-12.0, f64::from(SIZE.y) + 6.0))
    }

    fn sometimes<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.rng.u8(..3) == 0).then(|| make(self))
    }

    pub fn color(&mut self) -> Color {
        let color = Color(self.rng.u32(..));
        if self.rng.bool() { color.opaque() } else { color }
    }

    fn blend(&mut self) -> Blend {
        self.sometimes(|it| Blend::NAMES[it.rng.usize(1..4)].1).unwrap_or_default()
    }

    fn alpha(&mut self) -> f64 {
        self.sometimes(|it| it.rng.f64()).unwrap_or(1.0)
    }

    fn rotation(&mut self) -> f64 {
        self.sometimes(|it| it.number(-7.0, 7.0)).unwrap_or(0.0)
    }

    fn scale(&mut self) -> DVec2 {
        let side = |it: &mut Self| {
            it.number(0.6, 2.6)
                * if it.rng.u8(..6) == 0 { 0.4 } else { 1.0 }
                * if it.rng.u8(..8) == 0 { -1.0 } else { 1.0 }
        };
        self.sometimes(|it| DVec2::new(side(it), side(it))).unwrap_or(DVec2::ONE)
    }

    pub fn grouped(&mut self, make: fn(&mut Self) -> Step) -> Step {
        let step = make(self);
        (0..self.rng.u8(..3)).fold(step, |step, _| {
            if self.rng.u8(..4) == 0 {
                return self.layer(vec![step]);
            }
            let transform = Transform {
                offset: self.pair(-5.0, 20.0),
                rotation: self.rotation() / 8.0,
                scale: self.scale(),
                alpha: self.alpha(),
                blend: self.sometimes(Self::blend),
                clip: self.sometimes(|it| [it.pair(-9.0, 20.0), it.pair(9.0, 70.0)]),
            };
            Step::With(transform, step.into())
        })
    }

    pub fn layer(&mut self, steps: Vec<Step>) -> Step {
        let color = self.sometimes(Self::color).unwrap_or(Color::CLEAR);
        Step::Layer { color, alpha: self.alpha(), blend: self.blend(), steps }
    }

    pub fn any(&mut self) -> Step {
        let shapes = [Self::pixel, Self::rectangle, Self::line, Self::polygon, Self::ellipse, Self::arc];
        let makers = [&shapes[..], &[Self::sprite, Self::panel, Self::cells]].concat();
        makers[self.rng.usize(..makers.len())](self)
    }

    fn shape(&mut self, make: impl FnOnce(&mut Self) -> Shape) -> Step {
        Step::Shape { shape: make(self), color: self.color(), stroke: self.rng.bool().then(|| self.width()) }
    }

    fn width(&mut self) -> f64 {
        if self.rng.bool() { 1.0 } else { self.number(0.0, 7.0).abs() }
    }

    pub fn pixel(&mut self) -> Step {
        self.shape(|it| Shape::Pixel(it.point()))
    }

    pub fn rectangle(&mut self) -> Step {
        self.shape(|it| Shape::Rectangle { corner: it.point(), size: it.pair(-20.0, 50.0) })
    }

    pub fn line(&mut self) -> Step {
        self.shape(|it| Shape::Line { from: it.point(), to: it.point(), width: it.width() })
    }

    pub fn polygon(&mut self) -> Step {
        self.shape(|it| Shape::Polygon((0..it.rng.u8(..8)).map(|_| it.point()).collect()))
    }

    pub fn ellipse(&mut self) -> Step {
        self.shape(|it| Shape::Ellipse { center: it.point(), radii: it.pair(-2.0, 25.0) })
    }

    pub fn arc(&mut self) -> Step {
        self.shape(|it| Shape::Arc {
            center: it.point(),
            radius: it.number(0.0, 25.0),
            angles: it.pair(-5.0, 5.0).into(),
        })
    }

    fn texel(&mut self, is_cutout: bool) -> Color {
        match self.rng.usize(..6) {
            common @ 0..3 => self.common_colors[common],
            3 => self.color().faded(0.0),
            _ if is_cutout => self.color().opaque(),
            _ => self.color(),
        }
    }

    fn frame(&mut self, least: u32) -> Frame {
        let (size, is_cutout) = (UVec2::new(self.rng.u32(least..36), self.rng.u32(least..12)), self.rng.bool());
        let pixels = (0..(size * FRAMES).element_product()).map(|_| self.texel(is_cutout)).collect();
        let image = Image::from_pixels(size * FRAMES, pixels).into();
        Frame { image, size, index: self.rng.u32(..FRAMES.element_product()) }
    }

    fn posed(&mut self, picture: Picture) -> Step {
        let (mut look, mut style) = (Look::default(), Style::default());
        (look.flip_x, look.flip_y, look.rotation) = (self.rng.bool(), self.rng.bool(), self.rotation());
        [style.scale_x, style.scale_y] = self.scale().into();
        if self.rng.u8(..3) > 0 {
            (look.tint, look.alpha) = (self.sometimes(Self::color).unwrap_or(Color::WHITE), self.alpha());
            [style.fill, style.outline] = [(); 2].map(|()| self.sometimes(Self::color).unwrap_or(Color::CLEAR));
            style.blend = self.blend();
            style.palette = self.sometimes(|it| {
                let [first, second, _] = it.common_colors;
                [[first, second], [second, it.color()]].into()
            });
        }
        Step::Picture { picture, position: self.point(), origin: self.pair(-3.0, 12.0), look, style }
    }

    pub fn sprite(&mut self) -> Step {
        let frame = self.frame(1);
        self.posed(Picture::Sprite(frame))
    }

    pub fn panel(&mut self) -> Step {
        let (frame, border) = (self.frame(7), std::array::from_fn(|_| self.rng.u32(..4)));
        let panel = Picture::Panel { frame, size: self.pair(0.0, 50.0), border, tiles: self.rng.bool() };
        self.posed(panel)
    }

    pub fn cells(&mut self) -> Step {
        let (columns, count) = (self.rng.u32(1..30), self.rng.u32(..300));
        let bytes = (0..count).map(|_| self.rng.u8(..)).collect();
        let palette = Box::new(std::array::from_fn(|_| self.texel(false)));
        self.posed(Picture::Cells { bytes, size: UVec2::new(columns, count.div_ceil(columns)), palette })
    }
}
