/** scripts/build-review-page.js writes this module. The declaration serves a tree that has not been built. */
declare module '*/generated/page.js' {
  /** Each of the page's files by name, gzipped and in base64. */
  const files: Readonly<Record<string, string>>;
  export default files;
}
