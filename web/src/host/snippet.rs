//! The HTML that "Embed this" gives.

/// The element with its document inline.
pub(super) fn element(script_url: &str, document: &str) -> String {
    // `<` occurs only inside JSON strings, where its escape means the same and cannot close the script.
    let document = document.replace('<', "\\u003c");
    let inline = format!("<script type=\"application/json\" data-nodefit=\"scenario\">{document}</script>");
    format!("{}\n<nodefit-planner compact>\n  {inline}\n</nodefit-planner>", script(script_url))
}

pub(super) fn element_with_file(script_url: &str, file_name: &str) -> String {
    format!("{}\n<nodefit-planner compact scenario-src=\"{file_name}\"></nodefit-planner>", script(script_url))
}

fn script(url: &str) -> String {
    format!("<script src=\"{}\" defer></script>", attribute(url))
}

/// For hosts that forbid scripts.
pub(super) fn iframe(frame_url: &str, fragment: &str) -> String {
    format!(
        "<iframe src=\"{}?compact{fragment}\" title=\"Capacity planner\" width=\"100%\" height=\"720\" \
         allow=\"clipboard-write\"></iframe>",
        attribute(frame_url)
    )
}

fn attribute(text: &str) -> String {
    text.replace('&', "&amp;").replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_close_the_inline_document() {
        let document = r#"{"name":"</script><!--"}"#;
        let html = element("nodefit.js", document);
        let inline = html.split("\"scenario\">").nth(1).and_then(|rest| rest.split("</script>").next()).unwrap();
        let parse = |json| serde_json::from_str::<serde_json::Value>(json).unwrap();
        assert_eq!(parse(inline), parse(document));
    }
}
