//! Turns what top-level code has declared into checked [`Defs`].
//!
//! Nothing is checked until every script has run, so definitions may come in any order.

mod font;
mod inherit;
mod kind;
mod map;
mod pair;
mod rule;
mod shape;
mod states;
mod steer;
pub(crate) mod style;
mod view;

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use snout_gfx::Gallery;
use snout_luau::mlua::{Function, Table};
use snout_sim::defs::{Defs, KindDef, Named, ScentDef, TileDef, find};
use snout_sim::input::{Action, Bind};
use snout_sim::pairs::PairTable;
use snout_sim::{Callback, Error, Handle, KindId, Name, Place, Result, ScentId, bail, limits};

use crate::files::Files;
use crate::options::{Data, Node, Reader, Setting};
use crate::vm::{Call, Given, OrError};

/// What top-level code has declared.
#[derive(Default)]
pub(crate) struct Draft {
    pub reader: Reader,
    pub kinds: IndexMap<Name, Node>,
    pub tiles: IndexMap<Name, Node>,
    pub scents: IndexMap<Name, Node>,
    pub fonts: IndexMap<Name, Node>,
    pub extensions: Vec<(Name, Node)>,
    pub pairs: Vec<DraftPair>,
    pub bindings: Vec<Bind>,
}

pub(crate) struct DraftPair {
    pub selectors: [Name; 2],
    pub rule: Node,
}

/// The service that collects definitions. It has a draft only while a load's top-level code runs.
pub(crate) type Drafts = RefCell<Option<Draft>>;

/// Why a load failed.
pub(crate) struct Problems {
    /// Never empty.
    pub errors: Vec<Error>,
    pub refused: Option<Box<(Refused, Gallery)>>,
}

impl From<Error> for Problems {
    fn from(error: Error) -> Self {
        Self { errors: vec![error], refused: None }
    }
}

/// What reading definitions needs from the load that made them.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    pub files: &'a Files,
    /// Takes every function and default, by its label, for a reload to match old against new.
    pub roots: &'a Table,
    /// The Lua function that makes one callback of two.
    pub chain: &'a Handle,
}

const MOST_PROBLEMS: usize = 200;

/// What could be read of definitions that were refused, for `snout check` to go on with. It has every
/// name, but a kind may lack its fields and rules.
#[derive(Clone)]
pub struct Refused {
    pub defs: Rc<Defs>,
    /// Whether each kind has its states and tags.
    pub is_outlined: bool,
}

/// What reading a definition may need.
struct Builder<'a> {
    call: Call<'a>,
    files: &'a Files,
    roots: &'a Table,
    chain: &'a Handle,
    scents: Vec<ScentDef>,
    actions: Vec<Action>,
    gallery: RefCell<Gallery>,
    problems: RefCell<Vec<Error>>,
}

impl Builder<'_> {
    /// Sets an error aside, so that one pass can find them all.
    fn attempt<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.problems.borrow_mut().push(error)).ok()
    }

    /// Finding a fault's line is slow, so the search for more must end somewhere.
    fn has_enough_problems(&self) -> bool {
        self.problems.borrow().len() >= MOST_PROBLEMS
    }

    fn root(&self, node: &Node, value: &Handle) -> Result<()> {
        let label = node.label();
        // Two pair rules can have one label.
        let count = self.roots.raw_get::<Option<u32>>(format!("count of {label}")).or_error()?.unwrap_or(0);
        self.roots.raw_set(format!("count of {label}"), count + 1).or_error()?;
        self.call.set_key(self.roots, &format!("{label} {count}"), Given::held(value.key()))
    }

    fn callback(&self, table: &Node, key: &str) -> Result<Option<Callback>> {
        table.read(key, |node| self.function(node))
    }

    fn function(&self, node: &Node) -> Result<Callback> {
        let Data::Function(function) = &node.data else { return Err(node.expected("a function")) };
        self.root(node, function)?;
        let info = self.call.to_mlua::<Function>(function)?.info();
        let arity = if info.is_vararg { usize::MAX } else { info.num_params.into() };
        Ok(Callback { function: function.clone(), arity, label: node.label() })
    }

    fn scent(&self, name: &str) -> Result<ScentId> {
        find("scent", &self.scents, name).map(ScentId::new)
    }
}

impl Draft {
    pub fn new() -> Self {
        Self { reader: Reader::of_definitions(), ..Self::default() }
    }

