//! Which of a table's rows count, what vendors write in cells, and which of a workbook's sheets are read.

use nodefit_core::{CPU, DISK, GIB, Kind, MEMORY, MIB, Scenario, Verdict};
use nodefit_import::{Choices, Importer, read_workloads};

use super::{envelope, import, import_error, report, try_import, workload_error, workloads};
use crate::fuzzed::checks::{archive, workbook};

fn node_names(input: impl AsRef<[u8]>) -> String {
    import(&[input]).nodes().iter().map(|node| node.name.as_str()).collect::<Vec<_>>().join(" ")
}

/// Each workload's replicas, millicores and MiB.
fn asked(table: impl AsRef<[u8]>) -> Vec<(u32, i64, i64)> {
    let each = workloads(table).into_iter();
    each.map(|it| (it.replicas, it.requests.amount(CPU), it.requests.amount(MEMORY) / MIB)).collect()
}

#[test]
fn totals_and_what_stands_below_them_are_not_nodes() {
    for (rows, nodes) in [
        ("a,4,8|b,4,8|Subtotal,8,16|c,2,4|d,2,4|Subtotal,4,8|Grand total,12,24|Required,9,9", "a b c d"),
        ("a,4,8|b,4,8|Total,8,16|c,2,4|d,2,4|Total,4,8", "a b c d"),
        ("a,4,8|b,4,8|Total,8,16|Peak,6,9|Spare,1,1|Total needed,20,20", "a b"),
        ("Total,8,16|a,4,8|b,4,8", "a b"),
        ("web-1,4,8|web-2,4,8|web,8,16|db-1,8,16|db total,8,16", "web-1 web-2 db-1"),
        ("a,4,8|b,4,8|Insgesamt,8,16", "a b"),
        ("Node 1,4,8|Node 2,4,8|Production,8,16", "Node 1 Node 2"),
        ("a,600,8|b,600,8|Cluster,1200,16", "a b"),
        ("a,4,8|b,4,8|c,8,16|total-1,4,8", "a b c total-1"),
        ("n1,4,8|n2,4,8|n3,8,16|n4,16,32", "n1 n2 n3 n4"),
    ] {
        assert_eq!(node_names(format!("name,cpu,memory GiB\n{}\n", rows.replace('|', "\n"))), nodes, "{rows}");
    }
}

#[test]
fn a_row_that_multiplies_the_only_pool_is_a_total_and_one_that_repeats_it_is_not() {
    let nodes = |last: &str| import(&[format!("pool,count,cpu,memory GiB\nweb,3,8,32\n{last}\n")]).nodes().len();
    assert_eq!([nodes("Cluster,3,24,96"), nodes("Batch pool,3,8,32")], [3, 6]);
}

#[test]
fn a_workload_is_left_out_only_if_it_is_a_total() {
    let count = |rows: &str| asked(format!("service,replicas,cpu,memory GiB\n{}\n", rows.replace('|', "\n"))).len();
    assert_eq!(count("a,1,1,2|b,1,1,2|Total Rewards,60,2,4"), 3);
    assert_eq!(count("a,1,1,2|Average Price API,1,1,2"), 2);
    assert_eq!(count("a,1,1,2|b,2,1,2|Frontend total,3,3,6|c,1,1,1"), 3);
    assert_eq!(count("a,1,1,2|Total,1,1,2|late,1,1,1|Headroom,1,5,5"), 2);
}

