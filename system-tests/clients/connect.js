// The official client, given only the MCP URL, gets a member's consent in Chromium, works, refreshes and is revoked.
// Arguments: the MCP URL, the member's name, their password or else "provider", and a directory for screenshots.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";
import { openBrowser } from "./browser.js";

const [mcp, member, password, pictures] = process.argv.slice(2);
const origin = new URL(mcp).origin;
const name = "Notes <img src=x onerror=alert(1)>";

const listener = createServer((_, response) => response.end("Connected")).listen(0, "127.0.0.1");
await once(listener, "listening");
const redirectUrl = `http://127.0.0.1:${listener.address().port}/back`;

const kept = {};
const authProvider = {
  redirectUrl,
  clientMetadata: {
    client_name: name,
    redirect_uris: [redirectUrl],
    grant_types: ["authorization_code", "refresh_token"],
    token_endpoint_auth_method: "none",
  },
  state: () => "the-state",
  redirectToAuthorization: (url) => void (kept.page = url.href),
  invalidateCredentials: () => void delete kept.tokens,
};
for (const thing of ["clientInformation", "tokens", "codeVerifier", "discoveryState"]) {
  authProvider[thing] = () => kept[thing];
  authProvider[`save${thing[0].toUpperCase()}${thing.slice(1)}`] = (value) => void (kept[thing] = value);
}
const transport = () => new StreamableHTTPClientTransport(new URL(mcp), { authProvider });
const newClient = () => new Client({ name: "system-test", version: "1" });

const first = transport();
await assert.rejects(newClient().connect(first));
assert.ok(kept.page?.startsWith(`${origin}/oauth/authorize?`), "the client has not found the consent page");

const { page, look, pressByKeyboard, close } = await openBrowser(origin, pictures);
await page.goto(kept.page);
if (password === "provider") {
  await look("signin");
  // A first try fails at the provider, and the second must still lead to the consent page.
  await page.getByText("Sign in with").click();
  await page.getByRole("link", { name: "Cancel" }).click();
  await page.getByRole("alert").waitFor();
  await page.getByText("Sign in with").click();
  await page.fill("[name=login]", member);
  await page.fill("[name=password]", "any");
  await page.click("[type=submit]");
  await page.getByRole("button", { name: "Continue" }).click();
} else {
  await page.fill("[name=name]", member);
  await page.fill("[name=password]", password);
  await pressByKeyboard("Sign in");
}
await page.waitForURL(`${origin}/oauth/authorize?*`);
const consent = await look("consent");
assert.ok(consent.includes(name) && consent.includes(redirectUrl), consent);
assert.equal(await page.locator("[name=permission]:checked").count(), 1);
await page.check("[value='mailfathom.mail.contacts.read']");
await pressByKeyboard("Allow");
const answer = new URL(page.url()).searchParams;
assert.equal(answer.get("state"), "the-state");
await first.finishAuth(answer);
assert.equal(kept.tokens.scope, "mailfathom.mail.read mailfathom.mail.contacts.read");

const client = newClient();
await client.connect(transport());
const list = () => client.callTool({ name: "list_emails", arguments: { pageSize: 3 } });
const { emails } = (await list()).structuredContent;
await assert.rejects(client.callTool({ name: "send_email", arguments: {} }));
console.log("called");

const spent = kept.tokens.refresh_token;
kept.tokens = { ...kept.tokens, access_token: "mfa_expired" };
await client.callTool({ name: "get_email_content", arguments: { storedEmailIds: [emails[0].storedEmailId] } });
assert.notEqual(kept.tokens.refresh_token, spent);
console.log("refreshed");

await page.goto(`${origin}/accounts`);
assert.match(await look("accounts"), /in its folders/);
await page.goto(`${origin}/connections/new`);
await page.keyboard.type("Cursor on my laptop");
await look("new-connection");
await pressByKeyboard("Make the connection");
await page.getByText("Claude Code", { exact: true }).click();
assert.ok((await look("token")).includes(await page.inputValue("#token")));
await page.goto(`${origin}/connections`);
await look("connections");
await page.getByText(name).click();
await page.getByText("The last two weeks").waitFor();
const activity = await look("activity");
assert.ok(activity.includes(emails[0].subject) && activity.includes("Refused"), activity);

await pressByKeyboard("Revoke it for good");
await pressByKeyboard("Revoke it");
delete kept.page;
await assert.rejects(list(), UnauthorizedError);
assert.ok(kept.page, "the client has not been sent back for consent");
console.log("shut out");

await close();
await client.close();
listener.closeAllConnections();
listener.close();
