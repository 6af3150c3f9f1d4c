// Outgoing connections of any protocol but HTTP. None of their bytes is stored.
import type { AddressInfo } from 'node:net';
import { setBounded } from '../../chain/call-index.js';
import { listen } from '../../channels.js';
import type { Source } from '../../recorder/tap/types.js';
import { WatchedConnection } from './connection.js';
import { Server } from './server.js';
import { watchConnections } from './traffic.js';

const MAX_SERVERS = 1024;
const OWN_HOSTS = ['localhost', '127.0.0.1', '[::1]', '0.0.0.0'];

export const connections: Source = {
  name: 'connection',
  install(tap) {
    const servers = new Map<string, Server>();
    watchConnections((connection) => {
      const server = servers.get(connection.address) ?? new Server(tap, connection.address);
      servers.delete(connection.address);
      setBounded(servers, MAX_SERVERS, connection.address, server);
      return new WatchedConnection(connection, server);
    });
    // A bot that goes on to listen where it was refused has only made sure that the address was free.
    listen<{ server: { address(): AddressInfo | string } }>('tracing:net.server.listen:asyncEnd', ({ server }) => {
      const own = server.address();
      const addresses = typeof own === 'string' ? [own] : OWN_HOSTS.map((host) => `${host}:${own.port}`);
      for (const checked of addresses.map((address) => servers.get(address)))
        if (checked?.isFailing) checked.record({ ok: true, note: 'the bot now listens there itself' }, 'connection');
    });
  },
};
