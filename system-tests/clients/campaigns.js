// Reviews a campaign and looks after suppressions in Chromium, as a member would. It prints one line for each step.
// Arguments: the server's origin, the keys of a reviewed and of a trusted credential, Ann's password, and a directory for screenshots.
import assert from "node:assert/strict";
import { openBrowser } from "./browser.js";

const [origin, reviewedKey, trustedKey, password, pictures] = process.argv.slice(2);

async function call(name, args, key = trustedKey) {
  const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } };
  const headers = { "Content-Type": "application/json", Authorization: `Bearer ${key}` };
  const { result } = await (await fetch(`${origin}/mcp`, { method: "POST", headers, body: JSON.stringify(request) })).json();
  assert.ok(!result.isError, result.content[0].text);
  return result.structuredContent;
}

const people = {
  Ada: ["jimbo@example.com"],
  Ben: ["erased@example.com"],
  Cy: ["1@example.com"],
  Dee: ["bo@example.com", "dee@example.net"],
  Eve: ["gone@example.com"],
};
const ids = {};
for (const [displayName, addresses] of Object.entries(people)) {
  const { contact } = await call("create_contact", { displayName, addresses, preferredAddress: addresses[0] });
  ids[displayName] = contact.contactId;
}
const { listId } = await call("save_contact_list", { name: "Choir", addContactIds: Object.values(ids) });
await call("set_suppression", { address: "dee@example.net", suppressed: true, reason: "She asked by phone" });
const campaign = await call(
  "send_campaign",
  { account: "work", listId, subject: "Concert", plainTextBody: "Dear {{name}}, {{unsubscribeUrl}}", idempotencyKey: "concert" },
  reviewedKey,
);
await call("delete_contact", { contactId: ids.Ben });

const { page, look, close } = await openBrowser(origin, pictures);
const failures = [];

// Each step starts from a page of its own, so one run names all that fail.
async function step(path, check) {
  await page.goto(origin + path);
  await check().catch((failure) => failures.push(failure.message));
}

async function press(role, name) {
  await Promise.all([page.waitForEvent("load"), page.getByRole(role, { name, exact: true }).click({ timeout: 10_000 })]);
}

async function showMailTo(address) {
  await page.fill("input[name=person]", address);
  await press("button", "Show");
}

async function lookUp(address) {
  await page.getByLabel("Look up or suppress an address").fill(address);
  await press("button", "Look up");
}

await page.goto(`${origin}/signin`);
await page.fill("input[name=name]", "ann");
await page.fill("input[name=password]", password);
await press("button", "Sign in");
const review = `/review/${campaign.actionId}`;

await step(review, async () => {
  await press("link", "Next");
  assert.match(await look("erased"), /2 of 4.*has been erased/s);
  await press("link", "Next");
  assert.match(await look("next"), /3 of 4.*Dear Cy/s);
  await press("link", "Previous");
  await press("link", "Previous");
  assert.match(await look("previous"), /1 of 4.*Dear Ada/s);
});

await step(review, async () => {
  await showMailTo("1");
  assert.match(await look("digits"), /Dear Cy/);
});

await step(review, async () => {
  await showMailTo("bo@example.com");
  assert.match(await look("nobody"), /Nobody who gets it has that address/);
});

await step(review, async () => {
  await press("button", "Approve and send to 4 people");
  while ((await call("get_action", { actionId: campaign.actionId }, reviewedKey)).state !== "completed") {
    await page.reload();
  }
  await page.goto(origin + review);
  assert.match(await look("counts"), /4 people, one mail each.*of the 5 on the list Choir.*1 of them no longer gets it/s);
  await press("link", "See everybody on it");
  const text = await look("deliveries");
  for (const count of ["2 accepted", "1 refused", "2 not sent"]) {
    assert.ok((await page.getByRole("status").innerText()).includes(count), text);
    assert.equal(await page.locator(".choices a", { hasText: count }).count(), 1, text);
  }
});

await step("/suppressions", async () => {
  await lookUp("gone@example.com");
  const text = await look("suppressed");
  assert.match(text, /has bounced for good/);
  assert.doesNotMatch(text, /not suppressed/);
  await press("button", "Let campaigns reach it again");
  assert.match(await look("lifted"), /not suppressed/);
  await press("button", "Suppress it");
  assert.match(await look("by-hand"), /suppressed by hand/);
});

await step("/suppressions", async () => {
  await lookUp("bo@example.com");
  assert.match(await look("through-contact"), /She asked by phone.*dee@example\.net/s);
  await press("button", "Let campaigns reach it again");
  await press("link", "See all");
  assert.doesNotMatch(await look("all"), /dee@/);
});

await close();
assert.deepEqual(failures, []);
