// An agent of the framework that its argument names, whose tool succeeds, throws, refuses and is called wrongly.
import { move } from '../../sources/bots/game.js';
import { recorder, say } from './route.js';

const { play } = await import(`../../sources/bots/${process.argv[2]}.js`);
const call = (id, args, name = 'move') => ({ id, name, args });
const turns = [
  [call('a', { to: 'e4' }), call('b', { to: 'throw' })],
  [call('c', { to: 'refuse' })],
  [call('d', { to: 4 }), call('e', {}, 'resign')],
];

async function execute(args) {
  say('begins', args);
  await new Promise(setImmediate);
  say('ends', args);
  return move(args);
}
say(await play(recorder, turns, undefined, execute));
