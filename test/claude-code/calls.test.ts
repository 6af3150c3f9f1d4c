import { expect, test } from 'vitest';
import { evidentFailure, toolError } from '../../src/claude-code/calls.js';

test.each([
  ['Exit code 127\nbash: nope: command not found', 'EXIT_127'],
  ["EISDIR: illegal operation on a directory, read '/tmp'", 'EISDIR'],
  ['getaddrinfo ENOTFOUND example.invalid', 'ENOTFOUND'],
  ['File does not exist. Note: your current working directory is /tmp.', 'ENOENT'],
  ['MCP error -32602: bad arguments', -32602],
  ['Request failed with status code 404', 'HTTP_404'],
  ['ERROR: relation is missing', undefined],
  ['EXPECTED a number', undefined],
  ['<tool_use_error>String to replace not found in file.</tool_use_error>', undefined],
])('the error %j has the code %s', (text, code) => {
  expect(toolError(text).code).toBe(code);
});

test('output that only mentions a denial is no failure', () => {
  expect(evidentFailure('log: Permission to use Bash has been denied.')).toBeUndefined();
});
