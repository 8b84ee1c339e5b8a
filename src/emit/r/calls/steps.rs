//! A plan's steps as the rows of a table, in which the steps inside one follow it.

use crate::lower::Op;

/// One `pkg_step`.
pub struct Step<'a> {
    pub op: &'a Op,
    pub depth: usize,
    /// How many of the rows that follow are inside it.
    pub inner: usize,
}

pub fn steps(ops: &[Op]) -> Vec<Step<'_>> {
    let mut steps = Vec::with_capacity(ops.len() + 8);
    add(&mut steps, ops, 0);
    steps
}

fn add<'a>(steps: &mut Vec<Step<'a>>, ops: &'a [Op], depth: usize) {
    for op in ops {
        // R has no initializer hook, `.Call` itself holds the arguments, where a callback finds them, and a new handle
        // is a new object. The runtime starts the library when it first looks at a function, and lends only what C reads.
        if matches!(op, Op::Initialize | Op::Start | Op::TakeBack(_) | Op::Hold { .. } | Op::Use(_) | Op::Forget(_)) {
            add(steps, op.body(), depth);
            continue;
        }
        let at = steps.len();
        add(steps, op.body(), depth + 1);
        steps.insert(at, Step { op, depth, inner: steps.len() - at });
    }
}
