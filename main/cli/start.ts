#!/usr/bin/env node
// The entry point holds no more than this, so that it runs on any Node and the rest comes from the compile cache.
import module from 'node:module';

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);

// On an older Node, SQLite's module crashes the process with no message.
if (major > 24 || (major === 24 && minor >= 6) || (major === 22 && minor >= 22)) {
  module.enableCompileCache();
  // Only a guess at the command, since parsing it takes as long as starting a thread. A wrong one costs no result.
  if (process.argv.some((word) => word === 'messages' || word === 'sql')) {
    const { startSpareThreads } = await import('../engine/messages/threads/thread.ts');
    startSpareThreads(
      process.argv.some((word) => /^(sql$|--(contains|where|count))/.test(word)) ? undefined : 1,
    );
  }
  await import('./main.ts');
} else {
  console.error(`Error: This is Node ${process.versions.node}, which Headwater cannot run on.`);
  console.error('  Install Node 22.22, or 24.6 or newer.');
  process.exitCode = 1;
}
