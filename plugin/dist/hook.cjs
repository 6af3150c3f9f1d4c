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

// builtin:node:fs
var builtin = process.getBuiltinModule("node:fs");
var node_fs_default = builtin;
var appendFileSync = /* @__PURE__ */ (() => builtin.appendFileSync)();
var closeSync = /* @__PURE__ */ (() => builtin.closeSync)();
var openSync = /* @__PURE__ */ (() => builtin.openSync)();
var readSync = /* @__PURE__ */ (() => builtin.readSync)();
var readFileSync = /* @__PURE__ */ (() => builtin.readFileSync)();
var rmSync = /* @__PURE__ */ (() => builtin.rmSync)();
var statSync = /* @__PURE__ */ (() => builtin.statSync)();
var writeFileSync = /* @__PURE__ */ (() => builtin.writeFileSync)();
var writeSync = /* @__PURE__ */ (() => builtin.writeSync)();

// src/chain/json.ts
var import_fast_json_stable_stringify = __toESM(require_fast_json_stable_stringify(), 1);
var LINE_SEPARATORS = /[\u2028\u2029]/g;
var MAY_NEED_ESCAPE = /["\\\u0000-\u001f\u2028\u2029\ud800-\udfff]/;
function escapeSeparators(json) {
  return json.replace(LINE_SEPARATORS, (char) => char === "\u2028" ? "\\u2028" : "\\u2029");
}
function canonicalJson(value) {
  return escapeSeparators((0, import_fast_json_stable_stringify.default)(value));
}
function quote(text2) {
  return MAY_NEED_ESCAPE.test(text2) ? escapeSeparators(JSON.stringify(text2)) : `"${text2}"`;
}
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

// src/claude-code/payload.ts
var MAX_PAYLOAD_MIB = 256;
var CHUNK_BYTES = 64 * 1024;
var EMPTY_PIPE_WAIT_MS = 2;
var unreadable = (why) => new BlackboxError("BLACKBOX_UNREADABLE", `The payload ${why}.`);
function readChunk() {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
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

// builtin:node:os
var builtin2 = process.getBuiltinModule("node:os");
var node_os_default = builtin2;
var homedir = /* @__PURE__ */ (() => builtin2.homedir)();

// builtin:node:path
var builtin3 = process.getBuiltinModule("node:path");
var resolve = /* @__PURE__ */ (() => builtin3.resolve)();
var isAbsolute = /* @__PURE__ */ (() => builtin3.isAbsolute)();
var join = /* @__PURE__ */ (() => builtin3.join)();
var dirname = /* @__PURE__ */ (() => builtin3.dirname)();
var basename = /* @__PURE__ */ (() => builtin3.basename)();

// builtin:node:crypto
var builtin4 = process.getBuiltinModule("node:crypto");
var node_crypto_default = builtin4;

// src/xxhash-binary.ts
var xxhash_binary_default = Buffer.from("AGFzbQEAAAABMAhgA39/fwF/YAN/f38AYAJ/fwBgAX8Bf2ADf39+AX5gA35/fwF+YAJ/fgBgAX8BfgMLCgAAAgEDBAUGAQcFAwEAAQdVCQNtZW0CAAV4eGgzMgAABmluaXQzMgACCHVwZGF0ZTMyAAMIZGlnZXN0MzIABAV4eGg2NAAFBmluaXQ2NAAHCHVwZGF0ZTY0AAgIZGlnZXN0NjQACQr7FgryAQEEfyAAIAFqIQMgAUEQTwR/IANBEGshBiACQaiIjaECaiEDIAJBievQ0AdrIQQgAkHPjKKOBmohBQNAIAMgACgCAEH3lK+veGxqQQ13QbHz3fF5bCEDIAQgAEEEaiIAKAIAQfeUr694bGpBDXdBsfPd8XlsIQQgAiAAQQRqIgAoAgBB95Svr3hsakENd0Gx893xeWwhAiAFIABBBGoiACgCAEH3lK+veGxqQQ13QbHz3fF5bCEFIAYgAEEEaiIATw0ACyACQQx3IAVBEndqIARBB3dqIANBAXdqBSACQbHP2bIBagsgAWogACABQQ9xEAELkgEAIAEgAmohAgNAIAFBBGogAktFBEAgACABKAIAQb3cypV8bGpBEXdBr9bTvgJsIQAgAUEEaiEBDAELCwNAIAEgAk9FBEAgACABLQAAQbHP2bIBbGpBC3dBsfPd8XlsIQAgAUEBaiEBDAELCyAAIABBD3ZzQfeUr694bCIAQQ12IABzQb3cypV8bCIAQRB2IABzCz8AIABBCGogAUGoiI2hAmo2AgAgAEEMaiABQYnr0NAHazYCACAAQRBqIAE2AgAgAEEUaiABQc+Moo4GajYCAAvDBAEGfyABIAJqIQYgAEEYaiEEIABBKGooAgAhAyAAIAAoAgAgAmo2AgAgAEEEaiIFIAUoAgAgAkEQTyAAKAIAQRBPcnI2AgAgAiADakEQSQRAIAMgBGogASAC/AoAACAAQShqIAIgA2o2AgAPCyADBEAgAyAEaiABQRAgA2siAvwKAAAgAEEIaiIDIAMoAgAgBCgCAEH3lK+veGxqQQ13QbHz3fF5bDYCACAAQQxqIgMgAygCACAEQQRqKAIAQfeUr694bGpBDXdBsfPd8XlsNgIAIABBEGoiAyADKAIAIARBCGooAgBB95Svr3hsakENd0Gx893xeWw2AgAgAEEUaiIDIAMoAgAgBEEMaigCAEH3lK+veGxqQQ13QbHz3fF5bDYCACAAQShqQQA2AgAgASACaiEBCyABIAZBEGtNBEAgBkEQayEIIABBCGooAgAhAiAAQQxqKAIAIQMgAEEQaigCACEFIABBFGooAgAhBwNAIAIgASgCAEH3lK+veGxqQQ13QbHz3fF5bCECIAMgAUEEaiIBKAIAQfeUr694bGpBDXdBsfPd8XlsIQMgBSABQQRqIgEoAgBB95Svr3hsakENd0Gx893xeWwhBSAHIAFBBGoiASgCAEH3lK+veGxqQQ13QbHz3fF5bCEHIAggAUEEaiIBTw0ACyAAQQhqIAI2AgAgAEEMaiADNgIAIABBEGogBTYCACAAQRRqIAc2AgALIAEgBkkEQCAEIAEgBiABayIB/AoAACAAQShqIAE2AgALC2EBAX8gAEEQaigCACEBIABBBGooAgAEfyABQQx3IABBFGooAgBBEndqIABBDGooAgBBB3dqIABBCGooAgBBAXdqBSABQbHP2bIBagsgACgCAGogAEEYaiAAQShqKAIAEAEL/wMCA34BfyAAIAFqIQYgAUEgTwR+IAZBIGshBiACQtbrgu7q/Yn14AB8IQMgAkKxqazBrbjUpj19IQQgAkL56tDQ58mh5OEAfCEFA0AgAyAAKQMAQs/W077Sx6vZQn58Qh+JQoeVr6+Ytt6bnn9+IQMgBCAAQQhqIgApAwBCz9bTvtLHq9lCfnxCH4lCh5Wvr5i23puef34hBCACIABBCGoiACkDAELP1tO+0ser2UJ+fEIfiUKHla+vmLbem55/fiECIAUgAEEIaiIAKQMAQs/W077Sx6vZQn58Qh+JQoeVr6+Ytt6bnn9+IQUgBiAAQQhqIgBPDQALIAJCDIkgBUISiXwgBEIHiXwgA0IBiXwgA0LP1tO+0ser2UJ+Qh+JQoeVr6+Ytt6bnn9+hUKHla+vmLbem55/fkKdo7Xqg7GNivoAfSAEQs/W077Sx6vZQn5CH4lCh5Wvr5i23puef36FQoeVr6+Ytt6bnn9+Qp2jteqDsY2K+gB9IAJCz9bTvtLHq9lCfkIfiUKHla+vmLbem55/foVCh5Wvr5i23puef35CnaO16oOxjYr6AH0gBULP1tO+0ser2UJ+Qh+JQoeVr6+Ytt6bnn9+hUKHla+vmLbem55/fkKdo7Xqg7GNivoAfQUgAkLFz9my8eW66id8CyABrXwgACABQR9xEAYLhgIAIAEgAmohAgNAIAIgAUEIak8EQCABKQMAQs/W077Sx6vZQn5CH4lCh5Wvr5i23puef34gAIVCG4lCh5Wvr5i23puef35CnaO16oOxjYr6AH0hACABQQhqIQEMAQsLIAFBBGogAk0EQCAAIAE1AgBCh5Wvr5i23puef36FQheJQs/W077Sx6vZQn5C+fPd8Zn2masWfCEAIAFBBGohAQsDQCABIAJJBEAgACABMQAAQsXP2bLx5brqJ36FQguJQoeVr6+Ytt6bnn9+IQAgAUEBaiEBDAELCyAAIABCIYiFQs/W077Sx6vZQn4iACAAQh2IhUL5893xmfaZqxZ+IgAgAEIgiIULTQAgAEEIaiABQtbrgu7q/Yn14AB8NwMAIABBEGogAUKxqazBrbjUpj19NwMAIABBGGogATcDACAAQSBqIAFC+erQ0OfJoeThAHw3AwAL9AQCA38EfiABIAJqIQUgAEEoaiEEIABByABqKAIAIQMgACAAKQMAIAKtfDcDACACIANqQSBJBEAgAyAEaiABIAL8CgAAIABByABqIAIgA2o2AgAPCyADBEAgAyAEaiABQSAgA2siAvwKAAAgAEEIaiIDIAMpAwAgBCkDAELP1tO+0ser2UJ+fEIfiUKHla+vmLbem55/fjcDACAAQRBqIgMgAykDACAEQQhqKQMAQs/W077Sx6vZQn58Qh+JQoeVr6+Ytt6bnn9+NwMAIABBGGoiAyADKQMAIARBEGopAwBCz9bTvtLHq9lCfnxCH4lCh5Wvr5i23puef343AwAgAEEgaiIDIAMpAwAgBEEYaikDAELP1tO+0ser2UJ+fEIfiUKHla+vmLbem55/fjcDACAAQcgAakEANgIAIAEgAmohAQsgAUEgaiAFTQRAIAVBIGshAiAAQQhqKQMAIQYgAEEQaikDACEHIABBGGopAwAhCCAAQSBqKQMAIQkDQCAGIAEpAwBCz9bTvtLHq9lCfnxCH4lCh5Wvr5i23puef34hBiAHIAFBCGoiASkDAELP1tO+0ser2UJ+fEIfiUKHla+vmLbem55/fiEHIAggAUEIaiIBKQMAQs/W077Sx6vZQn58Qh+JQoeVr6+Ytt6bnn9+IQggCSABQQhqIgEpAwBCz9bTvtLHq9lCfnxCH4lCh5Wvr5i23puef34hCSACIAFBCGoiAU8NAAsgAEEIaiAGNwMAIABBEGogBzcDACAAQRhqIAg3AwAgAEEgaiAJNwMACyABIAVJBEAgBCABIAUgAWsiAfwKAAAgAEHIAGogATYCAAsLvAIBBX4gAEEYaikDACEBIAApAwAiAkIgWgR+IABBCGopAwAiA0IBiSAAQRBqKQMAIgRCB4l8IAFCDIkgAEEgaikDACIFQhKJfHwgA0LP1tO+0ser2UJ+Qh+JQoeVr6+Ytt6bnn9+hUKHla+vmLbem55/fkKdo7Xqg7GNivoAfSAEQs/W077Sx6vZQn5CH4lCh5Wvr5i23puef36FQoeVr6+Ytt6bnn9+Qp2jteqDsY2K+gB9IAFCz9bTvtLHq9lCfkIfiUKHla+vmLbem55/foVCh5Wvr5i23puef35CnaO16oOxjYr6AH0gBULP1tO+0ser2UJ+Qh+JQoeVr6+Ytt6bnn9+hUKHla+vmLbem55/fkKdo7Xqg7GNivoAfQUgAULFz9my8eW66id8CyACfCAAQShqIAJCH4OnEAYL", "base64");

// src/chain/hash.ts
var GENESIS = "0".repeat(64);
var XXH64_DIGITS = 16;
var PAGE_BYTES = 65536;
var HEX_DIGITS = "0123456789abcdef";
var checksum = new DataView(new ArrayBuffer(8));
var digits = Buffer.alloc(XXH64_DIGITS);
var hasher;
var memory = new Uint8Array(0);
function startHashing() {
  try {
    return hasher ??= new WebAssembly.Instance(new WebAssembly.Module(xxhash_binary_default)).exports;
  } catch (cause) {
    const advice2 = cause instanceof RangeError ? "It reserves about 10 GB of address space: raise `ulimit -v`, or start Node with --disable-wasm-trap-handler." : "It is off under --jitless.";
    const message = `The recorder needs WebAssembly, which could not start (${messageOf(cause)}). ${advice2}`;
    throw new BlackboxError("BLACKBOX_UNSUPPORTED", message, { cause });
  }
}
function checksumOf(bytes) {
  const { mem, xxh64: hash } = startHashing();
  if (bytes.length > memory.length) {
    mem.grow(Math.max(0, Math.ceil((bytes.length - mem.buffer.byteLength) / PAGE_BYTES)));
    memory = new Uint8Array(mem.buffer);
  }
  memory.set(bytes);
  return hash(0, bytes.length, 0n);
}
function writeXxh64(bytes, target, offset) {
  checksum.setBigInt64(0, checksumOf(bytes));
  for (let at = 0; at < XXH64_DIGITS; at += 2) {
    const byte = checksum.getUint8(at >> 1);
    target[offset + at] = HEX_DIGITS.charCodeAt(byte >> 4);
    target[offset + at + 1] = HEX_DIGITS.charCodeAt(byte & 15);
  }
}
function xxh64(bytes) {
  writeXxh64(bytes, digits, 0);
  return digits.toString("latin1");
}
function viewOf(bytes, start, end) {
  return new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start);
}
function sha256(data) {
  return node_crypto_default.hash("sha256", data);
}

// src/ring/disk.ts
function writeWhole(file, bytes, position = 0) {
  file.write(bytes, 0, bytes.length, position);
}
function unlessAbsent(action) {
  try {
    return action();
  } catch (error) {
    if (systemCode(error) === "ENOENT") return void 0;
    throw error;
  }
}
function isDiskFull(error) {
  return ["ENOSPC", "EDQUOT", "EFBIG"].includes(systemCode(error) ?? "");
}
function meansNoLinks(error) {
  return !isDiskFull(error) && !["EEXIST", "EIO", "EROFS"].includes(systemCode(error) ?? "");
}
function uniqueName() {
  return `${process.pid}-${Math.random().toString(36).slice(2, 8)}${process.hrtime()[1].toString(36)}`;
}

// builtin:node:worker_threads
var builtin5 = process.getBuiltinModule("node:worker_threads");
var node_worker_threads_default = builtin5;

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
async function asOwnTask(fn) {
  const storage = own.storage ??= new (process.getBuiltinModule("node:async_hooks")).AsyncLocalStorage();
  const task = { isOver: false };
  own.tasks++;
  try {
    await storage.run(task, fn);
  } finally {
    task.isOver = true;
    if (--own.tasks === 0) storage.disable();
  }
}
var OWN_WORKER = /* @__PURE__ */ Symbol.for("black-box-recorder.own-worker");
function startOwnWorker(source, options) {
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  const env = { ...process.env, NODE_OPTIONS: "" };
  const streams = { stdout: true, stderr: true };
  const worker = asOwnCall(() => new Worker(source, { eval: true, execArgv: [], env, ...streams, ...options }));
  return Object.defineProperty(worker, OWN_WORKER, { value: true });
}

// src/ring/client.ts
function readProcess(pid) {
  try {
    const stat = node_fs_default.readFileSync(`/proc/${pid}/stat`, "latin1");
    const fields2 = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { state: fields2[0], started: fields2[19] };
  } catch {
    return {};
  }
}
function identifyClient(pid) {
  return { pid, started: readProcess(pid).started };
}
function isSameClient(a, b) {
  return a !== void 0 && a.pid === b?.pid && a.started === b.started;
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
var builtin6 = process.getBuiltinModule("node:net");
var node_net_default = builtin6;

// builtin:node:timers/promises
var builtin7 = process.getBuiltinModule("node:timers/promises");
var promises_default = builtin7;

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
    read(path, maxBytes, position = 0, into) {
      if (maxBytes === void 0) return fs.readFileSync(path);
      const bytes = into ?? Buffer.allocUnsafe(maxBytes);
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
function storeProject(dir, project) {
  if (!projectOf(dir)) writeFileSync(join(dir, PROJECT_FILE), project, { mode: FILE_MODE });
}

// src/ring/room.ts
var BLOCK_BYTES = 4096;
var LEFT_BYTES = 1024 * 1024;
var LEFT_TIMES = 8;
function requireRoom(disk, dir, bytes) {
  const taken = Math.max(bytes, BLOCK_BYTES);
  if (disk.freeBytes(dir) - taken >= Math.min(LEFT_BYTES, LEFT_TIMES * taken)) return;
  const message = "ENOSPC: the disk is nearly full, and the rest of it is left to the bot";
  throw Object.assign(new Error(message), { code: "ENOSPC" });
}

// src/ring/folder.ts
var STATE_FILE = "state";
var SNAPSHOTS_FOLDER = "snapshots";
var RING_FILES = ["ring-0.jsonl", "ring-1.jsonl"];
var KEY_FILE = "digest.key";
var KEY_BYTES = 32;
var IGNORE_FILE = ".gitignore";
var SLOT = /^[1-9]\d{0,3}$/;
function otherFile(file) {
  return file === 0 ? 1 : 0;
}
function hasRing(disk, dir) {
  return [STATE_FILE, ...RING_FILES].some((name) => disk.stat(join(dir, name))?.type === "file");
}
function topFolderOf(disk, dir) {
  return SLOT.test(basename(dir)) && hasRing(disk, dirname(dir)) ? dirname(dir) : dir;
}
function prepareFolder(disk, dir) {
  const made = disk.makeFolder(dir);
  if (disk.list(dir).length === 0) quietly(() => writeIgnoreFile(disk, dir));
  return made;
}
function writeIgnoreFile(disk, dir) {
  requireRoom(disk, dir, BLOCK_BYTES);
  const file = disk.create(join(dir, IGNORE_FILE));
  try {
    writeWhole(file, Buffer.from("*\n"));
  } finally {
    file.close();
  }
}
function syncNames(disk, folder, top) {
  disk.syncFolder(folder);
  const topLength = resolve(top).length;
  for (let child = resolve(folder); child.length >= topLength && child !== dirname(child); child = dirname(child)) {
    try {
      disk.syncFolder(dirname(child));
    } catch (error) {
      if (systemCode(error) !== "EACCES") throw error;
    }
  }
}
function storedKey(disk, dir) {
  const key = unlessAbsent(() => disk.read(join(dir, KEY_FILE)));
  return key?.length === KEY_BYTES && key.some((byte) => byte !== 0) ? key : void 0;
}
function digestKey(disk, dir) {
  let key;
  quietly(() => key = storedKey(disk, dir));
  return key ?? node_crypto_default.randomBytes(KEY_BYTES);
}
function storeDigestKey(disk, dir, key, durable) {
  const file = disk.open(join(dir, KEY_FILE));
  try {
    if (!storedKey(disk, dir)) {
      file.truncate(0);
      writeWhole(file, key);
    }
    if (durable) file.sync();
  } finally {
    file.close();
  }
}

// src/claude-code/sessions/problems.ts
var PROBLEM_FILE = "hook.problem";
function keepProblem(folders, message) {
  let isKept = false;
  for (const folder of folders) {
    quietly(() => {
      prepareFolder(nodeDisk, folder);
      writeFileSync(join(folder, PROBLEM_FILE), message, { mode: FILE_MODE });
      isKept = true;
    });
    if (isKept) return;
  }
}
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

// src/chain/seal.ts
var SEAL_KEY = ',"xxh":"';
var BLANK_SEAL = Buffer.from(`${SEAL_KEY}${"0".repeat(XXH64_DIGITS)}"}`);
var SEAL_BYTES = BLANK_SEAL.length;
var MAX_SEALED_BYTES = 4 * 1024 * 1024;
function sealOf(body) {
  return `${SEAL_KEY}${xxh64(body)}"}`;
}
function writeSeal(target, start, end) {
  target.set(BLANK_SEAL, end);
  writeXxh64(viewOf(target, start, end), target, end + SEAL_KEY.length);
}
function seal(value) {
  const body = canonicalJson(value).slice(0, -1);
  return body + sealOf(Buffer.from(body));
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
var MAX_FRAME_BYTES = 512;
function scalar(value) {
  return typeof value === "string" ? quote(value) : String(value);
}
function lineBody(fields2, place) {
  let body = fields2.after === void 0 ? "{" : `{"after":${fields2.after},`;
  if (fields2.agent !== void 0) body += `"agent":${quote(fields2.agent)},`;
  body += `"args":${fields2.args},"at":"${place.at}","code":${scalar(fields2.code)}`;
  if (fields2.digest !== void 0) body += `,"digest":${quote(fields2.digest)}`;
  body += `,"duplicate":${fields2.duplicate}`;
  if (fields2.error !== void 0) body += `,"error":${quote(fields2.error)}`;
  if (fields2.fault !== void 0) body += `,"fault":"${fields2.fault}"`;
  if (fields2.id !== void 0) body += `,"id":${scalar(fields2.id)}`;
  body += `,"kind":"${fields2.kind}"`;
  if (fields2.meta !== void 0) body += `,"meta":${fields2.meta}`;
  if (fields2.model !== void 0) body += `,"model":${fields2.model}`;
  body += `,"ms":${fields2.ms},"n":${place.n},"note":${scalar(fields2.note)}`;
  if (place.of !== void 0) body += `,"of":${place.of}`;
  body += `,"ok":${fields2.ok}`;
  if (fields2.parent !== void 0) body += `,"parent":${fields2.parent}`;
  if (fields2.phase !== void 0) body += ',"phase":"start"';
  if (fields2.place !== void 0) body += `,"place":${quote(fields2.place)}`;
  body += `,"prev":"${place.prev}"`;
  if (fields2.result !== void 0) body += `,"result":${fields2.result}`;
  body += `,"retry_after_ms":${fields2.retry_after_ms}`;
  if (fields2.role !== void 0) body += `,"role":"${fields2.role}"`;
  if (fields2.run !== void 0) body += `,"run":${quote(fields2.run)}`;
  if (fields2.runSeq !== void 0) body += `,"runSeq":[${fields2.runSeq.join()}]`;
  if (fields2.sameError !== void 0) body += `,"sameError":${fields2.sameError}`;
  if (fields2.stack !== void 0) body += `,"stack":${quote(fields2.stack)}`;
  if (fields2.status !== void 0) body += `,"status":${fields2.status}`;
  if (fields2.stub) body += ',"stub":true';
  body += `,"tool":${quote(fields2.tool)}`;
  if (place.unsynced) body += `,"unsynced":${place.unsynced}`;
  return body;
}
function mostLineBytes(body) {
  return 3 * body.length + SEAL_BYTES + 1;
}
function writeLine(target, offset, body) {
  const bodyEnd = offset + target.write(body, offset);
  writeSeal(target, offset, bodyEnd);
  target[bodyEnd + SEAL_BYTES] = LF;
  return bodyEnd + SEAL_BYTES + 1;
}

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
  for (let step = PADDING.length; step >= 16 && bytes[end - 1] === SPACE; step /= 16) {
    while (end - start >= step && isPadding(viewOf(bytes, end - step, end))) end -= step;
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
function decodePieces(bytes) {
  const pieces = [];
  for (const span of lineSpans(bytes)) {
    const piece = decodeLine(bytes, span);
    if (piece) pieces.push(piece);
    else for (const found of salvage(bytes, span)) pieces.push(found);
  }
  return pieces;
}
function isIntact(piece) {
  return piece.entry !== void 0;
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
function isSameWriter(a, b) {
  return a.session === b.session && a.startedAt === b.startedAt && a.pid === b.pid;
}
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
function* smallerForms(state) {
  yield state;
  let openCalls = state.openCalls.map((call) => ({ ...call, args: {} }));
  let { failingTools } = state;
  while (openCalls.length > 0 || failingTools) {
    yield { ...state, openCalls, failingTools };
    if (openCalls.length > (failingTools?.length ?? 0)) openCalls = openCalls.slice(0, -1);
    else failingTools = failingTools.length > 1 ? failingTools.slice(0, -1) : void 0;
  }
  yield { ...state, openCalls, failingTools };
}
function encodeSlot(state, seq) {
  let text2 = "";
  for (const form of smallerForms(state)) {
    text2 = seal({ ...form, blackbox: FORMAT_VERSION, seq });
    if (Buffer.byteLength(text2) < SLOT_BYTES) break;
  }
  const bytes = Buffer.alloc(SLOT_BYTES, SPACE);
  bytes.write(text2);
  bytes[SLOT_BYTES - 1] = LF;
  return bytes;
}
var StateWriter = class {
  file;
  #seq;
  #slot;
  /** `found` must be durable already. */
  constructor(file, found) {
    this.file = file;
    this.#seq = found?.seq ?? 0;
    this.#slot = found ? 1 - found.slot : 0;
    const size = file.size();
    if (size < STATE_BYTES) writeWhole(file, Buffer.alloc(STATE_BYTES - size, SPACE), size);
  }
  write(state) {
    writeWhole(this.file, encodeSlot(state, ++this.#seq), this.#slot * SLOT_BYTES);
  }
  isInPlace() {
    return this.file.isInPlace(STATE_BYTES);
  }
  /** Call after a sync: the slot just written is now the one to keep. */
  switchSlots() {
    this.#slot = 1 - this.#slot;
  }
};

// src/chain/verify.ts
function chainOf(breaks) {
  return { ok: breaks.length === 0, brokenAt: breaks[0]?.n ?? null, breaks };
}
function verifyPieces(pieces, expected) {
  const { lines, repeated: repeated2 } = sortLines(pieces);
  const breaks = /* @__PURE__ */ new Map();
  const altered = [...brokenLinks(lines, expected), ...repeated2, ...strays(lines, expected)];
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
  const repeated2 = [];
  for (const line of pieces.filter(isIntact).sort((a, b) => a.entry.n - b.entry.n)) {
    if (line.entry.n === lines.at(-1)?.entry.n) repeated2.push(line.entry.n);
    else lines.push(line);
  }
  return { lines, repeated: repeated2 };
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

// src/ring/contents.ts
var NEWLINE = Buffer.of(LF);
function joinLines(lines) {
  return Buffer.concat(lines.flatMap((line) => [line, NEWLINE]));
}
function linesFrom(lines, start) {
  const { body, torn } = lines;
  const n = unseal(body.subarray(start, body.indexOf(LF, start)))?.n;
  if (typeof n !== "number") return lines;
  return { ...lines, firstN: n, body: body.subarray(start), torn: torn.filter((tornN) => tornN >= n) };
}
function contentsOf(image, identity, maxBytes = Infinity) {
  const { session, sinceN, pid, host, chainId } = identity;
  const excess = Math.max(0, image.older.length + image.current.length - maxBytes);
  const current = image.current.subarray(Math.max(0, excess - image.older.length));
  const bytes = Buffer.concat([image.older.subarray(excess), NEWLINE, current, NEWLINE]);
  let length = 0;
  for (const { start, end } of lineSpans(bytes)) {
    length += bytes.copy(bytes, length, start, end);
    bytes[length++] = LF;
  }
  const { floor, lastN, head, openCalls, failingTools, capacity } = image;
  const contents = {
    capacity,
    session,
    sinceN,
    pid,
    host,
    chainId,
    firstN: floor,
    lastN,
    head,
    openCalls,
    failingTools,
    torn: [],
    body: bytes.subarray(0, length)
  };
  return excess > 0 ? linesFrom(contents, bytes.indexOf(LF) + 1) : contents;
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

// src/snapshot/header.ts
function headerFor(contents, cause, at) {
  const {
    session,
    pid,
    host,
    sinceN,
    firstN,
    lastN,
    head,
    openCalls,
    torn,
    chainId,
    failingTools,
    process: process2 = {}
  } = contents;
  return {
    ...cause,
    ...{ blackbox: FORMAT_VERSION, session, at, pid, host, sinceN, firstN, lines: lastN - firstN + 1, head },
    ...{ chainId, failingTools },
    ...Object.keys(process2).length > 0 && { process: process2 },
    ...openCalls.length > 0 && { openCalls },
    ...torn.length > 0 && { torn },
    ...contents.header
  };
}
function signedBytes(header) {
  return Buffer.from(canonicalJson({ ...header, signature: void 0, xxh: void 0 }));
}
function encodeHeader(header, signingKey) {
  return seal({
    ...header,
    signature: signingKey && node_crypto_default.sign(null, signedBytes(header), signingKey).toString("base64")
  });
}
function isHeader(value) {
  const { blackbox, session, reason, at, head, firstN, lines } = value;
  const hasTexts = [session, reason, at, head].every((text2) => typeof text2 === "string");
  return hasTexts && [blackbox, firstN, lines].every(Number.isSafeInteger);
}

// src/ring/runs/rows.ts
var RUNS_FILE = "runs.jsonl";
var NEXT_RUNS_FILE = ".runs-next";
var RESULT_OPENING = '{"result":';
function sealRow(body) {
  const bytes = Buffer.allocUnsafe(Buffer.byteLength(body) + SEAL_BYTES + 1);
  writeLine(bytes, 0, body);
  return bytes;
}
function encodeRow(row) {
  return sealRow(JSON.stringify(row).slice(0, -1));
}
function encodeResult(json, row, seq) {
  return sealRow(`${RESULT_OPENING}${json},"row":${row},"seq":${seq}`);
}

// src/snapshot/run-snapshot.ts
var FIRST_PLACE = 2;
function contentsOfRun({ id, facts, writer, entries, results, ringN, process: process2 }) {
  const resultRows = Buffer.concat(results.map((json, row) => encodeResult(json, row, facts.seq)));
  const resultsHash = facts.results && sha256(resultRows);
  let head = resultsHash ?? GENESIS;
  const lines = entries.map((entry) => {
    const line = Buffer.from(seal({ ...entry, prev: head, unsynced: void 0, xxh: void 0 }));
    head = sha256(line);
    return line;
  });
  const steps = entries.map(({ n }, index) => n - (entries[index - 1]?.n ?? n));
  const { session, sinceN, pid, host, chainId } = writer;
  return {
    ...{ session, sinceN, pid, host, chainId, process: process2, head, openCalls: [], torn: [] },
    firstN: entries[0]?.n ?? ringN + 1,
    lastN: entries.at(-1)?.n ?? ringN,
    body: Buffer.concat([joinLines(lines), resultRows]),
    header: { blackbox: RUN_FORMAT_VERSION, run: id, runFacts: facts, ringN, lines: lines.length, steps, resultsHash }
  };
}
function verifyRun(header, body) {
  const { firstN, head, steps = [], resultsHash } = header;
  const rows = [...lineSpans(body)].map(({ start, end }) => body.subarray(start, end));
  const firstResult = rows.findIndex((row) => row.toString("latin1", 0, RESULT_OPENING.length) === RESULT_OPENING);
  const resultRows = firstResult === -1 ? [] : rows.splice(firstResult);
  let lastN = firstN;
  const numbers = steps.map((step) => lastN += step);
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
var OPTIONAL_KEYS = ["run", "runFacts", "guard", "stack", "imported", "failingTools", "mappedSites"];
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
function readHeader(disk, path) {
  return splitHeader(disk.read(path, OPENING_BYTES), path).header;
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
function readSnapshot(disk, path, maxBytes) {
  const opening = disk.read(path, OPENING_BYTES);
  if (!opening.includes(SEAL_KEY)) throw notASnapshot(path, splitHeader(opening, path).firstLine);
  const { header, body } = splitHeader(opening.length < OPENING_BYTES ? opening : disk.read(path), path);
  return header ? snapshotOf(header, body, maxBytes) : { trail: trailWithoutHeader(body, path) };
}
function snapshotOf(header, body, maxBytes = Infinity) {
  const { session, reason, at, pid, host, firstN, lines, head, torn = [], sinceN, openCalls = [] } = header;
  const whole = { body, firstN, lastN: firstN + lines - 1, head, torn };
  const newest = body.length > maxBytes ? linesFrom(whole, body.indexOf(LF, -maxBytes) + 1) : whole;
  const { resultRows, ...verified } = header.steps ? verifyRun(header, body) : { ...verifyContents(newest), resultRows: void 0 };
  const known = Object.fromEntries(OPTIONAL_KEYS.filter((key) => key in header).map((key) => [key, header[key]]));
  return {
    header,
    resultRows,
    trail: { ...header.process, session, reason, at, ...verified, pid, host, sinceN, openCalls, ...known }
  };
}

// src/snapshot/list.ts
function snapshotFolderNames(disk, dir) {
  return unlessAbsent(() => disk.list(join(dir, SNAPSHOTS_FOLDER))) ?? [];
}
function isSnapshotName(name) {
  return name.endsWith(".jsonl") && !name.startsWith(".");
}
function lastNOf({ firstN, lines, ringN }) {
  return ringN ?? firstN + lines - 1;
}
function oldestFirst(a, b) {
  const compare = (x, y) => x < y ? -1 : x > y ? 1 : 0;
  const reach = ({ header }) => header ? lastNOf(header) : 0;
  return compare(a.header?.at ?? "", b.header?.at ?? "") || reach(a) - reach(b) || compare(a.path, b.path);
}
function inChainOrder(byTime) {
  const chains = /* @__PURE__ */ new Map();
  const chainAtPlace = byTime.map((listed2) => {
    const { header, path } = listed2;
    const id = !header || header.imported ? path : header.chainId ?? `${header.session} ${header.pid}`;
    const chain = chains.get(id) ?? [];
    chain.push(listed2);
    chains.set(id, chain);
    return chain;
  });
  for (const chain of chains.values()) chain.sort((a, b) => lastNOf(a.header) - lastNOf(b.header)).reverse();
  return chainAtPlace.map((chain) => chain.pop());
}
function listSnapshots(disk, dir, read2 = (path) => readHeader(disk, path)) {
  const byTime = snapshotFolderNames(disk, dir).filter(isSnapshotName).map((name) => {
    const listed2 = { path: join(dir, SNAPSHOTS_FOLDER, name) };
    quietly(() => listed2.header = read2(listed2.path));
    return listed2;
  }).sort(oldestFirst);
  return inChainOrder(byTime);
}

// src/claude-code/sessions/list.ts
function writerOf({ client }) {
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
    const writer = writerOf(state);
    const neverEnded = writer === "attended" ? 0 : state.openCalls.length;
    const totals = { ...state.totals, incidents: state.totals.incidents + neverEnded };
    session = { session: state.session, path, project, writer, startedAt, lastAt, totals, lines, snapshots };
  });
  return session;
}
function listSessions(root) {
  return (unlessAbsent(() => nodeDisk.list(root)) ?? []).flatMap((name) => readSession(join(root, name)) ?? []).sort((a, b) => Date.parse(a.lastAt) - Date.parse(b.lastAt));
}

// src/claude-code/sessions/prune.ts
var MAX_AGE_MS = 30 * 24 * 36e5;
var MAX_KEPT_OF_EACH = 30;
function isTroubled({ writer, snapshots }) {
  return writer === "dead" || snapshots > 0;
}
function pruneSessions(root, own2) {
  const ended = listSessions(root).filter(({ writer, path }) => writer !== "attended" && path !== own2);
  const recent = ended.filter(({ lines, lastAt }) => lines > 0 && Date.now() - Date.parse(lastAt) < MAX_AGE_MS);
  const kept = /* @__PURE__ */ new Set([
    ...recent.filter(isTroubled).slice(-MAX_KEPT_OF_EACH),
    ...recent.filter((session) => !isTroubled(session)).slice(-MAX_KEPT_OF_EACH)
  ]);
  for (const session of ended) if (!kept.has(session)) rmSync(session.path, { recursive: true, force: true });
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
  for (const [pattern, codeOf3] of CODES) {
    const match = pattern.exec(opening);
    if (match) return codeOf3(match[1]);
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
function parsedOpening(opening, mayBeCut) {
  const whole = parsedOrText(opening);
  if (whole !== opening || !mayBeCut) return whole;
  const text2 = opening.slice(0, opening.search(/[\s",][^\s",]*$/) + 1);
  let [closers, toLastComma] = ["", ""];
  for (const { 0: token, index } of text2.matchAll(/"(?:[^"\\]|\\.)*"?|[{}[\],]/g)) {
    if (token === "{" || token === "[") closers = (token === "{" ? "}" : "]") + closers;
    else if (token === "}" || token === "]") closers = closers.slice(1);
    else if (token === ",") toLastComma = text2.slice(0, index) + closers;
  }
  const values = [text2 + closers, `${text2}"${closers}`, toLastComma].map(parsedOrText);
  return values.find((value) => typeof value === "object") ?? text2;
}
function objectInText(text2, mayBeList = false) {
  const mayBeJson = text2.startsWith("{") || mayBeList && text2.startsWith("[");
  const value = mayBeJson && text2.length <= MAX_JSON_CHARS ? parsedOrText(text2) : void 0;
  return typeof value === "object" ? value : void 0;
}

// src/claude-code/calls.ts
var UNKNOWN = { ok: null };
var TURN_INTERRUPTED = "The turn was interrupted.";
var API_TOOL = "API";
var READING_TOOLS = /* @__PURE__ */ new Set([
  ...["Read", "NotebookRead", "Grep", "Glob", "LS", "LSP", "WebFetch", "WebSearch", "ToolSearch", "AskUserQuestion"],
  ...["TaskGet", "TaskList", "TaskOutput", "BashOutput", "CronList", "ListMcpResourcesTool", "ReadMcpResourceTool"],
  API_TOOL
]);
var DENIALS = [
  /^Permission (to use |for this |denied by )/,
  /^Claude requested permissions to /,
  /^The user doesn't want to /,
  /^This (\w+ )?command (requires approval|contains multiple operations)/,
  /^(PreToolUse|PermissionRequest):\S+ hook /,
  /^(Blocked by hook|Hook PreToolUse:|Execution stopped by PreToolUse hook)/,
  /^File is .{0,60}(denied by your permission settings|deny rule)/
];
var INTERRUPTION = /^(\[Request interrupted|\[Tool call (did not complete|skipped)|Interrupted by user|Cancelled: )/;
var CLIENT_ERROR = /^<tool_use_error>([^]*?)(?:<\/tool_use_error>|$)/;
var EXIT_STATUS = /^Exit code \d/;
var RESET_SECONDS = /(?<=limit reached\|)\d{10}$/;
function kindOf(tool) {
  return READING_TOOLS.has(tool) ? "read" : "write";
}
function roleOf(tool) {
  return tool === "AskUserQuestion" || tool === "ExitPlanMode" ? "wait" : void 0;
}
function argsOf(tool, input) {
  if (tool !== "AskUserQuestion" || !isObject(input)) return input;
  return { questions: input.questions };
}
function textOf(content) {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.flatMap((block) => isObject(block) && typeof block.text === "string" ? [block.text] : []).join("\n");
}
function unwrapped(text2) {
  return (CLIENT_ERROR.exec(text2)?.[1] ?? text2).trim();
}
function denial(text2) {
  const [message] = unwrapped(text2).split(/ The tool use was rejected| STOP what you|[^.]{0,40}the user said:/i, 1);
  return { ok: false, code: "DENIED", error: message || "Denied." };
}
function interruption(text2) {
  return { ok: false, code: "INTERRUPTED", error: unwrapped(text2) || "Interrupted." };
}
function apiFailure(code, shown, details) {
  const message = textOf(shown).replace(
    RESET_SECONDS,
    (seconds) => `${seconds} (resets ${new Date(+seconds * 1e3).toISOString()})`
  );
  const error = message.includes(textOf(details)) ? message : `${message}
${textOf(details)}`.trim();
  return { ok: false, code: textOf(code) || void 0, error: error || void 0 };
}
function toolError(text2) {
  const error = unwrapped(text2);
  return { ok: false, code: codeInText(error) ?? void 0, error: error || void 0 };
}
function evidentFailure(text2) {
  const message = unwrapped(text2);
  if (DENIALS.some((opening) => opening.test(message))) return denial(message);
  if (INTERRUPTION.test(message)) return interruption(message);
  return CLIENT_ERROR.test(text2) || EXIT_STATUS.test(text2) ? toolError(message) : void 0;
}
function resultOutcome({ is_error, content }, { toolDenialKind, toolCallEnded }) {
  if (is_error !== true) return { ok: true };
  const text2 = textOf(content);
  const evident = evidentFailure(text2);
  if (evident?.code === "INTERRUPTED") return evident;
  if (toolCallEnded === "stopped_during_run") return interruption(TURN_INTERRUPTED);
  return typeof toolDenialKind === "string" ? denial(text2) : evident ?? toolError(text2);
}

// src/claude-code/transcript-tail.ts
var TAIL_BYTES = 256 * 1024;
function tailLines(transcript) {
  let lines = [];
  quietly(() => {
    const stats = statSync(transcript);
    if (!stats.isFile()) return;
    const tail = Buffer.allocUnsafe(Math.min(stats.size, TAIL_BYTES));
    const fd = openSync(transcript, "r");
    try {
      lines = tail.toString("utf8", 0, readSync(fd, tail, 0, tail.length, stats.size - tail.length)).split("\n");
    } finally {
      closeSync(fd);
    }
  });
  return lines;
}
function stoppedOutcome(lines, id) {
  const key = `"tool_use_id":${JSON.stringify(id)}`;
  const line = lines.findLast((text2) => text2.includes(key));
  let outcome;
  quietly(() => {
    const record2 = JSON.parse(line ?? "");
    const block = record2.message.content.find((block2) => block2.tool_use_id === id);
    outcome = resultOutcome(block, record2);
  });
  return outcome?.code === "DENIED" || outcome?.code === "INTERRUPTED" ? outcome : void 0;
}

// src/outcome/services.ts
var LIMIT = ["rate-limit", "quota"];
var KNOWN_FAILURES = [
  // OpenAI's 429 and Groq's 413 for one request that is above the limit for a whole minute.
  { readAs: [...LIMIT, "invalid"], says: /\bRequest too large for\b/, fault: null, isLasting: true },
  // gRPC's libraries give RESOURCE_EXHAUSTED to an oversized message, sent or received, and etcd to a full database.
  // Firestore's bare "Quota exceeded." names no period.
  {
    readAs: LIMIT,
    status: null,
    name: /^RESOURCE_EXHAUSTED$/,
    says: /\b(?:message|metadata)\b.{0,40}\b(?:larger than|exceeds)|space exceeded|(?:^|: )Quota exceeded\.$/i,
    fault: null
  },
  // grpc-js gives UNAVAILABLE also where it reached no server.
  {
    name: /^UNAVAILABLE$/,
    says: /No connection established|Name resolution failed|Connection dropped/,
    fault: "network"
  },
  // Stripe's 402 is about a customer's card, and no quota of the bot's. In any other, a period is that of a price.
  { status: 402, says: /\b(?:card|zip code)\b|declin/i, fault: null },
  { status: 402, name: /card|declin/i, fault: null },
  { status: 402, readAs: ["quota"], fault: "quota" },
  // Z.ai, Moonshot and xAI answer an empty account with 429, and xAI and OpenRouter a spending cap with 403.
  { readAs: LIMIT, says: /\binsufficient balance\b|\bused all available credits\b/i, fault: "quota" },
  { status: 403, says: /\bused all available credits\b|\bKey limit exceeded\b/, fault: "quota" },
  // Google, Bedrock, Cerebras, OpenRouter and Twilio word all their limits alike, and only the period tells which will
  // soon pass. Google's `quotaId` names each one that is broken, and `limit: 0` is a model that the plan lacks.
  { readAs: LIMIT, says: /PerDay|\blimit: 0\b(?!\.\d)/, fault: "quota" },
  { readAs: LIMIT, says: /per[ _-]?(?:second|minute|min\b)/i, fault: "rate-limit" },
  // Groq's and OpenAI's limits for a day roll on, and say when the next request will pass.
  { readAs: ["rate-limit"], says: /\btry again in \d/i, fault: "rate-limit" },
  {
    readAs: LIMIT,
    says: /(?<!\$[\d.]{1,9} )per[ _-](?:day|month)|\b(?:daily|monthly) (?:\w+ )?(?:limit|cap)\b/i,
    fault: "quota"
  },
  // With no period, Gemini's words for any limit are those of OpenAI for a used-up quota.
  { name: /^RESOURCE_EXHAUSTED$/, says: /exceeded your current quota/, fault: "rate-limit" },
  // OpenRouter's 403 for a prompt that its moderation flagged.
  { status: 403, says: /\binput was flagged\b/, fault: "refused" },
  // Discord limits only with 429, and puts its bucket's headers on every reply.
  { status: 403, readAs: LIMIT, header: "x-ratelimit-bucket", fault: "permission" },
  // Telegram's getUpdates, while a second instance polls or a webhook is set. No state has changed.
  { says: /\bConflict: (?:terminated by|can't use getUpdates)/, fault: null },
  // MCP's specification gives an unknown tool the code of bad arguments. These are the words of its SDKs.
  {
    status: null,
    says: /^(?:MCP error -\d+: )*(?:Tool \S+ not found$|Unknown tool\b)/,
    fault: "not-found",
    advisedAs: -32601
  },
  {
    name: /^-32(?:602|002)$/,
    says: /\b(?:Prompt|Resource)\b.* not found$|\bUnknown (?:prompt|resource)/,
    fault: "not-found"
  },
  { name: /^-32602$/, says: /\b(?:Tool|Prompt|Resource) .* disabled$|\bOutput validation error/, fault: null },
  // JSON-RPC leaves -32000 to each server. The MCP SDK also uses it, for a closed connection.
  { name: /^-32000$/, status: null, says: /^(?:MCP error -32000: )?Connection closed$/, fault: "network" },
  { name: /^-32000$/, status: null, fault: null },
  // The MCP SDKs report an aborted request with the code of their timeout, and some servers a lost session.
  { name: /^(?:-32001|REQUEST_TIMEOUT)$/, says: /timed? ?out/i, fault: "timeout" },
  { name: /^(?:-32001|REQUEST_TIMEOUT)$/, says: /\boperation was aborted$|\bAbortError\b/, fault: "cancelled" },
  { name: /^-32001$/, status: null, says: /\S/, fault: null },
  // MySQL's error reference. Its SQL states, such as 23000 and 42000, each cover many kinds of error.
  { name: /^ER_(?:DUP_(?:ENTRY\w*|KEY|UNIQUE)|LOCK_NOWAIT)$/, fault: "conflict" },
  { name: /^ER_(?:DB|TABLE|COLUMN|PROC|SPECIFIC_)ACCESS_DENIED_ERROR$/, fault: "permission" },
  { name: /^ER_ACCESS_DENIED_(?:NO_PASSWORD_)?ERROR$/, fault: "auth" },
  { name: /^ER_(?:CON_COUNT_ERROR|TOO_MANY_USER_CONNECTIONS)$/, fault: "overloaded" },
  { name: /^ER_NO_SUCH_TABLE$/, fault: "invalid" },
  { name: /^ER_(?:NET_PACKET_TOO_LARGE|USER_LIMIT_REACHED)$/, fault: null }
];
function knownFailure(signs, fault) {
  return KNOWN_FAILURES.find(
    ({ readAs, status, name, says, header }) => (!readAs || readAs.includes(fault)) && (status === void 0 || status === signs.status) && (!name || signs.names.some((each) => name.test(String(each)))) && (!says || signs.messages.some((each) => says.test(each))) && (!header || Boolean(signs.header(header)))
  );
}

// src/outcome/vocabulary.ts
var MAX_NAME_CHARS = 80;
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
      err_(?:tls|ssl) err_http2_(?:(?:invalid|goaway)_session|(?:session|stream)_error) p1001 p1017`)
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
  ["protocol", words("^hpe ^http_parser_error$ eproto stray_output")],
  ["invalid", words("invalid validation bad_request illegal malformed unprocessable einval wrongtype zod_error")]
];
var BY_MESSAGE = [
  [
    "context",
    /(?:prompt|input) is too long|maximum (?:context|prompt) length|exceeds? (?:the |this model's )?(?:available )?context (?:window|limit|size|length)|context (?:length|window)\b.{0,20}\bexceed|input token count.{0,40}exceeds/i
  ],
  [
    "quota",
    /exceeded your current quota|credit balance is too low|insufficient (?:credits|quota)|out of credits|(?:reached|hit) your .{0,30}(?:usage|spend(?:ing)?) limit/i
  ],
  // A used-up plan, as Claude Code words it.
  [
    "quota",
    /\bout of (?:extra )?usage|(?:(?<!(?:memory|cpu|disk) )usage|weekly|\d-hour) limit reached|(?:(?:hit|reached) your (?:(?!rate)\S+ ){0,3}limit|(?<!rate )limit reached) (?:[·∙] resets|for this week)/i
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
    /\bunauthori[sz]ed\b|authentication (?:failed|required)|(?:invalid|incorrect) (?:api[ -]key|credentials)|api key not valid|denied for user .{0,200}\(using password|(?:token|jwt) (?:has |is )?expired/i
  ],
  [
    "permission",
    /\b(?:permission|access|command) denied\b|\bnot authori[sz]ed (?:on|to)\b|^missing (?:permissions|access)$|\bnot accessible by\b|^must have .{0,20}(?:rights|access)\b/i
  ],
  [
    "network",
    /^(?:fetch failed|socket hang up|connection error)|\bconnection (?:is |was )?(?:closed|terminated|refused|reset|lost)\b|can't reach .{0,20}server|\bnet::ERR_(?:CONNECTION_(?!TIMED)|NAME_NOT_RESOLVED)/i
  ],
  ["conflict", /duplicate (?:key|entry)|unique constraint/i],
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
  // As a class, ProtocolError is any error of Puppeteer's browser or of an MCP server.
  ["PROTOCOL_ERROR", "protocol"],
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
  ["conflict", /^(?:23505|40001|40P01|55P03)/],
  ["overloaded", /^(?:53300|57P03)/],
  ["invalid", /^(?:22|23|3D|42)/]
];
var GRPC_NAMES = `OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS
  PERMISSION_DENIED RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED INTERNAL UNAVAILABLE
  DATA_LOSS UNAUTHENTICATED`.split(/\s+/);
var firstMatch = (rules, text2) => rules.find(([, rule]) => rule.test(text2))?.[0];
function faultOfName(name) {
  if (typeof name === "number" || name.length > MAX_NAME_CHARS || BY_EXACT_CODE.has(name))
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

// builtin:node:util
var builtin8 = process.getBuiltinModule("node:util");
var inspect = /* @__PURE__ */ (() => builtin8.inspect)();
var isDeepStrictEqual = /* @__PURE__ */ (() => builtin8.isDeepStrictEqual)();
var types = /* @__PURE__ */ (() => builtin8.types)();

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
function skippingAbsent(read2) {
  let checked2;
  return (value, key) => {
    if (typeof value !== "object" || value === null) return void 0;
    if (value !== checked2 && !inheritsFromProxy(value)) checked2 = value;
    return value === checked2 && !(key in value) ? void 0 : read2(value, key);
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
function platformPrototype(name) {
  return globalThis[name]?.prototype;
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

// builtin:node:querystring
var builtin9 = process.getBuiltinModule("node:querystring");
var node_querystring_default = builtin9;
var unescape = /* @__PURE__ */ (() => builtin9.unescape)();

// src/outcome/reason.ts
var REASON_KEYS = `message Message msg errorMessage error_message errorMessages error_description description title
  detail reason error errors`.split(/\s+/);
var MAX_DEPTH = 5;
var MAX_MESSAGES = 3;
var MAX_PATH_KEYS = 8;
var MAX_HELD_CHARS = 2048;
var MIN_ECHO_CHARS = 8;
var ECHO_CHARS = 40;
var MARKED_REASON = /<(?:title|message)(?: [^<>]*)?>([^<]*)</i;
var NO_WORDS = /^\[?\s*(?:\{|")|^--\S|^[^\s=]+=\S*$|^[A-Z]+ \S+ HTTP\/\d|[^\P{Cc}\t]|\uFFFD/u;
var NO_REASON = /^(?:error)?$/i;
var PRINTED_OBJECTS = /(?:\[\s{0,8})?\{[\s"'\\](?:.*\}(?:\s*\])?)?/s;
var PARSED_TEXT = /(?<=', )(?:\.{3})?".{0,60}"(?:\.{3})?(?= is not valid JSON)/s;
var PARAMETERS = /\nparam(?:eter)?s: .*?(?=\n {4}at |$)/is;
var UNREAD_REPLY = /((?:Type validation|JSON parsing) failed[^\n]{0,200}?: (?:Value|Text): ).*?(?=\nError message: |$)/gs;
var GENERATED = /(?=[a-z]{0,64}\d)[a-z\d]{20}|[\da-f-]{32}/i;
function heldReply(part2) {
  const [metadata, status] = [peek(part2, "metadata"), peek(part2, "statusCode")];
  const reply = peek(metadata, "provider_name") ? peek(metadata, "raw") : typeof status === "number" && status >= 400 && peek(part2, "responseBody");
  if (typeof reply !== "string") return reply;
  return objectInText(reply, true) ?? parsedOpening(reply.slice(0, MAX_HELD_CHARS), reply.length > MAX_HELD_CHARS);
}
function messagesInBody(body, depth = 0) {
  return typeof body === "string" ? messagesInText(body.trim()) : messagesIn(body, depth);
}
function messagesIn(value, depth = 0) {
  if (typeof value === "string") return [value.trim()];
  if (!isInspectable(value) || depth >= MAX_DEPTH) return [];
  const parts = Array.isArray(value) ? [peek(value, 0)] : REASON_KEYS.map((key) => peek(value, key));
  return [
    ...parts.flatMap((part2) => messagesIn(part2, depth + 1)),
    ...messagesOfField(peek(value, "errors"), depth + 1),
    ...messagesInBody(heldReply(value), depth + 1)
  ];
}
function messagesOfField(errors, depth) {
  const path = [];
  while (isInspectable(errors) && !Array.isArray(errors) && path.length < MAX_PATH_KEYS) {
    path.push(Object.keys(errors)[0] ?? "");
    errors = peek(errors, path.at(-1));
  }
  const field = path.filter((key) => key !== "_errors").join(".");
  return field && typeof errors === "object" ? messagesIn(errors, depth).map((text2) => `${field}: ${text2}`) : [];
}
function messagesInText(text2) {
  const line = text2.startsWith("<") ? MARKED_REASON.exec(text2)?.[1] ?? "" : text2.split("\n", 1)[0];
  return NO_WORDS.test(line.trim()) ? [] : [line.replace(/\s+/g, " ").trim()];
}
function withoutEcho(message, sent) {
  const asForm = unescape(sent.replaceAll("+", " "));
  if (sent.includes(message) || asForm.includes(message) || sent.includes(JSON.stringify(message).slice(1, -1)))
    return "";
  const opening = sent.trim().split("\n", 1)[0].slice(0, ECHO_CHARS);
  const start = opening.length < MIN_ECHO_CHARS ? -1 : message.indexOf(opening);
  return start === -1 ? message : message.slice(0, start).replace(/[\s:'"]{1,8}$/, "");
}
function withoutPayload(message) {
  return message.replace(PARAMETERS, "").replace(UNREAD_REPLY, "$1\u2026");
}
function withoutInput(message) {
  return withoutPayload(message.replace(PARSED_TEXT, '"\u2026"'));
}
function withoutData(whole, sent = "") {
  const message = withoutInput(whole);
  const found = PRINTED_OBJECTS.exec(message);
  if (!found) return message;
  const [printed, value] = [found[0], parsedOrText(found[0])];
  const rest = message.slice(found.index + printed.length);
  const isClosed = printed.split("{").length === printed.split("}").length && !PRINTED_OBJECTS.test(rest);
  const reason = typeof value === "object" && reasonIn(value, sent);
  return `${message.slice(0, found.index)}${reason || "{\u2026}"}${isClosed ? rest : ""}`;
}
function reasonIn(body, sent = "") {
  const messages = [];
  for (const whole of messagesInBody(body)) {
    const message = withoutData(withoutEcho(whole, sent), sent);
    if (!NO_REASON.test(message) && !messages.some((earlier) => earlier.includes(message))) messages.push(message);
  }
  return messages.slice(0, MAX_MESSAGES).join(": ") || void 0;
}
function heldReasons(error, message) {
  return messagesInBody(heldReply(error)).slice(0, MAX_MESSAGES).filter((reason) => !message.includes(reason)).map((reason) => withoutData(reason).replace(/\S{20,}/g, (word2) => GENERATED.test(word2) ? "\u2022\u2022\u2022" : word2));
}

// src/outcome/parts.ts
var MAX_CAUSES = 6;
var MAX_PARTS = 24;
var MAX_LISTED = 4;
var MAX_MESSAGE_PREFIX = 200;
var REPLY_KEYS = [
  ...["response", "$metadata", "$response", "output", "data", "responseBody", "rawError", "parameters", "detail"],
  ...["error", "errors", "details", "errorDetails", "violations", "original", "originalError", "innererror"]
];
function partsOf(value) {
  const field = skippingAbsent(isError(value) ? peekWithClassGetters : peek);
  const causes = causesOf(value, field);
  const all = [...causes];
  function add(part2) {
    const object = typeof part2 === "string" ? objectInText(part2, true) : part2;
    if (isInspectable(object) && !ArrayBuffer.isView(object) && all.length < MAX_PARTS && !all.includes(object))
      all.push(object);
  }
  for (const part2 of all) {
    add(jsonEnding(typeof part2 === "string" ? part2 : field(part2, "message")));
    add(field(field(field(part2, "config"), "signal"), "reason"));
    if (!isInspectable(part2)) continue;
    add(heldReply(part2));
    if (Array.isArray(part2)) for (let index = 0; index < MAX_LISTED; index++) add(peek(part2, index));
    else for (const key of REPLY_KEYS) add(field(part2, key));
    if (!isResponse(part2)) add(field(part2, "body"));
  }
  const readers = all.flatMap((part2) => headerReaderOf(part2, field) ?? []);
  return { causes, all, field, header: (name) => firstOf(readers, (read2) => read2(name)) };
}
function causesOf(value, field) {
  const causes = [];
  let cause = value;
  while (cause !== void 0 && cause !== null && causes.length < MAX_CAUSES && !causes.includes(cause)) {
    causes.push(cause);
    cause = field(cause, "cause") ?? peek(field(cause, "errors"), 0) ?? field(peek(cause, 0) ?? cause, "error");
  }
  return causes;
}
function jsonEnding(message) {
  const start = typeof message === "string" ? message.slice(0, MAX_MESSAGE_PREFIX).search(/\[?\s{0,8}\{/) : -1;
  return start === -1 ? void 0 : message.slice(start).trimStart();
}
function headerReaderOf(part2, field) {
  const headers = field(part2, "headers") ?? field(part2, "responseHeaders");
  if (typeof headers !== "object" || headers === null) return void 0;
  const mayCall = isResponse(part2) || isInspectable(headers) && classNames(headers).some((name) => /Headers/.test(name));
  return (name) => {
    try {
      return mayCall && "get" in headers ? headers.get(name) : peek(headers, name);
    } catch {
      return void 0;
    }
  };
}
function firstOf(items, read2) {
  for (const item of items) {
    const found = read2(item);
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
function waitInFields(part2, field) {
  if (typeof field(part2, "timeToReset") === "number") return toMs(field(part2, "retryAfter"), 1);
  return firstOf(MS_PER_UNIT, ([key, msPerUnit]) => toMs(field(part2, key), msPerUnit));
}
function statedWait({ all, field, header }) {
  return firstOf(all, (part2) => waitInFields(part2, field) ?? durationMs(field(part2, "retryDelay"))) ?? toMs(header("retry-after-ms") ?? header("x-ms-retry-after-ms"), 1) ?? secondsOrTime(header("retry-after"));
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
  const ms = terms.reduce((sum2, [, amount, unit]) => sum2 + Number(amount) * MS_PER_LETTER[unit], 0);
  return terms.length > 0 ? Math.round(ms) : toMs(text2, 1e3);
}
function toMs(amount, msPerUnit) {
  const isNumeric = typeof amount === "number" || typeof amount === "string" && /^\d{1,13}(\.\d{1,9})?$/.test(amount);
  const ms = isNumeric ? Math.round(Number(amount) * msPerUnit) : NaN;
  return Number.isFinite(ms) && ms >= 0 ? ms : null;
}

// src/outcome/fault.ts
function faultOf(clues) {
  if (String(clues.code).startsWith("EXIT_")) return { fault: faultOfName(clues.code) ?? null };
  const fault = faultByGeneralRules(clues);
  const known = knownFailure(clues, fault);
  return { fault: known ? known.fault : fault, known };
}
function faultByGeneralRules({ status, names, texts, sqlState, asksToWait, header }) {
  const named = names.flatMap((name) => faultOfName(name) ?? []);
  const said = texts.flatMap((text2) => faultOfMessage(text2) ?? []);
  const has = (fault) => named.includes(fault) || said.includes(fault);
  if (has("context")) return "context";
  if (has("quota")) return "quota";
  if (named.includes("rate-limit")) return "rate-limit";
  const specific = sqlState && faultOfSqlState(sqlState) || named.find((fault) => fault !== "invalid");
  const byStatus = status === null ? void 0 : faultOfStatus(status);
  if (byStatus === "permission") {
    const isPastLimit = spentLimit(header) && !said.includes("permission");
    if (asksToWait || said.includes("rate-limit") || isPastLimit) return "rate-limit";
    return named.includes("auth") ? "auth" : byStatus;
  }
  if (byStatus === "invalid") return specific ?? (said.includes("auth") ? "auth" : byStatus);
  if (byStatus) return byStatus;
  if ((specific === "cancelled" || specific === "network") && has("timeout")) return "timeout";
  if (specific === "auth" && said.includes("permission") && sqlState === null) return "permission";
  return specific ?? named[0] ?? said[0] ?? null;
}

// src/outcome/failure.ts
var OPENING_CHARS2 = 2e3;
var FIRST_LINE_CHARS = 600;
var STATUS_KEYS = ["status", "statusCode", "httpStatusCode", "httpStatus", "status_code", "error_code"];
var NAME_KEYS = ["code", "codeName", "errorCode", "type", "__type", "reason", "quotaId", "status", "error"];
var TEXT_KEYS = ["message", "description", "detail", "error", "quotaId"];
var ANY_BAD_STATUS = /^(?:UND_)?ERR_\w*(?:REQUEST|RESPONSE)|_HTTP_(?!\d)/i;
var STATUS_IN_TEXT = /^(?:Error: )?(?:HTTP|(?:Request failed with|Unexpected server|Response) (?:status code|response:|code)) (\d{3})\b/;
function readFailure(error, stated = {}) {
  const parts = partsOf(error);
  const { all, causes, field, header } = parts;
  const messages = messagesOf(parts);
  const openings = openingsOf(parts, messages);
  const texts = openings.map((opening) => opening.slice(0, FIRST_LINE_CHARS).split("\n", 1)[0]);
  const ownCode = asCode(stated.code) ?? firstOf(causes, (cause) => codeOf(cause, parts));
  const status = asStatus(stated.status) ?? firstOf(all, (part2) => firstOf(STATUS_KEYS, (key) => asStatus(field(part2, key)))) ?? statusInCode(ownCode ?? firstOf(all, (part2) => asCode(field(part2, "code")))) ?? asStatus(Number(STATUS_IN_TEXT.exec(texts[0] ?? "")?.[1]));
  const hidesStatus = status !== null && ownCode !== stated.code && ANY_BAD_STATUS.test(String(ownCode));
  const code = (hidesStatus ? null : ownCode) ?? codeInsteadOfOwn(parts, status);
  const wait = statedWait(parts);
  const names = [code, ...namesOf(parts), ...texts.map(nameInText)];
  const { fault, known } = faultOf({
    code: code ?? codeInText(texts[0] ?? ""),
    status,
    names: names.filter((name) => name !== null && !(hidesStatus && name === ownCode)),
    messages: openings,
    texts,
    header,
    sqlState: firstOf(causes, (cause) => sqlStateOf(cause, parts)),
    asksToWait: wait !== null
  });
  const mayPass = fault !== "quota" && !known?.isLasting;
  return {
    messages,
    code,
    status,
    fault,
    retry_after_ms: mayPass ? wait ?? (fault === "rate-limit" ? impliedWait(header, openings) : null) : null,
    duplicate: firstOf(causes, duplicateOf),
    advisedAs: known?.advisedAs
  };
}
function faultOfLine(line) {
  return line.fault ?? readFailure(line.error, line).fault;
}
function duplicateOf(part2) {
  const duplicate = peek(part2, "duplicate") ?? peek(peek(part2, "data"), "duplicate");
  return typeof duplicate === "boolean" ? duplicate : null;
}
function messagesOf({ causes, field }) {
  const messages = [];
  for (const cause of causes) {
    const given = typeof cause === "string" ? cause : field(cause, "message");
    const own2 = typeof given === "string" ? given : "";
    for (const message of [own2, ...heldReasons(cause, own2)].filter(Boolean)) {
      const opening = message.slice(0, OPENING_CHARS2);
      if (!messages.some((earlier) => earlier.slice(0, OPENING_CHARS2).includes(opening))) messages.push(message);
    }
  }
  return messages;
}
function openingsOf({ all, field }, messages) {
  const texts = all.flatMap((part2) => typeof part2 === "string" ? part2 : TEXT_KEYS.map((key) => field(part2, key)));
  return [.../* @__PURE__ */ new Set([...texts, ...messages])].filter((text2) => typeof text2 === "string").map((text2) => text2.slice(0, OPENING_CHARS2).trim());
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
function namesOf({ all, field, header }) {
  const isName2 = (name) => typeof name === "string" && /^\S+$/.test(name.slice(0, 100));
  const awsType = header("x-amzn-errortype");
  return [
    isName2(awsType) ? awsType.split(":", 1)[0] : null,
    ...all.flatMap((part2) => [grpcNameOf(part2, field), ...NAME_KEYS.map((key) => field(part2, key))].filter(isName2)),
    ...all.flatMap((part2) => isError(part2) ? classesOf(part2, field) : [field(part2, "name")].filter(isName2))
  ];
}
function grpcNameOf(part2, field) {
  const code = field(part2, "code");
  const isGrpc = typeof code === "number" && field(part2, "details") !== void 0;
  return isGrpc ? GRPC_NAMES[code]?.replace("ABORTED", "CONFLICT") : void 0;
}
function nameInText(text2) {
  return codeInText(text2) ?? /^(?:\d{1,2} )?([A-Z][A-Z_]{4,})\b/.exec(text2)?.[1] ?? null;
}
function sqlStateOf(cause, { field }) {
  const state = field(cause, "sqlState") ?? (field(cause, "severity") ? field(cause, "code") : void 0);
  return typeof state === "string" ? state : null;
}

// src/chain/frames.ts
var SITE = /^(.+):(\d+):(\d+)$/;
var RUNTIME = /^(?:node|ext|bun|native|wasm|data):|^evalmachine\.|^(?:native|<anonymous>)$|^internal\//;
var RECORDER = /black-box-recorder[\\/]dist[\\/]/;
var PACKAGE = /.*(?:^|[\\/])node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/;
function pathOf(name) {
  if (!name.startsWith("file://")) return name;
  const path = name.slice("file://".length).replace(/^\/(?=[A-Za-z]:)|\?.*/g, "");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
function frameOf(text2) {
  const [opening, place] = text2.endsWith(")") ? [text2.slice(0, text2.indexOf("(")), text2.slice(text2.indexOf("(") + 1, -1)] : ["", text2.replace(/^async /, "")];
  const position = /(?::\d{1,10}){1,2}$/.exec(place);
  if (!position || place.startsWith("eval at ")) return { text: text2, opening };
  const file = pathOf(place.slice(0, position.index));
  return { text: text2, opening, file, site: file + position[0] };
}
function framesOf(stack) {
  const rows = (typeof stack === "string" ? stack : "").split("\n").map((row) => row.trim());
  const marked = rows.filter((row) => row.startsWith("at ")).map((row) => row.slice(3));
  return (marked.length > 0 ? marked : rows.filter((row) => /:\d+\)?$/.test(row))).map(frameOf);
}
var QUOTED_SOURCE = /^([^\n:]{0,200}: )?(.+:\d+)\n.*\n([ \t]*)(\^*)\n+(\w*Error\b.*)/gm;
var FILE_NAME = /^(?:\/|file:|[A-Za-z]:\\|\[?eval|\S+\.[cm]?[jt]s:)/;
function withoutQuotedSource(stack) {
  return stack.replace(
    QUOTED_SOURCE,
    (whole, words2 = "", place, indent, mark, message) => (
      // At the end of the input there is no mark. Then only a file's name tells it from a line that ends in a time or a port.
      mark || FILE_NAME.test(place) ? `${words2}${message}
    at ${place}:${indent.length + 1}` : whole
    )
  );
}
function isRecorderFrame({ file = "" }) {
  return RECORDER.test(file) || /^node:(?:async_hooks|internal\/async_local_storage)/.test(file);
}
function isProgramFile(file) {
  return !!file && !RUNTIME.test(file) && !RECORDER.test(file);
}
function packageOf(file) {
  return file?.includes("node_modules") ? PACKAGE.exec(file)?.[1] : void 0;
}
function isOwnFile(file) {
  return isProgramFile(file) && packageOf(file) === void 0;
}
function ownFrame(stack) {
  return framesOf(stack).find(({ file }) => isOwnFile(file));
}
function firstFrameOf(place) {
  return typeof place === "string" ? place.split("\n")[0] : void 0;
}

// src/chain/sameness.ts
function wordingOf(message, id) {
  const quotedId = id && message.includes(id) && new RegExp(`(?<![\\w\u2022-])${id.replace(/\W/g, "\\$&")}(?![\\w\u2022-])`, "g");
  return (quotedId ? message.replace(quotedId, "#") : message).replace(
    /(?:HTTP|status|code)\W{1,3}\d{3}\b|[\w.+-]{1,64}@[\w.-]+|[\w•-]+/gi,
    (word2) => /^[\w•-]*\d|@/.test(word2) ? "#" : word2
  );
}
function failureKey({ tool, code, error, run }) {
  return `${tool}
${(code ?? "ERROR") === "ERROR" ? wordingOf(error ?? "", run) : code}`;
}
function isOutage({ fault }) {
  return ["network", "overloaded", "timeout", "auth", "quota", "rate-limit"].includes(fault);
}
function serviceOf(tool) {
  return /^(?:[A-Z]+ ([^ /]+)|(?:connect )?(postgres|redis|serve) )/.exec(tool)?.slice(1).join("") ?? tool;
}
function callKey({ n, tool, args }) {
  try {
    return JSON.stringify([tool, args]);
  } catch {
    return String(n);
  }
}

// src/chain/served.ts
var GAVE_UP = "GAVE_UP";
var requestRunId = (n) => `serve:${n}`;
var isRequestRun = (run) => run !== void 0 && /^serve:\d+$/.test(run);
var isServed = ({ tool }) => /^serve [A-Z-]+ \S+$/.test(tool);

// src/chain/streaks.ts
var isExitStatus = ({ code }) => /^EXIT_\d+$/.test(String(code));
var isDeclinedStream = ({ role, status }) => role === "wait" && status === 405;
var isRoutine = (line) => line.fault === "not-found" || isExitStatus(line) || isDeclinedStream(line);
var firstOf2 = ({ failures }) => failures[0];
var lastOf = ({ failures }) => failures.at(-1);
var countOf = (results) => results.reduce((sum2, { times: times2 }) => sum2 + times2, 0);
function streaksOf(results, sessionN) {
  const streaks = [];
  const byOperation2 = /* @__PURE__ */ new Map();
  for (const result of results) {
    const { line, agent, run } = result;
    const request = isRequestRun(run) ? run : void 0;
    const [key, caller] = [`${result.operation}
${request ? void 0 : run}`, request ?? agent];
    if (result.isBad && !byOperation2.has(key)) byOperation2.set(key, { byCaller: /* @__PURE__ */ new Map(), unrecovered: /* @__PURE__ */ new Set() });
    const ongoing = byOperation2.get(key);
    if (!ongoing) continue;
    if (result.isBad) {
      let own2 = ongoing.byCaller.get(caller);
      if (own2 && (lastOf(own2).line.n >= sessionN || line.n < sessionN)) own2.failures.push(result);
      else streaks.push(own2 = { failures: [result] });
      delete own2.recoveredBy;
      ongoing.byCaller.set(caller, own2);
      ongoing.unrecovered.add(own2);
      continue;
    }
    for (const streak of ongoing.unrecovered) streak.recoveredBy = line;
    ongoing.unrecovered.clear();
    for (const each of [caller, agent]) {
      const own2 = ongoing.byCaller.get(each);
      if (own2 && request && each === request) own2.recoveredBy = line;
      if (own2 && result.startN > lastOf(own2).line.n) ongoing.byCaller.delete(each);
    }
  }
  return streaks;
}

// src/chain/entry.ts
var ROLES = ["connection", "wait", "background"];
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
var LOGGED_TOOL = "loggedError";
var LOG_TOOL = "log";
function argument({ args }, name) {
  return args?.[name];
}
function isIncident(line) {
  return line.ok === false;
}
function isFreeze(line) {
  return line.kind === "guard" && line.ok === false && line.code === null;
}
function isIntent(line) {
  return line.kind !== "guard" && line.ok === null && line.phase === void 0 && line.of === void 0;
}

// src/chain/thresholds.ts
var FAILURES_IN_A_ROW = 3;
var RECENT_CALLS = 20;
var FREQUENT_FAILURES = 5;
var FREQUENT_SHARE = 1 / 3;
var CONNECTION_HELD_MS = 6e4;
var RACE_MS = 100;
var MAX_RACERS = 4;
var MAX_LINKS = 20;
var STALE_MS = 36e5;
var MOVED_ON_CALLS = 20;
var MOVED_ON_DIFFERENT_CALLS = 10;
var LASTING_MS = 3e4;
var LATE_FACTOR = 5;
var OVERDUE_SAMPLES = 3;
var OVERDUE_MS = 1e3;
var JUST_STARTED_MS = 5e3;
var LONG_RUNNING_MS = 3e4;
var SLOW_MS = 500;
var SLOW_SAMPLES = { least: 5, most: 32 };
var LOOP_SAME_CALLS = 4;
var LOOP_ROUNDS = 3;
var LOOP_POLL_ROUNDS = 8;
var LOOP_CYCLE_CALLS = 6;
var LOOP_CLOSING_CALLS = 2;
var MOST_SHARE = 0.7;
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
var MAX_LEADS = 5;
var MAX_WAITS = 10;
var STEADY_CALLS = 5;
var STEADY_INTERVAL_MS = 100;
var STEADY_SPREAD = 3;
var LARGE_GROWTH_SHARE = 0.4;
var CLOCK_SLACK_MS = 2;

// src/postmortem/cached.ts
function cached(read2) {
  const values = /* @__PURE__ */ new WeakMap();
  return (events) => {
    if (!values.has(events)) values.set(events, read2(events));
    return values.get(events);
  };
}

// src/postmortem/slow-calls.ts
var Baseline = class {
  #samples = [];
  #heldSlowMs;
  /** The median, if `ms` is beyond Tukey's outer fence on a log scale, which widens for a tool of many speeds. */
  outrunBy(ms) {
    if (this.#samples.length < SLOW_SAMPLES.least) return void 0;
    const sorted = this.#samples.toSorted((a, b) => a - b);
    const quantile = (share2) => sorted[Math.floor(share2 * (sorted.length - 1))];
    const spread = quantile(0.75) / Math.max(1, quantile(0.25));
    return ms > quantile(0.75) * Math.max(LATE_FACTOR, spread ** 3) ? quantile(0.5) : void 0;
  }
  // Slow calls in a row count as one sample, once they are over: a long slowdown must not become the normal speed.
  add(ms, isSlow) {
    if (isSlow) return void (this.#heldSlowMs ??= ms);
    if (this.#heldSlowMs !== void 0) this.#samples.push(this.#heldSlowMs);
    this.#heldSlowMs = void 0;
    this.#samples.push(ms);
    while (this.#samples.length > SLOW_SAMPLES.most) this.#samples.shift();
  }
};
function latencyKey(call) {
  const command = argument(call, "command") ?? argument(call, "cmd");
  return typeof command === "string" ? `${call.tool}
${command}` : call.tool;
}
var slowCallsOf = cached((events) => {
  const baselines = /* @__PURE__ */ new Map();
  const baselineOf = (key) => baselines.get(key) ?? baselines.set(key, new Baseline()).get(key);
  const usualMs = /* @__PURE__ */ new Map();
  function isSlowForOutput({ tool, model }, ms) {
    if (typeof model?.outputTokens !== "number") return !model;
    const [baseline, msPerToken] = [baselineOf(`
${tool}`), ms / Math.max(1, model.outputTokens)];
    const isSlow = baseline.outrunBy(msPerToken) !== void 0;
    baseline.add(msPerToken, isSlow);
    return isSlow;
  }
  const successes = events.results.filter(({ isBad: isBad2, role }) => !isBad2 && role !== "wait");
  for (const { line } of successes) {
    if (line.ms === null) continue;
    const baseline = baselineOf(latencyKey(line));
    const usual = isSlowForOutput(line, line.ms) && line.ms >= SLOW_MS ? baseline.outrunBy(line.ms) : void 0;
    baseline.add(line.ms, usual !== void 0);
    if (usual !== void 0) usualMs.set(line.n, usual);
  }
  const judged = usualMs.size > 0 ? successes.map((result) => ({ ...result, isBad: usualMs.has(result.line.n) })) : [];
  return { streaks: streaksOf(judged, events.sessionN), usualMs };
});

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

// src/postmortem/words/text.ts
var MAX_NAME_CHARS2 = 80;
var MAX_QUOTE_CHARS = 100;
var MAX_NOTE_CHARS = 300;
function nameOf(value) {
  return shorten(printable(String(value)), MAX_NAME_CHARS2);
}
function quote2(message, maxChars = MAX_QUOTE_CHARS) {
  return `"${shorten(printable(message.replace(/\s+/g, " ").trim()), maxChars)}"`;
}
function detailsOf({ code, error, note }) {
  const messages = [error && quote2(error), note && !error?.includes(note) && quote2(note, MAX_NOTE_CHARS)];
  const details = [code !== null && code !== "ERROR" && nameOf(code), ...messages].filter(Boolean);
  return details.length > 0 ? ` (${details.join(", ")})` : "";
}
function duration(ms) {
  if (ms < 1e4) return `${Math.round(ms)} ms`;
  if (ms < 6e5) return `${Math.round(ms / 1e3)} s`;
  return ms < 36e6 ? `${Math.round(ms / 6e4)} min` : `${Math.round(ms / 36e5)} h`;
}
function topFrame(stack) {
  const frames = framesOf(stack);
  return frameText(ownFrame(stack) ?? frames.find(({ file }) => isProgramFile(file)) ?? frames[0]);
}
function ownFrameText(stack) {
  return frameText(ownFrame(stack));
}
function frameText(frame) {
  if (!frame) return void 0;
  const { text: text2, opening, site } = frame;
  const name = opening.replace(/^async /, "");
  const row = !site ? text2 : name ? `${name}(${site})` : site;
  return printable(
    row.length <= MAX_QUOTE_CHARS ? row : `${shorten(row, 30)}${row.slice(30 - MAX_QUOTE_CHARS)}`.toWellFormed()
  );
}

// src/postmortem/clauses.ts
function toolInRun({ tool, run }) {
  return (say2) => run === void 0 ? nameOf(tool) : say2.inRun(nameOf(tool), nameOf(run));
}
function clauseOf(events, line, count = 1, details = detailsOf(line), latest) {
  const [type, tool, place] = [events.typeOf(line), toolInRun(line), topFrame(line.stack)];
  if (type === "uncaught")
    return (say2) => (line.tool === "unhandledRejection" ? say2.rejected : say2.thrown)(details, count, place);
  if (type === "run-error") return (say2) => say2.runThrew(nameOf(line.run), details, place);
  if (type === "check") return (say2) => say2.mismatched(tool(say2), details);
  if (line.ok) {
    const usual = duration(slowCallsOf(events).usualMs.get(line.n));
    return (say2) => say2.wasSlow(tool(say2), duration(line.ms), usual);
  }
  if (type !== "logged" && !events.isLogged(line))
    return (say2) => say2.failed({ tool: tool(say2), count, fault: line.fault, details, latest });
  return (say2) => say2.logged(details, count, place);
}
function streakClause(events, streak, quoted = "first") {
  const [first, last] = [streak[0], streak.at(-1)];
  const latest = failureKey(last.line) === failureKey(first.line) ? void 0 : detailsOf(last.line);
  const run = streak.every(({ run: run2 }) => run2 === first.run) ? first.run : void 0;
  return clauseOf(
    events,
    { ...first.line, run },
    countOf(streak),
    detailsOf(quoted === "last" && !latest ? last.line : first.line),
    latest
  );
}
function originClause(events, { origin, streak }) {
  return streak.length > 0 ? streakClause(events, streak) : clauseOf(events, origin);
}
function withCause(events, fact, cause) {
  const isOnlyOrder = cause.links.some(({ link }) => link === "right-after");
  const origin = originClause(events, cause);
  return (say2) => say2.sentence((isOnlyOrder ? say2.rightAfter : say2.because)(fact(say2), origin(say2)));
}
function explanationOf({ note }) {
  return note ? (say2) => say2.seenMeanwhile(quote2(note, MAX_NOTE_CHARS)) : void 0;
}
function calledAtSentence({ root, calledAt }) {
  const place = ownFrameText(calledAt);
  return root && place ? (say2) => say2.calledAt(nameOf(root.tool), place) : void 0;
}
function exitCaller(stack) {
  const caller = framesOf(stack).find(({ file }) => isProgramFile(file));
  const [place, dependency] = [frameText(caller) ?? topFrame(stack), packageOf(caller?.file)];
  if (!place) return void 0;
  return (say2) => dependency ? say2.inPackage(nameOf(dependency), place, ownFrameText(stack)) : place;
}
function sentences(...parts) {
  return (say2) => parts.flatMap((part2) => part2 ? part2(say2) : []).join(" ");
}

// src/chain/ending.ts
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
function endedBadly({ ending }) {
  return ending !== void 0 && isBadEnding(ending);
}
function exitedBadly(trail) {
  return endedBadly(trail) && (trail.ending.how === "exit" || trail.ending.how === "drained");
}
function wasKilled(trail) {
  return endedBadly(trail) && ["killed", "signal", "reboot"].includes(trail.ending.how);
}
function crashedNatively({ ending }) {
  return ending?.how === "signal" && /^SIG(SEGV|ABRT|BUS|ILL|FPE|TRAP)$/.test(ending.signal ?? "");
}
function wasAskedToStop(trail) {
  return endedWell(trail) && trail.ending.signal !== void 0;
}

// src/grouped.ts
function grouped(items, keyOf2) {
  const groups = /* @__PURE__ */ new Map();
  for (const item of items) {
    const key = keyOf2(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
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

// src/chain/calls.ts
function callOf(first, state, start) {
  const { n, at, tool, kind, args, id, agent, run, parent, role } = first;
  return { n, at, tool, kind, args, id, agent, run, parent, role, state, start };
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
  const last = trail.entries.findLast(
    (line) => (line.kind !== "guard" || line.ok !== null) && line.tool !== LOGGED_TOOL && !isServed(line)
  );
  const endsWell = !last || last.ok === true;
  const cutShort = trail.chain.breaks.some(({ cause }) => cause === "torn");
  return endsWell && !cutShort && pairCalls(trail).every(({ state }) => state !== "open") ? "stopped" : "crash";
}

// src/chain/line-type.ts
var UNCAUGHT_TOOLS = /* @__PURE__ */ new Set(["uncaughtException", "unhandledRejection"]);
function typeOf({ tool, kind, ok, code, run, meta }, isImported = false) {
  if (ok === false && UNCAUGHT_TOOLS.has(tool)) return "uncaught";
  if (isImported && ok !== false && tool === LOG_TOOL) return "note";
  if (kind !== "guard") return "call";
  if (tool === RECORDER_TOOL) return "recorder";
  if (tool === LOGGED_TOOL && ok === false) return "logged";
  if (tool === RUN_TOOL && ok === false && run !== void 0) return "run-error";
  if (isImported && ok === null && isObject(meta) && meta.level !== void 0) return "note";
  return ok === true || (code ?? null) !== null ? "check" : "decision";
}
function isRequest({ tool }) {
  return /^[A-Z]+ \S+$/.test(tool);
}
function isChild({ tool }) {
  return tool.startsWith("spawn ");
}

// src/outcome/long-polls.ts
var LONG_POLLS = [
  // How long to hold it, as Matrix's /sync, Consul's blocking queries, CouchDB's _changes and etcd 2 are told.
  // Discord's `wait=true` on a webhook only asks for the message back.
  { query: /[?&](?:timeout|wait)=[1-9]/ },
  // Server-sent events, in the HTML standard. A client that also takes JSON, as MCP's does, expects an answer.
  { header: ["accept", /^text\/event-stream$/] },
  // Telegram's Bot API, getUpdates. Its `timeout` is often in the body.
  { path: /\/getUpdates$/i },
  // Amazon SQS, ReceiveMessage. Step Functions, GetActivityTask. SWF, PollForActivityTask and PollForDecisionTask.
  { header: ["x-amz-target", /\.(?:ReceiveMessage|GetActivityTask|PollFor\w+Task)$/] },
  // Matrix's client-server API, /sync.
  { path: /^\/_matrix\/client\/.+\/sync$/ },
  // Kubernetes' API, a watch or a followed log. Docker's Engine API follows a log in the same way.
  { query: /[?&](?:watch|follow)=(?:true|1)(?:&|$)/ },
  // Consul's and Nomad's blocking queries, which have a default `wait`.
  { path: /^\/v1\//, query: /[?&]index=[1-9]/ },
  // CouchDB's changes feed.
  { query: /[?&]feed=(?:longpoll|continuous|eventsource)(?:&|$)/ },
  // gRPC does not say which methods stream, and a server may send not even headers until it has a message.
  {
    path: /\/(?:Watch|Subscribe|Listen|Poll|Stream(?:ing)?)(?![a-z])\w*$/,
    header: ["content-type", /^application\/grpc/]
  },
  // Engine.IO, under Socket.IO.
  { query: /[?&]transport=polling(?:&|$)/ }
];
function isLongPoll(url, pathname, readHeader2) {
  return LONG_POLLS.some(
    ({ path, query, header }) => (!path || path.test(pathname)) && (!query || query.test(url)) && (!header || header[1].test(String(readHeader2(header[0]))))
  );
}

// src/chain/mapped-sites.ts
var STACK_KEYS = ["stack", "place"];
var KEYS_WITH_SITES = [...STACK_KEYS, "note", "error"];
var BOT_VALUES = ["args", "meta", "result"];
var MAX_DEPTH2 = 4;
var SITE_IN_PROSE = /(?<=\bat )(?:\/|[A-Za-z]:\\)[^\n;]{1,500}?:\d+:\d+/g;
var SHORT_NAME = /(?:^|[ .])[\w$]{1,3} (?:\[as .*)?$/;
function mapRow(row, lookup) {
  const [frame] = framesOf(row);
  const mapped = frame?.site && lookup(frame.site);
  if (!mapped) return row;
  const { text: text2, opening: name } = frame;
  const isNamed = name !== "" && !(mapped.hasRenames && SHORT_NAME.test(name));
  const unnamed = text2.startsWith("async ") ? `async ${mapped.site}` : mapped.site;
  return row.replace(text2, () => isNamed ? `${name}(${mapped.site})` : unnamed);
}
function mapSites(value, lookup, key = "", depth = 0) {
  if (typeof value === "string" && STACK_KEYS.includes(key))
    return value.replace(/.+/g, (row) => mapRow(row, lookup));
  if (typeof value === "string" && KEYS_WITH_SITES.includes(key))
    return value.replace(SITE_IN_PROSE, (site) => lookup(site)?.site ?? site);
  if (typeof value !== "object" || depth === MAX_DEPTH2 || BOT_VALUES.includes(key)) return value;
  let copy;
  for (const inner in value) {
    const mapped = mapSites(value[inner], lookup, inner, depth + 1);
    if (mapped !== value[inner]) (copy ??= Array.isArray(value) ? [...value] : { ...value })[inner] = mapped;
  }
  return copy ?? value;
}
function withOriginalSites(stored) {
  const { mappedSites, entries, ...rest } = stored;
  if (!isObject(mappedSites)) return stored;
  const lookup = (site) => typeof mappedSites[site]?.site === "string" ? mappedSites[site] : void 0;
  const lines = entries.map((line) => line.n < (stored.sinceN ?? 0) ? line : mapSites(line, lookup));
  return { ...mapSites(rest, lookup), entries: lines };
}

// src/chain/trail.ts
function isRunning({ writer }) {
  return writer === "live" || writer === "attended";
}
var STILL_FAILING = "still failing";
function wasRunning(trail) {
  return isRunning(trail) || trail.reason === STILL_FAILING;
}
function stallOf({ guard, reason }) {
  return guard === "watchdog" && /^(blocked$|idle$|tokens$|stuck |silent )/.test(reason) ? reason : void 0;
}

// src/chain/upgrade.ts
function upgrade(given) {
  const stored = withOriginalSites(given);
  const trail = { ...stored, entries: withOrderLinks(stored.entries.map(tidy), stored.imported !== void 0) };
  if (stored.watched === void 0) {
    trail.entries = trail.entries.map(withRole);
    trail.openCalls = stored.openCalls?.map(withRole);
  }
  return { ...trail, ending: endingOf(trail), ...watchdogFacts(trail) };
}
var text = (value) => typeof value === "string" && value !== "" ? value : void 0;
var label = (value) => typeof value === "number" ? String(value) : text(value);
var duration2 = (value) => typeof value === "number" && Number.isFinite(value) && value >= 0 ? value : null;
function tidy(entry) {
  const earlier = (n) => Number.isSafeInteger(n) && n < entry.n ? n : void 0;
  const code = typeof entry.code === "number" ? entry.code : text(entry.code) ?? null;
  const error = text(entry.error);
  const saysFailure = entry.ok === void 0 && (code !== null || error !== void 0);
  const ok = typeof entry.ok === "boolean" ? entry.ok : saysFailure ? false : null;
  const fault = FAULTS.find((fault2) => fault2 === entry.fault);
  const tidied = {
    ...{ ok, code, error },
    args: entry.args === void 0 ? {} : entry.args,
    ms: duration2(entry.ms),
    retry_after_ms: duration2(entry.retry_after_ms),
    note: entry.note === "" ? "" : label(entry.note) ?? null,
    phase: entry.phase === "start" ? "start" : void 0,
    of: Number.isSafeInteger(entry.of) ? entry.of : void 0,
    parent: earlier(entry.parent),
    sameError: earlier(entry.sameError),
    after: entry.after === void 0 ? void 0 : earlier(entry.after) ?? null,
    role: ROLES.find((role) => role === entry.role),
    stack: text(entry.stack),
    place: text(entry.place),
    agent: label(entry.agent),
    run: label(entry.run),
    runSeq: Array.isArray(entry.runSeq) ? entry.runSeq : void 0,
    fault: ok === false ? faultOfLine({ fault, code, error, status: entry.status }) ?? void 0 : void 0,
    model: isObject(entry.model) ? entry.model : void 0
  };
  for (const key in tidied)
    if (tidied[key] !== entry[key]) return { ...entry, ...tidied };
  return entry;
}
function withRole(line) {
  if (line.role !== void 0 || !isRequest(line)) return line;
  if (line.tool.startsWith("WS ")) return { ...line, role: "connection" };
  const url = argument(line, "url");
  const isWait = typeof url === "string" && URL.canParse(url) && isLongPoll(url, new URL(url).pathname, () => void 0);
  return isWait ? { ...line, role: "wait" } : line;
}
function failureN(line) {
  return line?.ok === false && typeOf(line) !== "decision" ? line.n : null;
}
function withOrderLinks(entries, isImported) {
  const latestOf = /* @__PURE__ */ new Map();
  return entries.map((line, index) => {
    const writer = line.run ?? (isImported && isObject(line.meta) ? line.meta.source : void 0);
    const before = writer === void 0 ? entries[index - 1] : latestOf.get(writer);
    latestOf.set(writer, line);
    if (line.ok !== false || line.after !== void 0) return line;
    const type = typeOf(line);
    const isLogged = isImported && line.tool === LOG_TOOL;
    const isOuterSpan = isImported && line.of !== void 0 && before?.parent === line.of;
    const isError2 = ["uncaught", "run-error", "decision"].includes(type) || isLogged || isOuterSpan;
    return isError2 ? { ...line, after: failureN(before) } : line;
  });
}
function endingOf({ ending, entries, writer, reason }) {
  const last = entries.at(-1);
  if (ending)
    return ending.how === "exit" && ending.after === void 0 ? { ...ending, after: failureN(last) } : ending;
  if (last && typeOf(last) === "uncaught") return void 0;
  return writer === "dead" || reason === "crash" || reason === "stopped" ? { how: "killed" } : void 0;
}
function watchdogFacts(trail) {
  const { at, entries, stack, block, watchedCalls = [] } = trail;
  const stall = stallOf(trail);
  if (stall === "blocked")
    return {
      block: { at, ms: 0, n: entries.at(-1)?.n ?? 0, ...block, stack: block?.stack ?? stack, ended: void 0 }
    };
  if (!stall?.startsWith("stuck ") || watchedCalls.some(({ stuckMs }) => stuckMs !== void 0)) return {};
  const named = pairCalls(trail).find(({ tool, state }) => state === "open" && stall === `stuck ${tool}`);
  return named ? { watchedCalls: [...watchedCalls, { n: named.n, stuckMs: 0 }] } : {};
}

// src/chain/events.ts
var Events = class {
  trail;
  /** In the order they began. */
  calls;
  open;
  /** Those of calls, in the order they ended. A call that the bot had no more use for has none. */
  results;
  /** Those of calls, in the order they began. */
  streaks;
  /** The streaks of the bot's own checks. */
  mismatches;
  /** Lines before this `n` are an earlier process's. 0 until the session has written. */
  sessionN;
  /** The last place where lines were damaged, removed or lost; 0 if there is none. */
  gapN;
  /** These two are the whole process's, so the trail of one run has none. */
  loggedErrors;
  failedRequests;
  /** Also holds the failures that the ring remembers after their lines have left it. */
  #lines;
  #byType;
  #streakByN = /* @__PURE__ */ new Map();
  constructor(stored) {
    const trail = this.trail = upgrade(stored);
    const { entries, sinceN = 0 } = trail;
    const remembered = rememberedFailures(trail);
    this.loggedErrors = countsIn(trail, trail.loggedErrors);
    this.failedRequests = countsIn(trail, trail.failedRequests).filter(({ run }) => isRequestRun(run));
    const gone = this.loggedErrors.filter(({ n }) => n < (entries[0]?.n ?? Infinity)).map(
      (logged) => tidy({ ...logged, tool: LOGGED_TOOL, kind: "guard", ok: false, after: null })
    );
    const lines = [...[...remembered.map(({ line }) => line), ...gone].sort((a, b) => a.n - b.n), ...entries];
    this.sessionN = (entries.at(-1)?.n ?? 0) >= sinceN ? sinceN : 0;
    this.gapN = lastGapN(trail);
    this.#lines = new Map(lines.map((line) => [line.n, line]));
    this.#byType = grouped(lines, (line) => this.typeOf(line));
    this.calls = pairCalls(trail).filter(({ result }) => !result || this.typeOf(result) === "call");
    this.open = this.calls.filter(({ state }) => state === "open");
    this.results = [...remembered.filter(({ line }) => this.typeOf(line) === "call"), ...this.#resultsOfCalls()];
    this.streaks = streaksOf(this.results, this.sessionN);
    const checks = this.linesOf("check").filter(({ ok }) => ok !== null);
    this.mismatches = streaksOf(
      checks.map((line) => resultOf(line)),
      this.sessionN
    );
    for (const streak of this.streaks) for (const { line } of streak.failures) this.#streakByN.set(line.n, streak);
  }
  typeOf(line) {
    return typeOf(line, this.trail.imported !== void 0);
  }
  /** By `n`. */
  linesOf(type) {
    return this.#byType.get(type) ?? [];
  }
  line(n) {
    return this.#lines.get(n);
  }
  /** The line that a link names, if it is still known and tells of a failure. */
  linked(n) {
    const line = this.#lines.get(n ?? NaN);
    return line?.ok === false && ["call", "uncaught", "run-error", "logged", "check"].includes(this.typeOf(line)) ? line : void 0;
  }
  /** The streak of a failed call's line. */
  streakAt({ n }) {
    return this.#streakByN.get(n);
  }
  /** Whether the line is an error in an imported log that names no tool. */
  isLogged({ tool }) {
    return this.trail.imported !== void 0 && tool === LOG_TOOL;
  }
  #resultsOfCalls() {
    const results = this.calls.flatMap((call, index) => {
      const { state, result: line } = call;
      if (!line || state === "unknown" || isOwnCancellation(line) || lostRace(this.calls, index)) return [];
      const result = resultOf(line, call);
      if (this.isLogged(line)) result.operation = `${LOG_TOOL} ${wordingOf(line.note ?? line.error ?? "")}`;
      return [result];
    });
    return results.sort((a, b) => a.line.n - b.line.n);
  }
};
function resultOf(line, { n, run, agent, role } = line) {
  return { line, isBad: !line.ok, operation: line.tool, startN: n, run, agent, role, times: 1 };
}
function isOwnCancellation({ code, fault }) {
  return code === "CANCELLED" && fault === "cancelled";
}
function lostRace(calls, index) {
  const { n, result: lost } = calls[index];
  if (lost.fault !== "cancelled") return false;
  return calls.slice(Math.max(0, index - MAX_RACERS), index + MAX_RACERS).some(({ start, result: won }, _, racers) => {
    const beganWithIt = start && !racers.some(({ result }) => result && result.n > n && result.n < start.n);
    const hasJustWon = won?.ok && won.n > n && won.n < lost.n && Date.parse(lost.at) - Date.parse(won.at) <= RACE_MS;
    return beganWithIt && hasJustWon;
  });
}
function countsIn({ run }, list) {
  const isWhole = (each) => isObject(each) && [each.n, each.count].every(Number.isSafeInteger) && typeof each.at === "string";
  return run === void 0 && Array.isArray(list) ? list.filter(isWhole) : [];
}
function rememberedFailures({ failingTools = [], entries, run }) {
  const firstN = run === void 0 ? entries[0]?.n ?? Infinity : Infinity;
  const results = failingTools.flatMap(({ failures, lastN, lastAt, last: latest, successes: _, ...first }) => {
    const line = tidy({ ...first, kind: "read", ok: false, after: null });
    if (!(line.n < firstN) || isOwnCancellation(line)) return [];
    if (failures > 1) delete line.run;
    const isAlike2 = (each) => each.tool === line.tool && each.ok === false && isRoutine(each) === isRoutine(line);
    const gone = failures - entries.filter(isAlike2).length;
    const isLastGone = lastN < firstN && gone > 1;
    if (!isLastGone) return [{ ...resultOf(line), times: Math.max(1, gone) }];
    const outcome = latest && { fault: void 0, status: void 0, error: void 0, ...latest };
    return [{ ...resultOf(line), times: gone - 1 }, resultOf(tidy({ ...line, ...outcome, n: lastN, at: lastAt }))];
  });
  return results.sort((a, b) => a.line.n - b.line.n);
}

// src/postmortem/fact.ts
var PROCESS_TOOL = "process";
function siteIn(stack) {
  const site = ownFrame(stack)?.site;
  return site === void 0 ? {} : { site };
}
function processRoot({ trail }, code, stack) {
  const n = trail.entries.at(-1)?.n ?? 0;
  return { root: { n, tool: PROCESS_TOOL, code, recovered: false, ...siteIn(stack) }, lines: n > 0 ? [n] : [] };
}

// src/chain/time.ts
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

// src/postmortem/over.ts
var workOf = cached((events) => {
  const done = events.calls.filter(
    (call) => call.state === "ok" && call.role !== "background" && !isServed(call)
  );
  const all = done.concat(events.linesOf("note")).sort((a, b) => a.n - b.n);
  return { all, byRun: grouped(all, ({ run }) => run) };
});
function workIn(events, run) {
  const { all, byRun } = workOf(events);
  return run === void 0 ? all : byRun.get(run) ?? [];
}
function workedAfter(events, n, run) {
  return (workIn(events, run).at(-1)?.n ?? 0) > n;
}
function movedOnFrom(events, n, run) {
  const since = workIn(events, run).slice(-MOVED_ON_CALLS).filter((work) => work.n > n);
  const different = new Set(since.map((work) => work.kind === "guard" ? work.n : callKey(work)));
  return since.length >= MOVED_ON_CALLS || different.size >= MOVED_ON_DIFFERENT_CALLS;
}
function isPast({ trail, sessionN }, { n, at }, now) {
  now ??= trail.aliveAt === void 0 ? trail.entries.at(-1)?.at ?? at : endOf(trail);
  return n < sessionN || (elapsedMs(at, now) ?? 0) >= STALE_MS;
}
function finishedAfter(events, n, run) {
  return endedWell(events.trail) && workedAfter(events, n, run);
}
function isLeftBehind(events, line) {
  return isPast(events, line) || finishedAfter(events, line.n);
}
function isWorkedAround(events, { line, operation, run }) {
  return run !== void 0 && workedAfter(events, line.n, run) && (lastSuccesses(events).get(operation) ?? 0) > line.n;
}
var lastSuccesses = cached(
  ({ results }) => new Map(results.flatMap(({ isBad: isBad2, operation, line }) => isBad2 ? [] : [[operation, line.n]]))
);
function sinceItWorked({ trail }, results) {
  let [from, successes, relapses] = [0, 0, 0];
  for (const [index, { isBad: isBad2, line, role }] of results.entries()) {
    if (isBad2 && successes > 0) relapses++;
    successes = isBad2 ? 0 : successes + 1;
    const heldMs = role === "connection" && elapsedMs(line.at, results[index + 1]?.line.at ?? endOf(trail));
    if (successes >= FAILURES_IN_A_ROW || !isBad2 && (index === from || (heldMs || 0) >= CONNECTION_HELD_MS))
      [from, successes, relapses] = [index + 1, 0, 0];
  }
  return successes > 0 && relapses < 2 ? [] : results.slice(from);
}
function isBlockOver(events, block) {
  if (endedWell(events.trail) && !events.trail.ending.signal) return true;
  const hasRunSince = events.linesOf("uncaught").some(({ n }) => n > block.n) || events.calls.some(({ n, state }) => n > block.n && state === "ok");
  return block.ended === true && (hasRunSince || isPast(events, { n: Infinity, at: block.at }));
}
function isFreezeOver(events, freeze) {
  const { n, tool, run } = freeze;
  const lastCallN = events.calls.findLast((call) => run === void 0 || call.run === run)?.n ?? 0;
  const isLifted = events.linesOf("decision").some((line) => line.tool === tool && line.run === run && line.ok !== false && line.n > n && line.n < lastCallN);
  return isLifted || n < events.sessionN || movedOnFrom(events, n, run);
}
var lastWorkingTurns = cached(({ results }) => {
  const turns = /* @__PURE__ */ new Map();
  for (const { run, isBad: isBad2, line } of results) if (!isBad2) turns.set(run, Math.max(turns.get(run) ?? 0, turnOf(line)));
  return turns;
});
var turnOf = ({ runSeq }) => runSeq?.at(-1) ?? 0;
function isRunErrorOver(events, error, lastError) {
  const failed = events.linked(error.sameError ?? error.after);
  const streak = failed && events.streakAt(failed);
  const wentOn = (lastWorkingTurns(events).get(error.run) ?? 0) > turnOf(lastError);
  return isPast(events, error) || wentOn && (!streak || streak.recoveredBy !== void 0);
}
var lastTakingTurns = cached(({ calls, open }) => {
  const keyOf2 = ({ tool, run }) => `${tool}
${run}`;
  const tools = new Set(open.map(({ tool }) => tool));
  const ended = grouped(
    calls.filter(({ tool, result }) => result && tools.has(tool)),
    keyOf2
  );
  const overlap = (group) => group.some(({ n }, index) => index > 0 && n < group[index - 1].result.n);
  const lateNs = new Map([...ended].map(([key, group]) => [key, overlap(group) ? 0 : group.at(-2)?.n ?? 0]));
  return (call) => lateNs.get(keyOf2(call)) ?? 0;
});
function isAbandoned(events, call) {
  return lastTakingTurns(events)(call) > call.n;
}

// src/postmortem/cause.ts
function streakAround(events, line) {
  const failures = events.streakAt(line)?.failures ?? [];
  const key = isRoutine(line) && callKey(line);
  return failures.filter((failure) => key ? callKey(failure.line) === key : !isRoutine(failure.line));
}
function linkBefore(events, line) {
  const [same, after] = [events.linked(line.sameError), events.linked(line.after)];
  if (same && (same.tool !== line.tool || events.typeOf(same) !== "call")) return { n: same.n, link: "same-error" };
  return after && { n: after.n, link: "right-after" };
}
function causeOf(events, end, links = [], given = streakAround(events, end)) {
  let [origin, streak, results] = [end, given, given];
  for (; ; ) {
    const first = streak[0]?.line;
    if (first && first.n < origin.n) [origin, links] = [first, [{ n: first.n, link: "streak" }, ...links]];
    const link = links.length < MAX_LINKS && linkBefore(events, origin);
    if (!link) return { links, origin, streak, results, end: end.n };
    [origin, links] = [events.line(link.n), [link, ...links]];
    streak = streakAround(events, origin);
    results = streak.concat(results);
  }
}
function causeOfFreeze(events, freeze) {
  const slow = new Set(slowCallsOf(events).streaks);
  const mismatches2 = new Set(events.mismatches);
  const stood = [...events.streaks, ...mismatches2, ...slow].flatMap((streak) => {
    const [{ line, run, role }, before] = [firstOf2(streak), streak.failures.filter(({ line: line2 }) => line2.n < freeze.n)];
    const last = before.at(-1)?.line;
    if (!last || (streak.recoveredBy?.n ?? Infinity) < freeze.n || role === "background") return [];
    const isItsRun = freeze.run === void 0 || run === void 0 || run === freeze.run;
    const isCurrent = mismatches2.has(streak) ? line.n >= events.sessionN : !isPast(events, last, freeze.at);
    const wasHandled = before.length === 1 && isRoutine(last) && freeze.after !== last.n;
    return isItsRun && isCurrent && !wasHandled ? [{ streak, endN: last.n, isOwn: Number(run === freeze.run) }] : [];
  });
  const [{ streak: nearest } = {}, ...earlier] = stood.sort((a, b) => b.isOwn - a.isOwn || b.endN - a.endN);
  if (!nearest) return void 0;
  const passed = [nearest];
  for (const { streak, endN } of earlier) {
    if (passed.length >= MAX_LINKS) break;
    const [first, next] = [firstOf2(streak), firstOf2(passed[0])];
    const leadsUp = slow.has(streak) ? first.operation === next.operation : endN > next.line.n;
    if (first.line.n < next.line.n && first.run === next.run && (leadsUp || mismatches2.has(streak)))
      passed.unshift(streak);
  }
  const links = passed.map((streak) => ({ n: firstOf2(streak).line.n, link: "before-freeze" }));
  const { failures, recoveredBy } = passed[0];
  const cause = causeOf(events, failures[0].line, links, failures);
  const results = cause.results.concat(passed.slice(1).flatMap((streak) => streak.failures));
  return { ...cause, results, isRecovered: recoveredBy !== void 0 && nearest.recoveredBy !== void 0 };
}

// src/postmortem/open-calls.ts
var SUBAGENT_TOOLS = /* @__PURE__ */ new Set(["Agent", "Task"]);
var openCallsOf = cached((events) => {
  const { trail, open } = events;
  const watched = new Map(trail.watchedCalls?.map((call) => [call.n, call]));
  const byN = /* @__PURE__ */ new Map();
  const outer = /* @__PURE__ */ new Set();
  let subagentN;
  for (const call of open) {
    const { heardAt, stuckMs, note, place } = watched.get(call.n) ?? {};
    const state = stateOf(events, call, heardAt, stuckMs !== void 0);
    if (typeof note === "string") state.note = note;
    if (typeof place === "string") state.place = place;
    const parent = byN.get(call.parent ?? (call.agent === void 0 ? NaN : subagentN));
    if (parent && state.isAwaited && (LATE_FACTOR * ageMs(trail, call.at) >= parent.waitedMs || !parent.passedLimit)) {
      state.passedLimit ||= parent.passedLimit;
      state.isOverdue ||= parent.isOverdue && LATE_FACTOR * state.waitedMs >= parent.waitedMs;
      outer.add(state.inside = parent);
    }
    if (SUBAGENT_TOOLS.has(call.tool)) subagentN = call.n;
    byN.set(call.n, state);
  }
  return [...byN.values()].filter((state) => !outer.has(state));
});
var peersOfOpen = cached(({ open, results }) => {
  const tools = new Set(open.map(({ tool }) => tool));
  const done = results.filter(({ isBad: isBad2, line }) => !isBad2 && tools.has(line.tool)).map(({ line }) => line);
  const peers = [...grouped(done, latencyKey)].map(([key, lines]) => {
    const latencies = lines.flatMap(({ ms }) => ms ?? []).sort((a, b) => a - b);
    return [key, { latencies, isModel: lines.at(-1).model !== void 0 }];
  });
  return new Map(peers);
});
function stateOf(events, call, heardAt, passedLimit) {
  const [waitedMs, isStream] = [ageMs(events.trail, heardAt ?? call.at), heardAt !== void 0];
  const { latencies = [], isModel = false } = peersOfOpen(events).get(latencyKey(call)) ?? {};
  const quantile = (share2) => latencies[Math.ceil(share2 * (latencies.length - 1))];
  const isSure = latencies.length >= OVERDUE_SAMPLES;
  const limitMs = Math.max(
    (quantile(0.95) ?? Infinity) * (isSure ? LATE_FACTOR : LATE_FACTOR ** 2),
    // A model that is not streaming may be writing a long answer.
    isSure && (isStream || !isModel) ? OVERDUE_MS : JUST_STARTED_MS
  );
  const isWait = call.role === "wait" && !(isSure && isChild(call));
  const isAwaited = !isWait && call.role !== "background" && !isAbandoned(events, call);
  return {
    ...{ call, waitedMs, isStream, passedLimit, isAwaited },
    usualMs: quantile(0.5),
    isOverdue: waitedMs >= limitMs,
    isOrdinary: isSure && waitedMs < limitMs,
    isAlone: isAwaited && !workedAfter(events, call.n)
  };
}
function onlyCallOf(events) {
  const [only, another] = openCallsOf(events).filter(({ isAlone }) => isAlone);
  return another ? void 0 : only;
}
function callAtDeath(events) {
  const only = onlyCallOf(events);
  return only && !only.isOrdinary && !isRequest(only.call) && !isChild(only.call) ? only : void 0;
}

// src/postmortem/words/en.ts
var times = (count) => ["once", "twice"][count - 1] ?? `${count} times`;
var repeated = (count) => count > 1 ? ` ${times(count)}` : "";
var part = (before, value) => value ? before + value : "";
var FAULTS2 = {
  "rate-limit": "a rate limit",
  quota: "a used-up quota",
  overloaded: "a server error",
  auth: "rejected credentials",
  permission: "a denied permission",
  "not-found": 'a "not found"',
  conflict: "a conflict",
  invalid: "an invalid request",
  timeout: "a timeout",
  network: "a network error",
  cancelled: "a cancellation",
  context: "a prompt too long for the model's context",
  truncated: "an answer cut off at the token limit",
  refused: "a refusal by the model",
  protocol: "a malformed reply"
};
var WAITS = {
  await: ["an await", "awaits", " at "],
  call: ["a call", "calls", ", made at "],
  pool: ["a caller of a full pool", "callers of a full pool", ", at "],
  timer: ["a timer", "timers", ", set at "],
  socket: ["a socket", "sockets", ", opened at "],
  server: ["a server", "servers", ", started at "],
  child: ["a child process", "child processes", ", started at "],
  stdin: ["stdin", "readers of stdin", ", read at "]
};
var advice = {
  "rate-limit": "call {tool} less often, and back off when it is rate limited",
  quota: "check the billing or quota of the account behind {tool}; retrying cannot help until that is raised or resets",
  overloaded: "the server behind {tool} is down or overloaded; retry with backoff",
  auth: "renew or correct the credentials sent with {tool}",
  permission: "give the credentials of {tool} the permission they lack; retrying cannot work",
  "not-found": "check the name or id given to {tool}: there is no such thing",
  conflict: "read the state again before retrying {tool}: it changed under the bot, or the thing exists already",
  invalid: "check what the bot sends with {tool}: it was refused as invalid",
  timeout: "{tool} timed out; find what held it up or raise the timeout, and see whether it took effect before retrying",
  network: "the connection of {tool} failed; check the server and the network, then reconnect with backoff",
  cancelled: "{tool} was cancelled by its caller; check the caller's timeout or abort signal",
  context: "the input of {tool} is too long for the model's context; drop or summarize old messages, and shorten tool results",
  truncated: "the answer of {tool} was cut off at its token limit; raise the limit on output tokens, or ask for less",
  refused: "the model or its content filter refused {tool}; change the request, as the same one will be refused again",
  protocol: "the other side of {tool} does not follow the protocol; check its address and version, and what else writes to the stream",
  KEY_EXPIRED: "renew the key before calling {tool} again; retrying with the expired one cannot work",
  KEY_REVOKED: "get a new key and find out why this one was revoked; do not retry {tool} with it",
  MISSING_KEY: "send the key with {tool}; check that the bot loads it at start",
  NOT_YOUR_MATCH: "check the match id sent to {tool}, and that this key joined that match",
  MATCH_OVER: "stop calling {tool} once the match is over; read the final state and leave",
  ILLEGAL_MOVE: "read the state again and choose a legal move before retrying {tool}",
  HTTP_404: "check the address or id sent to {tool}: the server has no such thing",
  HTTP_405: "check the method and content type of {tool}",
  HTTP_413: "send less in one {tool} call",
  HTTP_3xx: "follow the redirect, or give {tool} the new address",
  HTTP_4xx: "the server refused the request; correct it before retrying {tool}",
  HTTP_5xx: "the server behind {tool} failed; retry with backoff, and read the server's log",
  ECONNREFUSED: "nothing listens where {tool} connects; start the server, or correct the host and port",
  ECONNRESET: "the other side dropped the connection of {tool}; reconnect and retry with backoff",
  CONNECTION_CLOSED: "the server behind {tool} went away; read its stderr, restart it and reconnect",
  ENOTFOUND: "the host name that {tool} uses did not resolve; check its spelling and DNS",
  EHOSTUNREACH: "{tool} has no route to its host; check the network, proxy and firewall",
  EADDRINUSE: "the port that {tool} wants is taken; stop its holder or choose another",
  CERT_HAS_EXPIRED: "{tool} does not trust the server's certificate; renew it, or name its issuer in NODE_EXTRA_CA_CERTS",
  "-32601": "the server does not offer {tool}; list its tools and check the name",
  "-32700": "the server could not parse the message of {tool}; check what else writes to the stream",
  ENOENT: "the path given to {tool} does not exist; check it and the working folder",
  EISDIR: "{tool} was given a folder where it needs a file",
  EEXIST: "something is already at the path given to {tool}; remove it or choose another",
  EACCES: "{tool} lacks permission; check the owner and mode of the path",
  EROFS: "{tool} wrote to a read-only file system; give it a writable path",
  ENOSPC: "free some disk space before retrying {tool}",
  EMFILE: "{tool} ran out of file descriptors; close files and sockets, or raise ulimit -n",
  EBUSY: "another process holds what {tool} needs; wait for it or stop it",
  EIO: "the disk under {tool} failed; read the system log",
  ENOMEM: "{tool} ran out of memory; give it more, or less to do at once",
  EXIT_124: "the command in {tool} timed out; shorten it or raise the timeout",
  EXIT_126: "the command in {tool} is not executable; check its mode",
  EXIT_127: "the command in {tool} was not found; install it or correct PATH",
  EXIT_137: "the command in {tool} was killed, often for memory; check its limit",
  DENIED: "{tool} was denied; allow it in the permission rules, or have the bot take another way",
  INTERRUPTED: "{tool} was interrupted; check what it left half done before running it again",
  UNKNOWN_TOOL: "the model called {tool}, which does not exist; check the list of tools and the prompt",
  STRAY_OUTPUT: "the MCP server wrote a line to stdout that is no message; send its logs to stderr",
  STREAM_INCOMPLETE: "the stream of {tool} ended before its last event; retry, and check the timeouts of any proxy on the way",
  STEP_LIMIT: "the agent used all its steps before it had an answer; raise the limit, or narrow the task"
};
function howItEnded({ how, code, signal, likely }) {
  const status = code ? ` with status ${code}` : "";
  return {
    closed: "closed its recorder",
    exit: `exited${status}`,
    drained: `had nothing left to wait for, and ended${status}`,
    uncaught: "died of an uncaught error",
    signal: `was ended by ${signal ?? "a signal"}`,
    "out-of-memory": `${likely ? "most likely " : ""}ran out of memory`,
    reboot: "went down with its machine",
    killed: signal ? "was killed before it had stopped" : "was killed, and the trail cannot tell by what"
  }[how];
}
var en = {
  advice,
  titles: { place: "In the code", cause: "Cause", leads: "Leads", waits: "Waiting for", fix: "What to change" },
  entry: (n) => `entry ${n}`,
  place: (site, where, isChanged) => `${site}, ${where}${isChanged ? " (the file may have changed since it ran, so its source is left out)" : ""}`,
  stack: (where) => `The stack ${where}`,
  markdown: {
    input: "The run's input",
    calls: "The calls of the run (UTC)",
    versions: "Versions",
    rerun: "To rerun it",
    readFirst: "Read this before you paste it: it may hold your source, your paths and what your users sent, and redaction can miss a secret."
  },
  where: {
    thrown: "where the error was thrown",
    called: (tool) => `where ${tool} was called`,
    blocked: "where the event loop was blocked",
    allocated: "where the memory was allocated",
    exited: "where process.exit was called",
    waiting: "where the bot was waiting"
  },
  step: {
    failed: (tool, details) => `the call ${tool} failed${details}`,
    requestFailed: (tool, details) => `the request ${tool} failed${details}`,
    slow: (tool) => `the call ${tool} was slow`,
    open: (tool) => `${tool} began, and has no result`,
    logged: (details) => `the bot logged an error${details}`,
    uncaught: (details) => `an error went uncaught${details}`,
    runThrew: (details) => `the run ended with an error${details}`,
    froze: (guard) => `the bot was frozen by ${guard}`,
    again: (clause) => `${clause} again`
  },
  inRun: (tool, run) => `${tool} in run ${run}`,
  inPackage: (name, place, own2) => `the package ${name}, at ${place}${part(", reached from ", own2)}`,
  // Clauses, of which `sentence` and the links make sentences.
  failed: ({ tool, count, fault, details, latest }) => `${tool} failed${repeated(count)}${part(" with ", fault && FAULTS2[fault])}${details}${part(", most recently", latest)}`,
  logged: (error, count, place) => `the error${error}${part(" at ", place)} was logged${repeated(count)}`,
  thrown: (details, count, place) => `an error was thrown${repeated(count)} and nothing caught it${details}${part(" at ", place)}`,
  rejected: (details, count, place) => `a promise was rejected${repeated(count)} and nothing handled it${details}${part(" at ", place)}`,
  runThrew: (run, details, place) => `run ${run} threw an error${details}${part(" at ", place)}`,
  mismatched: (check, details) => `the bot's check ${check} failed${details}`,
  wasSlow: (tool, took, usual) => `${tool} took ${took} where it usually takes ${usual}`,
  ended: (ending) => `the process ${ending.signal && ending.how !== "signal" ? `got ${ending.signal} and ` : ""}${howItEnded(ending)}`,
  exited: (code, signal, caller) => `the process exited with status ${code}${part(" after ", signal)}${part(", by a process.exit in ", caller)}`,
  /** A clause that begins with a tool's name keeps its case. */
  sentence: (clause) => `${clause.replace(/^(an?|the|run|while) /, (word2) => word2[0].toUpperCase() + word2.slice(1))}.`,
  because: (fact, cause) => `${fact}, because ${cause}`,
  rightAfter: (fact, cause) => `${fact}, right after ${cause}`,
  during: (fact, tool) => `${fact}, while ${tool} had not returned`,
  unrecovered: (failures) => `${failures} and did not recover`,
  noRecoveryLogged: (errors) => `${errors}, and the log shows no recovery`,
  recovered: (failures, n) => `${failures}, and was back to normal at entry ${n}`,
  intermittent: (failures, failed, calls) => `${failures}; ${failed} of its last ${calls} calls failed`,
  whileServed: (clause) => `while it was served, ${clause}`,
  // What happened
  requestFailed: (tool, run, details, count, byThen) => `${tool} failed${details}${part(" in run ", run)}${count > 1 ? `, one of ${count} such requests${byThen ? " by then" : ""}` : ""}.`,
  unanswered: (request) => `It was made for ${request}, which has not been answered.`,
  seenMeanwhile: (note) => `Seen meanwhile: ${note}.`,
  noCause: "Its cause was not recorded.",
  cameAgain: (count, byThen) => `This failure ${byThen ? "had come" : "came"} ${times(count)}${byThen ? " by then" : ""}.`,
  runsFailed: (runs, byThen) => `${runs} runs failed in this way${byThen ? " by then" : ""}.`,
  outOfMemory: (isLikely, growth) => `The process ${isLikely ? "most likely " : ""}ran out of memory and died${growth ? `: its ${growth.isContainer ? "memory" : "heap"} grew from ${growth.from} MB to ${growth.to} MB in ${growth.time}, with a limit of ${growth.limit} MB` : ""}.`,
  allocated: (place, caller, dependency, percent, megabytes2) => `Of the ${megabytes2} MB that the heap gained while it was sampled, ${percent}% was allocated in ${place}${caller ? ` or in its caller ${caller}` : " or in a function that it calls"}${part(", by the package ", dependency)}.`,
  outsideHeap: "Most of the growth was outside the heap, in Buffers or native memory.",
  blocked: (time, place, hasEnded) => `The event loop was blocked${part(" for at least ", time)}${part(" in ", place)}, ${hasEnded ? "and then ran again" : "so the bot could do nothing else"}.`,
  looped: (tools, rounds, result, isCut) => `The model went round in circles: it called ${tools} ${isCut ? "at least " : ""}${rounds} times, and the result${result} never changed.`,
  froze: (guard, decision, hasCause) => `The guard ${guard} ${hasCause ? "then " : ""}froze the bot${decision ? ` (${decision})` : ""}.`,
  hung: (tool, waited, usual) => `${tool} hung: it had not returned after ${waited}${part(", and usually takes ", usual)}.`,
  stalled: (tool, waited) => `The reply to ${tool} began and then stalled: nothing more came for ${waited}.`,
  unreturned: (tool, waited) => `${tool} had not returned when the trail ended${waited ? `, ${waited} after it began` : ""}.`,
  resultMayBeGone: (tool) => `${tool} has no result, and its outcome is unknown: that entry may be among those that are gone.`,
  silent: (tool, every, time, hadBegun) => `${tool} ${hadBegun ? "fell silent" : "never began"}: it is expected every ${every}, and nothing came for ${time}.`,
  idle: (tool) => `The bot went silent after ${tool}, for longer than its watchdog allows.`,
  neverBegan: "The bot recorded nothing for longer than its watchdog allows.",
  overTokens: (run, tokens, calls) => `${run ? `Run ${run}` : "The bot"} used more tokens than its watchdog allows: ${tokens} in the ${calls} model calls of this trail.`,
  unsettled: (place) => `The process ended with status 13: it was waiting${part(" at ", place)} on a promise that nothing was left to settle.`,
  calledAt: (tool, place) => `${tool} was called at ${place}.`,
  retried: (count, early) => `The bot tried again ${times(count)}${early ? `, and ${early} of those tries came sooner than it was told to wait` : ""}.`,
  // With no fact
  calm: (sources, leads, isWaiting) => `${leads || isWaiting ? "No failure stands" : "Nothing went wrong"} in ${sources.length > 0 ? `what was watched (${sources.join(", ")})` : "what the bot recorded"}${leads ? `, but there ${leads === 1 ? "is a lead" : `are ${leads} leads`}` : ""}.`,
  lastActive: (time, isRunning2) => `The bot last did something ${time} ${isRunning2 ? "ago" : "before the trail ends"}.`,
  interrupted: (run) => `Run ${run} was interrupted by the stop.`,
  earlierGone: "That holds only for the latest entries, as earlier ones have left the ring.",
  noCalls: "No call was recorded.",
  nothingRecorded: "Nothing was recorded.",
  gap: (n) => `No failure stands in the intact entries, but some are damaged or gone at entry ${n}, so the trail cannot tell.`,
  cutOff: "The end of the trail is missing, so it cannot tell how this ended.",
  mayBeStuck: "No failure stands, but a call is open, and the trail cannot tell whether it has taken too long.",
  mayHaveRecovered: "The log ends soon after an error, and cannot tell whether the bot recovered.",
  // Leads
  isOver: "That is over.",
  open: (tool, count, time) => `${tool} has been open for ${time}${count > 1 ? `, the longest of its ${count} open calls` : ""}.`,
  stoppedComing: (tool, count, every, time) => `${tool} came ${count} times, about every ${every}, and then not for ${time}.`,
  keptGrowing: (isHeap, from, to, time) => `The ${isHeap ? "heap" : "process's memory"} kept growing, from ${from} MB to ${to} MB in ${time}.`,
  exitedMidCall: (tool, caller) => `The process exited with status 0 while ${tool} was open${part(", by a process.exit in ", caller)}.`,
  exitedListening: (address, caller) => `The process exited with status 0 while its server${part(" at ", address)} was listening${part(", by a process.exit in ", caller)}.`,
  drainedMidAwait: (place) => `The process exited with status 0 while the await at ${place} was pending: nothing was left that could settle it.`,
  // Waits
  wait({ kind, count, name, place, time, delay, isInterval, longest }) {
    const [one, several, made] = WAITS[kind];
    const subject = count > 1 ? `${count} ${several}` : one;
    const every = part(isInterval ? " every " : " of ", delay);
    const age = `, ${count > 1 ? "the oldest " : ""}for ${time}${part(", where earlier ones took at most ", longest)}`;
    return `${subject}${every}${name ? ` (${name})` : ""}${part(made, place)}${age}`;
  },
  // Fixes. The English is worded for the report's last line, which uses the names of a line's keys.
  fix: {
    thatOperation: "that operation",
    said: (n, tool, message) => `start from n ${n}, where ${tool} said ${message}`,
    arguments: (n, tool) => `look at the arguments at n ${n}, where ${tool} failed with no message`,
    error: (n, message, place) => place ? `look at ${place}, which threw ${message ?? "it"}` : `look at the error${part(" ", message)} at n ${n}`,
    wait: (ms, tool) => `wait retry_after_ms (${ms}) before retrying ${tool}`,
    retriedAfter: (ms) => `it retried after ${ms} ms`,
    waitWasShort: (ms) => `waiting retry_after_ms (${ms}) was not enough`,
    promptGrew: (from, to, unit, calls) => `the prompt grew from ${from} to ${to} ${unit} over ${calls} calls`,
    resultAdded: (tools, added, unit, n) => `the result of ${tools} added ${added} ${unit} at n ${n}`,
    digest: (name, expected, actual) => `read the state afresh before acting: digest ${name} did not match${expected && actual ? ` (expected ${expected}, got ${actual})` : ""}`,
    slow: (tool, ms, usualMs) => `${tool} took ${ms} ms against its usual ${usualMs} ms; check what it waits on, and give it a timeout`,
    ifItComesBack: (tool, n, fix) => n ? `${tool} recovered at n ${n}; if it comes back: ${fix}` : `the bot went on without ${tool}; if that matters: ${fix}`,
    freeze: (guard, decision, n) => `no fault was outstanding; look at why ${guard} decided ${decision ?? "to freeze"} at n ${n}`,
    memory: (isContainer, place) => `${place ? `find what keeps the objects that ${place} makes, and bound it` : "find what the bot keeps in memory, as with --heapsnapshot-near-heap-limit=1"}; if it needs it all, raise ${isContainer ? "the container's memory limit" : "--max-old-space-size"}`,
    outsideHeap: "find the Buffers, streams or native objects that the bot keeps or never closes; --max-old-space-size does not limit them",
    blockAt: (place) => `${place ? `the event loop was blocked at ${place}; ` : ""}end the loop there, or move the work off the main thread`,
    blockAfter: (n, tool) => `the event loop was blocked and gave no stack; ${tool ? `see whether ${tool}, which had just begun at n ${n}, is synchronous` : `look at what the bot does ${n ? `after n ${n}` : "first"}`}`,
    loop: (tools) => `stop the loop when ${tools} gives the same result again, and have that result tell the model what else to try`,
    timeout: (tool, waited) => `${tool} had not returned${part(" after ", waited)}; give it a timeout, and check what it waits on`,
    neverSettles: (tool) => `nothing was left that could settle ${tool}; find the path that neither resolves nor rejects it`,
    stalled: (tool) => `abort ${tool} and retry it when no chunk comes for a while; a timeout on the request ends at its headers`,
    resultMayBeGone: (tool, n) => `entries are gone at n ${n}, and the result of ${tool} may be among them; see first whether it ended`,
    diedDuring: (tool) => `the process died during ${tool}; look for a kill, an out-of-memory end or a power cut`,
    crashedDuring: (tool) => `the process crashed during ${tool}; look at the native addon that it uses, and at the input of this call`,
    unanswered: (tool) => `find the path in the handler or the middleware of ${tool} that sends no answer`,
    savedRun: (run) => `see its calls and its error with blackbox report --run ${run}`,
    unlogged: (tool) => `have the handler of ${tool} log the error that it answers for`,
    checkWrite: "see whether the write took effect before repeating it",
    silent: (tool, every) => `reconnect or restart what feeds ${tool} when it is silent for ${every}; a connection can die without an error`,
    idle: (tool, n) => `the bot went silent after ${tool} at n ${n}; look for a wait that nothing ends`,
    neverBegan: "look for a wait that nothing ends",
    firstWait: (wait) => `if the bot is stuck, look first at ${wait}`,
    tokens: "limit the steps of the model, and shorten what is sent to it again at each step",
    exit: (code, caller) => caller ? `look at why ${caller} called process.exit(${code})` : `read what the bot last printed, on stdout too, for why it ended with status ${code}`,
    unsettled: (place) => place ? `find the path that neither resolves nor rejects what is awaited at ${place}` : "find the top-level await after the last recorded call, and the path that neither resolves nor rejects it",
    killed: "ask the supervisor or the kernel log what ended the process; blackbox record keeps the signal only of its own child",
    crashed: "read the bot's stderr; such a signal often comes from a native addon",
    signalled: "find who sent the signal: a supervisor whose grace period ran out, or the kernel when memory is short",
    rebooted: "find why the machine went down, and have the bot start with it",
    stderr: "read the error on the bot's stderr",
    nothingRecorded: "nothing was recorded; check that the bot records its calls in this folder",
    gap: (n, isChainWhole) => `no fault in the intact entries; ${isChainWhole ? "entries were lost" : "the chain breaks"} at n ${n}, so look there`
  }
};

// src/postmortem/advice.ts
var MCP_CLOSED = -32e3;
var ALSO_FOR = {
  timeout: "HTTP_504",
  overloaded: "HTTP_502 HTTP_503 HTTP_529",
  HTTP_404: "HTTP_410",
  HTTP_405: "HTTP_406 HTTP_415",
  HTTP_413: "HTTP_414 HTTP_431",
  HTTP_5xx: "-32603 server_error",
  ECONNRESET: "ECONNABORTED EPIPE UND_ERR_SOCKET ERR_STREAM_PREMATURE_CLOSE",
  CONNECTION_CLOSED: "-32000",
  ENOTFOUND: "EAI_AGAIN",
  EHOSTUNREACH: "ENETUNREACH ENETDOWN",
  CERT_HAS_EXPIRED: "DEPTH_ZERO_SELF_SIGNED_CERT SELF_SIGNED_CERT_IN_CHAIN UNABLE_TO_VERIFY_LEAF_SIGNATURE UNABLE_TO_GET_ISSUER_CERT_LOCALLY ERR_TLS_CERT_ALTNAME_INVALID",
  ENOENT: "ENOTDIR",
  EEXIST: "ENOTEMPTY",
  EACCES: "EPERM",
  ENOSPC: "EDQUOT",
  EMFILE: "ENFILE",
  EBUSY: "SQLITE_BUSY"
};
var BY_CODE = new Map(
  Object.keys(en.advice).flatMap(
    (name) => [name, ...ALSO_FOR[name]?.split(" ") ?? []].map((code) => [code, name])
  )
);
function adviceOn(line) {
  const { code, status } = readFailure(void 0, line);
  const { fault: faultRead, advisedAs } = readFailure(line.error, line);
  const fault = line.fault ?? faultRead;
  if (advisedAs && fault === faultRead) return BY_CODE.get(String(advisedAs));
  const isCodeRight = code === MCP_CLOSED ? fault === "network" : fault === null || fault === faultOfLine({ code });
  const isStatusRight = status !== null && fault === faultOfLine({ status });
  const isClassRight = fault === "overloaded" || fault === null && !(line.error && status >= 400);
  const ofClass = isClassRight ? `HTTP_${Math.floor(status / 100)}xx` : "";
  return (isCodeRight ? BY_CODE.get(String(code)) : void 0) ?? (isStatusRight ? BY_CODE.get(`HTTP_${status}`) ?? BY_CODE.get(ofClass) : void 0) ?? fault ?? void 0;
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
function fill(advice2, tool) {
  return printable(advice2).replaceAll("{tool}", () => nameOf(tool));
}
var adviceOf = ({ text: text2, advice: advice2 = text2 }) => advice2;
function joinFixes(first, second) {
  if (!second) return first;
  const advised = [first, second].flatMap((fix) => adviceOf(fix) ?? []);
  return {
    advice: advised.length > 0 ? (say2) => advised.map((text2) => text2(say2)).join("; ") : null,
    text: (say2) => `${first.text(say2)}; ${second.text(say2)}`,
    lines: [...first.lines, ...second.lines],
    basis: `${first.basis}, and ${second.basis}`
  };
}
function ownFix(fixes, root) {
  if (!root || !Object.hasOwn(fixes, root.code)) return void 0;
  return { text: () => fill(fixes[root.code], root.tool), lines: [root.n], basis: "your own fix for the code" };
}

// src/postmortem/context-growth.ts
var countOf2 = (value) => Number.isSafeInteger(value) ? value : void 0;
function callsUpTo(entries, failed) {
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
  return lines.map((line) => ({ line, amount: countOf2(line.model?.[key]) ?? 0 })).filter(({ amount }) => amount > 0);
}
function largeStep(sizes, unit) {
  const steps = sizes.slice(1).map(({ line: line2, amount }, index) => ({ line: line2, before: sizes[index].line, added: amount - sizes[index].amount }));
  const { line, before, added } = steps.reduce((most, step) => step.added > most.added ? step : most);
  const growth = sizes.at(-1).amount - sizes[0].amount;
  const calls = before.model?.calls;
  const tools = Array.isArray(calls) ? [...new Set(calls)].slice(0, 3).map(nameOf).join(", ") : "";
  if (!tools || steps.length > 1 && added < growth * Math.max(LARGE_GROWTH_SHARE, 1.5 / steps.length))
    return void 0;
  return { text: (say2) => say2.fix.resultAdded(tools, added, unit, line.n), lines: [], basis: "its largest step" };
}
function contextGrowth(entries, failed) {
  const lines = callsUpTo(entries, failed);
  const tokens = { sizes: sizesOf(lines, "inputTokens"), unit: "tokens" };
  const bytes = { sizes: sizesOf(lines, "requestBytes"), unit: "bytes" };
  const grown = [tokens, bytes].filter(({ sizes: sizes2 }) => sizes2.length > 1 && sizes2.at(-1).amount > sizes2[0].amount);
  if (grown.length === 0) return void 0;
  const { sizes, unit } = grown[0];
  const growth = {
    text: (say2) => say2.fix.promptGrew(sizes[0].amount, sizes.at(-1).amount, unit, sizes.length),
    lines: sizes.map(({ line }) => line.n),
    basis: "the growth of the prompt"
  };
  return joinFixes(growth, largeStep(grown.at(-1).sizes, grown.at(-1).unit));
}

// src/postmortem/retries.ts
function retriesOf(calls, streak, recoveredBy) {
  const { line, agent, run } = streak[0];
  const failures = streak.filter((result) => !result.line.ok && result.run === run).map((result) => result.line);
  const untilN = recoveredBy ? Math.max(recoveredBy.n, failures.at(-1)?.n ?? 0) : Infinity;
  const retries = [];
  let passed = 0;
  let asked;
  for (const call of calls) {
    if (call.tool !== line.tool || call.agent !== agent || call.run !== run || call.n > untilN) continue;
    for (; passed < failures.length && failures[passed].n < call.n; passed++) {
      if (failures[passed].retry_after_ms !== null) asked = failures[passed];
    }
    const after = failures[passed - 1];
    if (after) retries.push({ call, waitedMs: waitBefore(call, after), ignored: ignoredBy(call, asked) });
  }
  return retries;
}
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
function retriesIn(events, streak) {
  const last = streak.at(-1)?.line;
  const whole = last && !events.isLogged(last) && events.streakAt(last);
  return whole ? retriesOf(events.calls, streak, whole.recoveredBy) : [];
}

// src/postmortem/origin.ts
var codeOf2 = ({ ok, code }) => ok ? "slow" : code ?? "ERROR";
function rootedIn(events, cause) {
  const { origin, streak, links, end = NaN } = cause;
  const { n, tool, run, fault, ms, ok } = origin;
  const alike = streak.filter(({ line }) => codeOf2(line) === codeOf2(origin));
  const calledAt = origin.place ?? streak.find(({ line }) => line.place)?.line.place;
  const passedOn = links.flatMap(
    ({ link }, index) => link === "same-error" && events.line(links[index + 1]?.n ?? end) || []
  );
  const site = siteIn([calledAt, origin.stack, ...passedOn.map(({ stack }) => stack)].find(ownFrame));
  return {
    ...{ cause, links, run, calledAt },
    root: { n, tool, code: codeOf2(origin), recovered: false, ...fault && { fault }, ...ok && { ms }, ...site },
    lines: [n, ...links.map((link) => link.n), ...streak.slice(-1).map(({ line }) => line.n)],
    repeats: Math.max(0, countOf(alike) - 1),
    fix: fixFor(events, origin, streak)
  };
}
function fixFor(events, line, streak) {
  const { n, tool } = line;
  if (line.ok) {
    const [ms, usualMs] = [Math.round(line.ms), Math.round(slowCallsOf(events).usualMs.get(n))];
    const basis = "the call's latency against the earlier ones";
    return { text: (say2) => say2.fix.slow(nameOf(tool), ms, usualMs), lines: [n], basis };
  }
  if (line.code === "DIGEST_MISMATCH") {
    const [expected, actual] = [argument(line, "expected"), argument(line, "actual")].map(
      (digest) => typeof digest === "string" ? nameOf(digest) : void 0
    );
    return { text: (say2) => say2.fix.digest(nameOf(tool), expected, actual), lines: [n], basis: "the failed digest" };
  }
  if (streak.length === 0) return placeFix(line);
  if (isServed(line)) {
    const advice3 = line.code === GAVE_UP ? "unanswered" : "unlogged";
    return { text: (say2) => say2.fix[advice3](nameOf(tool)), lines: [n], basis: "a request with no recorded error" };
  }
  const latest = streak.findLast((each) => line.fault && each.line.fault === line.fault)?.line;
  const advice2 = adviceFix(events, latest && latest.code !== line.code ? latest : line);
  const growth = line.fault === "context" ? contextGrowth(events.trail.entries, line) : void 0;
  return waitFix(events, streak, advice2) ?? joinFixes(advice2, growth);
}
function placeFix({ n, stack, error }, origin) {
  const message = error && !(origin?.error && error.includes(origin.error)) ? quote2(error) : void 0;
  return {
    text: (say2) => say2.fix.error(n, message, topFrame(stack)),
    advice: null,
    lines: [n],
    basis: "the error and its stack"
  };
}
var MAX_SAID_CHARS = 300;
function adviceFix(events, line) {
  const { n, tool } = line;
  const [name, isLogged, message] = [adviceOn(line), events.isLogged(line), line.error ?? line.note];
  if (name) {
    const said = name === "quota" && message ? `: ${quote2(message, MAX_SAID_CHARS)}` : "";
    const text3 = (say2) => fill(say2.advice[name], isLogged ? say2.fix.thatOperation : tool) + said;
    return { text: text3, lines: [n], basis: "the built-in advice for the code" };
  }
  if (isLogged) return placeFix(line);
  const text2 = (say2) => message ? say2.fix.said(n, nameOf(tool), quote2(message, MAX_SAID_CHARS)) : say2.fix.arguments(n, nameOf(tool));
  const advice2 = message && quote2(message) === quote2(message, MAX_SAID_CHARS) ? null : text2;
  return { text: text2, advice: advice2, lines: [n], basis: "the code has no advice, so it says where to look" };
}
function waitFix(events, streak, advice2) {
  const { code, fault, tool } = streak[0].line;
  const asking = streak.find(({ line }) => line.code === code && line.retry_after_ms)?.line;
  if (!asking || fault === "quota") return void 0;
  const wait = (line) => ({
    text: (say2) => say2.fix.wait(line.retry_after_ms, events.isLogged(line) ? say2.fix.thatOperation : nameOf(tool)),
    lines: [line.n],
    basis: "the failure's retry_after_ms"
  });
  const retries = retriesIn(events, streak);
  const early = retries.find(({ ignored }) => ignored?.line.code === code);
  if (early?.ignored) {
    const { line, waitedMs } = early.ignored;
    const basis = "a retry sooner than that";
    return joinFixes(wait(line), { text: (say2) => say2.fix.retriedAfter(waitedMs), lines: [early.call.n], basis });
  }
  const refused = retries.find(
    ({ call: { n, result }, waitedMs }) => n > asking.n && result?.ok === false && result.code === code && waitedMs !== void 0
  );
  if (!refused) return wait(asking);
  return joinFixes(advice2, {
    text: (say2) => say2.fix.waitWasShort(asking.retry_after_ms),
    lines: [refused.call.result.n],
    basis: "a retry that waited and still failed"
  });
}

// src/postmortem/facts/stuck.ts
function ruleAgainst(events, state) {
  const { trail } = events;
  const { call, waitedMs, usualMs, isAwaited, isAlone } = state;
  const stall = stallOf(trail);
  if (stall === `stuck ${call.tool}` && state.passedLimit) return "the call that passed the watchdog's limit";
  if (call.role === "background" || isAbandoned(events, call) || finishedAfter(events, call.n, call.run))
    return void 0;
  if (state.passedLimit) return "a call that passed the watchdog's limit, and never ended";
  if (state.isOverdue && isAwaited) return "a call far past what its tool usually takes";
  const isDrained2 = trail.ending?.how === "drained" && !wasAskedToStop(trail);
  if (isDrained2 && (trail.ending.code === UNSETTLED_AWAIT || !workedAfter(events, call.n, call.run)))
    return "a call that nothing was left to settle";
  const isLong = usualMs === void 0 && waitedMs >= (wasRunning(trail) ? LONG_RUNNING_MS : JUST_STARTED_MS);
  const isIdle = stall === "idle" && !workedAfter(events, call.n);
  return isAlone && isLong || isIdle ? "a call that had long been all that the bot was doing" : void 0;
}
var stuckCalls = cached((events) => {
  const { trail } = events;
  if (trail.writer === "attended") return [];
  const stuck = openCallsOf(events).flatMap((state) => {
    const rule = ruleAgainst(events, state);
    return rule ? [{ state, rule }] : [];
  });
  const named = stuck.findLast(({ state }) => stallOf(trail) === `stuck ${state.call.tool}`)?.state.call;
  const first = stuck.find(({ state }) => state.call.n >= events.gapN && (!named || state.call.run === named.run));
  return (first ? [first] : stuck.slice(0, 1)).map(({ state, rule }) => stuckFact(events, state, rule));
});
function stuckFact(events, state, rule) {
  const links = [];
  let outer = state;
  for (; outer.inside; outer = outer.inside) links.push({ n: outer.call.n, link: "inside" });
  const isInDoubt = !state.passedLimit && !state.isOverdue && wasRunning(events.trail);
  const fact = openCallFact(events, state, { rule, links, ...isInDoubt && { isInDoubt } });
  const isInRequest = outer !== state && isServed(outer.call);
  return isInRequest ? { ...fact, what: sentences(fact.what, (say2) => say2.unanswered(nameOf(outer.call.tool))) } : fact;
}
function openCallFact(events, state, given = {}) {
  const { call } = state;
  const { n, tool, run } = call;
  const fact = {
    ...{ run, openCall: call, lines: [n], links: [{ n, link: "inside" }], calledAt: state.place },
    root: { n, tool, code: "IN_FLIGHT", recovered: false, ...siteIn(state.place) },
    rule: "a call that never ended, and was all that the bot was doing",
    what: sentences(unreturnedWords(events, state), explanationOf(state)),
    fix: openCallFix(events, state),
    isInDoubt: n < events.gapN,
    ...given
  };
  const retried = retriedBy(events, call);
  if (!retried) return fact;
  const cause = causeOf(events, retried, [{ n: retried.n, link: "streak" }, ...fact.links]);
  const [rooted, origin] = [rootedIn(events, cause), originClause(events, cause)];
  return {
    ...{ ...fact, ...rooted, lines: [...rooted.lines, n] },
    rule: "the first of the failures that a call in flight continues",
    what: sentences((say2) => say2.sentence(origin(say2)), fact.what)
  };
}
function retriedBy(events, call) {
  const streak = events.streaks.findLast((streak2) => {
    const { line, run, agent } = lastOf(streak2);
    const isOwn = line.tool === call.tool && run === call.run && agent === call.agent;
    return isOwn && line.n < call.n && !isPast(events, line) && !isRoutine(line);
  });
  return streak && !streak.recoveredBy ? lastOf(streak).line : void 0;
}
var isStalled = ({ call, isStream, waitedMs, note }) => isStream && !isServed(call) && !note && waitedMs >= OVERDUE_MS;
function unreturnedWords({ gapN }, state) {
  const { call, waitedMs, usualMs } = state;
  const [tool, waited] = [toolInRun(call), duration(waitedMs)];
  if (call.n < gapN) return (say2) => say2.resultMayBeGone(tool(say2));
  if (isStalled(state)) return (say2) => say2.stalled(tool(say2), waited);
  if (!state.passedLimit && !state.isOverdue) return (say2) => say2.unreturned(tool(say2), waitedMs ? waited : void 0);
  return (say2) => say2.hung(tool(say2), waited, usualMs === void 0 ? void 0 : duration(usualMs));
}
function adviceFor({ trail, gapN }, state) {
  const { call, waitedMs } = state;
  const tool = nameOf(call.tool);
  if (call.n < gapN) return (say2) => say2.fix.resultMayBeGone(tool, gapN);
  if (trail.ending?.how === "drained") return (say2) => say2.fix.neverSettles(tool);
  if (isStalled(state)) return (say2) => say2.fix.stalled(tool);
  return (say2) => say2.fix.timeout(tool, waitedMs ? duration(waitedMs) : void 0);
}
function openCallFix(events, state, advice2 = adviceFor(events, state)) {
  const { n, kind } = state.call;
  const mayHaveEffect = kind === "write" && !events.line(n)?.model;
  const text2 = (say2) => mayHaveEffect ? `${advice2(say2)}; ${say2.fix.checkWrite}` : advice2(say2);
  return { text: text2, lines: [n], basis: "the call with no result" };
}
function cutShortCall(events) {
  const { trail } = events;
  if (wasRunning(trail) || wasAskedToStop(trail)) return [];
  const open = trail.ending ? trail.ending.how === "closed" && callAtDeath(events) : onlyCallOf(events);
  return open ? [openCallFact(events, open, { links: [], isInDoubt: true })] : [];
}
function silences({ trail }) {
  const oldestFirst2 = trail.silences?.toSorted((a, b) => a.n - b.n).slice(0, MAX_LEADS) ?? [];
  return oldestFirst2.map(({ tool, n, at, expectedMs }) => {
    const [name, every, time] = [nameOf(tool), duration(expectedMs), duration(Math.max(expectedMs, ageMs(trail, at)))];
    const lines = n > 0 ? [n] : [];
    return {
      lines,
      root: { n, tool, code: "SILENT", recovered: false },
      rule: "the last entry of a tool that the watchdog expected to hear from",
      what: (say2) => say2.silent(name, every, time, n > 0),
      fix: { text: (say2) => say2.fix.silent(name, every), lines, basis: "the limit in watchdog.expect" },
      lastStep: stallOf(trail) ? void 0 : `silent for ${time}`
    };
  });
}

// src/postmortem/facts/guards.ts
var freezesOf = cached((events) => {
  const { guard, at, entries } = events.trail;
  const named = stallOf(events.trail) ? void 0 : guard;
  const all = events.linesOf("decision").filter((line) => isFreeze(line) && (named ?? line.tool) === line.tool);
  if (named !== void 0 && all.length === 0)
    all.push({ n: (entries.at(-1)?.n ?? 0) + 1, at, tool: named, note: null, after: entries.at(-1)?.n });
  return [...grouped(all, ({ tool, run }) => `${tool}
${run}`).values()].map((lines) => lines.at(-1)).sort((a, b) => b.n - a.n).slice(0, MAX_LEADS).map((freeze) => ({ ...freezeFact(events, freeze), freeze }));
});
function freezeFact(events, freeze) {
  const { n, run } = freeze;
  const [guard, decision] = [nameOf(freeze.tool), freeze.note === null ? void 0 : nameOf(freeze.note)];
  const thenFroze = (say2) => say2.froze(guard, decision, true);
  const cause = causeOfFreeze(events, freeze);
  const isOver = isFreezeOver(events, freeze) || cause?.isRecovered;
  if (cause) {
    const origin = originClause(events, cause);
    const stood = (say2) => say2.sentence(isOver ? origin(say2) : say2.unrecovered(origin(say2)));
    const rule = "the start of the nearest streak that had not recovered at the freeze";
    return { ...rootedIn(events, cause), rule, what: stood, stopped: thenFroze, isOver };
  }
  const open = onlyCallOf(events);
  const [stuck] = stuckCalls(events);
  const inside = [
    stuck && { ...stuck, links: [...stuck.links, { n: stuck.openCall.n, link: "inside" }] },
    open && openCallFact(events, open)
  ].find((fact) => fact && fact.openCall.n < n && fact.openCall.run === run);
  if (inside) return { ...inside, stopped: thenFroze, isOver, isInDoubt: false };
  const lines = events.line(n) ? [n] : [];
  return {
    ...{ lines, run, isOver },
    rule: "a freeze while no failure was outstanding",
    what: (say2) => `${say2.froze(guard, decision, false)} ${say2.noCause}`,
    fix: { text: (say2) => say2.fix.freeze(guard, decision, n), lines, basis: "the freeze, with no fault outstanding" }
  };
}
function mismatches(events) {
  return events.mismatches.toSorted((a, b) => Number(!!a.recoveredBy) - Number(!!b.recoveredBy)).filter((streak) => lastOf(streak).line.n >= events.sessionN).slice(0, MAX_LEADS).map((streak) => {
    const { failures, recoveredBy } = streak;
    const failed = streakClause(events, failures);
    return {
      ...rootedIn(events, causeOf(events, firstOf2(streak).line, [], failures)),
      rule: "a check that has not passed since it failed",
      what: (say2) => say2.sentence(recoveredBy ? failed(say2) : say2.unrecovered(failed(say2))),
      isOver: recoveredBy !== void 0
    };
  });
}
function watchdogLimits({ trail }) {
  const [stall, last] = [stallOf(trail), trail.entries.at(-1)];
  const rule = "a limit of the watchdog that no entry is at fault for";
  if (stall === "idle" && last) {
    const tool = nameOf(last.tool);
    const text3 = (say2) => say2.fix.idle(tool, last.n);
    const fix2 = { text: text3, lines: [last.n], basis: "the last entry before the silence" };
    return [{ rule, lines: [], what: (say2) => say2.idle(tool), fix: fix2 }];
  }
  if (stall === "idle") {
    const text3 = (say2) => say2.fix.neverBegan;
    const fix2 = { text: text3, lines: [], basis: "the silence" };
    return [{ rule, lines: [], what: (say2) => say2.neverBegan, fix: fix2 }];
  }
  if (stall !== "tokens") return [];
  const uses = trail.entries.filter(({ model }) => model);
  const tokens = uses.reduce(
    (sum2, { model }) => sum2 + (Number(model.inputTokens) || 0) + (Number(model.outputTokens) || 0),
    0
  );
  const text2 = (say2) => say2.fix.tokens;
  const fix = { text: text2, lines: uses.map(({ n }) => n), basis: "the limit in watchdog.maxTokens" };
  return [{ rule, lines: [], what: (say2) => say2.overTokens(trail.run && nameOf(trail.run), tokens, uses.length), fix }];
}

// src/postmortem/facts/blocked.ts
function blockedLoop(events) {
  const { trail } = events;
  const { block } = trail;
  if (!block) return [];
  const [place, time] = [topFrame(block.stack), block.ms > 0 ? duration(block.ms) : void 0];
  const lines = block.n > 0 ? [block.n] : [];
  const isOver = isBlockOver(events, block);
  const begun = events.open.find(({ n }) => n === block.n);
  const suspect = begun && !isRequest(begun) && !begun.role ? nameOf(begun.tool) : void 0;
  const fact = {
    ...{ lines, isOver },
    root: { ...processRoot(events, "BLOCKED", block.stack).root, n: block.n },
    rule: "the event loop was seen to stop, after this entry",
    what: (say2) => say2.blocked(time, place, isOver || block.ended === true),
    fix: place ? {
      text: (say2) => say2.fix.blockAt(place),
      advice: (say2) => say2.fix.blockAt(),
      lines: [],
      basis: "the watchdog's stack"
    } : { text: (say2) => say2.fix.blockAfter(block.n, suspect), lines, basis: "a block with no stack" },
    lastStep: stallOf(trail) ? void 0 : `event loop blocked${time ? ` ${time}` : ""}`
  };
  return [fact];
}

// src/postmortem/facts/failing.ts
var isBad = (result) => result.isBad;
var counts = ({ isBad: isBad2, line, role }) => role !== "background" && line.code !== GAVE_UP && !(isBad2 && isRoutine(line));
function inARow(failures) {
  return countOf(failures) >= FAILURES_IN_A_ROW ? [{ failures, rule: "the first of several failures in a row" }] : [];
}
function acrossRuns(events, results) {
  const sinceSuccess = inARow(results.slice(results.findLastIndex((result) => !result.isBad) + 1));
  if (sinceSuccess.length > 0) return sinceSuccess;
  const [failures, recent] = [sinceItWorked(events, results).filter(isBad), results.slice(-RECENT_CALLS)];
  const failed = recent.filter(isBad).length;
  const isFrequent = failures.length > 1 && failed >= FREQUENT_FAILURES && failed >= FREQUENT_SHARE * recent.length;
  return isFrequent ? [{ failures, recent, rule: "the first failure of an operation that keeps failing" }] : [];
}
function lastFailure(events) {
  const { runFacts, imported } = events.trail;
  const last = events.results.findLast(({ role, line }) => role !== "background" && !isServed(line));
  if (!last?.isBad || workedAfter(events, last.line.n)) return void 0;
  if (last.run !== void 0 && (isRequestRun(last.run) || !runFacts && !imported)) return void 0;
  const wentOn = events.calls.some(
    ({ n, tool, role, result }) => n > last.line.n && !role && !result && tool !== last.line.tool && !isServed({ tool })
  );
  return wentOn ? void 0 : last;
}
function asLastCall(events) {
  const line = lastFailure(events)?.line;
  if (!line || isRoutine(line) && !isExitStatus(line)) return [];
  const isStopping = line.role === "wait" ? endedWell(events.trail) : wasAskedToStop(events.trail);
  if (line.fault === "cancelled" && isStopping) return [];
  const failures = streakAround(events, line);
  const mayBeAnswer = isExitStatus(line) && isChild(line) && failures.length < FAILURES_IN_A_ROW;
  const isUnlinkedExit = exitedBadly(events.trail) && events.trail.ending.after === null;
  if (mayBeAnswer && isUnlinkedExit) return [];
  return [{ failures, rule: "the first failure of the streak that holds the bot's last call" }];
}
function retriedWell({ streaks }) {
  const inRequests = streaks.filter((streak) => isRequestRun(firstOf2(streak).run));
  return new Set(
    inRequests.flatMap(({ failures, recoveredBy }) => recoveredBy?.run === failures[0].run ? failures : [])
  );
}
function failingOperations(events) {
  const { trail, sessionN } = events;
  const failed = new Set(events.streaks.map((streak) => firstOf2(streak).operation));
  const retried = retriedWell(events);
  const counted2 = events.results.filter(
    (each) => failed.has(each.operation) && each.line.n >= sessionN && counts(each) && !retried.has(each)
  );
  const byOperation2 = grouped(counted2, ({ operation }) => operation);
  const all = [
    ...[...byOperation2.values()].flatMap((results) => acrossRuns(events, results)),
    ...events.streaks.filter((streak) => !streak.recoveredBy && !isWorkedAround(events, lastOf(streak))).flatMap(({ failures }) => inARow(failures.filter(counts))),
    ...asLastCall(events)
  ];
  const exitN = exitedBadly(trail) ? trail.ending.after : void 0;
  const working = new Set(counted2.filter((result) => !result.isBad).map(({ operation }) => operation));
  for (const { tool, successes } of trail.failingTools ?? []) if (successes > 0) working.add(tool);
  const weightOf = ({ failures }) => {
    const { line, operation } = failures.at(-1);
    return line.n === exitN ? 2 : Number(working.has(operation));
  };
  const endN = ({ failures }) => failures.at(-1).line.n;
  const [worst] = all.filter(({ failures }) => !isLeftBehind(events, failures.at(-1).line)).sort((a, b) => weightOf(b) - weightOf(a) || endN(b) - endN(a));
  return worst ? [factOf(events, worst, endN(worst) === exitN)] : [];
}
function factOf(events, { failures, rule, recent }, isExitedOn) {
  const { line } = failures.at(-1);
  const toExit = isExitedOn ? [{ n: line.n, link: "right-after" }] : [];
  const cause = causeOf(events, line, toExit, failures);
  const failed = streakClause(events, failures);
  const stands = (say2) => {
    if (recent) return say2.intermittent(failed(say2), recent.filter(isBad).length, recent.length);
    return (events.isLogged(line) ? say2.noRecoveryLogged : say2.unrecovered)(failed(say2));
  };
  const runs = new Set(failures.map(({ run }) => run));
  return {
    ...rootedIn(events, cause),
    ...runs.size > 1 && { lastStep: `in ${runs.size} runs` },
    rule,
    what: cause.streak === failures ? (say2) => say2.sentence(stands(say2)) : withCause(events, failed, cause)
  };
}

// src/chain/held.ts
function lacksStart(trail, run = trail.run) {
  const { entries, sinceN, runFacts, wholeRuns } = trail;
  if (runFacts || run !== void 0 && wholeRuns?.includes(run)) return false;
  const firstN = entries[0]?.n ?? 1;
  const runN = Number(run?.split(":")[1]);
  if (run === requestRunId(runN)) return runN < firstN;
  return trail.run !== void 0 || firstN > 1 && firstN !== sinceN;
}
function hasHoles({ chain, entries, runFacts }) {
  const isBroken = chain.breaks.some(({ n, cause, inResults }) => n > 0 && cause !== "torn" && !inResults);
  return isBroken || !!runFacts?.dropped || !!runFacts?.incomplete || entries.some((line) => lostLines(line) > 0);
}

// src/postmortem/loops.ts
var POLL = /poll|wait|sleep|watch|listen|heartbeat|^ping|stat(?:us|e)(?![a-z])|progress|updates|events|inbox|messages|notifications/i;
function loopsOf(calls) {
  const known = calls.filter(({ result, role }) => !role && (result?.model ?? result?.digest) !== void 0);
  return [...grouped(known, ({ run }) => run).values()].flatMap(loopsIn);
}
function loopsIn(calls) {
  const loops = turnsOf(calls).flatMap((turn) => loopEnding(turn) ?? []);
  const seenByTools = new Set(loops.flatMap(({ cycle }) => cycle.flatMap(({ call }) => call?.tool ?? [])));
  return loops.filter(
    (loop) => (loop.cycle[0].call || !loop.cycle.some(({ tool }) => seenByTools.has(tool))) && !isExplained(loop)
  );
}
function turnsOf(calls) {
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
  for (let end = uses.length; end >= Math.max(LOOP_SAME_CALLS, uses.length - LOOP_CLOSING_CALLS); end--) {
    for (let length = 1; length <= Math.min(LOOP_CYCLE_CALLS, end); length++) {
      let start = end - length;
      while (start > 0 && isAlike(uses[start - 1], uses[start - 1 + length])) start--;
      if (end - start < Math.max(LOOP_SAME_CALLS, LOOP_ROUNDS * length)) continue;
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
  if (isPoll && (mayBeTimer || left || uses.length < LOOP_POLL_ROUNDS * cycle.length)) return true;
  const failures = cycle.filter(({ call }) => call?.state === "failed").map(({ line }) => line);
  if (failures.length < cycle.length) return failures.some((line) => line.retry_after_ms !== null || line.fault);
  return mayBeTimer || failures.some((line) => line.code !== null || line.fault);
}

// src/postmortem/facts/loop.ts
function modelLoops(events) {
  const lastN = ({ uses }) => uses.at(-1).line.n;
  const isCut = lacksStart(events.trail) || hasHoles(events.trail);
  return loopsOf(events.calls).sort((a, b) => lastN(b) - lastN(a)).map(({ uses, cycle, left }) => {
    const { n, tool, line } = uses[0];
    const tools = [...new Set(cycle.map((use) => nameOf(use.tool)))].join(", ");
    const rounds = Math.floor(uses.length / cycle.length);
    const lines = [...new Set(uses.map((use) => use.n))];
    const error = cycle.find(({ call }) => call?.result.error)?.line.error;
    return {
      ...{ lines, run: line.run, repeats: rounds - 1 },
      root: { n, tool, code: "LOOP", recovered: false },
      rule: "calls that repeat with the same results",
      what: (say2) => say2.looped(tools, rounds, error ? ` (${quote2(error)})` : "", isCut),
      fix: {
        text: (say2) => say2.fix.loop(tools),
        lines,
        basis: "the repeated calls and the digests of their results"
      },
      isOver: left !== void 0 || isPast(events, uses.at(-1).line)
    };
  });
}

// src/postmortem/facts/memory.ts
var MAX_SAMPLES = 64;
var megabytes = (bytes) => Math.round(bytes / 2 ** 20);
var msBetween = (first, last) => elapsedMs(first.at, last.at) ?? 0;
function outOfMemory(events) {
  const { trail } = events;
  if (trail.ending?.how !== "out-of-memory") return [];
  const [isLikely, vitals] = [trail.ending.likely === true, vitalsOf(trail)];
  const last = vitals.at(-1);
  const isContainer = !!last?.residentLimitBytes && last.residentBytes / last.residentLimitBytes > last.heapBytes / last.heapLimitBytes;
  const isOutside = !!last && (isContainer || !isHalfFull(last)) && grewOutside(vitals[0], last);
  const growth = isOutside ? void 0 : heapGrowthOf(trail);
  const holder = growth && last && filledHeap(growth, last, isContainer) ? holderOf(growth) : void 0;
  const advice2 = (say2) => isOutside ? say2.fix.outsideHeap : say2.fix.memory(isContainer, holder?.place);
  const fact = {
    ...processRoot(events, "OUT_OF_MEMORY", holder && growth?.place),
    rule: `the process ${isLikely ? "died with its memory nearly full" : "ran out of memory"}, after this line`,
    what: sentences(
      (say2) => say2.outOfMemory(isLikely, growthOf(vitals, isContainer)),
      isOutside ? (say2) => say2.outsideHeap : holder?.text
    ),
    fix: { text: advice2, lines: [], basis: holder ? "the samples of the heap" : "how the process ended" },
    lastStep: "out of memory",
    tellsEnding: true
  };
  return [fact];
}
function growingMemory({ trail }) {
  if (trail.ending?.how === "out-of-memory" || endedWell(trail) && !wasAskedToStop(trail)) return [];
  const texts = [growingHeap(trail), growingOutside(trail)];
  return texts.flatMap((text2) => text2 ? { text: text2, lines: [] } : []);
}
function growingHeap(trail) {
  const [growth, last] = [heapGrowthOf(trail), vitalsOf(trail).at(-1)];
  if (!growth || !last) return void 0;
  const { fromBytes, toBytes, ms, count } = growth;
  const isLarge = toBytes - fromBytes >= GROWTH.heapBytes && toBytes >= GROWTH.factor * fromBytes;
  const [expectedBytes, grownBytes] = [bytesAtItsPace(growth, last), last.heapBytes - fromBytes];
  const isStillFast = isFast(expectedBytes, ms + msBetween(growth, last)) && grownBytes >= MOST_SHARE * expectedBytes;
  const isLasting = ms >= GROWTH.warmUpMs || isStillFast || isHalfFull({ ...last, heapBytes: toBytes });
  const hasSlowed = expectedBytes > GROWTH.paceFactor * grownBytes;
  if (!isLarge || count < GROWTH.times || !isLasting || hasSlowed) return void 0;
  const grew = (say2) => say2.keptGrowing(true, megabytes(fromBytes), megabytes(toBytes), duration(ms));
  return sentences(grew, holderOf(growth)?.text);
}
function growingOutside(trail) {
  const vitals = vitalsOf(trail);
  const last = vitals.at(-1);
  const first = vitals.find((sample, index) => grewOutside(sample, last) && grewThroughout(vitals.slice(index)));
  if (!first) return void 0;
  const [grownBytes, ms] = [last.outsideBytes - first.outsideBytes, msBetween(first, last)];
  const isLasting = ms >= GROWTH.warmUpMs || isFast(grownBytes, ms) || wasKilled(trail) && !wasAskedToStop(trail);
  if (grownBytes < GROWTH.outsideBytes || !isLasting) return void 0;
  return sentences(
    (say2) => say2.keptGrowing(false, megabytes(first.residentBytes), megabytes(last.residentBytes), duration(ms)),
    (say2) => say2.outsideHeap
  );
}
function vitalsOf({ vitals }) {
  return Array.isArray(vitals) ? vitals.slice(-MAX_SAMPLES).filter(Boolean) : [];
}
function heapGrowthOf({ heapGrowth: growth }) {
  const numbers = [growth?.fromBytes, growth?.toBytes, growth?.ms, growth?.count];
  return numbers.every(Number.isFinite) && typeof growth.at === "string" ? growth : void 0;
}
function isFast(grownBytes, ms) {
  return ms >= GROWTH.fast.ms && 1e3 * grownBytes / ms >= GROWTH.fast.bytesPerSecond;
}
function isHalfFull({ heapBytes, heapLimitBytes, residentLimitBytes = Infinity }) {
  return 2 * heapBytes > Math.min(heapLimitBytes, residentLimitBytes);
}
function grewOutside(first, last) {
  const [grownBytes, outsideBytes] = [
    last.residentBytes - first.residentBytes,
    last.outsideBytes - first.outsideBytes
  ];
  return last.residentBytes > GROWTH.factor * first.residentBytes && outsideBytes >= MOST_SHARE * grownBytes;
}
function grewThroughout(vitals) {
  const [first, last, parts] = [vitals[0], vitals.at(-1), GROWTH.times];
  const sizeAfter = (part2) => vitals.findLast((sample) => parts * msBetween(first, sample) <= part2 * msBetween(first, last))?.outsideBytes ?? NaN;
  const leastBytes = (last.outsideBytes - first.outsideBytes) / parts / GROWTH.paceFactor;
  return Array.from({ length: parts }, (_, part2) => sizeAfter(part2 + 1) - sizeAfter(part2)).every(
    (bytes) => bytes >= leastBytes
  );
}
function bytesAtItsPace(growth, last) {
  return (growth.toBytes - growth.fromBytes) * (1 + msBetween(growth, last) / growth.ms);
}
function filledHeap(growth, last, isContainer) {
  const limitBytes = isContainer ? last.residentLimitBytes : last.heapLimitBytes;
  const allBytes = Math.max(last.heapBytes, limitBytes / 2) - growth.fromBytes;
  const paceShare = bytesAtItsPace(growth, last) / allBytes;
  const wasMostlySampled = 2 * (growth.toBytes - growth.fromBytes) >= allBytes;
  return wasMostlySampled || paceShare >= 1 / 2 && paceShare <= GROWTH.paceFactor;
}
function holderOf({ place: stack, share: share2, mayBeCaller, fromBytes, toBytes }) {
  const [place, site] = [topFrame(stack), ownFrame(stack)?.site];
  if (!place || typeof share2 !== "number" || share2 < MOST_SHARE || share2 > 1) return void 0;
  const [inner, outer] = framesOf(stack);
  const [dependency, caller] = [
    packageOf(inner?.file),
    mayBeCaller === true && inner?.site === site && frameText(outer)
  ];
  const text2 = (say2) => say2.allocated(
    place,
    caller || void 0,
    dependency && nameOf(dependency),
    Math.round(100 * share2),
    megabytes(toBytes - fromBytes)
  );
  return { place, text: text2 };
}
function growthOf(vitals, isContainer) {
  const [first, last] = [vitals[0], vitals.at(-1)];
  if (!first || !last) return void 0;
  const used = (sample) => megabytes(isContainer ? sample.residentBytes : sample.heapBytes);
  const limit = megabytes(isContainer ? last.residentLimitBytes : last.heapLimitBytes);
  const [from, to, time] = [used(first), used(last), duration(msBetween(first, last))];
  return to > GROWTH.factor * from ? { from, to, limit, time, isContainer } : void 0;
}

// src/chain/process.ts
var WAIT_KINDS = ["await", "pool", "timer", "socket", "server", "child", "stdin"];

// src/chain/waits.ts
var LEAST_LATE_MS = 1e3;
var RANKS = { stuck: 0, late: 1, neverEnded: 2, open: 3, keepsAlive: 4, usual: 5, outer: 6 };
function rankOf({ kind, ms, longestMs, isOuter }, isFinal = false) {
  if (kind !== "await") return kind === "pool" ? RANKS.open : RANKS.keepsAlive;
  if (isOuter) return RANKS.outer;
  if (longestMs === void 0) return RANKS.neverEnded;
  return isFinal || ms >= Math.max(LEAST_LATE_MS, LATE_FACTOR * longestMs) ? RANKS.late : RANKS.usual;
}
function byLikelihood(a, b, isFinal = false) {
  return rankOf(a, isFinal) - rankOf(b, isFinal) || (a.isOuter ? a.ms - b.ms : b.ms - a.ms);
}
function firstWaits(waits, count) {
  const firstOfKinds = new Set(Array.from(grouped(waits, ({ kind }) => kind).values(), ([first]) => first));
  let room = count - firstOfKinds.size;
  return waits.filter((wait) => firstOfKinds.has(wait) || room-- > 0);
}
function waitsIn({ waits }) {
  const isWait = (wait) => isObject(wait) && WAIT_KINDS.includes(wait.kind) && Number.isFinite(wait.ms) && Number.isSafeInteger(wait.count);
  return Array.isArray(waits) ? waits.filter(isWait) : [];
}

// src/postmortem/waits.ts
var LEAST_STUCK_MS = 1e3;
function wasWaiting(trail) {
  const { ending, block, imported, runFacts } = trail;
  if (imported || block && !block.ended || runFacts && runFacts.state !== "open") return false;
  return !ending || wasAskedToStop(trail) || ["drained", "signal", "killed", "reboot"].includes(ending.how);
}
var isDrained = ({ ending }) => ending?.how === "drained" && !ending.signal;
function ownAwaits(trail) {
  const own2 = waitsIn(trail).filter(({ kind, place }) => kind === "await" && ownFrame(place));
  const isForLibrary = ({ inner }) => !!inner && !ownFrame(inner.place);
  return own2.map((wait) => isForLibrary(wait) ? { ...wait, isOuter: void 0 } : wait).sort((a, b) => byLikelihood(a, b, isDrained(trail)));
}
var optionalDuration = (ms) => typeof ms === "number" ? duration(ms) : void 0;
function ofStored(trail, wait, timed) {
  const { kind, ms, count, isInterval } = wait;
  const [rank, frame] = [rankOf(wait, isDrained(trail)), ownFrame(wait.place)];
  const name = wait.name ?? (frame ? void 0 : packageOf(framesOf(wait.place)[0]?.file));
  const shown = {
    ...{ kind, count, isInterval, place: frameText(frame), name: name && nameOf(name), time: duration(ms) },
    delay: optionalDuration(wait.delayMs),
    longest: rankOf(wait) === RANKS.late ? optionalDuration(wait.longestMs) : void 0
  };
  const isSleep = rank === RANKS.neverEnded && timed.has(frame?.site);
  const mayBeStuck2 = !isSleep && rank <= RANKS.open && (ms >= LEAST_STUCK_MS || isDrained(trail));
  return {
    kind,
    ms,
    place: wait.place,
    mayBeStuck: mayBeStuck2,
    rank: isSleep ? RANKS.keepsAlive : rank,
    text: (say2) => say2.wait(shown)
  };
}
function ofCalls(states) {
  const { call, waitedMs: ms, place, isAwaited, isOverdue, passedLimit } = states[0];
  const rank = !isAwaited ? RANKS.usual : isOverdue || passedLimit ? RANKS.stuck : RANKS.open;
  const shown = {
    count: states.length,
    name: nameOf(call.tool),
    place: ownFrameText(place),
    time: duration(ms)
  };
  return { kind: "call", ms, n: call.n, place, rank, text: (say2) => say2.wait({ kind: "call", ...shown }) };
}
function waitsOf(events) {
  const { trail, sessionN } = events;
  if (!wasWaiting(trail)) return [];
  const open = openCallsOf(events).filter(({ call }) => call.n >= (trail.sinceN ?? sessionN));
  const calls = [...grouped(open, ({ call }) => call.tool).values()].map(ofCalls);
  const others = waitsIn(trail).filter(({ kind }) => kind !== "await");
  const timeouts = others.filter(({ kind, isInterval }) => kind === "timer" && !isInterval);
  const timed = new Set(timeouts.flatMap(({ place }) => framesOf(place).map(({ site }) => site)));
  const stored = [...ownAwaits(trail), ...others].map((wait) => ofStored(trail, wait, timed));
  const ranked = [...calls.sort((a, b) => b.ms - a.ms), ...stored].sort((a, b) => a.rank - b.rank);
  return firstWaits(ranked, MAX_WAITS);
}

// src/postmortem/facts/process.ts
var fixOf = (text2, basis) => ({ text: text2, lines: [], basis });
function endingClause(ending) {
  return (say2) => say2.ended({ ...ending, signal: ending.signal && nameOf(ending.signal) });
}
function badExit(events) {
  if (!exitedBadly(events.trail)) return [];
  const { how, code, stack, signal, after } = events.trail.ending;
  const [caller, failure] = [exitCaller(stack), events.linked(after)];
  const exited = (say2) => say2.exited(code, signal && nameOf(signal), caller?.(say2));
  const exit = { lastStep: `exit ${code}`, tellsEnding: true };
  if (failure) {
    const cause = causeOf(events, failure, [{ n: failure.n, link: "right-after" }]);
    const rule = "the start of the failures that the exit came right after";
    return [{ ...exit, ...rootedIn(events, cause), rule, what: withCause(events, exited, cause) }];
  }
  const isUnsettled = how === "drained" && code === UNSETTLED_AWAIT;
  const pending = isUnsettled ? ownAwaits(events.trail)[0]?.place : void 0;
  const awaitAt = ownFrameText(pending);
  const fact = {
    ...exit,
    ...processRoot(events, `EXIT_${code}`, stack ?? pending),
    rule: "an exit that no recorded link explains, after this entry",
    what: (say2) => isUnsettled ? say2.unsettled(awaitAt) : `${say2.sentence(exited(say2))} ${say2.noCause}`,
    fix: fixOf(
      (say2) => isUnsettled ? say2.fix.unsettled(awaitAt) : say2.fix.exit(code, ownFrameText(stack) && caller?.(say2)),
      "how the process exited"
    )
  };
  return [fact];
}
function death(events) {
  const { trail } = events;
  if (!endedBadly(trail) || !(wasKilled(trail) || trail.ending.how === "uncaught")) return [];
  if (trail.ending.how === "uncaught" && events.linesOf("uncaught").length > 0) return [];
  const { how, signal } = trail.ending;
  const [ended, isNative] = [endingClause(trail.ending), crashedNatively(trail)];
  const open = wasKilled(trail) && callAtDeath(events);
  if (open) {
    const [tool, name] = [toolInRun(open.call), nameOf(open.call.tool)];
    const advice3 = (say2) => isNative ? say2.fix.crashedDuring(name) : say2.fix.diedDuring(name);
    const what = (say2) => say2.sentence(say2.during(ended(say2), tool(say2)));
    return [openCallFact(events, open, { what, fix: openCallFix(events, open, advice3), tellsEnding: true })];
  }
  const isInDoubt = how === "killed" && signal === void 0;
  const bySignal = isNative ? "crashed" : signal ? "signalled" : "killed";
  const advice2 = how === "reboot" ? "rebooted" : how === "uncaught" ? "stderr" : bySignal;
  const fact = {
    ...isInDoubt ? { lines: [] } : processRoot(events, how === "signal" ? signal ?? "KILLED" : how.toUpperCase()),
    rule: "a death that no recorded link explains",
    what: sentences((say2) => say2.sentence(ended(say2)), !isInDoubt && ((say2) => say2.noCause)),
    fix: fixOf((say2) => say2.fix[advice2], "how the process ended"),
    tellsEnding: true,
    isInDoubt
  };
  return [fact];
}

// src/chain/bugs.ts
var BUG_STACK = /^(?:Type|Reference|Range|Syntax)Error\b/;

// src/postmortem/logged.ts
function isBug({ stack = "", fault }) {
  if (!BUG_STACK.test(stack) || fault) return false;
  const thrower = framesOf(stack).find(({ text: text2 }) => stack.startsWith("Syntax") || !text2.endsWith("<anonymous>)"));
  return isOwnFile(thrower?.file);
}
var loggedKindsOf = cached((events) => {
  const counted2 = new Map(events.loggedErrors.map((logged) => [logged.n, logged]));
  const keyOf2 = (line) => [
    failureKey({ ...line, code: null }),
    wordingOf(line.note ?? ""),
    topFrame(line.stack),
    line.n < events.sessionN
  ].join();
  const kinds = [...grouped(events.linesOf("logged"), keyOf2).values()].map((lines) => {
    const { n, at } = lines.at(-1);
    const { count = 0, lastAt = at } = counted2.get(n) ?? {};
    return { lines, count: Math.max(lines.length, count), isPast: isPast(events, { n, at: lastAt }), lastAt };
  });
  return kinds.reverse().sort((a, b) => Date.parse(b.lastAt) - Date.parse(a.lastAt));
});

// src/postmortem/facts/requests.ts
var requestOf = ({ runSeq }) => runSeq?.[0];
var errorsOfRequests = cached((events) => {
  const errors = [...events.linesOf("logged"), ...events.linesOf("run-error"), ...events.linesOf("uncaught")];
  const own2 = errors.filter((line) => line.n >= events.sessionN && line.runSeq);
  const rankOf3 = (line) => Number(!!line.stack) + Number(isBug(line));
  own2.sort((a, b) => rankOf3(a) - rankOf3(b) || a.n - b.n);
  return new Map(own2.map((line) => [requestOf(line), line]));
});
function failedCallIn(events, request) {
  const inside = events.results.filter(({ line }) => line.run === request.run && line.n < request.n);
  return inside.findLast(({ line, isBad: isBad2, role, operation }, index) => {
    if (!isBad2 || role === "background" || isRoutine(line) && index < inside.length - 1) return false;
    return inside.findLast((later) => later.operation === operation).line === line;
  })?.line;
}
function causeIn(events, request, error) {
  const from = (line, link) => causeOf(events, line, [{ n: line.n, link }]);
  const ofError = error && from(error, "inside");
  if (error && isBug(error) && !events.linked(request.after)) return ofError;
  const [after, call] = [events.linked(request.after), failedCallIn(events, request)];
  const isHandled = error && call && call.n > error.n;
  if (ofError && ofError.origin !== error && !isHandled) return ofError;
  if (after && after !== error) return from(after, "right-after");
  return call && (isHandled || !error?.stack) ? from(call, "inside") : ofError;
}
function insideWords(events, cause, error) {
  const logged = error && clauseOf(events, error);
  const during = (clause) => (say2) => say2.whileServed(clause(say2));
  const sentence = (clause) => (say2) => say2.sentence(clause(say2));
  if (cause.links.at(-1).n !== error?.n)
    return sentences(sentence(during(originClause(events, cause))), logged && sentence(logged));
  return cause.origin === error ? sentence(during(logged)) : withCause(events, during(logged), cause);
}
function requestFact(events, failures, isRouteWorking) {
  const errors = errorsOfRequests(events);
  const { line: request } = failures.findLast(({ line }) => errors.has(requestOf(line))) ?? failures.at(-1);
  const error = errors.get(requestOf(request));
  const { runFacts } = events.trail;
  const count = Math.max(countOf(failures), request.code !== GAVE_UP && runFacts?.alike || 0);
  const failed = (say2) => say2.requestFailed(nameOf(request.tool), request.run && nameOf(request.run), detailsOf(request), count, !!runFacts);
  const own2 = { links: [], origin: failures[0].line, streak: failures, results: failures };
  const fact = {
    ...rootedIn(events, own2),
    what: sentences(failed, (say2) => say2.noCause),
    rule: "an incoming request that failed",
    lastStep: count > 1 ? `${count} requests failed` : void 0,
    isOver: isPast(events, request) || !error && isRouteWorking
  };
  const [cause, open] = [
    causeIn(events, request, error),
    openCallsOf(events).find(({ call }) => call.run === request.run)
  ];
  if (cause) {
    const rooted = rootedIn(events, { ...cause, results: [...cause.results, ...failures] });
    const fix2 = joinFixes(
      rooted.fix,
      error?.stack && error !== cause.origin ? placeFix(error, cause.origin) : void 0
    );
    const lines2 = [...rooted.lines, request.n, ...error ? [error.n] : [], failures.at(-1).line.n];
    return { ...fact, ...rooted, fix: fix2, lines: lines2, what: sentences(failed, insideWords(events, cause, error)) };
  }
  if (!open || request.run === void 0) return fact;
  const { what, root, links, fix, openCall, calledAt, lines } = openCallFact(events, open);
  return { ...fact, root, links, fix, openCall, calledAt, lines: [...lines, request.n], what: sentences(failed, what) };
}
function rememberedFact(events, known) {
  const { n, tool, code, run, count, error, hasWorked } = known;
  const logged = (say2) => say2.sentence(say2.whileServed(say2.logged(` (${quote2(String(error))})`, 1, void 0)));
  const [name, details] = [nameOf(tool), ` (${nameOf(code)})`];
  return {
    ...{ run, lines: [n], root: { n, tool, code, recovered: false } },
    what: sentences((say2) => say2.requestFailed(name, run && nameOf(run), details, count, false), !!error && logged),
    rule: "an incoming request that failed, and whose entries have left the ring",
    fix: { text: (say2) => say2.fix.savedRun(nameOf(run)), lines: [n], basis: "the run of the request" },
    isOver: isPast(events, known) || (code === GAVE_UP ? hasWorked || count < FAILURES_IN_A_ROW : hasWorked && !error)
  };
}
function failuresOfRoutes(events) {
  const fromN = Math.max(events.sessionN, events.trail.entries[0]?.n ?? 0);
  const served = events.results.filter(({ line }) => line.n >= fromN && isServed(line));
  return [...grouped(served, ({ operation }) => operation).values()].flatMap((results) => {
    const workedN = results.findLast(({ isBad: isBad2 }) => !isBad2)?.line.n ?? 0;
    const unanswered = results.slice(results.findLastIndex(({ line }) => line.code !== GAVE_UP) + 1);
    const keptGivingUp = unanswered.length >= (events.trail.runFacts?.state === "threw" ? 1 : FAILURES_IN_A_ROW);
    const refused = results.filter(({ isBad: isBad2, line }) => isBad2 && line.code !== GAVE_UP);
    return [...grouped(refused, ({ line }) => line.code).values(), ...keptGivingUp ? [unanswered] : []].map(
      (failures) => {
        const { n, tool } = failures.at(-1).line;
        const hasWorked = events.failedRequests.some((known) => known.tool === tool && known.n >= n && known.hasWorked);
        return { failures, isRouteWorking: hasWorked || workedN > n };
      }
    );
  });
}
function failedRequests(events) {
  const remembered = new Set(events.failedRequests);
  const groups = failuresOfRoutes(events).flatMap(({ failures, isRouteWorking }) => {
    const { n, tool, code } = failures.at(-1).line;
    const known = events.failedRequests.find((each) => each.tool === tool && each.code === code);
    const hasError = failures.some(({ line }) => errorsOfRequests(events).has(requestOf(line)));
    if (known?.error && !hasError && code !== GAVE_UP) return [];
    remembered.delete(known);
    return { failures, isRouteWorking, n, weight: hasError ? 2 : Number(!isRouteWorking) };
  });
  const worst = groups.sort((a, b) => b.weight - a.weight || b.n - a.n).slice(0, MAX_LEADS);
  return [
    ...worst.map(({ failures, isRouteWorking }) => requestFact(events, failures, isRouteWorking)),
    ...[...remembered].filter(({ n, error }) => error || n < (events.trail.entries[0]?.n ?? 0)).map((known) => rememberedFact(events, known))
  ];
}

// src/postmortem/facts/thrown.ts
function thrownFact(events, error, count, rule) {
  const cause = causeOf(events, error);
  const rooted = rootedIn(events, cause);
  const fact = { ...rooted, run: rooted.run ?? error.run, lines: [...rooted.lines, error.n] };
  if (cause.links.every(({ link }) => link === "streak")) {
    const clause = clauseOf(events, error, count);
    return { ...fact, rule, repeats: count - 1, what: (say2) => `${say2.sentence(clause(say2))} ${say2.noCause}` };
  }
  const isPassedOn = error.error === cause.origin.error;
  return {
    ...fact,
    rule: `where the recorded links from ${rule} lead`,
    what: withCause(events, clauseOf(events, error, count, isPassedOn ? "" : void 0), cause),
    // Order is no proof, so the error's own place is worth a look too.
    fix: joinFixes(
      fact.fix,
      isPassedOn || cause.links.at(-1).link === "same-error" ? void 0 : placeFix(error, cause.origin)
    )
  };
}
function alikeAmong(events, errors) {
  function keyOf2(error) {
    const linked = events.linked(error.sameError ?? error.after);
    return `${failureKey(error)}
${linked && !events.isLogged(error) && failureKey(linked)}`;
  }
  return [...grouped(errors, keyOf2).values()];
}
function latestAlike(events, errors) {
  return alikeAmong(events, errors).sort((a, b) => b.at(-1).n - a.at(-1).n).slice(0, MAX_LEADS);
}
function uncaughtErrors(events) {
  const all = events.linesOf("uncaught");
  const fatal = events.trail.ending?.how === "uncaught" ? all.at(-1) : void 0;
  return latestAlike(events, all).map((alike) => {
    const standing = alike.filter((line) => line === fatal || !isPast(events, line));
    const errors = standing.length > 0 ? standing : alike;
    return { ...thrownFact(events, errors[0], errors.length, "an uncaught error"), isOver: standing.length === 0 };
  });
}
function failedTraces({ trail, results }) {
  const outermost = trail.imported ? results.filter(({ run, line }) => run !== void 0 && !line.parent) : [];
  return outermost.flatMap(({ isBad: isBad2, line }) => isBad2 ? line : []);
}
function failedRuns(events) {
  const all = [...events.linesOf("run-error"), ...failedTraces(events)];
  const lastOfRun = new Map(all.map((line) => [line.run, line]));
  const isOver = (line) => isBug(line) ? isPast(events, line) : isRunErrorOver(events, line, lastOfRun.get(line.run));
  const isOuter = ({ sameError, runSeq }) => {
    const inner = events.linked(sameError);
    return !!inner && events.typeOf(inner) === "run-error" && !!inner.runSeq?.includes(runSeq?.at(-1) ?? NaN);
  };
  const byState = grouped(
    all.filter((line) => !isOuter(line)),
    isOver
  );
  return [false, true].flatMap(
    (over) => alikeAmong(events, byState.get(over) ?? []).map((alike) => ({ alike, count: countOfAlike(events, alike) })).sort((a, b) => b.count - a.count || b.alike.at(-1).n - a.alike.at(-1).n).slice(0, MAX_LEADS).map(({ alike, count }) => {
      const fact = thrownFact(events, alike[0], 1, "the error of a run");
      const byThen = events.trail.run !== void 0;
      const ids = new Set(alike.map(({ run }) => run)).size;
      const areRuns = ids > 1 && ids === alike.length;
      const what = sentences(
        fact.what,
        count > 1 && ((say2) => (areRuns ? say2.runsFailed : say2.cameAgain)(count, byThen))
      );
      const lastStep = areRuns ? `${count} runs failed` : count > alike.length ? `${count} times in all` : void 0;
      return { ...fact, what, isOver: over, lastStep };
    })
  );
}
function countOfAlike({ trail }, alike) {
  const counts2 = [argument(alike.at(-1), "alike"), trail.runFacts?.alike].filter((count) => typeof count === "number");
  return Math.max(alike.length, ...counts2);
}
function loggedBugs(events) {
  const imported = events.results.map(({ line }) => line).filter((line) => events.isLogged(line) && isBug(line));
  const kinds = [
    ...latestAlike(events, imported).map((lines) => ({
      lines,
      count: lines.length,
      isPast: isPast(events, lines.at(-1))
    })),
    ...loggedKindsOf(events).filter(({ lines }) => isBug(lines[0]))
  ];
  return kinds.slice(0, MAX_LEADS).map(({ lines, count, isPast: isOver }) => {
    const fact = thrownFact(events, lines[0], count, "a logged bug in the bot's own code");
    return { ...fact, lines: [...fact.lines, lines.at(-1).n], isOver };
  });
}

// src/postmortem/facts/index.ts
var FACT_FINDERS = [
  outOfMemory,
  blockedLoop,
  modelLoops,
  uncaughtErrors,
  freezesOf,
  mismatches,
  failedRuns,
  failedRequests,
  loggedBugs,
  stuckCalls,
  silences,
  failingOperations,
  watchdogLimits,
  badExit,
  death,
  cutShortCall
];

// src/postmortem/leads.ts
function leadsOf(events, facts, told) {
  const toldLines = /* @__PURE__ */ new Set();
  function isNew({ root, cause, openCall }) {
    if (cause && toldLines.has(root.n)) return false;
    if (root && isServed(root)) toldLines.add(root.n);
    for (const n of [
      cause?.origin.n,
      openCall?.n,
      ...cause?.links.map((link) => link.n) ?? [],
      ...cause?.results.map(({ line }) => line.n) ?? []
    ])
      if (n !== void 0) toldLines.add(n);
    return true;
  }
  if (told) isNew(told);
  const others = facts.filter((fact) => fact !== told && !fact.tellsEnding);
  const standing = others.filter((fact) => !fact.isOver && !toldLines.has(fact.openCall?.n ?? NaN) && isNew(fact));
  const over = others.filter(
    (fact) => fact.isOver && (fact.cause?.streak.length || !toldLines.has(fact.root?.n ?? NaN))
  );
  const untold = (streaks) => streaks.filter(({ failures: failures2 }) => !failures2.some(({ line }) => toldLines.has(line.n)));
  const [failures, slow] = [untold(events.streaks), untold(slowCallsOf(events).streaks)];
  const isPressing = (streak) => {
    const { line, role } = lastOf(streak);
    return !streak.recoveredBy && role !== "background" && !isRoutine(line) && !isPast(events, line);
  };
  const [[failing, failed], [stillSlow, onceSlow]] = [byOperation(failures, isPressing), byOperation(slow, isPressing)];
  const open = openCallsOf(events).filter(({ call }) => !toldLines.has(call.n));
  const telling = [told, ...standing].filter((fact) => fact?.root?.tool !== PROCESS_TOOL);
  const logged = loggedLeads(events, new Set(telling.flatMap((fact) => fact?.lines ?? [])));
  return [
    ...standing.map(({ what, stopped, lines }) => ({ text: sentences(what, stopped), lines })),
    ...endInMidWork(events, open, told),
    ...failing.map((streaks) => streakLead(events, streaks)),
    ...openLeads(events, open, told !== void 0 && !told.isInDoubt),
    ...growingMemory(events),
    ...logged.errors,
    ...stoppedCalls(events, told),
    ...[...stillSlow, ...failed].map((streaks) => streakLead(events, streaks)),
    ...over.map(({ what, stopped, lines }) => ({ text: sentences(what, stopped, (say2) => say2.isOver), lines })),
    ...logged.texts,
    ...onceSlow.map((streaks) => streakLead(events, streaks))
  ].slice(0, MAX_LEADS);
}
function byOperation(streaks, isPressing) {
  const endN = (streak) => lastOf(streak).line.n;
  const byEnd = streaks.toSorted((a, b) => endN(b) - endN(a));
  const operations = grouped(
    grouped(byEnd, (streak) => firstOf2(streak).operation).values(),
    (of) => of.some(isPressing)
  );
  return [operations.get(true)?.slice(0, MAX_LEADS) ?? [], operations.get(false)?.slice(0, MAX_LEADS) ?? []];
}
function streakLead(events, streaks) {
  const results = streaks.flatMap(({ failures }) => failures).sort((a, b) => a.line.n - b.line.n);
  const failed = streakClause(events, results, "last");
  const recoveredBy = streaks.every((streak) => streak.recoveredBy) ? streaks[0].recoveredBy : void 0;
  return {
    text: (say2) => say2.sentence(recoveredBy ? say2.recovered(failed(say2), recoveredBy.n) : failed(say2)),
    lines: results.map(({ line }) => line.n)
  };
}
function loggedLeads(events, toldLines) {
  const isUntold = ({ lines, isPast: isPast2 }) => !isPast2 && !isBug(lines[0]) && !lines.some(({ n, sameError }) => toldLines.has(n) || events.linked(sameError));
  const byStack = grouped(loggedKindsOf(events).filter(isUntold), ({ lines }) => lines[0].stack !== void 0);
  const leadsOf2 = (kinds = []) => kinds.slice(0, MAX_LEADS).map(({ lines, count }) => ({
    text: (say2) => say2.sentence(clauseOf(events, lines.at(-1), count)(say2)),
    lines: lines.map(({ n }) => n)
  }));
  return { errors: leadsOf2(byStack.get(true)), texts: leadsOf2(byStack.get(false)) };
}
function endInMidWork({ trail }, open, told) {
  const { how, code, stack } = trail.ending ?? {};
  if (code || wasAskedToStop(trail)) return [];
  const pending = how === "drained" && !told?.openCall && ownFrameText(ownAwaits(trail)[0]?.place);
  if (pending) return [{ text: (say2) => say2.drainedMidAwait(pending), lines: [] }];
  if (how !== "exit") return [];
  const [cut2, server, caller] = [
    open[0]?.call,
    waitsIn(trail).find(({ kind }) => kind === "server"),
    exitCaller(stack)
  ];
  if (cut2) return [{ text: (say2) => say2.exitedMidCall(toolInRun(cut2)(say2), caller?.(say2)), lines: [cut2.n] }];
  return server ? [{ text: (say2) => say2.exitedListening(server.name && nameOf(server.name), caller?.(say2)), lines: [] }] : [];
}
function openLeads(events, open, isBesideFact) {
  function isOdd({ call, waitedMs, isOverdue, passedLimit, isAwaited }) {
    const isLong = waitedMs >= JUST_STARTED_MS;
    if (call.role !== "wait" || isAwaited)
      return isOverdue || passedLimit || isLong || isAwaited && (isBesideFact || events.trail.writer === "dead");
    return isOverdue && waitedMs >= LONG_RUNNING_MS || isLong && isChild(call) && !workedAfter(events, call.n);
  }
  return [...grouped(open.filter(isOdd), ({ call }) => call.tool).values()].slice(0, MAX_LEADS).map((states) => {
    const { call, waitedMs } = states[0];
    return {
      text: sentences(
        (say2) => say2.open(toolInRun(call)(say2), states.length, duration(waitedMs)),
        explanationOf(states[0])
      ),
      lines: states.map((state) => state.call.n)
    };
  });
}
function stoppedCalls({ trail, calls, sessionN }, told) {
  if (endedWell(trail) && !wasAskedToStop(trail) || trail.block && !trail.block.ended) return [];
  const own2 = calls.filter(({ n, tool }) => n >= sessionN && tool !== told?.root?.tool);
  return [...grouped(own2, ({ tool }) => tool).values()].flatMap((all) => {
    const last = all.at(-1);
    if (all.length < STEADY_CALLS || last.state !== "ok") return [];
    const times2 = all.slice(-RECENT_CALLS).map(({ at }) => Date.parse(at));
    const gaps2 = times2.slice(1).map((ms, index) => ms - times2[index]).sort((a, b) => a - b);
    const [usualMs, longestMs, quietMs] = [gaps2[gaps2.length >> 1], gaps2.at(-1), ageMs(trail, last.result.at)];
    const wasSteady = usualMs >= STEADY_INTERVAL_MS && longestMs <= STEADY_SPREAD * usualMs;
    if (!wasSteady || quietMs < Math.max(LATE_FACTOR * usualMs, JUST_STARTED_MS)) return [];
    const text2 = (say2) => say2.stoppedComing(nameOf(last.tool), all.length, duration(usualMs), duration(quietMs));
    return [{ text: text2, lines: [last.n] }];
  });
}

// src/postmortem/no-fact.ts
function latestStreak(events, fact) {
  const streaks = [...events.streaks, ...events.mismatches, ...slowCallsOf(events).streaks].filter(
    (streak) => (fact?.run ?? firstOf2(streak).run) === firstOf2(streak).run && firstOf2(streak).line.n < (fact?.lines[0] ?? Infinity)
  );
  if (streaks.length === 0) return void 0;
  const latest = streaks.reduce((a, b) => lastOf(b).line.n > lastOf(a).line.n ? b : a);
  const { failures, recoveredBy } = latest;
  const { line } = lastOf(latest);
  const isLastSlow = line.ok && events.trail.writer === void 0 && line === events.results.at(-1)?.line;
  const holdsLastCall = isLastSlow || line === lastFailure(events)?.line || line === lastLoggedError(events);
  const rooted = rootedIn(events, causeOf(events, failures[0].line, [], failures));
  return {
    ...{ ...rooted, links: [], recoveredBy },
    root: { ...rooted.root, recovered: !holdsLastCall },
    lines: [...rooted.lines, ...recoveredBy ? [recoveredBy.n] : []],
    rule: "no fact has a root, so this is the first entry of the latest streak"
  };
}
function lastLoggedError(events) {
  const last = events.trail.imported && !endedWell(events.trail) && events.results.at(-1);
  return last && last.isBad && !movedOnFrom(events, last.line.n) && events.linesOf("note").length > 0 ? last.line : void 0;
}
function fixForPast(rooted, fixes) {
  const fix = rooted && (ownFix(fixes, rooted.root) ?? rooted.fix);
  if (!fix || !rooted.root.recovered) return fix;
  const [tool, n] = [nameOf(rooted.root.tool), rooted.recoveredBy?.n];
  return {
    ...fix,
    advice: fix.advice === null ? null : void 0,
    text: (say2) => say2.fix.ifItComesBack(tool, n, fix.text(say2)),
    lines: [...fix.lines, ...n ? [n] : []]
  };
}
function fixForWait([first]) {
  if (!first?.mayBeStuck) return void 0;
  return {
    text: (say2) => say2.fix.firstWait(first.text(say2)),
    advice: null,
    lines: [],
    basis: "the first of the waits"
  };
}
function doubtAbout(events, waits) {
  const { trail, gapN } = events;
  const lookAt = (text2) => ({
    text: text2,
    lines: [],
    basis: "there is nothing to go on, so it says where to look"
  });
  if (!trail.chain.ok || gapN > 0) {
    const n = trail.chain.brokenAt ?? gapN;
    return { what: (say2) => say2.gap(n), fix: lookAt((say2) => say2.fix.gap(n, trail.chain.ok)) };
  }
  if (trail.entries.length === 0 && !endedWell(trail)) {
    if (waits.length > 0) return { what: (say2) => say2.noCalls };
    return { what: (say2) => say2.nothingRecorded, fix: lookAt((say2) => say2.fix.nothingRecorded) };
  }
  const late = !trail.ending && trail.writer !== "attended" && openCallsOf(events).find(mayBeStuck);
  if (late) return { what: (say2) => say2.mayBeStuck, fix: openCallFix(events, late) };
  return lastLoggedError(events) && { what: (say2) => say2.mayHaveRecovered };
}
function mayBeStuck({ call, waitedMs, usualMs, isAwaited, isAlone }) {
  const limitMs = usualMs === void 0 ? isAlone || isServed(call) ? 0 : LONG_RUNNING_MS : LATE_FACTOR * usualMs;
  return isAwaited && waitedMs >= Math.max(limitMs, JUST_STARTED_MS);
}
function calmWords({ trail }, leads, waits) {
  const last = trail.entries.at(-1);
  const wasInterrupted = trail.runFacts?.state === "open" && wasAskedToStop(trail);
  return sentences(
    (say2) => say2.calm(watchedIn(trail).map(nameOf), leads.length, waits.length > 0),
    trail.run === void 0 && lacksStart(trail) && ((say2) => say2.earlierGone),
    wasInterrupted && ((say2) => say2.interrupted(nameOf(trail.run))),
    last && ((say2) => say2.lastActive(duration(ageMs(trail, last.at)), isRunning(trail)))
  );
}
function watchedIn({ watched }) {
  return Array.isArray(watched) ? watched.filter((name) => typeof name === "string") : [];
}

// src/postmortem/diagnose.ts
function failedAtStart({ ending, entries, sinceN = 0 }) {
  return !!ending && isBadEnding(ending) && ending.how !== "killed" && (entries.at(-1)?.n ?? 0) < sinceN;
}
function diagnose(stored, fixes = {}) {
  const events = new Events(failedAtStart(stored) ? { ...stored, entries: [], openCalls: [] } : stored);
  const { ending } = events.trail;
  const facts = FACT_FINDERS.flatMap((find) => find(events));
  const standing = facts.filter(({ isOver, isInDoubt }) => !isOver && !isInDoubt);
  const fact = standing[0] ?? facts.find(({ isOver }) => !isOver);
  const [leads, waits] = [leadsOf(events, facts, fact), waitsOf(events)];
  const rooted = fact?.root ? fact : latestStreak(events, fact);
  const doubt = fact ? void 0 : doubtAbout(events, waits);
  const isCutOff = lacksEnd(events.trail) && fact?.root?.tool !== PROCESS_TOOL;
  const ends = [
    fact?.stopped,
    isCutOff ? cutOff : ending && !fact?.tellsEnding && ((say2) => say2.sentence(endingClause(ending)(say2)))
  ];
  const freeze = freezesOf(events).find(({ isOver, freeze: freeze2 }) => !isOver && events.line(freeze2.n));
  const isJustOver = fact === freeze && rooted?.recoveredBy && !movedOnFrom(events, rooted.recoveredBy.n);
  const [pastFix, waitFix2] = [fixForPast(rooted, fixes), fact ? void 0 : fixForWait(waits)];
  const calmFix = waitFix2 ? { ...joinFixes(waitFix2, pastFix), ...rooted?.root?.recovered && { advice: null } } : pastFix;
  return {
    ...{ events, fact, standing, leads, waits, rooted },
    ok: isCutOff || doubt || fact?.isInDoubt ? null : !fact,
    what: fact ? sentences(fact.what, calledAtSentence(fact)) : doubt?.what ?? calmWords(events, leads, waits),
    ended: ends.some(Boolean) ? sentences(...ends) : void 0,
    run: stored.run ?? fact?.run ?? rooted?.run,
    freeze: freeze?.freeze,
    fix: fact && !isJustOver ? ownFix(fixes, fact.root) ?? fact.fix : doubt?.fix ?? calmFix
  };
}
var cutOff = (say2) => say2.cutOff;
function lacksEnd({ chain, entries }) {
  const lastN = entries.at(-1)?.n ?? 0;
  return chain.breaks.some(({ n, cause }) => n > lastN && cause !== "torn");
}

// src/postmortem/then.ts
var MAX_STEPS = 8;
var [MINOR, NOTABLE, VITAL] = [0, 1, 2];
function thenOf(diagnosis) {
  const placeOf2 = ({ n, lines }) => n ?? lines[0];
  const steps = stepsOf(diagnosis).sort((a, b) => placeOf2(a) - placeOf2(b));
  const byImportance = steps.toSorted((a, b) => b.importance - a.importance || placeOf2(b) - placeOf2(a));
  const chosen = new Set(byImportance.slice(0, MAX_STEPS));
  const kept = steps.filter((step) => chosen.has(step));
  const text2 = kept.map((step) => step.text).join(" -> ") || "nothing";
  return {
    text: kept.length < steps.length ? `${text2} (and ${steps.length - kept.length} more)` : text2,
    lines: kept.flatMap(({ lines }) => lines)
  };
}
function stepsOf({ events, fact, rooted, freeze }) {
  const lines = linesInView(events, rooted);
  const stall = stallOf(events.trail);
  const last = [fact?.lastStep, stall && `watchdog ${nameOf(stall)}`].flatMap((text2) => text2 ?? []);
  const losses = lines.filter((line) => lostLines(line) > 0);
  const lost = losses.reduce((sum2, line) => sum2 + lostLines(line), 0);
  const lostText = `recorder lost ${lost} ${lost === 1 ? "line" : "lines"}`;
  return [
    ...rooted ? [...retrySteps(events, rooted), ...failureSteps(events, rooted), ...recoverySteps(rooted)] : [],
    ...counted(
      lines.filter(
        ({ duplicate, agent }) => duplicate === true && (!rooted?.cause || agent === rooted.cause.origin.agent)
      ),
      () => "duplicate"
    ),
    ...decisionSteps(events, lines, freeze),
    ...lost > 0 ? [{ text: lostText, lines: losses.map(({ n }) => n), importance: NOTABLE }] : [],
    ...openCallSteps(events, rooted),
    ...last.map((text2) => ({ text: text2, lines: [], importance: VITAL, n: Number.MAX_SAFE_INTEGER }))
  ];
}
var isIn = ({ run }, rooted) => rooted?.run === void 0 || run === rooted.run;
function linesInView({ trail, calls, sessionN }, rooted) {
  const recentN = Math.max(calls.at(-RECENT_CALLS)?.n ?? 0, sessionN);
  const [fromN, untilN] = [rooted?.root?.n ?? recentN, rooted?.recoveredBy?.n ?? Infinity];
  return trail.entries.filter(
    (line) => line.n >= fromN && (line.n <= untilN || line.n >= recentN) && isIn(line, rooted)
  );
}
function counted(lines, textOf2) {
  return Array.from(grouped(lines, textOf2), ([text2, alike]) => ({
    text: alike.length > 1 ? `${text2} x${alike.length}` : text2,
    lines: alike.map(({ n }) => n),
    importance: NOTABLE
  }));
}
function retrySteps(events, { cause }) {
  const failures = cause?.results.filter(({ line }) => !line.ok) ?? [];
  return [...grouped(failures, ({ operation }) => operation).values()].flatMap((streak) => {
    const retries = retriesIn(events, streak);
    if (retries.length === 0) return [];
    const { tool } = streak[0].line;
    const early = retries.filter(({ ignored }) => ignored).length;
    const what = tool === cause.origin.tool ? "retry" : `retry ${nameOf(tool)}`;
    const text2 = `${what} x${retries.length}${early > 0 ? ` (${early} sooner than retry_after_ms)` : ""}`;
    return [{ text: text2, lines: retries.map(({ call }) => call.n), importance: VITAL }];
  });
}
function failureSteps(events, rooted) {
  const { root, cause } = rooted;
  const unrecovered = [...events.streaks, ...events.mismatches].flatMap(
    (each) => each.recoveredBy ? [] : each.failures
  );
  const others = root.recovered ? [] : [...unrecovered.map(({ line }) => line), ...events.linesOf("run-error")];
  const lines = /* @__PURE__ */ new Set([
    ...cause?.results.map(({ line }) => line) ?? [],
    ...others.filter((line) => isIn(line, rooted)),
    ...root.recovered ? [] : events.linesOf("uncaught")
  ]);
  const later = [...lines].filter(
    (line) => line.n > root.n || line === cause?.origin && events.typeOf(line) === "run-error"
  );
  const steps = counted(
    later.sort((a, b) => a.n - b.n),
    (line) => {
      const type = events.typeOf(line);
      if (type === "run-error") return "run threw";
      if (type === "uncaught") return line.code === null ? line.tool : `${line.tool} ${nameOf(line.code)}`;
      const isRootTool = cause && line.tool === root.tool && type === events.typeOf(cause.origin);
      return isRootTool ? nameOf(codeOf2(line)) : `${nameOf(line.tool)} ${nameOf(codeOf2(line))}`;
    }
  );
  for (const edge of [steps[0], steps.at(-1)]) if (edge) edge.importance = VITAL;
  return steps;
}
function recoverySteps({ root, recoveredBy, cause }) {
  if (!root.recovered) return [];
  if (recoveredBy) return [{ text: `recovered at n ${recoveredBy.n}`, lines: [recoveredBy.n], importance: VITAL }];
  return [{ text: "recovered by moving on", lines: [], importance: VITAL, n: cause.results.at(-1).line.n }];
}
function decisionSteps(events, lines, freeze) {
  const decisions = lines.filter((line) => events.typeOf(line) === "decision");
  return counted(decisions, ({ tool, note }) => note ? `${nameOf(tool)} ${nameOf(note)}` : nameOf(tool)).map(
    (step) => {
      const n = step.lines.at(-1);
      return { ...step, n, importance: n === freeze?.n ? VITAL : MINOR };
    }
  );
}
function unblamedCall(events, rooted) {
  return rooted?.openCall ? void 0 : openCallsOf(events).find(({ call }) => isIn(call, rooted))?.call;
}
function openCallSteps(events, rooted) {
  const call = rooted?.openCall ?? unblamedCall(events, rooted);
  if (!call) return [];
  const state = rooted?.openCall ? "IN_FLIGHT" : "open";
  const what = rooted?.openCall && rooted.root.n === call.n ? "no result" : `${nameOf(call.tool)} ${state} at n ${call.n}`;
  const others = events.open.filter((open) => isIn(open, rooted)).length - 1;
  return [{ text: what + (others > 0 ? ` (${others} more open)` : ""), lines: [call.n], importance: VITAL }];
}

// src/postmortem/analyze.ts
var MAX_EVIDENCE_LINES = 40;
function analyze(trail, options = {}) {
  if (!Array.isArray(trail?.entries)) throw badOption("trail", "what load() resolves to or trail() returns", trail);
  return analysisOf(trail, diagnose(trail, checkedFixes(options?.fixes)));
}
function analysisOf(trail, diagnosis) {
  const { events, rooted, run, freeze, fix } = diagnosis;
  const then = thenOf(diagnosis);
  return {
    session: trail.session,
    reason: trail.reason,
    at: trail.at,
    lines: trail.entries.length,
    chain: trail.chain,
    verdict: verdictOf(diagnosis, en),
    ...trail.ending && { ending: trail.ending },
    ...run !== void 0 && { run },
    root: rooted?.root ?? null,
    cause: rooted?.links?.length ? rooted.links : null,
    leads: leadsIn(diagnosis, en),
    waiting: waitingIn(diagnosis, en),
    watched: watchedIn(trail),
    then: then.text,
    repeats: rooted?.repeats ?? 0,
    inFlight: events.open.map(openCallOf),
    caughtBy: trail.guard ?? freeze?.tool ?? null,
    fix: fix?.text(en) ?? "nothing to fix",
    evidence: {
      root: evidence(rooted?.lines ?? []),
      then: evidence(then.lines),
      caughtBy: freeze ? [freeze.n] : [],
      fix: evidence(fix?.lines ?? [])
    },
    ...trail.imported && { imported: trail.imported }
  };
}
function verdictOf({ ok, what, ended }, say2) {
  return { ok, text: sentences(what, ended)(say2) };
}
function leadsIn({ leads }, say2) {
  return leads.map(({ text: text2, lines }) => ({ text: text2(say2), lines: evidence(lines) }));
}
function waitingIn({ waits }, say2) {
  return waits.map(({ kind, text: text2, ms }) => ({ kind, text: text2(say2), ms }));
}
function openCallOf({ n, at, tool, kind, args, id, agent }) {
  return { n, at, tool, kind, args, ...id !== void 0 && { id }, ...agent !== void 0 && { agent } };
}
function evidence(lines) {
  const sorted = [...new Set(lines)].sort((a, b) => a - b);
  const half = MAX_EVIDENCE_LINES / 2;
  return sorted.length > MAX_EVIDENCE_LINES ? [...sorted.slice(0, half), ...sorted.slice(-half)] : sorted;
}

// src/claude-code/hook/final-failure.ts
function finalFailure(transcript) {
  let found;
  quietly(() => {
    const line = tailLines(transcript).findLast((text2) => text2.includes('"isApiErrorMessage":true'));
    const { isApiErrorMessage, timestamp, error, errorDetails, message } = JSON.parse(line ?? "{}");
    if (isApiErrorMessage) found = { at: timestamp, outcome: apiFailure(error, message.content, errorDetails) };
  });
  return found;
}

// src/claude-code/hook/prompts.ts
var pathOf2 = ({ core }) => join(core.store.dir, "prompts");
function promptedLines(session) {
  return (unlessAbsent(() => readFileSync(pathOf2(session), "latin1")) ?? "").split("\n").map(Number);
}
function notePrompt(session, request) {
  const { tool, agent, args } = session.describe(request);
  const prompted = promptedLines(session);
  const alike = session.openCalls().filter((call2) => call2.tool === tool && call2.agent === agent);
  const fresh = alike.filter(({ n }) => !prompted.includes(n));
  const isSame = (call2) => canonicalJson(call2.args) === args;
  const call = fresh.find(isSame) ?? alike.find(isSame) ?? fresh.at(-1);
  if (call) appendFileSync(pathOf2(session), `${call.n}
`, { mode: FILE_MODE });
}
function lastPrompted(session, open) {
  const byLine = new Map(open.map((call) => [call.n, call]));
  return byLine.get(promptedLines(session).findLast((n) => byLine.has(n)) ?? 0);
}
function forgetPrompts(session) {
  rmSync(pathOf2(session), { force: true });
}

// src/claude-code/hook/endings.ts
var CLIENT_WORDING = / [·∙] |\blimit reached\b/;
function saveIfTroubled(session, reason) {
  session.core.writer.commit();
  const trail = session.trail();
  const { root } = analyze(trail);
  if (!root || root.recovered) return;
  const isSaved = listSnapshots(nodeDisk, session.core.store.dir).some(({ header }) => header?.head === trail.head);
  if (!isSaved) session.core.snapshot({ reason, trigger: "crash" });
}
function isErrorText(text2, transcript) {
  if (text2.startsWith("API Error")) return true;
  if (!text2.includes("\n") && (CLIENT_WORDING.test(text2) || readFailure(text2).fault)) return true;
  return finalFailure(transcript)?.outcome.error?.startsWith(text2) ?? false;
}
function failTurn(session, { error, error_details, last_assistant_message, agent_id, transcript_path }) {
  if (session.core.writer.identity.client?.hasLeft && session.trail().entries.at(-1)?.tool === API_TOOL) return;
  const said = textOf(last_assistant_message);
  const message = isErrorText(said, transcript_path) ? said : void 0;
  session.end({ tool_name: API_TOOL, agent_id }, () => apiFailure(error, message, error_details));
  saveIfTroubled(session, "api-failure");
}
function noteAnswer(session) {
  if (!session.core.writer.contents().body.includes(`"tool":"${API_TOOL}"`)) return;
  const last = session.trail().entries.findLast(({ tool }) => tool === API_TOOL);
  if (last?.ok === false) session.end({ tool_name: API_TOOL }, () => ({ ok: true }));
}
function endSession(session, { transcript_path }) {
  const { identity } = session.core.writer;
  identity.client = { ...identity.client, hasLeft: true };
  forgetPrompts(session);
  const failure = finalFailure(transcript_path);
  const isMissed = failure && failure.at >= identity.startedAt && !session.trail().entries.some(({ tool, at }) => tool === API_TOOL && at >= failure.at);
  if (isMissed) session.end({ tool_name: API_TOOL }, () => failure.outcome);
  saveIfTroubled(session, isMissed ? "api-failure" : "session-end");
}

// src/claude-code/hook/events.ts
var SUBAGENT_TOOLS2 = /* @__PURE__ */ new Set(["Agent", "Task", "Skill"]);
function endFailed(session, payload) {
  const failure = payload.is_interrupt === true ? interruption : toolError;
  session.end(payload, () => ({ ...failure(textOf(payload.error)), ms: payload.duration_ms }));
}
function outcomeInBatch(session, response, start) {
  const text2 = textOf(response);
  const failure = evidentFailure(text2);
  if (failure || !start) return failure ?? UNKNOWN;
  const wasRefused = promptedLines(session).includes(start.n) && !problemOf(session.core.store.dir, start.at);
  return wasRefused ? denial("Permission was asked for, and the call did not run.") : UNKNOWN;
}
function endBatch(session, { tool_calls, agent_id }) {
  const calls = Array.isArray(tool_calls) ? tool_calls.filter(isObject) : [];
  const mayBeGone = calls.length > 1 && session.hasWrapped;
  for (const call of calls.filter(({ tool_use_id }) => tool_use_id !== void 0)) {
    session.end({ ...call, agent_id }, (start) => {
      const neverBegan = textOf(call.tool_response).startsWith("<tool_use_error>");
      return start || neverBegan || !mayBeGone ? outcomeInBatch(session, call.tool_response, start) : void 0;
    });
  }
}
function ownCalls(session, open, { agent_id }) {
  const { agent } = session.describe({ agent_id });
  return open.filter((call) => call.agent === agent);
}
function awaitedCalls(session, open, own2) {
  const parent = own2.find(({ tool }) => SUBAGENT_TOOLS2.has(tool));
  if (!parent) return [];
  const earlier = new Set(session.trail().entries.flatMap(({ n, agent }) => n < parent.n ? [agent] : []));
  return open.filter(({ n, agent }) => n > parent.n && agent !== parent.agent && !earlier.has(agent));
}
function interrupt(session, payload) {
  const open = session.openCalls();
  const own2 = ownCalls(session, open, payload);
  const rejected = payload.reason === "permission_denied" ? lastPrompted(session, open) ?? own2.at(-1) : void 0;
  if (rejected) session.endOpen(rejected, denial("Rejected at the permission prompt."));
  for (const call of [...awaitedCalls(session, open, own2), ...own2].filter((call2) => call2 !== rejected)) {
    const ms = Math.max(0, Date.now() - Date.parse(call.at));
    session.endOpen(call, { ...interruption(TURN_INTERRUPTED), ms });
  }
}
function endStopped(session, { transcript_path }) {
  const open = session.openCalls();
  const lines = open.length > 0 ? tailLines(transcript_path) : [];
  const outcomes = new Map(open.map((call) => [call, stoppedOutcome(lines, call.id)]));
  const stopped = open.filter((call) => outcomes.get(call));
  const awaited = awaitedCalls(session, open, stopped).filter((call) => stopped.every(({ n }) => n !== call.n));
  for (const call of awaited) session.endOpen(call, interruption(TURN_INTERRUPTED));
  for (const call of stopped) session.endOpen(call, outcomes.get(call));
}
function endTurn(session, payload) {
  const open = session.openCalls();
  const own2 = ownCalls(session, open, payload);
  for (const call of own2) session.endOpen(call, UNKNOWN);
  if (own2.length === open.length) forgetPrompts(session);
}
var HANDLERS = new Map(
  Object.entries({
    // Opening the ring is what makes a session live.
    SessionStart: () => {
    },
    PreToolUse: (session, payload) => session.begin(payload),
    PermissionRequest: notePrompt,
    PermissionDenied: (session, payload) => session.end(payload, () => denial(textOf(payload.reason))),
    PostToolUse: (session, payload) => session.end(payload, () => ({ ok: true, ms: payload.duration_ms })),
    PostToolUseFailure: endFailed,
    PostToolBatch: endBatch,
    Interrupt: interrupt,
    Stop(session, payload) {
      endStopped(session, payload);
      endTurn(session, payload);
      noteAnswer(session);
    },
    SubagentStop: (session, payload) => void (payload.agent_id && endTurn(session, payload)),
    StopFailure: failTurn,
    SessionEnd(session, payload) {
      endStopped(session, payload);
      endSession(session, payload);
    }
  })
);

// builtin:node:timers
var builtin10 = process.getBuiltinModule("node:timers");
var node_timers_default = builtin10;

// src/clock.ts
var UNWRAPPED = /* @__PURE__ */ Symbol.for("black-box-recorder.unwrapped");
function real(holder, name) {
  const { clock } = holder[name];
  const unfaked = clock?.[`_${name}`] ?? holder[name];
  return unfaked[UNWRAPPED] ?? unfaked;
}
var setTimeout = real(node_timers_default, "setTimeout");
var clearTimeout = real(node_timers_default, "clearTimeout");
var setImmediate = real(node_timers_default, "setImmediate");
var setInterval = real(node_timers_default, "setInterval");
var clearInterval = real(node_timers_default, "clearInterval");
var nextTick = real(process, "nextTick");
function monotonicMs() {
  return process.uptime() * 1e3;
}
var cachedMs;
var cachedIso = "";
function isoNow() {
  const now = Date.now();
  if (now !== cachedMs) cachedIso = new Date(cachedMs = now).toISOString();
  return cachedIso;
}

// src/claude-code/hook/search.ts
function lastLineOf(id, text2) {
  const needle = Buffer.from(`"id":${canonicalJson(id)},"kind":`);
  for (let found = text2.lastIndexOf(needle); found > 0; found = text2.lastIndexOf(needle, found - 1)) {
    const entry = decodeLine(text2, { start: text2.lastIndexOf(LF, found) + 1, end: text2.indexOf(LF, found) })?.entry;
    if (entry?.id === id) return entry;
  }
  return void 0;
}
function isSettledBatch(dir, { hook_event_name, tool_calls }) {
  if (hook_event_name !== "PostToolBatch" || !Array.isArray(tool_calls)) return false;
  const state = readState(nodeDisk, dir);
  const file = state && unlessAbsent(() => nodeDisk.read(join(dir, RING_FILES[state.file])));
  if (!state || !file) return false;
  const text2 = file.subarray(0, contentEnd(file) + 1);
  return tool_calls.every((call) => {
    const line = isObject(call) && typeof call.tool_use_id === "string" && lastLineOf(call.tool_use_id, text2);
    return line && line.phase === void 0 && line.n >= state.sinceN && line.n <= state.lastN;
  });
}

// src/claude-code/hook/session-calls.ts
var SessionCalls = class {
  constructor(core) {
    this.core = core;
  }
  core;
  /** Whether lines of this session have left the ring. */
  get hasWrapped() {
    const { buffer, identity } = this.core.writer;
    return buffer.older.firstN > identity.sinceN;
  }
  /** The start line that a call has, or would have. */
  describe({ tool_name: tool, tool_input, tool_use_id: id, agent_id: agent }) {
    const args = argsOf(tool, tool_input);
    return this.core.redactor.event({ tool, kind: kindOf(tool), role: roleOf(tool), args, id, agent, phase: "start" });
  }
  begin(mention) {
    const fields2 = this.describe(mention);
    if (!this.#find(fields2)) this.core.writer.append(fields2);
  }
  /** Writes a call's outcome, unless it has one or `judge` gives none. */
  end(mention, judge2) {
    const fields2 = this.describe(mention);
    const start = this.#find(fields2);
    if (start === "ended") return;
    const ending = judge2(start);
    if (ending) this.#answer(fields2, start, ending);
  }
  endOpen(call, ending) {
    const { tool, kind, role, id, agent, args } = call;
    const fields2 = { ...this.core.redactor.event({ kind, role }), tool, id, agent, args: canonicalJson(args) };
    this.#answer(fields2, call, ending);
  }
  /** Oldest first. */
  openCalls() {
    if (this.core.writer.buffer.checkpoint().openCalls.length === 0) return [];
    const trail = this.trail();
    return pairCalls(trail).filter(({ state, n }) => state === "open" && n >= trail.sinceN);
  }
  /** Decodes the whole ring, so it is not for the events that every call has. */
  trail() {
    const contents = this.core.writer.contents();
    const { session, sinceN, openCalls } = contents;
    return { ...verifyContents(contents), session, sinceN, openCalls, reason: "closed", at: isoNow() };
  }
  #answer(fields2, start, ending) {
    if (start && "xxh" in start) fields2.args = canonicalJson(start.args);
    this.core.writer.append(this.core.redactor.outcome(fields2, ending, null), start);
  }
  #find({ id }) {
    const { buffer, identity } = this.core.writer;
    if (id === void 0) return void 0;
    const { current, older } = buffer.image();
    const line = lastLineOf(id, current) ?? lastLineOf(id, older);
    if (line && line.n >= identity.sinceN) return line.phase === "start" ? line : "ended";
    return buffer.checkpoint().openCalls.find((call) => call.id === id);
  }
};

// src/claude-code/hook/secrets.ts
var MAX_KEPT = 500;
var END_CHARS = 4096;
var MAX_CANDIDATES = 1e5;
var STRETCHES = [/\S+/g, /(?<=")[^"\n]{1,256}(?=")|(?<=')[^'\n]{1,256}(?=')/g];
var WORD_OR_SIGN = /[A-Za-z\d]+|[^]/g;
var URL_PART = " url";
function stretchesIn(whole) {
  const text2 = whole.length > 2 * END_CHARS ? `${whole.slice(0, END_CHARS)} ${whole.slice(-END_CHARS)}` : whole;
  return STRETCHES.flatMap((pattern) => text2.match(pattern) ?? []);
}
function candidatesIn(stretch, lengths) {
  const ends = [...stretch.matchAll(WORD_OR_SIGN)].map(({ 0: word2, index }) => index + word2.length);
  return ends.flatMap((end) => lengths.flatMap((length) => length <= end ? stretch.slice(end - length, end) : []));
}
var SessionSecrets = class {
  #path;
  #redactor;
  /** A line for each secret, the least recently used first. */
  #stored;
  constructor(dir, redactor) {
    this.#path = join(dir, "digests");
    this.#redactor = redactor;
    this.#stored = unlessAbsent(() => readFileSync(this.#path, "latin1")) ?? "";
  }
  /** Has the redactor mask the secrets of earlier hooks, where this one's payload quotes them. */
  recall({ tool_input, error, reason, error_details, last_assistant_message, tool_calls }) {
    if (this.#stored === "") return;
    const lines = new Set(this.#stored.split("\n"));
    const lengths = [...new Set([...lines].map((line) => parseInt(line)))];
    let candidatesLeft = MAX_CANDIDATES;
    const quoting = [error, reason, error_details, last_assistant_message, tool_input, tool_calls];
    const stretches = new Set(this.#redactor.textsIn(quoting).flatMap(stretchesIn));
    for (const stretch of [...stretches].sort((a, b) => a.length - b.length)) {
      const candidates = candidatesLeft > 0 ? candidatesIn(stretch, lengths) : [];
      candidatesLeft -= candidates.length;
      if (candidatesLeft <= 0) {
        this.#redactor.known.learn(stretch, "listed");
        continue;
      }
      for (const candidate of candidates) {
        const line = this.#lineOf(candidate);
        if (lines.has(line)) this.#redactor.known.learn(candidate, "masked");
        if (lines.has(line + URL_PART)) this.#redactor.urlParts.learn(candidate, "guessed");
      }
    }
  }
  /** Keeps those of this hook. A tool's output is not recorded, but the agent may use a key that it has read there. */
  keep({ tool_response }) {
    if (tool_response !== void 0) this.#redactor.learn(tool_response);
    const { known, urlParts } = this.#redactor;
    const used = /* @__PURE__ */ new Set([
      ...[...known.from("guessed"), ...known.from("masked")].map((secret) => this.#lineOf(secret)),
      ...[...urlParts.from("guessed")].map((part2) => this.#lineOf(part2) + URL_PART)
    ]);
    const all = [...this.#stored.split("\n").filter((line) => line !== "" && !used.has(line)), ...used];
    const latest = (isUrl) => all.filter((line) => line.endsWith(URL_PART) === isUrl).slice(-MAX_KEPT);
    const text2 = [...latest(true), ...latest(false)].join("\n");
    if (text2 === this.#stored) return;
    writeFileSync(`${this.#path}.new`, text2, { mode: FILE_MODE });
    nodeDisk.rename(`${this.#path}.new`, this.#path);
  }
  #lineOf(secret) {
    return `${secret.length} ${this.#redactor.digest(secret)}`;
  }
};

// src/redact/marks.ts
var MASK_CHARS = 11;
var MASK_AT_START = /^•••[0-9a-f]{8}/;
var MASKS = /•••[0-9a-f]{8}/g;
var MORE_KEYS = "\u2026";
var LIST_NOTE = /^…\[\+(\d{1,15}) (?:items|keys)\]$/;
var TEXT_NOTE = /…\[\+(\d{1,15}) chars\]/;
function createMask(key) {
  const prefix = Buffer.from(key).toString("hex");
  return (secret) => `\u2022\u2022\u2022${sha256(prefix + secret).slice(0, 8)}`;
}
function maskAroundMasks(secret, mask) {
  if (!secret.includes("\u2022\u2022\u2022")) return mask(secret);
  const masks = secret.match(MASKS) ?? [];
  return secret.split(MASKS).map((piece, i) => (piece.trim() === "" ? piece : mask(piece)) + (masks[i] ?? "")).join("");
}
function detach(text2) {
  return text2.length < 13 ? text2 : ` ${text2}`.slice(1);
}
function cutNote(count, unit) {
  return `\u2026[+${count} ${unit}]`;
}
function countInNote(note) {
  return typeof note === "string" ? Number(LIST_NOTE.exec(note)?.[1] ?? 0) : 0;
}
function cut(masked, maxChars) {
  if (masked.length <= maxChars) return masked;
  const note = TEXT_NOTE.exec(masked);
  if (!note) return joinEnds(masked, masked, masked.length, maxChars);
  const [head, tail] = [masked.slice(0, note.index), masked.slice(note.index + note[0].length)];
  return joinEnds(head, tail, head.length + Number(note[1]) + tail.length, maxChars);
}
function joinEnds(head, tail, totalChars, maxChars) {
  const room = maxChars - cutNote(totalChars, "chars").length;
  if (room < 0) return maxChars < 1 ? "" : `${head.slice(0, unitAt(head, maxChars - 1)[0])}\u2026`;
  const [headEnd] = unitAt(head, Math.max(Math.ceil(room / 2), room - tail.length));
  const [, tailStart] = unitAt(tail, Math.max(0, tail.length - (room - headEnd)));
  return head.slice(0, headEnd) + cutNote(totalChars - headEnd - (tail.length - tailStart), "chars") + tail.slice(tailStart);
}
function unitAt(text2, at) {
  if (at >= text2.length) return [text2.length, text2.length];
  for (let start = Math.max(0, at - MASK_CHARS + 1); start < at; start++) {
    if (text2[start] === "\u2022" && MASK_AT_START.test(text2.slice(start, start + MASK_CHARS)))
      return [start, start + MASK_CHARS];
  }
  return at > 0 && text2.codePointAt(at - 1) > 65535 ? [at - 1, at + 1] : [at, at];
}

// src/redact/forms.ts
var MIN_PART_CHARS = 8;
function plainForms(secret) {
  if (!/[^\w.~-]/.test(secret)) return [{ text: secret, secret }];
  const encoded = encodeURIComponent(secret.toWellFormed());
  const texts = /* @__PURE__ */ new Set([secret, encoded, encoded.replaceAll("%20", "+"), JSON.stringify(secret).slice(1, -1)]);
  if (secret.includes("%")) texts.add(unescape(secret));
  for (const escape of /['"]/.test(secret) ? ["$&$&", "\\$&", "$&\\$&$&"] : []) {
    for (const quotes of [/'/g, /"/g, /['"]/g]) texts.add(secret.replace(quotes, escape));
  }
  return [...texts].map((text2) => ({ text: text2, secret }));
}
function numberForms(secret) {
  return [{ text: secret, secret, kind: "number" }];
}
function allForms(secret) {
  const lines = secret.split(/[\r\n]/).map((line) => line.trim().replace(/^(["'])(.*)\1$/, "$2"));
  const parts = /* @__PURE__ */ new Set([secret, ...lines.filter((line) => line.length >= MIN_PART_CHARS)]);
  return [
    ...[...parts].flatMap(plainForms).map(({ text: text2 }) => ({ text: text2, secret })),
    ...inBase64(secret).map((text2) => ({ text: text2, secret, kind: "base64" }))
  ];
}
function inBase64(secret) {
  const bytes = Buffer.from(secret);
  const groups = [0, 1, 2].map((skip) => bytes.subarray(skip, bytes.length - (bytes.length - skip) % 3));
  const texts = groups.flatMap((group) => [group.toString("base64"), group.toString("base64url")]);
  return [.../* @__PURE__ */ new Set([...texts, bytes.toString("base64")])].filter((text2) => text2.length >= MIN_PART_CHARS);
}

// src/redact/rules/looks.ts
var JUDGED_CHARS = 256;
function anyOf(patterns, frame = "(?:%)", flags = "") {
  return new RegExp(frame.split("%").join(patterns.map((pattern) => pattern.source).join("|")), flags);
}
var WORDS = /[A-Z]?[a-z]{3,}|(?<=^|[a-z]{2})[A-Z][a-z]{2}(?=[A-Z][a-z]|$)|(?<![A-Za-z0-9])[A-Z]{3,}(?![a-z])/g;
var UNSPEAKABLE = /^[^aeiouy]+$|[^aeiouy]{5}(?<!ssphr)|q[^ul]|[jqxz][^aeiouyptcs]/i;
var HUMPS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
function isWordy(whole) {
  const text2 = whole.slice(0, JUDGED_CHARS);
  const spoken = (text2.match(WORDS) ?? []).filter((word2) => !UNSPEAKABLE.test(word2));
  return spoken.join("").length > 0.6 * text2.replace(/[^A-Za-z0-9]/g, "").length;
}
var USUAL_PAIRS = `abcdgiklmnprstuvy baeilorsu cacehiklortu dadeiosu eabcdefglmnpqrstvwx faefiloru gaeinrsu haeio
  iabcdefglmnoprstvz j kei ladeilostuy mabeimopsu nacdefginostuv obcdgilmnoprstuvw paeiloprstu qu racdegimnorstuy
  sacehilopstuy tacehilorstuy uabceilmnprst vaei waehio xpt yps ze`.split(/\s+/);
function countOddPairs(given) {
  const word2 = given.toLowerCase();
  let count = 0;
  for (let i = 1; i < word2.length; i++) if (!USUAL_PAIRS[word2.charCodeAt(i - 1) - 97].includes(word2[i], 1)) count++;
  return count;
}
function readsAsWords(whole) {
  const given = whole.slice(0, JUDGED_CHARS);
  const text2 = /[a-z]/.test(given) ? given : given.toLowerCase();
  let score = 0;
  for (const word2 of text2.match(/[A-Z]?[a-z]+/g) ?? []) score += word2.length - 1 - 3 * countOddPairs(word2);
  return score >= Math.max(9, text2.length / 3) && !/(?:\d+\D+){5}/.test(text2);
}
var SIZED_TYPE = /^(?:u?int|float|utf|base|bytes|sha|aes|crc|keccak|ed|curve|win|arm|amd|x)$/i;
var WORD_AND_SIZE = /([A-Z]?[a-z]{1,20}|^X(?=509))(?:8|16|32|64|256|512|25519|(?<=X)509)(?!\d)/g;
function isName(whole, mayHaveDigits = false) {
  const given = whole.slice(0, JUDGED_CHARS);
  const text2 = mayHaveDigits ? given.replace(/(?<=[A-Za-z_])(?:\d|25519)(?!\d)/g, "") : given.replace(WORD_AND_SIZE, (sized, word2) => SIZED_TYPE.test(word2) ? word2 : sized);
  if (/\d/.test(text2)) return false;
  if (/[.:]/.test(text2)) return text2.split(/[.:]+/).every((part2) => part2.length <= 6 || isName(part2));
  const humps = text2.match(HUMPS) ?? [];
  const odd = humps.filter((hump) => hump.length === 1 || hump.length > 4 && UNSPEAKABLE.test(hump));
  const letterCount = humps.join("").length;
  return letterCount <= 4 || letterCount >= 3 * humps.length && odd.length <= (isWordy(text2) ? 1 : 0);
}
function namesASecret(value) {
  return /^[A-Za-z_.-]{0,60}(?:passw|^pass$|pw|secret|token|key|auth|cred|cookie)[A-Za-z_.-]{0,60}\d?$/i.test(value);
}
var PLACEHOLDER = anyOf([
  /[$#]\{[^]*\}|\$\([^]*\)|\{\{[^{}]*\}\}|<%.*%>|\{%.*%\}/,
  // ODBC puts a password in braces, so one word in them must be a likely name of a variable.
  /\{(?:\w{0,4}|[A-Za-z_]*(?:[Kk]ey|oken|ass|pw|ecret|cred|auth|value|name|KEY|TOKEN|PASS|SECRET)[A-Za-z_]*\d?|[A-Za-z_]+(?:![rsa]|[.[(:][^{}]*))\}(?![a-z\d])/,
  /%[A-Z_]+%|%(?:\(\w+\)|\d\$)?[sdrvq](?!\w)|<[A-Za-z][\w .-]*>(?!\w)/
]);
var REFERENCES = [
  /\$(?:env:)?(?:[A-Z]+|[A-Z0-9]*_[A-Z0-9_]*|[A-Z]*(?:KEY|TOKEN|PASS|SECRET)\w*|(?=\w*(?:[_A-Z]|pass|pw|token|key|secret))[a-z_]+(?:[A-Z][a-z]+)*|\d)/,
  // $TOKEN
  /\[?(?:REDACTED|[Rr]edacted|FILTERED|Filtered)\]?|\[(?:hidden|masked)\]/,
  /(?:[a-z]{2,6}[_-]){0,2}[:\\]?[*•.…]{3,}|[^\p{L}\p{N}\p{So}]{0,3}|\\[nrt]/u,
  // ***, sk-..., mere punctuation
  /(?:process\.env\.|os\.environ\/|env:)[A-Z0-9_]+|op:\/\/[\w /-]+|arn:aws:[\w:/.-]+/,
  /true|false|null|undefined|None|True|False|nil|NULL/
];
var anyReference;
var TEMPLATE = anyOf([
  /^(?:(?:[a-z]{2,6}[_-]){0,2}[xX]{3,}\.*|(?:[Yy]our|YOUR)[ _-][A-Za-z _-]+|\$[a-z]+|%\d|<[\w|]+(?:>|$))$|^\$\w+->/,
  anyOf([PLACEHOLDER], `^["'(:/]{0,2}%`),
  /\[(?:\^|[^\]]{0,40}(?:a-[fz]|abcdef|A-[FZ]|0-9|\\[wds]))|\\[wdsS][+*{]|\(\?[:=!P<i]|(?:^|[(^])\.[*+]/,
  /^[(~^<>=v]{1,2}\d{1,4}\.\d{1,6}(?:\.[\dx]{1,6}){0,2}(?:-[\w.-]{1,30})?(?:\)|\/go\.mod)?$|^\d{1,4}\.(?:day|hour|minute)/
]);
function isReference(value) {
  anyReference ??= anyOf([PLACEHOLDER, ...REFERENCES], "^(?:%)$", "u");
  return value.length <= JUDGED_CHARS && anyReference.test(value);
}
var isTemplate = (value) => isReference(value) || TEMPLATE.test(value.slice(0, JUDGED_CHARS));
var PATH = /^(?:[~#]|\.{1,2}|\$\{?[A-Z_]+\}?)?\/[\w.@ -]+(?:\/[\w.@ -]*)*$|^[A-Z]:\\[\w.\\ -]+$/;
var FILE_EXTENSION = /\.(?:jsonl?|ya?ml|toml|txt|csv|pem|key|pub|crt|p12|env|log|md|pdf|parquet|bin|tmp|png|jpe?g|gif|webp|svg|mp[34]|zip|t?gz|[cm]?[jt]sx?|css|html?|py|map|wasm|woff2?|gpg|diff|patch)$/;
function isPath(value) {
  if (value.length > JUDGED_CHARS) return false;
  if (PATH.test(value)) return value.includes(".") || isWordy(value);
  return /^[\w./=-]+$/.test(value) && FILE_EXTENSION.test(value);
}
var LOCATOR = /^(?:https?:\/\/|\d{4}-\d\d-\d\d[T:\d.Z+-]*$|[a-z][a-z_-]{1,20}[:/](?:[a-z_-]+[:/]|[\da-f-]+(?:$|[:/]))|[\w.+-]+@[a-z\d-]+\.[a-z.]+$|#[\da-fA-F]{6}$|0x[\da-fA-F]{1,16}>?$|\\u|ABCDEFGH[A-Z]{18}abcd[a-z]{22})/;
var PLAIN_PIECE = /^(?:.{0,4}|\d{1,13}|[A-Za-z][a-z]{1,11}|[A-Z]{1,12}|\d+T\d+Z?|o[Aa]uth2|sha\d+|(?:key|value)\d)$/;
var CONSTANT_OR_CLASS = /^[A-Z]{2,12}(?:_[A-Z\d]{1,8}){2,8}$|^[A-Z]{1,23}$|^(?=\D*(?:\d\D*){0,2}$).*(?:Password|Token|Auth)/;
function isOpaque(whole) {
  const value = whole.slice(0, JUDGED_CHARS);
  if (value.length < 6 || /[\s\u0100-\uffff]/.test(value) || isPath(value) || LOCATOR.test(value)) return false;
  if (/[a-z]-?secret|secret(?:-?[a-z\d]{2}|\d)|^secrets?$|[A-Z]-SECRET|SECRET-|[_-]key[_-][a-z\d]{6}/.test(value))
    return true;
  const pieces = value.split(/[^A-Za-z0-9]+/);
  const isLicenceKey = pieces.length >= 4 && value.length >= 16 && /[A-Z]\d|\d[A-SU-Y]/.test(value) && !isWordy(value);
  return isLicenceKey || pieces.some((piece) => !PLAIN_PIECE.test(piece) && !isName(piece));
}
function looksLikePassword(value) {
  if (!isOpaque(value) || isTemplate(value)) return false;
  const pieces = value.slice(0, JUDGED_CHARS).split(/[_./-]/);
  return pieces.length === 1 || !pieces.some((piece) => /^[a-z]{3,}$/.test(piece) && isWordy(piece)) || looksGenerated(value);
}
function looksGenerated(whole) {
  const value = whole.slice(0, JUDGED_CHARS);
  if (value.length < 8 || !isOpaque(value) || isWordy(value) || isTemplate(value) || readsAsWords(value)) return false;
  const pieces = value.split(/[_./:-]/);
  const hasWord = pieces.some(
    (piece) => /^(?=.*[g-zG-Z])(?:[A-Z]?[a-z]{4,}|[A-Z]{5,})\d{0,3}$/.test(piece) && isWordy(piece)
  );
  const isSlug2 = pieces.length > 1 && hasWord && !pieces.some((piece) => piece.length >= 16 && !isWordy(piece));
  return !isSlug2 && !CONSTANT_OR_CLASS.test(value) && !(value.includes(".") && isName(value, true));
}

// src/redact/secret-set.ts
var MIN_SECRET_CHARS = 4;
var FEW_FORMS = 8;
var BASE64_CHAR = /[\w+/=-]/;
var SecretSet = class {
  secrets = /* @__PURE__ */ new Map();
  longestChars = 0;
  shortestChars = Infinity;
  few = [];
  index;
  /** Returns the copy that it keeps, if the secret is new. */
  add(given, formsOf = plainForms) {
    if (given.length < MIN_SECRET_CHARS || this.secrets.has(given)) return void 0;
    const secret = detach(given);
    const forms = formsOf(secret).filter(({ text: text2 }) => text2.length >= MIN_SECRET_CHARS);
    this.secrets.set(secret, forms);
    if (!this.index && this.few.length + forms.length > FEW_FORMS) this.index = new FormIndex(this.few.splice(0));
    for (const form of forms) {
      if (this.index) this.index.add(form);
      else this.few.push(form);
      this.shortestChars = Math.min(this.shortestChars, form.text.length);
      this.longestChars = Math.max(this.longestChars, form.text.length);
    }
    return secret;
  }
  delete(secret) {
    if (this.index) for (const form of this.secrets.get(secret) ?? []) this.index.delete(form);
    else this.few = this.few.filter((form) => form.secret !== secret);
    this.secrets.delete(secret);
  }
  isIn(text2) {
    if (text2.length < this.shortestChars) return false;
    return this.index ? this.index.search(text2) : this.few.some((form) => text2.includes(form.text));
  }
  /** Returns the secrets that it found. */
  find(text2, found) {
    if (text2.length < this.shortestChars) return [];
    const hits = [];
    this.index?.search(text2, hits);
    for (const form of this.few) {
      const { length } = form.text;
      for (let at = text2.indexOf(form.text); at >= 0; at = text2.indexOf(form.text, at + length)) hits.push([at, form]);
    }
    let reached = 0;
    return hits.sort((a, b) => a[0] - b[0]).flatMap(([at, { text: form, kind, secret }]) => {
      let [start, end] = [at, at + form.length];
      if (end <= reached || kind === "number" && /\d/.test((text2[start - 1] ?? "") + (text2[end] ?? ""))) return [];
      if (kind === "base64") {
        while (start > reached && BASE64_CHAR.test(text2[start - 1]) && text2[start - 1] !== "=") start--;
        while (BASE64_CHAR.test(text2[end] ?? "")) end++;
      }
      found.push([start, reached = end, "known"]);
      return secret;
    });
  }
};
var SLOT_BITS = 15;
var roll = (hash, charCode) => (hash << 7 ^ charCode) & 268435455;
var slotOf = (hash) => Math.imul(hash, 2654435761) >>> 32 - SLOT_BITS;
function endingOf2({ text: text2 }) {
  let hash = 0;
  for (let at = text2.length - MIN_SECRET_CHARS; at < text2.length; at++) hash = roll(hash, text2.charCodeAt(at));
  return hash;
}
var FormIndex = class {
  byEnding = /* @__PURE__ */ new Map();
  /** How many endings fall into each slot. It spares nearly every position a look-up in the map. */
  slots = new Uint16Array(1 << SLOT_BITS);
  constructor(forms) {
    for (const form of forms) this.add(form);
  }
  add(form) {
    const ending = endingOf2(form);
    if (this.byEnding.get(ending)?.push(form)) return;
    this.byEnding.set(ending, [form]);
    this.slots[slotOf(ending)]++;
  }
  delete(form) {
    const ending = endingOf2(form);
    const alike = this.byEnding.get(ending);
    alike.splice(alike.indexOf(form), 1);
    if (alike.length > 0) return;
    this.byEnding.delete(ending);
    this.slots[slotOf(ending)]--;
  }
  /** Without `hits`, it stops at the first form that it meets and returns true. */
  search(text2, hits) {
    const { slots } = this;
    for (let end = 1, hash = 0; end <= text2.length; end++) {
      hash = roll(hash, text2.charCodeAt(end - 1));
      if (slots[slotOf(hash)] === 0) continue;
      for (const form of this.byEnding.get(hash) ?? []) {
        if (!text2.endsWith(form.text, end)) continue;
        if (!hits) return true;
        hits.push([end - form.text.length, form]);
      }
    }
    return false;
  }
};

// src/redact/known.ts
var ORIGINS = ["guessed", "masked", "sent", "given", "listed"];
var MAX_COUNT = { guessed: 1e3, masked: 4e3, sent: 1e3, given: 1e3, listed: Infinity };
var MAX_CHARS = 5e5;
var MIN_PIECE_CHARS = 12;
var SEPARATOR = /[\s,;:="'[\]()]+/;
var MAX_WORDS = 100;
var MIN_LEARNED_CHARS = 6;
var MAX_LEARNED_CHARS = 8192;
var EVERYDAY_WORD = /^(?:passwords?|passwd|passphrase|secrets?|tokens?|default|example|string|testing|unknown|invalid|required|anonymous|localhost|database|development|production|postgres(?:ql)?|mariadb|mongodb|rabbitmq|elastic(?:search)?|clickhouse|keycloak)$/i;
function isDistinctive(secret) {
  return secret.length >= MIN_LEARNED_CHARS && !EVERYDAY_WORD.test(secret) && !secret.includes("\u2022\u2022\u2022");
}
function isShortWord(secret) {
  return /^[a-z]{1,8}$/.test(secret) && (secret.length < 8 || countOddPairs(secret) <= 1);
}
function piecesOf(secret) {
  const pieces = SEPARATOR.test(secret.replace(/=+$/, "")) ? secret.slice(0, MAX_LEARNED_CHARS).split(SEPARATOR) : [];
  const hex = /^(?:0x|[a-z]{0,5}[g-z])([\da-fA-F]{24,})$/.exec(secret)?.slice(1) ?? [];
  return [...pieces.filter((piece) => piece.length >= MIN_PIECE_CHARS && looksLikePassword(piece)), ...hex];
}
var KnownSecrets = class {
  /** Passwords that are common words. They are masked only after a name such as `password`. */
  words = /* @__PURE__ */ new Set();
  /** How often a secret or a word was added. While it stays the same, no text has come to hold one. */
  learnedCount = 0;
  all = new SecretSet();
  origins = /* @__PURE__ */ new Map();
  pools = new Map(ORIGINS.map((origin) => [origin, { secrets: /* @__PURE__ */ new Set(), chars: 0 }]));
  get longestChars() {
    return this.all.longestChars;
  }
  learn(secret, origin) {
    const isNew = !this.origins.has(secret);
    this.learnWhole(secret, origin);
    if (origin !== "listed" && origin !== "guessed" && (isNew || origin === "given"))
      for (const piece of piecesOf(secret)) this.learnWhole(piece, origin);
  }
  learnWhole(given, origin) {
    const before = this.origins.get(given);
    if (before && ORIGINS.indexOf(before) >= ORIGINS.indexOf(origin)) return this.noteUse(given);
    if (origin !== "listed" && (!isDistinctive(given) || isShortWord(given))) return this.learnWord(given);
    const isHeld = origin === "listed" || origin === "given";
    if (!isHeld && given.length > MAX_LEARNED_CHARS) return;
    if (before) this.delete(given);
    const isNumber = origin !== "listed" && /^\d{1,9}$/.test(given);
    const secret = this.all.add(given, isNumber ? numberForms : isHeld ? allForms : plainForms);
    if (secret === void 0) return;
    this.learnedCount++;
    const pool = this.pools.get(origin);
    this.origins.set(secret, origin);
    pool.secrets.add(secret);
    pool.chars += secret.length;
    while (pool.secrets.size > MAX_COUNT[origin] || pool.chars > MAX_CHARS && origin !== "listed")
      this.delete(pool.secrets.values().next().value);
  }
  learnWord(word2) {
    if (!/^[A-Za-z]{4,12}$/.test(word2)) return;
    if (!this.words.delete(word2)) this.learnedCount++;
    if (this.words.add(word2).size > MAX_WORDS) this.words.delete(this.words.values().next().value);
  }
  forget(isUnwanted) {
    for (const [secret, origin] of this.origins) if (isUnwanted(secret, origin)) this.delete(secret);
  }
  /** The least recently used first. */
  from(origin) {
    return this.pools.get(origin).secrets;
  }
  isIn(text2) {
    return this.all.isIn(text2);
  }
  find(text2, found) {
    for (const secret of this.all.find(text2, found)) this.noteUse(secret);
  }
  noteUse(given) {
    const { secrets } = this.pools.get(this.origins.get(given));
    secrets.delete(given);
    secrets.add(this.all.secrets.get(given)[0].secret);
  }
  delete(secret) {
    const pool = this.pools.get(this.origins.get(secret));
    pool.secrets.delete(secret);
    pool.chars -= secret.length;
    this.origins.delete(secret);
    this.all.delete(secret);
  }
};

// src/redact/rules/urls.ts
var MIN_PART_CHARS2 = 16;
var MIN_RANDOM_CHARS = 10;
var URL_LEAD = anyOf([
  /:\/\/[^\s/?#"'<>]{1,400}/,
  /(?<![\w./\\@~-])(?:[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){0,6}(?:\.[a-z]{2,24}|:\d{2,5})|\d{1,3}(?:\.\d{1,3}){3})/,
  /\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|WS)[ :]/,
  /(?:ur[il]|UR[IL]|Ur[il]|href|[Ee]ndpoint)["']? ?[:=] ?["']?/
]);
var URL_START = new RegExp(`[/?#](?<=(?:${URL_LEAD.source}).)(?!/)|\\?(?=[\\w.-]{1,60}=)`, "g");
var REST_OF_URL = /[^\s"'`<>\\|)]*/y;
var LONG_PART = /[\w.~%+=:-]{16}/;
var STEP = /[^/;,]{16,}/g;
var PARAMETER = /(?:[^&;#?=]{1,100}=(?![=&]|$))?([^&;#?,]+)/dg;
var IS_PATH = /^(?![A-Za-z\d+/]+=$|[A-Za-z\d+/]+==$)(?:.{0,20}:\/\/|\/?[a-z]{3,20}\/|\/.{0,15}\/)/;
var LABEL = /(?:[A-Z]?[a-z]{2,20}|sha\d{1,3}|\d{1,20})[-_.=:@]|[A-Z]{2,12}[_=:]/y;
var UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
var GROUPED = /^(?=.*(?:[a-z]\d+[a-z]|\d[a-su-z]+\d))(?:(?:[a-z\d]{4}-){3}[a-z\d]{4}|(?:[a-z\d]{5}-){2}[a-z\d]{5}|(?:[a-z\d]{6,8}-){2}[a-z\d]{6})/i;
var PLAIN_PIECE2 = /^(?:.{1,3}|[A-Z]?[a-z]{1,12}|(?:[A-Za-z]{0,3}\d+|\d+[Tx]\d+)[A-Za-z]{0,2})$/;
var WORDS_AND_NUMBERS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
var LONG_PIECE_CHARS = 24;
var HEAD = /^(?:%[\dA-F]{2}|[^]){4}/;
var TAIL = /(?:%[\dA-F]{2}|[^]){3}(?:=|%3D){0,2}$/;
var SHORT_TAIL = /(?:%[\dA-F]{2}|[^])(?:=|%3D){0,2}$/;
function middleOf(text2, [start, end]) {
  const part2 = text2.slice(start, end);
  const tail = (part2.length < LONG_PIECE_CHARS ? SHORT_TAIL : TAIL).exec(part2.slice(-16))[0];
  return [start + HEAD.exec(part2)[0].length, end - tail.length, "failures"];
}
function mayHoldUrlPart(text2) {
  return text2.length > MIN_PART_CHARS2 && (text2.includes("/") || text2.includes("?")) && LONG_PART.test(text2);
}
var isWord = (text2) => /^[A-Za-z]{3,}$/.test(text2) && countOddPairs(text2) <= text2.length / 4;
function isRandom(piece) {
  if (/^(?=.*[a-f])(?:0x)?[\da-f]{8,}$/i.test(piece)) return true;
  if (PLAIN_PIECE2.test(piece) || /[a-z][A-Z]|[A-Z]{2}[a-z]/.test(piece) && isName(piece) && isWordy(piece))
    return false;
  let odd = 0;
  for (const { 0: part2, index } of piece.matchAll(WORDS_AND_NUMBERS)) {
    if (index > 0 && !isWord(part2)) odd++;
    if (!/\d/.test(part2)) odd += part2.length === 1 ? 1 : countOddPairs(part2);
  }
  return odd > (piece.length < LONG_PIECE_CHARS ? 0.35 : 0.3) * piece.length;
}
function isOpaquePart(given) {
  if (given.length < MIN_PART_CHARS2) return false;
  const part2 = unescape(given.slice(0, JUDGED_CHARS));
  const pieces = part2.match(/[A-Za-z\d]+/g) ?? [];
  if (UUID.test(part2) || GROUPED.test(part2) && !pieces.some((piece) => /^[a-z]{4}/.test(piece) && isWord(piece)))
    return true;
  if (/^[A-Za-z\d+/]+={1,2}$/.test(part2)) return isRandom(pieces.join(""));
  const randomChars = pieces.filter(isRandom).join("").length;
  return randomChars >= MIN_PART_CHARS2 || randomChars >= MIN_RANDOM_CHARS && 2 * randomChars >= pieces.join("").length;
}
function lengthOfLabels(part2) {
  let length = 0;
  for (let label2; LABEL.lastIndex = length, label2 = LABEL.exec(part2)?.[0].slice(0, -1); length = LABEL.lastIndex) {
    const isPlain2 = /\d/.test(label2) || label2.length <= 4 || isWord(label2) || isWordy(label2);
    if (!isPlain2 || UUID.test(part2.slice(length, length + 36))) break;
  }
  return length;
}
function findInPart(given, at, scan, found) {
  if (given.length < MIN_PART_CHARS2 || /•••|%E2%80%A2/.test(given)) return;
  const whole = given.replace(/[.:!?\]}*]{1,4}$/, "");
  const end = whole.length - (FILE_EXTENSION.exec(whole.slice(-10))?.[0].length ?? 0);
  const start = lengthOfLabels(whole.slice(0, end));
  const part2 = whole.slice(start, end);
  if (isOpaquePart(part2) && !scan.isAllowed(part2) && !scan.isAllowed(whole))
    found.push([at + start, at + end, "failures"]);
}
function findInPath(path, at, scan, found) {
  for (const { 0: step, index } of path.matchAll(STEP)) findInPart(step, at + index, scan, found);
}
function findInUrls(text2, scan, found) {
  if (!mayHoldUrlPart(text2)) return;
  URL_START.lastIndex = 0;
  for (let start; (start = URL_START.exec(text2)?.index) !== void 0; )
    URL_START.lastIndex = findInUrl(text2, start, scan, found);
}
function findInUrl(text2, start, scan, found) {
  REST_OF_URL.lastIndex = start;
  const rest = REST_OF_URL.exec(text2)[0];
  if (!LONG_PART.test(rest)) return start + rest.length;
  const pathChars = `${rest}?`.search(/[?#&]/);
  findInPath(rest.slice(0, pathChars), start, scan, found);
  for (const { 0: parameter, 1: value = "", indices } of rest.slice(pathChars).matchAll(PARAMETER)) {
    if (value.length < MIN_PART_CHARS2 || scan.isAllowed(parameter.split("=", 1)[0])) continue;
    (IS_PATH.test(value) ? findInPath : findInPart)(value, start + pathChars + indices[1][0], scan, found);
  }
  return start + rest.length;
}

// src/redact/echoes.ts
var BATCH_SECRETS = 8;
var MAX_CALL_SECRETS = 2e3;
var MAX_ECHO_CHARS = 1024;
var CallSecrets = class extends SecretSet {
  /** The call may hold more, so a text that could quote them is not safe to write. */
  isIncomplete = false;
};
var Echoes = class {
  /** Those of the line being written. Most lines have none. */
  call;
  // These two are sought only in failures, which quote a wrong key. Elsewhere such a value is mostly an id or an example.
  /** The opaque parts of recent URLs. */
  urlParts = new KnownSecrets();
  /** What was masked, but is too short or too much like words to be sought everywhere. */
  weakGuesses = new KnownSecrets();
  isInFailure = false;
  get count() {
    return this.call?.secrets.size ?? 0;
  }
  add(secret) {
    if (secret.length > MAX_ECHO_CHARS || !isDistinctive(secret)) return;
    if (this.count >= MAX_CALL_SECRETS && !this.call.secrets.has(secret)) return this.giveUp();
    (this.call ??= new CallSecrets()).add(secret);
  }
  /** Notes that the call holds secrets that were not collected. */
  giveUp() {
    (this.call ??= new CallSecrets()).isIncomplete = true;
  }
  areIn(text2) {
    return this.call?.isIn(text2) || this.isInFailure && (this.urlParts.isIn(text2) || this.weakGuesses.isIn(text2));
  }
  find(text2, found) {
    this.call?.find(text2, found);
    if (!this.isInFailure) return;
    this.weakGuesses.find(text2, found);
    const parts = [];
    this.urlParts.find(text2, parts);
    for (const part2 of parts) found.push(middleOf(text2, part2));
  }
};

// src/redact/rules/names.ts
var MAX_NAME_CHARS3 = 100;
var NAME_STEMS = [
  ...`pass pw psw secret token key auth cred cookie bearer jwt phrase mnemonic communit signature session sess?id srf
    dockerc assertion samlres kennwort contrase \uBE44\uBC00\uBC88\uD638 \u5BC6\u7801 \u30D1\u30B9\u30EF\u30FC\u30C9`.split(/\s+/),
  // These are also parts of common words, so a sign must follow, or they must be a flag.
  ..."sign? api access code sid pin pat otp psk cv[vc] goal seed hmac appid ticket pepper salt senha 2fa mfa factor license verifier".split(" ").map((stem) => `${stem}s?(?:(?=["']? ?[:=>])|(?<=--${stem})(?= ))`)
];
var setOf = (words2) => new Set(words2.split(/\s+/));
var NEUTRAL = setOf(`value val base hex string strings str raw plain plaintext text data json pem bytes content header
  prod production dev staging test live old new confirm confirmation again repeat input enc encoded encrypted v b`);
var PUBLIC = setOf(`id ids uid uuid guid ulid cid oid arn hash hashes digest digests checksum sha md etag integrity
  fingerprint thumbprint cursor after before next prev offset marker continuation nonce address addr account mint
  commit revision rev ref version trace traceparent txid tx image thumbnail blob pubkey certificate cert challenge
  signature slug model branch tag sku kid sitekey boundary`);
var DESCRIPTIVE = setOf(`name names type kind path paths file filename dir directory host hostname
  domain port region user username login email owner scope scopes description title label format method mode scheme
  provider source algorithm alg count length len size limit usage budget used remaining expires expiry expiration
  expired ttl at in time timeout lifetime age date status state error message reason policy rule rules required enabled
  prefix suffix hint env var symbol decimals index location strategy issuer audience role site namespace`);
var MOSTLY_DESCRIPTIVE = setOf(`types msg class backend manager handler callback pattern regex re prompt template view
  form help iterations rounds attempts hashers validators strength days seconds ms`);
var HARMLESS_KEYS = setOf(`public pub publishable site sort partition primary foreign unique range hash row cache
  idempotency idempotence dedup dedupe deduplication object s bucket file storage routing shard group lookup search
  index map issue project parameter config setting translation message i18n meta ctrl shift alt hot short query lock
  start end next last evaluated item record entity parent task job event metric flag feature tag partial host websocket recv`);
var HARMLESS_TOKENS = setOf(`page paging pagination next prev previous continuation continue cursor sync delta resume
  skip scroll forward backward starting idempotency request cancel cancellation progress change lock fencing eos bos pad unk
  sep cls mask stop start end first last per max min num total input output prompt completion cached reasoning special
  from to base quote sell buy unexpected design`);
var HARMLESS_PASSES = setOf(`first second last single multi render boarding proxy fastcgi test tests must map gpio
  version by com sur tres over under encom sub`);
var SECRET_KEYS = new RegExp(
  "(?:api|access|secret|priv(?:ate|acy)?|signing|(?:en|de)crypt(?:ion|ed)|master|licen[sc]e|auth(?:entication)?|account|app(?:lication)?|client|consumer|subscription|service|role|admin|session|shared|deploy|ssh|gpg|pgp|hmac|jwt|webhook|wallet|functions|developer|write|server|crypto|cipher|aes|tls|ssl|recovery|unseal|security|fernet|ingest|insert)keys?$"
);
var SECRET_ENDINGS = new RegExp(
  "(?:passw(?:(?:or)?ds?)?|pass(?:phrase|code|wort|key)|secrets?|credentials?|mnemonic|(?:seed|recovery|secret)(?:phrase|words)|(?:store|key|db|ssh|user|admin|root|smtp|require)pass|pwd|masterauth|secretkeybase|keyrefs?|(?:passw(?:or)?d|pwd)hash|(?:auth(?:orization)?|recovery|backup|mfa|otp|totp|security|access|pin)codes?|codeverifier|clientassertion|authorization|jsessionid|sessid|connectsid|snmpcommunity|docker(?:cfg|config(?:json)?)|accesssignature|samlresponse|kennwort|contrasena|senha|motdepasse|wachtwoord|\uBE44\uBC00\uBC88\uD638|\u5BC6\u7801|\u30D1\u30B9\u30EF\u30FC\u30C9)$"
);
var SECRET_WORDS = setOf("pw pword pswd psk otp totp cvv cvc cred creds sessionid");
var DOUBTFUL_WORDS = setOf("pat tokens pepper salt license community");
var GRANT_WORDS = setOf("sig code sid ticket hmac appid");
var SWITCH = /^(?:has|is|use|needs?|requires?|allow|no|include|show|ask|skip|enable|disable)$/;
var ERROR_CLASS = /(?:^|[a-z])(?:Invalid|Unknown|Missing|Expired|Bad|Not?)[A-Z][a-z]/;
var PRIVATE = /^(?:(?:private|secret|hidden)\w*)?goals?$/;
function wordsOf(name) {
  return (name.replace("\xF1", "n").match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[\u00c0-\uffff]+/g) ?? []).map(
    (word2) => word2.toLowerCase()
  );
}
function verdictOn(name) {
  const words2 = wordsOf(name);
  if (/communitystrings?$/.test(words2.join(""))) return "secret";
  while (words2.length > 1 && NEUTRAL.has(words2.at(-1))) words2.pop();
  const verdict = verdictOnWords(words2);
  return isSensitive(verdict) && (SWITCH.test(words2[0]) || /^[A-Z]/.test(name) && ERROR_CLASS.test(name)) ? "doubtful" : verdict;
}
function verdictOnWords(words2) {
  const [joined, head] = [words2.join(""), words2.at(-1) ?? ""];
  const qualifier = /^(.+)(?:keys?|tokens?|pass)$/.exec(head)?.[1] ?? words2.at(-2) ?? "";
  if (PRIVATE.test(joined)) return "private";
  if (/(?:secret|configmap)keyref$/.test(joined)) return "descriptive";
  if (SECRET_ENDINGS.test(joined) || SECRET_KEYS.test(joined) || SECRET_WORDS.has(head)) return "secret";
  if (head.endsWith("pass") || head === "pin") return HARMLESS_PASSES.has(qualifier) ? "plain" : "token";
  if (/cookies?$/.test(head)) return "cookie";
  if (/tokens?$/.test(head) && HARMLESS_TOKENS.has(qualifier)) return "public";
  if (joined === "token") return "token-or-coin";
  if (/token$|^(?:[cx]srf|jwt|bearer)$/.test(head) || /(?:oauth|amz|goog|hub)signature$/.test(joined)) return "token";
  if (/keys?$/.test(head)) return HARMLESS_KEYS.has(qualifier) ? "public" : "doubtful";
  if (/^auth(?:entication)?$/.test(head) || /accesskeyid$|^(?:twofactor|m?fa)$/.test(joined)) return "likely";
  if (head === "seed" || joined === "phrase") return "seed";
  if (DOUBTFUL_WORDS.has(head) || /secret(?:uu)?id$/.test(joined)) return "doubtful";
  if (/^(?:session|api|access)$/.test(head)) return "generated";
  if (GRANT_WORDS.has(joined) || head === "sig") return "grant";
  if (PUBLIC.has(head) || /public$|clid$/.test(joined)) return "public";
  if (/^(?:url|uri|endpoint)$/.test(head) || joined === "href") return "url";
  if (DESCRIPTIVE.has(head)) return "descriptive";
  if (MOSTLY_DESCRIPTIVE.has(head))
    return /passw|secret|token|key|credential/.test(joined) ? "doubtful" : "descriptive";
  if (/passw(?:or)?d(?!less)|secret(?!ar|ion)|apikey|accountkey/.test(joined)) return "likely";
  return /token(?!i[sz])|accesskey|privatekey|credential/.test(joined) || words2[0] === "key" ? "doubtful" : /auth(?!or)|session/.test(joined) ? "generated" : "plain";
}
function isSensitive(verdict) {
  return verdict !== "plain" && verdict !== "descriptive" && verdict !== "url" && verdict !== "public" && verdict !== "grant";
}
function isToken(verdict) {
  return verdict === "token" || verdict === "token-or-coin";
}
function inherit(outer, own2) {
  if (outer === "private" || outer === "listed") return outer;
  if (!isSensitive(outer) || own2 !== "plain" && own2 !== "grant" && own2 !== "doubtful" && own2 !== "generated")
    return own2;
  if (outer === "generated") return own2;
  return outer === "secret" || outer === "seed" || outer === "personal" || outer === "cookie" ? outer : "doubtful";
}

// src/redact/rules/named.ts
var SCHEME = /^(?:bearer|basic|token|digest|negotiate|ntlm|bot|oauth|api-?(?:key|token)|key|ssws|splunk|dpop|hawk|[a-z]{2,12}-(?:auth-key|oauthtoken|api-key)|sharedkey|geniekey|aws4-hmac-sha256) +/i;
var SEED_PHRASE = /^(?:(?!(?:the|and|for|are|was|not|with) )[a-z]{3,8} ){11,23}[a-z]{3,8}/;
var HARMLESS_TOKEN = /^(?:(?!TOKEN)[a-z]{0,2}[A-Z]{2,5}|0x[\da-fA-F]{40}|#[\da-fA-F]{6}|\W{1,4}|\d{1,2}| \w{1,12}|<\|?\/?\w+\|?>)$/;
var TICKER = /^(?:\$|10{0,6}|[A-Za-z][a-z]{0,3}(?=[A-Z]{3,4}e?$))?([A-Z]{2,10}?)(?:\.?e|[-/]?USD[CT]?|[-/](?:EUR|KRW|BTC|ETH|PERP))?$/;
var NUMBERED_TICKER = /^[A-Z]{2,4}\d$/;
var SETTING = /^(?:include|omit|same-origin|inherit|required|optional|none|yes|no|on|off|enabled|disabled|accepted|string|function|object|read|write|bearer|basic|oauth2?|amd64\.?|arm64\.?|all|latest|[01])$/i;
var LABEL2 = new RegExp("^[a-z _.-]*password[a-z _.-]*$|^(?:pass|auth|api.?key|token|jwt|digest|ldap|saml|oidc|sso|iam|ok|failed)$|^[#.[]|^\\d\\.\\d$|^[a-z]+\\.[a-z]+(?:\\.\\w+)*$|-(?:md5|sha-?\\d+)$|[:.]$|^\\P{L}{1,2}$", "iu");
var IMPERSONAL = /^(?:0x[\da-f]+|[a-z\d]{26,}|localhost(?::\d+)?|(?:127\.0\.0\.1|0\.0\.0\.0|::1?)(?::\d+)?|https?:.*)$/i;
var AN_ID = /[\da-f]{8}-[\da-f]{4}-|^[a-z]{2,10}[_-]|^(?:.{1,11}|[^A-Z]{1,23})$/;
var COOKIE = /(?<=^|[;,] ?)([^=;,\s]{1,100})=("[^"\n]{0,1000}"|[^;\s]+)/g;
var SESSION_COOKIE = /sess|sid$|auth|token|jwt|key|secret|pass/i;
var HARMLESS_COOKIE = /^\$?(?:path|port|domain|expires|max-age|samesite|priority|version|comment|theme|lang(?:uage)?|locale|tz|timezone|currency|consent)$/i;
function findNamed(value, verdict) {
  if (!isSensitive(verdict) || value === "") return [];
  if (verdict === "private" || verdict === "listed") return [[0, value.length]];
  if (verdict === "cookie") return findCookies(value);
  const start = verdict === "personal" ? 0 : SCHEME.exec(value)?.[0].length ?? 0;
  const isBearer = start > 0 && /^Bearer \S{8,}$/.test(value.slice(0, JUDGED_CHARS));
  if (!isSecret(value.slice(start), isBearer ? "token" : verdict)) return [];
  const isGuess = verdict === "doubtful" || verdict === "generated" || verdict === "personal";
  return [[start, value.length, isGuess && !isBearer ? "call" : void 0]];
}
function isSecret(value, verdict) {
  if (isReference(value)) return false;
  if (verdict === "doubtful") return isOpaque(value);
  if (verdict === "generated") return looksGenerated(value) && !AN_ID.test(value);
  if (verdict === "seed") return SEED_PHRASE.test(value) || value.length >= 28 && isOpaque(value);
  if (value.length > JUDGED_CHARS) return true;
  if (verdict === "likely" && LABEL2.test(value)) return isOpaque(value);
  if (isToken(verdict) && HARMLESS_TOKEN.test(value)) return false;
  if (verdict === "token-or-coin" && isTicker(value)) return false;
  if (verdict === "personal" && IMPERSONAL.test(value)) return false;
  return !SETTING.test(value) && !isPath(value);
}
function isTicker(value) {
  if (NUMBERED_TICKER.test(value)) return true;
  const letters = TICKER.exec(value)?.[1];
  if (letters === void 0 || namesASecret(letters)) return false;
  return letters.length <= 4 || countOddPairs(letters) <= letters.length / 4;
}
function findCookies(header) {
  const cookies = [...header.matchAll(COOKIE)];
  if (/^[^=]*=+$/.test(header)) return findNamed(header, "doubtful");
  if (cookies.length === 0) return findNamed(header, "likely");
  return cookies.flatMap(({ 0: cookie, 1: name = "", 2: value = "", index }) => {
    if (!isSecret(value, HARMLESS_COOKIE.test(name) ? "doubtful" : "secret") || /^domain$/i.test(name)) return [];
    return [
      [
        index + name.length + 1,
        index + cookie.length,
        isOpaque(value) || SESSION_COOKIE.test(name) ? void 0 : "here"
      ]
    ];
  });
}
function isSecretNumber(digits2, verdict) {
  if (verdict === "private" || verdict === "listed") return true;
  if (verdict === "secret") return /^-?\d{3}/.test(digits2);
  return (isToken(verdict) || verdict === "likely" || verdict === "personal") && /^-?\d{4}/.test(digits2);
}

// src/redact/values/stand-ins.ts
var Listing = class {
  constructor(kind, members, size) {
    this.kind = kind;
    this.members = members;
    this.size = size;
  }
  kind;
  members;
  size;
};
var MACHINERY = /^(?:Stream|ReadableStream|WritableStream|TransformStream|EventTarget|Agent|Dispatcher|Server|ChildProcess|Promise|WeakMap|WeakSet|WeakRef|Blob|KeyObject|CryptoKey|AbortController|Timeout|FileHandle)$/;
var ERROR_FIELDS = ["name", "message", "code", "cause", "errors"];
var MAX_LISTED2 = 2e3;
var MAX_BIGINT = 1n << 1024n;
function describePrimitive(value) {
  if (typeof value === "function") return `[Function ${functionName(value)?.slice(0, 100) ?? "anonymous"}]`;
  if (typeof value === "bigint") return value < MAX_BIGINT && value > -MAX_BIGINT ? `${value}n` : "[BigInt]";
  return String(value);
}
var GETTER = /* @__PURE__ */ Symbol("getter");
function ownField(holder, key) {
  const property = Object.getOwnPropertyDescriptor(holder, key);
  return property?.get ? GETTER : property?.value;
}
function isPlain(value) {
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}
function standIn(value, mostItems) {
  const maxItems = Math.max(mostItems, MAX_LISTED2);
  if (types.isDate(value)) {
    return Number.isNaN(Date.prototype.getTime.call(value)) ? "[Invalid Date]" : Date.prototype.toISOString.call(value);
  }
  if (types.isMap(value))
    return pairs(Map.prototype.entries.call(value), maxItems, Reflect.get(Map.prototype, "size", value));
  if (types.isSet(value)) {
    return new Listing(
      "array",
      take2(Set.prototype.values.call(value), maxItems),
      Reflect.get(Set.prototype, "size", value)
    );
  }
  if (types.isRegExp(value)) return `/${Reflect.get(RegExp.prototype, "source", value)}/`;
  if (types.isBoxedPrimitive(value)) return unbox(value);
  const classes = classNames(value);
  const name = classes[0]?.slice(0, 100) ?? "Object";
  if (ArrayBuffer.isView(value) || types.isAnyArrayBuffer(value)) return `[${name}: ${byteLength(value)} bytes]`;
  if (isError(value)) return fields(value, ERROR_FIELDS, maxItems);
  if (classes.some((each) => MACHINERY.test(each))) return `[${name}]`;
  const known = fromPlatform(value, classes, maxItems);
  if (known !== void 0) return known;
  const own2 = fields(value, [], maxItems);
  return own2.size === 0 && name !== "Object" ? `[${name}]` : own2;
}
function fromPlatform(value, classes, maxItems) {
  const is = (name) => classes.includes(name) && Object.prototype.isPrototypeOf.call(platformPrototype(name) ?? {}, value);
  if (is("URL")) return peek(value, "href");
  if (is("URLSearchParams"))
    return pairs(
      URLSearchParams.prototype.entries.call(value),
      maxItems,
      Reflect.get(URLSearchParams.prototype, "size", value)
    );
  if (is("Headers")) return pairs(Headers.prototype.entries.call(value), maxItems);
  if (is("FormData")) return pairs(FormData.prototype.entries.call(value), maxItems);
  if (is("Request")) return fields(value, ["method", "url", "headers"], maxItems);
  return is("Response") ? fields(value, ["status", "url", "headers"], maxItems) : void 0;
}
function take2(items, count) {
  const taken = [];
  for (const item of items) if (taken.push(item) >= count) break;
  return taken;
}
function pairs(entries, maxItems, size) {
  const all = size === void 0 ? [...entries] : take2(entries, maxItems);
  const members = all.slice(0, maxItems);
  const names = new Set(members.map(([key]) => key).filter((key) => typeof key === "string"));
  return new Listing(names.size === members.length ? "object" : "array", members, size ?? all.length);
}
function fields(value, inherited, maxItems) {
  const first = inherited.map((key) => [key, peekWithClassGetters(value, key)]).filter(([, found]) => found !== void 0);
  const keys = Object.keys(value).filter((key) => !inherited.includes(key));
  const own2 = keys.slice(0, maxItems).map((key) => [key, ownField(value, key)]);
  return new Listing("object", [...first, ...own2].slice(0, maxItems), first.length + keys.length);
}
function unbox(value) {
  if (types.isStringObject(value)) return String.prototype.valueOf.call(value);
  if (types.isNumberObject(value)) return Number.prototype.valueOf.call(value);
  if (types.isBooleanObject(value)) return Boolean.prototype.valueOf.call(value);
  return types.isSymbolObject(value) ? Symbol.prototype.valueOf.call(value) : BigInt.prototype.valueOf.call(value);
}
function byteLength(value) {
  let kind = Object.getPrototypeOf(Uint8Array.prototype);
  if (types.isDataView(value)) kind = DataView.prototype;
  else if (types.isArrayBuffer(value)) kind = ArrayBuffer.prototype;
  else if (types.isSharedArrayBuffer(value)) kind = SharedArrayBuffer.prototype;
  return Reflect.get(kind, "byteLength", value);
}

// src/redact/values/neighbours.ts
var VALUE_KEY = /^(?:(?:parameter|string|default|current|new)?_?value|val|text|default)$/i;
var NAME_KEYS2 = ["name", "Name", "key", "Key", "ParameterKey", "header", "field", "variable", "param", "id", "path"];
var TARGET_KEYS = ["selector", "element", "label", "placeholder", "locator", "type", "Type"];
var NAME = /^[\w./:#-]+(?: [\w-]+){0,3}$/;
var MAX_WORD_CHARS = 2048;
function roleOf2(key) {
  if (VALUE_KEY.test(key)) return "value";
  if (key === "key" || key === "Key") return "key";
  if (/^(?:[dkpqnxy]|d[pq]|qi)$/.test(key)) return "jwk";
  if (key === "data" || key === "stringData") return "data";
  return key === "args" || key === "argv" || key === "arguments" ? "argv" : void 0;
}
function namingOf(name, scanner) {
  return { name, verdict: scanner.verdictOn(name), role: roleOf2(name) };
}
function verdictOnField(holder, key, outer, scanner) {
  const beside = key.role && key.verdict !== "listed" && verdictBeside(holder, key.name, key.role, scanner);
  if (!beside && key.name === "value" && (isToken(outer) || outer === "likely")) return outer;
  return beside || (isSensitive(outer) ? inherit(outer, key.verdict) : key.verdict);
}
function verdictOnItem(previous, item, size, outer, scanner) {
  return typeof previous === "string" && verdictAfter(previous, item, size === 2, scanner) || outer;
}
function verdictBeside(holder, key, role, scanner) {
  switch (role) {
    case "value": {
      const named = NAME_KEYS2.map((each) => verdictOfName(peek(holder, each), scanner)).find(isSensitive);
      return named ?? (TARGET_KEYS.some((each) => isPasswordField(peek(holder, each))) ? "secret" : void 0);
    }
    case "key": {
      const namesValue = Object.hasOwn(holder, "value") || Object.hasOwn(holder, "Value");
      return namesValue && isSensitive(verdictOfName(peek(holder, key), scanner)) ? "plain" : void 0;
    }
    case "data":
      return peek(holder, "kind") === "Secret" ? "private" : void 0;
    case "jwk":
      if (!Object.hasOwn(holder, "kty")) return void 0;
      return /[nxy]/.test(key) ? "public" : "secret";
    case "argv":
      return void 0;
  }
}
function verdictOfName(name, scanner) {
  return typeof name === "string" && name.length <= MAX_NAME_CHARS3 && NAME.test(name) ? scanner.verdictOn(name) : "plain";
}
function isPasswordField(target) {
  return typeof target === "string" && /passw(?:or)?d|api.?key|^secret$|^SecureString$/i.test(target.slice(0, MAX_NAME_CHARS3));
}
function verdictAfter(previous, item, isPair, scanner) {
  const verdict = previous.length > MAX_NAME_CHARS3 ? "plain" : scanner.verdictOn(previous);
  if (!isSensitive(verdict) || !NAME.test(previous)) return void 0;
  if (typeof item !== "string") return isPair ? verdict : void 0;
  if (previous[0] === "-") return /^--?[a-z-]+$/.test(item) ? void 0 : verdict;
  const isName2 = /^[A-Za-z_]{1,20}$/.test(item) && /^(?:descriptive|url|public)$/.test(scanner.verdictOn(item));
  const isHeader2 = verdict === "cookie" || /^x-|authorization$/i.test(previous);
  const isPassword = verdict === "secret" && /passw(?:or)?d$/i.test(previous) && /\d/.test(item);
  return (isPair || isHeader2 || isPassword) && !isName2 ? verdict : "doubtful";
}
function isMaskedWhole(value, verdict) {
  if (verdict === "secret") return Array.isArray(value) && typeof peek(value, 0) === "number";
  return verdict === "private" || verdict === "listed";
}
function programBeside(holder) {
  return peek(holder, "command") ?? peek(holder, "cmd") ?? peek(holder, "program") ?? peek(holder, "file");
}
function findInArgv(items, program, scanner) {
  if (typeof items[0] !== "string" && items[0] !== GETTER || program === void 0 && items.length < 2)
    return void 0;
  if (program === void 0 && !items.some((item) => typeof item === "string" && item[0] === "-")) return void 0;
  const word2 = (item) => typeof item === "string" ? item.slice(0, MAX_WORD_CHARS).replace(/[\s"'`;|&\\<]/g, "_") : "_";
  const words2 = items.map(word2);
  const lead = typeof program === "string" ? `${program.slice(0, MAX_NAME_CHARS3)} ` : "";
  const spans = scanner.findInCommand(lead + words2.join(" "));
  if (spans.length === 0) return void 0;
  let next = lead.length;
  return words2.map(({ length }, i) => {
    const at = next;
    next += length + 1;
    const first = spans.find(([start]) => start >= at && start < at + length);
    return first && [[first[0] - at, first[1] < at + length ? first[1] - at : String(items[i]).length]];
  });
}

// src/redact/given.ts
var EAGER_LINES = 32;
var FRESH_MS = 100;
var MAY_HOLD_SECRETS = /:\/\/|(?:pass|pwd|secret|token|key|auth|cookie)[\w-]{0,30}["']? ?[:= ]/i;
var MAX_MESSAGES2 = 100;
var MAX_MESSAGE_CHARS = 400;
var MAX_SEARCHED_CHARS = 32768;
function isShortText(part2) {
  return typeof part2 === "string" ? part2.length <= MAX_MESSAGE_CHARS : typeof (part2 ?? 0) === "number";
}
var GivenSecrets = class {
  constructor(scanner, env, argv) {
    this.scanner = scanner;
    this.env = env;
    this.argv = argv;
  }
  scanner;
  env;
  argv;
  /** The environment as it was last read. */
  names;
  values = [];
  /** The places in those lists of the variables that hold a secret, or are likely to. */
  watched = [];
  messages = /* @__PURE__ */ new Set();
  readAtMs = 0;
  eagerLinesLeft = EAGER_LINES;
  learnIfDue() {
    if (this.eagerLinesLeft > 0) this.eagerLinesLeft--;
    else if (Math.abs(Date.now() - this.readAtMs) < FRESH_MS) return;
    this.learn();
  }
  /**
   * A failure may quote a key that was set a moment ago, unless all that it `says` is a repeat, as in an outage.
   * To save time, only the variables that are likely to be keys are read again.
   */
  learnBeforeFailure(says) {
    if (says?.every(isShortText)) {
      const message = says.join();
      if (this.messages.has(message)) return;
      if (this.messages.size >= MAX_MESSAGES2) this.messages.clear();
      this.messages.add(detach(message));
    }
    if (!this.hasSameNames() || !this.watched.every((at) => this.hasSameValue(at))) this.learn();
  }
  learn() {
    this.readAtMs = Date.now();
    if (this.hasSameNames() && this.values.every((_, at) => this.hasSameValue(at))) return;
    const names = this.names = Object.getOwnPropertyNames(this.env);
    this.values = names.map((name) => this.env[name]);
    this.watched = [...names.keys()].filter((at) => this.isWorthWatching(names[at], String(this.values[at])));
    this.learnFlags();
    for (const at of this.watched) this.learnVariable(names[at], this.values[at]);
  }
  hasSameNames() {
    const names = Object.getOwnPropertyNames(this.env);
    return names.length === this.names?.length && names.every((name, at) => name === this.names[at]);
  }
  hasSameValue(at) {
    return this.env[this.names[at]] === this.values[at];
  }
  isWorthWatching(name, value) {
    const verdict = this.scanner.verdictOn(name);
    return isSensitive(verdict) || verdict === "url" || value === "" || MAY_HOLD_SECRETS.test(value);
  }
  learnVariable(name, value) {
    if (typeof value !== "string" || /^(?:OLD)?PWD$/.test(name) || this.scanner.isAllowed(name)) return;
    const verdict = this.scanner.verdictOn(name);
    if (name.toLowerCase().split("_").includes(value) && verdict === "secret")
      return this.scanner.known.learnWord(value);
    this.learnIn(value, verdict === "personal" || verdict === "private" ? [] : findNamed(value, verdict));
  }
  learnFlags() {
    const { argv, scanner } = this;
    const byPosition = findInArgv(argv, void 0, scanner);
    argv.forEach((word2, at) => {
      const named = word2.startsWith("-") ? [] : findNamed(word2, verdictOnItem(argv[at - 1], word2, 0, "plain", scanner));
      this.learnIn(word2, [...named, ...byPosition?.[at] ?? []], word2.startsWith("-") && word2.includes("="));
    });
  }
  learnIn(text2, named, isSetting = false) {
    const isSearched = text2.length <= MAX_SEARCHED_CHARS && (isSetting || MAY_HOLD_SECRETS.test(text2));
    const inside = isSearched ? this.scanner.find(text2, "plain").filter(([, , reach]) => reach !== "here") : [];
    for (const [start, end] of [...named, ...inside]) {
      const secret = text2.slice(start, end).trim();
      if (!this.scanner.isAllowed(secret)) this.scanner.known.learn(secret, "given");
    }
  }
};

// src/redact/clean-texts.ts
var MAX_TEXTS = 256;
var MAX_TEXT_CHARS = 400;
var CleanTexts = class {
  constructor(known) {
    this.known = known;
  }
  known;
  verdicts = /* @__PURE__ */ new Map();
  learnedCount = 0;
  has(text2, verdict) {
    if (this.learnedCount !== this.known.learnedCount) this.clear();
    return text2.length <= MAX_TEXT_CHARS && this.verdicts.get(text2) === verdict;
  }
  add(text2, verdict) {
    if (text2.length > MAX_TEXT_CHARS) return;
    if (this.verdicts.size >= MAX_TEXTS) this.clear();
    this.verdicts.set(detach(text2), verdict);
  }
  clear() {
    this.verdicts.clear();
    this.learnedCount = this.known.learnedCount;
  }
};

// src/redact/ends.ts
var CONTEXT_CHARS = 1024;
var NAME_SEARCH_CHARS = 12e3;
var LINE_SEARCH_CHARS = 256;
var OPENER = /(?:pass(?:w(?:or)?d|phrase)|secret|token|key|credential|cookie|authorization)\w{0,12}\\?["']? ?[:=>,|\t\r\n-]/gi;
function endsToRead(text2, endChars, secretChars) {
  const reach = endChars + Math.max(CONTEXT_CHARS, secretChars + LINE_SEARCH_CHARS);
  if (text2.length <= 2 * reach) return { text: text2, skippedChars: 0 };
  const headEnd = nextLine(text2, reach - LINE_SEARCH_CHARS);
  const tailStart = Math.max(headEnd, nextLine(text2, startOfContext(text2, headEnd, text2.length - reach)));
  return { text: text2.slice(0, headEnd) + text2.slice(tailStart), skippedChars: tailStart - headEnd };
}
function nextLine(text2, at) {
  return at + text2.slice(at, at + LINE_SEARCH_CHARS).indexOf("\n") + 1;
}
function startOfContext(text2, earliest, usual) {
  const from = Math.max(earliest, usual - NAME_SEARCH_CHARS);
  const before = text2.slice(from, usual + LINE_SEARCH_CHARS);
  let start = usual;
  for (const { index } of before.matchAll(OPENER)) start = from + index - 2 * LINE_SEARCH_CHARS;
  const isInsideWord = !/[\s"]/.test(text2.slice(usual, usual + CONTEXT_CHARS - LINE_SEARCH_CHARS));
  const wordAt = isInsideWord ? Math.max(before.lastIndexOf(" "), before.lastIndexOf("\n"), before.lastIndexOf('"')) : -1;
  return wordAt < 0 ? start : Math.min(start, from + wordAt - 2 * LINE_SEARCH_CHARS);
}

// src/redact/rules/operand.ts
var WORD = /^(?:[^\s"'`;,&\\<\0]|["'`](?=\w)|(?!&&)[;,&](?![\s"']|$|(?:[A-Z]?[a-z]{2}|[A-Z]{3})[\w .-]{0,30}=[^=])|\\(?![nrt"'\s])|<(?!\/[\w:]{1,40}>))*/;
var QUERY_VALUE = /^(?:[^\s"'`&<>\\)]|'(?=\w)|\)(?!\])|&(?=\w{1,40}[)}]))*/;
var ELEMENT_TEXT = /^(?:[^<\s]|[ \t]{1,8}(?=[^<\s]))*/;
var REST_OF_LINE = /^(?:[^\r\n \\]| (?![ #\r\n]|$)|\\(?![nr"]))*/;
var HEADER_VALUE = /^(?:[^\r\n"'`\\]|(?<==)"[^"\r\n]{0,1000}")*/;
var OPENING_QUOTE = /^(?:[bruf$@]|Some\(|Secret(?:Str)?\(|\[\]byte\(|(?:std::)?string\()?("""|'''|["'`])/;
var AFTER_A_STRING = /^(?:\s|$|[),;:+%\]}.>/&|<]|\\[nr"])/;
var NEVER_A_VALUE = anyOf([
  /^(?:[[{(|>](?:\s|$|["'\]})]|\.\.\.)|\\["']|--?[a-z-]+(?:[\s=]|$)|![A-Za-z]{3,12} [\w/|])/,
  /^(?:await|new|async|function|lambda|typeof|void|raise|return|break|continue|this|self)(?![\w!#$%*@^+/-])/,
  /^(?:None|True|False|null|nil|str|[Ss]tring|bytes|int|number|bool|boolean|[Aa]ny|Optional)(?![\w!#$%*@^+/-])/
]);
var EXPRESSION = /^(?:[&*!@:(]{1,2}|\.\.\.)?([A-Za-z_$][\w$]*(?:(?:[?!]?\.#?|::|->|(?<=\.\w+):)[A-Za-z_$][\w$]*)*)(?:!?([([<{].*)|[!?]?(?=([,;:)}\]"'`\\.]*)(?:\s|$)|,\w+[=:,)]|\)+[.[]\w|\?\?))/s;
var ARGUMENTS = /^.(?:["'`\s[({]|$|[)\]}](?![\w!#$%@^])|[*&:-]?[\w.$]*(?:[)\]>}]+(?![\w!#$%@^)\]>])|[([=:, ]))/;
var NOT_A_LITERAL = /^(?:(?=.*(?:PASS|SECRET|TOKEN|KEY|AUTH|CRED))[A-Z]+(?:_[A-Z]+)+|_[a-z_]*(?:pass|secret|token|key|auth)[a-z_]*|[Xx]-[A-Z][\w-]+|(?:\w+-)?(?:Authorization|Cookie)(?:: )?|[A-Za-z]|\d|str|[),;.]+\s[^]*|\$\{[^]*|\\?\r?\n[^]* [^]*| (?:[a-z]+|\+)[ ,][^]*|\w+ )$/;
var SOURCE_CODE = anyOf([
  /\b(?:def|func|fn|function) (?:\([^()\n]{1,60}\) )?[\w$]{1,60}(?:<[^<>\n]{1,40}>)?\(|\b(?:const|let|var|my) (?:mut )?[\w$]{1,60}(?:: [^\n=]{1,40})? = /,
  /\b(?:class|struct|interface) [A-Z]\w{0,60}(?:\([\w., ]{0,80}\))?(?::| \{)\r?\n|\b(?:self|this|exports)(?:\.|->)[\w#]{1,60}(?:\(| = |[,;)])/,
  /\b(\w{2,40})(?:=|: (?=\w+,\r?\n))\1,|\n {4,12}\w{1,40}=[\w.]{1,60},\r?\n|\) ?[{;,]\r?\n|\w\((?:\{|\r?\n)|\) => |:param /,
  /\n[ \t]{1,40}(?:if .{1,100}:\r?\n|return [\w.]{1,60}[(;\r\n])|\w :?= [\w.]{1,60}[([]/
]);
var STATEMENT = /(?:[ \t.$(][\w$]{1,100}(?:["']\])? ?:?= |[(,]\s{0,40}\w{1,100}=|\breturn .{0,100})$/;
var TYPE_NAME = /^(?=.*(?:Secret|Token|Password|Key|Credential|Auth|Cookie))(?:[A-Z][a-z]+){1,2}$/;
var VERSION2 = /^\d{1,4}\.\d{1,6}(?:\.[\dx]{1,6}){1,2}(?:-[\w.-]{1,30})?$/;
var CONTEXT_CHARS2 = 300;
var SMALL_WORDS = `an?|the|is|are|was|not?|must|should|can(?:not)?|does|has|this|that|it|you|your|please|see|use|set|enter
  |too|to|of|for|and|or|if|in|with|will|be|from|when|as|by|option|flag|argument|parameter|(?:un)?expected|(?:in)?valid|ok
  |incorrect|wrong|missing|required|expired|failed|unable|unknown|denied|permission|command|empty|error|unset|found|updated`;
var PROSE = new RegExp(`(?:^| )(?:${SMALL_WORDS.replace(/\s/g, "")})(?:$|[\\s,;)}\\]]|[.:](?:\\s|$))`, "i");
function isInSource(text2, at) {
  return SOURCE_CODE.test(text2.slice(Math.max(0, at - CONTEXT_CHARS2), at + CONTEXT_CHARS2));
}
function findOperand(text2, slot, found) {
  const { at, verdict, syntax } = slot;
  const before = text2.slice(Math.max(0, at - JUDGED_CHARS), at);
  const locate = (rest) => OPENING_QUOTE.test(rest) ? locateQuoted(rest, before, slot) : locateBare(rest, before, slot, text2);
  const first = locate(text2.slice(at, at + JUDGED_CHARS));
  const value = first ? text2.slice(at + first[0], at + first[1]) : "";
  if (!first || findNamed(value, verdict).length === 0) return at;
  if (verdict !== "listed" && verdict !== "secret" && /["']/.test(text2[at]) && VERSION2.test(value)) return at;
  const [start, end] = first[1] >= JUDGED_CHARS - 8 && locate(text2.slice(at)) || first;
  for (const [from, to, reach] of findNamed(text2.slice(at + start, at + end), verdict)) {
    found.push([at + start + from, at + start + to, syntax === "sentence" ? "call" : reach]);
  }
  return at + end;
}
function locateQuoted(rest, before, { verdict, syntax }) {
  const [{ length: start }, quote3 = ""] = OPENING_QUOTE.exec(rest);
  const isInString = before.slice(before.lastIndexOf("\n") + 1).split(quote3).length % 2 === 0;
  const mayClose = isInString && start === quote3.length && AFTER_A_STRING.test(rest.slice(start, start + 2));
  if (mayClose && !looksGenerated(/^[\w+/=%&|<>:.-]*(?=["'])/.exec(rest.slice(start, JUDGED_CHARS))?.[0] ?? ""))
    return void 0;
  const end = closingQuote(rest, start, quote3, isInString);
  const value = rest.slice(start, Math.min(end, JUDGED_CHARS)).replace(SCHEME, "");
  if (syntax === "sentence" && (value.includes(" ") || !isOddWord(value, verdict, quote3 !== "`"))) return void 0;
  if (verdict === "listed" || verdict === "private" && !isTemplate(value)) return [start, end];
  const isMessage = value.includes(" ") && /^[A-Z][a-z]* |[.:?] ?$|%[s(]|\{\w*\}/.test(value) && PROSE.test(value);
  return isMessage || isTemplate(value) || NOT_A_LITERAL.test(value) ? void 0 : [start, end];
}
function closingQuote(text2, start, quote3, endsWithLine) {
  for (let end = start, hasInnerQuote = false; end < text2.length; end++) {
    if (hasInnerQuote ? /\s/.test(text2[end]) : text2[end] === "\n" && endsWithLine) return end;
    if (text2[end] === "\\") end++;
    else if (!text2.startsWith(quote3, end)) continue;
    else if (end === start || quote3.length > 1) return end;
    else if (text2[end + 1] === quote3 && /\w/.test(text2[end + 2] ?? "")) end++;
    else if (AFTER_A_STRING.test(text2.slice(end + 1, end + 4).replace(/^["']/, ""))) return end;
    else hasInnerQuote = true;
  }
  return text2.length;
}
function locateBare(rest, before, { at, verdict, syntax }, text2) {
  const opening = rest.slice(0, JUDGED_CHARS);
  const upTo = (end, start2 = 0) => [start2, start2 + end.exec(rest.slice(start2))[0].length];
  if (syntax === "literal" || verdict === "private" && syntax !== "word" && syntax !== "query") return void 0;
  if (verdict === "cookie" && syntax !== "query" && /^[\w.%-]+=[^=]/.test(opening)) return upTo(HEADER_VALUE);
  const isOtherScheme = /^[A-Z][A-Za-z-]{2,20} [^\s"']{12}/.test(opening) && /authorization\W{1,4}$/i.test(before);
  const start = syntax !== "sentence" && (isOtherScheme || SCHEME.test(opening)) ? upTo(/^\S+ +/)[1] : 0;
  const operand = opening.slice(start);
  if (isTemplate(/^(?:[$#]?[{(<].*|\S*)/.exec(operand)[0]) || NEVER_A_VALUE.test(opening)) return void 0;
  if (start > 0 && /^\w+="/.test(operand)) return upTo(HEADER_VALUE, start);
  if ((verdict === "secret" || verdict === "seed") && SEED_PHRASE.test(opening)) return upTo(SEED_PHRASE);
  const pattern = syntax === "query" ? QUERY_VALUE : syntax === "element" ? ELEMENT_TEXT : WORD;
  let word2 = rest.slice(start, upTo(pattern, start)[1]);
  if (!/[([{]/.test(word2)) word2 = word2.replace(/[)\]},;"']{1,4}$/, "");
  const span = [start, start + word2.length];
  if (pattern !== WORD) return span;
  const isPlainWord = /^[A-Za-z]{1,8}\W?$|^auth[a-z]+$/.test(word2);
  if (start > 0) return isPlainWord && PROSE.test(operand.slice(0, word2.length + 5)) ? void 0 : span;
  if (isExpression(opening, before, syntax, isInSource(text2, at))) return void 0;
  if (syntax === "word") return span;
  if (syntax === "sentence") return isOddWord(word2.replace(/[.:]$/, ""), verdict, false) ? span : void 0;
  const isLine = syntax === "line" && !isToken(verdict) && verdict !== "doubtful";
  const line = isLine ? rest.slice(0, upTo(REST_OF_LINE)[1]) : word2;
  const isProse = PROSE.test(line.slice(0, JUDGED_CHARS)) || /^[A-Z]\w* (?:password|secret|token|key|\S+ \S+ \S+ )/.test(line);
  if (isOpaque(word2) || verdict === "listed")
    return line.includes(" ") && !isProse && !/[=:]/.test(line) ? [0, line.length] : span;
  const goesOn = line === word2 && new RegExp("^[\\p{L}_-]+(?:'[a-z]+)?[.,;:]? \\p{L}+(?![\\w=:])", "u").test(opening);
  if (isProse || goesOn) return void 0;
  return line.includes(" ") ? [0, line.length] : span;
}
function isExpression(opening, before, syntax, isNearCode) {
  const isTight = syntax === "word" && !(isNearCode && /[(,]\s{0,40}\w+=$/.test(before.slice(-100)));
  const [whole = "", path, call, closers = ","] = EXPRESSION.exec(opening) ?? [];
  const isCode = isNearCode && (/^[,;)]/.test(closers) || STATEMENT.test(before) || TYPE_NAME.test(path ?? ""));
  if (!path) return !isTight && /^(?:[([{][\w#]{0,30}[\s,.:)\]]|\/[[^(]|https?:\/\/|0x\w{1,8}\b)/.test(opening);
  const isMember = /\.|::|->/.test(path);
  const isVariable = isName(path, isCode || isMember) || isCode && namesASecret(path);
  if (call && isCode && !isTight) return /[)\]>}]|[([{,]\r?\n/.test(call);
  if (call) return ARGUMENTS.test(call) && !call.startsWith("{{") && (isVariable || !isTight);
  if (/^(?:self|this|os|process|config|settings|args|options|env|var|secrets)\.|\?\./.test(path)) return true;
  if (!isVariable) return isCode && !isTight && /[._]/.test(path) && !looksGenerated(path);
  const isInList = /^[,)]/.test(closers) || !isTight && /^[;}]/.test(closers);
  if (isTight)
    return isInList && (isMember || closers[0] === ")" && (isCode || namesASecret(path)) || before.endsWith(`${path}=`));
  const looksLikeCode = namesASecret(path) || /[a-z][A-Z]/.test(path) || closers[0] === ";" || /["']: $/.test(before);
  const isDottedValue = syntax !== "word" && !/= ?$/.test(before) && /^[a-z.]+$/.test(whole) && /^["']?$/.test(closers) && !namesASecret(path.split(".").at(-1));
  return isCode || isMember && !isDottedValue || isInList && looksLikeCode || /^ [}|?+=]/.test(opening.slice(whole.length));
}
function isOddWord(word2, verdict, isQuoted) {
  if (/=["']|\(\w/.test(word2)) return false;
  if (verdict !== "secret") return looksLikePassword(word2);
  const hasDigit = /^(?!(?:sha|md|utf|base|aes|rfc)-?\d)(?=.*\d)[\w!@#$%^&*]+$/i.test(word2);
  return looksLikePassword(word2) || word2.length >= 4 && (hasDigit || isQuoted && !namesASecret(word2));
}

// src/redact/masker.ts
var MAX_BATCH_CHARS = 256 * 1024;
var MAX_COMMAND_CHARS = 400;
var MIN_GUESS_CHARS = 8;
var URL_VARIABLE_LEAD = /(?:^|\s)[A-Z][A-Z\d_]{1,60}=["']?[a-z+]{2,20}:\/\/\S*$/;
var SETTING_LEAD = /(?:^|\n)[ \t]{0,40}(?:\d{1,5}[\t→:][ \t]{0,40})?(?:export |- )?["']?[\w.-]{1,100}["']? ?[=:] ?["']?$/;
var Masker = class {
  constructor(scanner, echoes, mask) {
    this.scanner = scanner;
    this.echoes = echoes;
    this.mask = mask;
    this.clean = new CleanTexts(scanner.known);
  }
  scanner;
  echoes;
  mask;
  clean;
  /** `given` are spans that the caller knows to be secret, in a text short enough to be read whole. */
  text(text2, verdict, maxChars, given) {
    try {
      return text2.length <= maxChars && !given && this.isUnremarkable(text2, verdict) ? text2.toWellFormed() : this.maskAndCut(text2, verdict, maxChars, given);
    } catch {
      return joinEnds("", "", text2.length, maxChars);
    }
  }
  /** A cheap test, true of most short texts, that there is nothing to mask. */
  isUnremarkable(text2, verdict) {
    const needsRules = isSensitive(verdict) || this.scanner.isSuspect(text2);
    return (!needsRules || this.clean.has(text2, verdict)) && !this.echoes.areIn(text2);
  }
  isSecretNumber(digits2, verdict) {
    return this.scanner.isSecretNumber(digits2, verdict) || this.echoes.areIn(digits2);
  }
  /** Whether a text that once had nothing to mask now holds a secret that was met since. */
  holdsKnown(text2) {
    return this.scanner.known.isIn(text2) || this.echoes.areIn(text2);
  }
  /** Finds the secrets that the rules see in a text, and remembers each as far as it reaches. */
  collect(text2, verdict, given) {
    const spans = this.scanner.find(text2, verdict);
    if (given) spans.push(...given);
    for (const span of spans) if (span[2] !== "known") this.remember(text2, span, verdict);
    return spans.map((span) => span[2] === "failures" ? middleOf(text2, span) : span);
  }
  /** All that must be masked in a text, in order and without overlaps. */
  spansIn(text2, verdict, given) {
    const spans = this.collect(text2, verdict, given);
    this.echoes.find(text2, spans);
    return spans.length > 1 ? merge(spans) : spans;
  }
  remember(text2, [start, end, given], verdict) {
    const secret = text2.slice(start, end);
    const { known } = this.scanner;
    if (given === "failures") {
      const isVariable = text2.includes("=") && URL_VARIABLE_LEAD.test(leadOf(text2, start));
      return isVariable ? known.learn(secret, "masked") : this.echoes.urlParts.learn(secret, "guessed");
    }
    const isField = isSensitive(verdict) && end === text2.length;
    const isWords = /^[A-Za-z_ .:-]+$/.test(secret);
    const mayBeWords = (given === "call" || isWords) && !isField && !looksGenerated(secret);
    const reach = mayBeWords && given !== "here" ? reachOfWords(text2, start, given) : given;
    if (reach !== "here") this.echoes.add(secret);
    if (reach === void 0) known.learn(secret, "masked");
    else if (secret.length >= MIN_GUESS_CHARS && looksLikePassword(secret)) known.learn(secret, "guessed");
    else if (given !== "here" && verdict !== "personal" && !(isWords && isPartOfMessages(secret)))
      this.echoes.weakGuesses.learn(secret, "guessed");
  }
  /** The text from `from` to `to`. A secret that reaches into it from either side is masked whole. */
  apply(text2, spans, from = 0, to = text2.length) {
    let [masked, read2] = ["", from];
    for (const [start, end] of spans) {
      if (end <= read2 || start >= to || start === end) continue;
      masked += text2.slice(read2, start) + maskAroundMasks(text2.slice(start, end), this.mask);
      read2 = end;
    }
    return masked + text2.slice(read2, to);
  }
  maskAndCut(whole, verdict, maxChars, given) {
    const endChars = Math.ceil(maxChars / 2) + 1;
    const { text: text2, skippedChars } = given ? { text: whole, skippedChars: 0 } : endsToRead(whole, endChars, this.scanner.known.longestChars);
    const secretsBefore = this.echoes.count;
    const spans = this.spansIn(text2, verdict, given);
    if (spans.length === 0) this.clean.add(whole, verdict);
    if (skippedChars === 0) return cut(this.apply(text2, spans).toWellFormed(), maxChars);
    if (this.echoes.count - secretsBefore >= BATCH_SECRETS) {
      if (whole.length > MAX_BATCH_CHARS) this.echoes.giveUp();
      else this.collect(whole, verdict);
    }
    const endOfSecretAt = (at) => spans.find(([start, end]) => start < at && at < end)?.[1] ?? at;
    const headEnd = endOfSecretAt(endChars);
    if (headEnd >= text2.length - endChars) return cut(this.apply(text2, spans).toWellFormed(), maxChars);
    const tailStart = endOfSecretAt(text2.length - endChars);
    const [head, tail] = [this.apply(text2, spans, 0, headEnd), this.apply(text2, spans, tailStart)];
    const totalChars = head.length + (tailStart - headEnd) + skippedChars + tail.length;
    return joinEnds(head, tail, totalChars, maxChars).toWellFormed();
  }
};
var leadOf = (text2, start) => text2.slice(Math.max(0, start - MAX_COMMAND_CHARS), start);
function isPartOfMessages(words2) {
  return /^[A-Za-z]+$/.test(words2) || namesASecret(words2) || faultOfName(words2) !== void 0;
}
function reachOfWords(text2, start, given) {
  const lead = leadOf(text2, start);
  if (text2.length <= MAX_COMMAND_CHARS && !text2.includes("\n"))
    return lead.endsWith(": ") && !SETTING_LEAD.test(lead) ? "call" : given;
  return (SETTING_LEAD.test(lead) || text2[start - 1] === ":") && !isInSource(text2, start) ? given : "here";
}
function merge(spans) {
  const merged = [];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else if (end > start) merged.push([start, end]);
  }
  return merged;
}

// src/redact/options.ts
var MIB = 1024 * 1024;
var LIMIT_RANGES = {
  maxStringChars: [32, MIB],
  maxDepth: [1, 100],
  maxItems: [1, 1e5],
  maxLineBytes: [1024, MIB]
};
function withDefaults(given = {}, before = {}) {
  return {
    maxStringChars: given.maxStringChars ?? before.maxStringChars ?? 4096,
    maxDepth: given.maxDepth ?? before.maxDepth ?? 12,
    maxItems: given.maxItems ?? before.maxItems ?? 100,
    maxLineBytes: given.maxLineBytes ?? before.maxLineBytes ?? 16384
  };
}
function joinRules(first = {}, second = {}) {
  const join2 = (a = [], b = []) => [.../* @__PURE__ */ new Set([...a, ...b])];
  return {
    keys: join2(first.keys, second.keys),
    patterns: join2(first.patterns, second.patterns),
    secrets: join2(first.secrets, second.secrets),
    allow: join2(first.allow, second.allow),
    args: first.args === "digest" ? "digest" : second.args,
    personal: first.personal || second.personal
  };
}
function checkRedactOptions(redact, limits) {
  if (redact !== void 0) checkRules(redact);
  if (limits !== void 0) checkLimits(limits);
}
function checkRules(redact) {
  if (!isObject(redact)) throw discreetly("redact", "an object", redact);
  checkKnown("redact", redact, ["keys", "patterns", "secrets", "allow", "args", "personal"]);
  checkList("keys", redact.keys, "a name or a RegExp", isTextOrPattern);
  checkList("patterns", redact.patterns, "a RegExp", types.isRegExp);
  checkList("secrets", redact.secrets, `a string of at least ${MIN_SECRET_CHARS} characters`, isSecretOrUnset);
  checkList("allow", redact.allow, "a name, a value or a RegExp", isTextOrPattern);
  if (redact.args !== void 0 && redact.args !== "redacted" && redact.args !== "digest") {
    throw badOption("redact.args", '"redacted" or "digest"', redact.args);
  }
  if (redact.personal !== void 0 && typeof redact.personal !== "boolean") {
    throw badOption("redact.personal", "true or false", redact.personal);
  }
}
function checkLimits(limits) {
  if (!isObject(limits)) throw badOption("limits", "an object", limits);
  checkKnown("limits", limits, Object.keys(LIMIT_RANGES));
  for (const [name, [least, most]] of Object.entries(LIMIT_RANGES)) {
    const value = limits[name];
    if (value === void 0) continue;
    if (typeof value !== "number" || !Number.isInteger(value) || value < least || value > most) {
      throw badOption(`limits.${name}`, `a whole number from ${least} to ${most}`, value);
    }
  }
}
function checkKnown(name, options, known) {
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== void 0) throw badOption(`Each key of ${name}`, `one of ${known.join(", ")}`, unknown);
}
function checkList(name, list, expected, accepts) {
  if (list === void 0) return;
  if (!Array.isArray(list)) throw discreetly(`redact.${name}`, "an array", list);
  const wrong = list.findIndex((item) => !accepts(item));
  if (wrong >= 0) throw discreetly(`redact.${name}[${wrong}]`, expected, list[wrong]);
}
function isTextOrPattern(item) {
  return typeof item === "string" && item !== "" || types.isRegExp(item);
}
function isSecretOrUnset(item) {
  return item === void 0 || item === "" || typeof item === "string" && item.length >= MIN_SECRET_CHARS;
}
function discreetly(name, expected, got) {
  if (got === "" || !["string", "number", "bigint"].includes(typeof got)) return badOption(name, expected, got);
  const what = typeof got === "string" ? `a string of length ${got.length}` : "a number";
  return new BlackboxError("BLACKBOX_BAD_OPTION", `${name} must be ${expected}, got ${what}.`);
}

// src/redact/rules/personal.ts
var PERSONAL_STEMS = "mail phone mobile tel fax msisdn ssn iban number card dob birth name street addr zip post tax national licen ip".split(" ").map((stem) => `${stem}(?=\\w{0,12}["']? ?[:=,>\\n])`);
var PERSONAL_NAME = new RegExp(
  "(?:^| )(?:e ?mails?|(?:tele|cell )?phones?|mobile|tel|fax|msisdn|ssn|social security|national (?:id|insurance)|passport|tax ?(?:payer )?id|iban|(?:credit|debit) ?card|(?:card|cc|account|routing) ?(?=n)|drivers? licen[sc]e|licen[sc]e plate|dob|date of birth|birth ?(?:date|day)|(?:first|last|middle|full|given|family|sur|maiden|real|legal) ?name|(?:customer|patient|passenger|contact|recipient|(?:card)?holder) name|street|address(?:es)?(?: line)?|remote addr|zip ?(?:code)?|post(?:al)? ?code|ip|forwarded for)(?: ?(?:numbers?|num|no|address|addr))?$"
);
function isPersonalName(name) {
  const words2 = wordsOf(name).join(" ");
  return PERSONAL_NAME.test(words2) && !/^(?:is|has|use|send|verify) /.test(words2);
}
var digitsOf = (text2) => [...text2.replace(/\D/g, "")].map(Number);
var weighted = (digits2, weightAt) => digits2.reduce((sum2, digit, i) => sum2 + digit * weightAt(i), 0);
function passesLuhn(text2) {
  const doubled = digitsOf(text2).reverse().map((digit, i) => i % 2 === 0 ? digit : digit * 2 % 10 + Math.floor(digit / 5));
  return weighted(doubled, () => 1) % 10 === 0;
}
function isIban(text2) {
  const plain = text2.replaceAll(" ", "");
  const number = [...plain.slice(4) + plain.slice(0, 4)].map((char) => parseInt(char, 36)).join("");
  return plain.length >= 15 && BigInt(number) % 97n === 1n;
}
function isCpf(text2) {
  const digits2 = digitsOf(text2);
  return [9, 10].every(
    (count) => weighted(digits2.slice(0, count), (i) => count + 1 - i) * 10 % 11 % 10 === digits2[count]
  );
}
var NUMBERED = {
  "card number": {
    pattern: /(?:4\d|5[0-8]|2[2-7]|35|6[0-57])\d\d(?:[ -]?\d{4}){3}|3[04678]\d\d[ -]?\d{6}[ -]?\d{4,5}/y,
    test: passesLuhn,
    isAmbiguous: true
  },
  IBAN: {
    pattern: /[A-Z]{2}\d\d(?:[A-Z\d]{11,30}|(?: [A-Z\d]{4}){2,7}(?: (?=[A-Z]{0,2}\d)[A-Z\d]{1,3})?)/y,
    test: isIban
  },
  "international phone number": {
    pattern: /\+[1-9]\d{0,2}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){6,13}/y,
    test: (text2) => digitsOf(text2).length >= 10 && !/^\+\d+\.\d+$|\d{4}-\d\d-\d\d/.test(text2)
  },
  "national phone number": {
    pattern: /(?:1[ .-])?(?:\([2-9]\d\d\) ?\d{3}[ .-]|[2-9]\d\d(?:-\d{3}-|\.\d{3}\.| \d{3}[ -]))\d{4}|(?:\(0[1-9]\d{0,3}\)|0[1-9]\d{0,3})[ -](?:\d{3,4}[ -]\d{3,4}|\d{6,8})|0[1-9](?:[ .]\d\d){4}/y,
    isAmbiguous: true
  },
  "US social security number": { pattern: /(?!000|666)\d{3}[ -](?!00)\d\d[ -](?!0000)\d{4}/y, isAmbiguous: true },
  "Canadian social insurance number": { pattern: /\d{3}-\d{3}-\d{3}/y, test: passesLuhn, isAmbiguous: true },
  "UK national insurance number": {
    pattern: /[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z] ?\d\d ?\d\d ?\d\d ?[A-D]/y,
    isAmbiguous: true
  },
  "Spanish DNI": {
    pattern: /\d{8}-?[A-Z]/y,
    test: (text2) => "TRWAGMYFPDXBNJZSQVHLCKE"[parseInt(text2) % 23] === text2.at(-1),
    isAmbiguous: true
  },
  "Brazilian CPF": { pattern: /\d{3}\.\d{3}\.\d{3}-\d\d/y, test: isCpf },
  "Korean resident number": { pattern: /\d\d(?:0[1-9]|1[0-2])[0-3]\d-[1-8]\d{6}/y, isAmbiguous: true },
  "Chinese resident number": {
    pattern: /[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dX]/y,
    test: (text2) => "10X98765432"[weighted(digitsOf(text2.slice(0, 17)), (i) => 2 ** (17 - i)) % 11] === text2[17]
  },
  // Loopback addresses and netmasks are nobody's.
  IPv4: {
    pattern: /(?!127\.|0\.|255\.)(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\.){3}(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)/y,
    isAmbiguous: true
  },
  IPv6: {
    pattern: /(?:[23][\da-fA-F]{3}|f[cde][\da-f]{2})(?:(?::[\da-fA-F]{1,4}){7}|(?::[\da-fA-F]{1,4}){0,6}:(?::[\da-fA-F]{1,4}){1,6})/y
  }
};
var ROWS = Object.values(NUMBERED);
var NUMBER_START = anyOf(
  ROWS.map(({ pattern }) => pattern),
  "(?=[\\d+(A-Zf][\\d+(A-Zc-e.][\\d .(A-Fa-f)-]|[\\d+]\\d?[ .-])(?<![A-Za-z\\d]|\\d[.-])(?:%)",
  "g"
);
var AFTER_NUMBER = /[A-Za-z\d]|[.-]\d/y;
var NOT_PERSONAL = /(?:(?:order|invoice|tracking|version|build|release|sections?|sku|ref)(?:[ _-]?(?:id|no|number))?["'\s:=#_-]{1,4}|\bv|[=~^<>]=|[A-Z][A-Za-z]{1,20}\/|[a-z]{2}-)$/i;
var EMAIL = new RegExp("@(?<=(?<![\\p{L}\\d._%+-])([\\p{L}\\d_][\\p{L}\\d._%+'-]{0,63})@)(?:[\\p{L}\\d-]{1,63}\\.){1,8}\\p{L}{2,24}(?![\\p{L}\\d])", "gu");
var HOME_PATH = /(?:\/home\/(?<=(?:^|[^\w.-]|\/(?:var|usr|export))\/home\/)|[\\/]Users[\\/]{1,4}(?<=(?:^|[^\w.-]|\/mnt\/c)[\\/]Users[\\/]+))(?!(?:Shared|Public)\b)([\p{L}\d_][\p{L}\d._-]{0,63}(?: [\p{L}]{1,30}(?=\\))?)(?<!\.)/dgu;
function mayBePersonal(text2) {
  NUMBER_START.lastIndex = 0;
  return text2.includes("home/") || text2.includes("Users") || NUMBER_START.test(text2);
}
function findPersonal(text2, isId, found) {
  for (const { 0: domain, 1: user = "", index } of text2.includes("@") ? text2.matchAll(EMAIL) : []) {
    const isLogin = user === "git" || /:\/\/[^\s/]*$/.test(text2.slice(Math.max(0, index - 100), index));
    if (!isLogin && !FILE_EXTENSION.test(domain)) found.push([index - user.length, index + domain.length, "here"]);
  }
  if (text2.includes("home/") || text2.includes("Users")) {
    for (const { indices } of text2.matchAll(HOME_PATH)) found.push([...indices[1], "here"]);
  }
  NUMBER_START.lastIndex = 0;
  for (let start; (start = NUMBER_START.exec(text2)?.index) !== void 0; ) {
    NUMBER_START.lastIndex = start + 1;
    for (const { pattern, test, isAmbiguous } of ROWS) {
      pattern.lastIndex = start;
      if (!pattern.test(text2)) continue;
      const end = AFTER_NUMBER.lastIndex = pattern.lastIndex;
      if (AFTER_NUMBER.test(text2) || test && !test(text2.slice(start, end))) continue;
      const isSpared = isId && end - start === text2.length || NOT_PERSONAL.test(text2.slice(Math.max(0, start - 24), start));
      if (!isAmbiguous || !isSpared) found.push([start, NUMBER_START.lastIndex = end, "here"]);
    }
  }
}
function usualSpelling(value) {
  if (/^[^\s@]{1,64}(?:@|%40)[\w.-]{1,200}$/.test(value)) return value.replace("%40", "@").toLowerCase();
  return /^(?:[A-Z]{2}|\+)?[\d(][\dA-Z ()-]{7,40}$/.test(value) ? value.replace(/[ ()-]/g, "") : value;
}

// src/redact/escapes.ts
var ESCAPE = /\\u[\da-fA-F]{4}|\\[nrt"'\\/]|%[\da-fA-F]{2}|&(?:quot|amp|lt|gt|apos|#\d{2,3});|\x1b\[[\d;]{0,20}m/g;
var MEANINGS = {
  "\\n": "\n",
  "\\r": "\r",
  "\\t": "	",
  "&quot;": '"',
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&apos;": "'"
};
var LINE_NUMBER = /^(?: {0,8}\d{1,5}(?:[\t→]|:| \|)|[\w./@-]{1,200}\.[a-z]{1,5}(?::(?!543\d:)\d{1,5}:|-\d{1,5}-))/gm;
var TWO_NUMBERED_LINES = new RegExp(`\\n${LINE_NUMBER.source.slice(1)}.*\\r?\\n${LINE_NUMBER.source.slice(1)}`);
var DIFF_SIGN = /^(?!--[a-z])[ +-]/gm;
function unescape2(source) {
  return source.search(ESCAPE) < 0 ? void 0 : rewrite(source, ESCAPE, meaningOf);
}
function withoutMargin(source) {
  if (!source.includes("\n")) return void 0;
  const margin = source.includes("@@ -") ? DIFF_SIGN : TWO_NUMBERED_LINES.test(`
${source}`) && LINE_NUMBER;
  return margin ? rewrite(source, margin, () => "") : void 0;
}
function rewrite(source, pattern, replace) {
  let origins;
  const findOrigins = () => {
    const places = new Uint32Array(source.length + 1);
    let [length, read2] = [0, 0];
    for (const { 0: match, index } of source.matchAll(pattern)) {
      while (read2 < index) places[length++] = read2++;
      if (replace(match) !== "") places[length++] = index;
      read2 += match.length;
    }
    while (read2 <= source.length) places[length++] = read2++;
    return places;
  };
  return {
    text: source.replace(pattern, replace),
    sourceOf: ([start, end, reach]) => [(origins ??= findOrigins())[start], origins[end], reach]
  };
}
function meaningOf(escape) {
  if (escape[0] === "\x1B") return "";
  if (escape[0] === "%") return String.fromCharCode(parseInt(escape.slice(1), 16));
  if (escape[1] === "u") return String.fromCharCode(parseInt(escape.slice(2), 16));
  if (escape[1] === "#") return String.fromCharCode(parseInt(escape.slice(2), 10));
  return MEANINGS[escape] ?? escape[1];
}

// src/redact/rules/reasons.ts
var CODE = /: (?:(?:status|code|error)=)?["'[(]?((?:HTTP_)?[45]\d\d|[a-z]+(?:_[a-z]+){0,5}|[a-z]+-[a-z]+|[A-Z]+(?:_[A-Z]+){0,7}|(?:[A-Z]{1,5}[a-z]{2,20}){1,6}|[A-Z]{3,8}\d{3,7}(?=:))["')\]]?[.,:;]?(?=\s|$)/y;
var NOT_OBTAINED = /\b(?:fail\w*|error|unable|could ?n[o']t|can(?:no|')t)\b[^\n.:]{0,20} (?:fetch|get|obtain|acquir|load|read|retriev|request|refresh|renew|creat|generat|issu|exchang|resolv)\w* (?:(?!with |using |from )[\w'-]+ ){0,3}$/i;
var IN_A_SENTENCE = /\b(?<!\b(?:with|using|my|new|old) (?:\w+ )?)(?!(?:with|using|my|new|old) )[A-Za-z\d]+:? $/i;
var FAILURE_CODE = /^E[A-Z]{4,14}$|(?:Error|Exception|_error|_failed|_required|_mismatch|_expired|_revoked)$/;
var REFUSAL_CODE = /^(?:invalid|unsupported|unauthorized)_|^[A-Z]+\d+$/;
function isReasonAt(text2, name, end, before) {
  CODE.lastIndex = end;
  const code = CODE.exec(text2)?.[1];
  if (code === void 0 || /(?:cv[vc]|pin|code)$/i.test(name)) return false;
  const fault = faultOfName(code);
  const isFault = fault !== void 0;
  if (isFault && /^E[A-Z]+$/.test(code)) return true;
  if (!isFault && code.includes("-")) return false;
  const isStatus = /^(?:HTTP_)?\d/.test(code);
  const isPassword = /pass|pw/i.test(name);
  if (!isPassword && fault === "auth") return true;
  const namesFailure = isFault || FAILURE_CODE.test(code);
  if (NOT_OBTAINED.test(before)) return isStatus || namesFailure || !isPassword && REFUSAL_CODE.test(code);
  return IN_A_SENTENCE.test(before) && (isStatus || !isPassword && namesFailure);
}

// src/redact/rules/tables.ts
var BLOCK_START = /(?<=: *)(?:[|>][+-]?)?\r?\n/y;
var BLOCK_LINE = /([ \t]*(?:- +)?)([^\r\n]*)\r?\n?/y;
var MAX_MAP_LINES = 32;
var BRACKETED = /(?=[[({]\s{0,40}["']|\{\s{0,40}\w{1,40}: )[[({][^[\](){}]{0,4000}/y;
var QUOTED_ITEM = /(?:(?<![\w-])["']?([\w-]{1,100})["']?\s{0,9}[:=]\s{0,9})?(?:"([^"\n]*)"|'([^'\n]*)')(\s{0,9}:)?/dg;
var MANIFEST_DATA = /^([ \t]{0,40})(?:stringData|data):[ \t]*\r?\n((?:\1[ \t].*(?:\r?\n|$)){1,500})/dgm;
var MANIFEST_VALUE = /^[ \t]+(?:[\w.-]{1,253}: +)?(?![\w.-]{1,253}:(?: |$))["']?([^\s"'|>$][^\r\n"']*)/dgm;
var HEADING = /[ |]{0,8}"?[A-Za-z_][\w ]{0,40}"?(?:([,;\t|])(?<!, )(?:(?<=\|) {1,40})?"?[A-Za-z_][\w ]{0,40}"?){1,40}\|?\r?\n/y;
var MAX_HEADING_CHARS = 400;
var RULER = /^[\s|+:=-]+$/;
var INSERT = /\(([\w\s,"`]{1,500})\)\s{0,40}VALUES\s{0,40}/iy;
var INSERTED = /[(,]\s{0,40}(?:'((?:[^']|''){0,2000})'|[^,()']{0,200}(?:\([^()]{0,200}\))?)\s{0,40}(\)(?:,\s{0,40}(?=\())?)?/dy;
function findAt(at, value, verdict, found) {
  for (const [start, end, reach] of findNamed(value, verdict)) found.push([at + start, at + end, reach]);
}
function verdictOnItem2(item, outer) {
  const isName2 = namesASecret(item.replace(/["']/g, "")) && !/\d/.test(item);
  return outer === "listed" || outer === "personal" || (outer === "secret" || isToken(outer)) && !isName2 ? outer : "doubtful";
}
function findInBlock(text2, slot, indent, scan, found) {
  BLOCK_START.lastIndex = slot.at;
  if (!BLOCK_START.test(text2)) return void 0;
  const isText = text2[slot.at] === "|" || text2[slot.at] === ">";
  const lines = [];
  BLOCK_LINE.lastIndex = BLOCK_START.lastIndex;
  for (let count = 0; (isText || count < MAX_MAP_LINES) && BLOCK_LINE.lastIndex < text2.length; count++) {
    const { 1: lead = "", 2: content = "", index } = BLOCK_LINE.exec(text2);
    if (content !== "" && lead.replaceAll("	", "    ").length <= indent) break;
    if (content !== "") lines.push([index + lead.length, index + lead.length + content.length]);
  }
  if (isText && lines.length > 0) {
    const [start, end] = [lines[0][0], lines.at(-1)[1]];
    findAt(start, text2.slice(start, end), slot.verdict === "listed" ? "listed" : "secret", found);
    return end;
  }
  for (const [start, end] of lines) {
    const line = text2.slice(start, Math.min(end, start + 100));
    const [label2 = "", name] = /^(?:([\w.-]+):(?: +|$))?/.exec(line);
    let verdict = "doubtful";
    if (name !== void 0) verdict = isSensitive(inherit(slot.verdict, scan.verdictOn(name))) ? verdict : "plain";
    else if (text2[start - 2] === "-") verdict = verdictOnItem2(line, slot.verdict);
    else if (/^"[^"]/.test(line)) verdict = slot.verdict;
    else if (line.includes(" ")) break;
    findOperand(text2, { at: start + label2.length, verdict, syntax: "line" }, found);
  }
  return slot.at;
}
function findInBrackets(text2, { at, verdict }, scan, found) {
  BRACKETED.lastIndex = at;
  const inside = BRACKETED.exec(text2)?.[0];
  if (inside === void 0) return void 0;
  const items = [...inside.matchAll(QUOTED_ITEM)].filter(({ 4: colon }) => colon === void 0);
  const isLogin = inside[0] === "(" && items.length === 2 && verdict !== "doubtful" && !isToken(verdict);
  for (const { 1: name, indices } of isLogin ? items.slice(1) : items) {
    const [start, end] = indices[2] ?? indices[3];
    const item = inside.slice(start, end);
    let own2 = isLogin ? "secret" : items.length === 1 ? verdict : verdictOnItem2(item, verdict);
    if (name !== void 0) own2 = inherit(verdict, scan.verdictOn(name));
    if (!isTemplate(item)) findAt(at + start, item, own2, found);
  }
  return at;
}
function findInColumn(text2, nameAt, scan, found) {
  const from = Math.max(0, nameAt - MAX_HEADING_CHARS);
  const before = text2.slice(from, nameAt);
  INSERT.lastIndex = from + Math.max(0, before.lastIndexOf("("));
  HEADING.lastIndex = from + before.lastIndexOf("\n") + 1;
  const verdictsOn = (names) => names.map((name) => scan.verdictOn(name.trim()));
  const insert = INSERT.exec(text2);
  if (insert) return findInserted(text2, verdictsOn(insert[1].split(",")), found);
  const [heading, separator = ""] = HEADING.exec(text2) ?? [];
  if (heading === void 0) return nameAt;
  const verdicts = verdictsOn(heading.split(separator));
  let at = HEADING.lastIndex;
  while (at < text2.length) {
    const row = text2.slice(at, text2.indexOf("\n", at) + 1 || text2.length);
    const cells = RULER.test(row) ? [] : row.split(separator);
    if (cells.length > 0 && cells.length !== verdicts.length) break;
    for (let column = 0, cellAt = at; column < cells.length; cellAt += cells[column++].length + 1) {
      const value = cells[column].trim().replace(/^"|"$/g, "");
      if (!value.includes(" ") || verdicts[column] === "personal")
        findAt(cellAt + cells[column].indexOf(value), value, verdicts[column], found);
    }
    at += row.length;
  }
  return at;
}
function findInserted(text2, verdicts, found) {
  let end = INSERTED.lastIndex = INSERT.lastIndex;
  for (let column = 0, cell; cell = INSERTED.exec(text2); column = cell[2] ? 0 : column + 1) {
    findAt(cell.indices[1]?.[0] ?? 0, cell[1] ?? "", verdicts[column] ?? "plain", found);
    end = INSERTED.lastIndex;
  }
  return end;
}
function findInManifests(text2, found) {
  if (!text2.includes("kind: Secret")) return;
  let offset = 0;
  for (const manifest of text2.split(/^(?=---)/m)) {
    for (const block of manifest.includes("kind: Secret") ? manifest.matchAll(MANIFEST_DATA) : []) {
      const at = offset + block.indices[2][0];
      for (const { indices } of block[2].matchAll(MANIFEST_VALUE))
        found.push([at + indices[1][0], at + indices[1][1]]);
    }
    offset += manifest.length;
  }
}

// src/redact/rules/links.ts
var LINKS = {
  // Not before a redirection, or a help text's `TOKEN   what it is`.
  "flag and value": [
    "word",
    /[ \t]{1,40}(?:\\\r?\n[ \t]{0,40}|<<< )?(?![=:]|[<>|]{0,2}\s|[A-Z_]{1,40}(?:\]| {2})|[A-Z_]{0,20}(?:PASSWORD|SECRET|TOKEN|KEY)$|(?:[a-z]{1,20} )?(?:is|isn't|be|to|and|or|for|from|if|in|the|when|with|which|will|was|options?|flags?|arguments?)(?![\w-]))/my,
    /(?:(?<![^\s"'={])--?|(?<!\w |[^\s"'={]):)$/
  ],
  "flag and value in a list": ["literal", /["'],\s{0,40}(?!["']--?[a-z])/y, /["']--?$/],
  "setting, flag and value": ["word", /(?<=\.password)["']?,? ?["']?-[a-z]["']?(?:, ?| )/y],
  "name and value fields": [
    "word",
    /["']?[\s,]{1,80}(?:(?:--)?type[ =]"?\w{1,20}"? )?(?:--)?["']?(?:parameter)?value["']?[ \t]{0,9}[:= ][ \t]{0,9}/iy,
    /(?:name|key)["']?[ \t]{0,9}[:= ][ \t]{0,9}["']?[\w/:]{0,40}$/i
  ],
  "XML element": [
    "element",
    /(?: [^<>]{0,200})?>\s{0,80}(?:<!\[CDATA\[|(?=[^\s<][^<]{0,4000}<\/))/y,
    /<(?:\w{1,20}[: ])?$/
  ],
  "XML name attribute or element": [
    "element",
    /"[^<>]{0,80}>(?=[^<\n]{1,2000}<\/)|<\/\w{3,4}>\s{0,80}<(?:string|value)>/iy,
    /(?:name|key)(?:="|>)$/i
  ],
  "multipart field": ["element", /"\r?\n(?:Content-[^\r\n]{1,100}\r?\n){0,3}\r?\n/y, /; name="$/],
  "Terraform variable": ["literal", /" \{[^{}]{0,300}?default {1,20}= /y, /variable "$/],
  "filling a field": ["literal", /[^\n()]{0,30}\)\.(?:fill|type|send_?keys)\(/iy],
  "a selector and what is typed": ["literal", /[^\n(),]{1,20}, ?/y, /\.(?:fill|type)\([^\n(),]{1,40}$/],
  "a symbol and a value": ["literal", /, {0,9}/y, /[\s(]:$/],
  // Not before another name, as in `['password', 'email']`.
  "pair in a call or a list": [
    "literal",
    /["'],\s{0,40}(?!["'](?:user(?:name)?|name|email|id|password|cookie|authorization|(?:[a-z]{1,20}_)?(?:token|key|secret))["'])(?=(?:"[^"\n]{1,2000}"|'[^'\n]{1,2000}')\s{0,40}[)\]])/iy,
    /(?<!\bin )[([]\s{0,40}["']#?$/
  ],
  "setter or constructor": [
    "literal",
    /\((?<=(?:\b(?:set|with|string )\w{1,60}|\.password|\.api_?key|\.assign)\()(?=b?(["'])[^\n"']{1,200}\1(?:, ?\d{1,3})?\))/iy
  ],
  "any other method or class": ["literal", /\((?<=(?:\.|new )\w{1,60}\()/y, void 0, "doubtful"],
  "a quoted value that ends a statement": ["literal", / {0,9}(?=(["'])[^\s"']{4,200}\1;)/y, /(?:^|\n)[ \t]{0,40}$/],
  "fallback for a variable": ["literal", /["']?[\])]? (?:\|\||\?\?|or) (?=["'])/y, /(?:[[(]["']|[^"']|^)$/],
  directive: [
    "line",
    /["']? {1,40}(?![=\s-])(?=(?:"[^"\n]{1,2000}"|'[^'\n]{1,2000}'|\S{1,2000})[ \t;]{0,9}(?:$|&&|machine |-|\| ))/my,
    /(?:\b(?:ENV|ARG|(?<!(?<!config|configure|secrets) )setx?|[Ss]et[Ee]nv|define|\w{1,12}_header|config)(?: -{1,2}\w{1,12}){0,3} {1,9}["']?(?:\S{0,40}:)?|\b(?:machine|login) \S{1,40}\s{1,9}|CONFIG SET )$/
  ],
  macro: ["literal", /[ \t]{1,40}/y, /#\s{0,9}define\s{1,9}$/],
  "a line of two words": [
    "line",
    /(?<=password|requirepass|masterauth)[ \t]{1,40}(?=\S{1,256}[ \t]{0,9}$)(?!\w{1,20}[.,:]$)/my,
    /(?:^|\n)[ \t]{0,40}$/
  ],
  sentence: [
    "sentence",
    /(?:["'](?! \|))?(?: (?:is|was|to|of|provided|used|for \S{1,40}(?: is)?))?:?(?:[ \t]{1,40}(?:(?:\||->|<-|→) )?|,(?=\w{16}))/y
  ]
};
var ROWS2 = Object.values(LINKS);
var NAME_CHAR = /[\w.\u3040-\ud7a3-]/;
var REST_OF_NAME = /[\w\u3040-\ud7a3-]{0,100}(?:\.[A-Za-z_][\w-]{0,100}){0,8}/y;
var LEAD_CHARS = 96;
var ASSIGNMENT = /\\?["'`*]{0,2}\]?(?:\[\d{0,4}\])?(?:\??: &?(?:'static )?[A-Za-z][\w.[\]| ]{1,30}(?= = ["']))?([ \t]{0,40}(?:(?::{1,3}|[?|]{2}|[?+.!\\])?={1,9}>?|:(?!:|\/\/)))(?:\*\* )?([ \t]{0,40})/y;
var LONE_VALUE = /^(?![\w./-]{0,60}[Tt]est)(?:["']|[^\s"']+[ \t]*(?:[\r\n]|$))/;
var CONSTANT = /^\d{1,4}(?:\s|$|[,;]|<<)/;
var LINE_START = /(?:^|\n)(?:[ \t]*\d+[\t:→]|[\w./-]+:\d+:)?([+-]?[ \t]*(?:- |[<>#] )?)["']?$/;
var WORD_AFTER = /(?: (?:is|was|of))?[\s"'`:=(]{1,6}([A-Za-z]{1,20})(?![\w-])/y;
var NEAR_CHARS = 48;
var LITERAL = /(["'`])([^\s"'`\\$<>{}()[\],;]{10,256})\1(?!:)/g;
var OWN_NAME = /(?<![\w-])(?!(?:string|str|val|value|default|text)\b)[\w-]+["']?\]? ?(?:=>|[:=]) ?$/i;
var COMPARED_BEFORE = /["']([^\s"']{6,60})["'] ?[=!]==? ?$/;
function findAfterNames(text2, stems, scan, found) {
  let [from, tableEnd] = [0, 0];
  for (let stem; stems.lastIndex = from, stem = stems.exec(text2); ) {
    let start = stem.index;
    while (start > from && stem.index - start < MAX_NAME_CHARS3 && NAME_CHAR.test(text2[start - 1])) start--;
    while (text2[start] === "-" || text2[start] === ".") start++;
    REST_OF_NAME.lastIndex = stem.index + 1;
    REST_OF_NAME.test(text2);
    const end = from = REST_OF_NAME.lastIndex;
    const before = text2.slice(Math.max(0, start - LEAD_CHARS), start);
    const name = text2.slice(start, end);
    const verdict = verdictAt(name, before, text2[end], scan);
    if (!isSensitive(verdict) || verdict !== "listed" && isReasonAt(text2, name, end, before)) continue;
    WORD_AFTER.lastIndex = end;
    const word2 = WORD_AFTER.exec(text2)?.[1] ?? "";
    if (scan.isPasswordWord(word2)) found.push([WORD_AFTER.lastIndex - word2.length, WORD_AFTER.lastIndex, "here"]);
    const slot = assignmentAt(text2, name, end, before, verdict) ?? linkAt(text2, name, end, before, verdict);
    const countBefore = found.length;
    if (slot) {
      const isDoubted = verdict === "likely" && !/auth$/i.test(name);
      if (isDoubted && slot.syntax !== "query" && isInSource(text2, end)) slot.verdict = "doubtful";
      const indent = slot.syntax === "line" ? LINE_START.exec(before)?.[1].length : void 0;
      from = (indent === void 0 ? void 0 : findInBlock(text2, slot, indent, scan, found)) ?? (slot.syntax === "sentence" ? void 0 : findInBrackets(text2, slot, scan, found)) ?? findOperand(text2, slot, found);
    }
    if (found.length > countBefore) continue;
    if (start >= tableEnd && /[,;|\t"`)\r\n ]/.test(text2[end] ?? "")) tableEnd = findInColumn(text2, start, scan, found);
    if (!/^keys?$/i.test(name) && verdict !== "generated") findNearby(text2, start, end, verdict, found);
  }
}
function findNearby(text2, start, end, verdict, found) {
  const reach = NEAR_CHARS + JUDGED_CHARS;
  const before = text2.slice(Math.max(0, start - reach), start).split("\n").at(-1);
  const line = before + text2.slice(start, end + reach).split("\n", 1)[0];
  const from = start - before.length;
  const compared = verdict === "secret" ? COMPARED_BEFORE.exec(before.slice(-LEAD_CHARS)) : null;
  if (compared && !isTemplate(compared[1])) {
    const at = from + before.lastIndexOf(compared[1]);
    found.push([at, at + compared[1].length, "call"]);
  }
  for (const { 0: literal, 2: value = "", index } of line.matchAll(LITERAL)) {
    const at = from + index;
    if (at - end > NEAR_CHARS || start - (at + literal.length) > NEAR_CHARS || at < start && start < at + literal.length)
      continue;
    if (looksLikePassword(value) && !OWN_NAME.test(line.slice(Math.max(0, index - NEAR_CHARS), index)))
      found.push([at + 1, at + 1 + value.length, "call"]);
  }
}
function verdictAt(name, before, next, scan) {
  const verdict = scan.verdictOn(name);
  if (verdict === "listed" || scan.isAllowed(name)) return verdict;
  if (next === "=" && /(?:^|[?&])$/.test(before)) {
    if (/(?:^sign?|signature)$/i.test(name)) return "token";
    if (verdict === "grant" || /^session$/i.test(name)) return "doubtful";
    if (name === "key" && before !== "") return "likely";
  }
  if (!/^(?:key|token|phrase|code|secret|string|name|number|pass)$/i.test(name)) return verdict;
  const qualified = scan.verdictOn((/[A-Za-z]{1,16} $/.exec(before.slice(-17))?.[0] ?? "") + name);
  return qualified === "public" && next === "=" || isToken(qualified) && isToken(verdict) ? verdict : qualified;
}
function assignmentAt(text2, name, end, before, verdict) {
  ASSIGNMENT.lastIndex = end;
  const [whole, sign = "", space] = ASSIGNMENT.exec(text2) ?? [];
  if (whole === void 0 || whole === " :") return void 0;
  const at = end + whole.length;
  if (/^\s*[=!]==?$/.test(sign) || /^\] +=[^>]/.test(whole)) return { at, syntax: "literal", verdict: weaken(verdict) };
  if (/^=+$/.test(whole)) return { at, syntax: /[?&]$/.test(before) ? "query" : "word", verdict };
  if (whole === ":" && /\s[/-]{1,2}$/.test(before)) return { at, syntax: "word", verdict };
  const isGlued = whole === ":" && space === "" && !/["']/.test(text2[end + 1] ?? "");
  const isTestResult = /^P(?:ASS|ass)$/.test(name) && whole.startsWith(": ") && !LONE_VALUE.test(text2.slice(at, at + 100));
  if (isGlued && /[:/]$/.test(before) || isTestResult)
    return { at, syntax: "sentence", verdict: verdict === "generated" ? "plain" : "doubtful" };
  if (sign.endsWith(" =") && !/(?:pass(?:w(?:or)?d)?|pwd|pin)$/i.test(name) && CONSTANT.test(text2.slice(at, at + 12)) && wordsOf(name).length > 2)
    return { at, syntax: "literal", verdict };
  return { at, syntax: LINE_START.test(before) ? "line" : "inline", verdict: isGlued ? weaken(verdict) : verdict };
}
function linkAt(text2, name, end, before, verdict) {
  const row = ROWS2.find(
    ([, between, lead]) => (between.lastIndex = end, between.test(text2) && (lead?.test(before) ?? true))
  );
  if (!row || verdict === "private") return void 0;
  const slot = {
    at: row[1].lastIndex,
    syntax: row[0],
    verdict: verdict === "listed" ? verdict : row[3] ?? verdict
  };
  const isPrecise = /pass(?:w|ph)\S*$|[a-z][_.-]?secret$|[a-z][ _.-]?key$/i.test(before.slice(-2) + name);
  const isVague = slot.syntax === "sentence" && !isPrecise && !["listed", "seed", "generated"].includes(verdict);
  return isVague ? { ...slot, verdict: "doubtful" } : slot;
}
var weaken = (verdict) => isToken(verdict) || verdict === "likely" || verdict === "cookie" ? "doubtful" : verdict;

// src/redact/rules/positions.ts
var PLACES = {
  // The password runs to the `@` before the host, since people leave `@`, `#` and `/` in it unescaped.
  "user and password in a URL": [
    ["@"],
    /:\/\/[^\s:/?#"'[]{0,100}:(?!\d{1,5}[/?#,])((?:(?!:\/\/)[^\s"]){1,1000}?)@(?![^\s@/?"',]{0,100}@|[^\s@."',]{0,60}@)/dg
  ],
  "a token as the user": [
    ["@"],
    /:\/\/(?:([\w.~%+=-]{4,1000}):(?:x-oauth-basic)?|(?<=https?:\/\/)(\w{0,12}(?:token|key|secret|\d{3})\w{0,12})|([\w.~%+=-]{16,1000}))@/dgi,
    (user) => isOpaque(user) || namesASecret(user)
  ],
  // Not an address after a label, as in `to:ada@example.com`, nor a package's version or an image's digest.
  "user, password and host with no scheme": [
    ["@"],
    /@(?<=(?:^|[\s"'`=(]|(?<!:)\/\/)(?!(?:mailto|sips?|xmpp|npm|patch|git|to|from|b?cc|e?mail|acct|author|group|serviceAccount):|\d{4}-)[\w.%-]{1,64}:(?!\/\/|:)([^\s/"']{3,64}|[^\s"']{3,200}(?=@(?:tcp|unix)\())@)(?:(?:tcp|unix)\(|\/|localhost|(?:\d{1,3}\.){3}\d|(?!sha\d)[a-z\d][\w-]{0,63}(?:\.[a-z]|[\w.-]{0,100}(?::\w|\/)))/dgi
  ],
  "Oracle DSN": [
    ["oracle:", "sqlplus", "pdp "],
    /(?:jdbc:oracle:\w{1,8}:|\b(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,64}\/(\S{1,200})@/dg
  ],
  ".pgpass line": [
    [":"],
    /^[\w.*-]{1,253}:(?:\d{4,5}|\*):[A-Za-z_*][\w*-]{0,63}:[A-Za-z_*][\w*-]{0,63}:(\S{1,256})$/dgm
  ],
  "Slack webhook": [["hooks.slack"], /hooks\.slack\.com\/[a-z]{1,12}\/(?:[A-Z\d]{1,20}\/){1,3}(\w{8,400})/dg],
  "a key in a URL\u2019s path": [
    ["/"],
    /\/(?:(?:\/hooks?\.[\w.-]{1,60}|IncomingWebhook|web-?hooks?\w{0,2}|hooks?)\/(?:(?:[a-z-]{1,20}|[\dA-Z]{1,20})\/){0,5}|(?:(?<=(?:infura\.io|alchemy(?:api)?\.(?:com|io))(?:\/ws)?\/)v\d|with\/key|api-?key|token|reset(?:-password)?|password-reset|magic(?:-link)?|verify|invite|v1\/input)\/|(?<=(?:quiknode\.pro|hc-ping\.com)\/))(?!0x|[\w@/-]{0,100}\.[a-z])([\w@/-]{12,400})/dg,
    looksLikePassword
  ],
  "Bearer and a token": [
    ["earer ", "EARER "],
    /\bbearer {1,9}([\w.~+/|:!$-]{3,4000}={0,2})(?<![.:!])(?![\w="])/dgi,
    (token) => !isTemplate(token) && !token.includes("://") && (/\d|_.*[a-z]|(?<!^(?:access|api|auth|id|jwt|bearer)?-?)[Tt]oken$/.test(token) || isOpaque(token))
  ],
  "Bearer and one word": [
    ["earer "],
    /earer (?<=Bearer |(?:^|["'])bearer (?=\S{3,200}(?:$|["'])))(?!(?:[Tt]okens?|TOKEN|JWT|[Aa]uth[a-z]{0,12}|[a-z]{1,3}|scheme|header|prefix|format|value|type|credentials?|bonds?|with|from)(?![\w-]|[.:]\w)|\w{1,20}="|[$#]?[{(<])([^\s"'`\\,;)]{3,200})(?<![.:])/dg
  ],
  "Basic and a login": [["Basic "], /\bBasic {1,9}([A-Za-z\d+/]{8,4000}={0,2})/dg, looksLikePassword],
  // A key with a line break in it is refused by `Headers` and by node-fetch, before any request exists.
  "a header that a client refuses": [
    ["header value"],
    /"(?:[Bb]earer |Basic |Bot )?([^"]{1,4000})" is an invalid header value|(?:^|Error: )(?:Bearer )?((?:(?!Error: )[^]){1,1000}?) is not a legal HTTP header value/dg,
    (value) => value.split(/\s+/).some(isOpaque)
  ],
  "SQL and PowerShell passwords": [
    ["IDENTIFIED", "identified", "SecureString"],
    /\b(?:identified (?:with \w{1,40} )?(?:by|as)(?: password)?|ConvertTo-SecureString(?: -String)?) {1,9}(?:'((?:[^'\n]|''){1,256})'|"([^"\n]{1,256})")/dgi
  ],
  "SQL keyword and password": [
    ["PASSWORD", "SECRET ", "IDENTIFIED BY", "password '", 'password "'],
    /\b(?:(?:PASSWORD(?: FOR \S{1,100} =)?|SECRET|(?:with|encrypted|login|set|user \S{1,64}) password)(?: |\()[NE]?(?:'((?:[^'\n]|''){1,256})'|"([^"\n]{1,256})")(?![\w'])|IDENTIFIED BY (?!RANDOM|PASSWORD|VALUES)(\w{1,64}))/dg
  ],
  "a line of Redis or FTP that logs in": [
    ["AUTH ", "PASS "],
    /(?:^|> |HELLO \d )AUTH (?![A-Z\d-]{2,12}\r?$|(?:failed|failure|error|ok|required|command)\b)(?:[\w-]{1,64} )?([^\s"']{1,400})\r?$|^PASS (?<=USER \S{1,64}\r?\nPASS )(\S{1,400})/dgm
  ],
  "user and password in a call": [
    ["', '", '", "', "','", '","'],
    /\((?<=(?:auth|login|authenticate|credentials?|getConnection|mysqli(?:_connect)?|PDO)\()(?:[^,()\n]{1,200}, ?)?["'][^"'\n]{1,100}["'], ?["']([^"'\n]{1,200})["']\)/dgi
  ],
  "Redis, FTP and IMAP logins": [
    ["AUTH ", "LOGIN ", "PASS "],
    /\b(?:AUTH(?: PLAIN| default)?|PASS(?! \S{0,100}[Tt]est)|LOGIN \S{1,100}) ([^\s"'\\]{6,400})/dg,
    isOpaque
  ],
  "piped into a program that reads a secret": [
    ["-stdin", "sudo -S", "passwd", "--with-token", "| gh secret", "| wrangler secret", "--passphrase-fd"],
    /\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) (?:'([^'\n]{1,300})'|"([^"\n]{1,300})"|([^\s|](?:[^\n|]{0,300}[^\s|])?)) ?\|[^|\n]{0,200}?(?:-stdin|sudo -S|passwd\b|--with-token|secrets? (?:put|set|create)|--passphrase-fd)/dg
  ]
};
var USER_AND_PASSWORD = /\s(?:-[a-zA-Z]{0,4}[uUa]|--(?:proxy-)?user|--auth)(?: {1,9}|=)?["']?(?!-)[^\s:,"']{0,100}["']?[:,](?!\/\/)/g;
var COMMANDS = {
  curl: [
    /curl/,
    [/\s(?:-u|--user) {0,9}["']?(?=[^\s:]{8,200}:["']?(?:\s|$))/g, "doubtful"],
    [USER_AND_PASSWORD],
    [/\s-b {1,9}/g, "cookie"]
  ],
  "user and password": [/https?|xh|lftp/, [USER_AND_PASSWORD]],
  MySQL: [
    /mysql\w{0,8}|mariadb(?:-\w{1,8})?|7z[az]?|(?:un)?rar/,
    [/\s-p(?=\S)/g],
    [/(?<=^(?: +-\S+(?: +\w+)?){0,4}) +password {1,9}/g]
  ],
  "-p": [
    /(?:docker|podman|buildah|skopeo|oras|registry|az|cf|oc|nerdctl|crane auth) login|mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell|useradd|usermod|rabbitmqadmin|twine/,
    [/\s-p(?: {1,9}|=)?/g]
  ],
  "-p before another command": [/sshpass/, [/(?:^|sshpass) {1,9}-p {0,9}/g]],
  "-P": [/sqlcmd|bcp|[io]sql|(?:un)?zip|ipmitool|mosquitto_[ps]ub/, [/\s-P {0,9}/g]],
  "-a": [/(?:redis|valkey|keydb)-cli/, [/\s(?:-a|auth|AUTH) {1,9}/g]],
  "-w": [/ldap[a-z]{3,8}|security add-\w{1,10}-password/, [/\s-w {0,9}/g]],
  "-t": [/doctl|codecov|flyctl|vercel/, [/\s-t {1,9}/g, "doubtful"]],
  SNMP: [/snmp[a-z]{3,8}/, [/\s-[cAX] {1,9}/g]],
  Samba: [/smbclient|rpcclient/, [/\s(?:-U|--user)(?: {1,9}|=)?["']?[^\s%]{1,100}%/g]],
  OpenSSL: [/openssl/, [/\s(?:["']?pass:|-[kK] {1,9}|-hmac {1,9})/g]],
  "ssh-keygen": [/ssh-keygen/, [/\s-[NP] {1,9}/g]],
  // With -n it takes no file.
  htpasswd: [/htpasswd/, [/^ -(?=\w{0,4}b)(?:(?=\w{0,4}n)\w{1,5}|\w{1,5} \S{1,200}) \S{1,100} /g]],
  "after a user": [
    /rabbitmqctl (?:add_user|change_password)|net user|cf auth|mc alias set \S{1,40} \S{1,200}/,
    [/^ \S{1,100} (?!\/)/g]
  ],
  "net use": [/net use/, [/\s\/user:\S{1,100} (?!\/)/gi]],
  "after login": [/(?:vault|wandb|cargo|snyk) (?:login|auth)|add-authtoken/, [/^ (?!-)/g, "doubtful"]],
  "a stored secret": [
    /secret set|secrets? create|create secret|put-parameter(?=.{0,300}SecureString)/,
    [/\s(?:(?:--body|-b|--value)[ =]|--from-literal[ =]["']?(?!user(?:name)?=)[\w.-]{1,100}=)/g]
  ]
};
var PLACE_ROWS = Object.values(PLACES);
var COMMAND_ROWS = Object.values(COMMANDS);
var MAY_BE_COMMAND = /[\s"']-[A-Za-z-]|login |add[_-][ua]|net use|auth |AUTH |password |mc alias/;
var REST_OF_COMMAND = /(?:[^\n;|&\\]|\\[^]|[;|&](?![\s&|]))*/y;
var REST_OF_LIST = /["'](?:,\s{0,40}[[(]?(?:"[^"\n]*"|'[^'\n]*'|[\w.]+))+/y;
var USER_FLAG = /\s(?:-[uU]|--user(?:name)?)[ =]/;
var PASSWORD_FLAG = /\s-[pPwW] ?["']?([^\s"':]{8,256})/dg;
var NEAR_CHARS2 = 100;
var anyProgram;
function findByPosition(text2, found) {
  for (const [hints, pattern, test] of PLACE_ROWS) {
    if (!hints.some((hint) => text2.includes(hint))) continue;
    pattern.lastIndex = 0;
    for (let match; match = pattern.exec(text2); ) {
      const [start, end] = match.indices.findLast(Boolean);
      if (test ? test(text2.slice(start, end)) : !isTemplate(text2.slice(start, end))) found.push([start, end]);
    }
  }
  if (MAY_BE_COMMAND.test(text2)) findInCommands(text2, found);
}
function findInCommands(text2, found) {
  anyProgram ??= new RegExp(
    `\\b(?:${COMMAND_ROWS.map(([program]) => `(${program.source})`).join("|")})(?:\\.exe)?(?= |["'],)`,
    "g"
  );
  const searchedUpTo = [];
  anyProgram.lastIndex = 0;
  for (let match; match = anyProgram.exec(text2); ) {
    const row = match.indexOf(match.slice(1).find(Boolean), 1) - 1;
    if (anyProgram.lastIndex < (searchedUpTo[row] ?? 0)) continue;
    searchedUpTo[row] = findInArguments(text2, anyProgram.lastIndex, COMMAND_ROWS[row].slice(1), found);
  }
  for (const { 1: value = "", index, indices } of text2.matchAll(PASSWORD_FLAG)) {
    const near = text2.slice(Math.max(0, index - NEAR_CHARS2), indices[1][1] + NEAR_CHARS2);
    if (USER_FLAG.test(near) && looksLikePassword(value)) found.push(indices[1]);
  }
}
function findInArguments(text2, start, flags, found) {
  const isList = text2[start] !== " ";
  const pattern = isList ? REST_OF_LIST : REST_OF_COMMAND;
  pattern.lastIndex = start;
  let rest = pattern.exec(text2)?.[0] ?? "";
  if (isList) rest = ` ${rest.slice(1).replace(/"[^"]*"|'[^']*'|[^"']+/g, asWords)}`;
  const [source, offset] = isList ? [rest, start] : [text2, 0];
  const spans = [];
  let searchedUpTo = start + rest.length;
  for (const [lead, verdict = "secret"] of flags) {
    let end = 0;
    for (const { 0: flag, index } of rest.matchAll(lead)) {
      const at = start - offset + index + flag.length;
      if (at >= end) end = findOperand(source, { at, verdict, syntax: "word" }, spans);
    }
    searchedUpTo = Math.max(searchedUpTo, offset + end);
  }
  for (const [from, to, reach] of spans) found.push([offset + from, offset + to, reach]);
  return searchedUpTo;
}
function asWords(part2) {
  return /["']/.test(part2[0]) ? ` ${part2.slice(1, -1).replace(/\s/g, "_")} ` : part2.replace(/[\w.]/g, "*").replace(/[^*]/g, " ");
}

// src/redact/rules/random.ts
var HEX_ID = /^[\da-f-]+$/;
var PATH_STEP = /[^/+]{20,}/g;
var PREFIX = /^(?:(?:[a-z][a-z\d]{0,15}|[A-Z][A-Z\d]{1,9}|[A-Z][a-z]{2,12}|\d{1,13})[_.-]{1,2}){1,4}(?=.{16})/;
var CREDENTIAL_LABEL = /^(?:[a-z]{0,8}(?:secret|token|pat|apikey)|sk|ak|rk|sec|tok|priv|private|access|refresh)$/;
var WEAK_LABEL = /^(?:[a-z]{0,8}key|api|auth|live|prod|production|sandbox)$/;
var ID_LABEL = anyOf(
  [
    /toolu|srvtoolu|mcptoolu|tooluse|call|msg|msgbatch|chatcmpl|cmpl|resp|rs|fc|ws|asst|thread|run|step|vs|ft|ftjob|gen/,
    /id|req|request|file|batch|conv|item|event|evt|trace|span|task|job|user|usr|org|proj|project|acct|account|team/,
    /cus|pi|ch|cs|sub|price|order|txn|tx|doc|dpl|prj|session|agent|worker|pk|pub|public|cntr|container|node|pod/,
    /sha|md|blake|hash|digest|nonce|state/
  ],
  "^(?:%)$"
);
var BUILD_LABEL = /^(?:commit|rev|ref|tag|git|pr|ci|rc|build|release|cache|te?mp|test|backup|snapshot|layer|chunk|image|img|app|web|src|lib|dev|db|pkg|log)$/;
var PUBLIC_SHAPE = anyOf(
  [
    /0x[\da-fA-F]+$|(?:bc1|tb1|cosmos1|osmo1|addr1|npub1|note1|nevent1|age1|baf[ky])[a-z\d]+$|[xyz]pub|G[A-Z2-7]{55}$/,
    /(?:[13Tr][1-9A-HJ-NP-Za-km-z]{32,33}|(?:Qm)?[1-9A-HJ-NP-Za-km-z]{43,44})$/,
    // base58
    /(?:[pnbrqkPNBRQK1-8]{1,8}\/){7}[pnbrqkPNBRQK1-8]{1,8}$/,
    // a chess position
    /-{4}|AAAA[BCE]|MI[IG]|MF[kw]|MCow|12D3Koo|16Uiu2|iVBOR|R0lGOD|UklGR|\/9j\/|JVBER|UEsDB|H4sI/,
    /(?:PL[\w-]{32}|1[\w-]{32}|1[\w-]{43})$/
    // YouTube's playlists and Google Drive's files
  ],
  "^(?:%)"
);
var UUID2 = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
var PUBLIC_LEAD = (
  // eslint-disable-next-line no-control-regex
  /(?:base64,|sha\d{1,3}[:=]|h1:|ssh-\w+ |nistp\d+ |\?b\?|-----\s{1,4}|[%\\]|\x1b\[)$/i
);
var LINE_BEFORE = /[A-Za-z\d+/]{40}(?:["'][ +\\]{0,3}\r?\n[ \t]{0,40}b?["']|\\?\r?\n)$/;
var LINE_AFTER = /["']?[ +\\]{0,3}\r?\n[ \t]{0,40}b?["']? ?[A-Za-z\d+/]{4}(?:[A-Za-z\d+/]{12}|[A-Za-z\d+/]{0,12}=)/y;
var ALPHABET = /abcdefghijk|ABCDEFGHI?JKL/;
var NAME_BEFORE = /(?<![\w-])([A-Za-z][\w-]*(?: key| token)?)["'\]]{0,2}( ?[:=] ?| is | |>)["'[<]{0,2}$/;
var WHOLE_WORD = /(?<=^|[._])[a-z]{3,}(?=[._]|$)/g;
var HASH_BYTES = [28, 32, 48, 64];
var NEXT_PART = /:[\w+/-]{16,256}={0,2}/y;
var MIME_LINE_CHARS = 76;
var LEAD_CHARS2 = 48;
function findRandom(text2, runs, scan, found, isPublic) {
  for (const [index, runEnd] of runs) {
    const whole = text2.slice(index, runEnd);
    if (HEX_ID.test(whole)) continue;
    const run = whole.slice(0, lengthWithoutFullStop(whole));
    LINE_AFTER.lastIndex = runEnd;
    if (run.length === MIME_LINE_CHARS && !/[_.-]/.test(run) && LINE_AFTER.test(text2)) continue;
    const isPath2 = /[/+]/.test(run) && !isBase64(run);
    for (const { 0: word2, index: offset } of isPath2 ? run.matchAll(PATH_STEP) : [{ 0: run, index: 0 }]) {
      const finding = judge(word2, isPath2, scan);
      if (finding === "secret" || finding === "random" && !isPublic && !followsPublicName(text2, index, scan)) {
        const end = NEXT_PART.lastIndex = index + offset + word2.length;
        found.push([
          index + offset,
          NEXT_PART.test(text2) ? NEXT_PART.lastIndex : end,
          finding === "random" ? "here" : void 0
        ]);
      }
    }
  }
}
function lengthWithoutFullStop(run) {
  let length = run.length;
  while (run[length - 1] === ".") length--;
  return length;
}
function isMixed(text2) {
  return /[a-z]/.test(text2) && /[A-Z]/.test(text2);
}
function isBase64(run) {
  const body = run.slice(PREFIX.exec(run)?.[0].length ?? 0, JUDGED_CHARS);
  return !/[_.~-]|\/[a-z]{3,}\/[a-z]{1,20}\/|^\/?[a-z]{3,}\/|^\/\//.test(body) && isMixed(body) && !isWordy(body);
}
function judge(word2, isInPath, scan) {
  if (FILE_EXTENSION.test(word2.slice(-10)) || PUBLIC_SHAPE.test(word2)) return "harmless";
  const prefix = PREFIX.exec(word2)?.[0] ?? "";
  const body = word2.slice(prefix.length, prefix.length + JUDGED_CHARS);
  if ((body.match(WHOLE_WORD) ?? []).filter(isWordy).length >= 2 && !/\d{3}|(?:\d\D+){3}/.test(body)) return "harmless";
  const labels = wordsOf(prefix);
  const isId = ID_LABEL.test(labels[0] ?? "") || labels.at(-1) === "id" || BUILD_LABEL.test(labels[0] ?? "") && !isMixed(body);
  const saysCredential = labels.some((label2) => CREDENTIAL_LABEL.test(label2));
  if (saysCredential && !isId && UUID2.test(word2.slice(-36))) return "secret";
  if ((saysCredential || !isId && labels.some((label2) => WEAK_LABEL.test(label2))) && isRandom2(body, 16)) {
    return labels.length === 1 && isInPath ? "random" : "secret";
  }
  if (isId || prefix === "" && ALPHABET.test(body) || !isRandom2(body, isMixed(body) ? 18 : 22)) return "harmless";
  if (prefix === "") return isInPath ? "harmless" : judgeBare(word2, scan);
  return isTokenAfter(prefix, body, isInPath) ? "random" : "harmless";
}
function isTokenAfter(prefix, body, isInPath) {
  if (/[A-Za-z\d-]{20}\.[A-Za-z\d]{32}/.test(body)) return true;
  if (/^[\da-f-]+$/i.test(body)) {
    if (!/^[\da-f]{32}/i.test(body)) return false;
    if (prefix.endsWith("_")) return prefix.length <= 8 || body.length > 32;
    return !isInPath && /^[A-Za-z]{2,6}[.-]$/.test(prefix) && (prefix.length <= 4 || !isWordy(prefix));
  }
  if (!isMixed(body)) return body.length >= 28 && !isInPath && !/[.-]/.test(body);
  const isAbbreviation = /^(?:[A-Za-z\d]{2,}[_-]|[sbr]\.)$/.test(prefix) && (prefix.length <= 4 || !isWordy(prefix));
  return body.length >= 28 || isAbbreviation && !isInPath && !/^[0-3]/.test(body) || /^[a-z]+_\w{8}_/.test(prefix + body);
}
function judgeBare(word2, scan) {
  if (/^[A-Z]{0,8}[a-z\d]{40,}$/.test(word2) && /^(?:[^g-z]*[g-z]){5}/.test(word2) && /\d/.test(word2)) return "random";
  const isScrambled = /[a-z]/.test(word2) && /^.{4}(?:[^A-Z]*[A-Z]){4}/.test(word2.slice(0, JUDGED_CHARS));
  if (word2.length < 30 || !isScrambled || UUID2.test(word2.slice(-36))) return "harmless";
  if (/(?:^|\.)(?:[a-z]{3,20}|[A-Z][a-z]{3,20})\./.test(word2.slice(0, JUDGED_CHARS))) return "harmless";
  const decoded = Buffer.from(word2, "base64").toString("latin1");
  if (/^[\t\n\r -~]+$/.test(decoded.slice(0, -2))) return scan.holdsSecret(decoded) ? "secret" : "harmless";
  const isStandard = /[+/=]/.test(word2) && !/[_-]/.test(word2);
  const isData = word2.length > 2 * JUDGED_CHARS || isStandard && (word2.length > 100 || HASH_BYTES.includes(decoded.length));
  return isData ? "harmless" : "random";
}
function isRandom2(body, leastChars) {
  if (body.length < leastChars || /^(?:[\d_.-]+[A-Za-z]?|[a-z]{1,23})$/.test(body)) return false;
  if (isWordy(body) || readsAsWords(body)) return false;
  const pieces = body.split(/[_.~-]/).filter((piece) => !isName(piece));
  if (pieces.some((piece) => piece.length >= leastChars)) return true;
  return pieces.filter(isMixed).join("").length >= Math.max(10, 0.4 * body.length);
}
function followsPublicName(text2, start, scan) {
  const lead = text2.slice(Math.max(0, start - LEAD_CHARS2), start);
  if (PUBLIC_LEAD.test(lead) || LINE_BEFORE.test(text2.slice(Math.max(0, start - 2 * LEAD_CHARS2), start))) return true;
  const [, name, sign] = NAME_BEFORE.exec(lead) ?? [];
  if (name === void 0 || sign === " " && /^(?:after|before|next|account)$/i.test(name)) return false;
  return scan.verdictOn(name) === "public";
}

// src/redact/rules/shapes.ts
var SHAPES = {
  "sk- key (OpenAI, Anthropic and others)": /sk-(?!ssh-|ecdsa-)(?:[\w-]{8}|\d{4})/,
  GitHub: /(?:gh[pousr]_|github_pat_)\w{4}/,
  GitLab: /(?:gl(?:pat|ptt|dt|rt|cbt|ft|ffct|imt|oas|agent|soat)-|GR1348941)[\w-]{6}/,
  Slack: /(?:xox[a-z]|xapp|xwfp)[-.][\w.-]{4}/,
  "AWS access key": /(?:AKIA|A3T[A-Z\d](?=[A-Z\d]{16})|ASIA(?=[A-Z\d]{16})|ABIA|ACCA(?=[A-Z\d]{16}))[A-Z\d]{12}/,
  "Google API key": /AIza[\w-]{10}/,
  "Google OAuth": /(?:ya29\.|GOCSPX-|1\/\/0|4\/0A)[\w.-]{20}/,
  Stripe: /(?:[sr]k_(?:live|test|prod)_|whsec_)[\w+/]{10}/,
  Telegram: /(?:bot)?\d{6,12}:AA[\w-]{20}/,
  Discord: /[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27}/,
  npm: /npm_[A-Za-z\d]{30}/,
  PyPI: /pypi-Ag[\w-]{20}/,
  "Hugging Face": /hf_[A-Za-z\d]{30}/,
  "Groq, xAI, Perplexity, Replicate, NVIDIA, Tavily": /(?:gsk_|xai-|pplx-|r8_|nvapi-|tvly-)[\w-]{24}/,
  Firecrawl: /fc-[\da-f]{32}/,
  SendGrid: /SG\.[\w-]{16,32}\.[\w-]{16}/,
  Vault: /hv[sbr]\.[\w-]{20}/,
  JWT: /eyJ[\w-]{7,600}\.[\w.-]{5}/,
  Twilio: /SK[\da-f]{32}/,
  Mailchimp: /[\da-f]{32}-us\d/,
  Brevo: /x(?:key|smtp)sib-[\da-f]{32}/,
  Databricks: /dapi[\da-f]{32}/,
  Airtable: /pat[A-Za-z\d]{14}\.[\da-f]{32}/,
  Postman: /PMAK-[\da-f]{24}/,
  "New Relic": /NR(?:AK|AA|II|IQ|JS)-[\w-]{19}/,
  Alibaba: /LTAI[A-Za-z\d]{16}/,
  Atlassian: /AT(?:ATT|CTT|BB)[\w=-]{24}/,
  Square: /(?:sq0(?:atp|csp)-|EAAA[A-Za-z\d]{4})[\w-]{20}/,
  "Azure client secret": /[\w~.-]{3}\dQ~[\w~.-]{30}/,
  "Azure storage and services": /[A-Za-z\d+/]{52}JQQJ9|[A-Za-z\d+/]{76}(?:\+ASt|ACDb|\+ABa)/,
  "Heroku, Axiom and LaunchDarkly": /(?:HRKU-|xa[ap]t-|sdk-(?=[\da-f]{8}-[\da-f]{4}-))[\w-]{20}/,
  "AWS session token or Bedrock key": /(?:IQoJb3JpZ2lu|F[wQ]oGZXIvYXdz|ABSKQmVk)[\w+/]{20}[\w+/]*/,
  Salesforce: /00D[A-Za-z\d]{12,15}![\w.-]{20}/,
  Braintree: /access_token\$[a-z]{1,12}\$\w{16}\$\w{16}/,
  "a long id, a colon and a secret (fal, Asana, Twilio)": /[\da-zA-Z][\w/-]{15,60}(?<=\d[\da-f]{0,8}):[\da-f]{32}(?![\da-f])/,
  "Klaviyo and ClickUp": /pk_(?:[\da-f]{34}|\d{4,12}_[A-Z\d]{32})/,
  "Aiven, Neon and Endor": /(?:AVNS_|npg_(?=[a-z\d]*[A-Z])|endr\+)[\w-]{12}/,
  "1Password": /A3-[A-Z\d]{6}-[A-Z\d]{5,11}-[A-Z\d-]{17}/,
  "Cloudflare origin, Flutterwave, Amazon MWS": /(?:v1\.0-(?=[\da-f]{24}-)|FLWSECK(?:_TEST)?-|amzn\.mws\.)[\da-h-]{12}/,
  // These would be found as long random strings too, but examples and test values are often not random.
  "other providers\u2019 prefixes": /(?:shp(?:at|ca|pa|ss)_|do[opr]_v1_|dp\.[a-z]{2,5}\.|tskey-|vc[aikpr]_|lin_api_|ntn_|pscale_|dckr_|gl(?:sa|c)_|figd_|sbp_|sb_secret_|sntry[su]_|rubygems_|ops_eyJ|sm_[aps]at_)(?![a-z_-]{1,40}(?![\w-]))[\w.-]{16}/,
  "Artifactory, Facebook, EasyPost, Adobe, Yandex": /(?:AKC(?![A-Z_]{9})|cmVmdGtu|EAA[CGM](?![A-Z_]{9})|EZ[AT]K|p8e-|AQVN(?![A-Z_]{9}))[A-Za-z\d]{17}/,
  "Mercado Pago": /APP_USR-\d{12}/,
  Twitch: /oauth:[a-z\d]{30}/,
  X: /(?<!\/)A{21}(?!A{4})[\w%]{60}[\w%]*/,
  age: /AGE-SECRET-KEY-1[A-Z\d]{20}/,
  "extended or Nostr private key": /(?:[xyzt]prv|nsec1)[A-Za-z\d]{50}/,
  "password hash": /\$(?:2[abxy]|argon2(?:id|i|d)|scrypt|apr1|[156y](?=[\w$=,./+]{21}))\$[\w$=,./+]{8,200}/
};
var REST = /[\w-]*(?:[.~+=][\w-]+)*(?:[\w+/]{0,32}={1,2})?/y;
var KEY_BLOCK = /(?:-{4,5} ?)?BEGIN [A-Z\d ]{0,30}(?:PRIVATE|SECRET|STATIC) KEY(?: BLOCK| V1)? ?-{4,5}|PuTTY-User-Key-File-\d:/gi;
var KEY_BLOCK_END = /-{4,5} ?END [A-Z\d ]{0,40}-{0,5}|Private-MAC: \w*/gi;
var KEY_BODY = /(?:\s|\\{1,4}[nr]|%0[AD]|["'+,#>]){0,80}(?:[A-Za-z\d+/%]{16}|[A-Z][\w-]{3,12}: |ssh-|ecdsa-)|[^]{0,400}?[A-Za-z\d+/]{60}/y;
var KEY_TAIL = /(?<=^|\n)(?:[A-Za-z\d+/=]{1,80}\r?\n){1,64}$/;
var MIN_RUN_CHARS = 20;
var IS_RUN_CHAR = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w+/.~-]/.test(String.fromCharCode(code))));
var RUN = /[\w+/.~-]+={0,2}/y;
var NAME_OR_PATH = /^(?:(?:(?:[A-Z]?[a-z]{2,12}(?![a-z]))(?:[A-Z][a-z]{2,12}(?![a-z])){0,6}|[A-Z]{1,12}|[a-z]?\d{0,2})(?:[_./-]|=*$)){1,30}$/;
var WORD_END = /[\s"'();<>]|,(?![tp]=)/g;
var SHORT_SHAPE = /sk-|gh[pousr]_|glpat|AIza|_pat_|x(?:ox|app|wfp)|AKIA|k_(?:live|test|prod)|whsec|npg_|\$\w{1,10}\$/;
var SHORT_SHAPES = new RegExp(SHORT_SHAPE, "g");
function findRuns(text2) {
  const runs = [];
  for (let start = 0, last; (last = start + MIN_RUN_CHARS - 1) < text2.length; start = last + 1) {
    while (last >= start && IS_RUN_CHAR[text2.charCodeAt(last)]) last--;
    if (last >= start) continue;
    RUN.lastIndex = start;
    const run = RUN.exec(text2)[0];
    if (!NAME_OR_PATH.test(run)) runs.push([start, start + run.length]);
    last = start + run.length - 1;
  }
  return runs;
}
var anyShape;
function findShapes(text2, runs, found) {
  const starts = runs.map(([start]) => start);
  SHORT_SHAPES.lastIndex = 0;
  for (let match; match = SHORT_SHAPES.exec(text2); ) starts.push(match.index);
  let end = 0;
  for (let start of starts.length > runs.length ? starts.sort((a, b) => a - b) : starts) {
    if (start < end) continue;
    WORD_END.lastIndex = start + 1;
    while (start > end && !/[\s"'(),;<>]/.test(text2[start - 1])) start--;
    end = WORD_END.exec(text2)?.index ?? text2.length;
    findInWord(text2, start, end, found);
  }
}
function findInWord(text2, start, end, found) {
  const word2 = text2.slice(start, end);
  anyShape ??= anyOf(Object.values(SHAPES), "(?<![A-Za-z\\d+])(?:%)", "g");
  anyShape.lastIndex = 0;
  for (let match; match = anyShape.exec(word2); ) {
    REST.lastIndex = anyShape.lastIndex;
    REST.test(word2);
    const token = word2.slice(match.index, anyShape.lastIndex = REST.lastIndex);
    if (/^(?:sk|xai|pplx|tvly)-[a-z_-]+$/.test(token) && isSlug(token)) continue;
    found.push([start + match.index, start + REST.lastIndex]);
  }
}
function isSlug(token) {
  return token.length < 80 && isWordy(token) && !/[a-z]{15}|secret|key|test|live|proj|ant-/.test(token);
}
function findKeyBlocks(text2, found) {
  if (!text2.includes("----") && !text2.includes("PuTTY")) return;
  KEY_BLOCK.lastIndex = 0;
  for (let match; match = KEY_BLOCK.exec(text2); ) {
    KEY_BODY.lastIndex = KEY_BLOCK_END.lastIndex = KEY_BLOCK.lastIndex;
    const isClosedSoon = text2.slice(KEY_BLOCK.lastIndex, KEY_BLOCK.lastIndex + 200).includes("-----END");
    if (!isClosedSoon && !KEY_BODY.test(text2)) continue;
    KEY_BLOCK.lastIndex = KEY_BLOCK_END.test(text2) ? KEY_BLOCK_END.lastIndex : text2.length;
    found.push([match.index, KEY_BLOCK.lastIndex]);
  }
  const end = text2.search(/-----END [A-Z ]{0,30}PRIVATE KEY/);
  const tail = end > 0 && KEY_TAIL.exec(text2.slice(Math.max(0, end - 4096), end));
  if (tail) found.push([end - tail[0].length, end - 1]);
}

// src/redact/scanner.ts
var MAX_CACHED_NAMES = 2e3;
var MAX_ESCAPE_LAYERS = 3;
var ANY_NAME = /[\w\u3040-\ud7a3](?=["'\]]{0,2}[ \t]{0,9}[:=>,|\r\n]|["'<])|(?<=--)\w/;
var OTHER_SIGNS = (
  // eslint-disable-next-line no-control-regex
  /[\\%@&\x1b]|[\s"']-[a-z-]|^-|:\/\/|:(?:\d{4,5}|\*):|hook|\/(?:reset|magic|verify|invite)|basic |header value|login|identified |securestring|_user |net use|connection\(|pdo\(|mysqli/
);
var SHORTEST_SUSPECT_CHARS = 5;
var LONGEST_TESTED_CHARS = 400;
var SHORTEST_CARD_DIGITS = 14;
var Scanner = class {
  constructor({ keys = [], allow = [], patterns = [], personal = false }, known) {
    this.known = known;
    const copy = (pattern, flags = "") => new RegExp(pattern.source, pattern.flags.replace(/[gy]/g, "") + flags);
    this.keys = keys.map((key) => typeof key === "string" ? key : copy(key));
    this.allow = allow.map((item) => typeof item === "string" ? item : copy(item));
    this.patterns = patterns.map((pattern) => copy(pattern, "g"));
    this.isPersonal = personal;
    const stems = [
      anyWord([...NAME_STEMS, ...personal ? PERSONAL_STEMS : []]),
      ...keys.length > 0 ? [ANY_NAME] : []
    ];
    this.stems = anyOf(stems, "%", "gi");
    this.suspect = anyOf([...stems, OTHER_SIGNS, SHORT_SHAPE], "%", "i");
  }
  known;
  verdicts = /* @__PURE__ */ new Map();
  keys;
  allow;
  patterns;
  isPersonal;
  stems;
  suspect;
  isInBase64 = false;
  verdictOn(whole) {
    const name = whole.slice(-MAX_NAME_CHARS3);
    let verdict = this.verdicts.get(name);
    if (verdict === void 0) {
      if (this.verdicts.size >= MAX_CACHED_NAMES) this.verdicts.clear();
      this.verdicts.set(detach(name), verdict = this.usersVerdictOn(name) ?? this.builtInVerdictOn(name));
    }
    return verdict;
  }
  builtInVerdictOn(name) {
    const verdict = verdictOn(name);
    return this.isPersonal && (verdict === "doubtful" || !isSensitive(verdict)) && isPersonalName(name) ? "personal" : verdict;
  }
  usersVerdictOn(name) {
    const spelled = (text2) => text2.toLowerCase().replace(/[\s_.-]/g, "");
    const isEndOfName = (key) => /^\D+$/.test(key) && ` ${wordsOf(name).join(" ")}`.endsWith(` ${wordsOf(key).join(" ")}`) && wordsOf(key).length > 0;
    const isName2 = (item) => typeof item === "string" ? spelled(item) === spelled(name) : item.test(name);
    if (this.keys.some(isName2)) return "listed";
    if (this.allow.some(isName2)) return "public";
    return this.keys.some((key) => typeof key === "string" && isEndOfName(key)) ? "listed" : void 0;
  }
  isAllowed(value) {
    return this.allow.some((item) => typeof item === "string" ? item === value : item.test(value));
  }
  isPasswordWord(word2) {
    return this.known.words.has(word2);
  }
  /** The one cheap test: false if `find` would find nothing in a value whose name says nothing. */
  isSuspect(text2) {
    if (this.patterns.length > 0 || text2.length > LONGEST_TESTED_CHARS) return true;
    if (text2.length < SHORTEST_SUSPECT_CHARS) return this.known.isIn(text2);
    if (this.suspect.test(text2) || this.known.isIn(text2) || mayHoldUrlPart(text2)) return true;
    return this.isPersonal && mayBePersonal(text2) || text2.length >= 20 && !HEX_ID.test(text2) && findRuns(text2).length > 0;
  }
  isSecretNumber(digits2, verdict) {
    if (isSecretNumber(digits2, verdict) || this.known.isIn(digits2)) return true;
    return this.isPersonal && digits2.length >= SHORTEST_CARD_DIGITS && this.find(digits2, verdict).length > 0;
  }
  /** In no order, and they may overlap. */
  find(text2, verdict) {
    const named = this.withoutAllowed(text2, findNamed(text2, verdict));
    if (verdict !== "cookie" && named[0]?.[1] === text2.length) return named;
    if (verdict === "url" && text2[0] === "/") findInUrl(text2, 0, this, named);
    return named.concat(this.findInLayers(text2, verdict === "public" && !/\s/.test(text2), MAX_ESCAPE_LAYERS));
  }
  /** The secrets that a command's words hold by position. */
  findInCommand(command) {
    const found = [];
    findByPosition(command, found);
    return this.withoutAllowed(command, found);
  }
  holdsSecret(decoded) {
    if (this.isInBase64) return false;
    this.isInBase64 = true;
    try {
      return this.findInLayers(decoded, false, 0).length > 0;
    } finally {
      this.isInBase64 = false;
    }
  }
  findInLayers(text2, isPublic, layersLeft) {
    if (!this.isSuspect(text2)) return [];
    const found = this.withoutAllowed(text2, this.findBuiltIn(text2, isPublic));
    this.known.find(text2, found);
    for (const pattern of this.patterns) {
      for (const { 0: match, index } of text2.matchAll(pattern)) if (match) found.push([index, index + match.length]);
    }
    const inner = layersLeft > 0 ? unescape2(text2) : void 0;
    return inner ? found.concat(this.findInLayers(inner.text, isPublic, layersLeft - 1).map(inner.sourceOf)) : found;
  }
  findBuiltIn(text2, isPublic) {
    const file = withoutMargin(text2);
    const found = file ? this.findSecrets(file.text, isPublic).map(file.sourceOf) : this.findSecrets(text2, isPublic);
    if (this.isPersonal) findPersonal(text2, isPublic, found);
    return found;
  }
  findSecrets(text2, isPublic) {
    const found = [];
    const runs = findRuns(text2);
    findShapes(text2, runs, found);
    findRandom(text2, runs, this, found, isPublic);
    findKeyBlocks(text2, found);
    findAfterNames(text2, this.stems, this, found);
    findInManifests(text2, found);
    findByPosition(text2, found);
    findInUrls(text2, this, found);
    return found;
  }
  withoutAllowed(text2, spans) {
    return this.allow.length === 0 ? spans : spans.filter((span) => !this.isAllowed(text2.slice(span[0], span[1])));
  }
};
function anyWord(sources) {
  const rests = /* @__PURE__ */ new Map();
  for (const source of sources) rests.set(source[0], [...rests.get(source[0]) ?? [], source.slice(1)]);
  return new RegExp([...rests].map(([first, group]) => `${first}(?:${group.join("|")})`).join("|"));
}

// builtin:node:buffer
var builtin11 = process.getBuiltinModule("node:buffer");
var isUtf8 = /* @__PURE__ */ (() => builtin11.isUtf8)();

// src/redact/sent.ts
var MAX_HEADER_CHARS = 16384;
var MIN_KEY_CHARS = 12;
var FIELD = /(?<![\w-])([\w-]{1,40})="?([^\s",=]+)/g;
function forEachHeader(headers, visit) {
  if (typeof headers === "string") {
    for (const [, name, value] of headers.matchAll(/^([\w-]+): ?(.*)/gm)) visit(value, name);
  } else if (!isInspectable(headers)) {
  } else if (Array.isArray(headers)) {
    for (let at = 0; at < headers.length; at++) {
      const item = peek(headers, at);
      if (isInspectable(item)) visit(peek(item, 1), peek(item, 0));
      else visit(peek(headers, ++at), item);
    }
  } else if (classNames(headers).some((name) => /^(?:_?Headers|Map)$/.test(name))) {
    headers.forEach(visit);
  } else {
    for (const name of Object.keys(headers)) visit(peek(headers, name), name);
  }
}
function partsOfLogin(base64) {
  const bytes = Buffer.from(base64, "base64");
  const [, user = "", password = ""] = /^([^:]*):(.*)/s.exec(bytes.toString(isUtf8(bytes) ? "utf8" : "latin1")) ?? [];
  return password === "" || looksGenerated(user) ? [user, password] : [password];
}
function learnHeader(name, header, scanner) {
  if (header.length > MAX_HEADER_CHARS) return;
  const learn = (secret) => void (scanner.isAllowed(secret) || scanner.known.learn(secret, "sent"));
  if (/^sec-websocket-protocol$/i.test(name)) return header.split(/, ?/).filter(looksGenerated).forEach(learn);
  const named = scanner.verdictOn(name);
  if (!isSensitive(named) || named === "personal") return;
  const verdict = named === "doubtful" && header.length >= MIN_KEY_CHARS && /key$/i.test(name) ? "token" : named;
  for (const [start, end, reach] of findNamed(header, verdict)) {
    if (reach === "here") continue;
    const value = header.slice(start, end).replace(/^"(.*)"$/, "$1");
    learn(value);
    if (/^basic /i.test(header)) partsOfLogin(value).forEach(learn);
    for (const [, field = "", part2 = ""] of verdict === "cookie" ? [] : value.matchAll(FIELD))
      if (findNamed(part2, scanner.verdictOn(field)).length > 0) learn(part2);
  }
}
function learnHeaders(headers, scanner) {
  forEachHeader(headers, (given, name) => {
    for (const value of Array.isArray(given) ? given : [given])
      if (typeof name === "string" && typeof value === "string") learnHeader(name, value.trim(), scanner);
  });
}

// src/redact/values/walker.ts
var SECRET_WRAPPER = /^(?:Secret|Redacted|Sensitive)(?:String|Str|Value)?$/;
var Walker = class {
  constructor(masker) {
    this.masker = masker;
  }
  masker;
  /** The objects that are open, the outermost first. */
  ancestors = [];
  /** `program` is the one that the value is the arguments of. */
  value(value, verdict, program) {
    if (typeof value === "string") return this.text(value, verdict);
    if (typeof value === "number" || typeof value === "bigint") {
      const digits2 = describePrimitive(value);
      return this.masker.isSecretNumber(digits2, verdict) ? this.text(digits2, "listed") : this.scalar(value);
    }
    if (typeof value === "boolean" || value === null || value === void 0) return this.scalar(value);
    if (typeof value !== "object" || types.isProxy(value)) return this.unread(value, verdict);
    return this.again(value, verdict) ?? this.object(value, verdict, program);
  }
  object(value, verdict, program) {
    this.ancestors.push(value);
    try {
      const built = this.content(value, verdict, program);
      return isMaskedWhole(value, verdict) ? this.maskWhole(built) : built;
    } finally {
      this.ancestors.pop();
    }
  }
  content(value, verdict, program) {
    if (Array.isArray(value)) return this.list(value, verdict, program);
    if (isPlain(value)) return this.record(value, verdict);
    const [name = "", ...extended] = classNames(value);
    if (!SECRET_WRAPPER.test(name)) return this.instance(value, verdict, program);
    if (extended.length > 1) this.instance(value, verdict, program);
    return this.wrapper(name);
  }
  /** Visits a field of `holder`, which itself stands under `outer`. */
  field(holder, key, value, outer) {
    const program = key.role === "argv" ? programBeside(holder) : void 0;
    return this.value(value, verdictOnField(holder, key, outer, this.masker.scanner), program);
  }
  /** Visits an item of a list of `size` items. `given` is only for a string. */
  item(previous, item, size, outer, given) {
    const verdict = verdictOnItem(previous, item, size, outer, this.masker.scanner);
    return given ? this.text(item, verdict, given) : this.value(item, verdict);
  }
  /** A function that visits one of `items`, which may be the words of a command, or else something in its place. */
  itemVisitor(items, size, outer, program) {
    const inArgv = findInArgv(items, program, this.masker.scanner);
    return (at, replacement) => {
      const given = inArgv?.[at];
      return this.item(
        at > 0 ? items[at - 1] : void 0,
        given ? items[at] : replacement ?? items[at],
        size,
        outer,
        given
      );
    };
  }
};

// src/redact/values/texts.ts
var TextLister = class extends Walker {
  constructor(masker, maxDepth) {
    super(masker);
    this.maxDepth = maxDepth;
  }
  maxDepth;
  texts = [];
  keys = /* @__PURE__ */ new Set();
  /** The keys come last, since they seldom hold a secret. */
  textsIn(values) {
    for (const value of values) this.value(value, "plain");
    return [...this.texts, ...this.keys];
  }
  text(text2) {
    this.texts.push(text2);
  }
  scalar(value) {
    if (typeof value === "number") this.text(String(value));
  }
  again() {
    return this.ancestors.length >= this.maxDepth || void 0;
  }
  list(list, verdict) {
    for (let i = 0; i < list.length; i++) this.value(ownField(list, i), verdict);
  }
  record(record2, verdict) {
    for (const name of Object.keys(record2)) {
      this.keys.add(name);
      this.field(record2, namingOf(name, this.masker.scanner), ownField(record2, name), verdict);
    }
  }
  unread() {
  }
  instance() {
  }
  wrapper() {
  }
  maskWhole() {
  }
};

// src/redact/values/members.ts
var FEW_MEMBERS = 12;
function sortByKey(members) {
  if (members.length > FEW_MEMBERS) return void members.sort((a, b) => a.key.shown < b.key.shown ? -1 : 1);
  for (let i = 1; i < members.length; i++) {
    const member = members[i];
    let at = i;
    for (; at > 0 && member.key.shown < members[at - 1].key.shown; at--) members[at] = members[at - 1];
    members[at] = member;
  }
}
function joinSorted(members) {
  sortByKey(members);
  let json = "";
  for (let i = 0; i < members.length; i++) {
    const { key, json: value } = members[i];
    if (i > 0 && key.shown === members[i - 1].key.shown) return joinSorted(toldApart(members));
    json += (i > 0 ? "," : "") + key.quoted + value;
  }
  return `{${json}}`;
}
function toldApart(sorted) {
  return sorted.map(({ key, json }, i) => {
    const shown = key.shown === sorted[i - 1]?.key.shown ? `${key.shown} (${i})` : key.shown;
    return { key: { shown, quoted: `${quote(shown)}:` }, json };
  });
}

// src/redact/values/unwritten.ts
var USUAL_WORK = 600;
var BATCH_WORK = 4e4;
var CHARS_PER_VALUE = 16;
var MAX_DEPTH3 = 32;
var UnwrittenSearch = class extends Walker {
  work = 0;
  secretsBefore = 0;
  /** `isWhole` is false if the collection has more than was listed. `secretsBefore` were met before it. */
  items(list, from, to, isWhole, outer, secretsBefore) {
    if (to - from > USUAL_WORK && this.masker.echoes.count === secretsBefore) return;
    this.secretsBefore = secretsBefore;
    this.finish(this.inItems(list, from, to, outer) && isWhole);
  }
  fields(holder, names, from, isWhole, outer, secretsBefore) {
    this.secretsBefore = secretsBefore;
    this.finish(this.inFields(holder, names, from, outer) && isWhole);
  }
  get isBatch() {
    return this.masker.echoes.count - this.secretsBefore >= BATCH_SECRETS;
  }
  finish(isDone) {
    if (!isDone && this.isBatch) this.masker.echoes.giveUp();
  }
  inItems(list, from, to, outer) {
    for (let i = from, previous = ownField(list, from - 1); i < to; i++) {
      const item = ownField(list, i);
      if (!this.item(previous, item, list.length, outer)) return false;
      previous = item;
    }
    return true;
  }
  inFields(holder, names, from, outer) {
    for (let i = from; i < names.length; i++) {
      const key = namingOf(names[i], this.masker.scanner);
      if (!this.field(holder, key, ownField(holder, key.name), outer)) return false;
    }
    return true;
  }
  value(value, verdict) {
    if (++this.work > USUAL_WORK && (!this.isBatch || this.work > BATCH_WORK)) return false;
    if (typeof value === "number") return !isSensitive(verdict) || this.value(String(value), verdict);
    return super.value(value, verdict);
  }
  object(value, verdict) {
    try {
      return super.object(value, verdict, void 0);
    } catch {
      return true;
    }
  }
  text(text2, verdict) {
    if (!isSensitive(verdict) && !this.isBatch) return true;
    this.work += text2.length / CHARS_PER_VALUE;
    if (text2.length > MAX_BATCH_CHARS) return false;
    this.masker.collect(text2, verdict);
    return true;
  }
  again() {
    return this.ancestors.length >= MAX_DEPTH3 || void 0;
  }
  list(list, verdict) {
    return this.inItems(list, 0, list.length, verdict);
  }
  record(record2, verdict) {
    return this.inFields(record2, Object.keys(record2), 0, verdict);
  }
  instance(value, verdict) {
    const simple = standIn(value, 0);
    if (!(simple instanceof Listing)) return this.value(simple, "plain");
    const { kind, members, size } = simple;
    const isDone = kind === "array" ? this.list(members, verdict) : this.record(Object.fromEntries(members), verdict);
    return isDone && members.length === size;
  }
  scalar = () => true;
  unread = this.scalar;
  wrapper = this.scalar;
  maskWhole = (isDone) => isDone;
};

// src/redact/values/writer.ts
var MAX_KEY_CHARS = 200;
var MIN_TOKEN_CHARS = 20;
var MAX_CACHED_KEYS = 2e3;
var SPARE_STRING_CHARS = 96;
var SHORT_LIST_ITEMS = 16;
var VALUE_COST_CHARS = 8;
var JsonWriter = class extends Walker {
  constructor(masker, limits) {
    super(masker);
    this.limits = limits;
  }
  limits;
  keys = /* @__PURE__ */ new Map();
  charsLeft = 0;
  /** Made when the value being written is first cut. */
  unwritten;
  write(value) {
    this.charsLeft = 2 * this.limits.maxLineBytes;
    this.unwritten = void 0;
    return detach(this.value(value, "plain"));
  }
  value(value, verdict, program) {
    this.charsLeft -= VALUE_COST_CHARS;
    return super.value(value, verdict, program);
  }
  text(text2, verdict, given) {
    const { maxStringChars } = this.limits;
    const maxChars = this.charsLeft > 0 ? maxStringChars : Math.min(maxStringChars, SPARE_STRING_CHARS);
    this.charsLeft -= Math.min(text2.length, 2 * maxChars, this.limits.maxLineBytes);
    return quote(this.masker.text(text2, verdict, maxChars, given));
  }
  scalar(value) {
    const isJson = typeof value === "number" ? Number.isFinite(value) : typeof value !== "bigint";
    return isJson ? String(value ?? null) : this.text(describePrimitive(value), "plain");
  }
  unread(value, verdict) {
    if (value === GETTER) return this.text("[Getter]", verdict);
    return typeof value === "object" ? '"[Proxy]"' : this.text(describePrimitive(value), "plain");
  }
  again(value) {
    return this.ancestors.includes(value) ? '"[Circular]"' : void 0;
  }
  object(value, verdict, program) {
    try {
      return super.object(value, verdict, program);
    } catch {
      return '"[Unreadable]"';
    }
  }
  list(list, verdict, program) {
    return this.array(list, this.maxItems(), list.length, verdict, program);
  }
  record(record2, verdict) {
    return this.fields(record2, this.maxItems(), void 0, verdict);
  }
  instance(value, verdict, program) {
    const maxItems = this.maxItems();
    const simple = standIn(value, maxItems);
    if (!(simple instanceof Listing))
      return this.value(simple, typeof simple === "string" && simple[0] === "[" ? "plain" : verdict);
    this.charsLeft -= simple.members.length;
    return simple.kind === "array" ? this.array(simple.members, maxItems, simple.size, verdict, program) : this.fields(Object.fromEntries(simple.members), maxItems, simple.size, verdict);
  }
  wrapper(className) {
    return this.value(`[${className}]`, "plain");
  }
  maskWhole(json) {
    return json[0] === '"' ? json : `"${this.masker.mask(json)}"`;
  }
  /** Of the object that has just been opened. */
  maxItems() {
    return !this.isOverdrawn(2) && this.ancestors.length <= this.limits.maxDepth ? this.limits.maxItems : 0;
  }
  /** Past its share a value still gets short strings and short lists, then only the scalars of open objects, then nothing. */
  isOverdrawn(lines) {
    return this.charsLeft < -lines * this.limits.maxLineBytes;
  }
  /** `list` has fewer than `size` items if only the first of a huge collection were listed. */
  array(list, maxItems, size, outer, program) {
    const items = endsOf(list, maxItems);
    const visit = this.itemVisitor(items, size, outer, program);
    const secretsBefore = this.masker.echoes.count;
    const hasEnd = list.length === size;
    const most = Math.min(list.length, hasEnd ? maxItems : maxItems >> 1);
    let [head, tail, headCount, tailCount] = ["", "", 0, 0];
    for (let count = 0; count < most; count++) {
      if (count > 1 && this.charsLeft <= 0 && (size > SHORT_LIST_ITEMS || this.isOverdrawn(2))) break;
      const isTail = hasEnd && count % 2 === 0;
      const json = visit(isTail ? items.length - ++tailCount : headCount++);
      if (isTail) tail = tailCount > 1 ? `${json},${tail}` : json;
      else head += `${json},`;
    }
    const leftOut = size - headCount - tailCount;
    if (leftOut === 0) return `[${head}${tail}]`;
    this.searchUnwritten().items(list, headCount, list.length - tailCount, hasEnd, outer, secretsBefore);
    return `[${head}"${cutNote(leftOut, "items")}"${tail && ","}${tail}]`;
  }
  fields(holder, maxItems, listedSize, outer) {
    const names = Object.keys(holder);
    const size = listedSize ?? names.length;
    const secretsBefore = this.masker.echoes.count;
    const members = [];
    this.charsLeft -= Math.min(size, this.limits.maxLineBytes);
    let count = 0;
    for (; count < names.length && count < maxItems && !this.isOverdrawn(8); count++) {
      const value = ownField(holder, names[count]);
      if (value === void 0) continue;
      const key = this.key(names[count]);
      this.charsLeft -= key.shown.length;
      members.push({ key, json: this.field(holder, key, value, outer) });
    }
    if (count < size) {
      this.searchUnwritten().fields(holder, names, count, names.length === size, outer, secretsBefore);
      members.push({ key: this.key(MORE_KEYS), json: `"${cutNote(size - count, "keys")}"` });
    }
    return joinSorted(members);
  }
  searchUnwritten() {
    return this.unwritten ??= new UnwrittenSearch(this.masker);
  }
  key(name) {
    const cached2 = this.keys.get(name);
    if (cached2 && !this.masker.holdsKnown(name)) return cached2;
    const shown = this.masker.text(name, "plain", MAX_KEY_CHARS);
    const isToken2 = name.length >= MIN_TOKEN_CHARS && /^•••\w+$/.test(shown);
    const key = { shown, quoted: `${quote(shown)}:`, ...namingOf(isToken2 ? "" : name, this.masker.scanner) };
    if (this.keys.size >= MAX_CACHED_KEYS) this.keys.clear();
    if (shown === name) this.keys.set(name, key);
    return key;
  }
};
function endsOf(list, maxItems) {
  const reach = Math.ceil(maxItems / 2) + 1;
  const items = [];
  for (let i = 0; i < list.length; i++) {
    if (i === reach) i = Math.max(i, list.length - reach);
    items.push(ownField(list, i));
  }
  return items;
}

// src/redact/whole/edits.ts
function editBetween(before, after, offset = 0) {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  if (before.codePointAt(head - 1) > 65535) head--;
  while (tail < most - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  if (before.codePointAt(before.length - tail - 1) > 65535) tail--;
  return { start: offset + head, end: offset + before.length - tail, text: after.slice(head, after.length - tail) };
}
function editPieces(pieces, edits) {
  const whole = pieces.join("");
  let [read2, end, next] = [0, 0, 0];
  return pieces.map((piece) => {
    let edited = "";
    for (end += piece.length; next < edits.length && edits[next].start < end; read2 = edits[next++].end) {
      edited += whole.slice(read2, edits[next].start) + edits[next].text;
    }
    edited += whole.slice(read2, end);
    read2 = Math.max(read2, end);
    return edited;
  });
}
function editChunks(chunks, edits) {
  const pieces = chunks.map((chunk) => Buffer.from(chunk).toString("latin1"));
  return editPieces(pieces, edits).map((piece) => new Uint8Array(Buffer.from(piece, "latin1")));
}

// src/redact/whole/pieces.ts
var MAX_DEPTH4 = 12;
var MAX_TOKEN_CHARS = 4096;
var MIN_PIECES = 3;
var SHORT_PIECE_CHARS = 8;
var TEXT_KEY = /content|text|delta|arguments|json|thinking|response/i;
var CHUNK_KEYS = ["choices", "delta", "candidates", "textDelta"];
var WORD2 = /^[A-Z]?[a-z]{0,12}\W{0,3}$/;
var isCutAtSpace = (text2) => text2.trim() !== text2;
function isStreamed(items) {
  if (items.length < MIN_PIECES) return false;
  const middle = items[items.length >> 1];
  if (isInspectable(middle)) return CHUNK_KEYS.some((key) => Object.hasOwn(middle, key)) || isDeltaEvent(middle);
  if (!items.every((item) => typeof item === "string")) return false;
  if (items.every(({ length }) => length <= SHORT_PIECE_CHARS)) return true;
  return items.some(isCutAtSpace) && items.join("").length <= 2 * SHORT_PIECE_CHARS * items.length;
}
function isDeltaEvent(item) {
  const type = peek(item, "type");
  return typeof type === "string" && type.endsWith("delta");
}
function piecesByPath(records, isPlainKey) {
  const byPath = /* @__PURE__ */ new Map();
  const seen = /* @__PURE__ */ new Set();
  const indexes = records.map((record2) => peek(record2, "index")).filter((index) => index !== void 0);
  const isCounted = new Set(indexes).size === indexes.length;
  function visit(holder, key, path, depth) {
    const value = Object.getOwnPropertyDescriptor(holder, key).value;
    if (typeof value === "string" && key !== "obfuscation" && isPlainKey(key)) {
      const piece = { holder, key, text: value };
      if (!byPath.get(path)?.push(piece)) byPath.set(path, [piece]);
    } else if (isInspectable(value) && depth < MAX_DEPTH4 && !ArrayBuffer.isView(value) && !seen.has(value)) {
      seen.add(value);
      const index = depth === 0 && isCounted ? void 0 : peek(value, "index");
      const own2 = typeof index === "number" ? `${path}#${index}` : path;
      for (const inner of Object.keys(value)) visit(value, inner, `${own2}/${inner}`, depth + 1);
    }
  }
  for (const key of Object.keys(records)) visit(records, key, "", 0);
  return byPath.values();
}
function maskPieces(records, isComplete, copier) {
  const { scanner } = copier.masker;
  for (const pieces of piecesByPath(records, (key) => scanner.verdictOn(key) === "plain")) {
    const texts = pieces.map(({ text: text2 }) => text2);
    const joined = texts.join("");
    const { holder, key } = pieces[0];
    const isText = TEXT_KEY.test(key) || texts.some(isCutAtSpace) || holder === records && !isComplete;
    if (!isText && texts.every((text2) => text2 === texts[0])) continue;
    const isSure = () => copier.masker.holdsKnown(joined) || scanner.find(joined, "public").length > 0;
    if (!isText && !isSure()) continue;
    const edits = copier.editsOf(joined, "plain", isComplete || !isText ? void 0 : unfinishedToken(joined));
    for (const [i, text2] of edits.length > 0 ? editPieces(texts, edits).entries() : []) {
      if (text2 !== texts[i]) copier.replace(pieces[i].holder, pieces[i].key, text2);
    }
  }
}
function unfinishedToken(text2) {
  const token = text2.slice(-MAX_TOKEN_CHARS).split(/[\s"']/).at(-1);
  return token.length < 4 || WORD2.test(token) ? void 0 : [[text2.length - token.length, text2.length, "here"]];
}

// src/redact/whole/copy.ts
var Tagged = class {
  constructor(tag, data) {
    this.tag = tag;
    this.data = data;
  }
  tag;
  data;
};
var MAX_DEPTH5 = 200;
var VALUE_COST_CHARS2 = 4;
var BYTES = Object.getPrototypeOf(Uint8Array.prototype);
function parseJson(text2) {
  try {
    return /^\s*[[{]/.test(text2) ? JSON.parse(text2) : void 0;
  } catch {
    return void 0;
  }
}
function isOfClass(value, { prototype, name }) {
  return Object.getPrototypeOf(value) === prototype || classNames(value)[0] === name;
}
function hasNamedKey(list) {
  return /\D/.test(Object.keys(list).at(-1) ?? "");
}
function placeOf(verdict) {
  return isSensitive(verdict) || verdict === "url" ? verdict : "plain";
}
var TooLargeError = class extends RangeError {
};
var MaskedCopier = class _MaskedCopier extends Walker {
  constructor(masker, describe, charsLeft = Infinity, maskBytes = (bytes) => bytes) {
    super(masker);
    this.describe = describe;
    this.charsLeft = charsLeft;
    this.maskBytes = maskBytes;
  }
  describe;
  charsLeft;
  maskBytes;
  /** By verdict, since an object that is used twice may be secret in only one of its places. */
  copies = /* @__PURE__ */ new Map();
  /** A list of records has the same few keys over and over. */
  keys = /* @__PURE__ */ new Map();
  /** By holder and key: the masked pieces of texts that were streamed. */
  replacements;
  /** Throws a `TooLargeError`, or a plain RangeError if the value is too deep. */
  copy(value) {
    return this.value(value, "plain");
  }
  replace(holder, key, piece) {
    const pieces = (this.replacements ??= /* @__PURE__ */ new Map()).get(holder) ?? /* @__PURE__ */ Object.create(null);
    pieces[key] = piece;
    this.replacements.set(holder, pieces);
  }
  replacementOf(holder, key) {
    return this.replacements?.get(holder)?.[key];
  }
  /** What masks a text. If it is JSON, it stays JSON. */
  editsOf(text2, verdict, given) {
    const edits = this.masker.spansIn(text2, verdict, given).map(([start, end]) => ({ start, end, text: maskAroundMasks(text2.slice(start, end), this.masker.mask) }));
    const json = edits.length > 0 && !isSensitive(verdict) ? parseJson(text2) : void 0;
    if (json === void 0 || parseJson(editPieces([text2], edits)[0])) return edits;
    return [editBetween(text2, JSON.stringify(new _MaskedCopier(this.masker).copy(json)))];
  }
  value(value, verdict, program) {
    if (value !== GETTER) this.spend(VALUE_COST_CHARS2);
    return super.value(value, verdict, program);
  }
  text(text2, verdict, given) {
    this.spend(text2.length);
    if (!given && this.masker.isUnremarkable(text2, verdict)) return text2;
    const edits = this.editsOf(text2, verdict, given);
    return edits.length > 0 ? editPieces([text2], edits)[0] : text2;
  }
  scalar(value) {
    return value;
  }
  unread(value, verdict) {
    if (value === GETTER) return this.tagged(void 0, verdict);
    return this.again(value, verdict) ?? this.keep(value, verdict, this.tagged(value, verdict));
  }
  /** A copy keeps shared parts and cycles. */
  again(value, verdict) {
    return this.copies.get(placeOf(verdict))?.get(value);
  }
  object(value, verdict, program) {
    if (this.ancestors.length >= MAX_DEPTH5) throw new RangeError(`The value is more than ${MAX_DEPTH5} levels deep.`);
    return this.keep(value, verdict, super.object(value, verdict, program));
  }
  list(list, verdict, program) {
    if (!isOfClass(list, Array) || hasNamedKey(list)) return this.described(list, verdict);
    const copy = this.keep(list, verdict, []);
    this.spend(list.length);
    const items = [];
    for (let i = 0; i < list.length; i++) items.push(ownField(list, i));
    if (isStreamed(items)) maskPieces(items, true, this);
    else if (items.length > 1 && items.every(types.isUint8Array)) this.maskChunks(items);
    const visit = this.itemVisitor(items, items.length, verdict, program);
    for (let i = 0; i < items.length; i++) {
      if (Object.hasOwn(list, i)) copy[i] = visit(i, this.replacementOf(items, i) ?? this.replacementOf(list, i));
    }
    copy.length = items.length;
    return copy;
  }
  record(record2, verdict) {
    const names = Object.keys(record2);
    if (this.describe && Object.getOwnPropertyNames(record2).length > names.length)
      return this.described(record2, verdict);
    const hasOddKey = names.includes("__proto__");
    const copy = Object.getPrototypeOf(record2) && !hasOddKey ? {} : /* @__PURE__ */ Object.create(null);
    this.keep(record2, verdict, copy);
    for (const name of names) {
      if (this.keys.has(name)) this.spend(name.length);
      copy[this.key(name).shown] = this.named(record2, name, verdict);
    }
    return hasOddKey && this.describe ? new Tagged("entries", Object.entries(copy)) : copy;
  }
  instance(value, verdict) {
    if (types.isDate(value)) return new Date(Date.prototype.getTime.call(value));
    if (types.isSet(value) && isOfClass(value, Set)) {
      const copy = this.keep(value, verdict, /* @__PURE__ */ new Set());
      for (const item of Set.prototype.values.call(value)) copy.add(this.value(item, verdict));
      return copy;
    }
    if (types.isMap(value) && isOfClass(value, Map)) {
      const [copy, entries] = [this.keep(value, verdict, /* @__PURE__ */ new Map()), [...Map.prototype.entries.call(value)]];
      const record2 = Object.fromEntries(entries.filter(([key]) => typeof key === "string"));
      for (const [key, item] of entries) {
        copy.set(
          this.copy(key),
          typeof key === "string" ? this.named(record2, key, verdict) : this.value(item, verdict)
        );
      }
      return copy;
    }
    const isBytes = ArrayBuffer.isView(value) || types.isArrayBuffer(value);
    return isBytes ? this.bytes(value, verdict) : this.described(value, verdict);
  }
  wrapper() {
    return this.masker.mask("");
  }
  maskWhole(copy) {
    return typeof copy === "string" ? copy : this.masker.mask(inspect(copy));
  }
  /** A container is kept before it is filled, since it may hold itself. */
  keep(value, verdict, copy) {
    const place = placeOf(verdict);
    (this.copies.get(place) ?? this.copies.set(place, /* @__PURE__ */ new Map()).get(place)).set(value, copy);
    return copy;
  }
  /** For an object that is not plain data. */
  described(value, verdict) {
    this.keep(value, verdict, new Tagged("unkept", "a cycle"));
    return this.tagged(value, verdict);
  }
  tagged(value, verdict) {
    const { tag, data } = this.describe(value);
    return new Tagged(tag, this.value(data, verdict));
  }
  /** A list of byte arrays is mostly one body, as it arrived. */
  maskChunks(chunks) {
    if (chunks.reduce((sum2, { length }) => sum2 + length, 0) > this.charsLeft) return;
    const bytes = Buffer.concat(chunks);
    const masked = Buffer.from(this.maskBytes(bytes));
    if (masked.equals(bytes)) return;
    const edited = editChunks(chunks, [editBetween(bytes.toString("latin1"), masked.toString("latin1"))]);
    edited.forEach(
      (chunk, i) => this.replace(chunks, String(i), Buffer.isBuffer(chunks[i]) ? Buffer.from(chunk) : chunk)
    );
  }
  key(name) {
    let key = this.keys.get(name);
    if (!key)
      this.keys.set(name, key = { shown: this.text(name, "plain"), naming: namingOf(name, this.masker.scanner) });
    return key;
  }
  named(holder, name, outer) {
    return this.field(holder, this.key(name).naming, this.replacementOf(holder, name) ?? ownField(holder, name), outer);
  }
  bytes(value, verdict) {
    const own2 = ArrayBuffer.isView(value) ? Buffer.from(value.buffer, value.byteOffset, value.byteLength) : Buffer.from(value);
    this.spend(own2.length);
    if (isSensitive(verdict)) return this.masker.mask(own2.toString("latin1"));
    const kind = Reflect.get(BYTES, Symbol.toStringTag, value);
    const bytes = new Uint8Array(kind === void 0 || kind.includes("8") ? this.maskBytes(own2) : own2);
    if (Buffer.isBuffer(value)) return Buffer.from(bytes.buffer);
    if (kind === void 0) return types.isDataView(value) ? new DataView(bytes.buffer) : bytes.buffer;
    return new globalThis[kind](bytes.buffer);
  }
  spend(chars) {
    if ((this.charsLeft -= chars) < 0) throw new TooLargeError("The value is too large.");
  }
};

// src/redact/whole/body.ts
var RECORD = /^(data: ?|\w:(?=["[{])|(?=[[{]))(.+)/gm;
var STREAM = /^\s*(?:\{|\[.*\]\r?\n\[|\w:["[{]|(?:data|event|id|retry)?:)/;
var UTF16 = /^(?:\xff\xfe|(?:[\t-~]\0){4})/;
function decode(bytes) {
  const whole = [0, 1, 2, 3].map((less) => bytes.subarray(0, bytes.length - less)).find((each) => isUtf8(each));
  const encoding = whole ? "utf8" : "latin1";
  return { text: (whole ?? bytes).toString(encoding), encoding };
}
function maskBody(chunks, isComplete, masker) {
  const maskAs = (given, text3, encoding2) => {
    let [read2, readBytes] = [0, 0];
    const byteAt = (at) => readBytes += Buffer.byteLength(text3.slice(read2, read2 = at), encoding2);
    const edits = editsOfBody(text3, isComplete, new MaskedCopier(masker)).map((edit) => ({
      start: byteAt(edit.start),
      end: byteAt(edit.end),
      text: Buffer.from(edit.text, encoding2 === "latin1" ? "utf8" : encoding2).toString("latin1")
    }));
    return edits.length > 0 ? editChunks(given, edits) : given;
  };
  const bytes = Buffer.concat(chunks);
  const wide = UTF16.test(bytes.toString("latin1", 0, 8)) ? maskAs(chunks, bytes.toString("utf16le"), "utf16le") : chunks;
  const { text: text2, encoding } = decode(wide === chunks ? bytes : Buffer.concat(wide));
  return maskAs(wide, text2, encoding);
}
function editsOfBody(text2, isComplete, copier) {
  const records = recordsOf(text2);
  const values = records.map(({ value }) => value);
  if (records.length > 1 || !isComplete) maskPieces(values, isComplete, copier);
  const edits = [];
  let from = 0;
  function maskTextUpTo(end, isCutShort) {
    const part2 = text2.slice(from, end);
    const given = isCutShort ? unfinishedToken(part2) : void 0;
    for (const edit of given || !/^\s*(?:data: ?)?$/.test(part2) ? copier.editsOf(part2, "plain", given) : []) {
      edits.push({ ...edit, start: from + edit.start, end: from + edit.end });
    }
  }
  for (const [i, { start, source, value }] of records.entries()) {
    maskTextUpTo(start, false);
    const masked = copier.copy(copier.replacementOf(values, String(i)) ?? value);
    if (!isDeepStrictEqual(masked, value)) {
      edits.push(editBetween(source, value === source ? masked : JSON.stringify(masked), start));
    }
    from = start + source.length;
  }
  maskTextUpTo(text2.length, !isComplete);
  return edits;
}
function recordsOf(text2) {
  const whole = parseJson(text2);
  if (whole) return [{ start: 0, source: text2, value: whole }];
  if (!STREAM.test(text2)) return [];
  return [...text2.matchAll(RECORD)].flatMap(({ 1: label2 = "", 2: source = "", index }) => {
    const isPlainEvent = label2.startsWith("data") && !/^(?:\[DONE|\[?\{|\s*$)/.test(source);
    const value = parseJson(source) ?? parseString(source) ?? (isPlainEvent ? source : void 0);
    return value === void 0 ? [] : [{ start: index + label2.length, source, value }];
  });
}
function parseString(source) {
  const list = source[0] === '"' ? parseJson(`[${source}]`) : void 0;
  return list?.length === 1 ? list[0] : void 0;
}

// src/redact/redactor.ts
var MAX_LABEL_CHARS = 200;
var DIGEST_CHARS = 8;
var WITHHELD = "[Withheld, as the call held too many secrets to check]";
var MAX_CACHED_TOOLS = 1e3;
var MAX_OPEN_INTENTS = 64;
var ValueRedactor = class {
  /** `options` stay those in force, from which another thread can make an equal redactor. */
  constructor(options) {
    this.options = options;
    this.argv = (options.argv ?? process.argv).slice(1);
    this.mask = createMask(options.key);
    this.extend({ personal: /^(?:1|true)$/i.test((options.env ?? process.env).BLACKBOX_PERSONAL ?? "") });
  }
  options;
  limits;
  masker;
  writer;
  mask;
  /** The secrets that are masked by their value, for a process that must hand their digests on to the next. */
  known = new KnownSecrets();
  given;
  echoes = new Echoes();
  /** The same for the parts of URLs. */
  urlParts = this.echoes.urlParts;
  secretsOfStart = /* @__PURE__ */ new WeakMap();
  /** By tool, since an intent is answered by that tool's next outcome. */
  secretsOfIntent = /* @__PURE__ */ new Map();
  /** A crash may quote the call before it. */
  secretsOfLastCall;
  tools = /* @__PURE__ */ new Map();
  /** A copy, since some programs take their flags out of the list as they read them. */
  argv;
  /** Adds checked options to those in force, from the next line on. Lists are joined, and a given limit replaces the old. */
  extend(redact, limits) {
    this.limits = withDefaults(limits, this.options.limits);
    const rules = joinRules(this.options.redact, redact);
    this.options = { ...this.options, redact: rules, limits: this.limits };
    const mask = rules.personal ? (value) => this.mask(usualSpelling(value)) : this.mask;
    const scanner = new Scanner(rules, this.known);
    if (redact?.allow?.length)
      this.known.forget((secret, origin) => origin === "given" || origin !== "listed" && scanner.isAllowed(secret));
    for (const secret of rules.secrets ?? []) if (secret) this.known.learn(secret, "listed");
    this.given = new GivenSecrets(scanner, this.options.env ?? process.env, this.argv);
    this.given.learn();
    this.masker = new Masker(scanner, this.echoes, mask);
    this.writer = new JsonWriter(this.masker, this.limits);
    this.tools.clear();
  }
  /** A snapshot's reason or a stack: masked as a failure is, well-formed and at most `maxChars` long. */
  text(value, maxChars) {
    this.given.learn();
    this.begin();
    this.echoes.isInFailure = true;
    return this.describe(value, "plain", maxChars);
  }
  /** The same for a name, which is masked as arguments are. */
  name(value, maxChars) {
    this.begin();
    return this.describe(value, "plain", maxChars);
  }
  /** Masks the credentials among a request's headers from now on. They may be in any form that a client takes. */
  learnHeaders(headers) {
    learnHeaders(headers, this.masker.scanner);
  }
  /** The same for a request's URL, or its path and query. */
  learnUrl(url) {
    this.begin();
    this.masker.collect(url.slice(0, this.limits.maxLineBytes), "url");
  }
  /** Masks from now on whatever would be masked in this value, which is not itself recorded. */
  learn(value) {
    this.begin();
    this.writer.write(value);
  }
  /** The texts that a line could show of some JSON values, not masked, for a caller that knows secrets only by digest. */
  textsIn(values) {
    return new TextLister(this.masker, this.limits.maxDepth).textsIn(values);
  }
  /**
   * A masked deep copy with nothing cut, for a rerun. `source` is the call that the value belongs to.
   * Throws a RangeError past `maxChars`, or if the call held too many secrets to check. Unlike a line, it shares strings.
   */
  whole(value, describe, maxChars, source = {}) {
    const maskBytes = (bytes) => maskBody([bytes], true, this.masker)[0];
    return this.uncut(source, () => new MaskedCopier(this.masker, describe, maxChars, maskBytes).copy(value));
  }
  /** An HTTP body, masked as a whole, in as many chunks. JSON stays JSON. Throws as `whole` does. */
  pieces(chunks, isComplete, source = {}) {
    return this.uncut(source, () => maskBody(chunks, isComplete, this.masker));
  }
  /** Equal texts get equal digests within a folder, and nobody without its key can test a guess against one. */
  digest(text2) {
    return this.mask(text2).slice(-DIGEST_CHARS);
  }
  /** Call before masking anything. `start` is the line of the call that it belongs to, if that was written earlier. */
  begin(start) {
    this.echoes.call = start && this.secretsOfStart.get(start);
    this.echoes.isInFailure = false;
    this.given.learnIfDue();
  }
  uncut({ start, isFailure = false }, mask) {
    this.begin(start);
    if (isFailure) this.given.learnBeforeFailure();
    this.echoes.isInFailure = isFailure;
    const secretsBefore = this.echoes.count;
    const masked = mask();
    if (this.echoes.call?.isIncomplete) throw new RangeError("The call held too many secrets to check.");
    if (start && this.echoes.call) this.secretsOfStart.set(start, this.echoes.call);
    return this.echoes.count > secretsBefore ? mask() : masked;
  }
  /** Takes in the secrets of the earlier line that this one answers. */
  recall(tool, isCrash) {
    if (this.secretsOfIntent.size === 0 && !this.secretsOfLastCall) return;
    const earlier = this.secretsOfIntent.get(tool) ?? (isCrash ? this.secretsOfLastCall : void 0);
    this.secretsOfIntent.delete(tool);
    for (const secret of earlier?.secrets.keys() ?? []) this.echoes.add(secret);
    if (earlier?.isIncomplete) this.echoes.giveUp();
  }
  keepSecrets(fields2) {
    const secrets = this.echoes.call;
    if (fields2.kind !== "guard") this.secretsOfLastCall = secrets;
    if (!secrets) return;
    this.secretsOfStart.set(fields2, secrets);
    if (!isIntent(fields2)) return;
    if (this.secretsOfIntent.size >= MAX_OPEN_INTENTS)
      this.secretsOfIntent.delete(this.secretsOfIntent.keys().next().value);
    this.secretsOfIntent.set(fields2.tool, secrets);
  }
  quotable(text2) {
    return this.echoes.call?.isIncomplete ? WITHHELD : this.describe(text2, "plain", this.limits.maxStringChars);
  }
  value(value) {
    const secretsBefore = this.echoes.count;
    const json = this.writer.write(value);
    return this.echoes.count > secretsBefore && typeof value !== "string" ? this.withoutEchoes(value, json) : json;
  }
  /** Writes a value again if it may quote a secret that was named only later. A cut can have left a part of one. */
  withoutEchoes(value, json) {
    return this.echoes.call.isIn(json) || json.includes(" chars]") ? this.writer.write(value) : json;
  }
  tool(name) {
    let shown = this.tools.get(name);
    if (shown !== void 0 && !this.masker.holdsKnown(shown)) return shown;
    shown = this.describe(name ?? "unknown", "public", MAX_LABEL_CHARS);
    if (this.tools.size >= MAX_CACHED_TOOLS) this.tools.clear();
    if (shown === name) this.tools.set(shown, shown);
    return shown;
  }
  label(value) {
    const isPlainNumber = typeof value === "number" && !this.masker.isSecretNumber(String(value), "public");
    if (!isPlainNumber) return this.describe(value, "public", MAX_LABEL_CHARS);
    return Number.isFinite(value) ? value : void 0;
  }
  describe(value, verdict, maxChars) {
    if (typeof value !== "object" || value === null) {
      return detach(this.masker.text(typeof value === "string" ? value : describePrimitive(value), verdict, maxChars));
    }
    const json = this.value(value);
    return detach(cut(json[0] === '"' ? JSON.parse(json) : json, maxChars));
  }
};

// src/fields/event.ts
var EVENT_FIELDS = [
  "tool",
  "kind",
  "role",
  "args",
  "phase",
  "id",
  "agent",
  "meta",
  "ms",
  "ok",
  "code",
  "error",
  "status",
  "fault",
  "model",
  "digest",
  "stack",
  "retry_after_ms",
  "duplicate",
  "note",
  "result"
];
function readEvent(given) {
  if (typeof given === "string") return { tool: given };
  if (typeof given !== "object" || given === null) return {};
  try {
    const event = given;
    return {
      tool: event.tool,
      kind: event.kind,
      role: event.role,
      args: event.args,
      phase: event.phase,
      id: event.id,
      agent: event.agent,
      meta: event.meta,
      ms: event.ms,
      ok: event.ok,
      code: event.code,
      error: event.error,
      status: event.status,
      fault: event.fault,
      model: event.model,
      digest: event.digest,
      stack: event.stack,
      retry_after_ms: event.retry_after_ms,
      duplicate: event.duplicate,
      note: event.note,
      result: event.result
    };
  } catch {
    return Object.fromEntries(EVENT_FIELDS.map((field) => [field, peek(given, field)]));
  }
}
var MAX_MODEL_CALLS = 64;
var MAX_MODEL_RESULTS = 16;
function isDigest(value) {
  return typeof value === "string" && /^[0-9a-f]{8}$/.test(value);
}
function readModel(given, label2) {
  const model = {};
  for (const key of ["name", "finish", "requestId"]) {
    const text2 = peek(given, key);
    if (typeof text2 === "string") model[key] = label2(text2);
  }
  for (const key of ["inputTokens", "outputTokens", "messages", "requestBytes", "responseBytes"]) {
    const count = peek(given, key);
    if (Number.isSafeInteger(count) && count >= 0) model[key] = count;
  }
  const conversation = peek(given, "conversation");
  if (isDigest(conversation)) model.conversation = conversation;
  model.calls = firstItems(peek(given, "calls"), MAX_MODEL_CALLS)?.filter((name) => typeof name === "string").map(label2);
  model.results = firstItems(peek(given, "results"), MAX_MODEL_RESULTS)?.flatMap((result) => {
    const [tool, digest] = [peek(result, "tool"), peek(result, "digest")];
    return typeof tool === "string" ? [{ tool: label2(tool), digest: isDigest(digest) ? digest : void 0 }] : [];
  });
  return model;
}
function firstItems(list, count) {
  if (!isInspectable(list) || !Array.isArray(list)) return void 0;
  return Array.from({ length: Math.min(list.length, count) }, (_, i) => peek(list, i));
}

// src/fields/fit.ts
var TEXTS = ["tool", "code", "id", "agent", "note", "error", "stack", "place"];
var VALUES = ["args", "meta", "result", "model"];
var LEAST_SHARE_BYTES = 64;
var NOTE_BYTES = 36;
var SCOPE_NUMBER_BYTES = 20;
var bytesOf = (value) => Buffer.byteLength(canonicalJson(value));
var sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
var lengthOf = (text2) => typeof text2 === "string" ? text2.length : 0;
function fitLine(fields2, maxLineBytes, spared) {
  const roomBytes2 = Math.floor(
    (maxLineBytes - MAX_FRAME_BYTES - scopeBytes(fields2)) * (fields2.phase === "start" ? 0.75 : 1)
  );
  if (mostBytes(fields2) <= roomBytes2) return fields2;
  const parts = fields2;
  const isValue = (part2) => VALUES.includes(part2);
  const sizeOf2 = (part2) => isValue(part2) ? Buffer.byteLength(parts[part2]) : bytesOf(parts[part2]);
  const present = [...TEXTS, ...VALUES].filter((part2) => typeof parts[part2] === "string");
  const sparedBytes = sum(present.filter((part2) => spared.includes(part2)).map(sizeOf2));
  const canSpare = sparedBytes <= 0.75 * roomBytes2;
  const open = canSpare ? present.filter((part2) => !spared.includes(part2)) : present;
  const shareBytes = fairShare(open.map(sizeOf2), roomBytes2 - (canSpare ? sparedBytes : 0));
  for (const part2 of open.filter((each) => sizeOf2(each) > shareBytes)) {
    parts[part2] = detach(
      (part2 === "model" ? shrinkModel : isValue(part2) ? shrinkJson : shrinkText)(parts[part2], shareBytes)
    );
  }
  return fields2;
}
function scopeBytes({ run, runSeq }) {
  return run === void 0 ? 0 : Buffer.byteLength(quote(run)) + SCOPE_NUMBER_BYTES * (2 + (runSeq?.length ?? 0));
}
function mostBytes({ args, meta, result, model, tool, code, id, agent, note, error, stack, place }) {
  const labels = tool.length + lengthOf(code) + lengthOf(id) + lengthOf(agent);
  const texts = labels + lengthOf(note) + lengthOf(error) + lengthOf(stack) + lengthOf(place);
  return 3 * (args.length + lengthOf(meta) + lengthOf(result) + lengthOf(model)) + 6 * texts + 2 * TEXTS.length;
}
function fairShare(sizes, total) {
  let left = total;
  for (const [i, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share2 = Math.floor(left / (sizes.length - i));
    if (size > share2) return share2;
    left -= size;
  }
  return Infinity;
}
function shrinkJson(json, maxBytes) {
  return canonicalJson(shrink(JSON.parse(json), maxBytes));
}
function shrinkModel(json, maxBytes) {
  const keys = Object.entries(JSON.parse(json)).sort((a, b) => bytesOf(a[1]) - bytesOf(b[1]));
  while (keys.length > 0 && bytesOf(Object.fromEntries(keys)) > maxBytes) keys.pop();
  return canonicalJson(Object.fromEntries(keys));
}
function shrinkText(text2, maxBytes) {
  let [fits, tooLong] = [0, Math.min(text2.length, maxBytes)];
  while (tooLong - fits > 1) {
    const middle = fits + tooLong >>> 1;
    if (bytesOf(cut(text2, middle)) <= maxBytes) fits = middle;
    else tooLong = middle;
  }
  return cut(text2, fits);
}
function shrink(value, maxBytes) {
  if (bytesOf(value) <= maxBytes) return value;
  if (typeof value === "string") return shrinkText(value, maxBytes);
  if (typeof value !== "object" || value === null || maxBytes < NOTE_BYTES) return "\u2026";
  return Array.isArray(value) ? shrinkArray(value, maxBytes - NOTE_BYTES) : shrinkObject(value, maxBytes - NOTE_BYTES);
}
function share(members, roomBytes2) {
  const leastBytes = Math.max(LEAST_SHARE_BYTES, roomBytes2 >> 4);
  let left = roomBytes2;
  const tooMany = members.findIndex((each) => (left -= each.frameBytes + Math.min(each.valueBytes, leastBytes)) < 0);
  const kept = tooMany < 0 ? members : members.slice(0, tooMany);
  const shareBytes = fairShare(
    kept.map((each) => each.valueBytes),
    roomBytes2 - sum(kept.map((each) => each.frameBytes))
  );
  return kept.map((each) => each.valueBytes > shareBytes ? { ...each, value: shrink(each.value, shareBytes) } : each);
}
function shrinkArray(items, roomBytes2) {
  const noteAt = items.findIndex((item) => countInNote(item) > 0);
  const [head, tail] = noteAt < 0 ? [items, items] : [items.slice(0, noteAt), items.slice(noteAt + 1)];
  const count = noteAt < 0 ? items.length : items.length - 1;
  const members = [];
  for (let i = 0; members.length < count; i++) {
    for (const [key, value] of [
      ["tail", tail.at(-1 - i)],
      ["head", head[i]]
    ]) {
      if (value !== void 0 && members.length < count)
        members.push({ key, value, valueBytes: bytesOf(value), frameBytes: 1 });
    }
  }
  const kept = share(members, roomBytes2);
  const keptOf = (end) => kept.filter(({ key }) => key === end).map(({ value }) => value);
  const leftOut = countInNote(items[noteAt]) + count - kept.length;
  return [...keptOf("head"), ...leftOut > 0 ? [cutNote(leftOut, "items")] : [], ...keptOf("tail").reverse()];
}
function shrinkObject(object, roomBytes2) {
  const cutBefore = countInNote(object[MORE_KEYS]);
  const members = Object.entries(object).filter(([key]) => key !== MORE_KEYS || cutBefore === 0).map(([key, value]) => ({ key, value, valueBytes: bytesOf(value), frameBytes: bytesOf(key) + 2 })).sort((a, b) => a.valueBytes - b.valueBytes);
  const kept = share(members, roomBytes2).map(({ key, value }) => [key, value]);
  const leftOut = cutBefore + members.length - kept.length;
  return Object.fromEntries(leftOut > 0 ? [...kept, [MORE_KEYS, cutNote(leftOut, "keys")]] : kept);
}

// src/fields/redactor.ts
var MAX_PLACE_CHARS = 1200;
var MAX_RUN_CHARS = 100;
var NO_ARGS = "{}";
var NOTHING = [];
var FROM_START = ["tool", "args", "id", "agent"];
function createRedactor(options) {
  return new Redactor(options);
}
var isGiven = (value) => value !== void 0 && value !== null;
var finite = (value) => Number.isFinite(value) ? value : null;
var statusOf = ({ status }) => Number.isInteger(status) ? status : 0;
var hasFailed = (event) => isGiven(event.error ?? event.code) || statusOf(event) >= 400;
var isTrouble = (event) => event.ok === false || event.kind === "guard" || isGiven(event.stack) || hasFailed(event);
var isAnswer = (event) => event.phase !== "start" && isGiven(event.ok ?? event.code ?? event.error ?? event.status);
var Redactor = class extends ValueRedactor {
  /** Any value at all to a line's fields. `scope` is safe already: it is copied as it is, also to the outcome. */
  event(given, scope) {
    const event = readEvent(given);
    this.begin();
    const failure = this.prepareOutcome(event);
    const kind = event.kind === "write" || event.kind === "guard" ? event.kind : "read";
    const args = isGiven(event.args) ? this.value(event.args) : NO_ARGS;
    const fields2 = emptyFields(this.tool(event.tool), kind, args);
    if (event.phase === "start") fields2.phase = "start";
    if (ROLES.includes(event.role)) fields2.role = event.role;
    const secretsInArgs = this.echoes.count;
    if (isAnswer(event)) this.recall(fields2.tool, isGiven(event.stack));
    this.addOutcome(fields2, event, failure, null);
    if (this.echoes.count > secretsInArgs && args !== NO_ARGS) fields2.args = this.withoutEchoes(event.args, args);
    if (this.options.redact.args === "digest" && args !== NO_ARGS) {
      fields2.args = `{"digest":"${this.mask(args)}"}`;
    }
    if (isGiven(event.id)) fields2.id = this.label(event.id);
    if (isGiven(event.agent)) fields2.agent = this.describe(event.agent, "public", MAX_LABEL_CHARS);
    if (scope) copyScope(scope, fields2);
    this.keepSecrets(fields2);
    return fitLine(fields2, this.limits.maxLineBytes, NOTHING);
  }
  /** The result line of `start`, the very object that `event` gave. `ms` is used when the outcome has none. */
  outcome(start, given, ms) {
    const outcome = readEvent(given);
    this.begin(start);
    const fields2 = emptyFields(start.tool, start.kind, start.args);
    this.addOutcome(fields2, outcome, this.prepareOutcome(outcome), finite(ms));
    if (start.role !== void 0) fields2.role = start.role;
    if (start.id !== void 0) fields2.id = start.id;
    if (start.agent !== void 0) fields2.agent = start.agent;
    if (start.meta !== void 0) fields2.meta ??= start.meta;
    copyScope(start, fields2);
    this.secretsOfLastCall = this.echoes.call;
    return fitLine(fields2, this.limits.maxLineBytes, FROM_START);
  }
  /** Frames of the bot's code, masked and bounded. */
  place(frames) {
    return this.name(frames, MAX_PLACE_CHARS);
  }
  /** Adds to a failed call's line where the call was made. */
  addPlace(fields2, place) {
    if (place === void 0) return;
    fields2.place = this.place(place);
    fitLine(fields2, this.limits.maxLineBytes, FROM_START);
  }
  /** A run's id, masked and bounded. Long ids that differ stay different. */
  runId(id) {
    this.begin();
    const masked = this.describe(id, "public", this.limits.maxLineBytes);
    if (masked.length <= MAX_RUN_CHARS && Buffer.byteLength(quote(masked)) <= 2 * MAX_RUN_CHARS) return masked;
    const digest = this.digest(typeof id === "string" ? id : masked);
    return detach(`${shrinkText(masked, MAX_RUN_CHARS - DIGEST_CHARS)}~${digest}`);
  }
  /** Reads what went wrong, if anything did, and brings the known secrets up to date for it. */
  prepareOutcome(event) {
    const failure = hasFailed(event) || statusOf(event) > 0 ? readFailure(event.error, event) : void 0;
    if (isGiven(event.stack)) this.given.learn();
    else if (isTrouble(event)) {
      const said = [failure?.code, ...failure?.messages.length ? failure.messages : [event.error]];
      this.given.learnBeforeFailure([...said, event.note, event.meta, event.result]);
    }
    return failure;
  }
  addOutcome(fields2, event, failure, ms) {
    this.echoes.isInFailure = isTrouble(event);
    fields2.ms = finite(event.ms) ?? ms;
    fields2.ok = typeof event.ok === "boolean" ? event.ok : hasFailed(event) ? false : null;
    fields2.retry_after_ms = finite(event.retry_after_ms) ?? failure?.retry_after_ms ?? null;
    fields2.duplicate = typeof event.duplicate === "boolean" ? event.duplicate : failure?.duplicate ?? null;
    if (fields2.ok === false) {
      const fault = FAULTS.includes(event.fault) ? event.fault : failure?.fault;
      if (failure?.status) fields2.status = failure.status;
      if (fault) fields2.fault = fault;
    }
    if (isGiven(event.model))
      fields2.model = canonicalJson(readModel(event.model, (name) => this.describe(name, "public", MAX_LABEL_CHARS)));
    if (isDigest(event.digest)) fields2.digest = event.digest;
    const mayShowValues = !this.echoes.call?.isIncomplete;
    const secretsBefore = this.echoes.count;
    const messages = failure?.messages ?? NOTHING;
    this.addQuotable(fields2, event, messages, mayShowValues);
    if (this.echoes.count > secretsBefore && isGiven(event.meta ?? event.error ?? event.stack ?? event.note)) {
      this.addQuotable(fields2, event, messages, mayShowValues);
    }
    const code = event.code ?? (fields2.ok === false || isGiven(event.error) ? failure?.code : null);
    if (isGiven(code)) fields2.code = this.label(code) ?? null;
    this.echoes.isInFailure = false;
  }
  /** Adds the parts that may quote a secret of the call. */
  addQuotable(fields2, event, messages, mayShowValues) {
    if (isGiven(event.meta)) fields2.meta = this.value(mayShowValues ? event.meta : WITHHELD);
    if (event.result !== void 0) fields2.result = this.value(mayShowValues ? event.result : WITHHELD);
    if (isGiven(event.error)) {
      const texts = (messages.length > 0 ? messages : [event.error]).map((each) => this.errorText(each));
      fields2.error = texts.length > 1 ? detach(cut([...new Set(texts)].join(": "), this.limits.maxStringChars)) : texts[0];
    }
    const { stack } = event;
    if (isGiven(stack))
      fields2.stack = this.errorText(typeof stack === "string" ? ownPartOf(stack, event.error) : stack);
    if (isGiven(event.note)) fields2.note = this.quotable(event.note);
  }
  errorText(text2) {
    return this.quotable(typeof text2 === "string" ? withoutPayload(text2) : text2);
  }
};
function ownPartOf(stack, error) {
  const message = peek(error, "message");
  const quotesFrames = typeof message === "string" && /\n[ \t]*at /.test(message);
  return withoutQuotedSource(quotesFrames ? stack.replace(message, () => message.split("\n", 1)[0]) : stack);
}
function copyScope({ run, runSeq, parent }, fields2) {
  if (run !== void 0) fields2.run = run;
  if (runSeq !== void 0) fields2.runSeq = runSeq;
  if (parent !== void 0) fields2.parent = parent;
}
function emptyFields(tool, kind, args) {
  return { tool, kind, args, ms: null, ok: null, code: null, retry_after_ms: null, duplicate: null, note: null };
}

// src/ring/ending.ts
var V8_GIVES_UP_SHARE = 0.8;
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
  return wasFilling(heap, V8_GIVES_UP_SHARE) || wasFilling(resident, FULL_CONTAINER_SHARE);
}
function inferredEnding({ boot, host, crashed, isWorker }, stored) {
  const { signalIsFatal, vitals = [], fullAt = "", aliveAt = "" } = stored;
  if (crashed) return { how: "uncaught" };
  if (isWorker) return { how: "closed" };
  if (signalIsFatal) return { how: "signal" };
  if (boot !== void 0 && host === node_os_default.hostname() && boot !== (bootId() ?? boot)) return { how: "reboot" };
  return ranOutOfMemory(vitals) || fullAt > aliveAt ? { how: "out-of-memory", likely: true } : { how: "killed" };
}
function processOf(state, stored, isLive) {
  if (!state || state.client) return {};
  const { signal, signalIsFatal, isSaved, fullAt, ending, ...facts } = stored;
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

// src/ring/default-dir.ts
function defaultDir() {
  return process.env.BLACKBOX_DIR || ".blackbox";
}

// src/ring/runs/limits.ts
var MIB2 = 1024 * 1024;
var MAX_RUN_LINES = 2e4;
var KEPT_SHARE = 0.75;
var MAX_SPARED_LINES = 256;
function dropMiddle({ lines, dropped }, maxLines, maxBytes, bytesOf2) {
  function countFitting(fromAnEnd) {
    let bytesLeft = KEPT_SHARE * maxBytes / 2;
    const count2 = fromAnEnd.findIndex(
      (line, index) => (bytesLeft -= bytesOf2(line)) < 0 || index >= KEPT_SHARE * maxLines / 2
    );
    return count2 === -1 ? fromAnEnd.length : Math.max(1, count2);
  }
  const [headEnd, tailStart] = [countFitting(lines), lines.length - countFitting(lines.toReversed())];
  if (tailStart <= headEnd) return { lines, dropped };
  const [afterN, beforeN] = [lines[headEnd - 1].n, lines[tailStart].n];
  const answered = new Set(lines.map(({ of }) => of));
  const spared = lines.slice(headEnd, tailStart).filter(({ n, of, phase }) => phase === "start" ? !answered.has(n) : of !== void 0 && of <= afterN).slice(0, MAX_SPARED_LINES);
  const count = tailStart - headEnd - spared.length;
  if (count === 0) return { lines, dropped };
  return {
    lines: [...lines.slice(0, headEnd), ...spared, ...lines.slice(tailStart)],
    dropped: {
      lines: count + (dropped?.lines ?? 0),
      afterN: Math.min(afterN, dropped?.afterN ?? Infinity),
      beforeN: Math.max(beforeN, dropped?.beforeN ?? 0)
    }
  };
}

// src/ring/runs/open-runs.ts
var sizeOf = ({ start, end }) => end - start;
var OVERFLOW_LINE_BYTES = 64 * 1024;
var MAX_BORROWED_BYTES = 4 * 1024 * 1024;

// src/ring/runs/file.ts
var SLACK_BYTES = 4 * 1024 * 1024;
var RETRY_MS = 1e3;
var ROOM_CHECK_BYTES = 16 * 1024;
function countOf3({ opening, lines, dropped }) {
  return { seq: opening.seq, lastN: lines.at(-1)?.n ?? 0, lines: lines.length + (dropped?.lines ?? 0), dropped };
}
function encodeLines(lines, lastRow) {
  const row = encodeRow(lastRow);
  const buffer = Buffer.allocUnsafe(lines.reduce((length, line) => length + sizeOf(line), row.length));
  let offset = 0;
  for (const { bytes, start, end } of lines) offset += bytes.copy(buffer, offset, start, end);
  row.copy(buffer, offset);
  return buffer;
}
var RunsFile = class {
  #options;
  #path;
  #stored = /* @__PURE__ */ new Map();
  /** The runs that come into the file only if a line of theirs is about to leave the ring. */
  #deferred = /* @__PURE__ */ new Set();
  /** Set while the ring is open, and so the folder is ours. */
  #identity;
  #writerRow = Buffer.alloc(0);
  #file;
  #size = 0;
  #nextSizeCheck = SLACK_BYTES;
  #isPrepared = false;
  #hasUnsyncedLines = false;
  /** When a write last failed, unless the file has been written anew since. */
  #failedAtMs;
  constructor(options) {
    this.#options = options;
    this.#path = join(options.dir, RUNS_FILE);
  }
  /** The ring has been opened, perhaps again after its folder was deleted. */
  attach(identity) {
    const { session, startedAt, sinceN, pid, host, chainId } = this.#identity = identity;
    this.#writerRow = encodeRow({ writer: { session, startedAt, sinceN, pid, host, chainId } });
    if (this.#stored.size > 0) this.#rewrite();
    else if (this.#failedAtMs !== void 0) this.#attempt(() => this.#delete());
  }
  /** The ring has been closed. The runs that are still open stay in the file, for the next writer to save. */
  detach() {
    this.#identity = void 0;
    this.#close();
  }
  add(run) {
    const stored = { spans: [], lastN: 0 };
    this.#stored.set(run, stored);
    this.#append(() => encodeRow({ open: run.opening }), stored);
  }
  defer(run) {
    this.#deferred.add(run);
  }
  addLastResult(run) {
    const { results, opening } = run;
    this.#append(() => encodeResult(results.at(-1), results.length - 1, opening.seq), this.#stored.get(run));
  }
  markCut(run) {
    if (this.#stored.has(run)) this.#append(() => encodeRow({ cut: run.opening.seq }));
  }
  /** Needs no sync: after a power cut, a run that had just ended may read as open, and nothing is lost. */
  remove(run) {
    if (this.#deferred.delete(run)) return;
    const { spans } = this.#stored.get(run);
    this.#stored.delete(run);
    if (!this.#identity) return void (this.#failedAtMs = Date.now());
    this.#attempt(() => {
      if (this.#stored.size === 0) return this.#delete();
      const spaces2 = Buffer.alloc(
        spans.reduce((most, { start, end }) => Math.max(most, end - start), 0),
        SPACE
      );
      for (const { start, end } of spans) this.#file?.write(spaces2, 0, end - start - 1, start);
    });
  }
  /** Makes the open runs' lines below `floor` durable here, before the ring lets them go. */
  *keepLinesBelow(floor) {
    for (const run of this.#deferred)
      if (run.lines[0] && run.lines[0].n < floor && this.#deferred.delete(run)) this.add(run);
    if (this.#stored.size === 0) return;
    if (this.#failedAtMs === void 0) this.#copyLines(floor);
    if (this.#failedAtMs !== void 0) this.#rewrite();
    if (!this.#hasUnsyncedLines || !this.#file) return;
    yield this.#file;
    this.#hasUnsyncedLines = false;
  }
  /** Call when the steps have failed. A retried sync can report success with the data gone. */
  assumeWritesLost() {
    if (this.#hasUnsyncedLines) this.#failedAtMs = Date.now();
  }
  #copyLines(floor) {
    const [lines, counts2] = [[], []];
    for (const [run, stored] of this.#stored) {
      const first = run.lines.findLastIndex(({ n }) => n <= stored.lastN) + 1;
      if (!(run.lines[first] && run.lines[first].n < floor)) continue;
      for (let index = first; index < run.lines.length; index++) lines.push(run.lines[index]);
      counts2.push(countOf3(run));
      stored.lastN = run.lines.at(-1).n;
    }
    if (counts2.length === 0) return;
    this.#hasUnsyncedLines = true;
    this.#append(() => encodeLines(lines, { counts: counts2 }));
    this.#attempt(() => {
      if (this.#file?.isInPlace(this.#size) === false) this.#rewrite();
      else if (this.#file) this.#prepareToSync();
    });
  }
  /** The row must be in memory already, since a file that is written anew takes it from there. */
  #append(encode, owner) {
    if (!this.#identity) return;
    if (this.#failedAtMs !== void 0) {
      if (Math.abs(Date.now() - this.#failedAtMs) >= RETRY_MS) this.#rewrite();
      return;
    }
    if (this.#isMostlyUnused()) return this.#rewrite();
    this.#attempt(() => {
      const span = this.#write(encode());
      const last = owner?.spans.at(-1);
      if (last?.end === span.start) last.end = span.end;
      else owner?.spans.push(span);
    });
  }
  #isMostlyUnused() {
    if (this.#size < this.#nextSizeCheck) return false;
    let usedBytes = 0;
    for (const run of this.#stored.keys()) usedBytes += run.lineBytes + run.resultBytes;
    this.#nextSizeCheck = this.#size + SLACK_BYTES / 4;
    return this.#size > 2 * usedBytes + SLACK_BYTES;
  }
  #write(row) {
    const bytes = this.#file ? row : Buffer.concat([this.#writerRow, row]);
    this.#requireRoom(this.#size, bytes.length);
    writeWhole(this.#file ??= this.#options.disk.create(this.#path), bytes, this.#size);
    this.#size += bytes.length;
    return { start: this.#size - row.length, end: this.#size };
  }
  /** Asking the disk costs as much as a small write, so it is asked only as the file passes each step of its size. */
  #requireRoom(size, moreBytes) {
    if (size % ROOM_CHECK_BYTES + moreBytes < ROOM_CHECK_BYTES) return;
    requireRoom(this.#options.disk, this.#options.dir, moreBytes + ROOM_CHECK_BYTES);
  }
  /** Most of these files are gone before they need a sync, so they are made in the cheapest way, and reopened here. */
  #prepareToSync() {
    const { disk, dir, durable } = this.#options;
    if (this.#isPrepared) return;
    const file = disk.open(this.#path);
    this.#file?.close();
    this.#file = file;
    if (durable) disk.syncFolder(dir);
    this.#isPrepared = true;
  }
  #rewrite() {
    const { disk, dir } = this.#options;
    const nextPath = join(dir, NEXT_RUNS_FILE);
    this.#attempt(() => {
      try {
        const { stored, size } = this.#writeNext(nextPath);
        this.#close();
        disk.rename(nextPath, this.#path);
        for (const [run, ofRun] of stored) this.#stored.set(run, ofRun);
        this.#size = size;
      } catch (error) {
        quietly(() => disk.remove(nextPath));
        throw error;
      }
      this.#nextSizeCheck = 2 * this.#size + SLACK_BYTES;
      this.#prepareToSync();
      this.#recover();
    });
  }
  #writeNext(path) {
    const { disk, durable } = this.#options;
    unlessAbsent(() => disk.remove(path));
    const file = disk.create(path);
    try {
      const written = this.#writeAll(file);
      if (durable) file.sync();
      return written;
    } finally {
      file.close();
    }
  }
  #writeAll(file) {
    const stored = /* @__PURE__ */ new Map();
    let size = 0;
    const write = (rows) => {
      const bytes = Buffer.concat(rows);
      this.#requireRoom(size, bytes.length);
      writeWhole(file, bytes, size);
      return { start: size, end: size += bytes.length };
    };
    write([this.#writerRow]);
    for (const run of this.#stored.keys()) {
      const { opening, results, lines, isCut } = run;
      const count = countOf3(run);
      const span = write([
        encodeRow({ open: opening }),
        ...results.map((json, row) => encodeResult(json, row, opening.seq))
      ]);
      write([encodeLines(lines, { counts: [count], cut: isCut ? opening.seq : void 0 })]);
      stored.set(run, { spans: [span], lastN: count.lastN });
    }
    return { stored, size };
  }
  #delete() {
    this.#close();
    unlessAbsent(() => this.#options.disk.remove(this.#path));
    this.#nextSizeCheck = SLACK_BYTES;
    this.#recover();
  }
  #close() {
    this.#file?.close();
    this.#file = void 0;
    this.#size = 0;
    this.#isPrepared = false;
  }
  #recover() {
    this.#failedAtMs = void 0;
    this.#hasUnsyncedLines = false;
    delete this.#identity.runLinesLost;
  }
  #attempt(action) {
    try {
      action();
    } catch (error) {
      this.#failedAtMs = Date.now();
      this.#hasUnsyncedLines = false;
      this.#identity.runLinesLost = true;
      this.#options.onFailure(error);
    }
  }
};

// src/snapshot/crash-loop.ts
var MAX_READ = 8;
var CRASH_NAME = /Z-crash(?:_\d+)?\.jsonl$/;
function causeOf2({ likeness, process: process2 }) {
  const { how, signal } = process2?.ending ?? {};
  return String(["uncaught", "exit", "drained"].includes(how) ? likeness : [how, signal]);
}
function countCrash(disk, dir, crash, at) {
  let crashes = { count: 1, since: at };
  quietly(() => {
    const names = snapshotFolderNames(disk, dir).filter((name) => CRASH_NAME.test(name));
    for (const name of names.sort().slice(-MAX_READ).reverse()) {
      const last = readHeader(disk, join(dir, SNAPSHOTS_FOLDER, name));
      if (!last?.crashes || causeOf2(last) !== causeOf2(crash)) continue;
      const isRecent = Date.parse(at) - Date.parse(last.process?.aliveAt ?? last.at) < STALE_MS;
      return void (isRecent && (crashes = { ...last.crashes, count: last.crashes.count + 1 }));
    }
  });
  return crashes;
}
function crashLoopIn(header) {
  const { count = 0, since } = header?.crashes ?? {};
  return Number.isSafeInteger(count) && count >= FAILURES_IN_A_ROW && typeof since === "string" ? { count, since } : void 0;
}
function crashLoopSentence(header) {
  const loop = crashLoopIn(header);
  return loop && `This is a crash loop: ${loop.count} crashes since ${printable(loop.since)}.`;
}

// src/snapshot/likeness.ts
var FIRST_FRAME = /^\s*at .*/m;
function likenessOf(cause, message, id) {
  return [sha256(cause).slice(0, 8), sha256(wordingOf(message, id)).slice(0, 8)];
}
function likenessOfCrash({ body, process: process2 }) {
  const last = unseal(body.subarray(body.lastIndexOf(LF, -2) + 1, -1));
  const failure = last?.ok ? void 0 : last;
  const { how, code, signal, stack } = process2?.ending ?? {};
  const place = FIRST_FRAME.exec(failure?.stack ?? stack ?? "")?.[0];
  return likenessOf([how, code, signal, failure?.code, place].join(), `${failure?.tool} ${failure?.error}`);
}

// src/postmortem/bug.ts
var MAX_WORDING_CHARS = 300;
var MAX_VALUE_WORDS = 2;
function bugOf(events, { root, lines = [] } = {}) {
  if (!root) return { bug: { kind: "", wording: "" } };
  const thrown = lines.map((n) => events.line(n)).findLast((line2) => line2 && isBug(line2));
  const atRoot = events.line(root.n);
  const line = thrown ?? (atRoot?.tool === root.tool && atRoot.ok === false ? atRoot : void 0);
  const [error, site] = [line?.error ?? void 0, ownFrame(thrown?.stack)?.site ?? root.site];
  const isCall = !line || events.typeOf(atRoot ?? line) === "call";
  const message = thrown || !isCall || root.code === "ERROR" ? error : void 0;
  const bug = {
    kind: `${isCall ? root.tool : ""} ${root.code}`,
    place: isOutage(root) && !thrown ? void 0 : site?.replace(/.*[\\/]/, ""),
    wording: wordingOf(message?.slice(0, MAX_WORDING_CHARS) ?? "", line?.run)
  };
  return { bug, error, site };
}
function differInValue(a, b) {
  const [shorter, longer] = [a, b].map((text2) => text2.split(/\s+/)).sort((x, y) => x.length - y.length);
  const start = shorter.findIndex((word2, index) => word2 !== longer[index]);
  const end = shorter.findLastIndex((word2, index) => word2 !== longer.at(index - shorter.length));
  const words2 = end + 1 - start;
  return start === -1 || words2 <= MAX_VALUE_WORDS && 2 * words2 < shorter.length;
}
function isSameBug(a, b) {
  if (a.kind !== b.kind) return false;
  if (!a.wording || !b.wording || !a.place && !b.place) return a.place === b.place && a.wording === b.wording;
  return (a.place ?? b.place) === (b.place ?? a.place) && differInValue(a.wording, b.wording);
}

// src/postmortem/places.ts
function placesOf({ events, fact, standing, waits }) {
  const { block, ending, heapGrowth } = events.trail;
  const at = (stack, what, n) => typeof stack === "string" && stack.trim() ? [{ stack, what, n }] : [];
  if (!fact) return waits[0]?.mayBeStuck ? at(waits[0].place, (say2) => say2.where.waiting) : [];
  const { root, cause, calledAt } = fact;
  const thrownAt = (line) => at(line?.stack, (say2) => say2.where.thrown, line?.n);
  const linesOf = (facts) => facts.flatMap(({ lines }) => lines.flatMap((n) => events.line(n) ?? []));
  const errors = linesOf([fact]).filter((line) => cause && events.typeOf(line) !== "call");
  const isOfProcess = root?.tool === PROCESS_TOOL && !cause;
  const ofRoot = (stack) => isOfProcess && ownFrame(stack)?.site === root.site && stack;
  const all = [
    ...thrownAt(errors.findLast(({ stack }) => stack)),
    ...at(root?.code === "BLOCKED" && block?.stack, (say2) => say2.where.blocked),
    ...at(root?.site && ofRoot(heapGrowth?.place), (say2) => say2.where.allocated),
    ...at(root?.site && ofRoot(waits.find(({ kind }) => kind === "await")?.place), (say2) => say2.where.waiting),
    ...at(calledAt, (say2) => say2.where.called(nameOf(root.tool)), root?.n),
    ...thrownAt(calledAt ? void 0 : cause?.origin),
    // A loop has no place of its own, but may have ended in an error.
    ...thrownAt(root?.code === "LOOP" ? linesOf(standing).findLast(({ stack }) => stack) : void 0),
    ...at(ending?.code && ending.stack, (say2) => say2.where.exited)
  ];
  const keyOf2 = ({ stack }) => ownFrame(stack)?.site?.replace(/(:\d+):\d+$/, "$1") ?? stack;
  return all.filter((place, index) => all.findIndex((other) => keyOf2(other) === keyOf2(place)) === index);
}

// src/postmortem/steps.ts
function clauseAt(events, line, say2, said) {
  const [type, tool] = [events.typeOf(line), nameOf(line.tool)];
  if (type === "decision") return say2.step.froze(tool);
  const details = said.includes(detailsOf(line)) ? "" : detailsOf(line);
  if (type === "uncaught") return say2.step.uncaught(details);
  if (type === "run-error") return say2.step.runThrew(details);
  if (type === "logged" || events.isLogged(line)) return say2.step.logged(details);
  if (line.ok) return say2.step.slow(tool);
  return (isServed(line) ? say2.step.requestFailed : say2.step.failed)(tool, details);
}
function stepsOf2({ events, fact, freeze }, say2, said) {
  if (!fact?.root || !(fact.cause || fact.links?.length)) return [];
  const { cause, links = [], lines, openCall, stopped } = fact;
  const retries = retriesIn(events, cause?.streak ?? []);
  const retried = new Set(retries.flatMap(({ call }) => [call.n, call.result?.n]));
  const later = [...lines, ...stopped && freeze ? [freeze.n] : []].sort((a, b) => a - b);
  const numbers = /* @__PURE__ */ new Set([fact.root.n, cause?.streak.at(-1)?.line.n ?? NaN, ...links.map(({ n }) => n), ...later]);
  const steps = [];
  let previous;
  for (const n of numbers) {
    const [line, open] = [events.line(n), events.open.find((call) => call.n === n)];
    if (!line && !open || retried.has(n) && n !== openCall?.n) continue;
    const clause = open ? say2.step.open(nameOf(open.tool)) : clauseAt(events, line, say2, said);
    const brief = open ? clause : clauseAt(events, line, say2, detailsOf(line));
    const text2 = say2.sentence(brief === previous ? say2.step.again(clause) : clause);
    steps.push({ n, text: text2 });
    [previous, said] = [brief, said + text2];
  }
  if (retries.length > 0) {
    const text2 = say2.retried(retries.length, retries.filter(({ ignored }) => ignored).length);
    steps.splice(Number(steps[0]?.n === fact.root.n), 0, { n: retries[0].call.n, text: text2 });
  }
  return steps.length > 1 ? steps : [];
}

// src/postmortem/narrate.ts
var MAX_PLACES = 2;
var MAX_FRAMES = 12;
var MAX_FRAME_CHARS = 300;
function narrateIn(trail, say2, { fixes, later, readSource } = {}) {
  const diagnosis = diagnose(trail, checkedFixes(fixes));
  const laterWaits = later ? waitsOf(new Events(later)) : [];
  if (laterWaits.length > 0) diagnosis.waits = laterWaits;
  const { events, waits, fix } = diagnosis;
  const [verdict, advice2] = [verdictOf(diagnosis, say2), fix && adviceOf(fix)];
  const isHeld = (n) => !!n && (!!events.line(n) || events.open.some((call) => call.n === n));
  function point(text2, ...lines) {
    const n = lines.findLast(isHeld) ?? null;
    const isNamed = n === null || new RegExp(`(?<!\\d)${say2.entry(n)}(?!\\d)`).test(text2);
    return { text: printable(text2), n, ...!isNamed && { entry: say2.entry(n) } };
  }
  const places = placesOf(diagnosis);
  const points = {
    place: withSource(places, verdict.text, readSource).map(({ site, what, n, source, isChanged = false }) => ({
      ...point(say2.place(shorten(site, MAX_FRAME_CHARS), what(say2), isChanged), n),
      ...source && { source }
    })),
    cause: stepsOf2(diagnosis, say2, verdict.text).map(({ text: text2, n }) => point(text2, n)),
    leads: leadsIn(diagnosis, say2).map(({ text: text2, lines }) => point(text2, ...lines)),
    waits: waits.map(({ text: text2, n }) => point(text2(say2), laterWaits.length > 0 ? void 0 : n)),
    fix: advice2 ? [point(asSentence(advice2(say2), say2))] : []
  };
  const names = Object.keys(points);
  return {
    analysis: analysisOf(trail, diagnosis),
    verdict: { ...verdict, text: printable(verdict.text) },
    parts: names.flatMap((name) => points[name][0] ? { name, title: say2.titles[name], points: points[name] } : []),
    stacks: places.map(({ stack, what }) => ({ title: say2.stack(what(say2)), lines: ownFramesFirst(stack) })).filter(({ lines }, index, all) => lines.some((line) => index === 0 || !all[0].lines.includes(line)))
  };
}
function withSource(places, said, readSource) {
  const shown = /* @__PURE__ */ new Set();
  const isMarked = (line) => line.isMarked === true;
  return places.slice(0, MAX_PLACES).flatMap((place) => {
    const { site, file } = ownFrame(place.stack) ?? {};
    const read2 = site && readSource?.(site);
    if (!site || !read2 && said.includes(site)) return [];
    if (!Array.isArray(read2)) return [{ ...place, site, isChanged: read2 === "changed" }];
    const fresh = read2.filter(({ line }) => !shown.has(`${file}:${line}`));
    for (const { line } of read2) shown.add(`${file}:${line}`);
    return [{ ...place, site, source: fresh.some(isMarked) ? fresh : read2.filter(isMarked) }];
  });
}
function ownFramesFirst(stack) {
  const frames = framesOf(stack).filter((frame) => !isRecorderFrame(frame)).sort((a, b) => Number(isOwnFile(b.file)) - Number(isOwnFile(a.file))).slice(0, MAX_FRAMES).map(({ text: text2 }) => `at ${text2}`);
  const opening = stack.trim().split("\n", 1);
  const rows = frames.length > 0 && framesOf(opening[0]).length === 0 ? [...opening, ...frames] : frames;
  return rows.map((row) => shorten(printable(row), MAX_FRAME_CHARS));
}
function asSentence(fix, say2) {
  const plain = fix.replace(/\b(at|after|from) n (\d+)/g, (_, word2, n) => `${word2} ${say2.entry(Number(n))}`).replace(/\bretry_after_ms \((\d+)\)/g, (_, ms) => duration(Number(ms)));
  return /[.!?]$/.test(plain) ? plain : `${plain}.`;
}

// src/postmortem/parts.ts
function pointText({ text: text2, entry }) {
  return entry ? `${text2} (${entry})` : text2;
}
function sourceText(source = []) {
  const width = String(source.at(-1)?.line).length;
  return source.map(
    ({ line, text: text2, isMarked }) => `${isMarked ? ">" : " "} ${String(line).padStart(width)} | ${text2}`.trimEnd()
  );
}
function partsText(parts) {
  return parts.flatMap(({ title, points }) => [
    "",
    `${title}:`,
    ...points.flatMap((point) => [pointText(point), ...sourceText(point.source)]).map((line) => `  ${line}`)
  ]);
}

// src/postmortem/report.ts
var MAX_FIELD_CHARS = 200;
var MAX_SENTENCE_CHARS = 500;
function phrase(text2, maxChars) {
  return shorten(printable(String(text2)), maxChars).trim() || "-";
}
function word(text2) {
  return phrase(text2, MAX_FIELD_CHARS).replace(/\s/g, "_");
}
function isoTime(at) {
  const ms = Date.parse(at);
  return Number.isNaN(ms) ? word(at) : new Date(ms).toISOString();
}
function rootText(root) {
  if (!root) return "none";
  const code = root.ms === void 0 ? word(root.code) : `slow ${Math.round(root.ms)}`;
  return `n ${root.n} tool ${word(root.tool)} code ${code}`;
}
function formatReport(analysis) {
  const { session, reason, at, lines, chain, root, then, caughtBy, fix, imported } = analysis;
  const state = chain.ok ? "ok" : `broken at ${chain.brokenAt}`;
  return [
    `session ${word(session)} freeze ${phrase(reason, MAX_FIELD_CHARS)} at ${isoTime(at)} lines ${lines} chain ${state}`,
    `root: ${rootText(root)}`,
    `then: ${phrase(then, MAX_SENTENCE_CHARS)}${imported ? " (imported; source not verified)" : ""}`,
    `caught_by ${word(caughtBy ?? "none")} fix ${phrase(fix, MAX_SENTENCE_CHARS)}`
  ].map((line) => `BLACKBOX v1 ${line}`).join("\n");
}

// src/postmortem/for-bots.ts
function reportText(trail, readSource) {
  const { analysis, verdict, parts } = narrateIn(trail, en, { readSource });
  return [verdict.text, ...partsText(parts), "", formatReport(analysis), ""].join("\n");
}
var for_bots_default = { analyze, bugOf, diagnose, en, isSameBug, reportText, verdictOf };

// src/postmortem/on-demand.ts
var POST_MORTEM_TEXT = typeof for_bots_default === "string" ? for_bots_default : void 0;
var compiled;
function compile(body) {
  try {
    return new Function(body);
  } catch {
    return process.getBuiltinModule("node:vm").compileFunction(body);
  }
}
function postMortem() {
  return POST_MORTEM_TEXT ? compiled ??= compile(POST_MORTEM_TEXT)() : for_bots_default;
}

// src/snapshot/told.ts
var TOLD_FILE = "told";
var MAX_TELLINGS = 100;
var pathOf3 = (disk, dir) => join(topFolderOf(disk, dir), TOLD_FILE);
function isTelling(row) {
  if (!isObject(row) || !isObject(row.incident)) return false;
  return [row.incident.kind, row.incident.wording, row.at, row.snapshot, row.verdict].every(
    (text2) => typeof text2 === "string"
  );
}
function readTellings(disk, dir) {
  let tellings = [];
  quietly(() => tellings = JSON.parse(disk.read(pathOf3(disk, dir)).toString()).filter(isTelling));
  return tellings;
}
function addTelling(disk, dir, telling) {
  const others = readTellings(disk, dir).filter(
    ({ incident, snapshot }) => incident.kind !== telling.incident.kind || snapshot !== telling.snapshot
  );
  const path = pathOf3(disk, dir);
  const unfinished = `${path}.${uniqueName()}`;
  try {
    const file = disk.create(unfinished);
    try {
      writeWhole(file, Buffer.from(JSON.stringify([...others, telling].slice(-MAX_TELLINGS))));
    } finally {
      file.close();
    }
    quietly(() => disk.giveToFolderOwner(unfinished));
    disk.rename(unfinished, path);
  } finally {
    quietly(() => disk.remove(unfinished));
  }
}

// src/snapshot/news.ts
var TOLD_BYTES = 1024 * 1024;
var SAVING_MS = 5e3;
var diagnoseUnmapped = (trail) => postMortem().diagnose({ ...trail, mappedSites: void 0 });
function incidentOf({ events }, fact) {
  const { root, rule = events.trail.reason, stopped } = fact ?? {};
  const isOfService = root && (isOutage(root) || root.code === "IN_FLIGHT");
  const { kind, ...rest } = root && !isOfService ? postMortem().bugOf(events, fact).bug : { kind: root ? `${serviceOf(root.tool)} ${root.fault}` : rule, wording: "" };
  return { kind: [kind, !!stopped, endedBadly(events.trail)].join(), ...rest };
}
function nameOf2({ session, pid, head, reason, process: process2 }) {
  return sha256([session, pid, head, reason, process2?.aliveAt].join()).slice(0, 16);
}
var isBy = ({ session, pid }, telling) => telling.session === session && telling.pid === pid;
function tellingsNear(trail, tellings) {
  return tellings.filter(
    ({ at, path }) => Math.abs(Date.parse(at) - Date.parse(endOf(trail))) < (path ? STALE_MS : SAVING_MS)
  );
}
function latestFact({ events, standing }, tellings) {
  const toldAt = tellings.findLast((each) => isBy(events.trail, each) && each.at <= endOf(events.trail))?.at;
  const shown = standing.filter(({ lines }) => !toldAt || lines.some((n) => (events.line(n)?.at ?? "") > toldAt));
  return shown.find(({ root }) => !root || !isServed(root)) ?? shown[0];
}
function tellingOf(header, trail, unmapped, fact) {
  const { diagnose: diagnose2, verdictOf: verdictOf2, en: en2 } = postMortem();
  const mapped = trail.mappedSites ? diagnose2(trail) : unmapped;
  const later = fact !== unmapped.fact && mapped.standing[unmapped.standing.indexOf(fact)];
  const sentences2 = [later ? later.what(en2) : verdictOf2(mapped, en2).text, crashLoopSentence(header)];
  return {
    ...{ incident: incidentOf(unmapped, fact), at: endOf(trail), session: trail.session, pid: trail.pid },
    snapshot: nameOf2(header),
    verdict: sentences2.filter(Boolean).join(" ")
  };
}
function claimNews(disk, path, header = readHeader(disk, path), read2 = () => readSnapshot(disk, path, TOLD_BYTES).trail) {
  if (!header || header.trigger === "open-run") return void 0;
  const dir = dirname(dirname(path));
  const told = readTellings(disk, dir);
  const known = told.find(({ snapshot }) => snapshot === nameOf2(header));
  if (known) return known;
  const trail = read2();
  const diagnosis = diagnoseUnmapped(trail);
  if (header.trigger === "manual") return tellingOf(header, trail, diagnosis, diagnosis.fact);
  if (header.trigger === "stopped" && diagnosis.ok) return void 0;
  const tellings = tellingsNear(trail, told);
  const fact = !trail.ending && !header.run && latestFact(diagnosis, tellings) || diagnosis.fact;
  const incident = incidentOf(diagnosis, fact);
  const hasNoCause = !!fact?.root && isServed(fact.root) && !trail.ending;
  const isPartOf = (each) => hasNoCause && isBy(trail, each) && ageMs(trail, each.at) < LASTING_MS;
  if (tellings.some((each) => postMortem().isSameBug(each.incident, incident) || isPartOf(each))) return void 0;
  const telling = { ...tellingOf(header, trail, diagnosis, fact), path };
  quietly(() => addTelling(disk, dir, telling));
  return telling;
}

// src/snapshot/shipped.ts
var SHIPPED_FOLDER = "shipped";
function shippedNames(disk, dir) {
  return new Set(unlessAbsent(() => disk.list(join(dir, SHIPPED_FOLDER))));
}
function unshippedPaths(disk, dir) {
  const shipped = shippedNames(disk, dir);
  const names = snapshotFolderNames(disk, dir).filter((name) => isSnapshotName(name) && !shipped.has(name));
  return names.sort().map((name) => join(dir, SNAPSHOTS_FOLDER, name));
}
function markShipped(disk, dir, path) {
  const folder = join(dir, SHIPPED_FOLDER);
  const kept = new Set(snapshotFolderNames(disk, dir));
  for (const name of shippedNames(disk, dir)) if (!kept.has(name)) quietly(() => disk.remove(join(folder, name)));
  if (!kept.has(basename(path))) return;
  if (disk.makeFolder(folder)) quietly(() => disk.giveToFolderOwner(folder));
  disk.open(join(folder, basename(path))).close();
}

// src/snapshot/write.ts
var MAX_REASON_CHARS = 200;
var UNFINISHED = /^\.unfinished-(\d+)-/;
var MAX_SLUG_CHARS = 48;
function slugOf(reason) {
  const words2 = reason.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["snapshot"];
  return Array.from(words2.join("-")).slice(0, MAX_SLUG_CHARS).join("").replace(/-$/, "");
}
function renameUnlessTaken(disk, from, to, reservation) {
  try {
    disk.create(reservation).close();
  } catch (error) {
    if (systemCode(error) === "EEXIST") return false;
    throw error;
  }
  try {
    if (disk.stat(to)) return false;
    disk.rename(from, to);
    return true;
  } finally {
    quietly(() => disk.remove(reservation));
  }
}
function publish(disk, from, stem, startMs) {
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? `${stem}.jsonl` : `${stem}_${copy}.jsonl`;
    const path = join(dirname(from), name);
    try {
      disk.link(from, path);
      return path;
    } catch (error) {
      if (systemCode(error) === "EEXIST") continue;
      if (!meansNoLinks(error)) throw error;
      const reservation = join(dirname(from), `.unfinished-${startMs}-${name}`);
      if (renameUnlessTaken(disk, from, path, reservation)) return path;
    }
  }
}
function unlessForbidden(sync) {
  try {
    sync();
  } catch (error) {
    if (systemCode(error) !== "ERR_ACCESS_DENIED") throw error;
  }
}
function writeDurably(disk, path, header, body) {
  requireRoom(disk, dirname(path), header.length + body.length);
  const file = disk.create(path);
  try {
    writeWhole(file, header);
    writeWhole(file, body, header.length);
    unlessForbidden(() => {
      file.sync();
    });
  } finally {
    file.close();
  }
}
function writeSnapshot(disk, dir, contents, cause, signingKey) {
  const now = /* @__PURE__ */ new Date();
  const at = now.toISOString();
  const header = headerFor(contents, cause, at);
  const words2 = header.run === void 0 || cause.trigger === "run" ? cause.reason : `${cause.reason} ${header.run}`;
  const folder = join(dir, SNAPSHOTS_FOLDER);
  const made = prepareFolder(disk, dir);
  if (disk.makeFolder(folder)) quietly(() => disk.giveToFolderOwner(folder));
  const unfinished = join(folder, `.unfinished-${now.getTime()}-${uniqueName()}`);
  let path;
  try {
    writeDurably(disk, unfinished, Buffer.from(`${encodeHeader(header, signingKey)}
`), contents.body);
    quietly(() => disk.giveToFolderOwner(unfinished));
    path = publish(disk, unfinished, `${at.replaceAll(":", "-")}-${slugOf(words2)}`, now.getTime());
  } finally {
    quietly(() => disk.remove(unfinished));
  }
  unlessForbidden(() => {
    syncNames(disk, folder, made ?? dir);
  });
  return path;
}

// src/snapshot/prune.ts
var DEFAULT_MAX_SNAPSHOTS = 100;
var DEFAULT_MAX_OPEN_RUNS = 1e3;
var EXPENDABLE = [["stopped"], ["crash", "run"], ["watchdog"], ["freeze"]];
var ABANDONED_AFTER_MS = 6e4;
var knownHeaders = /* @__PURE__ */ new WeakMap();
function listKnown(disk, bound) {
  const known = knownHeaders.get(bound);
  const listed2 = listSnapshots(disk, bound.dir, (path) => {
    const header = known?.get(path) ?? readHeader(disk, path);
    return header && { ...header, steps: void 0, openCalls: void 0, process: void 0, mappedSites: void 0 };
  });
  knownHeaders.set(bound, new Map(listed2.map(({ path, header }) => [path, header])));
  return listed2;
}
function savedLines(disk, bound) {
  return listKnown(disk, bound).reduce((sum2, { header }) => sum2 + (header?.lines ?? 0), 0);
}
function repeatsOf(listed2, troubleOf) {
  const seen = /* @__PURE__ */ new Set();
  return listed2.filter(({ header }) => {
    const trouble = header && troubleOf(header);
    return trouble !== void 0 && seen.size === seen.add(trouble).size;
  });
}
var causeOf3 = ({ reason, likeness }) => likeness?.[0] ?? reason.toLowerCase();
function replacedAmong(listed2) {
  const linesOf = ({ session, head, reason }) => [session, head, reason].join();
  const stalls = listed2.filter(({ header }) => header?.trigger === "watchdog");
  const withStack = new Set(stalls.flatMap(({ header }) => header.stack ? linesOf(header) : []));
  return stalls.filter(({ header }) => !header.stack && withStack.has(linesOf(header)));
}
function firstToGoFirst(listed2, groups) {
  const failedAlike = repeatsOf(listed2, ({ likeness }) => likeness?.join());
  const replaced = new Set(replacedAmong(listed2));
  const byTrigger = groups.flatMap((triggers) => {
    const peers = listed2.filter((each) => triggers.includes(each.header?.trigger) && !replaced.has(each));
    const ofSession = repeatsOf(peers, (header) => `${header.session}
${causeOf3(header)}`);
    return [...ofSession, ...repeatsOf(peers, causeOf3), ...peers];
  });
  return [.../* @__PURE__ */ new Set([...replaced, ...failedAlike, ...byTrigger])];
}
function shippedFirst(disk, listed2) {
  const paths = listed2.map(({ path }) => path);
  const folders = new Set(paths.map((path) => dirname(dirname(path))));
  const shipped = new Map([...folders].map((dir) => [dir, shippedNames(disk, dir)]));
  const hasCopy = (path) => Number(shipped.get(dirname(dirname(path))).has(basename(path)));
  return paths.sort((a, b) => hasCopy(b) - hasCopy(a));
}
function boundSnapshots(disk, bound, spared) {
  const { dir, maxSnapshots } = bound;
  const names = snapshotFolderNames(disk, dir);
  const paths = names.filter((name) => Number(UNFINISHED.exec(name)?.[1]) < Date.now() - ABANDONED_AFTER_MS).map((name) => join(dir, SNAPSHOTS_FOLDER, name));
  if (names.length > (maxSnapshots ?? DEFAULT_MAX_SNAPSHOTS)) {
    const listed2 = listKnown(disk, bound);
    const excessOf = (snapshots, most) => shippedFirst(disk, snapshots).filter((path) => path !== spared).slice(0, Math.max(0, snapshots.length - most));
    const openRuns = listed2.filter(({ header }) => header?.trigger === "open-run");
    paths.push(...excessOf(firstToGoFirst(listed2, EXPENDABLE), maxSnapshots ?? DEFAULT_MAX_SNAPSHOTS));
    paths.push(...excessOf(openRuns, maxSnapshots ?? DEFAULT_MAX_OPEN_RUNS));
  }
  for (const path of paths) unlessAbsent(() => disk.remove(path));
  return paths;
}

// src/snapshot/shorten.ts
var ROOMY_LINES = 3e5;
function fitToFolder(contents, savedLines2) {
  const { body, firstN, lastN, capacity = Infinity } = contents;
  if (lastN - firstN < capacity || savedLines2() < ROOMY_LINES) return contents;
  let start = body.length;
  for (let left = capacity; left > 0 && start > 1; left--) start = body.lastIndexOf(LF, start - 2) + 1;
  return linesFrom(contents, start);
}

// builtin:node:url
var builtin12 = process.getBuiltinModule("node:url");
var pathToFileURL = /* @__PURE__ */ (() => builtin12.pathToFileURL)();
var fileURLToPath = /* @__PURE__ */ (() => builtin12.fileURLToPath)();

// src/snapshot/source-maps/read.ts
var HEAP_PER_BYTE = 4;
var HEAP_PER_MAPPING_CHAR = 30;
var MARK = "//# sourceMappingURL=";
var LAST_COMMENT = /^(\S[^\r\n]*)(?:\s*\n\/\/.*)*\s*$/;
var INLINE = /^data:application\/json[^,]*;base64,/;
var WEBPACK = /^webpack:\/\/(?:@[^/]*\/)?[^/]*\/([^?]*)/;
function readRegular(path, maxBytes) {
  const stats = node_fs_default.statSync(path, { bigint: true });
  if (!stats.isFile() || stats.size > maxBytes) throw new RangeError(`${path} is no regular file, or is too large.`);
  return node_fs_default.readFileSync(path);
}
function pathOfSource(source, folder) {
  const inProject = WEBPACK.exec(source)?.[1];
  if (inProject !== void 0) return inProject.startsWith("webpack/") ? `node_modules/${inProject}` : inProject;
  if (source.startsWith("file:///")) return fileURLToPath(source);
  return /^[a-z][\w+.-]+:/i.test(source) ? void 0 : resolve(folder, node_querystring_default.unescape(source));
}
function resolved({ sourceRoot, sources, names, mappings }, folder) {
  if (/[^A-Za-z\d+/,;]/.test(mappings)) throw new SyntaxError("The mappings are damaged.");
  const root = sourceRoot ? sourceRoot.replace(/\/?$/, "/") : "";
  const pathOf4 = (source) => pathOfSource(/^(?:\/|[\w+.-]+:)/.test(source) ? source : root + source, folder);
  return { sources: sources.map((source) => source && pathOf4(source) || null), names, mappings: `${mappings};` };
}
function readSourceMap(file, roomBytes2, isCurrent) {
  const code = readRegular(file, roomBytes2 / HEAP_PER_BYTE);
  const mark = code.lastIndexOf(MARK);
  const link = mark === -1 ? void 0 : LAST_COMMENT.exec(code.toString("utf8", mark + MARK.length))?.[1];
  if (link === void 0) return void 0;
  const inline = INLINE.exec(link)?.[0];
  const url = new URL(inline ? "" : link, pathToFileURL(file));
  if (url.protocol !== "file:" || url.host !== "") return void 0;
  const path = fileURLToPath(url);
  if (!isCurrent(path)) throw new RangeError(`${path} is of another build.`);
  const bytes = inline ? Buffer.from(link.slice(inline.length), "base64") : readRegular(path, roomBytes2 / HEAP_PER_BYTE);
  const given = JSON.parse(new TextDecoder().decode(bytes));
  const sections = (given.sections ?? [{ offset: { line: 0, column: 0 }, map: given }]).map(({ offset, map }) => ({
    offset,
    map: resolved(map, dirname(path))
  }));
  if (sections.some(({ map }) => map.sources.includes(file))) return void 0;
  const chars = sections.reduce((sum2, { map }) => sum2 + map.mappings.length, 0);
  if (bytes.length * HEAP_PER_BYTE + chars * HEAP_PER_MAPPING_CHAR > roomBytes2)
    throw new RangeError(`${path} is too large.`);
  const hasRenames = sections.some(({ map }) => map.names?.length);
  const parsed = new (process.getBuiltinModule("node:module")).SourceMap({ sections });
  return (line, column) => {
    const entry = parsed.findEntry(line - 1, column - 1);
    if (!("originalSource" in entry) || entry.generatedLine !== line - 1) return void 0;
    const { originalSource, originalLine, originalColumn } = entry;
    if (!originalSource || !(originalLine >= 0 && originalColumn >= 0)) return void 0;
    return { site: `${originalSource}:${originalLine + 1}:${originalColumn + 1}`, ...hasRenames && { hasRenames } };
  };
}

// src/snapshot/source-maps/loaded.ts
var UPTIME_MS = 1e3 * process.uptime();
var PROCESS_START_MS = Date.now() - UPTIME_MS;
var STARTING_MS = 6e4;
var MAX_CHECKED_FILES = 1e3;
var MAX_BUILT_FILES = 8;
var MAX_BUILT_BYTES = 16 * 2 ** 20;
var checked = /* @__PURE__ */ new Map();
var scripts = [];
var builtCount = 0;
function isLoadable(file) {
  return isOwnFile(file) && isAbsolute(file) && !/^[\\/]{2}/.test(file);
}
function changedMs(path) {
  let latest = node_fs_default.statSync(path, { bigint: true }).ctimeMs;
  for (let step = path; step !== dirname(step); step = dirname(step)) {
    const stats = node_fs_default.lstatSync(step, { bigint: true });
    if ((!stats.isDirectory() || stats.ctimeNs > stats.mtimeNs) && stats.ctimeMs > latest) latest = stats.ctimeMs;
  }
  return Number(latest);
}
function listScripts() {
  scripts = [];
  const session = new (process.getBuiltinModule("node:inspector")).Session();
  session.connect();
  try {
    session.on("Debugger.scriptParsed", ({ params: { url, hash } }) => {
      scripts.push({ file: pathOf(url), hash });
    });
    session.post("Debugger.enable");
  } finally {
    session.disconnect();
  }
}
function isLoadedAs(file, code) {
  if (!scripts.some((script) => script.file === file)) listScripts();
  const hashes = [sha256(code), sha256(new TextDecoder().decode(code))];
  const loaded = scripts.filter((script) => script.file === file);
  return loaded.length > 0 && loaded.every(({ hash }) => hashes.includes(hash));
}
function builtAtStart(file) {
  if (checked.has(file) || checked.size >= MAX_CHECKED_FILES) return checked.get(file);
  checked.set(file, void 0);
  quietly(() => {
    const ms = changedMs(file);
    if (ms <= PROCESS_START_MS || ms >= PROCESS_START_MS + STARTING_MS || builtCount >= MAX_BUILT_FILES) return;
    const code = readRegular(file, MAX_BUILT_BYTES);
    if (code.includes(MARK) && ++builtCount && isLoadedAs(file, code)) checked.set(file, ms);
  });
  return checked.get(file);
}

// src/snapshot/source-maps/table.ts
var MB = 1024 * 1024;
var MAX_SITES = 1e3;
var [MAX_READ_TEXTS, MAX_TEXTS2] = [4e3, 500];
var MAX_SITE_CHARS = 600;
var MAX_TABLE_BYTES = 64 * 1024;
var MAX_CACHED_SITES = 2e3;
var ROOM_BYTES = { atWork: 256 * MB, otherwise: 1024 * MB };
var YOUNG_BYTES = (parseInt(process.versions.v8) >= 13 ? 192 : 48) * MB;
var BUDGET_MS = { atWork: 1e3, otherwise: 5e3 };
var EARNED_SHARE = 0.02;
var cache = /* @__PURE__ */ new Map();
var earnedBackAtMs = 0;
function sitesIn({ body, process: process2, failingTools }, stack) {
  const sites = /* @__PURE__ */ new Set();
  const add = (site) => {
    if (isLoadable(site) && SITE.test(site) && site.length <= MAX_SITE_CHARS && sites.size < MAX_SITES) sites.add(site);
  };
  mapSites({ stack, ...process2, failingTools }, add);
  for (const key of KEYS_WITH_SITES) {
    const [opening, seen] = [Buffer.from(`"${key}":"`), /* @__PURE__ */ new Set()];
    for (let at = body.length, read2 = 0; read2 < MAX_READ_TEXTS && seen.size < MAX_TEXTS2; read2++) {
      at = body.lastIndexOf(opening, at - 1);
      if (at <= 0) break;
      const start = at + opening.length - 1;
      seen.add(body.toString("utf8", start, body.indexOf('","', start + 1) + 1));
    }
    for (const json of seen) if (/:\d+:\d/.test(json)) quietly(() => mapSites(JSON.parse(json), add, key));
  }
  return [...sites];
}
function writerOf2(disk, dir, { session, pid, host, process: facts }) {
  if (host !== node_os_default.hostname()) return void 0;
  const { builtFiles } = facts ?? {};
  if (pid === process.pid && Date.parse(facts?.aliveAt ?? "") >= PROCESS_START_MS) {
    const heapLimitBytes = facts?.vitals?.at(-1)?.heapLimitBytes;
    return { startMs: PROCESS_START_MS, isThisProcess: true, isAtWork: !facts?.ending, heapLimitBytes, builtFiles };
  }
  const state = readState(disk, dir);
  if (state?.session !== session || state.pid !== pid) return void 0;
  return { startMs: Date.parse(state.startedAt), isThisProcess: false, isAtWork: false, builtFiles };
}
function roomBytes({ isAtWork, heapLimitBytes }) {
  const heap = process.getBuiltinModule("node:v8").getHeapStatistics();
  const limitBytes = Math.min(heapLimitBytes ?? heap.heap_size_limit - YOUNG_BYTES, heap.heap_size_limit);
  const freeBytes = Math.min(limitBytes - heap.used_heap_size, process.availableMemory());
  return Math.min(freeBytes / 2, isAtWork ? ROOM_BYTES.atWork : ROOM_BYTES.otherwise);
}
function isAsLoaded(file, { startMs, isThisProcess, builtFiles }) {
  const fileMs = changedMs(file);
  return fileMs <= startMs || fileMs === builtFiles?.[file] || isThisProcess && fileMs === builtAtStart(file);
}
function openMap(file, writer) {
  const untilMs = writer.startMs + (changedMs(file) > writer.startMs ? STARTING_MS : 0);
  return readSourceMap(file, roomBytes(writer), (mapPath) => changedMs(mapPath) <= untilMs);
}
function lookUp(file, sites, writer, mayOpen) {
  const build = `${writer.startMs} ${writer.isAtWork} ${changedMs(file)} `;
  if (sites.some((site) => !cache.has(build + site)) && mayOpen()) {
    let find;
    quietly(() => find = openMap(file, writer));
    if (cache.size > MAX_CACHED_SITES) cache.clear();
    for (const site of sites) {
      const [, , line, column] = SITE.exec(site);
      cache.set(structuredClone(build + site), find?.(Number(line), Number(column)));
    }
  }
  return sites.flatMap((site) => cache.get(build + site) ? [[site, cache.get(build + site)]] : []);
}
function mappedByWriter(disk, dir, { session, pid, sinceN }) {
  const own2 = listSnapshots(disk, dir).filter(
    ({ header }) => header?.session === session && header.pid === pid && header.sinceN === sinceN
  );
  return Object.assign({}, ...own2.map(({ header }) => header.mappedSites));
}
function findAll(disk, dir, contents, sites, writer) {
  const found = [];
  const startMs = monotonicMs();
  const owedMs = writer.isAtWork ? Math.max(0, earnedBackAtMs - startMs) * EARNED_SHARE : 0;
  const spentMs = () => owedMs + monotonicMs() - startMs;
  const mayOpen = () => spentMs() < (writer.isAtWork ? BUDGET_MS.atWork : BUDGET_MS.otherwise);
  const ofOtherBuilds = [];
  for (const [file, inFile] of grouped(sites, (site) => SITE.exec(site)[1])) {
    let isLoaded = false;
    quietly(() => {
      if (isLoaded = isAsLoaded(file, writer)) found.push(...lookUp(file, inFile, writer, mayOpen));
    });
    if (!isLoaded) ofOtherBuilds.push(...inFile);
  }
  if (writer.isAtWork) earnedBackAtMs = monotonicMs() + spentMs() / EARNED_SHARE;
  const earlier = ofOtherBuilds.length > 0 && !contents.header ? mappedByWriter(disk, dir, contents) : {};
  for (const site of ofOtherBuilds) if (typeof earlier[site]?.site === "string") found.push([site, earlier[site]]);
  return found;
}
function maskedTable(found, redaction) {
  const redactor = createRedactor(redaction);
  const table = {};
  let bytes = 0;
  for (const [site, mapped] of found) {
    const masked = { ...mapped, site: redactor.name(mapped.site, MAX_SITE_CHARS) };
    bytes += Buffer.byteLength(JSON.stringify([site, masked]));
    if (bytes <= MAX_TABLE_BYTES) table[site] = masked;
  }
  return table;
}
function mappedSitesOf(disk, dir, contents, { stack, redaction } = {}) {
  try {
    const writer = writerOf2(disk, dir, contents);
    const found = writer ? findAll(disk, dir, contents, sitesIn(contents, stack), writer) : [];
    if (found.length === 0) return void 0;
    const personal = !found.some(([site]) => /[\\/](?:home|Users)[\\/]/.test(site));
    return { mappedSites: maskedTable(found, redaction ?? { key: digestKey(disk, dir), redact: { personal } }) };
  } catch {
    return void 0;
  }
}

// src/say.ts
function say(line) {
  quietly(() => writeSync(2, `blackbox: ${printable(line)}
`));
}

// src/redact/literals.ts
var HIDDEN = "\u2022\u2022\u2022";
var OPENING = /['"`/{}]|(?<![\w$])\d|^#!/g;
var COMMENT = /(\/\/|#!)(.*)|(\/\*)([^]*?)\*\//y;
var STRING = /(['"])((?:(?!\1)[^\\\n]|\\[^])*)\1/y;
var TEMPLATE2 = /([`}])((?:[^\\`$]|\\[^]|\$(?!\{))*)(?:`|\$\{)/y;
var REGEXP = /(?<!<)(\/)((?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])+)\//y;
var NUMBERS = /()(\d[\w.]*(?:(?:\s*,\s*-?\d[\w.]*){7,})?)/y;
var DIVISION = /(?<!\breturn ?)(?:(?<=[\p{L}\d_$)\]'"`]|\+\+|--)\/|(?<=[^\s(,=:[&|?;{]\s+)\/=?\s)/uy;
var FEW_DIGITS = /^[0._]{0,12}(?:\d[._]?){0,3}[0._]{0,20}n?$|^\de\d+$|^0x[\da-f]{1,2}$/i;
var TOO_SHORT = /^(?:(?:\\.|[^\p{L}\p{N}]){0,3}|.{0,2})$/u;
var BEFORE_MODULE = /(?<=(?:\b(?:from|import) |(?<!\.)\b(?:require|import)\()['"])(?:node:)?[\w@./-]+['"]/y;
function matchAt(pattern, code, at) {
  pattern.lastIndex = at;
  return pattern.exec(code);
}
function* literalsIn(code) {
  const braces = [];
  for (let at = 0, found; found = matchAt(OPENING, code, at); ) {
    const [sign, index] = [found[0], found.index];
    const isComment = sign === "#!" || sign === "/" && /[/*]/.test(code.charAt(index + 1));
    at = index + 1;
    if (sign === "{") braces.push(false);
    if (sign === "{" || sign === "}" && !braces.pop()) continue;
    if (sign === "/" && !isComment && matchAt(DIVISION, code, index)) continue;
    const pattern = isComment ? COMMENT : { "'": STRING, '"': STRING, "`": TEMPLATE2, "}": TEMPLATE2, "/": REGEXP }[sign] ?? NUMBERS;
    const match = matchAt(pattern, code, index);
    if (!match) throw new SyntaxError("A literal has no end.");
    if (pattern === TEMPLATE2 && match[0].endsWith("{")) braces.push(true);
    const start = index + (match[1] ?? match[3]).length;
    at = index + match[0].length;
    yield { start, end: start + (match[2] ?? match[4]).length, isNumber: pattern === NUMBERS };
  }
  if (braces.length > 0) throw new SyntaxError("A brace is not closed.");
}
var wordsOf2 = (text2) => ` ${text2.replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
function withoutLiterals(code, from, to, publicText) {
  const publicWords = wordsOf2(publicText);
  function isHarmless({ start, end, isNumber }) {
    const text2 = code.slice(start, end).trim();
    if (isNumber ? FEW_DIGITS.test(text2) : TOO_SHORT.test(text2) || matchAt(BEFORE_MODULE, code, start)) return true;
    return publicText.includes(text2) && publicWords.includes(wordsOf2(text2));
  }
  let [shown, at] = ["", from];
  for (const literal of literalsIn(code)) {
    if (literal.end <= from || literal.start >= to || isHarmless(literal)) continue;
    const [start, end] = [Math.max(literal.start, from), Math.min(literal.end, to)];
    shown += code.slice(at, start) + code.slice(start, end).replace(/\S(?:.*\S)?/g, HIDDEN);
    at = end;
  }
  return shown + code.slice(at, to);
}

// src/snapshot/source-lines.ts
var MAX_FILE_BYTES = 512 * 1024;
var [LINES_BEFORE, LINES_AFTER] = [4, 2];
var HIDDEN_LINES_BEFORE = 2;
var MAX_LINE_CHARS = 160;
var MAX_EXCERPT_CHARS = 8e3;
var [MAX_PUBLIC_ENTRIES, MAX_PUBLIC_CHARS] = [200, 1e3];
var SOURCE_FILE = /\.[cm]?[jt]s$/i;
var LINE_END = /\r\n|[\r\u2028\u2029]/g;
var isOnThisMachine = ({ host, imported }, file) => host === node_os_default.hostname() && !imported && isAbsolute(file) && !/^[\\/]{2}/.test(file);
function startMsOf(trail) {
  const { startedAt, vitals, entries, sinceN = 0, runFacts, aliveAt, at } = trail;
  const times2 = [
    startedAt,
    vitals?.[0]?.at,
    entries.find(({ n }) => n >= sinceN)?.at,
    runFacts?.startedAt,
    aliveAt,
    at
  ];
  return Math.min(...times2.map((time) => Date.parse(time)).filter(Number.isFinite));
}
function isAsLoaded2(trail, file) {
  const ms = changedMs(file);
  return ms <= startMsOf(trail) || ms === trail.builtFiles?.[file];
}
function isAsBuilt(trail, file, site) {
  const generatedSite = Object.entries(trail.mappedSites ?? {}).find(([, mapped]) => mapped?.site === site)?.[0];
  const generated = SITE.exec(generatedSite ?? "")?.[1];
  if (generated === void 0) return true;
  const mtimeOf = (path) => node_fs_default.statSync(path, { bigint: true }).mtimeNs;
  return isOnThisMachine(trail, generated) && isAsLoaded2(trail, generated) && mtimeOf(file) <= mtimeOf(generated);
}
function publicTextOf({ entries }) {
  const texts = entries.slice(-MAX_PUBLIC_ENTRIES).flatMap(({ tool, run, code, error, note, args }) => [tool, run, code, error, note, JSON.stringify(args)]);
  return [...new Set(texts.map((text2) => String(text2 ?? "").slice(0, MAX_PUBLIC_CHARS)))].join("\n");
}
function excerptOf(trail, code, line, column) {
  const lines = code.trimEnd().split("\n");
  const marked = lines[line - 1];
  if (!marked?.trim() || column > Math.min(marked.length + 1, MAX_LINE_CHARS)) return void 0;
  const first = Math.max(0, line - 1 - LINES_BEFORE - HIDDEN_LINES_BEFORE);
  const from = lines.slice(0, first).reduce((sum2, text2) => sum2 + text2.length + 1, 0);
  const wanted = lines.slice(first, line + LINES_AFTER);
  const masked = withoutLiterals(code, from, from + wanted.join("\n").length, publicTextOf(trail));
  if (masked.length > MAX_EXCERPT_CHARS) return void 0;
  const redactor = createRedactor({ key: Buffer.alloc(32), redact: { personal: true } });
  const texts = redactor.name(masked, 2 * MAX_EXCERPT_CHARS).replace(MASKS, HIDDEN).split("\n");
  if (texts.length !== wanted.length) return void 0;
  const shown = texts.map((text2, index) => ({ line: first + index + 1, text: text2.replaceAll("	", "  ").trimEnd() })).filter((each) => each.line >= line - LINES_BEFORE);
  const indent = Math.min(...shown.map(({ text: text2 }) => text2 ? text2.search(/\S/) : Infinity));
  return shown.slice(
    shown.findIndex(({ text: text2 }) => text2),
    shown.findLastIndex(({ text: text2 }) => text2) + 1
  ).map((each) => ({
    line: each.line,
    text: shorten(printable(each.text.slice(indent)), MAX_LINE_CHARS),
    ...each.line === line && { isMarked: true }
  }));
}
function sourceReader(trail) {
  return (site) => {
    const [, file = "", line, column] = SITE.exec(site) ?? [];
    try {
      if (!isOnThisMachine(trail, file) || !SOURCE_FILE.test(node_fs_default.realpathSync(file))) return void 0;
      const code = new TextDecoder().decode(readRegular(file, MAX_FILE_BYTES)).replace(LINE_END, "\n");
      if (!isAsLoaded2(trail, file) || !isAsBuilt(trail, file, site)) return "changed";
      return code.includes("\0") ? void 0 : excerptOf(trail, code, Number(line), Number(column));
    } catch {
      return void 0;
    }
  };
}

// src/snapshot/print.ts
var STDERR = 2;
var FULL_PIPE_WAITS = 100;
var FULL_PIPE_WAIT_MS = 5;
function writeNow(text2) {
  let bytes = Buffer.from(text2);
  for (let waits = 0; bytes.length > 0 && waits < FULL_PIPE_WAITS; ) {
    try {
      bytes = bytes.subarray(node_fs_default.writeSync(STDERR, bytes));
    } catch (error) {
      if (systemCode(error) !== "EAGAIN") throw error;
      waits++;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, FULL_PIPE_WAIT_MS);
    }
  }
}
function printReport(trail) {
  quietly(() => writeNow(postMortem().reportText(trail, sourceReader(trail))));
}

// src/snapshot/tell.ts
function isOnTerminal() {
  return process.getBuiltinModule("node:tty").isatty(2);
}
function printIfNews(trail, header, isNews) {
  if (header?.reason === STILL_FAILING && isOnTerminal()) return;
  const loop = crashLoopSentence(header);
  if (isNews || trail.ending && (!loop || isOnTerminal())) printReport(trail);
  if (loop) say(loop);
}

// src/snapshot/save.ts
function crashKeys(disk, dir, contents) {
  const likeness = likenessOfCrash(contents);
  const { ending, aliveAt = (/* @__PURE__ */ new Date()).toISOString() } = contents.process ?? {};
  return {
    likeness,
    ...ending && isBadEnding(ending) && { crashes: countCrash(disk, dir, { likeness, process: { ending } }, aliveAt) }
  };
}
function print(disk, path, contents, cause) {
  const header = headerFor(contents, cause, (/* @__PURE__ */ new Date()).toISOString());
  const { trail } = snapshotOf(header, contents.body);
  printIfNews(trail, header, !path || claimNews(disk, path, header, () => trail) !== void 0);
}
function saveSnapshot(disk, store, whole, given, redaction) {
  let contents = whole;
  quietly(() => contents = fitToFolder(whole, () => savedLines(disk, store)));
  const cause = {
    ...given,
    ...given.trigger === "crash" && crashKeys(disk, store.dir, contents),
    ...mappedSitesOf(disk, store.dir, contents, { stack: given.stack, redaction })
  };
  const isAutomatic = cause.trigger !== "manual" && cause.trigger !== "open-run";
  let path;
  try {
    path = writeSnapshot(disk, store.dir, contents, cause, store.signingKey);
  } finally {
    if (isAutomatic && store.printReport) quietly(() => print(disk, path, contents, cause));
  }
  let removed = [];
  const spared = cause.trigger === "stopped" ? void 0 : path;
  if (isAutomatic) quietly(() => removed = boundSnapshots(disk, store, spared));
  return removed.includes(path) ? null : path;
}

// src/ring/writer/alerts.ts
var QUIET_MS = 6e4;
function notify(callback, value) {
  try {
    Promise.resolve(callback?.(value)).catch(() => {
    });
  } catch {
  }
}
function warn(error) {
  process.emitWarning(error.message, { type: "BlackboxWarning", code: error.code });
}
function asDiskError(dir, failure) {
  if (failure instanceof BlackboxError) return failure;
  return new BlackboxError("BLACKBOX_DISK", `The recorder cannot write to ${dir}: ${messageOf(failure)}.`, {
    cause: failure
  });
}
function createAlert(dir, listeners) {
  const lastSeenMs = /* @__PURE__ */ new Map();
  return (failure) => {
    const error = asDiskError(dir, failure);
    const cause = `${error.code} ${causeOf4(error)}`;
    const isNews = monotonicMs() - (lastSeenMs.get(cause) ?? -Infinity) > QUIET_MS;
    lastSeenMs.set(cause, monotonicMs());
    if (isNews) for (const listener of listeners.length > 0 ? listeners : [warn]) notify(listener, error);
    return error;
  };
}
function causeOf4(error) {
  return systemCode(error.cause) ?? error.code;
}

// src/ring/lock-note.ts
var NOTE = /^owner\.(\d+)-\d+-[a-z0-9]+$/;
var STAMP_EVERY_MS = 1e3;
function generationOfNote(name) {
  return Number(NOTE.exec(name)?.[1]);
}
function leaveNote(disk, dir, generation) {
  const path = join(dir, `owner.${generation}-${uniqueName()}`);
  const note = { ...disk.identifySelf(), folder: disk.stat(dir)?.id };
  const file = disk.create(path);
  const write = (stampMs) => writeWhole(file, Buffer.from(`${JSON.stringify({ ...note, stampMs })}
`));
  let timer;
  quietly(write);
  return {
    path,
    startStamping() {
      write(Date.now());
      timer ??= setInterval(() => quietly(() => write(Date.now())), STAMP_EVERY_MS).unref();
    },
    withdraw() {
      clearInterval(timer);
      quietly(() => file.truncate(0));
      file.close();
      quietly(() => disk.remove(path));
    }
  };
}
function readNotes(disk, dir, names, generation) {
  const notes = [];
  for (const name of names.filter((name2) => generationOfNote(name2) >= generation)) {
    quietly(() => {
      const note = JSON.parse(disk.read(join(dir, name)).toString());
      const counts2 = generationOfNote(name) === generation || note.stampMs !== void 0;
      if (counts2 && Number.isSafeInteger(note.pid) && note.pid > 0) notes.push(note);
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

// src/ring/lock.ts
var CLAIM = /^lock\.claim-\d+-[a-z0-9]+$/;
var STAMP_POLL_MS = 100;
var claimName = () => `lock.claim-${uniqueName()}`;
function placeLock(disk, path, socket, note) {
  if (socket) {
    try {
      disk.link(socket, path);
      quietly(() => disk.rename(socket, path));
      return true;
    } catch (error) {
      if (!meansNoLinks(error)) throw error;
    }
  }
  note.startStamping();
  disk.create(path).close();
  try {
    if (socket) disk.rename(socket, path);
    return socket !== void 0;
  } catch {
    return false;
  }
}
function sweep(disk, dir, names, generation, note) {
  for (const name of names) {
    const isLeftOver = CLAIM.test(name) || generationOf(name) < generation || generationOfNote(name) <= generation;
    if (isLeftOver && join(dir, name) !== note.path) quietly(() => disk.remove(join(dir, name)));
  }
}
function heldLock(disk, dir, path, witness, letGo) {
  const id = disk.stat(witness)?.id;
  function isHeld() {
    try {
      return id !== void 0 && disk.stat(witness)?.id === id;
    } catch (error) {
      return systemCode(error) !== "ENOTDIR";
    }
  }
  function markReleased() {
    const marker = join(dir, claimName());
    disk.create(marker).close();
    disk.rename(marker, path);
  }
  let isReleased = false;
  return {
    isHeld,
    release() {
      if (isReleased) return;
      isReleased = true;
      quietly(() => isHeld() && markReleased());
      letGo();
    }
  };
}
function claim(disk, dir, generation) {
  const path = join(dir, lockName(generation));
  const socketName = claimName();
  let listener;
  let note;
  function letGo() {
    note?.withdraw();
    listener?.close();
  }
  try {
    note = leaveNote(disk, dir, generation);
    quietly(() => listener = disk.listen(dir, socketName));
    const hasSocket = placeLock(disk, path, listener && !listener.failure ? join(dir, socketName) : void 0, note);
    const names = disk.list(dir);
    if (highestGeneration(names) === generation) {
      sweep(disk, dir, names, generation, note);
      return heldLock(disk, dir, path, hasSocket ? path : note.path, letGo);
    }
  } catch (error) {
    if (systemCode(error) !== "EEXIST") {
      letGo();
      throw error;
    }
  }
  letGo();
  return void 0;
}
function claimPipe(disk, dir) {
  const listener = disk.listen(dir, PIPE);
  return listener.failure ?? { isHeld: () => true, release: () => listener.close() };
}
function takeReleasedLock(disk, dir) {
  if (disk.hasPipes) {
    const claimed = claimPipe(disk, dir);
    return claimed instanceof Promise ? void 0 : claimed;
  }
  const generation = highestGeneration(disk.list(dir));
  if (isSocket(disk, dir, generation) || holderByNotes(disk, dir, generation).state !== "dead") return void 0;
  return claim(disk, dir, generation + 1);
}
async function confirmHolder(disk, dir) {
  const first = await findHolder(disk, dir);
  let holder = first;
  for (let waitedMs = 0; holder.stampMs !== void 0 && holder.stampMs === first.stampMs; waitedMs += STAMP_POLL_MS) {
    if (waitedMs > STAMP_LASTS_MS) return { ...holder, state: "dead" };
    await new Promise((resolve2) => setTimeout(resolve2, STAMP_POLL_MS));
    holder = await findHolder(disk, dir);
  }
  return holder;
}
async function takeLock(disk, dir) {
  for (; ; ) {
    const { generation, state } = await confirmHolder(disk, dir);
    if (state !== "dead") return void 0;
    const claimed = disk.hasPipes ? claimPipe(disk, dir) : claim(disk, dir, generation + 1);
    if (claimed instanceof Promise) {
      const error = await claimed;
      if (systemCode(error) === "EADDRINUSE") return void 0;
      throw error;
    }
    if (claimed) return claimed;
  }
}

// src/ring/writer/claim.ts
var MAX_SLOTS = 9999;
var MAX_POLL_MS = 25;
function lockedError(disk, dir) {
  let holder = "another recorder";
  quietly(() => {
    const state = readState(disk, dir);
    if (state?.open) holder = `process ${state.pid} (since ${new Date(state.startedAt).toTimeString().slice(0, 8)})`;
  });
  return new BlackboxError(
    "BLACKBOX_LOCKED",
    `${dir} is being written by ${holder}. Give each bot its own dir, or pass waitMs or slots. For Next.js and test runners, see the recipes in black-box-recorder/docs/production.md.`
  );
}
async function tryClaim(disk, dir) {
  try {
    const made = prepareFolder(disk, dir);
    const lock = await takeLock(disk, dir);
    return lock && { dir, lock, made };
  } catch (failure) {
    return { dir, failure };
  }
}
var slotOf2 = (dir, slot) => slot === 0 ? dir : join(dir, String(slot));
async function claimFolder(disk, dir, waitMs, slots) {
  const deadline = monotonicMs() + waitMs;
  for (; ; ) {
    for (let slot = 0; slot <= (slots ? MAX_SLOTS : 0); slot++) {
      const claim2 = await tryClaim(disk, slotOf2(dir, slot));
      if (claim2) return claim2;
    }
    const leftMs = deadline - monotonicMs();
    if (leftMs <= 0) throw lockedError(disk, dir);
    await new Promise((resolve2) => setTimeout(resolve2, Math.min(leftMs, Math.random() * MAX_POLL_MS)));
  }
}

// src/ring/writer/folder-lock.ts
var FolderLock = class {
  /** The topmost folder that had to be made. */
  made;
  #disk;
  #dir;
  #lock;
  /** Why the last try for the lock failed. */
  #failure;
  constructor(disk, claim2) {
    this.#disk = disk;
    this.#dir = claim2.dir;
    this.#accept(claim2);
  }
  isHeld() {
    return this.#lock?.isHeld() ?? false;
  }
  /** Takes the lock without waiting, or throws the reason why it cannot. */
  takeNow() {
    if (this.isHeld()) return;
    this.release();
    const made = prepareFolder(this.#disk, this.#dir);
    this.made ??= made;
    this.#lock = takeReleasedLock(this.#disk, this.#dir);
    if (!this.#lock) throw this.#failure ?? lockedError(this.#disk, this.#dir);
  }
  /** Also takes the lock of a dead writer. `takeNow` cannot, since only a connection shows that a writer is dead. */
  async takeLater() {
    if (this.#lock) return;
    const claim2 = await tryClaim(this.#disk, this.#dir);
    if (this.#lock) claim2?.lock?.release();
    else this.#accept(claim2 ?? { dir: this.#dir, failure: lockedError(this.#disk, this.#dir) });
  }
  release() {
    quietly(() => this.#lock?.release());
    this.#lock = void 0;
  }
  #accept({ lock, made, failure }) {
    this.#lock = lock;
    this.made ??= made;
    this.#failure = failure;
  }
};

// src/chain/failing-tools.ts
var MAX_TRACKED = 1024;
var MAX_LISTED3 = 8;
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
  #addFailure(line, n, at) {
    const { tool, code, status, fault, run, role } = line;
    const error = typeof line.error === "string" ? shorten(line.error, MAX_ERROR_CHARS) : void 0;
    const known = this.#failing.get(tool);
    if (known && !isRoutine(known) && isRoutine(line)) return;
    if (known && isRoutine(known) === isRoutine(line)) {
      const last = code === known.code && error === known.error ? void 0 : { code, fault, error };
      return void Object.assign(known, { failures: known.failures + 1, lastN: n, lastAt: at, last });
    }
    setBounded(this.#failing, MAX_TRACKED, tool, {
      place: firstFrameOf(line.place),
      ...{ tool, code, status, fault, error, run, role, n, at, failures: 1, lastN: n, lastAt: at },
      successes: this.#successes.get(tool)?.count ?? 0
    });
  }
  /** Of many, those that the bot relied on most: a crawler's dead pages must not crowd out its poller. */
  list() {
    const calls = ({ failures, successes }) => failures + successes;
    const listed2 = [...this.#failing.values()].sort((a, b) => calls(b) - calls(a) || b.n - a.n).slice(0, MAX_LISTED3);
    return listed2.map((failing) => ({ ...failing }));
  }
};

// src/chain/tally.ts
var MAX_TRACKED2 = 16384;
var MAX_TRACKED_WITH_ARGS = 1024;
var MAX_LISTED4 = 32;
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
    const { tool, kind, id, agent, run, parent, role } = line;
    const keepsArgs = line.args.length <= MAX_ARGS_CHARS && this.#index.started.size < MAX_TRACKED_WITH_ARGS;
    this.#index.begin(line, { n, at, tool, kind, args: keepsArgs ? line.args : "{}", id, agent, run, parent, role });
  }
};
function listed(calls) {
  if (calls.length <= MAX_LISTED4) return calls;
  const tools = /* @__PURE__ */ new Set();
  const oldestOfTool = calls.filter(({ tool }) => !tools.has(tool) && tools.add(tool));
  const chosen = /* @__PURE__ */ new Set([...oldestOfTool.slice(0, MAX_LISTED4), ...calls.slice(0, MAX_LISTED4)]);
  return [...chosen].slice(0, MAX_LISTED4).sort((a, b) => a.n - b.n);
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
function segmentOf(file, firstN, maxLines, content) {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  return { file, firstN, maxLines, bytes, length: bytes.length };
}
var RingBuffer = class {
  older;
  current;
  lastN;
  head;
  /** Hears of each line, with all that a copy of this buffer needs to write the same bytes. */
  onAppend;
  capacity;
  #tally;
  /** Where the newest line begins in the current segment. */
  lastLineStart = 0;
  #leastFileLines = 0;
  constructor(image) {
    this.capacity = image.capacity;
    this.older = segmentOf(otherFile(image.file), image.floor, image.fileFirstN - image.floor, image.older);
    this.current = segmentOf(image.file, image.fileFirstN, image.fileLines, image.current);
    this.lastN = image.lastN;
    this.head = image.head;
    this.#tally = new Tally(image);
  }
  /** How many more lines the current file takes. */
  get linesLeft() {
    return this.current.firstN + this.current.maxLines - 1 - this.lastN;
  }
  /** Raises the capacity, also that of the current file. */
  grow(capacity) {
    this.capacity = capacity;
    this.current.maxLines = Math.max(this.current.maxLines, capacity / 2);
  }
  /** Lets each file hold more than half the capacity. The next writer goes back to the capacity. */
  lengthen(fileLines) {
    this.#leastFileLines = this.current.maxLines = fileLines;
  }
  switchFiles() {
    const bytes = Buffer.allocUnsafe(Math.max(FIRST_BUFFER_BYTES, Math.ceil(1.25 * this.current.length)));
    this.older = this.current;
    this.current = {
      file: otherFile(this.older.file),
      firstN: this.lastN + 1,
      maxLines: Math.max(this.capacity / 2, this.#leastFileLines),
      bytes,
      length: 0
    };
  }
  nextPlace(at, of, unsynced) {
    return { n: this.lastN + 1, at, prev: this.head, of, unsynced };
  }
  /** Adds a line, for a buffer with no files behind it. */
  append(fields2, at, of, unsynced = 0) {
    if (this.linesLeft <= 0) this.switchFiles();
    const place = this.nextPlace(at, of, unsynced);
    this.accept(fields2, place, this.draft(fields2, place));
    return place.n;
  }
  /** Encodes a line after the last one, without counting it yet, and returns where it ends. */
  draft(fields2, place) {
    const segment = this.current;
    const body = lineBody(fields2, place);
    const needed = segment.length + mostLineBytes(body);
    if (needed > segment.bytes.length) {
      const larger = Buffer.allocUnsafe(Math.max(FIRST_BUFFER_BYTES, Math.ceil(1.5 * needed)));
      segment.bytes.copy(larger, 0, 0, segment.length);
      segment.bytes = larger;
    }
    return writeLine(segment.bytes, segment.length, body);
  }
  /** Makes the last draft a line of the chain. */
  accept(fields2, place, end) {
    const segment = this.current;
    this.head = sha256(viewOf(segment.bytes, segment.length, end - 1));
    this.lastN = place.n;
    this.lastLineStart = segment.length;
    segment.length = end;
    this.#tally.add(fields2, place);
    this.onAppend?.(fields2, place);
  }
  layout() {
    const { file, firstN, maxLines } = this.current;
    return { capacity: this.capacity, floor: this.older.firstN, file, fileFirstN: firstN, fileLines: maxLines };
  }
  checkpoint() {
    return { lastN: this.lastN, head: this.head, ...this.#tally.checkpoint() };
  }
  image() {
    const content = ({ bytes, length }) => bytes.subarray(0, length);
    return { ...this.layout(), ...this.checkpoint(), older: content(this.older), current: content(this.current) };
  }
};

// src/ring/process-state.ts
var SLOT_BYTES2 = 16384;
var BLOCK_SLOT = 2;
var FACTS_BYTES = 3 * SLOT_BYTES2;
function writerKey({ session, startedAt, pid }) {
  return `${session} ${startedAt} ${pid}`;
}
function writeSlot(file, slot, identity, seq, forms) {
  if (file.size() < STATE_BYTES) return;
  for (const facts of forms) {
    const text2 = seal({ facts, seq, writer: writerKey(identity) });
    if (Buffer.byteLength(text2) >= SLOT_BYTES2) continue;
    const bytes = Buffer.alloc(SLOT_BYTES2, SPACE);
    bytes.write(text2);
    bytes[SLOT_BYTES2 - 1] = LF;
    return writeWhole(file, bytes, STATE_BYTES + slot * SLOT_BYTES2);
  }
}
var withOneFrame = (placed) => ({
  ...placed,
  place: firstFrameOf(placed.place)
});
function writeFacts(file, identity, seq, facts) {
  const whole = { ...facts, block: void 0 };
  const brief = { ...whole, vitals: facts.vitals?.slice(-4), silences: facts.silences?.slice(0, 4) };
  const least = {
    ...brief,
    waits: facts.waits?.map(withOneFrame),
    heapGrowth: facts.heapGrowth && withOneFrame(facts.heapGrowth),
    loggedErrors: facts.loggedErrors?.slice(0, 1),
    watchedCalls: facts.watchedCalls?.slice(0, 4).map(withOneFrame)
  };
  writeSlot(file, seq % 2, identity, seq, [whole, brief, least, { ...least, waits: void 0 }]);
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

// src/ring/inspect.ts
var CHUNK_BYTES2 = 1024 * 1024;
function readRingFile(disk, path) {
  const chunks = [];
  let blankChunks = 0;
  let spare;
  for (let position = 0; ; position += CHUNK_BYTES2) {
    const chunk = disk.read(path, CHUNK_BYTES2, position, spare);
    if (position > 0 && contentEnd(chunk) === 0 && contentEnd(chunks.at(-1)) === 0) {
      blankChunks++;
      spare = chunk;
    } else {
      chunks.push(Buffer.alloc(blankChunks * CHUNK_BYTES2, SPACE), chunk);
      blankChunks = 0;
      spare = void 0;
    }
    if (chunk.length < CHUNK_BYTES2) return position === 0 ? chunk : Buffer.concat(chunks);
  }
}
function readRingBytes(disk, dir) {
  const read2 = (name) => unlessAbsent(() => readRingFile(disk, join(dir, name))) ?? Buffer.alloc(0);
  const state = readState(disk, dir);
  const facts = state && !state.client ? readFacts(disk, dir, state) : {};
  return { state, facts, files: [read2(RING_FILES[0]), read2(RING_FILES[1])] };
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
  const { session, sinceN, pid, host, chainId, floor, file, capacity } = found.state;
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
    capacity,
    firstN: floor,
    ...end,
    openCalls: found.openCalls,
    failingTools: found.failingTools,
    process: found.process,
    torn,
    body: joinLines(lines)
  };
}

// src/ring/recover.ts
function keep(bytes, end) {
  if (end === 0) return bytes.subarray(0, 0);
  return bytes[end] === LF ? bytes.subarray(0, end + 1) : Buffer.concat([bytes.subarray(0, end), Buffer.of(LF)]);
}
function imageOf(state, older, current) {
  const { capacity, floor, file, fileFirstN, fileLines, lastN, head, totals, openCalls, failingTools } = state;
  return { capacity, floor, file, fileFirstN, fileLines, lastN, head, totals, openCalls, failingTools, older, current };
}
function resume({ state, files }) {
  if (!state || state.open) return void 0;
  const [older, current] = [files[otherFile(state.file)], files[state.file]];
  const end = contentEnd(current);
  if (sha256(current.subarray(current.lastIndexOf(LF, Math.max(0, end - 1)) + 1, end)) !== state.head) return void 0;
  return imageOf(state, keep(older, contentEnd(older)), keep(current, end));
}
function beforeTear(pieces, tornN) {
  return tornN === Infinity ? pieces : pieces.slice(0, pieces.findLastIndex(({ entry }) => entry && entry.n < tornN) + 1);
}
function cutTornTail({ files }, { state, pieces, chain, entries }) {
  const tornN = chain.breaks.find(({ cause }) => cause === "torn")?.n ?? Infinity;
  const kept = [pieces[otherFile(state.file)], beforeTear(pieces[state.file], tornN)];
  const older = keep(files[otherFile(state.file)], kept[0].at(-1)?.end ?? 0);
  const current = keep(files[state.file], kept[1].at(-1)?.end ?? 0);
  const image = imageOf(state, older, current);
  for (const { entry, hash } of kept.flat().filter(isIntact)) {
    if (entry.n > image.lastN) Object.assign(image, { lastN: entry.n, head: hash });
  }
  const keptEntries = entries.filter(({ n }) => n <= image.lastN);
  return { ...image, failingTools: void 0, ...tallyAfter(state, state.lastN, keptEntries) };
}
function recover(bytes, isAbandoned2, isNextStep = false) {
  const resumed = isAbandoned2 ? void 0 : resume(bytes);
  if (resumed) return { image: resumed };
  const found = inspectRing(bytes, false);
  const image = cutTornTail(bytes, found);
  const isEmpty = found.entries.length === 0 && found.chain.ok && !diedInTrouble(found.process);
  const hasDied = found.state.open && !found.state.isWorker || isAbandoned2;
  if (isEmpty && !isNextStep || bytes.facts.isSaved || !hasDied) return { image };
  const reason = reasonOfDeath(found, found.process);
  if (found.state.childOf && reason === "stopped") return { image };
  return { image, unclosed: { reason, contents: contentsFound(bytes, found) } };
}

// src/ring/reserved-file.ts
var BYTES_PER_LINE = 1024;
var FILL_BYTES = 256 * 1024;
var spaces;
function reservedBytes(lines) {
  return wholeBlocks(lines * BYTES_PER_LINE);
}
function wholeBlocks(bytes) {
  return Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;
}
var ReservedFile = class {
  file;
  size;
  #requireRoom;
  /** Past this there are only spaces. */
  #usedBytes;
  #isPaddingInDoubt = false;
  /** `requireRoom` throws if the file may not grow by that many bytes. */
  constructor(file, usedBytes, requireRoom2) {
    this.file = file;
    this.#requireRoom = requireRoom2;
    this.size = file.size();
    this.#usedBytes = usedBytes;
  }
  write(bytes, start, end) {
    if (end > this.size) this.#requireRoom(FILL_BYTES);
    if (end > this.#usedBytes) this.#usedBytes = end;
    this.file.write(bytes, start, end, start);
    if (end > this.size) this.size = end;
    if (this.#isPaddingInDoubt) this.#fill(end, this.size);
    this.#isPaddingInDoubt = false;
  }
  reserve(bytes) {
    if (bytes <= this.size) return;
    this.#requireRoom(wholeBlocks(bytes) - this.size);
    try {
      this.#fill(this.size, wholeBlocks(bytes));
    } catch (error) {
      quietly(() => this.file.truncate(this.size));
      throw error;
    } finally {
      this.size = this.file.size();
    }
  }
  /** Overwrites all from `start` on with spaces. Truncating would give the reserved blocks away. */
  blankFrom(start) {
    this.#fill(start, this.#usedBytes);
  }
  /** Call once the blanks are synced. */
  blankedFrom(start) {
    this.#usedBytes = start;
  }
  /** A failed sync may have dropped any write since the last good one, the reserving ones too. */
  assumeWritesLost() {
    this.#usedBytes = this.size;
    this.#isPaddingInDoubt = true;
  }
  /** Gives back space if the file is over twice as large as both `bytes` and its old lines. */
  shrinkTowards(bytes) {
    const size = wholeBlocks(Math.max(bytes, this.#usedBytes));
    if (this.size <= 2 * size) return;
    this.file.truncate(size);
    this.size = size;
  }
  #fill(start, end) {
    for (let position = start; position < end; position += spaces.length) {
      spaces ??= Buffer.alloc(FILL_BYTES, SPACE);
      this.file.write(spaces, 0, Math.min(spaces.length, end - position), position);
    }
  }
};

// src/ring/group-sync.ts
var TURNS_BEFORE_SYNC = 12;
var GroupSync = class {
  #ring;
  /** The batch that was queued last. It never rejects. */
  #last = Promise.resolve();
  /** The batch that has not begun, and so can still be joined. */
  #next;
  #isStopped = false;
  #restarts = 0;
  constructor(ring) {
    this.#ring = ring;
  }
  join() {
    if (!this.#next) {
      this.#next = this.#last.then(() => this.#syncBatch());
      this.#last = this.#next.catch(() => {
      });
    }
    return this.#next;
  }
  /** Call before the steps are run elsewhere: those that wait here for a sync are then out of date. */
  restart() {
    this.#restarts++;
  }
  /** Call before the files are closed: whatever still waits, fails. */
  stop() {
    this.#isStopped = true;
    this.restart();
  }
  async #syncBatch() {
    for (let turn = 0; turn < TURNS_BEFORE_SYNC; turn++) await void 0;
    this.#next = void 0;
    const { lastN } = this.#ring.buffer;
    try {
      while (this.#ring.syncedN < lastN) await this.#runSteps();
    } catch (error) {
      this.#ring.rewind();
      throw error;
    }
  }
  async #runSteps() {
    if (this.#isStopped) throw new Error("the ring was closed before its lines were synced");
    const restarts = this.#restarts;
    for (const file of this.#ring.steps()) {
      await file.syncInBackground();
      if (restarts !== this.#restarts) return;
    }
  }
};

// src/ring/stub.ts
var MAX_STUB_BYTES = 704;
function fit(value, maxBytes) {
  if (typeof value !== "string") return value;
  const fits = (text2) => Buffer.byteLength(quote(text2)) <= maxBytes;
  if (fits(value)) return value;
  const chars = Array.from(value.slice(0, maxBytes));
  do
    chars.pop();
  while (!fits(`${chars.join("")}\u2026`));
  return `${chars.join("")}\u2026`;
}
function stubOf({
  tool,
  kind,
  phase,
  ok,
  code,
  ms,
  retry_after_ms,
  duplicate,
  note,
  id,
  agent,
  run,
  runSeq
}) {
  const texts = {
    tool: fit(tool, 80),
    code: fit(code, 48),
    note: fit(note, 48),
    // There is room for two of these, and a line without its run would be missing from that run's story.
    ...runSeq && runSeq.join().length <= 40 ? { run: fit(run, 48), runSeq } : { id: fit(id, 48), agent: fit(agent, 48) }
  };
  return { ...texts, kind, phase, ok, ms, retry_after_ms, duplicate, args: "{}", stub: true };
}

// src/ring/ring.ts
var Ring = class {
  buffer;
  identity;
  durable;
  /** Every line through this one is written, and synced if the ring is durable. */
  syncedN;
  #parts;
  #groupSync = new GroupSync(this);
  /** Oldest first; the last one is the current segment's. */
  #transfers;
  /** The files must hold the buffer already. */
  constructor(parts) {
    const { buffer } = parts;
    const { length } = buffer.current;
    this.#parts = parts;
    this.buffer = buffer;
    this.identity = parts.identity;
    this.durable = parts.durable;
    this.syncedN = buffer.lastN;
    this.#transfers = [{ segment: buffer.current, lastN: buffer.lastN, writtenBytes: length, syncedBytes: length }];
  }
  /** Adds a line to the buffer, and returns its `n`. It is not on the disk until the steps have run. */
  append(fields2, at, of) {
    const { buffer } = this;
    if (buffer.linesLeft <= 0) this.#switchFiles();
    const place = buffer.nextPlace(at, of, this.durable ? buffer.lastN - this.syncedN : 0);
    let end = buffer.draft(fields2, place);
    if (!this.#makeRoom(end)) end = buffer.draft(fields2 = stubOf(fields2), place);
    buffer.accept(fields2, place, end);
    this.#transfers.at(-1).lastN = place.n;
    return place.n;
  }
  /** Writes and syncs the oldest lines that wait. All progress is kept in fields, so the steps can be begun again. */
  *steps() {
    while (this.#transfers.length > 1 && this.#transfers[0].lastN <= this.syncedN) this.#transfers.shift();
    const transfer = this.#transfers[0];
    if (transfer.opening) yield* this.#empty(transfer, transfer.opening);
    const target = this.#write(transfer);
    const { writtenBytes, lastN } = transfer;
    yield target.file;
    transfer.syncedBytes = writtenBytes;
    this.syncedN = lastN;
  }
  /** Runs the steps on this thread until every line is on the disk. */
  flush() {
    this.#groupSync.restart();
    try {
      while (this.syncedN < this.buffer.lastN) this.#runNow(this.steps());
    } catch (error) {
      this.rewind();
      throw error;
    }
  }
  /** Writes every line, and leaves the sync for later. A switch of files cannot wait, since its syncs come between its writes. */
  write() {
    const transfer = this.#transfers.at(-1);
    if (transfer.opening) return this.flush();
    try {
      this.#write(transfer);
    } catch (error) {
      this.rewind();
      throw error;
    }
  }
  /** Resolves once every line appended so far is synced. The syncs are off the event loop, and shared. */
  flushSoon() {
    return this.#groupSync.join();
  }
  /** Call after a failure. A retried sync can report success with the data gone, so the lines are written again. */
  rewind() {
    for (const transfer of this.#transfers) transfer.writtenBytes = transfer.syncedBytes;
    for (const file of this.#parts.files) file.assumeWritesLost();
    this.#parts.runsFile?.assumeWritesLost();
  }
  /** Whether no file was deleted, moved, replaced or cut short. Unless `isThorough`, it sees only a missing current file. */
  isInPlace(isThorough) {
    const { files, state } = this.#parts;
    if (!isThorough && files[this.buffer.current.file].file.isNameInUse()) return true;
    return state.isInPlace() && files.every(({ file, size }) => file.isInPlace(size));
  }
  /** Stores whether the ring is open, with its last `n` and its head. Every line must be flushed. */
  mark(open) {
    this.#runNow(this.#storeState({ ...this.identity, ...this.#position(), open, emptying: false }));
  }
  /** Raises the capacity, or throws if the disk has no room for that. */
  grow(capacity) {
    this.#enlargeFiles(capacity / 2, () => this.buffer.grow(capacity));
  }
  /** The same for this writer alone, with the capacity left as it is. */
  lengthen(fileLines) {
    this.#enlargeFiles(fileLines, () => this.buffer.lengthen(fileLines));
  }
  storeFacts(seq, facts) {
    writeFacts(this.#parts.state.file, this.identity, seq, facts);
  }
  closeFiles() {
    this.#groupSync.stop();
    this.#parts.runsFile?.detach();
    for (const { file } of [...this.#parts.files, this.#parts.state]) file.close();
  }
  #enlargeFiles(fileLines, enlargeBuffer) {
    this.flush();
    for (const file of this.#parts.files) file.reserve(reservedBytes(fileLines));
    enlargeBuffer();
    this.mark(true);
  }
  #write(transfer) {
    const { file, bytes, length } = transfer.segment;
    const target = this.#parts.files[file];
    target.write(bytes, transfer.writtenBytes, length);
    transfer.writtenBytes = length;
    return target;
  }
  #runNow(steps) {
    for (const file of steps) if (this.durable) file.sync();
  }
  #position() {
    return { ...this.buffer.layout(), ...this.buffer.checkpoint() };
  }
  #switchFiles() {
    const { buffer } = this;
    buffer.switchFiles();
    const opening = this.#position();
    this.#transfers.push({ segment: buffer.current, lastN: buffer.lastN, writtenBytes: 0, syncedBytes: 0, opening });
  }
  /** Grows the file to hold a line that ends at `end`, and a stub of each later line. False if the disk is full. */
  #makeRoom(end) {
    const { current, linesLeft } = this.buffer;
    const file = this.#parts.files[current.file];
    const needed = end + (linesLeft - 1) * MAX_STUB_BYTES;
    if (needed <= file.size) return true;
    try {
      file.reserve(Math.max(1.25 * needed, reservedBytes(current.maxLines)));
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      if (needed <= file.size || end - current.length <= MAX_STUB_BYTES) return true;
      this.#parts.onFull(error);
      return false;
    }
    return true;
  }
  *#storeState(state) {
    this.#parts.state.write(state);
    yield this.#parts.state.file;
    this.#parts.state.switchSlots();
  }
  *#empty(transfer, opening) {
    if (this.#parts.runsFile) yield* this.#parts.runsFile.keepLinesBelow(opening.floor);
    const state = { ...this.identity, ...opening, open: true };
    const target = this.#parts.files[opening.file];
    yield* this.#storeState({ ...state, emptying: true });
    const { segment } = transfer;
    if (this.#transfers.length === 1) target.shrinkTowards(segment.length + reservedBytes(segment.maxLines));
    target.blankFrom(0);
    yield target.file;
    target.blankedFrom(0);
    this.#parts.state.write({ ...state, emptying: false });
    transfer.opening = void 0;
  }
};

// src/ring/runs/read.ts
function readRunsFile(disk, dir) {
  return unlessAbsent(() => disk.read(join(dir, RUNS_FILE)));
}
function addLine(runs, entry) {
  for (const seq of entry.runSeq ?? []) runs.get(seq)?.lines.set(entry.n, entry);
}
function parse(bytes) {
  const rows = [...lineSpans(bytes)].flatMap(({ start, end }) => unseal(bytes.subarray(start, end)) ?? []);
  const runs = /* @__PURE__ */ new Map();
  for (const { open } of rows) {
    if (open) runs.set(open.seq, { opening: open, lines: /* @__PURE__ */ new Map(), counts: [], results: [], isCut: false });
  }
  for (const row of rows) {
    if ("n" in row) addLine(runs, row);
    for (const count of row.counts ?? []) runs.get(count.seq)?.counts.push(count);
    const run = runs.get(row.cut ?? row.seq ?? 0);
    if (run && row.row === run.results.length) run.results.push(JSON.stringify(row.result));
    else if (run) run.isCut = true;
  }
  return { writer: rows[0]?.writer, runs };
}
function absentLines({ lines }, count) {
  return count.lines - [...lines.keys()].filter((n) => n <= count.lastN).length;
}
function forgetTornCopy(run, ringEndN) {
  const last = run.counts.at(-1);
  if (!last || last.lastN <= ringEndN || absentLines(run, last) <= (last.dropped?.lines ?? 0)) return;
  run.counts.pop();
  const keptN = Math.max(ringEndN, run.counts.at(-1)?.lastN ?? 0);
  for (const n of run.lines.keys()) if (n > keptN) run.lines.delete(n);
}
function factsOf(run, found, isRingWhole) {
  const { opening, isCut } = run;
  const count = run.counts.at(-1) ?? { seq: opening.seq, lastN: 0, lines: 0, dropped: void 0 };
  const absent = absentLines(run, count);
  let kept = { lines: found, dropped: absent > 0 ? count.dropped && { ...count.dropped, lines: absent } : void 0 };
  if (found.length > MAX_RUN_LINES) kept = { ...kept, ...dropMiddle(kept, MAX_RUN_LINES, Infinity, () => 0) };
  const facts = { seq: opening.seq, startedAt: opening.startedAt, state: "open", dropped: kept.dropped };
  if (opening.hasResults) facts.results = isCut ? "cut" : "whole";
  if (!isRingWhole || absent > (count.dropped?.lines ?? 0)) facts.incomplete = true;
  return { facts, entries: kept.lines };
}
function openRunsOf(bytes, { state, entries, chain, process: process2 }) {
  const { writer, runs } = parse(bytes);
  if (!writer) return [];
  const isOwnRing = isSameWriter(writer, state);
  const tornN = chain.breaks.find(({ cause }) => cause === "torn")?.n ?? Infinity;
  const endN = isOwnRing ? tornN : state.sinceN;
  for (const entry of entries) if (entry.n >= writer.sinceN && entry.n < endN) addLine(runs, entry);
  const ringN = entries.at(-1)?.n ?? 0;
  const isRingWhole = isOwnRing && !state.runLinesLost && chain.breaks.every(({ cause }) => cause === "torn");
  if (isRingWhole) for (const run of runs.values()) forgetTornCopy(run, Math.min(ringN, endN - 1));
  const lastN = (record2) => record2.entries.at(-1)?.n ?? ringN;
  return [...runs.values()].filter(({ lines, results }) => lines.size + results.length > 0).map((run) => {
    const found = [...run.lines.values()].sort((a, b) => a.n - b.n);
    return {
      id: run.opening.id,
      writer,
      results: run.results,
      ringN,
      ...isOwnRing && { process: process2 },
      ...factsOf(run, found, isRingWhole)
    };
  }).sort((a, b) => lastN(a) - lastN(b));
}
function recoverOpenRuns(disk, dir, ring, self2, save) {
  const bytes = readRunsFile(disk, dir);
  if (!bytes) return;
  const runs = openRunsOf(bytes, inspectRing(ring, false));
  if (runs[0] && isSameWriter(runs[0].writer, self2)) return;
  save(runs);
  disk.remove(join(dir, RUNS_FILE));
}

// src/ring/open.ts
function withCapacity(image, capacity) {
  if (image.lastN === 0) return { ...image, capacity, fileLines: capacity / 2 };
  const heldLines = image.lastN - image.fileFirstN + 1;
  return { ...image, capacity, fileLines: Math.min(image.fileLines, Math.max(heldLines, capacity / 2)) };
}
function startFrom(bytes, { identity, buffer, keptLock, capacity, saveUnclosed }) {
  const { state } = bytes;
  if (buffer && (keptLock || !state || isSameWriter(state, identity))) return { buffer, identity };
  const continues = state?.session === identity.session && isSameClient(state.client, identity.client);
  const isAbandoned2 = state?.client !== void 0 && !state.client.hasLeft && !continues;
  const isNextStep = state?.session === identity.session && !state.client && !state.childOf;
  const { image, unclosed } = recover(bytes, isAbandoned2, isNextStep);
  if (unclosed && !continues) saveUnclosed(unclosed);
  const sized = withCapacity(image, capacity ?? image.capacity);
  const chainId = state?.chainId ?? identity.chainId;
  if (continues) {
    const { startedAt, sinceN, client } = state;
    return { buffer: new RingBuffer(sized), identity: { ...identity, chainId, startedAt, sinceN, client } };
  }
  const fresh = { ...sized, totals: { calls: 0, incidents: 0 }, openCalls: [], failingTools: void 0 };
  return { buffer: new RingBuffer(fresh), identity: { ...identity, chainId, sinceN: image.lastN + 1 } };
}
function layOut(file, { state, files }, buffer, index, { disk, dir }) {
  const found = files[index];
  const { bytes, length } = buffer.current.file === index ? buffer.current : buffer.older;
  const end = contentEnd(found);
  const usedBytes = end === 0 ? 0 : Math.min(end + 1, found.length);
  const reserved = new ReservedFile(file, usedBytes, (bytes2) => requireRoom(disk, dir, bytes2));
  const isInPlace = (upTo) => bytes.subarray(0, upTo).equals(found.subarray(0, upTo));
  if (!isInPlace(length)) reserved.write(bytes, isInPlace(length - 1) ? length - 1 : 0, length);
  reserved.blankFrom(length);
  reserved.blankedFrom(length);
  if (!state || found.length === 0) reserved.reserve(reservedBytes(buffer.current.maxLines));
  return reserved;
}
function openRing(options) {
  const { disk, dir, durable, runsFile, onFull } = options;
  const bytes = readRingBytes(disk, dir);
  recoverOpenRuns(disk, dir, bytes, options.identity, options.saveOpenRuns);
  const { buffer, identity } = startFrom(bytes, options);
  const isNew = !bytes.state && bytes.files.every(({ length }) => length === 0);
  if (isNew) requireRoom(disk, dir, STATE_BYTES + FACTS_BYTES + 2 * reservedBytes(buffer.current.maxLines));
  const opened = [];
  const open = (name) => opened[opened.push(disk.open(join(dir, name))) - 1];
  const ringFile = (index) => layOut(open(RING_FILES[index]), bytes, buffer, index, options);
  try {
    const state = new StateWriter(open(STATE_FILE), bytes.state);
    if (durable) state.file.sync();
    const files = [ringFile(0), ringFile(1)];
    storeDigestKey(disk, dir, options.key, durable);
    if (durable) {
      for (const { file } of files) file.sync();
      syncNames(disk, dir, options.made ?? dir);
    }
    const ring = new Ring({ buffer, files, state, identity, durable, runsFile, onFull });
    ring.mark(true);
    runsFile?.attach(identity);
    return ring;
  } catch (error) {
    if (isNew && isDiskFull(error)) for (const file of opened) quietly(() => file.truncate(0));
    for (const file of opened) file.close();
    throw error;
  }
}

// src/ring/writer/backlog.ts
var MAX_HELD_LINES = 1e4;
var Backlog = class {
  #lines = [];
  /** Older results whose start is in the chain. Without them those calls would read as hanging for ever. */
  #answers = [];
  #loss;
  get isEmpty() {
    return this.#lines.length + this.#answers.length === 0 && !this.#loss;
  }
  hold(line, capacity, cause) {
    if (this.#lines.push(line) <= Math.min(capacity, MAX_HELD_LINES)) return;
    const oldest = this.#lines.shift();
    if (oldest.start?.n && this.#answers.length < MAX_HELD_LINES) this.#answers.push(oldest);
    else this.countLost(1, cause, oldest.at);
  }
  countLost(lines, cause, since) {
    this.#loss ??= { lost: 0, cause, since };
    this.#loss.lost += lines;
  }
  /** The held lines, and last the statement of any loss, where the held lines cannot push it out of the ring. */
  lines() {
    return [...this.#answers, ...this.#lines, ...this.#loss ? [this.#lossLine()] : []];
  }
  /** Hands over each line in turn. If `place` throws, that line and the rest are still held. */
  drain(place) {
    for (const lines of [this.#answers, this.#lines]) for (; lines.length > 0; lines.shift()) place(lines[0]);
    if (this.#loss) place(this.#lossLine());
    this.#loss = void 0;
  }
  #lossLine() {
    const { lost } = this.#loss;
    const note = `lost ${lost} ${lost === 1 ? "line" : "lines"}`;
    const noOutcome = { ms: null, ok: null, code: null, retry_after_ms: null, duplicate: null };
    const fields2 = { tool: RECORDER_TOOL, kind: "guard", args: canonicalJson(this.#loss), note, ...noOutcome };
    return { fields: fields2, at: isoNow(), start: void 0, n: null };
  }
};

// src/ring/writer/line-writer.ts
var RETRY_MS2 = 250;
var CHEAP_ATTEMPT_MS = 2;
var ATTEMPT_SPACING = 20;
var DELETION_CHECK_MS = 0.25;
var REPLACEMENT_CHECK_MS = 25;
var BACKGROUND_SYNC_MS = 20;
var FREE_TIMES_LENGTHENED = 16;
var LineWriter = class {
  buffer;
  identity;
  /** False once the process has crashed and no snapshot could say so. The next writer then saves the ring. */
  endsCleanly = true;
  /** Hears of each line, whether or not the disk takes it. */
  onLine;
  /** Hears that a line of a run has become the buffer's last. */
  onRunLine;
  #options;
  #backlog = new Backlog();
  /** While `exiting`, the bot's own exit listeners may still record. */
  #phase = "open";
  /** Absent while the files are not open. */
  #ring;
  #lastRing;
  /** The lock has been held since `#lastRing` was opened. */
  #hasKeptLock = false;
  #outage;
  #diskFullError;
  #retryTimer;
  #nextAttemptMs = 0;
  #nextDeletionCheckMs = 0;
  #nextReplacementCheckMs = 0;
  #syncTimer;
  #isAttempting = false;
  #facts;
  #factsSeq = 0;
  constructor(options) {
    this.#options = options;
    this.identity = options.identity;
    this.buffer = new RingBuffer(emptyImage(options.capacity ?? DEFAULT_CAPACITY));
  }
  get isClosed() {
    return this.#phase === "closed";
  }
  get durability() {
    return this.#options.durability;
  }
  get hasWaitingLines() {
    return !this.#backlog.isEmpty;
  }
  /** Adds a line and puts it on the disk. With `insist`, even a disk that has been slow to fail is tried at once. */
  write(fields2, start, insist = false, durability = this.#options.durability) {
    if (this.isClosed) return { n: null };
    const line = this.append(fields2, start);
    const refusal = this.commit(insist || this.#phase === "exiting", durability);
    if (this.#phase !== "open") this.#leaveFolder();
    return { line, n: refusal ? null : line.n, refusal };
  }
  /** As `write`, but a sync that the line must wait for is made off the event loop. */
  writeSoon(fields2, start, insist = false, durability = this.#options.durability) {
    if (durability !== "disk" || this.#phase !== "open" || !this.#isHealthy()) {
      const written2 = this.write(fields2, start, insist, durability);
      return { line: written2.line, done: written2 };
    }
    const line = this.append(fields2, start);
    if (this.#phase !== "open") this.#leaveFolder();
    const written = () => {
      const refusal = line.n !== null && line.n <= this.#lastRing.syncedN ? void 0 : this.#outage;
      return { line, n: refusal ? null : line.n, refusal };
    };
    if (this.#isHealthy()) {
      if (this.#wasInPlaceLately()) return { line, done: this.#syncOffLoop(written) };
      this.#restoreFiles();
    }
    return { line, done: written() };
  }
  /** Adds a line. It is promised only once a `commit` has returned no refusal. */
  append(fields2, start) {
    const line = { fields: fields2, at: isoNow(), start, n: null };
    if (!this.#options.lock) this.#number(line, this.buffer);
    else if (this.#isHealthy()) this.#place(line);
    else this.#hold(line);
    this.onLine?.(line);
    const diskFullError = this.#diskFullError;
    this.#diskFullError = void 0;
    if (diskFullError) this.#options.alert(diskFullError);
    return line;
  }
  /** Writes every line before it returns, and syncs as `durability` says. */
  commit(insist = false, durability = this.#options.durability) {
    if (!this.#options.lock) return void 0;
    if (!this.#isHealthy()) return this.#endOutage(insist);
    if (!this.#wasInPlaceLately()) return this.#restoreFiles();
    try {
      if (durability === "background") this.#writeAndSyncLater(this.#ring);
      else this.#ring.flush();
      return void 0;
    } catch (failure) {
      return this.fail(failure);
    }
  }
  /** Raises the capacity at once. A lower one is ignored. */
  grow(capacity) {
    if (capacity <= this.buffer.capacity) return;
    try {
      if (this.#isHealthy()) return this.#ring.grow(capacity);
    } catch (failure) {
      return void this.fail(failure);
    }
    this.#options.capacity = capacity;
    this.buffer.capacity = capacity;
  }
  /** Lets this writer's files hold more lines, if the disk has plenty of room. */
  lengthen(fileLines) {
    const { disk, dir } = this.#options;
    try {
      if (this.#phase !== "open" || !this.#isHealthy() || !this.#isInPlace(true)) return;
      if (disk.freeBytes(dir) >= FREE_TIMES_LENGTHENED * reservedBytes(2 * fileLines)) this.#ring.lengthen(fileLines);
    } catch (failure) {
      if (!isDiskFull(failure)) this.fail(failure);
    }
  }
  /** Restores files that were replaced while no line came. A folder that was deleted stays so until the next line. */
  checkFiles() {
    if (this.#isHealthy() && !this.#isInPlace(true) && this.#options.lock.isHeld()) this.#restoreFiles();
  }
  /** Keeps the facts of the process in the folder's state. They are not promised, so a failure is not told. */
  storeFacts(facts) {
    this.#facts = facts;
    if (this.#ring && this.#options.lock.isHeld()) quietly(() => this.#ring.storeFacts(this.#factsSeq++, facts));
  }
  /** The buffer now, with the lines that wait for the disk numbered as they would be. */
  contents(maxBytes) {
    if (this.#backlog.isEmpty) return contentsOf(this.buffer.image(), this.identity, maxBytes);
    const preview = new RingBuffer(this.buffer.image());
    const numbers = /* @__PURE__ */ new Map();
    for (const line of this.#backlog.lines()) {
      numbers.set(line, preview.append(line.fields, line.at, line.start?.n ?? numbers.get(line.start)));
    }
    return contentsOf(preview.image(), this.identity, maxBytes);
  }
  /** Opens the ring's files without waiting, or throws why it cannot. */
  openFiles() {
    const { lock, durability, ...options } = this.#options;
    if (!lock) return;
    const keptLock = this.#hasKeptLock && lock.isHeld();
    this.#hasKeptLock = keptLock;
    lock.takeNow();
    const unsynced = this.buffer.lastN - (this.#lastRing?.syncedN ?? 0);
    const onFull = (failure) => void (this.#diskFullError = failure);
    const ring = openRing({
      ...options,
      durable: durability !== "process",
      keptLock,
      identity: this.identity,
      buffer: this.#lastRing?.buffer,
      made: lock.made,
      onFull
    });
    this.#ring = this.#lastRing = ring;
    this.#hasKeptLock = true;
    this.identity = ring.identity;
    if (this.#facts) this.storeFacts(this.#facts);
    if (ring.buffer === this.buffer) return;
    if (unsynced > 0) this.#backlog.countLost(unsynced, "ENOENT", isoNow());
    this.buffer = ring.buffer;
  }
  /** Begins an outage, or goes on with one. */
  fail(failure) {
    const outage = this.#outage = asDiskError(this.#options.dir, failure);
    if (this.#phase === "open") this.#retryTimer ??= setTimeout(() => void this.#retry(), RETRY_MS2).unref();
    this.#options.alert(outage);
    return outage;
  }
  close(phase = "closed") {
    if (this.isClosed) return;
    this.#phase = phase;
    clearTimeout(this.#retryTimer);
    clearTimeout(this.#syncTimer);
    this.#leaveFolder();
  }
  #leaveFolder() {
    try {
      if (this.#outage) this.#endOutage(true);
      this.checkFiles();
      const ring = this.#isHealthy() && this.#isInPlace(false) ? this.#ring : void 0;
      ring?.flush();
      if (this.endsCleanly) ring?.mark(false);
    } catch (failure) {
      this.fail(failure);
    }
    this.#closeFiles();
    this.#options.lock?.release();
  }
  #closeFiles() {
    this.#ring?.closeFiles();
    this.#ring = void 0;
  }
  #isHealthy() {
    return !this.#outage && this.#ring !== void 0 && this.#backlog.isEmpty;
  }
  #number(line, target) {
    line.n = target.append(line.fields, line.at, line.start?.n ?? void 0);
    if (line.fields.runSeq) this.onRunLine?.(line);
  }
  #place(line) {
    try {
      this.#number(line, this.#ring);
    } catch (failure) {
      this.#hold(line);
      this.fail(failure);
    }
  }
  #hold(line) {
    this.#backlog.hold(line, this.buffer.capacity, this.#outage ? causeOf4(this.#outage) : "BLACKBOX_DISK");
  }
  #writeAndSyncLater(ring) {
    ring.write();
    this.#syncTimer ??= setTimeout(() => {
      this.#syncTimer = void 0;
      if (this.#isHealthy()) void this.#syncOffLoop(() => {
      });
    }, BACKGROUND_SYNC_MS).unref();
  }
  /** Calls `after` once the sync has ended, well or not. */
  #syncOffLoop(after) {
    const ring = this.#ring;
    return ring.flushSoon().then(after, (failure) => {
      if (ring === this.#ring) this.fail(failure);
      return after();
    });
  }
  /** If the files or the lock are not in place, lines would go nowhere, or over another writer's. */
  #isInPlace(isThorough) {
    try {
      return this.#options.lock.isHeld() && this.#ring.isInPlace(isThorough);
    } catch {
      return false;
    }
  }
  #wasInPlaceLately() {
    const now = monotonicMs();
    if (now < this.#nextDeletionCheckMs) return true;
    this.#nextDeletionCheckMs = now + DELETION_CHECK_MS;
    const isThorough = now >= this.#nextReplacementCheckMs;
    if (isThorough) this.#nextReplacementCheckMs = now + REPLACEMENT_CHECK_MS;
    return this.#isInPlace(isThorough);
  }
  /** Tells the user, and writes the files again from the buffer. */
  #restoreFiles() {
    this.#closeFiles();
    const cause = Object.assign(new Error("ENOENT: a file of the ring is not in place"), { code: "ENOENT" });
    const message = `${this.#options.dir} or one of its files was deleted, replaced or cut short while it was being written.`;
    this.fail(new BlackboxError("BLACKBOX_DISK", message, { cause }));
    return this.#outage && this.#endOutage(true);
  }
  #endOutage(insist) {
    const startMs = monotonicMs();
    if (this.#isAttempting || !insist && startMs < this.#nextAttemptMs) return this.#outage;
    this.#isAttempting = true;
    try {
      if (this.#ring && !this.#isInPlace(true)) this.#closeFiles();
      if (!this.#ring) this.openFiles();
      const ring = this.#ring;
      ring.flush();
      this.#backlog.drain((line) => this.#number(line, ring));
      ring.flush();
      this.#outage = void 0;
    } catch (failure) {
      const tookMs = monotonicMs() - startMs;
      this.#nextAttemptMs = tookMs > CHEAP_ATTEMPT_MS ? startMs + ATTEMPT_SPACING * tookMs : 0;
      this.fail(failure);
    }
    this.#isAttempting = false;
    return this.#outage;
  }
  async #retry() {
    this.#hasKeptLock &&= this.#options.lock.isHeld();
    await this.#options.lock.takeLater();
    this.#retryTimer = void 0;
    if (this.#phase === "open" && this.#outage && this.#endOutage(false)) this.fail(this.#outage);
    if (this.#phase !== "open") this.#leaveFolder();
  }
};

// src/recorder/options.ts
var DURABILITIES = ["disk", "background", "process", "memory"];
var MAX_CAPACITY = 1e6;
var MAX_SESSION_CHARS = 200;
var isWholeFrom = (value, least, most = Number.MAX_SAFE_INTEGER) => Number.isInteger(value) && value >= least && value <= most;
var BOOLEAN = ["true or false", (value) => typeof value === "boolean"];
var FUNCTION = ["a function", (value) => typeof value === "function"];
var DURATION = [
  "a number of milliseconds above 0, or Infinity",
  (value) => typeof value === "number" && value > 0
];
var CHECKED_ELSEWHERE = ["", () => true];
var RULES = {
  dir: ["a folder's path", (value) => typeof value === "string" && value !== "" && !value.includes("\0")],
  capacity: [
    `an even whole number from 2 to ${MAX_CAPACITY}`,
    (value) => isWholeFrom(value, 2, MAX_CAPACITY) && value % 2 === 0
  ],
  session: [
    `a string of 1 to ${MAX_SESSION_CHARS} characters`,
    (value) => typeof value === "string" && isWholeFrom(value.length, 1, MAX_SESSION_CHARS)
  ],
  durability: ['"disk", "background", "process" or "memory"', (value) => DURABILITIES.includes(value)],
  strict: BOOLEAN,
  onError: FUNCTION,
  onSnapshot: FUNCTION,
  printReport: BOOLEAN,
  ship: FUNCTION,
  waitMs: ["a number of milliseconds from 0", (value) => typeof value === "number" && value >= 0],
  slots: BOOLEAN,
  maxSnapshots: ["a whole number from 1", (value) => isWholeFrom(value, 1)],
  redact: CHECKED_ELSEWHERE,
  limits: CHECKED_ELSEWHERE,
  captureCrashes: BOOLEAN,
  watchdog: [
    "true, false or { blockedMs, stuckCallMs, idleMs, expect, maxTokens }",
    (value) => typeof value === "boolean" || isObject(value)
  ],
  signingKey: CHECKED_ELSEWHERE
};
var WATCHDOG_RULES = {
  blockedMs: DURATION,
  stuckCallMs: DURATION,
  idleMs: DURATION,
  expect: ["a plain object from tools to milliseconds", (value) => isObject(value) && !(value instanceof Map)],
  maxTokens: ["a number above 0, or Infinity", (value) => typeof value === "number" && value > 0]
};
function checkEach(options, rules, prefix) {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      const known = Object.keys(rules).join(", ");
      throw new BlackboxError("BLACKBOX_BAD_OPTION", `${prefix}${name} is not an option. The options are ${known}.`);
    }
    const [expected, accepts] = rules[name];
    if (value !== void 0 && !accepts(value)) throw badOption(prefix + name, expected, value);
  }
}
function checkOptions(options) {
  if (!isObject(options)) throw badOption("options", "an object", options);
  checkEach(options, RULES, "");
  if (isObject(options.watchdog)) {
    checkEach(options.watchdog, WATCHDOG_RULES, "watchdog.");
    const [expected, accepts] = DURATION;
    for (const [tool, ms] of Object.entries(options.watchdog.expect ?? {})) {
      if (!accepts(ms)) throw badOption(`watchdog.expect[${JSON.stringify(tool)}]`, expected, ms);
    }
  }
  checkRedactOptions(options.redact, options.limits);
}
function parseSigningKey(given) {
  if (given === void 0) return void 0;
  const refuse = (got) => new BlackboxError(
    "BLACKBOX_BAD_OPTION",
    `signingKey must be an Ed25519 private key, as PEM or a KeyObject, got ${got}.`
  );
  let key;
  try {
    key = given instanceof node_crypto_default.KeyObject ? given : node_crypto_default.createPrivateKey(given);
  } catch {
    throw refuse(`${given === null ? "null" : `a value of type ${typeof given}`} that holds no private key`);
  }
  if (key.type !== "private" || key.asymmetricKeyType !== "ed25519")
    throw refuse(`a ${key.type} ${key.asymmetricKeyType ?? "symmetric"} key`);
  return key;
}

// src/recorder/process/spare-descriptor.ts
var spareFd;
function holdSpareDescriptor() {
  quietly(() => spareFd ??= node_fs_default.openSync(node_os_default.devNull, "r"));
}
function releaseSpareDescriptor() {
  if (spareFd !== void 0) quietly(() => node_fs_default.closeSync(spareFd));
  spareFd = void 0;
}
function withSpareDescriptor(action) {
  try {
    return action();
  } catch (error) {
    if (spareFd === void 0 || !["EMFILE", "ENFILE"].includes(systemCode(error) ?? "")) throw error;
    releaseSpareDescriptor();
    try {
      return action();
    } finally {
      holdSpareDescriptor();
    }
  }
}

// src/recorder/runs/recovery.ts
function openRunSaver(disk, bound, save) {
  const saved = /* @__PURE__ */ new Set();
  return (runs) => {
    for (const run of runs.slice(0, bound.maxSnapshots ?? DEFAULT_MAX_OPEN_RUNS).reverse()) {
      const key = `${run.writer.startedAt} ${run.facts.seq}`;
      const ending = run.process?.ending;
      const reason = ending && !isBadEnding(ending) ? "interrupted" : "crash";
      if (!saved.has(key)) save(contentsOfRun(run), { reason, trigger: "open-run" });
      saved.add(key);
    }
    quietly(() => boundSnapshots(disk, bound));
  };
}

// src/recorder/runs/routes.ts
var MAX_ROUTES = 1024;
var Routes = class {
  /** The latest, then those with an error, then the others. */
  failed = [];
  #routes = /* @__PURE__ */ new Map();
  answered(tool, ms, ok) {
    const route = this.#routes.get(tool);
    if (route) [route.answeredMs, route.gaveUp] = [ms, 0];
    else setBounded(this.#routes, MAX_ROUTES, tool, { answeredMs: ms, gaveUp: 0 });
    if (ok) {
      for (const failed of this.failed) if (failed.tool === tool) failed.hasWorked = true;
    }
  }
  /** Returns how many callers in a row have given up, or 0 if this one left sooner than the route's last answer took. */
  gaveUp(tool, ms) {
    if (!this.#routes.has(tool)) this.answered(tool, 0, false);
    const route = this.#routes.get(tool);
    return ms < route.answeredMs ? 0 : ++route.gaveUp;
  }
  remember(request, count) {
    const known = this.failed.find(({ tool, code }) => tool === request.tool && code === request.code);
    const kept = known?.error && !request.error ? { ...known, hasWorked: void 0 } : request;
    const all = [{ ...kept, count: count ?? (known?.count ?? 0) + 1 }, ...this.failed.filter((each) => each !== known)];
    const others = all.slice(1).sort((a, b) => Number(!a.error) - Number(!b.error));
    this.failed = [all[0], ...others.slice(0, MAX_LEADS - 1)];
  }
};

// src/recorder/tap/brief-calls.ts
var CHECK_MS = 100;
var STEP2 = 2 ** -16;
var BriefCalls = class {
  /** Those that began before the last check, and those that began since. */
  #older = /* @__PURE__ */ new Set();
  #newer = /* @__PURE__ */ new Set();
  #isArmed = false;
  #place = 0;
  /** Returns the call's place among the lines: after `lastN`, and after every brief call before it. */
  add(call, lastN) {
    this.#newer.add(call);
    this.#arm();
    return this.#place = Math.min(Math.max(this.#place, lastN) + STEP2, lastN + 1 - STEP2);
  }
  delete(call) {
    if (!this.#newer.delete(call)) this.#older.delete(call);
  }
  /** Call before the trail is saved or ends, so that it shows what was under way. */
  writeStarts() {
    this.#age();
    this.#age();
  }
  #age() {
    const due = this.#older;
    [this.#older, this.#newer] = [this.#newer, /* @__PURE__ */ new Set()];
    for (const call of due) call.writeStart();
  }
  #arm() {
    if (this.#isArmed) return;
    this.#isArmed = true;
    setTimeout(() => {
      this.#isArmed = false;
      this.#age();
      if (this.#older.size > 0) this.#arm();
    }, CHECK_MS).unref();
  }
};

// src/rerun/slot.ts
var SLOT2 = /* @__PURE__ */ Symbol.for("black-box-recorder.rerun");
var rerunSlot = globalThis[SLOT2] ??= Object.seal({
  storage: void 0,
  usesLangChain: void 0,
  langChainCalls: void 0
});
function currentRerun() {
  return rerunSlot.storage?.getStore();
}

// src/recorder/tap/expecting.ts
var MAX_CALLS = 16384;
var MAX_COMPARED = 64;
var BEST_RANK = 3;
var Expecting = class {
  /** Oldest first. */
  #entries = /* @__PURE__ */ new Map();
  #groups = /* @__PURE__ */ new Map();
  add(call, group) {
    this.delete(call);
    if (this.#entries.size >= MAX_CALLS)
      for (const old of [...this.#entries.keys()].slice(0, MAX_CALLS / 4)) this.delete(old);
    const list = this.#groups.get(group);
    const entry = { call, group, older: list?.newest, newer: void 0 };
    this.#entries.set(call, entry);
    if (list) list.newest = list.newest.newer = entry;
    else this.#groups.set(group, { oldest: entry, newest: entry });
  }
  delete(call) {
    const entry = this.#entries.get(call);
    if (!entry) return;
    this.#entries.delete(call);
    const { group, older, newer } = entry;
    if (!older && !newer) return void this.#groups.delete(group);
    if (older) older.newer = newer;
    else this.#groups.get(group).oldest = newer;
    if (newer) newer.older = older;
    else this.#groups.get(group).newest = older;
  }
  /** The oldest that fits, and rather one of `run`. */
  find(groups, fits, run) {
    let best;
    for (const group of groups) {
      let room = MAX_COMPARED;
      for (let entry = this.#groups.get(group)?.oldest; entry && room > 0; entry = entry.newer) {
        const { call } = entry;
        const shared = call.shared;
        if (!fits(shared, shared.run === void 0 || shared.run === run ? "beside" : "other-run")) continue;
        const rank = 2 * Number(shared.run === run) + Number(call.open?.line !== void 0);
        if (rank === BEST_RANK) return call;
        if (!best || rank > best.rank) best = { call, rank };
        room--;
      }
    }
    return best?.call;
  }
};

// src/recorder/tap/scope.ts
function labelsOf(scope) {
  if (!scope?.labels || scope.runs.at(-1).request?.isOver) return void 0;
  const { labels, calls } = scope;
  const parent = calls.length > 0 && calls.findLast(({ open }) => open?.line)?.open.line.n;
  return parent ? { run: labels.run, runSeq: labels.runSeq, parent } : labels;
}

// src/recorder/tap/context.ts
var NO_SCOPE = { runs: [], calls: [], logs: [] };
var Context = class {
  /** Made by the first run, since on Node 20 it slows every `await` of the process. */
  #storage;
  /** Until then, a scope lasts only while its function is on the stack. */
  #onStack;
  expecting = new Expecting();
  get scope() {
    return this.#storage?.getStore() ?? this.#onStack;
  }
  /** The rerun that the code is in. It answers calls, and nothing is written or saved. */
  get answerer() {
    return currentRerun();
  }
  /** What a line that is written now says of its run. */
  labels() {
    return labelsOf(this.scope);
  }
  /** The same for a guard's line. What a guard decides in an incoming request concerns the whole bot. */
  guardLabels() {
    return this.scope?.runs.at(-1)?.request ? void 0 : this.labels();
  }
  /** Puts the rest of this callback, and all that it starts, in `scope`. */
  enter(scope) {
    this.#storage?.enterWith(scope);
  }
  /** `fn`, made to run in `scope`. It is bound, to add few frames to the bot's stack traces. */
  bind(scope, fn) {
    if (this.#storage) return this.#storage.run.bind(this.#storage, scope, fn);
    return () => {
      const outer = this.#onStack;
      this.#onStack = scope;
      try {
        return fn();
      } finally {
        this.#onStack = outer;
      }
    };
  }
  /** Runs `fn` in `scope`, or outside any. */
  run(scope, fn) {
    if (scope === this.scope) return fn();
    return this.#storage ? this.#storage.run(scope ?? NO_SCOPE, fn) : this.bind(scope ?? NO_SCOPE, fn)();
  }
  followAwaits() {
    this.#storage ??= new (process.getBuiltinModule("node:async_hooks")).AsyncLocalStorage();
  }
  close() {
    this.#storage?.disable();
    this.#storage = void 0;
  }
  /** The context is not enough: a framework's callback cannot set it, and a client's queue loses it. */
  enclosing(fits, groups) {
    const { scope } = this;
    const found = scope?.calls.findLast(({ shared }) => shared && fits(shared, "inside")) ?? this.expecting.find(groups, fits, scope?.labels?.run);
    if (found && fits(found.shared, "beside")) this.expecting.delete(found);
    return found?.shared.call;
  }
};

// src/stacks.ts
var MAX_FRAMES2 = 32;
function takeStack(above, maxFrames = MAX_FRAMES2) {
  const taken = {};
  const { stackTraceLimit } = Error;
  Reflect.set(Error, "stackTraceLimit", maxFrames);
  try {
    Error.captureStackTrace(taken, above);
  } catch {
  } finally {
    Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
  }
  return taken;
}
function allFramesIn(taken) {
  let text2;
  quietly(() => text2 = taken.stack);
  return framesOf(text2);
}
var RECORDER_FOLDER = /^(.*[\\/](?:dist[\\/](?=chunk-\w+\.c?js$)|src[\\/](?=stacks\.ts$)))/.exec(
  allFramesIn(takeStack(takeStack, 1))[0]?.file ?? ""
)?.[1];
function isRecorderFile(file, folder = RECORDER_FOLDER) {
  return !!folder && pathOf(file ?? "").includes(folder);
}
function framesIn(taken, until) {
  const frames = allFramesIn(taken);
  const end = until ? frames.findIndex((frame) => frame.text.includes(until)) : -1;
  return frames.slice(0, end < 0 ? void 0 : end).filter(({ file }) => !isRecorderFile(file));
}

// src/recorder/tap/turn.ts
var ROUNDS_AFTER_FAILURE = 32;
var FRAMES_UNDER_TICK = 4;
var settled = Promise.resolve();
function phaseOf(stack) {
  const text2 = framesIn(stack).map((frame) => frame.text).join();
  if (/\b(listOnTimeout|processTimers)\b/.test(text2)) return "timers";
  return /\bprocessImmediate\b/.test(text2) ? "immediates" : "other";
}
var Turn = class {
  /** Absent if no call woke the bot, or if several did. */
  #call;
  /** The first and the last line of the calls that have ended in this turn. */
  #firstN = 0;
  #lastN = 0;
  #roundsLeft = 0;
  #willForget = false;
  #lastRound;
  /** Call it just before the bot hears of the call's end. */
  wake(call) {
    const firstN = call.beganAfter ?? call.start?.n ?? 0;
    const lastN = call.result?.n ?? firstN;
    const isNewTurn = this.#roundsLeft === 0;
    const [waker, ended] = [this.#call?.result?.fields, call.result?.fields];
    if (!isNewTurn && waker?.ok === false && ended?.ok && ended.tool !== waker.tool && firstN > this.#lastN) return;
    const isLast = isNewTurn || firstN > this.#lastN || firstN <= this.#firstN;
    this.#call = isLast ? call : void 0;
    if (isLast) this.#firstN = firstN;
    this.#lastN = isNewTurn ? lastN : Math.max(lastN, this.#lastN);
    if (isNewTurn) this.#awaitRound();
    if (call.result?.fields.ok) this.#roundsLeft ||= 1;
    else this.#follow();
  }
  /**
   * Node reports a rejection only after the turn's last round, so for that the call is known until `#forget` runs.
   * The bot's own timers and immediates may run ahead of that, and what they reject is of a later turn.
   */
  waker(isRejection) {
    if (this.#roundsLeft > 0) return this.#call;
    if (!isRejection || !this.#lastRound) return void 0;
    return phaseOf(this.#lastRound) === phaseOf(takeStack(takeStack)) ? this.#call : void 0;
  }
  #follow() {
    this.#roundsLeft = ROUNDS_AFTER_FAILURE;
    if (this.#willForget) return;
    this.#willForget = true;
    setImmediate(this.#forget).unref();
    setTimeout(this.#forget, 1).unref();
  }
  #awaitRound() {
    void settled.then(this.#afterMicrotasks);
  }
  #afterMicrotasks = () => nextTick(this.#endRound);
  #endRound = () => {
    if (this.#roundsLeft > 0 && --this.#roundsLeft > 0) this.#awaitRound();
    else if (this.#willForget) this.#lastRound = takeStack(this.#endRound, FRAMES_UNDER_TICK);
  };
  #forget = () => {
    this.#call = this.#lastRound = void 0;
    this.#roundsLeft = 0;
    this.#willForget = false;
  };
};

// src/recorder/tap/links.ts
var IN_PLACE_OF = /* @__PURE__ */ Symbol.for("black-box-recorder.in-place-of");
var MAX_ERRORS = 16;
var REPLY_KEYS2 = ["response", "headers", "request"];
function errorsIn(error) {
  const errors = [];
  function add(each) {
    if (isInspectable(each) && errors.length < MAX_ERRORS && !errors.includes(each)) errors.push(each);
  }
  add(error);
  for (const each of errors) {
    add(peek(each, "cause"));
    const members = peek(each, "errors");
    if (!isInspectable(members) || !Array.isArray(members)) continue;
    for (let index = 0; index < Math.min(members.length, MAX_ERRORS); index++) add(peek(members, index));
  }
  return errors;
}
function failureOf(call) {
  call?.open?.endUnread?.();
  return call?.result?.fields.ok === false ? call.result : void 0;
}
function areInOtherRuns({ runSeq: some }, { runSeq: others }) {
  return some !== void 0 && others !== void 0 && !some.some((seq) => others.includes(seq));
}
var Links = class {
  #calls = /* @__PURE__ */ new WeakMap();
  #turn = new Turn();
  /** Gives a failed line its `sameError`. Only the call that an abort stopped can tell that it was a timeout. */
  addSameError(fields2, error, statedFault) {
    const same = fields2.ok === false ? this.#sameError(error) : void 0;
    if (!same?.n) return;
    fields2.sameError = same.n;
    if (!statedFault && fields2.fault === "cancelled" && same.fields.fault === "timeout") fields2.fault = "timeout";
  }
  /** A function that throws an error of its own may do so right after a call that it made has failed. */
  addToFailedCall(fields2, error, startN, statedFault) {
    this.addSameError(fields2, error, statedFault);
    if (error === void 0 || fields2.sameError || fields2.fault || fields2.code !== null) return;
    const inner = this.#turn.waker(false);
    const isInside = (inner?.beganAfter ?? inner?.start?.n ?? 0) > (startN ?? Infinity) && inner.result?.fields.tool !== fields2.tool;
    if (isInside) fields2.after = this.after(fields2);
  }
  /** Gives the line of a thrown error both its links. */
  addToThrown(fields2, error, isRejection = false) {
    this.addSameError(fields2, error);
    fields2.after = this.after(fields2, isRejection);
  }
  /** The same two, for a line that may be written later. */
  ofThrown(error, labels) {
    return { sameError: this.#sameError(error)?.n ?? void 0, after: this.after(labels) };
  }
  /** `failure` is the error or the reply by which the bot knows that this call failed. */
  remember(call, failure) {
    const known = peek(failure, IN_PLACE_OF) ?? failure;
    if (isInspectable(known) && !call.result?.fields.ok) this.#calls.set(known, call);
  }
  /** The bot is about to hear of this call's end. */
  wake(call) {
    this.#turn.wake(call);
  }
  /** The failed line whose call began this turn, for code in the runs that `labels` names. */
  after(labels = {}, isRejection = false) {
    const line = failureOf(this.#turn.waker(isRejection));
    return !line || line.fields.fault === "cancelled" || areInOtherRuns(line.fields, labels) ? null : line.n;
  }
  #sameError(error) {
    const held = errorsIn(error).flatMap((each) => [each, ...REPLY_KEYS2.map((key) => peek(each, key))]);
    const lines = held.map((each) => failureOf(this.#calls.get(each)));
    return lines.reduce((latest, line) => (line?.n ?? 0) > (latest?.n ?? 0) ? line : latest, void 0);
  }
};

// src/recorder/tap/notes.ts
var MAX_TEXT_CHARS2 = 200;
var MAX_KINDS = 512;
var MAX_LISTED5 = 8;
var MAX_LISTED_STACK_CHARS = 500;
var BUDGET = { lines: 16, earnedByLines: 32, earnedByMs: 6e5 };
var FIRST_FRAME2 = /^\s*at .{0,300}/m;
var rankOf2 = ({ stack }) => stack ? 1 + Number(BUG_STACK.test(stack)) : 0;
var NEW_PLACE = 3;
var withoutHeading = (stack) => stack.slice(stack.search(FIRST_FRAME2));
function keyOf({ message, text: text2 = "", code, stack = "" }) {
  const wording = wordingOf(`${message.slice(0, MAX_TEXT_CHARS2)}
${text2.slice(0, MAX_TEXT_CHARS2)}`);
  return [wording, code, FIRST_FRAME2.exec(stack)?.[0]].join();
}
function shortStack(stack) {
  const frames = stack.split("\n").filter((row) => /^\s*at /.test(row));
  const kept = [frames[0], ...frames.slice(1).filter((frame) => !frame.includes("node:"))];
  return shorten([/^\w*/.exec(stack)[0], ...kept].join("\n"), MAX_LISTED_STACK_CHARS);
}
var Notes = class {
  #core;
  /** The one that was logged longest ago comes first. */
  #kinds = /* @__PURE__ */ new Map();
  /** The frames of the errors that have had a line. */
  #places = /* @__PURE__ */ new Map();
  /** For each budget, how many lines it has paid for, on the scale of the lines that have been earned. */
  #spent = [-Infinity, -Infinity, -Infinity, -Infinity];
  constructor(core) {
    this.#core = core;
  }
  add(given) {
    const { context, links, writer } = this.#core;
    if (context.answerer || writer.isClosed) return;
    const labels = context.labels();
    const note = { ...given, labels, key: keyOf(given), ...links.ofThrown(given.error, labels) };
    const known = this.#kinds.get(note.key);
    if (known) this.#remember(note.key, Object.assign(known, { count: known.count + 1, lastMs: Date.now() }));
    const hasLine = known && known.line.n >= writer.buffer.older.firstN;
    if (!hasLine && (this.#spend(rankOf2(note)) || this.#isFromNewPlace(note) && this.#spend(NEW_PLACE)))
      this.write(note);
    const request = labels && context.scope.runs[0].request;
    if (request && rankOf2(note) >= Math.min(1, rankOf2(request.note ?? note))) request.note = note;
  }
  /** Whatever the budget says, as for the error of a request that has failed. */
  write(note) {
    const { redactor, writer } = this.#core;
    const { message, text: text2, code, stack, sameError, after, key } = note;
    const event = { tool: LOGGED_TOOL, kind: "guard", ok: false, code, error: message, stack, note: text2 };
    const fields2 = Object.assign(redactor.event(event, note.labels), { after }, sameError && { sameError });
    fields2.code ??= "ERROR";
    fields2.note &&= shorten(fields2.note, MAX_TEXT_CHARS2);
    const error = fields2.error && shorten(fields2.error, MAX_TEXT_CHARS2);
    if (!stack) fields2.error = error;
    const { line } = writer.write(fields2);
    note.isWritten = true;
    if (stack) setBounded(this.#places, MAX_KINDS, withoutHeading(stack), true);
    if (!line) return;
    if (stack && !after) this.#core.links.wake({ start: line, result: line });
    const kept = { error, sameError, code: fields2.code, note: fields2.note, fault: fields2.fault };
    this.#remember(key, {
      ...this.#kinds.get(key) ?? { rank: rankOf2(note), count: 1, lastMs: Date.now() },
      line: { ...kept, n: line.n ?? writer.buffer.lastN, at: line.at, stack: fields2.stack && shortStack(fields2.stack) }
    });
  }
  /** Bugs first, and then the latest. */
  list() {
    const kinds = [...this.#kinds.values()].reverse().sort((a, b) => b.rank - a.rank);
    return kinds.slice(0, MAX_LISTED5).map(({ line, count, lastMs }) => ({ ...line, count, lastAt: new Date(lastMs).toISOString() }));
  }
  #isFromNewPlace({ stack }) {
    return !!stack && !this.#places.has(withoutHeading(stack));
  }
  #remember(key, kind) {
    if (!this.#kinds.delete(key) && this.#kinds.size >= MAX_KINDS) {
      const [oldest] = [...this.#kinds].reduce((first, each) => each[1].rank < first[1].rank ? each : first);
      this.#kinds.delete(oldest);
    }
    this.#kinds.set(key, kind);
  }
  #spend(rank) {
    const earned = this.#core.writer.buffer.lastN / BUDGET.earnedByLines + monotonicMs() / BUDGET.earnedByMs;
    const spent = Math.max(this.#spent[rank], earned - BUDGET.lines) + 1;
    if (spent <= earned) this.#spent[rank] = spent;
    return spent <= earned;
  }
};

// src/snapshot/shipper.ts
var FIRST_RETRY_MS = 250;
var MAX_RETRY_MS = 6e4;
var GIVE_WAY_MS = 6e4;
var Shipper = class {
  #disk;
  #dir;
  #ship;
  #onError;
  /** The snapshots whose last try failed, the one that has waited longest first. */
  #failed = /* @__PURE__ */ new Set();
  /** Those whose `ship` has not settled, or whose mark the disk refused. */
  #skipped = /* @__PURE__ */ new Set();
  #isOwn;
  #timer;
  #retryMs = FIRST_RETRY_MS;
  #isBusy = false;
  #isStopped = false;
  /** `isOwn` leaves out the snapshots that are another's to ship. */
  constructor(disk, dir, ship, onError, isOwn = (_path) => true) {
    this.#isOwn = isOwn;
    this.#disk = disk;
    this.#dir = dir;
    this.#ship = ship;
    this.#onError = onError;
  }
  /** Call when there may be a new snapshot. `ship` is called in a later tick, outside the bot's own call. */
  wake() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    clearTimeout(this.#timer);
    setTimeout(() => void this.#shipWaiting(), 0);
  }
  /** What is under way or has never been tried goes on. Nothing is tried again. */
  stop() {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }
  async #shipWaiting() {
    let hasFailed2 = false;
    for (let path; path = this.#next(!hasFailed2 && !this.#isStopped); ) {
      if (!await this.#tryInTime(path)) hasFailed2 = true;
    }
    this.#isBusy = false;
    if (!hasFailed2) this.#retryMs = FIRST_RETRY_MS;
    else this.#retryLater();
  }
  #retryLater() {
    if (this.#isStopped) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.wake(), this.#retryMs).unref();
    this.#retryMs = Math.min(2 * this.#retryMs, MAX_RETRY_MS);
  }
  /** A snapshot that has not been tried, or else one that has failed. */
  #next(mayRetry) {
    let waiting = /* @__PURE__ */ new Set();
    quietly(() => waiting = new Set(unshippedPaths(this.#disk, this.#dir).filter(this.#isOwn)));
    for (const path of this.#failed) if (!waiting.has(path)) this.#failed.delete(path);
    const untried = [...waiting].find((path) => !this.#failed.has(path) && !this.#skipped.has(path));
    return untried ?? (mayRetry ? this.#failed.values().next().value : void 0);
  }
  async #tryInTime(path) {
    let timer;
    const tried = this.#try(path);
    const late = new Promise(
      (resolve2) => timer = setTimeout(() => resolve2(void 0), GIVE_WAY_MS).unref()
    );
    const isShipped = await Promise.race([tried, late]);
    clearTimeout(timer);
    if (isShipped === void 0) void tried.then((isShippedLate) => isShippedLate || this.#retryLater());
    return isShipped ?? false;
  }
  async #try(path) {
    this.#failed.delete(path);
    this.#skipped.add(path);
    let header;
    let verdict = "";
    let isRepeat = false;
    quietly(() => {
      header = readHeader(this.#disk, path);
      verdict = claimNews(this.#disk, path, header)?.verdict ?? "";
      isRepeat = !verdict && crashLoopIn(header) !== void 0;
    });
    try {
      if (!isRepeat) await asOwnTask(() => this.#ship({ path, reason: header?.reason ?? "unknown", verdict }));
    } catch (cause) {
      this.#skipped.delete(path);
      this.#failed.add(path);
      const message = `${path} was not shipped, and will be tried again: ${messageOf(cause)}`;
      this.#onError(new BlackboxError("BLACKBOX_SHIP", message, { cause }));
      return false;
    }
    quietly(() => {
      markShipped(this.#disk, this.#dir, path);
      this.#skipped.delete(path);
    });
    return true;
  }
};

// src/recorder/core.ts
function freshId() {
  return node_crypto_default.randomBytes(6).toString("hex");
}
var RecorderCore = class {
  writer;
  redactor;
  store;
  alert;
  /** False with durability `memory`. */
  hasRing;
  runsFile;
  context = new Context();
  links = new Links();
  briefCalls = new BriefCalls();
  notes = new Notes(this);
  routes = new Routes();
  /** The process has been asked to stop, and is still winding down. */
  isStopping = false;
  shipper;
  onSaved;
  /** What a snapshot says of the process. */
  processFacts = () => ({});
  #disk;
  #onError = [];
  #onSnapshot = [];
  /** Opening can fail after a dead writer's ring is saved, and is then tried again and again. */
  #savedUnclosed;
  constructor(disk, dir, claim2, options, role) {
    const { durability = "disk", capacity, redact, limits } = options;
    const key = digestKey(disk, dir);
    this.#disk = disk;
    this.hasRing = claim2 !== void 0;
    this.store = { dir };
    this.alert = createAlert(dir, this.#onError);
    this.redactor = createRedactor({ key, redact, limits });
    this.adopt(options);
    const session = options.session === void 0 ? freshId() : this.redactor.name(options.session, MAX_SESSION_CHARS);
    const machine = { host: node_os_default.hostname(), boot: bootId() };
    const onFailure = (failure) => void Promise.resolve(failure).then(this.alert);
    this.runsFile = claim2 && new RunsFile({ disk, dir, durable: durability !== "process", onFailure });
    this.writer = new LineWriter({
      ...{ disk, dir, capacity, key, durability },
      identity: { session, chainId: freshId(), startedAt: isoNow(), sinceN: 1, pid: process.pid, ...machine, ...role },
      lock: claim2 && new FolderLock(disk, claim2),
      alert: this.alert,
      runsFile: this.runsFile,
      saveOpenRuns: openRunSaver(disk, this.store, (contents, cause) => this.save(contents, cause)),
      saveUnclosed: (unclosed) => this.#saveUnclosed(unclosed)
    });
  }
  /** Takes on the options that concern snapshots and errors. Those of a recorder that joins later are added. */
  adopt({ maxSnapshots, signingKey, printReport: printReport2, ship, onError, onSnapshot }) {
    const { store } = this;
    store.signingKey = parseSigningKey(signingKey) ?? store.signingKey;
    store.maxSnapshots = maxSnapshots ?? store.maxSnapshots;
    store.printReport = printReport2 ?? store.printReport;
    if (onError) this.#onError.push(onError);
    if (onSnapshot) this.#onSnapshot.push(onSnapshot);
    if (!ship) return;
    this.shipper?.stop();
    this.shipper = new Shipper(this.#disk, store.dir, ship, this.alert);
    this.shipper.wake();
  }
  /** Writes a line that is no part of an open call. */
  write(...line) {
    return this.context.answerer ? { n: null } : this.writer.write(...line);
  }
  /**
   * Saves `given`, by default the buffer, and redacts the reason.
   * `undefined`: the disk refused. `null`: `maxSnapshots` left no room.
   */
  snapshot(cause, given) {
    if (this.context.answerer) return null;
    try {
      this.briefCalls.writeStarts();
      const contents = { ...given ?? this.writer.contents(), process: this.processFacts() };
      return this.save(contents, { ...cause, reason: this.redactor.text(cause.reason, MAX_REASON_CHARS) });
    } catch (failure) {
      this.alert(failure);
      return void 0;
    }
  }
  /** Throws if the disk refuses. */
  save(contents, cause) {
    const path = withSpareDescriptor(
      () => saveSnapshot(this.#disk, this.store, contents, cause, this.redactor.options)
    );
    if (path) this.announce({ path, reason: cause.reason });
    return path;
  }
  announce({ path, reason }) {
    for (const listener of this.#onSnapshot) notify(listener, { path, reason });
    this.onSaved?.(path);
    this.shipper?.wake();
  }
  #saveUnclosed({ contents, reason }) {
    const ring = `${contents.session} ${contents.pid} ${contents.head} ${contents.body.length}`;
    if (ring !== this.#savedUnclosed) this.save(contents, { reason, trigger: reason });
    this.#savedUnclosed = ring;
  }
};
function checkedDir(disk, options) {
  checkOptions(options);
  parseSigningKey(options.signingKey);
  const given = options.dir ?? defaultDir();
  let type;
  quietly(() => type = disk.stat(given)?.type);
  if (type !== void 0 && type !== "folder") throw badOption("dir", "a folder, not a file", given);
  return resolve(given);
}
async function openCore(disk, options, role = {}) {
  const wanted = checkedDir(disk, options);
  const { durability, waitMs = 0, slots = false } = options;
  startHashing();
  const claim2 = durability === "memory" ? void 0 : await claimFolder(disk, wanted, waitMs, slots);
  return withOpenFiles(new RecorderCore(disk, claim2?.dir ?? wanted, claim2, options, role), options);
}
function withOpenFiles(core, options) {
  try {
    core.writer.openFiles();
  } catch (failure) {
    if (options.strict || failure instanceof BlackboxError && failure.code === "BLACKBOX_NEWER_FORMAT") {
      core.shipper?.stop();
      core.writer.close();
      throw asDiskError(core.store.dir, failure);
    }
    core.writer.fail(failure);
  }
  return core;
}

// src/claude-code/hook/client.ts
var GO_BETWEEN = /^(\S*\/)?((ba|da|z|k|a|fi)?sh\0[^\0]|npm exec|timeout\0)/;
function principalOf(pid) {
  let parent;
  quietly(() => {
    if (!GO_BETWEEN.test(readFileSync(`/proc/${pid}/cmdline`, "latin1"))) return;
    parent = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "latin1"))[1]);
  });
  return parent;
}
function findClient(sessionId) {
  const { CLAUDE_PID = "", CLAUDE_CODE_SESSION_ID } = process.env;
  if (/^[1-9]\d*$/.test(CLAUDE_PID) && CLAUDE_CODE_SESSION_ID === sessionId) return identifyClient(Number(CLAUDE_PID));
  let pid = process.ppid;
  for (let above = principalOf(pid); above; above = principalOf(pid)) pid = above;
  return identifyClient(pid);
}

// src/claude-code/hook/open.ts
var SETTINGS = {
  // The ring keeps at least half of this, and a call takes two lines.
  capacity: 2048,
  limits: { maxLineBytes: 4096 },
  maxSnapshots: 5,
  waitMs: 2e3,
  strict: true
};
var MAX_WAITS2 = 6;
var MAX_ID_CHARS = 100;
function reopens({ hook_event_name }) {
  return hook_event_name === "SessionStart" || hook_event_name === "PreToolUse";
}
function clientsOf(payload, stored) {
  if (stored && (stored.hasLeft ? !reopens(payload) : isClientAlive(stored))) return { before: stored, after: stored };
  const own2 = findClient(payload.session_id);
  const continues = stored && !stored.hasLeft && payload.hook_event_name !== "SessionStart";
  return { before: continues ? stored : own2, after: own2 };
}
async function openSession(dir, payload, onError) {
  const options = { ...SETTINGS, dir, session: shorten(payload.session_id, MAX_ID_CHARS), onError };
  for (let waits = 1; ; waits++) {
    const state = readState(nodeDisk, dir);
    const { before, after } = clientsOf(payload, state?.client);
    try {
      const core = await openCore(nodeDisk, options, { client: before });
      const { identity } = core.writer;
      if (!identity.client?.hasLeft || reopens(payload)) identity.client = after;
      return core;
    } catch (error) {
      if (systemCode(error) !== "BLACKBOX_LOCKED") throw error;
      if (waits < MAX_WAITS2 && readState(nodeDisk, dir)?.seq !== state?.seq) continue;
      throw new BlackboxError("BLACKBOX_LOCKED", `A ${payload.hook_event_name} was lost: the folder stayed locked.`);
    }
  }
}

// src/claude-code/hook/run.ts
async function record(folders, fail) {
  const root = sessionsRoot();
  folders.unshift(root);
  const payload = readPayload();
  const handle = HANDLERS.get(payload.hook_event_name);
  if (!handle) return;
  const dir = sessionFolder(root, payload.session_id);
  folders.unshift(dir);
  if (isSettledBatch(dir, payload)) return;
  const core = await openSession(dir, payload, fail);
  try {
    const secrets = new SessionSecrets(dir, core.redactor);
    secrets.recall(payload);
    handle(new SessionCalls(core), payload);
    core.writer.commit();
    secrets.keep(payload);
    storeProject(dir, typeof payload.cwd === "string" ? payload.cwd : process.cwd());
  } finally {
    core.writer.close();
  }
  if (payload.hook_event_name === "SessionStart") pruneSessions(root, dir);
}
async function runHook() {
  const folders = [];
  const fail = (failure) => quietly(() => keepProblem(folders, messageOf(failure)));
  process.removeAllListeners("warning").on("uncaughtException", fail);
  await record(folders, fail).catch(fail);
}

// src/claude-code/hook/main.ts
void runHook();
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