    /// Whatever `old` had keeps its id, and is dormant if the draft lacks it.
    pub fn build(&self, call: Call, old: &Defs, origin: Origin) -> Result<(Defs, Gallery), Problems> {
        let Origin { files, roots, chain } = origin;
        let mut builder = Builder {
            call,
            files,
            roots,
            chain,
            scents: Vec::new(),
            actions: Action::all(&self.bindings),
            gallery: RefCell::default(),
            problems: RefCell::default(),
        };
        let mut tiles = carry_over(
            &old.tiles,
            &self.tiles,
            |tile| TileDef { name: tile.name.clone(), ..TileDef::empty() },
            |name| TileDef { name, ..TileDef::default() },
        );
        let dormant = |scent: &ScentDef| ScentDef { dormant: true, ..scent.clone() };
        builder.scents = carry_over(&old.scents, &self.scents, dormant, map::blank_scent);
        let mut kinds = carry_over(&old.kinds, &self.kinds, KindDef::put_to_sleep, KindDef::empty);
        // A pack need not define the game, but one that did and no longer does is only half saved.
        kinds[KindId::GAME].dormant &= old.kinds[KindId::GAME].place.is_some();
        kinds[KindId::GAME].persistent = true;
        self.check_counts(&kinds, &tiles, &builder.scents)?;

        for index in 0..builder.scents.len() {
            let name = builder.scents[index].name.clone();
            if let Some(scent) = self.scents.get(&name).and_then(|node| builder.attempt(map::scent(name, node, &tiles)))
            {
                builder.scents[index] = scent;
            }
        }
        for tile in &mut tiles {
            if let Some(read) =
                self.tiles.get(&tile.name).and_then(|node| builder.attempt(map::tile(&builder, &tile.name, node)))
            {
                *tile = read;
            }
        }
        let known_keys = [kind::KIND_KEYS, &["enter", "stay", "exit", "response", "solid"]].concat();
        builder.problems.borrow_mut().extend(self.reader.late_keys(call, &known_keys).take(MOST_PROBLEMS));
        let merged = inherit::resolve(&builder, self);
        let mut outlined = 0;
        // Selectors in one kind can name any other, so names, tags and states come first.
        for kind in &mut kinds {
            if let Some(outline) =
                merged.get(&kind.name).and_then(|merged| builder.attempt(kind::outline(&builder, &kind.name, merged)))
            {
                *kind = outline;
                outlined += 1;
            }
        }
        let is_outlined = outlined == self.kinds.len();
        for index in 0..kinds.len() {
            if !is_outlined || builder.has_enough_problems() {
                break;
            }
            let node = merged.get(&kinds[index].name).map(|merged| &merged.node);
            if let Some(kind) =
                node.and_then(|node| builder.attempt(kind::complete(&builder, &kinds[index], node, &kinds)))
            {
                kinds[index] = kind;
            }
        }
        font::add_all(&builder, &self.fonts);
        let rules = pair::rules(&builder, &self.pairs, &kinds, &tiles);
        let pairs = builder.attempt(PairTable::new(rules, &kinds, &tiles));

        let Builder { scents, actions, gallery, problems, .. } = builder;
        let (defs, mut problems) =
            (Defs { kinds, tiles, scents, actions, pairs: pairs.unwrap_or_default() }, problems.into_inner());
        if problems.is_empty() {
            return Ok((defs, gallery.into_inner()));
        }
        // A fault in a parent shows in each of its children, and a kind's in each of its states.
        let mut seen = FxHashSet::default();
        problems.retain(|error| seen.insert(error.to_string()));
        let refused = (Refused { defs: Rc::new(defs), is_outlined }, gallery.into_inner());
        Err(Problems { errors: problems, refused: Some(refused.into()) })
    }

    fn check_counts(&self, kinds: &[KindDef], tiles: &[TileDef], scents: &[ScentDef]) -> Result<()> {
        let last = |nodes: &IndexMap<Name, Node>| nodes.last().and_then(|(_, node)| node.origin());
        check_count("kinds", kinds.len(), limits::KINDS, last(&self.kinds))?;
        check_count("tiles", tiles.len(), limits::TILES, last(&self.tiles))?;
        check_count("fonts", self.fonts.len(), crate::limits::FONTS, last(&self.fonts))?;
        check_count("scents", scents.len(), limits::SCENTS, last(&self.scents))?;
        check_count(
            "pair rules",
            self.pairs.len(),
            limits::PAIR_RULES,
            self.pairs.last().and_then(|it| it.rule.origin()),
        )?;
        match self.tiles.iter().find(|(name, _)| kinds.iter().any(|kind| kind.name() == Some(name))) {
            Some((name, node)) => Err(node.error(format!("\"{name}\" is a kind too, and a name can't be both"))),
            None => Ok(()),
        }
    }
}

fn check_count(what: &str, count: usize, limit: usize, place: Option<Place>) -> Result<()> {
    if count > limit { Err(Error::new(format!("too many {what}: the limit is {limit}")).at(place)) } else { Ok(()) }
}

/// The old list, then the names that are new. Those in `declared` are blank, and the rest dormant.
fn carry_over<T: HasName>(
    old: &[T],
    declared: &IndexMap<Name, Node>,
    dormant: impl Fn(&T) -> T,
    blank: impl Fn(Name) -> T,
) -> Vec<T> {
    let mut all: IndexMap<Name, T> = old.iter().map(|item| (item.id().clone(), dormant(item))).collect();
    all.extend(declared.keys().map(|name| (name.clone(), blank(name.clone()))));
    all.into_values().collect()
}

trait HasName {
    fn id(&self) -> &Name;
}

macro_rules! has_name {
    ($($type:ty),*) => {$(
        impl HasName for $type {
            fn id(&self) -> &Name {
                &self.name
            }
        }
    )*};
}

has_name!(KindDef, TileDef, ScentDef);

/// Refuses a name that a selector couldn't spell.
pub(crate) fn check_name(name: &str) -> Result<()> {
    if name.is_empty() || name == "*" || name.contains(':') || name.len() > crate::limits::NAME_BYTES {
        let longest = crate::limits::NAME_BYTES;
        bail!("\"{name:.40}\" can't be a name: it must have 1 to {longest} bytes, no colon, and not be \"*\"");
    }
    Ok(())
}

fn tags(node: &Node) -> Result<Vec<Name>> {
    node.items("tags")?.iter().map(|tag| tag.resolve(|name| check_name(name).map(|()| name.into()))).collect()
}
