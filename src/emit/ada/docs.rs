//! Comments, from a header's documentation.

use super::syntax::Comment;
use crate::api::{Function, Notes};
use crate::c::{Block, Doc, Origin};
use crate::lower::{Plan, SlotId};

/// What the comment of a wrapper goes into.
pub struct Parts<'a> {
    /// Each parameter, and its name in Ada.
    pub parameters: Vec<(SlotId, &'a str)>,
    pub results: Vec<SlotId>,
    /// The parameters whose memory is the caller's to keep alive.
    pub lent: Vec<&'a str>,
    /// A sentence for each that is taken on trust.
    pub unchecked: Vec<String>,
}

/// The summary alone, for a component or an enumerator.
pub fn brief(doc: &Doc) -> Comment {
    if doc.summary.is_empty() { Comment::default() } else { Comment::new(&doc.summary) }
}

/// All that is known about a declaration, but for its parameters.
pub fn comment(origin: &Origin, notes: &Notes) -> Comment {
    let mut comment = brief(&origin.doc);
    let mut in_list = false;
    for block in &origin.doc.details {
        let is_item = matches!(block, Block::Item(_));
        if !(comment.is_empty() || in_list && is_item) {
            comment.push("");
        }
        in_list = is_item;
        match block {
            Block::Paragraph(text) => comment.push(text),
            Block::Item(text) => comment.push(&["* ", text].concat()),
            Block::Code(text) => text.lines().for_each(|code| comment.push(&["   ", code].concat())),
        }
    }
    notes.since.iter().for_each(|version| comment.push(&format!("Since version {version}.")));
    obsolescence(origin, notes).iter().for_each(|reason| comment.push(&format!("Deprecated: {reason}")));
    comment
}

/// Likewise for a wrapper, with GNATdoc's tags for its parameters and results.
pub fn of_wrapper(function: &Function, plan: &Plan, parts: &Parts) -> Comment {
    let doc = &function.origin.doc;
    let text = |slot: SlotId| match slot == plan.returned {
        true => Some(doc.returns.as_str()),
        false => Some(doc.parameter(&plan[slot].name.c)?.text.as_str()),
    };
    let mut tags: Vec<String> =
        parts.parameters.iter().filter_map(|(slot, name)| Some(["@param", name, text(*slot)?].join(" "))).collect();
    let results: Vec<&str> = parts.results.iter().copied().filter_map(text).filter(|text| !text.is_empty()).collect();
    tags.extend((!results.is_empty()).then(|| ["@return ", &results.join("; ")].concat()));
    tags.extend(parts.lent.iter().map(|name| format!("C goes on using {name} after the call.")));
    let indexes = plan.slots.iter().zip((0..).map(SlotId)).filter(|(slot, _)| slot.counts_from > 0);
    tags.extend(indexes.map(|(slot, id)| {
        let parameter = parts.parameters.iter().find(|(known, _)| *known == id).map(|(_, name)| *name);
        let name = parameter.unwrap_or(if id == plan.returned { "What C returns" } else { &slot.name.c });
        format!("{name} is counted from {} here, and from 0 in C.", slot.counts_from)
    }));
    tags.extend(parts.unchecked.iter().cloned());
    tags.extend(plan.carried().zip(1..).map(|((_, output), position)| {
        format!("After a failure, Support.Carried ({position}) gives {}.", plan[output.slot].name.c)
    }));

    let mut comment = comment(&function.origin, &function.notes);
    if !comment.is_empty() && !tags.is_empty() {
        comment.push("");
    }
    tags.iter().for_each(|tag| comment.push(tag));
    comment
}

/// Why a declaration should no longer be used, if so.
pub fn obsolescence(origin: &Origin, notes: &Notes) -> Option<String> {
    match origin.deprecated.as_deref() {
        _ if notes.retired => Some("only older versions of the library have it".to_owned()),
        Some("") => Some("the library advises against it".to_owned()),
        reason => reason.map(str::to_owned),
    }
}
