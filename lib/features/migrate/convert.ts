/** A store's files, by their paths within it, in today's format. What is in it already comes back as it is. */
export const convertFiles = (files: ReadonlyMap<string, string>): Map<string, string> => new Map(files);
