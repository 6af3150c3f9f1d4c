// The little that is known of protocols which have no reader. A chunk may be any part of a message, or too short.
import type { Fault } from '../../chain/entry.js';
import type { Outcome } from '../../outcome/outcome.js';

export interface UnreadProtocol {
  name: string;
  /** `first` is the connection's first chunk, from the server if that speaks first and else from the client. */
  recognizes(first: Buffer): boolean;
  serverSpeaksFirst?: boolean;
  /** A `question` is a message that the server always answers. */
  meaningOf(sent: Buffer): 'question' | 'goodbye' | undefined;
  /** How the handshake ends with this chunk, if it does. By default any answer is a success. */
  handshakeEnd?(received: Buffer): Outcome | undefined;
}

const PORTS: Record<string, number[]> = {
  amqp: [5671, 5672],
  kafka: [9092],
  memcached: [11211],
  mongodb: [27017],
  mqtt: [1883, 8883],
  mssql: [1433],
  mysql: [3306],
  nats: [4222],
  postgres: [5432],
  redis: [6379],
  smtp: [25, 465, 587],
};

export function protocolAtPort(address: string): string | undefined {
  const port = Number(/:(\d+)$/.exec(address)?.[1]);
  return Object.keys(PORTS).find((name) => PORTS[name]!.includes(port));
}

const headOf = (chunk: Buffer): string => chunk.toString('latin1', 0, 64);

/** The server's own words are not stored, so these stand for its code. */
function refusal(prefix: string, code: number, badLogin: number[], busy: number[]): Outcome {
  const fault: Fault | undefined = badLogin.includes(code) ? 'auth' : busy.includes(code) ? 'overloaded' : undefined;
  return { ok: false, code: `${prefix}_${code}`, fault, error: 'the server refused the client' };
}

const MYSQL = { greeting: 10, error: 0xff, quit: 1, moreLogin: [1, 0xfe], unanswered: [0x18, 0x19] };
/** A packet is its length in three bytes, its number in the exchange, and then its type. */
const isOnePacket = (chunk: Buffer): boolean => chunk.length > 4 && chunk.readUIntLE(0, 3) === chunk.length - 4;

const mysql: UnreadProtocol = {
  name: 'mysql',
  serverSpeaksFirst: true,
  recognizes: (first) => isOnePacket(first) && first[3] === 0 && [MYSQL.greeting, MYSQL.error].includes(first[4]!),
  meaningOf(sent) {
    // With compression, the type stands after a second header.
    const type = isOnePacket(sent) ? sent[4] : isOnePacket(sent.subarray(7)) ? sent[11] : undefined;
    if (sent[3] !== 0 || type === undefined || MYSQL.unanswered.includes(type)) return undefined;
    return type === MYSQL.quit ? 'goodbye' : 'question';
  },
  handshakeEnd(received) {
    if (!isOnePacket(received)) return { ok: true };
    if (received[4] === MYSQL.error)
      return refusal('MYSQL', received.readUInt16LE(5), [1044, 1045, 1698], [1040, 1203]);
    return received[3] === 0 || MYSQL.moreLogin.includes(received[4]!) ? undefined : { ok: true };
  },
};

const MQTT = { connect: 0x10, connack: 0x20, ping: 0xc0, disconnect: 0xe0 };

const mqtt: UnreadProtocol = {
  name: 'mqtt',
  // MQTT.js writes a packet's first byte by itself.
  recognizes: (first) => first[0] === MQTT.connect && (first.length === 1 || /MQTT|MQIsdp/.test(headOf(first))),
  meaningOf(sent) {
    if (sent.length > 2 || sent[1]) return undefined;
    return sent[0] === MQTT.disconnect ? 'goodbye' : sent[0] === MQTT.ping && sent[1] === 0 ? 'question' : undefined;
  },
  handshakeEnd(received) {
    // A long CONNACK has a longer length before its code.
    const code = received[0] === MQTT.connack && received[received[1]! < 0x80 ? 3 : 4];
    return code ? refusal('MQTT', code, [4, 5, 0x86, 0x87], [3, 0x88, 0x89]) : { ok: true };
  },
};

const MONGODB = { query: 2004, message: 2013, noAnswerOrMany: 0x1_0002 };
const opcodeOf = (chunk: Buffer): number | false =>
  chunk.length > 20 && chunk.readInt32LE(0) === chunk.length && chunk.readInt32LE(12);

const mongodb: UnreadProtocol = {
  name: 'mongodb',
  recognizes: (first) => opcodeOf(first) === MONGODB.query || opcodeOf(first) === MONGODB.message,
  meaningOf(sent) {
    if (opcodeOf(sent) !== MONGODB.message || sent.readInt32LE(16) & MONGODB.noAnswerOrMany) return undefined;
    // The monitor and a change stream wait for news.
    return /hello|ismaster|getMore/i.test(headOf(sent)) ? undefined : 'question';
  },
};

const amqp: UnreadProtocol = {
  name: 'amqp',
  recognizes: (first) => /^AMQP/.test(headOf(first)),
  meaningOf: () => undefined,
};

export const UNREAD_PROTOCOLS = [mysql, mqtt, mongodb, amqp];
