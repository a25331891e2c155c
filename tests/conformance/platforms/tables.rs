//! Tables of nodes and of workloads, as people save and paste them.

use nodefit_core::{CPU, GIB, Kind, MEMORY, MIB, PODS, Platform, Resources, Scenario, Snapshot, Verdict};
use nodefit_import::Importer;

use super::{envelope, import, import_error, report, sample, try_import, warns, workload_error, workloads};

const CLEAN: &str = "name,cpu,memory GiB\nweb,7.5,1024\ndb,16,62.5\n";

/// Each node's name, millicores and MiB.
fn sizes(snapshot: &Snapshot) -> Vec<(String, i64, i64)> {
    let size = |node: &std::sync::Arc<nodefit_core::Node>| {
        (node.name.to_string(), node.size.allocatable().amount(CPU), node.size.allocatable().amount(MEMORY) / MIB)
    };
    snapshot.nodes().iter().map(size).collect()
}

fn names(table: &str) -> Vec<String> {
    sizes(&import(&[table])).into_iter().map(|(name, ..)| name).collect()
}

#[test]
fn every_ordinary_way_of_saving_gives_the_same_nodes() {
    let expected = [("web".into(), 7500, 1_048_576), ("db".into(), 16_000, 64_000)];
    for table in [
        CLEAN,
        "NAME,VCPU,MEMORY (GIB)\nweb,7.5,1024\ndb,16,62.5\n",
        "NAME,VCPUS,MEMORY (GIB)\nweb,7.5,1024\ndb,16,62.5\n",
        "NAME,CPUS,MEMORY (GIB)\nweb,7.5,1024\ndb,16,62.5\n",
        "Node\tvCPUs\tRAM (GiB)\t\r\nweb\t7.5\t1,024\r\n\t\t\r\ndb\t16\t62.5\r\n",
        "sep=;\nHostname;Cores;Memory [GiB]\nweb;7,5;1.024\ndb;16;62,5\n",
        "Our cluster, March\n,,\nname,cpu,memory_gib\n\nweb,7.5,\"1,024\"\ndb,16,62.5\nTotal,23.5,1086.5\nSource: stock list\n",
        "name,cpu,memory GiB\nweb,7.5,1 024\ndb,16,62.5\n,23.5,1086.5\n",
        "Here it is:\n\n| **Name** | CPU | Memory |\n|:---|--:|--:|\n| `web` | 7500m | 1Ti |\n| db | 16 cores | 62.5 GiB |\n\nThanks!\n",
        "name | cpuMillicores | memoryMiB\n--- | --- | ---\nweb | 7500 | 1048576\ndb | 16000 | 64000\n",
        "name,cpu,memory\n,cores,GiB\nweb,7.5,1024\nname,cpu cores,memory GiB\ndb,16,62.5\n",
        "#,name,cpu,memory,\n1,web,7.5,1099511627776,\n2,db,16,67108864000,\n",
        "Name,Cpu,Memory Gi B\nweb,7.5E+00,1.024E+03\ndb,1.6E+01,62.5\n",
        "NAME   CPU     MEMORY\nweb    7500m   1073741824Ki\ndb     16      64000Mi\n",
        "\"name\", \"cpu\", \"memory (GiB)\"\n\"web\", \"7.5\", \"1024\"\n\"db\", \"16\", \"62.5\"",
    ] {
        assert_eq!(sizes(&import(&[table, table])), expected, "{table}");
    }
}

#[test]
fn a_workbook_gives_its_nodes_and_its_workloads() {
    let workbook = sample("tables/plan.xlsx");
    let expected = [("web-1".into(), 7375, 32_768), ("web-2".into(), 7375, 32_768), ("db".into(), 15_500, 64_000)];
    assert_eq!(sizes(&import(&[&workbook])), expected);
    let asked: Vec<_> = workloads(&workbook).into_iter().map(|each| (each.name.to_string(), each.replicas)).collect();
    assert_eq!(asked, [("api".into(), 6), ("worker".into(), 2)]);
    assert!(import_error(&[&workbook[..workbook.len() / 2]]).contains("not an xlsx workbook"));
}

#[test]
fn gb_and_gib_stay_apart() {
    let memory = |header: &str| import(&[format!("cpu,{header}\n4,16\n")]).nodes()[0].size.allocatable().amount(MEMORY);
    assert_eq!((memory("memory (GB)"), memory("memory (GiB)")), (16_000_000_000, 16 * GIB));
}

