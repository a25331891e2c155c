use nodefit_core::Selected::{Error, No, Unknown, Yes};
use nodefit_core::{Attribute, Device, Selected};

fn select(expression: &str) -> Selected {
    let attributes = vec![
        ("model".into(), Attribute::Text("H100 PCIe".into())),
        ("index".into(), Attribute::Integer("3".into())),
        ("healthy".into(), Attribute::Boolean(true)),
        ("driverVersion".into(), Attribute::Version("550.54.15+build".into())),
        ("pci.example.com/root".into(), Attribute::Text("0000".into())),
        ("memory".into(), Attribute::Quantity("80Gi".into())),
        ("share".into(), Attribute::Quantity("1500m".into())),
    ];
    let device = Device { name: "gpu-3".into(), attributes, unmodelled: false };
    nodefit_cel::evaluate(expression, &[(&"gpu.example.com".into(), &device)])[0]
}

#[test]
fn attributes_capacities_and_versions_are_compared() {
    for (expression, expected) in [
        ("device.driver == 'gpu.example.com'", Yes),
        ("device.driver == 'other'", No),
        ("device.attributes['gpu.example.com'].model.lowerAscii().matches('^h100')", Yes),
        ("device.attributes['gpu.example.com'].index in [0, 1]", No),
        ("device.attributes['pci.example.com'].root == '0000'", Yes),
        ("cel.bind(gpu, device.attributes['gpu.example.com'], gpu.healthy && gpu.index > 2)", Yes),
        ("device.capacity['gpu.example.com'].memory.compareTo(quantity('81920Mi')) == 0", Yes),
        ("device.capacity['gpu.example.com'].memory == quantity('81920Mi')", Yes),
        ("device.capacity['gpu.example.com'].memory.isGreaterThan(quantity('80G'))", Yes),
        ("device.capacity['gpu.example.com'].memory.isLessThan(quantity('80Gi'))", No),
        ("device.capacity['gpu.example.com'].share.isLessThan(quantity('1.6'))", Yes),
        ("device.capacity['gpu.example.com'].memory.asInteger() == 85899345920", Yes),
        ("device.attributes['gpu.example.com'].driverVersion.isGreaterThan(semver('550.9.0'))", Yes),
        ("device.attributes['gpu.example.com'].driverVersion == semver('550.54.15')", Yes),
        ("device.attributes['gpu.example.com'].driverVersion.major() == 550", Yes),
    ] {
        assert_eq!(select(expression), expected, "{expression}");
    }
}

#[test]
fn an_unknown_domain_is_empty_and_an_unknown_attribute_is_an_error() {
    assert_eq!(select("has(device.attributes['other.example.com'].model)"), No);
    assert_eq!(select("'model' in device.capacity['other.example.com']"), No);
    assert_eq!(select("'other.example.com' in device.attributes"), No);
    assert_eq!(select("device.attributes['other.example.com'].?model.orValue('none') == 'none'"), Yes);
    assert_eq!(select("device.attributes['other.example.com'].model == 'x'"), Error);
    assert_eq!(select("device.attributes['gpu.example.com'].colour == 'x'"), Error);
    assert_eq!(select("device.attributes['gpu.example.com'].model"), Error);
}

#[test]
fn what_cannot_be_evaluated_is_unknown() {
    let nested = format!("{}true{}", "(".repeat(4000), ")".repeat(4000));
    let chained = format!("1{} > 0", "+1".repeat(5000));
    let selected = format!("device{}", ".a".repeat(5000));
    let long = format!("'{}' != ''", "x".repeat(11_000));
    let looping = format!("{}true{}", "[1,2,3,4,5,6,7,8,9].all(x, ".repeat(9), ")".repeat(9));
    for expression in [
        "device.driver ==",
        "url('https://example.com').getHost() == ''",
        &nested,
        &chained,
        &selected,
        &long,
        &looping,
    ] {
        assert_eq!(select(expression), Unknown, "{expression:.60}");
    }
}

#[test]
fn a_long_chain_does_not_overflow_the_stack() {
    assert_eq!(select(&format!("1{}>0", "+1".repeat(90))), Yes);
    assert_eq!(select(&format!("1{}>0", "+1".repeat(498))), Unknown);
    assert_eq!(select(&format!("device{}", ".a".repeat(499))), Unknown);
}
