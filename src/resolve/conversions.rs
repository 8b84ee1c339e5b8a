//! The spec's `conversions`.

use super::{Resolver, Step};
use crate::api::{Conversion, Dimension};
use crate::c;
use crate::diag::{Diagnostic, Spanned};
use crate::spec;

impl Resolver<'_> {
    pub(super) fn declare_conversions(&mut self) -> Step<()> {
        for (name, entry) in self.spec.conversions.iter() {
            let conversion = self.conversion(name, entry)?;
            if self.api.conversions.iter().any(|other| other.record == conversion.record) {
                let error = Diagnostic::error(format!("`{}` has a conversion already", name.value));
                return Err(error.at(&name.span).help("keep one of the two entries"));
            }
            self.api.conversions.push(conversion);
        }
        Ok(())
    }

    fn conversion(&self, name: &Spanned<String>, entry: &spec::Conversion) -> Step<Conversion> {
        let (unit, named) = (&self.api.c, self.find_type(name).map(|ty| ty.ty()));
        let record = match named.as_ref().map(|ty| unit.resolved(ty)) {
            Some(c::Type::Record(id)) if unit[*id].layout.is_some() && unit[*id].kind == c::RecordKind::Struct => *id,
            _ => {
                let error = Diagnostic::error(format!("these headers define no struct `{}`", name.value));
                return Err(error.at(&name.span).suggest(name, self.type_names()));
            }
        };
        let fields = &unit[record].fields;
        let data = fields.iter().enumerate().filter(|(_, field)| field.name.as_deref() == Some(&entry.data.0));
        let mut elements = data.filter_map(|(data, field)| Some((data, unit.pointee(&field.ty)?.0)));
        let is_number = |ty: &c::Type| matches!(unit.resolved(ty), c::Type::Scalar(_) | c::Type::Complex(_));
        let (data, element) = elements.find(|(_, to)| is_number(to)).ok_or_else(|| {
            Diagnostic::error(format!("`{}` has no field `{}` that points at numbers", name.value, entry.data.0))
                .at(&entry.data.span)
                .suggest(&entry.data, fields.iter().filter_map(|field| field.name.as_deref()))
        })?;
        let rank = entry.sizes.len();
        if rank == 0 || !entry.strides.is_empty() && entry.strides.len() != rank {
            let error = Diagnostic::error("a conversion has a size for each dimension, and as many strides or none");
            return Err(error.at(&name.span).help("write it like `sizes: [rows, columns], strides: [row_step, 1]`"));
        }
        let is_one = |position: usize| entry.strides.get(position).is_some_and(|stride| stride.0 == "1");
        let by_columns = rank > 1 && is_one(0);
        if let Some(misplaced) = (0..rank).find(|at| is_one(*at) && *at != if by_columns { 0 } else { rank - 1 }) {
            let error = Diagnostic::error("only one stride can be 1, which is the first or the last");
            return Err(error.at(&entry.strides[misplaced].span).help("name a field here"));
        }
        let dimension = |at: usize| {
            let stride = entry.strides.get(at).filter(|_| !is_one(at)).map(|name| self.integer_field(record, name));
            Ok(Dimension { size: self.integer_field(record, &entry.sizes[at])?, stride: stride.transpose()? })
        };
        let dimensions = (0..rank).map(dimension).collect::<Step<_>>()?;
        Ok(Conversion { record, data, element: element.clone(), dimensions, by_columns })
    }
}
