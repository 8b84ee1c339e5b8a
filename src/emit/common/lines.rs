//! Breaks long lines, so that a template can write each construct on one. It knows only brackets, quotes and the
//! separators that a [`Style`] lists.

use pretty::{Arena, DocAllocator, DocBuilder};

/// How one language lays out what is too long for a line.
pub struct Style {
    /// In bytes, which is how GNAT measures.
    pub width: usize,
    /// What starts a comment that runs to the end of the line.
    pub comment: &'static str,
    /// Whether a backslash in a string hides a quote.
    pub escapes: bool,
    /// The brackets that open a list, and those that close one.
    pub brackets: [&'static str; 2],
    pub lists: Lists,
    /// Where to break outside brackets, best first, and which of the two lines gets the separator.
    pub breaks: &'static [(&'static str, Goes)],
    /// Words that end a construct, and that go under its first word when it takes several lines.
    pub closers: &'static [&'static str],
    /// The indentation of a continuation line.
    pub step: u8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lists {
    /// As many items on each line as fit, aligned after the bracket.
    Filled,
    /// Likewise, even where the bracket is so far to the right that the lines get too long.
    Aligned,
    /// The bracket starts a new line, and if that is still too long each item gets its own. A long name is broken
    /// after a dot.
    Stacked,
    /// Likewise, but each line takes as many items, and as many parts of a construct, as fit.
    Packed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goes {
    Above,
    Below,
}

type Doc<'a> = DocBuilder<'a, Arena<'a>>;

/// Text that is no longer than this is never broken.
const SHORT: usize = 24;

impl Style {
    /// Appends each line of `text` to `out`, indented by `indent` more.
    pub fn write_lines(&self, out: &mut String, indent: usize, text: &str) {
        text.lines().for_each(|line| self.write_line(out, indent, line));
    }

    /// Appends `line` to `out`, indented by `indent` more, and as several lines if it is too long.
    pub fn write_line(&self, out: &mut String, indent: usize, line: &str) {
        let text = line.trim();
        let indent = if text.is_empty() { 0 } else { indent + line.len() - line.trim_start().len() };
        if indent + text.len() <= self.width {
            push_line(out, indent, &[text]);
        } else if let Some(comment) = text.strip_prefix(self.comment) {
            self.write_comment(out, indent, comment);
        } else {
            let closer = self.closers.iter().find(|closer| text.ends_with(*closer));
            self.write_code(out, indent, &text[..text.len() - closer.map_or(0, |closer| closer.len())]);
            closer.into_iter().for_each(|closer| push_line(out, indent, &[closer.trim_start()]));
        }
    }

    fn is_filled(&self) -> bool {
        matches!(self.lists, Lists::Filled | Lists::Aligned)
    }

    fn write_comment(&self, out: &mut String, indent: usize, comment: &str) {
        const DEEPEST: usize = 30;
        let mut rest = comment.trim_start();
        let margin = &comment[..comment.floor_char_boundary((comment.len() - rest.len()).min(DEEPEST))];
        let room = self.width.saturating_sub(indent + self.comment.len() + margin.len()).max(DEEPEST);
        while rest.len() > room {
            let most = rest.floor_char_boundary(room);
            let end = if rest[most..].starts_with(' ') { most } else { rest[..most].rfind(' ').unwrap_or(most) };
            push_line(out, indent, &[self.comment, margin, rest[..end].trim_end()]);
            rest = rest[end..].trim_start();
        }
        push_line(out, indent, &[self.comment, margin, rest]);
    }

    fn write_code(&self, out: &mut String, indent: usize, code: &str) {
        let (arena, mut broken) = (Arena::new(), String::with_capacity(2 * code.len()));
        // Writing to a string cannot fail.
        let _ = self.construct(&arena, code).render_fmt(self.width.saturating_sub(indent), &mut broken);
        for (number, line) in broken.lines().enumerate() {
            let text = line.trim();
            let wanted = indent + line.len() - line.trim_start().len();
            // A name that cannot be broken gives up its place if that makes it fit, unless it starts the construct or
            // is aligned with a bracket.
            let may_move = number > 0 && !self.is_filled();
            let room = self.width.checked_sub(text.len()).filter(|room| may_move && *room < wanted && *room >= 3);
            push_line(out, room.map_or(wanted, |room| room / 3 * 3), &[text]);
        }
    }

    /// The positions of the spaces and punctuation in `code` that are outside strings, comments and brackets, the
    /// outermost brackets included.
    fn outer(&self, code: &str) -> Vec<usize> {
        let [opening, closing] = self.brackets.map(str::as_bytes);
        let (mut positions, mut depth, mut is_quoted, mut is_escaped) = (Vec::with_capacity(32), 0, false, false);
        for (at, byte) in code.bytes().enumerate() {
            if is_quoted || byte == b'"' {
                is_quoted ^= byte == b'"' && !is_escaped;
                is_escaped = self.escapes && is_quoted && byte == b'\\' && !is_escaped;
            } else if byte.is_ascii_alphanumeric() || byte == b'_' {
            } else if Some(&byte) == self.comment.as_bytes().first() && code[at..].starts_with(self.comment) {
                break;
            } else {
                depth -= i32::from(closing.contains(&byte));
                positions.extend((depth == 0).then_some(at));
                depth += i32::from(opening.contains(&byte));
            }
        }
        positions
    }

    fn construct<'a>(&self, arena: &'a Arena<'a>, code: &'a str) -> Doc<'a> {
        if code.len() <= SHORT {
            return arena.text(code);
        }
        let (outer, step) = (self.outer(code), isize::from(self.step));
        if find(code, &outer, ", ").next().is_some() {
            return self.items(arena, code, &outer).nest(step).group();
        }
        // Most separators are ruled out by their second byte, with no search.
        let mut follows = [false; 256];
        outer.iter().filter_map(|at| code.as_bytes().get(at + 1)).for_each(|byte| follows[usize::from(*byte)] = true);
        let may_occur = |separator: &str| separator.as_bytes().get(1).is_none_or(|byte| follows[usize::from(*byte)]);
        for (separator, goes) in self.breaks.iter().filter(|(separator, _)| may_occur(separator)) {
            let Some(first) = find(code, &outer, separator).next() else { continue };
            let spaces: Vec<usize> = match goes {
                Goes::Above => vec![first + separator.len() - 1],
                Goes::Below => find(code, &outer, separator).collect(),
            };
            let ends = spaces[1..].iter().copied().chain([code.len()]);
            let parts = spaces.iter().zip(ends).map(|(space, end)| self.construct(arena, &code[space + 1..end]));
            let parts = parts.map(|part| arena.line().append(part));
            let rest = arena.concat(parts.map(|part| if self.lists == Lists::Packed { part.group() } else { part }));
            return self.construct(arena, &code[..spaces[0]]).append(rest.nest(step)).group();
        }
        let [opening, closing] = self
            .brackets
            .map(|brackets| outer.iter().copied().filter(|at| brackets.as_bytes().contains(&code.as_bytes()[*at])));
        match opening.zip(closing).filter(|(open, close)| open < close).max_by_key(|(open, close)| close - open) {
            Some((open, close)) => self.list(arena, code, open, close),
            None if !self.is_filled() => name(arena, code, &outer).nest(step),
            None => arena.text(code),
        }
    }

    /// `code`, whose longest list lies between the brackets at `open` and `close`.
    fn list<'a>(&self, arena: &'a Arena<'a>, code: &'a str, open: usize, close: usize) -> Doc<'a> {
        let (inside, step) = (&code[open + 1..close], isize::from(self.step));
        let items = self.items(arena, inside, &self.outer(inside));
        let (bracket, rest) = (arena.text(&code[open..=open]), self.construct(arena, &code[close + 1..]));
        let closed = |items: Doc<'a>| bracket.append(items).append(&code[close..=close]);
        let head = &code[..open];
        if self.is_filled() {
            let deepest = if self.lists == Lists::Aligned { usize::MAX } else { self.width * 3 / 5 };
            let [aligned, hanging] = [items.clone().align(), items.nest(step)].map(DocBuilder::into_doc);
            let items = arena.column(move |column| if column <= deepest { aligned } else { hanging });
            return self.construct(arena, head).append(closed(items)).append(rest);
        }
        let list = closed(items.align()).group().append(rest);
        if head.is_empty() {
            return list;
        }
        let gap = if head.ends_with(' ') { arena.line() } else { arena.line_() };
        self.construct(arena, head.trim_end()).append(gap.append(list).nest(step)).group()
    }

    fn items<'a>(&self, arena: &'a Arena<'a>, code: &'a str, outer: &[usize]) -> Doc<'a> {
        let mut ends: Vec<usize> = find(code, outer, "; ").collect();
        if ends.is_empty() || self.is_filled() {
            ends.extend(find(code, outer, ", "));
            ends.sort_unstable();
        }
        let (mut all, mut start) = (arena.nil(), 0);
        for end in ends.into_iter().chain([code.len()]) {
            let item = self.construct(arena, &code[start..end]).append(code.get(end..=end));
            all = all.append(match self.lists {
                _ if start == 0 => item,
                Lists::Filled | Lists::Aligned | Lists::Packed => arena.line().append(item.group()).group(),
                Lists::Stacked => arena.line().append(item),
            });
            start = end + 2;
        }
        all
    }
}

