//! What the whole page asks and tells: a question before a loss, and a notice of a failure.

use futures::channel::oneshot;
use leptos::prelude::*;

#[derive(Clone)]
pub struct Question {
    pub title: &'static str,
    pub detail: String,
    /// The label of the button that says yes.
    pub action: &'static str,
}

#[derive(Clone, Copy, Default)]
pub struct Confirmations {
    pub question: RwSignal<Option<Question>>,
    agree: StoredValue<Option<oneshot::Sender<()>>>,
}

impl Confirmations {
    pub fn of_page() -> Self {
        use_context().unwrap_or_default()
    }

    pub async fn ask(self, question: Question) -> bool {
        let (agree, agreed) = oneshot::channel();
        self.agree.set_value(Some(agree));
        self.question.set(Some(question));
        agreed.await.is_ok()
    }

    pub fn answer(self, yes: bool) {
        let agree = self.agree.try_update_value(Option::take).flatten();
        agree.filter(|_| yes).map(|agree| agree.send(()));
        self.question.set(None);
    }
}

#[derive(Clone, Copy, Default)]
pub struct Notices(pub RwSignal<Option<String>>);

impl Notices {
    pub fn show(self, message: impl ToString) {
        self.0.set(Some(message.to_string()));
    }
}
