//! The modules that come with Snout. They use only the public API, and run as part of the pack that requires them.

macro_rules! modules {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../standard/", $name, ".lua")))),*] };
}

/// Each one's name and source. `require("@snout/NAME")` runs it.
pub const STANDARD_MODULES: &[(&str, &str)] = modules![
    "menu",
    "dialogue",
    "options",
    "menu/check",
    "menu/item",
    "menu/list",
    "menu/page",
    "menu/scene",
    "menu/style",
    "options/controls",
];