#[test]
fn vendors_cells_give_the_amount_that_is_harder_to_fit() {
    for (cells, expected) in [
        ("a|2-5|500m / 1|1 / 2Gi", (5, 500, 1024)),
        ("a|2 to 4|100-250m|1–2 GiB", (4, 250, 2048)),
        ("a|1 (Singleton)|~2 cores|4 GiB RAM", (1, 2000, 4096)),
        ("a|3+|≥ 1 vCPU|512Mi/pod", (3, 1000, 512)),
        ("broker (x6)|6|1 / -|2Gi each", (6, 1000, 2048)),
        ("a|2|500m (limit 1)|1Gi (2Gi limit)", (2, 500, 1024)),
        ("3 x broker||1|2Gi", (3, 1000, 2048)),
        ("builder (x86)|2 replicas|1|2Gi", (2, 1000, 2048)),
    ] {
        assert_eq!(asked(format!("Component|Replicas|CPU|Memory\n{cells}\n")), [expected], "{cells}");
    }
    for (cells, cause) in [
        ("a|3 per zone|1|1Gi", "must be a whole number"),
        ("a|2k|1|1Gi", "must be a whole number"),
        ("a|1|2 / 500m|1Gi", "a request and then its limit"),
        ("a|4|1|8Gi total", "an amount of memory"),
        ("a|1|1|2Gi per core", "an amount of memory"),
        ("a|1|2 x 4|1Gi", "an amount of cpu"),
        ("a (x6)|1|1|1Gi", "says 6, but \"Replicas\" says 1"),
    ] {
        assert!(workload_error(&format!("Component|Replicas|CPU|Memory\n{cells}\n")).contains(cause), "{cells}");
    }
    let read = workloads("name,replicas,cpu,memory,storage\na,1 per node,1,1Gi,40Gi EBS\nb,1,1,1Gi,40Gi local SSD\n");
    let found: Vec<_> = read.iter().map(|it| (it.kind == Kind::DaemonSet, it.requests.amount(DISK))).collect();
    assert_eq!(found, [(true, 0), (false, 40 * GIB)]);
    let nodes = import(&["pool,count,cpu,memory\nweb,2-10,4-8,16Gi\n"]);
    assert_eq!((nodes.nodes().len(), nodes.nodes()[0].size.allocatable().amount(CPU)), (2, 4000));
    assert_eq!(node_names("name,cpu,memory\nIBM x3650,4,8Gi\nweb (x2),4,8Gi\n"), "IBM x3650 web-1 web-2");
}

#[test]
fn a_column_that_may_be_the_count_is_taken_or_asked_about() {
    let table = |headers: &str, cells: &str| format!("Service,{headers},CPU,Memory\na,{cells},1,1Gi\n");
    assert_eq!(asked(table("Desired", "7"))[0].0, 7);
    assert_eq!(asked(table("Base Replicas,Port", "7,8080"))[0].0, 7);
    assert_eq!(asked(table("Port", "8080"))[0].0, 1);
    assert!(workload_error(&table("Anzahl", "7")).contains("say whether \"Anzahl\" is one"));
    assert!(
        workload_error(&table("Dev replicas,Prod replicas", "1,7")).contains("\"Dev replicas\" or \"Prod replicas\"")
    );
}

#[test]
fn a_status_keeps_pods_off_unless_it_is_known_to_be_good() {
    let most = |status: &str| {
        let cluster = import(&[format!("name,cpu,memory,status\na,1,8Gi,Ready\nb,2,8Gi,{status}\n")]);
        report(&cluster, &Scenario { empty: true, ..envelope(1000, 1) }).summary.max_replicas.unwrap()
    };
    assert_eq!(["Ready", "Up", "In service", "poweredOn", ""].map(most), [3; 5]);
    assert_eq!(["Down", "NotReady", "Disconnected", "Draining", "Planned", "not running", "?"].map(most), [1; 7]);
    let cluster = import(&["name,cpu,memory,status,ready\na,1,8Gi,Up,False\n"]);
    assert!(cluster.nodes()[0].not_ready);
}

#[test]
fn shares_of_at_most_one_are_asked_about_and_the_reading_outlives_the_error() {
    let table = "name,cpu,memory GiB,used cpu %,used memory %\na,10,8,0.9,50\n";
    let read = |meaning: Option<&str>| {
        let mut choices = Choices::default();
        choices.columns.extend(meaning.map(|meaning| format!("column 4={meaning}").parse().unwrap()));
        let mut importer = Importer::for_snapshot().with_choices(choices);
        let outcome = importer.read("table", table.as_bytes());
        assert_eq!(importer.tables()[0].columns[3].meaning.as_deref(), Some("used cpu"));
        outcome.map(|()| importer.finish().unwrap().snapshot.nodes()[0].reported_held.amount(CPU))
    };
    assert!(read(None).unwrap_err().message.contains("may be a fraction of 1"));
    assert_eq!([read(Some("used cpu fraction")), read(Some("used cpu %"))], [Ok(9000), Ok(90)]);
}

