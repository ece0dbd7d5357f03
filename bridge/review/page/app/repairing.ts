import { ALL_CODES, CODES } from '../../../../core/checks/codes.js';
import type { Options } from '../../../../core/options.js';
import type { Tool } from '../../../../core/pipeline/tool.js';
import { isAsked } from '../../../../core/tools/fix/examine.js';
import { FIX } from '../../../../core/tools/fix/tool.js';
import type { CheckCode, Finding } from '../../../../schemas/generated/check-report.js';
import { setOptions, store, type State } from './state.js';
import { findRepair, type Fault } from './tools.js';

/** What the last finding set in each tool's form. It must not linger for the next. */
const setByFinding = new Map<Tool, Options>();

/** Opens the tool that the finding names, with the options that it names. */
export function openRepair(finding: Finding): void {
  const [tool, { repairOptions = {} }] = [findRepair(finding)!, finding];
  const dropped = Object.keys(setByFinding.get(tool) ?? {}).map((name) => [name, undefined] as const);
  setByFinding.set(tool, repairOptions);
  store.set({ tool });
  setOptions({ ...Object.fromEntries(dropped), ...repairOptions });
}

/** Each code that has a repair, errors first, and the number of takes that have it. */
export function listRepairs(faultsByTake: readonly (readonly Fault[])[]): { fault: Fault; takes: number }[] {
  const repairable = faultsByTake.map((faults) => faults.filter(findRepair));
  return ['error', 'warning'].flatMap((severity) =>
    ALL_CODES.flatMap((code) => {
      const having = repairable.flatMap((faults) => faults.find((fault) => fault.code === code) ?? []);
      const worst = having.find((fault) => fault.severity === 'error') ?? having[0];
      return worst?.severity === severity ? { fault: worst, takes: having.length } : [];
    }),
  );
}

/** Whether Fix, with its options as they stand, would try this fault. */
export function isChosen({ options }: State, fault: Fault): boolean {
  return isAsked(fault as Finding, options[FIX.id] ?? {});
}

/** The first choice spells out Fix's `only`, from the codes that it would have tried. */
export function chooseCode(code: string, isOn: boolean): void {
  const { state } = store;
  // A project may give a code another severity.
  const listed = state.rows.flatMap(({ faults }) => faults);
  const isWanted = (each: CheckCode): boolean =>
    each === code
      ? isOn
      : isChosen(
          state,
          listed.find((fault) => fault.code === each) ?? { code: each, severity: CODES[each].severity },
        );
  setOptions({ only: ALL_CODES.filter(isWanted) });
}
