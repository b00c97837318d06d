//! Tells a player why a game has stopped, on the systems where it is started with no terminal.

#[cfg(any(windows, target_os = "macos"))]
pub fn show(message: &str) {
    let title = std::env::current_exe().map(|program| crate::load::name_of(&program)).unwrap_or_default();
    rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title(title).set_description(message).show();
}

/// Linux has no message box that every desktop shares.
#[cfg(not(any(windows, target_os = "macos")))]
pub fn show(_: &str) {}
