//! Looks up the kinds, states, fields, assets and other names that scripts have as literals.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use snout_assets::Asset;
use snout_gfx::Color;
use snout_script::Game;
use snout_sim::defs::{Defs, KindDef, Named, Selector, Trigger};
use snout_sim::{Error, Result};

use super::receivers::{PossibleKinds, Receivers};
use super::scan::{NameType, Signatures, Use};
use super::scripts::Script;
use super::{DefsRead, Findings};

struct Lookup<'a> {
    game: &'a Game,
    signatures: &'a Signatures,
    defs: &'a Defs,
    defs_read: DefsRead,
    /// Names that scripts define only in branches that didn't run, such as under another `--arg`.
    conditional: FxHashSet<&'a str>,
    /// The messages that rules and scripts listen for.
    heard: BTreeSet<&'a str>,
    cache: FxHashMap<(NameType, &'a str), Result<()>>,
}

/// A name that won't be found, and whether that is certain.
type Fault = (Error, bool);

pub(super) fn check(
    game: &Game,
    signatures: &Signatures,
    defs_read: DefsRead,
    scripts: &[Script],
    receivers: &Receivers,
    findings: &mut Findings,
) {
    let Defs { kinds, tiles, scents, actions, .. } = receivers.defs;
    let defined = kinds.iter().map(Named::name).chain(tiles.iter().map(Named::name));
    let defined: FxHashSet<&str> =
        defined.chain(scents.iter().map(Named::name)).chain(actions.iter().map(Named::name)).flatten().collect();
    let conditional = scripts.iter().filter(|script| script.is_used).flat_map(|script| {
        script.uses().filter_map(|what| match what {
            Use::Definition(name) if !defined.contains(&**name) => Some(&**name),
            Use::StateDefinition(name) if script.has_unloaded_definitions() => Some(&**name),
            _ => None,
        })
    });
    let rules = kinds.iter().flat_map(|kind| &kind.states).flat_map(|state| &state.rules);
    let heard = rules.filter_map(|rule| if let Trigger::Message(name) = &rule.trigger { Some(&**name) } else { None });
    let awaited = scripts
        .iter()
        .flat_map(Script::uses)
        .filter_map(|it| if let Use::Awaited(name) = it { Some(&**name) } else { None });
    let heard = heard.chain(awaited).collect();
    let (conditional, cache) = (conditional.collect(), FxHashMap::default());
    let mut lookup = Lookup { game, signatures, defs: receivers.defs, defs_read, conditional, heard, cache };
    // A script that hasn't run may refer to its own definitions, which are missing too.
    for script in scripts.iter().filter(|script| !script.has_unloaded_definitions()) {
        for mention in script.scan.mentions.iter().filter(|mention| !mention.may_fail) {
            if !script.would_report(true, findings) {
                break;
            }
            if let Some((error, is_sure)) = lookup.fault(script, &mention.what, receivers) {
                script.report(mention, error, is_sure, findings);
            }
        }
    }
}

impl<'a> Lookup<'a> {
    fn fault(&mut self, script: &Script, what: &'a Use, receivers: &Receivers) -> Option<Fault> {
        let possible_kinds = |receiver| receivers.possible_kinds(script, receiver);
        // If no script has a method of its own by that name, only an entity can have it.
        let is_entity =
            |receiver, method: &str| possible_kinds(receiver).is_some() || !receivers.is_user_defined(method);
        match what {
            Use::Named(name_type, name) => self.named(*name_type, name),
            Use::Method { receiver, method, name_type, name } if is_entity(receiver, method) => {
                self.named(*name_type, name)
            }
            Use::Transition { receiver, method, state: Some(state) }
                if self.defs_read >= DefsRead::States
                    && is_entity(receiver, method)
                    && !self.conditional.contains(&**state) =>
            {
                self.of_kinds("state", state, possible_kinds(receiver), |kind| {
                    kind.states.iter().filter_map(Named::name).collect()
                })
            }
            Use::Member(receiver, name) if self.defs_read == DefsRead::All => {
                let members = || self.signatures.members("Entity");
                self.of_kinds("field", name, Some(possible_kinds(receiver)?), |kind| {
                    kind.fields.iter().filter_map(Named::name).chain(members()).collect()
                })
            }
            Use::ViewKey(receiver, key) if possible_kinds(receiver).is_some() => {
                let keys = || self.signatures.members("View");
                (!keys().any(|known| known == key)).then(|| (Error::unknown("key", key, keys()).within("view"), true))
            }
            Use::Animation(receiver, name) if self.defs_read == DefsRead::All => {
                let (error, is_sure) = self.of_kinds("animation", name, possible_kinds(receiver), |kind| {
                    kind.states[0].view.animations.iter().filter_map(Named::name).collect()
                })?;
                Some((error, is_sure && possible_kinds(receiver).is_some()))
            }
            _ => None,
        }
    }