/// Each sheet's rows are lines, and its cells are separated by commas.
fn book(sheets: &[(&str, &str)]) -> Vec<u8> {
    let cell = |text: &str| format!("<c t=\"str\"><v>{text}</v></c>");
    let row = |line: &str| format!("<row>{}</row>", line.split(',').map(cell).collect::<String>());
    let xml = |rows: &str| {
        format!("<worksheet><sheetData>{}</sheetData></worksheet>", rows.lines().map(row).collect::<String>())
    };
    let sheets: Vec<_> = sheets.iter().map(|(name, rows)| (*name, xml(rows))).collect();
    workbook(&sheets.iter().map(|(name, xml)| (*name, xml.as_bytes())).collect::<Vec<_>>())
}

#[test]
fn only_the_sheets_that_list_nodes_are_read_as_nodes() {
    let (a, b) = ("Name,CPU,Memory GiB\na,4,8", "Name,CPU,Memory GiB\nb,4,8");
    let prices = "Instance type,vCPU,Memory GiB,USD per hour\nlarge,64,256,3";
    assert_eq!(node_names(book(&[("Sheet1", a), ("Sheet2", prices), ("Notes", "Ask Ops")])), "a");
    for other in ["Old nodes", "VMs", "Price list", "Services"] {
        assert_eq!(node_names(book(&[(other, b), ("Hosts", a)])), "a", "{other}");
    }
    assert!(
        import_error(&[book(&[("VMs", a)])]).contains("\"VMs\" was left out, as it seems to list virtual machines")
    );
    assert_eq!(asked(book(&[("Nodes", a), ("Workloads", "Name,CPU,Memory GiB\napi,1,2")])), [(1, 1000, 2048)]);

    let verdict = |first, second| {
        let cluster = import(&[book(&[(first, a), (second, b)])]);
        report(&cluster, &Scenario { empty: true, ..envelope(1000, 1) }).summary.verdict
    };
    assert_eq!([verdict("Web nodes", "GPU nodes"), verdict("Prod", "Staging")], [Verdict::Fits, Verdict::Unverified]);
    assert_eq!(verdict("Nodes", "Pods by node"), Verdict::Unverified);
}

#[test]
fn a_zip_of_files_is_read_as_they_are_and_an_error_names_the_one_at_fault() {
    let zip = |files: &[(&str, &str)]| {
        archive(&files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec())).collect::<Vec<_>>())
    };
    let node = |name: &str| {
        format!("kind: Node\nmetadata: {{name: {name}}}\nstatus: {{allocatable: {{cpu: 4, memory: 8Gi}}}}")
    };
    let gathered = zip(&[
        ("gather/cluster-scoped-resources/core/nodes/a.yaml", &node("a")),
        ("gather/cluster-scoped-resources/core/nodes/b.yaml", &node("b")),
        ("gather/namespaces/openshift-dns/core/pods.yaml", "kind: PodList\nitems: []"),
        ("gather/namespaces/openshift-dns/pods/p/c/c/logs/current.log", "kind: ["),
    ]);
    assert_eq!(node_names(&gathered), "a b");
    // must-gather leaves the users' namespaces out.
    assert_eq!(
        report(&try_import(&[gathered]).unwrap().snapshot, &envelope(1, 1)).summary.verdict,
        Verdict::Unverified
    );
    let error = read_workloads("all.zip", &zip(&[("web/app.csv", "name,cpu,memory\na,lots,1Gi\n")])).unwrap_err();
    assert_eq!((error.place.file.as_str(), error.place.line), ("all.zip/web/app.csv", Some(2)));
}
