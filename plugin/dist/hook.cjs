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

// builtin:node:crypto
var builtin = process.getBuiltinModule("node:crypto");
var node_crypto_default = builtin;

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
function viewOf(bytes, start, end) {
  return new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start);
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
function quietly(action) {
  try {
    action();
  } catch {
  }
}
function isDiskFull(error) {
  return ["ENOSPC", "EDQUOT", "EFBIG"].includes(systemCode(error) ?? "");
}
function uniqueName() {
  return `${process.pid}-${Math.random().toString(36).slice(2, 8)}${process.hrtime()[1].toString(36)}`;
}

// builtin:node:fs
var builtin2 = process.getBuiltinModule("node:fs");
var node_fs_default = builtin2;
var appendFileSync = /* @__PURE__ */ (() => builtin2.appendFileSync)();
var closeSync = /* @__PURE__ */ (() => builtin2.closeSync)();
var openSync = /* @__PURE__ */ (() => builtin2.openSync)();
var readSync = /* @__PURE__ */ (() => builtin2.readSync)();
var readFileSync = /* @__PURE__ */ (() => builtin2.readFileSync)();
var rmSync = /* @__PURE__ */ (() => builtin2.rmSync)();
var statSync = /* @__PURE__ */ (() => builtin2.statSync)();
var writeFileSync = /* @__PURE__ */ (() => builtin2.writeFileSync)();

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
var builtin3 = process.getBuiltinModule("node:os");
var node_os_default = builtin3;
var homedir = /* @__PURE__ */ (() => builtin3.homedir)();

// builtin:node:path
var builtin4 = process.getBuiltinModule("node:path");
var resolve = /* @__PURE__ */ (() => builtin4.resolve)();
var isAbsolute = /* @__PURE__ */ (() => builtin4.isAbsolute)();
var join = /* @__PURE__ */ (() => builtin4.join)();
var dirname = /* @__PURE__ */ (() => builtin4.dirname)();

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
  if (!projectOf(dir)) writeFileSync(join(dir, PROJECT_FILE), project, { mode: 384 });
}

