export const FILE_PREFIX = 'skein-demo-';
export const UNFINISHED_LINE = 'Status: draft';
export const FINISHED_LINE = 'Status: finished';
export const CHECK_FAILURE = 'The demo file is still a draft';

/** Looks at the newest demo file only, since earlier tasks may have left theirs in the folder. */
export const CHECK_COMMAND: string =
  `if grep -Hnx '${UNFINISHED_LINE}' "$(ls -t ${FILE_PREFIX}*.md | head -n 1)"; ` +
  `then echo '${CHECK_FAILURE}'; exit 1; else echo 'No draft is left'; fi`;
