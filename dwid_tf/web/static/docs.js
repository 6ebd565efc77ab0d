// The OpenAPI description, as a page.

import { $, element, table } from "./dom.js";

// The guard gives these before a request reaches any route.
const GUARD_STATUSES = {
  400: "The Host header is not one of the server’s names, or a form is malformed or has over 5,000 files.",
  403: "The request comes from another site’s page.",
};
const { paths, components } = await (await fetch("openapi.json")).json();
const routes = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, route]) => ({ ...route, title: `${method.toUpperCase()} ${path}` })),
);
const inQuery = (route) => route.parameters ?? [];
const readingOptions = inQuery(paths["/api/inspect"].post);
const isForReading = ({ name }) => readingOptions.some((option) => option.name === name);

const code = (text) => element("code", text);
const resolved = (schema) => (schema.$ref ? components.schemas[schema.$ref.split("/").at(-1)] : schema);

/** Text whose `quoted` parts are code. */
const prose = (text = "") => element("span", ...text.split("`").map((part, place) => (place % 2 ? code(part) : part)));

function outline(given) {
  const schema = resolved(given);
  if (schema.anyOf) return schema.anyOf.map(outline).join(" | ");
  if (schema.enum) return schema.enum.map((each) => `"${each}"`).join(" | ");
  if (schema.prefixItems) return `[${schema.prefixItems.map(outline).join(", ")}]`;
  if (schema.items) return `[${outline(schema.items)}]`;
  if (!schema.properties) return schema.format === "binary" ? "file" : schema.type;
  const members = Object.entries(schema.properties).map(([name, own]) => `${name}: ${outline(own)}`);
  return `{${members.join(", ")}}`;
}

function allowed(given) {
  const schema = given.anyOf?.[0] ?? given;
  const { minimum, maximum } = schema;
  const range = minimum === undefined ? "" : ` from ${minimum}${maximum === undefined ? "" : ` to ${maximum}`}`;
  return outline(schema) + range;
}

function options(parameters) {
  const rows = parameters.map(({ name, required, description, schema }) => {
    const usual = required ? " Required." : "default" in schema ? ` By default ${schema.default}.` : "";
    return [code(name), code(allowed(schema)), description + usual];
  });
  return rows.length ? table(["Option", "Allowed values", "Meaning"], rows) : null;
}

function answer({ description, content }) {
  const schema = content?.["application/json"]?.schema;
  if (!schema) return [element("p", description)];
  const { properties } = resolved(schema.items ?? schema);
  if (!properties) return [code(outline(schema))];
  const rows = Object.entries(properties).map(([name, own]) => [code(name), code(outline(own)), prose(own.description)]);
  return [schema.items && element("p", "A list of these:"), table(["Field", "Type", "Meaning"], rows)];
}

function article(route) {
  const { title, description, requestBody, responses, operationId } = route;
  const bodies = Object.entries(requestBody?.content ?? {}).map(([kind, { schema }]) => [code(kind), code(outline(schema))]);
  const folded = (summary, ...parts) => element("details", element("summary", summary), element("div", ...parts));
  return element(
    "article",
    { id: operationId },
    element("h3", title),
    ...description.split("\n\n").map((text) => element("p", prose(text))),
    element("pre", code(route["x-codeSamples"][0].source)),
    options(inQuery(route).filter((each) => !isForReading(each))),
    bodies.length > 0 && folded("Body", table(["Type", "Content"], bodies)),
    folded("Answer", ...answer(responses[200])),
    element("p", { className: "quiet" }, `Statuses: ${Object.keys(responses).join(", ")}`),
  );
}

$("address").textContent = new URL("api", location).href;
$("reading").append(options(readingOptions));

const statuses = { ...GUARD_STATUSES };
for (const { responses } of routes) {
  for (const [status, { description }] of Object.entries(responses)) if (status >= 400) statuses[status] = description;
}
$("statuses").append(...table([], Object.entries(statuses)).tBodies[0].rows);

for (const subject of new Set(routes.map(({ tags }) => tags[0]))) {
  const own = routes.filter(({ tags }) => tags[0] === subject);
  $("routes").append(element("h2", subject), ...own.map(article));
  const links = own.map(({ title, operationId }) => element("a", { href: `#${operationId}` }, title.replace("/api", "")));
  $("contents").append(element("b", subject), ...links);
}
document.getElementById(location.hash.slice(1))?.scrollIntoView();
