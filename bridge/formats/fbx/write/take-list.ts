import { block, leaf, long } from '../document/edits.js';
import { readChildren, named } from '../document/records.js';
import type { FbxObject } from '../objects.js';
import { CUSTOM_TIME_MODE, toTimeMode } from '../settings.js';
import type { Clock } from './clock.js';
import { doubleProperty, enumProperty, textProperty, timeProperty } from './properties.js';
import type { Writing } from './writing.js';

/** States the span on the stack, and in the older `Takes` section, from which importers list a file's takes. */
export function setSpan({ draft }: Writing, stack: FbxObject, clock: Clock): void {
  const [start, end] = [clock.toTicks(clock.span.start), clock.toTicks(clock.span.end)];
  const kinds = ['Local', 'Reference'];
  draft.setProperties(
    stack,
    ...kinds.flatMap((kind) => [timeProperty(`${kind}Start`, start), timeProperty(`${kind}Stop`, end)]),
  );
  const list = named(draft.file.records, 'Takes');
  const times = kinds.map((kind) => leaf(`${kind}Time`, long(start), long(end)));
  const entry =
    stack.record && list?.children().find(({ name, values }) => name === 'Take' && values[0] === stack.name);
  if (entry) for (const time of times) draft.setField(entry, time);
  else if (list)
    draft.edits.append(list, [
      block('Take', [leaf('FileName', `${stack.name.replace(/\W/g, '_')}.tak`), ...times], stack.name),
    ]);
}

export function removeTakes({ draft, objects }: Writing): void {
  for (const object of objects.byId.values())
    if (/^Animation(Stack|Layer|CurveNode|Curve)$/.test(object.type)) draft.remove(object);
  for (const entry of readChildren(draft.file.records, 'Takes'))
    if (entry.name === 'Take') draft.edits.replace(entry);
}

/** Names the take that a program shows on opening the file. */
export function setCurrentTake({ draft }: Writing, name: string): void {
  const list = named(draft.file.records, 'Takes');
  if (list) draft.setField(list, leaf('Current', name));
  const document = named(readChildren(draft.file.records, 'Documents'), 'Document');
  if (document) draft.setProperties(document, textProperty('ActiveAnimStackName', name));
}

/** Gives the file the clock's rate, and if `isWhole`, its span as the scene's time line. */
export function setTimeline({ draft, settings }: Writing, clock: Clock, isWhole: boolean): void {
  const record = named(draft.file.records, 'GlobalSettings');
  if (!record) return;
  const { frameRate, span } = clock;
  if (frameRate !== settings.frameRate) {
    const mode = toTimeMode(frameRate);
    draft.setProperties(
      record,
      enumProperty('TimeMode', mode),
      doubleProperty('CustomFrameRate', mode === CUSTOM_TIME_MODE ? frameRate : -1),
    );
  }
  if (isWhole)
    draft.setProperties(
      record,
      timeProperty('TimeSpanStart', clock.toTicks(span.start)),
      timeProperty('TimeSpanStop', clock.toTicks(span.end)),
    );
}
