interface Watcher<State> {
  readonly keys: readonly (keyof State)[];
  readonly react: (state: State) => void;
}

/** One immutable state, and the functions that watch parts of it. */
export class Store<State extends object> {
  private readonly watchers = new Set<Watcher<State>>();

  constructor(private current: State) {}

  get state(): State {
    return this.current;
  }

  set(patch: Partial<State>): void {
    const before = this.current;
    const after = (this.current = { ...before, ...patch });
    for (const { keys, react } of [...this.watchers]) {
      if (keys.some((key) => before[key] !== after[key])) react(this.current);
    }
  }

  /** Reacts now, and whenever one of the keys changes. */
  watch(keys: readonly (keyof State)[], react: (state: State) => void): void {
    this.watchers.add({ keys, react });
    react(this.current);
  }

  /** Resolves once the key has this value. */
  async until<Key extends keyof State>(key: Key, value: State[Key]): Promise<void> {
    while (this.current[key] !== value) {
      await new Promise((resolve) => {
        const watcher = { keys: [key], react: () => resolve(this.watchers.delete(watcher)) };
        this.watchers.add(watcher);
      });
    }
  }
}
