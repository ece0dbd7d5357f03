import type { ListedSource, ReviewListing } from '../../../schemas/generated/review-listing.js';

/** Changes are gathered for this long, so that a quick scan does not redraw the page for every take. */
const GATHER_MS = 120;

interface Listener {
  send(changes: ReviewListing): void;
  end(): void;
}

/** The sources of one review, and the pages that follow them. */
export class Listing {
  private readonly sources = new Map<string, ListedSource>();
  private readonly listeners = new Set<Listener>();
  private readonly changed = new Set<string>();
  private pending = 0;
  private timer?: NodeJS.Timeout;
  /** When the last page left. Undefined until one has. */
  lastFollowedAt?: number;

  constructor(private readonly heading: Pick<ReviewListing, 'title' | 'host'>) {}

  get(id: string): ListedSource | undefined {
    return this.sources.get(id);
  }

  put(source: ListedSource): void {
    this.sources.set(source.id, source);
    this.announce(source.id);
  }

  remove(id: string): void {
    if (this.sources.delete(id)) this.announce(id);
  }

  setPending(count: number): void {
    this.pending = count;
    this.announce();
  }

  /** Sends everything now and each change later, until the returned function is called. */
  follow(listener: Listener): () => void {
    listener.send(this.message([...this.sources.keys()]));
    this.listeners.add(listener);
    return () => {
      this.listeners.delete(listener);
      this.lastFollowedAt = Date.now();
    };
  }

  /** Tells the pages that the review is over. */
  end(): void {
    for (const listener of this.listeners) listener.end();
  }

  get isFollowed(): boolean {
    return this.listeners.size > 0;
  }

  private announce(id?: string): void {
    if (id !== undefined) this.changed.add(id);
    this.timer ??= setTimeout(() => {
      const message = this.message([...this.changed]);
      this.changed.clear();
      this.timer = undefined;
      for (const listener of this.listeners) listener.send(message);
    }, GATHER_MS).unref();
  }

  private message(ids: readonly string[]): ReviewListing {
    return {
      ...this.heading,
      pending: this.pending,
      sources: ids.flatMap((id) => this.sources.get(id) ?? []),
      removed: ids.filter((id) => !this.sources.has(id)),
    };
  }
}
