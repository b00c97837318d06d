//! What is printed on each key, for prompts.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Buttons;

/// No key's label is longer.
const MOST_BYTES: usize = 16;

/// The keys whose label depends on the layout, besides letters and digits, as a US keyboard has them.
const PUNCTUATION: [(&str, &str); 11] = [
    ("minus", "-"),
    ("equal", "="),
    ("bracket_left", "["),
    ("bracket_right", "]"),
    ("backslash", "\\"),
    ("semicolon", ";"),
    ("quote", "'"),
    ("backquote", "`"),
    ("comma", ","),
    ("period", "."),
    ("slash", "/"),
];

/// The labels that aren't the key's name in title case. A pad's are the Xbox's.
const OTHERS: [(&str, &str); 22] = [
    ("escape", "Esc"),
    ("shift_left", "Left Shift"),
    ("shift_right", "Right Shift"),
    ("control_left", "Left Ctrl"),
    ("control_right", "Right Ctrl"),
    ("alt_left", "Left Alt"),
    ("alt_right", "Right Alt"),
    ("numpad_add", "Num +"),
    ("numpad_subtract", "Num -"),
    ("numpad_multiply", "Num *"),
    ("numpad_divide", "Num /"),
    ("numpad_decimal", "Num ."),
    ("mouse_left", "Left Click"),
    ("mouse_right", "Right Click"),
    ("mouse_middle", "Middle Click"),
    ("pad_south", "Pad A"),
    ("pad_east", "Pad B"),
    ("pad_west", "Pad X"),
    ("pad_north", "Pad Y"),
    ("numpad_enter", "Num Enter"),
    ("pad_l3", "Pad LS"),
    ("pad_r3", "Pad RS"),
];

/// The player's layout, where it differs from a US keyboard. Every tick's input shares one copy.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels(Arc<BTreeMap<Buttons, String>>);

impl Labels {
    /// Says what a key types with no modifier held. It ignores keys such as Enter, which no layout moves.
    pub fn set(&mut self, key: Buttons, typed: &str) {
        let is_text = (1..=MOST_BYTES).contains(&typed.len()) && !typed.contains(char::is_control);
        let Some(name) = key.members().next().filter(|name| is_text && varies(name)) else { return };
        // The capital of ß is two letters.
        let capital = Some(typed.to_uppercase()).filter(|it| it.chars().count() == typed.chars().count());
        let label = capital.unwrap_or_else(|| typed.to_owned());
        if label == self.get(key) {
            return;
        }
        let labels = Arc::make_mut(&mut self.0);
        if label == us_label(name) {
            labels.remove(&key)
        } else {
            labels.insert(key, label)
        };
    }

    pub fn get(&self, key: Buttons) -> String {
        self.0.get(&key).cloned().unwrap_or_else(|| key.members().map(us_label).collect())
    }

    /// Each key's name and label, where that differs from a US keyboard.
    pub fn differences(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.0.iter().flat_map(|(key, label)| key.members().map(|name| (name, label.as_str())))
    }
}

fn varies(name: &str) -> bool {
    name.len() == 1 || PUNCTUATION.iter().any(|(key, _)| *key == name)
}

fn us_label(name: &str) -> String {
    if let Some((_, label)) = PUNCTUATION.iter().chain(&OTHERS).find(|(key, _)| *key == name) {
        return (*label).to_owned();
    }
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    name.replace("numpad", "num_").split('_').map(capitalised).collect::<Vec<_>>().join(" ")
}
