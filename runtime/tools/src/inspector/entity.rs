//! The Entity tab: the selected entity's state diagram, recent state changes, fields, scripts and rules.

use egui::{Align, ComboBox, Layout, ScrollArea, Ui};
use snout_script::tooling::quote;
use snout_sim::defs::{Transition, Trigger};
use snout_sim::entities::Row;
use snout_sim::inspect::Reading;
use snout_sim::{EntityId, KindId, Name, World};

use super::diagram::{Click, Diagram};
use super::fields::Edit;
use super::{Cached, changes, console, fields, scripts, snippets, theme};
use crate::session::{Breakpoint, Session};

pub struct EntityTab {
    /// Whether a click on the game selects an entity, instead of reaching the game.
    pub picks: bool,
    /// It stays selected when it is despawned, since a rewind may bring it back.
    selected: Option<(EntityId, KindId)>,
    diagram: Cached<KindId, Diagram>,
}

impl Default for EntityTab {
    fn default() -> Self {
        Self { picks: true, selected: None, diagram: Cached::default() }
    }
}

impl EntityTab {
    pub fn selected(&self) -> Option<EntityId> {
        self.selected.map(|(id, _)| id)
    }

    fn select(&mut self, world: &World, id: EntityId) {
        self.selected = world.entities.find(id).map(|row| (id, row.kind)).or(self.selected);
    }

    /// Selects the first or, if one of them is selected already, the next.
    pub fn select_among(&mut self, world: &World, ids: &[EntityId]) {
        let next = ids.iter().position(|id| Some(*id) == self.selected()).map_or(0, |index| (index + 1) % ids.len());
        ids.get(next).into_iter().for_each(|id| self.select(world, *id));
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.horizontal(|ui| self.chooser(ui, &session.game.world()));
        let Some((id, kind)) = self.selected else {
            return welcome(ui);
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let changes = changes::latest(&session.game.world(), kind, id);
            let found = session.game.world().entities.find_alive(id);
            let (mut seek, mut edit, mut go, mut toggled) = (None, None, None, None);
            if let Some(row) = found {
                let world = session.game.world();
                if !world.state(row).name.is_empty() {
                    let diagram =
                        self.diagram.get(&world.defs, row.kind, || Diagram::new(&world.defs, world.kind(row)));
                    let breakpoint = |state: &Name| Breakpoint::on_state(&world, row, state.clone());
                    let is_marked = |state: &Name| session.breakpoints().contains(&breakpoint(state));
                    match diagram.show(ui, world.kind(row), world.state(row), &changes, &is_marked) {
                        Some(Click::Go(state)) => go = Some(state),
                        Some(Click::Break(state)) => toggled = Some(breakpoint(&state)),
                        None => {}
                    }
                    seek = changes::show(ui, session, &changes);
                }
                edit = fields::show(ui, &session.game, row);
                scripts::show(ui, &session.game, row);
                rules(ui, &world, row);
            } else {
                theme::hint(ui, "This entity is not in play at this tick.");
                seek = changes::show(ui, session, &changes);
            }

            toggled.into_iter().for_each(|breakpoint| session.toggle_breakpoint(breakpoint));
            let code = match (edit, go) {
                (Some(Edit::Set(field, value)), _) => Some(snippets::assignment(&session.game, id, &field, &value)),
                (Some(Edit::Follow(other)), _) => return self.select(&session.game.world(), other),
                (None, state) => {
                    state.map(|state| snippets::with_self(&session.game, id, &format!("self:go({})", quote(&state))))
                }
            };
            if let Some(code) = code {
                console::run(session, code);
            } else if let Some(tick) = seek {
                session.seek(tick);
            }
        });
    }

    fn chooser(&mut self, ui: &mut Ui, world: &World) {
        let row = self.selected().and_then(|id| world.entities.find_alive(id));
        let title = row.map_or("Kind".to_owned(), |row| theme::shorten(&world.name_of(row), 24));
        ComboBox::from_id_salt("kind").selected_text(title).width(170.0).height(400.0).show_ui(ui, |ui| {
            for (kind, table) in world.defs.kinds.iter().zip(&world.entities.tables) {
                let label = || format!("{} ({})", theme::shorten(&kind.name, 40), table.population());
                if table.population() > 0 && !kind.dormant && ui.selectable_label(false, label()).clicked() {
                    table.living().take(1).for_each(|first| self.select(world, table.ids[first]));
                }
            }
        });
        if let Some(row) = row.filter(|row| world.table(*row).population() > 1) {
            let (table, here) = (world.table(row), row.index());
            let earlier = ui.button("◀").on_hover_text("The one before, of this kind").clicked();
            let later = ui.button("▶").on_hover_text("The next of this kind").clicked();
            let other = match (earlier, later) {
                (true, _) => table.living().take_while(|other| *other < here).last().or_else(|| table.living().last()),
                (_, true) => table.living().find(|other| *other > here).or_else(|| table.living().next()),
                _ => None,
            };
            other.into_iter().for_each(|other| self.select(world, table.ids[other]));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.checkbox(&mut self.picks, "Pick")
                .on_hover_text("A click on the game picks an entity. Untick it to play with the mouse");
        });
    }
}

fn welcome(ui: &mut Ui) {
    ui.add_space(8.0);
    ui.add(egui::Label::new("Click an entity in the game, or choose one by its kind.").wrap());
    theme::heading(ui, "KEYS");
    let keys = [
        ("shade the next scent", "F1"),
        ("boxes and states", "F2"),
        ("these panels", "F3"),
        ("slow motion", "F4"),
        ("restart", "F5"),
        ("back one second", "F6"),
        ("back or forward one tick", "F7, F9"),
        ("pause, or play on live", "F8"),
        ("replay the recorded input", "F10"),
        ("mark from here to the end", "Shift+F10"),
        ("full screen", "F11"),
        ("screenshot", "F12"),
        ("GIF of the last seconds", "Shift+F12"),
    ];
    keys.into_iter().for_each(|(what, key)| _ = theme::row(ui, (what, theme::DIM), (key, theme::TEXT)));
}

/// The current state's rules, each with its timer's time left or its current level.
fn rules(ui: &mut Ui, world: &World, row: Row) {
    let (kind, rules) = (world.kind(row), &world.state(row).rules);
    let rules: Vec<_> = rules.iter().filter(|rule| !matches!(rule.trigger, Trigger::Script(_))).collect();
    if !rules.is_empty() {
        theme::heading(ui, "RULES NOW");
    }
    for rule in rules {
        let effect = match rule.then {
            Some(Transition::Go { state, .. }) => format!("→ {}", kind.states[state].name),
            Some(Transition::Push(state)) => format!("push {}", kind.states[state].name),
            Some(Transition::Pop) => "pop".to_owned(),
            Some(Transition::Despawn) => "despawn".to_owned(),
            None => "run".to_owned(),
        };
        let reading = match world.reading(row, &rule.trigger) {
            Some(Reading::SecondsLeft(seconds)) => format!("in {seconds:.2} s"),
            Some(Reading::Level(level)) => format!("is {}", theme::number(level)),
            None => String::new(),
        };
        let words = format!("{} {effect}", rule.describe(&world.defs, kind, &theme::name));
        theme::row(ui, (&words, theme::TEXT), (&reading, theme::GOOD));
    }
}
