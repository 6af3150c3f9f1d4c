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
  } catch (e2) {
    throw mod = 0, e2;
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

// builtin:node:crypto
var builtin2 = process.getBuiltinModule("node:crypto");
var node_crypto_default = builtin2;

// node_modules/xxhash-wasm/esm/xxhash-wasm.js
var t = new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 48, 8, 96, 3, 127, 127, 127, 1, 127, 96, 3, 127, 127, 127, 0, 96, 2, 127, 127, 0, 96, 1, 127, 1, 127, 96, 3, 127, 127, 126, 1, 126, 96, 3, 126, 127, 127, 1, 126, 96, 2, 127, 126, 0, 96, 1, 127, 1, 126, 3, 11, 10, 0, 0, 2, 1, 3, 4, 5, 6, 1, 7, 5, 3, 1, 0, 1, 7, 85, 9, 3, 109, 101, 109, 2, 0, 5, 120, 120, 104, 51, 50, 0, 0, 6, 105, 110, 105, 116, 51, 50, 0, 2, 8, 117, 112, 100, 97, 116, 101, 51, 50, 0, 3, 8, 100, 105, 103, 101, 115, 116, 51, 50, 0, 4, 5, 120, 120, 104, 54, 52, 0, 5, 6, 105, 110, 105, 116, 54, 52, 0, 7, 8, 117, 112, 100, 97, 116, 101, 54, 52, 0, 8, 8, 100, 105, 103, 101, 115, 116, 54, 52, 0, 9, 10, 251, 22, 10, 242, 1, 1, 4, 127, 32, 0, 32, 1, 106, 33, 3, 32, 1, 65, 16, 79, 4, 127, 32, 3, 65, 16, 107, 33, 6, 32, 2, 65, 168, 136, 141, 161, 2, 106, 33, 3, 32, 2, 65, 137, 235, 208, 208, 7, 107, 33, 4, 32, 2, 65, 207, 140, 162, 142, 6, 106, 33, 5, 3, 64, 32, 3, 32, 0, 40, 2, 0, 65, 247, 148, 175, 175, 120, 108, 106, 65, 13, 119, 65, 177, 243, 221, 241, 121, 108, 33, 3, 32, 4, 32, 0, 65, 4, 106, 34, 0, 40, 2, 0, 65, 247, 148, 175, 175, 120, 108, 106, 65, 13, 119, 65, 177, 243, 221, 241, 121, 108, 33, 4, 32, 2, 32, 0, 65, 4, 106, 34, 0, 40, 2, 0, 65, 247, 148, 175, 175, 120, 108, 106, 65, 13, 119, 65, 177, 243, 221, 241, 121, 108, 33, 2, 32, 5, 32, 0, 65, 4, 106, 34, 0, 40, 2, 0, 65, 247, 148, 175, 175, 120, 108, 106, 65, 13, 119, 65, 177, 243, 221, 241, 121, 108, 33, 5, 32, 6, 32, 0, 65, 4, 106, 34, 0, 79, 13, 0, 11, 32, 2, 65, 12, 119, 32, 5, 65, 18, 119, 106, 32, 4, 65, 7, 119, 106, 32, 3, 65, 1, 119, 106, 5, 32, 2, 65, 177, 207, 217, 178, 1, 106, 11, 32, 1, 106, 32, 0, 32, 1, 65, 15, 113, 16, 1, 11, 146, 1, 0, 32, 1, 32, 2, 106, 33, 2, 3, 64, 32, 1, 65, 4, 106, 32, 2, 75, 69, 4, 64, 32, 0, 32, 1, 40, 2, 0, 65, 189, 220, 202, 149, 124, 108, 106, 65, 17, 119, 65, 175, 214, 211, 190, 2, 108, 33, 0, 32, 1, 65, 4, 106, 33, 1, 12, 1, 11, 11, 3, 64, 32, 1, 32, 2, 79, 69, 4, 64, 32, 0, 32, 1, 45, 0, 0, 65, 177, 207, 217, 178, 1, 108, 106, 65, 11, 119, 65, 177, 243, 221, 241, 121, 108, 33, 0, 32, 1, 65, 1, 106, 33, 1, 12, 1, 11, 11, 32, 0, 32, 0, 65, 15, 118, 115, 65, 247, 148, 175, 175, 120, 108, 34, 0, 65, 13, 118, 32, 0, 115, 65, 189, 220, 202, 149, 124, 108, 34, 0, 65, 16, 118, 32, 0, 115, 11, 63, 0, 32, 0, 65, 8, 106, 32, 1, 65, 168, 136, 141, 161, 2, 106, 54, 2, 0, 32, 0, 65, 12, 106, 32, 1, 65, 137, 235, 208, 208, 7, 107, 54, 2, 0, 32, 0, 65, 16, 106, 32, 1, 54, 2, 0, 32, 0, 65, 20, 106, 32, 1, 65, 207, 140, 162, 142, 6, 106, 54, 2, 0, 11, 195, 4, 1, 6, 127, 32, 1, 32, 2, 106, 33, 6, 32, 0, 65, 24, 106, 33, 4, 32, 0, 65, 40, 106, 40, 2, 0, 33, 3, 32, 0, 32, 0, 40, 2, 0, 32, 2, 106, 54, 2, 0, 32, 0, 65, 4, 106, 34, 5, 32, 5, 40, 2, 0, 32, 2, 65, 16, 79, 32, 0, 40, 2, 0, 65, 16, 79, 114, 114, 54, 2, 0, 32, 2, 32, 3, 106, 65, 16, 73, 4, 64, 32, 3, 32, 4, 106, 32, 1, 32, 2, 252, 10, 0, 0, 32, 0, 65, 40, 106, 32, 2, 32, 3, 106, 54, 2, 0, 15, 11, 32, 3, 4, 64, 32, 3, 32, 4, 106, 32, 1, 65, 16, 32, 3, 107, 34, 2, 252, 10, 0, 0, 32, 0, 65, 8, 106, 34, 3, 32, 3, 40, 2, 0, 32, 4, 40, 2, 0, 65, 247, 148, 175, 175, 120, 108, 106, 65, 13, 119, 65, 177, 243, 221, 241, 121, 108, 54, 2, 0, 32, 0, 65, 12, 106, 34, 3, 32, 3, 40, 2, 0, 32, 4, 65, 4, 106, 40, 2, 0, 65, 247, 148, 175, 175, 120, 108, 106, 65, 13, 119, 65, 177, 243, 221, 241, 121, 108, 54, 2, 0, 32, 0, 65, 16, 106, 34, 3, 32, 3, 40, 2, 0, 32, 4, 65, 8, 106, 40, 2, 0, 65, 247, 148, 175, 175, 120, 108, 106, 65, 13, 119, 65, 177, 243, 221, 241, 121, 108, 54, 2, 0, 32, 0, 65, 20, 106, 34, 3, 32, 3, 40, 2, 0, 32, 4, 65, 12, 106, 40, 2, 0, 65, 247, 148, 175, 175, 120, 108, 106, 65, 13, 119, 65, 177, 243, 221, 241, 121, 108, 54, 2, 0, 32, 0, 65, 40, 106, 65, 0, 54, 2, 0, 32, 1, 32, 2, 106, 33, 1, 11, 32, 1, 32, 6, 65, 16, 107, 77, 4, 64, 32, 6, 65, 16, 107, 33, 8, 32, 0, 65, 8, 106, 40, 2, 0, 33, 2, 32, 0, 65, 12, 106, 40, 2, 0, 33, 3, 32, 0, 65, 16, 106, 40, 2, 0, 33, 5, 32, 0, 65, 20, 106, 40, 2, 0, 33, 7, 3, 64, 32, 2, 32, 1, 40, 2, 0, 65, 247, 148, 175, 175, 120, 108, 106, 65, 13, 119, 65, 177, 243, 221, 241, 121, 108, 33, 2, 32, 3, 32, 1, 65, 4, 106, 34, 1, 40, 2, 0, 65, 247, 148, 175, 175, 120, 108, 106, 65, 13, 119, 65, 177, 243, 221, 241, 121, 108, 33, 3, 32, 5, 32, 1, 65, 4, 106, 34, 1, 40, 2, 0, 65, 247, 148, 175, 175, 120, 108, 106, 65, 13, 119, 65, 177, 243, 221, 241, 121, 108, 33, 5, 32, 7, 32, 1, 65, 4, 106, 34, 1, 40, 2, 0, 65, 247, 148, 175, 175, 120, 108, 106, 65, 13, 119, 65, 177, 243, 221, 241, 121, 108, 33, 7, 32, 8, 32, 1, 65, 4, 106, 34, 1, 79, 13, 0, 11, 32, 0, 65, 8, 106, 32, 2, 54, 2, 0, 32, 0, 65, 12, 106, 32, 3, 54, 2, 0, 32, 0, 65, 16, 106, 32, 5, 54, 2, 0, 32, 0, 65, 20, 106, 32, 7, 54, 2, 0, 11, 32, 1, 32, 6, 73, 4, 64, 32, 4, 32, 1, 32, 6, 32, 1, 107, 34, 1, 252, 10, 0, 0, 32, 0, 65, 40, 106, 32, 1, 54, 2, 0, 11, 11, 97, 1, 1, 127, 32, 0, 65, 16, 106, 40, 2, 0, 33, 1, 32, 0, 65, 4, 106, 40, 2, 0, 4, 127, 32, 1, 65, 12, 119, 32, 0, 65, 20, 106, 40, 2, 0, 65, 18, 119, 106, 32, 0, 65, 12, 106, 40, 2, 0, 65, 7, 119, 106, 32, 0, 65, 8, 106, 40, 2, 0, 65, 1, 119, 106, 5, 32, 1, 65, 177, 207, 217, 178, 1, 106, 11, 32, 0, 40, 2, 0, 106, 32, 0, 65, 24, 106, 32, 0, 65, 40, 106, 40, 2, 0, 16, 1, 11, 255, 3, 2, 3, 126, 1, 127, 32, 0, 32, 1, 106, 33, 6, 32, 1, 65, 32, 79, 4, 126, 32, 6, 65, 32, 107, 33, 6, 32, 2, 66, 214, 235, 130, 238, 234, 253, 137, 245, 224, 0, 124, 33, 3, 32, 2, 66, 177, 169, 172, 193, 173, 184, 212, 166, 61, 125, 33, 4, 32, 2, 66, 249, 234, 208, 208, 231, 201, 161, 228, 225, 0, 124, 33, 5, 3, 64, 32, 3, 32, 0, 41, 3, 0, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 124, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 33, 3, 32, 4, 32, 0, 65, 8, 106, 34, 0, 41, 3, 0, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 124, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 33, 4, 32, 2, 32, 0, 65, 8, 106, 34, 0, 41, 3, 0, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 124, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 33, 2, 32, 5, 32, 0, 65, 8, 106, 34, 0, 41, 3, 0, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 124, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 33, 5, 32, 6, 32, 0, 65, 8, 106, 34, 0, 79, 13, 0, 11, 32, 2, 66, 12, 137, 32, 5, 66, 18, 137, 124, 32, 4, 66, 7, 137, 124, 32, 3, 66, 1, 137, 124, 32, 3, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 133, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 66, 157, 163, 181, 234, 131, 177, 141, 138, 250, 0, 125, 32, 4, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 133, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 66, 157, 163, 181, 234, 131, 177, 141, 138, 250, 0, 125, 32, 2, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 133, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 66, 157, 163, 181, 234, 131, 177, 141, 138, 250, 0, 125, 32, 5, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 133, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 66, 157, 163, 181, 234, 131, 177, 141, 138, 250, 0, 125, 5, 32, 2, 66, 197, 207, 217, 178, 241, 229, 186, 234, 39, 124, 11, 32, 1, 173, 124, 32, 0, 32, 1, 65, 31, 113, 16, 6, 11, 134, 2, 0, 32, 1, 32, 2, 106, 33, 2, 3, 64, 32, 2, 32, 1, 65, 8, 106, 79, 4, 64, 32, 1, 41, 3, 0, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 32, 0, 133, 66, 27, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 66, 157, 163, 181, 234, 131, 177, 141, 138, 250, 0, 125, 33, 0, 32, 1, 65, 8, 106, 33, 1, 12, 1, 11, 11, 32, 1, 65, 4, 106, 32, 2, 77, 4, 64, 32, 0, 32, 1, 53, 2, 0, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 133, 66, 23, 137, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 66, 249, 243, 221, 241, 153, 246, 153, 171, 22, 124, 33, 0, 32, 1, 65, 4, 106, 33, 1, 11, 3, 64, 32, 1, 32, 2, 73, 4, 64, 32, 0, 32, 1, 49, 0, 0, 66, 197, 207, 217, 178, 241, 229, 186, 234, 39, 126, 133, 66, 11, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 33, 0, 32, 1, 65, 1, 106, 33, 1, 12, 1, 11, 11, 32, 0, 32, 0, 66, 33, 136, 133, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 34, 0, 32, 0, 66, 29, 136, 133, 66, 249, 243, 221, 241, 153, 246, 153, 171, 22, 126, 34, 0, 32, 0, 66, 32, 136, 133, 11, 77, 0, 32, 0, 65, 8, 106, 32, 1, 66, 214, 235, 130, 238, 234, 253, 137, 245, 224, 0, 124, 55, 3, 0, 32, 0, 65, 16, 106, 32, 1, 66, 177, 169, 172, 193, 173, 184, 212, 166, 61, 125, 55, 3, 0, 32, 0, 65, 24, 106, 32, 1, 55, 3, 0, 32, 0, 65, 32, 106, 32, 1, 66, 249, 234, 208, 208, 231, 201, 161, 228, 225, 0, 124, 55, 3, 0, 11, 244, 4, 2, 3, 127, 4, 126, 32, 1, 32, 2, 106, 33, 5, 32, 0, 65, 40, 106, 33, 4, 32, 0, 65, 200, 0, 106, 40, 2, 0, 33, 3, 32, 0, 32, 0, 41, 3, 0, 32, 2, 173, 124, 55, 3, 0, 32, 2, 32, 3, 106, 65, 32, 73, 4, 64, 32, 3, 32, 4, 106, 32, 1, 32, 2, 252, 10, 0, 0, 32, 0, 65, 200, 0, 106, 32, 2, 32, 3, 106, 54, 2, 0, 15, 11, 32, 3, 4, 64, 32, 3, 32, 4, 106, 32, 1, 65, 32, 32, 3, 107, 34, 2, 252, 10, 0, 0, 32, 0, 65, 8, 106, 34, 3, 32, 3, 41, 3, 0, 32, 4, 41, 3, 0, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 124, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 55, 3, 0, 32, 0, 65, 16, 106, 34, 3, 32, 3, 41, 3, 0, 32, 4, 65, 8, 106, 41, 3, 0, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 124, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 55, 3, 0, 32, 0, 65, 24, 106, 34, 3, 32, 3, 41, 3, 0, 32, 4, 65, 16, 106, 41, 3, 0, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 124, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 55, 3, 0, 32, 0, 65, 32, 106, 34, 3, 32, 3, 41, 3, 0, 32, 4, 65, 24, 106, 41, 3, 0, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 124, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 55, 3, 0, 32, 0, 65, 200, 0, 106, 65, 0, 54, 2, 0, 32, 1, 32, 2, 106, 33, 1, 11, 32, 1, 65, 32, 106, 32, 5, 77, 4, 64, 32, 5, 65, 32, 107, 33, 2, 32, 0, 65, 8, 106, 41, 3, 0, 33, 6, 32, 0, 65, 16, 106, 41, 3, 0, 33, 7, 32, 0, 65, 24, 106, 41, 3, 0, 33, 8, 32, 0, 65, 32, 106, 41, 3, 0, 33, 9, 3, 64, 32, 6, 32, 1, 41, 3, 0, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 124, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 33, 6, 32, 7, 32, 1, 65, 8, 106, 34, 1, 41, 3, 0, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 124, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 33, 7, 32, 8, 32, 1, 65, 8, 106, 34, 1, 41, 3, 0, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 124, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 33, 8, 32, 9, 32, 1, 65, 8, 106, 34, 1, 41, 3, 0, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 124, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 33, 9, 32, 2, 32, 1, 65, 8, 106, 34, 1, 79, 13, 0, 11, 32, 0, 65, 8, 106, 32, 6, 55, 3, 0, 32, 0, 65, 16, 106, 32, 7, 55, 3, 0, 32, 0, 65, 24, 106, 32, 8, 55, 3, 0, 32, 0, 65, 32, 106, 32, 9, 55, 3, 0, 11, 32, 1, 32, 5, 73, 4, 64, 32, 4, 32, 1, 32, 5, 32, 1, 107, 34, 1, 252, 10, 0, 0, 32, 0, 65, 200, 0, 106, 32, 1, 54, 2, 0, 11, 11, 188, 2, 1, 5, 126, 32, 0, 65, 24, 106, 41, 3, 0, 33, 1, 32, 0, 41, 3, 0, 34, 2, 66, 32, 90, 4, 126, 32, 0, 65, 8, 106, 41, 3, 0, 34, 3, 66, 1, 137, 32, 0, 65, 16, 106, 41, 3, 0, 34, 4, 66, 7, 137, 124, 32, 1, 66, 12, 137, 32, 0, 65, 32, 106, 41, 3, 0, 34, 5, 66, 18, 137, 124, 124, 32, 3, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 133, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 66, 157, 163, 181, 234, 131, 177, 141, 138, 250, 0, 125, 32, 4, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 133, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 66, 157, 163, 181, 234, 131, 177, 141, 138, 250, 0, 125, 32, 1, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 133, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 66, 157, 163, 181, 234, 131, 177, 141, 138, 250, 0, 125, 32, 5, 66, 207, 214, 211, 190, 210, 199, 171, 217, 66, 126, 66, 31, 137, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 133, 66, 135, 149, 175, 175, 152, 182, 222, 155, 158, 127, 126, 66, 157, 163, 181, 234, 131, 177, 141, 138, 250, 0, 125, 5, 32, 1, 66, 197, 207, 217, 178, 241, 229, 186, 234, 39, 124, 11, 32, 2, 124, 32, 0, 65, 40, 106, 32, 2, 66, 31, 131, 167, 16, 6, 11]);
async function e() {
  return (function(t2) {
    const { exports: { mem: e2, xxh32: n, xxh64: r, init32: i, update32: a, digest32: o, init64: s, update64: u, digest64: c } } = t2;
    let h = new Uint8Array(e2.buffer);
    function g(t3, n2) {
      if (e2.buffer.byteLength < t3 + n2) {
        const r2 = Math.ceil((t3 + n2 - e2.buffer.byteLength) / 65536);
        e2.grow(r2), h = new Uint8Array(e2.buffer);
      }
    }
    function f(t3, e3, n2, r2, i2, a2) {
      g(t3);
      const o2 = new Uint8Array(t3);
      return h.set(o2), n2(0, e3), o2.set(h.subarray(0, t3)), { update(e4) {
        let n3;
        return h.set(o2), "string" == typeof e4 ? (g(3 * e4.length, t3), n3 = w.encodeInto(e4, h.subarray(t3)).written) : (g(e4.byteLength, t3), h.set(e4, t3), n3 = e4.byteLength), r2(0, t3, n3), o2.set(h.subarray(0, t3)), this;
      }, digest: () => (h.set(o2), a2(i2(0))) };
    }
    function y(t3) {
      return t3 >>> 0;
    }
    const b = 2n ** 64n - 1n;
    function d(t3) {
      return t3 & b;
    }
    const w = new TextEncoder(), l = 0, p = 0n;
    function x(t3, e3 = l) {
      return g(3 * t3.length, 0), y(n(0, w.encodeInto(t3, h).written, e3));
    }
    function L(t3, e3 = p) {
      return g(3 * t3.length, 0), d(r(0, w.encodeInto(t3, h).written, e3));
    }
    return { h32: x, h32ToString: (t3, e3 = l) => x(t3, e3).toString(16).padStart(8, "0"), h32Raw: (t3, e3 = l) => (g(t3.byteLength, 0), h.set(t3), y(n(0, t3.byteLength, e3))), create32: (t3 = l) => f(48, t3, i, a, o, y), h64: L, h64ToString: (t3, e3 = p) => L(t3, e3).toString(16).padStart(16, "0"), h64Raw: (t3, e3 = p) => (g(t3.byteLength, 0), h.set(t3), d(r(0, t3.byteLength, e3))), create64: (t3 = p) => f(88, t3, s, u, c, d) };
  })((await WebAssembly.instantiate(t)).instance);
}

