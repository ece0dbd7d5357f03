/**
 * Runs `work` one at a time. Calls that come meanwhile are merged into one more run, and `isStale` tells the
 * run in hand that its result is no longer wanted. Holding down a key thus queues nothing.
 */
export function latestOnly(work: (isStale: () => boolean) => Promise<void>): () => void {
  let [isRunning, isWanted] = [false, false];
  const drain = async (): Promise<void> => {
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await work(() => isWanted).catch(reportError);
    }
    isRunning = false;
  };
  return () => {
    isWanted = true;
    if (!isRunning) void drain();
  };
}
