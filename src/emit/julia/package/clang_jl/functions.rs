//! Functions.

use crate::api::{FunctionId, Item, Linkage, TypeId};
use crate::c::{self, Scalar, Type, Written};
use crate::diag::{Diagnostic, Result};
use crate::emit::common::lines::{Lists, Style};
use crate::emit::julia::declarations::OneLine;
use crate::emit::julia::docs::Docstring;
use crate::emit::julia::names::clang_jl::safe;
use crate::emit::julia::names::is_in_base;
use crate::emit::julia::options::{ClangJl, DropIn, TARGET};
use crate::emit::julia::syntax::{STYLE, Snippet, curly, is_separator, quoted, symbol, tuple};
use crate::emit::julia::types::{Model, Passing, convention, innermost};
use crate::lower::Op;
use askama::Template;
use regex::Regex;
use rustc_hash::FxHashSet;

/// The layout that most of Clang.jl's users give their files, so that few lines change when they switch.
const YAS: Style = Style { lists: Lists::Aligned, ..STYLE };

#[derive(Template)]
#[template(path = "julia/drop_in/clang_jl/function.jl.txt")]
pub struct Function<'a> {
    model: &'a Model<'a>,
    form: &'a DropIn,
    style: &'a ClangJl,
    name: String,
    symbol: &'a str,
    library: String,
    parameters: Vec<Parameter>,
    returned: Passed,
    kind: Kind,
    is_checked: bool,
    initializer: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Exported,
    Static,
    Variadic,
    /// A variadic function with the spec's types, after this many of its own.
    Form(usize),
}

struct Parameter {
    name: String,
    passed: Passed,
    /// The method takes no other type.
    is_strict: bool,
}

struct Passed {
    ty: String,
    /// The type that takes its bytes to where C looks for them, if it does not get there itself.
    carrier: Option<String>,
}

impl Passed {
    fn new(ty: String, passing: &Passing) -> Self {
        Self { ty, carrier: passing.carrier().map(String::from) }
    }

    fn told(&self) -> &str {
        self.carrier.as_ref().unwrap_or(&self.ty)
    }
}

pub struct Functions<'a> {
    model: &'a Model<'a>,
    form: &'a DropIn,
    style: &'a ClangJl,
    /// Every name that the headers declare. A parameter that is called the same gets a `_`.
    declared: FxHashSet<&'a str>,
    /// The longest pattern first.
    libraries: Vec<(Regex, &'a str)>,
    types: FxHashSet<TypeId>,
}

impl<'a> Functions<'a> {
    pub fn new(model: &'a Model<'a>, form: &'a DropIn, style: &'a ClangJl) -> Result<Self> {
        let compiled = |(pattern, library): (&String, &'a String)| match Regex::new(&format!("(?:{pattern})$")) {
            Ok(regex) => Ok((regex, library.as_str())),
            Err(_) => {
                Err(Diagnostic::error(format!("`{pattern}` in `clang_jl.libraries` is not a regular expression"))
                    .help("write a pattern for the end of a header's path, such as `umfpack.h`"))
            }
        };
        let mut libraries = style.libraries.iter().map(compiled).collect::<Result<Vec<_>, _>>()?;
        libraries.sort_by_key(|(pattern, _)| std::cmp::Reverse(pattern.as_str().len()));
        let declared = model.api.c.listing.entries.iter().map(|entry| entry.name.as_str()).collect();
        Ok(Self { model, form, style, declared, libraries, types: model.api.types.iter().copied().collect() })
    }

