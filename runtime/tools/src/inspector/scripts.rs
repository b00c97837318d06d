//! The scripts that an entity is running: what each waits for, and its current line.

use egui::Ui;
use snout_script::Game;
use snout_script::tooling::quote;
use snout_sim::World;
use snout_sim::defs::Trigger;
use snout_sim::entities::{Row, Script, Waiting};
use snout_sim::inspect::Reading;

use super::changes::{short_place, source_line};
use super::theme;

/// Of the functions that a script is in the middle of.
const MOST_FRAMES: usize = 4;

pub fn show(ui: &mut Ui, game: &Game, row: Row) {
    let world = game.world();
    for (index, (_, script)) in world.table(row).scripts_of(row.index()).enumerate() {
        if index == 0 {
            theme::heading(ui, "SCRIPT");
        }
        let color = if matches!(script.waiting, Waiting::Running) { theme::BAD } else { theme::GOOD };
        theme::row(
            ui,
            (&world.kind(row).states[script.state].name, theme::TEXT),
            (&status(&world, row, script), color),
        );
        let places = script.coroutine.as_ref().map(|coroutine| game.suspended_at(coroutine)).unwrap_or_default();
        ui.indent(("script", index), |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (depth, place) in places.iter().take(MOST_FRAMES).enumerate() {
                let color = if depth == 0 { theme::HIGHLIGHT } else { theme::TEXT };
                theme::row(ui, (&source_line(game, place), color), (&short_place(place), theme::DIM));
            }
        });
    }
}

fn status(world: &World, row: Row, script: &Script) -> String {
    let slot = world.kind(row).states[script.state].script.as_ref().map(|it| it.timer_slot);
    let mut triggers = world.state(row).rules.iter().map(|rule| &rule.trigger);
    let timer = triggers.find(|trigger| matches!(trigger, Trigger::Script(timer) if Some(timer.slot) == slot));
    match (&script.waiting, timer.and_then(|timer| world.reading(row, timer))) {
        (Waiting::Running, _) => "failed".to_owned(),
        _ if !world.state(row).path.contains(&script.state) => "covered".to_owned(),
        (Waiting::Message(name), _) => format!("waits for {}", quote(&theme::shorten(name, 20))),
        (_, Some(Reading::SecondsLeft(seconds))) if seconds > 0.0 => format!("goes on in {seconds:.2} s"),
        _ => "runs next tick".to_owned(),
    }
}
