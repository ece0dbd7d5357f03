/** `a, b, c, d and 3 more` */
export function shortList(items: readonly string[], listed = 4): string {
  return (
    items.slice(0, listed).join(', ') + (items.length > listed ? ` and ${items.length - listed} more` : '')
  );
}

/** `1 clip`, `2 clips` */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** `"a", "b", 3` */
export function quotedList(values: readonly unknown[]): string {
  return values.map((value) => JSON.stringify(value)).join(', ');
}
