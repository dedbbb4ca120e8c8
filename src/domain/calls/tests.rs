//! Replies as rows of input and what is read from them, at every size of piece.

use serde_json::{Value, json};

use super::*;

fn pieces(whole: &str, size: usize) -> Vec<String> {
    whole.chars().collect::<Vec<_>>().chunks(size).map(String::from_iter).collect()
}

#[track_caller]
fn check(reply: &str, cut: bool, shown: &str, arguments: &[Option<Value>]) {
    for size in 1..=reply.len() {
        let mut splitter = FenceSplitter::new(vec!["write"], None);
        let mut heard: Vec<_> = pieces(reply, size).iter().flat_map(|piece| splitter.push(piece)).collect();
        heard.extend(splitter.finish());
        let text = |heard| if let Heard::Text(text) = heard { text } else { String::new() };
        assert_eq!(heard.into_iter().map(text).collect::<String>(), shown, "in pieces of {size}");
        let read: Vec<_> = splitter.calls.iter().map(|call| read_arguments(call, Some("content"), cut)).collect();
        assert_eq!(read, arguments, "in pieces of {size}");
    }
}

fn content(text: &str) -> Option<Value> {
    Some(json!({"content": text}))
}

#[test]
fn calls_are_taken_out_of_the_text() {
    check("Sure é.\n```write\n{\"content\": \"a\"}\n```\nDone.", false, "Sure é.\n\nDone.", &[content("a")]);
    check("So: ``` write {\"content\": \"a\"}```Ok", false, "So: Ok", &[content("a")]);
    check("```write\n{}\n```\n```WRITE\nb\n```", false, "\n", &[Some(json!({})), content("b\n")]);
}

#[test]
fn other_fences_stay_even_when_they_quote_a_call() {
    for reply in ["Use `write` or ``x``.", "```writer\nx\n```", "````md\n```write\n{}\n```\n````", "```"] {
        check(reply, false, reply, &[]);
    }
    let nested = "```md\n```sh\nls\n```\n```\n";
    check(&format!("{nested}```write\nx\n```"), false, nested, &[content("x\n")]);
}

#[test]
fn a_body_may_hold_fences() {
    let text = "# T\n```sh\nls\n```\nEnd\n";
    check(&format!("```write\n{text}```"), false, "", &[content(text)]);
    check(&format!("```write\n{{\"content\": \"{text}\"}}\n```"), false, "", &[content(text)]);
}

#[test]
fn slips_of_form_are_mended() {
    for body in [
        r"{content: 'C:\\dir',}",
        r#"{"content": "C:\dir" // a note
        }"#,
        r#"{"content": "C:\\dir""#,
        r#"{"name": "write", "arguments": {"content": "C:\\dir"}}"#,
    ] {
        check(&format!("```write\n{body}\n```"), false, "", &[content(r"C:\dir")]);
    }
    check("```write\n{\"content\": \"a\"}", true, "", &[content("a")]);
}

#[test]
fn a_call_that_was_cut_off_has_no_arguments() {
    for body in ["{\"content\": \"Half", "{\"content\": \"Half\"", "# Half", ""] {
        check(&format!("```write\n{body}"), true, "", &[None]);
    }
    check("```write\n{\"content\": \"Half\n```", false, "", &[None]);
    check(&format!("```write\n{{\"a\":{}\n```", "[".repeat(200)), false, "", &[None]);
}

#[test]
fn bare_json_is_a_call_only_where_one_is_expected() {
    let hear = |reply| FenceSplitter::new(vec!["write"], Some("write")).push(reply);
    assert_eq!(hear(" {}"), [Heard::Opened("write"), Heard::Body("{}".into())]);
    assert_eq!(hear("No {}"), [Heard::Text("No {}".into())]);
}

#[test]
fn a_draft_is_the_content_so_far() {
    for (arguments, draft) in [
        (r#"{"title": "\"content\": \"x", "content" : "a\n\"é\u00e9\ud83d\ude00\\", "z": "no"}"#, "a\n\"éé😀\\"),
        (r#"{"content": "cut \u00"#, "cut "),
        ("\n# Plain {\"", "# Plain {\""),
        (r#"{"edits": []}"#, ""),
    ] {
        for size in 1..=arguments.len() {
            let mut reader = DraftReader::default();
            assert_eq!(pieces(arguments, size).iter().map(|piece| reader.push(piece)).collect::<String>(), draft);
        }
    }
}

#[test]
fn the_prompts_tags_stay_out_of_a_document() {
    check("```write\na\n\n</document>\n```", false, "", &[content("a\n")]);
    check("```write\nSee <document>a</document>\n```", false, "", &[content("See <document>a</document>\n")]);
}
