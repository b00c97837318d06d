//! Builds Luau in mlua's stead: its source from `luau0-src`, with `patches/` applied, and the C++ in `cpp/`.
#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "a build script works on files")]

mod source;

use std::path::{Path, PathBuf};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const PARTS: [&str; 9] = ["Ast", "Bytecode", "Common", "Compiler", "Config", "Custom", "Inliner", "Require", "VM"];
/// It includes some of Luau's sources, which are then not compiled on their own.
const CORE: &str = include_str!("../cpp/core.cpp");

fn main() -> Result<()> {
    for folder in ["build", "cpp", "patches"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let luau = source::patched(Path::new(&env::var("OUT_DIR")?))?;
    let is_wasm = env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32";
    let is_release = env::var("PROFILE")? == "release";

    let mut build = cc::Build::new();
    // Even a debug build plays whole games, and more than level 2 only makes Luau larger.
    build.cpp(true).std("c++17").warnings(false).debug(false).opt_level(if is_release { 2 } else { 1 });
    build.cpp_link_stdlib(None).define("NDEBUG", None).define("LUAI_MAXCSTACK", "1000000");
    for api in ["LUA_API", "LUACODE_API", "LUACODEGEN_API", "LUAJITINLINER_API"] {
        build.define(api, "extern \"C\"");
    }
    if !is_release {
        build.define("LUAU_ENABLE_ASSERT", None);
    }
    // Arm's compilers fuse multiplies and adds, and their `char` is unsigned.
    build.flag_if_supported("-ffp-contract=off").flag_if_supported("-fsigned-char");
    // These let the compiler inline `sqrt`, and Luau's API into its libraries.
    build.flag_if_supported("-fno-math-errno").flag_if_supported("-fno-semantic-interposition");
    if is_wasm {
        build.flag("-fexceptions").flag("-fwasm-exceptions");
    }

    for part in PARTS.into_iter().chain((!is_wasm).then_some("CodeGen")) {
        let mut sources = files(&luau.join(part).join("src"), "cpp")?;
        sources.retain(|file| file.file_name().is_none_or(|name| !CORE.contains(&format!("#include {name:?}"))));
        build.include(luau.join(part).join("include")).files(sources);
    }
    build.includes(["VM", "Bytecode", "CodeGen"].map(|part| luau.join(part).join("src"))).include("cpp");
    build.files(files(Path::new("cpp"), "cpp")?.into_iter().filter(|file| !(is_wasm && file.ends_with("native.cpp"))));
    // mlua comes later on the linker's command line, too late for GNU ld to go back for what it needs.
    build.link_lib_modifier("+whole-archive").try_compile("luau")?;
    Ok(())
}

/// Those in a folder with an extension, in order.
fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it == extension));
    paths.sort();
    Ok(paths)
}
