//! Knows which arguments of the API are names.

use full_moon::ast::{Call, Expression, FunctionArgs, FunctionCall, Index, Prefix, Suffix, TableConstructor, Var};
use full_moon::tokenizer::TokenReference;

use super::syntax::{Argument, bare, entries, get, word};
use super::walk::Walker;
use super::{Receiver, Sort, Use};

/// The argument of a function that is a name, and what sort.
fn named_argument(function: &str) -> Option<(usize, Sort)> {
    Some(match function {
        "spawn" => (0, Sort::Kind),
        "world.all" | "world.first" | "world.count" | "world.near" | "world.nearest" | "world.send" => {
            (0, Sort::Selector)
        }
        "world.raycast" => (4, Sort::Selector),
        "world.smell" | "world.gradient" => (0, Sort::Scent),
        "map.count" | "map.find" => (0, Sort::Tile),
        "map.set" => (2, Sort::Tile),
        "input.down" | "input.pressed" | "input.released" => (0, Sort::Action),
        "draw.sprite" => (0, Sort::Image),
        "audio.load" | "audio.play" | "audio.music" => (0, Sort::Sound),
        "draw.pixel" => (2, Sort::Color),
        "draw.text" | "draw.circle" => (3, Sort::Color),
        "draw.rect" | "draw.line" => (4, Sort::Color),
        _ => return None,
    })
}

/// A call of a global, or of a member of one.
pub(super) struct GlobalCall<'a> {
    /// Such as `spawn` or `world.all`.
    pub function: String,
    args: &'a FunctionArgs,
    /// Whether nothing follows it, so that its result is the whole expression's.
    is_last: bool,
}

