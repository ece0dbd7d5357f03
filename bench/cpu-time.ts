/** The processor time that `work` takes. Unlike the clock's, it does not grow when the machine is busy. */
export function cpuMicroseconds(work: () => void): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return user + system;
}
