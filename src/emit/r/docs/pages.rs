//! Which pages there are. `templates/r/man` has their text.

use super::phrases::Phrases;
use crate::api::{Api, Direction, DistinctId, Item, Meaning, Space, TypeId};
use crate::c::{Block, Doc, Type};
use crate::diag::Result;
use crate::emit::Job;
use crate::emit::r::names::{Names, file_scope, file_stem, namesake, simple_claim};
use crate::emit::r::options::{Options, TARGET};
use crate::emit::r::syntax::rd;
use crate::emit::r::types::{converter_of_slot, field_name, is_constructible, is_settable};
use crate::files::FileSet;
use crate::lower::{Contents, Given, Lasts, Op, Output, Plan, Reading, Size, Slot, SlotId, Storage};
use crate::parallel;
use askama::Template;
use std::collections::BTreeMap;

enum Topic<'a> {
    /// A function, a variable, a record that R can make, or an enum.
    Declaration(Item),
    /// A group's constants, or its other types.
    List {
        group: &'a str,
        are_types: bool,
        items: Vec<Item>,
    },
    Distinct(DistinctId),
    /// R demands a page for every export, so the spec's own get one unless it brings theirs.
    HandWritten(Vec<&'a String>),
    Package,
}

#[derive(Template)]
#[template(path = "r/man/page.Rd.txt")]
struct Page<'a> {
    job: &'a Job<'a, Options>,
    api: &'a Api,
    names: &'a Names<'a>,
    phrases: Phrases<'a>,
    stem: &'a str,
    topic: &'a Topic<'a>,
}

pub fn manual(job: &Job<Options>, names: &Names) -> Result<FileSet> {
    let (api, mut topics) = (job.api, topics(job, names));
    let claims: Vec<_> = topics.iter().map(|(name, _)| simple_claim(file_stem(name), name)).collect();
    let mut stems = file_scope(job.options).assign(&claims);
    stems.push(format!("{}-package", names.package));
    topics.push((String::new(), Topic::Package));
    let pages = parallel::try_map(topics.iter().zip(&stems), |((_, topic), stem)| {
        Page { job, api, names, phrases: Phrases { api, names }, stem, topic }.render()
    })?;
    let mut files = FileSet::default();
    let mut pages = stems.iter().zip(pages).filter_map(|(stem, page)| Some((stem, beside_existing(names, page)?)));
    pages.try_for_each(|(stem, page)| files.add(format!("man/{stem}.Rd"), page + "\n"))?;
    Ok(files)
}

/// A page without the topics that a hand-written one has. None if it has no other.
fn beside_existing(names: &Names, page: String) -> Option<String> {
    let topics = &names.existing.topics;
    if topics.is_empty() {
        return Some(page);
    }
    let is_taken =
        |line: &str| line.strip_prefix("\\alias{").is_some_and(|it| topics.contains(it.trim_end_matches('}')));
    let lines: Vec<&str> = page.lines().filter(|line| !is_taken(line)).collect();
    lines.iter().any(|line| line.starts_with("\\alias{")).then(|| lines.join("\n"))
}

/// Each with what its file is named after.
fn topics<'a>(job: &Job<'a, Options>, names: &'a Names) -> Vec<(String, Topic<'a>)> {
    let (api, options) = (job.api, job.options);
    let (mut topics, mut lists) = (Vec::new(), BTreeMap::<_, Vec<Item>>::new());
    let has_page = |ty: TypeId| matches!(ty, TypeId::Enum(_)) || is_constructible(api, ty);
    for item in api.items().filter(|item| names.is_exported(*item) && namesake(api, *item).is_none()) {
        let are_types = match item {
            Item::Enumerator(..) => continue,
            Item::Constant(_) => false,
            Item::Type(TypeId::Typedef(id)) => match TypeId::of(api.c.resolved(&api.c[id].ty)) {
                Some(target) if has_page(target) && names.is_exported(Item::Type(target)) => continue,
                _ => true,
            },
            Item::Type(ty) if !has_page(ty) => true,
            Item::Type(_) | Item::Function(_) | Item::Variable(_) => {
                topics.push((names.of(item).to_owned(), Topic::Declaration(item)));
                continue;
            }
        };
        lists.entry((names.group(item), are_types)).or_default().push(item);
    }
    for ((group, are_types), items) in lists {
        let name = [group, if are_types { "_types" } else { "_constants" }].concat();
        topics.push((name, Topic::List { group, are_types, items }));
    }
    let distincts = names.distincts.iter().enumerate();
    topics.extend(distincts.map(|(index, name)| (name.clone(), Topic::Distinct(DistinctId(index)))));
    let is_described = |name: &str| options.files.iter().any(|file| file.text.contains(&format!("\\alias{{{name}}}")));
    let bare: Vec<&String> = options.exports.iter().filter(|name| !is_described(name)).collect();
    topics.extend((!bare.is_empty()).then(|| ("hand_written".to_owned(), Topic::HandWritten(bare))));
    topics
}

impl Page<'_> {
    /// Its own name, and those of its typedefs.
    fn names_of(&self, item: &Item) -> Vec<&str> {
        let aliases = if let Item::Type(ty) = item { self.names.aliases(*ty) } else { &[] };
        let exported = [item].into_iter().chain(aliases).filter(|item| self.names.is_exported(**item));
        exported.map(|item| self.names.of(*item)).collect()
    }

    /// For a result that the user must free: a link to the function that does, and whether the collector does too.
    fn freeing(&self, output: &Output, slot: &Slot) -> Option<(String, bool)> {
        let Meaning::Handle(used) = &slot.value().filter(|_| output.is_owned())?.meaning else { return None };
        let handle = &self.api[used.handle];
        Some((self.phrases.link(Item::Function(handle.free?))?, handle.automatic))
    }
}

/// A comment's blocks after its summary. The items of one list come together.
fn paragraphs(doc: &Doc) -> impl Iterator<Item = &[Block]> {
    doc.details.chunk_by(|one, next| matches!((one, next), (Block::Item(_), Block::Item(_))))
}

/// What the header says of a slot.
fn said<'a>(doc: &'a Doc, plan: &Plan, id: &SlotId) -> &'a str {
    if *id == plan.returned { &doc.returns } else { doc.parameter(&plan[*id].name.c).map_or("", |said| &said.text) }
}

fn is_nullable(slot: &Slot) -> bool {
    matches!(&slot.storage, Storage::Value(value) if value.nullable)
}

fn are_contents_kept(plan: &Plan, id: &SlotId) -> bool {
    let are_its = |(Contents::KeptBy(slot) | Contents::Bytes(slot, _)): &Contents| slot == id;
    plan.ops().any(|op| matches!(op, Op::Keep { kept, .. } if kept.contents.iter().any(are_its)))
}

/// Whether an argument says how much room to make for an output.
fn is_capacity(plan: &Plan, id: &SlotId) -> bool {
    matches!(plan[*id].storage, Storage::Span(_)) && plan[*id].direction == Direction::Out
        || plan.body.iter().any(|op| matches!(op, Op::Allocate { length: Size::Of(count), .. } if count == id))
}
