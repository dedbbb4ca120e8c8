//! The random secrets behind sign-ins, tokens, invitations and links. Only their hashes are looked up.

use sha2::{Digest, Sha256};

use crate::domain::error::AppResult;
use crate::server::runtime::internal;

pub fn new_secret() -> AppResult<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(internal)?;
    Ok(hex::encode(bytes))
}

pub fn digest(secret: &str) -> Vec<u8> {
    Sha256::digest(secret).to_vec()
}
