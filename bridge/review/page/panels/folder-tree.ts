import { compareNames, type Row } from '../app/rows.js';
import { store } from '../app/state.js';
import { button, el, fill, pathLabel } from '../ui/dom.js';
import { icon } from '../ui/icons.js';

const SEVERITIES = ['error', 'warning'] as const;

interface Folder {
  /** With its closing slash. The top folder's is empty. */
  readonly path: string;
  readonly children: Map<string, Folder>;
  readonly counts: { takes: number; error: number; warning: number };
}

/** The folders of the review, each with its counts. Choosing one narrows the list to it. */
export function folderTree(): HTMLElement {
  const [chosen, tree] = [
    el('summary'),
    el('div', { class: 'scrolling tree', role: 'tree', 'aria-label': 'Folders' }),
  ];
  const element = el('details', 'fold folders', chosen, tree);
  const expanded = new Set(['']);
  let top = newFolder('');

  const renderFolder = (folder: Folder, parentPath: string, depth: number): HTMLElement[] => {
    const { path, children, counts } = folder;
    const isOpen = expanded.has(path) || (store.state.folder.startsWith(path) && store.state.folder !== path);
    const choose = (): void => {
      if (store.state.folder !== path || !expanded.delete(path)) expanded.add(path);
      store.set({ folder: path });
      draw();
    };
    const item = button(
      {
        role: 'treeitem',
        'aria-level': depth + 1,
        'aria-selected': path === store.state.folder,
        'aria-expanded': children.size > 0 ? isOpen : undefined,
        title: path,
      },
      choose,
      icon(children.size === 0 ? 'folder' : isOpen ? 'more' : 'forward'),
      pathLabel('name', path.slice(parentPath.length, -1) || 'All folders'),
      ...SEVERITIES.map((severity) => counts[severity] > 0 && el('b', severity, String(counts[severity]))),
      el('span', 'dim', String(counts.takes)),
    );
    item.style.paddingLeft = `${4 + 12 * depth}px`;
    const below = isOpen ? [...children.values()].sort((a, b) => compareNames(a.path, b.path)) : [];
    return [item, ...below.flatMap((child) => renderFolder(collapse(child), path, depth + 1))];
  };
  const draw = (): void => {
    fill(chosen, pathLabel('', store.state.folder.slice(0, -1) || 'Folders'));
    if (element.open) fill(tree, ...renderFolder(top, '', 0));
  };

  element.addEventListener('toggle', draw);
  store.watch(['rows', 'folder'], ({ rows, folder }) => {
    top = buildTree(rows);
    // A project's one /Game folder starts open.
    if (top.children.size === 1 && folder === '') expanded.add(collapse(top).path);
    element.hidden = folder === '' && collapse(top).children.size === 0;
    draw();
  });
  return element;
}

function newFolder(path: string): Folder {
  return { path, children: new Map(), counts: { takes: 0, error: 0, warning: 0 } };
}

function buildTree(rows: readonly Row[]): Folder {
  const top = newFolder('');
  for (const { path, faults } of rows) {
    const lineage = [top];
    for (const [name] of path.matchAll(/\/?[^/]+\//g)) {
      const { path: above, children } = lineage.at(-1)!;
      if (!children.has(name)) children.set(name, newFolder(above + name));
      lineage.push(children.get(name)!);
    }
    for (const { counts } of lineage) {
      counts.takes++;
      for (const kind of SEVERITIES) if (faults.some(({ severity }) => severity === kind)) counts[kind]++;
    }
  }
  return top;
}

/** A folder that holds nothing but one other folder shares a line with it. */
function collapse(folder: Folder): Folder {
  const [only] = folder.children.values();
  return folder.children.size === 1 && only.counts.takes === folder.counts.takes ? collapse(only) : folder;
}
