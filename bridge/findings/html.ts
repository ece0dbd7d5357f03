import { Analysis } from '../../core/analysis/analysis.js';
import type { CheckOptions } from '../../core/checks/check.js';
import { TakeForgeError } from '../../core/errors.js';
import { withSettings } from '../../core/pipeline/settings.js';
import { VERSION } from '../../core/version.js';
import type { Finding } from '../../schemas/generated/check-report.js';
import type { Chain } from '../operations/chain.js';
import type { Asset } from '../workspace/asset.js';
import { escapeMarkup as escape } from './escape.js';
import { drawPicture, PICTURE_STYLE } from './picture.js';
import { explain, type CheckedFile, type Results, type Section } from './results.js';
import { captureSnapshot } from './snapshot.js';

const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1d232b; --dim: #5d6877; --line: #dde1e7; --error: #c62828; --warning: #9a6200; --good: #22733a }
@media (prefers-color-scheme: dark) { :root { --page: #14171c; --card: #1d2229; --ink: #e4e8ee; --dim: #98a3b3; --line: #333b46; --error: #ff7a70; --warning: #f0b849; --good: #6fd08c } }
body { max-width: 1120px; margin: 0 auto; padding: 24px 16px; font: 15px/1.45 system-ui, sans-serif; background: var(--page); color: var(--ink); overflow-wrap: anywhere }
h1 { margin: 0; font-size: 24px } h2 { margin: 32px 0 8px; font-size: 17px } h3 { margin: 10px 0 6px; font-size: 15px; color: var(--dim) }
table { border-collapse: collapse } th, td { padding: 3px 12px; border-bottom: 1px solid var(--line); text-align: right } tr > :first-child { padding-left: 0; text-align: left }
.findings { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 440px), 1fr)); gap: 12px }
figure { margin: 0; padding: 12px; border: 1px solid var(--line); border-radius: 8px; background: var(--card); break-inside: avoid }
section { content-visibility: auto; contain-intrinsic-size: auto 360px }
figcaption p { margin: 2px 0 0 } small, footer { color: var(--dim) } footer { margin-top: 32px }
.error, .failed { color: var(--error) } .warning { color: var(--warning) } .passed { color: var(--good) }`;

/** One file with no script, which asks for nothing from anywhere. The files with findings are read again, one at a time. */
export async function toHtml(results: Results, chain: Chain): Promise<string> {
  const sections: string[] = [];
  for (const file of results.faultyFiles) sections.push(await describeFile(file, chain));
  const rows = results.byCode.map(
    ({ code, errors, warnings }) =>
      `<tr><td><code>${code}</code></td><td>${errors || ''}</td><td>${warnings || ''}</td></tr>`,
  );
  return `<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>TakeForge check ${results.verdict}</title>
<style>${STYLE}${PICTURE_STYLE}</style>
<h1>TakeForge check <span class="${results.verdict}">${results.verdict}</span></h1>
<p>${results.summary}</p>
${rows.length > 0 ? `<table><tr><th>Code</th><th>Errors</th><th>Warnings</th></tr>${rows.join('')}</table>` : ''}
${sections.join('\n')}
<footer>Frame 0 is a clip's first key. In the pictures the left side is blue, the right side green, the bone at fault red, and its axes amber. TakeForge ${VERSION}.</footer>
</html>`;
}

async function describeFile({ job, name, sections, failure }: CheckedFile, chain: Chain): Promise<string> {
  // A file that has gone since it was checked loses only its pictures.
  const asset = failure
    ? undefined
    : await chain.read(job).catch((error: unknown) => {
        if (!(error instanceof TakeForgeError)) throw error;
        return undefined;
      });
  return [
    `<section><h2>${escape(name)}</h2>`,
    ...(failure ? [`<p><b class="error">Not checked:</b> ${escape(failure.message)}</p>`] : []),
    ...sections.map((section) => {
      const draw = asset && painter(asset, section, chain);
      const figures = explain(section.findings).map(({ worst, text }) =>
        describeFinding(worst, text, draw?.(worst) ?? ''),
      );
      const heading = name.endsWith(`/${section.name}`) ? '' : `<h3>${escape(section.name)}</h3>\n`;
      return `${heading}<div class="findings">\n${figures.join('\n')}\n</div>`;
    }),
    '</section>',
  ].join('\n');
}

function describeFinding({ severity, code }: Finding, text: string, picture: string): string {
  return `<figure><figcaption><b class="${severity}">${severity}</b> <code>${code}</code><p>${escape(text)}</p></figcaption>${picture}</figure>`;
}

/** Only a finding that has a worst frame has a picture. */
function painter(
  asset: Asset,
  { findings, namesakes }: Section,
  chain: Chain,
): ((finding: Finding) => string) | undefined {
  const clip = asset.clips.filter(({ name }) => name === findings[0].clip)[namesakes];
  if (!clip) return undefined;
  const [{ tool, options: given }] = chain.steps;
  const options = withSettings(tool.options, given, asset.settings?.optionsFor(clip.name)) as CheckOptions;
  const { space, skeleton, fingerprint } = asset;
  const analysis = new Analysis({ space, skeleton, clip, fingerprint }, options);
  return (finding) => (finding.seconds ? drawPicture(captureSnapshot(analysis, finding, options.rules)) : '');
}
