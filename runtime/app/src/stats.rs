//! The table that `--stats` prints.

use std::fmt::Write;
use std::time::Duration;

use snout_core::World;
use snout_core::stats::Phase;

/// The slowest few tell where to look, and the rest would hide them.
const MOST_ROWS: usize = 25;

pub fn report(world: &World) -> String {
    let (stats, ticks) = (&world.stats, f64::from(world.tick.max(1)));
    let per_tick = |time: Duration| time.as_secs_f64() * 1000.0 / ticks;
    let mut text = format!("{} ticks, {} entities at the end\n", world.tick, world.entities.population());
    let mut section = |title: &str, detail: &str, mut rows: Vec<(String, Duration, String)>, sorted: bool| {
        if sorted {
            rows.sort_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(&b.0)));
        }
        _ = writeln!(text, "\n{title:<44} {:>10} {detail:>12}", "ms a tick");
        for (name, time, detail) in rows.iter().take(MOST_ROWS) {
            _ = writeln!(text, "{name:<44} {:>10.4} {detail:>12}", per_tick(*time));
        }
    };
    let phases = Phase::NAMES.into_iter().zip(stats.phases).chain([("total", stats.phases.iter().sum())]);
    section("phase", "", phases.map(|(name, time)| (name.to_owned(), time, String::new())).collect(), false);

    let kinds = stats.kinds.iter().map(|(kind, time)| {
        (world.defs.kinds[*kind].name.to_string(), *time, world.entities.tables[*kind].population().to_string())
    });
    section("steering and movement, by kind", "entities", kinds.collect(), true);

    let callbacks = stats
        .callbacks
        .iter()
        .map(|(label, cost)| (label.to_string(), cost.time, format!("{:.1}", cost.calls as f64 / ticks)));
    section("Lua, less the callbacks that it sets off", "calls a tick", callbacks.collect(), true);
    text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}
