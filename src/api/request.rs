//! What a server function knows of the request that it serves.

use std::sync::Arc;

use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, header};
use leptos::prelude::use_context;

use crate::domain::error::AppResult;
use crate::server::app::{App, Caller};
use crate::server::http::auth;
use crate::server::http::extract::Origin;
use crate::server::runtime::internal;

fn context<T: Clone + 'static>() -> AppResult<T> {
    use_context().ok_or_else(|| internal("a server function ran outside a request"))
}

pub fn app() -> AppResult<Arc<App>> {
    context()
}

pub fn headers() -> AppResult<HeaderMap> {
    Ok(context::<Parts>()?.headers)
}

pub async fn caller() -> AppResult<Caller> {
    auth::caller(&app()?, &headers()?).await
}

pub fn set_cookies(cookies: Vec<HeaderValue>) -> AppResult<()> {
    let response = context::<leptos_axum::ResponseOptions>()?;
    cookies.into_iter().for_each(|cookie| response.append_header(header::SET_COOKIE, cookie));
    Ok(())
}

pub fn browser() -> AppResult<Option<String>> {
    Ok(auth::browser(&headers()?))
}

pub fn origin() -> AppResult<String> {
    Ok(Origin::of(&*app()?, &headers()?)?.0)
}
