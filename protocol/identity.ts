import manifest from '../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** Goes up only when a part of one version could misread a part of another. */
export const PROTOCOL_VERSION = 4;

export const NATIVE_HOST_NAME = 'org.strom_guard.host';

/** This public key in the manifest pins the extension's id, wherever its folder lies. */
export const EXTENSION_KEY =
  'MIIBIjANBgkqhkiG9w0BAQEFAAOCAQ8AMIIBCgKCAQEAkXcz0NqfY+0uVicmXeK4ok9pv6y1MFqZyOTR3ojQ1Bwrw0qirI5AsFVbqFqIgZFE5Fj4iLn0Tfe27uOBz25MOFYaWbtKC4PNQNQb7bKviXJ1Fhap1f70NbRA7JjUMPH9/bAGytpyC3FGotdBSuwDU2HuqqIRbDVNfVQ2VeSmUnyZQKi64XKaHV3jubQEzpsE95lyjId+o0jVBORxQJYHICaE4oAriKjcTzj1lmi7VCFgSHE5CURn/9h5UtadezX12d+1ElmNHgKEA+l8mMbTmYVrReM/c3UUnnqW9U298vnfgH4+KP931Bcc6s/AOoRmY/+ZoP2ds2f5Od9A6pSL1wIDAQAB';
export const EXTENSION_ID = 'paglebddngpfbhlkbdollcmlnfoamndl';

export const CLAUDE_IN_CHROME_ID = 'fcoeoabgfenejglbffodgkkbkcdhcgfn';
export const CLAUDE_IN_CHROME_PAGE = `https://chromewebstore.google.com/detail/${CLAUDE_IN_CHROME_ID}`;

/** A store gives the extension another id, so a page of ours is also known by its path. */
export function namesOurExtension(text: string): boolean {
  const lower = text.toLowerCase();
  return lower.includes(EXTENSION_ID) || /chrome-extension:\/\/\w+\/extension\/ui\//.test(lower);
}
