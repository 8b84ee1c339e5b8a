//! Clang's types as ours, and typedefs.

use super::Reader;
use crate::c::{self, Parameter, Scalar, Signature, Type, TypedefId};
use crate::parse::{limits, platform};
use clang::{CallingConvention, Entity, EntityKind, TypeKind};

/// Where a type is written.
#[derive(Clone, Copy)]
pub(super) struct Use<'a, 'tu> {
    /// The declaration that names the parameters of a function type.
    pub declarer: Option<Entity<'tu>>,
    /// The name for a struct, union or enum that has none.
    pub name: &'a str,
}

/// The size of a type with its typedefs written out.
#[derive(Clone, Copy, Default)]
pub(super) struct Complexity {
    parts: u64,
    depth: u64,
}

impl<'tu> Reader<'_, 'tu> {
    /// The type of something that is stored or passed by value, and so needs a layout.
    pub(super) fn value_type(&mut self, ty: clang::Type<'tu>, at: Use<'_, 'tu>) -> Type {
        let converted = self.convert(ty, at, 0);
        self.need_layout(&converted);
        converted
    }

    fn need_layout(&mut self, ty: &Type) {
        if let Type::Record(id) = *self.unit.resolved(ty)
            && self.internal.remove(&id)
        {
            self.unread.push_back(id);
        }
    }

    fn convert(&mut self, ty: clang::Type<'tu>, at: Use<'_, 'tu>, depth: u64) -> Type {
        let converted = self.convert_plainly(ty, at, depth);
        if ty.is_volatile_qualified() { volatile(converted) } else { converted }
    }

    fn convert_plainly(&mut self, ty: clang::Type<'tu>, at: Use<'_, 'tu>, depth: u64) -> Type {
        if depth > limits::TYPE_DEPTH {
            return too_complex(ty);
        }
        let kind = ty.get_kind();
        let converted = match kind {
            TypeKind::Void => Some(Type::Void),
            TypeKind::Elaborated => ty.get_elaborated_type().map(|named| self.convert(named, at, depth)),
            TypeKind::Typedef => ty.get_declaration().map(|typedef| self.typedef_at(typedef, depth + 1)),
            TypeKind::Record | TypeKind::Enum => ty.get_declaration().map(|tag| self.tag(tag, Some(at.name))),
            TypeKind::Pointer | TypeKind::LValueReference => self.pointer(ty, at, depth + 1),
            TypeKind::ConstantArray | TypeKind::IncompleteArray | TypeKind::VariableArray => {
                ty.get_element_type().map(|element| {
                    let of = self.convert(element, at, depth + 1);
                    self.need_layout(&of);
                    Type::Array { of: Box::new(of), length: ty.get_size().map(|length| length as u64) }
                })
            }
            _ if is_function(ty) => self.signature(ty, at, depth + 1).map(|it| Type::Function(Box::new(it))),
            TypeKind::Vector | TypeKind::ExtVector => self.vector_or_complex(ty),
            TypeKind::Unexposed | TypeKind::Auto | TypeKind::Attributed | TypeKind::Complex => {
                self.unexposed(ty, at, depth)
            }
            _ => scalar(kind).map(Type::Scalar),
        };
        converted.unwrap_or_else(|| unsupported(ty))
    }

    fn pointer(&mut self, ty: clang::Type<'tu>, at: Use<'_, 'tu>, depth: u64) -> Option<Type> {
        let pointee = ty.get_pointee_type()?;
        if is_function(pointee) && convention(pointee, &self.unit.platform).is_some() {
            return None;
        }
        // This is what a `va_list` parameter has decayed to, where clang has lost its name.
        if pointee.get_kind() == TypeKind::Record && pointee.get_display_name().ends_with("__va_list_tag") {
            return Some(Type::VaList(self.va_list));
        }
        Some(Type::Pointer { to: Box::new(self.convert(pointee, at, depth)), constant: is_const(pointee) })
    }

    /// A type that the `clang` crate has no kind for.
    fn unexposed(&mut self, ty: clang::Type<'tu>, at: Use<'_, 'tu>, depth: u64) -> Option<Type> {
        let canonical = ty.get_canonical_type();
        if ty.get_element_type().is_some() {
            self.vector_or_complex(ty)
        } else if let Some(inner) = inside_atomic(ty).filter(|_| ty.get_kind() == canonical.get_kind()) {
            let plain = self.named(&inner, depth)?;
            self.need_layout(&plain);
            match (self.plain_layout(&plain), platform::layout(ty)) {
                (plain_layout, atomic) if plain_layout == atomic => Some(volatile(plain)),
                // Only clang makes it larger.
                (Some(plain), Some(atomic)) if plain.size != atomic.size => {
                    let is_clangs = self.unit.platform.compiler == c::Compiler::Clang;
                    Some(Type::Unsupported {
                        spelling: format!("_Atomic({inner})"),
                        layout: is_clangs.then_some(atomic),
                    })
                }
                _ => None,
            }
        } else {
            (canonical != ty).then(|| self.convert(canonical, at, depth + 1))
        }
    }

    /// The layout of a type whose fields may not have been read yet.
    pub(super) fn plain_layout(&self, ty: &Type) -> Option<c::Layout> {
        match *self.unit.resolved(ty) {
            Type::Record(id) => platform::layout(self.sources.records[id.0].get_type()?),
            _ => self.unit.layout(ty),
        }
    }

    /// The type that clang spells so, for the simple spellings found inside `_Atomic`.
    pub(super) fn named(&mut self, spelling: &str, depth: u64) -> Option<Type> {
        if let Some(pointee) = spelling.strip_suffix('*').map(str::trim_end) {
            let unqualified = pointee.strip_prefix("const ").filter(|rest| !rest.ends_with('*'));
            let to = Box::new(self.named(unqualified.unwrap_or(pointee), depth + 1)?);
            return Some(Type::Pointer { to, constant: unqualified.is_some() });
        }
        if let Some(scalar) = Scalar::ALL.into_iter().find(|scalar| scalar.spelling() == spelling) {
            return Some(Type::Scalar(scalar));
        }
        match spelling.split_once(' ') {
            Some(("struct" | "union" | "enum", tag)) => Some(self.tag(self.index.tags.get(tag)?.entity, None)),
            _ if spelling == "void" => Some(Type::Void),
            _ => Some(self.typedef_at(self.index.ordinary.get(spelling)?.first()?.entity, depth + 1)),
        }
    }

    fn vector_or_complex(&mut self, ty: clang::Type<'tu>) -> Option<Type> {
        let element = self.convert(ty.get_element_type()?, Use { declarer: None, name: "element" }, 0);
        let of = self.unit.scalar(&element)?;
        match ty.get_size() {
            Some(lanes) => Some(Type::Vector { of, lanes: lanes as u64, layout: platform::layout(ty)? }),
            None => matches!(of, Scalar::Float | Scalar::Double | Scalar::LongDouble).then_some(Type::Complex(of)),
        }
    }

    fn signature(&mut self, ty: clang::Type<'tu>, at: Use<'_, 'tu>, depth: u64) -> Option<Signature> {
        let types = ty.get_argument_types().unwrap_or_default();
        let declared = at.declarer.map(parameters_of).unwrap_or_default();
        // Those of a returned function pointer come first.
        let declared = declared.get(declared.len().saturating_sub(types.len())..).filter(|it| it.len() == types.len());

        let returns = self.convert(ty.get_result_type()?, Use { declarer: None, ..at }, depth).unqualified().clone();
        self.need_layout(&returns);
        let mut parameters = Vec::with_capacity(types.len());
        for (position, written) in types.into_iter().enumerate() {
            let declarer = declared.map(|declared| declared[position]);
            let written = declarer.and_then(|it| it.get_type()).unwrap_or(written);
            let converted = self.convert(written, Use { declarer, ..at }, depth);
            self.need_layout(&converted);
            let (name, decayed) = (declarer.and_then(|it| it.get_name()), self.decayed(converted, written));
            let has_arrays = self.unit.pointee(&decayed.ty).is_some_and(|(to, _)| self.unit.innermost(to) != to);
            let is_shaped = has_arrays || written.get_kind() == TypeKind::VariableArray;
            parameters.push(Parameter {
                name,
                dimensions: if is_shaped { dimensions(written) } else { Vec::new() },
                ..decayed
            });
        }
        // `int f()` means no parameters in C23, and nearly always did before.
        let variadic = ty.is_variadic() && ty.get_canonical_type().get_kind() == TypeKind::FunctionPrototype;
        Some(Signature { returns, parameters, variadic })
    }

    fn decayed(&self, ty: Type, written: clang::Type) -> Parameter {
        match self.unit.resolved(&ty) {
            Type::Array { of, length } => Parameter {
                declared_length: *length,
                is_array: true,
                ..Parameter::unnamed(Type::Pointer { to: of.clone(), constant: is_const(written) })
            },
            Type::Function(_) => Parameter::unnamed(ty.pointer()),
            _ => Parameter::unnamed(ty.unqualified().clone()),
        }
    }

    pub(super) fn typedef(&mut self, entity: Entity<'tu>) -> Type {
        self.typedef_at(entity, 0)
    }

    fn typedef_at(&mut self, entity: Entity<'tu>, depth: u64) -> Type {
        let entity = entity.get_canonical_entity();
        if let Some(known) = self.named_types.get(&entity) {
            return known.clone();
        }
        let ty = self.new_typedef(entity, depth).unwrap_or(Type::Void);
        self.named_types.insert(entity, ty.clone());
        ty
    }

    fn new_typedef(&mut self, entity: Entity<'tu>, depth: u64) -> Option<Type> {
        let (name, named, underlying) = (entity.get_name()?, entity.get_type()?, entity.get_typedef_underlying_type()?);
        if name == "__builtin_va_list" {
            return Some(Type::VaList(self.va_list));
        }
        if let Some(scalar) = self.standard_scalar(&name, named) {
            return Some(Type::Scalar(scalar));
        }
        let stem = if underlying.get_kind() == TypeKind::Pointer { "target" } else { "base" };
        let at = Use { declarer: Some(entity), name: &format!("{name}_{stem}") };
        let mut ty = self.convert(underlying, at, depth);
        let complexity = self.complexity(&ty);
        if complexity.parts > limits::TYPE_PARTS || complexity.depth > limits::TYPE_DEPTH {
            ty = too_complex(underlying);
        }
        let own = self.is_own(entity);
        if own {
            self.need_layout(&ty);
        }

        let alignment = named.get_alignof().ok().filter(|&align| Ok(align) != underlying.get_alignof());
        let is_its_name = match *ty.unqualified() {
            Type::Record(id) => self.unit[id].naming == c::Naming::Typedef && self.unit[id].name == name,
            Type::Enum(id) => self.unit[id].naming == c::Naming::Typedef && self.unit[id].name == name,
            _ => false,
        };
        let is_system = !own && self.file_of(entity).is_none_or(|file| self.files[file].system);
        let is_plumbing = is_system && (name.starts_with("__") || matches!(ty, Type::VaList(_))) && alignment.is_none();
        if is_its_name || is_plumbing {
            return Some(ty);
        }
        self.typedef_complexities.push(self.complexity(&ty));
        let name = if self.index.ordinary.get(name.as_str()).is_some_and(|all| all[0].entity == entity) {
            name
        } else {
            self.fresh_name(&name)
        };
        let alignment = alignment.map(|align| align as u64);
        self.unit.typedefs.push(c::Typedef { name, ty, alignment, origin: self.origin(entity) });
        self.sources.typedefs.push(entity);
        Some(Type::Typedef(TypedefId(self.unit.typedefs.len() - 1)))
    }

    /// The scalar for a name such as `uint32_t`, unless the header gives that name another meaning.
    fn standard_scalar(&self, name: &str, ty: clang::Type) -> Option<Scalar> {
        let standard = Scalar::ALL.into_iter().find(|scalar| scalar.spelling() == name)?;
        let actual = scalar(ty.get_canonical_type().get_kind()).filter(|it| it.is_float() == standard.is_float())?;
        let platform = &self.unit.platform;
        let same_layout = platform::layout(ty) == Some(platform.layout(standard));
        (same_layout && platform.is_signed(actual) == platform.is_signed(standard)).then_some(standard)
    }

    fn complexity(&self, ty: &Type) -> Complexity {
        let beside =
            |a: Complexity, b: Complexity| Complexity { parts: a.parts + b.parts, depth: a.depth.max(b.depth) };
        let inside = match ty {
            Type::Typedef(id) => self.typedef_complexities[id.0],
            Type::Pointer { to: inner, .. } | Type::Array { of: inner, .. } | Type::Volatile(inner) => {
                self.complexity(inner)
            }
            Type::Function(signature) => {
                signature.types().map(|it| self.complexity(it)).fold(Complexity::default(), beside)
            }
            _ => Complexity::default(),
        };
        Complexity { parts: inside.parts + 1, depth: inside.depth + 1 }
    }
}

