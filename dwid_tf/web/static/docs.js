// The OpenAPI description, as a page.

import { $, element, row } from "./dom.js";

const { paths, components } = await (await fetch("openapi.json")).json();

function outline(schema) {
  if (schema.$ref) return outline(components.schemas[schema.$ref.split("/").at(-1)]);
  if (schema.anyOf) return schema.anyOf.map(outline).join(" | ");
  if (schema.enum) return schema.enum.map((each) => `"${each}"`).join(" | ");
  if (schema.items) return `[${outline(schema.items)}]`;
  if (!schema.properties) return schema.format === "binary" ? "file" : (schema.type ?? "file");
  const members = Object.entries(schema.properties).map(([name, own]) => `${name}: ${outline(own)}`);
  return `{${members.join(", ")}}`;
}

const code = (text) => element("code", text);

function optionRow({ name, required, description, schema }) {
  const usual = "default" in schema ? `${schema.default} by default.` : "";
  return row(code(name), `${description ?? ""} ${required ? "Required." : usual}`);
}

const contentRows = (label, content = {}) =>
  Object.entries(content).map(([kind, { schema }]) => row(label(kind), code(outline(schema))));

for (const [path, methods] of Object.entries(paths)) {
  for (const [method, { description, parameters, requestBody, responses }] of Object.entries(methods)) {
    const rows = [
      ...(parameters ?? []).map(optionRow),
      ...contentRows((kind) => `Body: ${kind}`, requestBody?.content),
      ...contentRows(() => "Answer", responses[200].content),
    ];
    const title = element("h2", `${method.toUpperCase()} ${path}`);
    $("routes").append(title, element("p", description), element("table", ...rows));
  }
}