/// A long name, which is broken after a dot or at a space.
fn name<'a>(arena: &'a Arena<'a>, code: &'a str, outer: &[usize]) -> Doc<'a> {
    let (mut all, mut start) = (arena.nil(), 0);
    for &at in outer {
        all = match code.as_bytes()[at] {
            b' ' if at > 0 => all.append(&code[start..at]).append(arena.softline()),
            b'.' if code[at + 1..].starts_with(char::is_alphabetic) && !code[..at].ends_with('.') => {
                all.append(&code[start..=at]).append(arena.softline_())
            }
            _ => continue,
        };
        start = at + 1;
    }
    all.append(&code[start..])
}

fn find<'a>(code: &'a str, outer: &'a [usize], separator: &'a str) -> impl Iterator<Item = usize> + 'a {
    // Nearly every comparison fails within two bytes, sooner than a call to `memcmp` would return.
    let is_at = move |at: &usize| separator.bytes().zip(*at..).all(|(byte, at)| code.as_bytes().get(at) == Some(&byte));
    outer.iter().copied().filter(is_at)
}

fn push_line(out: &mut String, indent: usize, parts: &[&str]) {
    out.extend(std::iter::repeat_n(' ', indent));
    out.extend(parts.iter().copied());
    out.push('\n');
}
