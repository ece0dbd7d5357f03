import { Router } from 'express';
import type { Context } from '../route.js';

export interface ReviewRouters {
  /** The page's own files. They hold no user data, and a browser asks for them before it can send the token. */
  readonly page: Router;
  /** Behind the token. */
  readonly api: (context: Context) => Router;
}

export function reviewRouters(): ReviewRouters {
  return { page: Router(), api: () => Router() };
}
