import { randomUUID } from 'node:crypto';
import { reviewEnded, type Review } from './review.js';

/** The reviews that one bridge serves, by id. */
export class Reviews {
  private readonly open = new Map<string, Review>();

  add(review: Review): string {
    const id = randomUUID().slice(0, 8);
    this.open.set(id, review);
    return id;
  }

  find(id: string): Review | undefined {
    return this.open.get(id);
  }

  get(id: string): Review {
    const review = this.find(id);
    if (!review) throw reviewEnded();
    return review;
  }

  remove(id: string): void {
    this.open.delete(id);
  }
}

/** The token rides in the fragment, which a browser keeps out of requests and of the Referer header. */
export function pageUrl({ url, token }: { url: string; token: string }, review: string): string {
  return `${url}/review/#${review}-${token}`;
}
