/** Under a base address of its own, so that agents which merely look for a catalogue find none. */
export const CATALOGUE_PATH = '/v1/router/models';

/** What `GET /models` answers, in OpenRouter's form. */
export const CATALOGUE = {
  data: [
    {
      id: 'scripted',
      name: 'Scripted',
      context_length: 200_000,
      architecture: { input_modalities: ['text', 'image'] },
      pricing: { prompt: '0.000003', completion: '0.000015' },
      supported_parameters: ['tools', 'reasoning'],
    },
  ],
};
