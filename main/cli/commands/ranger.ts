import type { Command } from 'commander';

export function addRangerCommands(program: Command): void {
  void program;
}
