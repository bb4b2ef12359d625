async function main(words: string[]): Promise<number> {
  // The hook starts before every tool call of the agent, so it does without the command line's frame.
  if (words[0] === 'hook' && !words.some((word) => ['--help', '-h', '--research'].includes(word))) {
    const { runHook } = await import('./agent/hook.ts');
    return runHook({ agent: words.includes('codex') ? 'codex' : undefined });
  }
  const { runProgram } = await import('./cli/program.ts');
  return runProgram(words);
}

void main(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});

export {};
