import type { Command } from 'commander';

export function addIngestCommands(program: Command): void {
  void program;
}
