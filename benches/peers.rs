//! Runs each workload beside its peer, in alternating rounds, and prints the ratio of their medians.
//!
//! `cargo bench --bench peers [NAME]` needs `luajit`, and `python3` with `pygame-ce`.

mod common;

use std::collections::BTreeMap;
use std::process::Command;

use common::{Workload, is_wanted, median, path};
use serde_json::Value;

const ROUNDS: usize = 5;
const WARM_UP: u32 = 120;

struct Case {
    name: &'static str,
    workload: &'static str,
    style: &'static str,
    size_arg: &'static str,
    /// Each value of that argument, with its ticks: a whole number of the workloads' two-second reports.
    sizes: &'static [(&'static str, u32)],
    /// A script in `peers/`, which is given the size, the ticks and, if it is Python, the style.
    peer: &'static str,
}

const LOGIC: &[(&str, u32)] = &[("astar", 600), ("sand", 600), ("vectors", 600), ("sorting", 600)];
const SWARM: &[(&str, u32)] = &[("2000", 1200), ("20000", 600), ("200000", 120), ("500000", 120)];
const SPRITES: &[(&str, u32)] = &[("1000", 600), ("10000", 240)];

#[rustfmt::skip]
const CASES: [Case; 10] = [
    Case { name: "plain Lua", workload: "logic", style: "", size_arg: "case", sizes: LOGIC, peer: "logic.lua" },
    Case { name: "boids", workload: "boids", style: "", size_arg: "birds", sizes: &[("500", 1200), ("5000", 240), ("50000", 30)], peer: "boids.lua" },
    Case { name: "map.path", workload: "path", style: "", size_arg: "case", sizes: &[("astar", 1200)], peer: "logic.lua" },
    Case { name: "swarm, rules", workload: "swarm", style: "rules", size_arg: "entities", sizes: SWARM, peer: "swarm_expert.lua" },
    Case { name: "swarm, update", workload: "swarm", style: "update", size_arg: "entities", sizes: SWARM.split_at(3).0, peer: "swarm_plain.lua" },
    Case { name: "scent", workload: "scent", style: "", size_arg: "side", sizes: &[("64", 6000), ("512", 360), ("2048", 120)], peer: "scent.lua" },
    Case { name: "sprites", workload: "sprites", style: "", size_arg: "sprites", sizes: SPRITES, peer: "sprites.py" },
    Case { name: "sprites, turned", workload: "sprites", style: "turned", size_arg: "sprites", sizes: SPRITES, peer: "sprites.py" },
    Case { name: "sprites, scaled", workload: "sprites", style: "scaled", size_arg: "sprites", sizes: SPRITES, peer: "sprites.py" },
    Case { name: "sprites, additive", workload: "sprites", style: "additive", size_arg: "sprites", sizes: SPRITES, peer: "sprites.py" },
];

/// What one side counted, to show that both did the same work.
type Counts = BTreeMap<String, f64>;

fn counts(report: &Value) -> Counts {
    let report = report.get("per_tick").unwrap_or(report).as_object().expect("a report is an object");
    let counted = report.iter().filter(|(name, _)| !["ms_per_tick", "side"].contains(&name.as_str()));
    counted.filter_map(|(name, value)| Some((name.clone(), value.as_f64()?))).collect()
}

fn run_snout(case: &Case, size: &str, ticks: u32) -> (f64, Counts) {
    let args = [(case.size_arg, size.to_owned()), ("style", case.style.to_owned())];
    let mut workload = Workload::start(case.workload, &args, case.workload == "sprites");
    workload.time(WARM_UP);
    let time = workload.time(ticks);
    let reports = workload.printed.take();
    // The scent's peer reports its last value, and the swarm's its means.
    let reports = &reports[if case.workload == "scent" { reports.len() - 1 } else { 0 }..];
    let mut means = Counts::new();
    for (name, count) in reports.iter().flat_map(|line| counts(&serde_json::from_str(line).expect("a report is JSON")))
    {
        *means.entry(name).or_default() += count / reports.len() as f64;
    }
    (time, means)
}

fn run_peer(Case { peer: script, style, .. }: &Case, size: &str, ticks: u32) -> (f64, Counts) {
    let (program, style) = if script.ends_with(".py") { ("python3", Some(style)) } else { ("luajit", None) };
    let output =
        Command::new(program).arg(path("peers").join(script)).arg(size).arg(ticks.to_string()).args(style).output();
    let output = output.unwrap_or_else(|error| panic!("can't run {program}: {error}"));
    let report: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{script} failed:\n{}", String::from_utf8_lossy(&output.stderr)));
    (report["ms_per_tick"].as_f64().expect("a peer reports its time"), counts(&report))
}

/// The count on which the two sides differ most.
fn widest_gap(own: &Counts, peer: &Counts) -> String {
    let gaps = peer.iter().map(|(name, count)| (name, 100.0 * (own[name] / count - 1.0)));
    gaps.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
        .map_or("-".to_owned(), |(name, gap)| format!("{name} {gap:+.0}%"))
}

fn main() {
    println!("| workload | size | Snout, ms | peer, ms | ratio | widest gap in work |\n|---|--:|--:|--:|--:|---|");
    for case in &CASES {
        for &(size, ticks) in case.sizes.iter().filter(|(size, _)| is_wanted(&format!("{} {size}.", case.name))) {
            let (own, peer): (Vec<_>, Vec<_>) =
                (0..ROUNDS).map(|_| (run_snout(case, size, ticks), run_peer(case, size, ticks))).unzip();
            let [own_time, peer_time] =
                [&own, &peer].map(|rounds| median(rounds.iter().map(|(time, _)| *time).collect()));
            let (ratio, gap) = (peer_time / own_time, widest_gap(&own[0].1, &peer[0].1));
            println!("| {} | {size} | {own_time:.4} | {peer_time:.4} | {ratio:.2}x | {gap} |", case.name);
        }
    }
}
