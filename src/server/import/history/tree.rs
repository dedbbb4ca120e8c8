//! A chat as other products keep it, a tree of messages, read as lines of turns. The one that was in view is
//! the first, and the others are its takes.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use serde_json::Value;

use super::chat::{Chat, OTHER_BRANCHES, Spot};

/// Takes may share the start of a reply, which is then read for each.
const MOST_MESSAGES_IN_TAKES: usize = 20_000;

pub struct Node<'a> {
    pub id: &'a str,
    pub parent: &'a str,
    pub message: &'a Value,
    pub at: Option<DateTime<Utc>>,
    /// Whether it starts a turn.
    pub asks: bool,
}

struct Tree<'a> {
    /// Oldest first.
    nodes: Vec<Node<'a>>,
    parents: Vec<Option<usize>>,
    children: Vec<Vec<usize>>,
    /// Each after its parent.
    order: Vec<usize>,
    /// The nearest at or above each that asks.
    questions: Vec<Option<usize>>,
}

impl<'a> Tree<'a> {
    fn new(mut nodes: Vec<Node<'a>>) -> Self {
        nodes.sort_by_key(|node| node.at);
        let places: HashMap<_, _> = nodes.iter().enumerate().map(|(nth, node)| (node.id, nth)).collect();
        let parent = |node: &Node| places.get(node.parent).copied().filter(|_| !node.parent.is_empty());
        let parents: Vec<_> = nodes.iter().map(parent).collect();
        let (mut children, mut waiting) = (vec![Vec::new(); nodes.len()], Vec::new());
        for (nth, parent) in parents.iter().enumerate() {
            parent.map_or(&mut waiting, |parent| &mut children[parent]).push(nth);
        }
        waiting.reverse();
        let (mut order, mut questions) = (Vec::new(), vec![None; nodes.len()]);
        while let Some(nth) = waiting.pop() {
            questions[nth] =
                if nodes[nth].asks { Some(nth) } else { parents[nth].and_then(|parent| questions[parent]) };
            order.push(nth);
            waiting.extend(children[nth].iter().rev());
        }
        Self { nodes, parents, children, order, questions }
    }

    /// A turn is known by its last message.
    fn ends_turn(&self, nth: usize) -> bool {
        let is_asked_after = || self.children[nth].iter().any(|child| self.nodes[*child].asks);
        self.children[nth].is_empty() || (self.questions[nth].is_some() && is_asked_after())
    }

    fn turn_before(&self, end: usize) -> Option<usize> {
        self.parents[self.questions[end]?].filter(|parent| self.questions[*parent].is_some())
    }

    fn messages(&self, end: usize) -> Vec<&'a Value> {
        let before = self.turn_before(end);
        let upwards = std::iter::successors(Some(end), |nth| self.parents[*nth]).take_while(|nth| Some(*nth) != before);
        let mut messages: Vec<_> = upwards.map(|nth| self.nodes[nth].message).collect();
        messages.reverse();
        messages
    }

    /// The one with this id or else the newest, and from there the newest way down.
    fn leaf(&self, id: &str) -> Option<usize> {
        let named = self.order.iter().find(|nth| !id.is_empty() && self.nodes[**nth].id == id);
        let start = named.or(self.order.iter().max()).copied();
        std::iter::successors(start, |nth| self.children[*nth].last().copied()).last()
    }
}

/// `read` is given the messages of each turn. `last` is the id of the one in view.
pub fn walk(chat: &mut Chat, nodes: Vec<Node>, last: &str, read: impl Fn(&mut Chat, &[&Value])) {
    let tree = Tree::new(nodes);
    let ends: Vec<_> = tree.order.iter().copied().filter(|nth| tree.ends_turn(*nth)).collect();
    let ranks: HashMap<_, _> = ends.iter().enumerate().map(|(rank, end)| (*end, rank)).collect();
    let shown = std::iter::successors(tree.leaf(last), |end| tree.turn_before(*end));
    // After each turn, the one in view, or else the last.
    let next: HashMap<_, _> = ends.iter().copied().chain(shown).map(|end| (tree.turn_before(end), end)).collect();
    let others = ends.iter().filter(|end| next[&tree.turn_before(**end)] != **end);

    let (mut turns, mut count) = (HashMap::new(), 0);
    for (line, first) in next.get(&None).into_iter().chain(others).enumerate() {
        if line > 0 && (count > MOST_MESSAGES_IN_TAKES || chat.is_full()) {
            chat.leave_out(OTHER_BRANCHES, 1);
            continue;
        }
        for end in std::iter::successors(Some(*first), |end| next.get(&Some(*end)).copied()) {
            let after = tree.turn_before(end).and_then(|before| turns.get(&before).copied()).flatten();
            let messages = tree.messages(end);
            count += if line > 0 { messages.len() } else { 0 };
            chat.spot = Spot { after, line, rank: ranks[&end] };
            read(chat, &messages);
            turns.insert(end, chat.spot.after);
        }
    }
}
