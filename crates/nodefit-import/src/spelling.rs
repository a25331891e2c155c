//! Tells a misspelt key from one that merely is not read.

/// The key that `written` most likely stands for: the same but for its case, a slip, or an ending as in `replicaCount`.
/// The caller has found that `written` is no known key.
pub(crate) fn meant<'a>(written: &str, keys: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |key: &str| key.replace(['_', '-'], "").to_ascii_lowercase();
    // No key is this long, and comparing takes time by the square of the length.
    if written.len() > 64 {
        return None;
    }
    let written = plain(written);
    keys.into_iter().find(|key| {
        let key = plain(key);
        let most_slips = match key.len() {
            0..5 => 0,
            5..12 => 1,
            _ => 2,
        };
        let stem = key.trim_end_matches('s');
        strsim::osa_distance(&written, &key) <= most_slips
            || written.strip_suffix("count").is_some_and(|start| start.trim_end_matches('s') == stem)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn slips_are_told_from_other_keys() {
        let meant = |written| super::meant(written, ["replicas", "nodeSelector", "cpu"]);
        for written in ["replica", "Replicas", "replicaCount", "replcias", "replicas_count"] {
            assert_eq!(meant(written), Some("replicas"), "{written}");
        }
        assert_eq!(meant("node_selectors"), Some("nodeSelector"));
        assert_eq!([meant("gpu"), meant("selector"), meant("minReplicas")], [None; 3]);
    }
}
