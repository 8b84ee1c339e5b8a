//! Giving one platform the functions that only another declares.
//!
//! A package has the same functions on all its platforms, so that one program builds on each and the spec's rules find
//! what they name. A borrowed function only raises an error.

use super::{Enum, EnumId, Field, Function, HeaderId, Obstacle, Origin, Record, RecordId};
use super::{Scalar, Signature, Type, Typedef, TypedefId, Unit};
use rustc_hash::{FxHashMap, FxHashSet};

struct Borrower<'a> {
    unit: &'a mut Unit,
    lender: &'a Unit,
    /// The unit's named types, by their spelling.
    types: FxHashMap<String, Type>,
    /// The names of its constants and enumerators.
    values: FxHashSet<String>,
    /// Borrowed records whose fields are still to come, each with the lender's. A long chain would overflow the stack.
    unfilled: Vec<(RecordId, RecordId)>,
}

impl Unit {
    /// Adds the functions of `lender` that this unit lacks, each where it stands there. `reason` says why one is absent.
    pub fn borrow_functions(&mut self, lender: &Self, reason: impl Fn(&str) -> String) {
        let named = (0..self.records.len()).map(|at| Type::Record(RecordId(at)));
        let named = named.chain((0..self.enums.len()).map(|at| Type::Enum(EnumId(at))));
        let named = named.chain((0..self.typedefs.len()).map(|at| Type::Typedef(TypedefId(at))));
        let types = named.map(|ty| (self.spell(&ty), ty)).collect();
        let enumerators = self.enums.iter().flat_map(|of| &of.enumerators).map(|one| &one.name);
        let values: FxHashSet<String> =
            enumerators.chain(self.constants.iter().map(|one| &one.name)).cloned().collect();

        let own = std::mem::take(&mut self.functions);
        let positions: FxHashMap<&str, usize> = own.iter().map(|function| function.name.as_str()).zip(1..).collect();
        let mut borrower = Borrower { unit: self, lender, types, values, unfilled: Vec::new() };
        let (mut borrowed, mut after) = (Vec::new(), 0);
        for function in &lender.functions {
            match positions.get(function.name.as_str()) {
                Some(position) => after = *position,
                None if borrower.values.contains(&function.name) => {}
                None => borrowed.push((after, borrower.function(function, reason(&function.name)))),
            }
        }
        borrower.fill_records();
        let mut all: Vec<(usize, Function)> = (1..).zip(own).chain(borrowed).collect();
        all.sort_by_key(|(position, _)| *position);
        self.functions = all.into_iter().map(|(_, function)| function).collect();
    }
}

impl Borrower<'_> {
    fn function(&mut self, function: &Function, reason: String) -> Function {
        Function {
            signature: self.signature(&function.signature),
            withheld: Some(Obstacle::Absent(reason)),
            origin: Origin { header: self.header(function.origin.header), ..function.origin.clone() },
            ..function.clone()
        }
    }

    fn header(&mut self, id: HeaderId) -> HeaderId {
        let (headers, wanted) = (&mut self.unit.headers, &self.lender[id]);
        HeaderId(headers.iter().position(|header| header.name == wanted.name).unwrap_or_else(|| {
            headers.push(wanted.clone());
            headers.len() - 1
        }))
    }

    fn origin(&mut self, origin: &Origin) -> Origin {
        Origin { header: self.header(origin.header), line: Origin::BORROWED, ..origin.clone() }
    }

    fn signature(&mut self, signature: &Signature) -> Signature {
        let mut signature = signature.clone();
        signature.types_mut().for_each(|ty| *ty = self.ty(ty));
        signature
    }

    fn ty(&mut self, ty: &Type) -> Type {
        match ty {
            Type::Pointer { to, constant } => Type::Pointer { to: Box::new(self.ty(to)), constant: *constant },
            Type::Array { of, length } => Type::Array { of: Box::new(self.ty(of)), length: *length },
            Type::Volatile(plain) => Type::Volatile(Box::new(self.ty(plain))),
            Type::Function(signature) => Type::Function(Box::new(self.signature(signature))),
            Type::Record(_) | Type::Enum(_) | Type::Typedef(_) => {
                let spelling = self.lender.spell(ty);
                let found = self.types.get(&spelling).cloned().unwrap_or_else(|| self.named(ty));
                self.types.insert(spelling, found.clone());
                found
            }
            other => other.clone(),
        }
    }

    fn named(&mut self, ty: &Type) -> Type {
        let lender = self.lender;
        match ty {
            Type::Record(id) => {
                let (origin, new) = (self.origin(&lender[*id].origin), RecordId(self.unit.records.len()));
                self.unit.records.push(Record { origin, fields: Vec::new(), ..lender[*id].clone() });
                self.unfilled.push((new, *id));
                Type::Record(new)
            }
            Type::Enum(id) if lender[*id].enumerators.iter().any(|one| self.values.contains(&one.name)) => {
                Type::Scalar(lender[*id].integer)
            }
            Type::Enum(id) => {
                let origin = self.origin(&lender[*id].origin);
                self.unit.enums.push(Enum { origin, ..lender[*id].clone() });
                Type::Enum(EnumId(self.unit.enums.len() - 1))
            }
            Type::Typedef(id) => {
                let (origin, ty) = (self.origin(&lender[*id].origin), self.ty(&lender[*id].ty));
                self.unit.typedefs.push(Typedef { origin, ty, ..lender[*id].clone() });
                Type::Typedef(TypedefId(self.unit.typedefs.len() - 1))
            }
            other => other.clone(),
        }
    }

    /// A borrowed record keeps the lender's layout, so a field whose type has another size here becomes plain bytes.
    fn fill_records(&mut self) {
        while let Some((id, original)) = self.unfilled.pop() {
            let lender = self.lender;
            let field = |field: &Field| {
                let (ty, layout) = (self.ty(&field.ty), lender.layout(&field.ty));
                let ty = match layout.filter(|_| self.unit.layout(&ty) != layout) {
                    Some(layout) => self.as_large(lender.scalar(&field.ty), layout.size),
                    None => ty,
                };
                Field { ty, ..field.clone() }
            };
            self.unit.records[id.0].fields = lender[original].fields.iter().map(field).collect();
        }
    }

    fn as_large(&self, scalar: Option<Scalar>, size: u64) -> Type {
        let is_signed = scalar.filter(|scalar| !scalar.is_float()).map(|scalar| self.lender.platform.is_signed(scalar));
        match (is_signed, size) {
            (Some(is_signed), 2) => Type::Scalar(if is_signed { Scalar::Int16 } else { Scalar::UInt16 }),
            (Some(is_signed), 4) => Type::Scalar(if is_signed { Scalar::Int32 } else { Scalar::UInt32 }),
            (Some(is_signed), 8) => Type::Scalar(if is_signed { Scalar::Int64 } else { Scalar::UInt64 }),
            _ => Type::Array { of: Box::new(Type::Scalar(Scalar::UInt8)), length: Some(size) },
        }
    }
}
