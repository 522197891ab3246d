import { estimateUsd } from '../../accounts/prices.ts';
import { findBackend } from '../../backends/registry.ts';
import type { AgentEvent, EventOf } from '../../domain/event.ts';
import type { Route } from '../../domain/route.ts';
import { addUsage, NO_USAGE } from '../../domain/usage.ts';
import type { RunContext } from '../run/run-context.ts';
import { askForMore, overrunIn } from './budgets.ts';

/** Counts what one session uses, and stops its task at a budget. */
export class Meter {
  readonly #context: RunContext;
  readonly #route: Route;
  /** Some backends count tokens at each call and price them only when the turn ends. */
  #unpricedUsd = 0;
  #isOver = false;
  /** Until it has been noted that this session's use is unknown. */
  #isUnmetered: boolean;

  constructor(context: RunContext, route: Route) {
    this.#context = context;
    this.#route = route;
    const { can, ownWorkflow } = findBackend(route.backend);
    // A backend with a workflow of its own calls no model.
    this.#isUnmetered = !can.tokens && !ownWorkflow;
  }

  see(event: AgentEvent): void {
    if (this.#isUnmetered && (event.type === 'text' || event.type === 'tool')) this.#noteUnknownUse();
    if (event.type === 'usage') this.#count(event);
    // Only a sign of further work stops it, so that a turn whose last call crossed the line still ends well.
    else if (
      this.#isOver &&
      (event.type === 'tool' || event.type === 'result' || (event.type === 'text' && event.text !== ''))
    )
      this.#stop();
  }

  #count({ usage, model = this.#route.model ?? undefined }: EventOf<'usage'>): void {
    const context = this.#context;
    const { id: task, project, usage: before, estimatedUsd: estimatedBefore } = context.task();
    const estimatedUsd = usage.costUsd === null ? estimateUsd(usage, model ?? null) : -this.#unpricedUsd;
    this.#unpricedUsd += estimatedUsd;
    const facts = {
      usage: addUsage(before, usage),
      estimatedUsd: Math.max(0, Number((estimatedBefore + estimatedUsd).toFixed(9))),
    };
    context.change({ type: 'noted', facts });
    const { backend, account } = this.#route;
    context.core.ledger.add({ task, project, backend, account, model: model ?? null, usage, estimatedUsd });
    this.#isOver = overrunIn(context) !== null;
  }

  #noteUnknownUse(): void {
    this.#isUnmetered = false;
    const context = this.#context;
    const { id: task, project, budget, unmetered } = context.task();
    const { backend, account, model } = this.#route;
    context.core.ledger.add({
      task,
      project,
      backend,
      account,
      model,
      usage: NO_USAGE,
      estimatedUsd: 0,
      unmetered: true,
    });
    if (unmetered) return;
    context.change({ type: 'noted', facts: { unmetered: true } });
    if (budget ?? context.settings.projectBudget ?? context.settings.dailyBudget) {
      context.notice(
        'warning',
        `${findBackend(backend).label} does not report what it uses, so no budget can count it.`,
      );
    }
  }

  #stop(): void {
    this.#isOver = false;
    const overrun = overrunIn(this.#context);
    if (overrun) this.#context.run.stop({ kind: 'park', changes: () => [askForMore(this.#context, overrun)] });
  }
}
