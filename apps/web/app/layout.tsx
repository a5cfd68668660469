import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { ReactNode } from "react";
import { Providers } from "../client/providers.tsx";
import "./globals.css";

/** Runs before the first paint, so that a chosen theme never flashes the other one. */
const APPLY_THEME = `try{document.documentElement.dataset.theme=localStorage.getItem("theme")??""}catch{}`;

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en" className={`${GeistSans.variable} ${GeistMono.variable}`} suppressHydrationWarning>
      <head>
        <script>{APPLY_THEME}</script>
      </head>
      <body>
        <noscript>Proofloop needs JavaScript. Turn it on for this address.</noscript>
        <Providers>{children}</Providers>
      </body>
    </html>
  );
}
