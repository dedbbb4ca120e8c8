//! The configuration that an MCP client needs, in the form that each takes.

use leptos::prelude::*;
use serde_json::{Value, json};

use crate::ui::widgets::{CopyButton, choice};

#[derive(Clone, Copy, PartialEq)]
enum Client {
    Usual,
    VsCode,
    ClaudeDesktop,
}

impl Client {
    const ALL: [(Self, &str); 3] = [
        (Self::Usual, "Claude Code, Cursor and most others"),
        (Self::VsCode, "VS Code"),
        (Self::ClaudeDesktop, "Claude Desktop"),
    ];

    fn place(self) -> &'static str {
        match self {
            Self::Usual => "It goes in .mcp.json, or wherever the client lists its servers.",
            Self::VsCode => "It goes in .vscode/mcp.json.",
            Self::ClaudeDesktop => {
                "It goes in claude_desktop_config.json, and needs Node.js for the mcp-remote bridge."
            }
        }
    }

    fn configuration(self, url: &str, token: &str) -> Value {
        let bearer = format!("Bearer {token}");
        let direct = json!({"tandem": {"type": "http", "url": url, "headers": {"Authorization": bearer}}});
        match self {
            Self::Usual => json!({"mcpServers": direct}),
            Self::VsCode => json!({"servers": direct}),
            Self::ClaudeDesktop => {
                // On Windows it splits an argument at a space, so the header's value comes from a variable.
                let mut arguments = vec!["-y", "mcp-remote", url, "--header", "Authorization:${TANDEM_AUTH}"];
                arguments.extend(url.starts_with("http:").then_some("--allow-http"));
                json!({"mcpServers": {"tandem": {"command": "npx", "args": arguments, "env": {"TANDEM_AUTH": bearer}}}})
            }
        }
    }
}

#[component]
pub fn Mcp(origin: String, token: Memo<Option<String>>) -> impl IntoView {
    let client = RwSignal::new(Client::Usual);
    let configuration = Signal::derive(move || {
        let token = token.get().unwrap_or_else(|| "YOUR_TOKEN".into());
        format!("{:#}", client.get().configuration(&format!("{origin}/mcp"), &token))
    });
    let clients = Client::ALL.map(|(client, name)| (client, name.into())).into();
    view! {
        <section class="setting" aria-label="MCP">
            <h2>"Other agents (MCP)"</h2>
            <p class="hint">
                "Paste this into an MCP client, and it can work in your chats as the model does."
                {move || token.read().is_none().then_some(" Create a token above to fill it in.")}
            </p>
            {choice("Client", clients, move || client.get(), move |chosen| client.set(chosen))}
            <div class="snippet">
                <pre tabindex="0">
                    <code>{configuration}</code>
                </pre>
                <CopyButton label="Copy configuration" text=move |()| configuration.get_untracked() />
            </div>
            <p class="hint">{move || client.get().place()}</p>
        </section>
    }
}
