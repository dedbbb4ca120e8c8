//! What whoever runs the server deals with: settings, the database's process, backups, logs and figures. It knows
//! no use cases.

pub mod assets;
pub mod backup;
pub mod cluster;
pub mod database;
pub mod logging;
pub mod metrics;
pub mod settings;
