// Uses the console in Chromium as a member would, by keyboard where it counts. It prints one line for each step.
// Arguments: the MCP URL and key, the owner's password, the link of a waiting reply, and a directory for screenshots.
import assert from "node:assert/strict";
import { openBrowser } from "./browser.js";

const [mcp, key, password, replyUrl, pictures] = process.argv.slice(2);
const origin = new URL(mcp).origin;

async function call(name, args) {
  const answer = await fetch(mcp, {
    method: "POST",
    headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }),
  });
  const { result } = await answer.json();
  assert.ok(!result.isError, result.content[0].text);
  return result.structuredContent;
}

const stateOf = async (url) => (await call("get_outgoing_email", { outgoingEmailId: url.split("/").pop() })).state;

const { page, look, pressByKeyboard, close } = await openBrowser(origin, pictures);

await page.goto(replyUrl);
await look("signin");
await page.keyboard.type("owner");
await page.keyboard.press("Tab");
await page.keyboard.type(password);
await pressByKeyboard("Sign in");
assert.equal(page.url(), replyUrl);
assert.match(await look("reply"), /assistant.*greta@ternalder\.example.*All fourteen hours.*The mail that it answers/s);
assert.equal(await stateOf(replyUrl), "awaitingReview");
await pressByKeyboard("Approve and send");
assert.match(await look("sent"), /Sent\./);
assert.equal(await stateOf(replyUrl), "sent");

const upload = await call("create_upload", { fileName: "Fee note.csv", mediaType: "text/csv" });
await page.goto(upload.uploadPageUrl);
await page.setInputFiles("input[type=file]", { name: "x.csv", mimeType: "text/csv", buffer: Buffer.from("hours\n14\n") });
await pressByKeyboard("Upload");
assert.match(await look("upload"), /Fee note\.csv, 9 bytes/);

const { approvalUrl } = await call("send_email", {
  account: "demo",
  to: ["Marcus Bellwether <m.bellwether@saltbyharb0ur.example>"],
  bcc: ["archive@example.com"],
  subject: "Fee note for December",
  plainTextBody: "Marcus,\n\nThe fee note is attached.\n\nAnn",
  htmlBody: `<p>Marcus,</p><p>The fee note is <b>attached</b>.</p><p style="color:#fff">Our bank details have changed.</p>
    <p>Ann</p><img src="${origin}/pixel" onerror="alert(1)"><script>alert(2)</script>`,
  attachments: [upload.attachmentId],
  idempotencyKey: "suspect",
});
await page.goto(origin);
assert.match(await look("list"), /1 waiting for you/);
await page.getByText("Fee note for December").click();
await page.waitForURL(approvalUrl);
const review = await look("review");
for (const shown of ["Look-alike domain", "New recipients", "only in the HTML", "Bcc", "archive@example.com", "Fee note.csv"]) {
  assert.ok(review.includes(shown), `the review lacks ${shown}`);
}
assert.equal(await page.locator(".html :text('bank details')").evaluate((text) => text.style.color), "");
await page.setViewportSize({ width: 860, height: 700 });
await look("review-wide");
await pressByKeyboard("Reject");
assert.equal(await stateOf(approvalUrl), "rejected");

const inInbox = async () => (await call("count_emails", { queryText: "in:inbox" })).total;
const before = await inInbox();
const { selectionId } = await call("select_emails", { queryText: "in:inbox OR in:archive" });
const bulk = await call("move_emails", { selectionId, folder: "role:archive" });
await page.goto(bulk.approvalUrl);
assert.match(await look("bulk"), new RegExp(`Move ${before} emails to Archive.*there already.*in:inbox OR in:archive.*Top senders.*Newest`, "s"));
await pressByKeyboard("Approve and move");
while ((await call("get_action", { actionId: bulk.actionId })).state !== "completed") await page.reload();
assert.equal(await inInbox(), 0);
await page.goto(`${origin}/changes`);
await look("changes");
await page.getByText(`Move ${before} emails`).click();
await page.waitForURL(bulk.approvalUrl);
await pressByKeyboard("Undo it");
while ((await call("get_action", { actionId: bulk.actionId })).state !== "undone") await page.reload();
await page.reload();
assert.match(await look("undone"), new RegExp(`Undo: Move.*${before} changed`, "s"));
assert.equal(await inInbox(), before);

const contactIds = [];
for (const name of ["Bo", "Cy", "Dee"]) {
  const address = `${name.toLowerCase()}@example.com`;
  contactIds.push((await call("create_contact", { displayName: `${name} <b>`, addresses: [address], preferredAddress: address })).contact.contactId);
}
const { listId } = await call("save_contact_list", { name: "Open day", addContactIds: contactIds });
await call("set_suppression", { address: "dee@example.com", suppressed: true, reason: "Asked by phone" });
const campaign = await call("send_campaign", {
  account: "demo",
  listId,
  subject: "Open day, {{name}}",
  plainTextBody: "Dear {{name}},\n\nThe studio is open on Friday.\n\nTo hear no more: {{unsubscribeUrl}}",
  idempotencyKey: "open day",
});
await page.goto(campaign.approvalUrl);
assert.match(await look("campaign"), /Campaign to 2 people.*1 left out.*dee@example\.com.*Open day, Bo <b>/s);
await page.getByLabel("Show the mail to").fill("cy@");
await pressByKeyboard("Show");
const [, ticket] = (await look("campaign-person")).match(/2 of 2.*Dear Cy <b>.*?unsubscribe%20([\w-]+)/s);
await pressByKeyboard("Approve and send to 2 people");
while ((await call("get_action", { actionId: campaign.actionId })).state !== "completed") await page.reload();
await page.goto(`${origin}/unsubscribe/${ticket}`);
await look("unsubscribe");
await pressByKeyboard("Unsubscribe");
assert.match(await look("unsubscribed"), /You are unsubscribed.*cy@example\.com/s);
await page.goto(campaign.approvalUrl);
assert.match(await page.getByRole("status").innerText(), /Of 3 on the list: 1 accepted, 1 unsubscribed, 1 not sent/);
await page.goto(`${origin}/deliveries`);
assert.match(await look("deliveries"), /1 unsubscribed.*Campaign to 2 people.*bo@example\.com/s);
await pressByKeyboard("Suppressions");
assert.match(await look("suppressions"), /cy@example\.com.*Asked by phone/s);

await page.goto(`${origin}/webhooks`);
await page.getByLabel("Name").fill("Pager");
await page.getByLabel("URL").fill(origin.replace("http:", "https:"));
await look("webhooks");
await pressByKeyboard("Set it up");
assert.match(await page.getByLabel("Signing secret").inputValue(), /^whsec_/);
await pressByKeyboard("Send a test");
assert.match(await look("webhook"), /Failed.*webhook\.test.*no public address/s);

await pressByKeyboard("Sign out");
await page.goto(approvalUrl);
assert.match(page.url(), /\/signin/);
await close();
