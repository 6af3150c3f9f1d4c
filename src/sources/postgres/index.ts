// PostgreSQL's statements are read from the wire. The drivers add what is not there: the caller, the error and the pool.
import type { Source } from '../../recorder/tap/types.js';
import { newOwnerOf, onNewEmitter } from '../sockets/emitters.js';
import { readProtocol } from '../sockets/traffic.js';
import { followClients, originInPg } from './pg-client.js';
import { followPools } from './pg-pool.js';
import { listPoolWaits } from './pool-waits.js';
import { followPostgresJs } from './postgres-js.js';
import { postgresProtocol } from './reader.js';

export const postgres: Source = {
  name: 'postgres',
  install(tap) {
    const originInPostgresJs = followPostgresJs(tap);
    readProtocol(postgresProtocol(tap, (statement) => originInPg() ?? originInPostgresJs(statement)));
    tap.probe(listPoolWaits);
    onNewEmitter((emitter) => {
      const [clients, pools] = [newOwnerOf(emitter, '_pulseQueryQueue'), newOwnerOf(emitter, '_pulseQueue')];
      if (clients) followClients(tap, clients);
      if (pools && '_acquireClient' in pools) followPools(tap, pools);
    });
  },
};
