//! Draws on a sheet of premultiplied pixels, and then lays that over the canvas.

use fearless_simd::{dispatch, prelude::*};

use crate::ink::{Colors, doubled, lay, load, paint_row, scaled};
use crate::{Canvas, Color, Ink, Space};
use snout_sim::defs::Blend;
use snout_sim::{Result, bail, limits};

impl Canvas {
    /// Draws on a sheet of this colour from here on. Returns the space outside it, for [`Self::end_layer`].
    pub fn begin_layer(&mut self, color: Color) -> Result<Space> {
        if self.open_layers == limits::LAYERS {
            bail!("too many layers within one another: the limit is {}", limits::LAYERS);
        }
        self.sheets.resize_with(self.sheets.len().max(self.open_layers + 1), Vec::new);
        let sheet = &mut self.sheets[self.open_layers];
        sheet.resize(self.pixels.len(), Color::CLEAR);
        std::mem::swap(sheet, &mut self.pixels);
        self.open_layers += 1;
        let outside = self.space;
        self.overwrite(outside.clip, color.over(Color::CLEAR));
        self.space = Space { alpha: 1.0, blend: Blend::Normal, ..outside };
        Ok(outside)
    }

    /// Lays the latest sheet over what is under it.
    pub fn end_layer(&mut self, outside: Space, alpha: f64, blend: Blend) {
        self.open_layers -= 1;
        self.space = outside;
        let under = std::mem::take(&mut self.sheets[self.open_layers]);
        let sheet = std::mem::replace(&mut self.pixels, under);
        let Ink { tint, blend, .. } = self.in_space(&Ink { tint: Color::WHITE.faded(alpha), blend, ..Ink::PLAIN });
        let ([low, high], backing) = (outside.clip, self.backing());
        dispatch!(self.simd, simd => for y in low.y..high.y {
            let (above, level) = (&sheet[self.index(low.with_y(y))..], doubled(Colors::splat(simd, tint.alpha().into())));
            paint_row(simd, self.row(low.with_y(y)), (high.x - low.x) as usize, #[inline(always)] |column, under| {
                let colors = load(simd, above, column as isize);
                lay(blend, if tint == Color::WHITE { colors } else { scaled(colors, level) }, under, backing)
            });
        });
        self.sheets[self.open_layers] = sheet;
    }
}
