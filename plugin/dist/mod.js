// Built by scripts/claude-code/build-plugin.js. Do not edit.
var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __commonJS = (cb, mod) => function __require() {
  try {
    return mod || (0, cb[__getOwnPropNames(cb)[0]])((mod = { exports: {} }).exports, mod), mod.exports;
  } catch (e) {
    throw mod = 0, e;
  }
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
  // If the importer is in node compatibility mode or this is not an ESM
  // file that has been converted to a CommonJS file using a Babel-
  // compatible transform (i.e. "__esModule" has not been set), then set
  // "default" to the CommonJS "module.exports" for node compatibility.
  isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
  mod
));

// node_modules/fast-json-stable-stringify/index.js
var require_fast_json_stable_stringify = __commonJS({
  "node_modules/fast-json-stable-stringify/index.js"(exports, module) {
    "use strict";
    module.exports = function(data, opts) {
      if (!opts) opts = {};
      if (typeof opts === "function") opts = { cmp: opts };
      var cycles = typeof opts.cycles === "boolean" ? opts.cycles : false;
      var cmp = opts.cmp && /* @__PURE__ */ (function(f) {
        return function(node) {
          return function(a, b) {
            var aobj = { key: a, value: node[a] };
            var bobj = { key: b, value: node[b] };
            return f(aobj, bobj);
          };
        };
      })(opts.cmp);
      var seen = [];
      return (function stringify(node) {
        if (node && node.toJSON && typeof node.toJSON === "function") {
          node = node.toJSON();
        }
        if (node === void 0) return;
        if (typeof node == "number") return isFinite(node) ? "" + node : "null";
        if (typeof node !== "object") return JSON.stringify(node);
        var i, out;
        if (Array.isArray(node)) {
          out = "[";
          for (i = 0; i < node.length; i++) {
            if (i) out += ",";
            out += stringify(node[i]) || "null";
          }
          return out + "]";
        }
        if (node === null) return "null";
        if (seen.indexOf(node) !== -1) {
          if (cycles) return JSON.stringify("__cycle__");
          throw new TypeError("Converting circular structure to JSON");
        }
        var seenIndex = seen.push(node) - 1;
        var keys = Object.keys(node).sort(cmp && cmp(node));
        out = "";
        for (i = 0; i < keys.length; i++) {
          var key = keys[i];
          var value = stringify(node[key]);
          if (!value) continue;
          if (out) out += ",";
          out += JSON.stringify(key) + ":" + value;
        }
        seen.splice(seenIndex, 1);
        return "{" + out + "}";
      })(data);
    };
  }
});

// src/errors.ts
function messageOf(error) {
  try {
    return error instanceof Error ? error.message : String(error);
  } catch {
    return "a value that has no text";
  }
}