// src/ring/folder.ts
var STATE_FILE = "state";
var SNAPSHOTS_FOLDER = "snapshots";
var RING_FILES = ["ring-0.jsonl", "ring-1.jsonl"];
var KEY_FILE = "digest.key";
var KEY_BYTES = 32;
var IGNORE_FILE = ".gitignore";
function defaultDir() {
  return process.env.BLACKBOX_DIR || ".blackbox";
}
function otherFile(file) {
  return file === 0 ? 1 : 0;
}
function prepareFolder(disk, dir) {
  const made = disk.makeFolder(dir);
  if (disk.list(dir).length === 0) quietly(() => writeIgnoreFile(disk, dir));
  return made;
}
function writeIgnoreFile(disk, dir) {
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

// builtin:node:net
var builtin5 = process.getBuiltinModule("node:net");
var node_net_default = builtin5;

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

// src/claude-code/sessions/problems.ts
var PROBLEM_FILE = "hook.problem";
function keepProblem(folders, message) {
  let isKept = false;
  for (const folder of folders) {
    quietly(() => {
      prepareFolder(nodeDisk, folder);
      writeFileSync(join(folder, PROBLEM_FILE), message, { mode: 384 });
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

// src/chain/seal.ts
var SEAL_KEY = ',"xxh":"';
var SEAL_BYTES = SEAL_KEY.length + 16 + '"}'.length;
var MAX_SEALED_BYTES = 4 * 1024 * 1024;
function sealOf(body) {
  return `${SEAL_KEY}${xxh64(body)}"}`;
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
  let body = fields2.agent === void 0 ? "{" : `{"agent":${quote(fields2.agent)},`;
  body += `"args":${fields2.args},"at":"${place.at}","code":${scalar(fields2.code)},"duplicate":${fields2.duplicate}`;
  if (fields2.error !== void 0) body += `,"error":${quote(fields2.error)}`;
  if (fields2.id !== void 0) body += `,"id":${scalar(fields2.id)}`;
  body += `,"kind":"${fields2.kind}"`;
  if (fields2.meta !== void 0) body += `,"meta":${fields2.meta}`;
  body += `,"ms":${fields2.ms},"n":${place.n},"note":${scalar(fields2.note)}`;
  if (place.of !== void 0) body += `,"of":${place.of}`;
  body += `,"ok":${fields2.ok}`;
  if (fields2.phase !== void 0) body += ',"phase":"start"';
  body += `,"prev":"${place.prev}"`;
  if (fields2.result !== void 0) body += `,"result":${fields2.result}`;
  body += `,"retry_after_ms":${fields2.retry_after_ms}`;
  if (fields2.stack !== void 0) body += `,"stack":${quote(fields2.stack)}`;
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
  target.write(sealOf(viewOf(target, offset, bodyEnd)), bodyEnd, "latin1");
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
function encodeSlot(state, seq) {
  const sealWith = (openCalls) => seal({ ...state, blackbox: FORMAT_VERSION, seq, openCalls });
  let calls = state.openCalls;
  let text2 = sealWith(calls);
  if (Buffer.byteLength(text2) >= SLOT_BYTES) text2 = sealWith(calls = calls.map((call) => ({ ...call, args: {} })));
  while (Buffer.byteLength(text2) >= SLOT_BYTES && calls.length > 0) text2 = sealWith(calls = calls.slice(0, -1));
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
    if (size < 2 * SLOT_BYTES) writeWhole(file, Buffer.alloc(2 * SLOT_BYTES - size, SPACE), size);
  }
  write(state) {
    writeWhole(this.file, encodeSlot(state, ++this.#seq), this.#slot * SLOT_BYTES);
  }
  /** Call after a sync: the slot just written is now the one to keep. */
  turn() {
    this.#slot = 1 - this.#slot;
  }
};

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

// src/ring/contents.ts
var NEWLINE = Buffer.of(LF);
function joinLines(lines) {
  return Buffer.concat(lines.flatMap((line) => [line, NEWLINE]));
}
function contentsOf(image, { session, sinceN, pid, host }) {
  const bytes = Buffer.concat([image.older, NEWLINE, image.current, NEWLINE]);
  let length = 0;
  for (const { start, end } of lineSpans(bytes)) {
    length += bytes.copy(bytes, length, start, end);
    bytes[length++] = LF;
  }
  const { floor, lastN, head, openCalls } = image;
  return {
    session,
    sinceN,
    pid,
    host,
    firstN: floor,
    lastN,
    head,
    openCalls,
    torn: [],
    body: bytes.subarray(0, length)
  };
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
function headerFor(contents, occasion, at) {
  const { session, pid, host, sinceN, firstN, lastN, head, openCalls, torn } = contents;
  return {
    ...occasion,
    ...{ blackbox: FORMAT_VERSION, session, at, pid, host, sinceN, firstN, lines: lastN - firstN + 1, head },
    ...openCalls.length > 0 && { openCalls },
    ...torn.length > 0 && { torn }
  };
}
function signedBytes(header2) {
  return Buffer.from(canonicalJson({ ...header2, signature: void 0, xxh: void 0 }));
}
function encodeHeader(header2, signingKey) {
  return seal({
    ...header2,
    signature: signingKey && node_crypto_default.sign(null, signedBytes(header2), signingKey).toString("base64")
  });
}
function isHeader(value) {
  const { blackbox, session, reason, at, head, firstN, lines } = value;
  const hasTexts = [session, reason, at, head].every((text2) => typeof text2 === "string");
  return hasTexts && [blackbox, firstN, lines].every(Number.isSafeInteger);
}

// src/snapshot/read.ts
var OPENING_BYTES = 128 * 1024;
var BOM = Buffer.from("\uFEFF");
var VERSION = /^\{.*?"blackbox": ?(\d+)[,}]/;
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
function readHeader(disk, path) {
  return splitHeader(disk.read(path, OPENING_BYTES), path).header;
}

// src/snapshot/list.ts
function snapshotFolderNames(disk, dir) {
  return unlessAbsent(() => disk.list(join(dir, SNAPSHOTS_FOLDER))) ?? [];
}
function isSnapshotName(name) {
  return name.endsWith(".jsonl") && !name.startsWith(".");
}
function lastNOf({ firstN, lines }) {
  return firstN + lines - 1;
}
function oldestFirst(a, b) {
  const compare = (x, y) => x < y ? -1 : x > y ? 1 : 0;
  const reach = ({ header: header2 }) => header2 ? lastNOf(header2) : 0;
  return compare(a.header?.at ?? "", b.header?.at ?? "") || reach(a) - reach(b) || compare(a.path, b.path);
}
function listSnapshots(disk, dir) {
  return snapshotFolderNames(disk, dir).filter(isSnapshotName).map((name) => {
    const listed = { path: join(dir, SNAPSHOTS_FOLDER, name) };
    quietly(() => listed.header = readHeader(disk, listed.path));
    return listed;
  }).sort(oldestFirst);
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
var MAX_OF_A_KIND = 30;
function isTroubled({ writer, snapshots }) {
  return writer === "dead" || snapshots > 0;
}
function pruneSessions(root, own) {
  const ended = listSessions(root).filter(({ writer, path }) => writer !== "attended" && path !== own);
  const recent = ended.filter(({ lines, lastAt }) => lines > 0 && Date.now() - Date.parse(lastAt) < MAX_AGE_MS);
  const kept = /* @__PURE__ */ new Set([
    ...recent.filter(isTroubled).slice(-MAX_OF_A_KIND),
    ...recent.filter((session) => !isTroubled(session)).slice(-MAX_OF_A_KIND)
  ]);
  for (const session of ended) if (!kept.has(session)) rmSync(session.path, { recursive: true, force: true });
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
var EXIT_STATUS = /^Exit code (\d+)/;
var CODES = [
  [EXIT_STATUS, (status) => `EXIT_${status}`],
  [/^(?:Error: )?(E(?!RROR)[A-Z]{2,14}): /, (code) => code],
  [/^(?:Error: )?(?:connect|getaddrinfo|read|write|spawn \S+) (E[A-Z_]{2,14})\b/, (code) => code],
  [/^(?:File|Path|Directory) does not exist/, () => "ENOENT"],
  [/^(?:Error: )?MCP error (-?\d+)/, Number],
  [/^Request failed with status code (\d{3})/, (status) => `HTTP_${status}`],
  [/^(InputValidationError)/, (code) => code]
];
function kindOf(tool) {
  return READING_TOOLS.has(tool) ? "read" : "write";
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
function apiFailure(code, message) {
  return { ok: false, code: textOf(code) || void 0, error: textOf(message) || void 0 };
}
function toolError(text2) {
  const error = unwrapped(text2);
  for (const [pattern, codeOf2] of CODES) {
    const match = pattern.exec(error);
    if (match) return { ok: false, code: codeOf2(match[1]), error };
  }
  return { ok: false, error: error || void 0 };
}
function evidentFailure(text2) {
  const message = unwrapped(text2);
  if (DENIALS.some((opening) => opening.test(message))) return denial(message);
  if (INTERRUPTION.test(message)) return interruption(message);
  return CLIENT_ERROR.test(text2) || EXIT_STATUS.test(text2) ? toolError(message) : void 0;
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
    const quantile = (share2) => sorted[Math.floor(share2 * (sorted.length - 1))];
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
function quote2(message) {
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
  const said = message ? `said ${quote2(message)}` : "failed with no message";
  const text2 = `look at the arguments at n ${line.n}, where ${nameOf(line.tool)} ${said}`;
  return { text: text2, lines: [line.n], basis: "the code has no advice, so it says where to look" };
}
function crashText({ tool, error, stack }) {
  const frame = topFrame(stack);
  return `the ${tool}${error ? ` ${quote2(error)}` : ""}${frame ? ` at ${frame}` : ""}`;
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
  const lost = losses.reduce((sum2, line) => sum2 + lostLines(line), 0);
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

// src/claude-code/hook/final-failure.ts
var TAIL_BYTES = 256 * 1024;
function tailOf(path) {
  const stats = statSync(path);
  if (!stats.isFile()) return "";
  const tail = Buffer.allocUnsafe(Math.min(stats.size, TAIL_BYTES));
  const fd = openSync(path, "r");
  try {
    return tail.toString("utf8", 0, readSync(fd, tail, 0, tail.length, stats.size - tail.length));
  } finally {
    closeSync(fd);
  }
}
function finalFailure(transcript) {
  let found;
  quietly(() => {
    const lines = tailOf(transcript).split("\n");
    const line = lines.findLast((text2) => text2.includes('"isApiErrorMessage":true'));
    const { isApiErrorMessage, timestamp, error, message } = JSON.parse(line ?? "{}");
    if (isApiErrorMessage) found = { at: timestamp, outcome: apiFailure(error, message.content) };
  });
  return found;
}

// src/claude-code/hook/prompts.ts
var pathOf = ({ box }) => join(box.shelf.dir, "prompts");
function promptedLines(log) {
  return (unlessAbsent(() => readFileSync(pathOf(log), "latin1")) ?? "").split("\n").map(Number);
}
function notePrompt(log, request) {
  const { tool, agent, args } = log.describe(request);
  const prompted = promptedLines(log);
  const alike = log.openCalls().filter((call2) => call2.tool === tool && call2.agent === agent);
  const fresh = alike.filter(({ n }) => !prompted.includes(n));
  const isSame = (call2) => canonicalJson(call2.args) === args;
  const call = fresh.find(isSame) ?? alike.find(isSame) ?? fresh.at(-1);
  if (call) appendFileSync(pathOf(log), `${call.n}
`, { mode: 384 });
}
function lastPrompted(log, open) {
  const byLine = new Map(open.map((call) => [call.n, call]));
  return byLine.get(promptedLines(log).findLast((n) => byLine.has(n)) ?? 0);
}
function forgetPrompts(log) {
  rmSync(pathOf(log), { force: true });
}

// src/claude-code/hook/endings.ts
function saveIfTroubled(log, reason) {
  log.box.journal.commit();
  const trail = log.trail();
  const { root } = analyze(trail);
  if (!root || root.recovered) return;
  const isSaved = listSnapshots(nodeDisk, log.box.shelf.dir).some(({ header: header2 }) => header2?.head === trail.head);
  if (!isSaved) log.box.snapshot({ reason, trigger: "crash" });
}
function failTurn(log, { error, error_details, last_assistant_message, agent_id }) {
  if (log.box.journal.run.client?.hasLeft && log.trail().entries.at(-1)?.tool === API_TOOL) return;
  const said = textOf(last_assistant_message);
  const message = error_details ?? (said.startsWith("API Error") ? said : void 0);
  log.end({ tool_name: API_TOOL, agent_id }, () => apiFailure(error, message));
  saveIfTroubled(log, "api-failure");
}
function noteAnswer(log) {
  if (!log.box.journal.contents().body.includes(`"tool":"${API_TOOL}"`)) return;
  const last = log.trail().entries.findLast(({ tool }) => tool === API_TOOL);
  if (last?.ok === false) log.end({ tool_name: API_TOOL }, () => ({ ok: true }));
}
function endSession(log, { transcript_path }) {
  const { run } = log.box.journal;
  run.client = { ...run.client, hasLeft: true };
  forgetPrompts(log);
  const failure = finalFailure(transcript_path);
  const isMissed = failure && failure.at >= run.startedAt && !log.trail().entries.some(({ tool, at }) => tool === API_TOOL && at >= failure.at);
  if (isMissed) log.end({ tool_name: API_TOOL }, () => failure.outcome);
  saveIfTroubled(log, isMissed ? "api-failure" : "session-end");
}

// src/claude-code/hook/events.ts
var SUBAGENT_TOOLS2 = /* @__PURE__ */ new Set(["Agent", "Task", "Skill"]);
function endFailed(log, payload) {
  const failure = payload.is_interrupt === true ? interruption : toolError;
  log.end(payload, () => ({ ...failure(textOf(payload.error)), ms: payload.duration_ms }));
}
function outcomeInBatch(log, response, start) {
  const text2 = textOf(response);
  const failure = evidentFailure(text2);
  if (failure || !start) return failure ?? UNKNOWN;
  const wasRefused = promptedLines(log).includes(start.n) && !problemOf(log.box.shelf.dir, start.at);
  return wasRefused ? denial("Permission was asked for, and the call did not run.") : UNKNOWN;
}
function endBatch(log, { tool_calls, agent_id }) {
  const calls = Array.isArray(tool_calls) ? tool_calls.filter(isObject) : [];
  const mayBeGone = calls.length > 1 && log.hasWrapped;
  for (const call of calls.filter(({ tool_use_id }) => tool_use_id !== void 0)) {
    log.end({ ...call, agent_id }, (start) => {
      const neverBegan = textOf(call.tool_response).startsWith("<tool_use_error>");
      return start || neverBegan || !mayBeGone ? outcomeInBatch(log, call.tool_response, start) : void 0;
    });
  }
}
function ownCalls(log, open, { agent_id }) {
  const { agent } = log.describe({ agent_id });
  return open.filter((call) => call.agent === agent);
}
function awaitedCalls(log, open, own) {
  const parent = own.find(({ tool }) => SUBAGENT_TOOLS2.has(tool));
  if (!parent) return [];
  const earlier = new Set(log.trail().entries.flatMap(({ n, agent }) => n < parent.n ? [agent] : []));
  return open.filter(({ n, agent }) => n > parent.n && agent !== parent.agent && !earlier.has(agent));
}
function interrupt(log, payload) {
  const open = log.openCalls();
  const own = ownCalls(log, open, payload);
  const rejected = payload.reason === "permission_denied" ? lastPrompted(log, open) ?? own.at(-1) : void 0;
  if (rejected) log.endOpen(rejected, denial("Rejected at the permission prompt."));
  for (const call of [...awaitedCalls(log, open, own), ...own].filter((call2) => call2 !== rejected)) {
    const ms = Math.max(0, Date.now() - Date.parse(call.at));
    log.endOpen(call, { ...interruption(TURN_INTERRUPTED), ms });
  }
}
function endTurn(log, payload) {
  const open = log.openCalls();
  const own = ownCalls(log, open, payload);
  for (const call of own) log.endOpen(call, UNKNOWN);
  if (own.length === open.length) forgetPrompts(log);
}
var HANDLERS = new Map(
  Object.entries({
    // Opening the ring is what makes a session live.
    SessionStart: () => {
    },
    PreToolUse: (log, payload) => log.begin(payload),
    PermissionRequest: notePrompt,
    PermissionDenied: (log, payload) => log.end(payload, () => denial(textOf(payload.reason))),
    PostToolUse: (log, payload) => log.end(payload, () => ({ ok: true, ms: payload.duration_ms })),
    PostToolUseFailure: endFailed,
    PostToolBatch: endBatch,
    Interrupt: interrupt,
    Stop(log, payload) {
      endTurn(log, payload);
      noteAnswer(log);
    },
    SubagentStop: (log, payload) => void (payload.agent_id && endTurn(log, payload)),
    StopFailure: failTurn,
    SessionEnd: endSession
  })
);

// src/recorder/clock.ts
var { hrtime } = process;
function monotonicMs() {
  const [seconds, nanoseconds] = hrtime();
  return seconds * 1e3 + nanoseconds / 1e6;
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

// src/claude-code/hook/logbook.ts
var Logbook = class {
  constructor(box) {
    this.box = box;
  }
  box;
  /** Whether lines of this run have left the ring. */
  get hasWrapped() {
    const { window, run } = this.box.journal;
    return window.older.firstN > run.sinceN;
  }
  /** The start line that a call has, or would have. */
  describe({ tool_name: tool, tool_input, tool_use_id: id, agent_id: agent }) {
    const args = argsOf(tool, tool_input);
    return this.box.redactor.event({ tool, kind: kindOf(tool), args, id, agent, phase: "start" });
  }
  begin(mention) {
    const fields2 = this.describe(mention);
    if (!this.#find(fields2)) this.box.journal.append(fields2);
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
    const { tool, kind, id, agent, args } = call;
    const fields2 = { ...this.box.redactor.event({ kind }), tool, id, agent, args: canonicalJson(args) };
    this.#answer(fields2, call, ending);
  }
  /** Oldest first. */
  openCalls() {
    if (this.box.journal.window.checkpoint().openCalls.length === 0) return [];
    const trail = this.trail();
    return pairCalls(trail).filter(({ state, n }) => state === "open" && n >= trail.sinceN);
  }
  /** Decodes the whole ring, so it is not for the events that every call has. */
  trail() {
    const contents = this.box.journal.contents();
    const { session, sinceN, openCalls } = contents;
    return { ...verifyContents(contents), session, sinceN, openCalls, reason: "closed", at: isoNow() };
  }
  #answer(fields2, start, ending) {
    if (start && "xxh" in start) fields2.args = canonicalJson(start.args);
    this.box.journal.append(this.box.redactor.outcome(fields2, ending, null), start);
  }
  #find({ id }) {
    const { window, run } = this.box.journal;
    if (id === void 0) return void 0;
    const { current, older } = window.image();
    const line = lastLineOf(id, current) ?? lastLineOf(id, older);
    if (line && line.n >= run.sinceN) return line.phase === "start" ? line : "ended";
    return window.checkpoint().openCalls.find((call) => call.id === id);
  }
};

// builtin:node:util
var builtin6 = process.getBuiltinModule("node:util");
var types = /* @__PURE__ */ (() => builtin6.types)();

// src/redact/values/peek.ts
var MAX_PROTOTYPES = 16;
var TRUSTED_CLASSES = ["DOMException", "URL", "Request", "Response"];
var PLAIN_GETTER = /^get \w+\(\) ?\{\s*return\s*(?:(this\.#\w+|-?\d+|true|false|'[^'\\]*'|"[^"\\]*")|this((?:\.\w+){1,3}));?\s*\}$/;
function isInspectable(value) {
  return typeof value === "object" && value !== null && !types.isProxy(value);
}
function peek(value, key, hopsLeft = 2) {
  try {
    let holder = value;
    for (let level = 0; level < MAX_PROTOTYPES && isInspectable(holder); level++) {
      const property = Object.getOwnPropertyDescriptor(holder, key);
      if (property?.get) return fromGetter(value, holder, property.get, hopsLeft);
      if (property) return property.value;
      holder = Object.getPrototypeOf(holder);
    }
  } catch {
  }
  return void 0;
}
function fromGetter(value, holder, getter, hopsLeft) {
  const name = ownClassName(holder) ?? "";
  if (TRUSTED_CLASSES.includes(name) && holder === platformPrototype(name)) return getter.call(value);
  const [, constant, path] = PLAIN_GETTER.exec(Function.prototype.toString.call(getter)) ?? [];
  if (constant) return getter.call(value);
  if (!path || hopsLeft === 0) return void 0;
  const keys = path.slice(1).split(".");
  return keys.reduce((found, key) => peek(found, key, hopsLeft - 1), value);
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

// src/redact/event.ts
var EVENT_FIELDS = [
  "tool",
  "kind",
  "args",
  "phase",
  "id",
  "agent",
  "meta",
  "ms",
  "ok",
  "code",
  "error",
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
      args: event.args,
      phase: event.phase,
      id: event.id,
      agent: event.agent,
      meta: event.meta,
      ms: event.ms,
      ok: event.ok,
      code: event.code,
      error: event.error,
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

// src/redact/failure.ts
var MAX_CAUSES = 5;
var COMPARED_CHARS = 2e3;
var MS_PER_UNIT = Object.entries({
  retry_after_ms: 1,
  retryAfterMs: 1,
  retry_after_s: 1e3,
  retryAfterS: 1e3,
  retry_after_seconds: 1e3,
  retryAfterSeconds: 1e3,
  // Without a unit it is seconds, as in HTTP.
  retry_after: 1e3,
  retryAfter: 1e3
});
function readFailure(value) {
  const chain = withCauses(value);
  const status = firstOf(chain, statusOf);
  return {
    messages: messagesOf(chain),
    code: firstOf(chain, codeOf) ?? (status === null ? null : `HTTP_${status}`),
    retry_after_ms: firstOf(chain, retryAfterMsOf),
    duplicate: firstOf(chain, duplicateOf)
  };
}
function withCauses(value) {
  const chain = [];
  let link = value;
  while (link !== void 0 && link !== null && chain.length <= MAX_CAUSES && !chain.includes(link)) {
    chain.push(link);
    link = peek(link, "cause") ?? peek(peek(link, "errors"), "0") ?? peek(link, "error");
  }
  return chain;
}
function firstOf(items, read2) {
  for (const item of items) {
    const found = read2(item);
    if (found !== null) return found;
  }
  return null;
}
function messagesOf(chain) {
  const messages = [];
  for (const link of chain) {
    const message = typeof link === "string" ? link : peek(link, "message");
    if (typeof message !== "string" || message === "") continue;
    const opening = message.slice(0, COMPARED_CHARS);
    if (!messages.some((earlier) => earlier.slice(0, COMPARED_CHARS).includes(opening))) messages.push(message);
  }
  return messages;
}
function codeOf(link) {
  const isDomException = isInspectable(link) && classNames(link).includes("DOMException");
  const code = peek(link, isDomException ? "name" : "code");
  if (typeof code === "string") return code === "" ? null : code;
  return typeof code === "number" && Number.isFinite(code) ? code : null;
}
function statusOf(value) {
  const statuses = [value, peek(value, "response")].flatMap((part) => [peek(part, "status"), peek(part, "statusCode")]);
  return statuses.find(isFailingStatus) ?? null;
}
function isFailingStatus(status) {
  return typeof status === "number" && Number.isInteger(status) && status >= 300 && status <= 599;
}
function retryAfterMsOf(link) {
  const fromFields = (holder) => firstOf(MS_PER_UNIT, ([key, msPerUnit]) => toMs(peek(holder, key), msPerUnit));
  const headers = [peek(link, "headers"), peek(link, "responseHeaders"), peek(peek(link, "response"), "headers")];
  return firstOf([link, peek(link, "data")], fromFields) ?? firstOf(headers, retryAfterMsOfHeaders);
}
function retryAfterMsOfHeaders(headers) {
  const wait = header(headers, "retry-after");
  const untilMs = typeof wait === "string" && wait.length < 40 && wait.endsWith("GMT") ? Date.parse(wait) : NaN;
  if (Number.isFinite(untilMs)) return Math.max(0, untilMs - Date.now());
  return toMs(header(headers, "retry-after-ms"), 1) ?? toMs(wait, 1e3);
}
function header(headers, name) {
  if (!isInspectable(headers) || !classNames(headers).includes("Headers")) return peek(headers, name);
  try {
    return Headers.prototype.get.call(headers, name);
  } catch {
    return void 0;
  }
}
function toMs(amount, msPerUnit) {
  const isNumeric = typeof amount === "number" || typeof amount === "string" && /^\d{1,12}(\.\d{1,9})?$/.test(amount);
  const ms = isNumeric ? Math.round(Number(amount) * msPerUnit) : NaN;
  return Number.isFinite(ms) && ms >= 0 ? ms : null;
}
function duplicateOf(link) {
  const duplicate = peek(link, "duplicate") ?? peek(peek(link, "data"), "duplicate");
  return typeof duplicate === "boolean" ? duplicate : null;
}

// src/redact/marks.ts
var MASK_CHARS = 11;
var MASK_AT_START = /^\u2022\u2022\u2022[0-9a-f]{8}/;
var MASKS = /\u2022\u2022\u2022[0-9a-f]{8}/g;
var CUT_NOTE = /^\u2026\[\+(\d{1,15}) (?:chars|items|keys)\]$/;
function createMask(key) {
  const prefix = Buffer.from(key).toString("hex");
  return (secret) => `\u2022\u2022\u2022${sha256(prefix + secret).slice(0, 8)}`;
}
function maskAroundMasks(secret, mask) {
  if (!secret.includes("\u2022\u2022\u2022")) return mask(secret);
  const masks = secret.match(MASKS) ?? [];
  return secret.split(MASKS).map((piece, i) => (piece.trim() === "" ? piece : mask(piece)) + (masks[i] ?? "")).join("");
}
function cutNote(count, unit) {
  return `\u2026[+${count} ${unit}]`;
}
function countInNote(note) {
  return typeof note === "string" ? Number(CUT_NOTE.exec(note)?.[1] ?? 0) : 0;
}
function splitNote(text2) {
  const tail = text2.slice(-32);
  const note = tail.slice(tail.lastIndexOf("\u2026"));
  const leftOutChars = note.endsWith(" chars]") ? countInNote(note) : 0;
  return [leftOutChars > 0 ? text2.slice(0, -note.length) : text2, leftOutChars];
}
function cut(masked, maxChars, unseenChars = 0) {
  if (unseenChars === 0 && masked.length <= maxChars) return masked;
  const [body, cutBefore] = splitNote(masked);
  const totalChars = body.length + cutBefore + unseenChars;
  const room = maxChars - cutNote(totalChars, "chars").length;
  if (room < 0) return maxChars < 1 ? "" : `${body.slice(0, wholeUpTo(body, maxChars - 1))}\u2026`;
  const end = wholeUpTo(body, room);
  return body.slice(0, end) + cutNote(totalChars - end, "chars");
}
function wholeUpTo(text2, limit) {
  if (limit >= text2.length) return text2.length;
  for (let start = Math.max(0, limit - MASK_CHARS + 1); start < limit; start++) {
    if (text2[start] === "\u2022" && MASK_AT_START.test(text2.slice(start, start + MASK_CHARS))) return start;
  }
  return limit > 0 && text2.codePointAt(limit - 1) > 65535 ? limit - 1 : limit;
}

// src/redact/rules/looks.ts
var JUDGED_CHARS = 256;
function anyOf(patterns, frame = "(?:%)", flags = "") {
  const sources = patterns.map((pattern) => pattern.source).join("|");
  return new RegExp(frame.split("%").join(sources), flags);
}
var WORDS = /[A-Z]?[a-z]{3,}|(?<![A-Za-z0-9])[A-Z]{3,}(?![a-z])/g;
var UNSPEAKABLE = /^[^aeiouy]+$|[^aeiouy]{5}|q[^ul]|[jqxz][^aeiouyptcs]/i;
var HUMPS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
function isWordy(whole) {
  const text2 = whole.slice(0, JUDGED_CHARS);
  const spoken = (text2.match(WORDS) ?? []).filter((word) => !UNSPEAKABLE.test(word));
  return spoken.join("").length > 0.6 * text2.replace(/[^A-Za-z0-9]/g, "").length;
}
function isIdentifier(whole) {
  const text2 = whole.slice(0, JUDGED_CHARS).replace(/(?<=[a-z])(?:8|16|32|64|256|512)(?!\d)|(?<=^X)509/g, "");
  if (/\d/.test(text2)) return false;
  const humps = text2.match(HUMPS) ?? [];
  const odd = humps.filter((hump) => hump.length === 1 || hump.length > 4 && UNSPEAKABLE.test(hump));
  const letterCount = humps.join("").length;
  return letterCount <= 4 || letterCount >= 3 * humps.length && odd.length <= (isWordy(text2) ? 1 : 0);
}
var REFERENCE = anyOf(
  [
    /\$(?:env:)?(?:[A-Z]+|[A-Z0-9]*_[A-Z0-9_]*|[A-Z]*(?:KEY|TOKEN|PASS|SECRET)\w*|[a-z_]+(?:[A-Z][a-z]+)*|\d)/,
    // $TOKEN
    /[$#]\{[^]*\}|\$\([^]*\)|\{\{[^]*\}\}|<%[^]*%>/,
    // ${TOKEN}, $(cat file), {{ secrets.TOKEN }}
    /\{\}|\{[A-Za-z_.]{0,40}(?:[Kk]ey|oken|ass|pwd|ecret|cred|auth|value|name|KEY|TOKEN|PASS|SECRET)[A-Za-z_.!]{0,40}\}/,
    // {token}
    /%[A-Z_]+%|%(?:\(\w+\))?[srv]|\?/,
    // %TOKEN%, %s
    /<[A-Za-z _-]+>|\[(?:REDACTED|redacted|Redacted|FILTERED|hidden|masked)\]|REDACTED|(?:your|YOUR)[_-][A-Za-z_-]+/,
    /(?:[a-z]{2,6}[_-]){0,2}[*\u2022xX.\u2026]{3,}/,
    // ***, sk-...
    /(?:process\.env\.|os\.environ\/|env:)[A-Z0-9_]+|op:\/\/[\w /-]+|arn:aws:[\w:/.-]+/,
    /true|false|null|undefined|None|True|False|nil|NULL/
  ],
  "^(?:%)$"
);
function isReference(value) {
  return value.length <= JUDGED_CHARS && REFERENCE.test(value);
}
var PATH = /^(?:~|\.{1,2}|\$\{?[A-Z_]+\}?)?\/[\w.@ -]+(?:\/[\w.@ -]*)*$|^[A-Z]:\\[\w.\\ -]+$/;
var FILE_EXTENSION = anyOf(
  [
    /jsonl?|ya?ml|toml|txt|csv|pem|key|pub|crt|p12|env|log|md|pdf|parquet|bin|tmp/,
    /png|jpe?g|gif|webp|svg|mp[34]|zip|gz|tgz|[cm]?[jt]sx?|css|html?|py|map|wasm|woff2?/
  ],
  "\\.(?:%)$"
);
function isPath(value) {
  if (value.length > JUDGED_CHARS) return false;
  if (PATH.test(value)) return value.includes(".") || isWordy(value);
  return /^[\w./=-]+$/.test(value) && FILE_EXTENSION.test(value);
}
var SEED_PHRASE = /^(?:[a-z]{3,8} ){11,23}[a-z]{3,8}/;
var LOCATOR = /^(?:https?:\/\/|\d{4}-\d\d-\d\d[T:\d.Z+-]*$|[a-z][a-z_-]{1,20}[:/](?:[a-z_-]+[:/]|[\da-f-]+(?:$|[:/]))|[\w.+-]+@[a-z\d-]+\.[a-z.]+$)/;
var PLAIN_PIECE = /^(?:.{0,4}|\d{1,13}|[a-z]{1,12}|[A-Z][a-z]{1,11}|[A-Z]{1,12}|\d+T\d+Z?|o[Aa]uth2|sha\d+|(?:key|value)\d)$/;
function isOpaque(whole) {
  const value = whole.slice(0, JUDGED_CHARS);
  if (value.length < 6 || /[\s\u0100-\uffff]/.test(value) || isPath(value) || LOCATOR.test(value)) return false;
  if (/[a-z]-?secret|secret-?[a-z\d]{2}|[A-Z]-SECRET|SECRET-|[_-]key[_-][a-z\d]{6}/.test(value)) return true;
  const pieces = value.split(/[^A-Za-z0-9]+/);
  const isLicenceKey = pieces.length >= 4 && value.length >= 16 && /[A-Z]\d|\d[A-SU-Y]/.test(value) && !isWordy(value);
  return isLicenceKey || pieces.some((piece) => !PLAIN_PIECE.test(piece) && !isIdentifier(piece));
}

// src/redact/rules/names.ts
var MAX_NAME_CHARS2 = 100;
var setOf = (words) => new Set(words.split(/\s+/));
var NEUTRAL = setOf(`value val b64 base64 hex string str raw plain plaintext text data json pem bytes content header
  prod production dev staging test live old new confirm confirmation again repeat input enc encoded encrypted v`);
var PUBLIC = setOf(`id ids uid uuid guid ulid cid oid arn hash hashes digest digests checksum sha md etag integrity
  fingerprint thumbprint cursor after before next prev offset marker continuation nonce address addr account mint
  commit revision rev ref version trace traceparent txid tx image thumbnail blob pubkey certificate cert challenge
  signature slug model branch tag sku kid sitekey boundary`);
var DESCRIPTIVE = setOf(`name names type kind path paths file filename dir directory url uri endpoint host hostname
  domain port region user username login email owner scope scopes description title label format method mode scheme
  provider source algorithm alg count length len size limit usage budget used remaining expires expiry expiration
  expired ttl at in time timeout lifetime age date status state error message reason policy rule rules required enabled
  field prefix suffix hint env var symbol decimals index location strategy issuer audience role site namespace`);
var HARMLESS_KEYS = setOf(`public pub publishable site sort partition primary foreign unique range hash row cache
  idempotency idempotence dedup dedupe deduplication object s bucket file storage routing shard group lookup search
  index map issue project parameter config setting translation message i18n meta ctrl shift alt hot short query lock
  start end next last evaluated item record entity parent task job event metric flag feature tag partial host websocket recv`);
var HARMLESS_TOKENS = setOf(`page paging pagination next prev previous continuation continue cursor sync delta resume
  skip scroll forward backward starting idempotency request cancel cancellation progress change lock fencing eos bos pad unk
  sep cls mask stop start end first last per max min num total input output prompt completion cached reasoning special
  from to base quote sell buy unexpected design`);
var SECRET_KEYS = new RegExp(
  "(?:api|access|secret|priv(?:ate)?|signing|encryption|decryption|master|license|licence|auth|account|app|application|client|consumer|subscription|service|role|admin|session|shared|deploy|ssh|hmac|jwt|webhook|wallet|functions|developer|write|server|crypto|cipher|aes|tls|ssl|gpg|pgp|recovery|unseal|security)keys?$"
);
var SECRET_ENDINGS = new RegExp(
  "(?:passw(?:or)?ds?|passphrase|passcode|passwort|secrets?|credentials?|mnemonic|(?:seed|recovery|secret)(?:phrase|words)|(?:store|key|db|ssh|user|admin|root|smtp|require)pass|(?:db|mysql|user|admin)pwd|masterauth|secretkeybase|keyrefs?|(?:auth|authorization|recovery|backup|mfa|otp|totp|security|access)codes?|codeverifier|clientassertion|jsessionid|phpsessid|dockerconfig|accesssignature|samlresponse|pincode|\uBE44\uBC00\uBC88\uD638|\u5BC6\u7801|\u30D1\u30B9\u30EF\u30FC\u30C9)$"
);
var SECRET_WORDS = setOf("pwd pw pswd psk otp totp cvv cvc creds jwt bearer");
var DOUBTFUL_WORDS = setOf("pat authentication keys tokens pepper license xsrf csrf");
var GRANT_WORDS = setOf("sig code sid session sessionid ticket hmac appid");
var MENTIONS_SECRET = /passw|secret|token(?!i[sz])|apikey|accesskey|privatekey|credential/;
var SWITCH = /^(?:has|is|use|needs?|requires?|allow|no|include|show|ask|skip|enable|disable)$/;
var PRIVATE = /^(?:(?:private|secret|hidden)\w*)?goals?$/;
function wordsOf(name) {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[\u00c0-\uffff]+/g) ?? []).map((word) => word.toLowerCase());
}
function verdictOn(name) {
  const words = wordsOf(name.slice(-MAX_NAME_CHARS2));
  while (words.length > 1 && NEUTRAL.has(words.at(-1))) words.pop();
  const verdict = verdictOnWords(words);
  return isSensitive(verdict) && SWITCH.test(words[0]) ? "doubtful" : verdict;
}
function verdictOnWords(words) {
  const [joined, head, qualifier] = [words.join(""), words.at(-1) ?? "", words.at(-2) ?? ""];
  if (PRIVATE.test(joined)) return "private";
  if (/(?:secret|configmap)keyref$/.test(joined)) return "descriptive";
  if (SECRET_ENDINGS.test(joined) || SECRET_KEYS.test(joined) || SECRET_WORDS.has(head)) return "secret";
  if (/(?:passw(?:or)?d|pwd)hash$/.test(joined)) return "secret";
  if (head === "pass" || head === "pin") return HARMLESS_PASS.test(qualifier) ? "plain" : "token";
  if (head.endsWith("authorization")) return "authorization";
  if (/cookies?$/.test(head)) return "cookie";
  if (head.endsWith("token")) return HARMLESS_TOKENS.has(qualifier || head.slice(0, -5)) ? "public" : "token";
  if (head === "key" || head === "keys") return HARMLESS_KEYS.has(qualifier) ? "public" : "doubtful";
  if (head === "tokens" && HARMLESS_TOKENS.has(qualifier)) return "public";
  if (head === "auth" || head === "userpwd") return "login";
  if (head === "seed" || joined === "phrase") return "seed";
  if (DOUBTFUL_WORDS.has(head) || joined.endsWith("secretid")) return "doubtful";
  if (GRANT_WORDS.has(joined) || head === "sig") return "grant";
  if (PUBLIC.has(head) || /public(?:key)?$|clid$/.test(joined)) return "public";
  if (DESCRIPTIVE.has(head)) return "descriptive";
  return MENTIONS_SECRET.test(joined) || words[0] === "key" ? "doubtful" : "plain";
}
var HARMLESS_PASS = /^(?:first|second|last|single|multi|render|boarding|proxy|fastcgi|tests?|must|map|gpio|version)$/;
function isSensitive(verdict) {
  return verdict !== "plain" && verdict !== "descriptive" && verdict !== "public" && verdict !== "grant";
}
function inherit(outer, own) {
  if (outer === "private" || outer === "listed") return outer;
  if (!isSensitive(outer) || own !== "plain" && own !== "grant" && own !== "doubtful") return own;
  return outer === "secret" || outer === "seed" ? outer : "doubtful";
}

// src/redact/rules/named.ts
var SCHEME = /^(?:bearer|basic|token|digest|negotiate|ntlm|bot|oauth|api-?key|key|ssws|splunk|dpop|hawk|[a-z]{2,12}-(?:auth-key|oauthtoken|api-key)|sharedkey|geniekey|aws4-hmac-sha256) +/i;
var HARMLESS_TOKEN = /^(?:[a-z]{0,2}[A-Z]{2,5}|0x[\da-fA-F]{40}|#[\da-fA-F]{6}|\W{1,4}| \w{1,12}|<\|?\/?\w+\|?>)$/;
var SETTING = /^(?:include|omit|same-origin|inherit|required|optional|none|yes|no|on|off|enabled|disabled|string|read|write)$/;
var COOKIE = /(?<=^|[;,] ?)([^=;,\s]{1,100})=([^;\s]+)/g;
var COOKIE_ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite|priority)$/i;
var SESSION_COOKIE = /sess|sid|auth|token|jwt|key|secret|pass|login|remember|srf/i;
function findNamed(value, verdict) {
  if (!isSensitive(verdict) || value === "") return [];
  if (verdict === "private" || verdict === "listed") return [[0, value.length]];
  if (verdict === "cookie") return findCookies(value);
  const start = SCHEME.exec(value)?.[0].length ?? 0;
  const isCredential = verdict === "doubtful" && /^Bearer \S{8,}$/.test(value.slice(0, JUDGED_CHARS));
  return isSecret(value.slice(start), isCredential ? "token" : verdict) ? [[start, value.length]] : [];
}
function isSecret(value, verdict) {
  if (/^[\s?=|&]{0,3}$/.test(value) || isReference(value)) return false;
  if (verdict === "doubtful") return isOpaque(value);
  if (verdict === "login") return isOpaque(value) || /^[\w.@-]{1,100}:[^\s/]/.test(value);
  if (verdict === "seed") return SEED_PHRASE.test(value) || value.length >= 28 && isOpaque(value);
  if (verdict === "authorization" && /^(?:Bearer|Basic)$/.test(value)) return false;
  if (verdict === "token" && HARMLESS_TOKEN.test(value)) return false;
  return value.length > JUDGED_CHARS || !(SETTING.test(value) || isPath(value));
}
function findCookies(header2) {
  const cookies = [...header2.matchAll(COOKIE)];
  const isBare = cookies.length === 0 || /^[^=]*=+$/.test(header2);
  if (isBare) return findNamed(header2, "doubtful");
  return cookies.flatMap(({ 0: cookie, 1: name = "", 2: value = "", index }) => {
    const verdict = SESSION_COOKIE.test(name) || value.length >= 24 ? "secret" : "doubtful";
    if (COOKIE_ATTRIBUTE.test(name) || !isSecret(value, verdict)) return [];
    return [[index + name.length + 1, index + cookie.length]];
  });
}
function isSecretNumber(value, verdict) {
  if (verdict === "private" || verdict === "listed") return true;
  return (verdict === "secret" || verdict === "token") && (value >= 1e3 || value <= -1e3);
}

// src/redact/values/members.ts
function joinSorted(members) {
  sort(members);
  let json = "";
  for (let i = 0; i < members.length; i++) {
    const { key, json: value } = members[i];
    if (i > 0 && key.shown === members[i - 1].key.shown) return joinSorted(toldApart(members));
    json += (i > 0 ? "," : "") + key.quoted + value;
  }
  return `{${json}}`;
}
function sort(members) {
  if (members.length > 16) return void members.sort((a, b) => a.key.shown < b.key.shown ? -1 : 1);
  for (let i = 1; i < members.length; i++) {
    const member = members[i];
    let at = i;
    for (; at > 0 && members[at - 1].key.shown > member.key.shown; at--) members[at] = members[at - 1];
    members[at] = member;
  }
}
function toldApart(sorted) {
  return sorted.map(({ key, json }, i) => {
    const shown = key.shown === sorted[i - 1]?.key.shown ? `${key.shown} (${i})` : key.shown;
    return { key: { shown, quoted: `${quote(shown)}:` }, json };
  });
}

// src/redact/values/neighbours.ts
var VALUE_KEY = /^(?:(?:parameter|string|default|current|new)?_?value|val|text|default)$/i;
var NAME_KEYS = ["name", "Name", "key", "Key", "ParameterKey", "header", "field", "variable", "param", "id", "path"];
var TARGET_KEYS = ["selector", "element", "label", "placeholder", "locator", "type", "Type"];
var NAME = /^[\w./:#-]+(?: [\w-]+){0,3}$/;
var MAX_WORD_CHARS = 2048;
function roleOf(key) {
  if (VALUE_KEY.test(key)) return "value";
  if (key === "key" || key === "Key") return "key";
  if (/^(?:[dkpqnxy]|d[pq]|qi)$/.test(key)) return "jwk";
  if (key === "data" || key === "stringData") return "data";
  return key === "args" || key === "argv" || key === "arguments" ? "argv" : void 0;
}
function verdictBeside(holder, key, role, scanner) {
  switch (role) {
    case "value": {
      const named = NAME_KEYS.map((each) => verdictOfName(peek(holder, each), scanner)).find(isSensitive);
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
  return typeof name === "string" && name.length <= MAX_NAME_CHARS2 && NAME.test(name) ? scanner.verdictOn(name) : "plain";
}
function isPasswordField(target) {
  return typeof target === "string" && /passw(?:or)?d|api.?key|^secret$|^SecureString$/i.test(target.slice(0, MAX_NAME_CHARS2));
}
function verdictAfter(previous, item, isPair, scanner) {
  const verdict = previous.length > MAX_NAME_CHARS2 ? "plain" : scanner.verdictOn(previous);
  if (!isSensitive(verdict) || !NAME.test(previous)) return void 0;
  if (typeof item !== "string") return isPair ? verdict : void 0;
  if (previous[0] === "-") return /^--?[a-z-]+$/.test(item) ? void 0 : verdict;
  const isName = /^[A-Za-z_]{1,20}$/.test(item) && /^(?:descriptive|public)$/.test(scanner.verdictOn(item));
  const isHeader2 = verdict === "cookie" || verdict === "authorization" || /^x-/i.test(previous);
  return (isPair || isHeader2) && !isName ? verdict : "doubtful";
}
function programBeside(holder) {
  return peek(holder, "command") ?? peek(holder, "cmd") ?? peek(holder, "program") ?? peek(holder, "file");
}
function findInArgv(items, program, scanner) {
  if (typeof items[0] !== "string" || program === void 0 && items.length < 2) return void 0;
  if (program === void 0 && !items.some((item) => typeof item === "string" && item[0] === "-")) return void 0;
  const word = (item) => typeof item === "string" ? item.slice(0, MAX_WORD_CHARS).replace(/[\s"'`;|&\\<]/g, "_") : "_";
  const words = items.map(word);
  const lead = typeof program === "string" ? `${program.slice(0, MAX_NAME_CHARS2)} ` : "";
  const spans = scanner.findInCommand(lead + words.join(" "));
  if (spans.length === 0) return void 0;
  let next = lead.length;
  return words.map(({ length }, i) => {
    const at = next;
    next += length + 1;
    const first = spans.find(([start]) => start >= at && start < at + length);
    return first && [[first[0] - at, first[1] < at + length ? first[1] - at : String(items[i]).length]];
  });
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
var SECRET_WRAPPER = /^(?:Secret|Redacted|Sensitive)(?:String|Str|Value)?$/;
var ERROR_FIELDS = ["name", "message", "code", "cause", "errors"];
var MAX_BIGINT = 1n << 1024n;
function describePrimitive(value) {
  if (typeof value === "function") return `[Function ${functionName(value)?.slice(0, 100) ?? "anonymous"}]`;
  if (typeof value === "bigint") return value < MAX_BIGINT && value > -MAX_BIGINT ? `${value}n` : "[BigInt]";
  return String(value);
}
function ownField(holder, key) {
  const property = Object.getOwnPropertyDescriptor(holder, key);
  return property?.get ? peek(holder, String(key)) ?? "[Getter]" : property?.value;
}
function standIn(value, maxItems) {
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
  if (types.isNativeError(value) || classes.includes("Error")) return fields(value, ERROR_FIELDS, maxItems);
  if (classes.some((each) => MACHINERY.test(each)) || SECRET_WRAPPER.test(name)) return `[${name}]`;
  const known = fromPlatform(value, classes, maxItems);
  if (known !== void 0) return known;
  const own = fields(value, [], maxItems);
  return own.size === 0 && name !== "Object" ? `[${name}]` : own;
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
  const first = inherited.map((key) => [key, peek(value, key)]).filter(([, found]) => found !== void 0);
  const keys = Object.keys(value).filter((key) => !inherited.includes(key));
  const own = keys.slice(0, maxItems).map((key) => [key, ownField(value, key)]);
  return new Listing("object", [...first, ...own].slice(0, maxItems), first.length + keys.length);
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

// src/redact/values/writer.ts
var MORE_KEYS = "\u2026";
var MAX_KEY_CHARS = 200;
var MAX_CACHED_KEYS = 2e3;
var SPARE_STRING_CHARS = 96;
var SHORT_LIST_ITEMS = 16;
var VALUE_COST_CHARS = 8;
var JsonWriter = class {
  constructor(masker, limits) {
    this.masker = masker;
    this.limits = limits;
  }
  masker;
  limits;
  keys = /* @__PURE__ */ new Map();
  ancestors = [];
  charsLeft = 0;
  write(value) {
    this.charsLeft = 2 * this.limits.maxLineBytes;
    return this.value(value, "plain");
  }
  forgetKeys() {
    this.keys.clear();
  }
  value(value, verdict, program) {
    this.charsLeft -= VALUE_COST_CHARS;
    if (typeof value === "string") return this.string(value, verdict);
    if (typeof value === "number" && Number.isFinite(value)) {
      const digits = String(value);
      const isSecret2 = isSecretNumber(value, verdict) || this.masker.scanner.known.mayBeIn(digits);
      return isSecret2 ? `"${this.masker.mask(digits)}"` : digits;
    }
    if (typeof value === "boolean") return value ? "true" : "false";
    if (value === null || value === void 0) return "null";
    if (typeof value === "object") return this.object(value, verdict, program);
    return this.string(
      describePrimitive(value),
      typeof value === "bigint" && isSecretNumber(value, verdict) ? verdict : "plain"
    );
  }
  string(text2, verdict, given) {
    const { maxStringChars } = this.limits;
    const maxChars = this.charsLeft > 0 ? maxStringChars : Math.min(maxStringChars, SPARE_STRING_CHARS);
    this.charsLeft -= Math.min(text2.length, 2 * maxChars);
    const masked = this.masker.text(text2, verdict, maxChars, given);
    return quote(masked);
  }
  object(value, verdict, program) {
    if (types.isProxy(value)) return '"[Proxy]"';
    if (this.ancestors.includes(value)) return '"[Circular]"';
    this.ancestors.push(value);
    try {
      const isKeyBytes = verdict === "secret" && Array.isArray(value) && typeof ownField(value, 0) === "number";
      const isWhole = verdict === "private" || verdict === "listed" || isKeyBytes;
      const json = this.content(value, verdict, program);
      return isWhole && json[0] !== '"' ? `"${this.masker.mask(json)}"` : json;
    } catch {
      return '"[Unreadable]"';
    } finally {
      this.ancestors.pop();
    }
  }
  content(value, verdict, program) {
    const isOpen = !this.isOverdrawn(2) && this.ancestors.length <= this.limits.maxDepth;
    const maxItems = isOpen ? this.limits.maxItems : 0;
    if (Array.isArray(value)) {
      const items = [];
      for (let i = 0; i < value.length && i < maxItems; i++) items.push(ownField(value, i));
      return this.array(items, value.length, verdict, program);
    }
    const prototype = Object.getPrototypeOf(value);
    if (prototype === Object.prototype || prototype === null) {
      const names = Object.keys(value);
      this.charsLeft -= Math.min(names.length, this.limits.maxLineBytes);
      return this.fields(value, names, Math.min(names.length, maxItems), names.length, verdict);
    }
    const simple = standIn(value, maxItems || 1);
    if (!(simple instanceof Listing))
      return this.value(simple, typeof simple === "string" && simple[0] === "[" ? "plain" : verdict);
    if (simple.kind === "object") this.charsLeft -= Math.min(simple.size, this.limits.maxLineBytes);
    const members = simple.members.slice(0, maxItems);
    if (simple.kind === "array") return this.array(members, simple.size, verdict, program);
    const holder = Object.fromEntries(members);
    return this.fields(holder, Object.keys(holder), members.length, simple.size, verdict);
  }
  /** Past its share a value still gets short strings and short lists, then only the scalars of open objects, then nothing. */
  isOverdrawn(lines) {
    return this.charsLeft < -lines * this.limits.maxLineBytes;
  }
  array(items, size, verdict, program) {
    const { scanner } = this.masker;
    const inArgv = findInArgv(items, program, scanner);
    let [json, count] = ["", 0];
    for (; count < items.length && (count === 0 || this.charsLeft > 0 || size <= SHORT_LIST_ITEMS && !this.isOverdrawn(2)); count++) {
      const [previous, item, given] = [items[count - 1], items[count], inArgv?.[count]];
      const own = typeof previous === "string" && verdictAfter(previous, item, size === 2, scanner) || verdict;
      json += (count > 0 ? "," : "") + (given ? this.string(item, own, given) : this.value(item, own));
    }
    return count === size ? `[${json}]` : `[${json}${count > 0 ? "," : ""}"${cutNote(size - count, "items")}"]`;
  }
  fields(holder, names, most, size, outer) {
    const members = [];
    let count = 0;
    for (; count < most && !this.isOverdrawn(8); count++) {
      const value = ownField(holder, names[count]);
      if (value === void 0) continue;
      const key = this.key(names[count]);
      this.charsLeft -= key.shown.length;
      const beside = key.role && key.verdict !== "listed" && verdictBeside(holder, key.shown, key.role, this.masker.scanner);
      const verdict = beside || (isSensitive(outer) ? inherit(outer, key.verdict) : key.verdict);
      members.push({ key, json: this.value(value, verdict, key.role === "argv" ? programBeside(holder) : void 0) });
    }
    if (count < size) members.push({ key: this.key(MORE_KEYS), json: `"${cutNote(size - count, "keys")}"` });
    return joinSorted(members);
  }
  key(name) {
    const cached = this.keys.get(name);
    if (cached && this.masker.echoes.length === 0) return cached;
    if (cached && !this.masker.echoes.some((echo) => name.includes(echo))) return cached;
    const shown = this.masker.text(name, "plain", MAX_KEY_CHARS);
    const verdict = /^\u2022\u2022\u2022\w+$/.test(shown) ? "plain" : this.masker.scanner.verdictOn(name);
    const key = { shown, quoted: `${quote(shown)}:`, verdict, role: roleOf(shown) };
    if (this.keys.size >= MAX_CACHED_KEYS) this.keys.clear();
    if (shown === name) this.keys.set(name, key);
    return key;
  }
};

// src/redact/fit.ts
var TEXTS = ["tool", "code", "id", "agent", "note", "error", "stack"];
var VALUES = ["args", "meta", "result"];
var LEAST_SHARE_BYTES = 64;
var NOTE_BYTES = 36;
var bytesOf = (value) => Buffer.byteLength(canonicalJson(value));
var sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
var lengthOf = (text2) => typeof text2 === "string" ? text2.length : 0;
function fitLine(fields2, maxLineBytes, spared) {
  const roomBytes = Math.floor((maxLineBytes - MAX_FRAME_BYTES) * (fields2.phase === "start" ? 0.75 : 1));
  if (mostBytes(fields2) <= roomBytes) return fields2;
  const parts = fields2;
  const isValue = (part) => VALUES.includes(part);
  const sizeOf = (part) => isValue(part) ? Buffer.byteLength(parts[part]) : bytesOf(parts[part]);
  const present = [...TEXTS, ...VALUES].filter((part) => typeof parts[part] === "string");
  const sparedBytes = sum(present.filter((part) => spared.includes(part)).map(sizeOf));
  const canSpare = sparedBytes <= 0.75 * roomBytes;
  const open = canSpare ? present.filter((part) => !spared.includes(part)) : present;
  const shareBytes = fairShare(open.map(sizeOf), roomBytes - (canSpare ? sparedBytes : 0));
  for (const part of open.filter((each) => sizeOf(each) > shareBytes)) {
    parts[part] = isValue(part) ? shrinkJson(parts[part], shareBytes) : shrinkText(parts[part], shareBytes);
  }
  return fields2;
}
function mostBytes({ args, meta, result, tool, code, id, agent, note, error, stack }) {
  const labels = tool.length + lengthOf(code) + lengthOf(id) + lengthOf(agent);
  const texts = labels + lengthOf(note) + lengthOf(error) + lengthOf(stack);
  return 3 * (args.length + lengthOf(meta) + lengthOf(result)) + 6 * texts + 2 * TEXTS.length;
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
function share(members, roomBytes) {
  const leastBytes = Math.max(LEAST_SHARE_BYTES, roomBytes >> 4);
  let left = roomBytes;
  const tooMany = members.findIndex((each) => (left -= each.frameBytes + Math.min(each.valueBytes, leastBytes)) < 0);
  const kept = tooMany < 0 ? members : members.slice(0, tooMany);
  const shareBytes = fairShare(
    kept.map((each) => each.valueBytes),
    roomBytes - sum(kept.map((each) => each.frameBytes))
  );
  return kept.map((each) => each.valueBytes > shareBytes ? { ...each, value: shrink(each.value, shareBytes) } : each);
}
function shrinkArray(items, roomBytes) {
  const last = items.at(-1);
  const cutBefore = typeof last === "string" && last.endsWith("items]") ? countInNote(last) : 0;
  const real = cutBefore > 0 ? items.slice(0, -1) : items;
  const kept = share(
    real.map((value) => ({ key: "", value, valueBytes: bytesOf(value), frameBytes: 1 })),
    roomBytes
  );
  const leftOut = cutBefore + real.length - kept.length;
  return [...kept.map((each) => each.value), ...leftOut > 0 ? [cutNote(leftOut, "items")] : []];
}
function shrinkObject(object, roomBytes) {
  const cutBefore = countInNote(object[MORE_KEYS]);
  const members = Object.entries(object).filter(([key]) => key !== MORE_KEYS || cutBefore === 0).map(([key, value]) => ({ key, value, valueBytes: bytesOf(value), frameBytes: bytesOf(key) + 2 })).sort((a, b) => a.valueBytes - b.valueBytes);
  const kept = share(members, roomBytes).map(({ key, value }) => [key, value]);
  const leftOut = cutBefore + members.length - kept.length;
  return Object.fromEntries(leftOut > 0 ? [...kept, [MORE_KEYS, cutNote(leftOut, "keys")]] : kept);
}

// src/redact/masker.ts
var LOOKAHEAD_CHARS = 1024;
var MAX_ECHOES = 96;
var MIN_ECHO_CHARS = 6;
var Masker = class {
  constructor(scanner, mask) {
    this.scanner = scanner;
    this.mask = mask;
  }
  scanner;
  mask;
  /** Secrets met in the call being recorded. An error or a result that quotes one has no name to give it away. */
  echoes = [];
  /** `given` are spans that the caller knows to be secret. */
  text(text2, verdict, maxChars, given) {
    try {
      const isUnremarkable = text2.length <= maxChars && !given && !isSensitive(verdict);
      return isUnremarkable && !this.scanner.isSuspect(text2) && !this.echoes.some((echo) => text2.includes(echo)) ? text2.toWellFormed() : this.scan(text2, verdict, maxChars, given);
    } catch {
      return cut("", maxChars, text2.length);
    }
  }
  scan(whole, verdict, maxChars, given = []) {
    const [text2, cutBefore] = splitNote(whole);
    const window = text2.slice(0, maxChars + LOOKAHEAD_CHARS + this.scanner.known.longestChars);
    const spans = this.scanner.find(window, verdict).concat(given, this.findEchoes(window));
    if (spans.length === 0 && whole.length <= maxChars) return whole.toWellFormed();
    let [masked, read2] = ["", 0];
    for (const [start, end2] of merge(spans)) {
      if (start >= maxChars || masked.length > maxChars) break;
      masked += window.slice(read2, start) + this.hide(window.slice(start, end2));
      read2 = end2;
    }
    const keptUpTo = masked.length > maxChars ? read2 : Math.max(read2, Math.min(text2.length, maxChars));
    const splitsPair = keptUpTo > read2 && text2.codePointAt(keptUpTo - 1) > 65535;
    const end = splitsPair ? keptUpTo - 1 : keptUpTo;
    return cut((masked + window.slice(read2, end)).toWellFormed(), maxChars, Math.max(0, text2.length - end) + cutBefore);
  }
  hide(secret) {
    const isWorthSeeking = secret.length >= MIN_ECHO_CHARS && secret.length <= LOOKAHEAD_CHARS && !/^[a-z]{1,9}$/.test(secret);
    if (isWorthSeeking && this.echoes.length < MAX_ECHOES && !this.echoes.includes(secret)) {
      const escaped = [encodeURIComponent(secret.toWellFormed()), JSON.stringify(secret).slice(1, -1)];
      this.echoes = [.../* @__PURE__ */ new Set([...this.echoes, secret, ...escaped])];
    }
    return maskAroundMasks(secret, this.mask);
  }
  findEchoes(text2) {
    const spans = [];
    for (const echo of this.echoes) {
      for (let at = text2.indexOf(echo); at >= 0; at = text2.indexOf(echo, at + echo.length)) {
        spans.push([at, at + echo.length]);
      }
    }
    return spans;
  }
};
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
var MIN_SECRET_CHARS = 4;
function withDefaults(limits = {}) {
  const { maxStringChars = 4096, maxDepth = 12, maxItems = 100, maxLineBytes = 16384 } = limits;
  return { maxStringChars, maxDepth, maxItems, maxLineBytes };
}
function checkRedactOptions(redact, limits) {
  if (redact !== void 0) checkRules(redact);
  if (limits !== void 0) checkLimits(limits);
}
function checkRules(redact) {
  if (!isObject(redact)) throw discreetly("redact", "an object", redact);
  checkKnown("redact", redact, ["keys", "patterns", "secrets", "allow", "args"]);
  checkList("keys", redact.keys, "a name or a RegExp", isTextOrPattern);
  checkList("patterns", redact.patterns, "a RegExp", types.isRegExp);
  checkList("secrets", redact.secrets, `a string of at least ${MIN_SECRET_CHARS} characters`, isSecretOrUnset);
  checkList("allow", redact.allow, "a name, a value or a RegExp", isTextOrPattern);
  if (redact.args !== void 0 && redact.args !== "redacted" && redact.args !== "digest") {
    throw badOption("redact.args", '"redacted" or "digest"', redact.args);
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

// src/redact/rules/code.ts
var NEVER_A_VALUE = anyOf(
  [
    /[[{(|>](?:\s|$|["'\]}]|\.\.\.)/,
    // a structure opens
    /\\["']/,
    // an escaped string, which is read once it is unescaped
    /--?[a-z-]+(?:\s|$)/,
    // the next flag
    /(?:await|new|async|function|lambda|typeof|require|yield|void|not|this|self|None|True|False|null|nil)(?![\w!#$%*@^+/-])/,
    /(?:str|[Ss]tring|bytes|int|number|bool|boolean|any|unknown|Optional|![A-Za-z]+ )(?![\w!#$%*@^+/-])/,
    /![A-Za-z]{3,12} [\w/|]/
    // a YAML tag
  ],
  "^(?:%)"
);
var NAME_THEN = /^[&*!]?([A-Za-z_$][\w$]*(?:(?:\??\.#?|::|->)[A-Za-z_$][\w$]*)*)(?:([([<])|!?([,;)}](?=[,;:)}\]]{0,4}(?:\s|$|["']|[a-z]{3,30}[=:]))|(?=\s|$)))/;
var ARGUMENTS = /^[([<](?:["'`\s]|$|[)\]](?![\w!#$%@^])|\*?[\w.]+(?:[)\]>]+(?![\w!#$%@^)\]>])|[([][\w"')]|[=:][\w"' .]+[,)\]]|,? ))/;
var KNOWN_OBJECT = /^(?:self|this|os|process|config|settings|args|options|env|var|secrets)\./;
var WORD_THEN_WORD = /^[\w\u00c0-\uffff-]+(?:'[a-z]+)?[.,;:]? [A-Za-z\u00c0-\uffff]/;
var FIRST_WORD_OF_PROSE = anyOf(
  [
    /an?|the|is|are|was|not?|must|should|can(?:not)?|does|has|this|that|it|you|your|please|see|use|set|enter|too/,
    /expected|unexpected|invalid|incorrect|wrong|missing|required|expired|failed|unable|unknown|denied|permission/,
    /command|empty|error|ok|valid|unset|found|true|false|null/
  ],
  "^(?:%)(?:$|[\\s,;)}\\]]|[.:](?:\\s|$))",
  "i"
);
function isCode(text2, isTight, scan) {
  if (NEVER_A_VALUE.test(text2) || !isTight && /^(?:\([\w.]*[,:) ]|\/[[^(]|https?:\/\/)/.test(text2)) return true;
  const [whole = "", name, opener, closer = ""] = NAME_THEN.exec(text2) ?? [];
  if (name === void 0) return false;
  if (opener) return ARGUMENTS.test(text2.slice(whole.length - 1)) && (!isTight || isIdentifier(name));
  if (KNOWN_OBJECT.test(name)) return true;
  if (!isIdentifier(name)) return false;
  const isInList = /[,)}]/.test(closer) || /^ [}|?]/.test(text2.slice(whole.length));
  const isMember = /\.|::|->/.test(name);
  const namesSecret = isSensitive(scan.verdictOn(name));
  if (isTight) return isInList && (isMember || namesSecret);
  return isInList || closer === ";" || isMember || namesSecret && /_|[a-z][A-Z]/.test(name);
}
function isProse(text2, word, mayBePhrase) {
  return FIRST_WORD_OF_PROSE.test(text2) || !mayBePhrase && WORD_THEN_WORD.test(text2) && !isOpaque(word);
}

// src/redact/rules/operand.ts
var WORD = /(?:[^\s"'`;,&\\<]|["'`](?=\w)|(?!&&)[;,&](?![\s"']|$|(?:[A-Z]?[a-z]{2}|[A-Z]{3})[\w .-]{0,30}=[^=])|\\(?![nr"'\s])|<(?!\/[\w:]{1,40}>))+/y;
var BARE = {
  query: /(?:[^\s"'`&<>\\)]|'(?=\w)|\)(?!\]))+/y,
  line: /(?:[^\r\n \\]| (?![ #]|$)|\\(?![nr"]))+/my,
  element: /(?:[^<\s]|[ \t]{1,8}(?=[^<\s]))+/y
};
var HEADER_VALUE = /(?:[^\r\n"'`\\]|(?<==)"[^"\r\n]{0,1000}")*/y;
var OPENING_QUOTE = /^(?:[bruf$@]|Some\(|Secret(?:Str)?\(|\[\]byte\()?("""|'''|["'`])/;
var AFTER_A_STRING = /^(?:\s|$|[),;+\]}.])/;
var TEMPLATE = /^(?:\$?\{\{.*\}\}|\$\{.*\}|\$\(.*\)|<[A-Za-z _-]{1,60}>(?!\w))/;
var OTHER_SCHEME = /^[A-Z][A-Za-z-]{2,20} (?=[^\s"']{12})/;
function findOperand(text2, slot, scan, found) {
  const { at, verdict } = slot;
  const opening = text2.slice(at, at + JUDGED_CHARS + 8);
  const first = closesString(text2, at) ? void 0 : locate(opening, slot, scan);
  if (!first || findNamed(opening.slice(...first), verdict).length === 0) return at;
  const [start, end] = first[1] >= JUDGED_CHARS && locate(text2.slice(at), slot, scan) || first;
  for (const span of findNamed(text2.slice(at + start, at + end), verdict)) {
    found.push([at + start + span[0], at + start + span[1]]);
  }
  return at + end;
}
function closesString(text2, at) {
  const quote3 = text2[at] ?? "";
  if (!/["'`]/.test(quote3) || !AFTER_A_STRING.test(text2.slice(at + 1, at + 2))) return false;
  const before = text2.slice(Math.max(0, at - JUDGED_CHARS), at);
  return before.slice(before.lastIndexOf("\n") + 1).split(quote3).length % 2 === 0;
}
function read(pattern, text2, at) {
  pattern.lastIndex = at;
  return pattern.exec(text2)?.[0] ?? "";
}
function locate(text2, { verdict, syntax }, scan) {
  const opening = text2.slice(0, JUDGED_CHARS);
  const quote3 = OPENING_QUOTE.exec(opening);
  if (quote3) return [quote3[0].length, closingQuote(text2, quote3[0].length, quote3[1])];
  const isTight = syntax === "word" || syntax === "query";
  if (syntax === "literal" || verdict === "private" && !isTight) return void 0;
  if (verdict === "cookie" && syntax !== "query") {
    return /^[^\s=]+=/.test(opening) ? [0, read(HEADER_VALUE, text2, 0).length] : void 0;
  }
  const scheme = SCHEME.exec(opening) ?? (verdict === "authorization" ? OTHER_SCHEME.exec(opening) : null);
  const start = scheme?.[0].length ?? 0;
  if (TEMPLATE.test(opening.slice(start))) return void 0;
  if (scheme && /^\w+="/.test(opening.slice(start))) return [start, read(HEADER_VALUE, text2, 0).length];
  const phrase = verdict === "secret" || verdict === "seed" ? SEED_PHRASE.exec(opening) : null;
  if (phrase && !isProse(opening, "", true)) return [0, phrase[0].length];
  const mayBePhrase = syntax === "line" && !scheme && (verdict === "secret" || verdict === "listed");
  const value = withoutClosers(read(syntax === "line" && !mayBePhrase ? WORD : BARE[syntax] ?? WORD, text2, start));
  if (scheme || syntax === "query" || syntax === "element") return [start, start + value.length];
  if (verdict === "token" && /^\d{1,3}$/.test(value)) return void 0;
  if (isCode(opening, isTight, scan) || !isTight && isProse(opening, value, mayBePhrase)) return void 0;
  return syntax === "expression" && verdict !== "listed" && !isOpaque(value) ? void 0 : [0, value.length];
}
function closingQuote(text2, start, quote3) {
  for (let end = start; end < text2.length; end++) {
    const isDoubled = quote3 === "'" && text2.startsWith("''", end);
    if (text2[end] === "\\" || isDoubled) end++;
    else if (text2.startsWith(quote3, end)) return end;
  }
  return text2.length;
}
function withoutClosers(value) {
  const closers = /[)\]},;"']{1,4}$/.exec(value.slice(-4));
  return closers && !/[([{]/.test(value) ? value.slice(0, -closers[0].length) : value;
}

// src/redact/rules/blocks.ts
var BLOCK_START = /(?:[|>][+-]?)?\r?\n/y;
var BLOCK_LINE = /([ \t]*(?:- +)?)([^\r\n]*)\r?\n?/y;
var MAX_MAP_LINES = 32;
var BRACKETED = /(?=[[({]\s{0,40}["']|\{\s{0,40}\w{1,40}: )[[({][^[\](){}]{0,4000}/y;
var QUOTED_ITEM = /(?:(?<![\w-])([\w-]{1,100})["']?\s{0,9}[:=]\s{0,9})?(?:"([^"\n]*)"|'([^'\n]*)')(?!\s{0,9}:)/dg;
var MANIFEST_DATA = /^([ \t]{0,40})(?:stringData|data):[ \t]*\r?\n((?:\1[ \t].*(?:\r?\n|$)){1,500})/dgm;
var MANIFEST_VALUE = /^[ \t]+(?:[\w.-]{1,253}: +)?(?![\w.-]{1,253}:(?: |$))["']?([^\s"'|>$][^\r\n"']*)/dgm;
function findInBlock(text2, slot, indent, scan, found) {
  BLOCK_START.lastIndex = slot.at;
  if (!BLOCK_START.test(text2)) return void 0;
  const isText = text2[slot.at] === "|" || text2[slot.at] === ">";
  const lines = linesBelow(text2, BLOCK_START.lastIndex, indent, isText ? Infinity : MAX_MAP_LINES);
  if (isText && lines.length > 0) {
    found.push([lines[0][0], lines.at(-1)[1]]);
    return lines.at(-1)[1];
  }
  for (const [start, end] of lines) {
    const [label2 = "", name] = /^(?:([\w.-]+):(?: +|$))?/.exec(text2.slice(start, Math.min(end, start + 100)));
    if (name !== void 0 && !isSensitive(inherit(slot.verdict, scan.verdictOn(name)))) continue;
    const isValue = label2 === "" && /^[ \t]"/.test(text2.slice(start - 1, start + 1)) && text2[start - 2] !== "-";
    findOperand(
      text2,
      { at: start + label2.length, verdict: isValue ? slot.verdict : "doubtful", syntax: "line" },
      scan,
      found
    );
  }
  return slot.at;
}
function linesBelow(text2, at, indent, maxLines) {
  const lines = [];
  BLOCK_LINE.lastIndex = at;
  for (let count = 0; count < maxLines && BLOCK_LINE.lastIndex < text2.length; count++) {
    const { 1: lead = "", 2: content = "", index } = BLOCK_LINE.exec(text2);
    if (content !== "" && lead.length <= indent) break;
    if (content !== "") lines.push([index + lead.length, index + lead.length + content.length]);
  }
  return lines;
}
function findInBrackets(text2, { at, verdict }, scan, found) {
  BRACKETED.lastIndex = at;
  const inside = BRACKETED.exec(text2)?.[0];
  if (inside === void 0) return void 0;
  for (const item of inside.matchAll(QUOTED_ITEM)) {
    const [start, end] = item.indices[2] ?? item.indices[3];
    const own = item[1] === void 0 ? verdict : inherit(verdict, scan.verdictOn(item[1]));
    for (const span of findNamed(inside.slice(start, end), own))
      found.push([at + start + span[0], at + start + span[1]]);
  }
  return at;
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

// src/redact/rules/assignments.ts
var ASSIGNMENT = /(?:=|:(?!:|\/\/))(?<=([\w.\u3040-\ud7a3-]{1,100})(["'`*]{0,2}\]?)([ \t]{0,40}[?+!]?)[:=])(?:={1,2}|>)?(?:\*\* )?[ \t]{0,40}/g;
var LINE_START = /(?:^|\n)([ \t]*(?:- |[<>] )?)["']?$/;
var TYPE_THEN_SIGN = /&?(?:'static )?[A-Za-z][\w.[\]| ]{1,30} = /y;
function findAssignments(text2, scan, found) {
  ASSIGNMENT.lastIndex = 0;
  for (let match; match = ASSIGNMENT.exec(text2); ) {
    const [sign, name = "", closer = "", space = ""] = match;
    const nameAt = match.index - space.length - closer.length - name.length;
    const isQuery = sign === "=" && (text2[nameAt - 1] === "?" || text2[nameAt - 1] === "&");
    const verdict = verdictAt(text2, nameAt, name, isQuery, scan);
    if (!isSensitive(verdict)) continue;
    const indent = LINE_START.exec(text2.slice(Math.max(0, nameAt - 64), nameAt))?.[1];
    const slot = {
      at: ASSIGNMENT.lastIndex,
      verdict,
      syntax: isQuery ? "query" : syntaxOf(space + sign, indent)
    };
    const isGlued = sign === ":" && closer === "" && !/["']/.test(text2[slot.at] ?? "");
    const isSwitch = /^\s[/-]$/.test(text2.slice(Math.max(0, nameAt - 2), nameAt));
    if (isGlued && !isSwitch && /[:/]/.test(text2[nameAt - 1] ?? "")) continue;
    if (isGlued && isSwitch) slot.syntax = "word";
    if (verdict !== "listed" && (sign.startsWith("==") || isGlued && verdict === "token")) slot.verdict = "doubtful";
    TYPE_THEN_SIGN.lastIndex = slot.at;
    if (sign === ": " && TYPE_THEN_SIGN.test(text2))
      Object.assign(slot, { at: TYPE_THEN_SIGN.lastIndex, syntax: "literal" });
    const isYaml = indent !== void 0 && sign[0] === ":";
    const end = (isYaml ? findInBlock(text2, slot, indent.length, scan, found) : void 0) ?? findInBrackets(text2, slot, scan, found);
    ASSIGNMENT.lastIndex = end ?? findOperand(text2, slot, scan, found);
  }
}
function syntaxOf(sign, indent) {
  if (sign === "=") return "word";
  if (sign.includes("==")) return "literal";
  if (sign.includes("=")) return indent === "" ? "line" : "expression";
  return indent === void 0 ? "inline" : "line";
}
function verdictAt(text2, nameAt, name, isQuery, scan) {
  const verdict = scan.verdictOn(name);
  const isInUrl = isQuery || nameAt === 0 && text2[name.length] === "=";
  if (isInUrl && /(?:^sig|signature)$/i.test(name) && !scan.isAllowed(name)) return "token";
  if (verdict === "grant" && isInUrl) return "doubtful";
  if (text2[nameAt - 1] !== " " || !/^(?:key|token|phrase|code)$/i.test(name) || verdict === "listed") return verdict;
  const qualifier = /[A-Za-z]+ $/.exec(text2.slice(Math.max(0, nameAt - 16), nameAt))?.[0] ?? "";
  const qualified = scan.verdictOn(qualifier + name);
  return scan.isAllowed(name) || qualified === "public" && text2[nameAt + name.length] === "=" ? verdict : qualified;
}

// src/redact/rules/carriers.ts
var PASSWORD = /password|identified|securestring|requirepass|masterauth/i;
var CLOSING_TAG = /<\//;
var QUOTE_AND_COMMA = /["'],/;
var CARRIERS = {
  "flag and value": {
    hint: /(?:^|[\s"'])--?[A-Za-z][\w.-]/,
    // Not before another flag, a redirection, or a help text's `TOKEN   what it is`.
    lead: /(?<![^\s"'])--?([A-Za-z][\w.-]{1,60})[ \t]{1,40}(?:\\\r?\n[ \t]{0,40})?(?!-[a-z-]{1,60}(?:[\s=]|$)|[<>|]{0,2}\s|[A-Z_]{1,40} {2})/g,
    syntax: "word"
  },
  "name and value fields": {
    hint: /value/i,
    lead: /(?:name|key)["']?[ \t]{0,9}[:= ][ \t]{0,9}["']?([\w./:-]{1,100})["']?[\s,]{1,80}(?:(?:--)?type[ =]"?\w{1,20}"? )?(?:--)?["']?(?:parameter)?value["']?[ \t]{0,9}[:= ][ \t]{0,9}/gi,
    syntax: "word"
  },
  "XML element": {
    hint: CLOSING_TAG,
    lead: /<(?:\w{1,20}:)?([\w.-]{1,100})(?: [^<>]{0,200})?>\s{0,80}(?:<!\[CDATA\[)?(?![\s<])/g,
    syntax: "element"
  },
  "XML element with a name attribute": {
    hint: CLOSING_TAG,
    lead: / (?:name|key)="([\w.:-]{1,100})"[^<>]{0,80}>(?=[^<\n]{1,2000}<\/)/g,
    syntax: "element"
  },
  "XML name and value elements": {
    hint: CLOSING_TAG,
    lead: />([\w.-]{1,100})<\/(?:key|name)>\s{0,80}<(?:string|value)>/gi,
    syntax: "element"
  },
  "multipart field": {
    hint: /form-data/,
    lead: /; name="([^"\r\n]{1,100})"\r?\n(?:Content-[^\r\n]{1,100}\r?\n){0,3}\r?\n/g,
    syntax: "element"
  },
  "pair in a call or a list": {
    hint: QUOTE_AND_COMMA,
    // Not before another name, as in `['password', 'email']`.
    lead: /[([]\s{0,40}["']#?([\w.-]{1,100})["'],\s{0,40}(?!["'](?:user(?:name)?|email|name|id|[a-z]{1,20}_(?:token|key|secret))["'])(?=(?:"[^"\n]{1,2000}"|'[^'\n]{1,2000}')\s{0,40}[)\]])/g,
    syntax: "literal"
  },
  "user and password in a call": {
    hint: QUOTE_AND_COMMA,
    lead: /(?:auth=?|login|authenticate|credentials?|getConnection|mysqli(?:_connect)?|PDO)\((?:[^,()\n]{1,200}, ?)?["'][^"'\n]{1,100}["'], ?(?=["'][^"'\n]{1,200}["']\))/gi,
    syntax: "literal",
    verdict: "secret"
  },
  setter: { hint: /\(["']/, lead: /\((?<=\b(?:set|with)_?(\w{1,60})\()/g, syntax: "literal" },
  "builder or constructor": {
    hint: /\(["']/,
    lead: /\((?<=(?:\.|new )(\w{1,60})\()/g,
    syntax: "literal",
    verdict: "doubtful"
  },
  "filling a password field": {
    hint: /\.(?:fill|type|send_?[kK]eys)\(/,
    lead: /password[^\n()]{0,30}\)\.(?:fill|type|send_?keys)\(|\.(?:fill|type)\([^\n(),]{0,40}password[^\n(),]{0,20}, ?/gi,
    syntax: "literal",
    verdict: "secret"
  },
  "Terraform variable": {
    hint: /variable "/,
    lead: /variable "([\w-]{1,100})" \{[^{}]{0,300}?default {1,20}= /g,
    syntax: "literal"
  },
  "fallback for a variable": {
    hint: /(?:\|\||\?\?| or) ["']/,
    lead: /(?<!\w)(\w{3,100})["']?[\])]? (?:\|\||\?\?|or) /g,
    syntax: "literal"
  },
  "directive and value": {
    hint: /(?:ENV|ARG|setx?|[Ss]et[Ee]nv|define|_header|config) /,
    lead: /\b(?:ENV|ARG|setx?|[Ss]et[Ee]nv|define|\w{1,12}_header|config)(?: -{1,2}\w{1,12}){0,3} {1,9}["']?((?=[\w/:]{0,100}[A-Z_.-])[\w./:-]{1,100}|password|token)["']? {1,40}(?![=\s-])/g,
    syntax: "inline"
  },
  "netrc and other lines of words": {
    hint: PASSWORD,
    lead: /(?:^[ \t]{0,40}(?:password|requirepass|masterauth)[ \t]{1,40}(?=\S{1,256}[ \t]{0,9}$)|\b(?:machine|login) \S{1,253}\s{1,40}password[ \t]{1,40})(?![=:\s]|String\b)/gm,
    syntax: "word",
    verdict: "secret"
  },
  "SQL and PowerShell passwords": {
    hint: PASSWORD,
    lead: /\b(?:identified (?:with \w{1,40} )?by|(?:with|encrypted|login|set|user \S{1,64}) password|ConvertTo-SecureString(?: -String)?) {1,9}(?!`)/gi,
    syntax: "literal",
    verdict: "secret"
  },
  "Redis, FTP and IMAP logins": {
    hint: /AUTH |PASS |LOGIN /,
    lead: /\b(?:AUTH(?: PLAIN| default)?|PASS|LOGIN \S{1,100}) /g,
    syntax: "word",
    verdict: "doubtful"
  },
  Bearer: {
    hint: /Bearer /,
    lead: /\bBearer {1,9}(?!\w{1,20}="|(?:[Tt]okens?|[Aa]uth[a-z]{0,12}|[a-z]{1,3}|scheme|header|prefix|credentials?|bonds?|with|from)\.?(?![\w.-]))/g,
    syntax: "word",
    verdict: "token"
  },
  "Basic, and bearer in lower case": {
    hint: /bearer |basic /i,
    lead: /\b(?:bearer|BEARER|Basic(?= [A-Za-z\d+/]{12})) {1,9}/g,
    syntax: "word",
    verdict: "doubtful"
  },
  sentence: {
    hint: /(?:password|passphrase|secret|token|key|credentials?|auth)["']?[: \t]/i,
    lead: /(?:password|passphrase|secret|token|key|credentials?|auth)\b(?<=\b((?:[a-z]{1,16}[ _-]){0,2}[a-z]{1,30}))["']?(?: (?:is|was|to|of|provided|used|for \S{1,40}(?: is)?))?:?[ \t]{1,40}(?:(?:\||->|<-|\u2192) )?(?=["'`]?[^\s([{<>=:][^\s([{<>]{5,40}(?![([{<>]))/gi,
    syntax: "inline",
    verdict: "doubtful"
  }
};
var ROWS = Object.values(CARRIERS);
function findCarried(text2, scan, found) {
  for (const { hint, lead, syntax, verdict } of ROWS) {
    if (!hint.test(text2)) continue;
    lead.lastIndex = 0;
    for (let match; match = lead.exec(text2); ) {
      const named = match[1] === void 0 ? verdict : scan.verdictOn(match[1]);
      if (!isSensitive(named)) continue;
      lead.lastIndex = findOperand(text2, { at: lead.lastIndex, verdict: verdict ?? named, syntax }, scan, found);
    }
  }
}

// src/redact/rules/commands.ts
var USER_AND_PASSWORD = /\s(?:-[a-zA-Z]{0,4}[uUa]|--(?:proxy-)?user|--auth)[ =]?["']?(?!-)[^\s:,"']{0,100}[:,](?!\/\/)/g;
var COMMANDS = {
  curl: {
    program: /curl/,
    flags: [
      [/\s(?:-u|--user) ?["']?(?=[^\s:]{16,200}:["']?(?:\s|$))/g, "doubtful"],
      [USER_AND_PASSWORD],
      [/\s-b /g, "cookie"]
    ]
  },
  "user and password": { program: /https?|xh|lftp/, flags: [[USER_AND_PASSWORD]] },
  "-p with the password attached": {
    program: /mysql\w{0,8}|mariadb(?:-\w{1,8})?|7z[az]?|(?:un)?rar/,
    flags: [[/\s-p(?=\S)/g]]
  },
  "-p after login": {
    program: /(?:docker|podman|buildah|skopeo|oras|registry|az|cf|oc|nerdctl|crane auth) login/,
    flags: [[/\s-p[ =]?/g]]
  },
  "-p": {
    program: /mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell|useradd|usermod|rabbitmqadmin/,
    flags: [[/\s-p ?/g]]
  },
  "-p before another command": { program: /sshpass/, flags: [[/(?:^|sshpass) {1,9}-p ?/g]] },
  "-P": { program: /sqlcmd|bcp|[io]sql|(?:un)?zip|ipmitool|mosquitto_[ps]ub/, flags: [[/\s-P ?/g]] },
  "-a": { program: /(?:redis|valkey|keydb)-cli/, flags: [[/\s(?:-a|auth|AUTH) /g]] },
  "-w": { program: /ldap[a-z]{3,8}|security add-\w{1,10}-password/, flags: [[/\s-w ?/g]] },
  "-t": { program: /doctl|codecov|flyctl|vercel/, flags: [[/\s-t /g, "doubtful"]] },
  SNMP: { program: /snmp[a-z]{3,8}/, flags: [[/\s-[cAX] /g]] },
  Samba: { program: /smbclient|rpcclient/, flags: [[/\s(?:-U|--user)[ =]?["']?[^\s%]{1,100}%/g]] },
  OpenSSL: { program: /openssl/, flags: [[/\s(?:["']?pass:|-[kK] |-hmac )/g]] },
  "ssh-keygen": { program: /ssh-keygen/, flags: [[/\s-[NP] /g]] },
  // With -n it takes no file.
  htpasswd: { program: /htpasswd/, flags: [[/^ -(?=\w{0,4}b)(?:(?=\w{0,4}n)\w{1,5}|\w{1,5} \S{1,200}) \S{1,100} /g]] },
  "after a user": {
    program: /rabbitmqctl (?:add_user|change_password)|net user|cf auth|mc alias set \S{1,40} \S{1,200}/,
    flags: [[/^ \S{1,100} (?!\/)/g]]
  },
  "net use": { program: /net use/, flags: [[/\s\/user:\S{1,100} (?!\/)/gi]] },
  "after login": {
    program: /(?:vault|wandb|cargo|snyk) (?:login|auth)|add-authtoken/,
    flags: [[/^ (?!-)/g, "doubtful"]]
  },
  "a stored secret": {
    program: /secret set|secrets? create|put-parameter(?=.{0,300}SecureString)/,
    flags: [[/\s(?:--body|-b|--value)[ =]/g]]
  },
  "Kubernetes secret": {
    program: /create secret/,
    flags: [[/\s--from-literal[ =]["']?(?!user(?:name)?=)[\w.-]{1,100}=/g]]
  }
};
var ROWS2 = Object.values(COMMANDS);
var REST_OF_COMMAND = /(?:[^\n;|&\\]|\\[^]|[;|&](?![\s&|]))*/y;
var READS_A_SECRET = /-stdin|sudo -S|passwd\b|--with-token|secrets? (?:put|set|create)|--passphrase-fd/;
var PIPED = /\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) (?=\S[^|\n]{0,300}\|([^|\n]{0,200}))/g;
var anyProgram;
function findInCommands(text2, scan, found) {
  if (text2.includes("|") && READS_A_SECRET.test(text2)) findPiped(text2, scan, found);
  anyProgram ??= new RegExp(
    `\\b(?:${ROWS2.map(({ program }) => `(${program.source})`).join("|")})(?:\\.exe)?(?= )`,
    "g"
  );
  const searchedUpTo = [];
  anyProgram.lastIndex = 0;
  for (let match; match = anyProgram.exec(text2); ) {
    const row = match.indexOf(match.slice(1).find(Boolean), 1) - 1;
    const at = Math.max(anyProgram.lastIndex, searchedUpTo[row] ?? 0);
    if (at === anyProgram.lastIndex) searchedUpTo[row] = findInArguments(text2, at, ROWS2[row].flags, scan, found);
  }
}
function findPiped(text2, scan, found) {
  PIPED.lastIndex = 0;
  for (let match; match = PIPED.exec(text2); ) {
    if (!READS_A_SECRET.test(match[1])) continue;
    PIPED.lastIndex = findOperand(text2, { at: PIPED.lastIndex, verdict: "secret", syntax: "word" }, scan, found);
  }
}
function findInArguments(text2, start, flags, scan, found) {
  REST_OF_COMMAND.lastIndex = start;
  const rest = REST_OF_COMMAND.exec(text2)[0];
  let searchedUpTo = start + rest.length;
  for (const [lead, verdict = "secret"] of flags) {
    let end = start;
    for (const { 0: flag, index } of rest.matchAll(lead)) {
      const at = start + index + flag.length;
      if (at >= end) end = findOperand(text2, { at, verdict, syntax: "word" }, scan, found);
    }
    searchedUpTo = Math.max(searchedUpTo, end);
  }
  return searchedUpTo;
}

// src/redact/rules/escapes.ts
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
function unescape(source) {
  if (source.search(ESCAPE) < 0) return void 0;
  const origins = new Uint32Array(source.length + 1);
  let [length, read2] = [0, 0];
  const text2 = source.replace(ESCAPE, (escape, at) => {
    const meaning = meaningOf(escape);
    while (read2 < at) origins[length++] = read2++;
    if (meaning !== "") origins[length++] = at;
    read2 += escape.length;
    return meaning;
  });
  while (read2 <= source.length) origins[length++] = read2++;
  return { text: text2, sourceOf: ([start, end]) => [origins[start], origins[end]] };
}
function meaningOf(escape) {
  if (escape[0] === "\x1B") return "";
  if (escape[0] === "%") return String.fromCharCode(parseInt(escape.slice(1), 16));
  if (escape[1] === "u") return String.fromCharCode(parseInt(escape.slice(2), 16));
  if (escape[1] === "#") return String.fromCharCode(parseInt(escape.slice(2), 10));
  return MEANINGS[escape] ?? escape[1];
}

// src/redact/rules/known.ts
var MIN_FOUND_CHARS = 8;
var OPENING_CHARS = 12;
var BASE64_CHAR = /[\w+/=-]/;
var WORTH_A_VERDICT = /pass|pw|secret|token|key|auth|cred|pat|jwt|mnemonic|phrase|cookie/i;
var KnownSecrets = class {
  /** Each form, and whether it is base64. */
  forms = /* @__PURE__ */ new Map();
  openings;
  shortestChars = Infinity;
  longestChars = 0;
  /** Returns whether the secret is new. */
  add(secret) {
    if (this.forms.has(secret)) return false;
    const encoded = encodeURIComponent(secret.toWellFormed());
    for (const form of base64Forms(secret)) this.forms.set(form, true);
    for (const form of [secret, encoded, encoded.replaceAll("%20", "+")]) this.forms.set(form, false);
    this.shortestChars = Math.min(this.shortestChars, secret.length);
    this.longestChars = Math.max(this.longestChars, encoded.length, 2 * secret.length);
    this.openings = void 0;
    return true;
  }
  mayBeIn(text2) {
    if (text2.length < this.shortestChars) return false;
    this.openings ??= new RegExp([...this.forms.keys()].map((form) => literal(form.slice(0, OPENING_CHARS))).join("|"));
    return this.openings.test(text2);
  }
  find(text2, found) {
    if (!this.mayBeIn(text2)) return;
    for (const [form, isBase642] of this.forms) {
      for (let from = 0, start; (start = text2.indexOf(form, from)) >= 0; ) {
        let end = start + form.length;
        while (isBase642 && start > from && BASE64_CHAR.test(text2[start - 1]) && text2[start - 1] !== "=") start--;
        while (isBase642 && BASE64_CHAR.test(text2[end] ?? "")) end++;
        found.push([start, end]);
        from = end;
      }
    }
  }
};
function literal(text2) {
  return text2.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
function base64Forms(secret) {
  const bytes = Buffer.from(secret);
  const groups = [0, 1, 2].map((skip) => bytes.subarray(skip, bytes.length - (bytes.length - skip) % 3));
  const forms = groups.flatMap((group) => [group.toString("base64"), group.toString("base64url")]);
  return [...forms, bytes.toString("base64")].filter((form) => form.length >= MIN_FOUND_CHARS);
}
function secretsIn(env, verdictOn2, hasOwnNames) {
  const secrets = [];
  for (const name of Object.keys(env)) {
    const value = env[name];
    if (typeof value !== "string" || value.length < MIN_FOUND_CHARS || /^(?:OLD)?PWD$/.test(name)) continue;
    const password = value.includes("@") ? /^[\w+]+:\/\/[^:/@]*:([^@]+)@/.exec(value)?.[1] : void 0;
    if (password !== void 0 && isOpaque(password)) secrets.push(password);
    if (!hasOwnNames && !WORTH_A_VERDICT.test(name)) continue;
    for (const span of findNamed(value, verdictOn2(name))) secrets.push(value.slice(...span).trim());
  }
  return secrets.filter((secret) => secret.length >= MIN_FOUND_CHARS);
}

// src/redact/rules/nearby.ts
var SECRET_WORD = /pass(?:w|ph)|pwd|secret|token|key|credential|auth/i;
var LITERAL = /(["'`])([^\s"'`\\$<>{}()[\],;]{10,256})\1/g;
var OWN_NAME = /([\w-]+)["']?\]? ?(?:=>|[:=]) ?$/;
var NAME2 = /[A-Za-z][\w-]{2,}/g;
var NEAR_CHARS = 48;
var USER_FLAG = /\s(?:-[uU]|--user(?:name)?)[ =]/;
var PASSWORD_FLAG = /\s-[pPwW] ?["']?([^\s"':]{8,256})/dg;
function looksGenerated(value) {
  const isSlug2 = value.split(/[_./-]/).some((piece) => piece.length >= 4 && /^[a-z]*[g-z][a-z]*$/.test(piece) && piece !== value && isIdentifier(piece));
  return isOpaque(value) && !isReference(value) && !isSlug2;
}
function findNearNames(text2, scan, found) {
  if (!/["'`]/.test(text2) || !SECRET_WORD.test(text2)) return;
  for (const { 0: literal2, 2: value = "", index } of text2.matchAll(LITERAL)) {
    const before = text2.slice(Math.max(0, index - NEAR_CHARS), index).split("\n").at(-1);
    const after = text2.slice(index + literal2.length, index + literal2.length + NEAR_CHARS).split("\n")[0];
    const near = `${before} ${after}`;
    if (!SECRET_WORD.test(near) || after.startsWith(":") || !looksGenerated(value)) continue;
    const ownName = OWN_NAME.exec(before)?.[1];
    if (ownName !== void 0 && !/^(?:string|str|val|value|default|text)$/i.test(ownName)) continue;
    const saysSecret = (name) => isSensitive(scan.verdictOn(name)) && !/^keys?$/i.test(name);
    if (near.match(NAME2)?.some(saysSecret)) found.push([index + 1, index + literal2.length - 1]);
  }
}
function findNearUsers(text2, found) {
  if (!USER_FLAG.test(text2)) return;
  for (const { 1: value = "", index, indices } of text2.matchAll(PASSWORD_FLAG)) {
    const near = text2.slice(Math.max(0, index - 2 * NEAR_CHARS), indices[1][1] + NEAR_CHARS);
    if (USER_FLAG.test(near) && looksGenerated(value)) found.push(indices[1]);
  }
}

// src/redact/rules/random.ts
var RUN = /(?<![\w+/.~-])[\w+/.~-]{20}[\w+/.~-]*={0,2}/g;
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
    /AAAA[BCE]|MI[IG]|MF[kw]|MCow|12D3Koo|16Uiu2|iVBOR|R0lGOD|UklGR|JVBER|UEsDB|H4sI/,
    /(?:PL[\w-]{32}|1[\w-]{32}|1[\w-]{43})$/
    // YouTube's playlists and Google Drive's files
  ],
  "^(?:%)"
);
var UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
var PUBLIC_LEAD = (
  // eslint-disable-next-line no-control-regex
  /(?:base64,|sha\d{1,3}[:=]|h1:|ssh-\w+ |nistp\d+ |[A-Za-z\d+/]{40}\r?\n|-----\s{1,4}|[%\\]|\x1b\[)$/i
);
var NAME_BEFORE = /(?<![\w-])([A-Za-z][\w-]*(?: key| token)?)["'\]]{0,2}( ?[:=] ?| is | |>)["'[<]{0,2}$/;
var HASH_BYTES = [28, 32, 48, 64];
var NEXT_PART = /:[\w+/-]{16,256}={0,2}/y;
var LEAD_CHARS = 48;
function findRandom(text2, scan, found, isPublic) {
  RUN.lastIndex = 0;
  for (let match; match = RUN.exec(text2); ) {
    const { 0: whole, index } = match;
    const run = whole.slice(0, lengthWithoutFullStop(whole));
    const isPath2 = /[/+]/.test(run) && !isBase64(run);
    for (const { 0: word, index: offset } of isPath2 ? run.matchAll(PATH_STEP) : [{ 0: run, index: 0 }]) {
      const finding = judge(word, isPath2, scan);
      if (finding === "secret" || finding === "random" && !isPublic && !followsPublicName(text2, index, scan)) {
        const end = NEXT_PART.lastIndex = index + offset + word.length;
        found.push([index + offset, NEXT_PART.test(text2) ? NEXT_PART.lastIndex : end]);
      }
    }
    RUN.lastIndex = index + whole.length;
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
function judge(word, isInPath, scan) {
  if (FILE_EXTENSION.test(word.slice(-10)) || PUBLIC_SHAPE.test(word)) return "harmless";
  const prefix = PREFIX.exec(word)?.[0] ?? "";
  const body = word.slice(prefix.length, prefix.length + JUDGED_CHARS);
  const labels = wordsOf(prefix);
  const isId = ID_LABEL.test(labels[0] ?? "") || labels.at(-1) === "id" || BUILD_LABEL.test(labels[0] ?? "") && !isMixed(body);
  const saysCredential = labels.some((label2) => CREDENTIAL_LABEL.test(label2));
  if (saysCredential && !isId && UUID.test(word.slice(-36))) return "secret";
  if ((saysCredential || !isId && labels.some((label2) => WEAK_LABEL.test(label2))) && isRandom(body, 16)) {
    return labels.length === 1 && isInPath ? "random" : "secret";
  }
  if (isId || !isRandom(body, isMixed(body) ? 18 : 22)) return "harmless";
  if (prefix === "") return isInPath ? "harmless" : judgeBare(word, scan);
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
  const isAbbreviation = /^[A-Za-z\d]{2,}[_-]$/.test(prefix) && (prefix.length <= 4 || !isWordy(prefix));
  return body.length >= 28 || isAbbreviation && !isInPath && !/^[0-3]/.test(body) || /^[a-z]+_\w{8}_/.test(prefix + body);
}
function judgeBare(word, scan) {
  if (/^[a-z\d]{40,}$/.test(word) && /[g-z]/.test(word) && /\d/.test(word)) return "random";
  const isScrambled = /[a-z]/.test(word) && /^.{4}(?:[^A-Z]*[A-Z]){4}/.test(word.slice(0, JUDGED_CHARS));
  if (word.length < 30 || !isScrambled || UUID.test(word.slice(-36))) return "harmless";
  if (/(?:^|\.)(?:[a-z]{3,20}|[A-Z][a-z]{3,20})\./.test(word.slice(0, JUDGED_CHARS))) return "harmless";
  const decoded = Buffer.from(word, "base64").toString("latin1");
  if (/^[\t\n\r -~]+$/.test(decoded.slice(0, -2))) return scan.holdsSecret(decoded) ? "secret" : "harmless";
  const isStandard = /[+/=]/.test(word) && !/[_-]/.test(word);
  const isData = word.length > 2 * JUDGED_CHARS || isStandard && (word.length > 100 || HASH_BYTES.includes(decoded.length));
  return isData ? "harmless" : "random";
}
function isRandom(body, leastChars) {
  if (body.length < leastChars || /^(?:[\d_.-]+|[a-z]{1,23})$/.test(body) || isWordy(body)) return false;
  const pieces = body.split(/[_.~-]/).filter((piece) => !isIdentifier(piece));
  if (pieces.some((piece) => piece.length >= leastChars)) return true;
  return pieces.filter(isMixed).join("").length >= Math.max(10, 0.4 * body.length);
}
function followsPublicName(text2, start, scan) {
  const lead = text2.slice(Math.max(0, start - LEAD_CHARS), start);
  if (PUBLIC_LEAD.test(lead)) return true;
  const [, name, sign] = NAME_BEFORE.exec(lead) ?? [];
  if (name === void 0 || sign === " " && /^(?:after|before|next|account)$/i.test(name)) return false;
  return scan.verdictOn(name) === "public";
}

// src/redact/rules/shapes.ts
var SHAPES = {
  "sk- key (OpenAI, Anthropic and others)": /sk-[\w-]{8}/,
  GitHub: /(?:gh[pousr]_|github_pat_)\w{4}/,
  GitLab: /gl(?:pat|ptt|dt|rt|cbt|ft|imt|oas|agent|soat)-[\w-]{16}/,
  Slack: /(?:xox[a-z]|xapp|xwfp)[-.][\w.-]{4}/,
  "AWS access key": /(?:AKIA|ASIA(?=[A-Z\d]{16})|ABIA|ACCA(?=[A-Z\d]{16}))[A-Z\d]{12}/,
  "Google API key": /AIza[\w-]{20}/,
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
  JWT: /eyJ[\w-]{7,600}\.[\w-]{0,2}[\w.][\w.-]{8}/,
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
  "Mercado Pago": /APP_USR-\d{12}/,
  Twitch: /oauth:[a-z\d]{30}/,
  X: /(?<!\/)A{21}(?!A{4})[\w%]{60}[\w%]*/,
  age: /AGE-SECRET-KEY-1[A-Z\d]{20}/,
  "extended or Nostr private key": /(?:[xyzt]prv|nsec1)[A-Za-z\d]{50}/,
  "password hash": /\$(?:2[abxy]|argon2(?:id|i|d)|scrypt|apr1|[156y])\$[\w$=,./+]{20,200}/
};
var REST = /[\w-]*(?:[.~+=][\w-]+)*(?:[\w+/]{0,32}={1,2})?/y;
var KEY_BLOCK = /-----BEGIN [A-Z\d ]{0,30}(?:PRIVATE|SECRET) KEY(?: BLOCK)?-----|PuTTY-User-Key-File-\d:/g;
var KEY_BLOCK_END = /-----END [A-Z\d ]{0,40}-----|Private-MAC: \w*/g;
var KEY_BODY = /(?:\s|\\{1,4}[nr]|%0[AD]|["'+,#>]){0,80}(?:[A-Za-z\d+/%]{16}|[A-Z][\w-]{3,12}: |ssh-|ecdsa-)/y;
var KEY_TAIL = /(?<=^|\n)(?:[A-Za-z\d+/=]{1,80}\r?\n){1,64}$/;
var MAY_HOLD_SHAPE = /(?<![\w+/.~-])[\w+/.~-]{20}|sk-|gh[pousr]_|_pat_|xox|xapp|xwfp|AKIA|k_(?:live|test|prod)|whsec|\$\w{1,10}\$/;
var anyShape;
function findShapes(text2, found) {
  anyShape ??= anyOf(Object.values(SHAPES), "(?<![A-Za-z\\d+])(?:%)", "g");
  anyShape.lastIndex = 0;
  for (let match; match = anyShape.exec(text2); ) {
    REST.lastIndex = anyShape.lastIndex;
    REST.test(text2);
    const token = text2.slice(match.index, REST.lastIndex);
    if (/^(?:sk|xai|pplx|tvly)-[a-z-]+$/.test(token) && isSlug(token)) continue;
    found.push([match.index, REST.lastIndex]);
    anyShape.lastIndex = REST.lastIndex;
  }
}
function isSlug(token) {
  return token.length < 80 && isWordy(token) && !/[a-z]{15}|secret|key|test|live|proj|ant-/.test(token);
}
function findKeyBlocks(text2, found) {
  if (!text2.includes("-----") && !text2.includes("PuTTY")) return;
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

// src/redact/rules/tables.ts
var HEADER = /^[ |]{0,8}"?[A-Za-z_][\w ]{0,40}"?(?:([,;\t|]) {0,40}"?[A-Za-z_][\w ]{0,40}"?){1,40}\|?\r?\n/gm;
var RULER = /^[\s|+:=-]+$/;
var INSERT = /\(([\w\s,"`]{1,500})\)\s{0,40}VALUES\s{0,40}/gi;
var INSERTED = /[(,]\s{0,40}(?:'((?:[^']|''){0,2000})'|[^,()']{0,200}(?:\([^()]{0,200}\))?)\s{0,40}(\)(?:,\s{0,40}(?=\())?)?/dy;
function findInInserts(text2, scan, found) {
  if (!/values/i.test(text2)) return;
  INSERT.lastIndex = 0;
  for (let insert; insert = INSERT.exec(text2); ) {
    const verdicts = insert[1].split(",").map((name) => scan.verdictOn(name.trim()));
    INSERTED.lastIndex = INSERT.lastIndex;
    for (let column = 0, cell; cell = INSERTED.exec(text2); column = cell[2] ? 0 : column + 1) {
      const at = cell.indices[1]?.[0] ?? 0;
      for (const span of findNamed(cell[1] ?? "", verdicts[column] ?? "plain"))
        found.push([at + span[0], at + span[1]]);
      INSERT.lastIndex = INSERTED.lastIndex;
    }
  }
}
function findInTables(text2, scan, found) {
  HEADER.lastIndex = 0;
  for (let header2; header2 = HEADER.exec(text2); ) {
    const separator = header2[1];
    const verdicts = header2[0].split(separator).map((name) => scan.verdictOn(name.trim()));
    if (!verdicts.some(isSensitive)) continue;
    while (HEADER.lastIndex < text2.length) {
      let at = HEADER.lastIndex;
      const row = text2.slice(at, text2.indexOf("\n", at) + 1 || text2.length);
      const cells = RULER.test(row) ? [] : row.split(separator);
      if (cells.length > 0 && cells.length !== verdicts.length) break;
      for (const [column, cell] of cells.entries()) {
        const value = cell.trim().replace(/^"|"$/g, "");
        const start = at + cell.indexOf(value);
        for (const span of value.includes(" ") ? [] : findNamed(value, verdicts[column]))
          found.push([start + span[0], start + span[1]]);
        at += cell.length + 1;
      }
      HEADER.lastIndex += row.length;
    }
  }
}

// src/redact/rules/urls.ts
var AT_SIGN = /@/;
var URL_PLACES = {
  "user and password": {
    hint: AT_SIGN,
    // The password runs to the `@` before the host, since people leave `@`, `#` and `/` in it unescaped.
    pattern: /:\/\/[^\s:/?#"']{0,100}:(?!\d{1,5}[/?#,])((?:(?!:\/\/)[^\s"]){1,1000}?)@(?![^\s@/?"',]{0,100}@|[^\s@."',]{0,60}@)/dg
  },
  "a token as the user": {
    hint: AT_SIGN,
    pattern: /:\/\/([\w.~%+=-]{16,1000})(?::(?:x-oauth-basic)?)?@/dg,
    mustBeOpaque: true
  },
  "Go DSN": { hint: /@(?:tcp|unix)\(/, pattern: /:(?<=\w:)([^\s:"']{1,200})@(?:tcp|unix)\(/dg },
  "Oracle DSN": {
    hint: /oracle:|sqlplus|pdp /,
    pattern: /(?:jdbc:oracle:\w{1,8}:|\b(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,64}\/(\S{1,200})@/dg
  },
  "user, password and host with no scheme": {
    hint: AT_SIGN,
    pattern: /:(?<=(?:^|[\s"'=])(?!mailto|sip|npm)[\w.-]{1,64}:)([^\s:@/"']{6,200})@[\w-]{1,63}[.:]\w/dg,
    mustBeOpaque: true
  },
  ".pgpass line": {
    hint: /:(?:\d{4,5}|\*):/,
    pattern: /^[\w.*-]{1,253}:(?:\d{4,5}|\*):[A-Za-z_*][\w*-]{0,63}:[A-Za-z_*][\w*-]{0,63}:(\S{1,256})$/dgm
  },
  "Slack webhook": {
    hint: /hooks\.slack/,
    pattern: /hooks\.slack\.com\/[a-z]{1,12}\/(?:[A-Z\d]{1,20}\/){1,3}(\w{8,400})/dg
  },
  webhook: {
    hint: /hook|with\/key/,
    pattern: /(?:\/\/hooks?\.[\w.-]{1,60}|\/(?:IncomingWebhook|web-?hooks?\w{0,2}|hooks?|with\/key))\/(?:(?:[a-z-]{1,20}|[\dA-Z]{1,20})\/){0,5}(?![\w@/-]{0,100}\.[a-z])([\w@/-]{12,400})/dg,
    mustBeOpaque: true
  },
  "a key in the path": {
    hint: /infura|alchemy|quiknode|hc-ping|(?:key|token|reset|password|magic|link|verify|invite)\//,
    pattern: /(?:(?:infura\.io|alchemy(?:api)?\.(?:com|io))(?:\/ws)?\/v\d|quiknode\.pro|hc-ping\.com|\/(?:api-?key|token|reset(?:-password)?|password-reset|magic(?:-link)?|verify|invite))\/(?!0x)([\w-]{16,400})/dg,
    mustBeOpaque: true
  }
};
var ROWS3 = Object.values(URL_PLACES);
function findInUrls(text2, found) {
  for (const { hint, pattern, mustBeOpaque } of ROWS3) {
    if (!hint.test(text2)) continue;
    pattern.lastIndex = 0;
    for (let match; match = pattern.exec(text2); ) {
      const secret = match[1];
      if (mustBeOpaque ? isOpaque(secret) : !isReference(secret)) found.push(match.indices[1]);
    }
  }
}

// src/redact/scanner.ts
var MAX_CACHED_NAMES = 2e3;
var MAX_ESCAPE_LAYERS = 3;
var SUSPECT = anyOf(
  [
    /[=<|\\%@\n]|:(?!\d\d\b)|["'],|\(["']|\s-|^-/,
    MAY_HOLD_SHAPE,
    /pass(?!e)|pw|secret|token|key|bearer |basic |auth|cred|login |identified |_user |net use|ENV |ARG /
  ],
  "%",
  "i"
);
var SHORTEST_SUSPECT_CHARS = 5;
var HEX_ID = /^[\da-f-]+$/;
var Scanner = class {
  known = new KnownSecrets();
  verdicts = /* @__PURE__ */ new Map();
  keys;
  allow;
  patterns;
  isInBase64 = false;
  constructor({ keys = [], allow = [], patterns = [], secrets = [] }) {
    const copy = (pattern, flags = "") => new RegExp(pattern.source, pattern.flags.replace(/[gy]/g, "") + flags);
    this.keys = keys.map((key) => typeof key === "string" ? key : copy(key));
    this.allow = allow.map((item) => typeof item === "string" ? item : copy(item));
    this.patterns = patterns.map((pattern) => copy(pattern, "g"));
    for (const secret of secrets) if (secret) this.known.add(secret);
  }
  /** Returns whether it met a new secret. */
  learnFrom(env) {
    const secrets = secretsIn(env, (name) => this.verdictOn(name), this.keys.length > 0);
    return secrets.filter((secret) => !this.isAllowed(secret) && this.known.add(secret)).length > 0;
  }
  verdictOn(whole) {
    const name = whole.slice(-MAX_NAME_CHARS2);
    let verdict = this.verdicts.get(name);
    if (verdict === void 0) {
      if (this.verdicts.size >= MAX_CACHED_NAMES) this.verdicts.clear();
      this.verdicts.set(name, verdict = this.usersVerdictOn(name) ?? verdictOn(name));
    }
    return verdict;
  }
  usersVerdictOn(name) {
    const spelled = (text2) => text2.toLowerCase().replace(/[\s_.-]/g, "");
    const isEndOfName = (key) => /^\D+$/.test(key) && ` ${wordsOf(name).join(" ")}`.endsWith(` ${wordsOf(key).join(" ")}`) && wordsOf(key).length > 0;
    const isName = (item) => typeof item === "string" ? spelled(item) === spelled(name) : item.test(name);
    if (this.keys.some(isName)) return "listed";
    if (this.allow.some(isName)) return "public";
    return this.keys.some((key) => typeof key === "string" && isEndOfName(key)) ? "listed" : void 0;
  }
  isAllowed(value) {
    return this.allow.some((item) => typeof item === "string" ? item === value : item.test(value));
  }
  /** The one cheap test: false if `find` would find nothing in a value whose name says nothing. */
  isSuspect(text2) {
    if (this.patterns.length > 0 || this.known.mayBeIn(text2)) return true;
    return text2.length >= SHORTEST_SUSPECT_CHARS && SUSPECT.test(text2);
  }
  /** In no order, and they may overlap. */
  find(text2, verdict) {
    const named = this.withoutAllowed(text2, findNamed(text2, verdict));
    if (named[0]?.[0] === 0 && named[0][1] === text2.length) return named;
    return named.concat(this.findInLayers(text2, verdict === "public" && !/\s/.test(text2), MAX_ESCAPE_LAYERS));
  }
  /** The secrets that a command's words hold by position. */
  findInCommand(command) {
    const found = [];
    findInCommands(command, this, found);
    findNearUsers(command, found);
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
    const inner = layersLeft > 0 ? unescape(text2) : void 0;
    return inner ? found.concat(this.findInLayers(inner.text, isPublic, layersLeft - 1).map(inner.sourceOf)) : found;
  }
  findBuiltIn(text2, isPublic) {
    const found = [];
    if (MAY_HOLD_SHAPE.test(text2) && !HEX_ID.test(text2)) {
      findShapes(text2, found);
      findRandom(text2, this, found, isPublic);
    }
    if (/[:=]/.test(text2)) findAssignments(text2, this, found);
    if (/[:/]/.test(text2)) findInUrls(text2, found);
    if (/[\s"'<]/.test(text2)) {
      findKeyBlocks(text2, found);
      findCarried(text2, this, found);
      findInManifests(text2, found);
      findInInserts(text2, this, found);
      if (text2.includes("\n")) findInTables(text2, this, found);
      findInCommands(text2, this, found);
      findNearNames(text2, this, found);
      findNearUsers(text2, found);
    }
    return found;
  }
  withoutAllowed(text2, spans) {
    return this.allow.length === 0 ? spans : spans.filter((span) => !this.isAllowed(text2.slice(...span)));
  }
};

// src/redact/redactor.ts
var MAX_LABEL_CHARS = 200;
var MAX_RECENT_ECHOES = 64;
var ENV_FRESH_MS = 1e3;
var NO_ARGS = "{}";
var NOTHING = [];
var FROM_START = ["tool", "args", "id", "agent"];
function createRedactor(options) {
  return new LineRedactor(options);
}
var isGiven = (value) => value !== void 0 && value !== null;
var finite = (value) => Number.isFinite(value) ? value : null;
var LineRedactor = class {
  limits;
  masker;
  writer;
  env;
  keepsArgs;
  echoesOf = /* @__PURE__ */ new WeakMap();
  tools = /* @__PURE__ */ new Map();
  recentEchoes = NOTHING;
  envReadAtMs = -Infinity;
  constructor({ key, redact = {}, limits, env = process.env }) {
    this.limits = withDefaults(limits);
    this.masker = new Masker(new Scanner(redact), createMask(key));
    this.writer = new JsonWriter(this.masker, this.limits);
    this.env = env;
    this.keepsArgs = redact.args !== "digest";
  }
  event(given) {
    const event = readEvent(given);
    this.begin(NOTHING);
    const args = this.args(event.args);
    const echoes = this.masker.echoes;
    const kind = event.kind === "write" || event.kind === "guard" ? event.kind : "read";
    const fields2 = this.withOutcome(this.tool(event.tool), kind, args, event, null);
    if (event.phase === "start") fields2.phase = "start";
    if (isGiven(event.id)) fields2.id = this.label(event.id);
    if (isGiven(event.agent)) fields2.agent = this.describe(event.agent, "public", MAX_LABEL_CHARS);
    if (echoes.length > 0) this.echoesOf.set(fields2, echoes);
    return fitLine(fields2, this.limits.maxLineBytes, NOTHING);
  }
  outcome(start, given, ms) {
    const outcome = readEvent(given);
    this.begin(this.echoesOf.get(start) ?? NOTHING);
    const fields2 = this.withOutcome(start.tool, start.kind, start.args, outcome, finite(ms));
    if (start.id !== void 0) fields2.id = start.id;
    if (start.agent !== void 0) fields2.agent = start.agent;
    if (start.meta !== void 0) fields2.meta ??= start.meta;
    return fitLine(fields2, this.limits.maxLineBytes, FROM_START);
  }
  text(value, maxChars) {
    this.begin(this.recentEchoes);
    return this.describe(value, "plain", maxChars);
  }
  begin(echoes) {
    this.masker.echoes = echoes;
    const nowMs = Date.now();
    if (Math.abs(nowMs - this.envReadAtMs) < ENV_FRESH_MS) return;
    this.envReadAtMs = nowMs;
    if (!this.masker.scanner.learnFrom(this.env)) return;
    this.writer.forgetKeys();
    this.tools.clear();
  }
  withOutcome(tool, kind, args, event, ms) {
    const { maxStringChars } = this.limits;
    const meta = isGiven(event.meta) ? this.writer.write(event.meta) : void 0;
    this.shareEchoes(isGiven(event.error ?? event.stack ?? event.result ?? event.note));
    const failure = isGiven(event.error) ? readFailure(event.error) : void 0;
    const code = event.code ?? failure?.code;
    const hasFailed = isGiven(code) || failure !== void 0;
    const fields2 = {
      tool,
      kind,
      args,
      ms: finite(event.ms) ?? ms,
      ok: typeof event.ok === "boolean" ? event.ok : hasFailed ? false : null,
      code: isGiven(code) ? this.label(code) ?? null : null,
      retry_after_ms: finite(event.retry_after_ms) ?? failure?.retry_after_ms ?? null,
      duplicate: typeof event.duplicate === "boolean" ? event.duplicate : failure?.duplicate ?? null,
      note: isGiven(event.note) ? this.describe(event.note, "plain", maxStringChars) : null
    };
    if (meta !== void 0) fields2.meta = meta;
    if (failure) fields2.error = this.message(event.error, failure.messages);
    if (isGiven(event.stack)) fields2.stack = this.describe(event.stack, "plain", maxStringChars);
    if (event.result !== void 0) fields2.result = this.writer.write(event.result);
    return fields2;
  }
  /** An intent's outcome, or the crash after a call, may quote the secrets of an earlier line. */
  shareEchoes(mayQuote) {
    const { echoes } = this.masker;
    if (echoes.length > 0)
      this.recentEchoes = [.../* @__PURE__ */ new Set([...echoes, ...this.recentEchoes])].slice(0, MAX_RECENT_ECHOES);
    if (mayQuote) this.masker.echoes = echoes.length > MAX_RECENT_ECHOES ? echoes : this.recentEchoes;
  }
  args(args) {
    let json = isGiven(args) ? this.writer.write(args) : NO_ARGS;
    if (this.masker.echoes.some((echo) => json.includes(echo))) json = this.writer.write(args);
    return this.keepsArgs || json === NO_ARGS ? json : `{"digest":"${this.masker.mask(json)}"}`;
  }
  tool(name) {
    let shown = this.tools.get(name);
    if (shown !== void 0) return shown;
    shown = this.describe(name ?? "unknown", "public", MAX_LABEL_CHARS);
    if (this.tools.size >= 1e3) this.tools.clear();
    if (shown === name) this.tools.set(name, shown);
    return shown;
  }
  label(value) {
    if (typeof value === "number" && !this.masker.scanner.known.mayBeIn(String(value)))
      return finite(value) ?? void 0;
    return this.describe(value, "public", MAX_LABEL_CHARS);
  }
  /** Each message is masked apart, or the `: ` between two would read as an assignment. */
  message(error, messages) {
    const { maxStringChars } = this.limits;
    if (messages.length === 0) return this.describe(error, "plain", maxStringChars);
    return cut(messages.map((each) => this.masker.text(each, "plain", maxStringChars)).join(": "), maxStringChars);
  }
  describe(value, verdict, maxChars) {
    if (typeof value === "string") return this.masker.text(value, verdict, maxChars);
    if (typeof value !== "object" || value === null)
      return this.masker.text(describePrimitive(value), verdict, maxChars);
    const json = this.writer.write(value);
    return cut(json[0] === '"' ? JSON.parse(json) : json, maxChars);
  }
};

// src/snapshot/write.ts
var MAX_REASON_CHARS = 200;
var UNFINISHED = /^\.unfinished-(\d+)-/;
var MAX_SLUG_CHARS = 48;
function slugOf(reason) {
  const words = reason.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["snapshot"];
  return Array.from(words.join("-")).slice(0, MAX_SLUG_CHARS).join("").replace(/-$/, "");
}
function linkUnderFreeName(disk, from, stem) {
  for (let copy = 1; ; copy++) {
    const path = copy === 1 ? `${stem}.jsonl` : `${stem}_${copy}.jsonl`;
    try {
      disk.link(from, path);
      return path;
    } catch (error) {
      if (systemCode(error) !== "EEXIST") throw error;
    }
  }
}
function writeDurably(disk, path, header2, body) {
  const file = disk.create(path);
  try {
    writeWhole(file, header2);
    writeWhole(file, body, header2.length);
    file.sync();
  } finally {
    file.close();
  }
}
function writeSnapshot(disk, dir, contents, occasion, signingKey) {
  const now = /* @__PURE__ */ new Date();
  const at = now.toISOString();
  const header2 = Buffer.from(`${encodeHeader(headerFor(contents, occasion, at), signingKey)}
`);
  const folder = join(dir, SNAPSHOTS_FOLDER);
  const made = prepareFolder(disk, dir);
  disk.makeFolder(folder);
  const unfinished = join(folder, `.unfinished-${now.getTime()}-${uniqueName()}`);
  let path;
  try {
    writeDurably(disk, unfinished, header2, contents.body);
    path = linkUnderFreeName(disk, unfinished, join(folder, `${at.replaceAll(":", "-")}-${slugOf(occasion.reason)}`));
  } finally {
    quietly(() => disk.remove(unfinished));
  }
  syncNames(disk, folder, made ?? dir);
  return path;
}

// src/snapshot/prune.ts
var EXPENDABLE = ["stopped", "crash", "watchdog", "freeze"];
var ABANDONED_AFTER_MS = 6e4;
function boundSnapshots(disk, dir, maxSnapshots, spared) {
  const names = snapshotFolderNames(disk, dir);
  const paths = names.filter((name) => Number(UNFINISHED.exec(name)?.[1]) < Date.now() - ABANDONED_AFTER_MS).map((name) => join(dir, SNAPSHOTS_FOLDER, name));
  if (names.length > maxSnapshots) {
    const listed = listSnapshots(disk, dir);
    const automatic = EXPENDABLE.flatMap((trigger) => listed.filter(({ header: header2 }) => header2?.trigger === trigger));
    const excess = Math.max(0, automatic.length - maxSnapshots);
    for (const { path } of automatic.filter(({ path: path2 }) => path2 !== spared).slice(0, excess)) paths.push(path);
  }
  for (const path of paths) unlessAbsent(() => disk.remove(path));
  return paths;
}

// src/snapshot/save.ts
var DEFAULT_MAX_SNAPSHOTS = 100;
function saveSnapshot(disk, shelf, contents, occasion) {
  const path = writeSnapshot(disk, shelf.dir, contents, occasion, shelf.signingKey);
  let removed = [];
  const spared = occasion.trigger === "stopped" ? void 0 : path;
  if (occasion.trigger !== "manual")
    quietly(() => removed = boundSnapshots(disk, shelf.dir, shelf.maxSnapshots, spared));
  return removed.includes(path) ? null : path;
}

// src/recorder/alerts.ts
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
function createAlert(dir, onError = warn) {
  const lastSeenMs = /* @__PURE__ */ new Map();
  return (failure) => {
    const error = asDiskError(dir, failure);
    const cause = causeOf(error);
    const isNews = monotonicMs() - (lastSeenMs.get(cause) ?? -Infinity) > QUIET_MS;
    lastSeenMs.set(cause, monotonicMs());
    if (isNews) notify(onError, error);
    return error;
  };
}
function causeOf(error) {
  return systemCode(error.cause) ?? error.code;
}

// src/ring/lock.ts
var GENERATION = /^lock\.(\d+)$/;
var CLAIM = /^lock\.claim-\d+-[a-z0-9]+$/;
var PIPE = "lock";
var lockName = (generation) => `lock.${generation}`;
var claimName = () => `lock.claim-${uniqueName()}`;
function highestGeneration(names) {
  return names.reduce((highest2, name) => Math.max(highest2, Number(GENERATION.exec(name)?.[1] ?? 0)), 0);
}
function isReleased(disk, dir, generation) {
  return generation === 0 || disk.stat(join(dir, lockName(generation)))?.type === "file";
}
function heldLock(disk, dir, path, listener) {
  const id = disk.stat(path)?.id;
  function isHeld() {
    try {
      return disk.stat(path)?.id === id;
    } catch (error) {
      return systemCode(error) !== "ENOTDIR";
    }
  }
  function markReleased() {
    const marker = join(dir, claimName());
    disk.create(marker).close();
    disk.rename(marker, path);
  }
  return {
    isHeld,
    release() {
      quietly(() => isHeld() && markReleased());
      listener.close();
    }
  };
}
function claim(disk, dir, generation) {
  const ownName = claimName();
  const listener = disk.listen(dir, ownName);
  if (listener.failure) return listener.failure;
  const path = join(dir, lockName(generation));
  try {
    disk.link(join(dir, ownName), path);
    const names = disk.list(dir);
    if (highestGeneration(names) === generation) {
      const stale = names.filter(
        (name) => CLAIM.test(name) || GENERATION.test(name) && name !== lockName(generation)
      );
      for (const name of stale) quietly(() => disk.remove(join(dir, name)));
      return heldLock(disk, dir, path, listener);
    }
  } catch (error) {
    if (!["EEXIST", "ENOENT"].includes(systemCode(error) ?? "")) {
      listener.close();
      throw error;
    }
  }
  listener.close();
  return void 0;
}
function claimPipe(disk, dir) {
  const listener = disk.listen(dir, PIPE);
  return listener.failure ?? { isHeld: () => true, release: () => listener.close() };
}
function takeReleasedLock(disk, dir) {
  const generation = highestGeneration(disk.list(dir));
  if (!isReleased(disk, dir, generation)) return void 0;
  const claimed = disk.hasPipes ? claimPipe(disk, dir) : claim(disk, dir, generation + 1);
  return claimed instanceof Promise ? void 0 : claimed;
}
async function takeLock(disk, dir) {
  for (; ; ) {
    let claimed;
    if (disk.hasPipes) {
      claimed = claimPipe(disk, dir);
    } else {
      const { generation, state } = await probeHighest(disk, dir);
      if (state !== "dead") return void 0;
      claimed = claim(disk, dir, generation + 1);
    }
    if (claimed instanceof Promise) {
      const error = await claimed;
      if (systemCode(error) === "EADDRINUSE") return void 0;
      throw error;
    }
    if (claimed) return claimed;
  }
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

// src/recorder/claim.ts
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
    `${dir} is being written by ${holder}. Give each bot its own dir, or pass waitMs or slots.`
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
async function claimFolder(disk, dir, waitMs, slots) {
  const deadline = monotonicMs() + waitMs;
  for (; ; ) {
    for (let slot = 0; slot <= (slots ? MAX_SLOTS : 0); slot++) {
      const claim2 = await tryClaim(disk, slot === 0 ? dir : join(dir, String(slot)));
      if (claim2) return claim2;
    }
    const leftMs = deadline - monotonicMs();
    if (leftMs <= 0) throw lockedError(disk, dir);
    await new Promise((resolve2) => setTimeout(resolve2, Math.min(leftMs, Math.random() * MAX_POLL_MS)));
  }
}

// src/recorder/host.ts
var exitListeners = /* @__PURE__ */ new Set();
var spareFd;
function holdSpare() {
  if (exitListeners.size > 0) quietly(() => spareFd ??= node_fs_default.openSync(node_os_default.devNull, "r"));
}
function releaseSpare() {
  if (spareFd !== void 0) quietly(() => node_fs_default.closeSync(spareFd));
  spareFd = void 0;
}
function withSpareDescriptor(action) {
  try {
    return action();
  } catch (error) {
    if (spareFd === void 0 || !["EMFILE", "ENFILE"].includes(systemCode(error) ?? "")) throw error;
    releaseSpare();
    return action();
  } finally {
    holdSpare();
  }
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

// src/ring/open-calls.ts
var MAX_TRACKED = 4096;
var MAX_LISTED = 32;
var MAX_LISTED_ARGS_CHARS = 512;
function describe({ tool, kind, args, id, agent }, { n, at }) {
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
    this.#calls.set(position.n, () => describe(line, position));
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
function segmentOf(file, firstN, maxLines, content) {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  return { file, firstN, maxLines, bytes, length: bytes.length };
}
var Window = class {
  older;
  current;
  lastN;
  head;
  /** Hears of each line, with all that a copy of this window needs to write the same bytes. */
  onAppend;
  capacity;
  #tally;
  #openCalls;
  constructor(image) {
    this.capacity = image.capacity;
    this.older = segmentOf(otherFile(image.file), image.floor, image.fileFirstN - image.floor, image.older);
    this.current = segmentOf(image.file, image.fileFirstN, image.fileLines, image.current);
    this.lastN = image.lastN;
    this.head = image.head;
    this.#tally = new Tally(image.totals);
    this.#openCalls = new OpenCalls(image.openCalls);
  }
  /** How many more lines the current file takes. */
  get linesLeft() {
    return this.current.firstN + this.current.maxLines - 1 - this.lastN;
  }
  switchFiles() {
    const bytes = Buffer.allocUnsafe(Math.max(FIRST_BUFFER_BYTES, Math.ceil(1.25 * this.current.length)));
    this.older = this.current;
    this.current = {
      file: otherFile(this.older.file),
      firstN: this.lastN + 1,
      maxLines: this.capacity / 2,
      bytes,
      length: 0
    };
  }
  nextPlace(at, of, unsynced) {
    return { n: this.lastN + 1, at, prev: this.head, of, unsynced };
  }
  /** Adds a line, for a window with no files behind it. */
  append(fields2, at, of, unsynced = 0) {
    if (this.linesLeft <= 0) this.switchFiles();
    const place = this.nextPlace(at, of, unsynced);
    this.accept(fields2, place, this.draft(fields2, place));
    return place.n;
  }
  /** Encodes the next line past the end of the current segment, and returns where it ends. */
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
    segment.length = end;
    this.#tally.add(fields2, place.of);
    this.#openCalls.add(fields2, place);
    this.onAppend?.(fields2, place);
  }
  layout() {
    const { file, firstN, maxLines } = this.current;
    return { capacity: this.capacity, floor: this.older.firstN, file, fileFirstN: firstN, fileLines: maxLines };
  }
  checkpoint() {
    return { lastN: this.lastN, head: this.head, totals: this.#tally.totals(), openCalls: this.#openCalls.list() };
  }
  image() {
    const content = ({ bytes, length }) => bytes.subarray(0, length);
    return { ...this.layout(), ...this.checkpoint(), older: content(this.older), current: content(this.current) };
  }
};

// src/recorder/backlog.ts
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

// src/recorder/journal.ts
var RETRY_MS = 250;
var CHEAP_ATTEMPT_MS = 2;
var ATTEMPT_SPACING = 20;
var DELETION_CHECK_MS = 0.25;
var Journal = class {
  window;
  run;
  /** Hears that `window` is a new one. */
  onWindow;
  #options;
  #backlog = new Backlog();
  /** The ring that was open last. */
  #ring;
  #outage;
  #shrunkBy;
  #retryTimer;
  #nextAttemptMs = 0;
  #nextDeletionCheckMs = 0;
  #isAttempting = false;
  #hasLeft = false;
  constructor(options) {
    this.#options = options;
    this.run = options.run;
    this.window = new Window(emptyImage(options.capacity ?? DEFAULT_CAPACITY));
  }
  /** Opens the ring, or throws why it cannot. The caller may then `fail`, or give up and `close`. */
  enter() {
    const { tenancy, capacity, durable, key, saveWreck } = this.#options;
    const unsynced = this.window.lastN - (this.#ring?.syncedN ?? 0);
    const onFull = (failure) => void (this.#shrunkBy = failure);
    const open = tenancy?.enter({
      run: this.run,
      window: this.#ring?.window,
      capacity,
      durable,
      key,
      saveWreck,
      onFull
    });
    if (!open) return void 0;
    this.#ring = open.ring;
    this.run = open.ring.run;
    if (open.ring.window !== this.window) {
      if (unsynced > 0) this.#backlog.countLost(unsynced, "ENOENT", isoNow());
      this.window = open.ring.window;
      this.onWindow?.();
    }
    return open;
  }
  fail(failure) {
    const outage = this.#outage = asDiskError(this.#options.dir, failure);
    if (!this.#hasLeft) this.#retryTimer ??= setTimeout(() => void this.#retry(), RETRY_MS).unref();
    this.#options.alert(outage);
    return outage;
  }
  /** Adds a line. It is promised only once a commit has returned no refusal. */
  append(fields2, start) {
    const line = { fields: fields2, at: isoNow(), start, n: null };
    if (!this.#options.tenancy) line.n = this.window.append(fields2, line.at, start?.n ?? void 0);
    else if (this.#isWell()) this.#place(line);
    else this.#hold(line);
    const shrunkBy = this.#shrunkBy;
    this.#shrunkBy = void 0;
    if (shrunkBy) this.#options.alert(shrunkBy);
    return line;
  }
  /** Puts every line on the disk before it returns. With `insist`, even a slow disk is tried at once. */
  commit(insist = false) {
    const { tenancy } = this.#options;
    if (!tenancy) return void 0;
    if (!this.#isWell()) return this.#heal(insist);
    try {
      this.#checkNotEvicted();
      tenancy.current.sync.flushNow();
      return void 0;
    } catch (failure) {
      return this.fail(failure);
    }
  }
  /** As `commit`, but syncs off the event loop, where there is something to sync. */
  commitSoon(insist = false) {
    const open = this.#options.tenancy?.current;
    if (!open?.ring.durable || !this.#isWell()) return this.commit(insist);
    try {
      this.#checkNotEvicted();
    } catch (failure) {
      return this.fail(failure);
    }
    return open.sync.flushSoon().then(
      () => void 0,
      (failure) => this.#hasLeft ? this.#outage : this.fail(failure)
    );
  }
  /** The buffer now, with the lines that wait for the disk numbered as they would be. */
  contents() {
    if (this.#backlog.isEmpty) return contentsOf(this.window.image(), this.run);
    const preview = new Window(this.window.image());
    const numbers = /* @__PURE__ */ new Map();
    for (const line of this.#backlog.lines()) {
      numbers.set(line, preview.append(line.fields, line.at, line.start?.n ?? numbers.get(line.start)));
    }
    return contentsOf(preview.image(), this.run);
  }
  /** Gives up the folder. Unless `isClean`, the next writer will save the ring as a dead one's. A later line enters again. */
  close(isClean = true) {
    const { tenancy } = this.#options;
    this.#hasLeft = true;
    clearTimeout(this.#retryTimer);
    try {
      if (this.#outage) this.#heal(true);
      const open = this.#isWell() && !tenancy.isEvicted ? tenancy.current : void 0;
      open?.sync.flushNow();
      if (isClean) open?.ring.mark(false);
    } catch (failure) {
      this.fail(failure);
    }
    tenancy?.leave();
  }
  #isWell() {
    return !this.#outage && this.#options.tenancy?.current !== void 0 && this.#backlog.isEmpty;
  }
  #place(line) {
    try {
      line.n = this.#ring.append(line.fields, line.at, line.start?.n ?? void 0);
    } catch (failure) {
      this.#hold(line);
      this.fail(failure);
    }
  }
  #hold(line) {
    this.#backlog.hold(line, this.window.capacity, this.#outage ? causeOf(this.#outage) : "BLACKBOX_DISK");
  }
  #checkNotEvicted() {
    const now = monotonicMs();
    if (now < this.#nextDeletionCheckMs) return;
    this.#nextDeletionCheckMs = now + DELETION_CHECK_MS;
    this.#options.tenancy.checkNotEvicted();
  }
  #heal(insist) {
    const startMs = monotonicMs();
    if (this.#isAttempting || !insist && startMs < this.#nextAttemptMs) return this.#outage;
    this.#isAttempting = true;
    try {
      this.#options.tenancy.checkNotEvicted();
      const { ring, sync } = this.#options.tenancy.current ?? this.enter();
      sync.flushNow();
      this.#backlog.drain((line) => line.n = ring.append(line.fields, line.at, line.start?.n ?? void 0));
      sync.flushNow();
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
    await this.#options.tenancy.reclaim();
    this.#retryTimer = void 0;
    if (this.#hasLeft || !this.#outage) return;
    if (this.#heal(false)) this.fail(this.#outage);
    if (this.#hasLeft) this.close();
  }
};

// src/recorder/options.ts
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
  durability: [
    '"disk", "process" or "memory"',
    (value) => value === "disk" || value === "process" || value === "memory"
  ],
  strict: BOOLEAN,
  onError: FUNCTION,
  onSnapshot: FUNCTION,
  waitMs: ["a number of milliseconds from 0", (value) => typeof value === "number" && value >= 0],
  slots: BOOLEAN,
  maxSnapshots: ["a whole number from 1", (value) => isWholeFrom(value, 1)],
  redact: CHECKED_ELSEWHERE,
  limits: CHECKED_ELSEWHERE,
  captureCrashes: BOOLEAN,
  watchdog: [
    "true, false or { blockedMs, stuckCallMs, idleMs }",
    (value) => typeof value === "boolean" || isObject(value)
  ],
  signingKey: CHECKED_ELSEWHERE
};
var WATCHDOG_RULES = {
  blockedMs: DURATION,
  stuckCallMs: DURATION,
  idleMs: DURATION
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
  if (isObject(options.watchdog)) checkEach(options.watchdog, WATCHDOG_RULES, "watchdog.");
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

// src/ring/group-sync.ts
var { nextTick } = process;
function newBatch() {
  const batch = {};
  batch.done = new Promise((resolve2, reject) => Object.assign(batch, { resolve: resolve2, reject }));
  return batch;
}
var GroupSync = class {
  #ring;
  /** Those who wait for the sync after the one under way. */
  #next;
  #running = false;
  #stopped = false;
  /** Counts the flushes on this thread. One makes the steps that wait in the background stale. */
  #takeovers = 0;
  constructor(ring) {
    this.#ring = ring;
  }
  flushNow() {
    this.#takeovers++;
    this.#ring.flush();
  }
  /** Resolves once every line appended so far is synced. */
  flushSoon() {
    this.#next ??= newBatch();
    if (!this.#running) {
      this.#running = true;
      nextTick(() => void this.#run());
    }
    return this.#next.done;
  }
  /** Before the files are closed: whatever still waits, fails. */
  stop() {
    this.#stopped = true;
    this.#takeovers++;
  }
  async #run() {
    const batch = this.#next;
    this.#next = void 0;
    const { lastN } = this.#ring.window;
    try {
      while (this.#ring.syncedN < lastN) await this.#runSteps();
      batch.resolve();
    } catch (error) {
      this.#ring.rewind();
      batch.reject(error);
    }
    if (this.#next) nextTick(() => void this.#run());
    else this.#running = false;
  }
  async #runSteps() {
    if (this.#stopped) throw new Error("the ring was closed before its lines were synced");
    const takeovers = this.#takeovers;
    for (const file of this.#ring.steps()) {
      await file.syncInBackground();
      if (takeovers !== this.#takeovers) return;
    }
  }
};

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

// src/ring/recover.ts
function keep(bytes, end) {
  if (end === 0) return bytes.subarray(0, 0);
  return bytes[end] === LF ? bytes.subarray(0, end + 1) : Buffer.concat([bytes.subarray(0, end), Buffer.of(LF)]);
}
function imageOf(state, older, current) {
  const { capacity, floor, file, fileFirstN, fileLines, lastN, head, totals, openCalls } = state;
  return { capacity, floor, file, fileFirstN, fileLines, lastN, head, totals, openCalls, older, current };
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
  image.totals = tallyAfter(state.totals, state.lastN, keptEntries).totals();
  image.openCalls = openCallsAfter(state.openCalls, state.lastN, keptEntries);
  return image;
}
function recover(bytes, isAbandoned) {
  const resumed = isAbandoned ? void 0 : resume(bytes);
  if (resumed) return { image: resumed };
  const found = inspectRing(bytes, false);
  const image = cutTornTail(bytes, found);
  const isEmpty = found.entries.length === 0 && found.chain.ok;
  if (isEmpty || !(found.state.open || isAbandoned)) return { image };
  const reason = deathReason({ ...found, sinceN: found.state.sinceN });
  return { image, wreck: { reason, contents: contentsFound(bytes, found) } };
}

// src/ring/reserved-file.ts
var BYTES_PER_LINE = 1024;
var BLOCK_BYTES = 4096;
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
  /** Past this there are only spaces. */
  #usedBytes;
  #isPaddingInDoubt = false;
  constructor(file, usedBytes) {
    this.file = file;
    this.size = file.size();
    this.#usedBytes = usedBytes;
  }
  write(bytes, start, end) {
    if (end > this.#usedBytes) this.#usedBytes = end;
    if (end > this.size) this.size = end;
    this.file.write(bytes, start, end, start);
    if (this.#isPaddingInDoubt) this.#fill(end, this.size);
    this.#isPaddingInDoubt = false;
  }
  reserve(bytes) {
    if (bytes <= this.size) return;
    try {
      this.#fill(this.size, wholeBlocks(bytes));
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
  distrust() {
    this.#usedBytes = this.size;
    this.#isPaddingInDoubt = true;
  }
  /** Gives back space that neither the last round's lines nor the next round's would fill by half. */
  shrinkTowards(bytes) {
    const size = wholeBlocks(Math.max(bytes, this.#usedBytes));
    if (this.size <= 2 * size) return;
    this.file.truncate(size);
    this.size = size;
  }
  #fill(start, end) {
    for (let position = start; position < end; position += spaces.length) {
      spaces ??= Buffer.alloc(256 * 1024, SPACE);
      this.file.write(spaces, 0, Math.min(spaces.length, end - position), position);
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
  agent
}) {
  const texts = {
    tool: fit(tool, 80),
    code: fit(code, 48),
    note: fit(note, 48),
    id: fit(id, 48),
    agent: fit(agent, 48)
  };
  return { ...texts, kind, phase, ok, ms, retry_after_ms, duplicate, args: "{}", stub: true };
}

// src/ring/ring.ts
var Ring = class {
  window;
  run;
  durable;
  /** Every line through this one is written, and synced if the ring is durable. */
  syncedN;
  #parts;
  /** Oldest first; the last one is the current segment's. */
  #transfers;
  /** The files must hold the window already. */
  constructor(parts) {
    const { window } = parts;
    const { length } = window.current;
    this.#parts = parts;
    this.window = window;
    this.run = parts.run;
    this.durable = parts.durable;
    this.syncedN = window.lastN;
    this.#transfers = [{ segment: window.current, lastN: window.lastN, writtenBytes: length, syncedBytes: length }];
  }
  /** Adds a line to the window, and returns its `n`. It is not on the disk until the steps have run. */
  append(fields2, at, of) {
    const { window } = this;
    if (window.linesLeft <= 0) this.#switchFiles();
    const place = window.nextPlace(at, of, this.durable ? window.lastN - this.syncedN : 0);
    let end = window.draft(fields2, place);
    if (!this.#makeRoom(end)) end = window.draft(fields2 = stubOf(fields2), place);
    window.accept(fields2, place, end);
    this.#transfers.at(-1).lastN = place.n;
    return place.n;
  }
  /** The steps to the next line's sync. All progress is kept in fields, so they may be dropped and begun again. */
  *steps() {
    while (this.#transfers.length > 1 && this.#transfers[0].lastN <= this.syncedN) this.#transfers.shift();
    const transfer = this.#transfers[0];
    if (transfer.opening) yield* this.#empty(transfer, transfer.opening);
    const { segment, lastN } = transfer;
    const { length } = segment;
    const target = this.#parts.files[segment.file];
    target.write(segment.bytes, transfer.writtenBytes, length);
    transfer.writtenBytes = length;
    yield target.file;
    transfer.syncedBytes = length;
    this.syncedN = lastN;
  }
  /** Runs the steps on this thread until every line is on the disk. */
  flush() {
    try {
      while (this.syncedN < this.window.lastN) this.#runNow(this.steps());
    } catch (error) {
      this.rewind();
      throw error;
    }
  }
  /** After a failure. A retried sync can report success with the data gone, so the lines are written again. */
  rewind() {
    for (const transfer of this.#transfers) transfer.writtenBytes = transfer.syncedBytes;
    for (const file of this.#parts.files) file.distrust();
  }
  isDeleted() {
    const { file } = this.#parts.files[this.window.current.file];
    return !file.isNameInUse() && file.isDeleted();
  }
  /** Stores whether the ring is open, with its last `n` and its head. Every line must be flushed. */
  mark(open) {
    this.#runNow(this.#storeState({ ...this.run, ...this.#position(), open, emptying: false }));
  }
  closeFiles() {
    for (const { file } of [...this.#parts.files, this.#parts.state]) file.close();
  }
  #runNow(steps) {
    for (const file of steps) if (this.durable) file.sync();
  }
  #position() {
    return { ...this.window.layout(), ...this.window.checkpoint() };
  }
  #switchFiles() {
    const { window } = this;
    window.switchFiles();
    const opening = this.#position();
    this.#transfers.push({ segment: window.current, lastN: window.lastN, writtenBytes: 0, syncedBytes: 0, opening });
  }
  /** Whether the file holds a line that ends at `end`, and still a stub of each line after it. */
  #makeRoom(end) {
    const { current, linesLeft } = this.window;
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
    this.#parts.state.turn();
  }
  *#empty(transfer, opening) {
    const state = { ...this.run, ...opening, open: true };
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

// src/ring/open.ts
function isSameRun(state, run) {
  return state.session === run.session && state.startedAt === run.startedAt && state.pid === run.pid;
}
function startFrom(bytes, { run, window, capacity, saveWreck }) {
  const { state } = bytes;
  if (window && (!state || isSameRun(state, run))) return { window, run };
  const continues = state?.session === run.session && isSameClient(state.client, run.client);
  const { image, wreck } = recover(bytes, state?.client !== void 0 && !state.client.hasLeft && !continues);
  if (wreck && !continues) saveWreck(wreck);
  const sized = { ...image, capacity: capacity ?? image.capacity };
  if (image.lastN === 0) sized.fileLines = sized.capacity / 2;
  if (continues) {
    const { startedAt, sinceN, client } = state;
    return { window: new Window(sized), run: { ...run, startedAt, sinceN, client } };
  }
  const fresh = { ...sized, totals: { calls: 0, incidents: 0 }, openCalls: [] };
  return { window: new Window(fresh), run: { ...run, sinceN: image.lastN + 1 } };
}
function layOut(file, { state, files }, window, index) {
  const found = files[index];
  const { bytes, length } = window.current.file === index ? window.current : window.older;
  const end = contentEnd(found);
  const reserved = new ReservedFile(file, end === 0 ? 0 : Math.min(end + 1, found.length));
  const isInPlace = (upTo) => upTo <= found.length && bytes.compare(found, 0, upTo, 0, upTo) === 0;
  if (!isInPlace(length)) reserved.write(bytes, isInPlace(length - 1) ? length - 1 : 0, length);
  reserved.blankFrom(length);
  reserved.blankedFrom(length);
  if (!state || found.length === 0) reserved.reserve(reservedBytes(window.current.maxLines));
  return reserved;
}
function openRing(options) {
  const { disk, dir, durable, onFull } = options;
  const bytes = readRingBytes(disk, dir);
  const { window, run } = startFrom(bytes, options);
  const opened = [];
  const open = (name) => opened[opened.push(disk.open(join(dir, name))) - 1];
  const ringFile = (index) => layOut(open(RING_FILES[index]), bytes, window, index);
  try {
    const state = new StateWriter(open(STATE_FILE), bytes.state);
    if (durable) state.file.sync();
    const files = [ringFile(0), ringFile(1)];
    storeDigestKey(disk, dir, options.key, durable);
    if (durable) {
      for (const { file } of files) file.sync();
      syncNames(disk, dir, options.made ?? dir);
    }
    const ring = new Ring({ window, files, state, run, durable, onFull });
    ring.mark(true);
    return ring;
  } catch (error) {
    for (const file of opened) file.close();
    throw error;
  }
}

// src/recorder/tenancy.ts
var Tenancy = class {
  current;
  #disk;
  #dir;
  #lock;
  #made;
  /** Why the last try for the lock failed. */
  #failure;
  #isOver = false;
  constructor(disk, claim2) {
    this.#disk = disk;
    this.#dir = claim2.dir;
    this.#accept(claim2);
  }
  /** Opens the ring without waiting, or throws the reason why it cannot. */
  enter(options) {
    if (!this.#holdsLock()) {
      const made = prepareFolder(this.#disk, this.#dir);
      this.#made ??= made;
      this.#lock = takeReleasedLock(this.#disk, this.#dir);
      if (!this.#lock) throw this.#failure ?? lockedError(this.#disk, this.#dir);
    }
    const ring = openRing({ ...options, disk: this.#disk, dir: this.#dir, made: this.#made });
    this.current = { ring, sync: new GroupSync(ring) };
    return this.current;
  }
  /** Takes the lock even from a dead writer, which `enter` cannot, as only a connection tells that one is dead. */
  async reclaim() {
    if (this.#lock) return;
    const claim2 = await tryClaim(this.#disk, this.#dir);
    if (this.#isOver || this.#lock) claim2?.lock?.release();
    else this.#accept(claim2 ?? { dir: this.#dir, failure: lockedError(this.#disk, this.#dir) });
  }
  /** Whether the ring or its lock was deleted. Lines would then go nowhere, or over a rival's. */
  get isEvicted() {
    return this.current !== void 0 && (!this.#lock.isHeld() || this.current.ring.isDeleted());
  }
  checkNotEvicted() {
    if (!this.isEvicted) return;
    this.#closeRing();
    const cause = Object.assign(new Error("ENOENT: the ring was deleted"), { code: "ENOENT" });
    throw new BlackboxError("BLACKBOX_DISK", `${this.#dir} or its files were deleted while it was being written.`, {
      cause
    });
  }
  leave() {
    this.#isOver = true;
    this.#closeRing();
    this.#releaseLock();
  }
  #accept({ lock, made, failure }) {
    this.#lock = lock;
    this.#made ??= made;
    this.#failure = failure;
  }
  #holdsLock() {
    if (this.#lock?.isHeld() === false) this.#releaseLock();
    return this.#lock !== void 0;
  }
  #releaseLock() {
    quietly(() => this.#lock?.release());
    this.#lock = void 0;
  }
  #closeRing() {
    this.current?.sync.stop();
    this.current?.ring.closeFiles();
    this.current = void 0;
  }
};

// src/recorder/box.ts
function resolveDir(disk, given) {
  let type;
  quietly(() => type = disk.stat(given)?.type);
  if (type !== void 0 && type !== "folder") throw badOption("dir", "a folder, not a file", given);
  return resolve(given);
}
async function openBox(disk, options, client) {
  checkOptions(options);
  const { durability = "disk", waitMs = 0, slots = false, maxSnapshots = DEFAULT_MAX_SNAPSHOTS, capacity } = options;
  const signingKey = parseSigningKey(options.signingKey);
  const wanted = resolveDir(disk, options.dir ?? defaultDir());
  await startHashing();
  const claim2 = durability === "memory" ? void 0 : await claimFolder(disk, wanted, waitMs, slots);
  const dir = claim2?.dir ?? wanted;
  const shelf = { dir, maxSnapshots, signingKey };
  const alert = createAlert(dir, options.onError);
  const redaction = { key: digestKey(disk, dir), redact: options.redact, limits: options.limits };
  const redactor = createRedactor(redaction);
  const session = options.session === void 0 ? node_crypto_default.randomBytes(6).toString("hex") : redactor.text(options.session, MAX_SESSION_CHARS);
  function save(contents, occasion) {
    const path = withSpareDescriptor(() => saveSnapshot(disk, shelf, contents, occasion));
    if (path) notify(options.onSnapshot, { path, reason: occasion.reason });
    return path;
  }
  let savedWreck;
  function saveWreck({ contents, reason }) {
    if (!savedWreck?.equals(contents.body)) save(contents, { reason, trigger: reason });
    savedWreck = contents.body;
  }
  const journal = new Journal({
    ...{ dir, capacity, alert, saveWreck, key: redaction.key, durable: durability === "disk" },
    run: { session, startedAt: isoNow(), sinceN: 1, pid: process.pid, host: node_os_default.hostname(), client },
    tenancy: claim2 && new Tenancy(disk, claim2)
  });
  try {
    journal.enter();
    savedWreck = void 0;
  } catch (failure) {
    const isFatal = options.strict || failure instanceof BlackboxError && failure.code === "BLACKBOX_NEWER_FORMAT";
    if (isFatal) {
      journal.close(false);
      throw asDiskError(dir, failure);
    }
    journal.fail(failure);
  }
  function snapshot(occasion) {
    try {
      return save(journal.contents(), { ...occasion, reason: redactor.text(occasion.reason, MAX_REASON_CHARS) });
    } catch (failure) {
      alert(failure);
      return void 0;
    }
  }
  return { journal, redactor, redaction, shelf, alert, snapshot };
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
var MAX_WAITS = 4;
var MAX_ID_CHARS = 100;
function reopens({ hook_event_name }) {
  return hook_event_name === "SessionStart" || hook_event_name === "PreToolUse";
}
function clientsOf(payload, stored) {
  if (stored && (stored.hasLeft ? !reopens(payload) : isClientAlive(stored))) return { before: stored, after: stored };
  const own = findClient(payload.session_id);
  const continues = stored && !stored.hasLeft && payload.hook_event_name !== "SessionStart";
  return { before: continues ? stored : own, after: own };
}
async function openSession(dir, payload, onError) {
  const options = { ...SETTINGS, dir, session: shorten(payload.session_id, MAX_ID_CHARS), onError };
  for (let waits = 1; ; waits++) {
    const state = readState(nodeDisk, dir);
    const { before, after } = clientsOf(payload, state?.client);
    try {
      const box = await openBox(nodeDisk, options, before);
      const { run } = box.journal;
      if (!run.client?.hasLeft || reopens(payload)) run.client = after;
      return box;
    } catch (error) {
      if (systemCode(error) !== "BLACKBOX_LOCKED") throw error;
      if (waits < MAX_WAITS && readState(nodeDisk, dir)?.seq !== state?.seq) continue;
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
  await startHashing();
  if (isSettledBatch(dir, payload)) return;
  const box = await openSession(dir, payload, fail);
  try {
    handle(new Logbook(box), payload);
    box.journal.commit();
    storeProject(dir, typeof payload.cwd === "string" ? payload.cwd : process.cwd());
  } finally {
    box.journal.close();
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
