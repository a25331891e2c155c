#!/usr/bin/env python3
"""Adds a line to tests/released/rust.rs for each public item of the library crates. It never removes one.

Each line uses its item as a caller would, so the compiler reports an item that goes or changes. The items come from
rustdoc's JSON, which is unstable, so only this program reads it. It was written for format 57, that of Rust 1.95.
"""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
OUTPUT = ROOT / "tests/released/rust.rs"
CRATES = ["nodefit_core", "nodefit_import", "nodefit_sizing", "nodefit_calculator", "nodefit_render"]
HEADER = "// Written by tools/record-rust-api.py. Each line stops compiling if a released item goes or changes.\n"
# rustdoc lists these for every type, and no caller asks for them.
INCIDENTAL_TRAITS = {"Freeze", "Unpin", "UnsafeUnpin", "UnwindSafe", "RefUnwindSafe", "StructuralPartialEq"}
# The public paths of other crates' items, where they do not follow from the private ones.
FOREIGN = {"SmolStr": "nodefit_core::Name", "JsonSchema": "schemars::JsonSchema"}
ROOTS = {"core": "std", "alloc": "std", "std": "std", "serde_core": "serde"}
PRELUDE = {"Box", "Clone", "Copy", "Default", "Eq", "Fn", "FnMut", "From", "Into", "Iterator", "Option", "Ord"}
PRELUDE |= {"PartialEq", "PartialOrd", "Result", "Send", "String", "Sync", "Vec"}
Json = dict[str, Any]
PublicPaths = dict[tuple[str, ...], str]


def only(tagged: Json) -> tuple[str, Any]:
    """The variant and the content of one of rustdoc's enums."""
    [(tag, content)] = tagged.items()
    return tag, content


def angled(parts: list[str]) -> str:
    return f"<{', '.join(parts)}>" if parts else ""


