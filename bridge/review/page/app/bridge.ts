import type { ErrorReply } from '../../../../schemas/generated/error-reply.js';
import type { ReviewApplyReply } from '../../../../schemas/generated/review-apply-reply.js';
import type { ReviewApplyRequest } from '../../../../schemas/generated/review-apply-request.js';
import type { ReviewListing } from '../../../../schemas/generated/review-listing.js';
import type { Model, Subject } from '../../shared/messages.js';
import { unpack } from '../../shared/packing.js';

const [review, token] = takeTicket().split('-');

/** Moves the token out of the address bar, where it would be seen and bookmarked. This tab keeps it for reloads. */
function takeTicket(): string {
  if (location.hash) sessionStorage.setItem('ticket', location.hash.slice(1));
  history.replaceState(null, '', location.pathname);
  addEventListener('hashchange', () => location.reload());
  return sessionStorage.getItem('ticket') ?? '';
}

async function call(path: string, body?: object): Promise<Response> {
  if (!token) throw new Error('This address lacks its token. Open the whole address that TakeForge printed.');
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const request = body ? { method: 'POST', headers, body: JSON.stringify(body) } : { headers };
  const response = await fetch(`api/${review}/${path}`, request).catch(() => {
    throw stopped();
  });
  if (response.status === 401)
    throw new Error('This address is from an earlier launch. Open the one printed last.');
  if (!response.ok) throw new Error(((await response.json()) as ErrorReply).error.message);
  return response;
}

function stopped(): Error {
  return new Error('This review has ended. Open it again from the terminal or the editor.');
}

async function unpacked<T>(route: string, query: Record<string, string>): Promise<T> {
  return unpack<T>(await (await call(`${route}?${new URLSearchParams(query)}`)).arrayBuffer());
}

export function fetchSubject(source: string, take: number): Promise<Subject> {
  return unpacked('take', { source, take: String(take) });
}

export function fetchModel(source: string): Promise<Model> {
  return unpacked('model', { source });
}

export async function sendApply(request: ReviewApplyRequest): Promise<ReviewApplyReply> {
  return (await (await call('apply', request)).json()) as ReviewApplyReply;
}

export async function sendUndo(source: string): Promise<void> {
  await call('undo', { source });
}

export async function requestRefresh(): Promise<void> {
  await call('refresh', {});
}

/** Reports each change of the listing. It ends only by throwing, when the bridge is gone. */
export async function followListing(onChange: (changes: ReviewListing) => void): Promise<never> {
  const reader = (await call('listing')).body!.pipeThrough(new TextDecoderStream()).getReader();
  for (let unfinished = ''; ;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) throw stopped();
    const lines = (unfinished + value).split('\n');
    unfinished = lines.pop()!;
    for (const line of lines) onChange(JSON.parse(line) as ReviewListing);
  }
}
