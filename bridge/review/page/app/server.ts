import type { DocumentFormat, TargetRig } from '../../../../core/options.js';
import type { ErrorReply } from '../../../../schemas/generated/error-reply.js';
import type { ReviewAcceptRequest } from '../../../../schemas/generated/review-accept-request.js';
import type { ReviewApplyRequest } from '../../../../schemas/generated/review-apply-request.js';
import type { ReviewListing } from '../../../../schemas/generated/review-listing.js';
import type { Accepted, Applied, Forecast, Model, ReviewTake } from '../../shared/messages.js';
import { unpack } from '../../shared/packing.js';

const [review, token] = takeTicket().split('-');

export const REVIEW_ID = review;

/** Moves the token out of the address bar, where it would be seen and bookmarked. This tab keeps it for reloads. */
function takeTicket(): string {
  const ticket = location.hash.slice(1);
  if (ticket && ticket !== sessionStorage.getItem('ticket')) {
    sessionStorage.clear();
    sessionStorage.setItem('ticket', ticket);
  }
  history.replaceState(null, '', location.pathname);
  addEventListener('hashchange', () => location.reload());
  return sessionStorage.getItem('ticket') ?? '';
}

/** @param path Below this review's routes, unless it starts with a slash. */
async function call(path: string, body?: object): Promise<Response> {
  if (!token) throw new Error('This address lacks its token. Open the whole address that TakeForge printed.');
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const request = body ? { method: 'POST', headers, body: JSON.stringify(body) } : { headers };
  const response = await fetch(new URL(path, new URL(`api/${review}/`, location.href)), request).catch(() => {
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

async function post<Reply>(route: string, body: object): Promise<Reply> {
  return (await (await call(route, body)).json()) as Reply;
}

export function fetchTake(source: string, take: string): Promise<ReviewTake> {
  return unpacked('take', { source, take });
}

export function fetchTarget(source: string): Promise<TargetRig> {
  return unpacked('target', { source });
}

export function fetchModel(source: string): Promise<Model> {
  return unpacked('model', { source });
}

/** One for each of the request's takes. Nothing is written. */
export function fetchForecasts(request: ReviewApplyRequest): Promise<Forecast[]> {
  return post('forecast', request);
}

/** Has the server read and validate a file that the user chose, as the command line would. */
export async function parseDocument(format: DocumentFormat, file: File): Promise<unknown> {
  const binary = Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte));
  const parsed = await post<{ rules?: unknown }>('/v1/parse', { format, base64: btoa(binary.join('')) });
  // The option is the list of rules, without the file around it.
  return format === 'follow-rules' ? parsed.rules : parsed;
}

export function sendApply(request: ReviewApplyRequest): Promise<Applied> {
  return post('apply', request);
}

export function sendAccept(request: ReviewAcceptRequest): Promise<Accepted> {
  return post('accept', request);
}

export function sendUndo(write: number): Promise<unknown> {
  return post('undo', { write });
}

/** Without a length, the unit is guessed again. */
export function sendUnit(source: string, cmPerUnit?: number): Promise<unknown> {
  return post('unit', { source, cmPerUnit });
}

export function requestRefresh(): Promise<unknown> {
  return post('refresh', {});
}

/** Reports each change of the listing. It ends only by throwing, when the server is gone. */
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
