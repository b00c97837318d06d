//! Colour tags: `[#f80]` or `[name]` starts a colour, `[/]` ends it, and `[[` is a bracket. All else is text.

use crate::Color;

/// The longest tag. It keeps the search for a closing bracket linear.
const TAG_BYTES: usize = 64;

#[derive(Default)]
pub struct Markup {
    /// With the tags taken out.
    pub text: String,
    /// The byte of the text at which each colour starts. `None` is the style's own.
    pub colors: Vec<(usize, Option<Color>)>,
}

impl Markup {
    pub fn parse(mut rest: &str, names: &[(String, Color)]) -> Self {
        let (mut markup, mut open) = (Self::default(), Vec::new());
        let color_of = |tag: &str| match names.iter().find(|(name, _)| name == tag) {
            Some((_, color)) => Some(*color),
            None => Color::parse(Some(tag).filter(|tag| tag.starts_with('#'))?).ok(),
        };
        while let Some((before, after)) = rest.split_once('[') {
            markup.text += before;
            let tag = after.bytes().take(TAG_BYTES).position(|byte| byte == b']').map_or("", |end| &after[..end]);
            match color_of(tag).filter(|_| !tag.is_empty()) {
                Some(color) => open.push(color),
                None if tag == "/" && open.pop().is_some() => {}
                None => {
                    markup.text.push('[');
                    rest = after.strip_prefix('[').unwrap_or(after);
                    continue;
                }
            }
            markup.colors.push((markup.text.len(), open.last().copied()));
            rest = &after[tag.len() + 1..];
        }
        markup.text += rest;
        markup
    }
}
