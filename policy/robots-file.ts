/** RFC 9309 asks for at least 500 KiB. What follows is not read. */
export const ROBOTS_MAX_BYTES = 512 * 1024;

export interface RobotsRule {
  allow: boolean;
  /** In the spelling of `canonicalEscapes`. */
  pattern: string;
}

export interface RobotsGroup {
  /** Product tokens in lower case, or `*`. */
  agents: string[];
  rules: RobotsRule[];
  crawlDelaySeconds: number;
}

export interface RobotsFile {
  groups: RobotsGroup[];
  /** Every `User-agent` value in full, in lower case. */
  named: Set<string>;
}

const escapeByte = (byte: number): string => `%${byte.toString(16).toUpperCase().padStart(2, '0')}`;

/** Spells a string of bytes so that two spellings which RFC 9309 holds equal are the same text. */
export function canonicalEscapes(bytes: string): string {
  return bytes.replace(/%([0-9a-f]{2})|[^\w\-.~/?&=;:@!$*+,()%]/gi, (match, hex: string | undefined) => {
    const byte = hex === undefined ? match.charCodeAt(0) : parseInt(hex, 16);
    const character = String.fromCharCode(byte);
    return /[\w\-.~]/.test(character) ? character : escapeByte(byte);
  });
}

/** One character a byte, so that a file in any encoding keeps its bytes. */
function byteString(bytes: Uint8Array): string {
  const utf16 =
    bytes[0] === 0xff && bytes[1] === 0xfe ? 'le' : bytes[0] === 0xfe && bytes[1] === 0xff && 'be';
  const plain = utf16 ? new TextEncoder().encode(new TextDecoder(`utf-16${utf16}`).decode(bytes)) : bytes;
  let text = '';
  for (let start = 0; start < plain.length; start += 8192) {
    text += String.fromCharCode(...plain.subarray(start, start + 8192));
  }
  return text.replace(/^\xEF(?:\xBB\xBF?)?/, '');
}

function trimBlanks(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && text.charCodeAt(start) <= 32) start++;
  while (end > start && text.charCodeAt(end - 1) <= 32) end--;
  return text.slice(start, end);
}

export function parseRobotsFile(bytes: Uint8Array): RobotsFile {
  const lines = byteString(bytes.subarray(0, ROBOTS_MAX_BYTES)).split(/\r\n?|\n/);
  // Half an `Allow` line would open more than its author meant.
  if (bytes.length > ROBOTS_MAX_BYTES) lines.pop();

  const file: RobotsFile = { groups: [], named: new Set() };
  let group: RobotsGroup | undefined;
  let takesAgents = false;
  for (const line of lines) {
    const [, key = '', rest = ''] = /^[ \t]*([a-z-]+)[ \t]*[: \t]([^#]*)/i.exec(line) ?? [];
    const value = trimBlanks(rest);
    const directive = key.toLowerCase();

    if (directive === 'user-agent') {
      if (!group || !takesAgents) file.groups.push((group = { agents: [], rules: [], crawlDelaySeconds: 0 }));
      takesAgents = true;
      group.agents.push(/^(?:\*(?=\s|$)|[a-z_-]*)/.exec(value.toLowerCase())?.[0] ?? '');
      file.named.add(value.toLowerCase());
    } else if (group && (directive === 'allow' || directive === 'disallow')) {
      takesAgents = false;
      if (value) group.rules.push({ allow: directive === 'allow', pattern: canonicalEscapes(value) });
    } else if (group && directive === 'crawl-delay') {
      const seconds = parseFloat(value.replace(',', '.'));
      if (Number.isFinite(seconds)) group.crawlDelaySeconds = Math.max(group.crawlDelaySeconds, seconds);
    }
  }
  return file;
}
