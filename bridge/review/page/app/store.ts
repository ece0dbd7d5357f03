/** One immutable state, and those who watch parts of it. */
export class Store<State extends object> {
  private readonly watchers: { keys: readonly (keyof State)[]; react: (state: State) => void }[] = [];

  constructor(private current: State) {}

  get state(): State {
    return this.current;
  }

  set(patch: Partial<State>): void {
    const before = this.current;
    const after = (this.current = { ...before, ...patch });
    for (const { keys, react } of this.watchers) {
      if (keys.some((key) => before[key] !== after[key])) react(this.current);
    }
  }

  /** Reacts now, and whenever one of the keys changes. */
  watch(keys: readonly (keyof State)[], react: (state: State) => void): void {
    this.watchers.push({ keys, react });
    react(this.current);
  }
}
