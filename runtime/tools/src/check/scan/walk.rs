//! Visits a script's syntax tree in order, tracking scopes to tell locals from globals.

use full_moon::ast::luau::{
    ConstAssignment, ConstFunction, ElseIfExpression, IfConditionBinding, IfExpression, TypeFunction, TypeInfo,
};
use full_moon::ast::punctuated::Punctuated;
use full_moon::ast::{
    Assignment, Block, ElseIf, Expression, Field, FunctionBody, FunctionCall, FunctionDeclaration, GenericFor, If,
    Index, LocalAssignment, LocalFunction, NumericFor, Parameter, Prefix, Repeat, Suffix, TableConstructor, Var,
};
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;
use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{Argument, entry, line, word};
use super::{Mention, Receiver, Scan, Signatures, Use};

pub(super) struct Walker<'s> {
    pub signatures: &'s Signatures,
    pub scan: Scan,
    /// What each local name holds, innermost last.
    locals: FxHashMap<String, Vec<Receiver>>,
    /// The names that each open block has declared.
    scopes: Vec<Vec<String>>,
    /// The parameters and loop variables of blocks that are yet to open, by the blocks' addresses.
    pending_locals: FxHashMap<usize, Vec<(String, Receiver)>>,
    /// The blocks of `repeat`s, whose locals last through their conditions.
    repeats: FxHashSet<usize>,
    /// The variables that are being assigned to, which is not reading them.
    targets: FxHashSet<usize>,
    /// The current nesting depth of each.
    functions: usize,
    pcalls: usize,
    types: usize,
}

fn address<T>(node: &T) -> usize {
    std::ptr::from_ref(node).addr()
}

impl<'s> Walker<'s> {
    pub fn new(signatures: &'s Signatures) -> Self {
        let (scan, locals, scopes, pending_locals, repeats, targets) = Default::default();
        Self { signatures, scan, locals, scopes, pending_locals, repeats, targets, functions: 0, pcalls: 0, types: 0 }
    }

    pub fn is_top_level(&self) -> bool {
        self.functions == 0
    }

    pub fn local(&self, name: &str) -> Option<&Receiver> {
        self.locals.get(name)?.last()
    }

    pub fn variable(&self, token: &TokenReference) -> Receiver {
        let name = word(token).unwrap_or_default();
        let global = || if name == "game" { Receiver::Matching(name.to_owned()) } else { Receiver::Unknown };
        self.local(name).cloned().unwrap_or_else(global)
    }

    pub fn mention(&mut self, token: &TokenReference, what: impl FnOnce(String) -> Use) {
        if let Some(name) = word(token).filter(|_| self.types == 0) {
            let mention = Mention { what: what(name.to_owned()), line: line(token), may_fail: self.pcalls > 0 };
            self.scan.mentions.push(mention);
        }
    }

    fn read(&mut self, token: &TokenReference) {
        if word(token).is_some_and(|name| self.local(name).is_none()) {
            self.mention(token, Use::Global);
        }
    }

    fn assign(&mut self, token: &TokenReference) {
        let declares = self.is_top_level();
        match word(token).and_then(|name| self.locals.get_mut(name)?.last_mut()) {
            Some(held) => *held = Receiver::Unknown,
            None => self.mention(token, |name| Use::Assignment { name, declares }),
        }
    }

    fn note_user_defined(&mut self, token: &TokenReference) {
        self.scan.user_defined.extend(word(token).map(str::to_owned));
    }

    fn declare(&mut self, name: &str, value: Receiver) {
        self.locals.entry(name.to_owned()).or_default().push(value);
        self.scopes.last_mut().expect("a script is a block").push(name.to_owned());
    }

    fn declare_all(&mut self, names: &Punctuated<TokenReference>, expressions: &Punctuated<Expression>) {
        let mut values = expressions.iter().map(|value| self.value_of(value)).collect::<Vec<_>>().into_iter();
        names.iter().filter_map(word).for_each(|name| self.declare(name, values.next().unwrap_or(Receiver::Unknown)));
    }

    fn declare_unknown(&mut self, token: &TokenReference) {
        word(token).into_iter().for_each(|name| self.declare(name, Receiver::Unknown));
    }

    fn declare_in(&mut self, block: &Block, name: Option<&str>, value: Receiver) {
        self.pending_locals.entry(address(block)).or_default().extend(name.map(|name| (name.to_owned(), value)));
    }

    fn bind_in(&mut self, block: &Block, binding: Option<&IfConditionBinding>) {
        self.declare_in(block, binding.and_then(|binding| word(binding.name())), Receiver::Unknown);
    }

    fn close_scope(&mut self) {
        for name in self.scopes.pop().unwrap_or_default() {
            self.locals.get_mut(&name).and_then(Vec::pop);
        }
    }

    fn is_pcall(&self, call: &FunctionCall) -> bool {
        self.whole_call(call).is_some_and(|call| ["pcall", "xpcall"].contains(&&*call.function))
    }
}

