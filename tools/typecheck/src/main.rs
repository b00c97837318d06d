//! Checks Luau scripts in strict mode against Snout's API definitions.
//!
//! `typecheck PATH...` checks every `.lua` file under the paths, prints each diagnostic as
//! `file:line: message`, and exits 1 if there was any. It exits 2 if it could not check.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use luau_analyze::Checker;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const API: &str = include_str!("../../../runtime/script/snout.d.luau");

/// The checker sees one file at a time, and its own `require` rejects every module as unknown.
const REQUIRE: &str = "declare function require(module: string): any";

fn main() -> ExitCode {
    match run() {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("typecheck: {error}");
            ExitCode::from(2)
        }
    }
}

/// Returns the number of diagnostics.
fn run() -> Result<usize> {
    let mut scripts = Vec::new();
    for path in env::args_os().skip(1).map(PathBuf::from) {
        find_scripts(&path, &mut scripts)?;
    }
    if scripts.is_empty() {
        return Err("no .lua files to check; usage: typecheck PATH...".into());
    }
    scripts.sort();

    let mut checker = Checker::new()?;
    checker.add_definitions_with_name(API, "snout.d.luau")?;
    checker.add_definitions(REQUIRE)?;

    let mut count = 0;
    for script in &scripts {
        let name = script.display();
        let source = fs::read_to_string(script).map_err(|error| format!("{name}: {error}"))?;
        for diagnostic in checker.check(&source)?.diagnostics {
            println!("{name}:{}: {}", diagnostic.line + 1, diagnostic.message);
            count += 1;
        }
    }
    eprintln!("files checked: {}, problems: {count}", scripts.len());
    Ok(count)
}

fn find_scripts(path: &Path, scripts: &mut Vec<PathBuf>) -> Result<()> {
    let metadata = fs::metadata(path).map_err(|error| format!("{}: {error}", path.display()))?;
    if metadata.is_dir() {
        for entry in fs::read_dir(path)? {
            find_scripts(&entry?.path(), scripts)?;
        }
    } else if path.extension().is_some_and(|extension| extension == "lua") {
        scripts.push(path.to_owned());
    }
    Ok(())
}
