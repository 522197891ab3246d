import { listModels } from '../../agent/models/catalogue.ts';
import { findProvider } from '../../agent/models/providers.ts';
import { messageOf } from '../../domain/errors.ts';
import type { Driver } from '../backend.ts';
import { NativeSession } from './session.ts';

export const driver: Driver = {
  async probe({ environment }) {
    try {
      const provider = findProvider(environment);
      provider.key();
      return { version: null, loggedIn: true, account: provider.account, warning: null };
    } catch (error) {
      return { version: null, loggedIn: false, account: null, warning: messageOf(error) };
    }
  },
  async models({ environment }) {
    const models = await listModels(findProvider(environment));
    return models.map(({ id, label, efforts, contextTokens, prices }) => {
      const window = contextTokens && `${Math.round(contextTokens / 1000)}k context`;
      const price = prices && `$${dollars(prices.input)} in and $${dollars(prices.output)} out a million tokens`;
      return { id, label: [label, window, price].filter(Boolean).join(', '), efforts: [...efforts] };
    });
  },
  open: (options) => new NativeSession(options),
};

function dollars(price: number): number {
  return Number(price.toPrecision(4));
}
