import type { Command } from 'commander';

export function addDiagnosisCommands(program: Command): void {
  void program;
}
