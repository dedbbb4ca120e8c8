//! Small parts that several screens use.

mod avatar;
mod buttons;
mod confirm;
mod editor;
mod fields;
mod grid;
mod list;
mod loaded;
mod menu;
mod modal;
mod passage;
mod prose;
mod rename;
mod search;
mod sign_in_ended;
mod time;
mod toast;
mod uploads;

pub use avatar::Avatar;
pub use buttons::{CopyButton, Icon, IconButton, Tabs, copy};
pub use confirm::ConfirmDialog;
pub use editor::{Editor, EditorHandle, InsertButton};
pub use fields::{Check, TextField, choice, select};
pub use grid::{Grid, notes};
pub use list::{Empty, ShowMore};
pub use loaded::{Banner, DeadEnd, Failure, Loaded, Spinner, remounting};
pub use menu::{Menu, MenuChoice};
pub use modal::modal;
pub use passage::passage;
pub use prose::Prose;
pub use rename::RenameField;
pub use search::SearchField;
pub use sign_in_ended::SignInEnded;
pub use time::Ago;
pub use toast::Toast;
pub use uploads::{FilePicker, UploadList};
