import type { Define } from '../../command.ts';

export default ((command, run) =>
  command
    .description('fetch a page or file into web/, with its text beside it')
    .argument('<url>', 'its address')
    .option('--to <dir>', 'another folder: in the research, configured by the human, or with no research any')
    .action((url, options) =>
      run(async (context) => {
        const { fetchPage } = await import('../../../../web/fetch.ts');
        const page = await fetchPage(context, url, options.to);
        const lines = [
          `Fetched ${page.url}${page.title ? ` ("${page.title}")` : ''}`,
          `File: ${page.path}`,
          page.textPath && `Text: ${page.textPath}`,
          page.note,
          page.advice,
        ];
        return { json: page, lines: lines.filter((line): line is string => Boolean(line)) };
      }),
    )) satisfies Define;
