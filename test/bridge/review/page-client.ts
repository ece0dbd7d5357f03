import { unpack } from '../../../bridge/review/shared/packing.js';
import { PROGRAM } from '../../support/cli.js';
import { startReview } from './programs.js';

/** The id of the generated runner's take. */
const RUN = '0:Run';

/** Starts `takeforge review`, and calls its routes as its page does. */
export async function reviewClient(path, env?) {
  const { url, stop, ended } = await startReview(PROGRAM, path, env);
  const [base, review, token] = /^(.*)#(\w+)-(\w+)$/.exec(url).slice(1);
  const call = (route, body?, authorization = `Bearer ${token}`) =>
    fetch(`${base}api/${review}/${route}`, {
      method: body ? 'POST' : 'GET',
      // On a busy machine, a kept connection can time out just as it is used again.
      headers: { authorization, 'content-type': 'application/json', connection: 'close' },
      body: body && JSON.stringify(body),
    });
  const get = async (route, source) =>
    unpack<any>(await (await call(`${route}?${new URLSearchParams({ source, take: RUN })}`)).arrayBuffer());
  const apply = async (source, toolCall, fingerprint?): Promise<any> => {
    fingerprint ??= (await get('take', source)).take.fingerprint;
    return (await call('apply', { source, fingerprint, takes: [RUN], ...toolCall })).json();
  };
  const listed = async () => {
    for (;;) {
      let text = '';
      for await (const piece of (await call('listing')).body as any)
        if ((text += Buffer.from(piece)).includes('\n')) break;
      const { pending, sources } = JSON.parse(text.split('\n')[0]);
      if (pending === 0) return Object.fromEntries(sources.map((source) => [source.id, source]));
    }
  };
  return { call, get, apply, listed, stop, ended };
}
