//! Mistakes, help and pipes.

use crate::support::Desk;

#[test]
fn bad_usage_exits_1_and_says_what_to_do() {
    let desk = Desk::new();
    for (arguments, words) in [
        ("", "Usage:"),
        ("chek", "check"),
        ("check cluster.json", "add a workload"),
        ("check cluster.json --cpu 500M", "did you mean 500m?"),
        ("check cluster.json --cpu 1 --reserved cpu=2Gi", "did you mean 2 cores?"),
        ("check --cpu 1", "kubectl get nodes,pods"),
        ("check cluster.json --replicas 2", "add --cpu and --memory"),
        ("check cluster.json --cpu 1 --nope", "--nope"),
        ("check cluster.json --cpu 1 --output xml", "possible values"),
        ("check cluster.json --cpu lots", "is not a quantity"),
        ("check cluster.json --cpu 2Gi", "has a unit"),
        ("check cluster.json --memory -1Gi", "is negative"),
        ("check cluster.json --memory 99999999Ei", "too large"),
        ("check cluster.json --resource gpu", "NAME=QUANTITY"),
        ("check cluster.json --cpu 1 --replicas -1", "--replicas"),
        ("check cluster.json --cpu 1 --replicas 4000000000", "which is the limit"),
        ("check cluster.json --cpu 1 --replicas 4 --max-tasks 2", "--max-tasks 2 is less"),
        ("check cluster.json --cpu 1 --cpu-ratio 0", "is not a ratio"),
        ("check cluster.json --cpu 1 --cpu-ratio NaN", "is not a ratio"),
        ("check cluster.json --cpu 1 --selector a!=b", "only KEY=VALUE"),
        ("check cluster.json --cpu 1 --tolerate a:Never", "NoSchedule"),
        ("check cluster.json --cpu 1 --pool licences=1", "has no total"),
        ("check cluster.json --add-nodes 2", "N:NODE"),
        ("check cluster.json --add-nodes 2:CPU=4", "both cpu and memory"),
        ("check cluster.json --resource pods=2", "use --replicas"),
        ("check cluster.json --scale-workload kube-system/logs:9", "no count to scale"),
        ("check cluster.json --drain worker-9", "no node named \"worker-9\""),
        ("check cluster.json --ledger worker-9", "no node named \"worker-9\""),
        ("check cluster.json --resize web", "NAMESPACE/NAME"),
        ("check - --cpu 1", "standard input"),
        ("doctor", "there is no cluster"),
    ] {
        desk.assert_fails(arguments, words);
    }
}

#[test]
fn bad_input_exits_1_and_names_the_place() {
    let desk = Desk::new();
    desk.write("broken.yaml", desk.read("deployment.yaml").replace("4Gi", "4 gigs"));
    desk.write("empty.json", "");
    desk.assert_fails("check cluster.json --workload broken.yaml", "broken.yaml, line 18");
    desk.assert_fails("check absent.json --cpu 1", "cannot open absent.json");
    desk.assert_fails("check empty.json --cpu 1", "empty.json");
    desk.assert_fails("check cluster.json --scenario .", "is a directory");
    assert!(desk.pipe(&desk.read("cluster.json"), "check - --workload -").stderr.contains("only once"));
}

#[test]
fn a_snapshot_cut_short_never_fits() {
    let desk = Desk::new();
    let cluster = desk.read("cluster.json");
    desk.write("half.json", &cluster[..cluster.len() / 2]);
    assert_eq!(desk.json("check half.json --cpu 1").1["verdict"], "unverified");
}

#[test]
fn help_version_and_completions_exit_0() {
    for (arguments, words) in [
        ("--help", "Examples:"),
        ("check --help", "Exit codes:"),
        ("--version", env!("CARGO_PKG_VERSION")),
        ("completions bash", "--memory-ratio"),
        ("completions zsh", "--memory-ratio"),
        ("completions fish", "memory-ratio"),
    ] {
        let ran = Desk::new().run(arguments);
        assert!(ran.code == 0 && ran.stdout.contains(words), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_keeps_the_exit_code_and_says_nothing() {
    for (arguments, code) in
        [("check cluster.json --memory 26Gi", 2), ("doctor cluster.json", 0), ("completions bash", 0)]
    {
        let desk = Desk::new();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(code), Vec::new()), "{arguments}");
    }
}
