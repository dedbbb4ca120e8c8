// Ends a page's code for a reason that the user has already been shown. It is never reported.

export class Interruption extends Error {}
