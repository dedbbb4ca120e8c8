//! Real providers' recorded responses, served whole and in random pieces.

use serde_json::json;

use super::*;
use crate::domain::model::Provider;

async fn hear(provider: Provider, pieces: Vec<Vec<u8>>) -> Value {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let base_url = format!("http://{}", listener.local_addr().unwrap());
    let answer = async move || {
        // So that the client reads them one by one.
        let apart = async |piece| {
            tokio::task::yield_now().await;
            piece
        };
        let pieces = futures::stream::iter(pieces).then(apart).map(Ok::<_, std::convert::Infallible>);
        ([("content-type", "text/event-stream")], axum::body::Body::from_stream(pieces))
    };
    let server = tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());

    let spec = ModelSpec { provider, base_url, model: "recorded".into(), ..ModelSpec::default() };
    let model = Model::new(spec, "secret".into(), false, Transport::new(60).unwrap());
    let mut conversation = Conversation::default();
    conversation.add_user("Go".into(), &[]);
    let (mut text, mut reasoning) = (String::new(), String::new());
    let outcome = async {
        let mut call = model.call(&conversation, Shape::Free)?;
        while let Some(piece) = call.next().await? {
            match piece {
                Piece::Text(more) => text += &more,
                Piece::Reasoning(more) => reasoning += &more,
                _ => {}
            }
        }
        call.finish().await
    }
    .await;
    server.abort();
    let calls = outcome.iter().flat_map(Answer::tool_requests).map(|call| json!([call.name, call.arguments]));
    json!({
        "text": text, "reasoning": reasoning, "calls": calls.collect::<Vec<_>>(),
        "cut": outcome.as_ref().is_ok_and(Answer::hit_length_limit), "error": outcome.err().map(|failure| failure.message),
    })
}

#[tokio::test]
async fn recordings_give_their_text_reasoning_calls_and_errors() {
    let Some(corpus) = std::env::var_os("TANDEM_CORPUS") else {
        return eprintln!("skipped: TANDEM_CORPUS is not set");
    };
    let folder = std::path::Path::new(&corpus).join("streams");
    let index: Vec<Value> = serde_json::from_slice(&std::fs::read(folder.join("index.json")).unwrap()).unwrap();
    assert!(!index.is_empty());
    let mut rng = fastrand::Rng::with_seed(5);
    for recording in index {
        let file = recording["file"].as_str().unwrap();
        let bytes = std::fs::read(folder.join(file)).unwrap();
        let provider = serde_json::from_value(recording["protocol"].clone()).unwrap_or(Provider::Openai);
        let whole = hear(provider, vec![bytes.clone()]).await;

        let calls = recording["tool_calls"].as_array().unwrap().iter();
        let calls: Value = calls.map(|call| json!([call["name"], call["arguments"]])).collect();
        assert_eq!(
            [&whole["text"], &whole["reasoning"], &whole["calls"]],
            [&recording["text"], &recording["reasoning"], &calls],
            "{file}"
        );
        match recording["error"]["message"].as_str() {
            Some(said) => {
                assert!(whole["error"].as_str().unwrap().contains(&said[..said.len().min(100)]), "{file}: {whole}")
            }
            None => assert_eq!(
                [&whole["error"], &whole["cut"]],
                [&Value::Null, &json!(recording["finish_reason"] == "length")],
                "{file}"
            ),
        }
        // An event at a time, as they really come, which is what takes the shortcut.
        let events = String::from_utf8(bytes.clone()).unwrap().split_inclusive("\n\n").map(Vec::from).collect();
        assert_eq!(hear(provider, events).await, whole, "{file}");
        for longest in [7, 300] {
            let (mut rest, mut pieces) = (&bytes[..], Vec::new());
            while !rest.is_empty() {
                pieces.push(rest.split_off(..rng.usize(1..=longest).min(rest.len())).unwrap().to_vec());
            }
            assert_eq!(hear(provider, pieces).await, whole, "{file}");
        }
    }
}
