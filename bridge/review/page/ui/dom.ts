export type Child = Node | string | false | undefined;

type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;

/** An element. Strings become text nodes, so nothing that a user named is ever read as markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  classOrAttributes: string | Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  setAttributes(
    element,
    typeof classOrAttributes === 'string' ? { class: classOrAttributes } : classOrAttributes,
  );
  fill(element, ...children);
  return element;
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  setAttributes(element, attributes);
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/** Like `fill`, but the focus passes to the new control with the same `aria-label`. */
export function fillKeepingFocus(element: Element, ...children: Child[]): void {
  const focused = element.contains(document.activeElement) && document.activeElement!.ariaLabel;
  fill(element, ...children);
  if (focused) element.querySelector<HTMLElement>(`[aria-label="${focused}"]`)?.focus();
}

export function button(
  attributes: string | Attributes,
  act: () => void,
  ...children: Child[]
): HTMLButtonElement {
  const element = el('button', attributes, ...children);
  element.addEventListener('click', act);
  return element;
}

/** A path on one line. Where it does not fit, its start is cut off, since its end is what tells files apart. */
export function pathLabel(className: string, path: string): HTMLElement {
  return el('span', { class: `${className} clipped path`, title: path }, el('bdi', { dir: 'ltr' }, path));
}

/** For filling a long list only when the pointer or the focus reaches it. */
export function onApproach(element: HTMLElement, act: () => void): void {
  for (const event of ['pointerenter', 'focus']) element.addEventListener(event, act);
}

/** Follows the pointer from a press on `element` to its release. `start` returns what to do on the way. */
export function onDrag(
  element: HTMLElement,
  start: (press: PointerEvent) => { move(event: PointerEvent): void; end?(): void } | undefined,
): void {
  element.addEventListener('pointerdown', (press) => {
    const drag = press.button === 0 ? start(press) : undefined;
    if (!drag) return;
    element.setPointerCapture(press.pointerId);
    element.onpointermove = drag.move;
    element.onlostpointercapture = () => {
      element.onpointermove = null;
      drag.end?.();
    };
  });
}

function setAttributes(element: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
}
