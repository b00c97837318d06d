//! `snout check`.

use anyhow::{Result, bail};
use snout_script::Pack;
use snout_tools::check::Report;

use super::Subject;
use crate::icon::Icon;
use crate::log;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Print the rules that apply to each two kinds
    #[arg(long)]
    pairs: bool,
    /// Print each state machine as a Mermaid diagram, in Markdown
    #[arg(long)]
    mermaid: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let report = report(args.subject.packs()?)?;
    if args.pairs {
        report.pair_table().for_each(log::output);
    }
    if args.mermaid {
        report.diagrams().for_each(log::output);
    }
    conclude(&report)
}

/// Prints what is wrong with a game, and fails if any of that is an error.
pub fn check(packs: Vec<Pack>) -> Result<()> {
    conclude(&report(packs)?)
}

fn report(packs: Vec<Pack>) -> Result<Report> {
    // The report has any mistake in the manifest itself.
    let bad_icon = packs[0].manifest().ok().and_then(|_| Icon::of(&packs[0]).err());
    let mut report = Report::new(packs, &crate::options())?;
    report.findings.errors.extend(bad_icon);
    Ok(report)
}

fn conclude(report: &Report) -> Result<()> {
    let findings = &report.findings;
    for (severity, list) in [("warning", &findings.warnings), ("error", &findings.errors)] {
        list.iter().for_each(|finding| log::diagnostic(format_args!("{severity}: {finding:#}")));
    }
    if !report.saw_definitions() {
        log::diagnostic("note: the definitions, and the names that they give, can be checked once the scripts load");
    }
    if findings.is_full() {
        log::diagnostic("note: the check stopped there, and there may be more");
    }
    let count = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let summary = format!("{}, {}", count(findings.errors.len(), "error"), count(findings.warnings.len(), "warning"));
    if !findings.errors.is_empty() {
        bail!("the check found {summary}");
    }
    log::diagnostic(summary);
    Ok(())
}
