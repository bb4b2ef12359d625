import type { Define } from '../../command.ts';

export default ((command, run) =>
  command
    .description("search the web through the research's connection")
    .argument('<query...>', 'what to search for')
    .option('--page <number>', 'a later page of ten results', '1')
    .action((words, options) =>
      run(async (context) => {
        const { searchWeb } = await import('../../../../web/search/search.ts');
        const found = await searchWeb(context, words.join(' '), Number(options.page));
        const lines = found.results.flatMap(({ title, url, snippet, tier, browserOnly }) => [
          `${title} [${tier}${browserOnly ? ', browser only' : ''}]`,
          `  ${url}`,
          `  ${snippet}`,
        ]);
        return { json: found, lines: found.note ? [found.note] : lines };
      }),
    )) satisfies Define;
