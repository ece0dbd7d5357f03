import type { FindingGroup } from '../../../../core/tools/check/describe.js';
import type { Finding } from '../../../../schemas/generated/check-report.js';
import { identifyFinding } from '../../shared/findings.js';
import { openDialog } from '../ui/dialog.js';
import { button, el } from '../ui/dom.js';
import { notify } from '../ui/notices.js';
import { errorMessage } from '../ui/words.js';
import { sendAccept } from './server.js';
import { store, type ShownTake } from './state.js';

/** Asks for a reason, and puts these findings of the take on screen into the baseline. */
export async function askToAccept({ findings, worst, sentences }: FindingGroup): Promise<void> {
  const shown = store.state.shown!;
  const reason = el('input', {
    type: 'text',
    autofocus: '',
    placeholder: 'Why it is meant (optional)',
    'aria-label': 'Reason',
  });
  const scope = worst.clip === undefined ? `every take of ${shown.row.path}` : shown.row.name;
  const dialog = openDialog(
    `Accept ${worst.code} in ${scope}?`,
    el(
      'div',
      'acceptance',
      el('p', {}, sentences),
      el(
        'p',
        'dim',
        'It goes into the baseline. It then fails no check, and Fix leaves it alone, until it gets clearly worse.',
      ),
      reason,
    ),
    button('primary', () => dialog.close('accept'), 'Accept'),
  );
  reason.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter') return;
    // The key would go on to press the button that gets the focus back.
    event.preventDefault();
    dialog.close('accept');
  });
  if ((await dialog.closed) === 'accept')
    await changeBaseline(shown, findings, true, reason.value.trim() || undefined);
}

export function withdraw(findings: readonly Finding[]): Promise<void> {
  return changeBaseline(store.state.shown!, findings, false);
}

async function changeBaseline(
  { row, take }: ShownTake,
  findings: readonly Finding[],
  accepted: boolean,
  reason?: string,
): Promise<void> {
  try {
    const { baseline } = await sendAccept({
      source: row.source.id,
      fingerprint: take.fingerprint,
      take: row.take,
      findings: [...new Set(findings.map(identifyFinding))],
      accepted,
      reason,
    });
    notify(
      'clean',
      `${accepted ? 'Accepted' : 'Withdrew'} ${findings[0].code}`,
      baseline ? [`Wrote ${baseline}.`] : [],
    );
  } catch (error) {
    notify('error', 'The baseline was not changed', [`${row.name}: ${errorMessage(error)}`]);
  }
}
