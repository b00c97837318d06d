//! Lists the identifiers and literal names in a script, and how each is used. Nothing is run or looked up.

mod calls;
mod signatures;
mod syntax;
#[cfg(test)]
mod tests;
mod walk;

use full_moon::visitors::Visitor;
use rustc_hash::{FxHashMap, FxHashSet};
use snout_sim::Result;

pub(super) use signatures::Signatures;

/// A comment that says this keeps its line out of the report.
const IGNORE: &str = "snout: ignore";

#[derive(Default)]
pub(super) struct Scan {
    pub mentions: Vec<Mention>,
    /// Every name that it may give to a function of its own.
    pub user_defined: FxHashSet<String>,
    /// How many functions start on each line.
    pub functions: FxHashMap<u32, usize>,
    /// Whether its top level calls `entity`, `collide` or the like.
    pub defines: bool,
    /// Whether it could not be read, and so may declare or do anything.
    pub is_unparsed: bool,
}

pub(super) struct Mention {
    pub what: Use,
    pub line: u32,
    /// Inside `pcall`, or on a line marked to be ignored.
    pub may_fail: bool,
}

pub(super) enum Use {
    Global(String),
    /// Sets a global. At top level, or through `_G`, that `declares` it.
    Assignment {
        name: String,
        declares: bool,
    },
    /// Calls a member of a global table.
    Function {
        table: String,
        member: String,
    },
    Module(String),
    Named(NameType, String),
    /// A field or method of what may be an entity.
    Member(Receiver, String),
    /// A key of its `view`.
    ViewKey(Receiver, String),
    /// Assigned to its `view.animation`.
    Animation(Receiver, String),
    /// A message given to `wait`.
    Awaited(String),
    /// `go` or `push`, to a state that is `None` if the script computes it.
    Transition {
        receiver: Receiver,
        method: String,
        state: Option<String>,
    },
    /// A method's name and the name that is an argument.
    Method {
        receiver: Receiver,
        method: String,
        name_type: NameType,
        name: String,
    },
    /// The name given to `entity`, `input.bind` or the like.
    Definition(String),
    /// A key of a `states` table.
    StateDefinition(String),
}

/// What a string names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum NameType {
    Kind,
    Selector,
    Tile,
    TileOrKind,
    Scent,
    Action,
    Font,
    Image,
    Sound,
    Asset,
    Data,
    Map,
    Color,
    Message,
}

/// Where a value came from, which may tell what kinds of entity it can be.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Receiver {
    Unknown,
    /// From `spawn`, a query of the world, or `game`.
    Matching(String),
    /// A parameter of the function that starts on `line`.
    Parameter {
        line: u32,
        index: usize,
        is_self: bool,
    },
}

impl Scan {
    pub fn unreadable() -> Self {
        Self { is_unparsed: true, ..Self::default() }
    }
}

/// `text` must be something that Luau compiles.
pub(super) fn scan(text: &str, signatures: &Signatures) -> Result<Scan> {
    let mut scan = syntax::with_ast(text, |ast| {
        let mut walker = walk::Walker::new(signatures);
        walker.visit_ast(ast);
        walker.scan
    })?;
    let ignored: FxHashSet<u32> =
        (1..).zip(text.lines()).filter(|(_, it)| it.contains(IGNORE)).map(|it| it.0).collect();
    scan.mentions.iter_mut().for_each(|mention| mention.may_fail |= ignored.contains(&mention.line));
    Ok(scan)
}