#[test]
fn counts_make_numbered_nodes() {
    assert_eq!(
        names("name,count,cpu,memory\nweb,2,4,8Gi\nweb-1,0,4,8Gi\nweb,1,8,8Gi\ndb,1,4,8Gi\n"),
        ["web-1", "web-2", "web-3", "db"]
    );
    assert_eq!(names("pool,nodes,cpu,memory\nbatch,2,4,8Gi\n"), ["batch-1", "batch-2"]);
    assert_eq!(names("cpu,memory\n4,8Gi\n4,8Gi\n"), ["node-4cpu-8Gi-1", "node-4cpu-8Gi-2"]);
    assert_eq!(names("name,count,cpu,memory\na,2,4,8Gi\na-2,1,4,8Gi\n").len(), 3);
}

#[test]
fn the_reservation_is_subtracted_once_whichever_columns_are_given() {
    for (header, cells) in [
        ("cpu,reserved cpu,used cpu", "8,500m,3"),
        ("cpu,reserved cpu,allocatable cpu,cpu requests", "8,0.5,7.5,3"),
        ("allocatable cpu,reserved cpu,cpu used (%)", "7.5,0.5,40"),
        ("total cpu,cpu reserved,free cpu", "8,6.25%,4.5"),
    ] {
        let cluster = import(&[format!("name,{header},memory,used memory\na,{cells},16Gi,0\n")]);
        let node = &report(&cluster, &envelope(100, 1)).nodes[0];
        let ledger =
            [&node.capacity, &node.allocatable, node.free.as_ref().unwrap()].map(|amounts| amounts.amount(CPU));
        assert_eq!(ledger, [8000, 7500, 4500], "{header}");
    }
}

#[test]
fn a_table_without_usage_is_unverified_until_the_nodes_are_said_to_be_empty() {
    for table in [CLEAN, "name,cpu,memory GiB,used cpu\nweb,7.5,1024,0\ndb,16,62.5,\n"] {
        let (cluster, ask) = (import(&[table]), envelope(4000, 1024));
        let open = report(&cluster, &ask).summary;
        assert_eq!((open.verdict, open.max_replicas), (Verdict::Unverified, None));
        assert_eq!(report(&cluster, &Scenario { empty: true, ..ask }).summary.max_replicas, Some(5));
    }
}

#[test]
fn other_columns_give_resources_labels_taints_and_state() {
    let cluster = import(&["sn,cpu_milli,memory_mib,gpu,model,max pods,zone,labels,taints,status,example.com/fpga\n\
                            a,32000,262144,8,V100,58,z1,\"disk=ssd, tier=1\",gpu=true:NoSchedule,Ready,2\n\
                            b,32000,262144,0,,,z2,,,\"Ready,SchedulingDisabled\",\n"]);
    let [a, b] = cluster.nodes() else { panic!("two nodes") };
    let expected =
        Resources::cpu_memory(32_000, 256 * GIB).with("nvidia.com/gpu", 8).with(PODS, 58).with("example.com/fpga", 2);
    assert_eq!(a.size.allocatable(), &expected);
    assert_eq!(["model", "disk", "tier"].map(|key| a.labels.get(key).unwrap().as_str()), ["V100", "ssd", "1"]);
    assert_eq!((a.zone().unwrap().as_str(), a.taints.len(), a.cordoned, b.cordoned), ("z1", 1, false, true));
    assert!(warns(&report(&cluster, &envelope(1, 1)), "unknown-columns"));
}

#[test]
fn a_table_can_name_or_imply_its_platform() {
    assert_eq!(import(&["name,cpu MHz,memory MiB\na,9600,8192\n"]).platform(), Platform::Nomad);
    assert_eq!(import(&["name,cpu,memory,platform\na,8,8Gi,CubeSandbox\n"]).platform(), Platform::CubeSandbox);
    assert_eq!(import(&[CLEAN]).platform(), Platform::Kubernetes);
}

#[test]
fn a_host_that_holds_nothing_holds_no_sandboxes() {
    let most = |used: &str| {
        let table = format!("name,cpu,memory,platform,used cpu,used memory,used pods\na,8,8Gi,CubeSandbox,{used}\n");
        report(&import(&[table]), &envelope(500, 256)).summary.max_replicas
    };
    assert_eq!(["0,0,", "1,1Gi,", "1,1Gi,5"].map(most), [Some(20), None, Some(15)]);
}

