// Built by scripts/claude-code/build-plugin.js. Do not edit.
"use strict";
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
  "node_modules/fast-json-stable-stringify/index.js"(exports2, module2) {
    "use strict";
    module2.exports = function(data, opts) {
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

// builtin:node:path
var builtin = process.getBuiltinModule("node:path");
var resolve = /* @__PURE__ */ (() => builtin.resolve)();
var isAbsolute = /* @__PURE__ */ (() => builtin.isAbsolute)();
var join = /* @__PURE__ */ (() => builtin.join)();
var dirname = /* @__PURE__ */ (() => builtin.dirname)();
var basename = /* @__PURE__ */ (() => builtin.basename)();
var sep = /* @__PURE__ */ (() => builtin.sep)();

// src/errors.ts
var BRAND = /* @__PURE__ */ Symbol.for("black-box-recorder.error");
var BlackboxError = class extends Error {
  code;
  constructor(code, message, options) {
    super(message, options);
    this.name = "BlackboxError";
    this.code = code;
    Object.defineProperty(this, BRAND, { value: true });
  }
  // A program may load both the ESM and the CommonJS copy of this class.
  static [Symbol.hasInstance](value) {
    return typeof value === "object" && value !== null && BRAND in value;
  }
};
function badOption(name, expected, got) {
  return new BlackboxError("BLACKBOX_BAD_OPTION", `${name} must be ${expected}, got ${describeValue(got)}.`);
}
function describeValue(value) {
  if (typeof value === "string") return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}\u2026` : value);
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}
function systemCode(error) {
  const code = error?.code;
  return typeof code === "string" ? code : void 0;
}
function messageOf(error) {
  try {
    return error instanceof Error ? error.message : String(error);
  } catch {
    return "a value that has no text";
  }
}
function quietly(action) {
  try {
    action();
  } catch {
  }
}

// src/printable.ts
var CONTROL_CHARS = /[\u0000-\u001f\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
var SHORT_FORMS = { "\n": "\\n", "\r": "\\r", "	": "\\t" };
function printable(text2) {
  return text2.replace(
    CONTROL_CHARS,
    (char) => SHORT_FORMS[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`
  );
}
function shorten(text2, maxChars) {
  if (text2.length <= maxChars) return text2;
  const chars = Array.from(text2.slice(0, 2 * maxChars + 1));
  return chars.length <= maxChars ? text2 : `${chars.slice(0, maxChars - 1).join("")}\u2026`;
}

// src/postmortem/words.ts
var LANGS = ["en", "ko"];
var MAX_NAME_CHARS = 80;
var MAX_QUOTE_CHARS = 100;
function nameOf(value) {
  return shorten(printable(String(value)), MAX_NAME_CHARS);
}
function quote(message, maxChars = MAX_QUOTE_CHARS) {
  return `"${shorten(printable(message.replace(/\s+/g, " ").trim()), maxChars)}"`;
}
function joined(separator, ...parts) {
  const given = parts.filter((part) => !!part);
  return { en: given.map(({ en }) => en).join(separator), ko: given.map(({ ko }) => ko).join(separator) };
}
function toolInRun({ tool, run }) {
  const name = nameOf(tool);
  if (run === void 0) return { en: name, ko: name };
  return { en: `${name} in run ${nameOf(run)}`, ko: `${nameOf(run)} \uC2E4\uD589\uC758 ${name}` };
}
function timesOf(count) {
  return ["once", "twice"][count - 1] ?? `${count} times`;
}
function duration(ms) {
  if (ms < 1e4) return `${Math.round(ms)} ms`;
  if (ms < 6e5) return `${Math.round(ms / 1e3)} s`;
  return ms < 36e6 ? `${Math.round(ms / 6e4)} min` : `${Math.round(ms / 36e5)} h`;
}
function topFrame(stack) {
  const rows = (typeof stack === "string" ? stack : "").split("\n").map((row) => row.trim());
  const marked = rows.filter((row) => row.startsWith("at ")).map((row) => row.slice(3));
  const frames = marked.length > 0 ? marked : rows.filter((row) => /:\d+\)?$/.test(row));
  const frame = frames.find((row) => !/(^|\()(node:|<anonymous>\)?$)/.test(row)) ?? frames[0];
  if (frame === void 0 || frame.length <= MAX_QUOTE_CHARS) return frame && printable(frame);
  return printable(`${shorten(frame, 30)}${frame.slice(30 - MAX_QUOTE_CHARS)}`.toWellFormed());
}

// src/replay/labels.ts
var TABLE = {
  session: ["session", "\uC138\uC158"],
  run: ["run {run}", "\uC2E4\uD589 {run}"],
  runFailed: ["the run ended with this error", "\uC2E4\uD589\uC774 \uC774 \uC624\uB958\uB85C \uB05D\uB0AC\uC2B5\uB2C8\uB2E4"],
  snapshot: ["snapshot \u201C{reason}\u201D", "\uC2A4\uB0C5\uC0F7 \u201C{reason}\u201D"],
  lines: ["{count} lines", "{count}\uC904"],
  linesOne: ["1 line", "1\uC904"],
  calls: ["{count} calls", "\uAE30\uB85D {count}\uAC74"],
  callsOne: ["1 call", "\uAE30\uB85D 1\uAC74"],
  incidents: ["{count} incidents", "\uC0AC\uACE0 {count}\uAC74"],
  incidentsOne: ["1 incident", "\uC0AC\uACE0 1\uAC74"],
  runs: ["{count} runs", "\uC2E4\uD589 {count}\uAC1C"],
  runsOne: ["1 run", "\uC2E4\uD589 1\uAC1C"],
  tokensUsed: ["{input} tokens in, {output} out", "\uD1A0\uD070 \uC785\uB825 {input}, \uCD9C\uB825 {output}"],
  tokensBrief: ["{input}\u2192{output} tok", "{input}\u2192{output} \uD1A0\uD070"],
  verdict: ["Verdict", "\uD310\uC815"],
  verdictBad: ["Something went wrong", "\uBB38\uC81C\uAC00 \uBC1C\uC0DD\uD588\uC2B5\uB2C8\uB2E4"],
  verdictRecovered: ["The bot recovered", "\uBD07\uC774 \uBCF5\uAD6C\uB418\uC5C8\uC2B5\uB2C8\uB2E4"],
  verdictUnknown: ["The trail cannot tell", "\uAE30\uB85D\uB9CC\uC73C\uB85C\uB294 \uC54C \uC218 \uC5C6\uC2B5\uB2C8\uB2E4"],
  verdictDamaged: ["The trail is damaged", "\uAE30\uB85D\uC774 \uC190\uC0C1\uB418\uC5C8\uC2B5\uB2C8\uB2E4"],
  "story-failed": ["What failed first", "\uCC98\uC74C \uC2E4\uD328\uD55C \uAC83"],
  "story-next": ["What the bot did next", "\uADF8\uB2E4\uC74C \uBD07\uC774 \uD55C \uC77C"],
  "story-ended": ["How it ended", "\uC5B4\uB5BB\uAC8C \uB05D\uB0AC\uB098"],
  whatToChange: ["What to change", "\uACE0\uCE60 \uC810"],
  gaps: ["This trail is not whole", "\uAE30\uB85D\uC774 \uC628\uC804\uD558\uC9C0 \uC54A\uC2B5\uB2C8\uB2E4"],
  runDropped: [
    "The run passed its limit, so {lines} between line {afterN} and line {beforeN} were dropped.",
    "\uC2E4\uD589\uC774 \uD55C\uB3C4\uB97C \uB118\uC5B4 {afterN}\uBC88 \uC904\uACFC {beforeN}\uBC88 \uC904 \uC0AC\uC774\uC758 {lines}\uC774 \uBC84\uB824\uC84C\uC2B5\uB2C8\uB2E4."
  ],
  runIncomplete: [
    "A failing disk may have lost some lines of this run.",
    "\uB514\uC2A4\uD06C \uC624\uB958\uB85C \uC774 \uC2E4\uD589\uC758 \uC77C\uBD80 \uC904\uC774 \uC720\uC2E4\uB418\uC5C8\uC744 \uC218 \uC788\uC2B5\uB2C8\uB2E4."
  ],
  "break-altered": ["{place}: altered after being written.", "{place}: \uAE30\uB85D\uB41C \uB4A4\uC5D0 \uBCC0\uACBD\uB418\uC5C8\uC2B5\uB2C8\uB2E4."],
  "break-missing": ["{place}: missing from the file.", "{place}: \uD30C\uC77C\uC5D0\uC11C \uB204\uB77D\uB418\uC5C8\uC2B5\uB2C8\uB2E4."],
  "break-torn": ["{place}: torn by a crash in mid-write.", "{place}: \uAE30\uB85D \uB3C4\uC911 \uBE44\uC815\uC0C1 \uC885\uB8CC\uB85C \uC798\uB838\uC2B5\uB2C8\uB2E4."],
  callsThatMatter: ["The calls that matter (UTC)", "\uAD00\uB828 \uAE30\uB85D (UTC)"],
  head: ["head", "\uD5E4\uB4DC"],
  exitedAt: ["Where process.exit was called", "process.exit\uB97C \uD638\uCD9C\uD55C \uC704\uCE58"],
  incidentOf: ["Incident {index} of {count}", "\uC0AC\uACE0 {index}/{count}"],
  noIncidents: ["No incidents", "\uC0AC\uACE0 \uC5C6\uC74C"],
  noFailedCall: ["The trail holds no failed call", "\uAE30\uB85D\uC5D0 \uC2E4\uD328\uD55C \uD638\uCD9C\uC740 \uC5C6\uC2B5\uB2C8\uB2E4"],
  nothingRecorded: ["Nothing recorded yet", "\uC544\uC9C1 \uAE30\uB85D\uC774 \uC5C6\uC2B5\uB2C8\uB2E4"],
  callsBefore: ["Calls before it", "\uC0AC\uACE0 \uC9C1\uC804 \uAE30\uB85D"],
  nothingBefore: ["No earlier call is in this trail", "\uC774\uC804 \uAE30\uB85D\uC774 \uC5C6\uC2B5\uB2C8\uB2E4"],
  hiddenRows: ["{count} more", "{count}\uAC1C \uB354"],
  latestCalls: ["Latest calls", "\uCD5C\uADFC \uAE30\uB85D"],
  line: ["line {n}", "{n}\uBC88 \uC904"],
  lineRange: ["lines {n}\u2013{last}", "{n}\u2013{last}\uBC88 \uC904"],
  linesFrom: ["{count} lines from line {n} on", "{n}\uBC88 \uC904\uBD80\uD130 {count}\uC904"],
  header: ["the snapshot's header", "\uC2A4\uB0C5\uC0F7 \uD5E4\uB354"],
  keptResults: ["the results kept for a rerun", "\uC7AC\uC2E4\uD589\uC6A9\uC73C\uB85C \uBCF4\uAD00\uD55C \uACB0\uACFC"],
  subagent: ["subagent {agent}", "\uD558\uC704 \uC5D0\uC774\uC804\uD2B8 {agent}"],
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
  chainBroken: ["chain broken at {n}", "\uCCB4\uC778 \uB04A\uAE40: {n}\uBC88 \uC904"],
  chainImported: ["imported, not verified", "\uAC00\uC838\uC628 \uAE30\uB85D, \uBBF8\uAC80\uC99D"],
  torn: ["torn by a crash", "\uBE44\uC815\uC0C1 \uC885\uB8CC\uB85C \uC798\uB9BC"],
  altered: ["altered", "\uBCC0\uACBD\uB428"],
  missing: ["missing", "\uB204\uB77D\uB428"],
  previous: ["previous", "\uC774\uC804"],
  next: ["next", "\uB2E4\uC74C"],
  select: ["select", "\uC120\uD0DD"],
  open: ["whole line", "\uC804\uCCB4 \uBCF4\uAE30"],
  scroll: ["scroll", "\uC2A4\uD06C\uB864"],
  back: ["back", "\uB4A4\uB85C"],
  quit: ["quit", "\uC885\uB8CC"],
  evidence: ["The evidence", "\uADFC\uAC70"],
  intact: ["chain ok: no line was changed or removed", "\uCCB4\uC778 \uC815\uC0C1: \uBCC0\uACBD\uB418\uAC70\uB098 \uC0AD\uC81C\uB41C \uC904\uC774 \uC5C6\uC2B5\uB2C8\uB2E4"],
  report: ["The four-line report, as programs read it", "\uD504\uB85C\uADF8\uB7A8\uC6A9 \uB124 \uC904 \uBCF4\uACE0\uC11C"],
  link: ["Link to this incident", "\uC774 \uC0AC\uACE0\uC758 \uB9C1\uD06C"],
  zoomIn: ["Zoom in", "\uD655\uB300"],
  showAll: ["Show all", "\uC804\uCCB4 \uAD6C\uAC04"],
  burst: ["several incidents: click to zoom", "\uC5EC\uB7EC \uC0AC\uACE0: \uB204\uB974\uBA74 \uD655\uB300"],
  onlyTool: ["List only this tool", "\uC774 \uB3C4\uAD6C\uB9CC \uBCF4\uAE30"],
  allTools: ["All tools", "\uBAA8\uB4E0 \uB3C4\uAD6C"],
  runsTitle: ["Runs", "\uC2E4\uD589"],
  listRun: ["List all its calls", "\uC774 \uC2E4\uD589\uC758 \uAE30\uB85D \uBAA8\uB450 \uBCF4\uAE30"],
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
  blockedAt: ["Where the event loop was blocked", "\uC774\uBCA4\uD2B8 \uB8E8\uD504\uAC00 \uBA48\uCD98 \uC704\uCE58"],
  allCalls: ["All calls", "\uC804\uCCB4 \uAE30\uB85D"],
  filter: ["Filter by tool, code or any text", "\uB3C4\uAD6C, \uCF54\uB4DC, \uB0B4\uC6A9\uC73C\uB85C \uCC3E\uAE30"],
  incidentsOnly: ["Incidents only", "\uC0AC\uACE0\uB9CC"],
  shown: ["{first}\u2013{last} of {count}", "{count}\uC904 \uC911 {first}\u2013{last}"],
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
function localeLang(env) {
  return /^ko(?![a-z])/i.test(env.LC_ALL || env.LC_MESSAGES || env.LANG || "") ? "ko" : "en";
}
function fill(label2, values) {
  return label2.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}
function withCommas(count) {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}
function counted(labels, what, count) {
  return count === 1 ? labels[`${what}One`] : fill(labels[what], { count: withCommas(count) });
}
function tokensText(labels, { input, output }) {
  return fill(labels.tokensUsed, { input: withCommas(input), output: withCommas(output) });
}

// src/outcome/vocabulary.ts
var MAX_NAME_CHARS2 = 80;
var words = (phrases) => new RegExp(`(?:^|_)(?:${phrases.trim().split(/\s+/).join("|")})(?:_|$)`);
var BY_NAME = [
  ["context", words("context_(?:length|window|overflow) exceed_context prompt_too_long")],
  [
    "quota",
    words("insufficient_(?:quota|credits?) quota_exceeded billing_(?:error|hard_limit|not_active) daily_limit per_day")
  ],
  [
    "rate-limit",
    words(`rate_?limit(?:ed)? throttl(?:ed|ing) too_many_requests slow_down resource_exhausted flood_wait
      request_limit_exceeded throughput_exceeded d_?do_?s_protection`)
  ],
  ["timeout", words("e?(?:socket)?timed?_?out deadline_exceeded time_(?:ms_expired|limit) exit_124 p1008 p2024")],
  ["cancelled", words("e?cancell?ed abort interrupted")],
  [
    "auth",
    words(`unauthori[sz]ed unauthenticated authentication e?auth_?(?:error|failed) eauth not_authed noauth wrongpass
      (?:invalid|missing|expired|bad|incorrect)_(?:(?:api|access|auth|client)_)?(?:token|auth|credentials?|grant)
      (?:invalid|missing|expired|bad|incorrect)_(?:api|access)_key missing_key signature_does_not_match
      (?:key|token|jwt|session|credentials)_(?:expired|revoked|invalid) unrecognized_client p1000`)
  ],
  ["permission", words("forbidden permissions? denied not_authori[sz]ed missing_(?:scope|access) eacces eperm noperm")],
  [
    "network",
    words(`econn(?:refused|reset|aborted|ection) enotfound eai_again e(?:host|net)(?:unreach|down) epipe esocket
      err_socket stream_incomplete network connection_(?:error|closed|lost|refused|reset) premature_close server_selection
      max_retries_per_request request_send_error cert_has_expired self_signed_cert unable_to_(?:verify|get_issuer)
      err_(?:tls|ssl) p1001 p1017`)
  ],
  ["not-found", words("not_?found no_such enoent enotdir unknown_tool resource_missing p2025")],
  [
    "conflict",
    words(`conflict already_exists eexist dup_entry duplicate_key unique deadlock
      condition(?:al_check)?_failed precondition_failed p2002 p2034`)
  ],
  [
    "overloaded",
    words(`overloaded (?:service|server)_(?:is_)?unavailable ^unavailable$ exchange_not_available maintenance
      internal_(?:server|failure) server_busy ^loading$ ^internal$`)
  ],
  ["refused", words("content_(?:filter(?:ed)?|policy) refusal ^refused$")],
  ["truncated", words("length_finish_reason max_output_tokens ^truncated$")],
  ["protocol", words("^hpe ^http_parser_error$ eproto ^protocol_error$ stray_output")],
  ["invalid", words("invalid validation bad_request illegal malformed unprocessable einval wrongtype zod_error")]
];
var BY_MESSAGE = [
  [
    "context",
    /(?:prompt|input) is too long|maximum (?:context|prompt) length|exceeds? (?:the |this model's )?(?:available )?context (?:window|limit|size|length)|context (?:length|window)\b.{0,20}\bexceed|input token count.{0,40}exceeds/i
  ],
  [
    "quota",
    /exceeded your current quota|credit balance is too low|insufficient (?:credits|quota)|out of credits|reached your .{0,30}(?:usage|spending) limit/i
  ],
  [
    "rate-limit",
    /\brate[ -]?limit(?:ed\b|.{0,20}\b(?:exceeded|reached|hit)\b)|(?:exceeded|hit) .{0,30}rate limit|too many requests/i
  ],
  [
    "timeout",
    /\btimed out\b|\btimeout (?:of \d|exceeded|expired)|(?:statement|read|request|connection|network|due to) timeout\b/i
  ],
  ["cancelled", /\b(?:operation|request) was (?:aborted|cancell?ed)/i],
  [
    "auth",
    /\bunauthori[sz]ed\b|authentication (?:failed|required)|(?:invalid|incorrect) (?:api[ -]key|credentials)|api key not valid|(?:token|jwt) (?:has |is )?expired/i
  ],
  ["permission", /\b(?:permission|access) denied\b|\bnot authori[sz]ed (?:on|to)\b/i],
  [
    "network",
    /^(?:fetch failed|socket hang up|connection error)|\bconnection (?:is |was )?(?:closed|terminated|refused|reset|lost)\b|can't reach .{0,20}server/i
  ],
  ["conflict", /duplicate key|unique constraint/i],
  ["overloaded", /\boverloaded\b|service unavailable|bad gateway/i]
];
var BY_STATUS = [
  ["invalid", [400, 405, 406, 411, 413, 414, 415, 416, 422, 431]],
  ["auth", [401, 407]],
  ["quota", [402]],
  ["permission", [403, 451]],
  ["not-found", [404, 410]],
  ["timeout", [408]],
  ["conflict", [409, 412, 423]],
  ["rate-limit", [420, 429]],
  ["cancelled", [499]]
];
var BY_EXACT_CODE = /* @__PURE__ */ new Map([
  ["server_error", "overloaded"],
  ["api_error", "overloaded"],
  [-32700, "protocol"],
  [-32600, "invalid"],
  [-32601, "not-found"],
  [-32602, "invalid"],
  // The MCP SDK's request timeout.
  [-32001, "timeout"]
]);
var BY_SQL_STATE = [
  ["network", /^(?:08|57P0[12])/],
  ["auth", /^28/],
  ["permission", /^42501/],
  ["not-found", /^(?:42P01|42S02|3D000)/],
  ["conflict", /^(?:23505|40001|40P01|55P03)/],
  ["overloaded", /^(?:53300|57P03)/],
  ["invalid", /^(?:22|23|42)/]
];
var GRPC_NAMES = `OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS
  PERMISSION_DENIED RESOURCE_EXHAUSTED FAILED_PRECONDITION CONFLICT OUT_OF_RANGE UNIMPLEMENTED INTERNAL UNAVAILABLE
  DATA_LOSS UNAUTHENTICATED`.split(/\s+/);
var firstMatch = (rules, text2) => rules.find(([, rule]) => rule.test(text2))?.[0];
function faultOfName(name) {
  if (typeof name === "number" || name.length > MAX_NAME_CHARS2 || BY_EXACT_CODE.has(name))
    return BY_EXACT_CODE.get(name);
  if (name === "Error" || name === "Object" || name.startsWith("HTTP_")) return void 0;
  const snakeCase = name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[^A-Za-z\d]+/g, "_");
  return firstMatch(BY_NAME, snakeCase.toLowerCase());
}
function faultOfMessage(message) {
  return firstMatch(BY_MESSAGE, message);
}
function faultOfStatus(status) {
  return status >= 500 ? "overloaded" : BY_STATUS.find(([, statuses]) => statuses.includes(status))?.[0];
}
function faultOfSqlState(state) {
  return firstMatch(BY_SQL_STATE, state);
}

// src/outcome/fault.ts
var SERVER_ERROR = -32e3;
var MCP_TIMEOUT = -32001;
function faultOf({ code, status, names, texts, sqlState, asksToWait }) {
  if (code === SERVER_ERROR && status === null)
    return texts.some((text2) => /^(?:MCP error -32000: )?Connection closed$/.test(text2)) ? "network" : null;
  if (code === MCP_TIMEOUT && texts.length > 0 && !texts.some((text2) => /timed? ?out/i.test(text2)))
    return texts.some((text2) => /abort/i.test(text2)) ? "cancelled" : null;
  if (String(code).startsWith("EXIT_")) return faultOfName(code) ?? null;
  const named = names.flatMap((name) => faultOfName(name) ?? []);
  const said = texts.flatMap((text2) => faultOfMessage(text2) ?? []);
  const has = (fault) => named.includes(fault) || said.includes(fault);
  if (has("context")) return "context";
  if (named.includes("quota")) return "quota";
  if (said.includes("quota") && !names.includes("RESOURCE_EXHAUSTED")) return "quota";
  if (named.includes("rate-limit")) return "rate-limit";
  const specific = sqlState && faultOfSqlState(sqlState) || named.find((fault) => fault !== "invalid");
  const byStatus = status === null ? void 0 : faultOfStatus(status);
  if (byStatus === "permission" && (asksToWait || said.includes("rate-limit"))) return "rate-limit";
  if (byStatus === "permission") return named.includes("auth") ? "auth" : byStatus;
  if (byStatus === "invalid") return specific ?? (said.includes("auth") ? "auth" : byStatus);
  if (byStatus === "quota" && names.some((name) => /card|declin/i.test(String(name)))) return null;
  if (byStatus) return byStatus;
  if ((specific === "cancelled" || specific === "network") && has("timeout")) return "timeout";
  if (specific === "auth" && said.includes("permission") && sqlState === null) return "permission";
  return specific ?? named[0] ?? said[0] ?? null;
}

// builtin:node:util
var builtin2 = process.getBuiltinModule("node:util");
var types = /* @__PURE__ */ (() => builtin2.types)();

// src/outcome/peek.ts
var MAX_PROTOTYPES = 16;
var WEB_CLASSES = ["DOMException", "URL", "Request", "Response"];
function isInspectable(value) {
  return typeof value === "object" && value !== null && !types.isProxy(value);
}
function peek(value, key) {
  return read(value, key, false);
}
function peekWithClassGetters(value, key) {
  return read(value, key, true);
}
function skippingAbsent(read3) {
  let checked;
  return (value, key) => {
    if (typeof value !== "object" || value === null) return void 0;
    if (value !== checked && !inheritsFromProxy(value)) checked = value;
    return value === checked && !(key in value) ? void 0 : read3(value, key);
  };
}
function inheritsFromProxy(value) {
  let holder = value;
  while (isInspectable(holder)) holder = Object.getPrototypeOf(holder);
  return holder !== null;
}
function read(value, key, runsClassGetters) {
  try {
    let holder = value;
    for (let level = 0; level < MAX_PROTOTYPES && isInspectable(holder); level++) {
      const property = Object.getOwnPropertyDescriptor(holder, key);
      if (property && !property.get) return property.value;
      if (property) {
        const mayRun = level > 0 && (runsClassGetters || WEB_CLASSES.includes(ownValue(holder, Symbol.toStringTag)));
        return mayRun ? property.get.call(value) : void 0;
      }
      holder = Object.getPrototypeOf(holder);
    }
  } catch {
  }
  return void 0;
}
function isError(value) {
  return isInspectable(value) && (types.isNativeError(value) || classNames(value).includes("Error"));
}
function isResponse(value) {
  if (peek(value, Symbol.toStringTag) === "Response") return true;
  return typeof peek(value, "arrayBuffer") === "function" && classNames(value).includes("Response");
}
function ownValue(holder, key) {
  if (holder === void 0 || holder === null || types.isProxy(holder)) return void 0;
  return Object.getOwnPropertyDescriptor(holder, key)?.value;
}
function functionName(fn) {
  const name = ownValue(fn, "name");
  return typeof name === "string" && name !== "" ? name : void 0;
}
function ownClassName(prototype) {
  return functionName(ownValue(prototype, "constructor"));
}
function classNames(value) {
  const names = [];
  let prototype = Object.getPrototypeOf(value);
  for (let level = 0; level < MAX_PROTOTYPES && isInspectable(prototype); level++) {
    const name = ownClassName(prototype);
    if (name !== void 0) names.push(name);
    prototype = Object.getPrototypeOf(prototype);
  }
  return names;
}

// src/outcome/text.ts
var OPENING_CHARS = 200;
var MAX_JSON_CHARS = 16384;
var INVALID_PARAMS = -32602;
var CODES = [
  [/^Exit code (\d+)/, (status) => `EXIT_${status}`],
  [/^MCP error (-?\d+)/, Number],
  [/^Input validation error/, () => INVALID_PARAMS],
  [/^(InputValidationError)/, String],
  [/^Access denied/, () => "DENIED"],
  [/^(?:File|Path|Directory) does not exist/, () => "ENOENT"],
  [/^Request failed with status code (\d{3})/, (status) => `HTTP_${status}`],
  [/^(?:connect|getaddrinfo|read|write|spawn \S+) (E[A-Z_]{2,14})\b/, String],
  [/^(E(?!RROR\b)[A-Z]{2,}|[A-Z]+(?:_[A-Z\d]+)+)(?::|$)/, String]
];
function codeInText(text2) {
  const opening = text2.slice(0, OPENING_CHARS).replace(/^Error: /, "");
  for (const [pattern, codeOf2] of CODES) {
    const match = pattern.exec(opening);
    if (match) return codeOf2(match[1]);
  }
  return null;
}
function parsedOrText(text2) {
  try {
    return typeof text2 === "string" ? JSON.parse(text2) : text2;
  } catch {
    return text2;
  }
}
function objectInText(text2) {
  const value = text2.length <= MAX_JSON_CHARS && text2.startsWith("{") ? parsedOrText(text2) : void 0;
  return typeof value === "object" ? value : void 0;
}

// src/outcome/parts.ts
var MAX_CAUSES = 6;
var MAX_PARTS = 24;
var MAX_LISTED = 4;
var MAX_MESSAGE_PREFIX = 200;
var REPLY_KEYS = [
  ...["response", "$metadata", "$response", "output", "data", "responseBody", "rawError", "parameters"],
  ...["error", "errors", "details", "violations", "original", "originalError", "innererror"]
];
function partsOf(value) {
  const field = skippingAbsent(isError(value) ? peekWithClassGetters : peek);
  const causes = causesOf(value, field);
  const all = [...causes];
  function add(part) {
    const object = typeof part === "string" ? objectInText(part) : part;
    if (isInspectable(object) && !ArrayBuffer.isView(object) && all.length < MAX_PARTS && !all.includes(object))
      all.push(object);
  }
  for (const part of all) {
    add(jsonEnding(typeof part === "string" ? part : field(part, "message")));
    add(field(field(field(part, "config"), "signal"), "reason"));
    if (!isInspectable(part)) continue;
    if (Array.isArray(part)) for (let index = 0; index < MAX_LISTED; index++) add(peek(part, index));
    else for (const key of REPLY_KEYS) add(field(part, key));
    if (!isResponse(part)) add(field(part, "body"));
  }
  const readers = all.flatMap((part) => headerReaderOf(part, field) ?? []);
  return { causes, all, field, header: (name) => firstOf(readers, (read3) => read3(name)) };
}
function causesOf(value, field) {
  const causes = [];
  let cause = value;
  while (cause !== void 0 && cause !== null && causes.length < MAX_CAUSES && !causes.includes(cause)) {
    causes.push(cause);
    cause = field(cause, "cause") ?? peek(field(cause, "errors"), 0) ?? field(cause, "error");
  }
  return causes;
}
function jsonEnding(message) {
  const start = typeof message === "string" ? message.slice(0, MAX_MESSAGE_PREFIX).indexOf("{") : -1;
  return start === -1 ? void 0 : message.slice(start);
}
function headerReaderOf(part, field) {
  const headers = field(part, "headers") ?? field(part, "responseHeaders");
  if (typeof headers !== "object" || headers === null) return void 0;
  const mayCall = isResponse(part) || isInspectable(headers) && classNames(headers).some((name) => /Headers/.test(name));
  return (name) => {
    try {
      return mayCall && "get" in headers ? headers.get(name) : peek(headers, name);
    } catch {
      return void 0;
    }
  };
}
function firstOf(items, read3) {
  for (const item of items) {
    const found = read3(item);
    if (found !== null && found !== void 0) return found;
  }
  return null;
}

// src/outcome/wait.ts
var MS_PER_UNIT = Object.entries({
  retry_after_ms: 1,
  retryAfterMs: 1,
  retryAfterInMs: 1,
  msBeforeNext: 1,
  retry_after_s: 1e3,
  retryAfterS: 1e3,
  retry_after_seconds: 1e3,
  retryAfterSeconds: 1e3,
  retryAfterInSeconds: 1e3,
  // Without a unit it is seconds, as in HTTP.
  retry_after: 1e3,
  retryAfter: 1e3
});
var MS_PER_LETTER = { ms: 1, mil: 1, s: 1e3, m: 6e4, h: 36e5 };
var LIMIT_HEADERS = ["x-ratelimit", "x-rate-limit", "ratelimit"];
var MIN_EPOCH_SECONDS = 1e9;
var MIN_EPOCH_MS = 1e12;
var WAIT_IN_TEXT = /(?:try again|retry(?:Delay)?)(?: in | after |\W{2,8})((?:\d[\d.]{0,15} ?[a-z]{1,12} ?){1,3}|\d{1,6}$)/i;
function waitInFields(part, field) {
  if (typeof field(part, "timeToReset") === "number") return toMs(field(part, "retryAfter"), 1);
  return firstOf(MS_PER_UNIT, ([key, msPerUnit]) => toMs(field(part, key), msPerUnit));
}
function statedWait({ all, field, header }) {
  return firstOf(all, (part) => waitInFields(part, field) ?? durationMs(field(part, "retryDelay"))) ?? toMs(header("retry-after-ms") ?? header("x-ms-retry-after-ms"), 1) ?? secondsOrTime(header("retry-after"));
}
function impliedWait(header, texts) {
  const limit = spentLimit(header);
  const untilReset = limit && secondsOrTime(header(`${limit}-reset-after`) ?? header(`${limit}-reset`));
  return typeof untilReset === "number" ? untilReset : firstOf(texts, (text2) => durationMs(WAIT_IN_TEXT.exec(text2)?.[1]));
}
function spentLimit(header) {
  return LIMIT_HEADERS.find((prefix) => toMs(header(`${prefix}-remaining`), 1) === 0);
}
function secondsOrTime(value) {
  const isDate = typeof value === "string" && value.length < 40 && /(?:GMT|Z)$/.test(value);
  const number = toMs(value, 1) ?? 0;
  if (!isDate && number < MIN_EPOCH_SECONDS) return toMs(value, 1e3);
  const untilMs = isDate ? Date.parse(value) : number < MIN_EPOCH_MS ? number * 1e3 : number;
  return Number.isFinite(untilMs) ? Math.max(0, untilMs - Date.now()) : null;
}
function durationMs(text2) {
  if (typeof text2 !== "string") return null;
  const terms = [...text2.slice(0, 100).matchAll(/(\d+(?:\.\d+)?) ?(ms|mil|s|m|h)/g)];
  const ms = terms.reduce((sum, [, amount, unit]) => sum + Number(amount) * MS_PER_LETTER[unit], 0);
  return terms.length > 0 ? Math.round(ms) : toMs(text2, 1e3);
}
function toMs(amount, msPerUnit) {
  const isNumeric = typeof amount === "number" || typeof amount === "string" && /^\d{1,13}(\.\d{1,9})?$/.test(amount);
  const ms = isNumeric ? Math.round(Number(amount) * msPerUnit) : NaN;
  return Number.isFinite(ms) && ms >= 0 ? ms : null;
}

// src/outcome/failure.ts
var COMPARED_CHARS = 2e3;
var OPENING_CHARS2 = 600;
var STATUS_KEYS = ["status", "statusCode", "httpStatusCode", "httpStatus", "status_code", "error_code"];
var NAME_KEYS = ["code", "codeName", "errorCode", "type", "__type", "reason", "quotaId", "status", "error"];
var TEXT_KEYS = ["message", "description", "detail", "error"];
var ANY_BAD_STATUS = /^(?:UND_)?ERR_\w*(?:REQUEST|RESPONSE)|_HTTP_(?!\d)/i;
var STATUS_IN_TEXT = /^(?:Error: )?(?:HTTP|(?:Request failed with|Unexpected server|Response) (?:status code|response:|code)) (\d{3})\b/;
function readFailure(error, stated = {}) {
  const parts = partsOf(error);
  const { all, causes, field, header } = parts;
  const texts = textsOf(parts);
  const ownCode = asCode(stated.code) ?? firstOf(causes, (cause) => codeOf(cause, parts));
  const status = asStatus(stated.status) ?? firstOf(all, (part) => firstOf(STATUS_KEYS, (key) => asStatus(field(part, key)))) ?? statusInCode(ownCode ?? firstOf(all, (part) => asCode(field(part, "code")))) ?? asStatus(Number(STATUS_IN_TEXT.exec(texts[0] ?? "")?.[1]));
  const hidesStatus = status !== null && ownCode !== stated.code && ANY_BAD_STATUS.test(String(ownCode));
  const code = (hidesStatus ? null : ownCode) ?? codeInsteadOfOwn(parts, status);
  const wait = statedWait(parts);
  const fault = faultOf({
    code: code ?? codeInText(texts[0] ?? ""),
    status,
    names: [code, ...namesOf(parts), ...texts.map(nameInText)].filter((name) => name !== null),
    texts,
    sqlState: firstOf(causes, (cause) => sqlStateOf(cause, parts)),
    asksToWait: wait !== null || spentLimit(header) !== void 0
  });
  return {
    messages: messagesOf(parts),
    code,
    status,
    fault,
    // Waiting does not refill a quota, whatever a header says.
    retry_after_ms: fault === "quota" ? null : wait ?? (fault === "rate-limit" ? impliedWait(header, texts) : null),
    duplicate: firstOf(causes, duplicateOf)
  };
}
function faultOfLine(line) {
  return line.fault ?? readFailure(line.error, line).fault;
}
function duplicateOf(part) {
  const duplicate = peek(part, "duplicate") ?? peek(peek(part, "data"), "duplicate");
  return typeof duplicate === "boolean" ? duplicate : null;
}
function messagesOf({ causes, field }) {
  const messages = [];
  for (const cause of causes) {
    const message = typeof cause === "string" ? cause : field(cause, "message");
    if (typeof message !== "string" || message === "") continue;
    const opening = message.slice(0, COMPARED_CHARS);
    if (!messages.some((earlier) => earlier.slice(0, COMPARED_CHARS).includes(opening))) messages.push(message);
  }
  return messages;
}
function textsOf({ all, field }) {
  const texts = all.flatMap((part) => typeof part === "string" ? part : TEXT_KEYS.map((key) => field(part, key)));
  return texts.filter((text2) => typeof text2 === "string").map((text2) => text2.slice(0, OPENING_CHARS2).trim().split("\n", 1)[0]);
}
function asCode(code) {
  if (typeof code === "string") return code === "" ? null : code;
  return typeof code === "number" && Number.isFinite(code) ? code : null;
}
function codeOf(cause, { field }) {
  return asCode(field(cause, peek(cause, Symbol.toStringTag) === "DOMException" ? "name" : "code"));
}
function codeInsteadOfOwn({ causes, field }, status) {
  const modelled = firstOf(causes, (cause) => field(cause, "$fault") ? asCode(field(cause, "name")) : null);
  if (modelled !== null || status !== null) return modelled ?? `HTTP_${status}`;
  const errors = causes.filter(isError);
  const telling = errors.map((error) => classesOf(error, field)).find((names) => names.some(faultOfName));
  return firstOf(errors, codeOfOwnGetter) ?? telling?.find((name) => name !== "Error") ?? null;
}
function codeOfOwnGetter(error) {
  try {
    return asCode(Object.getOwnPropertyDescriptor(error, "code")?.get?.call(error));
  } catch {
    return null;
  }
}
function asStatus(status) {
  return typeof status === "number" && Number.isInteger(status) && status >= 300 && status <= 599 ? status : null;
}
function statusInCode(code) {
  return asStatus(Number(/^(?:HTTP_(?=3)|(?:HTTP_)?(?=[45]))(\d{3})$/.exec(String(code))?.[1]));
}
function classesOf(error, field) {
  const [own2, ...inherited] = classNames(error);
  return [own2, field(error, "name"), ...inherited].filter((name) => typeof name === "string");
}
function namesOf({ all, field }) {
  const isName = (name) => typeof name === "string" && /^\S+$/.test(name.slice(0, 100));
  return [
    ...all.flatMap((part) => [grpcNameOf(part, field), ...NAME_KEYS.map((key) => field(part, key))].filter(isName)),
    ...all.flatMap((part) => isError(part) ? classesOf(part, field) : [field(part, "name")].filter(isName))
  ];
}
function grpcNameOf(part, field) {
  const code = field(part, "code");
  const isGrpc = typeof code === "number" && field(part, "details") !== void 0;
  return isGrpc ? GRPC_NAMES[code] : void 0;
}
function nameInText(text2) {
  return codeInText(text2) ?? /^(?:\d{1,2} )?([A-Z][A-Z_]{4,})\b/.exec(text2)?.[1] ?? null;
}
function sqlStateOf(cause, { field }) {
  const state = field(cause, "sqlState") ?? (field(cause, "severity") ? field(cause, "code") : void 0);
  return typeof state === "string" ? state : null;
}

// src/chain/call-index.ts
function callerKey({ tool, agent, run }) {
  return agent === void 0 && run === void 0 ? tool : `${tool}
${agent}
${run}`;
}
function setBounded(map, maxSize, key, value) {
  if (map.size >= maxSize) for (const middle of [...map.keys()].slice(maxSize / 4, -maxSize / 4)) map.delete(middle);
  map.set(key, value);
}
var CallIndex = class {
  /** The calls that have a start line and no result, by `n`, oldest first. */
  started;
  #intents = /* @__PURE__ */ new Map();
  #maxCalls;
  constructor(started, maxCalls = Infinity) {
    this.started = new Map(started.map((call) => [call.n, call]));
    this.#maxCalls = maxCalls;
  }
  /** `line` is a start line or an intent. */
  begin(line, call) {
    if (line.phase === "start") setBounded(this.started, this.#maxCalls, call.n, call);
    else setBounded(this.#intents, this.#maxCalls, callerKey(line), call);
  }
  /** The call that `line` ends: the start line that it names in `of`, or else its caller's latest intent. */
  end(line, of) {
    if (of !== void 0) return take(this.started, of);
    return this.#intents.size > 0 ? take(this.#intents, callerKey(line)) : void 0;
  }
};
function take(map, key) {
  const value = map.get(key);
  map.delete(key);
  return value;
}

// src/chain/entry.ts
var FAULTS = [
  "rate-limit",
  "quota",
  "overloaded",
  "auth",
  "permission",
  "not-found",
  "conflict",
  "invalid",
  "timeout",
  "network",
  "cancelled",
  "context",
  "truncated",
  "refused",
  "protocol"
];
var RECORDER_TOOL = "blackbox";
var RUN_TOOL = "run";
function isIncident(line) {
  return line.ok === false;
}
function isFreeze(line) {
  return line.kind === "guard" && line.ok === false && line.code === null;
}
function isIntent(line) {
  return line.kind !== "guard" && line.ok === null && line.phase === void 0 && line.of === void 0;
}

// src/chain/calls.ts
function callOf(first, state, start) {
  const { n, at, tool, kind, args, id, agent, run, parent } = first;
  return { n, at, tool, kind, args, id, agent, run, parent, state, start };
}
function pairCalls({
  entries,
  openCalls = [],
  sinceN = 0
}) {
  const firstN = entries[0]?.n ?? Infinity;
  const calls = openCalls.filter(({ n }) => n < firstN).map((call) => callOf(call, "open"));
  const index = new CallIndex(calls);
  let lastLine;
  for (const entry of entries) {
    if (entry.kind === "guard") continue;
    lastLine = entry;
    if (entry.phase === "start" || isIntent(entry)) {
      calls.push(callOf(entry, entry.phase === "start" ? "open" : "unknown", entry));
      index.begin(entry, calls.at(-1));
    } else {
      let call = index.end(entry, entry.of);
      if (!call) calls.push(call = callOf(entry, "unknown"));
      call.result = entry;
      call.state = entry.ok === null ? "unknown" : entry.ok ? "ok" : "failed";
    }
  }
  if (lastLine && isIntent(lastLine)) calls.at(-1).state = "open";
  if ((entries.at(-1)?.n ?? 0) >= sinceN) {
    for (const call of calls) if (call.state === "open" && call.n < sinceN) call.state = "unknown";
  }
  return calls;
}
function lostLines({ kind, tool, args }) {
  const lost = kind === "guard" && tool === RECORDER_TOOL && args?.lost;
  return typeof lost === "number" ? lost : 0;
}
function lastGapN({ entries, chain }) {
  const damageN = chain.breaks.findLast(({ cause }) => cause !== "torn")?.n ?? 0;
  return Math.max(damageN, entries.findLast((line) => lostLines(line) > 0)?.n ?? 0);
}
function deathReason(trail) {
  const last = trail.entries.findLast(({ kind, ok }) => kind !== "guard" || ok !== null);
  const endsWell = !last || last.ok === true;
  const cutShort = trail.chain.breaks.some(({ cause }) => cause === "torn");
  return endsWell && !cutShort && pairCalls(trail).every(({ state }) => state !== "open") ? "stopped" : "crash";
}

// src/chain/json.ts
var import_fast_json_stable_stringify = __toESM(require_fast_json_stable_stringify(), 1);
var LINE_SEPARATORS = /[\u2028\u2029]/g;
function escapeSeparators(json) {
  return json.replace(LINE_SEPARATORS, (char) => char === "\u2028" ? "\\u2028" : "\\u2029");
}
function canonicalJson(value) {
  return escapeSeparators((0, import_fast_json_stable_stringify.default)(value));
}
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

// src/postmortem/tidy.ts
function text(value) {
  return typeof value === "string" && value !== "" ? value : void 0;
}
function duration2(value) {
  return typeof value === "number" && Number.isFinite(value) && value >= 0 ? value : null;
}
function label(value) {
  return typeof value === "number" ? String(value) : text(value);
}
function tidy(entry) {
  const code = typeof entry.code === "number" ? entry.code : text(entry.code) ?? null;
  const error = text(entry.error);
  const saysFailure = entry.ok === void 0 && (code !== null || error !== void 0);
  const tidied = {
    args: entry.args === void 0 ? {} : entry.args,
    ms: duration2(entry.ms),
    ok: typeof entry.ok === "boolean" ? entry.ok : saysFailure ? false : null,
    code,
    retry_after_ms: duration2(entry.retry_after_ms),
    note: entry.note === "" ? "" : label(entry.note) ?? null,
    phase: entry.phase === "start" ? "start" : void 0,
    of: Number.isSafeInteger(entry.of) ? entry.of : void 0,
    error,
    stack: text(entry.stack),
    agent: label(entry.agent),
    run: label(entry.run),
    runSeq: Array.isArray(entry.runSeq) ? entry.runSeq : void 0,
    fault: FAULTS.find((fault) => fault === entry.fault),
    model: isObject(entry.model) ? entry.model : void 0
  };
  for (const key in tidied)
    if (tidied[key] !== entry[key]) return { ...entry, ...tidied };
  return entry;
}

// src/postmortem/tool-names.ts
function hasWord(words2) {
  const pattern = new RegExp(`(?:^|[^a-z])(?:${words2})(?:$|[^a-z])`);
  return ({ tool }) => pattern.test(
    withoutHost(tool).replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase()
  );
}
function withoutHost(tool) {
  return tool.replace(/^([A-Z]+ )[^/ ]+(?=\/)/, "$1");
}
function isHeartbeat({ tool }) {
  return /heartbeat|keep.?alive|^ping$/i.test(tool);
}
var isLongLived = hasWord("(?:get)?updates|long.?poll|subscribe|listen|serve|sse|b[lr]pop|x?readgroup");
var mayBeLongLived = hasWord(
  "poll(?:ing)?|watch|receive|consume|wait|events|notifications|sync$|spawn|stream"
);
function mayBePoll(named) {
  return isLongLived(named) || mayBeLongLived(named);
}
var asksAPerson = hasWord("approval|ask.?(?:user|human)|(?:user|human).?input|elicit(?:ation)?");
var isCleanup = hasWord("close|clean.?up|destroy|dispose|disconnect|quit|shut.?down|tear.?down");
function isChild({ tool }) {
  return tool.startsWith("spawn ");
}
function isRemote(named) {
  return /^[A-Z]+ /.test(named.tool) || isChild(named);
}
var isConnection = hasWord("(?:re|dis)?connect(?:ed|ion)?|(?:web)?socket|wss?|gateway|shard|mqtt|irc|session");
var isDrop = hasWord("disconnect(?:ed)?|closed?|drop(?:ped)?");
var isReconnect = hasWord("(?:re)?connect(?:ed)?|resumed?|ready|open");
var isRenewal = hasWord("token|refresh|renew|login|o?auth2?");
var isFallback = hasWord("fall.?back|secondary|mirror");
var isProbe = hasWord("cache|cached|exists|stat|probe|robots");

// src/postmortem/history.ts
var FAR_CALLS = 20;
var FAR_DIFFERENT_CALLS = 10;
var CRASH_TOOLS = /* @__PURE__ */ new Set(["uncaughtException", "unhandledRejection"]);
var History = class _History {
  trail;
  /** The history of the whole trail, which may be this one. */
  whole;
  entries;
  /** In the order they began. */
  calls;
  open;
  /** Lines before this `n` are an earlier process's. 0 until the session has written. */
  sessionN;
  /** The bot has left the lines before this `n` far behind. */
  farBehindN;
  /** The same, if heartbeats count for nothing. */
  farBehindWorkN;
  /** The last place where lines were damaged, removed or lost; 0 if there is none. */
  gapN;
  #byResultN = /* @__PURE__ */ new Map();
  /** The lines that end a call. */
  #results;
  /** The `n` at which each successful call began, heartbeats aside. */
  #workNs;
  #signatures = /* @__PURE__ */ new Map();
  #scopes;
  constructor(trail, part) {
    this.trail = trail;
    this.whole = part?.whole ?? this;
    this.entries = part?.entries ?? trail.entries.map(tidy);
    this.calls = part?.calls ?? pairCalls({ ...trail, entries: this.entries });
    this.open = this.calls.filter(({ state }) => state === "open");
    const sinceN = trail.sinceN ?? 0;
    this.sessionN = (trail.entries.at(-1)?.n ?? 0) >= sinceN ? sinceN : 0;
    this.gapN = part?.whole.gapN ?? lastGapN({ ...trail, entries: this.entries });
    for (const call of this.calls) if (call.result) this.#byResultN.set(call.result.n, call);
    this.#results = this.entries.filter(({ n }) => this.#byResultN.has(n));
    this.#workNs = this.calls.filter((call) => call.state === "ok" && !isHeartbeat(call)).map(({ n }) => n);
    this.farBehindN = this.#findFarBehind(() => true);
    this.farBehindWorkN = this.#findFarBehind((call) => !isHeartbeat(call));
  }
  /** The lines of each run, and those of none, as histories of their own. The turns of one id are one run. */
  get scopes() {
    return [...this.#scopesByRun().values()];
  }
  scopeOf(run) {
    return this.whole.#scopesByRun().get(run) ?? this.whole;
  }
  /** Whether an open call's result could be among lines that are gone. */
  mayHaveEnded(call) {
    return call.n < this.gapN;
  }
  /** The call whose outcome is on `line`. */
  callEndedBy(line) {
    return this.#byResultN.get(line.n);
  }
  /** How many calls ended after `line` and before line `n`. Not above 0 if `n` comes first. */
  callsBetween(line, n) {
    return this.#resultsBefore(n) - this.#resultsBefore(line.n + 1);
  }
  /** As `callsBetween`, of one subagent's calls or the main agent's. It walks them, so ask only of near lines. */
  ownCallsBetween(line, n, agent) {
    const between = this.#results.slice(this.#resultsBefore(line.n + 1), this.#resultsBefore(n));
    return between.filter((result) => result.agent === agent).length;
  }
  /** The `count` calls that began last before line `n`, and as many of the first from there on. */
  callsAround(n, count) {
    const index = countWhile(this.calls, (call) => call.n < n);
    return this.calls.slice(Math.max(0, index - count), index + count);
  }
  /** How many calls began after line `n` and succeeded, heartbeats aside. */
  workAfter(n) {
    return this.#workNs.length - countWhile(this.#workNs, (workN) => workN <= n);
  }
  /** Equal for two calls of one tool with the same arguments. */
  signature(call) {
    const signatures = this.whole.#signatures;
    if (!signatures.has(call)) signatures.set(call, signatureOf(call));
    return signatures.get(call);
  }
  #resultsBefore(n) {
    return countWhile(this.#results, (result) => result.n < n);
  }
  #findFarBehind(counts) {
    if (this.#results.length < FAR_DIFFERENT_CALLS) return 0;
    const different = /* @__PURE__ */ new Set();
    let successes = 0;
    const farLine = this.#results.findLast((line) => {
      const call = this.callEndedBy(line);
      if (call.state !== "ok" || !counts(call)) return false;
      different.add(this.signature(call));
      return ++successes >= FAR_CALLS || different.size >= FAR_DIFFERENT_CALLS;
    });
    return farLine?.n ?? 0;
  }
  #scopesByRun() {
    if (this.#scopes) return this.#scopes;
    const parts = this.whole === this ? partsByRun(this) : [];
    const scopes = parts.map(([run, part]) => [run, new _History(this.trail, { ...part, whole: this })]);
    return this.#scopes = new Map(scopes.length > 0 ? scopes : [[void 0, this]]);
  }
};
function partsByRun(history) {
  if (![...history.entries, ...history.open].some(({ run }) => run !== void 0)) return [];
  const parts = /* @__PURE__ */ new Map();
  const partOf = ({ run }) => parts.get(run) ?? parts.set(run, { entries: [], calls: [] }).get(run);
  for (const call of history.calls) partOf(call).calls.push(call);
  for (const line of history.entries) partOf(history.callEndedBy(line) ?? line).entries.push(line);
  return [...parts];
}
function countWhile(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = low + high >>> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
function signatureOf({ n, tool, args }) {
  try {
    return JSON.stringify([tool, args]);
  } catch {
    return String(n);
  }
}
function cached(read3) {
  const values = /* @__PURE__ */ new WeakMap();
  return (history) => {
    if (!values.has(history)) values.set(history, read3(history));
    return values.get(history);
  };
}
function grouped(items, keyOf) {
  const groups = /* @__PURE__ */ new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
function isCrash(line) {
  return line.ok === false && CRASH_TOOLS.has(line.tool);
}
function isRunFailure({ kind, tool, ok, run }) {
  return kind === "guard" && tool === RUN_TOOL && ok === false && run !== void 0;
}
function isRecorderNote(line) {
  return line.kind === "guard" && line.tool === RECORDER_TOOL;
}
function isDecision(line) {
  return line.kind === "guard" && line.ok !== true && line.code === null && !isRecorderNote(line) && !isCrash(line);
}
function elapsedMs(from, to) {
  const ms = Date.parse(to) - Date.parse(from);
  return ms >= 0 ? ms : void 0;
}
function incidentTimeOf({ imported, entries, at }) {
  return imported ? entries.at(-1)?.at ?? at : at;
}
function endOf(trail) {
  const { aliveAt, entries } = trail;
  if (aliveAt === void 0) return incidentTimeOf(trail);
  const lastAt = entries.at(-1)?.at;
  return lastAt !== void 0 && lastAt > aliveAt ? lastAt : aliveAt;
}
function ageMs(trail, at) {
  return elapsedMs(at, endOf(trail)) ?? 0;
}
function argument({ args }, name) {
  return args?.[name];
}
function stallOf({ guard, reason }) {
  return guard === "watchdog" && /^(blocked$|idle$|stuck |silent )/.test(reason) ? reason : void 0;
}

// src/postmortem/ending.ts
var STOP_SIGNALS = /* @__PURE__ */ new Map([
  ["SIGHUP", 129],
  ["SIGINT", 130],
  ["SIGTERM", 143]
]);
var UNSETTLED_AWAIT = 13;
function isBadEnding({ how, code, signal }) {
  const stopStatus = STOP_SIGNALS.get(signal ?? "");
  if (how === "signal") return stopStatus === void 0;
  if (how === "exit" || how === "drained") return !!code && code !== stopStatus;
  return how !== "closed";
}
function endedWell({ ending }) {
  return ending !== void 0 && !isBadEnding(ending);
}
function endedBadly({ ending, writer, reason }) {
  return ending ? isBadEnding(ending) : writer === "dead" || reason === "crash" || reason === "stopped";
}
function exitedBadly({ ending }) {
  return (ending?.how === "exit" || ending?.how === "drained") && isBadEnding(ending);
}
function crashedNatively({ ending }) {
  return ending?.how === "signal" && /^SIG(SEGV|ABRT|BUS|ILL|FPE|TRAP)$/.test(ending.signal ?? "");
}
function wasAskedToStop(trail) {
  return endedWell(trail) && trail.ending.signal !== void 0;
}
function diedUnseen(trail) {
  return endedBadly(trail) && (trail.ending?.how ?? "killed") === "killed";
}
function howWords({ how, code, signal, likely }) {
  const status = code ? { en: ` with status ${code}`, ko: `\uC885\uB8CC \uCF54\uB4DC ${code}\uBC88\uC73C\uB85C ` } : { en: "", ko: "" };
  switch (how) {
    case "closed":
      return { en: "closed its recorder", ko: "\uAE30\uB85D\uAE30\uB97C \uB2EB\uC558\uC2B5\uB2C8\uB2E4" };
    case "exit":
      return { en: `exited${status.en}`, ko: `${status.ko}\uC885\uB8CC\uD588\uC2B5\uB2C8\uB2E4` };
    case "drained":
      return {
        en: `had nothing left to wait for, and ended${status.en}`,
        ko: `\uB354 \uAE30\uB2E4\uB9B4 \uC77C\uC774 \uC5C6\uC5B4 ${status.ko}\uB05D\uB0AC\uC2B5\uB2C8\uB2E4`
      };
    case "uncaught":
      return { en: "died of an uncaught error", ko: "\uC7A1\uD788\uC9C0 \uC54A\uC740 \uC624\uB958\uB85C \uC8FD\uC5C8\uC2B5\uB2C8\uB2E4" };
    case "signal":
      return {
        en: `was ended by ${nameOf(signal ?? "a signal")}`,
        ko: `${nameOf(signal ?? "\uC678\uBD80")} \uC2E0\uD638\uB85C \uC885\uB8CC\uB418\uC5C8\uC2B5\uB2C8\uB2E4`
      };
    case "out-of-memory":
      return likely ? { en: "most likely ran out of memory", ko: "\uBA54\uBAA8\uB9AC \uBD80\uC871\uC73C\uB85C \uC8FD\uC740 \uAC83\uC73C\uB85C \uBCF4\uC785\uB2C8\uB2E4" } : { en: "ran out of memory", ko: "\uBA54\uBAA8\uB9AC \uBD80\uC871\uC73C\uB85C \uC8FD\uC5C8\uC2B5\uB2C8\uB2E4" };
    case "reboot":
      return { en: "went down with its machine", ko: "\uBA38\uC2E0\uC774 \uAEBC\uC9C0\uBA74\uC11C \uD568\uAED8 \uC885\uB8CC\uB418\uC5C8\uC2B5\uB2C8\uB2E4" };
    default:
      if (signal) return { en: "was killed before it had stopped", ko: "\uC2A4\uC2A4\uB85C \uB05D\uB098\uAE30 \uC804\uC5D0 \uAC15\uC81C\uB85C \uC885\uB8CC\uB418\uC5C8\uC2B5\uB2C8\uB2E4" };
      return {
        en: "was killed, and the trail cannot tell by what",
        ko: "\uAC15\uC81C\uB85C \uC885\uB8CC\uB418\uC5C8\uACE0, \uAE30\uB85D\uC73C\uB85C\uB294 \uADF8 \uC6D0\uC778\uC744 \uC54C \uC218 \uC5C6\uC2B5\uB2C8\uB2E4"
      };
  }
}
function endingWords(trail) {
  const last = trail.entries.at(-1);
  const wasKilled = endedBadly(trail) && !(last && isCrash(last));
  const ending = trail.ending ?? (wasKilled ? { how: "killed" } : void 0);
  if (!ending) return void 0;
  const { en, ko } = howWords(ending);
  const signal = ending.how !== "signal" && ending.signal !== void 0 && nameOf(ending.signal);
  return {
    en: `The process ${signal ? `got ${signal} and ` : ""}${en}.`,
    ko: `\uD504\uB85C\uC138\uC2A4\uB294 ${signal ? `${signal} \uC2E0\uD638\uB97C \uBC1B\uC740 \uB4A4 ` : ""}${ko}.`
  };
}

// src/postmortem/finding.ts
var PROCESS_TOOL = "process";
var RANKS = [
  // It ended the process, or the watchdog took the snapshot for it.
  "fatal",
  // The bot is waiting for something that does not come.
  "stuck",
  // Something keeps going wrong, up to the end.
  "failing",
  // It was never put right, and it stands unless something went wrong nearer the end.
  "lingering",
  // It stands only if nothing better is known.
  "suspect",
  // It went wrong, and is over.
  "over",
  // Nothing was found.
  "none"
];
var NO_ROOT = "no failed call, latency spike or failed digest, and no open call to blame";
function processRoot({ entries }, code) {
  return { n: entries.at(-1)?.n ?? 0, tool: PROCESS_TOOL, code, recovered: false };
}

// src/postmortem/left-behind.ts
var OUTAGE_RUNS = 3;
var MIN_SUCCESSES = 3;
var ENOUGH_WORK = 3;
var CALLS_AFTER_POLL = 5;
var FAULTS_OF_ONE_REQUEST = /* @__PURE__ */ new Set(["not-found", "invalid", "cancelled"]);
var LASTING_FAULTS = /* @__PURE__ */ new Set(["auth", "quota"]);
function isAboutOneRequest(line) {
  const fault = faultOfLine(line);
  return FAULTS_OF_ONE_REQUEST.has(fault) || fault === null && (line.code ?? "ERROR") === "ERROR";
}
var callsByTool = cached((history) => grouped(history.calls, ({ tool }) => tool));
var lastStopN = cached(({ entries, trail }) => {
  const last = entries.at(-1);
  if (trail.imported && last?.ok === false && last.run !== void 0) return last.n;
  return entries.findLast((line) => isFreeze(line) || isRunFailure(line))?.n ?? 0;
});
var lastSuccessN = cached(({ calls }) => calls.findLast(({ state }) => state === "ok")?.n ?? 0);
function comebacksIn(calls) {
  return calls.filter(({ state }, index) => state === "ok" && calls[index - 1]?.state === "failed").length;
}
var toolRecords = cached((whole) => {
  const records = /* @__PURE__ */ new Map();
  for (const [tool, calls] of callsByTool(whole)) {
    const sinceSuccess = calls.slice(calls.findLastIndex(({ state }) => state === "ok") + 1);
    records.set(tool, {
      successes: calls.filter(({ state }) => state === "ok").length,
      comebacks: comebacksIn(calls),
      failedRuns: new Set(sinceSuccess.flatMap(({ state, run }) => state === "failed" ? run ?? [] : []))
    });
  }
  return records;
});
function isLeftBehind(scope, episode) {
  const { whole } = scope;
  const { n } = episode.symptoms.at(-1).line;
  const isEarlier = n < scope.sessionN;
  if (episode.kind === "digest") return false;
  if (episode.kind === "run") return isEarlier && lastSuccessN(whole) >= scope.sessionN;
  if (episode.kind === "crash") return isEarlier || wasSurvived(whole, n);
  if (isProbe(episode) && episode.symptoms.every(({ line }) => faultOfLine(line) === "not-found")) return true;
  if (callsByTool(scope).get(episode.tool).at(-1).n > n) return false;
  if (isEarlier && lastSuccessN(whole) >= scope.sessionN) return true;
  if (toolRecords(whole).get(episode.tool).failedRuns.size >= OUTAGE_RUNS) return false;
  return isFarBehind(scope, episode) || lastStopN(scope) < n && wasWorkedAround(scope, episode);
}
function wasSurvived(whole, n) {
  if (endedWell(whole.trail) && whole.workAfter(n) > 0) return true;
  return n < whole.farBehindWorkN && !endedPolling(whole, n);
}
function endedPolling(whole, n) {
  return whole.callsAround(n, CALLS_AFTER_POLL).some((call) => {
    const calls = callsByTool(whole).get(call.tool);
    const isLastPoll = call.n < n && call.state === "ok" && call === calls.at(-1) && calls.length >= MIN_SUCCESSES;
    return isLastPoll && mayBePoll(call);
  });
}
function isFarBehind(scope, { symptoms, run }) {
  const { n } = symptoms.at(-1).line;
  const isRepeated = symptoms.length > 1;
  const isBehindIn = (history) => n < (isRepeated ? history.farBehindWorkN : history.farBehindN);
  if (isBehindIn(scope)) return true;
  if (run === void 0) return isBehindIn(scope.whole);
  return lastStopN(scope) < n && (!isRepeated || scope.workAfter(n) > 0) && isBehindIn(scope.whole);
}
function wasWorkedAround(scope, { symptoms, tool, run }) {
  const { trail, whole } = scope;
  const { line, call } = symptoms.at(-1);
  const isSingle = symptoms.length === 1;
  const work = (run === void 0 ? whole : scope).workAfter(line.n);
  if (symptoms.every(({ spike }) => spike)) return isSingle && (trail.writer !== void 0 || run !== void 0);
  if (isSingle && call.start && isCleanup(line) && endedWell(trail)) return true;
  if (isConnection(line)) return false;
  const fault = faultOfLine(line);
  const isOrdinary = isAboutOneRequest(line) || fault === "conflict" && !mayBePoll(line);
  if (isSingle && isOrdinary && work >= (endedBadly(trail) ? 2 : 1)) return true;
  if (!endedWell(trail)) return false;
  if (fault === "cancelled" && (isSingle || trail.ending.signal !== void 0)) return true;
  const { successes, comebacks } = toolRecords(whole).get(tool);
  if (fault === "not-found" && isSingle) return successes >= MIN_SUCCESSES;
  if (LASTING_FAULTS.has(fault)) return false;
  return work >= ENOUGH_WORK || isSingle && (run === void 0 ? comebacks >= MIN_SUCCESSES : work > 0);
}

// src/postmortem/spikes.ts
var FLOOR_MS = 500;
var MIN_SAMPLES = 5;
var MAX_SAMPLES = 32;
var MIN_FACTOR = 5;
var STEADY_RATIO = 10;
var Baseline = class {
  #samples = [];
  #heldSpikeMs;
  get isKnown() {
    return this.#samples.length >= MIN_SAMPLES;
  }
  get isSteady() {
    return Math.max(...this.#samples) <= STEADY_RATIO * Math.max(1, Math.min(...this.#samples));
  }
  /** The median, if `ms` is beyond Tukey's outer fence on a log scale, which widens for a tool of many speeds. */
  outrunBy(ms) {
    if (!this.isKnown) return void 0;
    const sorted = this.#samples.toSorted((a, b) => a - b);
    const quantile = (share) => sorted[Math.floor(share * (sorted.length - 1))];
    const spread = quantile(0.75) / Math.max(1, quantile(0.25));
    return ms > quantile(0.75) * Math.max(MIN_FACTOR, spread ** 3) ? quantile(0.5) : void 0;
  }
  // A run of spikes counts as one sample, once it is over: a long slowdown must not become the normal speed.
  add(ms, isSpike) {
    if (isSpike) {
      this.#heldSpikeMs ??= ms;
      return;
    }
    if (this.#heldSpikeMs !== void 0) this.#samples.push(this.#heldSpikeMs);
    this.#heldSpikeMs = void 0;
    this.#samples.push(ms);
    while (this.#samples.length > MAX_SAMPLES) this.#samples.shift();
  }
};
function commandOf(call) {
  const command = argument(call, "command") ?? argument(call, "cmd");
  return typeof command === "string" ? command : void 0;
}
function baselineIn(baselines, key) {
  if (!baselines.has(key)) baselines.set(key, new Baseline());
  return baselines.get(key);
}
var spikesIn = cached((history) => {
  const latencies = new Latencies();
  const spikes = /* @__PURE__ */ new Map();
  for (const line of history.entries) {
    const call = history.callEndedBy(line);
    const spike = call?.state === "ok" && latencies.judge(call, line);
    if (spike) spikes.set(line.n, spike);
  }
  return spikes;
});
var Latencies = class {
  #byTool = /* @__PURE__ */ new Map();
  #perToken = /* @__PURE__ */ new Map();
  #byCommand = /* @__PURE__ */ new Map();
  judge(call, { ms, model }) {
    if (ms === null) return void 0;
    const isSlowForOutput = !model || this.#judgeOutput(call.tool, ms, model.outputTokens);
    const command = commandOf(call);
    const ofTool = baselineIn(this.#byTool, call.tool);
    const ofCommand = command === void 0 ? void 0 : baselineIn(this.#byCommand, `${call.tool}
${command}`);
    const mayBeSpike = ms >= FLOOR_MS && isSlowForOutput && !mayBePoll(call) && !asksAPerson(call);
    const spike = mayBeSpike ? spikeOf(ms, ofTool, ofCommand) : void 0;
    ofTool.add(ms, spike !== void 0);
    ofCommand?.add(ms, spike !== void 0);
    return spike;
  }
  /** A long answer is slow and healthy, so a model's call is slow only if its time for each token is too. */
  #judgeOutput(tool, ms, outputTokens) {
    if (typeof outputTokens !== "number") return false;
    const baseline = baselineIn(this.#perToken, tool);
    const msPerToken = ms / Math.max(1, outputTokens);
    const isSlow = baseline.outrunBy(msPerToken) !== void 0;
    baseline.add(msPerToken, isSlow);
    return isSlow;
  }
};
function spikeOf(ms, ofTool, ofCommand) {
  const doubtful = ofCommand !== void 0 && !ofCommand.isKnown;
  if (doubtful && !ofTool.isSteady) return void 0;
  const usualMs = (ofCommand?.isKnown ? ofCommand : ofTool).outrunBy(ms);
  return usualMs === void 0 ? void 0 : { usualMs, doubtful };
}

// src/postmortem/episodes.ts
var RACE_MS = 100;
var MAX_RACERS = 4;
function firstSymptom({ symptoms }) {
  return symptoms[0];
}
function lastSymptom({ symptoms }) {
  return symptoms.at(-1);
}
var episodesIn = cached((scope) => {
  const finder = new Finder(scope);
  for (const line of scope.entries) finder.read(line);
  for (const episode of finder.episodes) {
    if (wasOnlyTidiedUp(scope, episode)) delete episode.recoveredBy;
    else episode.recovered ||= !!episode.recoveredBy || isLeftBehind(scope, episode);
  }
  return finder.episodes;
});
function wasOnlyTidiedUp({ whole }, { recoveredBy, symptoms }) {
  const last = whole.calls.at(-1);
  if (!recoveredBy || last?.result !== recoveredBy || !exitedBadly(whole.trail)) return false;
  return symptoms.every(({ call, spike }) => call && !spike && whole.signature(call) !== whole.signature(last));
}
function isOwnCancellation({ code, fault }) {
  return code === "CANCELLED" && fault === "cancelled";
}
function lostRace(scope, { n, result }) {
  if (faultOfLine(result) !== "cancelled") return false;
  const hasJustWon = ({ state, result: won }) => state === "ok" && won.n > n && won.n < result.n && (elapsedMs(won.at, result.at) ?? 0) <= RACE_MS;
  return scope.callsAround(n, MAX_RACERS).some(hasJustWon);
}
function standsInFor(failed, call) {
  const { line } = failed;
  if (call.n < line.n || call.agent !== failed.call.agent || turnOf(call.result) !== turnOf(line)) return false;
  const isAlike2 = line.model && call.result.model || withoutHost(call.tool) === withoutHost(line.tool);
  return (!!isAlike2 || isFallback(call)) && !LASTING_FAULTS.has(faultOfLine(line));
}
var Finder = class {
  constructor(scope) {
    this.scope = scope;
  }
  scope;
  episodes = [];
  #tools = /* @__PURE__ */ new Map();
  #digests = /* @__PURE__ */ new Map();
  /** Tools such as `disconnect`, which recover when another tool, such as `connect`, succeeds. */
  #drops = /* @__PURE__ */ new Set();
  #thrownTurns = [];
  /** The failed calls since the last success. */
  #justFailed = [];
  read(line) {
    const call = this.scope.callEndedBy(line);
    const code = line.code ?? "ERROR";
    if (isCrash(line)) this.#begin("crash", { line, code, call });
    else if (isRunFailure(line)) this.#thrownTurns.push(this.#begin("run", { line, code }));
    else if (line.kind === "guard") this.#readGuard(line);
    else if (call?.state === "failed") {
      if (isOwnCancellation(line) || lostRace(this.scope, call)) return;
      this.#justFailed.push({ line, code, call });
      this.#addSymptom(call, this.#justFailed.at(-1));
    } else if (call?.state === "ok") {
      const spike = spikesIn(this.scope.whole).get(line.n);
      if (spike) this.#addSymptom(call, { line, code: "slow", call, spike });
      else this.#readSuccess(call, line);
    }
  }
  #begin(kind, symptom) {
    const { tool, agent, run } = symptom.call ?? symptom.line;
    const episode = { kind, tool, agent, run, symptoms: [symptom], recovered: false };
    this.episodes.push(episode);
    return episode;
  }
  #readGuard(line) {
    if (isRecorderNote(line)) return;
    const episode = this.#digests.get(line.tool);
    if (line.ok === false && line.code !== null) {
      const symptom = { line, code: line.code };
      if (episode) episode.symptoms.push(symptom);
      else this.#digests.set(line.tool, this.#begin("digest", symptom));
    } else if (line.ok && episode) {
      episode.recoveredBy = line;
      this.#digests.delete(line.tool);
    }
  }
  #addSymptom(call, symptom) {
    const ofTool = this.#tools.get(call.tool) ?? { byAgent: /* @__PURE__ */ new Map(), unrecovered: /* @__PURE__ */ new Set() };
    this.#tools.set(call.tool, ofTool);
    if (isDrop(call)) this.#drops.add(call.tool);
    let episode = ofTool.byAgent.get(call.agent);
    if (episode && this.#goesOn(episode, call, symptom)) {
      episode.symptoms.push(symptom);
      delete episode.recoveredBy;
    } else {
      if (episode && ofTool.unrecovered.delete(episode)) episode.recovered = true;
      episode = this.#begin("call", symptom);
      ofTool.byAgent.set(call.agent, episode);
    }
    ofTool.unrecovered.add(episode);
  }
  #goesOn(episode, call, symptom) {
    const [first, last] = [firstSymptom(episode), lastSymptom(episode)];
    const isNear = this.scope.callsBetween(last.line, call.n) < FAR_CALLS;
    if (episode.recoveredBy) return isNear;
    if (!isNear && last.code !== symptom.code) return false;
    const onlyDoubtful = first.spike?.doubtful && last.spike?.doubtful;
    return !onlyDoubtful || symptom.spike !== void 0 || commandOf(last.call) === commandOf(call);
  }
  #readSuccess(call, line) {
    this.#recover(call.tool, call, line);
    for (const failed of this.#justFailed.splice(0))
      if (standsInFor(failed, call)) this.#recover(failed.call.tool, call, line);
    if (this.#drops.size > 0 && isReconnect(call)) {
      for (const tool of this.#drops) this.#recover(tool, call, line);
      this.#drops.clear();
    }
    const thrown = this.#thrownTurns.at(-1);
    if (thrown && turnOf(line) > turnOf(firstSymptom(thrown).line)) {
      for (const episode of this.#thrownTurns) episode.recoveredBy = line;
      this.#thrownTurns = [];
    }
  }
  #recover(tool, call, line) {
    const ofTool = this.#tools.get(tool);
    if (!ofTool) return;
    for (const episode of ofTool.unrecovered) episode.recoveredBy = line;
    ofTool.unrecovered.clear();
    const own2 = ofTool.byAgent.get(call.agent);
    if (own2 && call.n > lastSymptom(own2).line.n) ofTool.byAgent.delete(call.agent);
  }
};
function turnOf({ runSeq }) {
  return runSeq?.at(-1) ?? 0;
}

// src/postmortem/steps.ts
var MAX_STEPS = 8;
var MINOR = 0;
var NOTABLE = 1;
var VITAL = 2;
function keptSteps(steps) {
  const kept = new Set(steps.toSorted((a, b) => b.importance - a.importance || b.n - a.n).slice(0, MAX_STEPS));
  return steps.filter((step2) => kept.has(step2));
}
function thenLine(steps) {
  const kept = keptSteps(steps);
  const line = kept.map(({ text: text2 }) => text2).join(" -> ") || "nothing";
  return kept.length < steps.length ? `${line} (and ${steps.length - kept.length} more)` : line;
}
function step(text2, lines, importance, n = lines[0]) {
  return { text: text2, lines, n, importance };
}
function counted2(items, importance) {
  const groups = /* @__PURE__ */ new Map();
  for (const [text2, n] of items) {
    if (!groups.has(text2)) groups.set(text2, []);
    groups.get(text2).push(n);
  }
  return Array.from(
    groups,
    ([text2, lines]) => step(lines.length > 1 ? `${text2} x${lines.length}` : text2, lines, importance)
  );
}

// src/postmortem/background.ts
var MIN_FAILURES = 3;
var backgroundTools = cached((whole) => {
  const workedOnce = new Set(whole.trail.failingTools?.flatMap(({ tool, successes }) => successes > 0 ? tool : []));
  const tools = [...callsByTool(whole)].filter(([tool, calls]) => {
    const failed = calls.filter(({ state }) => state === "failed");
    if (failed.length < MIN_FAILURES || workedOnce.has(tool) || calls.some(({ state }) => state === "ok")) return false;
    if (failed[0].result.model || isRenewal({ tool })) return false;
    return whole.workAfter(failed[0].n) - whole.workAfter(failed.at(-1).n) >= MIN_FAILURES - 1;
  });
  return new Set(tools.map(([tool]) => tool));
});
function isBackground({ whole }, { kind, tool }) {
  return kind === "call" && backgroundTools(whole).has(tool);
}

// src/postmortem/advice.ts
var MCP_CLOSED = -32e3;
var BY_FAULT = {
  "rate-limit": [
    "call {tool} less often, and back off when it is rate limited",
    "{tool} \uD638\uCD9C \uBE48\uB3C4\uB97C \uC904\uC774\uACE0, \uC18D\uB3C4 \uC81C\uD55C\uC5D0 \uAC78\uB9AC\uBA74 \uAC04\uACA9\uC744 \uB298\uB9AC\uC138\uC694"
  ],
  quota: [
    "check the billing or quota of the account behind {tool}; retrying cannot help",
    "{tool}\uC5D0\uC11C \uC4F0\uB294 \uACC4\uC815\uC758 \uACB0\uC81C \uC0C1\uD0DC\uB098 \uD560\uB2F9\uB7C9\uC744 \uD655\uC778\uD558\uC138\uC694. \uC7AC\uC2DC\uB3C4\uD574\uB3C4 \uC18C\uC6A9\uC5C6\uC2B5\uB2C8\uB2E4"
  ],
  overloaded: [
    "the server behind {tool} is down or overloaded; retry with backoff",
    "{tool}\uC758 \uC11C\uBC84\uAC00 \uC911\uB2E8\uB418\uC5C8\uAC70\uB098 \uACFC\uBD80\uD558 \uC0C1\uD0DC\uC785\uB2C8\uB2E4. \uAC04\uACA9\uC744 \uB298\uB824 \uAC00\uBA70 \uC7AC\uC2DC\uB3C4\uD558\uC138\uC694"
  ],
  auth: ["renew or correct the credentials sent with {tool}", "{tool}\uC5D0 \uBCF4\uB0B4\uB294 \uC790\uACA9 \uC99D\uBA85\uC744 \uAC31\uC2E0\uD558\uAC70\uB098 \uACE0\uCE58\uC138\uC694"],
  permission: [
    "give the credentials of {tool} the permission they lack; retrying cannot work",
    "{tool}\uC758 \uC790\uACA9 \uC99D\uBA85\uC5D0 \uBE60\uC9C4 \uAD8C\uD55C\uC744 \uC8FC\uC138\uC694. \uC7AC\uC2DC\uB3C4\uD574\uB3C4 \uC18C\uC6A9\uC5C6\uC2B5\uB2C8\uB2E4"
  ],
  "not-found": [
    "check the name or id given to {tool}: there is no such thing",
    "{tool}\uC5D0 \uC900 \uC774\uB984\uC774\uB098 ID\uB97C \uD655\uC778\uD558\uC138\uC694. \uADF8\uB7F0 \uB300\uC0C1\uC774 \uC5C6\uC2B5\uB2C8\uB2E4"
  ],
  conflict: [
    "read the state again before retrying {tool}: it changed under the bot",
    "{tool} \uC7AC\uC2DC\uB3C4 \uC804\uC5D0 \uC0C1\uD0DC\uB97C \uB2E4\uC2DC \uC77D\uC73C\uC138\uC694. \uADF8\uC0AC\uC774 \uC0C1\uD0DC\uAC00 \uBC14\uB00C\uC5C8\uC2B5\uB2C8\uB2E4"
  ],
  invalid: ["check the arguments of {tool} against its schema", "{tool}\uC758 \uC778\uC218\uAC00 \uC2A4\uD0A4\uB9C8\uC5D0 \uB9DE\uB294\uC9C0 \uD655\uC778\uD558\uC138\uC694"],
  timeout: [
    "{tool} timed out; check the server or raise the timeout, and see whether it took effect before retrying",
    "{tool} \uD638\uCD9C\uC774 \uC2DC\uAC04 \uCD08\uACFC\uB418\uC5C8\uC2B5\uB2C8\uB2E4. \uC11C\uBC84\uB97C \uD655\uC778\uD558\uAC70\uB098 \uC81C\uD55C \uC2DC\uAC04\uC744 \uB298\uB9AC\uACE0, \uC7AC\uC2DC\uB3C4 \uC804\uC5D0 \uC774\uBBF8 \uCC98\uB9AC\uB418\uC5C8\uB294\uC9C0 \uD655\uC778\uD558\uC138\uC694"
  ],
  network: [
    "the connection of {tool} failed; check the server and the network, then reconnect with backoff",
    "{tool}\uC758 \uC5F0\uACB0\uC774 \uC2E4\uD328\uD588\uC2B5\uB2C8\uB2E4. \uC11C\uBC84\uC640 \uB124\uD2B8\uC6CC\uD06C\uB97C \uD655\uC778\uD55C \uB4A4 \uAC04\uACA9\uC744 \uB298\uB824 \uAC00\uBA70 \uB2E4\uC2DC \uC5F0\uACB0\uD558\uC138\uC694"
  ],
  cancelled: [
    "{tool} was cancelled by its caller; check the caller's timeout or abort signal",
    "\uD638\uCD9C\uD55C \uCABD\uC5D0\uC11C {tool} \uD638\uCD9C\uC744 \uCDE8\uC18C\uD588\uC2B5\uB2C8\uB2E4. \uADF8\uCABD\uC758 \uC81C\uD55C \uC2DC\uAC04\uC774\uB098 \uC911\uB2E8 \uC2E0\uD638\uB97C \uD655\uC778\uD558\uC138\uC694"
  ],
  context: [
    "the input of {tool} is too long for the model's context; drop or summarize old messages, and shorten tool results",
    "{tool}\uC758 \uC785\uB825\uC774 \uBAA8\uB378\uC758 \uCEE8\uD14D\uC2A4\uD2B8\uBCF4\uB2E4 \uAE41\uB2C8\uB2E4. \uC624\uB798\uB41C \uBA54\uC2DC\uC9C0\uB97C \uC9C0\uC6B0\uAC70\uB098 \uC694\uC57D\uD558\uACE0, \uB3C4\uAD6C \uACB0\uACFC\uB97C \uC904\uC774\uC138\uC694"
  ],
  truncated: [
    "the answer of {tool} was cut off at its token limit; raise the limit on output tokens, or ask for less",
    "{tool}\uC758 \uB2F5\uC774 \uD1A0\uD070 \uD55C\uB3C4\uC5D0\uC11C \uC798\uB838\uC2B5\uB2C8\uB2E4. \uCD9C\uB825 \uD1A0\uD070 \uD55C\uB3C4\uB97C \uC62C\uB9AC\uAC70\uB098 \uB354 \uC9E7\uC740 \uB2F5\uC744 \uC694\uCCAD\uD558\uC138\uC694"
  ],
  refused: [
    "the model or its content filter refused {tool}; change the request, as the same one will be refused again",
    "\uBAA8\uB378\uC774\uB098 \uCF58\uD150\uCE20 \uD544\uD130\uAC00 {tool} \uC694\uCCAD\uC744 \uAC70\uC808\uD588\uC2B5\uB2C8\uB2E4. \uAC19\uC740 \uC694\uCCAD\uC740 \uB2E4\uC2DC \uAC70\uC808\uB418\uB2C8 \uB0B4\uC6A9\uC744 \uBC14\uAFB8\uC138\uC694"
  ],
  protocol: [
    "the other side of {tool} does not follow the protocol; check its address and version, and what else writes to the stream",
    "{tool}\uC758 \uC0C1\uB300\uAC00 \uD504\uB85C\uD1A0\uCF5C\uC744 \uB530\uB974\uC9C0 \uC54A\uC2B5\uB2C8\uB2E4. \uC8FC\uC18C\uC640 \uBC84\uC804, \uAC19\uC740 \uC2A4\uD2B8\uB9BC\uC5D0 \uC4F0\uB294 \uB2E4\uB978 \uCF54\uB4DC\uB97C \uD655\uC778\uD558\uC138\uC694"
  ]
};
var FOR_CODES = [
  // Game arenas
  [
    "KEY_EXPIRED",
    "renew the key before calling {tool} again; retrying with the expired one cannot work",
    "{tool} \uD638\uCD9C \uC804\uC5D0 \uD0A4\uB97C \uAC31\uC2E0\uD558\uC138\uC694. \uB9CC\uB8CC\uB41C \uD0A4\uB85C\uB294 \uC7AC\uC2DC\uB3C4\uD574\uB3C4 \uC18C\uC6A9\uC5C6\uC2B5\uB2C8\uB2E4"
  ],
  [
    "KEY_REVOKED",
    "get a new key and find out why this one was revoked; do not retry {tool} with it",
    "\uC0C8 \uD0A4\uB97C \uBC1B\uACE0 \uC774 \uD0A4\uAC00 \uD3D0\uAE30\uB41C \uC774\uC720\uB97C \uD655\uC778\uD558\uC138\uC694. \uC774 \uD0A4\uB85C {tool} \uD638\uCD9C\uC744 \uC7AC\uC2DC\uB3C4\uD558\uC9C0 \uB9C8\uC138\uC694"
  ],
  [
    "MISSING_KEY",
    "send the key with {tool}; check that the bot loads it at start",
    "{tool} \uD638\uCD9C\uC5D0 \uD0A4\uB97C \uD568\uAED8 \uBCF4\uB0B4\uC138\uC694. \uBD07\uC774 \uC2DC\uC791\uD560 \uB54C \uD0A4\uB97C \uC77D\uB294\uC9C0 \uD655\uC778\uD558\uC138\uC694"
  ],
  [
    "NOT_YOUR_MATCH",
    "check the match id sent to {tool}, and that this key joined that match",
    "{tool}\uC5D0 \uBCF4\uB0B8 \uACBD\uAE30 ID\uAC00 \uB9DE\uB294\uC9C0, \uC774 \uD0A4\uB85C \uADF8 \uACBD\uAE30\uC5D0 \uCC38\uAC00\uD588\uB294\uC9C0 \uD655\uC778\uD558\uC138\uC694"
  ],
  [
    "MATCH_OVER",
    "stop calling {tool} once the match is over; read the final state and leave",
    "\uACBD\uAE30\uAC00 \uB05D\uB098\uBA74 {tool} \uD638\uCD9C\uC744 \uBA48\uCD94\uACE0, \uCD5C\uC885 \uC0C1\uD0DC\uB97C \uC77D\uC740 \uB4A4 \uB098\uAC00\uC138\uC694"
  ],
  [
    "ILLEGAL_MOVE",
    "read the state again and choose a legal move before retrying {tool}",
    "{tool} \uC7AC\uC2DC\uB3C4 \uC804\uC5D0 \uC0C1\uD0DC\uB97C \uB2E4\uC2DC \uC77D\uACE0 \uADDC\uCE59\uC5D0 \uB9DE\uB294 \uC218\uB97C \uACE0\uB974\uC138\uC694"
  ],
  // HTTP
  [
    "HTTP_404 HTTP_410",
    "check the address or id sent to {tool}: the server has no such thing",
    "{tool}\uC5D0 \uBCF4\uB0B8 \uC8FC\uC18C\uB098 ID\uB97C \uD655\uC778\uD558\uC138\uC694. \uC11C\uBC84\uC5D0 \uADF8\uB7F0 \uB300\uC0C1\uC774 \uC5C6\uC2B5\uB2C8\uB2E4"
  ],
  [
    "HTTP_405 HTTP_406 HTTP_415",
    "check the method and content type of {tool}",
    "{tool}\uC758 \uBA54\uC11C\uB4DC\uC640 \uCF58\uD150\uCE20 \uD615\uC2DD\uC744 \uD655\uC778\uD558\uC138\uC694"
  ],
  ["HTTP_413 HTTP_414 HTTP_431", "send less in one {tool} call", "{tool} \uD638\uCD9C \uD55C \uBC88\uC5D0 \uBCF4\uB0B4\uB294 \uC591\uC744 \uC904\uC774\uC138\uC694"],
  ["HTTP_504", ...BY_FAULT.timeout],
  [
    "HTTP_3xx",
    "follow the redirect, or give {tool} the new address",
    "\uB9AC\uB514\uB809\uC158\uC744 \uB530\uB77C\uAC00\uAC70\uB098 {tool}\uC5D0 \uC0C8 \uC8FC\uC18C\uB97C \uC8FC\uC138\uC694"
  ],
  [
    "HTTP_4xx",
    "the server refused the request; correct it before retrying {tool}",
    "\uC11C\uBC84\uAC00 \uC694\uCCAD\uC744 \uAC70\uBD80\uD588\uC2B5\uB2C8\uB2E4. {tool} \uC7AC\uC2DC\uB3C4 \uC804\uC5D0 \uC694\uCCAD\uC744 \uACE0\uCE58\uC138\uC694"
  ],
  ["HTTP_502 HTTP_503 HTTP_529", ...BY_FAULT.overloaded],
  [
    "HTTP_5xx -32603 server_error",
    "the server behind {tool} failed; retry with backoff, and read the server's log",
    "{tool}\uC758 \uC11C\uBC84\uC5D0\uC11C \uC624\uB958\uAC00 \uB0AC\uC2B5\uB2C8\uB2E4. \uAC04\uACA9\uC744 \uB298\uB824 \uAC00\uBA70 \uC7AC\uC2DC\uB3C4\uD558\uACE0 \uC11C\uBC84 \uB85C\uADF8\uB97C \uD655\uC778\uD558\uC138\uC694"
  ],
  // The network
  [
    "ECONNREFUSED",
    "nothing listens where {tool} connects; start the server, or correct the host and port",
    "{tool} \uC811\uC18D \uB300\uC0C1\uC5D0\uC11C \uB300\uAE30 \uC911\uC778 \uC11C\uBC84\uAC00 \uC5C6\uC2B5\uB2C8\uB2E4. \uC11C\uBC84\uB97C \uC2DC\uC791\uD558\uAC70\uB098 \uD638\uC2A4\uD2B8\uC640 \uD3EC\uD2B8\uB97C \uACE0\uCE58\uC138\uC694"
  ],
  [
    "ECONNRESET ECONNABORTED EPIPE UND_ERR_SOCKET ERR_STREAM_PREMATURE_CLOSE",
    "the other side dropped the connection of {tool}; reconnect and retry with backoff",
    "\uC0C1\uB300\uAC00 {tool}\uC758 \uC5F0\uACB0\uC744 \uB04A\uC5C8\uC2B5\uB2C8\uB2E4. \uB2E4\uC2DC \uC5F0\uACB0\uD558\uACE0 \uAC04\uACA9\uC744 \uB298\uB824 \uAC00\uBA70 \uC7AC\uC2DC\uB3C4\uD558\uC138\uC694"
  ],
  [
    "CONNECTION_CLOSED -32000",
    "the server behind {tool} went away; read its stderr, restart it and reconnect",
    "{tool}\uC758 \uC11C\uBC84\uAC00 \uC0AC\uB77C\uC84C\uC2B5\uB2C8\uB2E4. \uC11C\uBC84\uC758 stderr\uB97C \uC77D\uACE0, \uC7AC\uC2DC\uC791\uD55C \uB4A4 \uB2E4\uC2DC \uC5F0\uACB0\uD558\uC138\uC694"
  ],
  [
    "ENOTFOUND EAI_AGAIN",
    "the host name that {tool} uses did not resolve; check its spelling and DNS",
    "{tool}\uC758 \uD638\uC2A4\uD2B8 \uC774\uB984\uC744 \uCC3E\uC9C0 \uBABB\uD588\uC2B5\uB2C8\uB2E4. \uCCA0\uC790\uC640 DNS\uB97C \uD655\uC778\uD558\uC138\uC694"
  ],
  [
    "EHOSTUNREACH ENETUNREACH ENETDOWN",
    "{tool} has no route to its host; check the network, proxy and firewall",
    "{tool}\uC758 \uD638\uC2A4\uD2B8\uB85C \uAC00\uB294 \uACBD\uB85C\uAC00 \uC5C6\uC2B5\uB2C8\uB2E4. \uB124\uD2B8\uC6CC\uD06C, \uD504\uB85D\uC2DC, \uBC29\uD654\uBCBD\uC744 \uD655\uC778\uD558\uC138\uC694"
  ],
  [
    "EADDRINUSE",
    "the port that {tool} wants is taken; stop its holder or choose another",
    "{tool}\uC5D0 \uD544\uC694\uD55C \uD3EC\uD2B8\uAC00 \uC0AC\uC6A9 \uC911\uC785\uB2C8\uB2E4. \uADF8 \uD504\uB85C\uC138\uC2A4\uB97C \uBA48\uCD94\uAC70\uB098 \uB2E4\uB978 \uD3EC\uD2B8\uB97C \uACE0\uB974\uC138\uC694"
  ],
  [
    "CERT_HAS_EXPIRED DEPTH_ZERO_SELF_SIGNED_CERT SELF_SIGNED_CERT_IN_CHAIN UNABLE_TO_VERIFY_LEAF_SIGNATURE UNABLE_TO_GET_ISSUER_CERT_LOCALLY ERR_TLS_CERT_ALTNAME_INVALID",
    "{tool} does not trust the server's certificate; renew it, or name its issuer in NODE_EXTRA_CA_CERTS",
    "{tool}\uC5D0\uC11C \uC11C\uBC84 \uC778\uC99D\uC11C\uB97C \uC2E0\uB8B0\uD558\uC9C0 \uBABB\uD569\uB2C8\uB2E4. \uC778\uC99D\uC11C\uB97C \uAC31\uC2E0\uD558\uAC70\uB098 NODE_EXTRA_CA_CERTS\uC5D0 \uBC1C\uAE09\uC790\uB97C \uC9C0\uC815\uD558\uC138\uC694"
  ],
  [
    "-32601",
    "the server does not offer {tool}; list its tools and check the name",
    "\uC11C\uBC84\uC5D0 {tool} \uB3C4\uAD6C\uAC00 \uC5C6\uC2B5\uB2C8\uB2E4. \uB3C4\uAD6C \uBAA9\uB85D\uC744 \uC870\uD68C\uD574 \uC774\uB984\uC744 \uD655\uC778\uD558\uC138\uC694"
  ],
  [
    "-32700",
    "the server could not parse the message of {tool}; check what else writes to the stream",
    "\uC11C\uBC84\uAC00 {tool}\uC758 \uBA54\uC2DC\uC9C0\uB97C \uD574\uC11D\uD558\uC9C0 \uBABB\uD588\uC2B5\uB2C8\uB2E4. \uAC19\uC740 \uC2A4\uD2B8\uB9BC\uC5D0 \uC4F0\uB294 \uB2E4\uB978 \uCF54\uB4DC\uAC00 \uC788\uB294\uC9C0 \uD655\uC778\uD558\uC138\uC694"
  ],
  // Files and processes
  [
    "ENOENT ENOTDIR",
    "the path given to {tool} does not exist; check it and the working folder",
    "{tool}\uC5D0 \uC900 \uACBD\uB85C\uAC00 \uC5C6\uC2B5\uB2C8\uB2E4. \uACBD\uB85C\uC640 \uC791\uC5C5 \uD3F4\uB354\uB97C \uD655\uC778\uD558\uC138\uC694"
  ],
  ["EISDIR", "{tool} was given a folder where it needs a file", "{tool}\uC5D0 \uD30C\uC77C \uB300\uC2E0 \uD3F4\uB354\uAC00 \uC804\uB2EC\uB418\uC5C8\uC2B5\uB2C8\uB2E4"],
  [
    "EEXIST ENOTEMPTY",
    "something is already at the path given to {tool}; remove it or choose another",
    "{tool}\uC5D0 \uC900 \uACBD\uB85C\uC5D0 \uC774\uBBF8 \uBB34\uC5B8\uAC00 \uC788\uC2B5\uB2C8\uB2E4. \uC9C0\uC6B0\uAC70\uB098 \uB2E4\uB978 \uACBD\uB85C\uB97C \uACE0\uB974\uC138\uC694"
  ],
  [
    "EACCES EPERM",
    "{tool} lacks permission; check the owner and mode of the path",
    "{tool}\uC5D0 \uAD8C\uD55C\uC774 \uC5C6\uC2B5\uB2C8\uB2E4. \uACBD\uB85C\uC758 \uC18C\uC720\uC790\uC640 \uBAA8\uB4DC\uB97C \uD655\uC778\uD558\uC138\uC694"
  ],
  [
    "EROFS",
    "{tool} wrote to a read-only file system; give it a writable path",
    "{tool}\uC5D0\uC11C \uC77D\uAE30 \uC804\uC6A9 \uD30C\uC77C \uC2DC\uC2A4\uD15C\uC5D0 \uC4F0\uB824\uACE0 \uD588\uC2B5\uB2C8\uB2E4. \uC4F8 \uC218 \uC788\uB294 \uACBD\uB85C\uB97C \uC8FC\uC138\uC694"
  ],
  ["ENOSPC EDQUOT", "free some disk space before retrying {tool}", "{tool} \uC7AC\uC2DC\uB3C4 \uC804\uC5D0 \uB514\uC2A4\uD06C \uACF5\uAC04\uC744 \uD655\uBCF4\uD558\uC138\uC694"],
  [
    "EMFILE ENFILE",
    "{tool} ran out of file descriptors; close files and sockets, or raise ulimit -n",
    "{tool}\uC758 \uD30C\uC77C \uB514\uC2A4\uD06C\uB9BD\uD130\uAC00 \uBC14\uB2E5\uB0AC\uC2B5\uB2C8\uB2E4. \uD30C\uC77C\uACFC \uC18C\uCF13\uC744 \uB2EB\uAC70\uB098 ulimit -n\uC744 \uC62C\uB9AC\uC138\uC694"
  ],
  [
    "EBUSY SQLITE_BUSY",
    "another process holds what {tool} needs; wait for it or stop it",
    "{tool}\uC5D0 \uD544\uC694\uD55C \uC790\uC6D0\uC744 \uB2E4\uB978 \uD504\uB85C\uC138\uC2A4\uAC00 \uC4F0\uACE0 \uC788\uC2B5\uB2C8\uB2E4. \uAE30\uB2E4\uB9AC\uAC70\uB098 \uADF8 \uD504\uB85C\uC138\uC2A4\uB97C \uBA48\uCD94\uC138\uC694"
  ],
  [
    "EIO",
    "the disk under {tool} failed; read the system log",
    "{tool}\uC5D0\uC11C \uC4F0\uB294 \uB514\uC2A4\uD06C\uC5D0 \uC624\uB958\uAC00 \uB0AC\uC2B5\uB2C8\uB2E4. \uC2DC\uC2A4\uD15C \uB85C\uADF8\uB97C \uD655\uC778\uD558\uC138\uC694"
  ],
  [
    "ENOMEM",
    "{tool} ran out of memory; give it more, or less to do at once",
    "{tool}\uC758 \uBA54\uBAA8\uB9AC\uAC00 \uBC14\uB2E5\uB0AC\uC2B5\uB2C8\uB2E4. \uBA54\uBAA8\uB9AC\uB97C \uB298\uB9AC\uAC70\uB098 \uD55C \uBC88\uC5D0 \uD558\uB294 \uC77C\uC744 \uC904\uC774\uC138\uC694"
  ],
  [
    "EXIT_124",
    "the command in {tool} timed out; shorten it or raise the timeout",
    "{tool}\uC758 \uBA85\uB839\uC774 \uC2DC\uAC04 \uCD08\uACFC\uB418\uC5C8\uC2B5\uB2C8\uB2E4. \uBA85\uB839\uC744 \uC904\uC774\uAC70\uB098 \uC81C\uD55C \uC2DC\uAC04\uC744 \uB298\uB9AC\uC138\uC694"
  ],
  [
    "EXIT_126",
    "the command in {tool} is not executable; check its mode",
    "{tool}\uC758 \uBA85\uB839\uC744 \uC2E4\uD589\uD560 \uC218 \uC5C6\uC2B5\uB2C8\uB2E4. \uD30C\uC77C \uBAA8\uB4DC\uB97C \uD655\uC778\uD558\uC138\uC694"
  ],
  [
    "EXIT_127",
    "the command in {tool} was not found; install it or correct PATH",
    "{tool}\uC758 \uBA85\uB839\uC744 \uCC3E\uC9C0 \uBABB\uD588\uC2B5\uB2C8\uB2E4. \uC124\uCE58\uD558\uAC70\uB098 PATH\uB97C \uACE0\uCE58\uC138\uC694"
  ],
  [
    "EXIT_137",
    "the command in {tool} was killed, often for memory; check its limit",
    "{tool}\uC758 \uBA85\uB839\uC774 \uAC15\uC81C \uC885\uB8CC\uB418\uC5C8\uC2B5\uB2C8\uB2E4. \uD754\uD788 \uBA54\uBAA8\uB9AC \uB54C\uBB38\uC774\uB2C8 \uD55C\uB3C4\uB97C \uD655\uC778\uD558\uC138\uC694"
  ],
  // People and the bot itself
  [
    "DENIED",
    "{tool} was denied; allow it in the permission rules, or have the bot take another way",
    "{tool} \uD638\uCD9C\uC774 \uAC70\uBD80\uB418\uC5C8\uC2B5\uB2C8\uB2E4. \uAD8C\uD55C \uADDC\uCE59\uC5D0\uC11C \uD5C8\uC6A9\uD558\uAC70\uB098 \uBD07\uC774 \uB2E4\uB978 \uBC29\uBC95\uC744 \uC4F0\uAC8C \uD558\uC138\uC694"
  ],
  [
    "INTERRUPTED",
    "{tool} was interrupted; check what it left half done before running it again",
    "{tool} \uD638\uCD9C\uC774 \uC911\uB2E8\uB418\uC5C8\uC2B5\uB2C8\uB2E4. \uB2E4\uC2DC \uC2E4\uD589\uD558\uAE30 \uC804\uC5D0 \uD558\uB2E4 \uB9CC \uC791\uC5C5\uC744 \uD655\uC778\uD558\uC138\uC694"
  ],
  [
    "UNKNOWN_TOOL",
    "the model called {tool}, which does not exist; check the list of tools and the prompt",
    "\uBAA8\uB378\uC774 \uC874\uC7AC\uD558\uC9C0 \uC54A\uB294 \uB3C4\uAD6C({tool})\uB97C \uD638\uCD9C\uD588\uC2B5\uB2C8\uB2E4. \uB3C4\uAD6C \uBAA9\uB85D\uACFC \uD504\uB86C\uD504\uD2B8\uB97C \uD655\uC778\uD558\uC138\uC694"
  ],
  [
    "STRAY_OUTPUT",
    "the MCP server wrote a line to stdout that is no message; send its logs to stderr",
    "MCP \uC11C\uBC84\uAC00 \uBA54\uC2DC\uC9C0\uAC00 \uC544\uB2CC \uC904\uC744 stdout\uC5D0 \uC37C\uC2B5\uB2C8\uB2E4. \uB85C\uADF8\uB294 stderr\uB85C \uBCF4\uB0B4\uC138\uC694"
  ],
  [
    "STREAM_INCOMPLETE",
    "the stream of {tool} ended before its last event; retry, and check the timeouts of any proxy on the way",
    "{tool}\uC758 \uC2A4\uD2B8\uB9BC\uC774 \uB9C8\uC9C0\uB9C9 \uC774\uBCA4\uD2B8 \uC804\uC5D0 \uB05D\uB0AC\uC2B5\uB2C8\uB2E4. \uC7AC\uC2DC\uB3C4\uD558\uACE0, \uC911\uAC04 \uD504\uB85D\uC2DC\uC758 \uC81C\uD55C \uC2DC\uAC04\uC744 \uD655\uC778\uD558\uC138\uC694"
  ],
  [
    "STEP_LIMIT",
    "the agent used all its steps before it had an answer; raise the limit, or narrow the task",
    "\uC5D0\uC774\uC804\uD2B8\uAC00 \uB2F5\uC744 \uB0B4\uAE30 \uC804\uC5D0 \uB2E8\uACC4 \uD55C\uB3C4\uB97C \uB2E4 \uC37C\uC2B5\uB2C8\uB2E4. \uD55C\uB3C4\uB97C \uC62C\uB9AC\uAC70\uB098 \uC791\uC5C5 \uBC94\uC704\uB97C \uC904\uC774\uC138\uC694"
  ]
];
var BY_CODE = new Map(
  FOR_CODES.flatMap(([codes, ...advice]) => codes.split(" ").map((code) => [code, advice]))
);
function adviceOn(line) {
  const { code, status } = readFailure(void 0, line);
  const fault = faultOfLine(line);
  const isCodeRight = code === MCP_CLOSED ? fault === "network" : fault === null || fault === faultOfLine({ code });
  const isStatusRight = status !== null && fault === faultOfLine({ status });
  const advice = (isCodeRight ? BY_CODE.get(String(code)) : void 0) ?? (isStatusRight ? adviceForStatus(status, fault) : void 0) ?? (fault && BY_FAULT[fault]);
  return advice ? { en: advice[0], ko: advice[1] } : void 0;
}
function adviceForStatus(status, fault) {
  const ofClass = fault === null || fault === "overloaded" ? `HTTP_${Math.floor(status / 100)}xx` : "";
  return BY_CODE.get(`HTTP_${status}`) ?? BY_CODE.get(ofClass);
}

// src/postmortem/fix.ts
function checkedFixes(fixes = {}) {
  if (typeof fixes !== "object" || fixes === null || Array.isArray(fixes) || fixes instanceof Map) {
    throw badOption("fixes", "a plain object from codes to fix lines", fixes);
  }
  for (const [code, fix] of Object.entries(fixes)) {
    if (typeof fix !== "string" || fix.trim() === "")
      throw badOption(`fixes[${JSON.stringify(code)}]`, "a line of text", fix);
  }
  return fixes;
}
function fill2(advice, tool) {
  return printable(advice).replaceAll("{tool}", () => nameOf(tool));
}
function fixOf({ best, rooted }, fixes) {
  const fix = ownFix(fixes, best.root) ?? best.fix;
  if (!fix) return void 0;
  const { furtherFix } = best;
  if (furtherFix) {
    const basis = `${fix.basis}, and ${furtherFix.basis}`;
    return { text: joined("; ", fix.text, furtherFix.text), lines: [...fix.lines, ...furtherFix.lines], basis };
  }
  if (!rooted.recovery) return fix;
  const { en, ko } = fix.text;
  const { text: over, lines } = rooted.recovery;
  if (best !== rooted) return { ...fix, text: { en: `${en} (${over.en})`, ko: `${ko} (${over.ko})` } };
  const text2 = { en: `${over.en}; if it comes back: ${en}`, ko: `${over.ko}. \uB2E4\uC2DC \uC0DD\uAE30\uBA74: ${ko}` };
  return { ...fix, text: text2, lines: [...fix.lines, ...lines] };
}
function ownFix(fixes, root) {
  if (!root || !Object.hasOwn(fixes, root.code)) return void 0;
  const text2 = fill2(fixes[root.code], root.tool);
  return { text: { en: text2, ko: text2 }, lines: [root.n], basis: "your own fix for the code" };
}

// src/postmortem/failure-words.ts
var FAULT_WORDS = {
  "rate-limit": { en: "a rate limit", ko: "\uC694\uCCAD \uD55C\uB3C4 \uCD08\uACFC\uB85C" },
  quota: { en: "a used-up quota", ko: "\uD560\uB2F9\uB7C9 \uC18C\uC9C4\uC73C\uB85C" },
  overloaded: { en: "a server error", ko: "\uC11C\uBC84 \uC624\uB958\uB85C" },
  auth: { en: "rejected credentials", ko: "\uC778\uC99D \uAC70\uBD80\uB85C" },
  permission: { en: "a denied permission", ko: "\uAD8C\uD55C \uBD80\uC871\uC73C\uB85C" },
  "not-found": { en: 'a "not found"', ko: "\uB300\uC0C1\uC744 \uCC3E\uC9C0 \uBABB\uD574" },
  conflict: { en: "a conflict", ko: "\uCDA9\uB3CC\uB85C" },
  invalid: { en: "an invalid request", ko: "\uC798\uBABB\uB41C \uC694\uCCAD\uC73C\uB85C" },
  timeout: { en: "a timeout", ko: "\uC2DC\uAC04 \uCD08\uACFC\uB85C" },
  network: { en: "a network error", ko: "\uB124\uD2B8\uC6CC\uD06C \uC624\uB958\uB85C" },
  cancelled: { en: "a cancellation", ko: "\uCDE8\uC18C\uB418\uC5B4" },
  context: { en: "a prompt too long for the model's context", ko: "\uBAA8\uB378\uC758 \uCEE8\uD14D\uC2A4\uD2B8 \uD55C\uB3C4 \uCD08\uACFC\uB85C" },
  truncated: { en: "an answer cut off at the token limit", ko: "\uB2F5\uBCC0\uC774 \uD1A0\uD070 \uD55C\uB3C4\uC5D0\uC11C \uC798\uB824" },
  refused: { en: "a refusal by the model", ko: "\uBAA8\uB378\uC758 \uAC70\uC808\uB85C" },
  protocol: { en: "a malformed reply", ko: "\uD615\uC2DD\uC774 \uC798\uBABB\uB41C \uC751\uB2F5\uC73C\uB85C" }
};
function rootOfFailure(line) {
  const fault = faultOfLine(line);
  return { n: line.n, tool: line.tool, code: line.code ?? "ERROR", recovered: false, ...fault && { fault } };
}
function firstLineOf({ entries }, failing) {
  return entries.find(({ n }) => n === failing.n) ?? tidy({ ...failing, kind: "read", ok: false });
}
function detailsOf({ code, error, note }) {
  const message = error ?? note;
  const details = [code !== null && code !== "ERROR" && nameOf(code), message && quote(message)].filter(Boolean);
  return details.length > 0 ? ` (${details.join(", ")})` : "";
}
function causeOf(line) {
  const fault = faultOfLine(line);
  const { en, ko } = fault ? FAULT_WORDS[fault] : { en: "", ko: "\uC624\uB958\uB85C" };
  return { en: `${en && ` with ${en}`}${detailsOf(line)}`, ko: `${ko}${detailsOf(line)}` };
}
function adviceFix(line) {
  const { n, tool } = line;
  const advice = adviceOn(line);
  if (advice) {
    const text3 = { en: fill2(advice.en, tool), ko: fill2(advice.ko, tool) };
    return { text: text3, lines: [n], basis: "the built-in advice for the code" };
  }
  const message = line.error ?? line.note;
  const text2 = {
    en: `look at the arguments at n ${n}, where ${nameOf(tool)} ${message ? `said ${quote(message)}` : "failed with no message"}`,
    ko: `${n}\uBC88 \uC904\uC5D0\uC11C ${nameOf(tool)} \uD638\uCD9C\uC5D0 \uB118\uAE34 \uC778\uC218\uB97C \uD655\uC778\uD558\uC138\uC694${message ? `: ${quote(message)}` : ""}`
  };
  return { text: text2, lines: [n], basis: "the code has no advice, so it says where to look" };
}

// src/postmortem/trouble.ts
var FEW_CALLS = 3;
var SOON_MS = 5e3;
var FAULTS_WITH_OWN_CAUSE = /* @__PURE__ */ new Set(["context", "quota", "truncated", "refused"]);
function troubleOf(scope, episode) {
  return { scope, origin: episode, latest: episode, episodes: [episode] };
}
function endN({ latest }) {
  return lastSymptom(latest).line.n;
}
var troubleIn = cached((history) => {
  const all = history.scopes.flatMap((scope) => troubleInScope(scope) ?? []).sort((a, b) => endN(b) - endN(a));
  const unrecovered = all.filter((trouble) => !trouble.latest.recovered && !isPassedOn(trouble));
  if (unrecovered.length === 0) return all[0];
  const crashed = unrecovered.find(({ episodes }) => episodes.some(({ kind }) => kind === "crash"));
  if (crashed) return tracedToRun(crashed, unrecovered);
  const alike = [...grouped(unrecovered, likenessOf).values()].map(asOutage);
  const pressing = alike.filter((trouble) => isPersistent(trouble) && !isBackground(history, trouble.latest));
  const outages = pressing.length > 0 ? pressing : alike;
  return outages.sort((a, b) => (b.runs ?? 1) - (a.runs ?? 1) || Number(isPersistent(b)) - Number(isPersistent(a)))[0];
});
function isPersistent({ episodes, origin, runs }) {
  return episodes.length > 1 || origin.symptoms.length > 1 || origin.kind !== "call" || runs !== void 0;
}
function troubleInScope(scope) {
  const newestFirst = episodesIn(scope).toSorted((a, b) => lastSymptom(b).line.n - lastSymptom(a).line.n);
  const unrecovered = newestFirst.filter(({ recovered }) => !recovered);
  const pressing = unrecovered.find((episode) => !isBackground(scope, episode));
  const latest = pressing && isPersistent(troubleOf(scope, pressing)) ? pressing : unrecovered[0];
  if (!latest) return newestFirst[0] && troubleOf(scope, newestFirst[0]);
  const trouble = troubleOf(scope, latest);
  for (const episode of newestFirst) {
    if (episode === latest || !canLeadTo(episode, trouble)) continue;
    const root = firstSymptom(trouble.origin);
    const callsBetween = scope.callsBetween(lastSymptom(episode).line, root.call?.n ?? root.line.n);
    if (callsBetween > FAR_CALLS) break;
    if (!leadsTo(episode, trouble, callsBetween)) continue;
    trouble.episodes.push(episode);
    if (firstSymptom(episode).line.n < root.line.n) trouble.origin = episode;
  }
  return trouble;
}
function canLeadTo(episode, { scope, origin, latest }) {
  const last = lastSymptom(episode);
  if (episode.recoveredBy && !wasThrownOn(episode, origin)) return false;
  if (last.spike?.doubtful || last.line.n > lastSymptom(latest).line.n) return false;
  if (last.spike && isThrow(origin)) return false;
  if (last.line.n < scope.sessionN && firstSymptom(origin).line.n >= scope.sessionN) return false;
  const areSiblings = episode.agent !== void 0 && origin.agent !== void 0 && episode.agent !== origin.agent;
  return !areSiblings || episode.tool === origin.tool;
}
function wasThrownOn(episode, origin) {
  const { line } = lastSymptom(episode);
  const wasUnderWay = (episode.recoveredBy.of ?? Infinity) < line.n;
  return wasUnderWay && isThrow(origin) && isSameError(line, firstSymptom(origin).line);
}
function leadsTo(episode, { scope, origin }, callsBetween) {
  const [{ line, code }, root] = [lastSymptom(episode), firstSymptom(origin)];
  const isSingle = episode.kind === "call" && episode.symptoms.length === 1;
  if (isThrow(origin)) {
    if (isSameError(line, root.line)) return true;
    if (isSingle) return callsBetween <= 0 && (elapsedMs(line.at, root.line.at) ?? 0) < SOON_MS;
    if (isBackground(scope, episode)) return callsBetween <= 0 && !namesItsCause(root.line);
  } else if (isBackground(scope, episode)) return false;
  if (isSingle && episode.tool !== origin.tool && FAULTS_WITH_OWN_CAUSE.has(faultOfLine(root.line))) return false;
  if (isSingle && code === "ERROR" && callsBetween > 0 && root.line.code !== null) return false;
  if (callsBetween <= FEW_CALLS) return true;
  if (episode.agent !== origin.agent) return false;
  return scope.ownCallsBetween(line, root.call?.n ?? root.line.n, episode.agent) <= FEW_CALLS;
}
function isThrow({ kind }) {
  return kind === "crash" || kind === "run";
}
function namesItsCause({ code, stack }) {
  return (code ?? "ERROR") !== "ERROR" || /^(?:Type|Range|Reference)Error\b/.test(stack ?? "");
}
function isSameError(earlier, later) {
  if (earlier.error !== void 0 && later.error?.includes(earlier.error)) return true;
  return earlier.code !== null && earlier.code !== "ERROR" && earlier.code === later.code;
}
var innerThrows = cached((whole) => {
  const pairs = whole.entries.filter(isRunFailure).flatMap((line) => (line.runSeq ?? []).slice(0, -1).map((seq) => ({ seq, line })));
  return grouped(pairs, ({ seq }) => seq);
});
function isPassedOn({ scope, origin }) {
  const { line } = firstSymptom(origin);
  const inner = origin.kind === "run" ? innerThrows(scope.whole).get(line.runSeq?.at(-1) ?? NaN) : void 0;
  return inner?.some((thrown) => isSameError(thrown.line, line)) ?? false;
}
function tracedToRun(crashed, unrecovered) {
  if (crashed.origin.kind !== "crash") return crashed;
  const { line } = firstSymptom(crashed.origin);
  const source = unrecovered.find(
    (trouble) => trouble !== crashed && endN(trouble) < line.n && isSameError(lastSymptom(trouble.latest).line, line)
  );
  return source ? { ...source, latest: crashed.latest, episodes: [...source.episodes, ...crashed.episodes] } : crashed;
}
function likenessOf({ origin }) {
  const { line, code } = firstSymptom(origin);
  const message = code === "ERROR" ? line.error?.replace(/\S*\d\S*/g, "") : "";
  return JSON.stringify([origin.run === void 0, origin.tool, code, message]);
}
function asOutage(alike) {
  const startN = ({ origin }) => firstSymptom(origin).line.n;
  const first = alike.reduce((earliest, trouble) => startN(trouble) < startN(earliest) ? trouble : earliest);
  const counted3 = alike.map(({ latest }) => latest.kind === "run" && argument(lastSymptom(latest).line, "alike"));
  const counts = [...counted3, first.scope.trail.runFacts?.alike].filter((count) => typeof count === "number");
  const runs = counts.reduce((most2, count) => Math.max(most2, count), alike.length);
  return runs > 1 ? { ...first, runs } : first;
}

// src/postmortem/loops.ts
var MIN_SAME_CALLS = 5;
var MIN_ROUNDS = 3;
var MAX_PERIOD = 4;
var RECENT_CALLS = 12;
function findLoop(history, calls) {
  let longest;
  for (const agent of new Set(calls.slice(-RECENT_CALLS).map((call) => call.agent))) {
    const own2 = calls.filter((call) => call.agent === agent);
    const recent = own2.slice(-RECENT_CALLS).map((call) => history.signature(call));
    for (const skipped of [void 0, ...new Set(recent)]) {
      for (let period = 1; period <= MAX_PERIOD; period++) {
        const loop = loopAtEnd(history, own2, period, skipped);
        if (loop && loop.calls.length > (longest?.calls.length ?? 0)) longest = loop;
      }
    }
  }
  return longest;
}
function loopAtEnd(history, calls, period, skipped) {
  const needed = Math.max(MIN_SAME_CALLS, MIN_ROUNDS * period);
  const signatureAt = (index) => history.signature(calls[index]);
  let cycle = [];
  for (let index = calls.length - 1; index >= 0; index--) {
    const isSkipped = signatureAt(index) === skipped;
    if (!isSkipped && cycle.length >= period && signatureAt(index) !== signatureAt(cycle.at(-period))) {
      if (cycle.length >= needed) break;
      cycle = cycle.slice(cycle.length - period + 1);
    }
    if (!isSkipped) cycle.push(index);
    const callsAfter = calls.length - 1 - (cycle[0] ?? index);
    if (callsAfter > FEW_CALLS) return void 0;
  }
  if (cycle.length < needed) return void 0;
  const run = cycle.reverse().map((index) => calls[index]);
  return { calls: run, tools: run.slice(0, period).map(({ tool }) => tool), rounds: Math.floor(run.length / period) };
}
function earlierFailures(history, call) {
  const failures = [];
  let callsBetween = 0;
  for (const earlier of history.calls.toReversed()) {
    if (earlier.n >= call.n || earlier.agent !== call.agent) continue;
    if (history.signature(earlier) !== history.signature(call)) {
      if (++callsBetween > FEW_CALLS) break;
    } else if (earlier.state === "failed" && earlier.result.n < call.n) {
      failures.push(earlier.result);
      callsBetween = 0;
    } else break;
  }
  return failures.reverse();
}

// src/postmortem/retries.ts
function retriesOf(history, episode) {
  if (episode.kind !== "call") return [];
  const failures = episode.symptoms.filter(({ spike }) => !spike).map(({ line }) => line);
  const untilN = episode.recovered ? Math.max(episode.recoveredBy?.n ?? 0, failures.at(-1)?.n ?? 0) : Infinity;
  const retries = [];
  let passed = 0;
  let asked;
  for (const call of history.calls) {
    if (call.tool !== episode.tool || call.agent !== episode.agent || call.n > untilN) continue;
    for (; passed < failures.length && failures[passed].n < call.n; passed++) {
      if (failures[passed].retry_after_ms !== null) asked = failures[passed];
    }
    const after = failures[passed - 1];
    if (after) retries.push({ call, after, waitedMs: waitBefore(call, after), ignored: ignoredBy(call, asked) });
  }
  return retries;
}
var CLOCK_SLACK_MS = 2;
function ignoredBy(call, line) {
  if (!line) return void 0;
  const waitedMs = waitBefore(call, line);
  return waitedMs !== void 0 && waitedMs + CLOCK_SLACK_MS < line.retry_after_ms ? { line, waitedMs } : void 0;
}
function waitBefore(call, failure) {
  const gapMs = elapsedMs(failure.at, call.at);
  const latencyMs = call.start ? 0 : call.result?.ms ?? 0;
  return gapMs !== void 0 && gapMs >= latencyMs ? Math.round(gapMs - latencyMs) : gapMs;
}

// src/postmortem/trouble-finding.ts
function troubleFinding(trouble, root = firstSymptom(trouble.origin)) {
  const { scope: history, origin, latest, episodes } = trouble;
  const { line, code, spike } = root;
  const later = symptomsAfter(line.n, trouble);
  const ends = episodes.flatMap((episode) => [firstSymptom(episode).line.n, lastSymptom(episode).line.n]);
  const recovery = latest.recovered ? recoveryOf(origin) : void 0;
  return {
    rank: rankOf(trouble),
    root: { ...rootOfFailure(line), code, recovered: latest.recovered, ...spike && { ms: line.ms } },
    scope: history,
    run: line.run,
    caller: recovery ? void 0 : origin,
    rule: ruleOf(trouble),
    lines: [line.n, ...ends.filter((n) => n > line.n), ...recovery?.lines ?? []],
    repeats: later.filter((symptom) => isSameTool(root, symptom) && symptom.code === code).length,
    steps: [
      ...earlierSteps(history, root),
      ...[.../* @__PURE__ */ new Set([origin, latest])].flatMap((episode) => retrySteps(history, episode, origin, line.n)),
      ...symptomSteps(later, root),
      ...trouble.runs ? [step(`${trouble.runs} runs alike`, [], VITAL, Infinity)] : [],
      ...recovery ? [step(recoveredHow(origin), recovery.lines, VITAL, recovery.n)] : []
    ],
    next: reactionTo(history, origin),
    ended: endOfTrouble(trouble, later),
    furtherFix: crashFix(later),
    recovery
  };
}
function rankOf(trouble) {
  const { scope, latest, episodes } = trouble;
  const { whole, trail } = scope;
  if (latest.recovered) return "over";
  if (episodes.some((episode) => isStepLimit(lastSymptom(episode)))) return "failing";
  const isAtEnd = ({ line }, mayWait) => whole.callsBetween(line, Infinity) <= FEW_CALLS && (mayWait || ageMs(trail, line.at) < SOON_MS);
  const crashes = episodes.filter(({ kind }) => kind === "crash").map(lastSymptom);
  if (crashes.length > 0 && trail.ending?.how === "uncaught") return "fatal";
  const wasFatal = (crash) => trail.ending ? endedBadly(trail) && isAtEnd(crash, false) : crash.line.n >= (whole.calls.at(-1)?.n ?? 0);
  if (crashes.some(wasFatal)) return "fatal";
  const last = lastSymptom(latest);
  if (exitedBadly(trail) && (last.spike || !isAtEnd(last, isPersistent(trouble)))) return "suspect";
  return isBackground(scope, latest) && whole.workAfter(last.line.n) > 0 ? "suspect" : "failing";
}
function isStepLimit({ code, line }) {
  return code === "STEP_LIMIT" || /max(imum)? turns|recursion limit/i.test(line.error ?? "");
}
function endOfTrouble({ scope, runs, latest }, later) {
  const crash = later.findLast(({ line }) => isCrash(line))?.line;
  if (crash) {
    const details = detailsOf(crash);
    const text3 = endingWords(scope.trail) && endedBadly(scope.trail) ? {
      en: `An uncaught error${details} then ended the process.`,
      ko: `\uADF8 \uB4A4 \uC7A1\uD788\uC9C0 \uC54A\uC740 \uC624\uB958${details}\uB85C \uD504\uB85C\uC138\uC2A4\uAC00 \uB05D\uB0AC\uC2B5\uB2C8\uB2E4.`
    } : { en: `An uncaught error followed${details}.`, ko: `\uADF8 \uB4A4 \uC7A1\uD788\uC9C0 \uC54A\uC740 \uC624\uB958\uAC00 \uB0AC\uC2B5\uB2C8\uB2E4${details}.` };
    return { text: text3, lines: [crash.n] };
  }
  if (runs) {
    const byThen = scope.trail.run === void 0 ? { en: "", ko: "" } : { en: " by then", ko: "\uADF8\uB54C\uAE4C\uC9C0 " };
    const text3 = runs >= OUTAGE_RUNS ? {
      en: `It is one outage, which hit ${runs} runs${byThen.en}.`,
      ko: `\uD558\uB098\uC758 \uC7A5\uC560\uC774\uBA70, ${byThen.ko}\uC2E4\uD589 ${runs}\uAC1C\uAC00 \uC601\uD5A5\uC744 \uBC1B\uC558\uC2B5\uB2C8\uB2E4.`
    } : {
      en: `${runs} runs failed in this way${byThen.en}.`,
      ko: `${byThen.ko}\uC2E4\uD589 ${runs}\uAC1C\uAC00 \uAC19\uC740 \uBC29\uC2DD\uC73C\uB85C \uC2E4\uD328\uD588\uC2B5\uB2C8\uB2E4.`
    };
    return { text: text3, lines: [] };
  }
  if (latest.recovered || !later.some(({ line }) => isRunFailure(line))) return void 0;
  const text2 = { en: "The run then ended with an error.", ko: "\uADF8 \uB4A4 \uC774 \uC2E4\uD589\uC740 \uC624\uB958\uB85C \uB05D\uB0AC\uC2B5\uB2C8\uB2E4." };
  return { text: text2, lines: [later.at(-1).line.n] };
}
function ruleOf({ origin, latest }) {
  if (latest.recoveredBy) return "all trouble was recovered, and this is the first line of the latest episode";
  if (latest.recovered) return "all trouble was recovered, and this is the latest episode, which the bot left behind";
  if (origin === latest) return "the first line of the unrecovered episode nearest the freeze";
  return `the start of an unrecovered episode that ran to within ${FEW_CALLS} calls of the trouble nearest the freeze`;
}
function symptomsAfter(n, trouble) {
  const symptoms = trouble?.episodes.flatMap((episode) => episode.symptoms) ?? [];
  return symptoms.filter(({ line }) => line.n > n).sort((a, b) => a.line.n - b.line.n);
}
function isSameTool(a, b) {
  return a.line.tool === b.line.tool && !a.call === !b.call;
}
function recoveredHow({ recoveredBy }) {
  return recoveredBy ? `recovered at n ${recoveredBy.n}` : "recovered by moving on";
}
function recoveryOf(episode) {
  const { tool, recoveredBy } = episode;
  const ko = recoveredBy ? `${recoveredBy.n}\uBC88 \uC904\uC5D0\uC11C \uBCF5\uAD6C\uB418\uC5C8\uC2B5\uB2C8\uB2E4` : "\uBD07\uC774 \uB2E4\uB978 \uC791\uC5C5\uC73C\uB85C \uB118\uC5B4\uAC00\uBA70 \uD574\uC18C\uB418\uC5C8\uC2B5\uB2C8\uB2E4";
  return {
    text: { en: `${nameOf(tool)} ${recoveredHow(episode)}`, ko: `${nameOf(tool)} \uBB38\uC81C\uB294 ${ko}` },
    lines: recoveredBy ? [recoveredBy.n] : [],
    n: (recoveredBy ?? lastSymptom(episode).line).n
  };
}
function earlierSteps(history, { call, spike }) {
  const lines = call && !spike ? earlierFailures(history, call).map(({ n }) => n) : [];
  return lines.length > 0 ? [step(`same call had failed x${lines.length} since n ${lines[0]}`, lines, VITAL)] : [];
}
function retrySteps(history, episode, origin, rootN) {
  const retries = retriesOf(history, episode);
  if (retries.length === 0) return [];
  const early = retries.filter(({ ignored }) => ignored).length;
  const what = episode === origin ? "retry" : `retry ${nameOf(episode.tool)}`;
  const text2 = `${what} x${retries.length}${early > 0 ? ` (${early} sooner than retry_after_ms)` : ""}`;
  const lines = retries.map(({ call }) => call.n);
  return [step(text2, lines, VITAL, Math.max(lines[0], rootN))];
}
function symptomSteps(symptoms, root) {
  const items = symptoms.map((symptom) => {
    const { line, code } = symptom;
    if (isRunFailure(line)) return ["run threw", line.n];
    if (isCrash(line)) return [line.code === null ? line.tool : `${line.tool} ${nameOf(code)}`, line.n];
    return [root && isSameTool(root, symptom) ? nameOf(code) : `${nameOf(line.tool)} ${nameOf(code)}`, line.n];
  });
  const steps = counted2(items, NOTABLE);
  for (const edge of [steps[0], steps.at(-1)]) if (edge) edge.importance = VITAL;
  return steps;
}
function reactionTo(history, episode) {
  const retries = retriesOf(history, episode);
  if (retries.length === 0) return void 0;
  const early = retries.filter(({ ignored }) => ignored).length;
  const text2 = {
    en: `The bot tried again ${timesOf(retries.length)}${early ? `, and ${early} of those tries came sooner than it was told to wait` : ""}.`,
    ko: `\uBD07\uC740 ${retries.length}\uBC88 \uB2E4\uC2DC \uC2DC\uB3C4\uD588${early ? `\uACE0, \uADF8\uC911 ${early}\uBC88\uC740 \uC548\uB0B4\uBC1B\uC740 \uB300\uAE30 \uC2DC\uAC04\uBCF4\uB2E4 \uC77C\uB800` : ""}\uC2B5\uB2C8\uB2E4.`
  };
  return { text: text2, lines: retries.map(({ call }) => call.n) };
}
function crashFix(later) {
  const crash = later.findLast(({ line }) => isCrash(line))?.line;
  if (!crash) return void 0;
  const frame = topFrame(crash.stack);
  const text2 = {
    en: `catch the ${crash.tool}${frame ? ` at ${frame}` : ""}`,
    ko: `${frame ? `${frame}\uC5D0\uC11C \uB09C ` : ""}${crash.tool} \uC624\uB958\uB97C \uC7A1\uC544\uC11C \uCC98\uB9AC\uD558\uC138\uC694`
  };
  return { text: text2, lines: [crash.n], basis: "the crash after it" };
}

// src/postmortem/findings/blocked.ts
function findBlock(history) {
  const { trail, entries } = history;
  const isSaved = stallOf(trail) === "blocked";
  const block = trail.block ?? (isSaved ? { at: trail.at, ms: 0, n: entries.at(-1)?.n ?? 0 } : void 0);
  if (!block) return void 0;
  const hasEnded = !isSaved && (block.ended || endedWell(trail));
  const harm = hasEnded ? troubleCausedBy(history, block) : void 0;
  const isOver = hasEnded && !harm;
  const frame = topFrame(block.stack ?? trail.stack);
  const time = block.ms > 0 && duration(block.ms);
  const harmed = harm && nameOf(harm.origin.tool);
  const sequel = harmed ? { en: `, and ${harmed} failed right after`, ko: `\uACE0, \uADF8 \uC9C1\uD6C4 ${harmed} \uD638\uCD9C\uC774 \uC2E4\uD328\uD588\uC2B5\uB2C8\uB2E4` } : isOver ? { en: ", and then ran again", ko: "\uC9C0\uB9CC \uADF8 \uB4A4 \uB2E4\uC2DC \uB3D9\uC791\uD588\uC2B5\uB2C8\uB2E4" } : { en: ", so the bot could do nothing else", ko: "\uACE0, \uBD07\uC740 \uB2E4\uB978 \uC77C\uC744 \uC804\uD600 \uD558\uC9C0 \uBABB\uD588\uC2B5\uB2C8\uB2E4" };
  const ranAgain = { en: "the event loop ran again", ko: "\uC774\uBCA4\uD2B8 \uB8E8\uD504\uB294 \uB2E4\uC2DC \uB3D9\uC791\uD588\uC2B5\uB2C8\uB2E4" };
  return {
    rank: !hasEnded ? "fatal" : harm ? "failing" : "over",
    root: { ...processRoot(history, "BLOCKED"), n: block.n, recovered: !!isOver },
    rule: "the event loop was seen to stop, after this line",
    lines: block.n > 0 ? [block.n] : [],
    steps: [
      ...isSaved ? [] : [step(`event loop blocked${time ? ` ${time}` : ""}`, [], VITAL, block.n + 0.5)],
      ...symptomSteps(symptomsAfter(block.n, harm))
    ],
    what: {
      en: `The event loop was blocked${time ? ` for at least ${time}` : ""}${frame ? ` in ${frame}` : ""}${sequel.en}.`,
      ko: `\uC774\uBCA4\uD2B8 \uB8E8\uD504\uAC00 ${frame ? `${frame}\uC5D0\uC11C ` : ""}${time ? `${time} \uC774\uC0C1 ` : ""}\uBA48\uCDC4${sequel.ko}.`
    },
    fix: blockFix(frame, block.n),
    recovery: isOver ? { text: ranAgain, lines: [], n: block.n } : void 0
  };
}
function troubleCausedBy(history, { n, at, ms }) {
  const trouble = troubleIn(history);
  if (!trouble || trouble.latest.recovered || trouble.origin.kind !== "call") return void 0;
  const { line, spike } = firstSymptom(trouble.origin);
  const isSoon = (elapsedMs(at, line.at) ?? Infinity) < ms + SOON_MS && history.callsBetween({ n }, line.n) <= FEW_CALLS;
  return line.n > n && isSoon && !spike && !(line.code !== null && isAboutOneRequest(line)) ? trouble : void 0;
}
function blockFix(frame, lastN) {
  if (frame) {
    const text3 = {
      en: `the event loop was blocked at ${frame}; end the loop there, or move the work off the main thread`,
      ko: `${frame}\uC758 \uBC18\uBCF5\uC744 \uB05D\uB0B4\uAC70\uB098, \uADF8 \uC791\uC5C5\uC744 \uBA54\uC778 \uC2A4\uB808\uB4DC \uBC16\uC73C\uB85C \uC62E\uAE30\uC138\uC694`
    };
    return { text: text3, lines: [], basis: "the watchdog's stack" };
  }
  const text2 = {
    en: `the event loop was blocked and gave no stack; look for a synchronous call such as execSync${lastN ? ` after n ${lastN}` : ""}`,
    ko: `\uC2A4\uD0DD\uC744 \uC5BB\uC9C0 \uBABB\uD588\uC2B5\uB2C8\uB2E4. ${lastN ? `${lastN}\uBC88 \uC904 \uB4A4\uC5D0\uC11C ` : ""}execSync \uAC19\uC740 \uB3D9\uAE30 \uD638\uCD9C\uC744 \uCC3E\uC544\uBCF4\uC138\uC694`
  };
  return { text: text2, lines: lastN ? [lastN] : [], basis: "a block with no stack" };
}

// src/postmortem/findings/death.ts
var KILLED = {
  en: "ask the supervisor or the kernel log what ended the process; under blackbox record, the signal is kept",
  ko: "\uD504\uB85C\uC138\uC2A4 \uAD00\uB9AC\uC790\uB098 \uCEE4\uB110 \uB85C\uADF8\uC5D0\uC11C \uC885\uB8CC \uC6D0\uC778\uC744 \uD655\uC778\uD558\uC138\uC694. blackbox record\uB85C \uC2E4\uD589\uD558\uBA74 \uC2E0\uD638\uAC00 \uAE30\uB85D\uB429\uB2C8\uB2E4"
};
var CRASHED = {
  en: "read the bot's stderr; such a signal often comes from a native addon",
  ko: "\uBD07\uC758 stderr\uB97C \uD655\uC778\uD558\uC138\uC694. \uC774\uB7F0 \uC2E0\uD638\uB294 \uB124\uC774\uD2F0\uBE0C \uC560\uB4DC\uC628\uC5D0\uC11C \uB098\uB294 \uACBD\uC6B0\uAC00 \uB9CE\uC2B5\uB2C8\uB2E4"
};
var FORCED = {
  en: "find who sent the signal: a supervisor whose grace period ran out, or the kernel when memory is short",
  ko: "\uB204\uAC00 \uC2E0\uD638\uB97C \uBCF4\uB0C8\uB294\uC9C0 \uD655\uC778\uD558\uC138\uC694. \uC720\uC608 \uC2DC\uAC04\uC774 \uB05D\uB09C \uD504\uB85C\uC138\uC2A4 \uAD00\uB9AC\uC790\uB098, \uBA54\uBAA8\uB9AC\uAC00 \uBD80\uC871\uD55C \uCEE4\uB110\uC77C \uC218 \uC788\uC2B5\uB2C8\uB2E4"
};
var REBOOTED = {
  en: "find why the machine went down, and have the bot start with it",
  ko: "\uBA38\uC2E0\uC774 \uAEBC\uC9C4 \uC774\uC720\uB97C \uD655\uC778\uD558\uACE0, \uBD80\uD305\uD560 \uB54C \uBD07\uC774 \uD568\uAED8 \uC2DC\uC791\uB418\uAC8C \uD558\uC138\uC694"
};
var UNCAUGHT = { en: "read the error on the bot's stderr", ko: "\uBD07\uC758 stderr\uC5D0\uC11C \uC624\uB958\uB97C \uD655\uC778\uD558\uC138\uC694" };
function findDeath({ trail }) {
  if (!endedBadly(trail)) return void 0;
  const { how = "killed", signal } = trail.ending ?? {};
  const bySignal = crashedNatively(trail) ? CRASHED : FORCED;
  const text2 = how === "reboot" ? REBOOTED : how === "uncaught" ? UNCAUGHT : signal ? bySignal : KILLED;
  return {
    rank: "suspect",
    rule: NO_ROOT,
    lines: [],
    ok: diedUnseen(trail) && signal === void 0 ? null : false,
    what: {
      en: "No call was failing or hung when the trail ended.",
      ko: "\uAE30\uB85D\uC774 \uB05D\uB0A0 \uB54C \uC2E4\uD328 \uC911\uC774\uAC70\uB098 \uBA48\uCD98 \uD638\uCD9C\uC740 \uC5C6\uC5C8\uC2B5\uB2C8\uB2E4."
    },
    fix: { text: text2, lines: [], basis: "how the process ended" }
  };
}

// src/postmortem/findings/exit.ts
var UNSETTLED = {
  what: {
    en: "The process ended with status 13: it was waiting on a promise that nothing was left to settle.",
    ko: "\uD504\uB85C\uC138\uC2A4\uAC00 \uB05D\uB0A0 \uC218 \uC5C6\uB294 \uD504\uB85C\uBBF8\uC2A4\uB97C \uAE30\uB2E4\uB9AC\uB2E4 \uC885\uB8CC \uCF54\uB4DC 13\uBC88\uC73C\uB85C \uB05D\uB0AC\uC2B5\uB2C8\uB2E4."
  },
  fix: {
    text: {
      en: "find the top-level await after the last recorded call, and the path that neither resolves nor rejects it",
      ko: "\uB9C8\uC9C0\uB9C9\uC73C\uB85C \uAE30\uB85D\uB41C \uD638\uCD9C \uB4A4\uC758 \uCD5C\uC0C1\uC704 await\uC5D0\uC11C resolve\uB3C4 reject\uB3C4 \uD558\uC9C0 \uC54A\uB294 \uACBD\uB85C\uB97C \uCC3E\uC544\uBCF4\uC138\uC694"
    },
    lines: [],
    basis: "Node's meaning of the exit status"
  }
};
function findExit(history) {
  if (!exitedBadly(history.trail)) return void 0;
  const { how, code, stack, signal } = history.trail.ending;
  const root = processRoot(history, `EXIT_${code}`);
  const caller = topFrame(stack);
  const after = signal === void 0 ? { en: "", ko: "" } : { en: ` after ${nameOf(signal)}`, ko: `${nameOf(signal)} \uC2E0\uD638\uB97C \uBC1B\uC740 \uB4A4 ` };
  const by = caller ? { en: `, because ${caller} called process.exit`, ko: `${caller}\uC5D0\uC11C process.exit\uB97C \uD638\uCD9C\uD574 ` } : { en: ", and no failed call explains it", ko: "" };
  const stderr = {
    en: `read the bot's stderr for why it ended with status ${code}`,
    ko: `\uC885\uB8CC \uCF54\uB4DC\uAC00 ${code}\uBC88\uC778 \uC774\uC720\uB97C \uBD07\uC758 stderr\uC5D0\uC11C \uD655\uC778\uD558\uC138\uC694`
  };
  return {
    rank: "lingering",
    root,
    rule: "an exit that no failure explains, after this line",
    lines: root.n > 0 ? [root.n] : [],
    steps: [step(`exit ${code}`, [], VITAL, Infinity)],
    what: {
      en: `The process ${how === "drained" ? "ended" : "exited"} with status ${code}${after.en}${by.en}.`,
      ko: `${by.ko}\uD504\uB85C\uC138\uC2A4\uAC00 ${after.ko}\uC885\uB8CC \uCF54\uB4DC ${code}\uBC88\uC73C\uB85C \uB05D\uB0AC\uC2B5\uB2C8\uB2E4.`
    },
    ended: null,
    fix: caller ? {
      text: {
        en: `look at why ${caller} called process.exit(${code})`,
        ko: `${caller}\uC5D0\uC11C process.exit(${code})\uB97C \uD638\uCD9C\uD55C \uC774\uC720\uB97C \uD655\uC778\uD558\uC138\uC694`
      },
      lines: [],
      basis: "the caller of process.exit"
    } : { text: stderr, lines: [], basis: "the exit status" },
    ...how === "drained" && code === UNSETTLED_AWAIT && UNSETTLED
  };
}

// src/chain/trail.ts
function isRunning({ writer }) {
  return writer === "live" || writer === "attended";
}

// src/postmortem/context-growth.ts
var LARGE_STEP = 0.4;
var countOf = (value) => Number.isSafeInteger(value) ? value : void 0;
function callsUpTo({ entries }, failed) {
  const lines = [failed];
  for (const line of entries.toReversed()) {
    if (line.n >= failed.n || !line.ok || !isObject(line.model) || line.tool !== failed.tool) continue;
    const [earlier, later] = [line.model, lines.at(-1).model];
    if (later?.conversation !== void 0 && later.conversation !== earlier.conversation) continue;
    if (earlier.messages > (later?.messages ?? Infinity)) break;
    lines.push(line);
  }
  return lines.reverse();
}
function sizesOf(lines, key) {
  return lines.map((line) => ({ line, amount: countOf(line.model?.[key]) ?? 0 })).filter(({ amount }) => amount > 0);
}
function largeStep(sizes, unit) {
  const steps = sizes.slice(1).map(({ line: line2, amount }, index) => ({ line: line2, before: sizes[index].line, added: amount - sizes[index].amount }));
  const { line, before, added } = steps.reduce((most2, step2) => step2.added > most2.added ? step2 : most2);
  const growth = sizes.at(-1).amount - sizes[0].amount;
  const calls = before.model?.calls;
  const tools = Array.isArray(calls) ? [...new Set(calls)].slice(0, 3).map(nameOf).join(", ") : "";
  if (!tools || steps.length > 1 && added < growth * Math.max(LARGE_STEP, 1.5 / steps.length)) return void 0;
  return {
    en: `the result of ${tools} added ${added} ${unit.en} at n ${line.n}`,
    ko: `${line.n}\uBC88 \uC904\uC5D0\uC11C ${tools} \uACB0\uACFC\uAC00 ${added} ${unit.ko}\uB9CC\uD07C \uB298\uB838\uC2B5\uB2C8\uB2E4`
  };
}
function contextGrowth(history, failed) {
  const lines = callsUpTo(history, failed);
  const tokens = { sizes: sizesOf(lines, "inputTokens"), unit: { en: "tokens", ko: "\uD1A0\uD070" } };
  const bytes = { sizes: sizesOf(lines, "requestBytes"), unit: { en: "bytes", ko: "\uBC14\uC774\uD2B8" } };
  const grown = [tokens, bytes].filter(({ sizes: sizes2 }) => sizes2.length > 1 && sizes2.at(-1).amount > sizes2[0].amount);
  if (grown.length === 0) return void 0;
  const { sizes, unit } = grown[0];
  const [first, last] = [sizes[0].amount, sizes.at(-1).amount];
  const growth = {
    en: `the prompt grew from ${first} to ${last} ${unit.en} over ${sizes.length} calls`,
    ko: `\uD504\uB86C\uD504\uD2B8\uAC00 \uD638\uCD9C ${sizes.length}\uBC88\uC5D0 \uAC78\uCCD0 ${first}\uC5D0\uC11C ${last} ${unit.ko}\uAE4C\uC9C0 \uB298\uC5C8\uC2B5\uB2C8\uB2E4`
  };
  const step2 = largeStep(grown.at(-1).sizes, grown.at(-1).unit);
  return { text: joined("; ", growth, step2), lines: sizes.map(({ line }) => line.n) };
}

// src/postmortem/freeze.ts
function standingFreeze({ whole }, afterN, run) {
  const { guard } = whole.trail;
  const fromN = Math.max(guard === void 0 ? afterN : 0, whole.sessionN);
  const lifted = /* @__PURE__ */ new Set();
  return whole.entries.findLast((line) => {
    if (line.n < fromN || !isDecision(line) || guard !== void 0 && line.tool !== guard) return false;
    if (run !== void 0 && line.run !== void 0 && line.run !== run) return false;
    const { calls, farBehindN } = line.run === void 0 ? whole : whole.scopeOf(line.run);
    const key = `${line.tool}
${line.run}`;
    if (isFreeze(line)) return line.n >= farBehindN && !lifted.has(key);
    if (line.n < (calls.at(-1)?.n ?? 0)) lifted.add(key);
    return false;
  });
}

// src/postmortem/findings/failed-call.ts
var MOSTLY = 0.6;
function findFailedCall(history) {
  const trouble = troubleIn(history);
  return trouble?.origin.kind === "call" && !firstSymptom(trouble.origin).spike ? failedCallFinding(trouble) : void 0;
}
function failedCallFinding(trouble) {
  const { scope, origin } = trouble;
  const seen = origin.symptoms.find(({ spike }) => !spike);
  const forgotten = forgottenStartOf(scope, origin);
  const line = forgotten ? firstLineOf(scope, forgotten) : seen.line;
  const finding = troubleFinding(trouble, { ...seen, line, code: line.code ?? "ERROR" });
  const repeats = forgotten?.code === seen.line.code ? forgotten.failures - 1 : finding.repeats;
  return {
    ...finding,
    repeats,
    what: whatFailed(line, repeats + 1, trouble),
    fix: waitFix(scope, origin, seen.line.code === line.code ? seen.line : line) ?? withGrowth(scope, line, adviceFix(line)),
    ...doubtAbout(trouble)
  };
}
function forgottenStartOf({ trail, entries }, episode) {
  const failing = trail.failingTools?.find(({ tool, run }) => tool === episode.tool && run === episode.run);
  if (!failing || episode.recovered || failing.n >= entries[0].n) return void 0;
  return failing.lastN - failing.n < FAR_CALLS * failing.failures ? failing : void 0;
}
function doubtAbout(trouble) {
  const { scope, origin } = trouble;
  if (!isRunning(scope.trail) || lastSymptom(origin).line.n < scope.farBehindN) return void 0;
  const recent = callsByTool(scope).get(origin.tool).filter(({ result }) => result).slice(-FAR_CALLS);
  const failed = recent.filter(({ state }) => state === "failed").length;
  const isChance = origin.recovered ? failed > MOSTLY * recent.length : !isPersistent(trouble);
  if (comebacksIn(recent) < 2 || !isChance || standingFreeze(scope, firstSymptom(origin).line.n)) return void 0;
  const text2 = {
    en: `It comes and goes: ${failed} of its last ${recent.length} calls failed, so the trail cannot tell whether it is over.`,
    ko: `\uCD5C\uADFC ${recent.length}\uBC88 \uC911 ${failed}\uBC88\uC774 \uC2E4\uD328\uD558\uBA70 \uC624\uB77D\uAC00\uB77D\uD574, \uB05D\uB09C \uBB38\uC81C\uC778\uC9C0 \uAE30\uB85D\uB9CC\uC73C\uB85C\uB294 \uC54C \uC218 \uC5C6\uC2B5\uB2C8\uB2E4.`
  };
  return { ok: null, ended: { text: text2, lines: [] } };
}
function sequelOf({ origin, latest, episodes }) {
  const by = latest.recovered && origin.recoveredBy && nameOf(origin.recoveredBy.tool);
  if (by && (origin.recoveredBy.tool === origin.tool || isDrop(origin)))
    return { en: ", and then worked again", ko: "\uC9C0\uB9CC \uADF8 \uB4A4 \uB2E4\uC2DC \uC131\uACF5\uD588\uC2B5\uB2C8\uB2E4" };
  if (by) return { en: `, and ${by} answered in its place`, ko: `\uC9C0\uB9CC ${by} \uD638\uCD9C\uC774 \uB300\uC2E0 \uC131\uACF5\uD588\uC2B5\uB2C8\uB2E4` };
  if (latest.recovered) return { en: ", and the bot went on without it", ko: "\uC9C0\uB9CC \uBD07\uC740 \uB2E4\uB978 \uC791\uC5C5\uC744 \uACC4\uC18D\uD588\uC2B5\uB2C8\uB2E4" };
  if (latest.kind !== "call" || latest.tool === origin.tool)
    return { en: " and did not recover", ko: "\uACE0 \uBCF5\uAD6C\uB418\uC9C0 \uC54A\uC558\uC2B5\uB2C8\uB2E4" };
  const others = episodes.flatMap((episode) => episode === origin ? [] : episode.symptoms).length;
  const other = nameOf(latest.tool);
  return episodes.length > 2 ? { en: `, and then ${others} other calls failed too`, ko: `\uACE0, \uC774\uC5B4\uC11C \uB2E4\uB978 \uD638\uCD9C ${others}\uAC1C\uB3C4 \uC2E4\uD328\uD588\uC2B5\uB2C8\uB2E4` } : { en: `, and then ${other} failed too`, ko: `\uACE0, \uC774\uC5B4\uC11C ${other} \uD638\uCD9C\uB3C4 \uC2E4\uD328\uD588\uC2B5\uB2C8\uB2E4` };
}
function whatFailed(line, count, trouble) {
  const [tool, cause, sequel] = [toolInRun(line), causeOf(line), sequelOf(trouble)];
  return {
    en: `${tool.en} failed${count > 1 ? ` ${timesOf(count)}` : ""}${cause.en}${sequel.en}.`,
    ko: `${tool.ko} \uD638\uCD9C\uC774 ${cause.ko} ${count > 1 ? `${count}\uBC88 ` : ""}\uC2E4\uD328\uD588${sequel.ko}.`
  };
}
function withGrowth(history, line, fix) {
  const growth = faultOfLine(line) === "context" ? contextGrowth(history, line) : void 0;
  return growth ? { ...fix, text: joined("; ", fix.text, growth.text), lines: [...growth.lines, ...fix.lines] } : fix;
}
function waitAsked({ tool, retry_after_ms }) {
  return {
    en: `wait retry_after_ms (${retry_after_ms}) before retrying ${nameOf(tool)}`,
    ko: `${nameOf(tool)} \uD638\uCD9C\uC744 \uB2E4\uC2DC \uC2DC\uB3C4\uD558\uAE30 \uC804\uC5D0 \uC548\uB0B4\uBC1B\uC740 ${duration(retry_after_ms)} \uB3D9\uC548 \uAE30\uB2E4\uB9AC\uC138\uC694`
  };
}
function waitFix(history, episode, line) {
  if (faultOfLine(line) === "quota") return void 0;
  const retries = retriesOf(history, episode);
  const early = retries.find(({ ignored }) => ignored?.line.code === line.code);
  if (early?.ignored) {
    const { line: asked, waitedMs } = early.ignored;
    const retried = { en: `it retried after ${waitedMs} ms`, ko: `${waitedMs} ms \uB9CC\uC5D0 \uB2E4\uC2DC \uC2DC\uB3C4\uD588\uC2B5\uB2C8\uB2E4` };
    const text3 = joined("; ", waitAsked(asked), retried);
    return { text: text3, lines: [asked.n, early.call.n], basis: "a retry sooner than retry_after_ms" };
  }
  if (!line.retry_after_ms) return void 0;
  const refused = retries.find(
    ({ call, waitedMs }) => call.state === "failed" && call.result.code === line.code && waitedMs !== void 0
  );
  if (!refused) return { text: waitAsked(line), lines: [line.n], basis: "the failure's retry_after_ms" };
  const text2 = joined("; ", adviceFix(line).text, {
    en: `waiting retry_after_ms (${line.retry_after_ms}) was not enough`,
    ko: `\uC548\uB0B4\uBC1B\uC740 ${duration(line.retry_after_ms)} \uB3D9\uC548 \uAE30\uB2E4\uB824\uB3C4 \uBD80\uC871\uD588\uC2B5\uB2C8\uB2E4`
  });
  return { text: text2, lines: [line.n, refused.call.result.n], basis: "a retry that waited and still failed" };
}

// src/postmortem/findings/failed-digest.ts
function findFailedDigest(history) {
  const trouble = troubleIn(history);
  if (trouble?.origin.kind !== "digest") return void 0;
  const { line } = firstSymptom(trouble.origin);
  const [name, { recovered }] = [toolInRun(line), trouble.latest];
  return {
    ...troubleFinding(trouble),
    what: {
      en: `The bot's check ${name.en} failed${detailsOf(line)}, and ${recovered ? "passed again later" : "has not passed since"}.`,
      ko: `\uBD07\uC758 ${name.ko} \uAC80\uC0AC\uAC00 \uC2E4\uD328\uD588${recovered ? "\uC9C0\uB9CC \uB098\uC911\uC5D0 \uB2E4\uC2DC \uD1B5\uACFC\uD588\uC2B5\uB2C8\uB2E4" : "\uACE0 \uADF8 \uB4A4\uB85C \uD1B5\uACFC\uD558\uC9C0 \uBABB\uD588\uC2B5\uB2C8\uB2E4"}${detailsOf(line)}.`
    },
    fix: line.code === "DIGEST_MISMATCH" ? mismatchFix(line) : adviceFix(line)
  };
}
function mismatchFix(line) {
  const [expected, actual] = [argument(line, "expected"), argument(line, "actual")];
  const areText = typeof expected === "string" && typeof actual === "string";
  const name = nameOf(line.tool);
  const text2 = {
    en: `read the state afresh before acting: digest ${name} did not match${areText ? ` (expected ${nameOf(expected)}, got ${nameOf(actual)})` : ""}`,
    ko: `\uD589\uB3D9\uD558\uAE30 \uC804\uC5D0 \uC0C1\uD0DC\uB97C \uC0C8\uB85C \uC77D\uC73C\uC138\uC694: ${name} \uB2E4\uC774\uC81C\uC2A4\uD2B8\uAC00 \uC77C\uCE58\uD558\uC9C0 \uC54A\uC558\uC2B5\uB2C8\uB2E4${areText ? ` (\uC608\uC0C1 ${nameOf(expected)}, \uC2E4\uC81C ${nameOf(actual)})` : ""}`
  };
  return { text: text2, lines: [line.n], basis: "the failed digest" };
}

// src/postmortem/findings/failed-run.ts
function findFailedRun(history) {
  const trouble = troubleIn(history);
  if (trouble?.origin.kind !== "run") return void 0;
  const { line } = firstSymptom(trouble.origin);
  const [run, frame, { recovered }] = [nameOf(line.run), topFrame(line.stack), trouble.latest];
  const [at, atKo] = frame ? [` at ${frame}`, `${frame}\uC5D0\uC11C `] : ["", ""];
  const finding = troubleFinding(trouble);
  const message = line.error ? ` ${quote(line.error)}` : "";
  return {
    ...finding,
    steps: [step("run threw", [line.n], VITAL), ...finding.steps],
    what: {
      en: `Run ${run} threw an error of its own${detailsOf(line)}${at}${recovered ? ", and later went on" : ""}.`,
      ko: `${run} \uC2E4\uD589\uC774 ${atKo}\uC790\uCCB4 \uC624\uB958\uB97C \uB358\uC84C${recovered ? "\uC9C0\uB9CC \uB098\uC911\uC5D0 \uB2E4\uC2DC \uC9C4\uD589\uB418\uC5C8" : ""}\uC2B5\uB2C8\uB2E4${detailsOf(line)}.`
    },
    fix: {
      text: {
        en: `look at why the run threw${message}${at}; no recorded call explains it`,
        ko: `${atKo}\uC2E4\uD589\uC774${message} \uC624\uB958\uB97C \uB358\uC9C4 \uC774\uC720\uB97C \uD655\uC778\uD558\uC138\uC694. \uAE30\uB85D\uB41C \uD638\uCD9C\uB85C\uB294 \uC124\uBA85\uB418\uC9C0 \uC54A\uC2B5\uB2C8\uB2E4`
      },
      lines: [line.n],
      basis: "the error and its stack"
    }
  };
}

// src/postmortem/findings/failing-input.ts
var MIN_FAILURES2 = 5;
function findFailingInput(history) {
  const failedTools = new Set(history.calls.filter(({ state }) => state === "failed").map(({ tool }) => tool));
  const calls = history.calls.filter(
    (call) => failedTools.has(call.tool) && call.result && call.n >= history.sessionN && call.run === void 0 && commandOf(call) === void 0
  );
  for (const alike of grouped(calls, (call) => history.signature(call)).values()) {
    if (alike.length < MIN_FAILURES2 || alike.some(({ state }) => state !== "failed")) continue;
    const failures = alike.map(({ result }) => result);
    const [first, last] = [failures[0], failures.at(-1)];
    const { args, tool } = alike[0];
    const root = rootOfFailure(first);
    if (isObject(args) && Object.keys(args).length === 0 || root.fault === "not-found" || isOwnCancellation(first))
      continue;
    if (history.callsBetween(last, Infinity) >= FAR_CALLS || lostRace(history, alike[0])) continue;
    if (!calls.some((call) => call.tool === tool && call.state === "ok" && call.n > first.n && call.n < last.n))
      return void 0;
    const [name, cause, lines, advice] = [nameOf(tool), causeOf(first), failures.map(({ n }) => n), adviceFix(first)];
    const setAside = {
      en: `limit the retries of the call at n ${first.n}, and then set it aside`,
      ko: `${first.n}\uBC88 \uC904\uC5D0 \uC788\uB294 \uD638\uCD9C\uC758 \uC7AC\uC2DC\uB3C4 \uD69F\uC218\uB97C \uC81C\uD55C\uD558\uACE0, \uADF8\uB798\uB3C4 \uC2E4\uD328\uD558\uBA74 \uB530\uB85C \uBE7C \uB450\uC138\uC694`
    };
    return {
      ...{ rank: "failing", root, lines },
      rule: "the first failure of a call that fails each time, while its tool works for other arguments",
      repeats: failures.filter(({ code }) => code === first.code).length - 1,
      steps: [step(`same call failed again x${lines.length - 1}`, lines.slice(1), VITAL)],
      what: {
        en: `One call of ${name} failed ${lines.length} times${cause.en} and never succeeded, while others worked.`,
        ko: `\uB2E4\uB978 \uD638\uCD9C\uC740 \uC131\uACF5\uD558\uB294 \uB3D9\uC548, \uAC19\uC740 ${name} \uD638\uCD9C \uD558\uB098\uAC00 ${cause.ko} ${lines.length}\uBC88 \uBAA8\uB450 \uC2E4\uD328\uD588\uC2B5\uB2C8\uB2E4.`
      },
      fix: { ...advice, text: joined("; ", advice.text, setAside) }
    };
  }
  return void 0;
}

// src/postmortem/findings/flapping.ts
var MIN_DROPS = 4;
var USEFUL_MS = 6e4;
var USEFUL_CALLS = 10;
var QUICK_MS = 5e3;
var HELD_FACTOR = 5;
var DROP_WORDS = /disconnect|closed|dropped|kicked|replaced|connection lost|stream errored/i;
function findFlapping(history) {
  for (const scope of history.scopes) {
    const drops = episodesIn(scope).filter(isDropEpisode);
    for (const episodes of grouped(drops, ({ tool }) => tool).values()) {
      const cycles = lastShortCycles(scope, episodes);
      if (cycles.length >= MIN_DROPS && !hasHeld(scope, cycles)) return flappingFinding(scope, cycles);
    }
  }
  return void 0;
}
function isDropEpisode(episode) {
  const { line, call, spike } = firstSymptom(episode);
  if (episode.kind !== "call" || spike) return false;
  if (call.start) return isLongLived(line) && faultOfLine(line) === "conflict";
  return isConnection(line) || isDrop(line) || line.ms === null && DROP_WORDS.test(line.error ?? "");
}
function lastShortCycles(scope, episodes) {
  const cycles = episodes.map((episode, index) => {
    const [up, { line }] = [episodes[index - 1]?.recoveredBy, firstSymptom(episode)];
    if (!up) return { episode, upMs: 0, calls: 0 };
    return { episode, upMs: elapsedMs(up.at, line.at) ?? 0, calls: scope.workAfter(up.n) - scope.workAfter(line.n) };
  });
  const since = (wasUseful) => cycles.slice(Math.max(0, cycles.findLastIndex(wasUseful)));
  const quick = since(({ upMs }) => upMs >= QUICK_MS);
  const useless = since(({ upMs, calls }) => upMs >= USEFUL_MS || calls >= USEFUL_CALLS);
  return quick.length >= Math.max(2 * MIN_DROPS, useless.length) ? quick : useless;
}
function most(cycles, key) {
  return cycles.slice(1).reduce((most2, cycle) => Math.max(most2, cycle[key]), 0);
}
function hasHeld(scope, cycles) {
  const { recoveredBy: up, symptoms } = cycles.at(-1).episode;
  if (symptoms[0].line.n < scope.sessionN) return true;
  if (!up) return false;
  if (ageMs(scope.trail, up.at) >= USEFUL_MS) return true;
  if (scope.workAfter(up.n) >= Math.max(USEFUL_CALLS, HELD_FACTOR * most(cycles, "calls"))) return true;
  return (elapsedMs(up.at, scope.entries.at(-1).at) ?? 0) > HELD_FACTOR * Math.max(100, most(cycles, "upMs"));
}
function flappingFinding(scope, cycles) {
  const drops = cycles.flatMap(({ episode }) => episode.symptoms.map(({ line }) => line));
  const first = drops[0];
  const reconnects = cycles.flatMap(({ episode }) => episode.recoveredBy?.n ?? []);
  const lines = drops.map(({ n }) => n);
  const [tool, cause, longest] = [toolInRun(first), causeOf(first), duration(most(cycles, "upMs"))];
  return {
    ...{ rank: "failing", root: rootOfFailure(first), scope, run: first.run, lines },
    rule: "the first drop of a connection that keeps coming back and being dropped",
    repeats: drops.filter(({ code }) => code === first.code).length - 1,
    steps: [
      step(`reconnect x${reconnects.length}`, reconnects, VITAL),
      step(`dropped again x${cycles.length - 1}`, lines.slice(1), VITAL)
    ],
    what: {
      en: `${tool.en} keeps being dropped: it failed ${cycles.length} times${cause.en}, and no reconnect lasted longer than ${longest}.`,
      ko: `${tool.ko} \uC5F0\uACB0\uC774 ${cause.ko} ${cycles.length}\uBC88 \uB04A\uACBC\uACE0, \uB2E4\uC2DC \uC5F0\uACB0\uD574\uB3C4 ${longest} \uB118\uAC8C \uC720\uC9C0\uB418\uC9C0 \uC54A\uC558\uC2B5\uB2C8\uB2E4.`
    },
    next: {
      text: {
        en: `The bot reconnected ${reconnects.length} times.`,
        ko: `\uBD07\uC740 ${reconnects.length}\uBC88 \uB2E4\uC2DC \uC5F0\uACB0\uD588\uC2B5\uB2C8\uB2E4.`
      },
      lines: reconnects
    },
    fix: flappingFix(first)
  };
}
function flappingFix(first) {
  const name = nameOf(first.tool);
  const cause = {
    en: `find why the other side drops ${name}, such as a second copy of the bot on the same session, and back off between reconnects`,
    ko: `\uC0C1\uB300\uAC00 ${name} \uC5F0\uACB0\uC744 \uB04A\uB294 \uC774\uC720(\uC608: \uAC19\uC740 \uC138\uC158\uC744 \uC4F0\uB294 \uB610 \uB2E4\uB978 \uBD07)\uB97C \uCC3E\uACE0, \uC7AC\uC5F0\uACB0 \uAC04\uACA9\uC744 \uC810\uC810 \uB298\uB9AC\uC138\uC694`
  };
  const needsPerson = ["auth", "quota", "permission"].includes(rootOfFailure(first).fault ?? "");
  return {
    text: joined("; ", needsPerson && adviceFix(first).text, cause),
    lines: [first.n],
    basis: "the drops after each reconnect"
  };
}

// src/postmortem/findings/freeze.ts
function findFreeze(history) {
  const trouble = troubleIn(history);
  const episode = trouble?.origin;
  const freeze = standingFreeze(history, episode?.run === void 0 ? episode?.recoveredBy?.n ?? 0 : 0);
  const isRecent = episode && lastSymptom(episode).line.n >= trouble.scope.farBehindN;
  if (!freeze || isRecent && (freeze.run === void 0 || freeze.run === episode.run)) return void 0;
  const [guard, decision] = [nameOf(freeze.tool), freeze.note === null ? void 0 : nameOf(freeze.note)];
  return {
    rank: "suspect",
    rule: NO_ROOT,
    lines: [],
    run: freeze.run,
    what: {
      en: `The guard ${guard} froze the bot${decision ? ` (${decision})` : ""}, though no call was failing.`,
      ko: `\uC2E4\uD328 \uC911\uC778 \uD638\uCD9C\uC774 \uC5C6\uB294\uB370\uB3C4 ${guard} \uAC00\uB4DC\uAC00 \uBD07\uC744 \uB3D9\uACB0\uD588\uC2B5\uB2C8\uB2E4${decision ? ` (${decision})` : ""}.`
    },
    ended: null,
    fix: {
      text: {
        en: `no fault was outstanding; look at why ${guard} decided ${decision ?? "to freeze"} at n ${freeze.n}`,
        ko: `${freeze.n}\uBC88 \uC904\uC5D0\uC11C ${guard} \uAC00\uB4DC\uAC00 ${decision ?? "\uB3D9\uACB0"} \uACB0\uC815\uC744 \uB0B4\uB9B0 \uC774\uC720\uB97C \uD655\uC778\uD558\uC138\uC694`
      },
      lines: [freeze.n],
      basis: "the freeze, with no fault outstanding"
    }
  };
}

// src/postmortem/findings/frequent-failures.ts
var MIN_LOST = 5;
var MIN_COMEBACKS = 3;
var PASSING_FAULTS = /* @__PURE__ */ new Set(["overloaded", "rate-limit", "timeout", "network"]);
var OUT_OF_RESOURCES = /* @__PURE__ */ new Set(["ENOSPC", "EDQUOT", "EMFILE", "ENFILE", "ENOMEM"]);
function findFrequentFailures(history) {
  for (const [tool, calls] of callsByTool(history)) {
    const recent = calls.filter(({ result, n }) => result && n >= history.sessionN).slice(-FAR_CALLS);
    if (comebacksIn(recent) < MIN_COMEBACKS) continue;
    const failures = lostAmong(history, recent).map(({ result }) => result);
    if (failures.length < Math.max(MIN_LOST, recent.length / 3)) continue;
    if (history.callsBetween(failures.at(-1), Infinity) >= FAR_CALLS) continue;
    const [first, lines] = [failures[0], failures.map(({ n }) => n)];
    const [name, cause] = [nameOf(tool), causeOf(first)];
    return {
      ...{ rank: "lingering", root: rootOfFailure(first), lines },
      rule: "the first of many failures among a tool's last calls, none of which a retry made good",
      repeats: failures.filter(({ code }) => code === first.code).length - 1,
      steps: [step(`${lines.length} of the last ${recent.length} calls failed`, lines, VITAL)],
      what: {
        en: `${lines.length} of the last ${recent.length} calls of ${name} failed${cause.en}, and no retry made them good.`,
        ko: `\uCD5C\uADFC ${name} \uD638\uCD9C ${recent.length}\uBC88 \uC911 ${lines.length}\uBC88\uC774 ${cause.ko} \uC2E4\uD328\uD588\uACE0, \uC7AC\uC2DC\uB3C4\uB85C \uBCF5\uAD6C\uB418\uC9C0 \uC54A\uC558\uC2B5\uB2C8\uB2E4.`
      },
      fix: adviceFix(first)
    };
  }
  return void 0;
}
function lostAmong(history, calls) {
  const requestOf = (call) => history.signature(call).replace(/"(?:attempt|try|retry)\w*":\d+/gi, "");
  const done = new Set(calls.filter(({ state }) => state !== "failed").map(requestOf));
  const wasBadLuck = ({ result }) => PASSING_FAULTS.has(faultOfLine(result)) || OUT_OF_RESOURCES.has(result.code);
  return calls.filter((call) => call.run === void 0 && !done.has(requestOf(call)) && wasBadLuck(call));
}

// src/postmortem/findings/gap.ts
function findGap({ trail, gapN }) {
  const n = trail.chain.brokenAt ?? gapN;
  if (trail.chain.ok && !gapN) return void 0;
  return {
    rank: "suspect",
    rule: NO_ROOT,
    lines: [],
    ok: null,
    what: {
      en: `Nothing is left wrong in the intact lines, but some are damaged or gone at line ${n}, so the trail cannot tell.`,
      ko: `\uC628\uC804\uD55C \uC904\uC5D0\uB294 \uB0A8\uC740 \uBB38\uC81C\uAC00 \uC5C6\uC9C0\uB9CC, ${n}\uBC88 \uC904\uC5D0\uC11C \uC77C\uBD80\uAC00 \uC190\uC0C1\uB418\uAC70\uB098 \uC0AC\uB77C\uC838 \uAE30\uB85D\uB9CC\uC73C\uB85C\uB294 \uC54C \uC218 \uC5C6\uC2B5\uB2C8\uB2E4.`
    },
    ended: null,
    fix: {
      text: {
        en: `no fault in the intact lines; ${trail.chain.ok ? "lines were lost" : "the chain breaks"} at n ${n}, so look there`,
        ko: `\uC904\uC774 \uC190\uC0C1\uB418\uAC70\uB098 \uC0AC\uB77C\uC9C4 ${n}\uBC88 \uC904 \uBD80\uADFC\uC744 \uD655\uC778\uD558\uC138\uC694`
      },
      lines: [],
      basis: "there is nothing to go on, so it says where to look"
    }
  };
}

// src/chain/failing-tools.ts
var MAX_TRACKED = 1024;
var MAX_LISTED2 = 8;
var MAX_ERROR_CHARS = 100;
var FailingTools = class {
  #failing;
  #successes = /* @__PURE__ */ new Map();
  constructor(saved) {
    this.#failing = new Map(saved.map((failing) => [failing.tool, { ...failing }]));
  }
  countSuccess(tool) {
    const successes = this.#successes.get(tool);
    if (successes) successes.count++;
    else setBounded(this.#successes, MAX_TRACKED, tool, { count: 1 });
  }
  add(line, n, at) {
    if (line.ok === true) {
      this.countSuccess(line.tool);
      if (this.#failing.size > 0) this.#failing.delete(line.tool);
    } else if (line.ok === false) this.#addFailure(line, n, at);
  }
  #addFailure({ tool, code, status, fault, error, run }, n, at) {
    const known = this.#failing.get(tool);
    if (known) return void Object.assign(known, { failures: known.failures + 1, lastN: n, lastAt: at });
    setBounded(this.#failing, MAX_TRACKED, tool, {
      ...{ tool, code, status, fault, run, n, at, failures: 1, lastN: n, lastAt: at },
      error: typeof error === "string" ? shorten(error, MAX_ERROR_CHARS) : void 0,
      successes: this.#successes.get(tool)?.count ?? 0
    });
  }
  /** Of many, those that the bot relied on most: a crawler's dead pages must not crowd out its poller. */
  list() {
    const calls = ({ failures, successes }) => failures + successes;
    const listed2 = [...this.#failing.values()].sort((a, b) => calls(b) - calls(a) || b.n - a.n).slice(0, MAX_LISTED2);
    return listed2.map((failing) => ({ ...failing }));
  }
};

// src/postmortem/findings/given-up.ts
var MIN_FAILURES3 = 3;
var MANY_FAILURES = 5;
var MANY_TOOLS = 15;
function findGivenUp(history) {
  const failing = failingToolsOf(history).find((tool2) => wasGivenUp(history, tool2));
  if (!failing) return void 0;
  const { tool, n, lastN, failures, code } = failing;
  const line = firstLineOf(history, failing);
  const [name, cause] = [nameOf(tool), causeOf(line)];
  const keepTrying = {
    en: `keep retrying ${name} with backoff, or exit so that the bot is restarted`,
    ko: `\uAC04\uACA9\uC744 \uB298\uB824 \uAC00\uBA70 ${name} \uD638\uCD9C\uC744 \uACC4\uC18D \uC2DC\uB3C4\uD558\uAC70\uB098, \uC885\uB8CC\uD574\uC11C \uBD07\uC774 \uC7AC\uC2DC\uC791\uB418\uAC8C \uD558\uC138\uC694`
  };
  const advice = adviceFix(line);
  return {
    rank: "lingering",
    root: rootOfFailure(line),
    rule: "the first failure of a tool that the bot gave up on",
    lines: [n, lastN],
    repeats: failures - 1,
    steps: [
      ...failures > 1 ? [step(`${nameOf(code ?? "ERROR")} x${failures - 1}`, [lastN], VITAL)] : [],
      step(`gave up at n ${lastN}`, [lastN], VITAL)
    ],
    what: {
      en: `${name} failed ${timesOf(failures)}${cause.en}, and the bot gave up on it and ran on without it.`,
      ko: `${name} \uD638\uCD9C\uC774 ${cause.ko} ${failures}\uBC88 \uC2E4\uD328\uD558\uC790, \uBD07\uC740 \uC774\uB97C \uD3EC\uAE30\uD55C \uCC44 \uACC4\uC18D \uB3D9\uC791\uD588\uC2B5\uB2C8\uB2E4.`
    },
    next: {
      text: { en: `The bot never called ${name} again.`, ko: `\uBD07\uC740 ${name} \uD638\uCD9C\uC744 \uB2E4\uC2DC \uD558\uC9C0 \uC54A\uC558\uC2B5\uB2C8\uB2E4.` },
      lines: [lastN]
    },
    fix: { ...advice, text: joined("; ", advice.text, keepTrying) }
  };
}
function failingToolsOf({ trail, entries, sessionN }) {
  const remembered = trail.failingTools ?? [];
  const seen = new FailingTools([]);
  for (const line of entries) if (line.kind !== "guard" && line.n >= sessionN) seen.add(line, line.n, line.at);
  return [...remembered, ...seen.list().filter(({ tool }) => !remembered.some((known) => known.tool === tool))];
}
function wasGivenUp(history, failing) {
  const { tool, n, lastN, failures, successes } = failing;
  const line = firstLineOf(history, failing);
  const last = callsByTool(history).get(tool)?.at(-1);
  const isInUse = last && (last.n > lastN || commandOf(last) !== void 0);
  if (last?.state === "failed" && lostRace(history, last)) return false;
  if (episodesIn(history.scopeOf(void 0)).findLast((episode) => episode.tool === tool)?.recoveredBy) return false;
  if (isInUse || n < history.sessionN || history.workAfter(lastN) === 0) return false;
  if (isCrash(line) || isProbe(line) || isOwnCancellation(line) || failing.run !== void 0) return false;
  if (isDrop(line) && (!last || history.calls.some((call) => call.n > lastN && call.state === "ok" && isReconnect(call))))
    return false;
  const listens = isConnection(line) || isLongLived(line) || mayBeLongLived(line) && successes >= MIN_FAILURES3;
  if (listens && successes > 0 && lastN < history.farBehindN && !isAboutOneRequest(line)) return true;
  if (failures < (isAboutOneRequest(line) ? MANY_FAILURES : MIN_FAILURES3)) return false;
  if (successes > 0) return true;
  const wasRetried = lastN - n < FAR_CALLS * (failures - 1);
  if (!wasRetried || callsByTool(history).size > MANY_TOOLS) return false;
  return listens || !endedWell(history.trail);
}

// src/postmortem/open-calls.ts
var JUST_STARTED_MS = 5e3;
var MIN_OVERDUE_MS = 1e3;
var OVERDUE_FACTOR = 5;
var MIN_SAMPLES2 = 3;
var LONGEST_POLL_MS = 12e4;
var HELD_POLL_MS = 100;
var MANY_LATER_CALLS = 100;
var SUBAGENT_TOOLS = /* @__PURE__ */ new Set(["Agent", "Task"]);
var openCallsIn = cached((history) => {
  const { trail, open } = history;
  const watched = new Map(trail.watchedCalls?.map((call) => [call.n, call]));
  const stall = stallOf(trail);
  const named = open.find(({ tool }) => stall === `stuck ${tool}`);
  const hasMarks = trail.watchedCalls?.some(({ stuckMs }) => stuckMs !== void 0);
  const byN = /* @__PURE__ */ new Map();
  const outer = /* @__PURE__ */ new Set();
  for (const call of open) {
    const { heardAt, stuckMs } = watched.get(call.n) ?? {};
    const facts = factsOf(history, call, heardAt, stuckMs !== void 0 || !hasMarks && call === named);
    const parent = byN.get(call.parent ?? NaN);
    const isToBlame = parent && OVERDUE_FACTOR * ageMs(trail, call.at) >= parent.waitedMs;
    if (isToBlame) facts.isStuck ||= parent.isStuck;
    if (parent && (isToBlame || !parent.isStuck)) outer.add(parent);
    byN.set(call.n, facts);
  }
  const subagentN = open.findLast(({ agent }) => agent !== void 0)?.n ?? 0;
  const runsSubagent = ({ call, isStuck }) => SUBAGENT_TOOLS.has(call.tool) && call.n < subagentN && !isStuck;
  return [...byN.values()].filter((facts) => !outer.has(facts) && !runsSubagent(facts));
});
function kindOf(call) {
  return `${call.tool}
${commandOf(call) ?? ""}`;
}
var peersOfOpen = cached((history) => {
  const tools = new Set(history.open.map(({ tool }) => tool));
  const kinds = grouped(
    history.calls.filter(({ tool }) => tools.has(tool)),
    kindOf
  );
  const peers = [...kinds].map(([kind, calls]) => {
    const done = calls.filter(({ state }) => state === "ok");
    const latencies = done.flatMap(({ result }) => result.ms ?? []).sort((a, b) => a - b);
    return [kind, { latencies, done, open: calls.filter(({ state }) => state === "open").length }];
  });
  return new Map(peers);
});
function factsOf(history, call, heardAt, isStuck) {
  const waitedMs = ageMs(history.trail, heardAt ?? call.at);
  const { latencies, done, open } = peersOfOpen(history).get(kindOf(call));
  const quantile = (share) => latencies[Math.ceil(share * (latencies.length - 1))];
  const isBesideWork = history.workAfter(call.n) > 0;
  const isPoll = isChild(call) ? done.length === 0 && isBesideWork : mayBeLongLived(call) && (done.length > 0 || isBesideWork);
  const isWaiting = heardAt === void 0 && (isLongLived(call) || isPoll || asksAPerson(call));
  const isThinking = heardAt === void 0 && done.at(-1)?.result.model !== void 0;
  const isSure = latencies.length >= MIN_SAMPLES2;
  const limitMs = Math.max(
    (quantile(0.95) ?? Infinity) * (isSure ? OVERDUE_FACTOR : OVERDUE_FACTOR ** 2),
    isSure && !isThinking ? MIN_OVERDUE_MS : JUST_STARTED_MS,
    isWaiting && (quantile(0.95) ?? 0) < HELD_POLL_MS ? LONGEST_POLL_MS : 0
  );
  const isLeftAlone = open === 1 && !isWaiting && (done.at(-MANY_LATER_CALLS)?.n ?? 0) > call.n;
  const isOverdue = !asksAPerson(call) && (waitedMs >= limitMs || isLeftAlone && waitedMs >= (quantile(1) ?? 0));
  const isAbandoned = lastTakingTurns(history.scopeOf(call.run)).get(call.tool) > call.n;
  return {
    call,
    waitedMs,
    isStream: heardAt !== void 0,
    usualMs: quantile(0.5),
    isStuck,
    isOverdue,
    isWaiting,
    isAbandoned,
    isPiledUp: open >= MIN_SAMPLES2 && (done.at(-1)?.n ?? 0) < call.n
  };
}
var lastTakingTurns = cached((scope) => {
  const tools = [...new Set(scope.open.map(({ tool }) => tool))].map((tool) => {
    const ended = callsByTool(scope).get(tool).filter(({ result }) => result);
    const overlap = ended.some((call, index) => index > 0 && call.n < ended[index - 1].result.n);
    return [tool, overlap ? 0 : ended.at(-2)?.n ?? 0];
  });
  return new Map(tools);
});
function awaited(history) {
  return openCallsIn(history).filter((facts) => !facts.isWaiting && !facts.isAbandoned && !isHeartbeat(facts.call));
}
function isFarOvertaken(history, call) {
  return history.scopeOf(call.run).workAfter(call.n) >= FAR_CALLS;
}
function innermostOf(history, outer) {
  if (outer.call.run !== void 0) return outer;
  const byTool = callsByTool(history);
  const last = byTool.get(outer.call.tool).findLast(({ n, start, result }) => n < outer.call.n && start && result);
  if (!last) return outer;
  const inside = history.calls.filter(({ n, result }) => n > last.n && result && result.n < last.result.n);
  const innerTools = new Set(inside.map(({ tool }) => tool).filter((tool) => tool !== last.tool));
  const inner = awaited(history).findLast(
    ({ call, waitedMs }) => call.n > outer.call.n && innerTools.has(call.tool) && 2 * waitedMs >= outer.waitedMs
  );
  return inner ? { ...inner, isStuck: inner.isStuck || outer.isStuck } : outer;
}

// src/postmortem/findings/loop.ts
var MIN_SAME_CALLS2 = 4;
var MIN_ROUNDS2 = 3;
var MIN_POLL_ROUNDS = 8;
var MAX_CYCLE_CALLS = 6;
var MAX_CLOSING_CALLS = 2;
var POLL = /poll|wait|sleep|watch|listen|heartbeat|^ping|stat(?:us|e)(?![a-z])|progress|updates|events|inbox|messages|notifications/i;
var findLoop2 = cached((history) => {
  const loops = history.scopes.flatMap((scope) => loopsIn(scope).map((loop) => ({ loop, scope })));
  const lastN = ({ loop }) => loop.uses.at(-1).line.n;
  const [found] = loops.sort((a, b) => Number(!!a.loop.left) - Number(!!b.loop.left) || lastN(b) - lastN(a));
  if (!found) return void 0;
  const failure = findFailedCall(history);
  const isLimit = failure?.root?.code === "STEP_LIMIT" && failure.run === found.loop.uses[0].line.run;
  const hasHitLimit = isLimit && !found.loop.left && failure.root.n > lastN(found);
  const finding = findingOf(found.loop, found.scope, hasHitLimit);
  if (hasHitLimit && RANKS.indexOf(failure.rank) < RANKS.indexOf(finding.rank)) finding.rank = failure.rank;
  return finding;
});
function loopsIn(scope) {
  const loops = turnsOf(scope).flatMap((turn) => loopEnding(turn) ?? []);
  const seenByTools = new Set(loops.flatMap(({ cycle }) => cycle.flatMap(({ call }) => call?.tool ?? [])));
  return loops.filter(
    (loop) => (loop.cycle[0].call || !loop.cycle.some(({ tool }) => seenByTools.has(tool))) && !isExplained(loop)
  );
}
function turnsOf({ calls }) {
  const turns = [];
  const current = /* @__PURE__ */ new Map();
  function turnOf2(key) {
    if (!current.has(key) || current.get(key).answer) current.set(key, turns[turns.push({ uses: [] }) - 1]);
    return current.get(key);
  }
  for (const call of calls) {
    const { tool, n, result: line } = call;
    if (!line) continue;
    const caller = `${call.agent} ${call.parent} ${line.runSeq}`;
    const model = line.model;
    if (!isObject(model)) {
      if (line.digest !== void 0) turnOf2(caller).uses.push({ tool, digest: line.digest, n, line, call });
    } else if (call.state === "ok") {
      const turn = turnOf2(`${caller} ${model.conversation}`);
      const isRepeat = model.messages !== void 0 && model.messages === turn.asked?.result.model.messages;
      for (const result of Array.isArray(model.results) && !isRepeat ? model.results.filter(isObject) : [])
        turn.uses.push({ tool: String(result.tool), digest: result.digest, n: turn.asked?.n ?? n, line });
      turn.asked = call;
      if (!Array.isArray(model.calls) || model.calls.length === 0) turn.answer = turnOf2(caller).answer = line;
    }
  }
  return turns;
}
var isAlike = (a, b) => a.digest !== void 0 && a.digest === b.digest && a.tool === b.tool;
function loopEnding({ uses, answer: answer2 }) {
  for (let end = uses.length; end >= Math.max(MIN_SAME_CALLS2, uses.length - MAX_CLOSING_CALLS); end--) {
    for (let length = 1; length <= Math.min(MAX_CYCLE_CALLS, end); length++) {
      let start = end - length;
      while (start > 0 && isAlike(uses[start - 1], uses[start - 1 + length])) start--;
      if (end - start < Math.max(MIN_SAME_CALLS2, MIN_ROUNDS2 * length)) continue;
      const cycle = uses.slice(start, start + length);
      const closing = uses.slice(end);
      if (closing.some((use) => cycle.some(({ tool }) => tool === use.tool))) return void 0;
      return { uses: uses.slice(start, end), cycle, left: answer2 ?? closing[0]?.line };
    }
  }
  return void 0;
}
function isExplained({ uses, cycle, left }) {
  const mayBeTimer = typeof cycle[0].call?.id === "number";
  const isPoll = cycle.some(({ tool }) => POLL.test(tool));
  if (isPoll && (mayBeTimer || left || uses.length < MIN_POLL_ROUNDS * cycle.length)) return true;
  const failures = cycle.filter(({ call }) => call?.state === "failed").map(({ line }) => line);
  if (failures.length < cycle.length) return failures.some((line) => line.retry_after_ms !== null || faultOfLine(line));
  return mayBeTimer || failures.some((line) => line.code !== null || faultOfLine(line));
}
function findingOf({ uses, cycle, left }, scope, hasHitLimit) {
  const [{ n, tool, line }] = uses;
  const tools = [...new Set(cycle.map((use) => nameOf(use.tool)))].join(", ");
  const rounds = Math.floor(uses.length / cycle.length);
  const lines = [...new Set(uses.map((use) => use.n))];
  const error = cycle.find(({ call }) => call?.result.error)?.line.error;
  const said = error ? ` (${quote(error)})` : "";
  const isOld = uses.at(-1).line.n < scope.farBehindN;
  return {
    rank: left ? "over" : isOld ? "lingering" : "failing",
    root: { n, tool, code: "LOOP", recovered: left !== void 0 },
    run: line.run,
    scope,
    rule: "calls that repeat with the same results",
    lines,
    repeats: rounds - 1,
    what: {
      en: `The model went round in circles: it called ${tools} ${rounds} times, and the result${said} never changed${hasHitLimit ? " until the step limit stopped it" : ""}.`,
      ko: `\uBAA8\uB378\uC774 \uC81C\uC790\uB9AC\uB97C \uB9F4\uB3CC\uC558\uC2B5\uB2C8\uB2E4. ${tools} \uD638\uCD9C\uC744 ${rounds}\uBC88 \uBC18\uBCF5\uD588\uC9C0\uB9CC \uACB0\uACFC${said}\uAC00 \uBC14\uB00C\uC9C0 ${hasHitLimit ? "\uC54A\uC740 \uCC44 \uB2E8\uACC4 \uD55C\uB3C4\uC5D0\uC11C \uBA48\uCDC4" : "\uC54A\uC558"}\uC2B5\uB2C8\uB2E4.`
    },
    recovery: left && {
      n: left.n,
      lines: [left.n],
      text: { en: "the model left the loop", ko: "\uBAA8\uB378\uC774 \uBC18\uBCF5\uC5D0\uC11C \uBC97\uC5B4\uB0AC\uC2B5\uB2C8\uB2E4" }
    },
    fix: {
      text: {
        en: `stop the loop when ${tools} gives the same result again, and have that result tell the model what else to try`,
        ko: `${tools}\uC758 \uACB0\uACFC\uAC00 \uB418\uD480\uC774\uB418\uBA74 \uBC18\uBCF5\uC744 \uBA48\uCD94\uACE0, \uADF8 \uACB0\uACFC\uC5D0\uC11C \uBAA8\uB378\uC5D0\uAC8C \uB2E4\uB978 \uBC29\uBC95\uC744 \uC54C\uB824 \uC8FC\uC138\uC694`
      },
      lines,
      basis: "the repeated calls and the digests of their results"
    }
  };
}

// src/postmortem/findings/hang.ts
var LONG_RUNNING_MS = 3e4;
function findHang(history) {
  if (history.trail.writer === "attended" || history.open.length === 0) return void 0;
  const accusation = pastLimit(history) ?? overdue(history) ?? allThatItDid(history);
  if (!accusation) return void 0;
  const { rank, rule } = accusation;
  const facts = innermostOf(history, accusation.facts);
  const { call } = facts;
  const scope = history.scopeOf(call.run);
  const continued = failuresContinuedBy(scope, call);
  if (continued) {
    const finding = failedCallFinding(troubleOf(scope, continued));
    const rule2 = "the first of the failures that a call in flight continues";
    return {
      ...finding,
      rank: rank === "fatal" ? rank : "stuck",
      rule: rule2,
      lines: [...finding.lines, call.n],
      hungCall: call
    };
  }
  const trouble = troubleIn(history);
  return {
    ...{ rank, rule, scope, run: call.run, caller: call, hungCall: call, lines: [call.n] },
    root: { n: call.n, tool: call.tool, code: "IN_FLIGHT", recovered: false },
    ...isInDoubt(history, facts) && { ok: null },
    steps: symptomSteps(symptomsAfter(call.n, trouble?.scope === scope ? trouble : void 0)),
    what: whatHung(history, facts),
    fix: hangFix(history, facts)
  };
}
function didWithout(history, { call, isPiledUp }) {
  return !isPiledUp && endedWell(history.trail) && history.scopeOf(call.run).workAfter(call.n) > 0;
}
function rankByAge(history, { call }) {
  if (history.mayHaveEnded(call)) return "suspect";
  return isFarOvertaken(history, call) ? "lingering" : "stuck";
}
function pastLimit(history) {
  const stuck = openCallsIn(history).filter(({ isStuck }) => isStuck);
  const rule = "a call that passed the watchdog's limit, and never ended";
  const stall = stallOf(history.trail);
  if (stall?.startsWith("stuck ")) {
    const named = stuck.filter(({ call }) => stall === `stuck ${call.tool}`);
    const facts2 = named.find(({ isAbandoned }) => !isAbandoned) ?? named.at(-1) ?? stuck.at(-1);
    if (facts2) return { facts: headOfQueue(history, facts2, stuck), rank: "fatal", rule };
  }
  const facts = stuck.find((facts2) => !facts2.isAbandoned && !didWithout(history, facts2));
  return facts && { facts, rank: rankByAge(history, facts), rule };
}
function headOfQueue(history, facts, stuck) {
  const isAhead = ({ call, isAbandoned, isWaiting }) => call.n < facts.call.n && call.run === facts.call.run && !isAbandoned && !isWaiting && !isFarOvertaken(history, call);
  return stuck.find(isAhead) ?? facts;
}
function overdue(history) {
  const late = openCallsIn(history).filter(
    (facts2) => facts2.isOverdue && !facts2.isAbandoned && !didWithout(history, facts2)
  );
  const facts = late.find((facts2) => rankByAge(history, facts2) === "stuck") ?? late[0];
  return facts && { facts, rank: rankByAge(history, facts), rule: "a call far past what its tool usually takes" };
}
function allThatItDid(history) {
  const { trail } = history;
  const { how, code } = trail.ending ?? {};
  if (trail.writer === "live") return longRunning(history);
  if (how === "uncaught" || how === "exit" && endedBadly(trail)) return void 0;
  const isForGood = how === "drained" && !wasAskedToStop(trail);
  const all = isForGood || stallOf(trail) === "idle" ? openCallsIn(history).filter((facts2) => !facts2.isAbandoned) : awaited(history);
  if (crashedNatively(trail) && all.every(({ call }) => isRemote(call))) return void 0;
  const certain = all.filter(({ call }) => !history.mayHaveEnded(call));
  const open = certain.length > 0 ? certain : all;
  const isLast = ({ call }) => (isForGood ? history.scopeOf(call.run) : history).workAfter(call.n) === 0;
  const rule = "a call that never ended, and was all that the bot was doing";
  const last = open.filter(isLast);
  const isRetry = ({ call, waitedMs }) => last[0].waitedMs - waitedMs < JUST_STARTED_MS && !!failuresContinuedBy(history.scopeOf(call.run), call);
  const facts = last.slice(0, FEW_CALLS).find(isRetry) ?? last[0];
  if (facts && (isForGood || isUnusual(history, facts, open.length)))
    return { facts, rank: rankAsLast(history, facts), rule };
  if (open[0] && code === UNSETTLED_AWAIT) return { facts: open[0], rank: "stuck", rule };
  const unknown = open.length <= FEW_CALLS && open.find(({ usualMs }) => usualMs === void 0);
  if (!unknown || endedWell(trail) || trail.ending && how !== "killed") return void 0;
  return { facts: unknown, rank: "suspect", rule: "a call that never ended, with nothing else to blame" };
}
function longRunning(history) {
  const facts = awaited(history).find(
    ({ call, waitedMs, usualMs }) => usualMs === void 0 && waitedMs >= LONG_RUNNING_MS && !history.workAfter(call.n)
  );
  return facts && { facts, rank: "suspect", rule: "a call that has long been all that the bot is doing" };
}
function isUnusual({ trail }, { waitedMs, usualMs }, openCount) {
  if (usualMs === void 0 && waitedMs >= JUST_STARTED_MS) return true;
  if (wasAskedToStop(trail)) return false;
  if (usualMs === void 0) return openCount <= FEW_CALLS;
  return openCount === 1 && !endedWell(trail);
}
function rankAsLast(history, { call, waitedMs, usualMs }) {
  const trouble = troubleIn(history);
  if (history.mayHaveEnded(call)) return "suspect";
  if ((usualMs !== void 0 || waitedMs < JUST_STARTED_MS) && findLoop2(history)?.rank === "failing") return "suspect";
  if (!trouble || trouble.latest.recovered || waitedMs >= JUST_STARTED_MS || stallOf(history.trail)) return "stuck";
  const { line } = firstSymptom(trouble.origin);
  const cameFirst = call.n < line.n && trouble.episodes.every(({ tool }) => tool !== call.tool);
  const keptComing = line.code !== null && trouble.latest.symptoms.length >= FEW_CALLS;
  return !cameFirst && (keptComing || standingFreeze(history, line.n, call.run)) ? "suspect" : "stuck";
}
function isInDoubt(history, { call, isStuck, isOverdue, waitedMs }) {
  const { trail } = history;
  if (history.mayHaveEnded(call)) return true;
  if (isStuck || isOverdue || trail.guard !== void 0 || trail.ending?.how === "drained") return false;
  return trail.writer === "live" || isFarOvertaken(history, call) || !endedBadly(trail) && waitedMs < JUST_STARTED_MS;
}
function failuresContinuedBy(scope, call) {
  const episode = episodesIn(scope).findLast(
    ({ kind, tool, agent, recovered }) => kind === "call" && tool === call.tool && agent === call.agent && !recovered
  );
  const failure = episode?.symptoms.find(({ spike }) => !spike);
  if (!episode || !failure || call.n < failure.line.n) return void 0;
  return scope.callsBetween(lastSymptom(episode).line, call.n) < FAR_CALLS ? episode : void 0;
}
function whatHung(history, { call, waitedMs, usualMs, isStream, isStuck, isOverdue }) {
  const [tool, waited] = [toolInRun(call), duration(waitedMs)];
  if (history.mayHaveEnded(call)) {
    return {
      en: `${tool.en} has no result, and its outcome is unknown: that line may be among those that are gone.`,
      ko: `${tool.ko} \uD638\uCD9C\uC758 \uACB0\uACFC\uAC00 \uC5C6\uC9C0\uB9CC, \uC0AC\uB77C\uC9C4 \uC904\uC5D0 \uC788\uC5C8\uC744 \uC218 \uC788\uC2B5\uB2C8\uB2E4.`
    };
  }
  if (isStream && waitedMs >= 1e3) {
    return {
      en: `The reply to ${tool.en} began and then stalled: nothing more came for ${waited}.`,
      ko: `${tool.ko} \uD638\uCD9C\uC758 \uC751\uB2F5\uC774 \uC624\uB2E4\uAC00 \uBA48\uCDB0, ${waited} \uB3D9\uC548 \uC544\uBB34\uAC83\uB3C4 \uC624\uC9C0 \uC54A\uC558\uC2B5\uB2C8\uB2E4.`
    };
  }
  if (!isStuck && !isOverdue) {
    return {
      en: `${tool.en} had not returned when the trail ended${waitedMs > 0 ? `, ${waited} after it began` : ""}.`,
      ko: `${tool.ko} \uD638\uCD9C\uC774 \uAE30\uB85D\uC774 \uB05D\uB0A0 \uB54C\uAE4C\uC9C0${waitedMs > 0 ? ` ${waited} \uB3D9\uC548` : ""} \uB05D\uB098\uC9C0 \uC54A\uC558\uC2B5\uB2C8\uB2E4.`
    };
  }
  const usual = usualMs !== void 0 && duration(usualMs);
  return {
    en: `${tool.en} hung: it had not returned after ${waited}${usual ? `, and usually takes ${usual}` : ""}.`,
    ko: `${usual ? `\uD3C9\uC18C ${usual} \uAC78\uB9AC\uB358 ` : ""}${tool.ko} \uD638\uCD9C\uC774 ${waited} \uB3D9\uC548 \uB05D\uB098\uC9C0 \uC54A\uACE0 \uBA48\uCDB0 \uC788\uC5C8\uC2B5\uB2C8\uB2E4.`
  };
}
function hangFix(history, { call, waitedMs, isStream, isStuck, isOverdue }) {
  const { trail, gapN } = history;
  const name = nameOf(call.tool);
  if (history.mayHaveEnded(call)) {
    const text2 = {
      en: `lines are gone at n ${gapN}, and the result of ${name} may be among them; see first whether it ended`,
      ko: `${gapN}\uBC88 \uC904\uC5D0\uC11C \uC0AC\uB77C\uC9C4 \uC904\uC5D0 ${name} \uD638\uCD9C\uC758 \uACB0\uACFC\uAC00 \uC788\uC744 \uC218 \uC788\uC73C\uB2C8, \uB05D\uB0AC\uB294\uC9C0\uBD80\uD130 \uD655\uC778\uD558\uC138\uC694`
    };
    return { text: text2, lines: [call.n], basis: "the call with no result, and the gap after it" };
  }
  let advice = {
    en: `${name} had not returned${waitedMs ? ` after ${duration(waitedMs)}` : ""}; give it a timeout, and check what it waits on`,
    ko: `${name} \uD638\uCD9C\uC5D0 \uC81C\uD55C \uC2DC\uAC04\uC744 \uB450\uACE0, \uBB34\uC5C7\uC744 \uAE30\uB2E4\uB9AC\uB294\uC9C0 \uD655\uC778\uD558\uC138\uC694`
  };
  if (trail.ending?.how === "drained") {
    advice = {
      en: `nothing was left that could settle ${name}; find the path that neither resolves nor rejects it`,
      ko: `${name} \uD638\uCD9C\uC5D0\uC11C resolve\uB3C4 reject\uB3C4 \uD558\uC9C0 \uC54A\uB294 \uACBD\uB85C\uB97C \uCC3E\uC544\uBCF4\uC138\uC694`
    };
  } else if (crashedNatively(trail) && !isStuck && !isOverdue) {
    advice = {
      en: `the process crashed during ${name}; look at the native addon that it uses, and at the input of this call`,
      ko: `${name} \uD638\uCD9C \uC911\uC5D0 \uD504\uB85C\uC138\uC2A4\uAC00 \uBE44\uC815\uC0C1 \uC885\uB8CC\uD588\uC2B5\uB2C8\uB2E4. \uC774 \uD638\uCD9C\uC774 \uC4F0\uB294 \uB124\uC774\uD2F0\uBE0C \uC560\uB4DC\uC628\uACFC \uC785\uB825\uAC12\uC744 \uD655\uC778\uD558\uC138\uC694`
    };
  } else if (isStream && waitedMs >= 1e3) {
    advice = {
      en: `abort ${name} and retry it when no chunk comes for a while; a timeout on the request ends at its headers`,
      ko: `\uCCAD\uD06C\uAC00 \uD55C\uB3D9\uC548 \uC624\uC9C0 \uC54A\uC73C\uBA74 ${name} \uD638\uCD9C\uC744 \uC911\uB2E8\uD558\uACE0 \uB2E4\uC2DC \uC2DC\uB3C4\uD558\uC138\uC694. \uC694\uCCAD\uC758 \uC81C\uD55C \uC2DC\uAC04\uC740 \uD5E4\uB354\uAE4C\uC9C0\uB9CC \uC801\uC6A9\uB429\uB2C8\uB2E4`
    };
  } else if (endedBadly(trail) && !(trail.ending?.how === "killed" && trail.ending.signal) && !isStuck && !isOverdue && waitedMs < JUST_STARTED_MS) {
    advice = {
      en: `the process died during ${name}; look for a kill, an out-of-memory end or a power cut`,
      ko: `${name} \uD638\uCD9C \uC911\uC5D0 \uD504\uB85C\uC138\uC2A4\uAC00 \uC8FD\uC5C8\uC2B5\uB2C8\uB2E4. \uAC15\uC81C \uC885\uB8CC, \uBA54\uBAA8\uB9AC \uBD80\uC871, \uC815\uC804\uC774 \uC788\uC5C8\uB294\uC9C0 \uD655\uC778\uD558\uC138\uC694`
    };
  }
  const caution = call.kind === "write" && {
    en: "see whether the write took effect before repeating it",
    ko: "\uB2E4\uC2DC \uC2E4\uD589\uD558\uAE30 \uC804\uC5D0 \uC4F0\uAE30\uAC00 \uC774\uBBF8 \uBC18\uC601\uB418\uC5C8\uB294\uC9C0 \uD655\uC778\uD558\uC138\uC694"
  };
  return { text: joined("; ", advice, caution), lines: [call.n], basis: "the call with no result" };
}

// src/postmortem/findings/idle.ts
function findIdleness({ trail, entries }) {
  const last = entries.at(-1);
  if (stallOf(trail) !== "idle" || !last) return void 0;
  const tool = nameOf(last.tool);
  return {
    rank: "suspect",
    rule: NO_ROOT,
    lines: [],
    what: {
      en: `The bot went silent after ${tool}, for longer than its watchdog allows.`,
      ko: `\uBD07\uC774 ${tool} \uD638\uCD9C \uB4A4\uB85C \uC6CC\uCE58\uB3C5\uC774 \uD5C8\uC6A9\uD558\uB294 \uC2DC\uAC04\uBCF4\uB2E4 \uC624\uB798 \uC544\uBB34\uAC83\uB3C4 \uD558\uC9C0 \uC54A\uC558\uC2B5\uB2C8\uB2E4.`
    },
    fix: {
      text: {
        en: `the bot went silent after ${tool} at n ${last.n}; look for a wait that nothing ends`,
        ko: `${last.n}\uBC88 \uC904\uC758 ${tool} \uD638\uCD9C \uB4A4\uC5D0\uC11C \uB05D\uB098\uC9C0 \uC54A\uB294 \uB300\uAE30\uB97C \uCC3E\uC544\uBCF4\uC138\uC694`
      },
      lines: [last.n],
      basis: "the last line before the silence"
    }
  };
}

// src/postmortem/findings/logged-error.ts
var LOG_TOOL = "log";
function findLoggedError(history) {
  const trouble = troubleIn(history);
  if (!history.trail.imported || trouble?.origin.kind !== "call" || trouble.origin.tool !== LOG_TOOL) return void 0;
  const root = firstSymptom(trouble.origin);
  const { line } = root;
  const finding = troubleFinding(trouble);
  const note = line.note && line.error && !line.error.includes(line.note) ? ` ${quote(line.note)}` : "";
  const [count, frame, { recovered }] = [finding.repeats + 1, topFrame(line.stack), trouble.latest];
  const look = {
    en: `look at the error at n ${line.n}${note}${detailsOf(line)}${frame ? `, thrown at ${frame}` : ""}`,
    ko: `${line.n}\uBC88 \uC904\uC758 \uC624\uB958${note}${detailsOf(line)}${frame ? `, \uBC1C\uC0DD \uC704\uCE58 ${frame}` : ""}\uBD80\uD130 \uD655\uC778\uD558\uC138\uC694`
  };
  return {
    ...finding,
    caller: void 0,
    next: void 0,
    steps: symptomSteps(symptomsAfter(line.n, trouble), root),
    what: {
      en: `The bot logged the error${note}${detailsOf(line)}${count > 1 ? ` ${timesOf(count)}` : ""}, and ${recovered ? "then went on as usual" : "the log shows no recovery"}.`,
      ko: `\uBD07\uC774 \uC624\uB958${note}${detailsOf(line)}\uB97C ${count}\uBC88 \uB85C\uADF8\uC5D0 \uB0A8\uACBC${recovered ? "\uC9C0\uB9CC \uADF8 \uB4A4 \uD3C9\uC18C\uB300\uB85C \uB3D9\uC791\uD588\uC2B5\uB2C8\uB2E4" : "\uACE0, \uBCF5\uAD6C\uB41C \uD754\uC801\uC740 \uC5C6\uC2B5\uB2C8\uB2E4"}.`
    },
    fix: { text: adviceFor(line) ?? look, lines: [line.n], basis: "the logged error" },
    recovery: finding.recovery && { ...finding.recovery, text: { en: "the error passed", ko: "\uC624\uB958\uB294 \uC9C0\uB098\uAC14\uC2B5\uB2C8\uB2E4" } }
  };
}
function adviceFor(line) {
  const waitMs = faultOfLine(line) === "quota" ? null : line.retry_after_ms;
  if (waitMs) {
    return {
      en: `wait retry_after_ms (${waitMs}) before retrying`,
      ko: `${duration(waitMs)} \uB3D9\uC548 \uAE30\uB2E4\uB9B0 \uB4A4 \uB2E4\uC2DC \uC2DC\uB3C4\uD558\uC138\uC694`
    };
  }
  const advice = adviceOn(line);
  return advice && { en: fill2(advice.en, "that operation"), ko: fill2(advice.ko, "\uD574\uB2F9 \uC791\uC5C5") };
}

// src/postmortem/findings/nothing.ts
function findNothing(history) {
  const { entries, trail } = history;
  const calm = { rank: "none", rule: NO_ROOT, lines: [], ok: true };
  if (entries.length === 0 && !endedWell(trail)) {
    const text2 = {
      en: "nothing was recorded; check that the bot records its calls in this folder",
      ko: "\uBD07\uC774 \uC774 \uD3F4\uB354\uC5D0 \uD638\uCD9C\uC744 \uAE30\uB85D\uD558\uB294\uC9C0 \uD655\uC778\uD558\uC138\uC694"
    };
    const fix = { text: text2, lines: [], basis: "there is nothing to go on, so it says where to look" };
    return { ...calm, ok: null, fix, what: { en: "Nothing was recorded.", ko: "\uAE30\uB85D\uB41C \uAC83\uC774 \uC5C6\uC2B5\uB2C8\uB2E4." } };
  }
  if (trail.runFacts?.state === "open" && wasAskedToStop(trail)) {
    const run = nameOf(trail.run);
    return {
      ...calm,
      what: { en: `Run ${run} was interrupted by the stop.`, ko: `${run} \uC2E4\uD589\uC774 \uC815\uC9C0 \uC694\uCCAD\uC73C\uB85C \uC911\uB2E8\uB418\uC5C8\uC2B5\uB2C8\uB2E4.` }
    };
  }
  const long = awaited(history).find(
    ({ call, waitedMs, usualMs }) => usualMs === void 0 && waitedMs >= JUST_STARTED_MS && !history.workAfter(call.n)
  );
  if (long && trail.writer === "live") {
    const [tool2, waited] = [toolInRun(long.call), duration(long.waitedMs)];
    const what2 = {
      en: `No call has failed. ${tool2.en} has been running for ${waited}, and the trail cannot tell whether that is too long.`,
      ko: `\uC2E4\uD328\uD55C \uD638\uCD9C\uC740 \uC5C6\uC2B5\uB2C8\uB2E4. ${tool2.ko} \uD638\uCD9C\uC774 ${waited}\uC9F8 \uC2E4\uD589 \uC911\uC774\uBA70, \uB108\uBB34 \uAE34 \uAC83\uC778\uC9C0\uB294 \uAE30\uB85D\uB9CC\uC73C\uB85C \uC54C \uC218 \uC5C6\uC2B5\uB2C8\uB2E4.`
    };
    return { ...calm, ok: null, what: what2, ended: null };
  }
  const passed = openCallsIn(history).find(({ call, isWaiting }) => !isWaiting && history.workAfter(call.n) > 0);
  const tool = passed && (passed.isAbandoned || passed.usualMs === void 0 || endedWell(trail)) && toolInRun(passed.call);
  const what = tool ? {
    en: `Nothing went wrong, though a call of ${tool.en} has not returned.`,
    ko: `${tool.ko} \uD638\uCD9C \uD558\uB098\uAC00 \uB05D\uB098\uC9C0 \uC54A\uC558\uC9C0\uB9CC, \uBB38\uC81C\uB294 \uC5C6\uC5C8\uC2B5\uB2C8\uB2E4.`
  } : { en: "Nothing went wrong.", ko: "\uC544\uBB34 \uBB38\uC81C\uB3C4 \uC5C6\uC5C8\uC2B5\uB2C8\uB2E4." };
  return { ...calm, what };
}

// src/postmortem/findings/out-of-memory.ts
function findOutOfMemory(history) {
  const { ending, vitals = [] } = history.trail;
  if (ending?.how !== "out-of-memory") return void 0;
  const root = processRoot(history, "OUT_OF_MEMORY");
  const last = vitals.at(-1);
  const isContainer = !!last?.residentLimitBytes && last.residentBytes / last.residentLimitBytes > last.heapBytes / last.heapLimitBytes;
  const growth = growthOf(vitals, isContainer);
  const limit = isContainer ? { en: "the container's memory limit", ko: "\uCEE8\uD14C\uC774\uB108\uC758 \uBA54\uBAA8\uB9AC \uD55C\uB3C4" } : { en: "--max-old-space-size", ko: "--max-old-space-size" };
  return {
    rank: "fatal",
    root,
    rule: `the process ${ending.likely ? "died with its memory nearly full" : "ran out of memory"}, after this line`,
    lines: root.n > 0 ? [root.n] : [],
    steps: [step("out of memory", [], VITAL, Infinity)],
    what: {
      en: `The process ${ending.likely ? "most likely " : ""}ran out of memory and died${growth ? `: ${growth.en}` : ""}.`,
      ko: `\uD504\uB85C\uC138\uC2A4\uAC00 \uBA54\uBAA8\uB9AC \uBD80\uC871\uC73C\uB85C ${ending.likely ? "\uC8FD\uC740 \uAC83\uC73C\uB85C \uBCF4\uC785\uB2C8\uB2E4" : "\uC8FD\uC5C8\uC2B5\uB2C8\uB2E4"}${growth ? `: ${growth.ko}` : ""}.`
    },
    ended: null,
    fix: {
      text: {
        en: `find what the bot keeps in memory, as with --heapsnapshot-near-heap-limit=1; if it needs it all, raise ${limit.en}`,
        ko: `--heapsnapshot-near-heap-limit=1 \uB4F1\uC73C\uB85C \uBD07\uC774 \uBA54\uBAA8\uB9AC\uC5D0 \uC313\uC544 \uB450\uB294 \uAC83\uC744 \uCC3E\uC73C\uC138\uC694. \uBAA8\uB450 \uD544\uC694\uD558\uB2E4\uBA74 ${limit.ko} \uAC12\uC744 \uB192\uC774\uC138\uC694`
      },
      lines: [],
      basis: "how the process ended"
    }
  };
}
function growthOf(vitals, isContainer) {
  const [first, last] = [vitals[0], vitals.at(-1)];
  if (!first || !last) return void 0;
  const megabytes = (bytes) => Math.round(bytes / 2 ** 20);
  const [from, to] = [first, last].map((sample) => megabytes(isContainer ? sample.residentBytes : sample.heapBytes));
  const limit = megabytes(isContainer ? last.residentLimitBytes : last.heapLimitBytes);
  if (!(to > 1.5 * from)) return void 0;
  const time = duration(elapsedMs(first.at, last.at) ?? 0);
  return {
    en: `its ${isContainer ? "memory" : "heap"} grew from ${from} MB to ${to} MB in ${time}, with a limit of ${limit} MB`,
    ko: `${isContainer ? "\uBA54\uBAA8\uB9AC\uAC00" : "\uD799\uC774"} ${time} \uB3D9\uC548 ${from} MB\uC5D0\uC11C ${to} MB\uB85C \uB298\uC5C8\uC2B5\uB2C8\uB2E4 (\uD55C\uB3C4 ${limit} MB)`
  };
}

// src/postmortem/findings/silence.ts
function findSilence(history) {
  const { trail } = history;
  const silence = trail.silences?.toSorted((a, b) => a.n - b.n)[0];
  if (!silence) return void 0;
  const { tool, n, at, expectedMs } = silence;
  const [name, expected, silent] = [
    nameOf(tool),
    duration(expectedMs),
    duration(Math.max(expectedMs, ageMs(trail, at)))
  ];
  const trouble = troubleIn(history);
  const unrecovered = trouble?.latest.recovered === false ? trouble : void 0;
  const isExplained2 = unrecovered && isPersistent(unrecovered) && (elapsedMs(at, firstSymptom(unrecovered.origin).line.at) ?? 0) <= expectedMs;
  return {
    rank: isExplained2 ? "lingering" : "stuck",
    root: { n, tool, code: "SILENT", recovered: false },
    rule: "the last line of a tool that the watchdog expected to hear from",
    lines: n > 0 ? [n] : [],
    steps: [
      ...stallOf(trail) ? [] : [step(`silent for ${silent}`, [], VITAL, n)],
      ...symptomSteps(symptomsAfter(n, unrecovered))
    ],
    what: {
      en: `${name} ${n > 0 ? "fell silent" : "never began"}: it is expected every ${expected}, and nothing came for ${silent}.`,
      ko: `${expected}\uB9C8\uB2E4 \uC640\uC57C \uD558\uB294 ${name} \uAE30\uB85D\uC774 ${silent} \uB3D9\uC548 ${n > 0 ? "\uB04A\uACBC\uC2B5\uB2C8\uB2E4" : "\uD55C \uBC88\uB3C4 \uC624\uC9C0 \uC54A\uC558\uC2B5\uB2C8\uB2E4"}.`
    },
    fix: {
      text: {
        en: `reconnect or restart what feeds ${name} when it is silent for ${expected}; a connection can die without an error`,
        ko: `${name} \uAE30\uB85D\uC774 ${expected} \uB3D9\uC548 \uC5C6\uC73C\uBA74 \uADF8 \uC5F0\uACB0\uC744 \uB2E4\uC2DC \uB9FA\uAC70\uB098 \uC7AC\uC2DC\uC791\uD558\uC138\uC694. \uC5F0\uACB0\uC740 \uC624\uB958 \uC5C6\uC774\uB3C4 \uB04A\uAE38 \uC218 \uC788\uC2B5\uB2C8\uB2E4`
      },
      lines: n > 0 ? [n] : [],
      basis: "the limit in watchdog.expect"
    }
  };
}

// src/postmortem/findings/slow-call.ts
function findSlowCall(history) {
  const trouble = troubleIn(history);
  if (!trouble) return void 0;
  const { line, spike } = firstSymptom(trouble.origin);
  if (!spike) return void 0;
  const [tool, name, ms, usualMs] = [
    toolInRun(line),
    nameOf(line.tool),
    Math.round(line.ms),
    Math.round(spike.usualMs)
  ];
  const failed = trouble.episodes.some(({ symptoms }) => symptoms.some((symptom) => !symptom.spike));
  const sequel = trouble.latest.recovered ? { en: ", and the bot went on", ko: "\uC9C0\uB9CC \uBD07\uC740 \uACC4\uC18D \uB3D9\uC791\uD588\uC2B5\uB2C8\uB2E4" } : failed ? { en: ", and then calls began to fail", ko: "\uACE0, \uC774\uC5B4\uC11C \uD638\uCD9C\uC774 \uC2E4\uD328\uD558\uAE30 \uC2DC\uC791\uD588\uC2B5\uB2C8\uB2E4" } : { en: ", and has not been fast since", ko: "\uACE0, \uADF8 \uB4A4\uB85C \uC18D\uB3C4\uAC00 \uB3CC\uC544\uC624\uC9C0 \uC54A\uC558\uC2B5\uB2C8\uB2E4" };
  return {
    ...troubleFinding(trouble),
    what: {
      en: `${tool.en} took ${duration(ms)} where it usually takes ${duration(usualMs)}${sequel.en}.`,
      ko: `\uD3C9\uC18C ${duration(usualMs)} \uAC78\uB9AC\uB358 ${tool.ko} \uD638\uCD9C\uC774 ${duration(ms)} \uAC78\uB838${sequel.ko}.`
    },
    fix: {
      text: {
        en: `${name} took ${ms} ms against its usual ${usualMs} ms; check what it waits on, and give it a timeout`,
        ko: `${name} \uD638\uCD9C\uC774 \uBB34\uC5C7\uC744 \uAE30\uB2E4\uB9AC\uB294\uC9C0 \uD655\uC778\uD558\uACE0 \uC81C\uD55C \uC2DC\uAC04\uC744 \uB450\uC138\uC694 (\uD3C9\uC18C ${usualMs} ms, \uC774\uBC88 ${ms} ms)`
      },
      lines: [line.n],
      basis: "the call's latency against the earlier ones"
    }
  };
}

// src/postmortem/findings/tokens.ts
function findTokenOverrun({ trail, entries }) {
  if (trail.guard !== "watchdog" || trail.reason !== "tokens") return void 0;
  const uses = entries.filter(({ model }) => model);
  const tokens = uses.reduce(
    (sum, { model }) => sum + (Number(model.inputTokens) || 0) + (Number(model.outputTokens) || 0),
    0
  );
  const who = trail.run === void 0 ? { en: "The bot", ko: "\uBD07\uC774" } : { en: `Run ${nameOf(trail.run)}`, ko: `${nameOf(trail.run)} \uC2E4\uD589\uC774` };
  return {
    rank: "suspect",
    rule: NO_ROOT,
    lines: [],
    what: {
      en: `${who.en} used more tokens than its watchdog allows: ${tokens} in the ${uses.length} model calls of this trail.`,
      ko: `${who.ko} \uC6CC\uCE58\uB3C5\uC774 \uD5C8\uC6A9\uD558\uB294 \uAC83\uBCF4\uB2E4 \uB9CE\uC740 \uD1A0\uD070\uC744 \uC37C\uC2B5\uB2C8\uB2E4. \uC774 \uAE30\uB85D\uC758 \uBAA8\uB378 \uD638\uCD9C ${uses.length}\uBC88\uC5D0\uC11C ${tokens}\uAC1C\uC785\uB2C8\uB2E4.`
    },
    fix: {
      text: {
        en: "limit the steps of the model, and shorten what is sent to it again at each step",
        ko: "\uBAA8\uB378\uC758 \uB2E8\uACC4 \uC218\uB97C \uC81C\uD55C\uD558\uACE0, \uB2E8\uACC4\uB9C8\uB2E4 \uB2E4\uC2DC \uBCF4\uB0B4\uB294 \uB0B4\uC6A9\uC744 \uC904\uC774\uC138\uC694"
      },
      lines: uses.map(({ n }) => n),
      basis: "the limit in watchdog.maxTokens"
    }
  };
}

// src/postmortem/findings/uncaught-error.ts
function findUncaughtError(history) {
  const trouble = troubleIn(history);
  if (trouble?.origin.kind !== "crash") return void 0;
  const { line } = firstSymptom(trouble.origin);
  const frame = topFrame(line.stack);
  const [at, atKo] = frame ? [` at ${frame}`, `${frame}\uC5D0\uC11C `] : ["", ""];
  const message = line.error ? ` ${quote(line.error)}` : "";
  const error = line.tool === "unhandledRejection" ? { en: "A promise was rejected and nothing handled it", ko: "\uCC98\uB9AC\uB418\uC9C0 \uC54A\uC740 \uD504\uB85C\uBBF8\uC2A4 \uAC70\uBD80\uAC00" } : { en: "An error was thrown and nothing caught it", ko: "\uC7A1\uD788\uC9C0 \uC54A\uC740 \uC608\uC678\uAC00" };
  const { recovered } = trouble.latest;
  return {
    ...troubleFinding(trouble),
    what: {
      en: `${error.en}${detailsOf(line)}${at}${recovered ? ", but the bot went on" : ""}.`,
      ko: `${atKo}${error.ko} \uBC1C\uC0DD\uD588${recovered ? "\uC9C0\uB9CC \uBD07\uC740 \uACC4\uC18D \uB3D9\uC791\uD588" : ""}\uC2B5\uB2C8\uB2E4${detailsOf(line)}.`
    },
    fix: {
      text: {
        en: `handle the ${line.tool}${message}${at}`,
        ko: `${atKo}\uBC1C\uC0DD\uD55C ${line.tool}${message} \uC624\uB958\uB97C \uCC98\uB9AC\uD558\uC138\uC694`
      },
      lines: [line.n],
      basis: "the error and its stack"
    }
  };
}

// src/postmortem/findings/index.ts
var DETECTORS = [
  findOutOfMemory,
  findBlock,
  findFlapping,
  findLoop2,
  findUncaughtError,
  findLoggedError,
  findFailedCall,
  findFailedDigest,
  findFailedRun,
  findSlowCall,
  findFailingInput,
  findExit,
  findHang,
  findSilence,
  findGivenUp,
  findFrequentFailures,
  findTokenOverrun,
  findIdleness,
  findFreeze,
  findDeath,
  findGap,
  findNothing
];

// src/postmortem/diagnose.ts
function ranked(history) {
  const findings = DETECTORS.flatMap((detect) => detect(history) ?? []);
  return findings.sort((a, b) => RANKS.indexOf(a.rank) - RANKS.indexOf(b.rank));
}
function failedAtStart({ ending, entries, sinceN = 0 }) {
  return !!ending && isBadEnding(ending) && ending.how !== "killed" && (entries.at(-1)?.n ?? 0) < sinceN;
}
function diagnose(trail) {
  const history = new History(failedAtStart(trail) ? { ...trail, entries: [], openCalls: [] } : trail);
  const findings = ranked(history);
  const best = findings[0];
  const rooted = findings.find(({ root, run }) => root && (best.run === void 0 || run === best.run)) ?? best;
  const freeze = standingFreeze(history, rooted.recovery?.lines[0] ?? rooted.root?.n ?? 0, rooted.run);
  const ok = freeze ? false : best.ok === void 0 ? best.rank === "over" : best.ok;
  const isCutOff = lacksEnd(trail) && best.root?.tool !== PROCESS_TOOL;
  return { history, best, rooted, freeze, isCutOff, ok: isCutOff ? null : ok };
}
function lacksEnd({ chain, entries }) {
  const lastN = entries.at(-1)?.n ?? 0;
  return chain.breaks.some(({ n, cause }) => n > lastN && cause !== "torn");
}

// src/postmortem/narrate.ts
var CUT_OFF = {
  en: "The end of the trail is missing, so it cannot tell how this ended.",
  ko: "\uAE30\uB85D\uC758 \uB05D\uBD80\uBD84\uC774 \uC5C6\uC5B4, \uC5B4\uB5BB\uAC8C \uB05D\uB0AC\uB294\uC9C0\uB294 \uC54C \uC218 \uC5C6\uC2B5\uB2C8\uB2E4."
};
function narrate(trail, lang, options = {}) {
  const diagnosis = diagnose(trail);
  const { best } = diagnosis;
  const parts = { failed: { text: best.what, lines: best.lines }, next: best.next, ended: endOf2(diagnosis) };
  const story = Object.entries(best.rank === "none" ? {} : parts).flatMap(
    ([part, cited]) => cited ? [{ part, text: cited.text[lang], lines: cited.lines }] : []
  );
  const fix = fixOf(diagnosis, checkedFixes(options.fixes));
  return { verdict: verdictOf(diagnosis, lang), story, fix: fix ? asSentence(fix.text[lang]) : null };
}
function asSentence(fix) {
  const plain = fix.replace(/\b(at|after) n (\d+)/g, "$1 line $2").replace(/\bretry_after_ms \((\d+)\)/g, (_, ms) => duration(Number(ms)));
  return /[.!?]$/.test(plain) ? plain : `${plain}.`;
}
function verdictOf(diagnosis, lang) {
  const { best, ok } = diagnosis;
  return { ok, text: joined(" ", best.what, endOf2(diagnosis)?.text)[lang] };
}
function endOf2({ best, freeze, history, isCutOff }) {
  if (best.ended === null) return void 0;
  if (isCutOff) return { text: CUT_OFF, lines: [] };
  if (best.ended) return best.ended;
  if (freeze) return frozenBy(freeze);
  const text2 = endingWords(history.trail);
  return text2 && { text: text2, lines: [] };
}
function frozenBy({ tool, note, n }) {
  const decision = note ? ` (${nameOf(note)})` : "";
  const text2 = {
    en: `The guard ${nameOf(tool)} then froze the bot${decision}.`,
    ko: `\uADF8 \uB4A4 ${nameOf(tool)} \uAC00\uB4DC\uAC00 \uBD07\uC744 \uB3D9\uACB0\uD588\uC2B5\uB2C8\uB2E4${decision}.`
  };
  return { text: text2, lines: [n] };
}

// src/postmortem/then.ts
function stepsAfter({ history: whole, rooted, freeze }) {
  const history = rooted.scope ?? whole;
  const lines = linesInView(history, rooted);
  const stall = stallOf(history.trail);
  const steps = [
    ...rooted.steps ?? [],
    ...repetitionSteps(history, rooted, freeze),
    ...duplicateSteps(history, rooted, lines),
    ...decisionSteps(lines, freeze),
    ...lossSteps(lines),
    ...openCallSteps(history, rooted),
    ...stall ? [step(`watchdog ${nameOf(stall)}`, [], VITAL, Infinity)] : []
  ];
  return steps.sort((a, b) => a.n - b.n);
}
function linesInView({ entries, calls, sessionN }, { root, recovery }) {
  const recentN = Math.max(calls.at(-FAR_CALLS)?.n ?? 0, sessionN);
  if (!root) return entries.filter(({ n }) => n >= recentN);
  return entries.filter(({ n }) => n >= root.n && (n <= (recovery?.n ?? Infinity) || n >= recentN));
}
function repetitionSteps(history, { root, caller }, freeze) {
  if (!caller && !freeze) return [];
  const isReaction = (call) => call.agent === caller.agent && (call.result ?? call).n >= root.n && !isHeartbeat(call);
  const loop = findLoop(history, caller ? history.calls.filter(isReaction) : history.calls);
  if (!loop || loop.tools.length === 1 && loop.calls.some(({ state }) => state === "failed")) return [];
  const lines = loop.calls.map(({ n }) => n);
  return [step(`loop ${loop.tools.map(nameOf).join("/")} x${loop.rounds}`, lines, VITAL)];
}
function duplicateSteps(history, { caller }, lines) {
  const isCallers = (line) => !caller || (history.callEndedBy(line) ?? line).agent === caller.agent;
  const items = lines.filter((line) => line.duplicate === true && isCallers(line)).map(({ n }) => ["duplicate", n]);
  return counted2(items, NOTABLE);
}
function decisionSteps(lines, freeze) {
  const items = lines.filter(isDecision).map(({ tool, note, n }) => [note ? `${nameOf(tool)} ${nameOf(note)}` : nameOf(tool), n]);
  return counted2(items, MINOR).map((decision) => {
    const n = decision.lines.at(-1);
    return { ...decision, n, importance: n === freeze?.n ? VITAL : MINOR };
  });
}
function lossSteps(lines) {
  const losses = lines.filter((line) => lostLines(line) > 0);
  const lost = losses.reduce((sum, line) => sum + lostLines(line), 0);
  const numbers = losses.map(({ n }) => n);
  return lost > 0 ? [step(`recorder lost ${lost} ${lost === 1 ? "line" : "lines"}`, numbers, NOTABLE)] : [];
}
function bystanderIn(history) {
  const open = new Set(history.open);
  return openCallsIn(history.whole).find(({ call }) => open.has(call))?.call;
}
function openCallSteps(history, { root, hungCall }) {
  const call = hungCall ?? bystanderIn(history);
  if (!call) return [];
  const state = hungCall ? "IN_FLIGHT" : "open";
  const what = hungCall && root?.n === call.n ? "no result" : `${nameOf(call.tool)} ${state} at n ${call.n}`;
  const others = history.open.length > 1 ? ` (${history.open.length - 1} more open)` : "";
  return [step(what + others, [call.n], VITAL)];
}

// src/postmortem/analyze.ts
var MAX_EVIDENCE_LINES = 40;
function analyze(trail, options = {}) {
  if (!Array.isArray(trail?.entries)) throw badOption("trail", "what load() resolves to or trail() returns", trail);
  const fixes = checkedFixes(options?.fixes);
  const diagnosis = diagnose(trail);
  const { history, rooted, freeze } = diagnosis;
  const steps = stepsAfter(diagnosis);
  const fix = fixOf(diagnosis, fixes);
  const run = trail.run ?? rooted.run;
  return {
    session: trail.session,
    reason: trail.reason,
    at: trail.at,
    lines: trail.entries.length,
    chain: trail.chain,
    verdict: verdictOf(diagnosis, "en"),
    ...trail.ending && { ending: trail.ending },
    ...run !== void 0 && { run },
    root: rooted.root ?? null,
    then: thenLine(steps),
    repeats: rooted.repeats ?? 0,
    inFlight: history.open.map(openCallOf),
    caughtBy: trail.guard ?? freeze?.tool ?? null,
    fix: fix?.text.en ?? "nothing to fix",
    evidence: {
      root: evidence(rooted.lines),
      then: evidence(keptSteps(steps).flatMap(({ lines }) => lines)),
      caughtBy: freeze ? [freeze.n] : [],
      fix: evidence(fix?.lines ?? [])
    },
    ...trail.imported && { imported: trail.imported }
  };
}
function openCallOf({ n, at, tool, kind, args, id, agent }) {
  return { n, at, tool, kind, args, ...id !== void 0 && { id }, ...agent !== void 0 && { agent } };
}
function evidence(lines) {
  const sorted = [...new Set(lines)].sort((a, b) => a - b);
  const half = MAX_EVIDENCE_LINES / 2;
  return sorted.length > MAX_EVIDENCE_LINES ? [...sorted.slice(0, half), ...sorted.slice(-half)] : sorted;
}

// src/replay/source.ts
function viewSource(trail, { lang = "en", fixes } = {}) {
  const [analysis, narration] = [analyze(trail, { fixes }), narrate(trail, lang, { fixes })];
  const faults = {};
  for (const line of trail.entries) {
    const fault = line.ok === false && line.kind !== "guard" && faultOfLine(line);
    if (fault) faults[line.n] = fault;
  }
  return { trail: { ...trail, at: incidentTimeOf(trail) }, lang, analysis, narration, faults };
}

// src/replay/badge.ts
var MAX_BADGE_CHARS = 40;
var TONES_BY_NAME = [
  [/^mcp[_:./]/i, "purple"],
  [/^(bash|sh|zsh|shell|powershell|exec|terminal|run_?(shell_?)?command)$/i, "orange"],
  [/^(web|browser|https?|fetch)([^a-z]|$)|^Web[A-Z]|^(GET|HEAD|POST|PUT|PATCH|DELETE) /, "teal"],
  [/^(Edit|MultiEdit|NotebookEdit|Write)$/, "blue"],
  [/^(Read|NotebookRead|Grep|Glob|LS)$/, "grey"],
  // An agent's tools for running itself neither read nor write the user's things, whatever their `kind`.
  [/^(Agent|Task\w*|Todo\w+|Skill|SlashCommand|AskUserQuestion|SendMessage|(Enter|Exit)[A-Z]\w+|Cron\w+)$/, "purple"]
];
function toolName(tool) {
  return tool.replace(/^mcp__(.+?)__/, "$1:");
}
function badgeOf({ tool, kind }) {
  const byKind = kind === "write" ? "blue" : kind === "read" ? "grey" : "purple";
  const byName = kind === "guard" ? void 0 : TONES_BY_NAME.find(([name]) => name.test(tool))?.[1];
  return { text: shorten(printable(toolName(tool)), MAX_BADGE_CHARS), tone: byName ?? byKind };
}

// src/replay/describe.ts
var MAX_DESCRIPTION_CHARS = 90;
var MAX_CODE_CHARS = 40;
var PATH_KEYS = ["filepath", "notebookpath", "path", "filename", "file", "paths", "directory", "dir"];
var IDENTIFYING_KEYS = [
  ...["command", "cmd", "url", "uri", "href", "endpoint"],
  ...["pattern", "query", "q", "search", "searchtext", "searchterm", "regex", "sql"],
  ...PATH_KEYS,
  ...["description", "subject", "title", "skill", "prompt", "script"]
];
function textOf(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}
function wordsOf(value) {
  const words2 = [value].flat();
  return words2.every((word) => typeof word === "string") ? words2.join(" ").trim() : "";
}
function identify(args) {
  if (args === null || args === void 0) return { text: "", keep: "start" };
  if (Array.isArray(args)) {
    return args.length === 1 ? identify(args[0]) : { text: args.map(textOf).join(", "), keep: "start" };
  }
  if (typeof args !== "object") return { text: String(args), keep: "start" };
  const pairs = Object.entries(args);
  const values = new Map(pairs.map(([key2, value]) => [key2.toLowerCase().replace(/[_-]/g, ""), value]));
  const key = IDENTIFYING_KEYS.find((name) => wordsOf(values.get(name)) !== "");
  if (key === void 0) {
    const texts = pairs.map(([name, value]) => `${name}=${textOf(value)}`);
    const isLong = (text2) => Number(text2.length > MAX_DESCRIPTION_CHARS / 3);
    return { text: texts.sort((a, b) => isLong(a) - isLong(b)).join(" "), keep: "start" };
  }
  const method = key === "url" ? wordsOf(values.get("method")) : "";
  return { text: `${method} ${wordsOf(values.get(key))}`.trim(), keep: PATH_KEYS.includes(key) ? "end" : "start" };
}
function describe({ kind, args, note }) {
  const { text: text2, keep } = identify(args);
  if (note && (kind === "guard" || text2 === "")) {
    return { text: shorten(printable(`${note} ${text2}`.trim()), MAX_DESCRIPTION_CHARS), keep: "start" };
  }
  const shown = printable(text2);
  if (keep === "start") return { text: shorten(shown, MAX_DESCRIPTION_CHARS), keep };
  const chars = Array.from(shown);
  return {
    text: chars.length > MAX_DESCRIPTION_CHARS ? `\u2026${chars.slice(1 - MAX_DESCRIPTION_CHARS).join("")}` : shown,
    keep
  };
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
function zoneOf(at) {
  const minutes = -new Date(at).getTimezoneOffset();
  if (!minutes) return "UTC";
  return `UTC${minutes < 0 ? "-" : "+"}${two(Math.floor(Math.abs(minutes) / 60))}:${two(Math.abs(minutes) % 60)}`;
}
function latencyOf(ms) {
  if (ms === null) return "";
  if (ms > 0 && ms < 1) return "<1 ms";
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59950) return `${(ms / 1e3).toFixed(1)} s`;
  if (ms < 599700) return `${(ms / 6e4).toFixed(1)} min`;
  return ms < 357e4 ? `${Math.round(ms / 6e4)} min` : `${(ms / 36e5).toFixed(1)} h`;
}

// src/replay/tokens.ts
function tokensOf(line) {
  if (!line?.model) return null;
  const [input, output] = [line.model.inputTokens, line.model.outputTokens].map(
    (count) => Number.isFinite(count) ? count : void 0
  );
  return input === void 0 && output === void 0 ? null : { input: input ?? 0, output: output ?? 0 };
}
function sumTokens(all) {
  return all.reduce(
    (sum, each) => sum && each ? { input: sum.input + each.input, output: sum.output + each.output } : sum ?? each ?? null,
    null
  );
}

// src/replay/whole-line.ts
function keptLines({ entries, openCalls = [] }) {
  return [...openCalls.filter(({ n }) => n < (entries[0]?.n ?? Infinity)), ...entries];
}

// src/replay/verdict.ts
function placeOf({ n, lines, inResults }, { runFacts }, labels) {
  if (inResults) return labels.keptResults;
  if (n === 0) return labels.header;
  const several = runFacts ? labels.linesFrom : labels.lineRange;
  return fill(lines > 1 ? several : labels.line, { n, count: lines, last: n + lines - 1 });
}
function lookOf({ narration, analysis, trail }, labels) {
  const { ok } = narration.verdict;
  if (ok === false) return { mark: "\u2715", tone: "red", status: labels.verdictBad };
  if (ok === null) return { mark: "?", tone: "yellow", status: labels.verdictUnknown };
  if (!trail.chain.ok) return { mark: "?", tone: "yellow", status: labels.verdictDamaged };
  return { mark: "\u2713", tone: "green", status: analysis.root ? labels.verdictRecovered : "" };
}
function callText(line) {
  const code = line.ok === false && (line.code ?? null) !== null ? `\u2192 ${shorten(printable(String(line.code)), MAX_CODE_CHARS)}` : "";
  return [badgeOf(line).text, describe(line).text, code].filter(Boolean).join(" ");
}
function storyOf({ narration, analysis: { root }, trail }, labels) {
  const held = new Map(keptLines(trail).map((line) => [line.n, line]));
  const rootLine = root && narration.verdict.ok !== null && held.get(root.n);
  return narration.story.map(({ part, text: text2, lines }) => ({
    title: labels[`story-${part}`],
    text: printable(text2),
    n: lines.find((n) => held.has(n)) ?? null,
    ...part === "failed" && rootLine && rootLine.tool === root.tool && { n: root.n, call: callText(rootLine) }
  }));
}
function breakSentences(trail, labels) {
  return trail.chain.breaks.map((gap) => {
    const sentence = fill(labels[`break-${gap.cause}`], { place: placeOf(gap, trail, labels) });
    return sentence[0].toUpperCase() + sentence.slice(1);
  });
}
function runLossSentences({ runFacts }, labels) {
  const { dropped, incomplete } = runFacts ?? {};
  return [
    ...dropped ? [printable(fill(labels.runDropped, { ...dropped, lines: counted(labels, "lines", dropped.lines) }))] : [],
    ...incomplete ? [labels.runIncomplete] : []
  ];
}
function stacksOf({ trail }, labels) {
  const stacks = [
    [labels.blockedAt, trail.stack ?? (trail.block?.ended ? void 0 : trail.block?.stack)],
    [labels.exitedAt, trail.ending?.code ? trail.ending.stack : void 0]
  ];
  return stacks.flatMap(
    ([title, stack]) => typeof stack === "string" && stack.trim() ? [
      {
        title,
        lines: stack.trim().split(/\s*\n\s*/).map(printable)
      }
    ] : []
  );
}
function verdictOf2(source, labels) {
  const { verdict, fix } = source.narration;
  return {
    ...lookOf(source, labels),
    ok: verdict.ok,
    text: printable(verdict.text),
    story: storyOf(source, labels),
    fix: fix ? printable(fix) : null,
    gaps: [...breakSentences(source.trail, labels), ...runLossSentences(source.trail, labels)],
    stacks: stacksOf(source, labels)
  };
}

// src/replay/rows.ts
var LOOKS = {
  ok: { mark: "\u2713", tone: "green" },
  error: { mark: "\u2715", tone: "red" },
  denial: { mark: "\u2298", tone: "red" },
  digest: { mark: "\u2260", tone: "red" },
  freeze: { mark: "\u25A0", tone: "red" },
  inFlight: { mark: "\u25CC", tone: "red" },
  running: { mark: "\u203A", tone: "yellow" },
  unfinished: { mark: "\u25CC", tone: "dim" },
  unknown: { mark: "?", tone: "dim" },
  guard: { mark: "\u25C7", tone: "yellow" },
  break: { mark: "!", tone: "yellow" }
};
function stateOf(line) {
  if (line.ok !== false) return line.kind === "guard" ? "guard" : line.ok ? "ok" : "unknown";
  if (isFreeze(line)) return "freeze";
  return line.code === "DENIED" ? "denial" : line.code === "DIGEST_MISMATCH" ? "digest" : "error";
}
function textOrNull(value) {
  return value === void 0 || value === null ? null : printable(String(value));
}
function rowOf(first, result, state, labels) {
  const code = state === "error" || state === "ok" ? printable(String(result?.code ?? "")) : "";
  const ms = typeof result?.ms === "number" ? result.ms : null;
  const lastN = result?.n ?? first.n;
  const isRunEnd = first.kind === "guard" && first.tool === RUN_TOOL && result?.ok === false;
  return {
    type: first.kind === "guard" ? "guard" : "call",
    n: first.n,
    lastN,
    shownN: lastN,
    at: printable(first.at),
    date: "",
    time: clockOf(first.at),
    tool: printable(first.tool),
    badge: badgeOf(first),
    agent: textOrNull(first.agent),
    run: textOrNull(first.run),
    parent: typeof first.parent === "number" && first.parent < first.n ? first.parent : null,
    description: describe({ ...first, note: result?.note, ...isRunEnd && { args: null, note: labels.runFailed } }),
    ms,
    latency: latencyOf(ms),
    model: textOrNull(result?.model?.name),
    tokens: tokensOf(result),
    state,
    outcome: { ...LOOKS[state], text: shorten(code, MAX_CODE_CHARS) || labels[state] },
    fault: "",
    incident: LOOKS[state].tone === "red",
    root: false
  };
}
function breakRow(gap, trail, labels) {
  const args = `${placeOf(gap, trail, labels)} ${labels[gap.cause]}`;
  return {
    ...rowOf({ n: gap.n, at: "", tool: "", kind: "read", args }, void 0, "break", labels),
    type: "break",
    lastN: trail.runFacts ? gap.n : gap.n + gap.lines - 1,
    time: ""
  };
}
function callRows({ trail, analysis, narration, faults }, labels) {
  const inFlight = new Set(analysis.inFlight.map(({ n }) => n));
  const gapN = lastGapN(trail);
  function stateWithoutResult({ n, state }) {
    if (n < gapN) return "unknown";
    if (state === "open" && isRunning(trail)) return "running";
    if (!inFlight.has(n)) return "unknown";
    return narration.verdict.ok === true ? "unfinished" : "inFlight";
  }
  return pairCalls(trail).map((call) => {
    const row = rowOf(call, call.result, call.result ? stateOf(call.result) : stateWithoutResult(call), labels);
    const fault = row.state === "error" && faults[row.lastN];
    if (fault) row.fault = labels[`fault-${fault}`] ?? "";
    return row;
  });
}
function markRoot(rows, root) {
  const row = root && rows.find(({ n, lastN }) => root.n === n || root.n === lastN);
  if (row && row.state !== "unknown" && (root.tool !== "process" || row.tool === "process"))
    Object.assign(row, { root: true, shownN: root.n });
}
function addDates(rows, endAt) {
  const dates = rows.map(({ at }) => dateOf(at));
  const endDate = dateOf(endAt);
  if (dates.some((date) => date !== "" && date !== endDate)) rows.forEach((row, index) => row.date = dates[index]);
}
function rowsOf(source, labels) {
  const { trail, analysis } = source;
  const guards = trail.entries.filter(({ kind }) => kind === "guard").map((line) => rowOf(line, line, stateOf(line), labels));
  const hasLevel = ({ meta }) => isObject(meta) && meta.level !== void 0;
  const logged = new Set(trail.imported ? trail.entries.filter(hasLevel).map(({ n }) => n) : []);
  for (const { n, state, outcome } of guards) if (state === "guard" && logged.has(n)) outcome.text = labels.note;
  const rows = [...callRows(source, labels), ...guards];
  markRoot(rows, analysis.root);
  addDates(rows, trail.at);
  return [...trail.chain.breaks.map((gap) => breakRow(gap, trail, labels)), ...rows].sort((a, b) => a.n - b.n);
}
function whenOf({ date, time }) {
  return date ? `${date} ${time}` : time;
}
function groupRows(rows, keyOf) {
  const groups = /* @__PURE__ */ new Map();
  rows.forEach((row, index) => {
    const key = keyOf(row);
    if (key !== null) (groups.get(key) ?? groups.set(key, []).get(key)).push(index);
  });
  return groups;
}

// src/replay/incidents.ts
var MAX_MESSAGE_CHARS = 160;
var MAX_MESSAGE_LINES = 4;
function leadUpPicker(rows, count) {
  const keyOf = (type, run) => run === null ? type : `${type} ${run}`;
  const byType = groupRows(rows, ({ type }) => type);
  const byRun = groupRows(rows, ({ type, run }) => run === null ? null : keyOf(type, run));
  function last(type, endN2, own2) {
    const run = own2 === void 0 ? null : rows[own2].run;
    const all = (run === null ? byType : byRun).get(keyOf(type, run)) ?? [];
    let [low, high] = [0, all.length];
    while (low < high) {
      const middle = low + high >>> 1;
      if (rows[all[middle]].n <= endN2) low = middle + 1;
      else high = middle;
    }
    const candidates = all.slice(Math.max(0, low - count - 1), low);
    return candidates.filter((index) => index !== own2).slice(-count);
  }
  return (endN2, own2) => {
    const calls = last("call", endN2, own2);
    const from = calls.length === count ? calls[0] : 0;
    const others = [...last("guard", endN2, own2), ...last("break", endN2)].filter((index) => index >= from);
    return [...calls, ...others].sort((a, b) => a - b);
  };
}
function messageLinesOf(message) {
  const lines = shorten(message, 2 * MAX_MESSAGE_CHARS).replaceAll("	", "  ").split(/\r?\n/).filter((line) => line.trim());
  if (lines.length > MAX_MESSAGE_LINES) lines[MAX_MESSAGE_LINES - 1] += " \u2026";
  return lines.slice(0, MAX_MESSAGE_LINES).map((line) => shorten(printable(line), MAX_MESSAGE_CHARS));
}
function cardOf(row, line, labels) {
  const kind = labels[row.state];
  const said = line?.error ?? (row.type === "call" ? line?.note : null) ?? "";
  const ofOpenCall = row.root ? labels.neverEnded : labels.underWay;
  const message = row.state === "inFlight" ? ofOpenCall : String(said).trim();
  const facts = [
    fill(labels.line, { n: row.shownN }),
    whenOf(row),
    row.latency,
    row.fault,
    typeof line?.status === "number" && !row.outcome.text.includes(String(line.status)) && `HTTP ${line.status}`,
    typeof line?.retry_after_ms === "number" && fill(labels.retryAfter, { ms: line.retry_after_ms }),
    line?.duplicate === true && labels.duplicate,
    row.agent !== null && fill(labels.subagent, { agent: row.agent }),
    row.run !== null && fill(labels.run, { run: row.run }),
    row.tokens && tokensText(labels, row.tokens)
  ];
  return {
    title: `${row.outcome.mark} ${kind.toUpperCase()}${row.outcome.text.toLowerCase() === kind ? "" : ` \xB7 ${row.outcome.text}`}`,
    message: shorten(printable(message), MAX_MESSAGE_CHARS),
    messageLines: messageLinesOf(message),
    facts: facts.filter((fact) => Boolean(fact))
  };
}
function incidentsOf(rows, entries, before, labels) {
  const lines = new Map(entries.map((entry) => [entry.n, entry]));
  const leadUp = leadUpPicker(rows, before);
  return rows.flatMap((row, index) => row.incident ? [{ row, index }] : []).sort((a, b) => a.row.lastN - b.row.lastN).map(({ row, index }, position, all) => ({
    n: row.lastN,
    row: index,
    kind: row.state,
    heading: fill(labels.incidentOf, { index: position + 1, count: all.length }),
    ...cardOf(row, lines.get(row.lastN), labels),
    root: row.root,
    before: leadUp(row.lastN, index)
  }));
}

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
function chainStateOf({ chain, imported }, labels) {
  if (!chain.ok) return { state: "broken", text: `! ${fill(labels.chainBroken, { n: chain.brokenAt })}`, tone: "red" };
  if (imported) return { state: "imported", text: `? ${labels.chainImported}`, tone: "yellow" };
  return { state: "ok", text: `\u2713 ${labels.chainOk}`, tone: "green" };
}
function postmortemOf({ root, then, fix, caughtBy }, labels) {
  if (!root) return { root: labels.none, then: printable(then), fix: printable(fix) };
  const facts = [
    fill(labels.line, { n: root.n }),
    root.tool,
    root.code === "slow" ? `${labels.slow} ${latencyOf(root.ms ?? null)}`.trim() : String(root.code),
    root.recovered && labels.recovered,
    caughtBy && fill(labels.caughtBy, { guard: caughtBy })
  ];
  return { root: printable(facts.filter(Boolean).join(" \xB7 ")), then: printable(then), fix: printable(fix) };
}
function buildView(source, { before = DEFAULT_BEFORE, columns = 60 } = {}) {
  const { trail, analysis, lang } = source;
  if (!Number.isInteger(before) || before < 1 || before > MAX_BEFORE) {
    throw badOption("before", `a whole number from 1 to ${MAX_BEFORE}`, before);
  }
  const labels = labelsOf(lang);
  const rows = rowsOf(source, labels);
  const runs = new Set(rows.flatMap(({ run }) => run ?? [])).size;
  const tokens = sumTokens(rows.map((row) => row.tokens));
  const incidents = incidentsOf(rows, trail.entries, before, labels);
  return {
    lang,
    labels,
    verdict: verdictOf2(source, labels),
    session: printable(trail.session),
    run: trail.run === void 0 ? null : printable(String(trail.run)),
    reason: printable(trail.reason),
    at: dateAndClockOf(trail.at),
    zone: zoneOf(trail.at),
    counts: {
      lines: counted(labels, "lines", trail.entries.length),
      calls: counted(labels, "calls", rows.filter(({ type }) => type === "call").length),
      incidents: counted(labels, "incidents", incidents.length),
      ...runs > 0 && { runs: counted(labels, "runs", runs) },
      ...tokens && { tokens: tokensText(labels, tokens) }
    },
    chain: chainStateOf(trail, labels),
    postmortem: isRunning(trail) && !analysis.root ? null : postmortemOf(analysis, labels),
    rows,
    incidents,
    latest: leadUpPicker(rows, before)(Infinity),
    timeline: timelineOf(rows, incidents, Math.max(1, columns))
  };
}

// builtin:node:crypto
var builtin3 = process.getBuiltinModule("node:crypto");
var node_crypto_default = builtin3;

// src/ring/disk.ts
function unlessAbsent(action) {
  try {
    return action();
  } catch (error) {
    if (systemCode(error) === "ENOENT") return void 0;
    throw error;
  }
}
function uniqueName() {
  return `${process.pid}-${Math.random().toString(36).slice(2, 8)}${process.hrtime()[1].toString(36)}`;
}

// src/ring/room.ts
var LEFT_BYTES = 1024 * 1024;

// src/ring/folder.ts
var STATE_FILE = "state";
var SNAPSHOTS_FOLDER = "snapshots";
var RING_FILES = ["ring-0.jsonl", "ring-1.jsonl"];
function otherFile(file) {
  return file === 0 ? 1 : 0;
}
function hasRing(disk, dir) {
  return [STATE_FILE, ...RING_FILES].some((name) => disk.stat(join(dir, name))?.type === "file");
}

// builtin:node:fs
var builtin4 = process.getBuiltinModule("node:fs");
var node_fs_default = builtin4;
var readSync = /* @__PURE__ */ (() => builtin4.readSync)();
var readFileSync = /* @__PURE__ */ (() => builtin4.readFileSync)();
var statSync = /* @__PURE__ */ (() => builtin4.statSync)();

// builtin:node:os
var builtin5 = process.getBuiltinModule("node:os");
var node_os_default = builtin5;
var homedir = /* @__PURE__ */ (() => builtin5.homedir)();

// builtin:node:worker_threads
var builtin6 = process.getBuiltinModule("node:worker_threads");
var node_worker_threads_default = builtin6;

// src/own-calls.ts
var OWN_CALLS = /* @__PURE__ */ Symbol.for("black-box-recorder.own-calls");
var own = globalThis[OWN_CALLS] ??= Object.seal({
  depth: 0,
  tasks: 0,
  storage: void 0
});
function asOwnCall(fn) {
  own.depth++;
  try {
    return fn();
  } finally {
    own.depth--;
  }
}
var OWN_WORKER = /* @__PURE__ */ Symbol.for("black-box-recorder.own-worker");
function startOwnWorker(source, options) {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const env = { ...process.env, NODE_OPTIONS: "" };
  const worker = asOwnCall(() => new Worker(source, { eval: true, execArgv: [], env, ...options }));
  return Object.defineProperty(worker, OWN_WORKER, { value: true });
}

// src/ring/client.ts
function readProcess(pid) {
  try {
    const stat = node_fs_default.readFileSync(`/proc/${pid}/stat`, "latin1");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { state: fields[0], started: fields[19] };
  } catch {
    return {};
  }
}
function identifyClient(pid) {
  return { pid, started: readProcess(pid).started };
}
function isClientAlive({ pid, started }) {
  if (started !== void 0) {
    const now = readProcess(pid);
    return now.started === started && now.state !== "Z";
  }
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}

// src/ring/lock-owner.ts
var START_SLACK_MS = 2e3;
function readLinuxIdentity() {
  const namespaces = ["pid", "time"].map((name) => `/proc/self/ns/${name}`).filter((path) => node_fs_default.existsSync(path));
  const [pid, , threadId] = node_fs_default.readlinkSync("/proc/thread-self").split("/");
  const isForeign = Number(pid) !== process.pid;
  return {
    boot: node_fs_default.readFileSync("/proc/sys/kernel/random/boot_id", "latin1").trim(),
    namespaces: namespaces.map((path) => node_fs_default.readlinkSync(path)).join() + (isForeign ? ",foreign" : ""),
    thread: identifyClient(Number(threadId))
  };
}
var self;
function identifySelf() {
  if (self) return self;
  const startedMs = Math.round(Date.now() - 1e3 * process.uptime());
  const owner = { host: node_os_default.hostname(), pid: process.pid, startedMs, isWorker: !node_worker_threads_default.isMainThread };
  quietly(() => owner.linux = readLinuxIdentity());
  return self = owner;
}
function isPidStale({ pid, startedMs }) {
  if (pid === process.pid) return identifySelf().startedMs > startedMs + START_SLACK_MS;
  let answer2 = "";
  quietly(() => {
    const env = { PATH: "/bin:/usr/bin", LC_ALL: "C", TZ: "UTC" };
    const args = ["-o", "stat=", "-o", "lstart=", "-p", String(pid)];
    const { execFileSync } = process.getBuiltinModule("node:child_process");
    answer2 = asOwnCall(() => execFileSync("ps", args, { env, encoding: "utf8", stdio: "pipe" })).trim();
  });
  return answer2.startsWith("Z") || Date.parse(`${answer2.replace(/^\S+/, "")} UTC`) > startedMs + START_SLACK_MS;
}
function stateOfOwner(owner) {
  const { host, linux } = identifySelf();
  if (linux && owner.linux) {
    if (linux.boot !== owner.linux.boot) return "remote";
    if (linux.namespaces !== owner.linux.namespaces) return "unseen";
    return isClientAlive(owner.linux.thread) ? "alive" : "dead";
  }
  if (host !== owner.host) return "remote";
  if (owner.isWorker && owner.pid === process.pid) return "unseen";
  return isClientAlive({ pid: owner.pid }) && !isPidStale(owner) ? "alive" : "dead";
}

// builtin:node:net
var builtin7 = process.getBuiltinModule("node:net");
var node_net_default = builtin7;

// builtin:node:timers/promises
var builtin8 = process.getBuiltinModule("node:timers/promises");
var promises_default = builtin8;

// src/xxhash-binary.ts
var xxhash_binary_default = Buffer.from("AGFzbQEAAAABMAhgA39/fwF/YAN/f38AYAJ/fwBgAX8Bf2ADf39+AX5gA35/fwF+YAJ/fgBgAX8BfgMLCgAAAgEDBAUGAQcFAwEAAQdVCQNtZW0CAAV4eGgzMgAABmluaXQzMgACCHVwZGF0ZTMyAAMIZGlnZXN0MzIABAV4eGg2NAAFBmluaXQ2NAAHCHVwZGF0ZTY0AAgIZGlnZXN0NjQACQr7FgryAQEEfyAAIAFqIQMgAUEQTwR/IANBEGshBiACQaiIjaECaiEDIAJBievQ0AdrIQQgAkHPjKKOBmohBQNAIAMgACgCAEH3lK+veGxqQQ13QbHz3fF5bCEDIAQgAEEEaiIAKAIAQfeUr694bGpBDXdBsfPd8XlsIQQgAiAAQQRqIgAoAgBB95Svr3hsakENd0Gx893xeWwhAiAFIABBBGoiACgCAEH3lK+veGxqQQ13QbHz3fF5bCEFIAYgAEEEaiIATw0ACyACQQx3IAVBEndqIARBB3dqIANBAXdqBSACQbHP2bIBagsgAWogACABQQ9xEAELkgEAIAEgAmohAgNAIAFBBGogAktFBEAgACABKAIAQb3cypV8bGpBEXdBr9bTvgJsIQAgAUEEaiEBDAELCwNAIAEgAk9FBEAgACABLQAAQbHP2bIBbGpBC3dBsfPd8XlsIQAgAUEBaiEBDAELCyAAIABBD3ZzQfeUr694bCIAQQ12IABzQb3cypV8bCIAQRB2IABzCz8AIABBCGogAUGoiI2hAmo2AgAgAEEMaiABQYnr0NAHazYCACAAQRBqIAE2AgAgAEEUaiABQc+Moo4GajYCAAvDBAEGfyABIAJqIQYgAEEYaiEEIABBKGooAgAhAyAAIAAoAgAgAmo2AgAgAEEEaiIFIAUoAgAgAkEQTyAAKAIAQRBPcnI2AgAgAiADakEQSQRAIAMgBGogASAC/AoAACAAQShqIAIgA2o2AgAPCyADBEAgAyAEaiABQRAgA2siAvwKAAAgAEEIaiIDIAMoAgAgBCgCAEH3lK+veGxqQQ13QbHz3fF5bDYCACAAQQxqIgMgAygCACAEQQRqKAIAQfeUr694bGpBDXdBsfPd8XlsNgIAIABBEGoiAyADKAIAIARBCGooAgBB95Svr3hsakENd0Gx893xeWw2AgAgAEEUaiIDIAMoAgAgBEEMaigCAEH3lK+veGxqQQ13QbHz3fF5bDYCACAAQShqQQA2AgAgASACaiEBCyABIAZBEGtNBEAgBkEQayEIIABBCGooAgAhAiAAQQxqKAIAIQMgAEEQaigCACEFIABBFGooAgAhBwNAIAIgASgCAEH3lK+veGxqQQ13QbHz3fF5bCECIAMgAUEEaiIBKAIAQfeUr694bGpBDXdBsfPd8XlsIQMgBSABQQRqIgEoAgBB95Svr3hsakENd0Gx893xeWwhBSAHIAFBBGoiASgCAEH3lK+veGxqQQ13QbHz3fF5bCEHIAggAUEEaiIBTw0ACyAAQQhqIAI2AgAgAEEMaiADNgIAIABBEGogBTYCACAAQRRqIAc2AgALIAEgBkkEQCAEIAEgBiABayIB/AoAACAAQShqIAE2AgALC2EBAX8gAEEQaigCACEBIABBBGooAgAEfyABQQx3IABBFGooAgBBEndqIABBDGooAgBBB3dqIABBCGooAgBBAXdqBSABQbHP2bIBagsgACgCAGogAEEYaiAAQShqKAIAEAEL/wMCA34BfyAAIAFqIQYgAUEgTwR+IAZBIGshBiACQtbrgu7q/Yn14AB8IQMgAkKxqazBrbjUpj19IQQgAkL56tDQ58mh5OEAfCEFA0AgAyAAKQMAQs/W077Sx6vZQn58Qh+JQoeVr6+Ytt6bnn9+IQMgBCAAQQhqIgApAwBCz9bTvtLHq9lCfnxCH4lCh5Wvr5i23puef34hBCACIABBCGoiACkDAELP1tO+0ser2UJ+fEIfiUKHla+vmLbem55/fiECIAUgAEEIaiIAKQMAQs/W077Sx6vZQn58Qh+JQoeVr6+Ytt6bnn9+IQUgBiAAQQhqIgBPDQALIAJCDIkgBUISiXwgBEIHiXwgA0IBiXwgA0LP1tO+0ser2UJ+Qh+JQoeVr6+Ytt6bnn9+hUKHla+vmLbem55/fkKdo7Xqg7GNivoAfSAEQs/W077Sx6vZQn5CH4lCh5Wvr5i23puef36FQoeVr6+Ytt6bnn9+Qp2jteqDsY2K+gB9IAJCz9bTvtLHq9lCfkIfiUKHla+vmLbem55/foVCh5Wvr5i23puef35CnaO16oOxjYr6AH0gBULP1tO+0ser2UJ+Qh+JQoeVr6+Ytt6bnn9+hUKHla+vmLbem55/fkKdo7Xqg7GNivoAfQUgAkLFz9my8eW66id8CyABrXwgACABQR9xEAYLhgIAIAEgAmohAgNAIAIgAUEIak8EQCABKQMAQs/W077Sx6vZQn5CH4lCh5Wvr5i23puef34gAIVCG4lCh5Wvr5i23puef35CnaO16oOxjYr6AH0hACABQQhqIQEMAQsLIAFBBGogAk0EQCAAIAE1AgBCh5Wvr5i23puef36FQheJQs/W077Sx6vZQn5C+fPd8Zn2masWfCEAIAFBBGohAQsDQCABIAJJBEAgACABMQAAQsXP2bLx5brqJ36FQguJQoeVr6+Ytt6bnn9+IQAgAUEBaiEBDAELCyAAIABCIYiFQs/W077Sx6vZQn4iACAAQh2IhUL5893xmfaZqxZ+IgAgAEIgiIULTQAgAEEIaiABQtbrgu7q/Yn14AB8NwMAIABBEGogAUKxqazBrbjUpj19NwMAIABBGGogATcDACAAQSBqIAFC+erQ0OfJoeThAHw3AwAL9AQCA38EfiABIAJqIQUgAEEoaiEEIABByABqKAIAIQMgACAAKQMAIAKtfDcDACACIANqQSBJBEAgAyAEaiABIAL8CgAAIABByABqIAIgA2o2AgAPCyADBEAgAyAEaiABQSAgA2siAvwKAAAgAEEIaiIDIAMpAwAgBCkDAELP1tO+0ser2UJ+fEIfiUKHla+vmLbem55/fjcDACAAQRBqIgMgAykDACAEQQhqKQMAQs/W077Sx6vZQn58Qh+JQoeVr6+Ytt6bnn9+NwMAIABBGGoiAyADKQMAIARBEGopAwBCz9bTvtLHq9lCfnxCH4lCh5Wvr5i23puef343AwAgAEEgaiIDIAMpAwAgBEEYaikDAELP1tO+0ser2UJ+fEIfiUKHla+vmLbem55/fjcDACAAQcgAakEANgIAIAEgAmohAQsgAUEgaiAFTQRAIAVBIGshAiAAQQhqKQMAIQYgAEEQaikDACEHIABBGGopAwAhCCAAQSBqKQMAIQkDQCAGIAEpAwBCz9bTvtLHq9lCfnxCH4lCh5Wvr5i23puef34hBiAHIAFBCGoiASkDAELP1tO+0ser2UJ+fEIfiUKHla+vmLbem55/fiEHIAggAUEIaiIBKQMAQs/W077Sx6vZQn58Qh+JQoeVr6+Ytt6bnn9+IQggCSABQQhqIgEpAwBCz9bTvtLHq9lCfnxCH4lCh5Wvr5i23puef34hCSACIAFBCGoiAU8NAAsgAEEIaiAGNwMAIABBEGogBzcDACAAQRhqIAg3AwAgAEEgaiAJNwMACyABIAVJBEAgBCABIAUgAWsiAfwKAAAgAEHIAGogATYCAAsLvAIBBX4gAEEYaikDACEBIAApAwAiAkIgWgR+IABBCGopAwAiA0IBiSAAQRBqKQMAIgRCB4l8IAFCDIkgAEEgaikDACIFQhKJfHwgA0LP1tO+0ser2UJ+Qh+JQoeVr6+Ytt6bnn9+hUKHla+vmLbem55/fkKdo7Xqg7GNivoAfSAEQs/W077Sx6vZQn5CH4lCh5Wvr5i23puef36FQoeVr6+Ytt6bnn9+Qp2jteqDsY2K+gB9IAFCz9bTvtLHq9lCfkIfiUKHla+vmLbem55/foVCh5Wvr5i23puef35CnaO16oOxjYr6AH0gBULP1tO+0ser2UJ+Qh+JQoeVr6+Ytt6bnn9+hUKHla+vmLbem55/fkKdo7Xqg7GNivoAfQUgAULFz9my8eW66id8CyACfCAAQShqIAJCH4OnEAYL", "base64");

// src/chain/hash.ts
var GENESIS = "0".repeat(64);
var PAGE_BYTES = 65536;
var hasher;
var memory = new Uint8Array(0);
function startHashing() {
  try {
    return hasher ??= new WebAssembly.Instance(new WebAssembly.Module(xxhash_binary_default)).exports;
  } catch (cause) {
    const advice = cause instanceof RangeError ? "It reserves about 10 GB of address space: raise `ulimit -v`, or start Node with --disable-wasm-trap-handler." : "It is off under --jitless.";
    const message = `The recorder needs WebAssembly, which could not start (${messageOf(cause)}). ${advice}`;
    throw new BlackboxError("BLACKBOX_UNSUPPORTED", message, { cause });
  }
}
function xxh64(bytes) {
  const { mem, xxh64: hash } = startHashing();
  if (bytes.length > memory.length) {
    mem.grow(Math.max(0, Math.ceil((bytes.length - mem.buffer.byteLength) / PAGE_BYTES)));
    memory = new Uint8Array(mem.buffer);
  }
  memory.set(bytes);
  return BigInt.asUintN(64, hash(0, bytes.length, 0n)).toString(16).padStart(16, "0");
}
function viewOf(bytes, start, end) {
  return new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start);
}
function sha256(data) {
  return node_crypto_default.hash("sha256", data);
}

// src/ring/sockets.ts
var MAX_ADDRESS_BYTES = 103;
var PIPE_INSTANCES = 4;
var PIPE_POLL_MS = 20;
var PROBE_WORKER_MS = 5e3;
var PROBE_WORKER = `
const { path, answer } = require('worker_threads').workerData;
const tell = (value) => (Atomics.store(answer, 0, value), Atomics.notify(answer, 0), socket.destroy());
const socket = require('net').connect(path, () => tell(1)).on('error', (error) => tell(error.errno));`;
function withAddress(platform, folder, name, use) {
  if (platform === "win32") {
    return use(`\\\\.\\pipe\\blackbox-${sha256(node_fs_default.realpathSync.native(folder).toLowerCase())}-${name}`);
  }
  const path = join(folder, name);
  if (Buffer.byteLength(path) <= MAX_ADDRESS_BYTES) return use(path);
  if (platform === "linux") {
    const fd = node_fs_default.openSync(folder, "r");
    try {
      return use(`/proc/self/fd/${fd}/${name}`);
    } finally {
      node_fs_default.closeSync(fd);
    }
  }
  const shortcut = `/tmp/blackbox-${uniqueName()}`;
  node_fs_default.symlinkSync(folder, shortcut);
  try {
    return use(`${shortcut}/${name}`);
  } finally {
    quietly(() => node_fs_default.unlinkSync(shortcut));
  }
}
function ignore() {
}
function answer(socket) {
  socket.on("error", ignore).unref();
  socket.end(".", () => socket.destroy());
}
function listen(platform, folder, name) {
  const server = node_net_default.createServer(answer).on("error", ignore);
  withAddress(platform, folder, name, (path) => server.listen({ path, exclusive: true }));
  server.unref();
  if (platform !== "win32") quietly(() => node_fs_default.chmodSync(join(folder, name), 438));
  return {
    failure: server.listening ? void 0 : new Promise((resolve2) => server.once("error", resolve2)),
    close: () => void server.close()
  };
}
function stateAfter(error) {
  const code = systemCode(error);
  if (code === "ECONNREFUSED") return "dead";
  if (code === "ENOENT") return "gone";
  if (code === "EAGAIN") return "silent";
  if (code === "ECONNRESET" || code === "EPIPE") return "alive";
  throw error;
}
function openPipe(address) {
  try {
    node_fs_default.closeSync(node_fs_default.openSync(address, "r+"));
    return "alive";
  } catch (error) {
    return systemCode(error) === "EBUSY" ? "silent" : stateAfter(error);
  }
}
async function probePipe(address, answerMs) {
  if (answerMs === void 0) return openPipe(address);
  for (let opened = 0, waitedMs = 0; opened <= PIPE_INSTANCES; ) {
    const state = openPipe(address);
    if (state === "alive") opened++;
    else if (state !== "silent" || waitedMs >= answerMs) return state;
    else waitedMs += await promises_default.setTimeout(PIPE_POLL_MS, PIPE_POLL_MS);
  }
  return "alive";
}
function connectInWorker(path) {
  const answer2 = new Int32Array(new SharedArrayBuffer(4));
  startOwnWorker(PROBE_WORKER, { workerData: { path, answer: answer2 } }).on("error", ignore).unref();
  Atomics.wait(answer2, 0, 0, PROBE_WORKER_MS);
  const errno = Atomics.load(answer2, 0);
  if (errno === 1) return "alive";
  const code = errno === 0 ? "ETIMEDOUT" : process.getBuiltinModule("node:util").getSystemErrorName(errno);
  return stateAfter(Object.assign(new Error(`${code}: the folder's lock could not be asked`), { code }));
}
function probeNow(platform, folder, name) {
  return withAddress(platform, folder, name, connectInWorker);
}
async function probe(platform, folder, name, answerMs) {
  if (platform === "win32") return withAddress(platform, folder, name, (pipe) => probePipe(pipe, answerMs));
  let socket;
  try {
    return await new Promise((resolve2, reject) => {
      socket = withAddress(platform, folder, name, (path) => asOwnCall(() => node_net_default.connect(path))).on("error", reject);
      const alive = () => resolve2("alive");
      if (answerMs === void 0) socket.on("connect", alive);
      else
        socket.on("data", alive).on("end", alive).setTimeout(answerMs, () => resolve2("silent"));
    });
  } catch (error) {
    return stateAfter(error);
  } finally {
    socket?.destroy();
  }
}

// src/ring/node-disk.ts
var FILE_MODE = 384;
var FOLDER_MODE = 448;
var ANTIVIRUS_WAITS_MS = [5, 20, 75, 200];
var NodeFile = class {
  #fs;
  #path;
  #fd;
  // Linux reports a failed write-back only once for each descriptor. If the two kinds of sync shared one,
  // a background sync could consume the error, and a foreground sync would then promise lost lines.
  #backgroundFd;
  #backgroundSync;
  constructor(fs, path, fd, backgroundFd) {
    this.#fs = fs;
    this.#path = path;
    this.#fd = fd;
    this.#backgroundFd = backgroundFd;
  }
  write(bytes, start, end, position) {
    for (let next = start; next < end; ) {
      next += this.#fs.writeSync(this.#fd, bytes, next, end - next, position + next - start);
    }
  }
  sync() {
    this.#fs.fdatasyncSync(this.#fd);
  }
  syncInBackground() {
    const sync = new Promise((resolve2, reject) => {
      this.#fs.fdatasync(this.#backgroundFd, (error) => {
        this.#backgroundSync = void 0;
        if (error) reject(error);
        else resolve2();
      });
    });
    this.#backgroundSync = sync;
    return sync;
  }
  truncate(size) {
    this.#fs.ftruncateSync(this.#fd, size);
  }
  size() {
    return this.#fs.fstatSync(this.#fd).size;
  }
  isNameInUse() {
    return this.#fs.existsSync(this.#path);
  }
  isInPlace(minBytes) {
    const own2 = this.#fs.fstatSync(this.#fd, { bigint: true });
    try {
      return own2.size >= minBytes && this.#fs.statSync(this.#path, { bigint: true }).ino === own2.ino;
    } catch (error) {
      return !["ENOENT", "ENOTDIR"].includes(systemCode(error) ?? "");
    }
  }
  close() {
    const closeBackground = () => quietly(() => this.#fs.closeSync(this.#backgroundFd));
    if (this.#backgroundSync) this.#backgroundSync.then(closeBackground, closeBackground);
    else if (this.#backgroundFd !== void 0) closeBackground();
    quietly(() => this.#fs.closeSync(this.#fd));
  }
};
function retryWhileScanned(action) {
  for (const waitMs of ANTIVIRUS_WAITS_MS) {
    try {
      return action();
    } catch (error) {
      if (!["EPERM", "EBUSY"].includes(systemCode(error) ?? "")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
    }
  }
  action();
}
function createNodeDisk(platform, fs) {
  const isWindows = platform === "win32";
  const changeName = isWindows ? retryWhileScanned : (action) => action();
  function withDescriptor(path, use) {
    const fd = fs.openSync(path, "r");
    try {
      return use(fd);
    } finally {
      fs.closeSync(fd);
    }
  }
  return {
    open(path) {
      const fd = fs.openSync(path, fs.constants.O_RDWR | fs.constants.O_CREAT, FILE_MODE);
      try {
        return new NodeFile(fs, path, fd, fs.openSync(path, "r+"));
      } catch (error) {
        fs.closeSync(fd);
        throw error;
      }
    },
    create: (path) => new NodeFile(fs, path, fs.openSync(path, "wx", FILE_MODE)),
    read(path, maxBytes, position = 0) {
      if (maxBytes === void 0) return fs.readFileSync(path);
      const bytes = Buffer.allocUnsafe(maxBytes);
      return withDescriptor(path, (fd) => bytes.subarray(0, fs.readSync(fd, bytes, 0, maxBytes, position)));
    },
    list: (folder) => fs.readdirSync(folder),
    stat(path) {
      const stats = fs.statSync(path, { throwIfNoEntry: false, bigint: true });
      return stats && { type: stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other", id: `${stats.ino}` };
    },
    freeBytes(folder) {
      try {
        const { blocks, bavail, bsize } = fs.statfsSync(folder);
        return blocks > 0 ? bavail * bsize : Infinity;
      } catch {
        return Infinity;
      }
    },
    makeFolder: (path) => fs.mkdirSync(path, { recursive: true, mode: FOLDER_MODE }),
    syncFolder(path) {
      if (isWindows) return;
      try {
        withDescriptor(path, (fd) => fs.fsyncSync(fd));
      } catch (error) {
        if (!["EINVAL", "ENOTSUP", "ENOSYS"].includes(systemCode(error) ?? "")) throw error;
      }
    },
    link: (from, to) => changeName(() => fs.linkSync(from, to)),
    rename: (from, to) => changeName(() => fs.renameSync(from, to)),
    remove: (path) => changeName(() => fs.unlinkSync(path)),
    giveToFolderOwner(path) {
      if (process.geteuid?.() !== 0) return;
      const { uid, gid } = fs.statSync(dirname(path));
      if (uid !== 0) fs.lchownSync(path, uid, gid);
    },
    hasPipes: isWindows,
    refusesWhenBusy: platform !== "linux",
    listen: (folder, name) => listen(platform, folder, name),
    probe: (folder, name, answerMs) => probe(platform, folder, name, answerMs),
    probeNow: (folder, name) => probeNow(platform, folder, name),
    identifySelf,
    stateOfOwner
  };
}
var nodeDisk = createNodeDisk(process.platform, node_fs_default);

// src/chain/seal.ts
var SEAL_KEY = ',"xxh":"';
var SEAL_BYTES = SEAL_KEY.length + 16 + '"}'.length;
var MAX_SEALED_BYTES = 4 * 1024 * 1024;
function sealOf(body) {
  return `${SEAL_KEY}${xxh64(body)}"}`;
}
function unseal(bytes) {
  const bodyBytes = bytes.length - SEAL_BYTES;
  if (bodyBytes < 1 || bytes.length > MAX_SEALED_BYTES) return void 0;
  if (bytes.toString("latin1", bodyBytes) !== sealOf(bytes.subarray(0, bodyBytes))) return void 0;
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return void 0;
  }
}

// src/chain/encode.ts
var LF = 10;

// src/chain/decode.ts
var SPACE = 32;
var BLANKS = /* @__PURE__ */ new Set([SPACE, 9, 13, LF]);
var PADDING = Buffer.alloc(16 ** 4, SPACE);
var LINE_OPENING = '{"a';
var BEFORE_NESTED_VALUE = new Set(Buffer.from(":[,"));
var MAX_SALVAGE_TRIES = 64;
var MAX_NESTED_SEALS = 4;
function isPadding(bytes) {
  return Buffer.compare(viewOf(PADDING, 0, bytes.length), bytes) === 0;
}
function trim(bytes, { start, end }) {
  for (let step2 = PADDING.length; step2 >= 16 && bytes[end - 1] === SPACE; step2 /= 16) {
    while (end - start >= step2 && isPadding(viewOf(bytes, end - step2, end))) end -= step2;
  }
  while (end > start && BLANKS.has(bytes[end - 1])) end--;
  while (start < end && BLANKS.has(bytes[start])) start++;
  return { start, end };
}
function contentEnd(bytes) {
  return trim(bytes, { start: 0, end: bytes.length }).end;
}
function* lineSpans(bytes, from = 0) {
  for (let start = from; start < bytes.length; ) {
    const lf = bytes.indexOf(LF, start);
    const end = lf === -1 ? bytes.length : lf;
    const span = trim(bytes, { start, end });
    if (span.end > span.start) yield span;
    start = end + 1;
  }
}
function isEntry(line) {
  const { n, at, tool, kind, prev } = line;
  return Number.isSafeInteger(n) && n > 0 && [at, tool, kind, prev].every((text2) => typeof text2 === "string");
}
function decodeLine(bytes, { start, end }) {
  const line = bytes.subarray(start, end);
  const entry = unseal(line);
  return entry && isEntry(entry) ? { start, end, entry, hash: sha256(line) } : void 0;
}
function lineEndingAt(bytes, span, endsItsRow) {
  const text2 = bytes.subarray(span.start, span.end);
  let opening = text2.length;
  for (let tries = 0; tries < MAX_SALVAGE_TRIES && opening > 0; tries++) {
    opening = text2.lastIndexOf(LINE_OPENING, opening - 1);
    if (opening === -1) break;
    const start = span.start + opening;
    if (!endsItsRow && BEFORE_NESTED_VALUE.has(bytes[start - 1])) continue;
    const piece = decodeLine(bytes, { start, end: span.end });
    if (piece) return piece;
  }
  return void 0;
}
function* salvage(bytes, row) {
  const text2 = bytes.subarray(0, row.end);
  const hasLf = bytes[row.end] === LF || bytes[row.end + 1] === LF;
  let damageStart = row.start;
  const seals = [];
  function* damageUpTo(end) {
    const damage = trim(bytes, { start: damageStart, end });
    if (damage.end > damage.start) yield damage;
  }
  for (let key = text2.indexOf(SEAL_KEY, row.start); key !== -1; key = text2.indexOf(SEAL_KEY, key + 1)) {
    const end = key + SEAL_BYTES;
    const start = Math.max(damageStart, seals.push(key) > MAX_NESTED_SEALS + 1 ? seals.shift() : 0);
    const piece = end <= row.end && lineEndingAt(bytes, { start, end }, hasLf && end === row.end);
    if (!piece) continue;
    yield* damageUpTo(piece.start);
    yield piece;
    damageStart = end;
  }
  yield* damageUpTo(row.end);
}
function decodePieces(bytes, from = 0) {
  const pieces = [];
  for (const span of lineSpans(bytes, from)) {
    const piece = decodeLine(bytes, span);
    if (piece) pieces.push(piece);
    else for (const found of salvage(bytes, span)) pieces.push(found);
  }
  return pieces;
}
function isIntact(piece) {
  return piece.entry !== void 0;
}

// src/chain/verify.ts
function chainOf(breaks) {
  return { ok: breaks.length === 0, brokenAt: breaks[0]?.n ?? null, breaks };
}
function verifyPieces(pieces, expected) {
  const { lines, repeated } = sortLines(pieces);
  const breaks = /* @__PURE__ */ new Map();
  const altered = [...brokenLinks(lines, expected), ...repeated, ...strays(lines, expected)];
  for (const n of altered) breaks.set(n, { n, cause: "altered", lines: 1 });
  for (const gap of gaps(lines, damagedPlaces(pieces, expected.firstN), expected)) breaks.set(gap.n, gap);
  return {
    entries: lines.map((line) => line.entry),
    head: lines.at(-1)?.hash ?? GENESIS,
    chain: chainOf([...breaks.values()].sort((a, b) => a.n - b.n))
  };
}
function sortLines(pieces) {
  const lines = [];
  const repeated = [];
  for (const line of pieces.filter(isIntact).sort((a, b) => a.entry.n - b.entry.n)) {
    if (line.entry.n === lines.at(-1)?.entry.n) repeated.push(line.entry.n);
    else lines.push(line);
  }
  return { lines, repeated };
}
function damagedPlaces(pieces, firstN) {
  const places = /* @__PURE__ */ new Set();
  let nextN = firstN;
  for (const { entry } of pieces) {
    if (entry) nextN = entry.n + 1;
    else places.add(nextN);
  }
  return places;
}
function* gaps(lines, damaged, expected) {
  const following = lines.map((line) => line.entry.n).filter((n2) => n2 >= expected.firstN);
  following.push(Math.max(expected.lastN, following.at(-1) ?? 0) + 1);
  let n = expected.firstN;
  for (const nextIntact of following) {
    if (nextIntact > n || damaged.has(n)) {
      const cause = expected.isTorn(n) ? "torn" : damaged.has(n) ? "altered" : "missing";
      yield { n, cause, lines: Math.max(1, nextIntact - n) };
    }
    n = nextIntact + 1;
  }
}
function strays(lines, { firstN, lastN, complete }) {
  const early = lines.find(({ entry }) => entry.n < firstN);
  const late = complete ? lines.find(({ entry }) => entry.n > lastN) : void 0;
  return [early, late].flatMap((line) => line ? [line.entry.n] : []);
}
function brokenLinks(lines, expected) {
  const disowned = /* @__PURE__ */ new Set();
  lines.forEach(({ entry, hash }, index) => {
    const next = lines[index + 1]?.entry;
    if (next?.n === entry.n + 1 && next.prev !== hash) disowned.add(entry.n);
    if (entry.n === expected.lastN && hash !== expected.head) disowned.add(entry.n);
  });
  const altered = [...disowned].filter((n) => !disowned.has(n + 1));
  const first = lines[0]?.entry;
  return first?.n === 1 && first.prev !== GENESIS ? [1, ...altered] : altered;
}

// src/ring/ending.ts
var FULL_HEAP_SHARE = 0.85;
var FULL_CONTAINER_SHARE = 0.9;
var TREND_SAMPLES = 3;
function bootId() {
  try {
    return node_fs_default.readFileSync("/proc/sys/kernel/random/boot_id", "latin1").trim();
  } catch {
    return void 0;
  }
}
function wasFilling(shares, fullShare) {
  const last = shares.at(-1) ?? 0;
  const growth = Math.max(0, last - (shares[0] ?? 0));
  return last >= 0.5 && last + growth >= fullShare;
}
function ranOutOfMemory(vitals) {
  const last = vitals.slice(-TREND_SAMPLES - 1);
  const heap = last.map(({ heapBytes, heapLimitBytes }) => heapBytes / heapLimitBytes);
  const resident = last.map(({ residentBytes, residentLimitBytes = Infinity }) => residentBytes / residentLimitBytes);
  return wasFilling(heap, FULL_HEAP_SHARE) || wasFilling(resident, FULL_CONTAINER_SHARE);
}
function inferredEnding({ boot, host, crashed, isWorker }, { signalIsFatal, vitals = [] }) {
  if (crashed) return { how: "uncaught" };
  if (isWorker) return { how: "closed" };
  if (signalIsFatal) return { how: "signal" };
  if (boot !== void 0 && host === node_os_default.hostname() && boot !== (bootId() ?? boot)) return { how: "reboot" };
  return ranOutOfMemory(vitals) ? { how: "out-of-memory", likely: true } : { how: "killed" };
}
function processOf(state, stored, isLive) {
  if (!state || state.client) return {};
  const { signal, signalIsFatal, isSaved, ending, ...facts } = stored;
  if (facts.block && (ending?.how === "closed" || ending?.code !== void 0))
    facts.block = { ...facts.block, ended: true };
  const { block } = facts;
  if (block && !block.ended) {
    const blockedUntil = new Date(Date.parse(block.at) + block.ms).toISOString();
    if (blockedUntil > (facts.aliveAt ?? "")) facts.aliveAt = blockedUntil;
  }
  if (isLive) return facts;
  if (ending) return { ...facts, ending };
  if (!state.open && !state.crashed) return facts;
  return { ...facts, ending: { ...inferredEnding(state, stored), ...signal && { signal } } };
}
function diedInTrouble({ ending, block }) {
  return ending?.how === "out-of-memory" || block !== void 0 && !block.ended;
}
function reasonOfDeath(found, facts) {
  return diedInTrouble(facts) ? "crash" : deathReason({ ...found, sinceN: found.state.sinceN });
}

// src/chain/tally.ts
var MAX_TRACKED2 = 16384;
var MAX_TRACKED_WITH_ARGS = 1024;
var MAX_LISTED3 = 32;
var MAX_ARGS_CHARS = 512;
var Tally = class {
  #totals;
  #index;
  #failingTools;
  constructor({ totals, openCalls, failingTools = [] }) {
    this.#totals = { ...totals };
    const begun = openCalls.map((call) => ({ ...call, args: canonicalJson(call.args ?? {}) }));
    this.#index = new CallIndex(begun, MAX_TRACKED2);
    this.#failingTools = new FailingTools(failingTools);
  }
  /** A call counts once, at its first line. */
  add(line, { n, at, of }) {
    if (isIncident(line)) this.#totals.incidents++;
    if (line.kind === "guard") return;
    if (line.phase === "start" || of === void 0 && isIntent(line)) {
      this.#totals.calls++;
      this.#begin(line, n, at);
    } else {
      if (!this.#index.end(line, of) && of === void 0) this.#totals.calls++;
      this.#failingTools.add(line, n, at);
    }
  }
  /** Takes a line that the saved tally covers already, for what is not saved: waiting intents, and successes. */
  recall(line, { n, at, of }) {
    if (line.kind === "guard" || line.phase === "start") return;
    if (line.ok === true) this.#failingTools.countSuccess(line.tool);
    if (of !== void 0) return;
    if (isIntent(line)) this.#begin(line, n, at);
    else this.#index.end(line, of);
  }
  checkpoint() {
    const failingTools = this.#failingTools.list();
    const openCalls = listed([...this.#index.started.values()]).map(openCallOf2);
    return { totals: { ...this.#totals }, openCalls, ...failingTools.length > 0 && { failingTools } };
  }
  #begin(line, n, at) {
    const { tool, kind, id, agent, run, parent } = line;
    const keepsArgs = line.args.length <= MAX_ARGS_CHARS && this.#index.started.size < MAX_TRACKED_WITH_ARGS;
    this.#index.begin(line, { n, at, tool, kind, args: keepsArgs ? line.args : "{}", id, agent, run, parent });
  }
};
function listed(calls) {
  if (calls.length <= MAX_LISTED3) return calls;
  const tools = /* @__PURE__ */ new Set();
  const oldestOfTool = calls.filter(({ tool }) => !tools.has(tool) && tools.add(tool));
  const chosen = /* @__PURE__ */ new Set([...oldestOfTool.slice(0, MAX_LISTED3), ...calls.slice(0, MAX_LISTED3)]);
  return [...chosen].slice(0, MAX_LISTED3).sort((a, b) => a.n - b.n);
}
function openCallOf2(call) {
  const given = Object.entries({ ...call, args: JSON.parse(call.args) });
  return Object.fromEntries(given.filter(([, value]) => value !== void 0));
}
function tallyAfter(saved, savedN, entries) {
  const tally = new Tally(saved);
  const endedStarts = new Set(entries.map(({ of }) => of));
  for (const entry of entries) {
    const isOpen = entry.phase === "start" && entry.n > savedN && !endedStarts.has(entry.n);
    const line = { ...entry, args: canonicalJson(isOpen ? entry.args ?? {} : {}) };
    if (entry.n > savedN) tally.add(line, entry);
    else tally.recall(line, entry);
  }
  return tally.checkpoint();
}

// src/ring/contents.ts
var NEWLINE = Buffer.of(LF);
function joinLines(lines) {
  return Buffer.concat(lines.flatMap((line) => [line, NEWLINE]));
}
function verifyContents({
  body,
  firstN,
  lastN,
  head,
  torn
}) {
  const tornLines = new Set(torn);
  return verifyPieces(decodePieces(body), { firstN, lastN, head, complete: true, isTorn: (n) => tornLines.has(n) });
}

// src/chain/version.ts
var FORMAT_VERSION = 1;
var RUN_FORMAT_VERSION = 2;
function refuseNewerFormat(version, path, newest = FORMAT_VERSION) {
  if (typeof version === "number" && version > newest) {
    throw new BlackboxError(
      "BLACKBOX_NEWER_FORMAT",
      `${path} has format version ${version}, and this release reads version ${newest}. Upgrade black-box-recorder.`
    );
  }
}

// src/ring/state.ts
var SLOT_BYTES = 8192;
var STATE_BYTES = 2 * SLOT_BYTES;
function readState(disk, dir) {
  const path = join(dir, STATE_FILE);
  const bytes = unlessAbsent(() => disk.read(path, STATE_BYTES)) ?? Buffer.alloc(0);
  let newest;
  for (const slot of [0, 1]) {
    const text2 = bytes.subarray(slot * SLOT_BYTES, (slot + 1) * SLOT_BYTES);
    const state = unseal(text2.subarray(0, contentEnd(text2)));
    if (!state) continue;
    refuseNewerFormat(state.blackbox, path);
    if (!newest || state.seq > newest.seq) newest = { ...state, slot };
  }
  return newest;
}

// src/ring/process-state.ts
var SLOT_BYTES2 = 16384;
var BLOCK_SLOT = 2;
var FACTS_BYTES = 3 * SLOT_BYTES2;
function writerKey({ session, startedAt, pid }) {
  return `${session} ${startedAt} ${pid}`;
}
function readSlots(disk, dir, identity) {
  const bytes = unlessAbsent(() => disk.read(join(dir, STATE_FILE), FACTS_BYTES, STATE_BYTES)) ?? Buffer.alloc(0);
  const [first, second, block] = [0, 1, BLOCK_SLOT].map((slot) => {
    const text2 = bytes.subarray(slot * SLOT_BYTES2, (slot + 1) * SLOT_BYTES2);
    const stored = unseal(text2.subarray(0, contentEnd(text2)));
    return stored?.writer === writerKey(identity) ? stored : void 0;
  });
  const newest = (first?.seq ?? -1) > (second?.seq ?? -1) ? first : second;
  return { seq: newest?.seq ?? -1, facts: { ...newest?.facts, ...block?.facts } };
}
function readFacts(disk, dir, identity) {
  return readSlots(disk, dir, identity).facts;
}

// src/ring/buffer.ts
var DEFAULT_CAPACITY = 500;
var FIRST_BUFFER_BYTES = 16 * 1024;
function emptyImage(capacity) {
  const layout = { capacity, floor: 1, file: 0, fileFirstN: 1, fileLines: capacity / 2 };
  const totals = { calls: 0, incidents: 0 };
  return {
    ...layout,
    lastN: 0,
    head: GENESIS,
    totals,
    openCalls: [],
    older: Buffer.alloc(0),
    current: Buffer.alloc(0)
  };
}

// src/ring/inspect.ts
var CHUNK_BYTES = 1024 * 1024;
function readRingFile(disk, path) {
  const chunks = [];
  let blankChunks = 0;
  for (let position = 0; ; position += CHUNK_BYTES) {
    const chunk = disk.read(path, CHUNK_BYTES, position);
    if (position > 0 && contentEnd(chunk) === 0 && contentEnd(chunks.at(-1)) === 0) {
      blankChunks++;
    } else {
      chunks.push(Buffer.alloc(blankChunks * CHUNK_BYTES, SPACE), chunk);
      blankChunks = 0;
    }
    if (chunk.length < CHUNK_BYTES) return position === 0 ? chunk : Buffer.concat(chunks);
  }
}
function readRingBytes(disk, dir) {
  const read3 = (name) => unlessAbsent(() => readRingFile(disk, join(dir, name))) ?? Buffer.alloc(0);
  const state = readState(disk, dir);
  const facts = state && !state.client ? readFacts(disk, dir, state) : {};
  return { state, facts, files: [read3(RING_FILES[0]), read3(RING_FILES[1])] };
}
function lineNumbers(pieces) {
  return pieces.filter(isIntact).map(({ entry }) => entry.n);
}
var lowest = (numbers) => numbers.reduce((a, b) => Math.min(a, b), Infinity);
var highest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);
function layoutOfLines(pieces, capacity) {
  const numbers = [lineNumbers(pieces[0]), lineNumbers(pieces[1])];
  const file = highest(numbers[1]) > highest(numbers[0]) ? 1 : 0;
  const older = numbers[otherFile(file)];
  const olderLastN = highest(older);
  const newer = numbers[file].filter((n) => n > olderLastN);
  const fileFirstN = newer.length > 0 ? lowest(newer) : olderLastN + 1;
  return { capacity, file, fileFirstN, floor: Math.min(lowest(older), fileFirstN), fileLines: capacity / 2 };
}
function stateFor({ state: stored, files }, pieces) {
  if (!stored) {
    const { older, current, ...empty } = emptyImage(DEFAULT_CAPACITY);
    const identity = { session: "unknown", startedAt: "", sinceN: 1, pid: 0, host: "" };
    return { ...empty, ...identity, ...layoutOfLines(pieces, empty.capacity), open: true, emptying: false };
  }
  if (stored.open && files[stored.file].length === 0) return { ...stored, lastN: stored.lastN + 1 };
  const fileEndN = stored.fileFirstN + stored.fileLines;
  const isBehind = highest(lineNumbers(pieces[otherFile(stored.file)])) >= fileEndN || highest(lineNumbers(pieces[stored.file])) >= fileEndN;
  return isBehind ? { ...stored, ...layoutOfLines(pieces, stored.capacity), emptying: false } : stored;
}
function dropLeftovers(pieces, state) {
  const older = pieces[otherFile(state.file)];
  if (state.emptying && highest(lineNumbers(pieces[state.file])) < state.fileFirstN) pieces[state.file] = [];
  const lastLine = older.findLastIndex(({ entry }) => entry?.n === state.fileFirstN - 1);
  const isWhole = lastLine !== -1 || state.floor === state.fileFirstN;
  if (state.open && isWhole && !older.slice(lastLine + 1).some(isIntact)) older.length = lastLine + 1;
}
function vouchedN(pieces, state) {
  return pieces.reduce((n, { entry }) => entry ? Math.max(n, entry.n - 1 - (entry.unsynced ?? 0)) : n, state.lastN);
}
function inspectRing(bytes, isLive) {
  const { files } = bytes;
  const pieces = [decodePieces(files[0]), decodePieces(files[1])];
  const state = stateFor(bytes, pieces);
  dropLeftovers(pieces, state);
  const current = pieces[state.file];
  const tail = current.at(-1);
  if (isLive && tail && !tail.entry && files[state.file][tail.end] !== LF) current.pop();
  const inOrder = pieces[otherFile(state.file)].concat(current);
  const syncedN = state.open ? vouchedN(inOrder, state) : Infinity;
  const { floor, lastN, head, open } = state;
  const verified = verifyPieces(inOrder, { firstN: floor, lastN, head, complete: !open, isTorn: (n) => n > syncedN });
  const process2 = processOf(bytes.state, bytes.facts, isLive && open);
  return { ...verified, ...tallyAfter(state, state.lastN, verified.entries), state, pieces, process: process2 };
}
function contentsFound({ files }, found) {
  const { session, sinceN, pid, host, chainId, floor, file } = found.state;
  const lines = [otherFile(file), file].flatMap(
    (index) => found.pieces[index].map(({ start, end: end2 }) => files[index].subarray(start, end2))
  );
  const lastN = found.entries.at(-1)?.n ?? 0;
  const end = lastN > found.state.lastN ? { lastN, head: found.head } : { lastN: found.state.lastN, head: found.state.head };
  const torn = found.chain.breaks.filter(({ cause }) => cause === "torn").map(({ n }) => n);
  return {
    session,
    sinceN,
    pid,
    host,
    chainId,
    firstN: floor,
    ...end,
    openCalls: found.openCalls,
    failingTools: found.failingTools,
    process: found.process,
    torn,
    body: joinLines(lines)
  };
}

// builtin:node:timers
var builtin9 = process.getBuiltinModule("node:timers");
var node_timers_default = builtin9;

// src/ring/lock-note.ts
var NOTE = /^owner\.(\d+)-\d+-[a-z0-9]+$/;
var { setInterval, clearInterval } = node_timers_default;
function generationOfNote(name) {
  return Number(NOTE.exec(name)?.[1]);
}
function readNotes(disk, dir, names, generation) {
  const notes = [];
  for (const name of names.filter((name2) => generationOfNote(name2) >= generation)) {
    quietly(() => {
      const note = JSON.parse(disk.read(join(dir, name)).toString());
      const counts = generationOfNote(name) === generation || note.stampMs !== void 0;
      if (counts && Number.isSafeInteger(note.pid) && note.pid > 0) notes.push(note);
    });
  }
  return notes;
}

// src/ring/lock-holder.ts
var STAMP_LASTS_MS = 1e4;
var PIPE = "lock";
var GENERATION = /^lock\.(\d+)$/;
var lockName = (generation) => `lock.${generation}`;
function generationOf(name) {
  return Number(GENERATION.exec(name)?.[1]);
}
function highestGeneration(names) {
  return names.reduce((highest2, name) => Math.max(highest2, generationOf(name) || 0), 0);
}
function isSocket(disk, dir, generation) {
  return generation > 0 && disk.stat(join(dir, lockName(generation)))?.type !== "file";
}
function signOfLife(disk, dir, note, wasRefused) {
  const owner = disk.stateOfOwner(note);
  const isStampOld = note.stampMs !== void 0 && Date.now() - note.stampMs > STAMP_LASTS_MS;
  if (owner === "alive") {
    if (note.folder !== disk.stat(dir)?.id) return void 0;
    return { state: isStampOld || wasRefused && disk.refusesWhenBusy ? "silent" : "alive" };
  }
  if (owner === "dead" || owner === "unseen" && wasRefused) return void 0;
  return note.stampMs === void 0 || isStampOld ? void 0 : { state: "alive", stampMs: note.stampMs };
}
function holderByNotes(disk, dir, generation, wasRefused = false) {
  for (const note of readNotes(disk, dir, unlessAbsent(() => disk.list(dir)) ?? [], generation)) {
    const sign = signOfLife(disk, dir, note, wasRefused);
    if (sign) return { generation, ...sign };
  }
  return { generation, state: "dead" };
}
async function findHolder(disk, dir, answerMs) {
  if (disk.hasPipes) {
    const state = await disk.probe(dir, PIPE, answerMs);
    return { generation: 0, state: state === "gone" ? "dead" : state };
  }
  let vanished;
  for (; ; ) {
    const generation = highestGeneration(unlessAbsent(() => disk.list(dir)) ?? []);
    if (generation === vanished || !isSocket(disk, dir, generation)) return holderByNotes(disk, dir, generation);
    const state = await disk.probe(dir, lockName(generation), answerMs);
    if (state === "dead") return holderByNotes(disk, dir, generation, true);
    if (state !== "gone") return { generation, state };
    vanished = generation;
  }
}
function isForbidden(error) {
  return ["EACCES", "EPERM", "ERR_ACCESS_DENIED"].includes(systemCode(error) ?? "");
}
function holderWithoutSocket(disk, dir) {
  const names = disk.list(dir);
  const generation = highestGeneration(names);
  if (readNotes(disk, dir, names, generation).length > 0) return holderByNotes(disk, dir, generation).state;
  const state = readState(disk, dir);
  const owner = state?.open && { host: state.host, pid: state.pid, startedMs: Date.parse(state.startedAt) };
  return owner && disk.stateOfOwner(owner) === "alive" ? "alive" : "dead";
}

// src/ring/lock.ts
var { setTimeout } = node_timers_default;
async function probeLock(disk, dir, answerMs) {
  try {
    return (await findHolder(disk, dir, answerMs)).state;
  } catch (error) {
    if (!isForbidden(error)) throw error;
    return holderWithoutSocket(disk, dir);
  }
}

// src/ring/read.ts
var MAX_ATTEMPTS = 200;
function writerOf({ open, client, crashed, isWorker }, isLocked) {
  if (open && isLocked) return "live";
  if (client?.hasLeft) return "closed";
  if (client) return isClientAlive(client) ? "attended" : "dead";
  return open && !isWorker || crashed ? "dead" : "closed";
}
function readingOf(bytes, found, isLocked) {
  const { state, entries, head, chain, openCalls, failingTools } = found;
  const { session, sinceN, pid, host } = state;
  const writer = state.client && isLocked ? "attended" : writerOf(state, isLocked);
  const reason = writer === "dead" ? reasonOfDeath(found, found.process) : writer === "closed" ? "closed" : "live";
  const at = entries.at(-1)?.at ?? state.startedAt;
  const trail = {
    session,
    reason,
    at,
    entries,
    head,
    chain,
    writer,
    pid,
    host,
    sinceN,
    openCalls,
    ...found.process
  };
  if (failingTools) trail.failingTools = failingTools;
  return {
    trail,
    state,
    totals() {
      const { calls, incidents } = found.totals;
      const neverEnded = isRunning(trail) ? [] : pairCalls(trail).filter((call) => call.state === "open" && call.n >= sinceN);
      return { calls, incidents: incidents + neverEnded.length };
    },
    contents: () => contentsFound(bytes, found)
  };
}
function newestLinked(bytes) {
  const found = inspectRing(bytes, true);
  const { entries } = found;
  const linked = entries.slice(entries.findLastIndex(({ n }, index) => entries[index - 1]?.n !== n - 1));
  const floor = linked[0]?.n ?? found.state.lastN + 1;
  const [first, second] = found.pieces.map(
    (pieces) => pieces.filter((piece) => isIntact(piece) && piece.entry.n >= floor)
  );
  const end = linked.length > 0 && { lastN: linked.at(-1).n, head: found.head };
  return {
    ...found,
    entries: linked,
    chain: chainOf([]),
    pieces: [first, second],
    state: { ...found.state, floor, ...end }
  };
}
async function readRing(disk, dir, isLocked = async () => await probeLock(disk, dir) !== "dead") {
  let lastBreaks;
  for (let attempt = 1; ; attempt++) {
    const wasLocked = await isLocked();
    const bytes = readRingBytes(disk, dir);
    const isSteady = () => readState(disk, dir)?.seq === bytes.state?.seq;
    if (wasLocked ? isSteady() : !await isLocked() && isSteady()) {
      const found = inspectRing(bytes, wasLocked);
      const breaks = JSON.stringify(found.chain.breaks);
      if (!wasLocked || found.chain.ok || breaks === lastBreaks) return readingOf(bytes, found, wasLocked);
      lastBreaks = breaks;
    }
    if (attempt === MAX_ATTEMPTS) return readingOf(bytes, newestLinked(bytes), true);
  }
}

// src/snapshot/header.ts
function isHeader(value) {
  const { blackbox, session, reason, at, head, firstN, lines } = value;
  const hasTexts = [session, reason, at, head].every((text2) => typeof text2 === "string");
  return hasTexts && [blackbox, firstN, lines].every(Number.isSafeInteger);
}

// src/ring/runs/rows.ts
var RESULT_OPENING = '{"result":';

// src/snapshot/run-snapshot.ts
var FIRST_PLACE = 2;
function verifyRun(header, body) {
  const { firstN, head, steps = [], resultsHash } = header;
  const rows = [...lineSpans(body)].map(({ start, end }) => body.subarray(start, end));
  const firstResult = rows.findIndex((row) => row.toString("latin1", 0, RESULT_OPENING.length) === RESULT_OPENING);
  const resultRows = firstResult === -1 ? [] : rows.splice(firstResult);
  let lastN = firstN;
  const numbers = steps.map((step2) => lastN += step2);
  const places = new Map(numbers.map((n, index) => [n, FIRST_PLACE + index]));
  const pieces = decodePieces(joinLines(rows)).map((piece) => {
    const place = piece.entry && places.get(piece.entry.n);
    return place ? { ...piece, entry: { ...piece.entry, n: place } } : { start: piece.start, end: piece.end };
  });
  const lastPlace = FIRST_PLACE + numbers.length - 1;
  const expected = { firstN: FIRST_PLACE, lastN: lastPlace, head, complete: true, isTorn: () => false };
  const verified = verifyPieces(pieces, expected);
  const numbered = (placed) => ({
    ...placed,
    n: numbers[placed.n - FIRST_PLACE] ?? lastN + 1
  });
  const entries = verified.entries.map(numbered);
  const breaks = verified.chain.breaks.map(numbered);
  const foundHash = resultsHash === void 0 && resultRows.length === 0 ? void 0 : sha256(joinLines(resultRows));
  const isLinked = breaks.length > 0 || (entries[0]?.prev ?? head) === (resultsHash ?? GENESIS);
  if (foundHash !== resultsHash || !isLinked) {
    breaks.push({ n: lastN + 1, cause: resultRows.length > 0 ? "altered" : "missing", lines: 1, inResults: true });
  }
  return { entries, head: numbers.length > 0 ? verified.head : head, chain: chainOf(breaks), resultRows };
}

// src/snapshot/read.ts
var OPENING_BYTES = 256 * 1024;
var BOM = Buffer.from("\uFEFF");
var VERSION = /^\{.*?"blackbox": ?(\d+)[,}]/;
var OPTIONAL_KEYS = ["run", "runFacts", "guard", "stack", "imported", "failingTools"];
var HEADER_N = 0;
function splitHeader(bytes, path) {
  const from = bytes.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0;
  const [{ start, end } = { start: 0, end: 0 }] = lineSpans(bytes, from);
  const firstLine = bytes.subarray(start, end);
  const sealed = unseal(firstLine);
  refuseNewerFormat(
    sealed ? sealed.blackbox : Number(VERSION.exec(firstLine.toString("latin1", 0, OPENING_BYTES))?.[1]),
    path,
    firstLine.includes('"steps":') ? RUN_FORMAT_VERSION : FORMAT_VERSION
  );
  if (sealed && isHeader(sealed)) return { header: sealed, firstLine, body: bytes.subarray(end) };
  return { firstLine, body: bytes.subarray(start) };
}
function notASnapshot(path, firstLine) {
  let problem = "is not a snapshot: it has no header and no recorded line. For a log of your own, use blackbox import";
  if (firstLine.length === 0) problem = "is not a snapshot: it is empty";
  if (firstLine.includes('"blackbox"'))
    problem = "is a snapshot that was reformatted or cut short: none of its checksums hold";
  return new BlackboxError("BLACKBOX_UNREADABLE", `${path} ${problem}.`);
}
function trailWithoutHeader(body, path) {
  const pieces = decodePieces(body);
  const first = pieces.findIndex(isIntact);
  if (first === -1) throw notASnapshot(path, body.subarray(0, pieces[0]?.end));
  const firstN = pieces[first].entry.n;
  const verified = verifyPieces(pieces.slice(first), {
    firstN,
    lastN: 0,
    head: "",
    complete: false,
    isTorn: () => false
  });
  const lostHeader = { n: HEADER_N, cause: first === 0 ? "missing" : "altered", lines: 1 };
  const chain = chainOf([lostHeader, ...verified.chain.breaks]);
  return { session: "unknown", reason: "unknown", at: verified.entries.at(-1).at, ...verified, chain };
}
function readSnapshot(disk, path) {
  const opening = disk.read(path, OPENING_BYTES);
  if (!opening.includes(SEAL_KEY)) throw notASnapshot(path, splitHeader(opening, path).firstLine);
  const { header, body } = splitHeader(opening.length < OPENING_BYTES ? opening : disk.read(path), path);
  return header ? snapshotOf(header, body) : { trail: trailWithoutHeader(body, path) };
}
function snapshotOf(header, body) {
  const { session, reason, at, pid, host, firstN, lines, head, torn = [], sinceN, openCalls = [] } = header;
  const { resultRows, ...verified } = header.steps ? verifyRun(header, body) : { ...verifyContents({ body, firstN, lastN: firstN + lines - 1, head, torn }), resultRows: void 0 };
  const known = Object.fromEntries(OPTIONAL_KEYS.filter((key) => key in header).map((key) => [key, header[key]]));
  return {
    header,
    resultRows,
    trail: { ...header.process, session, reason, at, ...verified, pid, host, sinceN, openCalls, ...known }
  };
}

// src/snapshot/load.ts
function typeOfPath(disk, path) {
  const type = disk.stat(path)?.type;
  if (type === void 0) throw new BlackboxError("BLACKBOX_NOT_FOUND", `${path} does not exist.`);
  if (type === "other") throw new BlackboxError("BLACKBOX_UNREADABLE", `${path} is neither a file nor a folder.`);
  if (type === "file" && RING_FILES.some((name) => name === basename(path))) {
    throw new BlackboxError("BLACKBOX_UNREADABLE", `${path} is half of a ring. Give its folder, ${dirname(path)}.`);
  }
  return type;
}
function requireRing(disk, dir) {
  if (hasRing(disk, dir)) return;
  const snapshots = join(dir, SNAPSHOTS_FOLDER);
  const inner = disk.list(dir).map((name) => join(dir, name)).find((path) => disk.stat(path)?.type === "folder" && hasRing(disk, path));
  let advice = inner ? `Give a folder that does, such as ${inner}.` : "Give a folder that a recorder wrote to, or a snapshot.";
  if (disk.stat(snapshots)) advice = `Give one of the files in ${snapshots}.`;
  throw new BlackboxError("BLACKBOX_NOT_FOUND", `${dir} holds no ring. ${advice}`);
}
async function loadFrom(disk, path) {
  try {
    if (typeOfPath(disk, path) === "file") return readSnapshot(disk, path).trail;
    requireRing(disk, path);
    return (await readRing(disk, path)).trail;
  } catch (error) {
    if (error instanceof BlackboxError || !systemCode(error)) throw error;
    throw new BlackboxError("BLACKBOX_UNREADABLE", `${path} cannot be read: ${messageOf(error)}.`, { cause: error });
  }
}
async function load(path) {
  if (typeof path !== "string" || path === "") throw badOption("path", "the path of a snapshot or a folder", path);
  return loadFrom(nodeDisk, path);
}

// src/claude-code/payload.ts
var MAX_PAYLOAD_MIB = 256;
var CHUNK_BYTES2 = 64 * 1024;
var EMPTY_PIPE_WAIT_MS = 2;
var unreadable = (why) => new BlackboxError("BLACKBOX_UNREADABLE", `The payload ${why}.`);
function readChunk() {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES2);
  for (; ; ) {
    try {
      return chunk.subarray(0, readSync(0, chunk));
    } catch (error) {
      if (systemCode(error) === "EOF") return Buffer.alloc(0);
      if (systemCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, EMPTY_PIPE_WAIT_MS);
    }
  }
}
function readStdin() {
  const decoder = new TextDecoder();
  let text2 = "";
  for (let chunk = readChunk(), bytes = 0; chunk.length > 0; chunk = readChunk()) {
    if ((bytes += chunk.length) > MAX_PAYLOAD_MIB * 2 ** 20) throw unreadable(`is larger than ${MAX_PAYLOAD_MIB} MiB`);
    text2 += decoder.decode(chunk, { stream: true });
  }
  return text2;
}
function readPayload() {
  const text2 = readStdin();
  let payload;
  try {
    payload = JSON.parse(text2);
  } catch {
    throw unreadable("on stdin is not JSON");
  }
  if (!isObject(payload) || typeof payload.session_id !== "string" || payload.session_id === "")
    throw unreadable("on stdin has no session_id");
  return payload;
}

// src/claude-code/sessions/folders.ts
var PROJECT_FILE = "project";
var PLAIN_ID = /^[a-z0-9][\w-]{0,99}$/i;
function sessionsRoot() {
  const { BLACKBOX_DIR, CLAUDE_PROJECT_DIR = "", XDG_STATE_HOME = "", LOCALAPPDATA } = process.env;
  if (BLACKBOX_DIR) return resolve(CLAUDE_PROJECT_DIR, BLACKBOX_DIR);
  const usual = process.platform === "win32" && LOCALAPPDATA || join(homedir(), ".local", "state");
  return join(isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : usual, "blackbox", "claude-code");
}
function sessionFolder(root, id) {
  return join(root, PLAIN_ID.test(id) ? id : `_${sha256(id).slice(0, 32)}`);
}
function projectOf(dir) {
  let project;
  quietly(() => project = readFileSync(join(dir, PROJECT_FILE), "utf8"));
  return project;
}

// src/snapshot/list.ts
function snapshotFolderNames(disk, dir) {
  return unlessAbsent(() => disk.list(join(dir, SNAPSHOTS_FOLDER))) ?? [];
}

// src/claude-code/sessions/list.ts
function writerOf2({ client }) {
  if (!client || client.hasLeft) return "closed";
  return isClientAlive(client) ? "attended" : "dead";
}
function readSession(path) {
  let session;
  quietly(() => {
    const project = projectOf(path);
    const state = project === void 0 ? void 0 : readState(nodeDisk, path);
    if (project === void 0 || !state) return;
    const { startedAt, lastN: lines } = state;
    const lastAt = statSync(join(path, STATE_FILE)).mtime.toISOString();
    const snapshots = snapshotFolderNames(nodeDisk, path).length;
    const writer = writerOf2(state);
    const neverEnded = writer === "attended" ? 0 : state.openCalls.length;
    const totals = { ...state.totals, incidents: state.totals.incidents + neverEnded };
    session = { session: state.session, path, project, writer, startedAt, lastAt, totals, lines, snapshots };
  });
  return session;
}
function listSessions(root) {
  return (unlessAbsent(() => nodeDisk.list(root)) ?? []).flatMap((name) => readSession(join(root, name)) ?? []).sort((a, b) => Date.parse(a.lastAt) - Date.parse(b.lastAt));
}
function ofProject(sessions, folder) {
  const holding = sessions.filter(({ project }) => join(folder, sep).startsWith(join(project, sep)));
  const longest = Math.max(...holding.map(({ project }) => project.length));
  return holding.filter(({ project }) => project.length === longest);
}
function lastOf(sessions) {
  return sessions.findLast(({ lines }) => lines > 0);
}

// src/claude-code/sessions/problems.ts
var PROBLEM_FILE = "hook.problem";
function problemIn(folder, sinceMs = 0) {
  let problem;
  quietly(() => {
    const path = join(folder, PROBLEM_FILE);
    if (statSync(path).mtimeMs >= sinceMs)
      problem = readFileSync(path, "utf8") || "A hook could not write to the disk.";
  });
  return problem;
}
function problemOf(dir, since) {
  const sinceMs = Date.parse(since ?? "") || 0;
  return problemIn(dir, sinceMs) ?? problemIn(dirname(dir), sinceMs);
}

// src/claude-code/sessions/status.ts
function sessionStatus(dir) {
  const session = readSession(dir);
  if (session) {
    const { writer, startedAt, lastAt, totals: totals2 } = session;
    return { writer, startedAt, lastAt, totals: totals2, problem: problemOf(dir, startedAt) };
  }
  const problem = problemOf(dir) ?? "No hook has run yet.";
  const totals = { calls: 0, incidents: 0 };
  return { writer: "closed", startedAt: (/* @__PURE__ */ new Date()).toISOString(), lastAt: null, totals, problem };
}

// src/claude-code/plugin/reader.ts
function previousSessionOf(dir) {
  const others = listSessions(dirname(dir)).filter(({ path }) => path !== dir);
  return lastOf(ofProject(others, process.cwd()))?.path;
}
async function read2() {
  const { session_id, pane, before, lang = localeLang(process.env) } = readPayload();
  const dir = sessionFolder(sessionsRoot(), session_id);
  const shown = pane === "last" ? previousSessionOf(dir) : pane && readSession(dir)?.path;
  const trail = shown === void 0 ? void 0 : await load(shown);
  const view = trail && buildView(viewSource(trail, { lang }), { before });
  return { lang, watched: [dir, dirname(dir)], status: sessionStatus(dir), view };
}
read2().then(
  (reading) => process.stdout.write(JSON.stringify(reading)),
  (error) => {
    process.stderr.write(messageOf(error));
    process.exitCode = 1;
  }
);
/*! Licences

black-box-recorder 0.2.0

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

xxhash-wasm 1.1.0

The MIT License (MIT)
=====================

Copyright (c) 2017 Michael Jungo

Permission is hereby granted, free of charge, to any person
obtaining a copy of this software and associated documentation
files (the “Software”), to deal in the Software without
restriction, including without limitation the rights to use,
copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the
Software is furnished to do so, subject to the following
conditions:

The above copyright notice and this permission notice shall be
included in all copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED “AS IS”, WITHOUT WARRANTY OF ANY KIND,
EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES
OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND
NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT
HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY,
WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING
FROM, OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR
OTHER DEALINGS IN THE SOFTWARE.
*/
