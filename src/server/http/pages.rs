//! The app's pages, rendered on the server inside their HTML shell.

use std::sync::Arc;

use axum::Router;
use axum::http::header;
use leptos::nonce::use_nonce;
use leptos::prelude::*;
use leptos_axum::ResponseOptions;
use leptos_meta::MetaTags;

use crate::server::app::App;
use crate::server::ops::assets::{self, Assets};
use crate::ui;

/// Every path that no other route takes: the UI's router decides, and has its own "not found".
pub fn router(app: Arc<App>) -> Router<Arc<App>> {
    let (assets, options) = (app.assets, options());
    let mut router = Router::new();
    if !cfg!(feature = "bundle") {
        router = router.route_service(
            &leptos_axum::site_pkg_dir_service_route_path(&options),
            leptos_axum::site_pkg_dir_service(&options),
        );
    }
    // It fails only when a program that embeds the server has done it.
    let _ = any_spawner::Executor::init_tokio();
    let render = leptos_axum::render_app_async_with_context(
        move || provide_context(app.clone()),
        move || shell(options.clone(), assets),
    );
    router.fallback_service(axum::routing::get(render))
}

fn options() -> LeptosOptions {
    // cargo-leptos says in the environment where it put the wasm.
    let from_tool = option_env!("LEPTOS_OUTPUT_NAME").and_then(|_| get_configuration(None).ok());
    from_tool.map_or_else(|| LeptosOptions::builder().output_name("tandem").build(), |file| file.leptos_options)
}

/// `frame-src 'self'` is what stops a preview from navigating itself to another site.
fn policy(nonce: &str) -> String {
    let live_reload = if std::env::var_os("LEPTOS_WATCH").is_some() { " ws:" } else { "" };
    format!(
        "default-src 'none'; script-src 'self' 'nonce-{nonce}' 'wasm-unsafe-eval'; style-src 'self' 'nonce-{nonce}'; \
         style-src-attr 'unsafe-inline'; img-src 'self' data: https: http:; connect-src 'self'{live_reload}; \
         frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )
}

fn shell(mut options: LeptosOptions, assets: Assets) -> impl IntoView {
    let folder = assets.folder();
    if cfg!(feature = "bundle") {
        options.site_pkg_dir = folder.as_str().into();
    }
    let nonce = use_nonce().map(|nonce| nonce.to_string()).unwrap_or_default();
    if let (Some(response), Ok(policy)) = (use_context::<ResponseOptions>(), policy(&nonce).try_into()) {
        response.insert_header(header::CONTENT_SECURITY_POLICY, policy);
    }
    let asset = |file: &str| format!("/{folder}/{file}");
    view! {
        <!DOCTYPE html>
        <html lang="en">
            <head>
                <meta charset="utf-8" />
                <meta
                    name="viewport"
                    content="width=device-width, initial-scale=1, interactive-widget=resizes-content"
                />
                <link rel="icon" href=asset("favicon.svg") />
                <link rel="stylesheet" href=asset("app.css") />
                <script src=asset("boot.js") nonce=nonce></script>
                <AutoReload options=options.clone() />
                <HydrationScripts options />
                <MetaTags />
            </head>
            <body>
                {if assets.has_browser_half() {
                    view! { <ui::App /> }.into_any()
                } else {
                    view! { <p role="alert">{assets::NO_BROWSER_HALF}</p> }.into_any()
                }}
            </body>
        </html>
    }
}
