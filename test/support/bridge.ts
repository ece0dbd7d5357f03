import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { PROGRAM } from './cli.js';

/** Starts the built bridge as a process of its own. */
export async function spawnBridge(nodeFlags = []) {
  const child = spawn(process.execPath, [...nodeFlags, PROGRAM, 'serve', '--until-stdin-closes'], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  const greeting = JSON.parse(line);

  /** `body` may be an object or raw text. A header set to undefined is left out. */
  const call = (path, body?, headers = {}): Promise<{ status: number; json: any }> =>
    new Promise((resolve, reject) => {
      const all = {
        authorization: `Bearer ${greeting.token}`,
        'content-type': 'application/json',
        ...headers,
      };
      const options = {
        method: body === undefined ? 'GET' : 'POST',
        headers: Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined)),
      };
      request(greeting.url + path, options, async (response) => {
        resolve({
          status: response.statusCode,
          json: JSON.parse(Buffer.concat(await response.toArray()).toString()),
        });
      })
        .on('error', reject)
        .end(typeof body === 'object' ? JSON.stringify(body) : body);
    });

  const stop = async () => {
    child.stdin.end();
    return (await once(child, 'exit'))[0];
  };
  return { child, greeting, call, stop };
}
