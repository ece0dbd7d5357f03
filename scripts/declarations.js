import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';

/** Writes the declarations of `file`, and of what they import, under `folder`. */
export function writeDeclarations(file, folder, done = new Set()) {
  if (done.has(file)) return;
  done.add(file);
  const { outputText, diagnostics } = ts.transpileDeclaration(readFileSync(file, 'utf8'), {
    fileName: file,
    reportDiagnostics: true,
  });
  if (diagnostics.length > 0)
    throw new Error(`${file}: ${ts.flattenDiagnosticMessageText(diagnostics[0].messageText, '\n')}`);
  const output = join(folder, file.replace(/\.ts$/, '.d.ts'));
  mkdirSync(dirname(output), { recursive: true });
  writeFileSync(output, outputText);
  for (const { fileName } of ts.preProcessFile(outputText).importedFiles) {
    writeDeclarations(join(dirname(file), fileName.replace(/\.js$/, '.ts')), folder, done);
  }
}
