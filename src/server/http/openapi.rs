//! How our extractors and answers appear in the OpenAPI document, and what finishes that document.

use std::sync::LazyLock;

use aide::generate::GenContext;
use aide::openapi::{OpenApi, Operation, Response, StatusCode};
use aide::{OperationInput, OperationOutput};
use axum::body::Bytes;
use schemars::JsonSchema;
use serde_json::{Value, json};

use super::answers::{Download, Streamed, WithCookie};
use super::extract::{Body, Origin, Path, Query, RawBody};
use crate::domain::error::{AppError, ErrorBody};
use crate::server::agent::tools::TOOLS;
use crate::server::app::Caller;

pub const PREFIX: &str = "/api/app";

type Responses = Vec<(Option<StatusCode>, Response)>;

/// As JSON. Few servers are ever asked for it, so it is not made at start.
pub static DOCUMENT: LazyLock<String> = LazyLock::new(document);

fn document() -> String {
    let mut api = OpenApi::default();
    let _ = super::routes::described()
        .finish_api_with(&mut api, |api| api.title("Tandem").version(env!("CARGO_PKG_VERSION")));
    let mut document = json!(api);
    document["servers"] = json!([{"url": "/"}]);
    document["components"]["securitySchemes"] = json!({
        "token": {"type": "http", "scheme": "bearer"},
        "cookie": {"type": "apiKey", "in": "cookie", "name": super::auth::COOKIE},
    });
    let with_ids = |(path, mut item): (String, Value)| {
        let ids: Vec<_> =
            path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}')).map(parameter).collect();
        if !ids.is_empty() {
            item["parameters"] = ids.into();
        }
        (format!("{PREFIX}{path}"), item)
    };
    if let Value::Object(paths) = &mut document["paths"] {
        *paths = std::mem::take(paths).into_iter().map(with_ids).collect();
    }
    format!("{document:#}\n")
}

fn parameter(name: &str) -> Value {
    let schema = match name {
        "thread" | "user" | "project" | "member" => json!({"type": "string", "format": "uuid"}),
        "tool" => json!({"type": "string", "enum": TOOLS.iter().map(|tool| tool.name).collect::<Vec<_>>()}),
        _ => json!({"type": "integer"}),
    };
    json!({"name": name, "in": "path", "required": true, "schema": schema})
}

impl OperationInput for Caller {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        operation.security = ["token", "cookie"].map(|scheme| [(scheme.into(), Vec::new())].into()).into();
    }
}

impl OperationInput for Origin {}

/// `document` takes these from the path itself.
impl<T> OperationInput for Path<T> {}

impl<T: JsonSchema> OperationInput for Query<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        axum::extract::Query::<T>::operation_input(context, operation);
    }
}

impl<T: JsonSchema> OperationInput for Body<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        axum::Json::<T>::operation_input(context, operation);
    }
}

impl OperationInput for RawBody {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Bytes::operation_input(context, operation);
    }
}

impl OperationOutput for AppError {
    type Inner = ErrorBody;

    fn inferred_responses(context: &mut GenContext, operation: &mut Operation) -> Responses {
        let response = axum::Json::<ErrorBody>::operation_response(context, operation);
        response.into_iter().map(|response| (None, Response { description: "A refusal".into(), ..response })).collect()
    }
}

impl<T: OperationOutput> OperationOutput for WithCookie<T> {
    type Inner = T::Inner;

    fn inferred_responses(context: &mut GenContext, operation: &mut Operation) -> Responses {
        T::inferred_responses(context, operation)
    }
}

fn success(description: &str, media_types: &[&str]) -> Responses {
    let content = media_types.iter().map(|name| ((*name).into(), Default::default())).collect();
    vec![(Some(StatusCode::Code(200)), Response { description: description.into(), content, ..Response::default() })]
}

impl OperationOutput for Download {
    type Inner = ();

    fn inferred_responses(_: &mut GenContext, _: &mut Operation) -> Responses {
        success("A file", &["*/*"])
    }
}

impl OperationOutput for Streamed {
    type Inner = ();

    fn inferred_responses(_: &mut GenContext, _: &mut Operation) -> Responses {
        success("Events. A turn can also be had as plain text", &["text/event-stream", "text/plain"])
    }
}
