import { SkeinError } from '../../domain/errors.ts';
import { OWN_LOGIN } from '../../domain/route.ts';
import type { Offer, RowAnswer } from '../../domain/row-answer.ts';
import { didYouMean, quoted } from '../text/suggest.ts';
import { bansOn, isSecurityRow } from './bans.ts';
import { LANE_CACHE, type LaneCache } from './lane-cache.ts';
import { refusal } from './read.ts';
import type { Lane, Routing, Row } from './schema.ts';

export interface Machine {
  cache: LaneCache;
  isInstalled(runner: string): boolean;
  hasLogin(runner: string, login: string): boolean;
  /** When the login's quota for this model returns, if it is spent. */
  blockedUntil(runner: string, login: string, model: string): number | null;
}

/** Answers for the rows of one file. `chain` holds the lanes that wrote and repaired the work, if it is to be judged. */
export class RowAnswerer {
  readonly #routing: Routing;
  readonly #machine: Machine;
  readonly #chain: Array<[string, Lane]>;

  constructor(routing: Routing, machine: Machine, chain: readonly string[]) {
    this.#routing = routing;
    this.#machine = machine;
    this.#chain = chain.map((id) => [id, this.#lane(id)]);
  }

  answer(id: string): RowAnswer {
    const routing = this.#routing;
    const row = routing.rows.find((candidate) => candidate.id === id.toLowerCase());
    if (!row) {
      const hint =
        didYouMean(
          id,
          routing.rows.map((other) => other.id),
        ) || ' "skein routing --rows" lists them.';
      throw refusal(`${quoted(id)} is not a row.${hint}`);
    }
    const { availability } = this.#machine.cache;
    const nothingToStart: RowAnswer = {
      id: row.id,
      class: row.class,
      writes: row.writes,
      handledBy: row.handledBy ?? null,
      workflows: row.workflows.map((file) => file.replace(/\.yaml$/, '')),
      availability,
      removed: row.lanes.flatMap((lane) => {
        const reason = this.#objection(row, lane);
        return reason === null ? [] : { id: lane, reason };
      }),
      wait: null,
      lanes: [],
      secondOpinions: [],
      escalations: [],
      also: row.alsoDispatch ?? [],
      dispatchChecks: null,
      outOfQuota: [],
    };
    if (row.handledBy) return nothingToStart;
    if (isSecurityRow(routing, row) && !availability.verified) {
      return {
        ...nothingToStart,
        wait: `a security or release row needs verified availability: refresh ${LANE_CACHE}`,
      };
    }
    return { ...nothingToStart, ...this.#offers(row, nothingToStart.removed) };
  }

  #offers(row: Row, removed: RowAnswer['removed']): Partial<RowAnswer> {
    const { reservedLanes, globalBans } = this.#routing;
    const usable = (ids: readonly string[], isSecondOpinion = false): Offer[] =>
      ids.filter((id) => this.#objection(row, id, isSecondOpinion) === null).map((id) => this.#offer(id));
    const reserves = Object.keys(reservedLanes).filter(
      (id) => reservedLanes[id]?.escalation && !row.lanes.includes(id),
    );
    const hasChain = this.#chain.length > 0;
    const lanes = usable(hasChain ? [...row.lanes, ...reserves] : row.lanes);
    const lostToChain =
      removed.some(({ reason }) => reason.startsWith('author-chain')) || reserves.some((id) => this.#tie(id));
    const { lanes: advisers = [], when = '' } = row.secondOpinion ?? {};
    return {
      wait: lanes.length > 0 ? null : lostToChain ? 'no-independent-lane' : 'none of its lanes can be used now',
      lanes: lanes.map((offer) => ({ ...offer, byEscalation: reserves.includes(offer.id) })),
      secondOpinions: usable(advisers, true).map((offer) => ({ ...offer, when })),
      escalations: hasChain ? [] : usable(reserves),
      dispatchChecks: [
        ...globalBans.flatMap(({ id, checkedAt }) => (checkedAt === 'dispatch' ? id : [])),
        ...(row.neverAuthor ? ['never-author'] : []),
        ...(row.neverClaimant ? ['never-claimant'] : []),
      ],
      outOfQuota: lanes.flatMap(({ id, runner, model, logins }) =>
        (logins.length > 0 ? logins : [OWN_LOGIN]).flatMap((login) => {
          const until = this.#machine.blockedUntil(runner, login, model);
          return until === null ? [] : { lane: id, login, until: new Date(until).toISOString() };
        }),
      ),
    };
  }

  /** Why this lane cannot do the row's work, or null. */
  #objection(row: Row, id: string, isSecondOpinion = false): string | null {
    const lane = this.#lane(id);
    if (lane.enabled === false) return 'switched off';
    const [ban] = bansOn(this.#routing, row, [id, lane], isSecondOpinion);
    if (ban) return `banned (${ban.code}): ${ban.message}`;
    const tie = this.#tie(id);
    if (tie !== null) return tie;
    if (!this.#machine.isInstalled(lane.tool)) return `${lane.tool} is not installed`;
    if (this.#routing.tools[lane.tool]?.usesLogins && this.#offer(id).logins.length === 0) {
      return 'no login of its rotation is an enabled account: see "skein accounts import-xezar"';
    }
    const reason = this.#machine.cache.unavailable.get(id);
    return reason === undefined ? null : `unavailable in the lane cache${reason && `: ${reason}`}`;
  }

  /** What makes a lane too close to the work's authors to judge it. */
  #tie(id: string): string | null {
    const lane = this.#lane(id);
    const isExcluded = this.#routing.vendorExclusions?.some(({ vendor }) => vendor === lane.vendor);
    const [byModel] = this.#chain.find(([, author]) => modelOf(author) === modelOf(lane)) ?? [];
    const [byVendor] = this.#chain.find(([, author]) => isExcluded && author.vendor === lane.vendor) ?? [];
    const author = byModel ?? byVendor;
    return author === undefined ? null : `author-chain: shared ${byModel ? 'model' : 'vendor'} with ${author}`;
  }

  #offer(id: string): Offer {
    const { tools, leader } = this.#routing;
    const lane = this.#lane(id);
    // The CLI's own login may be the one that the leader runs on, whatever the file calls that.
    const logins = (tools[lane.tool]?.rotation ?? []).filter(
      (login) => this.#machine.hasLogin(lane.tool, login) && !(login === OWN_LOGIN && lane.tool === leader.tool),
    );
    return { id, runner: lane.tool, model: modelOf(lane), logins };
  }

  #lane(id: string): Lane {
    const { lanes } = this.#routing;
    const lane = Object.hasOwn(lanes, id) ? lanes[id] : undefined;
    if (lane) return lane;
    throw new SkeinError('invalid', `${quoted(id)} is not a lane.${didYouMean(id, Object.keys(lanes))}`);
  }
}

function modelOf({ engineModel, model }: Lane): string {
  return engineModel ?? model;
}
