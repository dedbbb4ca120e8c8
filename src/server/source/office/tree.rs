//! Pandoc's tree, as its JSON has it.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny as Any;

#[derive(Deserialize)]
pub struct Whole {
    pub meta: HashMap<String, Meta>,
    pub blocks: Vec<Block>,
}

#[derive(Deserialize)]
#[serde(tag = "t", content = "c")]
pub enum Meta {
    #[serde(rename = "MetaInlines")]
    Inlines(Vec<Inline>),
    #[serde(rename = "MetaBlocks")]
    Blocks(Vec<Block>),
    #[serde(rename = "MetaList")]
    List(Vec<Meta>),
    #[serde(rename = "MetaMap", alias = "MetaBool", alias = "MetaString")]
    Other(Any),
}

#[derive(Deserialize)]
pub struct Tag {
    pub t: String,
}

/// An id, classes, and other attributes.
pub type Attributes = (Any, Vec<String>, Any);
pub type Caption = (Any, Vec<Block>);
pub type Row = (Any, Vec<Cell>);

/// Its attributes and alignment, the rows and columns that it spans, and its content.
#[derive(Deserialize)]
pub struct Cell(pub Any, pub Any, pub usize, pub usize, pub Vec<Block>);

/// Its caption, each column's alignment, and its head, bodies and foot.
#[derive(Deserialize)]
pub struct Table(pub Any, pub Caption, pub Vec<(Tag, Any)>, pub (Any, Vec<Row>), pub Vec<Body>, pub (Any, Vec<Row>));

#[derive(Deserialize)]
pub struct Body(Any, Any, pub Vec<Row>, pub Vec<Row>);

#[derive(Deserialize)]
#[serde(tag = "t", content = "c")]
pub enum Block {
    #[serde(alias = "Plain")]
    Para(Vec<Inline>),
    #[serde(rename = "LineBlock")]
    Lines(Vec<Vec<Inline>>),
    #[serde(rename = "CodeBlock")]
    Code(Attributes, String),
    #[serde(rename = "RawBlock")]
    Raw(Any),
    #[serde(rename = "BlockQuote")]
    Quote(Vec<Block>),
    OrderedList((usize, Tag, Any), Vec<Vec<Block>>),
    BulletList(Vec<Vec<Block>>),
    DefinitionList(Vec<(Vec<Inline>, Vec<Vec<Block>>)>),
    Header(usize, Any, Vec<Inline>),
    HorizontalRule,
    Table(Box<Table>),
    Figure(Any, Caption, Vec<Block>),
    Div(Any, Vec<Block>),
    Null,
}

#[derive(Deserialize)]
#[serde(tag = "t", content = "c")]
pub enum Inline {
    Str(String),
    #[serde(alias = "SoftBreak")]
    Space,
    LineBreak,
    Emph(Vec<Inline>),
    Strong(Vec<Inline>),
    Strikeout(Vec<Inline>),
    Underline(Vec<Inline>),
    Superscript(Vec<Inline>),
    Subscript(Vec<Inline>),
    SmallCaps(Vec<Inline>),
    Quoted(Any, Vec<Inline>),
    #[serde(alias = "Cite")]
    Span(Any, Vec<Inline>),
    Code(Any, String),
    Math(Box<Tag>, String),
    #[serde(rename = "RawInline")]
    Raw(Any),
    Link(Any, Vec<Inline>, Box<(String, Any)>),
    Image(Any, Vec<Inline>, Box<(String, String)>),
    Note(Vec<Block>),
}
