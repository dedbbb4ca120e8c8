//! JSON: a list of objects or of lists, one object a line, or an object that holds such a list.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;
use serde_json::value::RawValue;

use super::row::{Origin, Row, Rows, Visitor, too_many};
use crate::domain::data::dataset::Shape;
use crate::domain::error::{AppError, AppResult};
use crate::domain::limits::{DATASET_COLUMNS, DATASET_ROWS};

/// Each record stays text until its turn, since a tree of them all takes many times the file's size.
pub struct Records<'a> {
    records: Vec<&'a RawValue>,
    /// Empty where the records are lists.
    places: HashMap<String, usize>,
    /// Of the lists' items, where they stand beside them as `columns`.
    names: Vec<String>,
}

fn malformed(error: serde_json::Error) -> AppError {
    AppError::Invalid(format!("This is not JSON that can be read: {error}."))
}

fn list(json: &RawValue) -> AppResult<Vec<&RawValue>> {
    serde_json::from_str(json.get()).map_err(malformed)
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, shape: &mut Shape) -> AppResult<Self> {
        let top = serde_json::Deserializer::from_str(text).into_iter().take(DATASET_ROWS + 1);
        let top: Vec<&RawValue> = top.collect::<Result<_, _>>().map_err(malformed)?;
        let mut names = Vec::new();
        let records = match top[..] {
            [only] if only.get().starts_with('[') => list(only)?,
            [only] => {
                let fields: BTreeMap<String, &RawValue> = serde_json::from_str(only.get()).map_err(malformed)?;
                let holds_records = |json: &RawValue| {
                    json.get().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', '[']))
                };
                let longest =
                    fields.iter().filter(|(_, json)| holds_records(json)).max_by_key(|(_, json)| json.get().len());
                let (key, records) = longest.ok_or_else(|| {
                    AppError::invalid("This JSON holds no list of records, such as [{\"name\": \"A\", \"value\": 1}].")
                })?;
                let beside = fields.get("columns").filter(|_| records.get()[1..].trim_start().starts_with('['));
                names = beside.and_then(|json| serde_json::from_str(json.get()).ok()).unwrap_or_default();
                let only = format!("Only the list under “{key}” was read.");
                if fields.values().filter(|json| holds_records(json)).count() > 1 {
                    shape.doubt(crate::domain::data::dataset::Doubt::new(only));
                } else if fields.len() > 1 + usize::from(!names.is_empty()) {
                    shape.warnings.push(only);
                }
                list(records)?
            }
            _ => top,
        };
        if records.len() > DATASET_ROWS {
            return Err(too_many(DATASET_ROWS, "row"));
        }
        let mut places = HashMap::new();
        if !records.iter().all(|record| record.get().starts_with('[')) {
            for record in &records {
                for (key, _) in fields(record)? {
                    let next = places.len();
                    places.entry(key).or_insert(next);
                }
                if places.len() > DATASET_COLUMNS {
                    return Err(too_many(DATASET_COLUMNS, "column"));
                }
            }
        }
        if names.len() > DATASET_COLUMNS {
            return Err(too_many(DATASET_COLUMNS, "column"));
        }
        Ok(Self { records, places, names })
    }

    pub fn has_names(&self) -> bool {
        !(self.places.is_empty() && self.names.is_empty())
    }
}

/// A nested object's keys are joined to its own with a point.
fn fields(record: &RawValue) -> AppResult<Vec<(String, Value)>> {
    fn flatten(path: Option<String>, value: Value, out: &mut Vec<(String, Value)>) {
        let Value::Object(inner) = value else { return out.push((path.unwrap_or_else(|| "value".into()), value)) };
        for (key, value) in inner {
            flatten(Some(path.as_ref().map(|path| format!("{path}.{key}")).unwrap_or(key)), value, out);
        }
    }
    let mut out = Vec::new();
    flatten(None, serde_json::from_str(record.get()).map_err(malformed)?, &mut out);
    Ok(out)
}

impl Rows for Records<'_> {
    fn each(&mut self, visitor: Visitor) -> AppResult<()> {
        let mut row = Row::default();
        let mut visit = |mut cells: Vec<(usize, Value)>| {
            cells.sort_by_key(|(index, _)| *index);
            cells.dedup_by_key(|(index, _)| *index);
            row.start(row.number + 1);
            for (index, value) in cells {
                match &value {
                    Value::Null => row.put(index, "", Origin::default()),
                    Value::String(text) => row.put(index, text, Origin::default()),
                    // A whole number may be a long id, which the rules for text know.
                    other => row.put(index, &other.to_string(), Origin::typed(other.is_f64())),
                }
            }
            row.visit(visitor)
        };
        let names = self.places.iter().map(|(key, index)| (*index, key)).chain(self.names.iter().enumerate());
        if self.has_names() && visit(names.map(|(index, name)| (index, (**name).into())).collect())?.is_break() {
            return Ok(());
        }
        for record in &self.records {
            let cells = match !self.places.is_empty() {
                true => fields(record)?.into_iter().map(|(key, value)| (self.places[&key], value)).collect(),
                false => (0..).zip(serde_json::from_str::<Vec<Value>>(record.get()).unwrap_or_default()).collect(),
            };
            if visit(cells)?.is_break() {
                break;
            }
        }
        Ok(())
    }
}
