import { FieldError, TakeForgeError } from '../../../core/errors.js';
import { checkOptions, type Options } from '../../../core/options.js';
import { targetOption } from '../../../core/pipeline/tool.js';
import { findTool } from '../../../core/tools/index.js';
import type { Recipe } from '../../../schemas/generated/takeforge.js';
import type { Patterns } from './patterns.js';
import type { Project } from './project.js';

/** A recipe's steps with their options checked, and each document and rig as a whole path. */
export function readSteps(
  project: Project,
  recipe: Recipe,
): { tool: string; args: Options; clips?: Patterns }[] {
  return recipe.steps.map((step, at) => {
    const {
      tool: id,
      clips = recipe.clips,
      ...given
    } = typeof step === 'string' ? { tool: step, clips: undefined } : step;
    const tool = findTool(id);
    const rig = targetOption(tool);
    try {
      const args: Record<string, unknown> = checkOptions(tool.options, {
        ...(rig && { [rig]: project.stated.skeleton }),
        ...given,
      });
      for (const [name, { type }] of Object.entries(tool.options))
        if ((type === 'document' || type === 'rig') && args[name] !== undefined)
          args[name] = project.resolve(args[name] as string);
      return { tool: id, args, clips };
    } catch (error) {
      if (!(error instanceof FieldError)) throw error;
      const place = `recipes[${project.stated.recipes!.indexOf(recipe)}].steps[${at}]`;
      throw new TakeForgeError(
        'invalid-file',
        `${project.path}: ${place}.${error.message} Correct it and try again.`,
      );
    }
  });
}
