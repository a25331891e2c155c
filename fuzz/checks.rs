//! What each fuzz target does with its input. The conformance tests replay `regressions/` through the same code.

use std::io::{Cursor, Write};

use nodefit_calculator::Calculator;
use nodefit_core::{
    CPU, Document, GIB, GPU, Labels, MEMORY, Planner, Platform, Ratio, Resources, Scenario, Snapshot, Verdict,
    Workload, format_quantity, parse_quantity, parse_typed,
};
use nodefit_import::{ImportError, Imported, Importer, convert_hcl, read_snapshot, read_workloads};

/// Evaluating larger questions would spend the fuzzer's time outside the parsers.
const MOST_EVALUATED: usize = 200;

const SMALL_CLUSTER: &str = "kind: Node\nmetadata: {name: a}\nstatus: {allocatable: {cpu: 4, memory: 8Gi, pods: 9}}\n\
                             ---\n{kind: PodList, items: []}";

/// Panics if the target's parser does, or if it breaks a promise.
#[allow(unreachable_pub, reason = "the tests include this file as a module")]
pub fn check(target: &str, bytes: &[u8]) {
    match target {
        "calculator" => {
            drop(Calculator::read("input", bytes).map(|calculator| calculator.evaluate(&Labels::default())))
        }
        "constraint" => constraint(&String::from_utf8_lossy(bytes)),
        "hcl" => drop(convert_hcl(bytes).map(|json| read_workloads("input", &json))),
        "json" => json(bytes),
        "quantity" => quantity(&String::from_utf8_lossy(bytes)),
        "scenario" => scenario(bytes),
        "snapshot" => snapshot(bytes),
        "workloads" => workloads(bytes),
        "xlsx" => xlsx(bytes),
        _ => panic!("there is no target called {target}"),
    }
}

fn snapshot(bytes: &[u8]) {
    let Ok(Imported { snapshot, .. }) = whole_and_in_chunks(Importer::for_snapshot, bytes) else { return };
    let has_gaps = !snapshot.facts().gaps.is_empty();
    let verdict = evaluate(snapshot, &Scenario::of(Workload::envelope(Resources::cpu_memory(100, GIB), 2)));
    assert!(!has_gaps || verdict != Some(Verdict::Fits), "damaged input was said to fit");
}

fn workloads(bytes: &[u8]) {
    let Ok(Imported { workloads, .. }) = whole_and_in_chunks(Importer::for_workloads, bytes) else { return };
    evaluate(small_cluster(), &Scenario { workloads, ..Scenario::default() });
}

/// A changed archive fails its checksum and gets no further, so any other input is taken for a sheet's XML.
fn xlsx(bytes: &[u8]) {
    let archive = if bytes.starts_with(b"PK") { bytes.to_vec() } else { workbook(&[("Sheet", bytes)]) };
    drop((read_snapshot("input", &archive), read_workloads("input", &archive)));
}

