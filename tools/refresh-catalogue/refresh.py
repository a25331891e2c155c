#!/usr/bin/env python3
"""Rewrites the instance types and prices in crates/nodefit-sizing/data. Needs git, pip, npm and the network."""

import argparse
import datetime
import tempfile
from pathlib import Path

import prices
import shapes
from sources import Sources

DATA = Path(__file__).resolve().parents[2] / "crates/nodefit-sizing/data"
WRITTEN_BY = "# Written by tools/refresh-catalogue."


def write(name: str, lines: list[str]) -> None:
    (DATA / name).write_text("\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", type=Path, help="a folder that keeps a clone of each repository, as OWNER/NAME")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        sources = Sources(Path(directory), options.clones or Path(directory))
        lists = [prices.aws(sources), prices.gcp(sources), prices.azure(sources)]
        found = [*shapes.aws(sources), *shapes.gcp(sources), *shapes.azure(sources)]
        credit = sources.credit()

    priced = {name for each in lists for name in each.base}
    found.sort(key=lambda shape: (shape.cloud, shape.vcpus, shape.name))
    header = [f"# shapes: {datetime.date.today():%Y-%m}", f"# sources: {credit}, all under Apache-2.0", WRITTEN_BY]
    columns = "# cloud,name,vcpus,mib,gpus,gpu_model,interfaces,addresses,traits"
    write("catalogue.csv", [*header, columns, *(shape.row(shape.name in priced) for shape in found)])

    price_lines = [f"# {each.cloud}: {each.date} {each.home}" for each in lists]
    price_lines += [f"{WRITTEN_BY} The lines above have each cloud's date and home region."]
    price_lines += ["# cloud,name,US dollars an hour on demand in the home region,group in regions.csv"]
    region_lines = [f"{WRITTEN_BY} Prices in ten-thousandths of the home region's. None is given for a type not sold."]
    region_lines += ["# cloud,region,market,group 0,group 1,..."]
    for each in lists:
        types, regions = prices.rows(each)
        price_lines += types
        region_lines += regions
    write("prices.csv", price_lines)
    write("regions.csv", region_lines)


if __name__ == "__main__":
    main()
