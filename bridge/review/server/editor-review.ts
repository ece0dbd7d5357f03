import { dirname } from 'node:path';
import { checkRig } from '../../../core/checks/check.js';
import { TakeForgeError } from '../../../core/errors.js';
import { targetOption, type Tool } from '../../../core/pipeline/tool.js';
import { findTool } from '../../../core/tools/index.js';
import type { ReviewAcceptRequest } from '../../../schemas/generated/review-accept-request.js';
import type { ReviewAnswerRequest } from '../../../schemas/generated/review-answer-request.js';
import type { ReviewApplyRequest } from '../../../schemas/generated/review-apply-request.js';
import type { ReviewPollReply } from '../../../schemas/generated/review-poll-reply.js';
import { transactionToWire } from '../../wire/edits.js';
import type { FramedTake } from '../../wire/takes.js';
import { findSettings } from '../../workspace/project/find.js';
import { listGaits } from '../../workspace/unreal/open-package.js';
import { findProject } from '../../workspace/unreal/project.js';
import { toCheckOptions } from '../shared/findings.js';
import type { Accepted, Applied, Forecast, Model, ReviewTake } from '../shared/messages.js';
import { resolveOptions, tryTool } from '../shared/tool-call.js';
import { changeBaseline, fingerprintEntries } from './accepting.js';
import { summariseFaults } from './listed-takes.js';
import { Listing } from './listing.js';
import { OrderQueue } from './order-queue.js';
import { changedSincePreview, notListed, type Review } from './review.js';

/** How long a browser may take to open the page, and to come back when the page is reloaded. */
const [OPENING_MS, RELOADING_MS] = [120_000, 5_000];

/** What the plugin can do to an asset as one undo step. Any other edit needs a new asset. */
const STORED_IN_PLACE = ['replace-tracks', 'remove-tracks', 'set-curves', 'set-markers'] as const;

interface EditorTake extends ReviewTake {
  /** Its fingerprint changes with its entries in the baseline too, so that the page loads it again. */
  readonly take: FramedTake;
  readonly asSent: FramedTake;
  /** The path of its package. */
  readonly file?: string;
}

/** Takes that an editor has sent. Only the editor can write them, so an Apply waits for its next poll. */
export class EditorReview implements Review {
  readonly listing: Listing;
  private readonly takes = new Map<string, EditorTake>();
  /** The assets that this review has changed, where the user may undo that. */
  private readonly written = new Set<string>();
  /** The takes that were sent before the user last came back from the editor. */
  private readonly outdated = new Set<string>();
  /** The takes that the next poll asks for again. */
  private readonly wanted = new Set<string>();
  private viewed?: string;
  private readonly orders = new OrderQueue();
  private lastTakeAt = Date.now();

  constructor(title: string) {
    this.listing = new Listing({ title, host: 'editor' });
  }

  async add(id: string, asSent: FramedTake, file?: string): Promise<void> {
    const settings = file === undefined ? undefined : await findSettings(file);
    if (settings?.isExcluded(asSent.clip.name)) return this.listing.remove(id);
    const stated = settings?.optionsFor(asSent.clip.name) ?? {};
    const take = stated.accepted
      ? { ...asSent, fingerprint: `${asSent.fingerprint};${fingerprintEntries(stated.accepted)}` }
      : asSent;
    const reviewed = {
      take,
      asSent,
      file,
      stated,
      storesInPlace: STORED_IN_PLACE,
      rigReport: checkRig(take, [take.clip], toCheckOptions(stated)),
      get neighbours() {
        return file === undefined ? undefined : listGaits(dirname(file));
      },
      isRestPose: false,
      notes: [],
    };
    this.takes.set(id, reviewed);
    this.outdated.delete(id);
    const listed = { id: '', name: take.clip.name, faults: summariseFaults(reviewed) };
    this.listing.put({ id, fingerprint: take.fingerprint, access: 'edit', takes: [listed] });
    this.lastTakeAt = Date.now();
  }

