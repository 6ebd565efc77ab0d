// Calls to the server's API.

export class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const unlock = (token) => sessionStorage.setItem("token", token);

/** The body is a file's form data, or else goes as JSON. */
export async function call(method, path, query = {}, body = undefined) {
  const headers = new Headers();
  const token = sessionStorage.getItem("token");
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (body && !(body instanceof FormData)) {
    headers.set("Content-Type", "application/json");
    body = JSON.stringify(body);
  }
  const response = await fetch(`api/${path}?${new URLSearchParams(query)}`, { method, headers, body });
  const isJson = response.headers.get("Content-Type") === "application/json";
  const content = await (isJson ? response.json() : response.blob());
  if (!response.ok) throw new Refusal(response.status, content.detail ?? response.statusText);
  return content;
}
