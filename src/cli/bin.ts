#!/usr/bin/env node
// A hook runs twice a tool call, so it must not pay for loading the other commands.
const isHook = process.argv.length === 3 && process.argv[2] === 'hook';
if (isHook) require('./hook.cjs');
else {
  // Before the event loop runs, which would open more descriptors, and read messages that are meant for the bot.
  const inherited = process.argv[2] === 'record' ? require('./inherited.cjs').holdInherited() : undefined;
  void import('./main.js').then(({ main }) => main(inherited));
}
