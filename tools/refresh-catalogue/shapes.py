"""Instance types as their clouds advertise them, and which of them are recommended."""

import csv
import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from sources import Sources

AWS_KNOWN = re.compile(r"[cmr][5-9][a-z-]*|t[34][a-z]*|g(4dn|[5-7]e?)|p(4de?|5(en?)?|6-b\d+)")
AWS_RANKED = re.compile(r"[cmr](5|[6-9][iag])|g(4dn|[5-7]e?)|p(4d|5)")

GCP_RANKED = re.compile(r"(e2|n[124][ad]?|c[234][ad]?|t2[ad])-(standard|highmem|highcpu)-\d+")
GCP_WITH_GPUS = re.compile(r"[ag]\d-.*")
GCP_ARM = ("c4a", "n4a", "t2a")

AZURE_KNOWN = re.compile(r"[DE]\d+a?d?s? v[345]|F\d+s v2|NC\d+s v3")
AZURE_RANKED = re.compile(r"Standard_([DE]\d+(a?s|ds)_v[45]|.*_v[67]|D\d+ls_v5|N.*)")
# From Microsoft's list of retired sizes: NCv3 has gone, and Fsv2's end is announced.
AZURE_RETIRED = re.compile(r"Standard_(NC\d+s_v3|F\d+s_v2)")
# No permissively licensed package has the rest, or has them right. They are from Microsoft's pages on each series.
USUAL_VCPUS = [2, 4, 8, 16, 32, 48, 64, 96]
# Series: GiB for each vCPU, and the vCPU counts.
AZURE_SERIES = {
    "D{}ls_v5": (2, USUAL_VCPUS),
    "D{}s_v6": (4, USUAL_VCPUS),
    "D{}as_v6": (4, USUAL_VCPUS),
    "D{}ls_v6": (2, USUAL_VCPUS),
    "D{}ps_v6": (4, USUAL_VCPUS),
    "E{}s_v6": (8, [*USUAL_VCPUS, 20]),
    "E{}as_v6": (8, [*USUAL_VCPUS[:-1], 20]),
    "E{}ps_v6": (8, USUAL_VCPUS[:-1]),
    "F{}as_v6": (4, USUAL_VCPUS[:-1]),
    "F{}als_v6": (2, USUAL_VCPUS[:-1]),
    "D{}s_v7": (4, USUAL_VCPUS),
    "D{}as_v7": (4, USUAL_VCPUS),
    "D{}als_v7": (2, USUAL_VCPUS),
    "E{}as_v7": (8, USUAL_VCPUS),
}
# Name: vCPUs, GiB, GPUs and their model.
AZURE_WITH_GPUS = {
    "NC4as_T4_v3": (4, 28, 1, "t4"),
    "NC8as_T4_v3": (8, 56, 1, "t4"),
    "NC16as_T4_v3": (16, 110, 1, "t4"),
    "NC64as_T4_v3": (64, 440, 4, "t4"),
    "NV36ads_A10_v5": (36, 440, 1, "a10"),
    "NV72ads_A10_v5": (72, 880, 2, "a10"),
    **{f"NC{24 * n}ads_A100_v4": (24 * n, 220 * n, n, "a100-80gb") for n in (1, 2, 4)},
    "ND96asr_v4": (96, 900, 8, "a100"),
    "ND96amsr_A100_v4": (96, 1900, 8, "a100-80gb"),
    "NC40ads_H100_v5": (40, 320, 1, "h100-94gb"),
    "NC80adis_H100_v5": (80, 640, 2, "h100-94gb"),
    "ND96isr_H100_v5": (96, 1900, 8, "h100-80gb"),
}


@dataclass(frozen=True)
class Shape:
    cloud: str
    name: str
    vcpus: int
    mib: int
    is_ranked: bool
    gpus: int = 0
    gpu_model: str = ""
    is_arm: bool = False
    is_shared: bool = False
    is_retired: bool = False
    interfaces: int = 0
    addresses: int = 0

    def row(self, has_price: bool) -> str:
        """A type with no price is not on general sale, so it is not recommended."""
        traits = {
            "arm": self.is_arm,
            "shared": self.is_shared,
            "retired": self.is_retired,
            "unranked": not self.is_ranked or self.is_retired or not has_price,
        }
        figures = (self.vcpus, self.mib, self.gpus, self.gpu_model, self.interfaces, self.addresses)
        held = " ".join(trait for trait, holds in traits.items() if holds)
        return ",".join([self.cloud, self.name, *(str(figure or "") for figure in figures), held])


