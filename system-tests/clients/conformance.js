// Runs the scenarios of the official suite that apply to a server with tools alone.
// Usage: node conformance.js MCP_URL KEY
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";

const scenarios = {
  "2025-11-25": ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"],
  "2026-07-28": ["server-stateless", "tools-list", "dns-rebinding-protection", "caching", "http-header-validation", "server-sse-multiple-streams"],
};

const notApplicable = [
  // These call diagnostic tools that only the suite's own sample server has.
  "sep-2575-server-rejects-undeclared-capability",
  "sep-2575-missing-capability-http-400",
  "sep-2575-http-server-no-independent-requests-on-stream",
  "sep-2575-server-no-log-without-loglevel",
  // These list prompts and resources.
  "sep-2549-prompts-list-caching-hints",
  "sep-2549-resources-list-caching-hints",
  "sep-2549-resources-templates-list-caching-hints",
];

// The suite cannot send a key, so a proxy adds it and passes all else on as it came.
const [url, key] = process.argv.slice(2);
const proxy = http.createServer((request, response) => {
  const headers = [...request.rawHeaders, "Authorization", `Bearer ${key}`];
  request.pipe(http.request(url, { method: request.method, headers }, (answer) => {
    response.writeHead(answer.statusCode, answer.rawHeaders);
    answer.pipe(response);
  }));
});
await once(proxy.listen(0, "127.0.0.1"), "listening");

const suite = fileURLToPath(new URL("node_modules/.bin/conformance", import.meta.url));
for (const [version, names] of Object.entries(scenarios)) {
  for (const name of names) {
    const args = [suite, "server", "--url", `http://127.0.0.1:${proxy.address().port}/mcp`, "--scenario", name, "--spec-version", version];
    const report = await new Promise((done) => execFile(process.execPath, args, (_, out, err) => done(stripVTControlCharacters(out + err))));
    const checks = (status) => [...report.matchAll(new RegExp(`\\[(\\S+)\\s*] ${status}`, "g"))].map((match) => match[1]);
    assert.deepEqual(checks("FAILURE").filter((check) => !notApplicable.includes(check)), [], report);
    assert.notEqual(checks("SUCCESS").length, 0, report);
    console.log(`${version} ${name}: ${checks("SUCCESS").length} checks pass`);
  }
}
proxy.close();
proxy.closeAllConnections();
