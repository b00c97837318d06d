//! Prepares the table of gamepads for Linux, and the size of the stack for Windows.

use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=runtime/desktop/build.rs");
    enlarge_windows_stack();
    extract_gamepad_table();
}

/// Gives the main thread on Windows the 8 MiB of stack that it has elsewhere, which Luau's recursion limits assume.
fn enlarge_windows_stack() {
    const BYTES: u32 = 8 << 20;
    let setting = |name: &str| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    match (&*setting("OS"), &*setting("ENV")) {
        ("windows", "msvc") => println!("cargo::rustc-link-arg=/STACK:{BYTES}"),
        ("windows", _) => println!("cargo::rustc-link-arg=-Wl,--stack,{BYTES}"),
        _ => {}
    }
}

/// Takes the Linux rows of SDL's table of gamepad layouts from its source. None of SDL is compiled.
fn extract_gamepad_table() {
    let header = Path::new(sdl3_src::SOURCE_DIR).join("src/joystick/SDL_gamepad_db.h");
    let header = fs::read_to_string(header).expect("SDL's table");
    let section = header.lines().skip_while(|line| !line.contains("SDL_JOYSTICK_LINUX")).skip(1);
    let rows: Vec<&str> = section.map_while(|line| line.split('"').nth(1)).collect();
    let output = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("gamepads.txt");
    fs::write(output, rows.join("\n")).expect("a writable build folder");
}
