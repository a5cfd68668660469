import { existsSync, lstatSync, readdirSync, readlinkSync } from "node:fs";
import { type Mount, NOBODY, workerIsRoot } from "./folder.ts";
import { SYSTEM_FOLDERS, type Toolchains } from "./toolchains.ts";

export const USER_ID = 1000;
const SHARED_MEMORY_BYTES = 512 * 1024 * 1024;

/** The entries of /etc that programs need and that hold nothing private. */
const SHARED_ETC =
  /^(alternatives|ld\.so\..*|localtime|os-release|debian_version|protocols|services|mime\.types|fonts|chromium\.d|terminfo|perl|python[\d.]*|java.*|ca-certificates|crypto-policies)$/;
const SHARED_TLS = ["/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/ca-trust", "/etc/pki/tls/certs"];
/** The desktop's key bindings, and the index of fonts that each of its programs would otherwise make. */
const SHARED_DESKTOP = ["/etc/xdg/openbox", "/var/cache/fontconfig"];

/** Where people keep settings and applications under /usr. */
const HIDDEN = ["/usr/etc", "/usr/src", "/usr/local/etc", "/usr/local/src"];

export interface Layout {
  /** Whether bubblewrap is 0.8 or later. */
  isRecent: boolean;
  mounts: Mount[];
  links: Toolchains["links"];
  path: string;
}

function systemArguments(): string[] {
  const etc = readdirSync("/etc").flatMap((name) => (SHARED_ETC.test(name) ? `/etc/${name}` : []));
  return [
    ...SYSTEM_FOLDERS.filter(existsSync).flatMap((path) =>
      lstatSync(path).isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path],
    ),
    ...[...etc, ...SHARED_TLS, ...SHARED_DESKTOP].filter(existsSync).flatMap((path) => ["--ro-bind", path, path]),
    ...HIDDEN.filter(existsSync).flatMap((path) => ["--tmpfs", path, "--remount-ro", path]),
  ];
}

function bindArguments(mounts: Mount[]): string[] {
  return mounts.flatMap(({ from, to, writable }) => [writable ? "--bind" : "--ro-bind", from, to]);
}

function enclose({ isRecent, mounts, links, path }: Layout): string[] {
  return [
    ...["bwrap", "--unshare-all", "--unshare-user", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
    ...["--uid", `${USER_ID}`, "--gid", `${USER_ID}`, "--hostname", "sandbox", "--setenv", "PATH", path],
    ...systemArguments(),
    ...["--proc", "/proc", "--dev", "/dev"],
    ...(isRecent ? ["--disable-userns", "--size", `${SHARED_MEMORY_BYTES}`] : []),
    ...["--tmpfs", "/dev/shm"],
    ...bindArguments(mounts),
    ...links.flatMap((link) => ["--symlink", link.target, link.path]),
    ...["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/", "--"],
  ];
}

/**
 * What to put before a command line so that it runs in the sandbox.
 *
 * Started by root, bubblewrap's user would be root outside. So root only stages the mounts, where another user can reach
 * them even from under a private folder, and that user starts the sandbox. The outer process namespace makes all of it
 * die with the worker: the signal for a parent's death does not pass from one user to another.
 */
export function bubblewrapLine(layout: Layout): string[] {
  if (!workerIsRoot) return enclose(layout);
  const staged = (index: number): string => `/tmp/${index}`;
  return [
    ...["setpriv", "--pdeathsig", "KILL", "unshare", "--pid", "--kill-child", "--mount-proc"],
    ...["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/tmp"],
    ...bindArguments(layout.mounts.map((mount, index) => ({ ...mount, to: staged(index) }))),
    ...["--", "setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"],
    ...enclose({ ...layout, mounts: layout.mounts.map((mount, index) => ({ ...mount, from: staged(index) })) }),
  ];
}
