//! Guessing which integers stand for objects. One type may stand for several kinds, each with its own function to
//! close it. A wrong kind is closed by the wrong function, so these are only ever suggested.

use super::clues::{Clues, Phrase};
use super::handles::FREEING_WORDS;
use super::rules::{Reason, Rules};
use super::verbs::creates;
use crate::c;
use indexmap::IndexMap;

/// One kind of object.
pub struct Kind {
    /// Its key in `handles`.
    pub name: String,
    /// The name of the integer type.
    pub ty: String,
    pub free: String,
}

/// A function such as `db_close_table`, whose creators are named as `db_open_table` is.
struct Closer<'a> {
    it: &'a Clues<'a>,
    before: &'a [String],
    after: &'a [String],
}

impl<'a> Closer<'a> {
    fn of(it: &'a Clues<'a>) -> Option<Self> {
        let is_an_id = it.parameters.len() == 1 && matches!(it.ty(0), c::Type::Typedef(_)) && it.can_count(it.ty(0));
        let verb = it.name.0.iter().position(|word| FREEING_WORDS.contains(&word.as_str())).filter(|_| is_an_id)?;
        Some(Self { it, before: &it.name.0[..verb], after: &it.name.0[verb + 1..] })
    }

    fn is_akin_to(&self, creator: &Clues) -> bool {
        let rest = creator.name.0.strip_prefix(self.before).unwrap_or_default();
        rest.first().is_some_and(|verb| creates(&Phrase(vec![verb.clone()])))
            && self.after.iter().all(|word| rest.contains(word))
    }

    /// What its parameter is called, or else the words round its verb.
    fn names(&self) -> [String; 3] {
        let parameter = self.it.parameters[0].without(&Phrase::of("id_handle_h"));
        [parameter.0.join("_"), self.after.join("_"), [self.before, self.after].concat().join("_")]
    }
}

/// The kinds that some function makes and another closes. Adds the rules that give each result its kind.
pub fn guess(functions: &[Clues], rules: &mut Rules) -> Vec<Kind> {
    let closers: Vec<Closer> = functions.iter().filter_map(Closer::of).collect();
    let mut made: IndexMap<usize, Vec<(&Clues, Option<usize>)>> = IndexMap::new();
    for it in functions {
        let giving =
            closers.iter().enumerate().filter(|(_, closer)| closer.is_akin_to(it)).filter_map(|(index, closer)| {
                let ty = closer.it.ty(0);
                let through = it.positions().find(|at| it.writable(*at) == Some(ty));
                let at = if it.returns() == ty { None } else { Some(through?) };
                Some((closer.after.len(), std::cmp::Reverse(index), at))
            });
        if let Some((_, index, at)) = giving.max() {
            made.entry(index.0).or_default().push((it, at));
        }
    }
    let mut kinds: Vec<Kind> = Vec::new();
    for (index, creators) in made {
        let closer = closers[index].it;
        let is_free = |name: &String| name.len() > 1 && kinds.iter().all(|kind| kind.name != *name);
        let name = closers[index].names().into_iter().find(is_free).unwrap_or_else(|| closer.function.name.clone());
        for (it, at) in creators {
            let direction = if at.is_some() { "direction: out, " } else { "" };
            rules.add(Reason::PerhapsHandle, it, at, format!("{direction}handle: {name}"));
        }
        kinds.push(Kind { name, ty: closer.unit.spell(closer.ty(0)), free: closer.function.name.clone() });
    }
    kinds
}
