import { sourceSelect } from '../app/source-select.js';
import { store } from '../app/state.js';

/** For a take that has no mesh: the choice of a file to borrow one from. */
export function meshLender(): HTMLElement {
  const { element, show } = sourceSelect(
    'Borrow a mesh…',
    ({ hasMesh }) => hasMesh === true,
    (meshSource) => store.set({ meshSource }),
  );
  element.className = 'lender';
  element.ariaLabel = 'Borrow a mesh';
  element.title = 'Draws takes that have no mesh with that of a character on the same skeleton';
  store.watch(['meshSource'], ({ meshSource }) => show(meshSource));
  store.watch(['shown', 'rows'], ({ shown, rows }) => {
    element.hidden =
      !shown || shown.row.source.hasMesh === true || !rows.some(({ source }) => source.hasMesh);
  });
  return element;
}
