//! The API's signatures, read from `snout.d.luau`, so that declaring a function is enough to have it checked.
//!
//! A parameter or an option whose type is one of the string aliases in [`NAME_TYPES`] holds a name to look up.

use full_moon::ast::luau::{TypeFieldKey, TypeInfo, TypeSpecifier};
use full_moon::ast::{Ast, Stmt};
use rustc_hash::FxHashMap;
use snout_sim::Result;

use super::NameType;
use super::syntax::{Argument, entry, with_ast, word};

const NAME_TYPES: &[(&str, Role)] = &[
    ("ActionName", Role::Lookup(NameType::Action)),
    ("AssetPath", Role::Lookup(NameType::Asset)),
    ("Color", Role::Lookup(NameType::Color)),
    ("DataPath", Role::Lookup(NameType::Data)),
    ("FontName", Role::Lookup(NameType::Font)),
    ("ImagePath", Role::Lookup(NameType::Image)),
    ("KindName", Role::Lookup(NameType::Kind)),
    ("MapPath", Role::Lookup(NameType::Map)),
    ("MessageName", Role::Lookup(NameType::Message)),
    ("NewName", Role::Definition),
    ("ScentName", Role::Lookup(NameType::Scent)),
    ("Selector", Role::Lookup(NameType::Selector)),
    ("SoundPath", Role::Lookup(NameType::Sound)),
    ("StateName", Role::State),
    ("TileName", Role::Lookup(NameType::Tile)),
];

/// In the doc comment of a function that defines something.
const TOP_LEVEL_ONLY: &str = "Top level only.";

/// What a function does with a name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Lookup(NameType),
    /// Puts an entity in that state.
    State,
    /// Gives it to something new.
    Definition,
}

/// As much of a Luau type as tells where names are.
pub(super) enum Type {
    Name(Role),
    /// A declared type or a primitive. It is resolved on use, since types may be recursive.
    Reference(String),
    Table {
        fields: FxHashMap<String, Type>,
        items: Option<Box<Type>>,
    },
    Union(Vec<Type>),
    Function(Box<Signature>),
    Other,
}

pub(super) struct Signature {
    /// A method's first is `self`.
    parameters: Vec<Type>,
    /// The first of its results.
    result: Type,
    /// Whether it is `entity`, `collide` or the like.
    pub is_top_level_only: bool,
}

/// What a query returns.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Found {
    Entity,
    List,
}

#[derive(Default)]
pub(in crate::check) struct Signatures {
    types: FxHashMap<String, Type>,
    globals: FxHashMap<String, Type>,
}

impl Signatures {
    /// Each `declare` must start a line, and a declared function must fit on one.
    pub fn parse(definitions: &str) -> Result<Self> {
        // The parser lacks `declare`, so each becomes the plain Luau that has the same types.
        let rewrite = |line: &str| match line.strip_prefix("declare ") {
            Some(function) if function.starts_with("function ") => format!("local {function} end\n"),
            Some(variable) => format!("local {variable}\n"),
            None => format!("{line}\n"),
        };
        let text: String = definitions.lines().map(rewrite).collect();
        with_ast(&text, Self::from_ast).map_err(|error| error.within("snout.d.luau"))
    }

    fn from_ast(ast: &Ast) -> Self {
        let annotated = |it: Option<&TypeSpecifier>| it.map_or(Type::Other, |it| Type::from(it.type_info()));
        let mut signatures = Self::default();
        for statement in ast.nodes().stmts() {
            match statement {
                Stmt::ExportedTypeDeclaration(export) => {
                    let declaration = export.type_declaration();
                    let name = declaration.type_name().token().to_string();
                    let role = NAME_TYPES.iter().find(|(alias, _)| *alias == name).map(|(_, role)| *role);
                    signatures
                        .types
                        .insert(name, role.map_or_else(|| declaration.type_definition().into(), Type::Name));
                }
                Stmt::LocalAssignment(local) => {
                    let names = local.names().iter().map(|name| name.token().to_string());
                    signatures.globals.extend(names.zip(local.type_specifiers().map(annotated)));
                }
                Stmt::LocalFunction(function) => {
                    let mut comments = function.local_token().leading_trivia();
                    let signature = Signature {
                        parameters: function.body().type_specifiers().map(annotated).collect(),
                        result: annotated(function.body().return_type()),
                        is_top_level_only: comments.any(|comment| comment.to_string().contains(TOP_LEVEL_ONLY)),
                    };
                    signatures.globals.insert(function.name().token().to_string(), Type::Function(signature.into()));
                }
                _ => {}
            }
        }
        signatures
    }

    /// Snout's own globals, without Lua's.
    pub fn globals(&self) -> impl Iterator<Item = &str> {
        self.globals.keys().map(String::as_str)
    }

    /// Forgets a global that the game hides with its own. Returns whether there was one.
    pub fn hide(&mut self, global: &str) -> bool {
        self.globals.remove(global).is_some()
    }

    /// The keys of a table type, such as `Entity`.
    pub fn members(&self, of_type: &str) -> impl Iterator<Item = &str> {
        self.types.get(of_type).and_then(Type::fields).into_iter().flatten().map(|(name, _)| &**name)
    }

