import type { Command } from 'commander';

export function declareRetarget(program: Command): void {
  void program;
}
