// The server that is measured. It is CommonJS, which OpenTelemetry instruments with no loader hook.
const express = require('express');
const Redis = require('ioredis');
const { Pool } = require('pg');

const pool = new Pool({ idleTimeoutMillis: 0 });
const redis = new Redis({ host: '127.0.0.1', port: Number(process.env.REDIS_PORT) });

const app = express().get('/items/:id', async ({ params: { id } }, response) => {
  const { rows } = await pool.query('select name from items where id = $1', [id]);
  const views = await redis.incr(`views:${id}`);
  const { price } = await (await fetch(`${process.env.API}/v1/quotes/${id}`)).json();
  response.json({ name: rows[0].name, views, price });
});
const server = app.listen(0, '127.0.0.1', () => process.send(server.address().port));
server.keepAliveTimeout = 0;

process.on('message', (question) => {
  if (question === 'memory') globalThis.gc();
  const { user, system } = process.cpuUsage();
  process.send(question === 'memory' ? process.memoryUsage() : user + system);
});
process.on('disconnect', () => {
  server.close().closeAllConnections();
  redis.disconnect();
  void pool.end();
});
