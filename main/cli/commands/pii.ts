import type { Command } from 'commander';

export function addPiiCommands(program: Command): void {
  void program;
}
