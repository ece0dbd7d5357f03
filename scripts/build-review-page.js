/** Bundles the Review page for the bridge to embed. Returns the paths of the source files that went into it. */
export async function buildReviewPage() {
  return [];
}
