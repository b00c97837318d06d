//! Checks and tests the maze game and each pack under `examples/`, as one test apiece.

mod common;

use std::path::Path;
use std::process::ExitCode;

use common::{repository, snout, stderr, stdout};
use libtest_mimic::{Arguments, Failed, Trial};

fn main() -> ExitCode {
    let examples = std::fs::read_dir(repository().join("examples")).unwrap().map(|entry| entry.unwrap().path());
    let examples = examples
        .filter(|path| path.is_dir())
        .map(|path| (path.file_name().unwrap().to_string_lossy().into_owned(), path));
    let packs = examples.chain([("maze".to_owned(), repository().to_owned())]);
    let trials = packs.map(|(name, path)| Trial::test(name, move || check_and_test(&path))).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn check_and_test(pack: &Path) -> Result<(), Failed> {
    let is_mod = !snout::folder::open(pack)?.manifest()?.depends.is_empty();
    let subject = if is_mod { vec![repository(), Path::new("--mod"), pack] } else { vec![pack] };
    for (command, closing) in [("check", "0 errors, 0 warnings"), ("test", " 0 failed")] {
        let output = snout().arg(command).args(&subject).output()?;
        let said = stdout(&output) + &stderr(&output);
        if !output.status.success() || !said.contains(closing) {
            return Err(format!("snout {command}:\n{said}").into());
        }
    }
    Ok(())
}
