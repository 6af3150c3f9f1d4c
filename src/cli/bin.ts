#!/usr/bin/env node
// A hook runs twice a tool call, so it must not pay for loading the other commands.
const isHook = process.argv.length === 3 && process.argv[2] === 'hook';
if (isHook) require('./hook.cjs');
else void import('./main.js');
