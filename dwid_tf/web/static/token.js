// The server's token, which is kept until the tab is closed.

import { ask, field } from "./dialog.js";
import { element } from "./dom.js";

const TOKEN = /^[!-~]+$/; // all that a header can carry, and all that a server allows
let asking = null;

export const storedToken = () => sessionStorage.getItem("token");

/** Whether a token that passes `isAccepted` was given. Calls that wait for one share the dialog. */
export function askForToken(isAccepted) {
  const input = element("input", { type: "password", required: true, autofocus: true });
  async function unlock() {
    const token = input.value.trim();
    input.select();
    if (!TOKEN.test(token)) {
      throw new Error("That cannot be the token: it has a space, or a character that tokens never have.");
    }
    if (!(await isAccepted(token))) throw new Error("That token is not right. Check it and try again.");
    sessionStorage.setItem("token", token);
    return true;
  }
  asking ??= ask(
    "This server is locked",
    [element("p", "Enter the token that you were given by whoever runs it."), field("Token", input)],
    [{ label: "Unlock", action: unlock }],
  ).finally(() => (asking = null));
  return asking;
}
