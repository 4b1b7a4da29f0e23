import type { Command } from 'commander';

export function addDutyCommands(program: Command): void {
  void program;
}
