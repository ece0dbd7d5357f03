import { isOutstanding } from '../../../../core/checks/accepted.js';
import type { Side } from '../../../../core/humanoid/body.js';
import { clamp, round } from '../../../../core/math/scalar.js';
import type { Finding } from '../../../../schemas/generated/check-report.js';
import { timeToFrame, type Clock } from '../analysis/clock.js';
import { goTo } from '../app/player.js';
import type { Metrics } from '../analysis/metrics.js';
import { button, el } from '../ui/dom.js';
import type { Layer } from './layers.js';

const LEAST_TICK_PIXELS = 44;
const FINDING_ROWS = 2;

/** Lays an element over a span of frames. */
export function spanning<Mark extends HTMLElement>(
  element: Mark,
  { grid }: Clock,
  first: number,
  last = first,
): Mark {
  const percent = (frame: number): number => 100 * clamp(frame / Math.max(grid.frameCount - 1, 1), 0, 1);
  element.style.left = `${percent(first)}%`;
  if (last > first) element.style.width = `${percent(last) - percent(first)}%`;
  return element;
}

export function ticks(metrics: Metrics, pixels: number): HTMLElement[] {
  const last = metrics.grid.frameCount - 1;
  const least = Math.max(1, (LEAST_TICK_PIXELS * last) / Math.max(pixels, LEAST_TICK_PIXELS));
  const decade = 10 ** Math.floor(Math.log10(least));
  const step = decade * [1, 2, 5, 10].find((factor) => factor * decade >= least)!;
  return Array.from({ length: Math.floor(last / step) + 1 }, (_, tick) =>
    spanning(el('span', 'tick', el('span', {}, String(tick * step))), metrics, tick * step),
  );
}

export function contactMarks(metrics: Metrics, side: Side): HTMLElement[] {
  return metrics.contacts
    .filter((contact) => contact.side === side)
    .map(({ part, start, end }) => {
      const [first, last] = [frameAt(metrics, start), frameAt(metrics, end)];
      const title = `The ${side} ${part} is planted, frames ${first} to ${last}`;
      return spanning(el('span', { class: `contact ${part} ${side}`, title }), metrics, first, last);
    });
}

export function keyMarks(metrics: Metrics, side: Side, times: readonly number[]): HTMLElement[] {
  return times.map((time) => {
    const frame = frameAt(metrics, time);
    return spanning(
      button({ class: `leg-key ${side}`, title: `Key of the ${side} leg, frame ${frame}` }, () =>
        goTo(frame),
      ),
      metrics,
      frame,
    );
  });
}

/** Findings of one code that overlap are one mark. A click goes to the worst frame of the worst of them. */
export function findingMarks(metrics: Metrics): HTMLElement[] {
  const groups: { first: number; last: number; findings: Finding[] }[] = [];
  for (const finding of metrics.findings.toSorted((a, b) => b.measured.value - a.measured.value)) {
    if (!finding.frames || !isOutstanding(finding)) continue;
    const { first, last } = finding.frames;
    const group = groups.find(
      (each) => each.findings[0].code === finding.code && each.first <= last && first <= each.last,
    );
    if (!group) groups.push({ first, last, findings: [finding] });
    else
      Object.assign(group, {
        first: Math.min(group.first, first),
        last: Math.max(group.last, last),
      }).findings.push(finding);
  }

  // The longest go first, so that short marks lie on top where the rows run out.
  const rows: (typeof groups)[] = Array.from({ length: FINDING_ROWS }, () => []);
  return groups
    .sort((a, b) => b.last - b.first - (a.last - a.first))
    .map((group) => {
      const { first, last, findings } = group;
      const free = rows.findIndex((row) => row.every((other) => other.last < first || last < other.first));
      const row = free < 0 ? FINDING_ROWS - 1 : free;
      rows[row].push(group);
      const [{ code, severity, frames }] = findings;
      const title = findings.map(({ message }) => message).join('\n');
      const label = findings.length > 1 ? `${code} ×${findings.length}` : code;
      const mark = button(
        { class: `mark ${severity} row-${row}`, title },
        () => goTo(frames!.worst),
        el('span', {}, label),
      );
      return spanning(mark, metrics, first, last);
    });
}

export function markerMarks(clock: Clock, { take, toFrame, look }: Layer): HTMLElement[] {
  return (take.clip.markers ?? []).map(({ name, seconds }) => {
    const frame = toFrame(seconds);
    const attributes = { class: `marker ${look}`, title: `${name}, frame ${round(frame, 1)}` };
    return spanning(
      button(attributes, () => goTo(frame), name),
      clock,
      frame,
    );
  });
}

function frameAt(clock: Clock, time: number): number {
  return Math.round(timeToFrame(clock, time));
}
