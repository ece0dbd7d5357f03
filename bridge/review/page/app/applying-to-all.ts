import { CODES } from '../../../../core/checks/codes.js';
import type { Repair } from '../../../../schemas/generated/review-apply-request.js';
import { el } from '../ui/dom.js';
import { dialog, notify } from '../ui/notices.js';
import { counted, messageOf } from '../ui/words.js';
import { EDITOR_UNDO, undoButton } from './applying.js';
import { sendApply } from './bridge.js';
import { wholeClipRepairOf } from './previewing.js';
import { matching, type Row } from './rows.js';
import { store, TOOL_NAMES, type State } from './state.js';

let isStopAsked = false;

/** The listed takes with a fault that the chosen tool repairs. */
export function rowsInNeed(state: State): Row[] {
  const codes = Object.entries(CODES)
    .filter(([code, { repair }]) => repair === state.tool && !(code === 'ik-drift' && state.onlyParked))
    .map(([code]) => code);
  return matching(state).filter(({ faults }) => faults.some(({ code }) => codes.includes(code)));
}

/** Repairs them all, with one write for each source. One that fails does not stop the rest. */
export async function applyToAll(): Promise<void> {
  const [rows, repair] = [rowsInNeed(store.state), wholeClipRepairOf(store.state)];
  if (!(await confirmed(rows, repair))) return;
  const takesBySource = new Map<Row['source'], number[]>();
  for (const { source, index } of rows)
    takesBySource.set(source, [...(takesBySource.get(source) ?? []), index]);

  const [problems, inPlace] = [new Set<string>(), new Array<string>()];
  let [done, repaired] = [0, 0];
  isStopAsked = false;
  for (const [{ id, fingerprint }, takes] of takesBySource) {
    if (isStopAsked || store.state.lost) break;
    store.set({ applying: { done, total: rows.length } });
    try {
      const { changed, written, warnings } = await sendApply({ source: id, fingerprint, takes, repair });
      repaired += changed;
      if (written === id) inPlace.push(id);
      for (const warning of warnings) problems.add(warning);
    } catch (error) {
      problems.add(`${id}: ${messageOf(error)}`);
    }
    done += takes.length;
  }
  store.set({ applying: undefined });
  const kind = problems.size === 0 ? 'clean' : repaired > 0 ? 'warning' : 'error';
  notify(kind, `Repaired ${repaired} of ${counted(rows.length, 'take')}`, [...problems], undoButton(inPlace));
}

export function stopApplying(): void {
  isStopAsked = true;
}

function confirmed(rows: readonly Row[], { tool }: Repair): Promise<boolean> {
  const isEditor = store.state.listing?.host === 'editor';
  const sources = [...new Set(rows.map(({ source }) => source))];
  const copied = sources.filter(({ copyOnly }) => copyOnly || tool !== 'sync-ik').length;
  const [inPlace, noun] = [sources.length - copied, isEditor ? 'asset' : 'file'];
  const moving = rows.filter(({ faults }) => faults.some(({ code }) => code === 'ik-drift')).length;
  const body = el(
    'div',
    {},
    inPlace > 0 &&
      el(
        'p',
        {},
        `This changes ${counted(inPlace, noun)} in place. `,
        isEditor ? EDITOR_UNDO : 'You can undo it afterwards.',
      ),
    copied > 0 &&
      el(
        'p',
        {},
        `This writes a copy of ${counted(copied, noun)}, beside ${copied === 1 ? 'the' : 'each'} original.`,
      ),
    tool === 'sync-ik' &&
      moving > 0 &&
      !store.state.onlyParked &&
      el(
        'p',
        'note warning',
        `In ${counted(moving, 'take')}, IK bones that move would be replaced. If they are offset on purpose, cancel and turn on Only parked bones.`,
      ),
  );
  return dialog(`Apply ${TOOL_NAMES[tool]} to ${counted(rows.length, 'take')}?`, body, 'Apply to all');
}
