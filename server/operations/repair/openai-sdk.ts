// OpenAI's client, as a bundle of its own, so that no other command has to parse it.
export { APIConnectionError, APIConnectionTimeoutError, APIError, OpenAI } from 'openai';
export { Agent, fetch } from 'undici';