// src/chain/hash.ts
var GENESIS = "0".repeat(64);
var wasm;
async function startHashing() {
  wasm ??= await e();
}
function xxh64(bytes) {
  return wasm.h64Raw(bytes).toString(16).padStart(16, "0");
}
function sha256(data) {
  return node_crypto_default.hash("sha256", data);
}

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
  return error instanceof Error ? error.message : String(error);
}

// src/chain/entry.ts
var RECORDER_TOOL = "blackbox";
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
function intentKey({ tool, agent }) {
  return agent === void 0 ? tool : `${tool}
${agent}`;
}
function callOf({ n, at, tool, kind, args, id, agent }, state, start) {
  return { n, at, tool, kind, args, id, agent, state, start };
}
function pairCalls({
  entries,
  openCalls = [],
  sinceN = 0
}) {
  const firstN = entries[0]?.n ?? Infinity;
  const calls = openCalls.filter(({ n }) => n < firstN).map((call) => callOf(call, "open"));
  const started = new Map(calls.map((call) => [call.n, call]));
  const intents = /* @__PURE__ */ new Map();
  const add = (call) => calls[calls.push(call) - 1];
  let lastLine;
  for (const entry of entries) {
    if (entry.kind === "guard") continue;
    lastLine = entry;
    if (entry.phase === "start") {
      started.set(entry.n, add(callOf(entry, "open", entry)));
    } else if (isIntent(entry)) {
      intents.set(intentKey(entry), add(callOf(entry, "unknown", entry)));
    } else {
      const begun = entry.of === void 0 ? take(intents, intentKey(entry)) : take(started, entry.of);
      const call = begun ?? add(callOf(entry, "unknown"));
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
function take(calls, key) {
  const call = calls.get(key);
  calls.delete(key);
  return call;
}
function deathReason(trail) {
  const last = trail.entries.findLast(({ kind, ok }) => kind !== "guard" || ok !== null);
  const endsWell = !last || last.ok === true;
  const cutShort = trail.chain.breaks.some(({ cause }) => cause === "torn");
  return endsWell && !cutShort && pairCalls(trail).every(({ state }) => state !== "open") ? "stopped" : "crash";
}

// src/postmortem/tidy.ts
function text(value) {
  return typeof value === "string" && value !== "" ? value : void 0;
}
function duration(value) {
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
    ms: duration(entry.ms),
    ok: typeof entry.ok === "boolean" ? entry.ok : saysFailure ? false : null,
    code,
    retry_after_ms: duration(entry.retry_after_ms),
    note: entry.note === "" ? "" : label(entry.note) ?? null,
    phase: entry.phase === "start" ? "start" : void 0,
    of: Number.isSafeInteger(entry.of) ? entry.of : void 0,
    error,
    stack: text(entry.stack),
    agent: label(entry.agent)
  };
  for (const key in tidied)
    if (tidied[key] !== entry[key]) return { ...entry, ...tidied };
  return entry;
}

// src/postmortem/history.ts
var FAR_CALLS = 20;
var FAR_DIFFERENT_CALLS = 10;
var HEARTBEAT = /heartbeat|keep.?alive|^ping$/i;
var CRASH_TOOLS = /* @__PURE__ */ new Set(["uncaughtException", "unhandledRejection"]);
var History = class {
  constructor(trail) {
    this.trail = trail;
    this.entries = trail.entries.map(tidy);
    this.calls = pairCalls({ ...trail, entries: this.entries });
    this.open = this.calls.filter(({ state }) => state === "open");
    const sinceN = trail.sinceN ?? 0;
    this.sessionN = (this.entries.at(-1)?.n ?? 0) >= sinceN ? sinceN : 0;
    for (const call of this.calls) if (call.result) this.#byResult.set(call.result, call);
    for (const line of this.entries) {
      this.#endedBefore.set(line.n, this.#ended.length);
      if (this.#byResult.has(line)) this.#ended.push(line);
    }
    this.horizonN = this.#findHorizon(() => true);
    this.workHorizonN = this.#findHorizon((call) => !isHeartbeat(call));
    const damageN = trail.chain.breaks.findLast(({ cause }) => cause !== "torn")?.n ?? 0;
    this.gapN = Math.max(damageN, this.entries.findLast((line) => lostLines(line) > 0)?.n ?? 0);
  }
  trail;
  entries;
  /** In the order they began. */
  calls;
  open;
  /** Lines before this `n` are an earlier process's. 0 until the session has written. */
  sessionN;
  /** The bot has left the lines before this `n` far behind. */
  horizonN;
  /** The same, if heartbeats count for nothing. */
  workHorizonN;
  /** The last place where lines were damaged, removed or lost; 0 if there is none. */
  gapN;
  #byResult = /* @__PURE__ */ new Map();
  #ended = [];
  #endedBefore = /* @__PURE__ */ new Map();
  #signatures = /* @__PURE__ */ new Map();
  /** Whether an open call's result could be among lines that are gone. */
  mayHaveEnded(call) {
    return call.n < this.gapN;
  }
  /** The call whose outcome is on `line`. */
  callEndedBy(line) {
    return this.#byResult.get(line);
  }
  /** How many calls ended after `line` and before line `n`. Not above 0 if `n` comes first. */
  callsBetween(line, n) {
    const endedThrough = this.#endedBefore.get(line.n) + (this.#byResult.has(line) ? 1 : 0);
    return (this.#endedBefore.get(n) ?? 0) - endedThrough;
  }
  /** As `callsBetween`, of one subagent's calls or the main agent's. It walks them, so ask only of near lines. */
  ownCallsBetween(line, n, agent) {
    const end = this.#endedBefore.get(n) ?? 0;
    return this.#ended.slice(end - this.callsBetween(line, n), end).filter((ended) => ended.agent === agent).length;
  }
  /** Equal for two calls of one tool with the same arguments. */
  signature(call) {
    let signature = this.#signatures.get(call);
    if (signature === void 0) this.#signatures.set(call, signature = signatureOf(call));
    return signature;
  }
  #findHorizon(counts) {
    const different = /* @__PURE__ */ new Set();
    let successes = 0;
    const horizon = this.entries.findLast((line) => {
      const call = this.callEndedBy(line);
      if (call?.state !== "ok" || !counts(call)) return false;
      different.add(this.signature(call));
      return ++successes >= FAR_CALLS || different.size >= FAR_DIFFERENT_CALLS;
    });
    return horizon?.n ?? 0;
  }
};
function signatureOf({ n, tool, args }) {
  try {
    return JSON.stringify([tool, args]);
  } catch {
    return String(n);
  }
}
function isHeartbeat({ tool }) {
  return HEARTBEAT.test(tool);
}
function isCrash(line) {
  return line.ok === false && CRASH_TOOLS.has(line.tool);
}
function isRecorderNote(line) {
  return line.kind === "guard" && line.tool === RECORDER_TOOL;
}
function lostLines(line) {
  const lost = isRecorderNote(line) ? argument(line, "lost") : 0;
  return typeof lost === "number" ? lost : 0;
}
function isDecision(line) {
  return line.kind === "guard" && line.ok !== true && line.code === null && !isRecorderNote(line) && !isCrash(line);
}
function elapsedMs(from, to) {
  const ms = Date.parse(to) - Date.parse(from);
  return ms >= 0 ? ms : void 0;
}
function endOf({ at, entries, imported }) {
  return imported ? entries.at(-1)?.at ?? at : at;
}
function argument({ args }, name) {
  return args?.[name];
}
function stallOf({ guard, reason }) {
  return guard === "watchdog" && /^(blocked$|idle$|stuck )/.test(reason) ? reason : void 0;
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
var Latencies = class {
  #byTool = /* @__PURE__ */ new Map();
  #byCommand = /* @__PURE__ */ new Map();
  judge(call, ms) {
    if (ms === null) return void 0;
    const command = commandOf(call);
    const ofTool = baselineIn(this.#byTool, call.tool);
    const ofCommand = command === void 0 ? void 0 : baselineIn(this.#byCommand, `${call.tool}
${command}`);
    const spike = ms >= FLOOR_MS ? spikeOf(ms, ofTool, ofCommand) : void 0;
    ofTool.add(ms, spike !== void 0);
    ofCommand?.add(ms, spike !== void 0);
    return spike;
  }
};
function spikeOf(ms, ofTool, ofCommand) {
  const doubtful = ofCommand !== void 0 && !ofCommand.isKnown;
  if (doubtful && !ofTool.isSteady) return void 0;
  const usualMs = (ofCommand?.isKnown ? ofCommand : ofTool).outrunBy(ms);
  return usualMs === void 0 ? void 0 : { usualMs, doubtful };
}

// src/postmortem/episodes.ts
function firstFault({ faults }) {
  return faults[0];
}
function lastFault({ faults }) {
  return faults.at(-1);
}
function episodesIn(history) {
  const finder = new Finder(history);
  for (const line of history.entries) finder.read(line);
  const lastCallN = new Map(history.calls.map(({ tool, n }) => [tool, n]));
  const lastSuccessN = history.calls.findLast(({ state }) => state === "ok")?.n ?? 0;
  const restartN = lastSuccessN >= history.sessionN ? history.sessionN : 0;
  for (const episode of finder.episodes) {
    const { n } = lastFault(episode).line;
    const behindN = Math.max(restartN, episode.faults.length > 1 ? history.workHorizonN : history.horizonN);
    if (episode.recoveredBy) episode.recovered = true;
    else if (episode.kind === "crash") episode.recovered = n < Math.max(behindN, history.sessionN);
    else if (episode.kind === "call") episode.recovered ||= n < behindN && lastCallN.get(episode.tool) <= n;
  }
  return finder.episodes;
}
var Finder = class {
  constructor(history) {
    this.history = history;
  }
  history;
  episodes = [];
  #latencies = new Latencies();
  #tools = /* @__PURE__ */ new Map();
  #digests = /* @__PURE__ */ new Map();
  read(line) {
    const call = this.history.callEndedBy(line);
    const code = line.code ?? "ERROR";
    if (isCrash(line)) this.#begin("crash", { line, code, call });
    else if (line.kind === "guard") this.#readGuard(line);
    else if (call?.state === "failed") this.#addFault(call, { line, code, call });
    else if (call?.state === "ok") {
      const spike = this.#latencies.judge(call, line.ms);
      if (spike) this.#addFault(call, { line, code: "slow", call, spike });
      else this.#recover(call, line);
    }
  }
  #begin(kind, fault) {
    const { tool, agent } = fault.call ?? fault.line;
    const episode = { kind, tool, agent, faults: [fault], recovered: false };
    this.episodes.push(episode);
    return episode;
  }
  #readGuard(line) {
    if (isRecorderNote(line)) return;
    const episode = this.#digests.get(line.tool);
    if (line.ok === false && line.code !== null) {
      const fault = { line, code: line.code };
      if (episode) episode.faults.push(fault);
      else this.#digests.set(line.tool, this.#begin("digest", fault));
    } else if (line.ok && episode) {
      episode.recoveredBy = line;
      this.#digests.delete(line.tool);
    }
  }
  #addFault(call, fault) {
    const trouble = this.#tools.get(call.tool) ?? { byAgent: /* @__PURE__ */ new Map(), unrecovered: /* @__PURE__ */ new Set() };
    this.#tools.set(call.tool, trouble);
    let episode = trouble.byAgent.get(call.agent);
    if (episode && this.#goesOn(episode, call, fault)) {
      episode.faults.push(fault);
      delete episode.recoveredBy;
    } else {
      if (episode && trouble.unrecovered.delete(episode)) episode.recovered = true;
      episode = this.#begin("call", fault);
      trouble.byAgent.set(call.agent, episode);
    }
    trouble.unrecovered.add(episode);
  }
  #goesOn(episode, call, fault) {
    const isNear = this.history.callsBetween(lastFault(episode).line, call.n) < FAR_CALLS;
    if (episode.recoveredBy) return isNear;
    if (!isNear && lastFault(episode).code !== fault.code) return false;
    const [first, last] = [firstFault(episode), lastFault(episode)];
    const onlyDoubtful = first.spike?.doubtful && last.spike?.doubtful;
    return !onlyDoubtful || fault.spike !== void 0 || commandOf(last.call) === commandOf(call);
  }
  #recover(call, line) {
    const trouble = this.#tools.get(call.tool);
    if (!trouble) return;
    for (const episode of trouble.unrecovered) episode.recoveredBy = line;
    trouble.unrecovered.clear();
    const own = trouble.byAgent.get(call.agent);
    if (own && call.n > lastFault(own).line.n) trouble.byAgent.delete(call.agent);
  }
};

// src/postmortem/freeze.ts
function standingFreeze(history, afterN) {
  const { guard } = history.trail;
  const fromN = Math.max(afterN, history.sessionN, history.horizonN);
  const lastCallN = history.calls.at(-1)?.n ?? 0;
  const lifted = /* @__PURE__ */ new Set();
  return history.entries.findLast((line) => {
    if (line.n < fromN || !isDecision(line) || guard !== void 0 && line.tool !== guard) return false;
    if (isFreeze(line)) return !lifted.has(line.tool);
    if (line.n < lastCallN) lifted.add(line.tool);
    return false;
  });
}

// src/postmortem/in-flight.ts
var JUST_STARTED_MS = 5e3;
var SUBAGENT_TOOLS = /* @__PURE__ */ new Set(["Agent", "Task"]);
function findHang(history, episodes) {
  const stall = stallOf(history.trail);
  const stuck = history.open.filter(({ tool }) => stall === `stuck ${tool}`);
  const failingRun = failingRuns(history, episodes);
  const certain = history.open.filter((call) => !history.mayHaveEnded(call));
  const hangs = (stuck.length > 0 ? stuck : withoutParents(certain.length > 0 ? certain : history.open)).map(
    (call) => ({
      call,
      continues: failingRun(call)
    })
  );
  if (stall === "blocked") return hangs.at(-1);
  const oldest = hangs[0];
  const retry = hangs.find(({ continues }) => continues);
  if (!oldest || !retry || stuck.length > 0) return oldest;
  return (elapsedMs(oldest.call.at, retry.call.at) ?? 0) >= JUST_STARTED_MS ? oldest : retry;
}
function withoutParents(open) {
  const newestOfSubagent = open.findLast(({ agent }) => agent !== void 0);
  return open.filter(({ tool, n }) => !(SUBAGENT_TOOLS.has(tool) && newestOfSubagent && n < newestOfSubagent.n));
}
function failingRuns(history, episodes) {
  const runs = /* @__PURE__ */ new Map();
  for (const episode of episodes) {
    const failure = episode.faults.find(({ spike }) => !spike);
    if (episode.kind !== "call" || episode.recovered || !failure) continue;
    runs.set(intentKey(episode), { episode, firstFailureN: failure.line.n });
  }
  return (call) => {
    const run = runs.get(intentKey(call));
    if (!run || call.n < run.firstFailureN) return void 0;
    return history.callsBetween(lastFault(run.episode).line, call.n) < FAR_CALLS ? run.episode : void 0;
  };
}

// src/postmortem/trouble.ts
var FEW_CALLS = 3;
function troubleOf(episode) {
  return { origin: episode, latest: episode, episodes: [episode] };
}
function findTrouble(history, episodes) {
  const newestFirst = episodes.toSorted((a, b) => lastFault(b).line.n - lastFault(a).line.n);
  const latest = newestFirst.find(({ recovered }) => !recovered);
  if (!latest) return newestFirst[0] && troubleOf(newestFirst[0]);
  const trouble = troubleOf(latest);
  for (const episode of newestFirst) {
    if (episode === latest || !canLeadTo(history, episode, trouble)) continue;
    const root = firstFault(trouble.origin);
    const between = [lastFault(episode).line, root.call?.n ?? root.line.n];
    const callsBetween = history.callsBetween(...between);
    if (callsBetween > FAR_CALLS) break;
    const isOwn = callsBetween > FEW_CALLS && episode.agent === trouble.origin.agent;
    if ((isOwn ? history.ownCallsBetween(...between, episode.agent) : callsBetween) > FEW_CALLS) continue;
    if (callsBetween > 0 && isSlip(episode) && root.line.code !== null) continue;
    trouble.episodes.push(episode);
    if (firstFault(episode).line.n < root.line.n) trouble.origin = episode;
  }
  return trouble;
}
function isSlip({ kind, faults }) {
  return kind === "call" && faults.length === 1 && faults[0].code === "ERROR";
}
function canLeadTo(history, episode, { origin, latest }) {
  const last = lastFault(episode);
  if (episode.recoveredBy || last.spike?.doubtful || last.line.n > lastFault(latest).line.n) return false;
  if (last.spike && origin.kind === "crash") return false;
  if (last.line.n < history.sessionN && firstFault(origin).line.n >= history.sessionN) return false;
  const areSiblings = episode.agent !== void 0 && origin.agent !== void 0 && episode.agent !== origin.agent;
  return !areSiblings || episode.tool === origin.tool;
}

// src/postmortem/diagnose.ts
function diagnose(trail) {
  const history = new History(trail);
  const episodes = episodesIn(history);
  const trouble = findTrouble(history, episodes);
  const hang = findHang(history, episodes);
  const root = hang && isToBlame(history, hang, trouble) ? rootOfHang(hang) : rootOfTrouble(trouble);
  const rootN = "fault" in root ? root.fault.line.n : "call" in root ? root.call.n : 0;
  const recoveryN = "fault" in root ? root.trouble.origin.recoveredBy?.n : void 0;
  const freeze = standingFreeze(history, trail.guard === void 0 ? recoveryN ?? rootN : 0);
  const laterFaults = faultsAfter(rootN, "fault" in root ? root.trouble : trouble);
  return { history, root, rootN, caller: callerOf(root), laterFaults, openCall: hang?.call, freeze };
}
function isOver(root) {
  return root.rule === "recovered" || root.rule === "left-behind";
}
function callerOf(root) {
  if (root.rule === "none" || isOver(root)) return void 0;
  return root.rule === "in-flight" ? root.call : root.trouble.origin;
}
function faultsAfter(n, trouble) {
  const faults = trouble?.episodes.flatMap((episode) => episode.faults) ?? [];
  return faults.filter(({ line }) => line.n > n).sort((a, b) => a.line.n - b.line.n);
}
function isToBlame(history, { call }, trouble) {
  const { trail } = history;
  if (trail.writer === "attended") return false;
  if (!trouble || trouble.latest.recovered || stallOf(trail)) return true;
  if (trail.writer === "live" || history.mayHaveEnded(call) || endsInCrash(history, trouble)) return false;
  const troubleN = firstFault(trouble.origin).line.n;
  const freeze = standingFreeze(history, troubleN);
  if (!freeze || (elapsedMs(call.at, endOf(trail)) ?? 0) >= JUST_STARTED_MS) return true;
  const isSameTool = trouble.episodes.some(({ kind, tool }) => kind === "call" && tool === call.tool);
  return call.n < troubleN && !isSameTool;
}
function endsInCrash({ calls }, { episodes }) {
  const lastCallN = calls.at(-1)?.n ?? 0;
  return episodes.some((episode) => episode.kind === "crash" && lastFault(episode).line.n >= lastCallN);
}
function rootOfHang({ call, continues }) {
  if (!continues) return { rule: "in-flight", call };
  const fault = continues.faults.find(({ spike }) => !spike);
  return { rule: "retry-in-flight", fault, trouble: troubleOf(continues) };
}
function rootOfTrouble(trouble) {
  if (!trouble) return { rule: "none" };
  const { origin, latest } = trouble;
  const fault = firstFault(origin);
  if (latest.recovered) return { rule: latest.recoveredBy ? "recovered" : "left-behind", fault, trouble };
  return { rule: origin === latest ? "nearest" : "led-up", fault, trouble };
}
function isRepeat({ fault: root }, fault) {
  return fault.line.tool === root.line.tool && fault.code === root.code && !fault.call === !root.call;
}

// src/printable.ts
var OBEYED = /[\u0000-\u001f\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
var SHORT_FORMS = { "\n": "\\n", "\r": "\\r", "	": "\\t" };
function printable(text2) {
  return text2.replace(OBEYED, (char) => SHORT_FORMS[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
function shorten(text2, maxChars) {
  if (text2.length <= maxChars) return text2;
  const chars = Array.from(text2.slice(0, 2 * maxChars + 1));
  return chars.length <= maxChars ? text2 : `${chars.slice(0, maxChars - 1).join("")}\u2026`;
}

// src/postmortem/advice.ts
var ADVICE = [
  // Game arenas
  [
    "RATE_LIMITED HTTP_429 rate_limit rate_limit_exceeded",
    "call {tool} less often, and back off when it is rate limited"
  ],
  ["KEY_EXPIRED", "renew the key before calling {tool} again; retrying with the expired one cannot work"],
  ["KEY_REVOKED", "get a new key and find out why this one was revoked; do not retry {tool} with it"],
  ["MISSING_KEY", "send the key with {tool}; check that the bot loads it at start"],
  ["NOT_YOUR_MATCH", "check the match id sent to {tool}, and that this key joined that match"],
  ["MATCH_OVER", "stop calling {tool} once the match is over; read the final state and leave"],
  ["ILLEGAL_MOVE", "read the state again and choose a legal move before retrying {tool}"],
  [
    "BAD_REQUEST HTTP_400 HTTP_422 -32600 -32602 InputValidationError",
    "check the arguments of {tool} against its schema"
  ],
  // HTTP
  ["HTTP_401 authentication_failed invalid_api_key", "renew or correct the credentials sent with {tool}"],
  ["HTTP_402 billing_error insufficient_quota", "check the billing or quota of the account behind {tool}"],
  ["HTTP_403", "give the credentials of {tool} the permission they lack; retrying cannot work"],
  ["HTTP_404 HTTP_410", "check the address or id sent to {tool}: the server has no such thing"],
  ["HTTP_405 HTTP_406 HTTP_415", "check the method and content type of {tool}"],
  ["HTTP_409 HTTP_412", "read the state again before retrying {tool}: it changed under the bot"],
  ["HTTP_413 HTTP_414 HTTP_431", "send less in one {tool} call"],
  ["HTTP_502 HTTP_503 overloaded", "the server behind {tool} is down or overloaded; retry with backoff"],
  ["HTTP_3xx", "follow the redirect, or give {tool} the new address"],
  ["HTTP_4xx", "the server refused the request; correct it before retrying {tool}"],
  ["HTTP_5xx -32603 server_error", "the server behind {tool} failed; retry with backoff, and read the server's log"],
  // The network
  [
    "ETIMEDOUT ESOCKETTIMEDOUT UND_ERR_CONNECT_TIMEOUT UND_ERR_HEADERS_TIMEOUT UND_ERR_BODY_TIMEOUT HTTP_408 HTTP_504 REQUEST_TIMEOUT TIMEOUT TimeoutError -32001",
    "{tool} timed out; check the server or raise the timeout, and see whether it took effect before retrying"
  ],
  ["ECONNREFUSED", "nothing listens where {tool} connects; start the server, or correct the host and port"],
  [
    "ECONNRESET ECONNABORTED EPIPE UND_ERR_SOCKET ERR_STREAM_PREMATURE_CLOSE",
    "the other side dropped the connection of {tool}; reconnect and retry with backoff"
  ],
  ["CONNECTION_CLOSED -32000", "the server behind {tool} went away; read its stderr, restart it and reconnect"],
  ["ENOTFOUND EAI_AGAIN", "the host name that {tool} uses did not resolve; check its spelling and DNS"],
  ["EHOSTUNREACH ENETUNREACH ENETDOWN", "{tool} has no route to its host; check the network, proxy and firewall"],
  ["EADDRINUSE", "the port that {tool} wants is taken; stop its holder or choose another"],
  [
    "CERT_HAS_EXPIRED DEPTH_ZERO_SELF_SIGNED_CERT SELF_SIGNED_CERT_IN_CHAIN UNABLE_TO_VERIFY_LEAF_SIGNATURE UNABLE_TO_GET_ISSUER_CERT_LOCALLY ERR_TLS_CERT_ALTNAME_INVALID",
    "{tool} does not trust the server's certificate; renew it, or name its issuer in NODE_EXTRA_CA_CERTS"
  ],
  ["-32601", "the server does not offer {tool}; list its tools and check the name"],
  ["-32700", "the server could not parse the message of {tool}; check what else writes to the stream"],
  // Files and processes
  ["ENOENT ENOTDIR", "the path given to {tool} does not exist; check it and the working folder"],
  ["EISDIR", "{tool} was given a folder where it needs a file"],
  ["EEXIST ENOTEMPTY", "something is already at the path given to {tool}; remove it or choose another"],
  ["EACCES EPERM", "{tool} lacks permission; check the owner and mode of the path"],
  ["EROFS", "{tool} wrote to a read-only file system; give it a writable path"],
  ["ENOSPC EDQUOT", "free some disk space before retrying {tool}"],
  ["EMFILE ENFILE", "{tool} ran out of file descriptors; close files and sockets, or raise ulimit -n"],
  ["EBUSY", "another process holds what {tool} needs; wait for it or stop it"],
  ["EIO", "the disk under {tool} failed; read the system log"],
  ["ENOMEM", "{tool} ran out of memory; give it more, or less to do at once"],
  ["EXIT_124", "the command in {tool} timed out; shorten it or raise the timeout"],
  ["EXIT_126", "the command in {tool} is not executable; check its mode"],
  ["EXIT_127", "the command in {tool} was not found; install it or correct PATH"],
  ["EXIT_137", "the command in {tool} was killed, often for memory; check its limit"],
  // People and the bot itself
  ["DENIED", "{tool} was denied; allow it in the permission rules, or have the bot take another way"],
  ["INTERRUPTED", "{tool} was interrupted; check what it left half done before running it again"],
  ["CANCELLED ABORT_ERR AbortError", "{tool} was cancelled by its caller; check the caller's timeout or abort signal"],
  ["UNKNOWN_TOOL", "the model called {tool}, which does not exist; check the list of tools and the prompt"]
];
var BY_CODE = new Map(ADVICE.flatMap(([codes, advice]) => codes.split(" ").map((code) => [code, advice])));
function adviceFor(code) {
  const status = /^(?:HTTP_)?([345]\d\d)$/.exec(String(code))?.[1];
  return status ? BY_CODE.get(`HTTP_${status}`) ?? BY_CODE.get(`HTTP_${status[0]}xx`) : BY_CODE.get(String(code));
}

// src/postmortem/retries.ts
function retriesOf(history, episode) {
  if (episode.kind !== "call") return [];
  const failures = episode.faults.filter(({ spike }) => !spike).map(({ line }) => line);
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

// src/postmortem/words.ts
var MAX_NAME_CHARS = 40;
var MAX_QUOTE_CHARS = 100;
function nameOf(value) {
  return shorten(printable(String(value)), MAX_NAME_CHARS);
}
function quote(message) {
  return `"${shorten(printable(message.replace(/\s+/g, " ").trim()), MAX_QUOTE_CHARS)}"`;
}
function duration2(ms) {
  if (ms < 1e4) return `${Math.round(ms)} ms`;
  return ms < 6e5 ? `${Math.round(ms / 1e3)} s` : `${Math.round(ms / 6e4)} min`;
}
function topFrame(stack) {
  const rows = (typeof stack === "string" ? stack : "").split("\n").map((row) => row.trim());
  const marked = rows.filter((row) => row.startsWith("at ")).map((row) => row.slice(3));
  const frames = marked.length > 0 ? marked : rows.filter((row) => /:\d+\)?$/.test(row));
  const frame = frames.find((row) => !/(^|\()(node:|<anonymous>\)?$)/.test(row)) ?? frames[0];
  if (frame === void 0 || frame.length <= MAX_QUOTE_CHARS) return frame && printable(frame);
  return printable(`${shorten(frame, 30)}${frame.slice(30 - MAX_QUOTE_CHARS)}`.toWellFormed());
}

// src/postmortem/fault-fix.ts
function fill(advice, tool) {
  return printable(advice).replaceAll("{tool}", () => nameOf(tool));
}
function faultFix(history, root) {
  const { line, spike, call } = root.fault;
  if (isCrash(line)) return { text: `handle ${crashText(line)}`, lines: [line.n], basis: "the error and its stack" };
  if (spike) {
    const took = `${nameOf(line.tool)} took ${Math.round(line.ms)} ms against its usual ${Math.round(spike.usualMs)} ms`;
    const text2 = `${took}; check what it waits on, and give it a timeout`;
    return { text: text2, lines: [line.n], basis: "the call's latency against the earlier ones" };
  }
  if (!call && line.code === "DIGEST_MISMATCH") return digestFix(line);
  return retryFix(history, root) ?? codeFix(root.fault);
}
function digestFix(line) {
  const [expected, actual] = [argument(line, "expected"), argument(line, "actual")];
  const areText = typeof expected === "string" && typeof actual === "string";
  const digests = areText ? ` (expected ${nameOf(expected)}, got ${nameOf(actual)})` : "";
  const text2 = `read the state afresh before acting: digest ${nameOf(line.tool)} did not match${digests}`;
  return { text: text2, lines: [line.n], basis: "the failed digest" };
}
function retryFix(history, { fault: { line }, trouble }) {
  const wait = ({ retry_after_ms }) => `wait retry_after_ms (${retry_after_ms}) before retrying ${nameOf(line.tool)}`;
  const retries = retriesOf(history, trouble.origin);
  const early = retries.find(({ ignored }) => ignored?.line.code === line.code);
  if (early?.ignored) {
    const text3 = `${wait(early.ignored.line)}; it retried after ${early.ignored.waitedMs} ms`;
    return { text: text3, lines: [early.ignored.line.n, early.call.n], basis: "a retry sooner than retry_after_ms" };
  }
  if (!line.retry_after_ms) return void 0;
  const refused = retries.find(
    ({ call, waitedMs }) => call.state === "failed" && call.result.code === line.code && waitedMs !== void 0
  );
  if (!refused) return { text: wait(line), lines: [line.n], basis: "the failure's retry_after_ms" };
  const text2 = `${codeFix({ line, code: line.code ?? "ERROR" }).text}; waiting retry_after_ms (${line.retry_after_ms}) was not enough`;
  return { text: text2, lines: [line.n, refused.call.result.n], basis: "a retry that waited and still failed" };
}
function codeFix({ line, code }) {
  const advice = adviceFor(code);
  if (advice) return { text: fill(advice, line.tool), lines: [line.n], basis: "the built-in advice for the code" };
  const message = line.error ?? line.note;
  const said = message ? `said ${quote(message)}` : "failed with no message";
  const text2 = `look at the arguments at n ${line.n}, where ${nameOf(line.tool)} ${said}`;
  return { text: text2, lines: [line.n], basis: "the code has no advice, so it says where to look" };
}
function crashText({ tool, error, stack }) {
  const frame = topFrame(stack);
  return `the ${tool}${error ? ` ${quote(error)}` : ""}${frame ? ` at ${frame}` : ""}`;
}

// src/postmortem/loops.ts
var MIN_SAME_CALLS = 5;
var MIN_ROUNDS = 3;
var MAX_PERIOD = 4;
var RECENT_CALLS = 12;
function findLoop(history, calls) {
  let longest;
  for (const agent of new Set(calls.slice(-RECENT_CALLS).map((call) => call.agent))) {
    const own = calls.filter((call) => call.agent === agent);
    const recent = own.slice(-RECENT_CALLS).map((call) => history.signature(call));
    for (const skipped of [void 0, ...new Set(recent)]) {
      for (let period = 1; period <= MAX_PERIOD; period++) {
        const loop = loopAtEnd(history, own, period, skipped);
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

// src/postmortem/steps.ts
var MAX_STEPS = 8;
var MINOR = 0;
var FAULT = 1;
var VITAL = 2;
function keptSteps(steps) {
  const kept = new Set(steps.toSorted((a, b) => b.rank - a.rank || b.n - a.n).slice(0, MAX_STEPS));
  return steps.filter((step2) => kept.has(step2));
}
function thenLine(steps) {
  const kept = keptSteps(steps);
  const line = kept.map(({ text: text2 }) => text2).join(" -> ") || "nothing";
  return kept.length < steps.length ? `${line} (and ${steps.length - kept.length} more)` : line;
}
function step(text2, lines, rank, n = lines[0]) {
  return { text: text2, lines, n, rank };
}
function counted(items, rank) {
  const groups = /* @__PURE__ */ new Map();
  for (const [text2, n] of items) {
    if (!groups.has(text2)) groups.set(text2, []);
    groups.get(text2).push(n);
  }
  return Array.from(groups, ([text2, lines]) => step(lines.length > 1 ? `${text2} x${lines.length}` : text2, lines, rank));
}

// src/postmortem/then.ts
function stepsAfter(diagnosis) {
  const { history, root } = diagnosis;
  const lines = linesInView(diagnosis);
  const steps = [
    ..."fault" in root ? [...earlierSteps(root, history), ...retrySteps(root, history)] : [],
    ...faultSteps(diagnosis),
    ..."fault" in root ? recoverySteps(root) : [],
    ...loopSteps(diagnosis),
    ...duplicateSteps(lines, diagnosis),
    ...decisionSteps(lines, diagnosis),
    ...lossSteps(lines),
    ...openCallSteps(diagnosis),
    ...stallSteps(diagnosis)
  ];
  return steps.sort((a, b) => a.n - b.n);
}
function earlierSteps({ fault: { call, spike } }, history) {
  const lines = call && !spike ? earlierFailures(history, call).map(({ n }) => n) : [];
  return lines.length > 0 ? [step(`same call had failed x${lines.length} since n ${lines[0]}`, lines, VITAL)] : [];
}
function retrySteps({ fault, trouble: { origin, latest } }, history) {
  return [.../* @__PURE__ */ new Set([origin, latest])].flatMap((episode) => {
    const retries = retriesOf(history, episode);
    if (retries.length === 0) return [];
    const early = retries.filter(({ ignored }) => ignored).length;
    const what = episode === origin ? "retry" : `retry ${nameOf(episode.tool)}`;
    const text2 = `${what} x${retries.length}${early > 0 ? ` (${early} sooner than retry_after_ms)` : ""}`;
    const lines = retries.map(({ call }) => call.n);
    return [step(text2, lines, VITAL, Math.max(lines[0], fault.line.n))];
  });
}
function faultText({ root }, { line, code, call }) {
  if (isCrash(line)) return line.code === null ? line.tool : `${line.tool} ${nameOf(code)}`;
  const isRootTool = "fault" in root && line.tool === root.fault.line.tool && !call === !root.fault.call;
  return isRootTool ? nameOf(code) : `${nameOf(line.tool)} ${nameOf(code)}`;
}
function faultSteps(diagnosis) {
  const texts = diagnosis.laterFaults.map((fault) => [faultText(diagnosis, fault), fault.line.n]);
  const steps = counted(texts, FAULT);
  for (const edge of [steps[0], steps.at(-1)]) if (edge) edge.rank = VITAL;
  return steps;
}
function recoverySteps({ rule, trouble: { origin } }) {
  if (rule === "recovered") return [step(`recovered at n ${origin.recoveredBy.n}`, [origin.recoveredBy.n], VITAL)];
  return rule === "left-behind" ? [step("recovered by moving on", [], VITAL, lastFault(origin).line.n)] : [];
}
function loopOf(diagnosis) {
  const { history, rootN, caller } = diagnosis;
  const isReaction = (call) => call.agent === caller.agent && (call.result ?? call).n >= rootN && !isHeartbeat(call);
  const loop = findLoop(history, caller ? history.calls.filter(isReaction) : history.calls);
  const isRetrying = loop?.tools.length === 1 && loop.calls.some(({ state }) => state === "failed");
  return isRetrying ? void 0 : loop;
}
function loopSteps(diagnosis) {
  const loop = loopOf(diagnosis);
  if (!loop) return [];
  const lines = loop.calls.map(({ n }) => n);
  return [step(`loop ${loop.tools.map(nameOf).join("/")} x${loop.rounds}`, lines, VITAL)];
}
function decisionText({ tool, note }) {
  return note ? `${nameOf(tool)} ${nameOf(note)}` : nameOf(tool);
}
function linesInView({ history, root, rootN }) {
  const recentN = Math.max(history.calls.at(-FAR_CALLS)?.n ?? 0, history.sessionN);
  if (root.rule === "none") return history.entries.filter(({ n }) => n >= recentN);
  const over = isOver(root) ? root.trouble.origin : void 0;
  const overN = over ? (over.recoveredBy ?? lastFault(over).line).n : Infinity;
  return history.entries.filter(({ n }) => n >= rootN && (n <= overN || n >= recentN));
}
function duplicateSteps(lines, { history, caller }) {
  const isCallers = (line) => !caller || (history.callEndedBy(line) ?? line).agent === caller.agent;
  const duplicates = lines.filter((line) => line.duplicate === true && isCallers(line));
  return counted(
    duplicates.map(({ n }) => ["duplicate", n]),
    FAULT
  );
}
function decisionSteps(lines, { freeze }) {
  const texts = lines.filter(isDecision).map((line) => [decisionText(line), line.n]);
  return counted(texts, MINOR).map((decision) => {
    const n = decision.lines.at(-1);
    return { ...decision, n, rank: n === freeze?.n ? VITAL : MINOR };
  });
}
function lossSteps(lines) {
  const losses = lines.filter((line) => lostLines(line) > 0);
  const lost = losses.reduce((sum, line) => sum + lostLines(line), 0);
  const numbers = losses.map(({ n }) => n);
  return lost > 0 ? [step(`recorder lost ${lost} ${lost === 1 ? "line" : "lines"}`, numbers, FAULT)] : [];
}
function openCallSteps({ history, root, openCall }) {
  if (!openCall) return [];
  const state = root.rule === "retry-in-flight" ? "IN_FLIGHT" : "open";
  const what = root.rule === "in-flight" ? "no result" : `${nameOf(openCall.tool)} ${state} at n ${openCall.n}`;
  const others = history.open.length > 1 ? ` (${history.open.length - 1} more open)` : "";
  return [step(what + others, [openCall.n], VITAL)];
}
function stallSteps({ history }) {
  const stall = stallOf(history.trail);
  return stall ? [step(`watchdog ${nameOf(stall)}`, [], VITAL, Infinity)] : [];
}

// src/postmortem/fix.ts
function findFix(diagnosis, fixes) {
  const { history, root } = diagnosis;
  if (stallOf(history.trail) === "blocked") return blockedFix(history);
  if (root.rule === "in-flight") return ownFix(fixes, "IN_FLIGHT", root.call) ?? openCallFix(history, root.call);
  if (root.rule === "none") return endingFix(diagnosis) ?? freezeFix(diagnosis) ?? nothingToGoOn(history);
  const fix = ownFix(fixes, root.fault.code, root.fault.line) ?? faultFix(history, root);
  return isOver(root) ? recoveredFix(diagnosis, root, fix) : withCrash(fix, diagnosis);
}
function recoveredFix(diagnosis, root, fix) {
  const { tool, recoveredBy } = root.trouble.origin;
  const over = `${nameOf(tool)} recovered ${recoveredBy ? `at n ${recoveredBy.n}` : "by moving on"}`;
  const isRecent = lastFault(root.trouble.origin).line.n >= diagnosis.history.horizonN;
  const ending = endingFix(diagnosis) ?? (isRecent ? void 0 : freezeFix(diagnosis));
  if (ending) return { ...ending, text: `${ending.text} (${over})` };
  const lines = recoveredBy ? [...fix.lines, recoveredBy.n] : fix.lines;
  return { ...fix, lines, text: `${over}; if it comes back: ${fix.text}` };
}
function ownFix(fixes, code, { n, tool }) {
  if (!Object.hasOwn(fixes, code)) return void 0;
  return { text: fill(fixes[code], tool), lines: [n], basis: "your own fix for the code" };
}
function withCrash(fix, { laterFaults }) {
  const crash = laterFaults.findLast(({ line }) => isCrash(line))?.line;
  if (!crash) return fix;
  const frame = topFrame(crash.stack);
  const text2 = `${fix.text}; catch the ${crash.tool}${frame ? ` at ${frame}` : ""}`;
  return { text: text2, lines: [...fix.lines, crash.n], basis: `${fix.basis}, and the crash after it` };
}
function openCallFix(history, call) {
  const { trail, gapN } = history;
  const { n, at, tool, kind } = call;
  const name = nameOf(tool);
  if (history.mayHaveEnded(call)) {
    const text2 = `lines are gone at n ${gapN}, and the result of ${name} may be among them; see first whether it ended`;
    return { text: text2, lines: [n], basis: "the call with no result, and the gap after it" };
  }
  const openMs = elapsedMs(at, endOf(trail));
  const age = openMs ? ` after ${duration2(openMs)}` : "";
  const died = trail.writer === "dead" || trail.reason === "crash";
  const advice = died ? `the process died during ${name}; look for a kill, an out-of-memory end or a power cut` : trail.writer === "live" ? `${name} is still running; if it stays so, give it a timeout` : `${name} had not returned${age}; give it a timeout, and check what it waits on`;
  const caution = kind === "write" ? "; see whether the write took effect before repeating it" : "";
  return { text: advice + caution, lines: [n], basis: "the call with no result" };
}
function blockedFix({ trail, entries }) {
  const frame = topFrame(trail.stack);
  const advice = "end the loop there, or move the work off the main thread";
  if (frame)
    return { text: `the event loop was blocked at ${frame}; ${advice}`, lines: [], basis: "the watchdog's stack" };
  const lines = entries.slice(-1).map(({ n }) => n);
  const text2 = `the event loop was blocked and gave no stack; look for a synchronous call such as execSync${lines.map((n) => ` after n ${n}`).join("")}`;
  return { text: text2, lines, basis: "the watchdog saw a block with no stack" };
}
function endingFix(diagnosis) {
  const { history } = diagnosis;
  const last = history.entries.at(-1);
  if (stallOf(history.trail) === "idle" && last) {
    const text2 = `the bot went silent after ${nameOf(last.tool)} at n ${last.n}; look for a wait that nothing ends`;
    return { text: text2, lines: [last.n], basis: "the last line before the silence" };
  }
  const loop = loopOf(diagnosis);
  if (loop) {
    const text2 = `the bot repeated ${loop.tools.map(nameOf).join("/")} ${loop.rounds} times with the same recorded arguments; if that is no poll, check what should end the loop`;
    return { text: text2, lines: loop.calls.map(({ n }) => n), basis: "the loop at the end of the trail" };
  }
  return void 0;
}
function freezeFix({ freeze }) {
  if (!freeze) return void 0;
  const text2 = `no fault was outstanding; look at why ${nameOf(freeze.tool)} decided ${nameOf(freeze.note ?? "to freeze")} at n ${freeze.n}`;
  return { text: text2, lines: [freeze.n], basis: "the freeze, with no fault outstanding" };
}
function nothingToGoOn({ entries, trail }) {
  const last = entries.at(-1);
  const basis = "there is nothing to go on, so it says where to look";
  if (!trail.chain.ok) {
    return {
      text: `no fault in the intact lines; the chain breaks at n ${trail.chain.brokenAt}, so look there`,
      lines: [],
      basis
    };
  }
  if (!last)
    return { text: "nothing was recorded; check that the bot records its calls in this folder", lines: [], basis };
  const text2 = `no call failed; look at the bot's own log and reasoning after ${nameOf(last.tool)} at n ${last.n}`;
  return { text: text2, lines: [last.n], basis };
}

// src/postmortem/analyze.ts
var MAX_EVIDENCE_LINES = 40;
function analyze(trail, options = {}) {
  if (!Array.isArray(trail?.entries)) throw badOption("trail", "what load() resolves to or trail() returns", trail);
  const fixes = checkedFixes(options?.fixes);
  const diagnosis = diagnose(trail);
  const { history, root, freeze } = diagnosis;
  const steps = stepsAfter(diagnosis);
  const fix = findFix(diagnosis, fixes);
  return {
    session: trail.session,
    reason: trail.reason,
    at: trail.at,
    lines: trail.entries.length,
    chain: trail.chain,
    root: rootOf(diagnosis),
    then: thenLine(steps),
    repeats: "fault" in root ? diagnosis.laterFaults.filter((fault) => isRepeat(root, fault)).length : 0,
    inFlight: history.open.map(openCallOf),
    caughtBy: trail.guard ?? freeze?.tool ?? null,
    fix: fix.text,
    evidence: {
      root: evidence(rootLines(diagnosis)),
      then: evidence(keptSteps(steps).flatMap(({ lines }) => lines)),
      caughtBy: freeze ? [freeze.n] : [],
      fix: evidence(fix.lines)
    },
    ...trail.imported && { imported: trail.imported }
  };
}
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
function rootOf({ root }) {
  if (root.rule === "none") return null;
  if (root.rule === "in-flight") return { n: root.call.n, tool: root.call.tool, code: "IN_FLIGHT", recovered: false };
  const { line, code, spike } = root.fault;
  return { n: line.n, tool: line.tool, code, recovered: root.trouble.latest.recovered, ...spike && { ms: line.ms } };
}
function rootLines({ root, rootN, openCall }) {
  if (!("fault" in root)) return root.rule === "none" ? [] : [rootN];
  const ends = root.trouble.episodes.flatMap((episode) => [episode.faults[0].line.n, lastFault(episode).line.n]);
  const closing = root.rule === "retry-in-flight" ? openCall : root.trouble.origin.recoveredBy;
  return [rootN, ...ends.filter((n) => n > rootN), ...closing ? [closing.n] : []];
}
function openCallOf({ n, at, tool, kind, args, id, agent }) {
  return { n, at, tool, kind, args, ...id !== void 0 && { id }, ...agent !== void 0 && { agent } };
}
function evidence(lines) {
  const sorted = [...new Set(lines)].sort((a, b) => a - b);
  const half = MAX_EVIDENCE_LINES / 2;
  return sorted.length > MAX_EVIDENCE_LINES ? [...sorted.slice(0, half), ...sorted.slice(-half)] : sorted;
}

// src/replay/labels.ts
var LANGS = ["en", "ko"];
var TABLE = {
  replay: ["Replay", "\uB2E4\uC2DC \uBCF4\uAE30"],
  session: ["session", "\uC138\uC158"],
  reason: ["reason", "\uC0AC\uC720"],
  lines: ["{count} lines", "{count}\uC904"],
  linesOne: ["1 line", "1\uC904"],
  calls: ["{count} calls", "\uAE30\uB85D {count}\uAC74"],
  callsOne: ["1 call", "\uAE30\uB85D 1\uAC74"],
  incidents: ["{count} incidents", "\uC0AC\uACE0 {count}\uAC74"],
  incidentsOne: ["1 incident", "\uC0AC\uACE0 1\uAC74"],
  incidentOf: ["Incident {index} of {count}", "\uC0AC\uACE0 {index}/{count}"],
  noIncidents: ["No incidents", "\uC0AC\uACE0 \uC5C6\uC74C"],
  nothingRecorded: ["Nothing recorded yet", "\uC544\uC9C1 \uAE30\uB85D\uC774 \uC5C6\uC2B5\uB2C8\uB2E4"],
  callsBefore: ["Calls before it", "\uC0AC\uACE0 \uC9C1\uC804 \uAE30\uB85D"],
  nothingBefore: ["No earlier call is in this trail", "\uC774\uC804 \uAE30\uB85D\uC774 \uC5C6\uC2B5\uB2C8\uB2E4"],
  hiddenRows: ["{count} more", "{count}\uAC1C \uB354"],
  latestCalls: ["Latest calls", "\uCD5C\uADFC \uAE30\uB85D"],
  line: ["line {n}", "{n}\uBC88 \uC904"],
  lineRange: ["lines {n}\u2013{last}", "{n}\u2013{last}\uBC88 \uC904"],
  subagent: ["subagent {agent}", "\uD558\uC704 \uC5D0\uC774\uC804\uD2B8 {agent}"],
  ok: ["ok", "\uC131\uACF5"],
  error: ["error", "\uC624\uB958"],
  denial: ["denial", "\uAC70\uBD80"],
  digest: ["failed digest", "\uB2E4\uC774\uC81C\uC2A4\uD2B8 \uBD88\uC77C\uCE58"],
  freeze: ["freeze", "\uB3D9\uACB0"],
  inFlight: ["in flight", "\uBBF8\uC644\uB8CC"],
  running: ["running", "\uC2E4\uD589 \uC911"],
  unknown: ["unknown", "\uACB0\uACFC \uC5C6\uC74C"],
  guard: ["guard", "\uAC00\uB4DC"],
  break: ["chain break", "\uCCB4\uC778 \uB04A\uAE40"],
  neverEnded: ["It had not ended when the trail stopped.", "\uAE30\uB85D\uC774 \uBA48\uCD9C \uB54C\uAE4C\uC9C0 \uB05D\uB098\uC9C0 \uC54A\uC558\uC2B5\uB2C8\uB2E4."],
  retryAfter: ["retry after {ms} ms", "{ms} ms \uD6C4 \uC7AC\uC2DC\uB3C4"],
  duplicate: ["duplicate", "\uC911\uBCF5"],
  root: ["root", "\uC6D0\uC778"],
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
  report: ["Report", "\uBCF4\uACE0\uC11C"],
  timeline: ["Timeline", "\uD0C0\uC784\uB77C\uC778"],
  byOrder: ["By order", "\uC21C\uC11C\uB300\uB85C"],
  byTime: ["By time", "\uC2DC\uAC04\uB300\uB85C"],
  otherTools: ["{count} other tools", "\uADF8 \uC678 \uB3C4\uAD6C {count}\uAC1C"],
  longest: ["longest", "\uCD5C\uB300"],
  incident: ["incident", "\uC0AC\uACE0"],
  blockedAt: ["Where the event loop was blocked", "\uC774\uBCA4\uD2B8 \uB8E8\uD504\uAC00 \uBA48\uCD98 \uC704\uCE58"],
  allLines: ["All lines", "\uC804\uCCB4 \uAE30\uB85D"],
  filter: ["Filter by tool, code or any text", "\uB3C4\uAD6C, \uCF54\uB4DC, \uB0B4\uC6A9\uC73C\uB85C \uCC3E\uAE30"],
  incidentsOnly: ["Incidents only", "\uC0AC\uACE0\uB9CC"],
  shown: ["{first}\u2013{last} of {count}", "{count}\uC904 \uC911 {first}\u2013{last}"],
  noMatch: ["No line matches", "\uC77C\uCE58\uD558\uB294 \uC904\uC774 \uC5C6\uC2B5\uB2C8\uB2E4"],
  time: ["time", "\uC2DC\uAC01"],
  tool: ["tool", "\uB3C4\uAD6C"],
  description: ["description", "\uB0B4\uC6A9"],
  latency: ["latency", "\uC18C\uC694 \uC2DC\uAC04"],
  outcome: ["outcome", "\uACB0\uACFC"],
  started: ["started", "\uC2DC\uC791"],
  close: ["Close", "\uB2EB\uAE30"],
  needsScript: ["The timeline and the lines need JavaScript.", "\uD0C0\uC784\uB77C\uC778\uACFC \uAE30\uB85D\uC744 \uBCF4\uB824\uBA74 JavaScript\uAC00 \uD544\uC694\uD569\uB2C8\uB2E4."],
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
function fill2(label2, values) {
  return label2.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}
function counted2(labels, what, count) {
  const grouped = String(count).replace(/\B(?=(\d{3})+$)/g, ",");
  return count === 1 ? labels[`${what}One`] : fill2(labels[what], { count: grouped });
}

// src/chain/trail.ts
function isRunning({ writer }) {
  return writer === "live" || writer === "attended";
}

// src/replay/incidents.ts
var MAX_MESSAGE_CHARS = 160;
function leadUpPicker(rows, count) {
  const indexes = { call: [], guard: [], break: [] };
  rows.forEach(({ type }, index) => indexes[type].push(index));
  function last(type, endN, own) {
    const all = indexes[type];
    let [low, high] = [0, all.length];
    while (low < high) {
      const middle = low + high >>> 1;
      if (rows[all[middle]].n <= endN) low = middle + 1;
      else high = middle;
    }
    const candidates = all.slice(Math.max(0, low - count - 1), low);
    return candidates.filter((index) => index !== own).slice(-count);
  }
  return (endN, own) => {
    const calls = last("call", endN, own);
    const from = calls.length === count ? calls[0] : 0;
    const others = [...last("guard", endN, own), ...last("break", endN)].filter((index) => index >= from);
    return [...calls, ...others].sort((a, b) => a - b);
  };
}
function cardOf(row, line, labels) {
  const kind = labels[row.state];
  const said = line?.error ?? (row.type === "call" ? line?.note : null) ?? "";
  const facts = [
    fill2(labels.line, { n: row.lastN }),
    row.time,
    row.latency,
    typeof line?.retry_after_ms === "number" && fill2(labels.retryAfter, { ms: line.retry_after_ms }),
    line?.duplicate === true && labels.duplicate,
    row.agent !== null && fill2(labels.subagent, { agent: row.agent })
  ];
  return {
    title: `${row.outcome.mark} ${kind.toUpperCase()}${row.outcome.text === kind ? "" : ` \xB7 ${row.outcome.text}`}`,
    message: row.state === "inFlight" ? labels.neverEnded : shorten(printable(String(said).trim()), MAX_MESSAGE_CHARS),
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
    heading: fill2(labels.incidentOf, { index: position + 1, count: all.length }),
    ...cardOf(row, lines.get(row.lastN), labels),
    root: row.root,
    before: leadUp(row.lastN, index)
  }));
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
function badgeOf({ tool, kind }) {
  const byKind = kind === "write" ? "blue" : kind === "read" ? "grey" : "purple";
  const byName = kind === "guard" ? void 0 : TONES_BY_NAME.find(([name2]) => name2.test(tool))?.[1];
  const name = tool.replace(/^mcp__(.+?)__/, "$1:");
  return { text: shorten(printable(name), MAX_BADGE_CHARS), tone: byName ?? byKind };
}

// src/replay/describe.ts
var MAX_DESCRIPTION_CHARS = 90;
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
  const words = [value].flat();
  return words.every((word) => typeof word === "string") ? words.join(" ").trim() : "";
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
function dateAndClockOf(at) {
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return clockOf(date);
  return `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())} ${clockOf(date)}`;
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

// src/replay/rows.ts
var MAX_CODE_CHARS = 40;
var LOOKS = {
  ok: { mark: "\u2713", tone: "green" },
  error: { mark: "\u2715", tone: "red" },
  denial: { mark: "\u2298", tone: "red" },
  digest: { mark: "\u2260", tone: "red" },
  freeze: { mark: "\u25A0", tone: "red" },
  inFlight: { mark: "\u25CC", tone: "red" },
  running: { mark: "\u203A", tone: "yellow" },
  unknown: { mark: "?", tone: "dim" },
  guard: { mark: "\u25C7", tone: "yellow" },
  break: { mark: "!", tone: "yellow" }
};
function stateOf(line) {
  if (line.ok !== false) return line.kind === "guard" ? "guard" : line.ok ? "ok" : "unknown";
  if (isFreeze(line)) return "freeze";
  return line.code === "DENIED" ? "denial" : line.code === "DIGEST_MISMATCH" ? "digest" : "error";
}
function rowOf(first, result, state, labels) {
  const code = state === "error" || state === "ok" ? printable(String(result?.code ?? "")) : "";
  const ms = typeof result?.ms === "number" ? result.ms : null;
  return {
    type: first.kind === "guard" ? "guard" : "call",
    n: first.n,
    lastN: result?.n ?? first.n,
    at: printable(first.at),
    time: clockOf(first.at),
    tool: printable(first.tool),
    badge: badgeOf(first),
    agent: first.agent === void 0 ? null : printable(String(first.agent)),
    description: describe({ ...first, note: result?.note }),
    ms,
    latency: latencyOf(ms),
    state,
    outcome: { ...LOOKS[state], text: shorten(code, MAX_CODE_CHARS) || labels[state] },
    incident: LOOKS[state].tone === "red",
    root: false
  };
}
function breakRow({ n, lines, cause }, labels) {
  const lastN = n + lines - 1;
  const place = fill2(lines > 1 ? labels.lineRange : labels.line, { n, last: lastN });
  return {
    ...rowOf({ n, at: "", tool: "", kind: "read", args: `${place} ${labels[cause]}` }, void 0, "break", labels),
    type: "break",
    lastN,
    time: ""
  };
}
function callState(call, trail, { inFlight }) {
  if (call.result) return stateOf(call.result);
  if (call.state === "open" && isRunning(trail)) return "running";
  return inFlight.has(call.n) ? "inFlight" : "unknown";
}
function rowsOf(trail, findings, labels) {
  const calls = pairCalls(trail).map((call) => rowOf(call, call.result, callState(call, trail, findings), labels));
  const guards = trail.entries.filter(({ kind }) => kind === "guard").map((line) => rowOf(line, line, stateOf(line), labels));
  const lines = [...calls, ...guards];
  const root = lines.find(({ n, lastN }) => findings.rootN === n || findings.rootN === lastN);
  if (root) root.root = true;
  return [...trail.chain.breaks.map((gap) => breakRow(gap, labels)), ...lines].sort((a, b) => a.n - b.n);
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
function verdictOf({ chain, imported }, labels) {
  if (!chain.ok) return { state: "broken", text: `! ${fill2(labels.chainBroken, { n: chain.brokenAt })}`, tone: "red" };
  if (imported) return { state: "imported", text: `? ${labels.chainImported}`, tone: "yellow" };
  return { state: "ok", text: `\u2713 ${labels.chainOk}`, tone: "green" };
}
function postmortemOf({ root, then, fix, caughtBy }, labels) {
  if (!root) return { root: labels.none, then: printable(then), fix: printable(fix) };
  const facts = [
    fill2(labels.line, { n: root.n }),
    root.tool,
    root.code === "slow" ? `${labels.slow} ${latencyOf(root.ms ?? null)}`.trim() : String(root.code),
    root.recovered && labels.recovered,
    caughtBy && fill2(labels.caughtBy, { guard: caughtBy })
  ];
  return { root: printable(facts.filter(Boolean).join(" \xB7 ")), then: printable(then), fix: printable(fix) };
}
function buildView(trail, analysis, options = {}) {
  const { lang = "en", before = DEFAULT_BEFORE, columns = 60 } = options;
  if (!Number.isInteger(before) || before < 1 || before > MAX_BEFORE) {
    throw badOption("before", `a whole number from 1 to ${MAX_BEFORE}`, before);
  }
  const labels = labelsOf(lang);
  const inFlight = new Set(isRunning(trail) ? [] : analysis.inFlight.map(({ n }) => n));
  const rows = rowsOf(trail, { rootN: analysis.root?.n, inFlight }, labels);
  const incidents = incidentsOf(rows, trail.entries, before, labels);
  return {
    lang,
    labels,
    session: printable(trail.session),
    reason: printable(trail.reason),
    at: dateAndClockOf(trail.at),
    zone: zoneOf(trail.at),
    counts: {
      lines: counted2(labels, "lines", trail.entries.length),
      calls: counted2(labels, "calls", rows.filter(({ type }) => type === "call").length),
      incidents: counted2(labels, "incidents", incidents.length)
    },
    chain: verdictOf(trail, labels),
    postmortem: isRunning(trail) && !analysis.root ? null : postmortemOf(analysis, labels),
    rows,
    incidents,
    latest: leadUpPicker(rows, before)(Infinity),
    timeline: timelineOf(rows, incidents, Math.max(1, columns))
  };
}

// src/ring/disk.ts
function unlessAbsent(action) {
  try {
    return action();
  } catch (error) {
    if (systemCode(error) === "ENOENT") return void 0;
    throw error;
  }
}
function quietly(action) {
  try {
    action();
  } catch {
  }
}
function uniqueName() {
  return `${process.pid}-${Math.random().toString(36).slice(2, 8)}${process.hrtime()[1].toString(36)}`;
}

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
var builtin3 = process.getBuiltinModule("node:fs");
var node_fs_default = builtin3;
var readSync = /* @__PURE__ */ (() => builtin3.readSync)();
var readFileSync = /* @__PURE__ */ (() => builtin3.readFileSync)();
var statSync = /* @__PURE__ */ (() => builtin3.statSync)();

// builtin:node:net
var builtin4 = process.getBuiltinModule("node:net");
var node_net_default = builtin4;

// src/ring/sockets.ts
var MAX_ADDRESS_BYTES = 103;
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
async function probe(platform, folder, name, answerMs) {
  let socket;
  try {
    return await new Promise((resolve2, reject) => {
      socket = withAddress(platform, folder, name, (path) => node_net_default.connect(path)).on("error", reject);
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
  // Linux reports a failed write-back once a descriptor. On a shared one, a background
  // sync could take the error from a foreground sync, which would then promise lost lines.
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
  isDeleted() {
    return this.#fs.fstatSync(this.#fd).nlink === 0;
  }
  close() {
    const closeBackground = () => quietly(() => this.#fs.closeSync(this.#backgroundFd));
    if (this.#backgroundSync) this.#backgroundSync.then(closeBackground, closeBackground);
    else if (this.#backgroundFd !== void 0) closeBackground();
    quietly(() => this.#fs.closeSync(this.#fd));
  }
};
function outwaitAntivirus(action) {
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
  const changeName = isWindows ? outwaitAntivirus : (action) => action();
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
    read(path, maxBytes) {
      if (maxBytes === void 0) return fs.readFileSync(path);
      const bytes = Buffer.allocUnsafe(maxBytes);
      return withDescriptor(path, (fd) => bytes.subarray(0, fs.readSync(fd, bytes, 0, maxBytes, 0)));
    },
    list: (folder) => fs.readdirSync(folder),
    stat(path) {
      const stats = fs.statSync(path, { throwIfNoEntry: false });
      return stats && { type: stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other", id: `${stats.ino}` };
    },
    makeFolder: (path) => fs.mkdirSync(path, { recursive: true, mode: FOLDER_MODE }),
    syncFolder(path) {
      if (!isWindows) withDescriptor(path, (fd) => fs.fsyncSync(fd));
    },
    link: (from, to) => changeName(() => fs.linkSync(from, to)),
    rename: (from, to) => changeName(() => fs.renameSync(from, to)),
    remove: (path) => changeName(() => fs.unlinkSync(path)),
    hasPipes: isWindows,
    listen: (folder, name) => listen(platform, folder, name),
    probe: (folder, name, answerMs) => probe(platform, folder, name, answerMs)
  };
}
var nodeDisk = createNodeDisk(process.platform, node_fs_default);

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
function trim(bytes, { start, end }) {
  for (let step2 = PADDING.length; step2 >= 16 && bytes[end - 1] === SPACE; step2 /= 16) {
    while (end - start >= step2 && PADDING.compare(bytes, end - step2, end, 0, step2) === 0) end -= step2;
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

// src/chain/tally.ts
var MAX_WAITING_INTENTS = 1024;
var Tally = class {
  calls;
  incidents;
  #waitingIntents = /* @__PURE__ */ new Set();
  constructor({ calls, incidents } = { calls: 0, incidents: 0 }) {
    this.calls = calls;
    this.incidents = incidents;
  }
  /** `of` is the line's own: the start line that it answers, if any. */
  add(line, of) {
    if (isIncident(line)) this.incidents++;
    if (line.kind === "guard" || of !== void 0) return;
    if (isIntent(line)) {
      if (this.#waitingIntents.size >= MAX_WAITING_INTENTS) this.#waitingIntents.clear();
      this.#waitingIntents.add(intentKey(line));
    } else if (line.phase === void 0 && this.#waitingIntents.delete(intentKey(line))) {
      return;
    }
    this.calls++;
  }
  totals() {
    return { calls: this.calls, incidents: this.incidents };
  }
};
function tallyAfter(saved, savedN, entries) {
  const tally = new Tally();
  for (const entry of entries) if (entry.n <= savedN) tally.add(entry, entry.of);
  Object.assign(tally, saved);
  for (const entry of entries) if (entry.n > savedN) tally.add(entry, entry.of);
  return tally;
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

// src/ring/open-calls.ts
var MAX_TRACKED = 4096;
var MAX_LISTED = 32;
var MAX_LISTED_ARGS_CHARS = 512;
function describe2({ tool, kind, args, id, agent }, { n, at }) {
  const call = {
    n,
    at,
    tool,
    kind,
    args: args.length > MAX_LISTED_ARGS_CHARS ? {} : JSON.parse(args)
  };
  if (id !== void 0) call.id = id;
  if (agent !== void 0) call.agent = agent;
  return call;
}
var OpenCalls = class {
  // Nearly all are answered before anyone asks, so they are described only then.
  #calls = /* @__PURE__ */ new Map();
  constructor(calls) {
    for (const call of calls) this.#calls.set(call.n, () => call);
  }
  add(line, position) {
    if (position.of !== void 0) this.#calls.delete(position.of);
    if (line.phase !== "start") return;
    if (this.#calls.size >= MAX_TRACKED) this.#calls.delete(this.#calls.keys().next().value);
    this.#calls.set(position.n, () => describe2(line, position));
  }
  /** Of many it lists the oldest, whose start lines are the first to leave the ring. */
  list() {
    const calls = [];
    for (const describeCall of this.#calls.values()) if (calls.push(describeCall()) === MAX_LISTED) break;
    return calls;
  }
};
function openCallsAfter(saved, savedN, entries) {
  const later = entries.filter(({ n }) => n > savedN);
  const answered = new Set(later.map(({ of }) => of));
  const calls = new OpenCalls(saved.filter(({ n }) => !answered.has(n)));
  for (const entry of later) {
    if (entry.phase === "start" && !answered.has(entry.n))
      calls.add({ ...entry, args: canonicalJson(entry.args ?? {}) }, entry);
  }
  return calls.list();
}

// src/chain/version.ts
var FORMAT_VERSION = 1;
function refuseNewerFormat(version, path) {
  if (typeof version === "number" && version > FORMAT_VERSION) {
    throw new BlackboxError(
      "BLACKBOX_NEWER_FORMAT",
      `${path} has format version ${version}, and this release reads version ${FORMAT_VERSION}. Upgrade black-box-recorder.`
    );
  }
}

// src/ring/state.ts
var SLOT_BYTES = 8192;
function readState(disk, dir) {
  const path = join(dir, STATE_FILE);
  const bytes = unlessAbsent(() => disk.read(path, 2 * SLOT_BYTES)) ?? Buffer.alloc(0);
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

// src/ring/window.ts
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
function readRingBytes(disk, dir) {
  const read2 = (name) => unlessAbsent(() => disk.read(join(dir, name))) ?? Buffer.alloc(0);
  return { state: readState(disk, dir), files: [read2(RING_FILES[0]), read2(RING_FILES[1])] };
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
    const run = { session: "unknown", startedAt: "", sinceN: 1, pid: 0, host: "" };
    return { ...empty, ...run, ...layoutOfLines(pieces, empty.capacity), open: true, emptying: false };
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
  const openCalls = openCallsAfter(state.openCalls, state.lastN, verified.entries);
  return { ...verified, state, pieces, openCalls };
}
function contentsFound({ files }, found) {
  const { session, sinceN, pid, host, floor, file } = found.state;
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
    firstN: floor,
    ...end,
    openCalls: found.openCalls,
    torn,
    body: joinLines(lines)
  };
}

// src/ring/lock.ts
var GENERATION = /^lock\.(\d+)$/;
var PIPE = "lock";
var lockName = (generation) => `lock.${generation}`;
function highestGeneration(names) {
  return names.reduce((highest2, name) => Math.max(highest2, Number(GENERATION.exec(name)?.[1] ?? 0)), 0);
}
function isReleased(disk, dir, generation) {
  return generation === 0 || disk.stat(join(dir, lockName(generation)))?.type === "file";
}
async function probeHighest(disk, dir, answerMs) {
  let vanished;
  for (; ; ) {
    const generation = highestGeneration(unlessAbsent(() => disk.list(dir)) ?? []);
    if (generation === vanished || isReleased(disk, dir, generation)) return { generation, state: "dead" };
    const state = await disk.probe(dir, lockName(generation), answerMs);
    if (state !== "gone") return { generation, state };
    vanished = generation;
  }
}
async function probeLock(disk, dir, answerMs) {
  if (!disk.hasPipes) return (await probeHighest(disk, dir, answerMs)).state;
  const state = await disk.probe(dir, PIPE, answerMs);
  return state === "gone" ? "dead" : state;
}

// src/ring/read.ts
var MAX_ATTEMPTS = 200;
function writerOf({ open, client, crashed }, isLocked) {
  if (open && isLocked) return "live";
  if (client?.hasLeft) return "closed";
  if (client) return isClientAlive(client) ? "attended" : "dead";
  return open || crashed ? "dead" : "closed";
}
function readingOf(bytes, found, isLocked) {
  const { state, entries, head, chain, openCalls } = found;
  const { session, sinceN, pid, host } = state;
  const writer = state.client && isLocked ? "attended" : writerOf(state, isLocked);
  const reason = writer === "dead" ? deathReason({ ...found, sinceN }) : writer === "closed" ? "closed" : "live";
  const at = entries.at(-1)?.at ?? state.startedAt;
  const trail = { session, reason, at, entries, head, chain, writer, pid, host, sinceN, openCalls };
  return {
    trail,
    state,
    totals() {
      const { calls, incidents } = tallyAfter(state.totals, state.lastN, entries);
      const neverEnded = isRunning(trail) ? [] : pairCalls(trail).filter((call) => call.state === "open" && call.n >= sinceN);
      return { calls, incidents: incidents + neverEnded.length };
    },
    contents: () => contentsFound(bytes, found)
  };
}
function newestRun(bytes) {
  const found = inspectRing(bytes, true);
  const { entries } = found;
  const run = entries.slice(entries.findLastIndex(({ n }, index) => entries[index - 1]?.n !== n - 1));
  const floor = run[0]?.n ?? found.state.lastN + 1;
  const [first, second] = found.pieces.map(
    (pieces) => pieces.filter((piece) => isIntact(piece) && piece.entry.n >= floor)
  );
  const end = run.length > 0 && { lastN: run.at(-1).n, head: found.head };
  return {
    ...found,
    entries: run,
    chain: chainOf([]),
    pieces: [first, second],
    state: { ...found.state, floor, ...end }
  };
}
async function readRing(disk, dir) {
  const isLocked = async () => await probeLock(disk, dir) !== "dead";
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
    if (attempt === MAX_ATTEMPTS) return readingOf(bytes, newestRun(bytes), true);
  }
}

// src/snapshot/header.ts
function isHeader(value) {
  const { blackbox, session, reason, at, head, firstN, lines } = value;
  const hasTexts = [session, reason, at, head].every((text2) => typeof text2 === "string");
  return hasTexts && [blackbox, firstN, lines].every(Number.isSafeInteger);
}

// src/snapshot/read.ts
var OPENING_BYTES = 128 * 1024;
var BOM = Buffer.from("\uFEFF");
var VERSION = /^\{.*?"blackbox": ?(\d+)[,}]/;
var HEADER_N = 0;
function splitHeader(bytes, path) {
  const from = bytes.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0;
  const [{ start, end } = { start: 0, end: 0 }] = lineSpans(bytes, from);
  const firstLine = bytes.subarray(start, end);
  const sealed = unseal(firstLine);
  refuseNewerFormat(
    sealed ? sealed.blackbox : Number(VERSION.exec(firstLine.toString("latin1", 0, OPENING_BYTES))?.[1]),
    path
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
  if (!header) return { trail: trailWithoutHeader(body, path) };
  const {
    session,
    reason,
    at,
    pid,
    host,
    firstN,
    lines,
    head,
    torn = [],
    sinceN,
    openCalls = [],
    guard,
    stack,
    imported
  } = header;
  const verified = verifyContents({ body, firstN, lastN: firstN + lines - 1, head, torn });
  const known = {
    ...guard !== void 0 && { guard },
    ...stack !== void 0 && { stack },
    ...imported && { imported }
  };
  return { header, trail: { session, reason, at, ...verified, pid, host, sinceN, openCalls, ...known } };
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
  await startHashing();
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
var builtin5 = process.getBuiltinModule("node:os");
var homedir = /* @__PURE__ */ (() => builtin5.homedir)();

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
function lastBeside(dir) {
  const others = listSessions(dirname(dir)).filter(({ path }) => path !== dir);
  return lastOf(ofProject(others, process.cwd()))?.path;
}
async function read() {
  const { session_id, pane, before, lang = localeLang(process.env) } = readPayload();
  await startHashing();
  const dir = sessionFolder(sessionsRoot(), session_id);
  const shown = pane === "last" ? lastBeside(dir) : pane && readSession(dir)?.path;
  const trail = shown === void 0 ? void 0 : await load(shown);
  const view = trail && buildView(trail, analyze(trail), { before, lang });
  return { lang, watched: [dir, dirname(dir)], status: sessionStatus(dir), view };
}
read().then(
  (reading) => process.stdout.write(JSON.stringify(reading)),
  (error) => {
    process.stderr.write(messageOf(error));
    process.exitCode = 1;
  }
);
/*! Licences

black-box-recorder 0.1.0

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
files (the \u201cSoftware\u201d), to deal in the Software without
restriction, including without limitation the rights to use,
copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the
Software is furnished to do so, subject to the following
conditions:

The above copyright notice and this permission notice shall be
included in all copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED \u201cAS IS\u201d, WITHOUT WARRANTY OF ANY KIND,
EXPRESS OR IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES
OF MERCHANTABILITY, FITNESS FOR A PARTICULAR PURPOSE AND
NONINFRINGEMENT. IN NO EVENT SHALL THE AUTHORS OR COPYRIGHT
HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER LIABILITY,
WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING
FROM, OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR
OTHER DEALINGS IN THE SOFTWARE.
*/