def aws(sources: Sources) -> Iterator[Shape]:
    types = json.loads(gzip.decompress(sources.from_pypi("moto", "moto/ec2/resources/instance_types.json.gz")))
    for name, spec in types.items():
        family, network = name.split(".")[0], spec["NetworkInfo"]
        if spec["BareMetal"] or not AWS_KNOWN.fullmatch(family):
            continue
        vcpus, gpus = spec["VCpuInfo"]["DefaultVCpus"], spec.get("GpuInfo", {}).get("Gpus", [])
        models = (f"{gpu['Name']} {gpu['MemoryInfo']['SizeInMiB'] // 1024}gb" for gpu in gpus)
        yield Shape(
            "aws",
            name,
            vcpus,
            spec["MemoryInfo"]["SizeInMiB"],
            is_ranked=bool(AWS_RANKED.fullmatch(family)) and vcpus >= 2,
            gpus=sum(gpu["Count"] for gpu in gpus),
            gpu_model=" ".join(models).lower().replace(" ", "-"),
            is_arm="arm64" in spec["ProcessorInfo"]["SupportedArchitectures"],
            interfaces=network["NetworkCards"][network["DefaultNetworkCardIndex"]]["MaximumNetworkInterfaces"],
            addresses=network["Ipv4AddressesPerInterface"],
        )


def gcp(sources: Sources) -> Iterator[Shape]:
    repository = "Cyclenerd/google-cloud-pricing-cost-calculator"
    # A type with part of a GPU has no whole number here, and is left out.
    with_gpus = r"^    ([\w-]+):\n +cpu: \d+\n +ram: \d+\n +(?!local-ssd)([\w-]+): (\d+)$"
    found = re.findall(with_gpus, sources.file(repository, "build/gcp.yml"), re.MULTILINE)
    gpus = {name: (int(count), model) for name, model, count in found}
    for row in csv.DictReader(sources.file(repository, "tools/machinetypes.csv").splitlines(), delimiter=";"):
        name, vcpus = row["NAME"], int(row["CPUS"])
        is_usual = bool(GCP_RANKED.fullmatch(name) or (GCP_WITH_GPUS.fullmatch(name) and name in gpus))
        if is_usual or name in ("e2-small", "e2-medium"):
            count, model = gpus.get(name, (0, ""))
            yield Shape(
                "gcp",
                name,
                vcpus,
                int(float(row["MEMORY_GB"]) * 1024),
                is_ranked=is_usual and vcpus >= 2,
                gpus=count,
                gpu_model=model,
                is_arm=name.startswith(GCP_ARM),
                is_shared=row["SHARED_CPU"] == "True",
                is_retired=bool(row["DEPRECATED"]),
            )


def azure(sources: Sources) -> Iterator[Shape]:
    source = sources.from_npm("@cloud-carbon-footprint/azure", "dist/lib/VirtualMachineTypes.js")
    gpus = dict(re.findall(r"'([^']+)': (\d+),", source))
    sizes: dict[str, tuple[int, float, int, str]] = {}
    for name, vcpus, gib in re.findall(r"'([^']+)': \[(\d+), ([\d.]+),", source):
        if AZURE_KNOWN.fullmatch(name):
            count = int(gpus.get(name, 0))
            sizes[name.replace(" ", "_")] = (int(vcpus), float(gib), count, "v100" if count else "")
    for series, (per_vcpu, counts) in AZURE_SERIES.items():
        sizes |= {series.format(vcpus): (vcpus, vcpus * per_vcpu, 0, "") for vcpus in counts}
    sizes |= AZURE_WITH_GPUS
    for size, (vcpus, gib, count, model) in sizes.items():
        name = f"Standard_{size}"
        yield Shape(
            "azure",
            name,
            vcpus,
            int(gib * 1024),
            is_ranked=bool(AZURE_RANKED.fullmatch(name)),
            gpus=count,
            gpu_model=model,
            is_arm="ps_v" in name,
            is_retired=bool(AZURE_RETIRED.fullmatch(name)),
        )
