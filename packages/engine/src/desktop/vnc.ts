import type { Duplex } from "node:stream";
import { DesktopFault } from "./fault.ts";
import { blankPicture, type Picture } from "./pictures.ts";

// As much of RFC 6143 as it takes to look at the screen and press its keys. Everything is big-endian.

const VERSION = "RFB 003.008\n";
const NO_SECURITY = 1;
const SHARED = 1;
const SENT = { pixelFormat: 0, encodings: 2, updateRequest: 3, key: 4, pointer: 5, desktopSize: 251 };
const HEARD = { update: 0, bell: 2, clipboard: 3 };
const [RAW, EXTENDED_DESKTOP_SIZE] = [0, -308];
const MOST_TEXT_BYTES = 1024 * 1024;

const u16 = (...values: number[]): number[] => values.flatMap((value) => [(value >> 8) & 255, value & 255]);
const u32 = (...values: number[]): number[] => values.flatMap((value) => u16(value >> 16, value));
/** 32 bits of true colour, with red in the first byte. */
const PIXEL_FORMAT = [32, 24, 0, 1, ...u16(255, 255, 255), 0, 8, 16, 0, 0, 0];

export interface Size {
  width: number;
  height: number;
}

/** One connection, for one deed. It learns the screen's size as it opens, and the server lets go of its keys as it closes. */
export class Vnc implements Size {
  width = 0;
  height = 0;
  private readonly pieces: AsyncIterator<Buffer>;
  private unread: Buffer = Buffer.alloc(0);

  constructor(private readonly stream: Duplex) {
    this.pieces = stream[Symbol.asyncIterator]();
  }

  async greet(): Promise<void> {
    await this.read(VERSION.length);
    this.stream.write(VERSION);
    await this.read((await this.read(1)).readUInt8());
    this.send(NO_SECURITY);
    await this.read(4);
    this.send(SHARED);
    const facts = await this.read(20);
    [this.width, this.height] = [facts.readUInt16BE(0), facts.readUInt16BE(2)];
    await this.skipText();
    this.send(SENT.pixelFormat, 0, 0, 0, ...PIXEL_FORMAT, SENT.encodings, 0, ...u16(1), ...u32(RAW));
  }

  /** Also shows that the server has taken in all that was sent before. */
  async capture({ width, height }: Size = this): Promise<Picture> {
    const picture = blankPicture(width, height);
    this.send(SENT.updateRequest, 0, ...u16(0, 0, width, height));
    for (let missing = width * height; missing > 0; ) {
      const type = (await this.read(1)).readUInt8();
      if (type === HEARD.clipboard) await this.read(3).then(() => this.skipText());
      else if (type === HEARD.update) missing -= await this.readUpdate(picture);
      else if (type !== HEARD.bell) throw new DesktopFault("The screen's server broke the VNC protocol.");
    }
    return picture;
  }

  key(keysym: number, isDown: boolean): void {
    this.send(SENT.key, Number(isDown), 0, 0, ...u32(keysym));
  }

  /** `buttons` has a bit for each that is down. */
  point(x: number, y: number, buttons = 0): void {
    this.send(SENT.pointer, buttons, ...u16(x, y));
  }

  /** The connection is of no use afterwards. */
  async resize({ width, height }: Size): Promise<void> {
    this.send(SENT.encodings, 0, ...u16(1), ...u32(EXTENDED_DESKTOP_SIZE));
    this.send(SENT.desktopSize, 0, ...u16(width, height), 1, 0, ...u32(0), ...u16(0, 0, width, height), ...u32(0));
    this.send(SENT.updateRequest, 0, ...u16(0, 0, 1, 1));
    await this.read(1);
  }

  /** Gives the number of pixels that it held. */
  private async readUpdate({ width, height, data }: Picture): Promise<number> {
    let pixels = 0;
    for (let rectangles = (await this.read(3)).readUInt16BE(1); rectangles > 0; rectangles--) {
      const head = await this.read(12);
      const [x = 0, y = 0, across = 0, down = 0] = [0, 2, 4, 6].map((at) => head.readUInt16BE(at));
      if (head.readInt32BE(8) !== RAW || x + across > width || y + down > height)
        throw new DesktopFault("The screen changed its size. Try again.");
      for (let row = y; row < y + down; row++) (await this.read(across * 4)).copy(data, (row * width + x) * 4);
      pixels += across * down;
    }
    return pixels;
  }

  private async skipText(): Promise<void> {
    const length = (await this.read(4)).readUInt32BE();
    if (length > MOST_TEXT_BYTES) throw new DesktopFault("The screen's server sent too long a text.");
    await this.read(length);
  }

  private send(...bytes: number[]): void {
    this.stream.write(Buffer.from(bytes));
  }

  private async read(length: number): Promise<Buffer> {
    while (this.unread.length < length) {
      const next = await this.pieces.next().catch(() => null);
      if (!next || next.done) throw new DesktopFault("The screen stopped answering. Try again.");
      this.unread = Buffer.concat([this.unread, next.value]);
    }
    const bytes = this.unread.subarray(0, length);
    this.unread = this.unread.subarray(length);
    return bytes;
  }
}
