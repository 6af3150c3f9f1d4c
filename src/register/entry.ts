// `node --require black-box-recorder/register bot.js`. A Node that cannot load the recorder must still run the bot,
// so this file is all that any Node has to understand.
try {
  module.exports = require('./preload.cjs').preload(() => require('./sources.cjs'));
} catch (error) {
  require('fs').writeSync(2, `blackbox: not recording: ${(error as Error).message.split('\n')[0]}\n`);
}
