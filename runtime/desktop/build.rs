//! Takes the Linux rows of SDL's table of gamepad layouts from its source. None of SDL is compiled.

use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=runtime/desktop/build.rs");
    let header = Path::new(sdl3_src::SOURCE_DIR).join("src/joystick/SDL_gamepad_db.h");
    let header = fs::read_to_string(header).expect("SDL's table");
    let section = header.lines().skip_while(|line| !line.contains("SDL_JOYSTICK_LINUX")).skip(1);
    let rows: Vec<&str> = section.map_while(|line| line.split('"').nth(1)).collect();
    let output = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets it")).join("gamepads.txt");
    fs::write(output, rows.join("\n")).expect("a writable build folder");
}