impl Walker {
    pub fn global_call<'a>(&self, prefix: &Prefix, suffixes: &[&'a Suffix]) -> Option<GlobalCall<'a>> {
        let Prefix::Name(name) = prefix else { return None };
        let global = word(name).filter(|name| self.local(name).is_none())?;
        let (function, args, rest) = match suffixes {
            [Suffix::Call(Call::AnonymousCall(args)), rest @ ..] => (global.to_owned(), args, rest),
            [Suffix::Index(Index::Dot { name, .. }), Suffix::Call(Call::AnonymousCall(args)), rest @ ..] => {
                (format!("{global}.{}", word(name)?), args, rest)
            }
            _ => return None,
        };
        Some(GlobalCall { function, args, is_last: rest.is_empty() })
    }

    pub fn whole_call<'a>(&self, call: &'a FunctionCall) -> Option<GlobalCall<'a>> {
        self.global_call(call.prefix(), &call.suffixes().collect::<Vec<_>>())
    }

    /// What one of `functions` finds, if an expression calls it.
    fn found_by(&self, expression: &Expression, functions: &[&str]) -> Option<Receiver> {
        let Expression::FunctionCall(call) = bare(expression) else { return None };
        let call = self.whole_call(call).filter(|call| call.is_last)?;
        match Argument::at(call.args, 0)? {
            Argument::Other(list) if ["ipairs", "pairs"].contains(&&*call.function) => self.found_by(list, functions),
            selector if functions.contains(&&*call.function) => Some(Receiver::Matching(selector.text()?.to_owned())),
            _ => None,
        }
    }

    pub fn value_of(&self, expression: &Expression) -> Receiver {
        match bare(expression) {
            Expression::Var(Var::Name(name)) => self.variable(name),
            _ => self.found_by(expression, &["spawn", "world.first", "world.nearest"]).unwrap_or(Receiver::Unknown),
        }
    }

    pub fn items_of(&self, expression: &Expression) -> Receiver {
        self.found_by(expression, &["world.all", "world.near"]).unwrap_or(Receiver::Unknown)
    }

    /// Reads a name with all that follows it, such as `world.first("pig"):go("hurt")`.
    pub fn chain(&mut self, prefix: &Prefix, suffixes: &[&Suffix]) {
        let mut receiver = match prefix {
            Prefix::Name(name) => self.variable(name),
            Prefix::Expression(expression) => self.value_of(expression),
            _ => Receiver::Unknown,
        };
        if let (Prefix::Name(name), Some(call)) = (prefix, self.global_call(prefix, suffixes)) {
            self.call(name, &call);
        }
        if let (Prefix::Name(table), [Suffix::Index(Index::Dot { name, .. }), ..]) = (prefix, suffixes)
            && word(table) == Some("_G")
        {
            self.mention(name, |name| Use::Assignment { name, declares: true });
        }
        for suffix in suffixes {
            let receiver = std::mem::replace(&mut receiver, Receiver::Unknown);
            match suffix {
                Suffix::Index(Index::Dot { name, .. }) => self.member(receiver, name),
                Suffix::Call(Call::MethodCall(call)) => self.method(receiver, call.name(), call.args()),
                _ => {}
            }
        }
    }

    fn call(&mut self, start: &TokenReference, GlobalCall { function, args, .. }: &GlobalCall) {
        if let Some((table, member)) = function.split_once('.') {
            self.mention(start, |_| Use::Function { table: table.to_owned(), member: member.to_owned() });
        }
        if let Some((index, sort)) = named_argument(function) {
            self.names(Argument::at(args, index), |name| Use::Named(sort, name));
        }
        let (first, second) = (Argument::at(args, 0), Argument::at(args, 1));
        match (&**function, first.and_then(Argument::text), second) {
            ("require", ..) => self.names(first, Use::Module),
            ("entity" | "tile" | "scent" | "font" | "input.bind", ..) => self.names(first, Use::Definition),
            // A script that probes for a global knows that it may be missing.
            ("rawget" | "rawset", ..) => self.names(second, |name| Use::Assignment { name, declares: true }),
            ("spawn", Some(kind), Some(Argument::Table(fields))) => {
                entries(fields).for_each(|(key, ..)| self.member(Receiver::Matching(kind.to_owned()), key));
            }
            ("draw.text", ..) => self.font(Argument::at(args, 3)),
            ("draw.text_width", ..) => self.font(second),
            ("map.load", ..) if let Some(Argument::Table(source)) = first => self.map_file(source),
            _ => {}
        }
        let defines = ["entity", "tile", "scent", "collide", "extend", "font"].contains(&&**function);
        self.scan.defines |= defines && self.is_top_level();
    }

    fn member(&mut self, receiver: Receiver, name: &TokenReference) {
        if receiver != Receiver::Unknown {
            self.mention(name, |name| Use::Member(receiver, name));
        }
    }

    fn method(&mut self, receiver: Receiver, token: &TokenReference, args: &FunctionArgs) {
        self.member(receiver.clone(), token);
        let (Some(method), Some(first)) = (word(token), Argument::at(args, 0)) else { return };
        let sort = match method {
            "smell" | "follow" | "flee" => Sort::Scent,
            "is" => Sort::Selector,
            "go" | "push" => {
                for choice in first.choices() {
                    let (receiver, push) = (receiver.clone(), method == "push");
                    self.mention(choice.unwrap_or(token), |it| Use::Transition {
                        receiver,
                        push,
                        state: choice.map(|_| it),
                    });
                }
                return;
            }
            _ => return,
        };
        self.names(Some(first), |name| Use::Method {
            receiver: receiver.clone(),
            method: method.to_owned(),
            sort,
            name,
        });
    }

    /// Reads the tables that are recognisable wherever they are: a kind's states, and a map's source.
    pub fn table(&mut self, table: &TableConstructor) {
        if let Some(Argument::Table(states)) = get(table, "states") {
            entries(states).for_each(|(key, ..)| self.mention(key, Use::StateDefinition));
        }
        let has_cells = get(table, "file").or(get(table, "rows")).is_some();
        let (Some(Argument::Table(legend)), true) = (get(table, "legend"), has_cells) else { return };
        self.map_file(table);
        for (.., meaning) in entries(legend) {
            if let Argument::Table(parts) = meaning {
                self.names(get(parts, "tile"), |name| Use::Named(Sort::Tile, name));
                self.names(get(parts, "spawn"), |name| Use::Named(Sort::Kind, name));
            }
            self.names(Some(meaning), |name| Use::Named(Sort::TileOrKind, name));
        }
    }

    fn font(&mut self, style: Option<Argument>) {
        if let Some(Argument::Table(style)) = style {
            self.names(get(style, "font"), |name| Use::Named(Sort::Font, name));
        }
    }

    fn map_file(&mut self, source: &TableConstructor) {
        self.names(get(source, "file"), |name| Use::Named(Sort::Asset, name));
    }

    /// Mentions each string that an argument may be.
    fn names(&mut self, argument: Option<Argument>, what: impl Fn(String) -> Use) {
        argument.into_iter().flat_map(Argument::choices).flatten().for_each(|token| self.mention(token, &what));
    }
}
