import type { FootLockReport } from '../../../../schemas/generated/foot-lock-report.js';
import type { SyncIkReport } from '../../../../schemas/generated/sync-ik-report.js';
import { el, type Child } from '../ui/dom.js';
import { counted, figure } from '../ui/words.js';

const STATES = {
  parked: ['error', 'parked'],
  drifting: ['warning', 'drifting'],
  'in-sync': ['clean', 'in sync'],
} as const;

export function syncReport({ bones, notes }: SyncIkReport): Child[] {
  const rows = bones.map(({ bone, character, state, gapCm, travelCm }) =>
    el(
      'tr',
      {
        title: `Travels ${figure(travelCm.before)} cm, then ${figure(travelCm.after)}. Its driver travels ${figure(travelCm.driver)}.`,
      },
      el('th', { scope: 'row' }, character ? `${character} ${bone}` : bone),
      el('td', `state ${STATES[state][0]}`, STATES[state][1]),
      el('td', {}, change(gapCm)),
    ),
  );
  const head = el('tr', {}, el('th', {}, 'IK bone'), el('th', 'state', 'State'), el('td', {}, 'Gap, cm'));
  return [
    rows.length > 0 && el('table', 'report', el('thead', {}, head), el('tbody', {}, ...rows)),
    ...notesOf(notes),
  ];
}

export function footLockReport(report: FootLockReport): Child[] {
  const { status, contacts, inPlace, notes } = report;
  const row = (name: string, ...value: Child[]): HTMLElement =>
    el('tr', {}, el('th', { scope: 'row' }, name), el('td', {}, ...value));
  if (status === 'no-contacts')
    return notesOf(notes.length > 0 ? notes : ['No foot is planted in this take.']);
  const table = el(
    'table',
    'report',
    el(
      'tbody',
      {},
      row('Slide', change(report.slideCmPerSecond), ' cm/s'),
      row('Planted', counted(contacts.length, 'contact')),
      inPlace && row('Speed to set in the game', `${figure(report.groundSpeedCmPerSecond)} cm/s`),
      row('Foot moved, at most', `${figure(report.footShiftCm)} cm`),
      row('Pelvis lowered, at most', `${figure(report.pelvisDropCm)} cm`),
      report.ikBones.length > 0 && row('Then synced', counted(report.ikBones.length, 'IK bone')),
    ),
  );
  return [table, ...notesOf(notes)];
}

export function notesOf(notes: readonly string[]): Child[] {
  return notes.map((note) => el('p', 'note', note));
}

function change({ before, after }: { before: number; after: number }): Child {
  if (figure(before) === figure(after)) return figure(before);
  return el('span', {}, el('span', 'dim', `${figure(before)} → `), figure(after));
}