/// An array is `volatile` through its elements.
fn volatile(ty: Type) -> Type {
    match ty {
        Type::Array { of, length } => Type::Array { of: Box::new(volatile(*of)), length },
        Type::Void | Type::Function(_) | Type::Volatile(_) => ty,
        _ => Type::Volatile(Box::new(ty)),
    }
}

/// The `T` of `_Atomic(T)`, as clang spells it.
pub(super) fn inside_atomic(ty: clang::Type) -> Option<String> {
    Some(ty.get_display_name().split_once("_Atomic(")?.1.strip_suffix(')')?.to_owned())
}

/// See [`Parameter::dimensions`]. libclang gives an expression there only as part of the type's spelling.
fn dimensions(parameter: clang::Type) -> Vec<String> {
    let outer = parameter.get_canonical_type();
    let pointee = outer.get_pointee_type();
    let is_array = |ty: &clang::Type| {
        matches!(ty.get_kind(), TypeKind::ConstantArray | TypeKind::IncompleteArray | TypeKind::VariableArray)
    };
    let levels = std::iter::successors(Some(pointee.unwrap_or(outer)), clang::Type::get_element_type);
    let length = |level: clang::Type| {
        let spelling = level.get_display_name();
        let inside = spelling.split_once('[').and_then(|(_, rest)| rest.split_once(']')).map_or("", |(text, _)| text);
        let words = inside.split(' ').filter(|word| !matches!(*word, "static" | "const" | "restrict" | "volatile"));
        if matches!(inside, "*") { String::new() } else { words.collect::<Vec<_>>().join(" ") }
    };
    pointee.map(|_| String::new()).into_iter().chain(levels.take_while(is_array).map(length)).collect()
}

