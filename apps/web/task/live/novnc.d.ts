/** As much of noVNC as the desktop's view uses. The published types are for an earlier layout of its package. */
declare module "@novnc/novnc" {
  export default class RFB {
    constructor(target: HTMLElement, url: string);
    viewOnly: boolean;
    scaleViewport: boolean;
    resizeSession: boolean;
    background: string;
    addEventListener(type: "connect" | "disconnect", listener: () => void): void;
    focus(): void;
    disconnect(): void;
  }
}