  addUnreadable(id: string, message: string): void {
    this.takes.delete(id);
    this.listing.put({
      id,
      fingerprint: '',
      access: 'read',
      takes: [],
      failure: { code: 'unreadable', message },
    });
  }

  poll(): ReviewPollReply {
    const { isFollowed, lastFollowedAt } = this.listing;
    const deadline = lastFollowedAt ? lastFollowedAt + RELOADING_MS : this.lastTakeAt + OPENING_MS;
    const [orders, resend] = [this.orders.collect(), [...this.wanted]];
    this.wanted.clear();
    return { open: isFollowed || orders.length > 0 || Date.now() < deadline, orders, resend };
  }

  answer(answer: ReviewAnswerRequest): void {
    this.orders.answer(answer);
  }

  /** The editor has stopped polling. */
  close(): void {
    this.listing.end();
    this.orders.failAll('the editor has closed this review. Open it again from the TakeForge menu.');
  }

  /** Reading an asset stalls the editor, so only the likeliest are asked for now, and the rest when they are opened. */
  refresh(): void {
    for (const id of this.takes.keys()) this.outdated.add(id);
    for (const id of this.written) this.wanted.add(id);
    if (this.viewed !== undefined) this.wanted.add(this.viewed);
  }

  async take(source: string): Promise<ReviewTake> {
    const reviewed = this.find(source);
    this.viewed = source;
    if (this.outdated.delete(source)) this.wanted.add(source);
    return reviewed;
  }

  async target(): Promise<never> {
    throw noTargetHere();
  }

  async model(): Promise<Model> {
    return { notes: [] };
  }

  async forecast(request: ReviewApplyRequest): Promise<Forecast[]> {
    return [(await this.run(findTool(request.tool), request)).forecast];
  }

  async apply(request: ReviewApplyRequest): Promise<Applied> {
    const { source: id } = request;
    const { asSent } = this.find(id);
    const tool = findTool(request.tool);
    const { edits } = transactionToWire(asSent, await this.run(tool, request));
    if (edits.length === 0) return { changed: 0, warnings: [] };
    const suffix = tool.output.mode === 'copy' && !tool.output.inEditor ? tool.output.suffix : undefined;
    const answer = await this.orders.send({
      id,
      suffix,
      label: tool.label,
      fingerprint: asSent.fingerprint,
      edits,
    });
    if (answer.error !== undefined) throw new TakeForgeError('editor', answer.error);
    const written = answer.id ?? id;
    this.written.add(written);
    return { changed: 1, written, warnings: answer.warnings ?? [] };
  }

  undo(): void {
    throw new TakeForgeError('no-undo', 'the editor keeps the undo history. Undo it there.');
  }

  async accept(request: ReviewAcceptRequest): Promise<Accepted> {
    const reviewed = this.find(request.source);
    const { asSent, file } = reviewed;
    if (file === undefined)
      throw new TakeForgeError('usage', 'the asset has no package on disk. Save it, and open Review again.');
    const accepted = await changeBaseline(request, reviewed, file, findProject(file)?.root ?? dirname(file));
    await this.add(request.source, asSent, file);
    return accepted;
  }

  setUnit(): void {
    throw new TakeForgeError('usage', "an editor's takes are in centimetres.");
  }

  private find(source: string): EditorTake {
    const reviewed = this.takes.get(source);
    if (!reviewed) throw notListed(source);
    return reviewed;
  }

  private async run(
    tool: Tool,
    { source, fingerprint, options }: ReviewApplyRequest,
  ): ReturnType<typeof tryTool> {
    const reviewed = this.find(source);
    if (fingerprint !== reviewed.take.fingerprint) throw changedSincePreview();
    if (targetOption(tool) !== undefined) throw noTargetHere();
    return tryTool(tool, reviewed, resolveOptions(tool, options, reviewed));
  }
}

function noTargetHere(): TakeForgeError {
  return new TakeForgeError(
    'usage',
    'the editor chooses the skeleton. Run this tool from the TakeForge menu.',
  );
}
