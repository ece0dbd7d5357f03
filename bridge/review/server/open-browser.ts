import { spawn } from 'node:child_process';

const OPENERS: Partial<Record<NodeJS.Platform, readonly string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** Asks the desktop to open a page. Where there is none, the address that was printed has to do. */
export function openBrowser(url: string): void {
  const [program, ...flags] = OPENERS[process.platform] ?? ['xdg-open'];
  spawn(program, [...flags, url], { detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}