// src/printable.ts
var CONTROL_CHARS = /[\u0000-\u001f\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
var SHORT_FORMS = { "\n": "\\n", "\r": "\\r", "	": "\\t" };
function printable(text) {
  return text.replace(
    CONTROL_CHARS,
    (char) => SHORT_FORMS[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`
  );
}
function shorten(text, maxChars) {
  if (text.length <= maxChars) return text;
  const chars = Array.from(text.slice(0, 2 * maxChars + 1));
  return chars.length <= maxChars ? text : `${chars.slice(0, maxChars - 1).join("")}\u2026`;
}

// src/postmortem/words/index.ts
var LANGS = ["en", "ko"];

// src/replay/labels.ts
var TABLE = {
  session: ["session", "\uC138\uC158"],
  run: ["run {run}", "\uC2E4\uD589 {run}"],
  runFailed: ["the run ended with this error", "\uC2E4\uD589\uC774 \uC774 \uC624\uB958\uB85C \uB05D\uB0AC\uC2B5\uB2C8\uB2E4"],
  snapshot: ["snapshot \u201C{reason}\u201D", "\uC2A4\uB0C5\uC0F7 \u201C{reason}\u201D"],
  lines: ["{count} entries", "\uD56D\uBAA9 {count}\uAC1C"],
  linesOne: ["1 entry", "\uD56D\uBAA9 1\uAC1C"],
  calls: ["{count} calls", "\uAE30\uB85D {count}\uAC74"],
  callsOne: ["1 call", "\uAE30\uB85D 1\uAC74"],
  modelCalls: ["{count} model calls", "\uBAA8\uB378 \uD638\uCD9C {count}\uAC74"],
  modelCallsOne: ["1 model call", "\uBAA8\uB378 \uD638\uCD9C 1\uAC74"],
  incidents: ["{count} incidents", "\uC0AC\uACE0 {count}\uAC74"],
  incidentsOne: ["1 incident", "\uC0AC\uACE0 1\uAC74"],
  noneKept: ["no incident kept", "\uB0A8\uC740 \uC0AC\uACE0 \uC5C6\uC74C"],
  runs: ["{count} runs", "\uC2E4\uD589 {count}\uAC1C"],
  runsOne: ["1 run", "\uC2E4\uD589 1\uAC1C"],
  tokensUsed: ["{input} tokens in, {output} out", "\uD1A0\uD070 \uC785\uB825 {input}, \uCD9C\uB825 {output}"],
  tokensBrief: ["{input}\u2192{output} tok", "{input}\u2192{output} \uD1A0\uD070"],
  atLeast: ["at least {total}", "\uCD5C\uC18C {total}"],
  earlierMayBeGone: ["earlier calls may be gone", "\uC774\uC804 \uAE30\uB85D\uC740 \uC0AC\uB77C\uC84C\uC744 \uC218 \uC788\uC2B5\uB2C8\uB2E4"],
  earlierGone: ["earlier calls are gone", "\uC774\uC804 \uAE30\uB85D\uC740 \uC0AC\uB77C\uC84C\uC2B5\uB2C8\uB2E4"],
  verdict: ["Verdict", "\uD310\uC815"],
  verdictBad: ["Something went wrong", "\uBB38\uC81C\uAC00 \uBC1C\uC0DD\uD588\uC2B5\uB2C8\uB2E4"],
  verdictUnknown: ["The trail cannot tell", "\uAE30\uB85D\uB9CC\uC73C\uB85C\uB294 \uC54C \uC218 \uC5C6\uC2B5\uB2C8\uB2E4"],
  verdictDamaged: ["The trail is damaged", "\uAE30\uB85D\uC774 \uC190\uC0C1\uB418\uC5C8\uC2B5\uB2C8\uB2E4"],
  gaps: ["This trail is not whole", "\uAE30\uB85D\uC774 \uC628\uC804\uD558\uC9C0 \uC54A\uC2B5\uB2C8\uB2E4"],
  runDropped: [
    "The run passed its limit, so {lines} between entry {afterN} and entry {beforeN} were dropped.",
    "\uC2E4\uD589\uC774 \uD55C\uB3C4\uB97C \uB118\uC5B4 {afterN}\uBC88 \uD56D\uBAA9\uACFC {beforeN}\uBC88 \uD56D\uBAA9 \uC0AC\uC774\uC758 {lines}\uAC00 \uBC84\uB824\uC84C\uC2B5\uB2C8\uB2E4."
  ],
  runIncomplete: [
    "A failing disk may have lost some entries of this run.",
    "\uB514\uC2A4\uD06C \uC624\uB958\uB85C \uC774 \uC2E4\uD589\uC758 \uC77C\uBD80 \uD56D\uBAA9\uC774 \uC720\uC2E4\uB418\uC5C8\uC744 \uC218 \uC788\uC2B5\uB2C8\uB2E4."
  ],
  "break-altered": ["{place}: altered after being written.", "{place}: \uAE30\uB85D\uB41C \uB4A4\uC5D0 \uBCC0\uACBD\uB418\uC5C8\uC2B5\uB2C8\uB2E4."],
  "break-missing": ["{place}: missing from the file.", "{place}: \uD30C\uC77C\uC5D0\uC11C \uB204\uB77D\uB418\uC5C8\uC2B5\uB2C8\uB2E4."],
  "break-torn": ["{place}: torn by a crash in mid-write.", "{place}: \uAE30\uB85D \uB3C4\uC911 \uBE44\uC815\uC0C1 \uC885\uB8CC\uB85C \uC798\uB838\uC2B5\uB2C8\uB2E4."],
  callsThatMatter: ["The calls that matter (UTC)", "\uAD00\uB828 \uAE30\uB85D (UTC)"],
  head: ["head", "\uD5E4\uB4DC"],
  incidentOf: ["Incident {index} of {count}", "\uC0AC\uACE0 {index}/{count}"],
  noIncidents: ["No incidents", "\uC0AC\uACE0 \uC5C6\uC74C"],
  noFailedCall: ["The trail holds no failed call", "\uAE30\uB85D\uC5D0 \uC2E4\uD328\uD55C \uD638\uCD9C\uC740 \uC5C6\uC2B5\uB2C8\uB2E4"],
  nothingRecorded: ["Nothing recorded yet", "\uC544\uC9C1 \uAE30\uB85D\uC774 \uC5C6\uC2B5\uB2C8\uB2E4"],
  callsBefore: ["Calls before it", "\uC0AC\uACE0 \uC9C1\uC804 \uAE30\uB85D"],
  nothingBefore: ["No earlier call is in this trail", "\uC774\uC804 \uAE30\uB85D\uC774 \uC5C6\uC2B5\uB2C8\uB2E4"],
  nothingBeforeInRun: ["No earlier call of its run is in this trail", "\uC774 \uC2E4\uD589\uC758 \uC774\uC804 \uAE30\uB85D\uC774 \uC5C6\uC2B5\uB2C8\uB2E4"],
  moreInReport: ["blackbox report also gives: {parts}", "blackbox report\uB85C \uB354 \uBCF4\uAE30: {parts}"],
  hiddenRows: ["{count} more", "{count}\uAC1C \uB354"],
  latestCalls: ["Latest calls", "\uCD5C\uADFC \uAE30\uB85D"],
  line: ["entry {n}", "{n}\uBC88 \uD56D\uBAA9"],
  lineRange: ["entries {n}\u2013{last}", "{n}\u2013{last}\uBC88 \uD56D\uBAA9"],
  linesFrom: ["{count} entries from entry {n} on", "{n}\uBC88 \uD56D\uBAA9\uBD80\uD130 {count}\uAC1C"],
  header: ["the snapshot's header", "\uC2A4\uB0C5\uC0F7 \uD5E4\uB354"],
  keptResults: ["the results kept for a rerun", "\uC7AC\uC2E4\uD589\uC6A9\uC73C\uB85C \uBCF4\uAD00\uD55C \uACB0\uACFC"],
  subagent: ["subagent {agent}", "\uD558\uC704 \uC5D0\uC774\uC804\uD2B8 {agent}"],
  asked: ["asked for {tools}", "{tools} \uC694\uCCAD"],
  ok: ["ok", "\uC131\uACF5"],
  error: ["error", "\uC624\uB958"],
  denial: ["denial", "\uAC70\uBD80"],
  digest: ["failed digest", "\uB2E4\uC774\uC81C\uC2A4\uD2B8 \uBD88\uC77C\uCE58"],
  freeze: ["freeze", "\uB3D9\uACB0"],
  inFlight: ["in flight", "\uBBF8\uC644\uB8CC"],
  running: ["running", "\uC2E4\uD589 \uC911"],
  unfinished: ["still open", "\uC5F4\uB824 \uC788\uC74C"],
  unknown: ["outcome unknown", "\uACB0\uACFC \uC54C \uC218 \uC5C6\uC74C"],
  guard: ["guard", "\uAC00\uB4DC"],
  loop: ["loop", "\uBC18\uBCF5"],
  note: ["note", "\uBA54\uBAA8"],
  break: ["chain break", "\uCCB4\uC778 \uB04A\uAE40"],
  neverEnded: ["It had not ended when the trail stopped.", "\uAE30\uB85D\uC774 \uBA48\uCD9C \uB54C\uAE4C\uC9C0 \uB05D\uB098\uC9C0 \uC54A\uC558\uC2B5\uB2C8\uB2E4."],
  underWay: ["It was under way when the trail stopped.", "\uAE30\uB85D\uC774 \uBA48\uCD9C \uB54C \uC9C4\uD589 \uC911\uC774\uC5C8\uC2B5\uB2C8\uB2E4."],
  retryAfter: ["retry after {ms} ms", "{ms} ms \uD6C4 \uC7AC\uC2DC\uB3C4"],
  duplicate: ["duplicate", "\uC911\uBCF5"],
  "fault-rate-limit": ["rate limit", "\uC694\uCCAD \uD55C\uB3C4 \uCD08\uACFC"],
  "fault-quota": ["quota used up", "\uD560\uB2F9\uB7C9 \uC18C\uC9C4"],
  "fault-overloaded": ["server error", "\uC11C\uBC84 \uC624\uB958"],
  "fault-auth": ["rejected credentials", "\uC778\uC99D \uAC70\uBD80"],
  "fault-permission": ["not permitted", "\uAD8C\uD55C \uC5C6\uC74C"],
  "fault-not-found": ["not found", "\uCC3E\uC744 \uC218 \uC5C6\uC74C"],
  "fault-conflict": ["conflict", "\uCDA9\uB3CC"],
  "fault-invalid": ["invalid request", "\uC798\uBABB\uB41C \uC694\uCCAD"],
  "fault-timeout": ["timeout", "\uC2DC\uAC04 \uCD08\uACFC"],
  "fault-network": ["network error", "\uB124\uD2B8\uC6CC\uD06C \uC624\uB958"],
  "fault-cancelled": ["cancelled", "\uCDE8\uC18C\uB428"],
  "fault-context": ["context full", "\uCEE8\uD14D\uC2A4\uD2B8 \uCD08\uACFC"],
  "fault-truncated": ["answer cut off", "\uC751\uB2F5 \uC798\uB9BC"],
  "fault-refused": ["model refused", "\uBAA8\uB378\uC774 \uAC70\uC808\uD568"],
  "fault-protocol": ["protocol error", "\uD504\uB85C\uD1A0\uCF5C \uC624\uB958"],
  root: ["root", "\uC6D0\uC778"],
  rootCause: ["root cause", "\uC6D0\uC778"],
  then: ["then", "\uACBD\uACFC"],
  fix: ["fix", "\uC870\uCE58"],
  none: ["none", "\uC5C6\uC74C"],
  recovered: ["recovered", "\uBCF5\uAD6C\uB428"],
  slow: ["slow", "\uC9C0\uC5F0"],
  caughtBy: ["caught by {guard}", "{guard} \uAC00\uB4DC\uAC00 \uAC10\uC9C0"],
  chainOk: ["chain ok", "\uCCB4\uC778 \uC815\uC0C1"],
  chainBroken: ["chain broken at {n}", "\uCCB4\uC778 \uB04A\uAE40: {n}\uBC88 \uD56D\uBAA9"],
  chainImported: ["imported, not verified", "\uAC00\uC838\uC628 \uAE30\uB85D, \uBBF8\uAC80\uC99D"],
  torn: ["torn by a crash", "\uBE44\uC815\uC0C1 \uC885\uB8CC\uB85C \uC798\uB9BC"],
  altered: ["altered", "\uBCC0\uACBD\uB428"],
  missing: ["missing", "\uB204\uB77D\uB428"],
  previous: ["previous", "\uC774\uC804"],
  next: ["next", "\uB2E4\uC74C"],
  select: ["select", "\uC120\uD0DD"],
  open: ["whole entry", "\uC804\uCCB4 \uBCF4\uAE30"],
  scroll: ["scroll", "\uC2A4\uD06C\uB864"],
  back: ["back", "\uB4A4\uB85C"],
  quit: ["quit", "\uC885\uB8CC"],
  evidence: ["The evidence", "\uADFC\uAC70"],
  intact: ["chain ok: no entry shown here was changed", "\uCCB4\uC778 \uC815\uC0C1: \uC5EC\uAE30 \uBCF4\uC774\uB294 \uD56D\uBAA9\uC740 \uBCC0\uACBD\uB418\uC9C0 \uC54A\uC558\uC2B5\uB2C8\uB2E4"],
  watched: ["Watched: {sources}", "\uAC10\uC2DC \uB300\uC0C1: {sources}"],
  folder: ["In this folder", "\uC774 \uD3F4\uB354\uC758 \uC0AC\uACE0"],
  times: ["{count} times", "{count}\uD68C"],
  firstAt: ["The first that was kept, at {at}", "\uBCF4\uAD00\uB41C \uCCAB \uC0AC\uACE0: {at}"],
  ring: ["The folder's latest entries", "\uC774 \uD3F4\uB354\uC758 \uCD5C\uC2E0 \uD56D\uBAA9"],
  unread: ["Older snapshots that were not read: {count}", "\uC77D\uC9C0 \uC54A\uC740 \uC774\uC804 \uC2A4\uB0C5\uC0F7: {count}\uAC1C"],
  report: ["The report, as programs read it", "\uD504\uB85C\uADF8\uB7A8\uC6A9 \uBCF4\uACE0\uC11C"],
  link: ["Link to this incident", "\uC774 \uC0AC\uACE0\uC758 \uB9C1\uD06C"],
  zoomIn: ["Zoom in", "\uD655\uB300"],
  showAll: ["Show all", "\uC804\uCCB4 \uAD6C\uAC04"],
  burst: ["several incidents: click to zoom", "\uC5EC\uB7EC \uC0AC\uACE0: \uB204\uB974\uBA74 \uD655\uB300"],
  onlyTool: ["List only this tool", "\uC774 \uB3C4\uAD6C\uB9CC \uBCF4\uAE30"],
  allTools: ["All tools", "\uBAA8\uB4E0 \uB3C4\uAD6C"],
  allRuns: ["All runs", "\uBAA8\uB4E0 \uC2E4\uD589"],
  runsTitle: ["Runs", "\uC2E4\uD589"],
  listRun: ["List its calls", "\uC774 \uC2E4\uD589\uC758 \uAE30\uB85D \uBCF4\uAE30"],
  vitals: ["Memory and event loop", "\uBA54\uBAA8\uB9AC\uC640 \uC774\uBCA4\uD2B8 \uB8E8\uD504"],
  heap: ["JavaScript heap", "JavaScript \uD799"],
  resident: ["Process memory", "\uD504\uB85C\uC138\uC2A4 \uBA54\uBAA8\uB9AC"],
  delay: ["Event-loop delay", "\uC774\uBCA4\uD2B8 \uB8E8\uD504 \uC9C0\uC5F0"],
  peak: ["up to {value}", "\uCD5C\uB300 {value}"],
  peakOf: ["up to {value} of {limit}", "{limit} \uC911 \uCD5C\uB300 {value}"],
  limit: ["limit", "\uD55C\uB3C4"],
  tokens: ["Tokens", "\uD1A0\uD070"],
  inputTokens: ["Input of each call", "\uD638\uCD9C\uBCC4 \uC785\uB825"],
  outputTokens: ["Output of each call", "\uD638\uCD9C\uBCC4 \uCD9C\uB825"],
  unnamedModel: ["unnamed model", "\uC774\uB984 \uC5C6\uB294 \uBAA8\uB378"],
  timeline: ["Timeline", "\uD0C0\uC784\uB77C\uC778"],
  byOrder: ["By order", "\uC21C\uC11C\uB300\uB85C"],
  byTime: ["By time", "\uC2DC\uAC04\uB300\uB85C"],
  otherTools: ["{count} other tools", "\uADF8 \uC678 \uB3C4\uAD6C {count}\uAC1C"],
  longest: ["longest", "\uCD5C\uB300"],
  incident: ["incident", "\uC0AC\uACE0"],
  loopTitle: ["The model went round in circles", "\uBAA8\uB378\uC774 \uAC19\uC740 \uD638\uCD9C\uC744 \uBC18\uBCF5\uD588\uC2B5\uB2C8\uB2E4"],
  loopCost: ["The loop alone: {cost}", "\uBC18\uBCF5\uC5D0 \uB4E0 \uBE44\uC6A9: {cost}"],
  listLoop: ["List its calls", "\uC774 \uBC18\uBCF5\uC758 \uAE30\uB85D \uBCF4\uAE30"],
  allCalls: ["All calls", "\uC804\uCCB4 \uAE30\uB85D"],
  filter: ["Filter by tool, code or any text", "\uB3C4\uAD6C, \uCF54\uB4DC, \uB0B4\uC6A9\uC73C\uB85C \uCC3E\uAE30"],
  incidentsOnly: ["Incidents only", "\uC0AC\uACE0\uB9CC"],
  shown: ["{first}\u2013{last} of {count}", "{count}\uAC1C \uC911 {first}\u2013{last}"],
  noMatch: ["No call matches", "\uC77C\uCE58\uD558\uB294 \uAE30\uB85D\uC774 \uC5C6\uC2B5\uB2C8\uB2E4"],
  time: ["time", "\uC2DC\uAC01"],
  tool: ["tool", "\uB3C4\uAD6C"],
  description: ["description", "\uB0B4\uC6A9"],
  latency: ["latency", "\uC18C\uC694 \uC2DC\uAC04"],
  outcome: ["outcome", "\uACB0\uACFC"],
  close: ["Close", "\uB2EB\uAE30"],
  needsScript: ["The timeline and the calls need JavaScript.", "\uD0C0\uC784\uB77C\uC778\uACFC \uAE30\uB85D\uC744 \uBCF4\uB824\uBA74 JavaScript\uAC00 \uD544\uC694\uD569\uB2C8\uB2E4."],
  live: ["REC", "REC"],
  closed: ["STOPPED", "\uC815\uC9C0"],
  dead: ["DEAD", "\uBE44\uC815\uC0C1 \uC885\uB8CC"],
  frozen: ["FROZEN", "\uC751\uB2F5 \uC5C6\uC74C"],
  slot: ["slot {slot}", "\uC2AC\uB86F {slot}"],
  days: ["{count}d", "{count}\uC77C"],
  hours: ["{count}h", "{count}\uC2DC\uAC04"],
  minutes: ["{count}m", "{count}\uBD84"],
  seconds: ["{count}s", "{count}\uCD08"]
};
function labelsOf(lang) {
  const column = LANGS.indexOf(lang);
  return Object.fromEntries(Object.entries(TABLE).map(([key, texts]) => [key, texts[column]]));
}
function fill(label, values) {
  return label.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}
function withCommas(count) {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}
function counted(labels, what, count) {
  return count === 1 ? labels[`${what}One`] : fill(labels[what], { count: withCommas(count) });
}

// src/chain/ending.ts
var STOP_SIGNALS = /* @__PURE__ */ new Map([
  ["SIGHUP", 129],
  ["SIGINT", 130],
  ["SIGTERM", 143]
]);
function isBadEnding({ how, code, signal }) {
  const stopStatus = STOP_SIGNALS.get(signal ?? "");
  if (how === "signal") return stopStatus === void 0;
  if (how === "exit" || how === "drained") return !!code && code !== stopStatus;
  return how !== "closed";
}

// node_modules/ansi-regex/index.js
var ST = String.raw`(?:\u001B\u005C|\u009C)`;
var stringControls = String.raw`\u0018\u001A\u001B\u0080-\u009F`;
var osc = String.raw`(?:\u001B\]|\u009D)[^\u0007${stringControls}]*(?:\u0007|${ST})`;
var controlString = String.raw`(?:\u001B[PX^_k]|[\u0090\u0098\u009E\u009F])[^${stringControls}]*${ST}`;
var linuxPalette = String.raw`\u001B\](?:P[\dA-Fa-f]{7}|R)(?:\u0007|${ST})?`;
var csi = String.raw`(?:\u001B\[|\u009B)[\u0030-\u003F]*[\u0020-\u002F]*[\u0040-\u007E]`;
var escape = String.raw`\u001B(?:[\u0020-\u002F]+[\u0030-\u007E]|[\dA-PR-TZcf-oq-uy=><~|}])`;
var pattern = `${linuxPalette}|${osc}|${controlString}|${csi}|${escape}`;
function ansiRegex({ onlyFirst = false } = {}) {
  return new RegExp(pattern, onlyFirst ? void 0 : "g");
}

// node_modules/strip-ansi/index.js
var regex = ansiRegex();
function stripAnsi(string) {
  if (typeof string !== "string") {
    throw new TypeError(`Expected a \`string\`, got \`${typeof string}\``);
  }
  if (!string.includes("\x1B") && !string.includes("\x9B")) {
    return string;
  }
  return string.replace(regex, "");
}

