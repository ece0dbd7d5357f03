import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

interface Started {
  line: string;
  /** Its exit status, and the signal that killed it. */
  ended: Promise<unknown[]>;
  stop(): void;
}

/** Starts a Node program and returns its first line of output. */
export async function started(args: string[], env = {}): Promise<Started> {
  const child = spawn(process.execPath, args, {
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { ...process.env, ...env },
  });
  const [line] = await once(createInterface({ input: child.stdout }), 'line');
  return { line, ended: once(child, 'exit'), stop: () => void child.kill() };
}

/** Runs `takeforge review`. */
export async function startReview(
  program: string,
  path: string,
  env = {},
): Promise<Started & { url: string }> {
  const review = await started([program, 'review', path, '--no-open'], env);
  return { ...review, url: review.line.slice(review.line.indexOf('http')) };
}
