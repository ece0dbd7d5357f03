import express from 'express';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { LIMITS } from '../../core/limits.js';
import type { ServeGreeting } from '../../schemas/generated/serve-greeting.js';
import { noSuchRoute, refuseForeigners, replyWithError, requireJson, requireToken } from './guards.js';
import { Pieces } from '../wire/pieces.js';
import type { Context } from './route.js';
import { COMMON_ROUTES, VERSIONS } from './routes/common.js';
import { EDITOR_TOOL_ROUTES } from './routes/editor-tools.js';
import { reviewRouters } from '../review/server/routers.js';
import { SYNC_IK_ROUTES } from './routes/sync-ik.js';

const ROUTES = [...COMMON_ROUTES, ...SYNC_IK_ROUTES, ...EDITOR_TOOL_ROUTES];

export interface Bridge {
  readonly greeting: ServeGreeting;
  close(): Promise<void>;
}

/** Listens on a free loopback port, behind a new token. `review` serves the Review page and its routes. */
export async function startBridge(review = reviewRouters()): Promise<Bridge> {
  const token = randomBytes(24).toString('hex');
  const context: Context = { pieces: new Pieces() };
  const app = express().disable('x-powered-by').disable('etag');
  app.use(refuseForeigners, review.page);
  app.use(requireToken(token), requireJson, express.json({ limit: LIMITS.requestBytes, strict: false }));
  for (const { method, path, handle } of ROUTES) {
    app[method](
      `/v1${path}`,
      async (request, response) => void response.json(await handle(request.body, context)),
    );
  }
  app.use(review.api(context), noSuchRoute, replyWithError);

  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    greeting: { url: `http://127.0.0.1:${port}`, port, token, ...VERSIONS },
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}