#[test]
fn what_is_ambiguous_is_named_and_can_be_mapped() {
    for (table, named, mappings) in [
        ("name,cpu,RAM\na,4,16\n", "\"16\" under \"RAM\" has no unit", &["ram=memory GiB"][..]),
        ("name,cpu,memory\na,4000,16Gi\n", "\"4000\" under \"cpu\" has no unit", &["cpu=cpu millicores"]),
        ("name,cores,CPU MHz,memory\na,4,2400,16Gi\n", "\"cores\" and \"CPU MHz\"", &["CPU MHz=ignore"]),
        (
            "name,cpu,memory,CPU overhead\na,5,16Gi,1\n",
            "\"CPU overhead\" says about cpu",
            &["cpu overhead=reserved cpu"],
        ),
        ("name,count,total cpu,memory\na,1,4,16Gi\n", "\"total cpu\" may be for one", &["total cpu=cpu"]),
        ("name,cpu,RAM GiB/MiB\na,4,16\n", "says about memory", &["RAM GiB/MiB=memory GiB"]),
        ("name,cpu,Speicher\na,4,16\n", "no column for memory; say which of \"Speicher\"", &["Speicher=memory GiB"]),
        ("Rechner;Kerne;Größe\na;4;16\n", "no column for cpu", &["Kerne=cores", "Größe=memory GiB", "Rechner=name"]),
    ] {
        let error = try_import(&[table]).map(|imported| imported.summary).unwrap_err();
        assert!(error.message.contains(named), "{error}");
        let mappings: Vec<nodefit_import::ColumnMapping> =
            mappings.iter().map(|mapping| mapping.parse().unwrap()).collect();
        let question = error.question.unwrap();
        assert!(question.headers.iter().any(|header| header.eq_ignore_ascii_case(&mappings[0].header)));
        assert!(
            question
                .meanings
                .iter()
                .all(|meaning| format!("a={meaning}").parse::<nodefit_import::ColumnMapping>().is_ok())
        );
        let mut importer = Importer::for_snapshot().with_columns(mappings);
        importer.read("table", table.as_bytes()).unwrap();
        assert_eq!(sizes(&importer.finish().unwrap().snapshot), [("a".into(), 4000, 16_384)], "{table}");
    }
}

#[test]
fn what_cannot_be_read_is_named_with_its_line() {
    for (rows, cause) in [
        ("a;4;1.024", "line 2: \"1.024\" under \"memory GiB\" can be read two ways"),
        ("a;4;8\n\n\nb;-4;8", "line 5: \"cpu\" must be an amount of cpu, not \"-4\""),
        ("a;4;#REF!", "line 2: \"memory GiB\" must be an amount of memory"),
        ("a;4;512m", "line 2: \"memory GiB\" must be an amount of memory"),
        ("a;4;1,37E+11", "line 2: \"memory GiB\" must be an amount of memory"),
        ("a;4;99999999999999999999", "line 2: \"memory GiB\" must be an amount of memory"),
        ("a;;8", "line 2: \"cpu\" must be an amount of cpu, not an empty cell"),
        ("a;4;8\nb;4", "line 3: this row has fewer cells"),
        ("a;4;8;5", "line 2: this row has more cells"),
        ("a;4;8\na;8;8", "line 3: the node \"a\" is also on line 2"),
        ("", "line 1: this table has no rows"),
    ] {
        let error = import_error(&[format!("name;cpu;memory GiB\n{rows}\n")]);
        assert!(error.contains(cause), "{error}");
    }
    assert!(import_error(&["a,4,16\nb,8,32\n"]).contains("no header"));
    assert!(import_error(&["name,count,cpu,memory\na,4000000000,4,8Gi\n"]).contains("limit on nodes"));
}

#[test]
fn a_table_of_workloads_gives_their_requests_and_rules() {
    let table = "Service,Pods,CPU request,CPU limit,Memory,Total memory,GPUs,Pool,One per node,Kind,Max replicas\n\
                 Webservice,9,4,8,5 GB,45 GB,,web,yes,,12\n\
                 Logs,,100m,,128Mi,,0,,,DaemonSet,\n\
                 Total,9,,,,45 GB,,,,,\n";
    let [web, logs] = &workloads(table)[..] else { panic!("two workloads") };
    assert_eq!(
        (web.replicas, web.autoscaler_max, &web.requests),
        (9, Some(12), &Resources::cpu_memory(4000, 5_000_000_000))
    );
    assert_eq!(
        (web.template.node_selector.get("pool").unwrap().as_str(), web.template.pod_anti_affinity.len()),
        ("web", 1)
    );
    assert_eq!((logs.kind, &logs.requests), (Kind::DaemonSet, &Resources::cpu_memory(100, 128 * MIB)));
    assert!(workload_error("name,replicas,cpu,memory\napi,,1,1Gi\n").contains("\"replicas\" must be a count"));
    assert!(workload_error("name,replicas,cpu,memory\napi,2,500,1Gi\n").contains("has no unit"));
    assert!(import_error(&[table]).contains("1 table of workloads"));
}
