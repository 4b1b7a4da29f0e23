let count = 0;

/** The same in each run, so that a seeded test meets the same answers. */
export const nextGuid = () => `00000000-0000-4000-8000-${String(++count).padStart(12, '0')}`;