/// The parameters that a declaration names.
pub(super) fn parameters_of(declarer: Entity) -> Vec<Entity> {
    declarer.get_arguments().unwrap_or_else(|| {
        declarer.get_children().into_iter().filter(|child| child.get_kind() == EntityKind::ParmDecl).collect()
    })
}

/// The name of a function type's calling convention, unless that is the platform's usual one.
pub(super) fn convention(function: clang::Type, platform: &c::Platform) -> Option<String> {
    match function.get_calling_convention()? {
        // On 32-bit x86 this moves arguments into registers, and libclang shows it only in the spelling.
        CallingConvention::Cdecl if platform.architecture == "i686" => {
            function.get_canonical_type().get_display_name().contains("regparm (").then(|| "regparm".to_owned())
        }
        CallingConvention::Cdecl => None,
        other => Some(format!("{other:?}").to_lowercase()),
    }
}

/// Whether an object of this type is `const`; an array is when its elements are.
pub(super) fn is_const(ty: clang::Type) -> bool {
    let canonical = ty.get_canonical_type();
    canonical.is_const_qualified() || canonical.get_element_type().is_some_and(is_const)
}

fn is_function(ty: clang::Type) -> bool {
    matches!(ty.get_canonical_type().get_kind(), TypeKind::FunctionPrototype | TypeKind::FunctionNoPrototype)
}

