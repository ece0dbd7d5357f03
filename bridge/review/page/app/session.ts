import { store, type State } from './state.js';
import { PAGE_TOOLS } from './tools.js';

const KEPT = [
  'search',
  'filter',
  'folder',
  'options',
  'history',
  'meshSource',
  'side',
  'speed',
  'inGame',
  'solvesArms',
  'showsMesh',
  'showsClay',
  'showsBones',
  'showsIk',
  'showsTrails',
  'showsCurves',
] as const;

/** Restores what this tab had before a reload, and keeps it for the next. It lasts only as long as the review. */
export function keepSession(): void {
  const { toolId, ...kept } = JSON.parse(sessionStorage.getItem('state') ?? '{}') as Partial<State> & {
    toolId?: string;
  };
  store.set({ ...kept, tool: PAGE_TOOLS.find(({ id }) => id === toolId) ?? store.state.tool });
  store.watch([...KEPT, 'tool'], (state) => {
    const values = Object.fromEntries(KEPT.map((key) => [key, state[key]]));
    sessionStorage.setItem('state', JSON.stringify({ ...values, toolId: state.tool.id }));
  });
}
