import type { Command } from 'commander';

export function addFlinkCommands(program: Command): void {
  void program;
}
