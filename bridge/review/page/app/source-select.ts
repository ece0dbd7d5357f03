import type { ListedSource } from '../../../../schemas/generated/review-listing.js';
import { compareNames } from './rows.js';
import { store } from './state.js';
import { el, fill, onApproach } from '../ui/dom.js';

/** A drop-down list of the review's sources. It is filled when it is approached, since there may be thousands. */
export function sourceSelect(
  nothing: string,
  isOffered: (source: ListedSource) => boolean,
  onChoose: (id: string | undefined) => void,
): { element: HTMLSelectElement; show(id: string | undefined): void } {
  const element = el('select', {}, el('option', { value: '' }, nothing));
  let chosen: string | undefined;
  const offer = (ids: readonly string[]): void => {
    const values = ['', ...new Set(chosen === undefined ? ids : [...ids, chosen])].sort(compareNames);
    if (values.join('\n') !== Array.from(element.options, ({ value }) => value).join('\n'))
      fill(element, ...values.map((value) => el('option', { value }, value || nothing)));
    element.value = chosen ?? '';
  };
  onApproach(element, () =>
    offer(store.state.rows.flatMap(({ source }) => (isOffered(source) ? source.id : []))),
  );
  element.addEventListener('change', () => onChoose(element.value || undefined));
  const show = (id: string | undefined): void => {
    chosen = id;
    offer(Array.from(element.options, ({ value }) => value).filter(Boolean));
  };
  return { element, show };
}
