//! The Pairs tab: every pair rule, and how many contacts it has begun. Only the rows in view are laid out.

use std::cmp::Reverse;

use egui::{Response, ScrollArea, TextEdit, Ui, vec2};
use snout_sim::World;
use snout_sim::pairs::PairRule;

use super::changes::short_place;
use super::{Cached, breakpoints, theme};
use crate::check::pair_effects;
use crate::session::{Breakpoint, Session};

/// How long a rule stays highlighted after a hit, in ticks.
const HIGHLIGHT_TICKS: u32 = 30;

#[derive(Default)]
pub struct PairsTab {
    filter: String,
    busiest_first: bool,
    matching: Cached<String, Vec<usize>>,
}

impl PairsTab {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let breakpoints = session.breakpoints().to_vec();
        let toggled = self.list(ui, &mut session.game.world_mut(), &breakpoints);
        toggled.into_iter().for_each(|breakpoint| session.toggle_breakpoint(breakpoint));
    }

    /// Returns the breakpoint of a rule that was right-clicked.
    fn list(&mut self, ui: &mut Ui, world: &mut World, breakpoints: &[Breakpoint]) -> Option<Breakpoint> {
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.busiest_first, "Most hits first");
            ui.add(
                TextEdit::singleline(&mut self.filter)
                    .hint_text(theme::placeholder("Filter"))
                    .char_limit(100)
                    .desired_width(f32::INFINITY),
            );
        });
        let World { defs, trace, tick, .. } = world;
        let rules = &defs.pairs.rules;
        let is_match = |index: &usize| title(&rules[*index]).contains(self.filter.trim());
        let mut listed =
            self.matching.get(defs, self.filter.clone(), || (0..rules.len()).filter(is_match).collect()).clone();
        let trace = trace.as_mut()?;
        if self.busiest_first {
            listed.sort_by_cached_key(|index| Reverse(trace.hits(defs, *index, *tick).map(|(count, _)| count)));
        }
        theme::row(ui, (&format!("{} of {} rules", listed.len(), rules.len()), theme::DIM), ("hits", theme::DIM));

        let (list, mut toggled) = (ScrollArea::vertical().auto_shrink(false), None);
        list.show_rows(ui, 2.0 * theme::ROW_HEIGHT, listed.len(), |ui, in_view| {
            for &index in &listed[in_view] {
                let response = show_rule(ui, &rules[index], trace.hits(defs, index, *tick), *tick);
                let breakpoint = Breakpoint::Pair(trace.pair_key(defs, index).clone());
                if breakpoints.contains(&breakpoint) {
                    breakpoints::mark(ui.painter(), response.rect.left_bottom() + vec2(5.0, -theme::ROW_HEIGHT / 2.0));
                }
                if rules[index].has_handler()
                    && response.on_hover_text("Right-click to pause when it hits").secondary_clicked()
                {
                    toggled = Some(breakpoint);
                }
            }
        });
        toggled
    }
}

/// `hits` is their count, and the tick of the last.
fn show_rule(ui: &mut Ui, rule: &PairRule, hits: Option<(u64, u32)>, now: u32) -> Response {
    let (count, color) = match hits {
        Some((count, last)) if now - last < HIGHLIGHT_TICKS => (count.to_string(), theme::HIGHLIGHT),
        Some((count, _)) => (count.to_string(), theme::TEXT),
        None if rule.has_handler() => ("0".to_owned(), theme::TEXT),
        None => ("not counted".to_owned(), theme::TEXT),
    };
    let place = rule.place.as_ref().map(short_place).unwrap_or_default();
    let lines = ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        theme::row(ui, (&title(rule), color), (&count, if rule.has_handler() { color } else { theme::DIM }))
            | theme::row(ui, (&format!("  {}", pair_effects(rule)), theme::DIM), (&place, theme::DIM))
    });
    lines.inner
}

fn title(rule: &PairRule) -> String {
    format!("{} + {}", rule.selectors[0], rule.selectors[1])
}
