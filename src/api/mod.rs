//! Server functions: the browser's door. Each is a few lines that call `server`.

pub mod account;
pub mod artifacts;
pub mod brief;
pub mod comments;
pub mod datasets;
pub mod document;
pub mod exports;
pub mod history;
pub mod messages;
pub mod models;
pub mod people;
pub mod projects;
#[cfg(feature = "ssr")]
mod request;
pub mod shares;
pub mod sources;
pub mod threads;

use leptos::server_fn::Bytes;
use leptos::server_fn::codec::JsonEncoding;
use leptos::server_fn::error::{FromServerFnError, ServerFnErrorErr};

use crate::domain::error::{AppError, ErrorBody};

fn unreachable_server() -> AppError {
    AppError::Unavailable("Tandem's server cannot be reached. Check the connection.".into())
}

impl FromServerFnError for AppError {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        match error {
            ServerFnErrorErr::Request(_) => unreachable_server(),
            ServerFnErrorErr::Args(why)
            | ServerFnErrorErr::MissingArg(why)
            | ServerFnErrorErr::Deserialization(why) => {
                Self::Invalid(format!("The page and the server disagree ({why}). Reload the page."))
            }
            other => Self::Internal(other.to_string()),
        }
    }

    fn ser(&self) -> Bytes {
        serde_json::json!(ErrorBody { error: self.clone() }).to_string().into()
    }

    /// Any other body is a proxy's error page.
    fn de(data: Bytes) -> Self {
        let error = serde_json::from_slice(&data).map_or_else(|_| unreachable_server(), |body: ErrorBody| body.error);
        if cfg!(target_family = "wasm") && matches!(error, Self::SignedOut(_)) {
            check_sign_in();
        }
        error
    }
}

#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    /// Asks the server whether the sign-in has ended, and if so leaves the page. It is in `js/boot/sign-in.ts`.
    #[wasm_bindgen(js_namespace = ["tandem", "signIn"], js_name = check)]
    pub fn check_sign_in();
}
