import type { Command } from 'commander';

export function addStoreCommands(program: Command): void {
  void program;
}
