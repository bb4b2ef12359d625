async function main(words: string[]): Promise<number> {
  const { runProgram } = await import('./cli/program.ts');
  return runProgram(words);
}

void main(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});

export {};
