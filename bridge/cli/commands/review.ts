import type { Command } from 'commander';

export function declareReview(program: Command): void {
  void program;
}
