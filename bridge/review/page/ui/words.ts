/** With as many decimals as its size calls for. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  return size < 0.005 ? '0' : value.toFixed(size >= 100 ? 0 : size >= 1 ? 1 : 2);
}

/** The server's messages start in lower case, to follow a file's name. */
export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
