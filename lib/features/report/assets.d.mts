export const frame: string;
export const script: string;
export const style: string;
