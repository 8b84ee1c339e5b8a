//! What each macro becomes.

use super::syntax::{Expression, parse};
use super::translation::{Callee, Scope, Term, Translator};
use super::value::{Target, Value, Width};
use crate::api::{Constant, FunctionId, Item, Kind, TypeId};
use crate::c::{Literal, Scalar, Type, TypedefId};
use crate::emit::julia::declarations::exact_value;
use crate::emit::julia::docs::Docstring;
use crate::emit::julia::names::clang_jl::safe;
use crate::emit::julia::options::{ClangJl, Enums};
use crate::emit::julia::package::clang_jl::tokens::{Macro, is_name};
use crate::emit::julia::syntax::{STYLE, Snippet, defined_macros, defined_names, is_invisible};
use crate::emit::julia::types::Model;
use askama::Template;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Template)]
#[template(path = "julia/drop_in/clang_jl/macro.jl.txt")]
enum Text<'a> {
    Constant { name: &'a str, value: &'a str },
    Function { name: &'a str, parameters: &'a [String], body: &'a str, is_long: bool },
    Skipped { name: &'a str, tokens: String },
}

pub struct Macros<'a> {
    model: &'a Model<'a>,
    style: &'a ClangJl,
    scope: Scope<'a>,
    /// By their names in C.
    constants: FxHashMap<&'a str, usize>,
    /// The macros that are another name for a function.
    renamings: FxHashMap<&'a str, FunctionId>,
    /// What the spec excludes, and what is defined in another way.
    unwanted: FxHashSet<&'a str>,
    in_prologue: FxHashSet<&'a str>,
}

impl<'a> Macros<'a> {
    pub fn new(model: &'a Model<'a>, style: &'a ClangJl) -> Self {
        let (api, prologue) = (model.api, || model.options.prologue.iter().map(|file| file.text.as_str()));
        let preamble = model.drop_in.iter().flat_map(|form| &form.preamble).map(String::as_str);
        let mut in_prologue: FxHashSet<&str> = prologue().chain(preamble).flat_map(defined_names).collect();
        in_prologue.extend(style.provided.iter().map(String::as_str));
        let mut scope = Scope { by_hand: prologue().flat_map(defined_macros).collect(), ..Scope::default() };
        scope.terms.extend(in_prologue.iter().map(|name| (*name, Term::atom(*name, Value::Unknown))));
        for scalar in Scalar::ALL.into_iter().filter(|scalar| scalar.spelling().ends_with("_t")) {
            let (name, term) = (scalar.spelling(), Translator::new(model, &scope).scalar(Some(scalar)));
            scope.terms.insert(name, if in_prologue.contains(name) { Term::atom(name, term.value) } else { term });
        }
        let excluded = api.skipped.iter().filter(|skipped| skipped.kind == Kind::Constant);
        let is_other =
            |item: &Item| matches!(item, Item::Enumerator(..) | Item::Variable(_)) || model.left_out(*item).is_some();
        let others = api.items().filter(is_other).map(|item| api.name_of(item).c.as_str());
        let renamed = api.each_function().filter(|(_, function)| function.name.c != function.declared);
        Self {
            model,
            style,
            scope,
            constants: api.constants.iter().enumerate().map(|(at, constant)| (constant.name.c.as_str(), at)).collect(),
            renamings: renamed.map(|(id, function)| (function.name.c.as_str(), id)).collect(),
            unwanted: excluded.map(|skipped| skipped.name.as_str()).chain(others).chain(in_prologue.clone()).collect(),
            in_prologue,
        }
    }

    /// Lets macros refer to a type, an enumerator or a function that the file or its package defines.
    pub fn admit(&mut self, item: Item) {
        let (api, is_cenum) = (self.model.api, self.style.enums == Enums::Cenum);
        let (name, value) = match item {
            Item::Type(ty) => (&api.named(ty).name.c, Value::Type(self.target(ty))),
            Item::Function(id) => (&api[id].declared, Value::Function),
            Item::Enumerator(id, index) => {
                let enumerator = &api.c[id].enumerators[index];
                let value = Width::of(&api.c.platform, api.c[id].integer).map(|width| match self.style.enums {
                    Enums::Integer => Value::Integer(enumerator.value, width),
                    _ => Value::Enumerator(enumerator.value, width, is_cenum),
                });
                (&enumerator.name, value.unwrap_or(Value::Other))
            }
            Item::Constant(_) | Item::Variable(_) => return,
        };
        self.scope.terms.insert(name, Term::atom(self.model.names.of(item), value));
    }

    fn target(&self, ty: TypeId) -> Target {
        let (api, named) = (self.model.api, ty.ty());
        let is_retyped =
            |id: TypedefId| api[id].address.is_some() || self.model.replacement(TypeId::Typedef(id)).is_some();
        match api.c.resolved(&named) {
            _ if api.c.typedef_chain(&named).any(is_retyped) => Target::Nothing,
            Type::Pointer { to, .. } if **to == Type::Scalar(Scalar::Char) => Target::Nothing,
            Type::Pointer { .. } => {
                Target::Pointer { is_extended: self.in_prologue.contains(self.model.names.of_type(ty)) }
            }
            Type::Scalar(scalar) => Target::of(&api.c.platform, *scalar),
            Type::Enum(id) => match (self.style.enums, Width::of(&api.c.platform, api.c[*id].integer)) {
                (Enums::Cenum, Some(width)) => Target::Cenum(width),
                (Enums::Integer, Some(width)) => Target::Integer(width),
                _ => Target::Nothing,
            },
            _ => Target::Nothing,
        }
    }

