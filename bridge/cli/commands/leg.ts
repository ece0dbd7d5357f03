import type { Command } from 'commander';

export function declareLeg(program: Command): void {
  void program;
}