// node_modules/get-east-asian-width/lookup-data.js
var ambiguousMinimalCodePoint = 161;
var ambiguousMaximumCodePoint = 1114109;
var ambiguousRanges = [161, 161, 164, 164, 167, 168, 170, 170, 173, 174, 176, 180, 182, 186, 188, 191, 198, 198, 208, 208, 215, 216, 222, 225, 230, 230, 232, 234, 236, 237, 240, 240, 242, 243, 247, 250, 252, 252, 254, 254, 257, 257, 273, 273, 275, 275, 283, 283, 294, 295, 299, 299, 305, 307, 312, 312, 319, 322, 324, 324, 328, 331, 333, 333, 338, 339, 358, 359, 363, 363, 462, 462, 464, 464, 466, 466, 468, 468, 470, 470, 472, 472, 474, 474, 476, 476, 593, 593, 609, 609, 708, 708, 711, 711, 713, 715, 717, 717, 720, 720, 728, 731, 733, 733, 735, 735, 768, 879, 913, 929, 931, 937, 945, 961, 963, 969, 1025, 1025, 1040, 1103, 1105, 1105, 8208, 8208, 8211, 8214, 8216, 8217, 8220, 8221, 8224, 8226, 8228, 8231, 8240, 8240, 8242, 8243, 8245, 8245, 8251, 8251, 8254, 8254, 8308, 8308, 8319, 8319, 8321, 8324, 8364, 8364, 8451, 8451, 8453, 8453, 8457, 8457, 8467, 8467, 8470, 8470, 8481, 8482, 8486, 8486, 8491, 8491, 8531, 8532, 8539, 8542, 8544, 8555, 8560, 8569, 8585, 8585, 8592, 8601, 8632, 8633, 8658, 8658, 8660, 8660, 8679, 8679, 8704, 8704, 8706, 8707, 8711, 8712, 8715, 8715, 8719, 8719, 8721, 8721, 8725, 8725, 8730, 8730, 8733, 8736, 8739, 8739, 8741, 8741, 8743, 8748, 8750, 8750, 8756, 8759, 8764, 8765, 8776, 8776, 8780, 8780, 8786, 8786, 8800, 8801, 8804, 8807, 8810, 8811, 8814, 8815, 8834, 8835, 8838, 8839, 8853, 8853, 8857, 8857, 8869, 8869, 8895, 8895, 8978, 8978, 9312, 9449, 9451, 9547, 9552, 9587, 9600, 9615, 9618, 9621, 9632, 9633, 9635, 9641, 9650, 9651, 9654, 9655, 9660, 9661, 9664, 9665, 9670, 9672, 9675, 9675, 9678, 9681, 9698, 9701, 9711, 9711, 9733, 9734, 9737, 9737, 9742, 9743, 9756, 9756, 9758, 9758, 9792, 9792, 9794, 9794, 9824, 9825, 9827, 9829, 9831, 9834, 9836, 9837, 9839, 9839, 9886, 9887, 9919, 9919, 9926, 9933, 9935, 9939, 9941, 9953, 9955, 9955, 9960, 9961, 9963, 9969, 9972, 9972, 9974, 9977, 9979, 9980, 9982, 9983, 10045, 10045, 10102, 10111, 11094, 11097, 12872, 12879, 57344, 63743, 65024, 65039, 65533, 65533, 127232, 127242, 127248, 127277, 127280, 127337, 127344, 127373, 127375, 127376, 127387, 127404, 917760, 917999, 983040, 1048573, 1048576, 1114109];
var fullwidthMinimalCodePoint = 12288;
var fullwidthMaximumCodePoint = 65510;
var fullwidthRanges = [12288, 12288, 65281, 65376, 65504, 65510];
var wideMinimalCodePoint = 4352;
var wideMaximumCodePoint = 262141;
var wideRanges = [4352, 4447, 8986, 8987, 9001, 9002, 9193, 9196, 9200, 9200, 9203, 9203, 9725, 9726, 9748, 9749, 9776, 9783, 9800, 9811, 9855, 9855, 9866, 9871, 9875, 9875, 9889, 9889, 9898, 9899, 9917, 9918, 9924, 9925, 9934, 9934, 9940, 9940, 9962, 9962, 9970, 9971, 9973, 9973, 9978, 9978, 9981, 9981, 9989, 9989, 9994, 9995, 10024, 10024, 10060, 10060, 10062, 10062, 10067, 10069, 10071, 10071, 10133, 10135, 10160, 10160, 10175, 10175, 11035, 11036, 11088, 11088, 11093, 11093, 11904, 11929, 11931, 12019, 12032, 12245, 12272, 12287, 12289, 12350, 12353, 12438, 12441, 12543, 12549, 12591, 12593, 12686, 12688, 12773, 12783, 12830, 12832, 12871, 12880, 42124, 42128, 42182, 43360, 43388, 44032, 55203, 63744, 64255, 65040, 65049, 65072, 65106, 65108, 65126, 65128, 65131, 94176, 94180, 94192, 94198, 94208, 101594, 101631, 101664, 101760, 101874, 101888, 102801, 102816, 102866, 110576, 110579, 110581, 110587, 110589, 110590, 110592, 110888, 110898, 110898, 110928, 110930, 110933, 110933, 110948, 110952, 110960, 111355, 119552, 119638, 119648, 119670, 126980, 126980, 127183, 127183, 127374, 127374, 127377, 127386, 127406, 127406, 127488, 127490, 127504, 127547, 127552, 127560, 127568, 127569, 127584, 127589, 127744, 127776, 127789, 127797, 127799, 127868, 127870, 127891, 127904, 127946, 127951, 127955, 127968, 127984, 127988, 127988, 127992, 128062, 128064, 128064, 128066, 128252, 128255, 128317, 128331, 128334, 128336, 128359, 128378, 128378, 128405, 128406, 128420, 128420, 128507, 128591, 128640, 128709, 128716, 128716, 128720, 128722, 128725, 128729, 128732, 128735, 128747, 128748, 128756, 128764, 128986, 128986, 128992, 129003, 129008, 129008, 129292, 129338, 129340, 129349, 129351, 129535, 129648, 129660, 129664, 129734, 129736, 129736, 129740, 129757, 129759, 129771, 129775, 129786, 131072, 196605, 196608, 262141];

// node_modules/get-east-asian-width/utilities.js
var isInRange = (ranges, codePoint) => {
  let low = 0;
  let high = Math.floor(ranges.length / 2) - 1;
  while (low <= high) {
    const mid = Math.floor((low + high) / 2);
    const i = mid * 2;
    if (codePoint < ranges[i]) {
      high = mid - 1;
    } else if (codePoint > ranges[i + 1]) {
      low = mid + 1;
    } else {
      return true;
    }
  }
  return false;
};

// node_modules/get-east-asian-width/lookup.js
var commonCjkCodePoint = 19968;
var [wideFastPathStart, wideFastPathEnd] = /* @__PURE__ */ findWideFastPathRange(wideRanges);
function findWideFastPathRange(ranges) {
  let fastPathStart = ranges[0];
  let fastPathEnd = ranges[1];
  for (let index = 0; index < ranges.length; index += 2) {
    const start = ranges[index];
    const end = ranges[index + 1];
    if (commonCjkCodePoint >= start && commonCjkCodePoint <= end) {
      return [start, end];
    }
    if (end - start > fastPathEnd - fastPathStart) {
      fastPathStart = start;
      fastPathEnd = end;
    }
  }
  return [fastPathStart, fastPathEnd];
}
var isAmbiguous = (codePoint) => {
  if (codePoint < ambiguousMinimalCodePoint || codePoint > ambiguousMaximumCodePoint) {
    return false;
  }
  return isInRange(ambiguousRanges, codePoint);
};
var isFullwidth = (codePoint) => {
  if (codePoint < fullwidthMinimalCodePoint || codePoint > fullwidthMaximumCodePoint) {
    return false;
  }
  return isInRange(fullwidthRanges, codePoint);
};
var isWide = (codePoint) => {
  if (codePoint >= wideFastPathStart && codePoint <= wideFastPathEnd) {
    return true;
  }
  if (codePoint < wideMinimalCodePoint || codePoint > wideMaximumCodePoint) {
    return false;
  }
  return isInRange(wideRanges, codePoint);
};

// node_modules/get-east-asian-width/index.js
function validate(codePoint) {
  if (!Number.isSafeInteger(codePoint)) {
    throw new TypeError(`Expected a code point, got \`${typeof codePoint}\`.`);
  }
}
function eastAsianWidth(codePoint, { ambiguousAsWide = false } = {}) {
  validate(codePoint);
  if (isFullwidth(codePoint) || isWide(codePoint) || ambiguousAsWide && isAmbiguous(codePoint)) {
    return 2;
  }
  return 1;
}