    /// By a name such as `spawn` or `world.all`.
    pub(super) fn function(&self, path: &str) -> Option<&Signature> {
        match path.split_once('.') {
            Some((table, member)) => self.globals.get(table)?.fields()?.get(member)?.signature(),
            None => self.globals.get(path)?.signature(),
        }
    }

    pub(super) fn method(&self, name: &str) -> Option<&Signature> {
        self.types.get("Entity")?.fields()?.get(name)?.signature()
    }

    /// The parts of a call's argument that are names. A method's arguments count from 1.
    pub(super) fn names_in_argument<'a>(
        &self,
        signature: &Signature,
        index: usize,
        argument: Argument<'a>,
    ) -> Vec<(Argument<'a>, Role)> {
        signature.parameters.get(index).map_or_else(Vec::new, |parameter| self.names_in(argument, parameter))
    }

    /// The parts of a value that its type says are names.
    pub(super) fn names_in<'a>(&self, value: Argument<'a>, of_type: &Type) -> Vec<(Argument<'a>, Role)> {
        let alternatives = self.alternatives(of_type);
        let Argument::Table(table) = value else {
            // A string that may be either of two things can't be faulted for not being one of them.
            let strings: Vec<&Type> = alternatives.into_iter().filter(|it| it.takes_strings()).collect();
            return if let [Type::Name(role)] = strings[..] { vec![(value, *role)] } else { Vec::new() };
        };
        let tables: Vec<&Type> = alternatives.into_iter().filter(|it| it.fields().is_some()).collect();
        let [Type::Table { fields, items }] = tables[..] else { return Vec::new() };
        let typed = table.fields().iter().filter_map(|field| match (field, entry(field)) {
            (full_moon::ast::Field::NoKey(item), _) => Some((Argument::of(item), items.as_deref()?)),
            (_, Some((_, key, value))) => Some((value, fields.get(key).or(items.as_deref())?)),
            _ => None,
        });
        typed.flat_map(|(value, of_type)| self.names_in(value, of_type)).collect()
    }

    /// What a function returns, if that is entities and its first argument says which.
    pub(super) fn finds(&self, signature: &Signature) -> Option<Found> {
        let first = self.alternatives(signature.parameters.first()?);
        let [Type::Name(Role::Lookup(NameType::Kind | NameType::Selector))] = first[..] else { return None };
        let is_entity = |it: &Type| matches!(it, Type::Reference(name) if name == "Entity");
        match &signature.result {
            Type::Table { items: Some(item), .. } if is_entity(item) => Some(Found::List),
            result => is_entity(result).then_some(Found::Entity),
        }
    }

    /// Resolves references and flattens unions.
    fn alternatives<'a>(&'a self, of_type: &'a Type) -> Vec<&'a Type> {
        match of_type {
            Type::Reference(name) if let Some(declared) = self.types.get(name) => self.alternatives(declared),
            Type::Union(members) => members.iter().flat_map(|member| self.alternatives(member)).collect(),
            other => vec![other],
        }
    }
}

impl Type {
    fn fields(&self) -> Option<&FxHashMap<String, Self>> {
        if let Self::Table { fields, .. } = self { Some(fields) } else { None }
    }

    fn signature(&self) -> Option<&Signature> {
        if let Self::Function(signature) = self { Some(signature) } else { None }
    }

    fn takes_strings(&self) -> bool {
        match self {
            Self::Reference(name) => name == "string" || name == "any",
            other => matches!(other, Self::Name(_)),
        }
    }
}

impl From<&TypeInfo> for Type {
    fn from(info: &TypeInfo) -> Self {
        match info {
            TypeInfo::Basic(name) => Self::Reference(name.token().to_string()),
            TypeInfo::String(_) => Self::Reference("string".to_owned()),
            TypeInfo::Optional { base, .. } => Self::from(&**base),
            // Either one type in parentheses, or a function's results.
            TypeInfo::Tuple { types, .. } => types.iter().next().map_or(Self::Other, Self::from),
            TypeInfo::Union(union) => Self::Union(union.types().iter().map(Self::from).collect()),
            TypeInfo::Array { type_info, .. } => {
                Self::Table { fields: FxHashMap::default(), items: Some(Self::from(&**type_info).into()) }
            }
            TypeInfo::Table { fields: declared, .. } => {
                let (mut fields, mut items) = (FxHashMap::default(), None);
                for field in declared {
                    let value = Self::from(field.value());
                    match field.key() {
                        TypeFieldKey::Name(name) => fields.extend(word(name).map(|name| (name.to_owned(), value))),
                        _ => items = Some(value.into()),
                    }
                }
                Self::Table { fields, items }
            }
            TypeInfo::Callback { arguments, return_type, .. } => Self::Function(Box::new(Signature {
                parameters: arguments.iter().map(|argument| argument.type_info().into()).collect(),
                result: Self::from(&**return_type),
                is_top_level_only: false,
            })),
            _ => Self::Other,
        }
    }
}
