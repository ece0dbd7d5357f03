import { groupBy } from '../../../../core/group-by.js';
import { counted } from '../../../../core/words.js';
import type { ReviewApplyRequest } from '../../../../schemas/generated/review-apply-request.js';
import type { Forecast } from '../../shared/messages.js';
import { findTargetSource, type ToolCall } from '../../shared/tool-call.js';
import { notify } from '../ui/notices.js';
import { errorMessage } from '../ui/words.js';
import { canWriteFrom } from './applying.js';
import { recordApply } from './history.js';
import { listedRows, type Row } from './rows.js';
import { fetchForecasts, sendApply } from './server.js';
import { chosenOptions, store, type State, type Write } from './state.js';
import { isRepair, isRepairedBy, LEG_TOOL } from './tools.js';

let isStopAsked = false;

/** The listed takes that the chosen tool is for: those with a fault that it repairs or, if it repairs none, all. */
export function findCandidates(state: State): Row[] {
  const { tool } = state;
  if (tool === LEG_TOOL) return [];
  const target = findTargetSource(tool, chosenOptions(state));
  return listedRows(state).filter(
    ({ source, faults }) =>
      canWriteFrom(tool, source) &&
      !source.failure &&
      !source.takes[0].isRestPose &&
      source.id !== target &&
      (!isRepair(tool) || faults.some((fault) => isRepairedBy(tool, fault))),
  );
}

/** Yields what the call would do to each take, a source at a time. Nothing is written. */
export async function* forecastTakes(rows: readonly Row[], call: ToolCall): AsyncGenerator<[Row, Forecast]> {
  for (const [request, ownRows] of toRequests(rows, call)) {
    const forecasts = await fetchForecasts(request).catch((error) =>
      ownRows.map((): Forecast => ({ isChanged: false, status: errorMessage(error) })),
    );
    for (const [at, row] of ownRows.entries()) yield [row, forecasts[at]];
  }
}

/** Writes each source once. One that fails does not stop the rest. */
export async function applyToMany(rows: readonly Row[], call: ToolCall): Promise<void> {
  const { label } = store.state.tool;
  const [problems, writes] = [new Set<string>(), new Array<Write>()];
  let [done, changed] = [0, 0];
  isStopAsked = false;
  for (const [request] of toRequests(rows, call)) {
    if (isStopAsked || store.state.lost) break;
    store.set({ applying: { done, total: rows.length } });
    try {
      const applied = await sendApply(request);
      changed += applied.changed;
      if (applied.written !== undefined) writes.push({ source: applied.written, write: applied.write });
      for (const warning of applied.warnings) problems.add(warning);
    } catch (error) {
      problems.add(`${request.source}: ${errorMessage(error)}`);
    }
    done += request.takes.length;
  }
  store.set({ applying: undefined });
  if (done < rows.length) problems.add(`It was stopped with ${counted(rows.length - done, 'take')} to go.`);
  const title = `${label} changed ${changed} of ${counted(rows.length, 'take')}`;
  const kind = changed === 0 ? 'error' : changed < rows.length || problems.size > 0 ? 'warning' : 'clean';
  notify(kind, title, [...problems], recordApply(title, writes));
}

export function stopApplying(): void {
  isStopAsked = true;
}

function toRequests(rows: readonly Row[], call: ToolCall): [ReviewApplyRequest, Row[]][] {
  const bySource = groupBy(rows, ({ source }) => source.id);
  return [...bySource].map(([source, own]) => [
    { ...call, source, fingerprint: own[0].source.fingerprint, takes: own.map(({ take }) => take) },
    own,
  ]);
}
