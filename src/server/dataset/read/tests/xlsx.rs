//! Writes small workbooks.

use std::io::{Cursor, Write};

use crate::domain::text::escape_html;

const MAIN: &str = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
/// A cell that ends in `@` and one of these has it as its format.
const FORMATS: [&str; 8] = ["0%", "[$€-407]0.00", "00000", "[$Kč-405]0.00", "mmm-yy", "h:mm", "mm:ss.0", "#,##0,"];

/// A row that starts with `~` is hidden. Cells are separated by `|`. `=SUM(A1:A2)` has no value stored, and `=SUM(A1:A2)>3` has.
pub fn workbook(rows: &str, merged: &[String]) -> Vec<u8> {
    let cell = |place: String, text: &str| {
        let (text, format) = text.split_once('@').unwrap_or((text, ""));
        let style = FORMATS.iter().position(|known| *known == format).map_or(0, |nth| nth + 1);
        let (kind, inner) = match text.strip_prefix('=').map(|rest| rest.rsplit_once('>').unwrap_or((rest, ""))) {
            Some((formula, value)) => ("n", format!("<f>{}</f><v>{value}</v>", escape_html(formula))),
            None if text.is_empty() => return String::new(),
            None if text.parse::<f64>().is_ok() => ("n", format!("<v>{text}</v>")),
            None => ("inlineStr", format!("<is><t>{}</t></is>", escape_html(text))),
        };
        format!(r#"<c r="{place}" s="{style}" t="{kind}">{inner}</c>"#)
    };
    let row = |(number, line): (usize, &str)| {
        let (hidden, line) = line.strip_prefix('~').map_or((0, line), |line| (1, line));
        let cells: String =
            ('A'..).zip(line.split('|')).map(|(letter, text)| cell(format!("{letter}{number}"), text)).collect();
        format!(r#"<row r="{number}" hidden="{hidden}">{cells}</row>"#)
    };
    let rows: String = (1..).zip(rows.lines()).map(row).collect();
    let merged: String = merged.iter().map(|area| format!(r#"<mergeCell ref="{area}"/>"#)).collect();
    let merged = if merged.is_empty() { merged } else { format!("<mergeCells>{merged}</mergeCells>") };
    let ids = || (164..).zip(FORMATS);
    let formats: String = ids().map(|(id, code)| format!(r#"<numFmt numFmtId="{id}" formatCode="{code}"/>"#)).collect();
    let styles: String = ids().map(|(id, _)| format!(r#"<xf numFmtId="{id}"/>"#)).collect();
    let related = |kind: &str, target: &str| {
        format!(r#"<Relationships><Relationship Id="r1" Type="{RELATIONS}/{kind}" Target="{target}"/></Relationships>"#)
    };
    let sheets = r#"<sheets><sheet name="Sheet1" sheetId="1" r:id="r1"/></sheets>"#;
    let parts = [
        ("_rels/.rels", related("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", related("worksheet", "worksheets/sheet1.xml")),
        ("xl/workbook.xml", format!(r#"<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}">{sheets}</workbook>"#)),
        (
            "xl/styles.xml",
            format!(
                r#"<styleSheet><numFmts>{formats}</numFmts><cellXfs><xf numFmtId="0"/>{styles}</cellXfs></styleSheet>"#
            ),
        ),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{rows}</sheetData>{merged}</worksheet>")),
    ];
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
