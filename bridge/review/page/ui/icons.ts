import { svg } from './dom.js';

/** Strokes on a 16 by 16 grid. */
const PATHS = {
  play: 'M5 3.2v9.6L12.8 8z',
  pause: 'M4.5 3.5h2v9h-2zM9.5 3.5h2v9h-2z',
  first: 'M4 3.5v9M12 4v8L6.5 8z',
  last: 'M12 3.5v9M4 4v8l5.5-4z',
  back: 'M10 4 6 8l4 4',
  forward: 'M6 4l4 4-4 4',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5 14 14',
  error: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM6 6l4 4M10 6l-4 4',
  warning: 'M8 2.5 14 13H2zM8 6.8v2.6M8 11.2v.1',
  note: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 7.5V11M8 5v.1',
  clean: 'M3.5 8.5l3 3 6-7',
  checking: 'M8 2.5A5.5 5.5 0 1 1 2.5 8',
  key: 'M8 3l5 5-5 5-5-5z',
  game: 'M5 4.5h6a3.5 3.5 0 0 1 3.5 4l-.3 2a1.5 1.5 0 0 1-2.6.8L10.5 10h-5l-1.1 1.3a1.5 1.5 0 0 1-2.6-.8l-.3-2a3.5 3.5 0 0 1 3.5-4zM5 6.3v2M4 7.3h2M11 7.3v.1',
  frame: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  keyboard: 'M1.5 4h13v8h-13zM4 6.7h.1M6.7 6.7h.1M9.3 6.7h.1M12 6.7h.1M5 9.5h6',
  close: 'M4 4l8 8M12 4l-8 8',
  reset: 'M3 3v3.5h3.5M3.3 6.3A5 5 0 1 1 3.4 10',
  undo: 'M6 3.5 3 6.5l3 3M3 6.5h6.5a3.2 3.2 0 0 1 0 6.4H7',
  redo: 'M10 3.5l3 3-3 3M13 6.5H6.5a3.2 3.2 0 0 0 0 6.4H9',
  history: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 4.8V8l2.2 1.5',
  more: 'M4 6l4 4 4-4',
  pick: 'M8 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM8 1.5V6M8 10v4.5M1.5 8H6M10 8h4.5',
  folder: 'M2 4h4l1.5 1.5H14V12.5H2z',
} as const;

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  return svg(
    'svg',
    { class: `icon icon-${name}`, viewBox: '0 0 16 16', 'aria-hidden': true },
    svg('path', { d: PATHS[name] }),
  );
}
