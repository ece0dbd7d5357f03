import { Color } from 'three';

const colours = new Map<string, Color>();

/** A colour of the style sheet, so that the viewport, the plots and the legends agree. */
export function themeColour(
  name: 'left' | 'right' | 'hands' | 'root' | 'error' | 'accent' | 'ghost' | 'stage',
): Color {
  if (!colours.has(name))
    colours.set(
      name,
      new Color(getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim()),
    );
  return colours.get(name)!;
}
