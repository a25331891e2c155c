// Server-side rendering imports this in place of element.js: there the tag is only written out.
export {};
