// `node --require black-box-recorder/register bot.js`. A Node that cannot load the recorder must still run the bot,
// so this file is all that any Node has to understand.
try {
  if (!process.getBuiltinModule) throw new Error(`it needs Node 20.17 or later, and this is ${process.version}.`);
  module.exports = require('./preload.cjs').preload(() => require('./sources.cjs'));
} catch (error) {
  require('fs').writeSync(2, `blackbox: not recording: ${(error as Error).message.split('\n')[0]}\n`);
}
