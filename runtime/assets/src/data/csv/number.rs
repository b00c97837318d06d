//! Numbers as spreadsheets show them: with either decimal mark, grouped digits, a currency or a percent sign.

use snout_sim::{Result, bail};

use crate::data::exactly;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// What a cell is worth with each decimal mark. An empty cell has neither value.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    point: Option<f64>,
    comma: Option<f64>,
}

impl Reading {
    pub fn of(text: &str) -> Result<Self> {
        if let Ok(whole) = text.parse() {
            return exactly(whole).map(|number| Self { point: Some(number), comma: Some(number) });
        }
        let reading = Self { point: read(text, '.', ','), comma: read(text, ',', '.') };
        if reading.any().is_none() && !text.trim().is_empty() {
            bail!("\"{text:.40}\" is not a number");
        }
        Ok(reading)
    }

    pub fn any(self) -> Option<f64> {
        self.point.or(self.comma)
    }

    pub fn with(self, mark: DecimalMark) -> Option<f64> {
        if mark == DecimalMark::Point { self.point } else { self.comma }
    }

    pub fn is_ambiguous(self) -> bool {
        self.point.zip(self.comma).is_some_and(|(point, comma)| point != comma)
    }

    /// The mark that the cell shows its file to use, if it does.
    pub fn mark(self) -> Option<DecimalMark> {
        self.point.xor(self.comma).map(|_| if self.point.is_some() { DecimalMark::Point } else { DecimalMark::Comma })
    }
}

fn read(text: &str, decimal: char, thousands: char) -> Option<f64> {
    fn bare(text: &str) -> &str {
        text.trim_matches(|it: char| it.is_whitespace() || "$€£¥₽₹₩".contains(it))
    }
    let text = bare(text);
    // Accounts put a negative number in brackets.
    let negated = text.strip_prefix(['-', '−']).or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
    let text = bare(negated.or(text.strip_prefix('+')).unwrap_or(text));
    let (digits, exponent) = match text.strip_suffix('%') {
        Some(digits) => (digits.trim_end(), "-2"),
        None => text.split_once(['e', 'E']).unwrap_or((text, "0")),
    };
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let is_grouped_well = match groups[..] {
        // In India, the groups between the first and the last have two digits.
        [first, ref middle @ .., last] => {
            let is_middle = |group: &&str| matches!(group.len(), 2 | 3);
            matches!(first.len(), 1..=3) && !first.starts_with('0') && middle.iter().all(is_middle) && last.len() == 3
        }
        _ => true,
    };
    let whole = groups.concat();
    let are_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    let sign = if negated.is_some() { "-" } else { "" };
    let number: f64 = format!("{sign}{whole}.{fraction}e{exponent}").parse().ok()?;
    (is_grouped_well && are_digits && number.is_finite()).then_some(number)
}
