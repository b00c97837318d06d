//! Lists the names that a script spells out, and what it uses each for. Nothing is run or looked up.

mod calls;
mod syntax;
mod walk;

use full_moon::visitors::Visitor;
use rustc_hash::{FxHashMap, FxHashSet};
use snout_sim::{Error, Result};

/// A comment that says this keeps its line out of the report.
const IGNORE: &str = "snout: ignore";
/// The parser recurses as deep as Luau lets code nest, with far larger frames.
const STACK_BYTES: usize = 256 << 20;

#[derive(Default)]
pub(super) struct Scan {
    pub mentions: Vec<Mention>,
    /// Every name that it may give to a function of its own.
    pub own_words: FxHashSet<String>,
    /// How many functions start on each line.
    pub functions: FxHashMap<u32, usize>,
    /// Whether its top level calls `entity`, `collide` or the like.
    pub defines: bool,
    /// Whether it could not be read, and so may declare or do anything.
    pub is_opaque: bool,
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
    Named(Sort, String),
    /// A field or method of what may be an entity.
    Member(Receiver, String),
    /// `go` or `push`, to a state that is `None` if the script works it out.
    Transition {
        receiver: Receiver,
        push: bool,
        state: Option<String>,
    },
    /// A method's name and the name that is its first argument.
    Method {
        receiver: Receiver,
        method: String,
        sort: Sort,
        name: String,
    },
    /// The name given to `entity`, `tile`, `scent`, `font` or `input.bind`.
    Definition(String),
    /// A key of a `states` table.
    StateDefinition(String),
}

/// What a string names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sort {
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
    Color,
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
        Self { is_opaque: true, ..Self::default() }
    }
}

/// `text` must be something that Luau compiles.
pub(super) fn scan(text: &str) -> Result<Scan> {
    let walk = || {
        let ast = full_moon::parse(text).map_err(|errors| errors[0].range().0.line())?;
        let mut walker = walk::Walker::default();
        walker.visit_ast(&ast);
        Ok(walker.scan)
    };
    let walked = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, walk);
        thread.map(std::thread::ScopedJoinHandle::join).map_err(|error| Error::new(error.to_string()))
    });
    let unreadable = |line: usize| Error::new(format!("the checker can't follow line {line}"));
    let mut scan = walked?.unwrap_or(Err(1)).map_err(unreadable)?;
    let ignored: FxHashSet<u32> =
        (1..).zip(text.lines()).filter(|(_, it)| it.contains(IGNORE)).map(|it| it.0).collect();
    scan.mentions.iter_mut().for_each(|mention| mention.may_fail |= ignored.contains(&mention.line));
    Ok(scan)
}