    /// None if the file cannot call it.
    pub fn bound(&self, id: FunctionId, written: Option<&Written>) -> Option<Function<'a>> {
        let (model, function, plan) = (self.model, &self.model.api[id], &self.model.job.plans[id]);
        let Linkage::Symbol { symbol, library, fixed_parameters } = &function.linkage else { return None };
        let is_plain = |at: usize| plan.slots[at].replacement.get(TARGET).is_none();
        let parameters =
            plan.parameters().map(|(_, slot)| (slot.name.wanted(TARGET).to_owned(), model.parameter_type(slot)));
        let mut view = Function {
            name: model.names.of(Item::Function(id)).to_owned(),
            symbol,
            library: self.library(&function.origin).unwrap_or_else(|| model.library(*library)),
            kind: fixed_parameters.map_or(Kind::Exported, Kind::Form),
            is_checked: plan.status.is_some_and(|status| status.slot == plan.returned),
            ..self.view(&function.signature, model.slot_type(&plan[plan.returned]))?
        };
        view.initializer = view.initializer.filter(|_| plan.body.iter().any(|op| matches!(op, Op::Initialize)));
        self.add_parameters(&mut view, &function.signature, parameters.collect(), written, is_plain)?;
        Some(view)
    }

    /// A `static` or variadic function, if the style has those. No rule applies to it.
    pub fn unbound(&self, function: &'a c::Function, written: Option<&Written>) -> Option<Function<'a>> {
        let (model, signature) = (self.model, &function.signature);
        let kind = match (signature.variadic, &function.symbol) {
            (true, Some(_)) if self.style.variadic_functions => Kind::Variadic,
            (false, None) if self.style.static_functions => Kind::Static,
            _ => return None,
        };
        let is_usable = |ty: &Type| {
            let is_named = innermost(ty).is_none_or(|leaf| self.types.contains(&leaf));
            is_named && !model.api.c.is_va_list(ty) && !model.api.c.is_unknown(ty)
        };
        let is_taken = model.names.is_type(&function.declared) || model.names.is_mentioned(&function.declared);
        if is_taken || function.withheld.is_some() || !signature.types().all(is_usable) {
            return None;
        }
        let status = model.api.c.spell(&signature.returns);
        let mut view = Function {
            name: safe(&function.declared),
            symbol: function.symbol.as_ref().unwrap_or(&function.declared),
            library: self.library(&function.origin).unwrap_or_else(|| model.library(None)),
            kind,
            is_checked: model.api.errors.iter().any(|domain| domain.name.c == status),
            ..self.view(signature, model.spell(&signature.returns))?
        };
        let parameters = signature.parameters.iter().zip(1..).map(|(parameter, position)| {
            (parameter.name.clone().unwrap_or_else(|| format!("arg{position}")), model.spell(&parameter.ty))
        });
        self.add_parameters(&mut view, signature, parameters.collect(), written, |_| true)?;
        Some(view).filter(|view| !view.has_carrier())
    }

    fn library(&self, origin: &c::Origin) -> Option<String> {
        let header = &self.model.api.c[origin.header];
        let path = header.path.to_string_lossy().replace('\\', "/");
        let found =
            self.libraries.iter().find(|(pattern, _)| pattern.is_match(&header.name) || pattern.is_match(&path));
        found.map(|(_, library)| (*library).to_owned())
    }

    /// What follows from the options and the result alone.
    fn view(&self, signature: &c::Signature, returns: String) -> Option<Function<'a>> {
        let Self { model, form, style, .. } = *self;
        let initializer = model.options.initializer.as_ref().unwrap_or(&form.initializer);
        Some(Function {
            model,
            form,
            style,
            name: String::new(),
            symbol: "",
            library: String::new(),
            parameters: Vec::new(),
            returned: Passed::new(returns, &convention(&model.api.c, &model.shapes, signature).ok()?.result),
            kind: Kind::Exported,
            is_checked: false,
            initializer: Some(initializer.as_str()).filter(|name| !name.is_empty()),
        })
    }

    /// `parameters` are the names that are wanted, and the types. `is_plain` is false where a rule gives the type.
    fn add_parameters(
        &self,
        view: &mut Function,
        signature: &c::Signature,
        parameters: Vec<(String, String)>,
        written: Option<&Written>,
        is_plain: impl Fn(usize) -> bool,
    ) -> Option<()> {
        let model = self.model;
        let passing = convention(&model.api.c, &model.shapes, signature).ok()?.parameters;
        let texts = parameters.iter().map(|(_, ty)| ty.as_str()).chain([&*view.returned.ty, &view.library]);
        let words = texts.chain(view.initializer).flat_map(|text| text.split(is_separator));
        let mut taken: FxHashSet<String> = words.map(String::from).collect();
        taken.extend(self.style.pointer_methods.then(|| "fptr".to_owned()));
        taken.extend(signature.variadic.then(|| "va_list".to_owned()));
        for (at, (wanted, mut ty)) in parameters.into_iter().enumerate() {
            let mut name = match safe(&wanted) {
                name if self.declared.contains(&*wanted) => name + "_",
                name if self.style.reserved.contains(&name) => format!("_{name}"),
                name => name,
            };
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            let is_array = matches!(written, Some(Written::Function(arrays)) if arrays.contains(&at));
            if is_array && is_plain(at) && ["Cstring", "Cwstring"].contains(&ty.as_str()) {
                let unit = model.api.c.pointee(&signature.parameters[at].ty).map(|(to, _)| to);
                ty = curly("Ptr", [model.spell(unit.unwrap_or(&Type::Scalar(Scalar::Char)))]);
            }
            let is_strict =
                model.options.strict && is_plain(at) && !matches!(signature.parameters[at].ty, Type::Pointer { .. });
            view.parameters.push(Parameter { name, passed: Passed::new(ty, &passing[at]), is_strict });
        }
        Some(())
    }
}

impl Function<'_> {
    pub fn has_carrier(&self) -> bool {
        self.parameters.iter().map(|it| &it.passed).chain([&self.returned]).any(|passed| passed.carrier.is_some())
    }

    pub fn source(&self, id: Option<FunctionId>, signature: &str) -> Snippet {
        let model = self.model;
        let docstring = id.map(|id| {
            let (function, names) = (&model.api[id], self.parameters.iter().map(|parameter| parameter.name.as_str()));
            let doc = &function.origin.doc;
            let texts = function.parameters.iter().map(|it| doc.parameter(&it.name.c).map_or("", |each| &*each.text));
            Docstring { signature, ..Docstring::of(model, Item::Function(id)) }
                .list("Arguments", names.zip(texts))
                .list("Results", [("result", &*doc.returns)].into_iter())
                .literal(model)
        });
        // Without this, a function that is called like one of Base's types would add to its constructor.
        let is_like_a_type = self.name.starts_with(char::is_uppercase) && is_in_base(&self.name);
        let declaration = is_like_a_type.then(|| OneLine::Function { name: &self.name }.to_string() + "\n\n");
        let mut text = declaration.into_iter().chain(docstring).collect();
        YAS.write_lines(&mut text, 0, &self.to_string());
        Snippet { text, is_block: true }
    }

    fn uses_macro(&self) -> bool {
        self.form.ccall != "ccall" || matches!(self.kind, Kind::Form(_))
    }

    /// Whether each method takes the address to call.
    fn methods(&self) -> &[bool] {
        if self.style.pointer_methods { &[false, true] } else { &[false] }
    }

    fn types(&self) -> String {
        tuple(self.parameters.iter().map(|parameter| parameter.passed.told()))
    }
}
