// An MCP client and server of the SDK generation that its argument names, both recorded.
import { move } from '../../sources/bots/game.js';
import { callEach, gameServer, INFO, SDKS } from '../../sources/bots/mcp.js';
import { part, recorder, say } from './route.js';

const { recordTransport } = await part('mcp');
const sdk = SDKS[process.argv[2]];
const [near, far] = sdk.InMemoryTransport.createLinkedPair().map((end) => recordTransport?.(recorder, end) ?? end);
const server = gameServer(sdk, (args) => (say('server got', args), move(args)));
const client = new sdk.Client(INFO);
client.onclose = () => say('closed');
await server.connect(far);
await client.connect(near);

say(await callEach(client, [...['e4', 'throw', 'refuse', 4].map((to) => ['move', { to }]), ['resign', {}]]));
const hung = client.callTool({ name: 'hang', arguments: {} }).catch(({ code }) => say('hang:', code));
await new Promise(setImmediate);
await client.close();
await hung;
