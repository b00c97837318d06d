//! The profiler's table of a game's time: `--stats` prints it, and the inspector shows it live.

use std::fmt::Write;
use std::time::Duration;

use snout_script::Game;
use snout_sim::World;
use snout_sim::stats::Phase;

/// Only the slowest rows of a section are listed.
const MOST_ROWS: usize = 25;

pub struct Section {
    pub title: &'static str,
    /// What each row's `detail` is.
    detail: &'static str,
    pub rows: Vec<Timing>,
}

pub struct Timing {
    pub name: String,
    /// In an average tick.
    pub milliseconds: f64,
    pub detail: String,
}

pub fn sections(world: &World) -> Vec<Section> {
    let (stats, kinds) = (&world.stats, &world.defs.kinds);
    let ticks = stats.runs[Phase::Input as usize].max(1) as f64;
    let row = |name: String, time: Duration, detail: String| Timing {
        name,
        milliseconds: time.as_secs_f64() * 1000.0 / ticks,
        detail,
    };
    let slowest = |title, detail, rows: &mut dyn Iterator<Item = Timing>| {
        let mut rows: Vec<Timing> = rows.collect();
        rows.sort_by(|a, b| b.milliseconds.total_cmp(&a.milliseconds).then_with(|| a.name.cmp(&b.name)));
        rows.truncate(MOST_ROWS);
        Section { title, detail, rows }
    };
    // A paused game is drawn more often than it ticks.
    let mut times = stats.phases;
    let drawing = &mut times[Phase::Draw as usize];
    *drawing = drawing.div_f64((stats.runs[Phase::Draw as usize] as f64 / ticks).max(1.0));
    let phases = Phase::NAMES.into_iter().zip(times).chain([("total", times.iter().sum())]);
    let phases = phases.map(|(name, time)| row(name.to_owned(), time, String::new()));
    // A reload or a rewind may have taken away a state or a kind that was timed.
    let mut states = stats.states.iter().filter_map(|((kind, state), time)| {
        let kind = kinds.get(kind.index())?;
        let name = format!("{}:{}", kind.name, kind.states.get(state.index())?.name);
        Some(row(name.trim_end_matches(':').to_owned(), *time, String::new()))
    });
    let mut moving = stats.kinds.iter().filter_map(|(kind, time)| {
        Some(row(
            kinds.get(kind.index())?.name.to_string(),
            *time,
            world.entities.tables[*kind].population().to_string(),
        ))
    });
    let mut callbacks = stats
        .callbacks
        .iter()
        .map(|(label, cost)| row(label.to_string(), cost.time, format!("{:.1}", cost.calls as f64 / ticks)));
    vec![
        Section { title: "phase", detail: "", rows: phases.collect() },
        slowest("Lua and steering, by state", "", &mut states),
        slowest("steering and movement, by kind", "entities", &mut moving),
        slowest("Lua, less the callbacks that it sets off", "calls a tick", &mut callbacks),
    ]
}

pub fn report(world: &World) -> String {
    let mut text = format!("{} ticks, {} entities at the end\n", world.tick, world.entities.population());
    let mut ticks = world.stats.ticks.clone();
    ticks.sort();
    if let (Some(median), Some(longest)) = (ticks.get(ticks.len() / 2), ticks.last()) {
        let [median, longest] = [median, longest].map(|time| time.as_secs_f64() * 1000.0);
        _ = writeln!(text, "the median tick took {median:.3} ms, and the longest {longest:.3}");
    }
    for Section { title, detail, rows } in sections(world) {
        _ = writeln!(text, "\n{title:<44} {:>10} {detail:>12}", "ms a tick");
        for Timing { name, milliseconds, detail } in rows {
            _ = writeln!(text, "{name:<44} {milliseconds:>10.4} {detail:>12}");
        }
    }
    text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// Runs a tick, with whatever keeps its history, and notes how long that took if the game is being timed.
pub fn time_tick(game: &mut Game, tick: impl FnOnce(&mut Game)) {
    let started = game.world().stats.clock.map(|clock| (clock, clock()));
    tick(game);
    game.world_mut().stats.ticks.extend(started.map(|(clock, start)| clock() - start));
}

/// The clock that a game is timed by.
pub fn now() -> std::time::Duration {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed()
}