// node_modules/emoji-regex/index.mjs
var emoji_regex_default = () => {
  return /[#*0-9]\uFE0F?\u20E3|[\xA9\xAE\u203C\u2049\u2122\u2139\u2194-\u2199\u21A9\u21AA\u231A\u231B\u2328\u23CF\u23ED-\u23EF\u23F1\u23F2\u23F8-\u23FA\u24C2\u25AA\u25AB\u25B6\u25C0\u25FB\u25FC\u25FE\u2600-\u2604\u260E\u2611\u2614\u2615\u2618\u2620\u2622\u2623\u2626\u262A\u262E\u262F\u2638-\u263A\u2640\u2642\u2648-\u2653\u265F\u2660\u2663\u2665\u2666\u2668\u267B\u267E\u267F\u2692\u2694-\u2697\u2699\u269B\u269C\u26A0\u26A7\u26AA\u26B0\u26B1\u26BD\u26BE\u26C4\u26C8\u26CF\u26D1\u26E9\u26F0-\u26F5\u26F7\u26F8\u26FA\u2702\u2708\u2709\u270F\u2712\u2714\u2716\u271D\u2721\u2733\u2734\u2744\u2747\u2757\u2763\u27A1\u2934\u2935\u2B05-\u2B07\u2B1B\u2B1C\u2B55\u3030\u303D\u3297\u3299]\uFE0F?|[\u261D\u270C\u270D](?:\uD83C[\uDFFB-\uDFFF]|\uFE0F)?|[\u270A\u270B](?:\uD83C[\uDFFB-\uDFFF])?|[\u23E9-\u23EC\u23F0\u23F3\u25FD\u2693\u26A1\u26AB\u26C5\u26CE\u26D4\u26EA\u26FD\u2705\u2728\u274C\u274E\u2753-\u2755\u2795-\u2797\u27B0\u27BF\u2B50]|\u26D3\uFE0F?(?:\u200D\uD83D\uDCA5)?|\u26F9(?:\uD83C[\uDFFB-\uDFFF]|\uFE0F)?(?:\u200D[\u2640\u2642]\uFE0F?)?|\u2764\uFE0F?(?:\u200D(?:\uD83D\uDD25|\uD83E\uDE79))?|\uD83C(?:[\uDC04\uDD70\uDD71\uDD7E\uDD7F\uDE02\uDE37\uDF21\uDF24-\uDF2C\uDF36\uDF7D\uDF96\uDF97\uDF99-\uDF9B\uDF9E\uDF9F\uDFCD\uDFCE\uDFD4-\uDFDF\uDFF5\uDFF7]\uFE0F?|[\uDF85\uDFC2\uDFC7](?:\uD83C[\uDFFB-\uDFFF])?|[\uDFC4\uDFCA](?:\uD83C[\uDFFB-\uDFFF])?(?:\u200D[\u2640\u2642]\uFE0F?)?|[\uDFCB\uDFCC](?:\uD83C[\uDFFB-\uDFFF]|\uFE0F)?(?:\u200D[\u2640\u2642]\uFE0F?)?|[\uDCCF\uDD8E\uDD91-\uDD9A\uDE01\uDE1A\uDE2F\uDE32-\uDE36\uDE38-\uDE3A\uDE50\uDE51\uDF00-\uDF20\uDF2D-\uDF35\uDF37-\uDF43\uDF45-\uDF4A\uDF4C-\uDF7C\uDF7E-\uDF84\uDF86-\uDF93\uDFA0-\uDFC1\uDFC5\uDFC6\uDFC8\uDFC9\uDFCF-\uDFD3\uDFE0-\uDFF0\uDFF8-\uDFFF]|\uDDE6\uD83C[\uDDE8-\uDDEC\uDDEE\uDDF1\uDDF2\uDDF4\uDDF6-\uDDFA\uDDFC\uDDFD\uDDFF]|\uDDE7\uD83C[\uDDE6\uDDE7\uDDE9-\uDDEF\uDDF1-\uDDF4\uDDF6-\uDDF9\uDDFB\uDDFC\uDDFE\uDDFF]|\uDDE8\uD83C[\uDDE6\uDDE8\uDDE9\uDDEB-\uDDEE\uDDF0-\uDDF7\uDDFA-\uDDFF]|\uDDE9\uD83C[\uDDEA\uDDEC\uDDEF\uDDF0\uDDF2\uDDF4\uDDFF]|\uDDEA\uD83C[\uDDE6\uDDE8\uDDEA\uDDEC\uDDED\uDDF7-\uDDFA]|\uDDEB\uD83C[\uDDEE-\uDDF0\uDDF2\uDDF4\uDDF7]|\uDDEC\uD83C[\uDDE6\uDDE7\uDDE9-\uDDEE\uDDF1-\uDDF3\uDDF5-\uDDFA\uDDFC\uDDFE]|\uDDED\uD83C[\uDDF0\uDDF2\uDDF3\uDDF7\uDDF9\uDDFA]|\uDDEE\uD83C[\uDDE8-\uDDEA\uDDF1-\uDDF4\uDDF6-\uDDF9]|\uDDEF\uD83C[\uDDEA\uDDF2\uDDF4\uDDF5]|\uDDF0\uD83C[\uDDEA\uDDEC-\uDDEE\uDDF2\uDDF3\uDDF5\uDDF7\uDDFC\uDDFE\uDDFF]|\uDDF1\uD83C[\uDDE6-\uDDE8\uDDEE\uDDF0\uDDF7-\uDDFB\uDDFE]|\uDDF2\uD83C[\uDDE6\uDDE8-\uDDED\uDDF0-\uDDFF]|\uDDF3\uD83C[\uDDE6\uDDE8\uDDEA-\uDDEC\uDDEE\uDDF1\uDDF4\uDDF5\uDDF7\uDDFA\uDDFF]|\uDDF4\uD83C\uDDF2|\uDDF5\uD83C[\uDDE6\uDDEA-\uDDED\uDDF0-\uDDF3\uDDF7-\uDDF9\uDDFC\uDDFE]|\uDDF6\uD83C\uDDE6|\uDDF7\uD83C[\uDDEA\uDDF4\uDDF8\uDDFA\uDDFC]|\uDDF8\uD83C[\uDDE6-\uDDEA\uDDEC-\uDDF4\uDDF7-\uDDF9\uDDFB\uDDFD-\uDDFF]|\uDDF9\uD83C[\uDDE6\uDDE8\uDDE9\uDDEB-\uDDED\uDDEF-\uDDF4\uDDF7\uDDF9\uDDFB\uDDFC\uDDFF]|\uDDFA\uD83C[\uDDE6\uDDEC\uDDF2\uDDF3\uDDF8\uDDFE\uDDFF]|\uDDFB\uD83C[\uDDE6\uDDE8\uDDEA\uDDEC\uDDEE\uDDF3\uDDFA]|\uDDFC\uD83C[\uDDEB\uDDF8]|\uDDFD\uD83C\uDDF0|\uDDFE\uD83C[\uDDEA\uDDF9]|\uDDFF\uD83C[\uDDE6\uDDF2\uDDFC]|\uDF44(?:\u200D\uD83D\uDFEB)?|\uDF4B(?:\u200D\uD83D\uDFE9)?|\uDFC3(?:\uD83C[\uDFFB-\uDFFF])?(?:\u200D(?:[\u2640\u2642]\uFE0F?(?:\u200D\u27A1\uFE0F?)?|\u27A1\uFE0F?))?|\uDFF3\uFE0F?(?:\u200D(?:\u26A7\uFE0F?|\uD83C\uDF08))?|\uDFF4(?:\u200D\u2620\uFE0F?|\uDB40\uDC67\uDB40\uDC62\uDB40(?:\uDC65\uDB40\uDC6E\uDB40\uDC67|\uDC73\uDB40\uDC63\uDB40\uDC74|\uDC77\uDB40\uDC6C\uDB40\uDC73)\uDB40\uDC7F)?)|\uD83D(?:[\uDC3F\uDCFD\uDD49\uDD4A\uDD6F\uDD70\uDD73\uDD76-\uDD79\uDD87\uDD8A-\uDD8D\uDDA5\uDDA8\uDDB1\uDDB2\uDDBC\uDDC2-\uDDC4\uDDD1-\uDDD3\uDDDC-\uDDDE\uDDE1\uDDE3\uDDE8\uDDEF\uDDF3\uDDFA\uDECB\uDECD-\uDECF\uDEE0-\uDEE5\uDEE9\uDEF0\uDEF3]\uFE0F?|[\uDC42\uDC43\uDC46-\uDC50\uDC66\uDC67\uDC6B-\uDC6D\uDC72\uDC74-\uDC76\uDC78\uDC7C\uDC83\uDC85\uDC8F\uDC91\uDCAA\uDD7A\uDD95\uDD96\uDE4C\uDE4F\uDEC0\uDECC](?:\uD83C[\uDFFB-\uDFFF])?|[\uDC6E-\uDC71\uDC73\uDC77\uDC81\uDC82\uDC86\uDC87\uDE45-\uDE47\uDE4B\uDE4D\uDE4E\uDEA3\uDEB4\uDEB5](?:\uD83C[\uDFFB-\uDFFF])?(?:\u200D[\u2640\u2642]\uFE0F?)?|[\uDD74\uDD90](?:\uD83C[\uDFFB-\uDFFF]|\uFE0F)?|[\uDC00-\uDC07\uDC09-\uDC14\uDC16-\uDC25\uDC27-\uDC3A\uDC3C-\uDC3E\uDC40\uDC44\uDC45\uDC51-\uDC65\uDC6A\uDC79-\uDC7B\uDC7D-\uDC80\uDC84\uDC88-\uDC8E\uDC90\uDC92-\uDCA9\uDCAB-\uDCFC\uDCFF-\uDD3D\uDD4B-\uDD4E\uDD50-\uDD67\uDDA4\uDDFB-\uDE2D\uDE2F-\uDE34\uDE37-\uDE41\uDE43\uDE44\uDE48-\uDE4A\uDE80-\uDEA2\uDEA4-\uDEB3\uDEB7-\uDEBF\uDEC1-\uDEC5\uDED0-\uDED2\uDED5-\uDED8\uDEDC-\uDEDF\uDEEB\uDEEC\uDEF4-\uDEFC\uDFE0-\uDFEB\uDFF0]|\uDC08(?:\u200D\u2B1B)?|\uDC15(?:\u200D\uD83E\uDDBA)?|\uDC26(?:\u200D(?:\u2B1B|\uD83D\uDD25))?|\uDC3B(?:\u200D\u2744\uFE0F?)?|\uDC41\uFE0F?(?:\u200D\uD83D\uDDE8\uFE0F?)?|\uDC68(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D\uD83D(?:\uDC8B\u200D\uD83D)?\uDC68|\uD83C[\uDF3E\uDF73\uDF7C\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDC68\uDC69]\u200D\uD83D(?:\uDC66(?:\u200D\uD83D\uDC66)?|\uDC67(?:\u200D\uD83D[\uDC66\uDC67])?)|[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC66(?:\u200D\uD83D\uDC66)?|\uDC67(?:\u200D\uD83D[\uDC66\uDC67])?)|\uD83E(?:[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3]))|\uD83C(?:\uDFFB(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D\uD83D(?:\uDC8B\u200D\uD83D)?\uDC68\uD83C[\uDFFB-\uDFFF]|\uD83C[\uDF3E\uDF73\uDF7C\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC30\u200D\uD83D\uDC68\uD83C[\uDFFC-\uDFFF])|\uD83E(?:[\uDD1D\uDEEF]\u200D\uD83D\uDC68\uD83C[\uDFFC-\uDFFF]|[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3])))?|\uDFFC(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D\uD83D(?:\uDC8B\u200D\uD83D)?\uDC68\uD83C[\uDFFB-\uDFFF]|\uD83C[\uDF3E\uDF73\uDF7C\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC30\u200D\uD83D\uDC68\uD83C[\uDFFB\uDFFD-\uDFFF])|\uD83E(?:[\uDD1D\uDEEF]\u200D\uD83D\uDC68\uD83C[\uDFFB\uDFFD-\uDFFF]|[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3])))?|\uDFFD(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D\uD83D(?:\uDC8B\u200D\uD83D)?\uDC68\uD83C[\uDFFB-\uDFFF]|\uD83C[\uDF3E\uDF73\uDF7C\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC30\u200D\uD83D\uDC68\uD83C[\uDFFB\uDFFC\uDFFE\uDFFF])|\uD83E(?:[\uDD1D\uDEEF]\u200D\uD83D\uDC68\uD83C[\uDFFB\uDFFC\uDFFE\uDFFF]|[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3])))?|\uDFFE(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D\uD83D(?:\uDC8B\u200D\uD83D)?\uDC68\uD83C[\uDFFB-\uDFFF]|\uD83C[\uDF3E\uDF73\uDF7C\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC30\u200D\uD83D\uDC68\uD83C[\uDFFB-\uDFFD\uDFFF])|\uD83E(?:[\uDD1D\uDEEF]\u200D\uD83D\uDC68\uD83C[\uDFFB-\uDFFD\uDFFF]|[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3])))?|\uDFFF(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D\uD83D(?:\uDC8B\u200D\uD83D)?\uDC68\uD83C[\uDFFB-\uDFFF]|\uD83C[\uDF3E\uDF73\uDF7C\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC30\u200D\uD83D\uDC68\uD83C[\uDFFB-\uDFFE])|\uD83E(?:[\uDD1D\uDEEF]\u200D\uD83D\uDC68\uD83C[\uDFFB-\uDFFE]|[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3])))?))?|\uDC69(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D\uD83D(?:\uDC8B\u200D\uD83D)?[\uDC68\uDC69]|\uD83C[\uDF3E\uDF73\uDF7C\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC66(?:\u200D\uD83D\uDC66)?|\uDC67(?:\u200D\uD83D[\uDC66\uDC67])?|\uDC69\u200D\uD83D(?:\uDC66(?:\u200D\uD83D\uDC66)?|\uDC67(?:\u200D\uD83D[\uDC66\uDC67])?))|\uD83E(?:[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3]))|\uD83C(?:\uDFFB(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D\uD83D(?:[\uDC68\uDC69]|\uDC8B\u200D\uD83D[\uDC68\uDC69])\uD83C[\uDFFB-\uDFFF]|\uD83C[\uDF3E\uDF73\uDF7C\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC30\u200D\uD83D\uDC69\uD83C[\uDFFC-\uDFFF])|\uD83E(?:[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3]|\uDD1D\u200D\uD83D[\uDC68\uDC69]\uD83C[\uDFFC-\uDFFF]|\uDEEF\u200D\uD83D\uDC69\uD83C[\uDFFC-\uDFFF])))?|\uDFFC(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D\uD83D(?:[\uDC68\uDC69]|\uDC8B\u200D\uD83D[\uDC68\uDC69])\uD83C[\uDFFB-\uDFFF]|\uD83C[\uDF3E\uDF73\uDF7C\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC30\u200D\uD83D\uDC69\uD83C[\uDFFB\uDFFD-\uDFFF])|\uD83E(?:[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3]|\uDD1D\u200D\uD83D[\uDC68\uDC69]\uD83C[\uDFFB\uDFFD-\uDFFF]|\uDEEF\u200D\uD83D\uDC69\uD83C[\uDFFB\uDFFD-\uDFFF])))?|\uDFFD(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D\uD83D(?:[\uDC68\uDC69]|\uDC8B\u200D\uD83D[\uDC68\uDC69])\uD83C[\uDFFB-\uDFFF]|\uD83C[\uDF3E\uDF73\uDF7C\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC30\u200D\uD83D\uDC69\uD83C[\uDFFB\uDFFC\uDFFE\uDFFF])|\uD83E(?:[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3]|\uDD1D\u200D\uD83D[\uDC68\uDC69]\uD83C[\uDFFB\uDFFC\uDFFE\uDFFF]|\uDEEF\u200D\uD83D\uDC69\uD83C[\uDFFB\uDFFC\uDFFE\uDFFF])))?|\uDFFE(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D\uD83D(?:[\uDC68\uDC69]|\uDC8B\u200D\uD83D[\uDC68\uDC69])\uD83C[\uDFFB-\uDFFF]|\uD83C[\uDF3E\uDF73\uDF7C\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC30\u200D\uD83D\uDC69\uD83C[\uDFFB-\uDFFD\uDFFF])|\uD83E(?:[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3]|\uDD1D\u200D\uD83D[\uDC68\uDC69]\uD83C[\uDFFB-\uDFFD\uDFFF]|\uDEEF\u200D\uD83D\uDC69\uD83C[\uDFFB-\uDFFD\uDFFF])))?|\uDFFF(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D\uD83D(?:[\uDC68\uDC69]|\uDC8B\u200D\uD83D[\uDC68\uDC69])\uD83C[\uDFFB-\uDFFF]|\uD83C[\uDF3E\uDF73\uDF7C\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC30\u200D\uD83D\uDC69\uD83C[\uDFFB-\uDFFE])|\uD83E(?:[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3]|\uDD1D\u200D\uD83D[\uDC68\uDC69]\uD83C[\uDFFB-\uDFFE]|\uDEEF\u200D\uD83D\uDC69\uD83C[\uDFFB-\uDFFE])))?))?|\uDD75(?:\uD83C[\uDFFB-\uDFFF]|\uFE0F)?(?:\u200D[\u2640\u2642]\uFE0F?)?|\uDE2E(?:\u200D\uD83D\uDCA8)?|\uDE35(?:\u200D\uD83D\uDCAB)?|\uDE36(?:\u200D\uD83C\uDF2B\uFE0F?)?|\uDE42(?:\u200D[\u2194\u2195]\uFE0F?)?|\uDEB6(?:\uD83C[\uDFFB-\uDFFF])?(?:\u200D(?:[\u2640\u2642]\uFE0F?(?:\u200D\u27A1\uFE0F?)?|\u27A1\uFE0F?))?)|\uD83E(?:[\uDD0C\uDD0F\uDD18-\uDD1F\uDD30-\uDD34\uDD36\uDD77\uDDB5\uDDB6\uDDBB\uDDD2\uDDD3\uDDD5\uDEC3-\uDEC5\uDEF0\uDEF2-\uDEF8](?:\uD83C[\uDFFB-\uDFFF])?|[\uDD26\uDD35\uDD37-\uDD39\uDD3C-\uDD3E\uDDB8\uDDB9\uDDCD\uDDCF\uDDD4\uDDD6-\uDDDD](?:\uD83C[\uDFFB-\uDFFF])?(?:\u200D[\u2640\u2642]\uFE0F?)?|[\uDDDE\uDDDF](?:\u200D[\u2640\u2642]\uFE0F?)?|[\uDD0D\uDD0E\uDD10-\uDD17\uDD20-\uDD25\uDD27-\uDD2F\uDD3A\uDD3F-\uDD45\uDD47-\uDD76\uDD78-\uDDB4\uDDB7\uDDBA\uDDBC-\uDDCC\uDDD0\uDDE0-\uDDFF\uDE70-\uDE7C\uDE80-\uDE8A\uDE8E-\uDEC2\uDEC6\uDEC8\uDECD-\uDEDC\uDEDF-\uDEEA\uDEEF]|\uDDCE(?:\uD83C[\uDFFB-\uDFFF])?(?:\u200D(?:[\u2640\u2642]\uFE0F?(?:\u200D\u27A1\uFE0F?)?|\u27A1\uFE0F?))?|\uDDD1(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\uD83C[\uDF3E\uDF73\uDF7C\uDF84\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uD83E(?:[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3\uDE70]|\uDD1D\u200D\uD83E\uDDD1|\uDDD1\u200D\uD83E\uDDD2(?:\u200D\uD83E\uDDD2)?|\uDDD2(?:\u200D\uD83E\uDDD2)?))|\uD83C(?:\uDFFB(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D(?:\uD83D\uDC8B\u200D)?\uD83E\uDDD1\uD83C[\uDFFC-\uDFFF]|\uD83C[\uDF3E\uDF73\uDF7C\uDF84\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC30\u200D\uD83E\uDDD1\uD83C[\uDFFC-\uDFFF])|\uD83E(?:[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3\uDE70]|\uDD1D\u200D\uD83E\uDDD1\uD83C[\uDFFB-\uDFFF]|\uDEEF\u200D\uD83E\uDDD1\uD83C[\uDFFC-\uDFFF])))?|\uDFFC(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D(?:\uD83D\uDC8B\u200D)?\uD83E\uDDD1\uD83C[\uDFFB\uDFFD-\uDFFF]|\uD83C[\uDF3E\uDF73\uDF7C\uDF84\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC30\u200D\uD83E\uDDD1\uD83C[\uDFFB\uDFFD-\uDFFF])|\uD83E(?:[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3\uDE70]|\uDD1D\u200D\uD83E\uDDD1\uD83C[\uDFFB-\uDFFF]|\uDEEF\u200D\uD83E\uDDD1\uD83C[\uDFFB\uDFFD-\uDFFF])))?|\uDFFD(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D(?:\uD83D\uDC8B\u200D)?\uD83E\uDDD1\uD83C[\uDFFB\uDFFC\uDFFE\uDFFF]|\uD83C[\uDF3E\uDF73\uDF7C\uDF84\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC30\u200D\uD83E\uDDD1\uD83C[\uDFFB\uDFFC\uDFFE\uDFFF])|\uD83E(?:[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3\uDE70]|\uDD1D\u200D\uD83E\uDDD1\uD83C[\uDFFB-\uDFFF]|\uDEEF\u200D\uD83E\uDDD1\uD83C[\uDFFB\uDFFC\uDFFE\uDFFF])))?|\uDFFE(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D(?:\uD83D\uDC8B\u200D)?\uD83E\uDDD1\uD83C[\uDFFB-\uDFFD\uDFFF]|\uD83C[\uDF3E\uDF73\uDF7C\uDF84\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC30\u200D\uD83E\uDDD1\uD83C[\uDFFB-\uDFFD\uDFFF])|\uD83E(?:[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3\uDE70]|\uDD1D\u200D\uD83E\uDDD1\uD83C[\uDFFB-\uDFFF]|\uDEEF\u200D\uD83E\uDDD1\uD83C[\uDFFB-\uDFFD\uDFFF])))?|\uDFFF(?:\u200D(?:[\u2695\u2696\u2708]\uFE0F?|\u2764\uFE0F?\u200D(?:\uD83D\uDC8B\u200D)?\uD83E\uDDD1\uD83C[\uDFFB-\uDFFE]|\uD83C[\uDF3E\uDF73\uDF7C\uDF84\uDF93\uDFA4\uDFA8\uDFEB\uDFED]|\uD83D(?:[\uDCBB\uDCBC\uDD27\uDD2C\uDE80\uDE92]|\uDC30\u200D\uD83E\uDDD1\uD83C[\uDFFB-\uDFFE])|\uD83E(?:[\uDDAF\uDDBC\uDDBD](?:\u200D\u27A1\uFE0F?)?|[\uDDB0-\uDDB3\uDE70]|\uDD1D\u200D\uD83E\uDDD1\uD83C[\uDFFB-\uDFFF]|\uDEEF\u200D\uD83E\uDDD1\uD83C[\uDFFB-\uDFFE])))?))?|\uDEF1(?:\uD83C(?:\uDFFB(?:\u200D\uD83E\uDEF2\uD83C[\uDFFC-\uDFFF])?|\uDFFC(?:\u200D\uD83E\uDEF2\uD83C[\uDFFB\uDFFD-\uDFFF])?|\uDFFD(?:\u200D\uD83E\uDEF2\uD83C[\uDFFB\uDFFC\uDFFE\uDFFF])?|\uDFFE(?:\u200D\uD83E\uDEF2\uD83C[\uDFFB-\uDFFD\uDFFF])?|\uDFFF(?:\u200D\uD83E\uDEF2\uD83C[\uDFFB-\uDFFE])?))?)/g;
};

// node_modules/string-width/index.js
var segmenter = new Intl.Segmenter();
var defaultIgnorableCodePointRegex = /^\p{Default_Ignorable_Code_Point}$/u;
function stringWidth(string, options = {}) {
  if (typeof string !== "string" || string.length === 0) {
    return 0;
  }
  const {
    ambiguousIsNarrow = true,
    countAnsiEscapeCodes = false
  } = options;
  if (!countAnsiEscapeCodes) {
    string = stripAnsi(string);
  }
  if (string.length === 0) {
    return 0;
  }
  let width = 0;
  const eastAsianWidthOptions = { ambiguousAsWide: !ambiguousIsNarrow };
  for (const { segment: character } of segmenter.segment(string)) {
    const codePoint = character.codePointAt(0);
    if (codePoint <= 31 || codePoint >= 127 && codePoint <= 159) {
      continue;
    }
    if (codePoint >= 8203 && codePoint <= 8207 || codePoint === 65279) {
      continue;
    }
    if (codePoint >= 768 && codePoint <= 879 || codePoint >= 6832 && codePoint <= 6911 || codePoint >= 7616 && codePoint <= 7679 || codePoint >= 8400 && codePoint <= 8447 || codePoint >= 65056 && codePoint <= 65071) {
      continue;
    }
    if (codePoint >= 55296 && codePoint <= 57343) {
      continue;
    }
    if (codePoint >= 65024 && codePoint <= 65039) {
      continue;
    }
    if (defaultIgnorableCodePointRegex.test(character)) {
      continue;
    }
    if (emoji_regex_default().test(character)) {
      width += 2;
      continue;
    }
    width += eastAsianWidth(codePoint, eastAsianWidthOptions);
  }
  return width;
}

// src/replay/tones.ts
var PALETTE = {
  orange: { xterm: 166, hex: "#d75f00" },
  blue: { xterm: 26, hex: "#005fd7" },
  grey: { xterm: 241, hex: "#626262" },
  teal: { xterm: 30, hex: "#008787" },
  purple: { xterm: 97, hex: "#875faf" },
  red: { xterm: 1, hex: "#d75f5f" },
  yellow: { xterm: 3, hex: "#d7af00" },
  green: { xterm: 2, hex: "#5faf5f" },
  dim: { xterm: 244, hex: "#808080" }
};

// src/replay/spans.ts
var WHITE = 231;
var segmenter2 = new Intl.Segmenter();
function columnsOf(text) {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}
function widthOf(line) {
  return line.reduce((columns, { text }) => columns + columnsOf(text), 0);
}
function graphemes(text) {
  const pieces = text.match(/[^]{1,512}/gu) ?? [];
  return pieces.flatMap((piece) => Array.from(segmenter2.segment(piece), ({ segment }) => segment));
}
function fitting(chars, columns) {
  let used = 0;
  const overflow = chars.findIndex((char) => (used += columnsOf(char)) > columns);
  return overflow === -1 ? chars.length : overflow;
}
function cut(text, columns, keep = "start") {
  if (columnsOf(text) <= columns) return text;
  if (columns < 1) return "";
  const chars = graphemes(text);
  if (keep === "start") return `${chars.slice(0, fitting(chars, columns - 1)).join("")}\u2026`;
  return `\u2026${chars.slice(chars.length - fitting(chars.toReversed(), columns - 1)).join("")}`;
}
function cutLine(line, columns) {
  if (widthOf(line) <= columns) return line;
  const kept = [];
  for (const span of line) {
    const room = columns - widthOf(kept);
    if (columnsOf(span.text) >= room) return [...kept, { ...span, text: cut(`${span.text} `, room) }];
    kept.push(span);
  }
  return kept;
}
function gap(columns) {
  return { text: " ".repeat(Math.max(0, columns)) };
}
function fit(line, columns) {
  const kept = cutLine(line, columns);
  return [...kept, gap(columns - widthOf(kept))];
}
function wrap(text, columns) {
  const lines = [];
  let line = "";
  let used = 0;
  for (const char of graphemes(text)) {
    const needed = columnsOf(char);
    if (used + needed > columns && line !== "") {
      const afterSpace = line.lastIndexOf(" ") + 1;
      const end = afterSpace > line.length / 2 ? afterSpace : line.length;
      lines.push(line.slice(0, end));
      line = line.slice(end);
      used = columnsOf(line);
    }
    line += char;
    used += needed;
  }
  return [...lines, line];
}
function paint(line, color) {
  return line.map(color ? painted : plain).join("");
}
function plain({ text, filled }) {
  return filled ? text.replace(/^ (.*) $/, "[$1]") : text;
}
function painted({ text, tone, bold, filled }) {
  const codes = bold ? ["1"] : [];
  if (tone) {
    const { xterm } = PALETTE[tone];
    codes.push(filled ? `38;5;${WHITE};48;5;${xterm}` : xterm < 8 ? `3${xterm}` : `38;5;${xterm}`);
  }
  return codes.length > 0 ? `\x1B[${codes.join(";")}m${text}\x1B[0m` : text;
}

// src/replay/times.ts
var two = (count) => String(count).padStart(2, "0");
function clockOf(at) {
  const date = new Date(at);
  return Number.isNaN(date.getTime()) ? "--:--:--" : [date.getHours(), date.getMinutes(), date.getSeconds()].map(two).join(":");
}
function dateOf(at) {
  const date = new Date(at);
  return Number.isNaN(date.getTime()) ? "" : `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
}
function dateAndClockOf(at) {
  return `${dateOf(at)} ${clockOf(at)}`.trim();
}
function ageOf(ms, labels) {
  const seconds = Math.max(0, Math.floor(ms / 1e3) || 0);
  const units = [
    { label: labels.days, count: Math.floor(seconds / 86400) },
    { label: labels.hours, count: Math.floor(seconds / 3600) % 24 },
    { label: labels.minutes, count: Math.floor(seconds / 60) % 60 },
    { label: labels.seconds, count: seconds % 60 }
  ];
  const shown = units.slice(units.findIndex(({ count }) => count > 0)).slice(0, 2);
  return shown.map(({ label, count }) => fill(label, { count })).join(" ");
}

// src/replay/status-line.ts
var MAX_PROBLEM_CHARS = 120;
var LEAST_PROBLEM_COLUMNS = 24;
var LOOKS = {
  live: { dot: "\u25CF", tone: "red" },
  frozen: { dot: "\u25CC", tone: "yellow" },
  closed: { dot: "\u25A0", tone: "dim" },
  dead: { dot: "\u2715", tone: "purple" }
};
var DROPPED_WHEN_NARROW = ["clock", "age", "calls"];
function statusParts(status, { lang, now }) {
  const { writer, startedAt, lastAt, totals, slot, ending, problem } = status;
  const labels = labelsOf(lang);
  const hasFailed = writer === "closed" && ending !== void 0 && isBadEnding(ending);
  const state = writer === "attended" ? "live" : hasFailed ? "dead" : writer;
  const { dot, tone } = LOOKS[state];
  const clock = state === "closed" || state === "dead" ? new Date(lastAt ?? startedAt) : now;
  const incidents = counted(labels, "incidents", totals.incidents);
  const parts = [
    { name: "dot", text: dot, tone },
    { name: "state", text: labels[state], tone, bold: true },
    slot !== void 0 && { name: "slot", text: fill(labels.slot, { slot: printable(slot) }) },
    { name: "clock", text: dateAndClockOf(clock) },
    { name: "age", text: ageOf(clock.getTime() - Date.parse(startedAt), labels), tone: "dim" },
    { name: "calls", text: counted(labels, "calls", totals.calls) },
    totals.incidents > 0 ? { name: "incidents", text: `\u25B2 ${incidents}`, tone: "yellow", bold: true } : { name: "incidents", text: incidents, tone: "dim" },
    !!problem && { name: "problem", text: `! ${shorten(printable(problem), MAX_PROBLEM_CHARS)}`, tone: "red" }
  ];
  return parts.filter((part) => part !== false);
}
function spaced(parts) {
  return parts.flatMap((part, index) => index === 0 ? [part] : [{ text: index === 1 ? " " : "  " }, part]);
}
function statusSpans(status, { columns = Infinity, ...options }) {
  let parts = statusParts(status, options);
  const spare = Math.max(0, widthOf(parts.filter(({ name }) => name === "problem")) - LEAST_PROBLEM_COLUMNS);
  for (const dropped of DROPPED_WHEN_NARROW) {
    if (widthOf(spaced(parts)) - spare > columns) parts = parts.filter(({ name }) => name !== dropped);
  }
  return cutLine(spaced(parts), columns);
}

// src/postmortem/parts.ts
function pointText({ text, entry }) {
  return entry ? `${text} (${entry})` : text;
}
function sourceText(source = []) {
  const width = String(source.at(-1)?.line).length;
  return source.map(
    ({ line, text, isMarked }) => `${isMarked ? ">" : " "} ${String(line).padStart(width)} | ${text}`.trimEnd()
  );
}
function partsText(parts) {
  return parts.flatMap(({ title, points }) => [
    "",
    `${title}:`,
    ...points.flatMap((point) => [pointText(point), ...sourceText(point.source)]).map((line) => `  ${line}`)
  ]);
}

// src/chain/json.ts
var import_fast_json_stable_stringify = __toESM(require_fast_json_stable_stringify(), 1);

// src/replay/describe.ts
var MAX_DESCRIPTION_CHARS = 90;
var PATH_KEYS = ["filepath", "notebookpath", "path", "filename", "file", "paths", "directory", "dir"];
var IDENTIFYING_KEYS = [
  ...["command", "cmd", "url", "uri", "href", "endpoint"],
  ...["pattern", "query", "q", "search", "searchtext", "searchterm", "regex", "sql"],
  ...PATH_KEYS,
  ...["description", "subject", "title", "skill", "prompt", "script"]
];

// src/replay/rows.ts
function whenOf({ date, time }) {
  return date ? `${date} ${time}` : time;
}

// src/chain/thresholds.ts
var FREQUENT_SHARE = 1 / 3;
var GROWTH = {
  /** Memory that has not grown by half may only be varying. */
  factor: 1.5,
  /** Healthy bots gain less than this from compiled code and small caches. */
  heapBytes: 32 * 2 ** 20,
  /** And less than this from Buffers that wait to be collected. */
  outsideBytes: 128 * 2 ** 20,
  /** Growing once or twice is loading something. */
  times: 3,
  /** Caches and pools fill for this long after a start. */
  warmUpMs: 3e5,
  /** A start-up seldom takes this much more memory each second for this long. */
  fast: { bytesPerSecond: 4 * 2 ** 20, ms: 15e3 },
  /** The pace of one leak varies by this much with the bot's load, and as the collector slows it. */
  paceFactor: 3
};

// src/replay/timeline.ts
function weightOf(row) {
  if (!row) return 0;
  return row.type === "break" ? 4 : row.incident ? 3 : row.type === "guard" ? 2 : 1;
}
function cellOf(row) {
  if (!row) return { text: "\u2500", tone: "dim" };
  if (row.type === "call" && !row.incident) return { text: "\u2022", tone: "dim" };
  return { text: row.outcome.mark, tone: row.outcome.tone, bold: true };
}
function timelineOf(rows, incidents, columns) {
  const columnOf = (index) => rows.length > 1 ? Math.round(index * (columns - 1) / (rows.length - 1)) : columns - 1;
  const shown = Array.from({ length: columns });
  rows.forEach((row, index) => {
    if (weightOf(row) >= weightOf(shown[columnOf(index)])) shown[columnOf(index)] = row;
  });
  return { cells: shown.map(cellOf), pointers: incidents.map(({ row }) => columnOf(row)) };
}

// src/replay/view-model.ts
var DEFAULT_BEFORE = 5;
var MAX_BEFORE = 20;
function listing(view, current) {
  const { labels, incidents, latest } = view;
  const { before, row = -1 } = incidents[current] ?? {};
  const nothing = view.rows[row]?.run === null ? labels.nothingBefore : labels.nothingBeforeInRun;
  if (before) return { title: before.length > 0 ? labels.callsBefore : nothing, rows: before };
  return { title: latest.length > 0 ? labels.latestCalls : labels.nothingRecorded, rows: latest };
}
function noIncidentText({ verdict, labels }) {
  return verdict.tone === "green" ? `\u2713 ${labels.noIncidents}` : labels.noFailedCall;
}

// src/replay/terminal/table.ts
var CLOCK_COLUMNS = 8;
var NARROW_COLUMNS = 72;
function badgeSpan({ text, tone }, columns) {
  return { text: ` ${cut(text, columns - 2)} `, tone, filled: true };
}
function rootSpan(labels) {
  return { text: `\u25C6 ${labels.root.toUpperCase()}`, tone: "yellow", bold: true };
}
function descriptionSpans({ agent, description }, columns) {
  const lead = agent === null ? [] : [{ text: "\u21B3 ", tone: "dim" }];
  return [...lead, { text: cut(description.text, columns - widthOf(lead), description.keep) }];
}
function markedDescription(row, columns, labels) {
  const mark = row.root ? [gap(1), rootSpan(labels)] : [];
  if (row.tokens)
    mark.unshift({
      text: ` ${fill(labels.tokensBrief, { input: withCommas(row.tokens.input), output: withCommas(row.tokens.output) })}`,
      tone: "dim"
    });
  return [...descriptionSpans(row, columns - widthOf(mark)), ...mark];
}
function outcomeSpans({ outcome, incident }) {
  return [{ text: `${outcome.mark} ${outcome.text}`, tone: outcome.tone, bold: incident }];
}
function breakLine({ outcome, description }, columns) {
  const notice2 = { text: ` ${outcome.mark} ${outcome.text}: ${description.text} `, tone: outcome.tone };
  const rule = (length) => ({ text: "\u2504".repeat(Math.max(0, length)), tone: outcome.tone });
  return [rule(CLOCK_COLUMNS), notice2, rule(columns - CLOCK_COLUMNS - widthOf([notice2]))];
}
function tableLines(rows, columns, labels) {
  const widest = (spansOf) => Math.max(0, ...rows.filter(({ type }) => type !== "break").map((row) => widthOf(spansOf(row))));
  const space = gap(columns < NARROW_COLUMNS ? 1 : 2);
  const badge = widest((row) => [badgeSpan(row.badge, Math.floor(columns / 5) + 1)]);
  const latency = widest((row) => [{ text: row.latency }]);
  const outcome = Math.min(widest(outcomeSpans), Math.ceil(columns / 4));
  const fixed = CLOCK_COLUMNS + badge + latency + outcome + 4 * widthOf([space]);
  const wanted = widest((row) => markedDescription(row, Infinity, labels));
  const description = columns === Infinity ? wanted : Math.min(columns - fixed, Math.max(wanted, MAX_DESCRIPTION_CHARS));
  return rows.map((row) => {
    if (row.type === "break") return breakLine(row, fixed + description);
    const cells = [
      [{ text: row.time, tone: "dim" }],
      fit([badgeSpan(row.badge, badge)], badge),
      fit(markedDescription(row, description, labels), description),
      [{ text: row.latency.padStart(latency), tone: "dim" }],
      cutLine(outcomeSpans(row), outcome)
    ];
    return cells.flatMap((cell) => [space, ...cell]).slice(1);
  });
}

// src/replay/terminal/blocks.ts
var MAX_GAPS = 3;
var dim = (text) => ({ text, tone: "dim" });
var red = (text) => ({ text, tone: "red" });
function leftAndRight(left, right, columns) {
  return [...fit(left, columns - widthOf(right) - 2), gap(2), ...right];
}
function verdictLines({ verdict: { mark, tone, text, gaps }, labels }, columns) {
  const more = gaps.length > MAX_GAPS ? [fill(labels.hiddenRows, { count: gaps.length - MAX_GAPS })] : [];
  const marked = (sign, words, style) => wrap(words, columns - 2).map((line, index) => [index === 0 ? sign : gap(2), { text: line, ...style }]);
  const gapText = [...gaps.slice(0, MAX_GAPS), ...more].join(" ");
  return [
    ...marked({ text: `${mark} `, tone, bold: true }, text, { bold: true }),
    ...gapText ? marked({ text: "! ", tone: "yellow" }, gapText, { tone: "yellow" }) : []
  ];
}
function besideTitles(parts, columns) {
  const items = parts.map(({ name, title, points }) => [
    name === "fix" ? { text: title, tone: "green", bold: true } : dim(title),
    points.flatMap((point) => [pointText(point) || [], ...sourceText(point.source).map((text) => ({ text }))].flat())
  ]);
  return definitionLines(items, columns - 2).map((line) => [gap(2), ...line]);
}
function partLines({ verdict: { parts } }, columns, height) {
  const brief = parts.map((part) => ({
    ...part,
    points: part.points.map((point) => ({ ...point, source: point.source?.filter(({ isMarked }) => isMarked) }))
  }));
  const least = brief.flatMap((part) => {
    const { source } = part.points[0];
    return source ? { ...part, points: [{ text: "", n: null, source }] } : part.name === "fix" ? part : [];
  });
  const shown = [parts, brief].find((each) => besideTitles(each, columns).length <= height) ?? least;
  const left = parts.filter(({ name }) => !shown.some((part) => part.name === name));
  return { lines: besideTitles(shown, columns), left: left.map(({ title }) => title) };
}
function headerLines(view, columns) {
  const { labels, counts, chain, incidents } = view;
  const subject = view.run === null ? view.reason : fill(labels.run, { run: view.run });
  const title = [{ text: "BLACKBOX", bold: true }, dim(" \xB7 "), { text: subject }];
  const tally = [dim(`${counts.calls} \xB7 `), { text: counts.incidents, tone: incidents[0] ? "yellow" : "dim" }];
  const more = [counts.runs, counts.tokens].filter(Boolean).join(" \xB7 ");
  return [
    leftAndRight(title, [{ text: chain.text, tone: chain.tone }], columns),
    leftAndRight([dim(`${view.at} \xB7 ${labels.session} ${view.session}`)], tally, columns),
    ...more ? [[dim(more)]] : []
  ];
}
function timelineLines(view, current, columns) {
  const times = [view.rows.find(({ time }) => time), view.rows.findLast(({ time }) => time)];
  const [start, end] = times.map((row) => dim(row ? whenOf(row) : " ".repeat(8)));
  const inset = widthOf([start]) + 1;
  const { cells, pointers } = timelineOf(view.rows, view.incidents, Math.max(1, columns - 2 * inset));
  const track = [start, gap(1), ...cells, gap(1), end];
  const incident = view.incidents[current];
  if (!incident)
    return [track, [gap(inset), { text: noIncidentText(view), tone: view.verdict.tone === "green" ? "green" : "dim" }]];
  const at = inset + pointers[current];
  const heading = { text: incident.heading, bold: true };
  const needed = widthOf([heading]) + 1;
  const fitsRight = at + 1 + needed <= columns;
  return [track, fitsRight ? [gap(at), red("\u25B2 "), heading] : [gap(at - needed), heading, red(" \u25B2")]];
}
function cardTitle({ labels }, { title, root }, columns) {
  const mark = root ? [gap(2), rootSpan(labels)] : [];
  return [...cutLine([{ text: title, tone: "red", bold: true }], columns - widthOf(mark)), ...mark];
}
function cardBody({ rows }, incident, columns) {
  const row = rows[incident.row];
  const badge = badgeSpan(row.badge, Math.floor(columns / 2));
  return [
    [badge, gap(1), ...descriptionSpans(row, columns - widthOf([badge]) - 1)],
    ...incident.messageLines.flatMap((line) => wrap(line, columns)).map((text) => [red(text)]),
    [dim(incident.facts.join(" \xB7 "))]
  ];
}
function cardLines(view, incident, columns) {
  const title = cardTitle(view, incident, columns - 6);
  const rule = (length) => "\u2500".repeat(Math.max(0, length));
  return [
    [red("\u256D\u2500 "), ...title, red(` ${rule(columns - widthOf(title) - 5)}\u256E`)],
    ...cardBody(view, incident, columns - 4).map((line) => [red("\u2502 "), ...fit(line, columns - 4), red(" \u2502")]),
    [red(`\u2570${rule(columns - 2)}\u256F`)]
  ];
}
function definitionLines(items, columns) {
  const inset = Math.min(Math.max(...items.map(([term]) => widthOf([term]))), Math.floor(columns / 3));
  const room = columns - inset - 2;
  return items.flatMap(
    ([term, lines]) => lines.flatMap(
      (line) => typeof line === "string" ? wrap(line, room).map((text) => [{ text }]) : [cutLine([line], room)]
    ).map((spans, index) => [...fit(index === 0 ? [term] : [], inset), gap(2), ...spans])
  );
}

// src/replay/terminal/plain.ts
var TIMELINE_COLUMNS = 100;
function postmortemLines({ postmortem, verdict, labels }) {
  if (!postmortem || verdict.ok && postmortem.root === labels.none) return [];
  return definitionLines(
    ["root", "then"].map((term) => [{ text: labels[term] }, [postmortem[term]]]),
    Infinity
  );
}
function plainText(view) {
  const current = view.incidents.length - 1;
  const incident = view.incidents[current];
  const { title, rows } = listing(view, current);
  const listed = rows.map((index) => view.rows[index]);
  const card = incident ? [cardTitle(view, incident, Infinity), ...cardBody(view, incident, Infinity)] : [];
  const blocks = [
    verdictLines(view, Infinity),
    partsText(view.verdict.parts).slice(1).map((text) => [{ text }]),
    headerLines(view, TIMELINE_COLUMNS),
    timelineLines(view, current, TIMELINE_COLUMNS),
    [[{ text: title }], ...tableLines(listed, Infinity, view.labels)],
    card.map((line) => [{ text: "\u2503 " }, ...line]),
    postmortemLines(view)
  ];
  return blocks.filter((lines) => lines.length > 0).map((lines) => lines.map((line) => `${paint(line, false).trimEnd()}
`).join("")).join("\n");
}

// src/claude-code/plugin/draw.ts
var THEME_COLORS = { red: "error", yellow: "warning", green: "success" };
var LEAST_COLUMNS_FOR_LATENCY = 56;
var MARGIN = 1;
function styleOf({ tone, filled }) {
  if (!tone) return {};
  if (filled) return { color: "#ffffff", backgroundColor: PALETTE[tone].hex };
  return tone === "dim" ? { dimColor: true } : { color: THEME_COLORS[tone] ?? PALETTE[tone].hex };
}
function drawLine({ Text }, line) {
  const spans = line.map((span) => Text({ ...styleOf(span), ...span.bold && { bold: true }, children: span.text }));
  return Text({ mono: true, wrap: "truncate", children: spans.length > 0 ? spans : " " });
}
function listLines(view, current, columns) {
  const { title, rows } = listing(view, current);
  const listed = rows.map((index) => ({
    ...view.rows[index],
    ...columns < LEAST_COLUMNS_FOR_LATENCY && { latency: "" }
  }));
  return [[{ text: title, bold: true }], ...tableLines(listed, columns, view.labels)];
}
function drawKeys({ Box, Button }, { labels, incidents }, { current, step }) {
  const button = (hotkey, label, by) => Button({ key: hotkey, hotkey, label, plain: true, dimColor: !incidents[current + by], onPress: () => step(by) });
  return Box({ gap: 3, children: [button("p", labels.previous, -1), button("n", labels.next, 1)] });
}
function drawPane(elements, view, state) {
  const { current } = state;
  const columns = state.columns - 2 * MARGIN;
  const draw = (lines) => lines.map((line) => drawLine(elements, cutLine(line, columns)));
  const incident = view.incidents[current];
  const header = draw(headerLines(view, columns));
  const timeline = draw(view.rows.length > 0 ? timelineLines(view, current, columns) : []);
  const list = draw(listLines(view, current, columns));
  const card = draw(incident ? cardLines(view, incident, columns) : []);
  const verdict = draw(verdictLines(view, columns));
  const fix = draw(partLines(view, columns, 0).lines);
  const keys = incident ? [drawKeys(elements, view, state)] : [];
  const blocks = [[...verdict, ...fix], header, timeline, list, card, keys].filter((block) => block.length > 0);
  const spaced2 = blocks.flatMap((block) => [...draw([[]]), ...block]).slice(1);
  const low = [verdict, keys, timeline, card, fix, list, header].flat();
  const children = [spaced2, blocks.flat()].find(({ length }) => length <= state.rows) ?? low;
  return elements.Box({ flexDirection: "column", paddingX: MARGIN, children });
}

// src/claude-code/plugin/mod.ts
var TICK_MS = 500;
var PANE_COLUMNS = 84;
var PANE_FRAME_ROWS = 22;
var RETRY_TICKS = 20;
async function changeKeyOf($, state) {
  const times = [];
  for (const path of state.reading?.watched ?? []) times.push((await $.fs.stat(path).catch(() => void 0))?.mtimeMs);
  return JSON.stringify([state.session, state.pane, times, state.failure && Math.floor(state.ticks / RETRY_TICKS)]);
}
async function hookEnvOf($) {
  try {
    return await $.process.hookEnv();
  } catch {
    return void 0;
  }
}
async function read($, state) {
  try {
    const session = await $.session.id();
    if (session !== state.session) Object.assign(state, { session, reading: void 0, pinnedN: void 0 });
    const changeKey = await changeKeyOf($, state);
    if (changeKey === state.changeKey) return;
    state.changeKey = changeKey;
    const query = { ...state.settings, session_id: session, pane: state.pane };
    const options = { stdin: JSON.stringify(query), env: await hookEnvOf($) };
    const { exitCode, stdout, stderr } = await $.process.run(["node", `${$.plugin.root}/dist/reader.cjs`], options);
    if (exitCode !== 0) throw new Error(stderr);
    Object.assign(state, { reading: JSON.parse(stdout), failure: void 0 });
  } catch (error) {
    state.failure = `blackbox cannot read its recording. Is Node 20.17 or later on PATH? ${messageOf(error)}`;
  }
  $.ui.invalidate("ui.render");
}
async function refresh($, state) {
  while (state.pendingRead) await state.pendingRead;
  await (state.pendingRead = read($, state).finally(() => state.pendingRead = void 0));
}
async function tick($, state) {
  if (!state.isDrawn) return;
  state.ticks++;
  if (state.isWorking || state.ticks % 2 === 0) $.ui.invalidate("ui.render");
  if (!state.pendingRead) await refresh($, state);
}
function notice({ failure, reading }) {
  if (failure) return { text: `! ${printable(failure)}`, tone: "red" };
  return { text: labelsOf(reading?.lang ?? "en").nothingRecorded, tone: "dim" };
}
function recLine(state, columns) {
  if (state.failure || !state.reading) return [notice(state)];
  const { status, lang } = state.reading;
  const [dot, ...rest] = statusSpans(status, { lang, now: /* @__PURE__ */ new Date(), columns });
  const isDotHollow = state.isWorking && status.writer === "attended" && state.ticks % 2 === 1;
  return dot ? [isDotHollow ? { ...dot, text: "\u25CB" } : dot, ...rest] : [];
}
function pane($, state, event) {
  const elements = $.ui.resolve(event);
  const view = state.reading?.view;
  if (!view || state.failure) return drawLine(elements, [notice(state)]);
  const { incidents } = view;
  const last = incidents.length - 1;
  const current = () => {
    const pinned = incidents.findIndex(({ n }) => n >= (state.pinnedN ?? Infinity));
    return pinned === -1 ? last : pinned;
  };
  function step(by) {
    const target = Math.max(0, current() + by);
    state.pinnedN = target < last ? incidents[target].n : void 0;
    $.ui.invalidate("ui.render");
  }
  const { bodyColumns: columns, scroll } = event.props;
  return drawPane(elements, view, { current: current(), columns, rows: scroll?.bodyRows ?? Infinity, step });
}
async function openPane($, state, words) {
  if (words !== "" && words !== "last") return { text: "Usage: /blackbox [last]", isTextDisplayOnly: true };
  Object.assign(state, { pane: words || "own", pinnedN: void 0, changeKey: void 0 });
  await refresh($, state);
  if ((await $.session.surfaces()).length === 0) {
    const view = state.reading?.view;
    return { text: view ? `
${plainText(view)}` : notice(state).text, isTextDisplayOnly: true };
  }
  const size = { columns: PANE_COLUMNS, rows: PANE_FRAME_ROWS + state.settings.before };
  await $.ui.open({ id: "blackbox", title: "blackbox", focus: true, closeOnEscape: true, ...size });
  return {};
}
function register(on, options) {
  const before = Math.min(MAX_BEFORE, Math.max(1, Math.round(Number(options.before)) || DEFAULT_BEFORE));
  const state = { settings: { before, lang: LANGS.find((lang) => lang === options.language) }, ticks: 0 };
  on("session.start", async ($, event, next) => {
    const description = "Replay this session's incidents, or those of the last one";
    await $.command.register({ name: "blackbox", description, argumentHint: "[last]", immediate: true });
    $.clock.every(TICK_MS, () => tick($, state));
    return next(event);
  });
  on("command.run", { command: "blackbox" }, ($, event) => openPane($, state, (event.args ?? "").trim()));
  on("ui.render", { component: "Pane", requestId: "blackbox" }, ($, event) => pane($, state, event));
  on("ui.close", { id: "blackbox" }, (_$, event, next) => {
    state.pane = void 0;
    return next(event);
  });
  on("ui.render", { component: "AbovePrompt" }, ($, event, next) => {
    Object.assign(state, { isDrawn: true, isWorking: event.props.isWorking });
    if (event.props.hasSurvey || !(state.reading ?? state.failure)) return next(event);
    return drawLine($.ui.resolve(event), recLine(state, event.props.bodyColumns));
  });
}
export {
  register
};
/*! Licences

black-box-recorder 0.3.0

MIT License

Copyright (c) 2026 The black-box-recorder contributors

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
SOFTWARE.

---

ansi-regex 6.6.0

MIT License

Copyright (c) Sindre Sorhus <sindresorhus@gmail.com> (https://sindresorhus.com)

Permission is hereby granted, free of charge, to any person obtaining a copy of this software and associated documentation files (the "Software"), to deal in the Software without restriction, including without limitation the rights to use, copy, modify, merge, publish, distribute, sublicense, and/or sell copies of the Software, and to permit persons to whom the Software is furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM, OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.

---

emoji-regex 10.6.0

Copyright Mathias Bynens <https://mathiasbynens.be/>

Permission is hereby granted, free of charge, to any person obtaining
a copy of this software and associated documentation files (the
"Software"), to deal in the Software without restriction, including
without limitation the rights to use, copy, modify, merge, publish,
distribute, sublicense, and/or sell copies of the Software, and to
permit persons to whom the Software is furnished to do so, subject to
the following conditions:

The above copyright notice and this permission notice shall be
included in all copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND,
EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF
MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND
NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE
LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION
OF CONTRACT, TORT OR OTHERWISE, ARISING FROM, OUT OF OR IN CONNECTION
WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.

---

fast-json-stable-stringify 2.1.0

This software is released under the MIT license:

Copyright (c) 2017 Evgeny Poberezkin
Copyright (c) 2013 James Halliday

Permission is hereby granted, free of charge, to any person obtaining a copy of
this software and associated documentation files (the "Software"), to deal in
the Software without restriction, including without limitation the rights to
use, copy, modify, merge, publish, distribute, sublicense, and/or sell copies of
the Software, and to permit persons to whom the Software is furnished to do so,
subject to the following conditions:

The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS
FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR
COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER
IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM, OUT OF OR IN
CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.

---

get-east-asian-width 1.7.0

MIT License

Copyright (c) Sindre Sorhus <sindresorhus@gmail.com> (https://sindresorhus.com)

Permission is hereby granted, free of charge, to any person obtaining a copy of this software and associated documentation files (the "Software"), to deal in the Software without restriction, including without limitation the rights to use, copy, modify, merge, publish, distribute, sublicense, and/or sell copies of the Software, and to permit persons to whom the Software is furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM, OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.

---

string-width 7.2.0

MIT License

Copyright (c) Sindre Sorhus <sindresorhus@gmail.com> (https://sindresorhus.com)

Permission is hereby granted, free of charge, to any person obtaining a copy of this software and associated documentation files (the "Software"), to deal in the Software without restriction, including without limitation the rights to use, copy, modify, merge, publish, distribute, sublicense, and/or sell copies of the Software, and to permit persons to whom the Software is furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM, OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.

---

strip-ansi 7.2.0

MIT License

Copyright (c) Sindre Sorhus <sindresorhus@gmail.com> (https://sindresorhus.com)

Permission is hereby granted, free of charge, to any person obtaining a copy of this software and associated documentation files (the "Software"), to deal in the Software without restriction, including without limitation the rights to use, copy, modify, merge, publish, distribute, sublicense, and/or sell copies of the Software, and to permit persons to whom the Software is furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM, OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE SOFTWARE.
*/
