import type { Command } from 'commander';

export function declareCheck(program: Command): void {
  void program;
}
