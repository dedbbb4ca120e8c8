//! The MCP door: the agent's own tools, each with a thread to work in. It keeps no sessions.

use std::sync::Arc;

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};

use super::extract::{Origin, whole_body};
use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::ThreadId;
use crate::domain::limits;
use crate::server::agent::tools::{self, Call, Envelope, TOOLS};
use crate::server::app::Caller;
use crate::server::work::{opening, search, threads};

const INSTRUCTIONS: &str = "Tandem is a workspace that you share with a person. Each thread has one markdown document, \
    a brief, artifacts, datasets and sources. Find or create a thread, read it with get_document, and pass its thread_id to the \
    other tools. The person may be typing: give the revision that you read as base_revision, and your change is merged \
    with theirs. ![Title](artifact:42) shows a chart or table in the document. \
    [Name](source:ID#page=3 \"exact words\") cites a source, and the words are checked.";
const TAKE_A_BASE: [&str; 3] = ["update_document", "append_to_document", "edit_document"];

#[derive(Clone)]
struct Workspace {
    caller: Caller,
    origin: String,
}

pub async fn handle(caller: Caller, Origin(origin): Origin, request: Request) -> AppResult<Response> {
    let (head, body) = request.into_parts();
    let body = axum::body::Body::from(whole_body(&caller.app, &head, body).await?);
    let workspace = Workspace { caller, origin };
    // The guard has checked the host.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(limits::REQUEST.bytes)
        .disable_allowed_hosts();
    let service =
        StreamableHttpService::new(move || Ok(workspace.clone()), Arc::new(NeverSessionManager::default()), config);
    Ok(service.handle(Request::from_parts(head, body)).await.into_response())
}

fn tool(name: &'static str, description: &'static str, schema: Value) -> Tool {
    Tool::new(name, description, schema.as_object().cloned().unwrap_or_default())
}

fn in_thread(name: &'static str, description: &'static str, mut schema: Value) -> Tool {
    schema["properties"]["thread_id"] = json!({"type": "string", "description": "From list_threads or create_thread."});
    if TAKE_A_BASE.contains(&name) {
        schema["properties"]["base_revision"] =
            json!({"type": "integer", "description": "The revision that you read."});
    }
    let required = schema["required"].as_array().into_iter().flatten().cloned();
    schema["required"] = [json!("thread_id")].into_iter().chain(required).collect();
    tool(name, description, schema)
}

impl ServerHandler for Workspace {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tandem", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let (text, object) =
            (json!({"type": "string"}), |properties| json!({"type": "object", "properties": properties}));
        let own = [
            tool(
                "list_threads",
                "List the user's threads, newest first, or search them.",
                object(json!({"q": text, "cursor": text, "project_id": text})),
            ),
            tool(
                "create_thread",
                "Start a thread with an empty document.",
                object(json!({"title": text, "project_id": text})),
            ),
            in_thread(
                "get_document",
                "Read a thread's whole document and its revision, with the brief, the datasets and the sources.",
                object(json!({})),
            ),
        ];
        let table = TOOLS.iter().map(|tool| in_thread(tool.name, tool.description, (tool.schema)()));
        Ok(ListToolsResult::with_all_items(own.into_iter().chain(table).collect()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let answer = self.call(&call.name, call.arguments.unwrap_or_default().into()).await;
        let answer = answer.unwrap_or_else(|error| json!(Envelope::failure(error)));
        Ok(if answer["success"] == false {
            CallToolResult::structured_error(answer)
        } else {
            CallToolResult::structured(answer)
        }
        .into())
    }
}

impl Workspace {
    async fn call(&self, name: &str, mut arguments: Value) -> AppResult<Value> {
        let thread = arguments.as_object_mut().and_then(|fields| fields.remove("thread_id"));
        let thread = thread.and_then(|id| id.as_str()?.parse::<ThreadId>().ok());
        let thread = thread.ok_or_else(|| AppError::invalid("Give a `thread_id` from list_threads or create_thread."));
        let text = |name: &str| arguments[name].as_str().filter(|text| !text.is_empty());
        let project = text("project_id").map(str::parse).transpose().map_err(|_| AppError::not_found("project"));
        match name {
            "list_threads" => {
                let page = search::chats(&self.caller, project?, text("q"), text("cursor")).await?;
                let listed = page.items.into_iter().map(
                    |thread| json!({"thread_id": thread.id, "title": thread.title, "updated_at": thread.updated_at, "project_id": thread.project_id}),
                );
                Ok(json!({"threads": listed.collect::<Value>(), "next": page.next}))
            }
            "create_thread" => {
                let id = threads::create(&self.caller, text("title"), project?).await?.id;
                Ok(json!({"thread_id": id, "url": format!("{}/c/{id}", self.origin)}))
            }
            "get_document" => Ok(json!(opening::material(&self.caller, thread?).await?)),
            _ => {
                let tool = tools::find(name).ok_or_else(|| tools::unknown(name))?;
                Ok(Call { caller: &self.caller, thread: thread?, tool, arguments }.run_alone().await?.without_payload())
            }
        }
    }
}
