import { viewImage } from '../../../../scans/capture/view.ts';
import type { Define } from '../../command.ts';

export default ((command, run) =>
  command
    .description('crop, turn or sharpen a copy of a saved scan, without going back to the archive')
    .argument('<image>', 'such as B1:57')
    .option('--region <x,y,w,h>', "only this part, in the saved scan's pixels")
    .option('--rotate <degrees>', 'turn it clockwise')
    .option('--contrast', 'bring out faded ink: grey, stretched and sharpened')
    .action((image, options) =>
      run(async (context) => {
        const view = await viewImage(context.research(), { ...options, image });
        const { path, width, height, scan, scale } = view;
        const scaled = `It is scaled to ${Math.round(scale * 100)}%; a --region of the ${scan.width}×${scan.height} scan shows more.`;
        return { json: view, lines: [`${path} (${width}×${height})`, ...(scale < 1 ? [scaled] : [])] };
      }),
    )) satisfies Define;
