/** Characters that XML cannot hold, or that would break a line or reverse its text, are spelled out. */
function visible(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069\ufffe\uffff]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

/** For the text and the attributes of XML and HTML. */
export function escapeMarkup(text: string): string {
  return visible(text).replace(/[&<>"']/g, (char) => ENTITIES[char]);
}

/** For text within a line. Forges link mentions, issue numbers and addresses after Markdown, so a word joiner splits those. */
export function escapeMarkdown(text: string): string {
  return visible(text)
    .replace(/[\\`*[\]|~$]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&')
    .replace(/[&<>]/g, (char) => ENTITIES[char])
    .replace(/[@#!]|:(?=\S)|\bwww(?=\.)/gi, '$&&#8288;');
}
