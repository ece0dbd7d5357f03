const WIDTH = 24;

/** A bar on standard error, drawn only on a terminal and only for several files. */
export class Progress {
  private done = 0;
  private readonly isShown: boolean;

  constructor(private readonly total: number) {
    this.isShown = Boolean(process.stderr.isTTY) && total > 1;
    this.draw();
  }

  /** Counts one file, and keeps the bar below whatever `print` prints. */
  advance(print: () => void): void {
    if (this.isShown) process.stderr.write('\r\x1b[K');
    print();
    if (++this.done < this.total) this.draw();
  }

  private draw(): void {
    if (!this.isShown) return;
    const bar = '#'.repeat(Math.floor((WIDTH * this.done) / this.total)).padEnd(WIDTH, '-');
    process.stderr.write(`[${bar}] ${this.done}/${this.total}`);
  }
}
