/** Titles and addresses come from anywhere. In a terminal they must not move the cursor or turn the text. */
export function plainText(text: string): string {
  return text.replace(/[\t\r\n]+/g, ' ').replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}
