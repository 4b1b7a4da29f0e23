import type { Command } from 'commander';

export function addInboundCommands(program: Command): void {
  void program;
}
