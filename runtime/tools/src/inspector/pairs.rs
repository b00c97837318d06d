//! The Pairs tab: every pair rule, and how many contacts it has begun. Only the rows in view are laid out.

use std::cmp::Reverse;

use egui::{ScrollArea, TextEdit, Ui};
use snout_sim::World;
use snout_sim::pairs::PairRule;

use super::changes::short_place;
use super::{Cached, theme};
use crate::check::pair_effects;

/// How long a rule stays highlighted after a hit, in ticks.
const HIGHLIGHT_TICKS: u32 = 30;

#[derive(Default)]
pub struct PairsTab {
    filter: String,
    busiest_first: bool,
    matching: Cached<String, Vec<usize>>,
}

impl PairsTab {
    pub fn show(&mut self, ui: &mut Ui, world: &mut World) {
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
        let mut hits = |index: usize| trace.as_mut()?.hits(defs, index, *tick);
        if self.busiest_first {
            listed.sort_by_cached_key(|index| Reverse(hits(*index).map(|(count, _)| count)));
        }
        theme::row(ui, (&format!("{} of {} rules", listed.len(), rules.len()), theme::DIM), ("hits", theme::DIM));

        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            2.0 * theme::ROW_HEIGHT,
            listed.len(),
            |ui, in_view| {
                for (index, rule) in listed[in_view].iter().map(|index| (*index, &rules[*index])) {
                    let (count, color) = match hits(index) {
                        Some((count, last)) => (
                            count.to_string(),
                            if *tick - last < HIGHLIGHT_TICKS { theme::HIGHLIGHT } else { theme::TEXT },
                        ),
                        None if rule.has_handler() => ("0".to_owned(), theme::TEXT),
                        None => ("not counted".to_owned(), theme::TEXT),
                    };
                    let place = rule.place.as_ref().map(short_place).unwrap_or_default();
                    ui.vertical(|ui| {
                        ui.spacing_mut().item_spacing.y = 0.0;
                        theme::row(
                            ui,
                            (&title(rule), color),
                            (&count, if rule.has_handler() { color } else { theme::DIM }),
                        );
                        theme::row(ui, (&format!("  {}", pair_effects(rule)), theme::DIM), (&place, theme::DIM));
                    });
                }
            },
        );
    }
}

fn title(rule: &PairRule) -> String {
    format!("{} + {}", rule.selectors[0], rule.selectors[1])
}