pub(super) fn scalar(kind: TypeKind) -> Option<Scalar> {
    Some(match kind {
        TypeKind::Bool => Scalar::Bool,
        TypeKind::CharS | TypeKind::CharU => Scalar::Char,
        TypeKind::SChar => Scalar::SignedChar,
        TypeKind::UChar => Scalar::UnsignedChar,
        TypeKind::WChar => Scalar::WChar,
        TypeKind::Char16 => Scalar::UInt16,
        TypeKind::Char32 => Scalar::UInt32,
        TypeKind::Short => Scalar::Short,
        TypeKind::UShort => Scalar::UnsignedShort,
        TypeKind::Int => Scalar::Int,
        TypeKind::UInt => Scalar::UnsignedInt,
        TypeKind::Long => Scalar::Long,
        TypeKind::ULong => Scalar::UnsignedLong,
        TypeKind::LongLong => Scalar::LongLong,
        TypeKind::ULongLong => Scalar::UnsignedLongLong,
        TypeKind::Int128 => Scalar::Int128,
        TypeKind::UInt128 => Scalar::UInt128,
        TypeKind::Half | TypeKind::Float16 => Scalar::Half,
        TypeKind::Float => Scalar::Float,
        TypeKind::Double => Scalar::Double,
        TypeKind::LongDouble => Scalar::LongDouble,
        _ => return None,
    })
}

pub(super) fn unsupported(ty: clang::Type) -> Type {
    let spelling = ty.get_canonical_type().get_display_name();
    // Clang spells a record without a tag by its place on this machine.
    let spelling =
        if spelling.contains(" at ") { "a type without a name" } else { spelling.trim_start_matches("const ") };
    Type::Unsupported { spelling: spelling.to_owned(), layout: platform::layout(ty) }
}

/// Spelling such a type could take for ever.
fn too_complex(ty: clang::Type) -> Type {
    let spelling = format!("a type over {} deep or of over {} parts", limits::TYPE_DEPTH, limits::TYPE_PARTS);
    Type::Unsupported { spelling, layout: platform::layout(ty).filter(|_| !is_function(ty)) }
}
