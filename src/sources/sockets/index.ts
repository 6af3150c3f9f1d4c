// Outgoing connections of any protocol but HTTP. None of their bytes is stored.
import { setBounded } from '../../chain/call-index.js';
import type { Source } from '../../recorder/tap/types.js';
import { WatchedConnection } from './connection.js';
import { Server } from './server.js';
import { watchConnections } from './traffic.js';

const MAX_SERVERS = 1024;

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
  },
};