impl Visitor for Walker<'_> {
    fn visit_block(&mut self, block: &Block) {
        self.scopes.push(Vec::new());
        for (name, value) in self.pending_locals.remove(&address(block)).unwrap_or_default() {
            self.declare(&name, value);
        }
    }

    fn visit_block_end(&mut self, block: &Block) {
        if !self.repeats.remove(&address(block)) {
            self.close_scope();
        }
    }

    fn visit_repeat(&mut self, repeat: &Repeat) {
        self.repeats.insert(address(repeat.block()));
    }

    fn visit_repeat_end(&mut self, _: &Repeat) {
        self.close_scope();
    }

    fn visit_numeric_for(&mut self, node: &NumericFor) {
        self.declare_in(node.block(), word(node.index_variable()), Receiver::Unknown);
    }

    fn visit_generic_for(&mut self, node: &GenericFor) {
        for (index, name) in node.names().iter().enumerate() {
            let list = node.expressions().iter().next().filter(|_| index == 1);
            self.declare_in(node.block(), word(name), list.map_or(Receiver::Unknown, |list| self.items_of(list)));
        }
    }

    fn visit_if(&mut self, node: &If) {
        self.bind_in(node.block(), node.binding());
    }

    fn visit_else_if(&mut self, node: &ElseIf) {
        self.bind_in(node.block(), node.binding());
    }

    fn visit_if_expression(&mut self, node: &IfExpression) {
        self.scopes.push(Vec::new());
        let others = node.else_if_expressions().into_iter().flatten().map(ElseIfExpression::binding);
        others.chain([node.binding()]).flatten().for_each(|binding| self.declare_unknown(binding.name()));
    }

    fn visit_if_expression_end(&mut self, _: &IfExpression) {
        self.close_scope();
    }

    fn visit_local_assignment_end(&mut self, node: &LocalAssignment) {
        self.declare_all(node.names(), node.expressions());
    }

    fn visit_const_assignment_end(&mut self, node: &ConstAssignment) {
        self.declare_all(node.names(), node.expressions());
    }

    fn visit_local_function(&mut self, node: &LocalFunction) {
        self.declare_unknown(node.name());
    }

    fn visit_const_function(&mut self, node: &ConstFunction) {
        self.declare_unknown(node.name());
    }

    fn visit_function_declaration(&mut self, node: &FunctionDeclaration) {
        let path: Vec<&TokenReference> = node.name().names().iter().chain(node.name().method_name()).collect();
        if let [first, .., last] = path[..] {
            self.read(first);
            self.note_user_defined(last);
            if word(first) == Some("_G") {
                self.mention(last, |name| Use::Assignment { name, declares: true });
            }
        } else {
            self.assign(path[0]);
        }
        if node.name().method_name().is_some() {
            let this = Receiver::Parameter { line: start_of(node.body()), index: 0, is_self: true };
            self.declare_in(node.body().block(), Some("self"), this);
        }
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        let line = start_of(body);
        self.functions += 1;
        *self.scan.functions.entry(line).or_default() += 1;
        // A method's `self` is there already.
        let first = self.pending_locals.get(&address(body.block())).map_or(0, Vec::len);
        for (index, parameter) in (first..).zip(body.parameters()) {
            let name = if let Parameter::Name(name) = parameter { word(name) } else { None };
            self.declare_in(body.block(), name, Receiver::Parameter { line, index, is_self: name == Some("self") });
        }
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.functions -= 1;
    }

    fn visit_assignment(&mut self, node: &Assignment) {
        self.targets.extend(node.variables().iter().map(address));
        node.variables().iter().zip(node.expressions()).for_each(|(target, value)| self.assigned(target, value));
    }

    fn visit_var(&mut self, var: &Var) {
        let is_target = self.targets.remove(&address(var));
        match var {
            Var::Name(name) if is_target => self.assign(name),
            Var::Name(name) => self.read(name),
            Var::Expression(chain) => {
                let suffixes: Vec<&Suffix> = chain.suffixes().collect();
                self.chain(chain.prefix(), &suffixes);
                if let ([.., Suffix::Index(Index::Dot { name, .. })], true) = (&suffixes[..], is_target) {
                    self.note_user_defined(name);
                }
            }
            _ => {}
        }
    }

    fn visit_prefix(&mut self, prefix: &Prefix) {
        if let Prefix::Name(name) = prefix {
            self.read(name);
        }
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        self.chain(call.prefix(), &call.suffixes().collect::<Vec<_>>());
        self.pcalls += usize::from(self.is_pcall(call));
    }

    fn visit_function_call_end(&mut self, call: &FunctionCall) {
        self.pcalls -= usize::from(self.is_pcall(call));
    }

    fn visit_table_constructor(&mut self, table: &TableConstructor) {
        self.table(table);
    }

    fn visit_field(&mut self, field: &Field) {
        if let Some((key, _, Argument::Table(_) | Argument::Other(_))) = entry(field) {
            self.note_user_defined(key);
        }
    }

    fn visit_expression(&mut self, expression: &Expression) {
        if let Expression::String(text) = expression {
            self.note_user_defined(text);
        }
    }

    fn visit_type_info(&mut self, _: &TypeInfo) {
        self.types += 1;
    }

    fn visit_type_info_end(&mut self, _: &TypeInfo) {
        self.types -= 1;
    }

    fn visit_type_function(&mut self, _: &TypeFunction) {
        self.types += 1;
    }

    fn visit_type_function_end(&mut self, _: &TypeFunction) {
        self.types -= 1;
    }
}

fn start_of(body: &FunctionBody) -> u32 {
    line(body.parameters_parentheses().tokens().0)
}
