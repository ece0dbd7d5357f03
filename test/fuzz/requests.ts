import assert from 'node:assert';
import { gzipSync } from 'node:zlib';
import { mutateBytes, mutateText, mutateTree } from './mutations.js';

const ODD_HEADERS = [
  { authorization: 'Bearer wrong' },
  { 'content-type': 'text/plain' },
  { 'content-type': 'application/json; charset=utf-16' },
  { 'content-type': 'application/json; charset=unknown' },
  { 'content-type': ';;' },
  { 'content-encoding': 'gzip' },
  { 'content-encoding': 'unknown' },
];
const ODD_ENDINGS = ['/', '/more', '%', '%00', '?a[__proto__]=1'];

/**
 * Sends requests to a bridge that the fuzzer has started, and throws at a reply that is neither a sound result nor a
 * clear refusal. Each gives the reply's JSON, or its bytes, or nothing if it was refused.
 */
export function requester({ url, token }) {
  const send = async (path, body?, headers = {}, method = body === undefined ? 'GET' : 'POST') => {
    // On a busy machine, a kept connection can time out just as it is used again.
    const usual = {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      connection: 'close',
    };
    const response = await fetch(url + path, {
      method,
      body,
      headers: { ...usual, ...headers },
      redirect: 'error',
    });
    if (response.headers.get('content-type') === 'application/octet-stream') return response.arrayBuffer();
    const text = await response.text();
    assert(response.status < 500, `${path} answered ${response.status}: ${text}`);
    const reply = JSON.parse(text);
    assert.equal(
      response.ok,
      reply.error === undefined,
      `${path} answered ${response.status} with ${text.slice(0, 200)}`,
    );
    if (!response.ok)
      return void assert(reply.error.code && reply.error.message, `${path} refused without a cause`);
    assert.deepEqual(nullFields(reply), [], `${path} gave NaN or infinity`);
    return reply;
  };

  /** One of the samples, with its body, its headers or its address damaged. */
  const sendDamaged = (random, samples) => {
    const [path, sound] = random.pick(samples);
    const text = JSON.stringify(sound);
    if (random.oneIn(10)) {
      return random.pick([
        () => send(path, text, random.pick(ODD_HEADERS)),
        () => send(path + random.pick(ODD_ENDINGS), text),
        () => send(path, text, {}, random.pick(['PUT', 'DELETE', 'PATCH'])),
        () => send(path, mutateBytes(random, gzipSync(text)), { 'content-encoding': 'gzip' }),
        () =>
          send(
            random.pick(samples)[0],
            random.pick([text, undefined, '', 'null', '[]', '['.repeat(1e5)]),
            {},
            'POST',
          ),
      ])();
    }
    const body = random.oneIn(4)
      ? random.pick([mutateBytes, mutateText])(random, text)
      : JSON.stringify(mutateTree(random, sound));
    return send(path, body).catch((error) => {
      throw new Error(`${error.message}\nThe request began: ${String(body).slice(0, 300)}`, { cause: error });
    });
  };

  /** Says how the case ended. Without `random` it sends every sample as it is. */
  const runCase = async (samples, random?) => {
    const replies = random ? [await sendDamaged(random, samples)] : [];
    if (!random) for (const [path, body] of samples) replies.push(await send(path, JSON.stringify(body)));
    return replies.includes(undefined) ? 'refused' : 'done';
  };
  return { send, runCase };
}

/** JSON spells NaN and infinity as null. Only a bone map means it, for a role without a bone. */
function nullFields(value, path = '') {
  if (value === null) return [path];
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    key === 'map' ? [] : nullFields(inner, `${path}/${key}`),
  );
}
