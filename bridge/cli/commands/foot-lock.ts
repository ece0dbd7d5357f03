import type { Command } from 'commander';

export function declareFootLock(program: Command): void {
  void program;
}
