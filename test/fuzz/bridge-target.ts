import assert from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { mutateBytes, mutateText, mutateTree } from './mutations.js';
import { requestSamples } from './samples.js';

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

/** Sends one request to the given bridge. Without `random` it sends every sound sample. */
export function bridgeTarget({ url, token }) {
  const samples = requestSamples();
  const send = async (path, body, headers = {}, method = 'POST') => {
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
    const text = await response.text();
    assert(response.status < 500, `${path} answered ${response.status}: ${text}`);
    const { error } = JSON.parse(text);
    assert.equal(
      response.ok,
      error === undefined,
      `${path} answered ${response.status} with ${text.slice(0, 200)}`,
    );
    if (response.ok) assert.deepEqual(nullFields(JSON.parse(text)), [], `${path} gave NaN or infinity`);
    else assert(error.code && error.message, `${path} refused without a cause`);
    return response.ok ? 'done' : 'refused';
  };

  return async (folder, random?) => {
    if (!random) {
      const endings = await Promise.all(samples.map(([path, body]) => send(path, JSON.stringify(body))));
      return endings.includes('refused') ? 'refused' : 'done';
    }
    const [path, sound] = random.pick(samples);
    const text = JSON.stringify(sound);
    if (random.oneIn(10)) {
      return random.pick([
        () => send(path, text, random.pick(ODD_HEADERS)),
        () => send(path + random.pick(ODD_ENDINGS), text),
        () => send(path, text, {}, random.pick(['PUT', 'DELETE', 'PATCH'])),
        () => send(path, mutateBytes(random, gzipSync(text)), { 'content-encoding': 'gzip' }),
        () =>
          send(random.pick(samples)[0], random.pick([text, undefined, '', 'null', '[]', '['.repeat(1e5)])),
      ])();
    }
    const body = random.oneIn(4)
      ? random.pick([mutateBytes, mutateText])(random, text)
      : JSON.stringify(mutateTree(random, sound));
    writeFileSync(join(folder, 'request.json'), body);
    return send(path, body);
  };
}

/** JSON spells NaN and infinity as null. Only a bone map means it, for a role without a bone. */
function nullFields(value, path = '') {
  if (value === null) return [path];
  if (typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    key === 'map' ? [] : nullFields(inner, `${path}/${key}`),
  );
}