/// Sheets by their name and XML. Cell style 1 is a percentage, and 2 a date.
#[allow(unreachable_pub, reason = "the tests include this file as a module")]
pub fn workbook(sheets: &[(&str, &[u8])]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let (mut listed, mut relations, mut files) = (String::new(), String::new(), Vec::new());
    for (id, (name, xml)) in (1..).zip(sheets) {
        listed += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        relations +=
            &format!(r#"<Relationship Id="r{id}" Type="{RELATIONS}/worksheet" Target="worksheets/{id}.xml"/>"#);
        files.push((format!("xl/worksheets/{id}.xml"), xml.to_vec()));
    }
    let root = format!(r#"<Relationship Id="r1" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>"#);
    let styles = r#"<cellXfs><xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="14"/></cellXfs>"#;
    for (path, xml) in [
        ("_rels/.rels", format!("<Relationships>{root}</Relationships>")),
        ("xl/workbook.xml", format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>"#)),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{relations}</Relationships>")),
        ("xl/styles.xml", format!("<styleSheet>{styles}</styleSheet>")),
    ] {
        files.push((path.into(), xml.into_bytes()));
    }
    archive(&files)
}

/// A zip archive of files by their path.
#[allow(unreachable_pub, reason = "the tests include this file as a module")]
pub fn archive(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (path, bytes) in files {
        writer.start_file(path, stored).expect("each path is new");
        writer.write_all(bytes).expect("it is in memory");
    }
    writer.finish().expect("it is in memory").into_inner()
}

/// A link, once inflated, or a saved file.
fn scenario(bytes: &[u8]) {
    let Ok(document) = serde_json::from_slice::<Document>(bytes) else { return };
    let cluster = document.cluster.and_then(|part| Snapshot::from_part(part).ok());
    evaluate(cluster.unwrap_or_else(small_cluster), &document.scenario);
}

/// Whatever serde_json accepts is neither broken nor cut short, where it is parsed and where it is skipped.
fn json(bytes: &[u8]) {
    if serde_json::from_slice::<serde_json::Value>(bytes).is_err() {
        return;
    }
    let list = [br#"[{"kind": "Other", "kept": "#, bytes, br#", "spec": {"skipped": "#, bytes, b"}}]"].concat();
    let message = read_snapshot("input", &list).map(|read| read.summary).expect_err("it has no node").message;
    assert!(!message.contains("JSON"), "{message}");
}

/// One line is a node's attribute, and the rest a pattern or a range of versions that a job holds it to.
fn constraint(text: &str) {
    let (attribute, wanted) = text.split_once('\n').unwrap_or(("1.2.3", text));
    let node = serde_json::json!({
        "ID": "a", "Name": "a", "Status": "ready", "SchedulingEligibility": "eligible", "Datacenter": "dc1",
        "Attributes": {"x": attribute},
        "NodeResources": {"Cpu": {"CpuShares": 4000}, "Memory": {"MemoryMB": 8192}, "Disk": {"DiskMB": 9000}},
    });
    let snapshot = read_snapshot("node", node.to_string().as_bytes()).expect("it is a valid node").snapshot;
    for operand in ["regexp", "version", "semver", "set_contains", "<"] {
        let job = serde_json::json!({"Job": {
            "ID": "j", "Constraints": [{"LTarget": "${attr.x}", "Operand": operand, "RTarget": wanted}],
            "TaskGroups": [{"Name": "g", "Tasks": [{"Name": "t", "Resources": {"CPU": 100, "MemoryMB": 64}}]}],
        }});
        let Ok(Imported { workloads, .. }) = read_workloads("job", job.to_string().as_bytes()) else { continue };
        evaluate(snapshot.clone(), &Scenario { workloads, ..Scenario::default() });
    }
}

fn quantity(text: &str) {
    for resource in [CPU, MEMORY, GPU] {
        let amounts = [parse_quantity(resource, text), parse_typed(resource, text, Platform::Nomad)];
        for amount in amounts.into_iter().flatten() {
            assert!(amount >= 0);
            assert_eq!(parse_quantity(resource, &format_quantity(resource, amount)), Ok(amount));
        }
    }
    if let Ok(ratio) = text.parse::<Ratio>() {
        assert_eq!(ratio.to_string().parse(), Ok(ratio));
        assert!(ratio.times(i64::MAX) >= 0);
    }
}

fn whole_and_in_chunks(new: fn() -> Importer, bytes: &[u8]) -> Result<Imported, ImportError> {
    let read = |size: usize| {
        let mut importer = new();
        importer.begin("input")?;
        bytes.chunks(size).try_for_each(|chunk| importer.feed(chunk))?;
        importer.finish()
    };
    let whole = read(usize::MAX);
    assert!(whole == read(1 + bytes.len() % 97), "the result depends on where chunks split");
    whole
}

fn small_cluster() -> Snapshot {
    read_snapshot("cluster", SMALL_CLUSTER.as_bytes()).expect("it is a valid cluster").snapshot
}

fn evaluate(snapshot: Snapshot, scenario: &Scenario) -> Option<Verdict> {
    let is_small = snapshot.nodes().len() + scenario.workloads.len() <= MOST_EVALUATED;
    is_small.then(|| Planner::new(snapshot.into()).verdict(scenario).ok())?
}
