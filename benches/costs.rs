//! What one of each thing costs, at two sizes a hundred times apart: the same cost means linear time.
//!
//! `cargo bench --bench costs [NAME]`

mod common;

use common::{Workload, is_wanted, median};

const SIZES: [u32; 2] = [1_000, 100_000];

/// Whether a case draws one whole picture, and so has no size.
fn is_frame(case: &str) -> bool {
    case.starts_with("frame:")
}

fn nanoseconds_each(case: &str, size: u32) -> f64 {
    let args = [("case", case.to_owned()), ("size", size.to_string())];
    let mut workload = Workload::start("costs", &args, case.starts_with("draw:") || is_frame(case));
    // Warm up for 30 ticks or a second, then take rounds of about 40 ms.
    let first = workload.time(1);
    let warm = workload.time((1000.0 / first).clamp(1.0, 30.0) as u32);
    let ticks = (40.0 / warm).clamp(1.0, 100.0) as u32;
    median((0..5).map(|_| workload.time(ticks)).collect()) * 1e6 / f64::from(size)
}

/// Scent should cost by how far it has spread, and not by the map.
fn milliseconds_of_scent(model: &str, side: u32) -> f64 {
    let mut workload = Workload::start("reach", &[("model", model.to_owned()), ("side", side.to_string())], false);
    workload.time(1200);
    median((0..5).map(|_| workload.time(120)).collect())
}

fn main() {
    let mut cases = Workload::start("costs", &[], false).printed.take();
    cases.sort();
    let (frames, cases): (Vec<_>, Vec<_>) =
        cases.iter().filter(|case| is_wanted(case)).partition(|case| is_frame(case));
    println!("| case | ns each, of {} | ns each, of {} |\n|---|--:|--:|", SIZES[0], SIZES[1]);
    for case in cases {
        let [small, large] = SIZES.map(|size| nanoseconds_each(case, size));
        println!("| {case} | {small:.1} | {large:.1} |");
    }
    println!("\n| case | ms at 640x360 |\n|---|--:|");
    for case in frames {
        println!("| {case} | {:.3} |", nanoseconds_each(case, 1) / 1e6);
    }
    println!("\n| one emitter | ms at 512 a side | ms at 4096 |\n|---|--:|--:|");
    for model in ["diffuse", "distance"].into_iter().filter(|_| is_wanted("one emitter")) {
        let [small, large] = [512, 4096].map(|side| milliseconds_of_scent(model, side));
        println!("| {model} | {small:.3} | {large:.3} |");
    }
}
