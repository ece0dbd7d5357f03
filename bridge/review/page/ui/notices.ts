import { button, el } from './dom.js';
import { icon } from './icons.js';

const SUCCESS_MS = 10_000;
const MOST_LINES = 20;

export const notices = el('div', { class: 'notices', role: 'status' });

/** Tells how an action went. Bad news stays until it is dismissed or replaced. */
export function notify(
  kind: 'clean' | 'warning' | 'error',
  title: string,
  lines: readonly string[],
  action?: HTMLElement,
): void {
  const notice = el(
    'div',
    `notice ${kind}`,
    icon(kind),
    el(
      'div',
      'notice-text',
      el('strong', {}, title),
      ...lines.slice(0, MOST_LINES).map((line) => el('p', {}, line)),
      lines.length > MOST_LINES && el('p', {}, `And ${lines.length - MOST_LINES} more.`),
    ),
    action,
    button({ class: 'quiet', 'aria-label': 'Dismiss' }, () => notice.remove(), icon('close')),
  );
  notices.replaceChildren(notice);
  if (kind === 'clean') setTimeout(() => notice.remove(), SUCCESS_MS);
}
