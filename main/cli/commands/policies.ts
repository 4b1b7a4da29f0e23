import type { Command } from 'commander';

export function addPolicyCommands(program: Command): void {
  void program;
}
