import { Router } from 'express';
import { extname } from 'node:path';
import { gunzipSync } from 'node:zlib';

/** Only the bridge, and what the page makes of its replies. The Draco and meshopt decoders are WebAssembly. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self' blob:",
  "connect-src 'self' blob:",
  "worker-src 'self' blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** Serves the page from the copy that the build embeds. */
export function pageFiles(): Router {
  return Router({ strict: true }).get('/review/{:name}', async ({ params }, response, next) => {
    const name = params.name ?? 'index.html';
    const { default: files } = await import('../generated/page.js');
    if (!Object.hasOwn(files, name)) return next();
    response
      .type(extname(name))
      .set({
        'Content-Security-Policy': POLICY,
        'X-Content-Type-Options': 'nosniff',
        'Referrer-Policy': 'no-referrer',
        'Cache-Control': 'no-store',
      })
      .end(gunzipSync(Buffer.from(files[name], 'base64')));
  });
}
