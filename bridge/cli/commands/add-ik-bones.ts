import type { Command } from 'commander';

export function declareAddIkBones(program: Command): void {
  void program;
}
