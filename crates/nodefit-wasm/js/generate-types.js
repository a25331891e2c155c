// Usage: node generate-types.js SCHEMA_DIRECTORY OUTPUT
// Writes one TypeScript declaration for each type in the JSON Schemas.
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { compile } from "json-schema-to-typescript";

const [directory = "", output = ""] = process.argv.slice(2);

/** @type {Record<string, object>} */
const definitions = {};
for (const file of (await readdir(directory)).sort()) {
  const {
    $schema,
    title,
    definitions: own,
    ...root
  } = JSON.parse(await readFile(join(directory, file), "utf8"), plain);
  // A type that is both given and returned keeps its looser form, which suits both.
  for (const [name, schema] of Object.entries({ ...own, [title]: root })) {
    if (!definitions[name] || requiredCount(schema) < requiredCount(definitions[name])) definitions[name] = schema;
  }
}

const everything = { anyOf: Object.keys(definitions).map((name) => ({ $ref: `#/definitions/${name}` })), definitions };
const options = { additionalProperties: false, bannerComment: "// Generated from nodefit's Rust types." };
const types = await compile(everything, "AnyType", options);
await mkdir(dirname(output), { recursive: true });
await writeFile(output, types.replace(/export type AnyType =[^;]*;\n/, ""));

/**
 * Reduces a described reference to the bare one, for which no numbered copy of the type is made.
 * @param {string} _key
 * @param {{allOf?: object[]} | null} value
 * @returns {unknown}
 */
function plain(_key, value) {
  return value?.allOf?.length === 1 ? value.allOf[0] : value;
}

/**
 * @param {{required?: string[]}} schema
 * @returns {number}
 */
function requiredCount(schema) {
  return schema.required?.length ?? 0;
}
