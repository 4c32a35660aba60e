// Checks in Chromium, at a phone's size, that the console's pages say what happened and that its forms act once.
// Every check runs, and each failure is printed. ConsolePagesIT sets up the mail servers.
// Arguments: the server's origin, what each secret begins with, the id of a mail that bounces,
// a file with a wrong IMAP password, the right password, and a directory for screenshots.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import { auth } from "@modelcontextprotocol/client";
import { openBrowser } from "./browser.js";

const [origin, secretPrefix, bouncedId, mistypedFile, imapPassword, pictures] = process.argv.slice(2);
const { page, look, close } = await openBrowser(origin, pictures);

async function check(name, steps) {
  try {
    await steps();
  } catch (failure) {
    console.log(`FAILED: ${name}\n  ${String(failure.message).replace(/\s+/g, " ").slice(0, 450)}`);
    process.exitCode = 1;
  }
}

async function until(condition) {
  for (const deadline = Date.now() + 40_000; !(await condition()); await pause(50)) {
    assert.ok(Date.now() < deadline, `it never came true that ${condition}`);
  }
}

async function attempt(key, name, args) {
  const answer = await fetch(`${origin}/mcp`, {
    method: "POST",
    headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }),
  });
  return answer.ok ? (await answer.json()).result : undefined;
}

const toolsOf = (key) => async (name, args = {}) => {
  const result = await attempt(key, name, args);
  assert.ok(result && !result.isError, `${name}: ${result?.content[0].text}`);
  return result.structuredContent;
};
const trusted = toolsOf(`${secretPrefix}trusted`);
const assistant = toolsOf(`${secretPrefix}assistant`);

const idOf = async (subject) => (await trusted("list_emails", { queryText: `subject:${subject}` })).emails[0].storedEmailId;
const completion = ({ actionId }) => until(async () => (await trusted("get_action", { actionId })).state === "completed");
const send = (agent, subject, more) =>
  agent("send_email", { account: "work", to: ["cy@example.org"], subject, plainTextBody: "Hello", idempotencyKey: subject, ...more });

const open = (path) => page.goto(new URL(path, origin).href);
const text = () => page.locator("main").innerText();
const button = (name) => page.getByRole("button", { name, exact: true });
const cardOf = (words) => page.locator(".cards > li", { hasText: words });

async function press(name) {
  assert.equal(await button(name).count(), 1, `${page.url()} has no button "${name}"`);
  await Promise.all([page.waitForEvent("load"), button(name).click()]);
}

// The server takes the first click of a double click, and the browser drops its answer. Two such clicks race here.
async function pressRepeatedly(name) {
  assert.equal(await button(name).count(), 1, `${page.url()} has no button "${name}"`);
  const [url, data] = await button(name).evaluate((it) => [it.form.action, String(new URLSearchParams(new FormData(it.form, it)))]);
  const options = { data, headers: { "Content-Type": "application/x-www-form-urlencoded" }, maxRedirects: 0 };
  const answers = await Promise.all([page.request.post(url, options), page.request.post(url, options)]);
  await press(name);
  assert.ok(answers.every((answer) => answer.status() < 400), `a repeated click on "${name}" was refused`);
}

async function signIn() {
  await page.fill("[name=name]", "ann");
  await page.fill("[name=password]", `${secretPrefix}ann`);
  await press("Sign in");
}

async function fillInConnection(name) {
  await open("/connections/new");
  await page.fill("[name=name]", name);
  await page.uncheck("[name=account][value=dated]");
}

const listener = createServer((_, response) => response.end("Connected")).listen(0, "127.0.0.1");
await once(listener, "listening");
const redirectUrl = `http://127.0.0.1:${listener.address().port}/back`;

