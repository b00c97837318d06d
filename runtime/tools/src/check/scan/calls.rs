//! Finds the names in calls of the API, by its signatures, and in the tables that describe states and maps.

use full_moon::ast::{Call, Expression, FunctionArgs, FunctionCall, Index, Prefix, Suffix, TableConstructor, Var};
use full_moon::tokenizer::TokenReference;

use super::signatures::{Found, Role, Signature, Type};
use super::syntax::{Argument, bare, entries, get, word};
use super::walk::Walker;
use super::{NameType, Receiver, Use};

/// A call of a global, or of a member of one.
pub(super) struct GlobalCall<'a> {
    /// Such as `spawn` or `world.all`.
    pub function: String,
    args: &'a FunctionArgs,
    /// Whether nothing follows it, so that its result is the whole expression's.
    is_last: bool,
}

/// The key in `.view.key`.
fn view_key<'a>(suffixes: &[&'a Suffix]) -> Option<&'a TokenReference> {
    let [Suffix::Index(Index::Dot { name: view, .. }), Suffix::Index(Index::Dot { name: key, .. })] = suffixes else {
        return None;
    };
    (word(view) == Some("view")).then_some(key)
}

impl Walker<'_> {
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

    /// The entities that an expression gives, if it calls a query that returns what is `wanted`.
    fn found_by(&self, expression: &Expression, wanted: Found) -> Option<Receiver> {
        let Expression::FunctionCall(call) = bare(expression) else { return None };
        let call = self.whole_call(call).filter(|call| call.is_last)?;
        match Argument::at(call.args, 0)? {
            Argument::Other(list) if ["ipairs", "pairs"].contains(&&*call.function) => self.found_by(list, wanted),
            selector if self.signatures.finds(self.signatures.function(&call.function)?) == Some(wanted) => {
                Some(Receiver::Matching(selector.text()?.to_owned()))
            }
            _ => None,
        }
    }

    pub fn value_of(&self, expression: &Expression) -> Receiver {
        match bare(expression) {
            Expression::Var(Var::Name(name)) => self.variable(name),
            _ => self.found_by(expression, Found::Entity).unwrap_or(Receiver::Unknown),
        }
    }

    pub fn items_of(&self, expression: &Expression) -> Receiver {
        self.found_by(expression, Found::List).unwrap_or(Receiver::Unknown)
    }

    fn start_of_chain(&self, prefix: &Prefix) -> Receiver {
        match prefix {
            Prefix::Name(name) => self.variable(name),
            Prefix::Expression(expression) => self.value_of(expression),
            _ => Receiver::Unknown,
        }
    }

    /// Reads `entity.view.animation = "walk"`.
    pub fn assigned(&mut self, target: &Var, value: &Expression) {
        let Var::Expression(chain) = target else { return };
        if view_key(&chain.suffixes().collect::<Vec<_>>()).and_then(word) == Some("animation") {
            let receiver = self.start_of_chain(chain.prefix());
            self.names(Some(Argument::of(value)), |name| Use::Animation(receiver.clone(), name));
        }
    }

    /// Reads a name with all that follows it, such as `world.first("pig"):go("hurt")`.
    pub fn chain(&mut self, prefix: &Prefix, suffixes: &[&Suffix]) {
        let mut receiver = self.start_of_chain(prefix);
        if let Some(key) = view_key(suffixes).filter(|_| receiver != Receiver::Unknown) {
            self.mention(key, |key| Use::ViewKey(receiver.clone(), key));
        }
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
        if let Some(signature) = self.signatures.function(function) {
            self.scan.defines |= signature.is_top_level_only && self.is_top_level();
            self.arguments(start, signature, None, args);
        }
        let (first, second) = (Argument::at(args, 0), Argument::at(args, 1));
        match (&**function, first.and_then(Argument::text), second) {
            ("wait", ..) => self.names(first, Use::Awaited),
            ("require", ..) => self.names(first, Use::Module),
            // A script that probes for a global knows that it may be missing.
            ("rawget" | "rawset", ..) => self.names(second, |name| Use::Assignment { name, declares: true }),
            ("spawn", Some(kind), Some(Argument::Table(fields))) => {
                entries(fields).for_each(|(key, ..)| self.member(Receiver::Matching(kind.to_owned()), key));
            }
            _ => {}
        }
    }

    fn member(&mut self, receiver: Receiver, name: &TokenReference) {
        if receiver != Receiver::Unknown {
            self.mention(name, |name| Use::Member(receiver, name));
        }
    }

    fn method(&mut self, receiver: Receiver, token: &TokenReference, args: &FunctionArgs) {
        self.member(receiver.clone(), token);
        if let Some(signature) = word(token).and_then(|name| self.signatures.method(name)) {
            self.arguments(token, signature, Some(&receiver), args);
        }
    }

    /// Mentions the names in a call's arguments. Only a method has a `receiver`.
    fn arguments(
        &mut self,
        callee: &TokenReference,
        signature: &Signature,
        receiver: Option<&Receiver>,
        args: &FunctionArgs,
    ) {
        let (signatures, method) = (self.signatures, || word(callee).unwrap_or_default().to_owned());
        let numbered = (usize::from(receiver.is_some())..).zip(Argument::all(args));
        for (value, role) in numbered.flat_map(|(index, it)| signatures.names_in_argument(signature, index, it)) {
            match (role, receiver) {
                (Role::Definition, _) => self.names(Some(value), Use::Definition),
                // Starting the game checks what is in a definition.
                _ if signature.is_top_level_only => {}
                (Role::Lookup(name_type), None) => self.names(Some(value), |name| Use::Named(name_type, name)),
                (Role::Lookup(name_type), Some(receiver)) => self.names(Some(value), |name| Use::Method {
                    receiver: receiver.clone(),
                    method: method(),
                    name_type,
                    name,
                }),
                (Role::State, _) => {
                    for choice in value.choices() {
                        self.mention(choice.unwrap_or(callee), |name| Use::Transition {
                            receiver: receiver.cloned().unwrap_or(Receiver::Unknown),
                            method: method(),
                            state: choice.map(|_| name),
                        });
                    }
                }
            }
        }
    }

    /// Reads the tables that are recognisable wherever they are: a kind's states, and a map's source.
    pub fn table(&mut self, table: &TableConstructor) {
        if let Some(Argument::Table(states)) = get(table, "states") {
            entries(states).for_each(|(key, ..)| self.mention(key, Use::StateDefinition));
        }
        let has_cells = get(table, "file").or(get(table, "rows")).is_some();
        let (Some(Argument::Table(legend)), true) = (get(table, "legend"), has_cells) else { return };
        for (value, role) in self.signatures.names_in(Argument::Table(table), &Type::Reference("MapSource".to_owned()))
        {
            if let Role::Lookup(name_type) = role {
                self.names(Some(value), |name| Use::Named(name_type, name));
            }
        }
        for (.., meaning) in entries(legend) {
            if let Argument::Table(parts) = meaning {
                self.names(get(parts, "tile"), |name| Use::Named(NameType::Tile, name));
                self.names(get(parts, "spawn"), |name| Use::Named(NameType::Kind, name));
            }
            self.names(Some(meaning), |name| Use::Named(NameType::TileOrKind, name));
        }
    }

    /// Mentions each string that an argument may be.
    fn names(&mut self, argument: Option<Argument>, what: impl Fn(String) -> Use) {
        argument.into_iter().flat_map(Argument::choices).flatten().for_each(|token| self.mention(token, &what));
    }
}
