// Redis commands, read from the wire, so through any client. Their arguments and replies are never stored.
import type { Source } from '../../recorder/tap/types.js';
import { readProtocol } from '../sockets/traffic.js';
import { Clients } from './clients.js';
import { RedisReader } from './reader.js';

const COMMAND = /^\*\d+\r\n\$\d+\r\n[a-z]/i;

export const redis: Source = {
  name: 'redis',
  install(tap) {
    const clients = new Clients(tap);
    readProtocol({
      name: 'redis',
      recognizes: (firstSent) => COMMAND.test(firstSent.toString('latin1', 0, 32)),
      read: (connection) => new RedisReader(tap, connection, clients),
    });
    clients.watch();
  },
};
