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

#[track_caller]
fn check_written(reply: &str, retrying: Option<&'static str>, shown: &str, calls: Value) {
    for size in 1..=reply.len() {
        let mut splitter = CallSplitter::new(vec!["write"], retrying);
        let mut parts: Vec<_> = pieces(reply, size).iter().flat_map(|piece| splitter.push(piece)).collect();
        parts.extend(splitter.finish(true));
        let (mut text, mut found) = (String::new(), Vec::new());
        for part in parts {
            match part {
                Written::Text(more) => text += &more,
                Written::Call { name, arguments } => found.push(json!([name, arguments])),
            }
        }
        assert_eq!((text.trim(), json!(found)), (shown, calls.clone()), "{reply:?} in pieces of {size}");
    }
}

#[test]
fn a_call_in_a_models_own_syntax_is_taken_out() {
    for call in [
        "<tool_call>\n<function=write>\n<parameter=content>\nBuy <b>.\n</parameter>\n</function>\n</tool_call>",
        "<function=write>\n<parameter=content>\nBuy <b>.\n</parameter>\n</function>\n</tool_call>",
        "<tool_call>\n{\"name\": \"write\", \"arguments\": {\"content\": \"Buy <b>.\"}}\n</tool_call>",
        "<tool_call>write\n<arg_key>content</arg_key>\n<arg_value>Buy <b>.</arg_value>\n</tool_call>",
        "<function=write>{\"content\": \"Buy <b>.\"}</function>",
    ] {
        check_written(&format!("So `a` < b. {call}"), None, "So `a` < b.", json!([["write", {"content": "Buy <b>."}]]));
        for quoted in [format!("```xml\n{call}\n```"), format!("Use `{}` so.", call.replace('\n', ""))] {
            check_written(&quoted, None, &quoted, json!([]));
        }
    }
    check_written(
        "<tool_call>{\"name\": \"write\", \"arguments\": {\"content\": \"Ha",
        None,
        "",
        json!([["write", null]]),
    );
    check_written("The <tool_call> tag opens one.", None, "The <tool_call> tag opens one.", json!([]));
}

#[test]
fn bare_json_is_a_call_only_when_it_names_a_tool_or_follows_a_failure() {
    check_written(r#" {"name": "write", "parameters": {"a": "}"}} Ok"#, None, "Ok", json!([["write", {"a": "}"}]]));
    check_written(r#"{"a": 1}"#, Some("write"), "", json!([["write", {"a": 1}]]));
    check_written(r#"{"success": false, "summary": "No"}"#, Some("write"), "", json!([]));
    for answer in [r#"{"name": "Ada", "born": 1815}"#, "{a, b} is a set", "{ open"] {
        check_written(answer, None, answer, json!([]));
    }
}

#[test]
fn a_formula_keeps_its_backslashes() {
    let tex = r"$\alpha \times \frac12$";
    check(&format!("```write\n{{\"content\": \"{tex}\\tauto\"}}\n```"), false, "", &[content(&format!("{tex}\tauto"))]);
}

#[test]
fn code_keeps_its_line_ends_and_tabs() {
    let code = "x = 1\neq1 = Eq(x, 2)\n\text := f(p)";
    check(&format!("```write\n{}\n```", json!({"content": code})), false, "", &[content(code)]);
}
