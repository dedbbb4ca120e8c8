//! The REST API under `/api/app`: one table gives both the router and the OpenAPI document.

mod accounts;
mod artifacts;
mod comments;
mod datasets;
mod documents;
mod download;
mod imports;
mod models;
mod people;
mod pictures;
mod projects;
mod shares;
mod sources;
mod stream;
mod templates;
mod threads;

use std::sync::Arc;

use aide::axum::ApiRouter;
use axum::Router;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::server::app::App;

macro_rules! routes {
    ($($method:ident $path:literal $module:ident::$handler:ident, $summary:literal;)*) => {
        pub fn router() -> Router<Arc<App>> {
            Router::new()$(.route($path, axum::routing::$method($module::$handler)))*
        }

        pub fn described() -> ApiRouter<Arc<App>> {
            use aide::axum::routing::{delete_with as delete, get_with as get, patch_with as patch, post_with as post, put_with as put};
            ApiRouter::new()$(.api_route($path, $method($module::$handler, |operation| {
                operation.id(concat!(stringify!($module), "_", stringify!($handler))).tag(stringify!($module)).summary($summary)
            })))*
        }
    };
}

routes! {
    post "/signup" accounts::sign_up, "Make an account, and sign in";
    post "/login" accounts::sign_in, "Sign in";
    post "/logout" accounts::sign_out, "Sign out";
    post "/account/password" accounts::change_password, "Change the password, and end other sign-ins and all tokens";
    put "/account/name" accounts::rename, "Set the name that colleagues see";
    post "/account/template" templates::put_own, "Upload the template for your Word files";
    delete "/account/template" templates::remove_own, "Remove your Word template";
    delete "/account" accounts::delete, "Delete the account with all its data";
    post "/tokens" accounts::create_token, "Make an API token, which is shown once";
    get "/tokens" accounts::tokens, "List API tokens";
    delete "/tokens/{token}" accounts::revoke_token, "Revoke an API token";
    get "/users" people::list, "Admin: list accounts and open invitations";
    post "/users/{user}" people::change, "Admin: disable or enable an account, or make it the admin";
    post "/invites" people::invite, "Admin: make a link that lets one person sign up";
    delete "/invites/{invite}" people::revoke_invite, "Admin: revoke an invitation";
    get "/models" models::list, "List models";
    post "/models" models::save, "Admin: add a model, or change the one with this id";
    post "/models/offered" models::offered, "Admin: ask a model server for its models";
    post "/models/test" models::test, "Admin: test a model";
    delete "/models/{model}" models::remove, "Admin: remove a model";
    post "/projects" projects::create, "Start a project";
    get "/projects" projects::list, "List projects, with their members";
    get "/projects/{project}" projects::show, "A project";
    patch "/projects/{project}" projects::change, "Change a project's name or instructions";
    delete "/projects/{project}" projects::delete, "Delete a project with all that is in it";
    post "/projects/{project}/members" projects::put_member, "Add a member, or change a member's role";
    delete "/projects/{project}/members/{member}" projects::remove_member, "Remove a member, or leave";
    post "/projects/{project}/sources" projects::add_source, "Upload a source for all of a project's threads";
    get "/projects/{project}/sources" projects::sources, "List a project's sources";
    delete "/projects/{project}/sources/{source}" projects::remove_source, "Remove a project's source";
    get "/projects/{project}/sources/{source}/file" projects::source_file, "The file of a project's source";
    post "/projects/{project}/datasets" projects::add_dataset, "Upload a table for all of a project's threads";
    get "/projects/{project}/datasets" projects::datasets, "List a project's datasets";
    delete "/projects/{project}/datasets/{dataset}" projects::remove_dataset, "Remove a project's dataset";
    post "/projects/{project}/template" templates::put_of_project, "Upload the template for a project's Word files";
    delete "/projects/{project}/template" templates::remove_of_project, "Remove a project's Word template";
    get "/inbox" projects::notices, "What is new in the caller's projects";
    post "/inbox/seen" projects::mark_seen, "Mark notices as seen";
    post "/threads" threads::create, "Start a thread";
    get "/threads" threads::list, "List or search threads";
    get "/threads/{thread}" threads::show, "A thread with its newest 100 messages";
    patch "/threads/{thread}" threads::change, "Rename, pin or move a thread";
    delete "/threads/{thread}" threads::delete, "Delete a thread";
    post "/threads/{thread}/turns" stream::start_turn, "Send a message, and stream the turn";
    post "/threads/{thread}/retake" stream::retake, "Ask a turn again as its next take, and stream that";
    post "/threads/{thread}/takes" threads::switch_take, "Show another take of a turn";
    get "/threads/{thread}/turns/{turn}/workspace" threads::workspace_block, "What the model saw of the workspace";
    get "/threads/{thread}/events" stream::events, "Follow a thread, from Last-Event-ID on";
    post "/threads/{thread}/stop" threads::stop, "Stop the running turn";
    get "/threads/{thread}/document" documents::show, "The document, now or earlier";
    put "/threads/{thread}/document" documents::save, "Save the document, merged with what came since its base";
    post "/threads/{thread}/document/edits" documents::edit, "Save splices, mapped over what came since their base";
    post "/threads/{thread}/document/review" documents::review, "Keep or undo one of the agent's changes, or all";
    post "/threads/{thread}/document/restore" documents::restore, "Make an earlier revision the next one";
    post "/threads/{thread}/document/shares" shares::of_document, "Make a link to the document";
    post "/threads/{thread}/comments" comments::add, "Comment on the document, or suggest a change";
    get "/threads/{thread}/comments" comments::list, "List the comments, with their replies";
    post "/threads/{thread}/comments/address" comments::address_all, "Have the model answer every open comment";
    post "/threads/{thread}/comments/review" comments::review, "Have the model review the document against the brief";
    patch "/comments/{comment}" comments::change, "Reword or resolve a comment, or decide on its suggestion";
    delete "/comments/{comment}" comments::delete, "Delete a comment or a reply";
    post "/comments/{comment}/replies" comments::reply, "Reply to a comment";
    post "/comments/{comment}/answer" comments::answer, "Have the model answer a comment";
    post "/threads/{thread}/brief" threads::change_brief, "Change the brief";
    get "/threads/{thread}/history" threads::history, "What changed in each turn";
    post "/threads/{thread}/branch" threads::branch, "Branch from a turn";
    get "/threads/{thread}/branches" threads::branches, "A thread's relatives";
    post "/threads/{thread}/tools/{tool}" threads::run_tool, "Run one of the agent's tools";
    get "/threads/{thread}/export" download::thread, "The document, the transcript or the archive";
    post "/threads/{thread}/artifacts" artifacts::create, "Make an artifact";
    post "/threads/{thread}/files" pictures::add, "Upload a picture for the document";
    get "/threads/{thread}/files/{file}" pictures::show, "A picture";
    post "/threads/{thread}/document/import" sources::import_document, "Make a Word, OpenDocument, HTML or markdown file the document";
    post "/threads/{thread}/sources" sources::add, "Upload a source, and answer once it is read";
    get "/threads/{thread}/sources" sources::list, "List a thread's sources";
    delete "/threads/{thread}/sources/{source}" sources::remove, "Remove a source, and say where it is cited";
    get "/threads/{thread}/sources/{source}/file" sources::file, "A source's file";
    get "/threads/{thread}/sources/{source}/pages/{page}/picture" sources::picture, "A page of a PDF, as a PNG";
    get "/threads/{thread}/citations" sources::citations, "The document's citations, each checked";
    post "/threads/{thread}/datasets" datasets::upload, "Upload a table";
    get "/threads/{thread}/datasets" datasets::list, "List a thread's datasets";
    delete "/threads/{thread}/datasets/{dataset}" datasets::remove, "Remove a dataset";
    get "/datasets/{dataset}" datasets::show, "A dataset's columns, and how it was read";
    put "/datasets/{dataset}" datasets::read_again, "Read a dataset's file in another way";
    get "/datasets/{dataset}/rows" datasets::rows, "A dataset's rows";
    get "/artifacts" artifacts::list, "List or search artifacts";
    get "/artifacts/{artifact}" artifacts::show, "An artifact";
    patch "/artifacts/{artifact}" artifacts::rename, "Rename an artifact";
    delete "/artifacts/{artifact}" artifacts::delete, "Delete an artifact";
    get "/artifacts/{artifact}/versions" artifacts::versions, "List an artifact's versions";
    post "/artifacts/{artifact}/versions" artifacts::add_version, "Add a version";
    get "/artifacts/{artifact}/download" download::artifact, "An artifact as a file";
    get "/artifacts/{artifact}/storage" artifacts::storage, "A page's localStorage";
    put "/artifacts/{artifact}/storage" artifacts::store, "Replace a page's localStorage";
    patch "/artifacts/{artifact}/storage" artifacts::change_storage, "Set or remove some keys of a page's localStorage";
    post "/artifacts/{artifact}/refresh" artifacts::refresh, "Compute a chart or table again from its file's next edition";
    get "/artifacts/{artifact}/drawing" artifacts::drawing, "A chart's HTML, without some series";
    post "/artifacts/{artifact}/shares" shares::of_artifact, "Make a link to an artifact";
    get "/shares" shares::list, "List share links";
    delete "/shares/{share}" shares::revoke, "Revoke a share link";
    get "/attachments/{attachment}" download::attached, "An attached file";
    put "/messages/{message}/star" threads::star, "Star a message";
    delete "/messages/{message}/star" threads::unstar, "Take a message's star away";
    get "/library" threads::library, "List or search starred messages";
    get "/export" download::everything, "Every thread's archive, in one zip";
    post "/import" imports::run, "Import an archive, or a history from ChatGPT, Claude or Open WebUI";
    get "/import" imports::report, "How the running or last import stands";
}

#[derive(Deserialize, JsonSchema)]
pub struct AtVersion {
    pub version: Option<i32>,
}
