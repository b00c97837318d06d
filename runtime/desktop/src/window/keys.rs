//! Maps winit's keys and mouse buttons to Snout's buttons.

use heck::ToSnakeCase;
use snout_sim::input::Buttons;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

/// winit's names are the W3C's codes for physical keys, and Snout's are those in snake case, shortened.
pub fn key(code: KeyCode) -> Option<Buttons> {
    let code = format!("{code:?}");
    let name = ["Key", "Digit", "Arrow"].iter().find_map(|prefix| code.strip_prefix(prefix)).unwrap_or(&code);
    Buttons::named(&name.to_snake_case()).ok()
}

pub fn mouse_button(button: MouseButton) -> Option<Buttons> {
    Buttons::named(&format!("Mouse{button:?}").to_snake_case()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_family_of_keys_has_its_names() {
        let keys = [
            (KeyCode::KeyW, "w"),
            (KeyCode::Digit0, "0"),
            (KeyCode::ArrowLeft, "left"),
            (KeyCode::ShiftRight, "shift_right"),
            (KeyCode::PageDown, "page_down"),
            (KeyCode::Numpad7, "numpad7"),
            (KeyCode::NumpadAdd, "numpad_add"),
            (KeyCode::Backquote, "backquote"),
        ];
        for (code, name) in keys {
            assert_eq!(key(code), Some(Buttons::named(name).unwrap()), "{name}");
        }
        assert_eq!(mouse_button(MouseButton::Middle), Some(Buttons::named("mouse_middle").unwrap()));
        assert_eq!(key(KeyCode::F3), None);
    }
}
