import { Option } from '@commander-js/extra-typings';
import { DEFAULT_DETAIL, DETAILS } from '../../../../../policy/detail.ts';
import { PERMISSION_WAYS } from '../../../../../policy/permission.ts';
import { usageError } from '../../../../../protocol/errors.ts';
import { grantPermission, revokePermission } from '../../../../operations/consent/permission-request.ts';
import { askLater } from '../../../../operations/consent/unattended-ask.ts';
import { typedAddress } from '../../../../research/input.ts';
import type { Define } from '../../command.ts';
import { permissionOutput } from '../../site-lines.ts';

export default ((command, run) =>
  command
    .description('say how the agent may get the images of an archive, in every research')
    .argument('[host]', "the archive's host name or any address on it")
    .addOption(
      new Option(
        '--way <way>',
        "slow: the downloader; browser: the agent's Chrome; manual: you, by hand",
      ).choices(PERMISSION_WAYS),
    )
    .addOption(
      new Option('--detail <detail>', `the highest detail to save (default: ${DEFAULT_DETAIL})`).choices(
        DETAILS,
      ),
    )
    .addOption(new Option('--revoke', 'take the permission back').conflicts(['way', 'detail']))
    .action((host, { way, detail = DEFAULT_DETAIL, revoke }) =>
      run(async (context) => {
        const address = host === undefined ? undefined : typedAddress(host);
        if (!way && !revoke && context.presence === 'human' && !context.json) {
          return (await import('../../archive-menu.ts')).archiveMenu(context, address);
        }
        if (!address)
          throw usageError('Say which archive.', 'Give its host name; to see them: strom archives');
        const research = context.presence === 'nobody' && context.env.STROM_TASK && context.researchIfAny();
        if (research && way && way !== 'manual')
          throw askLater(context.requester(), research, address, { way, detail });
        if (way) return permissionOutput(await grantPermission(context, address, { way, detail }));
        if (revoke) return permissionOutput(await revokePermission(context, address));
        throw usageError('Say which permission.', `Add --way ${PERMISSION_WAYS.join('|')}, or --revoke.`);
      }),
    )) satisfies Define;
