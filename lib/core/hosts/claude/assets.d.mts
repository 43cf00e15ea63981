export const modSource: string;
