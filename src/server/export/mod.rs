//! Work as files for other programs: values in, bytes out.

pub mod artifact;
pub mod docx;
mod figure;
pub mod markdown;
mod package;
pub mod pandoc;
pub mod paper;
pub mod pptx;
mod project;
pub mod transcript;
pub mod zip;

use crate::domain::text::escape_html;
use crate::server::render;

/// It runs nothing and fetches nothing.
pub fn html(title: &str, body: &str, stylesheet: &str) -> String {
    format!(
        "<!doctype html>\n<html><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\
         <title>{}</title><style>{}</style></head>\n<body class=\"sheet\"><main>{}</main></body></html>\n",
        escape_html(title),
        stylesheet,
        render::prose(body)
    )
}
