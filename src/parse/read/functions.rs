//! Functions and variables, each from all of its declarations.

use super::origins::{self, Extent};
use super::types::{self, Use};
use super::{Reader, symbols};
use crate::c::{self, Signature, Type};
use crate::parse::outline::Declared;
use crate::parse::{annotations, doxygen, lexer};
use clang::{Entity, Linkage, TypeKind};

impl<'tu> Reader<'_, 'tu> {
    /// Every declaration of the name that `declared` has, in source order.
    fn redeclarations(&self, declared: &Declared<'tu>) -> Vec<Entity<'tu>> {
        let all = self.index.ordinary.get(declared.name.as_str()).into_iter().flatten();
        all.filter(|it| it.kind == declared.kind).map(|it| it.entity).collect()
    }

    pub(super) fn function(&mut self, declared: &Declared<'tu>) {
        let mut all = self.redeclarations(declared);
        if self.cplusplus {
            let count = all.len();
            all.retain(|&it| has_c_linkage(it, &declared.name));
            self.skipped_cplusplus += count - all.len();
        }
        let rank = |it: &Entity| {
            let prototyped = it.get_type().is_some_and(|ty| ty.get_kind() != TypeKind::FunctionNoPrototype);
            let named = types::parameters_of(*it).iter().filter(|parameter| parameter.get_name().is_some()).count();
            (prototyped, self.is_own(*it), named)
        };
        let best = if let [only] = all[..] { Some(only) } else { all.iter().rev().copied().max_by_key(rank) };
        let Some((entity, ty)) = best.and_then(|entity| Some((entity, entity.get_type()?))) else { return };
        let converted = self.value_type(ty, Use { declarer: Some(entity), name: &format!("{}_type", declared.name) });
        let mut signature = match self.unit.resolved(&converted) {
            Type::Function(signature) => Signature::clone(signature),
            _ => Signature { returns: converted, parameters: Vec::new(), variadic: false },
        };

        let extent = self.extent(entity);
        let mut origin = self.origin_in(entity, extent.as_ref());
        for &other in all.iter().filter(|&&other| other != entity) {
            origin.deprecated = origin.deprecated.or_else(|| origins::deprecation(other));
            if origin.doc.is_empty() {
                origin.doc = self.doc(self.extent(other).as_ref());
            }
        }
        doxygen::drop_own_name(&mut origin.doc.summary, &declared.name);
        if let Some(extent) = &extent {
            self.read_parameter_text(entity, extent, &mut signature, &mut origin.doc);
            self.note_declaring_macro(entity, &declared.name, extent);
        }
        let name = declared.name.clone();
        let symbol =
            (entity.get_linkage() == Some(Linkage::External)).then(|| self.versioned(self.symbol(&all, &name)));
        self.function_places.insert(name.clone(), self.unit.functions.len());
        let withheld = symbols::obstacle(&all, ty, &self.unit.platform);
        self.unit.functions.push(c::Function { declared: name.clone(), name, symbol, signature, withheld, origin });
    }

    /// Reads the annotations and comments among a function's parameters.
    fn read_parameter_text(&self, function: Entity, extent: &Extent, signature: &mut Signature, doc: &mut c::Doc) {
        let text = self.files[extent.file].text();
        let ranges = || types::parameters_of(function).into_iter().map(|parameter| parameter.get_range());
        let offset = |location: clang::source::SourceLocation| location.get_file_location().offset as usize;

        if self.is_annotated(extent) {
            let from = |start: usize| start.saturating_sub(extent.range.start);
            let starts = || ranges().map(|range| range.map_or(0, |it| from(offset(it.get_start())))).collect();
            let declaration = text.get(extent.range.clone()).unwrap_or_default();
            annotations::apply(declaration, starts, &mut signature.parameters, self.macros);
        }
        let comments = self.commentary.of(extent.file);
        if doc.parameters.is_empty() && comments.any_in(&extent.range) {
            doc.parameters.extend(signature.parameters.iter().zip(ranges()).filter_map(|(parameter, range)| {
                doxygen::read_parameter(parameter.name.as_ref()?, comments.of_parameter(offset(range?.get_end()))?)
            }));
        }
    }

    /// A macro that hides an annotation may come from a header that this one includes.
    fn is_annotated(&self, extent: &Extent) -> bool {
        let may =
            |file: usize| *self.annotated[file].get_or_init(|| annotations::may_occur_in(self.files[file].text()));
        may(extent.file) || (0..self.own.len()).any(|file| self.own[file] && may(file))
    }

    /// Remembers `work` where the header declares `work` and a macro turns that into `work_v2`.
    fn note_declaring_macro(&mut self, function: Entity, name: &str, extent: &Extent) {
        let offset = function.get_location().map_or(0, |it| it.get_file_location().offset as usize);
        let text = self.files[extent.file].text().get(offset..).unwrap_or_default();
        if let Some(written) = lexer::tokens(text).next().filter(|token| token.text != name.as_bytes()) {
            self.declared_as.insert(name.to_owned(), lexer::decode(written.text).into_owned());
        }
    }

    pub(super) fn variable(&mut self, declared: &Declared<'tu>) {
        let all = self.redeclarations(declared);
        // A later declaration may give an array its length, or a constant its value.
        let entity = declared.entity.get_definition().or(all.last().copied()).unwrap_or(declared.entity);
        let (name, origin) = (declared.name.clone(), self.origin(declared.entity));
        let Some(ty) = entity.get_type() else { return };
        if entity.get_linkage() != Some(Linkage::External) {
            return self.static_variable(entity, name, origin);
        }
        let variable = c::Variable {
            symbol: self.versioned(self.symbol(&all, &name)),
            ty: self.value_type(ty, Use { declarer: Some(entity), name: &format!("{name}_type") }),
            constant: types::is_const(ty),
            thread_local: entity.get_tls_kind().is_some(),
            name,
            origin,
        };
        self.unit.variables.push(variable);
    }
}

fn has_c_linkage(function: Entity, name: &str) -> bool {
    function.get_mangled_name().is_some_and(|mangled| mangled == name || mangled.strip_prefix('_') == Some(name))
}
