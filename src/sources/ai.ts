// The Vercel AI SDK, in versions 6 and 7.
import { badOption, quietly } from '../errors.js';
import type { Tap } from '../recorder/tap/types.js';
import { recordAgentSuccess, recordStepLimit } from './agent.js';
import { outcomeOfGeneration, recordModel, type Reply } from './ai/model.js';
import { type Message, recordContent, recordDenials, type Step } from './ai/steps.js';
import { recordTools } from './ai/tools.js';
import { type CallRecorder, setUp, type ToolOptions } from './calls.js';

export { recordStep } from './ai/steps.js';
export { recordTools, type ToolOptions };

type StopCondition = (state: { steps: unknown[] }) => unknown;

interface Settings {
  model?: unknown;
  tools?: object;
  stopWhen?: StopCondition | StopCondition[];
  prepareStep?(step: { stepNumber: number; model: unknown; messages: Message[] }): unknown;
  experimental_prepareStep?: Settings['prepareStep'];
  onStepFinish?(step: Step): unknown;
  onStepEnd?(step: Step): unknown;
}

/**
 * The SDK asks its conditions only when the model wants to go on. One that says to stop, having looked at nothing
 * but the number of steps, is a step limit. Others, such as `hasToolCall`, are the end that the bot was waiting for.
 */
function recordingLimit(tap: Tap, conditions: StopCondition[]): StopCondition {
  return async (state) => {
    const verdicts = conditions.map(async (condition) => {
      let hasReadSteps = false;
      const steps = new Proxy(state.steps, {
        get: (target, key) => ((hasReadSteps ||= key !== 'length'), Reflect.get(target, key)),
      });
      return { stops: await condition({ ...state, steps }), hasReadSteps };
    });
    const stopping = (await Promise.all(verdicts)).filter(({ stops }) => stops);
    const { length } = state.steps;
    if (stopping.some(({ hasReadSteps }) => hasReadSteps)) recordAgentSuccess(tap);
    // A limit of one step is how a bot asks for a single round of tools.
    else if (stopping.length > 0 && length > 1) recordStepLimit(tap, `Stopped after ${length} steps, with no answer.`);
    return stopping.length > 0;
  };
}

/**
 * The settings of `generateText`, `streamText` or a `ToolLoopAgent`, changed so that its model calls, its tool calls
 * and a stop at its step limit are recorded. The bot's own callbacks still run.
 */
export function recordAgent<Given extends { model: unknown }>(
  recorder: CallRecorder,
  settings: Given,
  options: ToolOptions = {},
): Given {
  const tap = setUp(recorder, 'ai', options);
  if (typeof settings !== 'object' || settings === null)
    throw badOption('settings', 'an object with a model', settings);
  const {
    model,
    tools,
    stopWhen,
    experimental_prepareStep,
    prepareStep = experimental_prepareStep,
    ...rest
  } = settings as Settings;
  // Version 7 prefers `onStepEnd`, and version 6 knows only `onStepFinish`.
  const onStep = rest.onStepEnd ? 'onStepEnd' : 'onStepFinish';

  function noteStep(step: Step & Reply): void {
    // A model that is given by its id can be seen only once it has answered.
    const outcome = outcomeOfGeneration(step);
    if (typeof model === 'string' && !prepareStep)
      tap.record({ tool: 'model', args: { model }, ...outcome, model: { ...outcome.model, name: model } });
    recordContent(tap, step, options);
    if (outcome.ok && !outcome.model?.calls) recordAgentSuccess(tap);
  }

  const recorded: Settings = {
    model: recordModel(tap, model),
    ...(tools && { tools: recordTools(recorder, tools, options) }),
    ...(stopWhen && { stopWhen: recordingLimit(tap, [stopWhen].flat()) }),
    async prepareStep(step) {
      if (step.stepNumber === 0) quietly(() => recordDenials(tap, step.messages.at(-1), options));
      const changes = (await prepareStep?.(step)) as Settings | undefined;
      const isNewModel = changes?.model && changes.model !== step.model;
      return isNewModel ? { ...changes, model: recordModel(tap, changes.model) } : changes;
    },
    [onStep](step: Step) {
      quietly(() => noteStep(step));
      return rest[onStep]?.(step);
    },
  };
  return { ...settings, ...recorded };
}
