//! The files and libraries that game makers already have.

#[path = "../common/mod.rs"]
mod common;

#[path = "../common/fuzzer.rs"]
mod fuzzer;

mod csv;
mod data;
mod fuzz;
mod libraries;
mod pictures;
mod sounds;

use common::{Folder, Play};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(common::repository().join("tests/fixtures/formats").join(name)).unwrap()
}

fn start(folder: Folder) -> Play {
    Play::start(folder, snout::options())
}

/// The errors and the warnings of `snout check`.
fn check(folder: &Folder) -> [Vec<String>; 2] {
    let packs = vec![snout::folder::open(folder.path()).unwrap()];
    let findings = snout_tools::check::Report::new(packs, &snout::options()).unwrap().findings;
    [findings.errors, findings.warnings].map(|list| list.iter().map(ToString::to_string).collect())
}

/// Writes any value in one way, with its keys in order.
const SHOW: &str = r#"
function show(value)
	if type(value) ~= "table" then return if type(value) == "string" then `'{value}'` else tostring(value) end
	local keys, parts = {}, {}
	for key in value do table.insert(keys, key) end
	table.sort(keys)
	for index, key in keys do parts[index] = (if key == index then "" else `{key}=`) .. show(value[key]) end
	return "{" .. table.concat(parts, " ") .. "}"
end"#;

/// What `data.load` gives for a file, or its error.
fn load(name: &str, contents: impl AsRef<[u8]>, options: &str) -> String {
    let folder = Folder::new(&[("scripts/main.lua", SHOW)]);
    folder.write(&format!("assets/{name}"), contents);
    let result = start(folder).game.eval(&format!("show(data.load('{name}', {{ {options} }}))"));
    result.unwrap_or_else(|error| error.to_string())
}
