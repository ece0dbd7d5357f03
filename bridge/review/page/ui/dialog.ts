import { button, el, type Child } from './dom.js';

export interface Dialog {
  /** With a value, as a button in the dialog does. Escape and Cancel close it with none. */
  close(value?: string): void;
  readonly closed: Promise<string>;
}

/** A modal dialog. With `actions` it is a question, and offers Cancel. */
export function openDialog(title: string, body: Child, ...actions: HTMLElement[]): Dialog {
  const cancel = button('secondary', () => box.close(), actions.length > 0 ? 'Cancel' : 'Close');
  const box = el(
    'dialog',
    { 'aria-label': title },
    el('h2', {}, title),
    body,
    el('footer', {}, cancel, ...actions),
  );
  document.body.append(box);
  box.showModal();
  const closed = new Promise<string>((resolve) =>
    box.addEventListener('close', () => {
      box.remove();
      resolve(box.returnValue);
    }),
  );
  return { close: (value) => box.close(value), closed };
}