    /// Its definition or a comment, and the constant that this binds. Those that it mentions come first.
    pub fn define(&mut self, definition: &'a Macro<'a>) -> Option<(Option<Item>, Snippet)> {
        let name = definition.name;
        let is_guard = name.ends_with("_H") && !self.style.extras;
        let is_void = definition.body.is_empty() || definition.body == [name];
        if is_guard || is_void || self.style.leaves_out(name) || self.unwanted.contains(name) {
            return None;
        }
        // A constant has been given a free name. Any other macro may be called like a tag, or like a type of Julia's.
        let names = &self.model.names;
        if !self.constants.contains_key(name) && (names.is_type(name) || names.is_mentioned(name)) {
            return None;
        }
        let defined = match &definition.parameters {
            Some(_) if !self.style.function_macros.matches(name) => return None,
            Some(parameters) => self.function(definition, parameters).map(|source| (None, source)),
            None if !self.style.aliases && self.is_alias(definition) => return None,
            None => self.constant(definition),
        };
        defined.or_else(|| {
            let tokens = definition.body.join(" ").replace(is_invisible, " ");
            Some((None, Snippet { text: Text::Skipped { name, tokens }.to_string() + "\n", is_block: true }))
        })
    }

    fn is_alias(&self, definition: &Macro) -> bool {
        let prefix = |name: &str| {
            name.find(char::is_uppercase)
                .filter(|_| name.starts_with(char::is_lowercase))
                .map(|end| name[..end].to_owned())
        };
        let is_alike = |other: &str| prefix(other).is_some() && prefix(other) == prefix(definition.name);
        let mut inner = definition.body.iter().filter(|token| !["(", ")"].contains(token));
        self.renamings.contains_key(definition.name)
            || inner.next().is_some_and(|only| is_alike(only)) && inner.next().is_none()
    }

    fn parsed(&self, definition: &Macro<'a>) -> Option<Expression<'a>> {
        let is_type = |name: &str| {
            let is_parameter = definition.parameters.iter().flatten().any(|parameter| *parameter == name);
            !is_parameter && self.scope.terms.get(name).is_some_and(|term| matches!(term.value, Value::Type(_)))
        };
        parse(&definition.body, &is_type).filter(|_| !definition.is_untranslated())
    }

    fn function(&mut self, definition: &Macro<'a>, parameters: &[&'a str]) -> Option<Snippet> {
        let body = self.parsed(definition).filter(|_| parameters.iter().all(|parameter| is_name(parameter)))?;
        let unknown: Vec<_> = parameters.iter().map(|name| (*name, Term::atom(safe(name), Value::Unknown))).collect();
        let text = Translator::new(self.model, &self.scope).term(&body, &unknown)?.text;
        let (name, spelled) = (safe(definition.name), Vec::from_iter(unknown.into_iter().map(|(_, term)| term.text)));
        let written = |is_long| Text::Function { name: &name, parameters: &spelled, body: &text, is_long }.to_string();
        let source =
            Snippet::new(String::new(), written(self.style.returns && written(false).chars().count() > STYLE.width));
        self.scope.callees.insert(definition.name, Callee { name, parameters: parameters.to_vec(), body });
        Some(source)
    }

    fn constant(&mut self, definition: &Macro<'a>) -> Option<(Option<Item>, Snippet)> {
        let (model, index) = (self.model, self.constants.get(definition.name).copied());
        let (item, constant) = (index.map(Item::Constant), index.map(|index| &model.api.constants[index]));
        let translator = Translator::new(model, &self.scope);
        let translated = self.parsed(definition).and_then(|body| translator.term(&body, &[]));
        let term = match constant {
            Some(_) if definition.is_untranslated() && !self.style.extras => None,
            Some(constant) => {
                translated.filter(|term| term.value.equals(&constant.literal)).or_else(|| Some(self.exact(constant)))
            }
            // The compiler has no value for a macro that names a type or a function, or that is undefined later.
            None => translated.filter(|_| !translator.wrapped.get()).or_else(|| {
                self.scope.terms.get(model.api[*self.renamings.get(definition.name)?].declared.as_str()).cloned()
            }),
        }?;
        let name = item.map_or_else(|| safe(definition.name), |item| model.names.of(item).to_owned());
        if name == term.text {
            return None;
        }
        let docstring = item.map(|item| Docstring::of(model, item).literal(model)).unwrap_or_default();
        let source = Snippet::new(docstring, Text::Constant { name: &name, value: &term.text });
        self.scope.terms.insert(definition.name, Term::atom(name, term.value));
        Some((item, source))
    }

    fn exact(&self, constant: &Constant) -> Term {
        let unit = &self.model.api.c;
        let value = match (&constant.literal, unit.resolved(&constant.value.ty)) {
            (Literal::Integer(value), Type::Scalar(scalar)) => {
                Width::of(&unit.platform, *scalar).map_or(Value::Other, |width| Value::Integer(*value, width))
            }
            (Literal::Float(bits), ty) => Value::Float(f64::from_bits(*bits), *ty == Type::Scalar(Scalar::Float)),
            _ => Value::Other,
        };
        Term::atom(exact_value(self.model, constant), value)
    }
}
