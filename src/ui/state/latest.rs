//! For a list that is fetched again on each event, whose answers may come out of order.

use leptos::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct Latest(StoredValue<usize>);

impl Latest {
    /// `None` if another has been asked for meanwhile.
    pub async fn only<T>(self, request: impl Future<Output = T>) -> Option<T> {
        let nth = self.0.get_value() + 1;
        self.0.set_value(nth);
        let answer = request.await;
        (self.0.get_value() == nth).then_some(answer)
    }
}