// The official client's own OAuth, as far as the consent page.
async function beginConsent(serverUrl, state = "state") {
  const kept = {};
  const provider = {
    redirectUrl,
    clientMetadata: { client_name: "Notes", redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
    state: () => state,
    redirectToAuthorization: (url) => void (kept.page = url),
  };
  for (const thing of ["clientInformation", "tokens", "codeVerifier", "discoveryState"]) {
    provider[thing] = () => kept[thing];
    provider[`save${thing[0].toUpperCase()}${thing.slice(1)}`] = (value) => void (kept[thing] = value);
  }
  const challenge = (await fetch(serverUrl, { method: "POST" })).headers.get("WWW-Authenticate");
  const options = { serverUrl, resourceMetadataUrl: new URL(challenge.match(/resource_metadata="(.*?)"/)[1]) };
  await auth(provider, options);
  return {
    url: kept.page,
    async finish() {
      const answer = new URL(page.url()).searchParams;
      await auth(provider, { ...options, authorizationCode: answer.get("code"), iss: answer.get("iss") });
      return kept.tokens.access_token;
    },
  };
}

// Signing in

for (const path of ["/changes", "/deliveries?state=bounced", `/deliveries/${bouncedId}`, "/suppressions", "/webhooks"]) {
  await check(`a sign-in leads on to ${path}`, async () => {
    await page.context().clearCookies();
    await open(path);
    await signIn();
    assert.equal(page.url(), origin + path);
  });
}

await check("a sign-in leads on to a long consent request", async () => {
  const { url } = await beginConsent(`${origin}/mcp`, "s/".repeat(900));
  await page.context().clearCookies();
  await open(url);
  await signIn();
  assert.match(await text(), /Let Notes reach your mail/);
});

await check("a sign-in leads back to a consent page whose session has ended", async () => {
  await open((await beginConsent(`${origin}/mcp`)).url);
  await page.context().clearCookies();
  await press("Allow");
  await signIn();
  assert.match(await text(), /Let Notes reach your mail/);
});

// Consent

await check("Enter on the consent page allows, and Deny still denies", async () => {
  const { url } = await beginConsent(`${origin}/mcp`);
  await open(url);
  await look("consent");
  await Promise.all([page.waitForEvent("load"), page.locator("[name=permission]").first().press("Enter")]);
  assert.match(page.url(), /[?&]code=/);
  await open(url);
  await press("Deny");
  assert.match(page.url(), /error=access_denied/);
});

await check("a client may repeat a scope", async () => {
  const { url } = await beginConsent(`${origin}/mcp`);
  url.searchParams.set("scope", "mailfathom.mail.read mailfathom.mail.send mailfathom.mail.read");
  await open(url);
  assert.equal(await page.locator("[name=permission]").count(), 2, await text());
});

await check("a client that was given localhost connects to a server at 127.0.0.1, once", async () => {
  const consent = await beginConsent(`${origin.replace("127.0.0.1", "localhost")}/mcp`);
  await open(consent.url);
  await pressRepeatedly("Allow");
  await toolsOf(await consent.finish())("list_accounts");
  await open("/connections");
  assert.equal(await cardOf("Notes").count(), 1);
});

await check("a client that asks for another resource is told which URL to use", async () => {
  const { url } = await beginConsent(`${origin}/mcp`);
  url.searchParams.set("resource", "http://localhost:1/mcp");
  await open(url);
  assert.ok((await text()).includes(`Set its server URL to ${origin}/mcp`), await text());
});

// Requests and their outcomes

await check("a mail that one recipient refused is partly sent", async () => {
  const { outgoingEmailId } = await send(trusted, "Half", { cc: ["gone@example.org"] });
  await until(async () => (await trusted("get_outgoing_email", { outgoingEmailId })).state === "sent");
  await open("/");
  assert.equal(await cardOf("Half").locator(".status").innerText(), "Partly sent");
});

await check("a scheduled mail shows when it goes out", async () => {
  const day = new Date(Date.now() + 40 * 86_400_000).toISOString().slice(0, 10);
  await send(trusted, "Later", { sendAt: `${day}T07:41:00Z` });
  await open("/");
  assert.match(await cardOf("Later").innerText(), new RegExp(`goes out on \\D*${Number(day.slice(8))} .*07:41`));
});

for (const [label, outcome] of [["Approve and send", /Sent\.|On its way\./], ["Reject", /Rejected\./]]) {
  await check(`a double click on ${label} shows its outcome`, async () => {
    await open((await send(assistant, label)).approvalUrl);
    await pressRepeatedly(label);
    assert.match(await text(), outcome);
    assert.doesNotMatch(await text(), /changed nothing/);
  });
}

await check("a decided request keeps its verb", async () => {
  const { templateId } = await trusted("save_template", { name: "Welcome", subject: "Hello", plainTextBody: "Hello" });
  await open((await assistant("delete_template", { templateId })).approvalUrl);
  await press("Approve and delete");
  assert.equal(await page.locator("h1").innerText(), "Delete a template");
});

await check("an unsubscribe by mail says so", async () => {
  await open((await assistant("unsubscribe", { storedEmailId: await idOf("Weekly") })).approvalUrl);
  assert.match(await look("unsubscribe-by-mail"), /^Unsubscribe by mail.*List-Unsubscribe.*leave@list\.example.*Approve and unsubscribe/s);
});

await check("a deleted folder is under Changes", async () => {
  await completion(await trusted("delete_folder", { account: "work", folder: "Obsolete" }));
  await open("/changes");
  assert.match(await text(), /Delete a folder for good\s+Obsolete/);
});

let move;
await check("the member's undo is credited to the member", async () => {
  const storedEmailIds = [await idOf("First"), await idOf("Second"), await idOf("Third")];
  move = await trusted("move_emails", { storedEmailIds, folder: "Filed" });
  await completion(move);
  await completion(await trusted("move_emails", { storedEmailIds: storedEmailIds.slice(2), folder: "Elsewhere" }));
  await open(`/review/${move.actionId}`);
  await pressRepeatedly("Undo it");
  assert.match(await text(), /Undo: Move 3 emails.*Asked by you/s);
});

await check("a partial undo says how much it put back", async () => {
  await until(async () => (await trusted("get_action", { actionId: move.actionId })).state === "undone");
  await open(`/review/${move.actionId}`);
  assert.match(await look("partly-undone"), /Partly undone\. 2 of 3 emails were put back/);
  await open("/changes");
  await look("changes");
  assert.deepEqual(await cardOf("Move 3 emails").locator(".status").allInnerTexts(), ["Partly done", "Partly undone"]);
});

await check("a table in a review keeps its numbers whole", async () => {
  const cells = ["Consulting on the harbour wall survey", "2027-01-15", "1,234,567.89", "12 345,00 €", "INV-2027-00123"];
  const htmlBody = `<table><tr>${cells.map((cell) => `<td>${cell}</td>`).join("")}</tr></table>`;
  await open((await send(assistant, "Invoice", { htmlBody })).approvalUrl);
  await look("table");
  const lineCounts = await page.locator(".html td").evaluateAll((all) =>
    all.map((cell) => {
      const range = document.createRange();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    }),
  );
  assert.deepEqual(lineCounts.slice(1), [1, 1, 1, 1]);
});

// Uploads

const tooLarge = Buffer.alloc(26 << 20);
for (const [fault, buffer, words] of [["empty", Buffer.alloc(0), /is empty/], ["too large", tooLarge, /larger than 25 MB/]]) {
  await check(`after a file that is ${fault}, another can be chosen`, async () => {
    const choose = (bytes) => page.setInputFiles("[type=file]", { name: "a.txt", mimeType: "text/plain", buffer: bytes });
    await open((await assistant("create_upload", { fileName: "Note.txt", mediaType: "text/plain" })).uploadPageUrl);
    await choose(buffer);
    await press("Upload");
    assert.match(await look("upload-refused"), words);
    assert.equal(await page.locator("[type=file]").count(), 1, "the form is gone");
    await choose(Buffer.from("Hello"));
    await press("Upload");
    assert.match(await text(), /Note\.txt, 5 bytes/);
  });
}

// Connections, clients and webhooks

await check("a double click and a reload make one connection, whose token works", async () => {
  await fillInConnection("Laptop");
  await pressRepeatedly("Make the connection");
  await toolsOf(await page.inputValue("#token"))("list_accounts");
  await page.reload();
  await open("/connections");
  assert.equal(await cardOf("Laptop").count(), 1);
});

await fillInConnection("Reader");
await page.check("[name=profile][value=organizer]");
await press("Make the connection");
const readerKey = await page.inputValue("#token");
const reader = toolsOf(readerKey);
const readerPath = await page.getByText("See what it does").getAttribute("href");

await check("Activity shows nothing of a mail that was denied", async () => {
  await reader("get_email_content", { storedEmailIds: [await idOf("Salary")] });
  await reader("get_email_content", { storedEmailIds: [await idOf("Pension"), await idOf("Fourth")] });
  await open(readerPath);
  assert.doesNotMatch(await text(), /Salary|Pension/);
  assert.deepEqual(await page.locator(".timeline .status").allInnerTexts(), ["Read", "Failed"]);
  assert.match(await text(), /1 mail\s+Fourth/);
});

await check("Activity counts the mails of a change, and tells a failure from a refusal", async () => {
  const { actionId } = await reader("move_emails", { storedEmailIds: [await idOf("Weekly"), await idOf("Fourth")], folder: "Filed" });
  await attempt(readerKey, "list_emails", { pageSize: -1 });
  await attempt(readerKey, "send_email", {});
  await until(async () => {
    await open(`/review/${actionId}`);
    return /Done\./.test(await text());
  });
  await open(readerPath);
  assert.match(await look("activity"), /1 read\s+1 request for a change\s+1 refusal\s+2 failures.*Move emails\s+· 2 mails/s);
});

await check("revoking asks first", async () => {
  await open(readerPath);
  await press("Revoke it for good");
  await reader("list_accounts");
  assert.match(await look("confirm-revoke"), /Revoke Reader\?/);
  await pressRepeatedly("Revoke it");
  assert.equal(await attempt(readerKey, "list_accounts", {}), undefined);
});

async function fillInClient(name) {
  await open("/clients");
  await page.fill("[name=name]", name);
  await page.getByLabel("Redirect URIs").fill("https://client.example/back");
  await page.getByLabel("It needs a client secret").check();
}

await check("removing a client asks first", async () => {
  await fillInClient("Doomed");
  await press("Register it");
  await press("Remove it, and end its connections");
  assert.match(await look("confirm-remove"), /Remove Doomed\?/);
  await Promise.all([page.waitForEvent("load"), page.getByText("Keep it").click()]);
  await press("Remove it, and end its connections");
  await pressRepeatedly("Remove it");
  assert.doesNotMatch(await text(), /Doomed|Nothing is here/);
});

await check("a double click and a reload register one client", async () => {
  await fillInClient("Editor");
  await pressRepeatedly("Register it");
  assert.match(await page.inputValue("#client-secret"), /^mfs_/);
  await page.reload();
  await open("/clients");
  assert.equal(await page.getByText("Editor").count(), 1);
});

// A member's webhook may not call this machine, so each delivery to it fails with no request made.
await check("a double click and a reload make one webhook", async () => {
  await open("/webhooks");
  await page.fill("[name=name]", "Pager");
  await page.getByLabel("URL").fill(origin.replace("http:", "https:"));
  await page.uncheck("[value='mail.arrived']");
  await page.uncheck("[value='mail.bounced']");
  await page.uncheck("[value='mail.sent']");
  await pressRepeatedly("Set it up");
  assert.match(await page.inputValue("#secret"), /^whsec_/);
  await page.reload();
  await open("/webhooks");
  assert.equal(await cardOf("Pager").count(), 1);
});

await check("Replay what failed also replays a test", async () => {
  await open(await cardOf("Pager").first().locator("a").getAttribute("href"));
  await press("Send a test");
  await press("Replay what failed");
  const attempts = async () => (await text()).match(/no public address/g).length;
  assert.ok((await attempts()) === 2 || /Pending/.test(await text()), await text());
  await until(async () => (await page.reload()) && (await attempts()) === 2);
});

await check("deleting a webhook asks first", async () => {
  await press("Delete it, with its log");
  assert.match(await text(), /Delete Pager\?/);
  await pressRepeatedly("Delete it");
  assert.doesNotMatch(await text(), /Pager|Nothing is here/);
});

// Accounts, and what is no page

await check("Accounts counts only the mail from earliestDate on", async () => {
  await open("/accounts");
  assert.match(await cardOf("ann@example.net").innerText(), /\b2 mails in its folders since 1 January 2020/);
});

await check("Accounts shows a wrong SMTP password", async () => {
  const { outgoingEmailId } = await send(trusted, "Locked out", { account: "dated" });
  await until(async () => (await trusted("get_outgoing_email", { outgoingEmailId })).failureCode);
  await open("/accounts");
  await look("accounts");
  assert.match(await cardOf("ann@example.net").innerText(), /Problem.*(SMTP|sending).*login/is);
});

await check("Accounts stops saying that a login was rejected once one is accepted", async () => {
  const isRejected = async () => (await open("/accounts")) && /rejected the login/.test(await cardOf("slow@example.org").innerText());
  await until(isRejected);
  writeFileSync(mistypedFile, imapPassword);
  await until(async () => !(await isRejected()));
});

await check("a mail that has bounced is not shown as sent", async () => {
  await until(async () => (await trusted("list_deliveries", { state: "bounced" })).deliveries.length > 0);
  await open("/");
  await look("outcomes");
  assert.equal(await cardOf("Came back").locator(".status").innerText(), "Bounced");
});

for (const path of ["/no/such/page", "/attachments/expired"]) {
  await check(`${path} is a page for a browser, and JSON for a program`, async () => {
    const answer = await open(path);
    assert.equal(answer.status(), 404);
    assert.match(answer.headers()["content-type"], /^text\/html/);
    assert.match(await look("not-found"), /Nothing is here/);
    assert.equal((await (await fetch(origin + path)).json()).status, 404);
  });
}

await check("a double click on Sign out signs out", async () => {
  await open("/");
  await pressRepeatedly("Sign out");
  assert.doesNotMatch(await text(), /nothing was done/);
});

await close();
listener.closeAllConnections();
listener.close();
