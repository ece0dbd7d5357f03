import express, { type Router } from 'express';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { LIMITS } from '../../core/limits.js';
import type { ServeGreeting } from '../../schemas/generated/serve-greeting.js';
import { Pieces } from '../wire/pieces.js';
import { COMMON_ROUTES, VERSIONS } from './common-routes.js';
import { EDITOR_ROUTES } from './editor-routes.js';
import { noSuchRoute, refuseForeigners, replyWithError, requireJson, requireToken } from './guards.js';
import { TOOL_ROUTES } from './tool-routes.js';

export interface Bridge {
  readonly greeting: ServeGreeting;
  close(): Promise<void>;
}

/** What the bridge serves besides /v1. */
export interface ExtraRouters {
  /** Needs no token, so it must hold no user data. */
  readonly page: Router;
  /** Behind the token. */
  readonly api: (pieces: Pieces) => Router;
}

/** Listens on a free loopback port, behind a new token. */
export async function startBridge(extra?: ExtraRouters): Promise<Bridge> {
  const token = randomBytes(24).toString('hex');
  const pieces = new Pieces();
  const app = express().disable('x-powered-by').disable('etag');
  app.use(refuseForeigners, extra?.page ?? []);
  app.use(requireToken(token), requireJson, express.json({ limit: LIMITS.requestBytes, strict: false }));
  const routes = { '/v1': [...COMMON_ROUTES, ...TOOL_ROUTES], '/editor': EDITOR_ROUTES };
  for (const [prefix, list] of Object.entries(routes)) {
    for (const { method, path, handle } of list)
      app[method](
        prefix + path,
        async (request, response) => void response.json(await handle(request.body, pieces)),
      );
  }
  app.use(extra?.api(pieces) ?? [], noSuchRoute, replyWithError);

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
