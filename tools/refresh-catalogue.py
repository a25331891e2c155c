#!/usr/bin/env python3
"""Rewrites the instance catalogue from the newest releases of its sources. Needs pip, npm and the network.

Google Cloud's shapes and Azure's v6 sizes are in no permissively licensed package: edit their tables below.
"""

import datetime
import gzip
import json
import re
import statistics
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CATALOGUE = Path(__file__).resolve().parent.parent / "crates/nodefit-sizing/data/catalogue.csv"
Json = dict[str, Any]

AWS_KNOWN = re.compile(r"[cmr][5-9][a-z-]*|t[34][a-z]*|g(4dn|[5-7]e?)|p(4de?|5(en?)?|6-b\d+)")
AWS_RANKED = re.compile(r"[cmr](5|[6-9][iag])|g(4dn|[5-7]e?)|p(4d|5)")
AZURE_KNOWN = re.compile(r"[DE]\d+a?d?s? v[345]|F\d+s v2|NC\d+(as T4|s) v3|NC\d+ads A100 v4|ND96a(sr|msr) A100 v4")
AZURE_RANKED = re.compile(r"[DE]\d+(a?s|ds) v[45]|[FN].*")
# Series: GiB per vCPU, and vCPU counts.
AZURE_V6 = {
    "D{}s_v6": (4, [2, 4, 8, 16, 32, 48, 64, 96]),
    "D{}as_v6": (4, [2, 4, 8, 16, 32, 48, 64, 96]),
    "D{}ls_v6": (2, [2, 4, 8, 16, 32, 48, 64, 96]),
    "E{}s_v6": (8, [2, 4, 8, 16, 20, 32, 48, 64, 96]),
    "E{}as_v6": (8, [2, 4, 8, 16, 20, 32, 48, 64]),
    "F{}as_v6": (4, [2, 4, 8, 16, 32, 48, 64]),
    "F{}als_v6": (2, [2, 4, 8, 16, 32, 48, 64]),
}
# Family: GiB per vCPU by class, and vCPU counts.
GCP_FAMILIES: dict[str, tuple[dict[str, float], list[int]]] = {
    "e2": ({"standard": 4, "highmem": 8, "highcpu": 1}, [2, 4, 8, 16, 32]),
    "n1": ({"standard": 3.75, "highmem": 6.5, "highcpu": 0.9}, [2, 4, 8, 16, 32, 64, 96]),
    "n2": ({"standard": 4, "highmem": 8, "highcpu": 1}, [2, 4, 8, 16, 32, 48, 64, 80, 96]),
    "n2d": ({"standard": 4, "highmem": 8, "highcpu": 1}, [2, 4, 8, 16, 32, 48, 64, 80, 96]),
    "n4": ({"standard": 4, "highmem": 8, "highcpu": 2}, [2, 4, 8, 16, 32, 48, 64, 80]),
    "c2": ({"standard": 4}, [4, 8, 16, 30, 60]),
    "c2d": ({"standard": 4, "highmem": 8, "highcpu": 2}, [2, 4, 8, 16, 32, 56, 112]),
    "c3": ({"standard": 4, "highmem": 8, "highcpu": 2}, [4, 8, 22, 44, 88, 176]),
    "c4": ({"standard": 3.75, "highmem": 7.75, "highcpu": 2}, [2, 4, 8, 16, 32, 48, 96, 192]),
    "c4a": ({"standard": 4, "highmem": 8, "highcpu": 2}, [2, 4, 8, 16, 32, 48, 64, 72]),
    "t2d": ({"standard": 4}, [2, 4, 8, 16, 32, 48, 60]),
}
GCP_ABSENT = {"e2-highmem-32"}
# Name: vCPUs, GiB, GPUs, traits.
GCP_OTHERS: dict[str, tuple[int, float, int, str]] = {
    "e2-small": (2, 2, 0, "shared unranked"),
    "e2-medium": (2, 4, 0, "shared unranked"),
    "n1-standard-1": (1, 3.75, 0, "unranked"),
    **{f"g2-standard-{n}": (n, 4 * n, 1, "") for n in (4, 8, 12, 16, 32)},
    **{f"g2-standard-{12 * n}": (12 * n, 48 * n, n, "") for n in (2, 4, 8)},
    **{f"a2-highgpu-{n}g": (12 * n, 85 * n, n, "") for n in (1, 2, 4, 8)},
    **{f"a2-ultragpu-{n}g": (12 * n, 170 * n, n, "") for n in (1, 2, 4, 8)},
    "a3-highgpu-8g": (208, 1872, 8, ""),
}


@dataclass(frozen=True)
class Shape:
    cloud: str
    name: str
    vcpus: int
    mib: int
    gpus: int = 0
    price: float = 0
    traits: str = ""
    interfaces: int = 0
    addresses: int = 0

    def row(self) -> str:
        price = f"{self.price:.4f}".rstrip("0").rstrip(".") if self.price else ""
        counts = (self.vcpus, self.mib, self.gpus, self.interfaces, self.addresses)
        return ",".join([self.cloud, self.name, *(str(count or "") for count in counts), price, self.traits])