    fn named(&mut self, name_type: NameType, name: &'a str) -> Option<Fault> {
        let (game, defs, heard) = (self.game, self.defs, &self.heard);
        let needs = match name_type {
            NameType::Image | NameType::Sound | NameType::Asset | NameType::Data | NameType::Color => DefsRead::Nothing,
            NameType::Selector => DefsRead::States,
            NameType::Map | NameType::Font | NameType::Message => DefsRead::All,
            _ => DefsRead::Names,
        };
        if self.defs_read < needs || name.split(':').next().is_some_and(|name| self.conditional.contains(name)) {
            return None;
        }
        let look_up = || match name_type {
            NameType::Tile | NameType::TileOrKind if name == " " => Ok(()),
            NameType::Kind => defs.kind(name).map(drop),
            NameType::Selector => Selector::parse(name, &defs.kinds, &[]).map(drop),
            NameType::Tile => defs.tile(name).map(drop),
            NameType::TileOrKind => defs.tile(name).map(drop).or_else(|_| defs.kind(name).map(drop)).map_err(|_| {
                let names = defs.tiles.iter().filter_map(Named::name).chain(defs.kinds.iter().filter_map(Named::name));
                Error::unknown("tile or kind", name, names)
            }),
            NameType::Scent => defs.scent(name).map(drop),
            NameType::Action => defs.action(name).map(drop),
            NameType::Font => game.gallery().font(name).map(drop),
            NameType::Image => game.load_image(name),
            NameType::Sound => game.load_sound(name),
            NameType::Asset => Asset::find(game.packs(), name).map(drop),
            NameType::Data => game.load_data(name),
            NameType::Map => game.load_map(name),
            NameType::Message if heard.contains(name) => Ok(()),
            NameType::Message => Err(Error::unknown("message", name, heard).within("nothing listens for it")),
            NameType::Color => Color::parse(name).map(drop),
        };
        self.cache
            .entry((name_type, name))
            .or_insert_with(look_up)
            .clone()
            .err()
            .map(|error| (error, name_type != NameType::Message))
    }

    /// Looks a name up in the kinds that the receiver can be, or in every kind if those aren't known.
    fn of_kinds(
        &self,
        what: &str,
        name: &str,
        possible_kinds: Option<PossibleKinds>,
        names: impl Fn(&'a KindDef) -> Vec<&'a str>,
    ) -> Option<Fault> {
        let all = &self.defs.kinds;
        let mut kinds: Vec<usize> =
            possible_kinds.map_or_else(|| (0..all.len()).collect(), |it| it.iter().map(|(kind, _)| *kind).collect());
        kinds.dedup();
        let has = |kind: &'a KindDef| names(kind).contains(&name);
        if kinds.is_empty() || kinds.iter().any(|kind| has(&all[*kind])) {
            return None;
        }
        let error = Error::unknown(what, name, kinds.iter().flat_map(|kind| names(&all[*kind])));
        let error = if let [only] = kinds[..] { error.within(&all[only].name) } else { error };
        // A callback can also be called directly, with an entity of another kind.
        Some((error, !all.iter().any(has)))
    }
}
