import { Router } from 'express';
import { editorRoutes } from './editor-routes.js';
import { pageFiles } from './page-files.js';
import { pageRoutes } from './page-routes.js';
import { Reviews } from './reviews.js';
import type { Pieces } from '../../wire/pieces.js';

export interface ReviewRouters {
  /** The page's own files. They hold no user data, and a browser asks for them before it can send the token. */
  readonly page: Router;
  /** Behind the token. */
  readonly api: (pieces: Pieces) => Router;
}

/** The Review page and its routes, which are internal: they change with the page and the plugin. */
export function reviewRouters(reviews = new Reviews()): ReviewRouters {
  return {
    page: pageFiles(),
    api: (pieces) =>
      Router().use('/review/api', pageRoutes(reviews)).use('/review/editor', editorRoutes(reviews, pieces)),
  };
}
