import type { Command } from 'commander';

export function declareInstallPlugin(program: Command): void {
  void program;
}