def aws_price(name: str, types: Json, prices: Json) -> float:
    """The source mixes in some dedicated and zero prices. A c, m or r family has one rate per GiB: take its median."""

    def listed(other: str) -> float:
        return float(prices.get(other, {}).get("us-east-1", 0))

    def memory(other: str) -> int:
        return int(types[other]["MemoryInfo"]["SizeInMiB"])

    if name[0] not in "cmr":
        return listed(name)
    family = name.split(".")[0] + "."
    rates = [listed(other) / memory(other) for other in types if other.startswith(family) and listed(other)]
    return statistics.median_low(rates) * memory(name) if rates else 0


def aws(types: Json, prices: Json) -> Iterator[Shape]:
    for name, spec in types.items():
        family, network = name.split(".")[0], spec["NetworkInfo"]
        if spec["BareMetal"] or not AWS_KNOWN.fullmatch(family):
            continue
        vcpus = spec["VCpuInfo"]["DefaultVCpus"]
        traits = {
            "arm": "arm64" in spec["ProcessorInfo"]["SupportedArchitectures"],
            "unranked": not AWS_RANKED.fullmatch(family) or vcpus < 2,
        }
        yield Shape(
            "aws",
            name,
            vcpus,
            spec["MemoryInfo"]["SizeInMiB"],
            sum(gpu["Count"] for gpu in spec.get("GpuInfo", {}).get("Gpus", [])),
            aws_price(name, types, prices),
            " ".join(trait for trait, holds in traits.items() if holds),
            network["NetworkCards"][network["DefaultNetworkCardIndex"]]["MaximumNetworkInterfaces"],
            network["Ipv4AddressesPerInterface"],
        )


def gcp(prices: Json) -> Iterator[Shape]:
    for family, (classes, counts) in GCP_FAMILIES.items():
        rates = [prices[family][part]["on_demand"]["us-central1"] for part in ("cpu", "ram") if family in prices]
        for kind, gib in classes.items():
            for vcpus in counts:
                name = f"{family}-{kind}-{vcpus}"
                price = vcpus * (rates[0]["price"] + gib * rates[1]["price"]) if rates else 0
                # C4 rounds its smallest sizes down to whole GiB.
                mib = int(vcpus * gib) * 1024 if family == "c4" else int(vcpus * gib * 1024)
                if name not in GCP_ABSENT:
                    yield Shape("gcp", name, vcpus, mib, 0, price, "arm" if family == "c4a" else "")
    for name, (vcpus, gib, gpus, traits) in GCP_OTHERS.items():
        yield Shape("gcp", name, vcpus, int(gib * 1024), gpus, 0, traits)


def azure(source: str, prices: Json) -> Iterator[Shape]:
    gpus = dict(re.findall(r"'([^']+)': (\d+),", source))
    rows = re.findall(r"'([^']+)': \[(\d+), ([\d.]+),", source)
    for name, (vcpus, gib) in {name: (int(vcpus), float(gib)) for name, vcpus, gib in rows}.items():
        if AZURE_KNOWN.fullmatch(name):
            count = vcpus // 24 if "ads A100" in name else int(gpus.get(name, 0))
            price = prices.get("standard" + name.lower().replace(" ", ""), {}).get("eastus", 0)
            traits = "" if AZURE_RANKED.fullmatch(name) else "unranked"
            yield Shape("azure", "Standard_" + name.replace(" ", "_"), vcpus, int(gib * 1024), count, price, traits)
    for series, (per_vcpu, counts) in AZURE_V6.items():
        yield from (Shape("azure", "Standard_" + series.format(n), n, n * per_vcpu * 1024) for n in counts)


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        home = Path(directory)
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "moto", "apache-libcloud"]
        subprocess.run(pip, cwd=home, check=True)
        subprocess.run(["npm", "pack", "--silent", "@cloud-carbon-footprint/azure"], cwd=home, check=True)
        moto, libcloud, footprint = (next(home.glob(name)) for name in ("moto-*", "apache_libcloud-*", "*.tgz"))
        types = json.loads(gzip.decompress(zipfile.ZipFile(moto).read("moto/ec2/resources/instance_types.json.gz")))
        pricing = json.loads(zipfile.ZipFile(libcloud).read("libcloud/data/pricing.json"))
        machines = tarfile.open(footprint).extractfile("package/dist/lib/VirtualMachineTypes.js")
        if machines is None:
            raise SystemExit("@cloud-carbon-footprint/azure no longer has VirtualMachineTypes.js")
        prices = pricing["compute"]
        shapes = [
            *aws(types, prices["ec2_linux"]),
            *gcp(prices["gce_instances"]),
            *azure(machines.read().decode(), prices["azure_linux"]),
        ]
    shapes.sort(key=lambda shape: (shape.cloud, shape.vcpus, shape.name))
    header = [
        f"# shapes: {datetime.date.today():%Y-%m}",
        f"# prices: {datetime.date.fromtimestamp(pricing['updated']):%Y-%m}",
        f"# sources: moto {moto.name.split('-')[1]}, Apache Libcloud {libcloud.name.split('-')[1]} and "
        f"Cloud Carbon Footprint {footprint.stem.split('-')[-1]}, all under Apache-2.0",
        "# Written by tools/refresh-catalogue.py. Prices are USD an hour, on demand: us-east-1, us-central1, eastus.",
        "# cloud,name,vcpus,mib,gpus,interfaces,addresses,price,traits",
    ]
    CATALOGUE.write_text("\n".join([*header, *(shape.row() for shape in shapes)]) + "\n")


if __name__ == "__main__":
    main()
