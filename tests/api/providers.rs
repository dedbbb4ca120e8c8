//! A turn with reasoning and two parallel calls, in each provider's own protocol. The second request
//! is kept as a snapshot.

use serde_json::{Value, json};

use crate::attachments::file;
use crate::harness::{Model, Part, chat_with};

pub fn sse(events: impl IntoIterator<Item = Value>) -> Part {
    let frame = |event: Value| {
        format!(
            "{}data: {event}\n\n",
            event["type"].as_str().map(|name| format!("event: {name}\n")).unwrap_or_default()
        )
    };
    Part::Raw(events.into_iter().map(frame).collect::<String>().into())
}

async fn check(provider: &str, name: &str, calling: Part, answering: Part) -> Value {
    let model = Model::start().await;
    let url = if provider == "openai" { &model.url } else { model.url.trim_end_matches("/v1") };
    let (_app, user, thread) = chat_with(&[
        ("TANDEM_PROVIDER", provider),
        ("TANDEM_BASE_URL", url),
        ("TANDEM_MODEL", name),
        ("TANDEM_API_KEY", "KEY"),
        ("TANDEM_REASONING", "true"),
    ])
    .await;
    model.reply([Part::Trickle, calling]).reply([answering]);
    let body = json!({"text": "Go", "attachments": [file("a.png", b"\x89PNG")]});
    user.start_turn(&thread, body).await.through("complete").await;

    let reply = user.last_message(&thread).await;
    assert_eq!([&reply["text"], &reply["reasoning"], &reply["status"]], ["Done.", "Hmm.", "done"], "{reply}");
    assert_eq!([&reply["report"]["input_tokens"], &reply["report"]["output_tokens"]], [20, 10], "{reply}");
    assert_eq!(
        user.document(&thread).await["content"].as_str().unwrap().split_whitespace().collect::<Vec<_>>(),
        ["One", "Two"]
    );

    // The prompt and all but one tool are left out, so that rewording them changes no snapshot.
    let mut request = model.requests().remove(1);
    let declared =
        request.pointer("/tools/0/functionDeclarations").map_or("/tools", |_| "/tools/0/functionDeclarations");
    request.pointer_mut(declared).unwrap().as_array_mut().unwrap().truncate(1);
    let whole = format!("{request:#}\n");
    let (start, end) = (whole.find("You work with the user").unwrap(), whole.find(" in UTC.\"").unwrap());
    let sent = format!("{}(the system prompt){}", &whole[..start], &whole[end + " in UTC.".len()..]);
    insta::assert_snapshot!(provider, sent);
    request
}

fn arguments(content: &str) -> Value {
    json!({"content": content})
}

#[tokio::test]
async fn anthropic_gets_its_signed_thinking_back_and_is_asked_to_cache() {
    let message = |blocks: Vec<(Value, Vec<Value>)>, stop_reason| {
        let start = json!({"id": "msg", "type": "message", "role": "assistant", "model": "claude-sonnet-4-5", "content": [], "usage": {"input_tokens": 10, "output_tokens": 1}});
        let mut events = vec![json!({"type": "message_start", "message": start})];
        for (index, (block, deltas)) in blocks.into_iter().enumerate() {
            events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
            events.extend(
                deltas.into_iter().map(|delta| json!({"type": "content_block_delta", "index": index, "delta": delta})),
            );
            events.push(json!({"type": "content_block_stop", "index": index}));
        }
        events.push(
            json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 5}}),
        );
        sse(events.into_iter().chain([json!({"type": "message_stop"})]))
    };
    let call = |content: &str| {
        let block =
            json!({"type": "tool_use", "id": format!("toolu_{content}"), "name": "append_to_document", "input": {}});
        (block, vec![json!({"type": "input_json_delta", "partial_json": arguments(content).to_string()})])
    };
    let thought = vec![
        json!({"type": "thinking_delta", "thinking": "Hmm."}),
        json!({"type": "signature_delta", "signature": "c2lnbmVk"}),
    ];
    let calling =
        message(vec![(json!({"type": "thinking", "thinking": ""}), thought), call("One"), call("Two")], "tool_use");
    let answering = message(
        vec![(json!({"type": "text", "text": ""}), vec![json!({"type": "text_delta", "text": "Done."})])],
        "end_turn",
    );
    let request = check("anthropic", "claude-sonnet-4-5", calling, answering).await;
    assert_eq!(
        request["messages"][1]["content"][0],
        json!({"type": "thinking", "thinking": "Hmm.", "signature": "c2lnbmVk"})
    );
    assert_eq!(request["system"][0]["cache_control"]["type"], "ephemeral");
}

#[tokio::test]
async fn gemini_gets_its_thought_signature_back() {
    let candidate = |parts| {
        let usage = json!({"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15});
        sse([
            json!({"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}], "usageMetadata": usage}),
        ])
    };
    let call = |content| json!({"name": "append_to_document", "args": arguments(content)});
    let calling = json!([{"text": "Hmm.", "thought": true}, {"functionCall": call("One"), "thoughtSignature": "c2lnbmVk"}, {"functionCall": call("Two")}]);
    let request = check("gemini", "gemini-2.5-pro", candidate(calling), candidate(json!([{"text": "Done."}]))).await;
    assert!(request["x-goog-api-key"] == "KEY" && !request["uri"].as_str().unwrap().contains("key"), "{request}");
    let parts = request["contents"][1]["parts"].as_array().unwrap();
    assert_eq!(parts.iter().find(|part| part.get("functionCall").is_some()).unwrap()["thoughtSignature"], "c2lnbmVk");
}

#[tokio::test]
async fn ollama_is_told_the_window() {
    let lines = |message| {
        let last = json!({"model": "qwen3", "message": {"role": "assistant", "content": ""}, "done": true, "done_reason": "stop", "prompt_eval_count": 10, "eval_count": 5});
        Part::Raw(format!("{}\n{last}\n", json!({"model": "qwen3", "message": message, "done": false})).into())
    };
    let call = |content| json!({"id": format!("call_{content}"), "function": {"name": "append_to_document", "arguments": arguments(content)}});
    let calling =
        json!({"role": "assistant", "content": "", "thinking": "Hmm.", "tool_calls": [call("One"), call("Two")]});
    let request =
        check("ollama", "qwen3", lines(calling), lines(json!({"role": "assistant", "content": "Done."}))).await;
    assert_eq!(request["options"]["num_ctx"], 32768);
}

#[tokio::test]
async fn a_compatible_server_gets_its_reasoning_details_back() {
    let chunk = |delta, finish_reason| {
        let usage = json!({"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15});
        sse([
            json!({"id": "r", "choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}], "usage": usage}),
        ])
    };
    let call = |index, content| json!({"index": index, "id": format!("call_{content}"), "type": "function", "function": {"name": "append_to_document", "arguments": arguments(content).to_string()}});
    let details = json!([{"type": "reasoning.text", "text": "Hmm.", "signature": "c2lnbmVk", "format": "anthropic-claude-v1", "index": 0}]);
    let calling =
        json!({"reasoning": "Hmm.", "reasoning_details": details, "tool_calls": [call(0, "One"), call(1, "Two")]});
    let request =
        check("openai", "gpt-5", chunk(calling, "tool_calls"), chunk(json!({"content": "Done."}), "stop")).await;
    assert_eq!(request["messages"][2]["reasoning_details"], details);
}
