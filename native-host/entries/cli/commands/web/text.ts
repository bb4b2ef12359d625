import type { Define } from '../../command.ts';

export default ((command, run) =>
  command
    .description("make a stored page's text again, in the encoding that you name; nothing is fetched")
    .argument('<path>', 'the file that web fetch stored')
    .requiredOption('--encoding <name>', 'such as windows-1250, iso-8859-2 or windows-1252')
    .action((path, { encoding }) =>
      run(async (context) => {
        const { storedPageText } = await import('../../../../web/stored-text.ts');
        const page = await storedPageText(context, path, encoding);
        const lines = [page.textPath && `Text: ${page.textPath}`, page.note];
        return { json: page, lines: lines.filter((line) => line !== null) };
      }),
    )) satisfies Define;
