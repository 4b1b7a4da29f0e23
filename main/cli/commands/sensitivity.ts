import type { Command } from 'commander';

export function addSensitivityCommands(program: Command): void {
  void program;
}
