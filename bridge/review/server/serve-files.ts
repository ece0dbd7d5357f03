import { statSync } from 'node:fs';
import { constants } from 'node:os';
import type { BoneMap } from '../../../schemas/generated/bone-map.js';
import { explained, naming } from '../../workspace/system-errors.js';
import { reviewRouters, type ReviewRouters } from './routers.js';
import { FileReview } from './file-review.js';
import { FileSources } from './file-sources.js';
import { pageUrl, Reviews } from './reviews.js';

/** Starts a bridge of its own for a file or a folder, and returns the page's address. */
export async function serveFiles(
  path: string,
  startBridge: (routers: ReviewRouters) => Promise<{ greeting: { url: string; token: string } }>,
  map?: BoneMap,
): Promise<string> {
  await naming(path, () => explained(() => statSync(path)));
  const [reviews, review] = [new Reviews(), new FileReview(new FileSources(path, map))];
  const { greeting } = await startBridge(reviewRouters(reviews));
  // By default a signal ends the process at once, even inside a write. A handler runs only between writes.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  await review.refresh();
  return pageUrl(greeting, reviews.add(review));
}