class Crate:
    def __init__(self, doc: Json, public_paths: PublicPaths) -> None:
        self.doc, self.public_paths, self.self_type = doc, public_paths, ""
        root = self.item(doc["root"])
        self.exports = list(self.walk(root, root["name"]))
        for path, item in self.exports:
            public_paths.setdefault(self.defined_at(item["id"]), path)

    def item(self, number: int) -> Json:
        item: Json = self.doc["index"][str(number)]
        return item

    def defined_at(self, number: int) -> tuple[str, ...]:
        return tuple(self.doc["paths"][str(number)]["path"])

    def walk(self, module: Json, prefix: str) -> Iterator[tuple[str, Json]]:
        """Each item of a module, with the path that callers write."""
        for item in map(self.item, module["inner"]["module"]["items"]):
            name = item["name"]
            if use := item["inner"].get("use"):
                name, item = use["name"], self.item(use["id"])
                if use["is_glob"]:
                    yield from self.walk(item, prefix)
                    continue
            if "module" in item["inner"]:
                yield from self.walk(item, f"{prefix}::{name}")
            else:
                yield f"{prefix}::{name}", item

    def path(self, path: Json, more_arguments: tuple[str, ...] = ()) -> str:
        place = self.defined_at(path["id"])
        name = self.public_paths.get(place) or FOREIGN.get(place[-1])
        if name is None and place[0] not in ROOTS:
            raise SystemExit(f"A documented item uses {'::'.join(place)}. Export it unhidden, or add it to FOREIGN.")
        if name is None:
            name = place[-1] if place[-1] in PRELUDE else f"{ROOTS[place[0]]}::{place[1]}::{place[-1]}"
        form, arguments = only(path["args"] or {"angle_bracketed": {"args": [], "constraints": []}})
        if form == "parenthesized":
            output = f" -> {self.type(arguments['output'])}" if arguments["output"] else ""
            return f"{name}({', '.join(map(self.type, arguments['inputs']))}){output}"
        parts = [each.get("lifetime") or self.type(each["type"]) for each in arguments["args"]]
        parts += [f"{it['name']} = {self.type(it['binding']['equality']['type'])}" for it in arguments["constraints"]]
        return name + angled([*parts, *more_arguments])

    def bounds(self, bounds: list[Json]) -> str:
        traits = [each["trait_bound"]["trait"] for each in bounds if "trait_bound" in each]
        return " + ".join(map(self.path, traits))

    def type(self, tagged: Json) -> str:
        tag, it = only(tagged)
        match tag:
            case "resolved_path":
                return self.path(it)
            case "generic" | "primitive":
                return self.self_type if it == "Self" else str(it)
            case "borrowed_ref":
                lifetime = f"{it['lifetime']} " if it["lifetime"] else ""
                return f"&{lifetime}{'mut ' if it['is_mutable'] else ''}{self.type(it['type'])}"
            case "tuple":
                return f"({', '.join(map(self.type, it))}{',' if len(it) == 1 else ''})"
            case "slice":
                return f"[{self.type(it)}]"
            case "array":
                return f"[{self.type(it['type'])}; {it['len']}]"
            case "function_pointer":
                inputs = ", ".join(self.type(each) for _, each in it["sig"]["inputs"])
                output = it["sig"]["output"]
                return f"fn({inputs})" + (f" -> {self.type(output)}" if output else "")
            case "impl_trait":
                return f"impl {self.bounds(it)}"
            case "dyn_trait":
                return "dyn " + " + ".join(self.path(each["trait"]) for each in it["traits"])
        raise NotImplementedError(f"a type of the form {tag}")

    def function(self, generics: list[Json], parameters: list[str], rest: str, keyword: str = "fn") -> str:
        """A function with no name to clash with, so that each line stands alone."""
        declared = []
        for each in generics:
            bounds = {it["name"]: it["kind"].get("type", {}).get("bounds", []) for it in each["params"]}
            for predicate in (it["bound_predicate"] for it in each["where_predicates"]):
                if (subject := self.type(predicate["type"])) in bounds:
                    bounds[subject] = [*bounds[subject], *predicate["bounds"]]
            for name, own in bounds.items():
                if not name.startswith("impl "):
                    declared.append(f"{name}: {self.bounds(own)}" if own else name)
        return f"const _: () = {{ {keyword} f{angled(declared)}({', '.join(parameters)}) {rest} }};"

    def call(self, callee: str, function: Json, outer_generics: list[Json]) -> str:
        inputs, output = function["sig"]["inputs"], function["sig"]["output"] or {"tuple": []}
        parameters = [f"a{at}: {self.type(each)}" for at, (_, each) in enumerate(inputs)]
        call = f"{callee}({', '.join(f'a{at}' for at in range(len(inputs)))})"
        if "impl_trait" in output:
            body = f"let _: &dyn {self.bounds(output['impl_trait'])} = &{call};"
        else:
            body = f"let _: {self.type(output)} = {call};"
        keyword = "const fn" if function["header"]["is_const"] else "fn"
        return self.function([*outer_generics, function["generics"]], parameters, f"{{ {body} }}", keyword)

    def lines(self) -> Iterator[str]:
        for path, item in self.exports:
            tag, it = only(item["inner"])
            match tag:
                case "function":
                    yield self.call(path, it, [])
                case "constant":
                    yield f"const _: {self.type(it['type'])} = {path};"
                case "type_alias":
                    aliased = self.type(it["type"]).replace(path, "smol_str::SmolStr")
                    yield self.function([it["generics"]], [f"it: {path}"], f"-> {aliased} {{ it }}")
                case "struct" | "enum":
                    self.self_type = path + angled([each["name"] for each in it["generics"]["params"]])
                    for body in self.struct_uses(path, it) if tag == "struct" else self.enum_uses(path, it):
                        yield self.function([it["generics"]], [f"it: {self.self_type}"], f"{{ {body} }}")
                    yield from self.impl_lines([self.item(number)["inner"]["impl"] for number in it["impls"]])
                case _:
                    raise NotImplementedError(f"{path} is a {tag}")

    def fields(self, numbers: list[int | None]) -> list[tuple[str, str]]:
        """The name and type of each public field."""
        fields = [self.item(number) for number in numbers if number is not None]
        return [(field["name"], self.type(field["inner"]["struct_field"])) for field in fields]

    def struct_uses(self, path: str, struct: Json) -> Iterator[str]:
        form, content = only(struct["kind"])
        is_plain = form == "plain"
        # Callers can write a literal only while every field is public.
        yield f"let _ = {path} {{ ..it }};" if is_plain and not content["has_stripped_fields"] else ""
        for name, field_type in self.fields(content["fields"] if is_plain else content):
            yield f"let _: {field_type} = it.{name};"

    def enum_uses(self, path: str, enum: Json) -> Iterator[str]:
        for variant in map(self.item, enum["variants"]):
            name, kind = f"{path}::{variant['name']}", variant["inner"]["variant"]["kind"]
            if kind == "plain":
                yield f"let _ = {name};"
            elif "tuple" in kind:
                yield f"let _: fn({', '.join(each for _, each in self.fields(kind['tuple']))}) -> _ = {name};"
            else:
                for field, field_type in self.fields(kind["struct"]["fields"]):
                    yield f"if let {name} {{ {field}, .. }} = it {{ let _: {field_type} = {field}; }}"

    def impl_lines(self, impls: list[Json]) -> Iterator[str]:
        # The traits that hold with no condition share a line for each type.
        unconditional: dict[str, list[str]] = {}
        for impl in impls:
            if impl["blanket_impl"] or impl["is_negative"]:
                continue
            self.self_type = self.type(impl["for"])
            members = [(member["name"], *only(member["inner"])) for member in map(self.item, impl["items"])]
            if impl["trait"] is None:
                for name, tag, it in members:
                    if tag == "function":
                        yield self.call(f"<{self.self_type}>::{name}", it, [impl["generics"]])
                    else:
                        yield f"const _: {self.type(it['type'])} = <{self.self_type}>::{name};"
            elif self.defined_at(impl["trait"]["id"])[-1] not in INCIDENTAL_TRAITS:
                types = [f"{name} = {self.type(it['type'])}" for name, tag, it in members if tag == "assoc_type"]
                # A return type cannot leave out the lifetime, as `impl From<&T>` does.
                trait = self.path(impl["trait"], tuple(types)).replace("<&nodefit", "<&'static nodefit")
                if impl["generics"]["params"]:
                    yield self.function([impl["generics"]], [f"it: {self.self_type}"], f"-> impl {trait} {{ it }}")
                else:
                    unconditional.setdefault(self.self_type, []).append(trait)
        for self_type, traits in unconditional.items():
            yield self.function([], [f"it: {self_type}"], f"-> impl {' + '.join(sorted(traits))} {{ it }}")


def main() -> None:
    packages = [f"--package={crate.replace('_', '-')}" for crate in CRATES]
    unstable = {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": "-Z unstable-options --output-format json"}
    command = ["cargo", "doc", "--no-deps", "--all-features", *packages]
    subprocess.run(command, cwd=ROOT, env=os.environ | unstable, check=True)
    docs = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "doc"

    public_paths: PublicPaths = {}
    crates = [Crate(json.loads((docs / f"{name}.json").read_text()), public_paths) for name in CRATES]
    known = OUTPUT.read_text().splitlines()[1:] if OUTPUT.exists() else []
    lines = dict.fromkeys([*known, *(line for crate in crates for line in crate.lines())])
    OUTPUT.write_text(HEADER + "".join(f"{line}\n" for line in lines))
    print(f"Added {len(lines) - len(known)} lines to {OUTPUT.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
