//! How many turns may run at once. One too many is refused before anything is stored.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::domain::error::{AppError, AppResult};
use crate::domain::ids::UserId;
use crate::domain::text::counted;
use crate::server::settings::Capacity;

#[derive(Clone, Default)]
pub struct Admission(Arc<Mutex<Taken>>);

#[derive(Default)]
struct Taken {
    in_all: usize,
    by_user: HashMap<UserId, usize>,
    closed: bool,
}

/// The right to run one turn, until it is dropped.
pub struct Place(Admission, UserId);

impl Admission {
    fn taken(&self) -> MutexGuard<'_, Taken> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn admit(&self, user: UserId, capacity: &Capacity) -> AppResult<Place> {
        let mut taken = self.taken();
        let full = |who, most| {
            AppError::Busy(format!(
                "{who} {} running, which is the limit. Send this again shortly.",
                counted(most, "turn")
            ))
        };
        if taken.closed {
            return Err(AppError::Unavailable("The server is stopping. Send this again when it is back.".into()));
        } else if taken.by_user.get(&user).unwrap_or(&0) >= &capacity.max_user_turns {
            return Err(full("You have", capacity.max_user_turns));
        } else if taken.in_all >= capacity.max_turns {
            return Err(full("The server has", capacity.max_turns));
        }
        taken.in_all += 1;
        *taken.by_user.entry(user).or_default() += 1;
        Ok(Place(self.clone(), user))
    }

    pub fn close(&self) {
        self.taken().closed = true;
    }

    pub fn running(&self) -> usize {
        self.taken().in_all
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut taken = self.0.taken();
        taken.in_all -= 1;
        taken.by_user.entry(self.1).and_modify(|count| *count -= 1);
    }
}
