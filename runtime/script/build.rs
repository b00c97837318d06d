//! Builds Luau, in mlua's stead, so that a release leaves out its internal assertions however it is installed.
//!
//! They slow every call and add a third of a megabyte. A debug build keeps them, which lets the tests
//! check what `vm/stack` does to the machine.

fn main() {
    // Even a debug build plays whole games, and more than level 2 only makes Luau larger.
    let level = if cfg!(debug_assertions) { "1" } else { "2" };
    for (name, value) in [("LUAU_CXXFLAGS", "-DNDEBUG"), ("OPT_LEVEL", level), ("DEBUG", "false")] {
        #[allow(unsafe_code, reason = "the builder is set up only through its environment")]
        // SAFETY: there is no other thread yet.
        unsafe {
            std::env::set_var(name, value);
        }
    }
    let luau = luau0_src::Build::new().enable_codegen(true).build();
    println!("cargo::rustc-link-search=native={}", luau.lib_dir().display());
    // mlua comes later on the linker's command line, too late for GNU ld to go back for what it needs.
    luau.libs().iter().for_each(|library| println!("cargo::rustc-link-lib=static:+whole-archive={library}"));
    println!("cargo::rerun-if-changed=build.rs");
}
